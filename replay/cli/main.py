"""The entry point: bad input gets one message and exit status 2."""

import codecs
import contextlib
import io
import json
import os
import sys
import unicodedata
import warnings
from collections.abc import Iterator, Sequence

from replay.cli.command_list import COMMANDS, command_parser, window_parser
from replay.errors import InputError, StudyWarning
from replay.formats import shell
from replay.progress import Progress, silent

_SPELLINGS = {"π": "pi", "×": "x", "›": ">", "≥": ">=", "≤": "<="}
_SPELLINGS |= dict.fromkeys("−–", "-") | dict.fromkeys("′’“”", "'")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    words = words[1:] if words[:1] == [shell.VERBATIM] else words
    codecs.register_error("spell out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell out")
    try:
        if words and words[0] in (*COMMANDS, "-h", "--help", "--version"):
            return _run(vars(command_parser(words[0]).parse_args(words)))
        study = window_parser().parse_args(words).study
        from replay.app.launch import launch

        return launch(study)
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:
        # Whoever read the output, such as `head`, has had enough. Python must not flush it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(
            f"{error.filename or 'A file'}: {error.strerror or error}. Check that it can be read."
        )
    except ImportError as error:
        if not (error.name or "").startswith(("Qt", "PySide6")):
            raise
        from replay.app.advice import MISSING_LIBRARY

        return _fail(f"Qt could not be loaded ({error}).\n{MISSING_LIBRARY}")
    except KeyboardInterrupt:
        return 130


def _run(options: dict[str, object]) -> int:
    from replay.cli import commands

    command = commands.BY_NAME[str(options.pop("command"))]
    with warnings.catch_warnings(record=True) as caught, _progress_bar() as progress:
        warnings.simplefilter("always", StudyWarning)
        message = command(progress, **options)
    try:
        print(message, flush=True)
    finally:
        for warning in dict.fromkeys(str(warning.message) for warning in caught):
            print(f"replay: warning: {warning}", file=sys.stderr)
    return 0


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """A plain spelling of a sign that a Windows pipe lacks, such as π; else its JSON escape."""
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    plain = _SPELLINGS.get(sign) or unicodedata.normalize("NFKC", sign)
    return plain if plain.isascii() else json.dumps(sign)[1:-1], error.start + 1


def _fail(message: str) -> int:
    print(f"replay: {message}", file=sys.stderr)
    return 2


@contextlib.contextmanager
def _progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    with tqdm(
        total=1.0, delay=0.5, leave=False, bar_format="{desc:<32.32} {percentage:3.0f}% {bar}"
    ) as bar:

        def show(share: float, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(max(min(share, 1) - bar.n, 0))

        yield show
