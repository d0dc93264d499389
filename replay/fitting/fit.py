"""A study's fit: the rules compared, with everything a paper reports about them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from replay import parallel
from replay.analysis.analysis import Analysis
from replay.errors import InputError
from replay.fitting import behaviour, comparison, paper_score, stop_rows, verdict
from replay.fitting.comparison import Comparison
from replay.fitting.fit_options import FitOptions
from replay.fitting.paper_score import FEWEST_VISITS, PaperScore
from replay.fitting.predictions import Predictions, median_stops
from replay.fitting.sampling import sample_of, visits_with_gap
from replay.phrases import counted
from replay.progress import Progress, part, silent
from replay.stopping import frontier, gap
from replay.stopping.registry import MODELS
from replay.stopping.sample import Sample
from replay.study.tables import SCREEN_KEY

WINDOWS = ((2, 5), (3, 7), (4, 8), (4, 11), (4, 15))
_SURPRISES = 50
_FRONTIER_KEYS = "error", "se", "slope", "intercept", "parameters", "all_visits", "cross_validated"


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The stopping rules fitted to a study, as `replay.fit` gives them.

    Attributes
    ----------
    comparison : Comparison
        The hazard model. Its `supported` names the rule that the stops support, and
        `tests[rule].effect` has each rule's `estimate`, `se`, `interval` and `p`.
    models : dict
        The paper's score of each model, with its threshold, as in fit.json.
    stops, contrasts, conditions, participants, median_stops, surprises : pandas.DataFrame
        The tables of those names.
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
    sensitivity: pd.DataFrame | None
    groups: dict[str, "Fit | None"] = field(default_factory=dict)

    def __repr__(self) -> str:
        visits = counted(len(self.sample), "visit")
        return f"<Fit of {visits}; supported: {self.comparison.supported}>"

    @cached_property
    def frontier(self) -> frontier.Frontier | None:
        """As learnt from the training visits."""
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
        """Of the best rule's model, or else the baseline's. None where there is no verdict."""
        return Predictions(self.comparison.model) if self.comparison.model else None

    @cached_property
    def median_stops(self) -> pd.DataFrame | None:
        """Where Gap is credited, the median stop for each constant Gap."""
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
            "reached_end": int((~sample.abandoned).sum()),
            "gaps_over_1": int((sample.gap > 1).sum()),
        }

    @property
    def direct_line(self) -> gap.GapLine:
        """The line of least error on all the visits."""
        return cast(gap.GapLine, self.paper.scores["direct"].threshold)

    @property
    def participants(self) -> pd.DataFrame:
        """The direct line of each participant who has enough visits."""
        names = self.analysis.study.tables.presentations.table["participant"].unique()
        lines = self.paper.by_participant
        rows = [(names[n], *line.parameters.values()) for n, line in lines.items() if line]
        return pd.DataFrame(rows, columns=["participant", "slope", "intercept"])

    @cached_property
    def by_value(self) -> pd.DataFrame | None:
        def row(one: Fit | None) -> dict[str, Any]:
            if not one:
                return {"verdict": f"Fewer than {FEWEST_VISITS} visits, so there is no fit."}
            sizes = {name: one.counts[name] for name in ("participants", "visits")}
            found = {"stops": one.comparison.rows.stop.sum(), **_effects(one.comparison)}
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
def fit(analysis: Analysis, options: FitOptions, progress: Progress = silent) -> Fit:
    analysis = analysis.only(options.where)
    split = analysis.split(options.by) if options.by else {}
    share, groups = 1 / (len(split) + 1), {}
    whole = _fit_together(analysis, options, part(progress, 0, share))
    for done, (value, some) in enumerate(split.items(), 1):
        report = part(progress, done * share, (done + 1) * share)
        own = options.changed(by="", where=some.where)
        groups[value] = _fit_together(some, own, report) if can_fit(some, own) else None
    return replace(whole, groups=groups)


def can_fit(analysis: Analysis, options: FitOptions) -> bool:
    return len(visits_with_gap(analysis, options.condition)) >= FEWEST_VISITS


def _fit_together(analysis: Analysis, options: FitOptions, progress: Progress) -> Fit:
    sample = sample_of(analysis, options.condition)
    if len(sample) < FEWEST_VISITS:
        raise _too_few(analysis, options.condition)
    rules = stop_rows.rules_for(analysis, options.evidence)
    rows, without_evidence = stop_rows.stop_rows(analysis, options.condition, rules)
    main = part(progress, 0, 0.6 if options.sensitivity else 1)
    compared = comparison.compare(rows, rules, options.seed, part(main, 0, 0.5))
    models = list(MODELS.values())
    scored = paper_score.score_models(
        sample, models, options.seed, options.draws, part(main, 0.5, 1)
    )
    table = _sensitivity(analysis, options, part(progress, 0.6, 1)) if options.sensitivity else None
    return Fit(analysis, options, sample, compared, scored, without_evidence, table)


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


def _sensitivity(analysis: Analysis, options: FitOptions, progress: Progress) -> pd.DataFrame:
    rows: list[dict[str, Any]] = []
    for left, right in WINDOWS:
        for rank in ("fixations", "words"):
            done = len(rows) / (2 * len(WINDOWS))
            report = part(progress, done, done)
            changes = {"window_left": left, "window_right": right, "rank": rank}
            study = analysis.study.with_settings(**changes)
            analysis = Analysis.of(study, analysis.space, analysis, report).only(analysis.where)
            sample = sample_of(analysis, options.condition)
            rows.append(changes | {"visits": len(sample)})
            if len(sample) >= FEWEST_VISITS:
                scores = paper_score.held_out(sample, list(MODELS.values()), options.seed, report)[
                    1
                ]
                rows[-1] |= {f"{m}_{k}": v for m in MODELS for k, v in scores[m].as_json().items()}
                rows[-1] |= _verdict(analysis, options, report)
    return pd.DataFrame(rows)


def _verdict(analysis: Analysis, options: FitOptions, progress: Progress) -> dict[str, Any]:
    rules = stop_rows.rules_for(analysis, options.evidence)
    rows = stop_rows.stop_rows(analysis, options.condition, rules)[0]
    return _effects(comparison.compare(rows, rules, options.seed, progress))


def _effects(compared: Comparison) -> dict[str, Any]:
    effects = {name: test.effect for name, test in compared.tests.items()}
    estimates = {f"{name}_effect": effect.estimate for name, effect in effects.items()}
    errors = {f"{name}_effect_se": effect.se for name, effect in effects.items()}
    return {"supported": compared.supported} | estimates | errors
