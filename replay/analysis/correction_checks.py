"""Corrections, exclusions and notes that no longer find what they were made for."""

from replay.analysis.analysis import Analysis
from replay.phrases import quoted
from replay.study.corrections import Corrections
from replay.study.spellings import Spellings
from replay.study.tables import Tables


def lapsed(analysis: Analysis) -> list[str]:
    study = analysis.study
    # A figure analyses one trial, but the corrections are those of the whole study.
    tables = study.excerpt.source if study.excerpt else study.tables
    found = [
        check(study.corrections, tables)
        for check in (_exclusions, _strangers, _look_alikes, _screens, _notes)
    ]
    return [problem for problem in (*found, _lines(analysis)) if problem]


def _exclusions(corrections: Corrections, tables: Tables) -> str:
    present = corrections.excluded_in(tables)
    names = quoted(name for name in corrections.excluded_participants if name not in present)
    return names and (
        f"Participants {names} are excluded, but the study has nobody of that name. If they were "
        "renamed, they are being counted: exclude them again. Then take the old names out of "
        "replay.json."
    )


def _strangers(corrections: Corrections, tables: Tables) -> str:
    present = corrections.excluded_in(tables)
    names = quoted(
        one.participant
        for one in corrections.recordings
        if one.participant in present
        and one.fixations
        and one.participant not in one.holders(tables)
    )
    return names and (
        f"Participants {names} are excluded, but their fixations are not those that they had then. "
        "Include them if they are other people. If not, include and exclude them again."
    )


def _look_alikes(corrections: Corrections, tables: Tables) -> str:
    """As when a spreadsheet has saved only one of a participant's tables."""
    excluded = corrections.excluded_participants
    spellings = Spellings(tables.presentations.table["participant"])
    pairs = ((name, other) for name in excluded for other in spellings.like(name))
    name, other = next((pair for pair in pairs if pair[1] not in excluded), ("", ""))
    return other and (
        f"Participant “{name}” is excluded, but “{other}” is counted. If they are one person, "
        "spell the name alike in every table."
    )


def _screens(corrections: Corrections, tables: Tables) -> str:
    applied = set(corrections.applying(tables).values())
    stale = [" / ".join(edit.key[:3]) for edit in corrections.screens if edit not in applied]
    return quoted(stale) and (
        f"The source files have changed under the corrections of {quoted(stale)}. Those "
        "corrections are kept in replay.json, but not applied."
    )


def _lines(analysis: Analysis) -> str:
    study, layout, lost = analysis.study, analysis.trace.layout, []
    for presentation, edit in study.corrections.applying(study.tables).items():
        screen = study.tables.presentations.screen[presentation]
        lines = {
            layout.blocks.name[block]: layout.blocks.lines[block + 1] - layout.blocks.lines[block]
            for block in range(*layout.screen_blocks[screen : screen + 2])
        }
        if any(one.line and one.line[1] > lines.get(one.line[0], 0) for one in edit.fixations):
            lost.append(" / ".join(edit.key[:3]))
    return quoted(lost) and (
        f"Fixations of {quoted(lost)} were sent to lines that the stimuli no longer have, so "
        "those corrections are not applied. Send them again, or give the paragraphs their old ids."
    )


def _notes(corrections: Corrections, tables: Tables) -> str:
    if not corrections.notes:
        return ""
    trials = {key[:2] for key in tables.presentations.keys}
    noted = ((note.participant, note.trial) for note in corrections.notes)
    names = quoted(" / ".join(trial) for trial in noted if trial not in trials)
    return names and (
        f"The study no longer has the trials {names}. Their notes are kept in replay.json."
    )
