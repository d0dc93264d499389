"""The `replay` program."""

import gc
import os
import sys

from replay.cli.command_list import COMMANDS
from replay.cli.main import main

_NEW_OBJECTS = 200_000  # between a command's searches for garbage


def run() -> int:
    # What Arrow frees after reading a large study is then there for NumPy to use.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Loading the libraries makes many objects that last. Searching them for garbage, then
    # and at the exit, would take a tenth of a short command's time.
    if sys.argv[1:] and sys.argv[1] in COMMANDS:
        gc.set_threshold(_NEW_OBJECTS)
    else:
        gc.disable()  # the window collects on a timer of its own
    try:
        return main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    raise SystemExit(run())
