"""A moment in words: for headings, tooltips, the status bar and screen readers."""

import numpy as np

from replay.models.kantor import Searcher
from replay.models.moment import Moment, Shown
from replay.phrases import counted
from replay.study.settings import Settings
from replay.views.ink import number

CONDITION_CODES = {"strong": "C|S", "between": "C|–", "weak": "C|W", "none": "C|0"}


def goal(shown: Shown) -> str:
    return f"Goal: “{shown.goal}”" if shown.goal else "No goal"


def place(moment: Moment) -> str:
    shown = moment.shown
    parts = [f"Participant {shown.key[0]}", f"trial {shown.key[1]}"]
    if len(shown.in_trial) > 1:
        parts.append(f"screen {shown.showing - shown.in_trial.start + 1} of {len(shown.in_trial)}")
    if moment.first:
        parts.append(f"fixations {moment.first + 1} to {moment.fixation + 1}")
    elif not moment.whole:
        parts.append(f"fixation {moment.fixation + 1} of {len(shown)}")
    return " · ".join(parts + (["excluded"] if shown.trace.gaze.left_out[shown.showing] else []))


def captions(moment: Moment) -> dict[int, str]:
    """Over the current paragraph, and over the prior one if it is on the screen."""
    if moment.visit is None:
        return {}
    visits, text = moment.shown.trace.visits, moment.shown.layout.blocks.text
    current, prior = int(visits.block[moment.visit]), visits.prior[moment.visit]
    found = {current: f"Current · sim {number(moment.sim_of(current))}"}
    for block in moment.shown.blocks:
        if prior >= 0 and text[block] == text[visits.block[prior]]:
            found[block] = f"Prior · sim {number(moment.sim_of(block))}"
    return found


def line(settings: Settings) -> str:
    sign = "+" if settings.intercept >= 0 else "−"
    return f"Gap₀ = {number(settings.slope, 3)}·Rank {sign} {number(abs(settings.intercept), 3)}"


def no_gap(moment: Moment) -> str:
    """Why this moment's visit has no Gap, if it has none."""
    shown = moment.shown
    if moment.visit is None:
        return "No fixation on this screen is on the text."
    if not shown.goal:
        return "This trial has no goal, so there is no Gap."
    if not shown.analysis.space.index:
        return "No bundled space covers these words. Choose or train one."
    return (
        "The space knows no word of this goal."
        if np.isnan(shown.made.prior_sim[moment.visit])
        else ""
    )


def scope(moment: Moment) -> str:
    assert moment.visit is not None
    shown, visit = moment.shown, moment.visit
    visits, condition = shown.trace.visits, moment.condition
    prior = f"prior sim {number(shown.made.prior_sim[visit])}, {condition}"
    parts = [
        f"Visit {visits.number[visit]}",
        "no prior paragraph" if condition == "none" else prior,
    ]
    if visits.prior[visit] >= 0 and len(captions(moment)) < 2:
        parts[-1] += " (on an earlier screen)"
    if condition != "strong" or visits.number[visit] > 1:
        parts.append("outside the paper's scope")
    return " · ".join(parts)


def verdict(moment: Moment) -> str:
    if (at := moment.at) is None:
        return "Not yet on the text"
    made = moment.shown.made
    if np.isnan(made.gap[at]):
        return f"Rank {made.rank[at]}: no Gap"
    stops = made.gap[at] > made.gap0[at]
    compared = f"Gap {number(made.gap[at])} {'>' if stops else '≤'} Gap₀ {number(made.gap0[at])}"
    return f"Rank {made.rank[at]}: {compared}, {'stop' if stops else 'continue'}"


def belief(prior: Searcher, successes: int, failures: int) -> tuple[str, str]:
    """The searcher's numbers, and its verdict."""
    now = prior.after(successes, failures)
    mean, sd, left = float(now.mean), float(now.variance) ** 0.5, now.quits_on_failure
    counts = f"S {successes} · F {failures} · mean {mean:.3f} · SD {sd:.3f}"
    return (
        counts,
        f"Continues: {counted(left, 'failure')} left" if left else "Quits: the mean is not above π",
    )


def word(moment: Moment, n: int) -> str:
    """A word's cosine, and why it did or did not count."""
    shown, settings = moment.shown, moment.shown.settings
    spelling, cosine, at = shown.spellings[n], shown.cosines[n], shown.processed_at[n]
    known = shown.analysis.space.vectors([spelling]).any()
    lines = [
        f"“{spelling}”" + (f": cosine {number(cosine)} with the goal" if cosine == cosine else "")
    ]
    if at > moment.fixation:
        later = f"until fixation {at + 1:.0f}" if np.isfinite(at) else "on this screen"
        lines.append(
            f"Not processed {later}: neither its first third nor its last two thirds lay in "
            "the window."
        )
    else:
        lines.append(
            f"Processed at fixation {at + 1:.0f}." if at >= 0 else "Processed on an earlier screen."
        )
    if not known and shown.goal:
        lines.append(
            "Unknown to the space: it adds nothing to sim, and is neutral for the searcher."
        )
    elif shown.analysis.space.is_function_word(spelling) and shown.goal:
        lines.append("A function word: it adds to sim, but is neutral for the searcher.")
    elif cosine == cosine:
        event = "a success (≥" if cosine >= settings.success else "a failure (<"
        lines.append(f"For the searcher, {event} {settings.success:g}).")
    return "\n".join(lines)


def summary(moment: Moment, level: str) -> str:
    """The current values as plain text."""
    if why := no_gap(moment):
        return f"{place(moment)}. {why}"
    events, passed = moment.events(level)
    counts = int((events[:passed] > 0).sum()), int((events[:passed] < 0).sum())
    searcher = belief(Searcher.of_settings(moment.shown.settings), *counts)
    sim = "" if moment.at is None else f" · sim {number(moment.shown.made.sim[moment.at])}"
    return f"{verdict(moment)}{sim} · Searcher: {searcher[0]} · {searcher[1]}"
