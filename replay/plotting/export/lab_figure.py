"""The figure of Kantor's searcher for events that the user types, with no study."""

from pathlib import Path
from typing import Any

import numpy as np

from replay.formats.shell import join
from replay.options import exact
from replay.plotting.canvas import fonts
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts.searcher_plots import BeliefPlot, LengthPlot, PathPlot, Search
from replay.plotting.export import figure_files
from replay.plotting.export.sheet import Sheet
from replay.plotting.figure_options import FigureOptions, look_of
from replay.stopping.searcher import Searcher, event_counts
from replay.version import __version__


def search_of(searcher: Searcher, events: str, step: int | None = None) -> Search:
    """The search through typed `events`, after the first `step` of them, or else after all."""
    successes, failures = event_counts(events)
    signs = np.diff(successes - failures)
    return Search(searcher, signs[signs != 0], int(np.count_nonzero(signs[:step])))


def metadata(
    searcher: Searcher, events: str, density: object, name: str, options: FigureOptions
) -> dict[str, Any]:
    """The figure's metadata: Replay's version, and the command that makes the file `name`."""
    words = ["--a", str(searcher.a), "--b", str(searcher.b), "--pi", str(searcher.pi)]
    words += ["--events", events] if events else []
    words += ["--density", str(density)] if density is not None else []
    words += FigureOptions().changed(**look_of(options)).arguments()
    return {"replay": __version__, "command": join(["replay", "kantor", *words, "--figure", name])}


def save(
    searcher: Searcher, events: str, density: object, path: Path, options: FigureOptions
) -> None:
    """Saves the searcher's belief, its path and Kantor's quitting lines as one figure. Given a
    `density`, the share of events that succeed, it adds the distribution of search length."""
    fonts.start()
    search = search_of(searcher, events)
    length = [] if density is None else [LengthPlot(searcher, float(exact(density)))]
    charts: list[Chart] = [
        BeliefPlot(search),
        PathPlot(search),
        *length,
        PathPlot(search, paper_lines=True),
    ]
    figure_files.save(
        Sheet(charts, options), path, metadata(searcher, events, density, path.name, options)
    )
