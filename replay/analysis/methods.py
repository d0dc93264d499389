"""How the data were treated, in sentences for a paper's methods."""

import pandas as pd

from replay.analysis import data_source
from replay.analysis.analysis import Analysis
from replay.analysis.exclusions import FIXATIONS, PARTICIPANTS, ROWS, SCREENS
from replay.phrases import counted, listed
from replay.version import __version__

_SPACES = {
    "en": "Replay's bundled English space (calibrated word embeddings, not LSA",
    "fr": "Replay's bundled French space (calibrated word embeddings, not LSA",
}
_LINES = {
    "auto": "by Replay's drift correction, a hidden Markov model over lines that follows the "
    "tracker's vertical error, with each reader's drift and scatter estimated from their "
    "neighbouring screens, and assumes neither that every line is read nor that it is read once",
    "nearest": "by proximity, with no drift correction",
}


def paragraphs(analysis: Analysis) -> list[str]:
    """The paragraphs of a methods section: one on the data and their treatment and, where there are
    goals, one on the models' constants."""
    recorded = "The data" if analysis.study.tables.by_pointer.any() else "Eye movements"
    parts = (
        data_source.statement(analysis.study),
        f"{recorded} were analysed with Replay {__version__}.",
        sample(analysis),
        _lines(analysis),
        exclusions(analysis.excluded),
        _remaining(analysis),
        _not_running_text(analysis),
    )
    has_goal = bool(analysis.study.tables.presentations.goals[1])
    return [" ".join(filter(None, parts)), *([_models(analysis)] if has_goal else [])]


def exclusions(counts: pd.DataFrame) -> str:
    """Sentences on what was excluded and why, from the table that `Exclusions.counts` gives."""
    sentences: list[str] = []
    for kind in (ROWS, PARTICIPANTS, SCREENS, FIXATIONS):
        if (rows := counts[counts["excluded"] == kind]).empty:
            continue
        each = [
            f"{row['reason']}, {row[kind]:,} ({row['percent']:.1f}%)"
            for row in rows.to_dict("records")
        ]
        total = f"{counted(int(rows[kind].sum()), kind[:-1])} ({rows['percent'].sum():.1f}%)"
        verb = "We also excluded" if sentences else "We excluded"
        if len(each) == 1:
            sentences.append(f"{verb} {total}: {rows['reason'].iloc[0]}.")
        else:
            sentences.append(f"{verb} {total}: {'; '.join(each)}.")
    return " ".join(sentences) or "No participant, screen or fixation was excluded."


def sample(analysis: Analysis) -> str:
    """Sentences on which trials were taken, how much data they hold, and the calibration error."""
    return f"{_selection(analysis)} {_recording(analysis)}".strip()


def _selection(analysis: Analysis) -> str:
    values: dict[str, list[str]] = {}
    for name, value in map(analysis.study.variables.parts, analysis.where):
        values.setdefault(name, []).append(f"“{value}”")
    conditions = listed(f"{name} was {listed(some, 'or')}" for name, some in values.items())
    return conditions and f"We took the trials in which {conditions}."


def _recording(analysis: Analysis) -> str:
    table = analysis.quality
    sizes = listed(
        counted(int(count), noun)
        for count, noun in (
            (len(table), "participant"),
            (table["screens"].sum(), "screen"),
            (table["fixations"].sum(), "fixation"),
        )
    )
    errors = table["calibration_error"].dropna()
    spread = f" (from {errors.min():.2f}° to {errors.max():.2f}°)" if len(errors) > 1 else ""
    error = f" Participants' mean calibration error was {errors.mean():.2f}°{spread}."
    return f"There were {sizes}.{error if len(errors) else ''}"


def _lines(analysis: Analysis) -> str:
    study = analysis.study
    corrected = sum(
        bool(any(edit.shift) or any(one.position or one.line for one in edit.fixations))
        for presentation, edit in study.corrections.applying(study.tables).items()
        if analysis.selected[presentation]
    )
    share = corrected / analysis.selected.sum()
    by_hand = f" We corrected {counted(corrected, 'screen')} ({share:.1%}) by hand."
    seen = int((analysis.trace.gaze.checked & analysis.selected).sum())
    checked = (
        f" We inspected and accepted the lines of {counted(seen, 'screen')} "
        f"({seen / analysis.selected.sum():.1%})."
    )
    settings = study.settings
    lines = "nearest" if study.tables.by_pointer.all() else settings.lines
    merging = (
        f" A fixation under {settings.shortest:g} ms was merged into a neighbour within "
        f"{settings.merge_within:g} px, or else dropped."
    )
    return (
        f"Fixations were assigned to lines {_LINES[lines]}.{by_hand if corrected else ''}"
        f"{checked if seen else ''}{merging if settings.short_fixations == 'merge' else ''}"
    )


def _remaining(analysis: Analysis) -> str:
    if not analysis.excluded[FIXATIONS].sum():
        return ""
    presentations = analysis.study.tables.presentations
    kept = analysis.counted[presentations.of_fixation] & ~analysis.trace.gaze.excluded
    people = presentations.table["participant"][analysis.counted].nunique()
    return (
        f"That left {counted(int(kept.sum()), 'fixation')} on "
        f"{counted(int(analysis.counted.sum()), 'screen')}, by {counted(people, 'participant')}."
    )


def _not_running_text(analysis: Analysis) -> str:
    tables = analysis.study.tables
    count = int((tables.lacks_running_text[tables.presentations.screen] & analysis.counted).sum())
    return (
        f"Whatever was not running text ({counted(count, 'screen')}) had no visits or word "
        "measures, and was not modelled."
    ) * bool(count)


def _models(analysis: Analysis) -> str:
    settings, space = analysis.study.settings, analysis.space
    kind = f"{_SPACES[space.name]}; " if space.name in _SPACES else f"the space “{space.name}” ("
    checksum = f", SHA-256 {space.checksum[:12]}" if space.checksum else ""
    run = f"a run of more than {counted(settings.glance, 'fixation')}"
    visits = (
        f"A visit to a paragraph began with {run}; shorter runs on other paragraphs were glances, "
        "which neither ended it nor added words."
        if settings.glance
        else "Every run of fixations on a paragraph was a visit."
    )
    return (
        "Stops were modelled after López-Orozco, Guérin-Dugué and Lemaire (2012) and Kantor "
        "(1987). A word was processed when its first third or last two thirds lay within "
        f"{settings.window_left:g} characters behind and {settings.window_right:g} ahead of a "
        "fixation. Similarity to the goal was the cosine of summed word vectors in "
        f"{kind}{space.table.shape[1]} dimensions{checksum}). Gap was the absolute difference "
        "between the current and the previous paragraph's similarities; previous paragraphs were "
        f"strong above {settings.strong:g} and weak below {settings.weak:g}. {visits} Rank "
        f"counted {settings.rank}. A content word was a success from a cosine of "
        f"{settings.success:g}, and otherwise a failure; the searcher's prior was "
        f"Beta({settings.a}, {settings.b})."
    )
