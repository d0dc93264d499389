"""How many participants, and how many goals, a study needs.

A pool of simulated readers gives the evidence at every fixation. A few studies of each size are
drawn from it, with new differences and new stops, and the hazard model says how much information a
trial holds about the rules' effects. `power` turns that into the chance of naming the true rule.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
import scipy  # which loads its slow parts on first use

from replay import parallel, ragged
from replay.arrays import Bools, Floats
from replay.errors import InputError
from replay.fitting.baseline import Baseline
from replay.fitting.comparison import FEWEST_STOPS
from replay.fitting.hazard_model import FEWEST_GOALS, HazardModel, slope_factors
from replay.fitting.mixed_model import NotConverged
from replay.fitting.stop_rows import StopRows
from replay.fitting.verdict import odds_ratio, ratio_text
from replay.phrases import counted
from replay.progress import Progress, part
from replay.semantics.space import Space
from replay.simulation import chance, power
from replay.simulation.experiment import Experiment
from replay.simulation.simulate_options import PlanOptions, SimulateOptions
from replay.stopping.gap import CONDITIONS
from replay.stopping.registry import RULES
from replay.stopping.rule import Rule
from replay.study.settings import Settings

MOST_PARTICIPANTS = 512
_SIZES = 2, 4, 8, 16, 48, 160, MOST_PARTICIPANTS
_POOL_VISITS, _LARGEST_POOL = 3000, 200  # first visits wanted in the pool, and its most readers
_STUDIES = 4  # of each size
_ENOUGH_ROWS = 40_000  # from which a trial's information no longer changes with the size
_CURVE_POINTS = 24
_OTHER_GOALS = 0.5, 2, 4  # times the number asked for
_NO_INFORMATION = 1e-9  # of evidence that never varies


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """A power analysis, as `replay.plan` gives it.

    Attributes
    ----------
    participants : int or None
        The fewest that reach the power asked for; None if 512 do not.
    goals : int
        The number of goals that each of them reads.
    curve : pandas.DataFrame
        For each number of `participants`: the `stops` to expect, the effect's `se`, and the
        `power`, which is the chance that the true rule is the supported one.
    curves : dict
        The same by the number of goals, with fewer and more of them too.
    by_goals : pandas.DataFrame
        For each number of `goals`, the `participants` that are needed.
    summary : str
        The answer, in a sentence.
    """

    options: PlanOptions
    settings: Settings
    rule: Rule
    goals: int
    curves: dict[int, pd.DataFrame]

    def __repr__(self) -> str:
        participants = self.participants or f"over {MOST_PARTICIPANTS}"
        return f"<Plan: {participants} participants, {counted(self.goals, 'goal')}>"

    @property
    def curve(self) -> pd.DataFrame:
        return self.curves[self.goals]

    @property
    def participants(self) -> int | None:
        return self.needed(self.goals)

    def needed(self, goals: int) -> int | None:
        """The fewest participants that reach the power asked for, with one of `curves`' goals."""
        curve = self.curves[goals]
        enough = curve["participants"][curve["power"] >= self.options.power]
        return int(enough.iloc[0]) if len(enough) else None

    @property
    def by_goals(self) -> pd.DataFrame:
        needed = pd.array([self.needed(goals) for goals in self.curves], dtype="Int64")
        most = [curve["power"].iloc[-1] for curve in self.curves.values()]
        return pd.DataFrame(
            {"goals": list(self.curves), "participants": needed, "most_power": most}
        )

    @property
    def milestones(self) -> pd.DataFrame:
        """A few rows of the curve, around the answer."""
        answer = self.participants or MOST_PARTICIPANTS
        sizes = np.round(answer * np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 4]))
        return self.curve[self.curve["participants"].isin(sizes)]

    @property
    def effect_text(self) -> str:
        odds = ratio_text(odds_ratio(self.options.log_odds_per_unit, self.rule))
        return f"an odds ratio of {odds} for each {self.rule.step:g} in {self.rule.evidence_label}"

    @property
    def summary(self) -> str:
        chance_of = f"{self.options.power:.0%} power to name the rule, at {self.effect_text}"
        reading = f"simulated participants, with {counted(self.goals, 'goal')} each, give"
        if self.participants is None:
            return f"Even {MOST_PARTICIPANTS} {reading} less than {chance_of}."
        return f"{self.participants} {reading} {chance_of}."

    @property
    def assumptions(self) -> str:
        """What the answer rests on, and what other numbers of goals would need, in sentences."""
        by_reader, by_goal = self.options.slope_sds
        others = ", ".join(
            f"{goals} need {self.needed(goals) or f'over {MOST_PARTICIPANTS}'}"
            for goals in self.curves
            if goals != self.goals
        )
        return (
            f"The effect, {self.options.log_odds_per_unit:g} log odds for one unit, has an SD of "
            f"{by_reader:g} between participants and {by_goal:g} between goals, and "
            f"{self.options.lost:.0%} of trials are lost. With other numbers of goals, {others} "
            "participants."
        ).replace("-", "−")


