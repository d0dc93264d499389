"""Trials from a list of the task's periods, such as the rows of BIDS's events.tsv."""

from dataclasses import replace
from itertools import pairwise

from replay.errors import InputError
from replay.importing.records import ImportLog
from replay.importing.trackers.tracker_events import (
    Event,
    Message,
    Period,
    TrackerRecording,
    TrialEnd,
    TrialStart,
    Variable,
    in_time_order,
)
from replay.phrases import quoted

_ROUNDING = 50  # ms by which one period may run into the next


def with_trials(recording: TrackerRecording, wanted: str, log: ImportLog) -> TrackerRecording:
    """The recording with its periods as trials: all of them, or those of the `wanted` kind.

    A period of no length is a message, which can serve as an onset or an offset.
    """
    if not (periods := recording.periods):
        return recording
    lasting = [one for one in periods if one.end > one.start] or periods
    log.met.add("periods")
    log.periods |= dict.fromkeys(one.kind for one in lasting if one.kind)
    trials = _chosen(recording, sorted(lasting, key=lambda one: one.start), wanted, log)
    events: list[Event] = []
    for start, end, label, _, variables in trials:
        events.append(TrialStart(start, label, 0))
        events += [Variable(start, name, value, 0) for name, value in variables.items()]
        events += [TrialEnd(end, 0)] if end > start else []
    labels = {one.label for one in trials}
    others = [one for one in periods if one.label not in labels]
    events += [Message(one.start, one.kind, 0) for one in others if one.kind]
    kinds = (one.kind or f"row {one.label}" for one in others)
    log.note_names(recording.path, "the events {} are not trials", kinds)
    return replace(recording, events=in_time_order([*events, *recording.events]))


def _chosen(
    recording: TrackerRecording, periods: list[Period], wanted: str, log: ImportLog
) -> list[Period]:
    kinds = list(dict.fromkeys(one.kind for one in periods if one.kind))
    remedy = f"Choose the one that is a trial with --interest-period: {quoted(kinds, 12)}."
    if wanted and wanted not in kinds:
        raise InputError(f"{recording.path}: no event is of the type “{wanted}”. {remedy}")
    chosen = [one for one in periods if wanted in ("", one.kind)]
    with_stimulus = [one for one in chosen if one.variables.get("stim_file")]
    for trials in filter(None, (chosen, with_stimulus)):
        if not any(one.end > after.start + _ROUNDING for one, after in pairwise(trials)):
            break
    else:
        if len(kinds) > 1 and not wanted:
            raise InputError(f"{recording.path}: its events of several types overlap. {remedy}")
        log.warn("some events overlap, so each was ended where the next begins.", recording.path)
        trials = chosen
    cut = (one._replace(end=min(one.end, after.start)) for one, after in pairwise(trials))
    return [*cut, trials[-1]]
