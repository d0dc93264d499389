"""Builds the wheel, installs it in a fresh environment, and opens the example away from here."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

OPENS_THE_EXAMPLE = """
import sys
from PySide6.QtCore import QTimer
from replay.app import manual, window
from replay.cli.main import main

class Watched(window.Window):
    def _opened(self):
        assert "site-packages" in str(self.state.study.folder)
        assert (manual.FOLDER / "glossary.md").is_file()
        print(self.status.values.text().encode("ascii", "replace").decode())
        QTimer.singleShot(500, self.close)

window.Window = Watched
sys.exit(main([]))
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        away, root = Path(scratch), Path(__file__).resolve().parents[1]
        subprocess.run(
            [sys.executable, "-m", "build", "--outdir", away, root],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        venv.create(away / "env", with_pip=True)
        programs = away / "env" / ("Scripts" if os.name == "nt" else "bin")
        environment = os.environ | {
            "QT_QPA_PLATFORM": "offscreen",
            "XDG_CONFIG_HOME": scratch,
            "PYTHONPATH": "",
        }
        for words in (
            ["python", "-m", "pip", "install", "--quiet", *away.glob("*.whl")],
            ["replay", "figure", "--out", "figure.pdf"],
            ["replay", "experiment", root / "replay/data/example_text.txt", "--out", "run"],
            ["replay", "simulate", "--out", "study", "--participants", "1"],
            ["python", "-c", OPENS_THE_EXAMPLE],
        ):
            subprocess.run(
                [programs / words[0], *words[1:]],
                cwd=away,
                env=environment,
                check=True,
                timeout=1800,
            )
    print("The wheel installs, and opens the example.")
