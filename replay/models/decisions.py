"""The cheap half of an analysis: Gap, the searcher's counts, and where each model stops."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from replay.models import gap
from replay.models.kantor import Searcher
from replay.models.space import Space, unit
from replay.models.trace import Trace
from replay.study import ragged
from replay.study.ragged import Bools, Floats, Ints

_RELEVANT = {"high", "highly", "strong", "relevant", "related", "yes", "true", "s"}
_IRRELEVANT = {"none", "not", "low", "weak", "irrelevant", "unrelated", "no", "false", "f"}
_IRRELEVANT |= {"not related", "not relevant"}


@dataclass(frozen=True)
class Decisions:
    # By fixation on the text.
    rank: Ints
    words: Ints
    sim: Floats
    gap: Floats
    gap0: Floats
    successes: Floats  # NaN without a known goal
    failures: Floats
    # By word taken in. For the searcher, 1 is a success, -1 a failure and 0 neutral.
    word_event: Ints
    # By visit.
    prior_sim: Floats
    condition: Ints
    reader_stop: Ints
    gap_stop: Floats
    kantor_stop: Floats
    event: Ints  # for the searcher among paragraphs


def decide(trace: Trace) -> Decisions:
    settings, visits, intake = trace.study.settings, trace.visits, trace.intake
    visit, last = visits.of_fixation, visits.last
    words = intake.total(np.ones(len(intake.reading), bool))
    rank = words if settings.rank == "words" else np.arange(len(visit)) - visits.offsets[visit] + 1
    sim = ragged.pick(intake.sim, intake.latest)
    goal, goal_texts = trace.study.tables.showings.goals
    has_goal = ragged.pick(known(trace.space, goal_texts), goal[visits.showing], False)

    prior_sim = ragged.pick(sim[last], visits.prior)
    condition = gap.condition(prior_sim, settings)
    prior_sim = np.where(has_goal, np.nan_to_num(prior_sim), np.nan)
    gaps = gap.gap(prior_sim[visit], sim)

    word_event = np.select(
        [~intake.content, intake.cosine >= settings.success, intake.cosine < settings.success],
        [0, 1, -1],
    )
    successes, failures = intake.total(word_event > 0), intake.total(word_event < 0)
    quits = failures >= Searcher.of_settings(settings).quitting_failures(successes)
    return Decisions(
        rank,
        words,
        sim,
        gaps,
        gap.gap0(rank, settings.slope, settings.intercept),
        np.where(has_goal[visit], successes, np.nan),
        np.where(has_goal[visit], failures, np.nan),
        word_event,
        prior_sim,
        condition,
        reader_stop=rank[last],
        gap_stop=gap.stops(rank, gaps, visits.offsets, settings.slope, settings.intercept),
        kantor_stop=ragged.pick(rank, ragged.first_true(quits & has_goal[visit], visits.offsets)),
        event=np.where(visits.number == 1, _paragraph_events(trace, sim[last]), 0),
    )


def known(space: Space, texts: list[str]) -> Bools:
    return np.asarray(~np.isnan(unit(space.vectors(texts))[:, 0]))


def _paragraph_events(trace: Trace, sim: Floats) -> Ints:
    settings, layout, words = trace.study.settings, trace.layout, trace.study.tables.words
    if settings.paragraph_events == "sim" or "relevance" not in words:
        return np.array([1, 0, -1, 0])[gap.condition(sim, settings)]
    first_words = layout.words.rows[layout.blocks.words[trace.visits.block]]
    labels = words["relevance"].take(first_words).str.strip().str.lower()
    # On a numeric scale, 0 or less is a failure and anything above it a success.
    grade = pd.to_numeric(labels, errors="coerce").to_numpy(float)
    success = labels.isin(_RELEVANT).to_numpy() | (grade > 0)
    return np.asarray(success.astype(int) - (labels.isin(_IRRELEVANT).to_numpy() | (grade <= 0)))
