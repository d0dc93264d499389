"""Writes docs/example.html, the shared replay that the README links: a trial of the simulated
example. Run it after changing the charts or the page."""

from pathlib import Path

import replay

if __name__ == "__main__":
    out = Path(__file__).resolve().parents[1] / "docs" / "example.html"
    print(replay.share(replay.load(), out, participant="sim01", trial="01"))
