"""The `replay` program."""

import gc


def run() -> int:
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
