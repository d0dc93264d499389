"""The costly half of an analysis: where each fixation lies and what it took in."""

from dataclasses import dataclass, replace

import numpy as np

from replay.arrays import Ints
from replay.progress import Progress, part, silent
from replay.reading import gaze, perceptual_window, visits
from replay.reading.drift.learning import Expectation
from replay.reading.gaze import Gaze
from replay.reading.layout import Layout, lay_out
from replay.reading.processed_words import ProcessedWords, accumulate
from replay.reading.visits import Visits
from replay.semantics.space import Space
from replay.study.settings import Settings
from replay.study.study import Study

_GAZE = {"boxes", "lines", "reach_vertical", "reach_sideways"}
_GAZE |= {"short_fixations", "shortest", "merge_within", "long_fixations", "longest"}
_PROCESSING = {"window_left", "window_right", "glance"}


@dataclass(frozen=True, eq=False)
class Trace:
    """A study with its layout, its fixations on their lines, its visits and the words processed."""

    study: Study
    space: Space
    layout: Layout
    gaze: Gaze
    visits: Visits
    processed: ProcessedWords


def trace(
    study: Study, space: Space, previous: Trace | None = None, progress: Progress = silent
) -> Trace:
    """Follow a study's readers through the text, from fixations to lines, visits and words.

    The parts of a `previous` trace that still hold are used again. It may be of this study before a
    change, or of the study that this one is an excerpt of.
    """
    old = previous if previous and previous.study.tables is study.tables else None
    changed = set(study.settings.differences(old.study.settings) if old else ())
    presentations = study.tables.presentations
    progress(0, "Finding lines")
    same_boxes = old and "boxes" not in changed
    layout = old.layout if old and same_boxes else lay_out(study.tables, study.settings.boxes)
    same_gaze = previous if previous and _placed_alike(previous.study, study) else None
    if old and same_gaze:
        if not changed & _PROCESSING and old.space is space:
            return Trace(study, space, layout, old.gaze, old.visits, old.processed)
        placed = old.gaze
    elif same_gaze and study.excerpt and study.excerpt.source is same_gaze.study.tables:
        whole, whole_layout = same_gaze.gaze, same_gaze.layout
        placed = gaze.of_excerpt(whole, whole_layout, study.excerpt, study.tables, layout)
    else:
        known = _known_drift(study, previous) if previous else None
        placed = gaze.place(study, layout, part(progress, 0.1, 0.5), known)
    progress(0.5, "Moving the window")
    # The window needs the places of words, so only running text is visited.
    unread = study.tables.lacks_running_text[presentations.screen][presentations.of_fixation]
    visited = visits.find(
        layout, presentations, np.where(unread, -1, placed.line), study.settings.glance
    )
    seen = _seen(layout, placed, visited, study.settings)
    processed = accumulate(
        layout, visited, seen, presentations.goals, space, part(progress, 0.6, 1)
    )
    return Trace(study, space, layout, placed, visited, processed)


def with_goals(traced: Trace, texts: list[str]) -> Trace:
    """A trace judged against other goals. `texts` has one for each of the study's own goals."""
    layout, visited, study = traced.layout, traced.visits, traced.study
    seen = _seen(layout, traced.gaze, visited, study.settings)
    goals = study.tables.presentations.goals[0], texts
    return replace(traced, processed=accumulate(layout, visited, seen, goals, traced.space, silent))


def _seen(layout: Layout, placed: Gaze, visited: Visits, settings: Settings) -> tuple[Ints, Ints]:
    """Each pair of a visit's fixation and a word that its window processes."""
    fixations = visited.fixations
    return perceptual_window.processed(
        layout, placed.line[fixations], placed.x[fixations], settings
    )


def _known_drift(study: Study, previous: Trace) -> Expectation | None:
    """What `previous` learnt of the drift, if learning it again would give the same."""
    before, learnt = previous.study, previous.gaze.expectation
    if not learnt or before.settings.boxes != study.settings.boxes:
        return None
    if before.tables is study.tables:
        return learnt
    if study.excerpt and study.excerpt.source is before.tables:
        return learnt.only(study.excerpt.presentations)
    return None


def _placed_alike(one: Study, other: Study) -> bool:
    """Whether two studies' settings and corrections put any fixation on the same line."""
    same_settings = _GAZE.isdisjoint(one.settings.differences(other.settings))
    return same_settings and one.corrections.without_notes == other.corrections.without_notes
