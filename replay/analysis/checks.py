"""What would spoil a study's results, though its tables are in order."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from replay.analysis import correction_checks
from replay.analysis.analysis import Analysis
from replay.analysis.line_checks import LINE_CHECKS
from replay.phrases import quoted
from replay.semantics.space import unknown_words
from replay.stopping import decisions
from replay.study.exclusion_rules import ExclusionRule

GOOD_COVERAGE = 0.9
_FOUND: WeakKeyDictionary[Analysis, list[str]] = WeakKeyDictionary()


def problems(analysis: Analysis) -> list[str]:
    if analysis not in _FOUND:
        _FOUND[analysis] = _problems(analysis)
    return _FOUND[analysis]


def _problems(analysis: Analysis) -> list[str]:
    checks = (
        _no_words,
        _off_the_text,
        _durations,
        _vocabulary,
        _unknown_goals,
        _idle_rules,
        *LINE_CHECKS,
    )
    found = [problem for check in checks if (problem := check(analysis))]
    return [*correction_checks.lapsed(analysis), *found]


def _no_words(analysis: Analysis) -> str:
    tables = analysis.study.tables
    words = np.diff(tables.screens.offsets)[tables.presentations.screen]
    bare = tables.presentations.table["screen"][words == 0]
    names = quoted(bare.unique().tolist())
    return names and (
        f"Screens {names} have no words, so they have no Gap and replay as bare scanpaths. "
        "Import their word boxes with them, or their texts."
    )


def _off_the_text(analysis: Analysis) -> str:
    tables, gaze = analysis.study.tables, analysis.trace.gaze
    presentations = tables.presentations
    with_words = (np.diff(tables.screens.offsets) > 0)[presentations.screen][
        presentations.of_fixation
    ]
    counted = with_words & ~gaze.excluded
    off = (gaze.line < 0)[counted]
    participant, known_as = pd.factorize(presentations.table["participant"], sort=True)
    reader = participant[presentations.of_fixation[counted]]
    names = quoted(known_as[np.flatnonzero(np.bincount(reader, off) > np.bincount(reader) / 2)])
    return names and (
        f"Most fixations of participants {names} are off the text ({off.mean():.0%} over the "
        "study). Check that x and y are pixels from the top left, and the screen size."
    )


def _durations(analysis: Analysis) -> str:
    duration = analysis.trace.gaze.duration
    known = duration[duration > 0]
    if len(known) and not 10 < (typical := np.median(known)) < 10_000:
        return f"The median fixation lasts {typical:g} ms. Check that durations are milliseconds."
    return ""


def _vocabulary(analysis: Analysis) -> str:
    tables, space = analysis.study.tables, analysis.space
    if not tables.presentations.goals[1] or not len(tables.screens.rows):
        return ""
    if not space.index:
        return (
            "Neither bundled space (English, French) covers this study's words, so there is no "
            "Gap. Choose a file of word vectors with --space. The manual's page on spaces shows "
            "how to make one, under “Another language”; with a corpus, `replay space train` does."
        )
    if (share := analysis.coverage) < GOOD_COVERAGE:
        unknown = unknown_words(space.index, tables.token_counts)
        words = quoted(sorted(unknown, key=lambda word: -unknown[word]))
        return f"The space “{space.name}” knows only {share:.0%} of the words; it lacks {words}."
    return ""


def _unknown_goals(analysis: Analysis) -> str:
    goals = analysis.study.tables.presentations.goals[1]
    known = decisions.known(analysis.space, goals)
    names = quoted([goal for goal, ok in zip(goals, known, strict=True) if not ok], 20)
    if not names or not analysis.space.index:
        return ""
    return f"The space knows no word of the goals {names}, so their trials have no Gap."


def _idle_rules(analysis: Analysis) -> str:
    settings = analysis.study.settings
    rules = [*settings.exclude_participants, *settings.exclude_screens]
    if not rules:
        return ""
    recorded = analysis.exclusions.quality.by_participant().notna().any()
    idle = quoted(rule for rule in rules if not recorded[ExclusionRule.of(rule).measure])
    return idle and f"The rules {idle} can exclude nothing: this study does not have that measure."
