"""One screen's replay for a web page: what every chart shows at each fixation."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from html import escape
from itertools import count

import msgspec
import numpy as np

from replay.analysis.moment import Moment, Scanpath
from replay.phrases import number
from replay.plotting.canvas.chart import Chart
from replay.plotting.charts import labels
from replay.plotting.charts.page import Page
from replay.plotting.charts.stops import stop_marks
from replay.plotting.export.figures import Figures
from replay.plotting.web import chart_parts
from replay.plotting.web.chart_parts import THEME
from replay.plotting.web.svg_marks import BOX, KeptLayers, PictureStore, joined

_TALL = 0.4  # a page's height over its width, from which the plots go beside it


class ScreenReplay(msgspec.Struct):
    """All that the page's script knows of a screen."""

    charts: str  # HTML, in which each element with `data-slot` is filled anew at every fixation
    seek_marks: str  # HTML
    times: list[float]  # ms at which each fixation begins, and the last one ends
    gaze: list[list[float]]  # where each fixation is in the page's picture, to scroll it into view
    pieces: list[str]  # of marks
    frames: list[list[list[list[int]]]]  # [fixation][slot][mark]: its pieces


def record(
    figures: Figures, scanpath: Scanpath, picture_id: PictureStore, drawn: Callable[[], None]
) -> ScreenReplay:
    """Draws the charts at every fixation of a screen, and calls `drawn` after each."""
    first = figures.charts(Moment(scanpath, 0))
    sizes = [chart_parts.size_of(chart) for chart in first]
    layers: list[KeptLayers] = [{} for _ in first]
    pieces: dict[str, int] = defaultdict(count().__next__)
    frames = []
    for fixation in range(len(scanpath)):
        moment, slots = Moment(scanpath, fixation), []
        for chart, size, kept in zip(figures.charts(moment), sizes, layers, strict=True):
            picture = chart_parts.picture(chart, size, kept, picture_id)
            slots += [chart_parts.heading(chart), picture, chart_parts.legend(chart)]
        slots.append([(f"<span>{escape(value)}</span>",) for value in _values(moment)])
        frames.append([[[pieces[piece] for piece in mark] for mark in slot] for slot in slots])
        drawn()
    page = next((chart for chart in first if isinstance(chart, Page)), None)
    return ScreenReplay(
        _charts(first),
        _seek_marks(scanpath),
        scanpath.times.tolist(),
        _gaze(page) if page else [],
        list(pieces),
        frames,
    )


def still(figures: Figures, scanpath: Scanpath, picture_id: PictureStore) -> str:
    """The finished screen's first chart as HTML, for a viewer that runs no scripts."""
    chart = figures.charts(Moment.whole_screen(scanpath))[0]
    wide, high = size = chart_parts.size_of(chart)
    marks = joined(chart_parts.picture(chart, size, {}, picture_id))
    heading = joined(chart_parts.heading(chart))
    return f'{heading}<svg viewBox="0 0 {wide:.1f} {high:.1f}">{marks}</svg>'


def _values(moment: Moment) -> list[str]:
    """The current fixation's duration, Rank, similarity, Gap and stopping line, as phrases."""
    scanpath, decisions = moment.scanpath, moment.scanpath.decisions
    fixation, at = moment.fixation, moment.at
    values = [f"Fixation {fixation + 1}: {number(scanpath.duration[fixation], 0)} ms"]
    if at is None or fixation not in scanpath.places:
        outside = "A glance" if moment.glancing else "Off the text"
        return [*values, "Excluded" if scanpath.excluded[fixation] else outside]
    values.append(f"Rank {number(decisions.rank[at], 0)}")
    if not labels.no_gap(moment):
        line = decisions.gap0[at]
        values += [
            f"Similarity to the goal {number(decisions.sim[at])}",
            f"Gap {number(decisions.gap[at])}",
            f"Stopping line {number(line) if line >= 0 else 'below 0'}",
        ]
    return values


def _charts(charts: list[Chart]) -> str:
    """The HTML that holds the charts' slots, which are numbered as `record` fills them."""
    pages, plots, tall = [], [], False
    for n, chart in enumerate(charts):
        wide, high = chart_parts.size_of(chart)
        if isinstance(chart, Page):
            pages.append(_figure(chart, 3 * n, "page", _words(chart)))
            tall = high > _TALL * wide
        else:
            plots.append(_figure(chart, 3 * n, "slim" if chart.slim else "plot"))
    values = f'<p id="values" data-slot="{3 * len(charts)}"></p>'
    kind = "tall" if tall and plots else "wide" if pages else "plots"
    return f'<main class="{kind}">{"".join(pages)}<div>{"".join(plots)}</div></main>{values}'


def _figure(chart: Chart, slot: int, kind: str, over: str = "") -> str:
    wide, high = chart_parts.size_of(chart)
    about = escape(chart.about)
    return (
        f'<figure class="{kind}" style="--wide:{wide:.0f};--high:{high:.0f}">'
        f'<figcaption data-slot="{slot}" data-tip="{about}"></figcaption>'
        f'<div><svg viewBox="0 0 {wide:.1f} {high:.1f}" role="img" aria-label="{about}">'
        f'<g data-slot="{slot + 1}"></g>{over}</svg></div>'
        f'<ul data-slot="{slot + 2}" data-tip="{about}"></ul></figure>'
    )


def _words(page: Page) -> str:
    """An invisible SVG box over each word, with its tooltips for before and after it is
    processed."""
    scanpath, text = page.scanpath, page.stimulus
    frame = chart_parts.frame_of(page, chart_parts.size_of(page))
    left, top = frame.pixels(text.left - text.character / 2, text.y - 1.3 * text.half_height)
    right, bottom = frame.pixels(text.right + text.character / 2, text.y + 1.3 * text.half_height)

    def tip(word: int, fixation: int) -> str:
        tint = f"\n{page.shading.title}: {page.shading.value_of(word)}" if page.shading else ""
        return escape(labels.word(Moment(scanpath, fixation), word) + tint)

    boxes = []
    for word, box in enumerate(zip(left, top, right - left, bottom - top, strict=True)):
        tips = f'data-tip="{tip(word, 0)}"'
        if 0 < (at := scanpath.processed_at[word]) < len(scanpath):
            tips += f' data-from="{at:.0f}" data-later="{tip(word, int(at))}"'
        boxes.append(f"<rect {BOX % box} {tips}/>")
    return f'<g class="words">{"".join(boxes)}</g>'


def _gaze(page: Page) -> list[list[float]]:
    frame = chart_parts.frame_of(page, chart_parts.size_of(page))
    places: list[list[float]] = np.rint(frame.pixels(page.scanpath.x, page.scanpath.y)).T.tolist()
    return places


def _seek_marks(scanpath: Scanpath) -> str:
    """The seek bar's HTML: a bar for each visit, and for each stop a button that goes there."""
    percent, html = 100 * scanpath.times / scanpath.times[-1], []
    for visit in scanpath.visits:
        first, last = scanpath.ends_of(visit)
        start, length = percent[first], percent[last + 1] - percent[first]
        html.append(f'<i style="left:{start:.2f}%;width:{length:.2f}%"></i>')
    for stop in scanpath.first_stops:
        mark, n = stop_marks(THEME)[stop.name], stop.fixation
        sample = chart_parts.drawn(partial(mark.draw, x=0, y=0, radius=4))
        html.append(
            f'<svg viewBox="-7 -7 14 14" style="left:{percent[n]:.2f}%" data-go="{n}" '
            f'data-tip="{escape(mark.label)} at fixation {n + 1}">{sample}</svg>'
        )
    return "".join(html)
