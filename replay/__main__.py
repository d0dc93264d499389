"""The `replay` program."""

import gc
import os


def run() -> int:
    # What Arrow frees after reading a large study is then there for NumPy to use.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Loading the libraries makes many objects that last. Searching them for garbage, then
    # and at the exit, would take a tenth of a short command's time.
    gc.disable()
    from replay.cli.main import main

    gc.freeze()
    gc.enable()
    try:
        return main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    raise SystemExit(run())
