"""`replay experiment`: a folder that runs the experiment on the user's texts."""

from typing import Any

import replay
from replay.cli.parser import CommandParser
from replay.experiment import instructions, lab_script
from replay.experiment.experiment_options import ExperimentOptions
from replay.progress import Progress


def add_arguments(parser: CommandParser) -> None:
    about = "a table with the columns goal and text, or a .txt file"
    parser.add_argument("texts", metavar="TEXTS", help=about)
    parser.add_out("DIR", "the experiment's folder")
    about = "an edited instructions.txt (default: the folder's own, or else the English one)"
    parser.add_argument("--instructions", metavar="FILE", help=about)
    about = "a space, into whose words Chinese or Japanese is split if it has no spaces"
    parser.add_argument("--space", metavar="FILE", help=about)
    parser.add_record("experiment", ExperimentOptions)


def run(progress: Progress, texts: str, out: str, **options: Any) -> str:
    page = replay.write_experiment(texts, out, progress=progress, **options)
    return (
        f"Experiment written to {out}\n"
        f"In a browser: open {page}\n"
        f"In the lab: run {page.with_name(lab_script.NAME)} with PsychoPy\n"
        f"To change or translate what participants are told, edit "
        f"{page.with_name(instructions.NAME)} and run this command again."
    )
