"""Phrases about a moment of a replay, for headings, tooltips, the status bar and screen readers."""

import numpy as np

from replay.analysis.moment import Moment, Scanpath
from replay.phrases import counted, number
from replay.study.settings import Settings

# By how related to the goal the previous paragraph was.
CONDITIONS = {
    "strong": "after a related paragraph",
    "between": "after a partly related paragraph",
    "weak": "after an unrelated paragraph",
    "none": "with no previous paragraph",
}
ABOUT_GAP = (
    "Gap is how far this paragraph's similarity to the goal lies from the previous paragraph's. "
    "The Gap rule stops reading once Gap passes the stopping line (Gap₀), which falls as the visit "
    "goes on. The published line was fitted to first visits after a paragraph strongly related "
    "to the goal: other visits are outside the paper's scope."
)


def ranks(count: float, settings: Settings) -> str:
    """A rank with its unit: "13 fixations", or "13 words"."""
    return counted(int(count), settings.rank.removesuffix("s"))


def goal(scanpath: Scanpath) -> str:
    return f"Goal: “{scanpath.goal}”" if scanpath.goal else f"Screen “{scanpath.key.screen}”"


def place(moment: Moment) -> str:
    """A subtitle that names the moment's participant, trial, screen and fixation."""
    scanpath = moment.scanpath
    parts = [f"Participant {scanpath.key.participant}", f"trial {scanpath.key.trial}"]
    if len(scanpath.in_trial) > 1:
        nth = scanpath.presentation - scanpath.in_trial.start + 1
        parts.append(f"screen {nth} of {len(scanpath.in_trial)}")
    if moment.first:
        parts.append(f"fixations {moment.first + 1} to {moment.fixation + 1}")
    elif not moment.whole:
        parts.append(f"fixation {moment.fixation + 1} of {len(scanpath)}")
        parts += ["a glance"] * moment.glancing
    return " · ".join(
        parts + (["excluded"] if scanpath.analysis.left_out[scanpath.presentation] else [])
    )


def captions(moment: Moment) -> dict[int, str]:
    """The captions that give similarity to the goal, by block number: for the current paragraph,
    and for the previous one if it is on the screen."""
    if moment.visit is None or (current := moment.block) is None or not moment.scanpath.goal:
        return {}
    if len(moment.scanpath.blocks) == 1:
        similarity = moment.sim_of(current)
        return (
            {}
            if np.isnan(similarity)
            else {current: f"Similarity to the goal {number(similarity)}"}
        )
    visits, text = moment.scanpath.trace.visits, moment.scanpath.layout.blocks.text
    prior = visits.prior[moment.visit]
    found = {current: f"Current · similarity {number(moment.sim_of(current))}"}
    for block in moment.scanpath.blocks:
        if prior >= 0 and text[block] == text[visits.block[prior]]:
            found[block] = f"Previous · similarity {number(moment.sim_of(block))}"
    return found


def line(settings: Settings) -> str:
    """The stopping line's equation, as in "Gap₀ = −0.090·Rank + 1.768"."""
    sign = "+" if settings.intercept >= 0 else "−"
    return f"Gap₀ = {number(settings.slope, 3)}·Rank {sign} {number(abs(settings.intercept), 3)}"


def no_gap(moment: Moment) -> str:
    """A sentence that says why the moment's visit has no Gap, or "" if it has one."""
    scanpath = moment.scanpath
    if scanpath.analysis.study.tables.lacks_running_text[scanpath.screen]:
        return "This screen is not running text, so it is not modelled."
    if moment.visit is None:
        return "No fixation on this screen is on the text."
    if not scanpath.goal:
        return "This trial has no goal, so there is no Gap."
    if not scanpath.analysis.space.index:
        return "No bundled space covers these words. Choose or train one."
    if np.isnan(scanpath.decisions.prior_sim[moment.visit]):
        return "The space knows no word of this goal."
    return ""


def scope(moment: Moment) -> str:
    """A subtitle that says which visit this is, what it follows, and if the paper leaves it out."""
    assert moment.visit is not None
    scanpath, visit = moment.scanpath, moment.visit
    visits, condition = scanpath.trace.visits, moment.condition
    which = "First visit" if visits.number[visit] == 1 else f"Visit {visits.number[visit]}"
    parts = [f"{which}, {CONDITIONS[condition]}"]
    if condition != "none" and len(captions(moment)) < 2:
        similarity = number(scanpath.decisions.prior_sim[visit])
        parts.append(f"its similarity was {similarity}, on an earlier screen")
    if condition != "strong" or visits.number[visit] > 1:
        parts.append("outside the paper's scope")
    return " · ".join(parts)


def verdict(moment: Moment) -> str:
    """What the Gap rule does at this moment, or when it stopped."""
    if moment.glancing:
        return "A glance, which is no visit" if moment.at is None else "A glance away, not a stop"
    if (at := moment.at) is None or moment.visit is None:
        return "No visit has begun"
    decisions, settings = moment.scanpath.decisions, moment.scanpath.settings
    rank, stop = decisions.rank[at], decisions.stops["gap_stop"][moment.visit]
    if rank > stop:
        return f"The Gap rule stopped after {ranks(stop, settings)}"
    if np.isnan(decisions.gap[at]):
        return f"No known word after {ranks(rank, settings)}"
    gap, limit = number(decisions.gap[at]), number(decisions.gap0[at])
    if decisions.gap[at] > decisions.gap0[at]:
        return f"The Gap rule stops: {gap} is over {limit}"
    return f"The Gap rule reads on: {gap} is within {limit}"


def far_past_the_line(moment: Moment) -> bool:
    """Whether the reader has gone on for over twice as long as the model."""
    if moment.at is None or moment.visit is None:
        return False
    decisions = moment.scanpath.decisions
    return bool(decisions.rank[moment.at] > 2 * decisions.stops["gap_stop"][moment.visit])


def word(moment: Moment, n: int) -> str:
    """The tooltip of the screen's nth word: its cosine, and why it did or did not count."""
    scanpath, settings = moment.scanpath, moment.scanpath.settings
    spelling, cosine, at = scanpath.spellings[n], scanpath.cosines[n], scanpath.processed_at[n]
    known = scanpath.analysis.space.vectors([spelling]).any()
    lines = [
        f"“{spelling}”"
        + (f": similarity to the goal, cosine {number(cosine)}" if not np.isnan(cosine) else "")
    ]
    if at > moment.fixation:
        later = f"until fixation {at + 1:.0f}" if np.isfinite(at) else "on this screen"
        lines.append(
            f"Not processed {later}: neither its first third nor its last two thirds lay in "
            "the perceptual window."
        )
    else:
        lines.append(
            f"Processed at fixation {at + 1:.0f}." if at >= 0 else "Processed on an earlier screen."
        )
    if not known and scanpath.goal:
        lines.append(
            "Unknown to the space: it adds nothing to similarity, and the searcher ignores it."
        )
    elif scanpath.analysis.space.is_function_word(spelling) and scanpath.goal:
        lines.append("A function word: it adds to similarity, but the searcher ignores it.")
    elif not np.isnan(cosine):
        event = "a success (≥" if cosine >= settings.success else "a failure (<"
        lines.append(f"For the searcher, {event} {settings.success:g}).")
    return "\n".join(lines)
