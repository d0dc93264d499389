"""What each command takes."""

from collections.abc import Callable

from replay.analysis import design
from replay.analysis.overview import Listing
from replay.cli import experiment_command
from replay.cli.parser import CommandParser
from replay.fitting.fit_options import OF_ONE_FIT, FitOptions
from replay.importing.import_options import ImportOptions
from replay.plotting.figure_options import (
    FORMATS,
    LOOK,
    STILL_ONLY,
    FigureOptions,
    PaperFigure,
    Selection,
    VideoOptions,
)
from replay.plotting.report_options import ReportOptions
from replay.plotting.share_options import SHARED_LOOK, ShareOptions
from replay.semantics.train_options import TrainOptions
from replay.simulation.simulate_options import (
    PLAN_SETTINGS,
    READER_SETTINGS,
    PlanOptions,
    SimulateOptions,
)
from replay.study.settings import Settings
from replay.study.variables import Where

_OVERWRITE = "replace the study there, keeping its tables in replaced/"
_SPACE_FILE = "word2vec text if it ends in .txt or .vec"


def _check(parser: CommandParser) -> None:
    parser.add_study()
    parser.add_record("settings (default: the study's own)", Settings)


def _analyze(parser: CommandParser) -> None:
    parser.add_out("DIR")
    parser.add_record("selection", Where)
    parser.add_argument("--by", metavar="NAME", help="a variable: summarise each of its values")
    _check(parser)


def _fit(parser: CommandParser) -> None:
    parser.add_out("DIR")
    parser.add_record("fit", FitOptions)
    _check(parser)


def _report(parser: CommandParser) -> None:
    parser.add_out("FILE", "the PDF to write")
    parser.add_record("selection, and the fit where there is one", FitOptions)
    parser.add_record("report", ReportOptions)
    _check(parser)


def _picture(parser: CommandParser, without: tuple[str, ...] = ()) -> None:
    parser.add_out("FILE")
    parser.add_record("selection", Selection)
    parser.add_record("selection by a variable", Where)
    as_listed = [name for name in Listing.fields() if name not in Where.fields()]
    parser.add_record("selection, as in the window's list of trials", Listing, as_listed)
    parser.add_record(
        "picture", FigureOptions, [n for n in FigureOptions.fields() if n not in without]
    )
    _check(parser)


def _figure(parser: CommandParser) -> None:
    _picture(parser)
    about = "every selected screen: files in the folder --out, or one booklet if it ends in .pdf"
    parser.add_switch("--all", about)
    parser.add_argument("--format", choices=FORMATS, help="of the files of --all (default: png)")
    parser.add_switch("--data", "save the plotted numbers beside the figure")
    parser.add_record("preset", PaperFigure)
    parser.add_record("for the panels of a fit", FitOptions, OF_ONE_FIT)


def _video(parser: CommandParser) -> None:
    parser.add_record("video", VideoOptions)
    parser.add_record("for the panel of the chance of stopping", FitOptions, OF_ONE_FIT)
    parser.add_record("preset", PaperFigure)
    _picture(parser, without=STILL_ONLY)


def _share(parser: CommandParser) -> None:
    parser.add_record("sharing", ShareOptions)
    _picture(parser, without=tuple(FigureOptions.fields().keys() - SHARED_LOOK))


def _import(parser: CommandParser) -> None:
    about = "recordings, reports, word boxes, texts or pictures"
    parser.add_argument("files", nargs="+", metavar="FILE", help=about)
    parser.add_out("STUDY", "the study's folder")
    parser.add_switch("--add", "add participants to the study that is there")
    parser.add_switch("--overwrite", _OVERWRITE)
    parser.add_record("reading", ImportOptions)


def _simulate(parser: CommandParser) -> None:
    parser.add_out("STUDY", "the study's folder")
    parser.add_switch("--overwrite", _OVERWRITE)
    parser.add_record("readers", SimulateOptions)
    parser.add_record("their rule", Settings, READER_SETTINGS)


def _plan(parser: CommandParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="write the power curve there, with its figure")
    parser.add_record("the study", PlanOptions)
    parser.add_record("settings", Settings, PLAN_SETTINGS)


def _kantor(parser: CommandParser) -> None:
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
    parser.add_argument("--log", metavar="FILE", help="test the rules on a table of searches")
    parser.add_argument(
        "--censored-at",
        type=int,
        metavar="N",
        help="logged searches of N events ran out of items "
        "(default: the longest, if a tenth or more are that long)",
    )
    parser.add_argument("--figure", metavar="FILE", help="also save the searcher's plots")
    parser.add_record("figure", FigureOptions, LOOK)
    parser.add_switch("--json", "print JSON")


def _make(parser: CommandParser) -> None:
    parser.add_argument("language", metavar="LANGUAGE", help="its code, such as de, or its name")
    parser.add_out("FILE", _SPACE_FILE)
    parser.add_argument("--texts", help="keep the words of these goals and paragraphs too")
    parser.add_argument("--study", help="keep this study's words too, however rare")


def _train(parser: CommandParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a file or folder of plain text")
    parser.add_out("FILE", _SPACE_FILE)
    parser.add_record("training", TrainOptions)


def _calibrate(parser: CommandParser) -> None:
    parser.add_argument("vectors", metavar="VECTORS", help="a file of word vectors")
    parser.add_out("FILE", _SPACE_FILE)
    parser.add_argument("--corpus", help="text in which to count the words")
    parser.add_argument("--study", help="keep this study's words too, however rare")


def _design(parser: CommandParser) -> None:
    about = "a table with the columns goal and text, or a .txt file"
    parser.add_argument("texts", metavar="TEXTS", help=about)
    parser.add_argument("--out", metavar="DIR", help="write paragraphs.csv and curves.csv there")
    parser.add_record("settings", Settings, design.SETTINGS)


def _space(parser: CommandParser) -> None:
    actions = parser.add_commands(
        {
            "make": "make a space for another language",
            "train": "train LSA on plain text",
            "calibrate": "put word vectors on the paper's scale",
            "design": "score candidate paragraphs against their goals",
        }
    )
    _make(actions["make"])
    _train(actions["train"])
    _calibrate(actions["calibrate"])
    _design(actions["design"])


# What gives each of `command_list.COMMANDS` its arguments.
BY_COMMAND: dict[str, Callable[[CommandParser], None]] = {
    "experiment": experiment_command.add_arguments,
    "import": _import,
    "check": _check,
    "analyze": _analyze,
    "fit": _fit,
    "figure": _figure,
    "video": _video,
    "share": _share,
    "report": _report,
    "plan": _plan,
    "simulate": _simulate,
    "kantor": _kantor,
    "space": _space,
}
