"""The command's arguments. Options come from the same records as the window's forms."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

from msgspec import inspect

from replay.errors import InputError
from replay.importing.options import ImportOptions
from replay.models.fitting.options import FitOptions
from replay.study.options import Options
from replay.study.settings import Settings
from replay.study.training import TrainOptions
from replay.version import __version__
from replay.views.options import (
    FORMATS,
    LOOK,
    PAPER_FIGURES,
    FigureOptions,
    Selection,
    VideoOptions,
)

COMMANDS = ("analyze", "figure", "video", "import", "check", "fit", "kantor", "simulate", "space")


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An option that is not given is absent, so that a study's saved settings stand.
        super().__init__(argument_default=argparse.SUPPRESS, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def add_record(
        self, title: str, record: type[Options], only: Iterable[str] | None = None
    ) -> None:
        group = self.add_argument_group(title)
        for name in only or record.fields():
            field, how = record.fields()[name], dict[str, Any]()
            values = getattr(getattr(field.kind, "item_type", field.kind), "values", ())
            told = field.description + (f": {', '.join(values)}" if values else "")
            if isinstance(field.kind, inspect.BoolType):
                how = {"action": "store_const", "const": not field.default}
            elif name == "column":
                how = {"action": "append", "metavar": "OURS=THEIRS"}
            else:
                how = {"metavar": "A,B" if isinstance(field.default, tuple) else "VALUE"}
                shown = (
                    ",".join(field.default) if isinstance(field.default, tuple) else field.default
                )
                told += f" (default: {shown})" if shown else ""
            group.add_argument(field.flag, dest=name, help=told.replace("%", "%%"), **how)

    def add_study(self, out: str = "") -> None:
        self.add_argument(
            "study",
            nargs="?",
            default=None,
            metavar="STUDY",
            help="a study's folder (default: the example)",
        )
        if out:
            self.add_argument("--out", required=True, metavar=out, help="where to write")


def window_parser() -> Parser:
    parser = Parser(
        prog="replay",
        usage="replay [STUDY]\n       replay COMMAND …",
        description="Opens a study in the window.",
    )
    parser.add_study()
    return parser


def command_parser() -> Parser:
    parser = Parser(
        prog="replay",
        usage="replay [STUDY]\n       replay COMMAND …",
        description="Replay eye movements in reading, and model when readers stop. "
        "Without a command, opens STUDY (or the example) in the window.",
    )
    parser.add_argument("--version", action="version", version=f"Replay {__version__}")
    commands = parser.add_subparsers(
        dest="command", title="commands", prog="replay", required=True, metavar="COMMAND"
    )

    def command(name: str, about: str, within: Any = commands) -> Parser:
        made: Parser = within.add_parser(
            name, help=about, description=about[0].upper() + about[1:] + "."
        )
        return made

    analyze = command("analyze", "write fixations.csv, visits.csv, words.csv and the settings used")
    analyze.add_study("DIR")
    figure = command("figure", "save a figure as PNG, SVG, PDF or TIFF")
    figure.add_study("FILE")
    figure.add_argument(
        "--all",
        action="store_true",
        help="every selected screen: files in the folder --out, or one booklet if it ends in .pdf",
    )
    figure.add_argument("--format", choices=FORMATS, help="of the files of --all (default: png)")
    figure.add_argument(
        "--data", action="store_true", help="save the plotted numbers beside the figure"
    )
    figure.add_argument("--paper", choices=PAPER_FIGURES, help="one of the papers' own figures")
    video = command("video", "save the replay as MP4 or GIF")
    video.add_study("FILE")
    video.add_record("video", VideoOptions)
    for drawn in (figure, video):
        drawn.add_record("selection", Selection)
        drawn.add_record("picture", FigureOptions)
    figure.add_record("for the panels of a fit", FitOptions)

    importing = command("import", "make a study from a tracker's files")
    importing.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="recordings, reports, word boxes, texts or pictures",
    )
    importing.add_argument("--out", required=True, metavar="STUDY", help="the study's folder")
    importing.add_argument(
        "--add", action="store_true", help="add participants to the study that is there"
    )
    importing.add_record("reading", ImportOptions)
    check = command("check", "name whatever would spoil a study's results")
    check.add_study()
    fit = command("fit", "refit the stopping line, and compare it with its rivals")
    fit.add_study("DIR")
    fit.add_record("fit", FitOptions)
    for analysing in (analyze, figure, video, check, fit):
        analysing.add_record("settings (default: the study's own)", Settings)
    _kantor(command("kantor", "Kantor's searcher alone"))

    simulate = command("simulate", "make a study of simulated readers")
    simulate.add_argument("--out", required=True, metavar="STUDY", help="the study's folder")
    simulate.add_argument("--participants", type=int, help="how many (default: 4)")
    simulate.add_argument("--seed", type=int, help="the default gives the example study")
    simulate.add_argument(
        "--rule", choices=("gap", "kantor", "rank"), help="what they stop by (default: gap)"
    )
    simulate.add_record(
        "their rule", Settings, ("rank", "slope", "intercept", "a", "b", "pi", "success")
    )
    for writing in (importing, simulate):
        writing.add_argument(
            "--overwrite",
            action="store_true",
            help="replace the study there, keeping its tables in replaced/",
        )

    actions = command("space", "train, calibrate or try out a semantic space").add_subparsers(
        dest="action", required=True
    )
    train = command("train", "train LSA on plain text", actions)
    train.add_argument("text", metavar="CORPUS", help="a file or folder of plain text")
    train.add_record("training", TrainOptions)
    calibrate = command("calibrate", "put word vectors on the paper's scale", actions)
    calibrate.add_argument("vectors", metavar="VECTORS", help="a file of word vectors")
    calibrate.add_argument(
        "--corpus", dest="text", metavar="CORPUS", help="text in which to count the words"
    )
    calibrate.add_argument("--study", help="keep this study's words too, however rare")
    for making in (train, calibrate):
        making.add_argument(
            "--out", required=True, metavar="FILE", help="word2vec text if it ends in .txt or .vec"
        )
    design = command("design", "score candidate paragraphs against their goals", actions)
    design.add_argument(
        "texts", metavar="TEXTS", help="a table with the columns goal and text, or a .txt file"
    )
    design.add_argument("--out", metavar="DIR", help="write paragraphs.csv and curves.csv there")
    design.add_record("settings", Settings, ("space", "slope", "intercept", "strong", "weak"))
    return parser


def _kantor(parser: Parser) -> None:
    parser.add_record("searcher", Settings, ("a", "b", "pi"))
    parser.add_argument("--mean", help="the prior's mean, with --sd instead of --a and --b")
    parser.add_argument("--sd", help="the prior's standard deviation")
    parser.add_argument(
        "--utilities",
        nargs=4,
        metavar=("SUCCESS", "FAILURE", "CONTINUE", "QUIT"),
        help="v(R), v(R′), v₀(C) and v₀(C′), instead of --pi",
    )
    parser.add_argument("--events", help="a run of S, F and N (success, failure, neutral)")
    parser.add_argument("--density", help="the true chance of a success")
    parser.add_argument(
        "--log", metavar="FILE", help="fit the searcher to a table of searches instead"
    )
    parser.add_argument(
        "--censored-at",
        type=int,
        metavar="N",
        help="logged searches of N events ran out of items "
        "(default: the longest, if a tenth or more are that long)",
    )
    parser.add_argument("--figure", metavar="FILE", help="also save the searcher's plots")
    parser.add_record("figure", FigureOptions, LOOK)
    parser.add_argument("--json", action="store_true", help="print JSON")
