"""The cheap half of an analysis: Gap, the searcher's counts, and where each model stops."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from replay import ragged
from replay.arrays import Bools, Floats, Ints
from replay.reading.finishing import finished
from replay.reading.trace import Trace
from replay.semantics.space import Space, unit
from replay.stopping import gap
from replay.stopping.registry import STOPS
from replay.stopping.sample import History

_RELEVANT = {"high", "highly", "strong", "relevant", "related", "yes", "true", "s"}
_IRRELEVANT = {"none", "not", "low", "weak", "irrelevant", "unrelated", "no", "false", "f"}
_IRRELEVANT |= {"not related", "not relevant"}


READER_STOP = "reader_stop"
SUCCESS, NEUTRAL, FAILURE = 1, 0, -1  # the searcher's events


@dataclass(frozen=True)
class Decisions(History):
    """What the rules see at each fixation of a study's visits, and where each rule stops."""

    # (fixations in visits,). The successes and failures are NaN without a known goal.
    words: Ints  # processed in the paragraph so far
    share: Floats  # of the paragraph's words
    finished: Bools  # the paragraph, by this fixation: leaving it is then no stop
    sim: Floats
    gap0: Floats
    # (processed words,)
    word_event: Ints
    # (visits,)
    prior_sim: Floats
    condition: Ints  # into gap.CONDITIONS
    event: Ints  # for the searcher among paragraphs
    stops: dict[
        str, Ints | Floats
    ]  # the reader's rank and each rule's, by their columns in visits.csv


def decide(trace: Trace) -> Decisions:
    """Work out Gap, the searcher's counts and each rule's stop, under the study's settings."""
    settings, visits, processed = trace.study.settings, trace.visits, trace.processed
    visit, last = visits.of_fixation, visits.last
    words = processed.total(np.ones(len(processed.reading), bool))
    share = words / np.diff(trace.layout.blocks.words)[visits.block][visit]
    rank = words if settings.rank == "words" else np.arange(len(visit)) - visits.offsets[visit] + 1
    sim = ragged.take_or_nan(processed.sim, processed.latest)
    goal, goal_texts = trace.study.tables.presentations.goals
    has_goal = ragged.take_or(known(trace.space, goal_texts), goal[visits.presentation], False)

    prior_sim = ragged.take_or_nan(sim[last], visits.prior)
    condition = gap.condition(prior_sim, settings)
    prior_sim = np.where(has_goal, np.nan_to_num(prior_sim), np.nan)

    cosine = processed.cosine
    word_event = np.select(
        [~processed.content, cosine >= settings.success, cosine < settings.success],
        [NEUTRAL, SUCCESS, FAILURE],
        NEUTRAL,
    )
    new_run = ragged.run_starts(processed.reading) | (word_event == SUCCESS)
    in_a_row = ragged.running_total((word_event == FAILURE).astype(int), new_run)
    decisions = Decisions(
        rank=rank,
        gap=gap.gap(prior_sim[visit], sim),
        successes=np.where(has_goal[visit], processed.total(word_event == SUCCESS), np.nan),
        failures=np.where(has_goal[visit], processed.total(word_event == FAILURE), np.nan),
        recent_failures=np.where(
            has_goal[visit], ragged.take_or(in_a_row, processed.latest, 0), np.nan
        ),
        offsets=visits.offsets,
        words=words,
        share=share,
        finished=finished(trace, share),
        sim=sim,
        gap0=gap.gap0(rank, settings.slope, settings.intercept),
        word_event=word_event,
        prior_sim=prior_sim,
        condition=condition,
        event=np.where(visits.number == 1, _paragraph_events(trace, sim[last]), NEUTRAL),
        stops={READER_STOP: rank[last]},
    )
    stops = {column: stop.ranks(decisions, settings) for column, stop in STOPS.items()}
    return replace(decisions, stops=decisions.stops | stops)


def known(space: Space, texts: list[str]) -> Bools:
    """Whether the space knows any word of each text."""
    return np.asarray(~np.isnan(unit(space.vectors(texts))[:, 0]))


def _paragraph_events(trace: Trace, sim: Floats) -> Ints:
    """(visits,) whether each visit's paragraph is a success, a failure or neutral.

    It goes by `sim` at the visit's end, or by the stimuli's relevance labels if the settings ask.
    """
    settings, layout, words = trace.study.settings, trace.layout, trace.study.tables.words
    if settings.paragraph_events == "sim" or "relevance" not in words:
        condition = gap.condition(sim, settings)
        return np.select(
            [condition == gap.STRONG, condition == gap.WEAK], [SUCCESS, FAILURE], NEUTRAL
        )
    first_words = layout.words.rows[layout.blocks.words[trace.visits.block]]
    labels = words["relevance"].take(first_words).str.strip().str.lower()
    # On a numeric scale, 0 or less is a failure and anything above it a success.
    grade = pd.to_numeric(labels, errors="coerce").to_numpy(float)
    success = labels.isin(_RELEVANT).to_numpy() | (grade > 0)
    failure = labels.isin(_IRRELEVANT).to_numpy() | (grade <= 0)
    return np.select([success, failure], [SUCCESS, FAILURE], NEUTRAL)
