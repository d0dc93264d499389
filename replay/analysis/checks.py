"""What would spoil a study's results, though its tables are in order."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis import correction_checks, misfits
from replay.analysis.analysis import Analysis
from replay.analysis.line_checks import LINE_CHECKS
from replay.phrases import counted, quoted
from replay.semantics.space import unknown_words
from replay.stopping import decisions
from replay.study.exclusion_rules import ExclusionRule

GOOD_COVERAGE = 0.9
_MANY_READINGS = 12  # of one text by one reader; studies of rereading have fewer
_FOUND: WeakKeyDictionary[Analysis, dict[str, str]] = WeakKeyDictionary()


def problems(analysis: Analysis) -> list[str]:
    return [*correction_checks.lapsed(analysis), *by_check(analysis).values()]


def by_check(analysis: Analysis) -> dict[str, str]:
    """Each problem with the data, under the name of the check that found it."""
    if analysis not in _FOUND:
        _FOUND[analysis] = _problems(analysis)
    return _FOUND[analysis]


def _problems(analysis: Analysis) -> dict[str, str]:
    checks = (
        _misfit,
        _one_text,
        _no_words,
        _no_running_text,
        _odd_fixations,
        _off_the_text,
        _durations,
        _vocabulary,
        _unknown_goals,
        _idle_rules,
        *LINE_CHECKS,
    )
    return {check.__name__.lstrip("_"): text for check in checks if (text := check(analysis))}


def _misfit(analysis: Analysis) -> str:
    """A few trials that were taken out for a figure say too little."""
    study = analysis.study
    return "" if study.excerpt else misfits.problem(study.tables, analysis.counted)


def _one_text(analysis: Analysis) -> str:
    tables, layout = analysis.study.tables, analysis.trace.layout
    shown = tables.presentations
    trials = shown.table["participant"].take(shown.trial_offsets[:-1]).value_counts()
    one_text = (
        len(layout.blocks.text) and layout.blocks.text.max() < np.diff(layout.screen_blocks).max()
    )
    if not one_text or trials.max() < _MANY_READINGS or analysis.study.notice:
        return ""
    return (
        f"Every trial shows the same text, and “{trials.idxmax()}” has {trials.max():,} of them. "
        "If other texts were read, import again with --column screen=NAME."
    )


def _no_running_text(analysis: Analysis) -> str:
    tables = analysis.study.tables
    shown = tables.presentations.table["screen"][analysis.counted].unique()
    odd = {name: kind for name in shown if (kind := tables.not_running_text.get(name))}
    return quoted(odd) and (
        f"Screens {quoted(odd)} are not running text (their boxes are "
        f"{' or '.join(dict.fromkeys(odd.values()))}), so they replay without word measures "
        "or visits, and do not count for Gap or a fit."
    )


def _odd_fixations(analysis: Analysis) -> str:
    tables = analysis.study.tables
    shown = tables.presentations
    odd = tables.odd_fixations.any & ~analysis.trace.gaze.excluded
    count = ragged.group_sums(odd, shown.of_fixation, len(shown)) * analysis.counted
    names = quoted(" / ".join(shown.keys[number][:3]) for number in np.flatnonzero(count))
    return names and (
        f"On {names}, {counted(int(count.sum()), 'fixation')} in all repeat a row, go back in time "
        'or overlap. They are counted: correct the rows, or exclude by "out_of_order>0".'
    )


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
    judged = with_words & ~gaze.excluded
    off = (gaze.line < 0)[judged]
    participant, known_as = pd.factorize(presentations.table["participant"], sort=True)
    reader = participant[presentations.of_fixation[judged]]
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
            "Gap. Make one for its language (Make a Space, or `replay space make de --out FILE`), "
            "or choose a file of word vectors with --space."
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
