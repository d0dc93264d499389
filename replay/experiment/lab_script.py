"""The experiment as a PsychoPy script, which needs nothing of Replay installed."""

import shutil
from pathlib import Path

from replay.experiment.instructions import RUNNERS
from replay.reading import fixation_detection

NAME = "run_psychopy.py"
_TYPES = "from replay.arrays import Bools, Floats, Ints"


def write(folder: Path) -> None:
    """Puts the script in the folder, and Replay's detector of fixations beside it."""
    shutil.copyfile(RUNNERS / NAME, folder / NAME)
    detector = Path(fixation_detection.__file__)
    alone = detector.read_text("utf-8").replace(_TYPES, "Bools = Floats = Ints = np.ndarray")
    (folder / detector.name).write_bytes(alone.encode())
