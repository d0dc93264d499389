"""The searcher's plots without a study."""

from pathlib import Path
from typing import Any

import numpy as np

from replay.models import kantor
from replay.models.kantor import Searcher
from replay.study.options import exact
from replay.version import __version__
from replay.views.charts.searcher_plots import BeliefPlot, LengthPlot, PathPlot, Search
from replay.views.drawing import fonts
from replay.views.drawing.chart import Chart
from replay.views.exporting import export
from replay.views.exporting.recipe import join
from replay.views.exporting.sheet import Sheet
from replay.views.options import FigureOptions, look_of


def search_of(searcher: Searcher, events: str, step: int | None = None) -> Search:
    successes, failures = kantor.path(events)
    signs = np.diff(successes - failures)
    return Search(searcher, signs[signs != 0], int(np.count_nonzero(signs[:step])))


def metadata(
    searcher: Searcher, events: str, density: object, name: str, options: FigureOptions
) -> dict[str, Any]:
    words = ["--a", str(searcher.a), "--b", str(searcher.b), "--pi", str(searcher.pi)]
    words += ["--events", events] if events else []
    words += ["--density", str(density)] if density is not None else []
    words += FigureOptions().changed(**look_of(options)).arguments()
    return {"replay": __version__, "command": join(["replay", "kantor", *words, "--figure", name])}


def save(
    searcher: Searcher, events: str, density: object, path: Path, options: FigureOptions
) -> None:
    fonts.start()
    search = search_of(searcher, events)
    length = [] if density is None else [LengthPlot(searcher, float(exact(density)))]
    charts: list[Chart] = [
        BeliefPlot(search),
        PathPlot(search),
        *length,
        PathPlot(search, paper_lines=True),
    ]
    export.save(
        Sheet(charts, options), path, metadata(searcher, events, density, path.name, options)
    )
