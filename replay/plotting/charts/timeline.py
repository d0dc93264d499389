"""The word being read against time: progress, skips, regressions, rereading, blinks and stops."""

from functools import lru_cache

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from replay import ragged
from replay.analysis.moment import Moment, Scanpath
from replay.arrays import Bools, Floats, Ints
from replay.phrases import number
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import Axis, Chart, LegendEntry
from replay.plotting.canvas.frame import Frame
from replay.plotting.canvas.theme import Theme
from replay.plotting.charts.scene import Scene
from replay.plotting.charts.stops import stop_marks

_LANE = 0.09  # of the words' span: under them for fixations off the text, and over them for events


class Course:
    """What each fixation of a screen was, as (fixations,) arrays. Words are numbered from 1."""

    def __init__(self, scanpath: Scanpath) -> None:
        self.words = len(scanpath.spellings)
        self.word: Ints = scanpath.nearest_word + 1
        self.on_text: Bools = self.word > 0
        self.off_text: Bools = ~self.on_text & ~scanpath.excluded
        # Seconds. A fixation ends before the next begins where the study has their starts.
        self.start: Floats = scanpath.times[:-1] / 1000
        self.end: Floats = np.fmin(self.start + scanpath.duration / 1000, scanpath.times[1:] / 1000)
        self.blink: Bools = scanpath.blinks
        read = np.flatnonzero(self.on_text)
        # Each word's first fixation, or a number past the last. Index 0 stands for no word.
        first = np.full(self.words + 1, len(scanpath))
        np.minimum.at(first, self.word[read], read)
        run = ragged.run_starts(self.word).cumsum()
        self.rereading: Bools = np.zeros(len(scanpath), bool)
        self.rereading[read] = run[read] > run[first[self.word[read]]]
        # A saccade skips the unread words that it passes, unless it leaps over whole lines.
        source, target = read[:-1], read[1:]
        line, block = scanpath.line, scanpath.layout.lines.block
        onward = (self.word[target] > self.word[source]) & (line[target] - line[source] <= 1)
        onward &= block[line[target]] == block[line[source]]
        source, target = source[onward], target[onward]
        saccade, passed = ragged.expand_ranges(self.word[source] + 1, self.word[target])
        unread = first[passed] > target[saccade]
        # How many words were skipped on the way to each fixation.
        self.skipped: Ints = np.bincount(target[saccade][unread], minlength=len(scanpath))
        self.stops = _stops(scanpath)


def _stops(scanpath: Scanpath) -> dict[str, Ints]:
    """The fixations at which first visits stop, for each of `stop_marks` that has any."""
    found: dict[str, list[int]] = {}
    for stop in scanpath.first_stops:
        found.setdefault(stop.name, []).append(stop.fixation)
    return {name: np.array(fixations) for name, fixations in found.items()}


@lru_cache(maxsize=2)
def course_of(scanpath: Scanpath) -> Course:
    return Course(scanpath)


