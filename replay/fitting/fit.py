"""A study's fit: the rules compared, with everything a paper reports about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from replay import parallel
from replay.analysis.analysis import Analysis
from replay.errors import InputError
from replay.fitting import (
    behaviour,
    comparison,
    interactions,
    paper_score,
    reader_effects,
    sensitivity,
    stop_rows,
    verdict,
)
from replay.fitting.comparison import Comparison
from replay.fitting.fit_options import FitOptions
from replay.fitting.fixation_table import FixationTable
from replay.fitting.interactions import Difference
from replay.fitting.paper_score import FEWEST_VISITS, PaperScore
from replay.fitting.predictions import Predictions, median_stops
from replay.fitting.reproduction import Reproduction, reproduce
from replay.fitting.sampling import first_visits, participant_names, sample_of, visits_with_gap
from replay.notebook import summary_html
from replay.phrases import counted
from replay.progress import Progress, part, silent
from replay.stopping import frontier, gap
from replay.stopping.registry import MODELS
from replay.stopping.rule import Rule
from replay.stopping.sample import Sample
from replay.study.tables import SCREEN_KEY

_SURPRISES = 50
_FRONTIER_KEYS = "error", "se", "slope", "intercept", "parameters", "all_visits", "cross_validated"


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The stopping rules fitted to a study, as `replay.fit` gives them.

    Attributes
    ----------
    comparison : Comparison
        The hazard model. Its `supported` names the rule that the stops support, `tied` lists
        those that cannot be told apart, and `tests[rule].effect`
        has each rule's `estimate`, `se`, `interval` and `p`.
    models : dict
        The paper's score of each model, with its threshold, as in fit.json.
    stops, contrasts, conditions, participants, median_stops, surprises : pandas.DataFrame
        The tables of those names.
    reader_effects : pandas.DataFrame
        Each participant's own effect of each rule.
    reproduction : Reproduction or None
        Observed stops against simulated ones, as its `statistics` and its `curve`.
    differences, sensitivity : pandas.DataFrame or None
        The tests of `differs_by`, and the table of `sensitivity`.
    groups : dict
        With `by`, each value's own fit, or None where it has too few visits.
    by_value : pandas.DataFrame or None
        Their verdicts and effects, side by side.
    """

    analysis: Analysis
    options: FitOptions
    sample: Sample
    comparison: Comparison
    paper: PaperScore
    without_evidence: int  # fixations left out of the comparison for that reason
    own_rules: tuple[Rule, ...] = ()
    interactions: dict[str, Difference] = field(default_factory=dict)  # by rule
    sensitivity: pd.DataFrame | None = None
    groups: dict[str, "Fit | None"] = field(default_factory=dict)

    def __repr__(self) -> str:
        visits = counted(len(self.sample), "visit")
        return f"<Fit of {visits}; supported: {self.comparison.supported}>"

    def _repr_html_(self) -> str:
        compared, counts = self.comparison, self.counts
        facts = {
            "Verdict": verdict.headline(compared),
            "Other rules": verdict.other_rules(compared),
            "Held constant": ", ".join(self.options.control),
            "Tables": ".stops, .reader_effects, .conditions, .contrasts, .surprises",
        }
        sample = " by ".join(counted(counts[f"{one}s"], one) for one in ("visit", "participant"))
        effects = verdict.effects_table(compared)
        table = "" if effects.empty else effects.to_html(index=False, border=0)
        return summary_html(f"Fit of {sample}", facts, self.analysis.study.notice) + table

    @cached_property
    def frontier(self) -> frontier.Frontier | None:
        """The paper's frontier, learnt from the training visits; None if there is none."""
        try:
            return frontier.learn(self.sample.take(self.paper.train))
        except frontier.NoFrontier:
            return None

    @cached_property
    def conditions(self) -> pd.DataFrame:
        return behaviour.conditions(self._behaviour)

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        return behaviour.contrasts(self._behaviour)

    @cached_property
    def _behaviour(self) -> pd.DataFrame:
        return behaviour.by_visit(self.analysis)

    @property
    def stops(self) -> pd.DataFrame:
        rows, results = self.comparison.rows, self.analysis.results
        table = stop_rows.table_of(rows, self.analysis)
        return results.with_variables(table, self.analysis.trace.visits.presentation[rows.visit])

    @cached_property
    def predictions(self) -> Predictions | None:
        """The chances under the credited leader's model, or else the baseline's, if fitted."""
        return Predictions(self.comparison.model) if self.comparison.model else None

    @cached_property
    def reader_effects(self) -> pd.DataFrame:
        return reader_effects.table_of(self.comparison, participant_names(self.analysis))

    @cached_property
    def reproduction(self) -> Reproduction | None:
        """Observed against simulated stops, under the same model as `predictions`."""
        if not (model := self.comparison.model):
            return None
        held_out, settings = self.comparison.held_out, self.analysis.study.settings
        return reproduce(
            model, held_out[self.comparison.best], settings.finish_share, self.options.seed
        )

    @property
    def differences(self) -> pd.DataFrame | None:
        name = self.options.differs_by
        return interactions.table_of(self.interactions, name) if name else None

    @parallel.serial_matrix_products()
    def with_sensitivity(self, progress: Progress = silent) -> "Fit":
        """This fit with its sensitivity table, which takes about twenty more fits."""
        options = self.options.changed(sensitivity=True)
        table = sensitivity.table_of(self.analysis, options, self.own_rules, progress)
        found = replace(self, options=options, sensitivity=table)
        vars(found).update(vars(self) | vars(found))  # what is worked out already still holds
        return found

    @cached_property
    def median_stops(self) -> pd.DataFrame | None:
        """The median stop for each constant Gap; None unless Gap is credited."""
        compared = self.comparison
        drawable = compared.credits("gap") and compared.tests["gap"].effect.bounded
        return median_stops(compared.models["gap"], self.options.seed) if drawable else None

    @cached_property
    def surprises(self) -> pd.DataFrame | None:
        """The least likely visits, indexed by their numbers in the analysis."""
        if not self.predictions:
            return None
        found = self.predictions.surprises().head(_SURPRISES)
        table = stop_rows.table_of(
            self.comparison.rows.take(found["row"].to_numpy()), self.analysis
        )
        table = table[[*SCREEN_KEY, "showing", "paragraph", "rank"]]
        return table.join(found[["surprise", "chance"]]).set_axis(found["visit"].to_numpy())

    @cached_property
    def choices(self) -> pd.DataFrame:
        return behaviour.choices(self.analysis)

    @cached_property
    def models(self) -> dict[str, dict[str, Any]]:
        """Each model's score and parameters, as in fit.json. `paper.scores` is typed."""
        scores = {name: score.as_json() for name, score in self.paper.scores.items()}
        try:
            # Learnt again only where it failed, for the reason.
            learnt = self.frontier or frontier.learn(self.sample.take(self.paper.train))
            learnt.line()
            scores["frontier"]["parameters"] = learnt.parameters
        except frontier.NoFrontier as why:
            scores["frontier"] = dict.fromkeys(_FRONTIER_KEYS) | {"explanation": str(why)}
        scores["kantor"]["explanation"] = (
            "Data identify only the quitting line, never a and b apart."
        )
        return scores

    @cached_property
    def counts(self) -> dict[str, int]:
        sample, trained = self.sample, len(self.paper.train)
        return {
            "participants": len(np.unique(sample.participant)),
            "visits": len(sample),
            "fixations": len(sample.rank),
            "training_visits": trained,
            "test_visits": len(sample) - trained,
            "reached_end": int(self.analysis.reached_end[sample.visit].sum()),
            "finished": int((~sample.abandoned).sum()),
            "gaps_over_1": int((sample.gap > 1).sum()),
        }

    @property
    def direct_line(self) -> gap.GapLine:
        """The line of least error on all the visits."""
        return cast(gap.GapLine, self.paper.scores["direct"].threshold)

    @property
    def participants(self) -> pd.DataFrame:
        """The direct line of each participant who has enough visits."""
        names = participant_names(self.analysis)
        lines = self.paper.by_participant
        rows = [(names[n], *line.parameters.values()) for n, line in lines.items() if line]
        return pd.DataFrame(rows, columns=["participant", "slope", "intercept"])

    @cached_property
    def by_value(self) -> pd.DataFrame | None:
        def row(one: Fit | None) -> dict[str, Any]:
            if not one:
                return {"verdict": f"Fewer than {FEWEST_VISITS} visits, so there is no fit."}
            sizes = {name: one.counts[name] for name in ("participants", "visits")}
            found = {"stops": one.comparison.rows.stop.sum(), **sensitivity.effects(one.comparison)}
            return sizes | found | {"verdict": verdict.headline(one.comparison)}

        names = {"variable": self.options.by}
        rows = [names | {"value": value} | row(one) for value, one in self.groups.items()]
        table = pd.DataFrame(rows)
        return table[[*table.columns.drop("verdict"), "verdict"]] if rows else None

    def settings_for(self, model: str) -> dict[str, Any]:
        """The settings that make the replay follow a model, as fitted to all the visits."""
        threshold = self.paper.scores[model].threshold
        return threshold.as_settings(self.analysis.study.settings) if threshold else {}


