"""How many participants a study needs.

A pool of simulated readers gives the evidence at every fixation. A few studies of each size are
drawn from it, with new differences and new stops, and the hazard model says how much information
they hold about the rules' effects. The rules' test statistics are then jointly normal, so the whole
decision (signs, Holm's correction and held-out loss) is repeated on thousands of drawn statistics
in place of thousands of fits.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy  # which loads its slow parts on first use

from replay import parallel, ragged
from replay.arrays import Bools, Floats
from replay.errors import InputError
from replay.fitting.baseline import Baseline
from replay.fitting.comparison import FEWEST_STOPS, LEVEL, HazardModel, holm
from replay.fitting.mixed_model import NotConverged
from replay.fitting.resampling import FOLDS
from replay.fitting.stop_rows import StopRows
from replay.fitting.verdict import ratio_text
from replay.progress import Progress, part
from replay.semantics.space import Space
from replay.simulation import chance
from replay.simulation.experiment import Experiment
from replay.simulation.simulate_options import PlanOptions, ReaderOptions, SimulateOptions
from replay.stopping.gap import CONDITIONS
from replay.stopping.registry import EVIDENCE
from replay.study.settings import Settings

MOST_PARTICIPANTS = 512
_SIZES = 2 ** np.arange(1, 10)
_POOL_VISITS, _LARGEST_POOL = 3000, 200  # first visits wanted in the pool, and its most readers
_STUDIES = 6  # of each size
_ENOUGH_ROWS = 100_000  # from which the standard error just falls with the root of the size
_CERTAIN, _FEWEST_TO_STOP_AT = 0.999, 16  # a power, and a size, past which no study is drawn
_CURVE_POINTS, _DECISIONS = 70, 4000
_NO_INFORMATION = 1e-9  # of evidence that never varies


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """A power analysis, as `replay.plan` gives it.

    Attributes
    ----------
    participants : int or None
        The fewest that reach the power asked for; None if 512 do not.
    curve : pandas.DataFrame
        For each number of `participants`: the `stops` to expect, the effect's `se`, and the
        `power`, which is the chance that the true rule is the supported one.
    summary : str
        The answer, in a sentence.
    """

    options: PlanOptions
    settings: Settings
    curve: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Plan: {self.participants or f'over {MOST_PARTICIPANTS}'} participants>"

    @property
    def participants(self) -> int | None:
        enough = self.curve["participants"][self.curve["power"] >= self.options.power]
        return int(enough.iloc[0]) if len(enough) else None

    @property
    def milestones(self) -> pd.DataFrame:
        """A few rows of the curve, around the answer."""
        answer = self.participants or MOST_PARTICIPANTS
        sizes = np.round(answer * np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 4]))
        return self.curve[self.curve["participants"].isin(sizes)]

    @property
    def effect_text(self) -> str:
        evidence = EVIDENCE[self.options.rule]
        odds = ratio_text(np.exp(self.options.log_odds_per_unit * evidence.step))
        return f"an odds ratio of {odds} for each {evidence.step:g} in {evidence.label}"

    @property
    def summary(self) -> str:
        chance_of = f"{self.options.power:.0%} power to find the rule, at {self.effect_text}"
        if self.participants is None:
            return f"Even {MOST_PARTICIPANTS} simulated participants give less than {chance_of}."
        return f"{self.participants} simulated participants give {chance_of}."


@parallel.serial_matrix_products()
def plan(
    texts: dict[str, list[str]],
    space: Space,
    options: PlanOptions,
    settings: Settings,
    progress: Progress,
) -> Plan:
    readers = int(np.clip(_POOL_VISITS // max(1, sum(map(len, texts.values()))), 8, _LARGEST_POOL))
    shared = {name: getattr(options, name) for name in (*ReaderOptions.fields(), "seed")}
    experiment = Experiment(
        texts, space, SimulateOptions(**shared, participants=readers, noise="paper"), settings
    )
    experiment.run(part(progress, 0, 0.4))
    pool, usable = _pool(experiment, options.condition)
    rng, stops = np.random.default_rng([options.seed, 2]), []
    information: dict[int, Floats] = {}  # for one participant, in studies of each size
    for n, size in enumerate(_SIZES.tolist()):
        found = []
        for study in range(_STUDIES):
            progress(0.4 + 0.6 * (n + study / _STUDIES) / len(_SIZES), f"Fitting {size} readers")
            rows = _draw_study(pool, usable, readers, size, options, rng)
            found += _information(rows)
            stops.append(rows.stop.sum() / size)
        if len(found) > _STUDIES / 2:
            information[size] = np.mean(found, axis=0) / size
            certain = _power(options, information[size] * size, size) > _CERTAIN
            if len(rows) > _ENOUGH_ROWS or (size >= _FEWEST_TO_STOP_AT and certain):
                break
    if not information:
        raise InputError(
            f"Even {MOST_PARTICIPANTS} simulated readers give no estimate of this effect. Lower "
            "the typical stop, or give longer or more varied texts."
        )
    return Plan(options, settings, _curve(options, information, float(np.mean(stops))))


def _curve(options: PlanOptions, information: dict[int, Floats], stops: float) -> pd.DataFrame:
    """`stops` is a participant's mean number of them."""
    sizes = np.unique(np.geomspace(2, MOST_PARTICIPANTS, _CURVE_POINTS).round().astype(int))
    own, se, power = list(EVIDENCE).index(options.rule), [], []
    for size in sizes.tolist():
        shares = (
            np.interp(np.log(size), np.log(list(information)), row)
            for row in np.eye(len(information))
        )
        total = size * sum(
            share * one for share, one in zip(shares, information.values(), strict=True)
        )
        se.append(1 / np.sqrt(total[own, own]))
        power.append(_power(options, total, size))
    participants = np.arange(2, MOST_PARTICIPANTS + 1)
    # With too few stops there is no verdict, however large the effect.
    enough_stops = scipy.special.pdtrc(FEWEST_STOPS - 1, participants * stops)
    curve = {
        "participants": participants,
        "stops": np.round(participants * stops),
        "se": np.interp(participants, sizes, se),
        "power": np.interp(participants, sizes, power) * enough_stops,
    }
    return pd.DataFrame(curve)


