"""The experiment as one web page, with its plan, script and font inside it."""

import base64
from pathlib import Path
from string import Template

import msgspec

from replay.experiment.experiment_plan import ExperimentPlan
from replay.experiment.instructions import RUNNERS

NAME = "experiment.html"
_FONTS = Path(__file__).resolve().parents[1] / "data" / "fonts"


def html(plan: ExperimentPlan) -> str:
    """The text of the page that runs this plan."""

    def runner(name: str) -> str:
        return (RUNNERS / name).read_text("utf-8")

    return Template(runner(NAME)).substitute(
        # With no < left, nothing in a text can end the element that holds the plan.
        plan=msgspec.json.encode(plan).decode().replace("<", "\\u003c"),
        style=runner("experiment.css"),
        script=runner("experiment.js"),
        font=base64.b64encode((_FONTS / "LiberationMono-Regular.ttf").read_bytes()).decode(),
        font_licence=(_FONTS / "OFL.txt").read_text("utf-8"),
    )
