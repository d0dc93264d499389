"""The program's commands, with a line on each. Listing them loads none of the large libraries."""

from replay.cli.parser import CommandParser
from replay.version import __version__

COMMANDS = {
    "experiment": "write an experiment for a browser or a lab",
    "import": "make a study from a tracker's files",
    "check": "name whatever would spoil a study's results",
    "analyze": "write the tables of fixations, visits, words and data quality",
    "fit": "find which stopping rule readers follow, and refit the line",
    "figure": "save a figure as PNG, SVG, PDF or TIFF",
    "video": "save the replay as MP4 or GIF",
    "share": "save the replay as one web page, which plays in any browser",
    "report": "write a PDF of the study: the verdict, measures, methods and quality",
    "plan": "work out how many participants and goals a study needs",
    "simulate": "make a study of simulated readers",
    "kantor": "Kantor's searcher alone",
    "space": "make, train, calibrate or try out a semantic space",
}
_USAGE = "replay [STUDY]\n       replay COMMAND …"


def window_parser() -> CommandParser:
    """The parser of `replay [STUDY]`, which opens the window."""
    parser = CommandParser(prog="replay", usage=_USAGE)
    parser.add_study()
    return parser


def command_parser(chosen: str) -> CommandParser:
    """The parser of `replay COMMAND …`. Only the chosen command is given its options."""
    parser = CommandParser(
        prog="replay",
        usage=_USAGE,
        description="Replay eye movements in reading, and model when readers stop. "
        "Without a command, opens STUDY (or the example) in the window.",
    )
    parser.add_argument("--version", action="version", version=f"Replay {__version__}")
    commands = parser.add_commands(COMMANDS)
    if chosen in commands:
        from replay.cli.arguments import BY_COMMAND

        BY_COMMAND[chosen](commands[chosen])
    return parser
