"""Saving a power analysis."""

from pathlib import Path

from replay.api.keywords import FilePath, keywords
from replay.plotting.canvas import fonts
from replay.plotting.export import plan_folder
from replay.simulation.planning import Plan


@keywords()
def save_plan(found: Plan, folder: FilePath) -> None:
    """Writes plan.json, power.csv, and the power curve as PDF and PNG.

    Parameters
    ----------
    found : Plan
    folder : path

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way.

    Examples
    --------
    >>> replay.save_plan(replay.plan(rule="kantor"), "plan")
    """
    fonts.start(on_display=True)
    plan_folder.write(found, Path(folder))