@parallel.serial_matrix_products()
def plan(
    texts: dict[str, list[str]],
    space: Space,
    options: PlanOptions,
    settings: Settings,
    progress: Progress,
) -> Plan:
    goals = options.goals or len(texts)
    texts = dict(list(texts.items())[:goals])
    paragraphs = sum(map(len, texts.values()))
    readers = int(np.clip(_POOL_VISITS // max(1, paragraphs), 8, _LARGEST_POOL))
    alike = "rule", "texts", "effect", "participant_sd", "paragraph_sd", "typical_stop", "seed"
    pooled = SimulateOptions(
        **{name: getattr(options, name) for name in alike}, participants=readers, noise="paper"
    )
    experiment = Experiment(texts, space, pooled, settings)
    experiment.run(part(progress, 0, 0.4))
    pool, usable = _pool(experiment, options.condition, settings.glance)
    rng, stops = np.random.default_rng([options.seed, 2]), []
    kept = (1 - options.lost) / len(texts)  # from a participant in the pool to one planned trial
    information: dict[int, Floats] = {}  # in one trial, for studies of each size
    for n, size in enumerate(_SIZES):
        found = []
        for study in range(_STUDIES):
            progress(0.4 + 0.4 * (n + study / _STUDIES) / len(_SIZES), f"Fitting {size} readers")
            rows = _draw_study(experiment, pool, usable, size, rng)
            found += _information(rows)
            stops.append(rows.stop.sum() / size * kept)
        if len(found) > _STUDIES / 2:
            information[size] = np.mean(found, axis=0) / size * kept
            if len(rows) > _ENOUGH_ROWS:
                break
    rule = options.followed
    assert rule  # the options refuse a plan without one
    own = list(pool.evidence).index(rule.name)
    if not information or np.ptp(pool.evidence[rule.name][usable]) == 0:
        raise InputError(
            f"Even {MOST_PARTICIPANTS} simulated readers give no estimate of this effect. Lower "
            "the typical stop, or give longer or more varied texts."
        )
    signs = np.array([(RULES | {rule.name: rule})[name].sign for name in pool.evidence])
    truth = power.Truth(
        own, signs, options.log_odds_per_unit, *options.slope_sds, paragraphs // len(texts)
    )
    counts = sorted({goals, *(max(round(goals * times), FEWEST_GOALS) for times in _OTHER_GOALS)})
    curves = {}
    for n, count in enumerate(counts):
        progress(0.8 + 0.2 * n / len(counts), f"Working out the power with {count} goals")
        curves[count] = _curve(truth, information, float(np.mean(stops)), count)
    return Plan(options, settings, rule.with_step(pool.evidence[rule.name]), goals, curves)


def _curve(
    truth: power.Truth, information: dict[int, Floats], stops: float, goals: int
) -> pd.DataFrame:
    """Power against participants. `stops` is the mean number in a trial."""
    sizes = np.unique(np.geomspace(2, MOST_PARTICIPANTS, _CURVE_POINTS).round().astype(int))
    known, se, chances = np.log(list(information)), [], []
    for size in sizes.tolist():
        shares = [np.interp(np.log(size), known, row) for row in np.eye(len(known))]
        of_trial = np.tensordot(shares, list(information.values()), 1)
        se.append(power.standard_error(truth, of_trial, size, goals))
        chances.append(power.power(truth, of_trial, size, goals))
    participants = np.arange(2, MOST_PARTICIPANTS + 1)
    expected = participants * goals * stops
    # With too few stops there is no verdict, however large the effect.
    enough_stops = scipy.special.pdtrc(FEWEST_STOPS - 1, expected)
    rising = scipy.optimize.isotonic_regression(chances).x  # takes out the draws' noise
    curve = {
        "participants": participants,
        "stops": np.round(expected),
        "se": np.interp(participants, sizes, se),
        "power": np.interp(participants, sizes, rising) * enough_stops,
    }
    return pd.DataFrame(curve)


def _pool(experiment: Experiment, condition: str, glance: int) -> tuple[StopRows, Bools]:
    """Every whole visit in the condition, by reader; and which rows a fit could use."""
    parts = experiment.whole_visits
    rows = StopRows.joined([one.rows for one in parts])
    unfinished = np.concatenate([one.unfinished for one in parts])
    found = np.concatenate([one.condition for one in parts])
    wanted = np.flatnonzero(
        (found == CONDITIONS.index(condition)) if condition != "all" else found >= 0
    )
    usable = unfinished & (rows.fixation > glance) & rows.complete
    if not usable[wanted].any():
        raise InputError(
            f"With these texts, no first visit with a Gap is in the condition “{condition}”. "
            "Choose the condition “all”, or check the texts with `replay space design`."
        )
    order = wanted[np.argsort(rows.participant[wanted], kind="stable")]
    return rows.take(order), usable[order]


def _draw_study(
    experiment: Experiment, pool: StopRows, usable: Bools, size: int, rng: np.random.Generator
) -> StopRows:
    """A study of `size` readers from the pool, in whom the rule has one effect."""
    options = experiment.options
    offsets = ragged.group_offsets(pool.participant, options.participants)
    drawn = np.resize(rng.permutation(options.participants), size)
    participant, taken = ragged.expand_ranges(offsets[drawn], offsets[drawn + 1])
    rows = pool.take(taken)
    rows = replace(rows, participant=participant, visit=np.cumsum(rows.fixation == 1) - 1)
    log_odds = options.log_odds_per_unit * experiment.above_typical(rows)
    log_odds += rng.normal(0, options.participant_sd, size)[participant]
    log_odds += rng.normal(0, options.paragraph_sd, int(pool.paragraph.max()) + 1)[rows.paragraph]
    last = chance.draw_stops(rows, log_odds, options, rng)[rows.visit]
    row = np.arange(len(rows))
    return replace(rows, stop=row == last).take((row <= last) & usable[taken])


def _information(rows: StopRows) -> list[Floats]:
    """Fisher's information on the effects, (rules, rules); none if the study gives no fit."""
    if rows.stop.sum() < FEWEST_STOPS:
        return []
    varying = [name for name, values in rows.evidence.items() if np.ptp(values) > 0]
    no_slopes = set(product(varying, slope_factors(rows)))
    try:
        model = HazardModel(rows, Baseline.of(rows), varying, without_slopes=no_slopes)
    except (NotConverged, np.linalg.LinAlgError):
        return []
    information = np.eye(len(rows.evidence)) * _NO_INFORMATION
    places = [list(rows.evidence).index(name) for name in varying]
    information[np.ix_(places, places)] = np.linalg.inv(model.rule_effects()[1])
    return [information]
