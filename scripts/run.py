"""Installs Replay into .venv if need be, then opens it, or with `test`, runs its tests.

python scripts/run.py [STUDY or COMMAND …]
python scripts/run.py test [PYTEST OPTIONS …]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    """Once for each state of pyproject.toml, so that later starts need no network."""
    stamp = HOME / f"installed{target[1:]}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True)
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print("Installing into .venv ...", flush=True)
        # A newer release that has no wheel for this system would need a compiler.
        pip = [PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary"]
        if subprocess.call([*pip, "-e", target], cwd=ROOT):
            sys.exit("The installation failed; pip's message is above.")
        stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Replay needs Python 3.11 or later.")
    testing = sys.argv[1:2] == ["test"]
    install(".[test]" if testing else ".")
    if testing:
        sys.exit(subprocess.call([PYTHON, "-m", "pytest", *sys.argv[2:]], cwd=ROOT))
    sys.exit(subprocess.call([PYTHON, "-m", "replay", *sys.argv[1:]]))
