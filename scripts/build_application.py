"""Builds Replay as a folder that runs without Python, for the system that this script runs on.

python scripts/build_application.py [--out FOLDER]
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RECIPE = ROOT / "scripts" / "application" / "replay.spec"


def install(environment: Path) -> Path:
    """Installs Replay as it is now, and PyInstaller, in an environment. Returns its Python."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True)
    pip = [python, "-m", "pip", "install", "--quiet", "--prefer-binary", "--no-compile"]
    # Without psutil, loky stops its workers with pgrep, which may be missing, or with taskkill.
    if subprocess.call([*pip, ROOT, "pyinstaller>=6.16", "psutil"]):
        sys.exit("The installation failed; pip's message is above.")
    # PyInstaller would follow this plugin, which only styles dialogs, and copy all of GTK.
    for plugin in environment.glob("lib/*/site-packages/PySide6/Qt/plugins/*/libqgtk3.so"):
        plugin.unlink()
    return python


def build(out: Path) -> Path:
    """Builds the application in `out`, keeping its tools in `out/work`. Returns its path."""
    work = out / "work"
    python = install(work / "environment")
    places = ["--distpath", out, "--workpath", work]
    if subprocess.call([python, "-m", "PyInstaller", "--noconfirm", *places, RECIPE], cwd=work):
        sys.exit("The build failed; PyInstaller's message is above.")
    return out / ("Replay.app" if sys.platform == "darwin" else "Replay")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Builds Replay to run without Python.")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where (default: dist)")
    application = build(parser.parse_args().out.resolve())
    size = sum(path.lstat().st_size for path in application.rglob("*"))
    print(f"Built {application} ({size / 1e6:.0f} MB).")
