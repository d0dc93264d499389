"""The program in the application's folder: Replay, or a helper process of a batch of figures."""

import ast
import os
import pkgutil
import re
import runpy
import sys
from pathlib import Path

_WORKER = "loky.backend.popen_loky_posix"
_TRACKER = re.compile(
    r"from ((?:loky\.backend|multiprocessing)\.resource_tracker) import main; ?main\((.*)\)"
)


def run_helper(words: list[str]) -> bool:
    """Runs the helper process that these arguments ask for, and returns whether they ask for one.

    loky starts its workers, and the processes that tidy up after them, by giving Python's own
    options to `sys.executable`. In the application that is this program.
    """
    if words[:2] == ["-m", _WORKER]:
        del sys.argv[1:3]
        runpy.run_module(_WORKER, run_name="__main__")
    elif words[:1] == ["--multiprocessing-fork"]:
        import psutil
        from loky.backend.popen_loky_win32 import main

        main(int(words[1]), parent_pid=psutil.Process().ppid())  # Wine has no os.getppid
    elif words[-2:-1] == ["-c"] and (tracker := _TRACKER.fullmatch(words[-1])):
        pkgutil.resolve_name(f"{tracker[1]}:main")(*ast.literal_eval(f"[{tracker[2]}]"))
        os._exit(0)  # the tracker has closed stdout, which PyInstaller would try to flush
    else:
        return False
    return True


def keep_libraries_private() -> None:
    """Stops programs that Replay starts on Linux, such as a browser, from loading its libraries."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if users_own := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = users_own
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that helpers find them afresh


if __name__ == "__main__":
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # as on Windows, where the window has no console
            setattr(sys, stream, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if not run_helper(sys.argv[1:]):
        if sys.platform == "linux":
            keep_libraries_private()
        # A double click starts in one of these folders, where nobody wants exports to go.
        if not sys.argv[1:] and Path.cwd() in (Path(sys.executable).parent, Path("/")):
            os.chdir(Path.home())
        from replay.__main__ import run

        sys.exit(run())