@parallel.serial_matrix_products()
def fit(
    analysis: Analysis, options: FitOptions, progress: Progress = silent, rules: Sequence[Rule] = ()
) -> Fit:
    """Compares Replay's rules, and the user's own `rules`, on the selected trials."""
    analysis = analysis.only(options.where)
    split = analysis.split(options.by) if options.by else {}
    share, groups = 1 / (len(split) + 1), {}
    whole = _fit_together(analysis, options, rules, part(progress, 0, share))
    for done, (value, some) in enumerate(split.items(), 1):
        report = part(progress, done * share, (done + 1) * share)
        own = options.changed(by="", differs_by="", where=some.where)
        groups[value] = _fit_together(some, own, rules, report) if can_fit(some, own) else None
    return replace(whole, groups=groups)


def can_fit(analysis: Analysis, options: FitOptions) -> bool:
    return len(visits_with_gap(analysis, options.condition)) >= FEWEST_VISITS


def _fit_together(
    analysis: Analysis, options: FitOptions, own: Sequence[Rule], progress: Progress
) -> Fit:
    sample, name = sample_of(analysis, options.condition), options.differs_by
    if len(sample) < FEWEST_VISITS:
        raise _too_few(analysis, options.condition)
    table, visits = FixationTable(analysis), first_visits(analysis, options.condition)
    rules = stop_rows.rules_for(table, options.evidence, own)
    rows, without_evidence = stop_rows.stop_rows(table, visits, rules, options.control)
    del table  # it can be larger than all the rest
    # A variable that will not do is refused before the long work.
    moderator = interactions.moderator(analysis, name, rows) if name and len(rows) else None
    main = part(progress, 0, 0.15 if options.sensitivity else 1)
    tested = 0.4 if moderator else 0.7
    compared = comparison.compare(rows, rules, options.seed, part(main, 0, tested))
    differing = {}
    if moderator and not compared.problem:
        differing = interactions.differences(compared, moderator, part(main, tested, 0.7))
    models = list(MODELS.values())
    scored = paper_score.score_models(
        sample, models, options.seed, options.draws, part(main, 0.7, 1)
    )
    found = Fit(analysis, options, sample, compared, scored, without_evidence, (*own,), differing)
    return found.with_sensitivity(part(progress, 0.15, 1)) if options.sensitivity else found


def _too_few(analysis: Analysis, condition: str) -> InputError:
    if not analysis.study.tables.presentations.goals[1]:
        return InputError(
            "Too few visits to fit: this study has no goals, so no visit has a Gap. Add a column "
            "“goal” to the stimuli, or import it again with --column goal=VARIABLE."
        )
    if not analysis.space.index:
        return InputError(
            "Too few visits to fit: no semantic space covers this study's words, so no visit has "
            "a Gap. Choose one with --space."
        )
    counts = {c: len(visits_with_gap(analysis, c)) for c in (*gap.CONDITIONS, "all")}
    enough = [f"{c} has {count:,}" for c, count in counts.items() if count >= FEWEST_VISITS]
    remedy = f"Choose another condition: {', '.join(enough)}."
    if not enough:
        remedy = f"There are {counts['all']} in all: add trials or participants."
    return InputError(
        f"Too few visits to fit: {counts[condition]} first visits with a Gap in the condition "
        f"“{condition}”, where {FEWEST_VISITS} are needed. {remedy}"
    )
