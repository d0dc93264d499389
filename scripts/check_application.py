"""Runs the commands of a built application, with no Python on the path.

python scripts/check_application.py [FOLDER given to build_application.py as --out]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = {
    "linux": "Replay/replay",
    "win32": "Replay/replay-command.exe",
    "darwin": "Replay.app/Contents/MacOS/Replay",
}
# Each command, and the files that it must write.
CHECKS = (
    ("figure --out figure.pdf", "figure.pdf"),
    ("share --out page.html", "page.html"),
    ("experiment texts.txt --out run", "run/fixation_detection.py"),
    ("simulate --out study --participants 1", "study/sessions/*"),
    ("import study/sessions/fixations.csv study/stimuli/words.csv --out new", "new/sessions/*"),
    ("fit --out fit", "fit/*.csv"),
    # The example has enough screens for worker processes to draw them.
    ("figure --all --panels page --format svg --out batch", "batch/*.svg"),
    ("video --out video.mp4", "video.mp4"),
)

if __name__ == "__main__":
    out = Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "dist"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "texts.txt").write_bytes((ROOT / "replay/data/example_text.txt").read_bytes())
        for command, written in CHECKS:
            subprocess.run(
                [out / PROGRAMS[sys.platform], *command.split()],
                cwd=scratch,
                env=os.environ | {"PATH": scratch, "PYTHONPATH": ""},
                check=True,
                timeout=900,
            )
            if not any(Path(scratch).glob(written)):
                sys.exit(f"`replay {command}` did not write {written}.")
    print("The application's commands run.")