class Timeline(Chart):
    wide = True
    about = (
        "Each bar is a fixation: when it began, how long it lasted, and on which word. Steady "
        "reading climbs like stairs. A drop is a regression, and rereading is a return to a word "
        "that had been fixated before. Skips, regressions and blinks are marked along the top."
    )

    def __init__(self, moment: Moment, compact: bool = False, names_stops: bool = False) -> None:
        """Plots the moment's screen over time. `compact` suits a low pane, and `names_stops` adds
        the stops to the legend, for when no other chart explains them."""
        self.names_stops = names_stops
        self.moment, self.scanpath = moment, moment.scanpath
        self.course = course = course_of(moment.scanpath)
        self.title = "" if compact else "The word being read, over time"
        self.lane = max(_LANE * course.words, 1)
        # A range fills the axis. A single moment is a cursor on the whole screen's.
        ranged = moment.first > 0 or moment.until is not None
        last = moment.last if ranged else len(moment.scanpath) - 1
        self.shown = slice(moment.first, last + 1)
        ends = course.start[moment.first], course.end[last]
        self.x = Axis("", *ends, unit="s") if compact else Axis("Time (s)", *ends)
        low = 1 - self.lane * (1.6 if course.off_text.any() else 0.6)
        high = course.words + 2.4 * self.lane
        self.y = Axis(
            "Word" if compact else "Word on the screen",
            low,
            high,
            whole=True,
            ticked=(1, course.words),
            short="Word",
        )

    @property
    def caption(self) -> str:
        return (
            "The word being read against time, with words numbered in reading order. Each bar is "
            "a fixation, as long as its duration. Skips and regressions are marked along the top."
        )

    def height(self, width: float, theme: Theme) -> float:
        return super().height(width, theme) * (0.55 if theme.live else 0.85)

    @staticmethod
    def _styles(theme: Theme) -> dict[str, LegendEntry]:
        return {
            "first": LegendEntry("First reading", Style(theme.reader, 2.6)),
            "again": LegendEntry(
                "Rereading", Style(theme.faint if theme.grey else theme.series[1], 2.6)
            ),
            "back": LegendEntry("Regression", Style(theme.regression, 1), "tick"),
            "skip": LegendEntry("Skip", Style(fill=theme.muted), "point"),
            "glance": LegendEntry("Glance", Style(theme.ink, 2.6, (1.5, 1))),
            "off": LegendEntry("Off the text", Style(theme.pale(theme.faint, 0.6), 2.6)),
            "blink": LegendEntry("Blink", Style(theme.ink, 0.9, fill=theme.paper), "circle"),
            "visit": LegendEntry("Visit", Style(fill=theme.muted, opacity=0.1), "box"),
        }

    def legend(self, theme: Theme) -> list[LegendEntry]:
        course, shown = self.course, self.shown
        present = {
            "first": course.on_text[shown].any(),
            "again": course.rereading[shown].any(),
            "back": self.scanpath.regression[shown].any(),
            "skip": course.skipped[shown].any(),
            "glance": self.scanpath.glance[shown].any(),
            "off": course.off_text[shown].any(),
            "blink": course.blink[shown].any(),
            "visit": len(self.scanpath.blocks) > 1,
        }
        keys = [key for name, key in self._styles(theme).items() if present[name]]
        if not self.names_stops:
            return keys
        stops = [
            n for n, at in course.stops.items() if ((shown.start <= at) & (at < shown.stop)).any()
        ]
        return [*keys, *(LegendEntry(*stop_marks(theme)[name]) for name in stops)]

    def draw(self, canvas: Canvas) -> None:
        course, theme, now = self.course, canvas.theme, self.moment.fixation
        canvas.layer("course", (course, self.shown.start, self.shown.stop), self._course)
        if not self.moment.whole:
            middle = (course.start[now] + course.end[now]) / 2
            canvas.upright(middle, Style(theme.ink, 1))
            dot = Style(theme.paper, 1, fill=theme.ink)
            canvas.dots(middle, self._level(now), 0.3 * theme.size, dot)

    def _level(self, fixations: Ints | int) -> Floats:
        return np.where(self.course.on_text[fixations], self.course.word[fixations], 1 - self.lane)

    def _course(self, canvas: Canvas) -> None:
        course, scanpath, theme = self.course, self.scanpath, canvas.theme
        style = {name: key.style for name, key in self._styles(theme).items()}
        shown = np.arange(len(scanpath))[self.shown]
        if len(scanpath.blocks) > 1:
            self._visits(canvas, style["visit"])
        read = shown[course.on_text[shown]]
        source, target = read[:-1], read[1:]
        back, forward = scanpath.regression[target], Style(theme.pale(theme.reader, 0.4), 0.8)
        for some, pen in ((~back, forward), (back, style["back"])):
            a, b = source[some], target[some]
            canvas.segments(course.end[a], course.word[a], course.start[b], course.word[b], pen)
        self._events(canvas, shown, style)
        for name, kind in (
            ("off", course.off_text),
            ("first", course.on_text & ~course.rereading & ~scanpath.glance),
            ("again", course.rereading & ~scanpath.glance),
            ("glance", scanpath.glance),
        ):
            n = shown[kind[shown]]
            level = self._level(n)
            canvas.segments(course.start[n], level, course.end[n], level, style[name])
        for name, fixations in course.stops.items():
            n = np.intersect1d(fixations, shown)
            when = (course.start[n] + course.end[n]) / 2
            stop_marks(theme)[name].draw(canvas, when, course.word[n], 0.34 * theme.size)

    def _events(self, canvas: Canvas, shown: Ints, style: dict[str, Style]) -> None:
        """Draws skips, regressions and blinks along the top, where they show on any page."""
        course, size = self.course, canvas.theme.size
        skips, backs = course.words + 0.7 * self.lane, course.words + 1.7 * self.lane
        canvas.dots(
            course.start[shown[course.skipped[shown] > 0]], skips, 0.1 * size, style["skip"]
        )
        when, half = course.start[shown[self.scanpath.regression[shown]]], 0.45 * self.lane
        low, high = canvas.frame.y
        half = min(half, 0.5 * size * (high - low) / canvas.frame.rect.height())
        canvas.segments(when, backs - half, when, backs + half, style["back"])
        blinks = course.end[shown[course.blink[shown]]]
        canvas.upright(blinks, Style(canvas.theme.faint, 0.7, (1.5, 2)))
        canvas.dots(blinks, backs, 0.28 * size, style["blink"])

    def _visits(self, canvas: Canvas, style: Style) -> None:
        """Draws each visit as a box, as long as the visit and as tall as its paragraph."""
        scanpath, course = self.scanpath, self.course
        for visit in scanpath.visits:
            (first, last), block = scanpath.ends_of(visit), scanpath.trace.visits.block[visit]
            if first < self.shown.stop and last >= self.shown.start:
                low, high = scanpath.layout.blocks.words[block : block + 2] - scanpath.words.start
                start, end = np.clip([course.start[first], course.end[last]], *canvas.frame.x)
                canvas.boxes(start, low + 0.5, end, high + 0.5, style)

    def pick(self, frame: Frame, point: QPointF) -> int:
        """The index of the fixation at the time that was clicked."""
        return self.scanpath.at_time(1000 * frame.values(point)[0])

    def explain(self, frame: Frame, point: QPointF) -> str:
        n, course = self.pick(frame, point), self.course
        where = "off the text"
        if course.on_text[n]:
            where = f"on “{self.scanpath.spellings[course.word[n] - 1]}”"
        facts = {
            "Excluded.": self.scanpath.excluded[n],
            "Reached by a regression.": self.scanpath.regression[n],
            "A glance.": self.scanpath.glance[n],
            "Rereading.": course.rereading[n],
            "A blink follows.": course.blink[n],
        }
        when = f"{number(course.start[n])} s: {number(self.scanpath.duration[n], 0)} ms"
        said = [fact for fact, holds in facts.items() if holds]
        return " ".join([f"Fixation {n + 1}, at {when} {where}.", *said])

    def data(self) -> pd.DataFrame:
        course, spellings = self.course, ["", *self.scanpath.spellings]
        table = {
            "fixation": np.arange(len(self.scanpath)) + 1,
            "start_s": course.start,
            "end_s": course.end,
            "word_number": pd.Series(course.word, dtype="Int64").where(course.on_text),
            "word": pd.array([spellings[n] for n in course.word], dtype="str"),
            "words_skipped": course.skipped,
            "regression": self.scanpath.regression.astype(int),
            "rereading": course.rereading.astype(int),
        }
        if self.scanpath.analysis.study.variables.blinks is not None:
            table["blink"] = course.blink.astype(int)
        shown: pd.DataFrame = pd.DataFrame(table)[self.shown]
        return shown


def timeline_panel(scene: Scene) -> list[Chart]:
    options = scene.options
    named = options.plots_gap or ("page" in options.panels and "stops" in options.layers)
    return [Timeline(scene.moment, names_stops=not named)]