def _power(options: PlanOptions, information: Floats, participants: int) -> float:
    """The share of studies in which the true rule is the supported one."""
    own, folds = list(EVIDENCE).index(options.rule), min(participants, FOLDS)
    root = np.sqrt(np.diag(information))
    mean_z = information[:, own] * options.log_odds_per_unit / root
    rng = np.random.default_rng(0)  # the same draws at every size make the curve smooth
    correlation = information / np.outer(root, root)
    by_fold = rng.multivariate_normal(
        mean_z / np.sqrt(folds), correlation, (_DECISIONS, folds), method="cholesky"
    )
    total = by_fold.sum(axis=1)  # (decisions, rules)
    z, from_others = total / np.sqrt(folds), (total[:, None] - by_fold) / (folds - 1)
    held_out_gain = (from_others * by_fold - from_others**2 / 2).sum(axis=1)
    significant = holm(2 * scipy.special.ndtr(-abs(z))) < LEVEL
    as_predicted = z * [evidence.sign for evidence in EVIDENCE.values()] > 0
    gain = np.where(significant & as_predicted, held_out_gain, 0)
    return float(np.mean((gain.argmax(axis=1) == own) & (gain[:, own] > 0)))


def _pool(experiment: Experiment, condition: str) -> tuple[StopRows, Bools]:
    """Every whole visit in the condition, by reader; and which rows a fit could use."""
    parts = experiment.whole_visits
    rows = StopRows.joined([one.rows for one in parts])
    finished = np.concatenate([one.finished for one in parts])
    found = np.concatenate([one.condition for one in parts])
    wanted = np.flatnonzero(
        (found == CONDITIONS.index(condition)) if condition != "all" else found >= 0
    )
    usable = ~finished & rows.complete
    if not usable[wanted].any():
        raise InputError(
            f"With these texts, no first visit with a Gap is in the condition “{condition}”. "
            "Choose the condition “all”, or check the texts with `replay space design`."
        )
    order = wanted[np.argsort(rows.participant[wanted], kind="stable")]
    return rows.take(order), usable[order]


def _draw_study(
    pool: StopRows,
    usable: Bools,
    readers: int,
    size: int,
    options: PlanOptions,
    rng: np.random.Generator,
) -> StopRows:
    offsets = ragged.group_offsets(pool.participant, readers)
    drawn = np.resize(rng.permutation(readers), size)
    participant, taken = ragged.expand_ranges(offsets[drawn], offsets[drawn + 1])
    rows = pool.take(taken)
    rows = replace(rows, participant=participant, visit=np.cumsum(rows.fixation == 1) - 1)
    intercepts = rng.normal(0, options.participant_sd, size)[participant]
    intercepts += rng.normal(0, options.paragraph_sd, int(pool.paragraph.max()) + 1)[rows.paragraph]
    last = chance.draw_stops(rows, intercepts, options, rng)[rows.visit]
    row = np.arange(len(rows))
    return replace(rows, stop=row == last).take((row <= last) & usable[taken])


def _information(rows: StopRows) -> list[Floats]:
    """Fisher's information on the effects, (rules, rules); none if the study gives no fit."""
    if rows.stop.sum() < FEWEST_STOPS:
        return []
    varying = [name for name, values in rows.evidence.items() if np.ptp(values) > 0]
    try:
        model = HazardModel(rows, Baseline.of(rows), varying)
    except (NotConverged, np.linalg.LinAlgError):
        return []
    own = slice(-len(varying), None)
    found = np.linalg.inv(model.estimate.covariance[own, own]) * np.outer(model.sds, model.sds)
    information = np.eye(len(EVIDENCE)) * _NO_INFORMATION
    places = [list(EVIDENCE).index(name) for name in varying]
    information[np.ix_(places, places)] = found
    return [information]
