"""Scores `--lines auto` on studies whose lines are known, and tunes it with each one left out.

    python scripts/fit_drift.py ../shared/data/studies            the shipped values
    python scripts/fit_drift.py ../shared/data/studies --tune     about half an hour

Every third reader is held back from all tuning, and scored separately. Slipping a line is too rare
in these sets to tune on, so tuning also sees each of them under worse calibrations.
"""

import argparse
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import clean_readers
import numpy as np
import pandas as pd
from scipy.optimize import minimize

import replay
from replay import ragged
from replay.arrays import Floats, Ints
from replay.progress import silent
from replay.reading.drift import DOUBTFUL
from replay.reading.drift.assignment import doubt_of
from replay.reading.drift.correction import Edited, as_recorded, correct
from replay.reading.drift.learning import learn
from replay.reading.drift.parameters import SHIPPED, SHIPPED_DOUBT, DoubtWeights, DriftParameters
from replay.reading.drift.recording import place_on_page
from replay.reading.drift.stretch import slipped_stretch
from replay.reading.layout import lay_out
from replay.reading.lines import line_below, nearest_block, nearest_line
from replay.study.study import Study
from replay.study.tables import FIXATION_COLUMNS, WORD_COLUMNS, Tables

SETS = ("carr", "oz", "two-lines", "culemann", "haskins")
# Every third of these few readers would have been only easy ones.
HELD_BACK = {"culemann": ["s13"], "haskins": ["s0090", "s0146", "s0169"]}
CUTS = (0.2, 0.4, 0.6, 0.8)  # shares of each trial that are kept, as if the reader had stopped
TUNING_FIXATIONS = 9000  # of each set in a round, in runs of one reader's trials
TUNING_RUN = 10  # trials
WORSE = " made worse"
WORSE_RUN = 2  # trials that share a calibration
WORSE_CALIBRATION = 0.25, 0.2, 0.3  # SDs in pitches of its offset, tilt and stretch
WORSE_SCATTER = 0.3  # pitches: the SD about a trial's mean drift that a tidier set is scaled to
WORSE_WEIGHT, SIMULATED_WEIGHT = 0.7, 0.5  # of such a set, and of a kind of reader, against a set
LABEL_NOISE = 0.0025  # an error rate below which nothing is gained
STACKED = 6  # screens that make one tall page
TALL_SCATTER = {"oz": 2.4, "culemann": 1.25}  # times their own, which makes it that of gazeRE
SLIP = 8  # wrong fixations in a row

# Tuning starts from round values, and tries this many others around the best so far.
START = DriftParameters(
    offset=8, tilt=3, wander=0.1, residual_offset=1.5, residual_tilt=1.5, residual_wander=0.05,
    settling=0.3, tilt_wander=0.5, wobble=1, residual_wobble=0.7, wobble_span=12, jump_span=5,
    noise=0.5, tails=30, change=0.02, skip=0.005, finished=0.2, astray=0.2, long_saccade=5,
    sweep_length=10, sweep_landing=5, sweep_launch=10, late_start=20, clean=0.3, past_end=5,
    early_sweep=0.7, off_text=1.5, off_text_shift=4, shape_weight=0.7, calibration=0.8,
    persistence=0.15, renewal=0.15, leaving_up=0.3, leaving_down=0.1, keeping=3, near_lines=0.35,
)  # fmt: skip
ROUNDS, TRIES, STEP = 12, 24, 0.2  # the last is an SD of log values


@dataclass(frozen=True)
class Sample:
    """Trials to be scored together."""

    name: str
    cut: bool
    words: pd.DataFrame
    fixations: pd.DataFrame  # with `true_line` (0 where discarded) and `held_back`


def real_sets(folder: Path) -> list[Sample]:
    samples = []
    for name in SETS:
        study = replay.load(folder / name)
        table = study.fixations.rename(
            columns={"human_line": "true_line", "reference_line": "true_line"}
        )
        readers = sorted(table["participant"].unique())
        table["held_back"] = table["participant"].isin(HELD_BACK.get(name, readers[2::3]))
        samples.append(Sample(name, False, study.words, table))
    return samples


def share_read(table: pd.DataFrame) -> pd.Series:
    trials = table.groupby(["participant", "trial"])
    return trials.cumcount() / trials["x"].transform("size")


def with_every_cut(sample: Sample) -> list[Sample]:
    table, share = sample.fixations, share_read(sample.fixations)
    # Each cut is another reader, who must not learn from the whole trials.
    cuts = [table[share < c].assign(participant=table["participant"] + f" {c}") for c in CUTS]
    return [sample, replace(sample, cut=True, fixations=pd.concat(cuts))]


def some_runs(table: pd.DataFrame, trials: int, rng: np.random.Generator) -> pd.DataFrame:
    """Runs of a reader's trials drawn at random, each as a reader of its own."""
    place = table.groupby("participant")["trial"].transform(lambda names: pd.factorize(names)[0])
    runs = [run for _, run in table.groupby(["participant", place // trials])]
    drawn = rng.permutation(np.tile(np.arange(len(runs)), 3))
    drawn = drawn[np.cumsum([len(runs[n]) for n in drawn]) < TUNING_FIXATIONS]
    return pd.concat(
        [runs[n].assign(participant=str(name)) for name, n in enumerate(drawn)], ignore_index=True
    )


def made_worse(sample: Sample, rng: np.random.Generator) -> Sample:
    """Real reading, with more of its own scatter, and a new calibration error for each reader."""
    scorer = Scorer([sample])
    presentations, columns = scorer.study.tables.presentations, scorer.recording.columns
    table = sample.fixations.take(presentations.rows).reset_index(drop=True)
    screen, y = presentations.screen[presentations.of_fixation], table["y"].to_numpy()
    pitch = columns.pitch[screen]
    drift = pd.Series((y - scorer.layout.lines.y[scorer.true]) / pitch).where(scorer.kept).ffill()
    scatter = (drift - drift.groupby(presentations.of_fixation).transform("mean")).fillna(0)
    reader = pd.factorize(table["participant"])[0]
    plane = rng.normal(0, WORSE_CALIBRATION, (reader.max() + 1, 3))[reader].T
    added = (plane * place_on_page(columns, screen, table["x"].to_numpy(), y)).sum(axis=0)
    added += scatter * max(WORSE_SCATTER / scatter.std() - 1, 0)
    return Sample(sample.name + WORSE, False, sample.words, table.assign(y=y + pitch * added))


def as_tall_pages(sample: Sample) -> Sample:
    """Each reader's screens stacked into tall pages, as if scrolled, and with more scatter."""
    scorer = Scorer([sample])
    presentations, blocks = scorer.study.tables.presentations, scorer.layout.blocks
    table, shown = sample.fixations.take(presentations.rows), presentations.of_fixation
    drift = pd.Series(table["y"].to_numpy() - scorer.layout.lines.y[scorer.true])
    scatter = drift - drift.where(scorer.kept).groupby(shown).transform("mean")
    table = table.assign(y=table["y"] + (TALL_SCATTER[sample.name] - 1) * scatter.to_numpy())
    # A screen's first two fixations are on their way to the text.
    used = scorer.kept & (ragged.occurrence(shown) > 2)
    eye = table["trial"].str[-1] if sample.name == "culemann" else ""
    table = table.assign(participant=table["participant"] + eye, shown=shown)[used]
    boxes, words, fixations = dict(list(sample.words.groupby("screen"))), [], []
    for reader, theirs in table.groupby("participant"):
        for n, (_, part) in enumerate(theirs.groupby("shown")):
            if n % STACKED == 0:
                page, top, lines_above = f"{reader} {n}", 0.0, 0
            block = presentations.screen[part["shown"].iloc[0]]
            down, own = top - blocks.top[block], boxes[part["screen"].iloc[0]]
            moved = {edge: own[edge] + down for edge in ("top", "bottom")}
            words.append(own.assign(screen=page, paragraph="p", **moved))
            line = part["true_line"] + lines_above
            fixations.append(
                part.assign(screen=page, trial=page, y=part["y"] + down, true_line=line)
            )
            top = blocks.bottom[block] + down + blocks.pitch[block]
            lines_above += blocks.lines[block + 1] - blocks.lines[block]
    return Sample(f"{sample.name} on tall pages", False, pd.concat(words), pd.concat(fixations))


def tuning_samples(sets: list[Sample], seed: int) -> list[Sample]:
    """New ones in each round, so that no lucky trial decides."""
    rng, samples = np.random.default_rng(seed), []
    for whole in sets:
        table = whole.fixations[~whole.fixations["held_back"]]
        real, to_spoil = (
            replace(whole, fixations=some_runs(table, run, rng)) for run in (TUNING_RUN, WORSE_RUN)
        )
        for sample in (real, made_worse(to_spoil, rng)):
            reader = pd.factorize(sample.fixations["participant"])[0]
            kept = share_read(sample.fixations) < rng.choice(CUTS, reader.max() + 1)[reader]
            samples += [sample, replace(sample, cut=True, fixations=sample.fixations[kept])]
    return samples + simulated_samples(seed)


def simulated_samples(seed: int) -> list[Sample]:
    made = {h.__name__: clean_readers.simulate(h, seed) for h in clean_readers.HABITS}
    late, whole = clean_readers.starts_late, clean_readers.reads_everything
    made["starts_late_slightly_off"] = clean_readers.simulate(late, seed, lines_off=0.1)
    made["a_line_off"] = clean_readers.simulate(whole, seed, lines_off=1)
    for habit in (clean_readers.skims, clean_readers.scans_a_list, clean_readers.roams):
        made[f"{habit.__name__}_noisily"] = clean_readers.simulate(habit, seed, noisier=2)
    return [
        Sample(name, False, words, table.assign(held_back=False))
        for name, (words, table) in made.items()
    ]


class Scorer:
    """Samples joined into one study, which is faster than decoding each."""

    def __init__(self, samples: list[Sample]) -> None:
        words, fixations = [], []
        for n, sample in enumerate(samples):
            table = sample.fixations[[*FIXATION_COLUMNS, "true_line", "held_back"]]
            own = {name: f"{n} " + table[name] for name in ("participant", "screen")}
            fixations.append(table.assign(set=sample.name, cut=sample.cut, **own))
            shown = sample.words[sample.words["screen"].isin(table["screen"].unique())]
            words.append(shown[list(WORD_COLUMNS)].assign(screen=f"{n} " + shown["screen"]))
        tables = Tables(*(pd.concat(parts, ignore_index=True) for parts in (words, fixations)))
        self.study, self.layout = Study(tables), lay_out(tables, "centred")
        self.recording, self.reader = as_recorded(tables, self.layout)
        presentations = tables.presentations
        x, y = tables.column("x"), tables.column("y")
        screen = presentations.screen[presentations.of_fixation]
        block = nearest_block(self.layout, screen, x, y, self.study.settings)
        free, sent = np.ones(len(x), bool), np.full(len(x), -1)
        self.edited = Edited(x, y, block, free, sent, np.zeros(len(presentations), bool))
        table = tables.fixations.take(presentations.rows).reset_index(drop=True)
        self.true = self.layout.blocks.lines[screen] + table["true_line"].to_numpy(int) - 1
        self.table = table[["set", "cut", "held_back"]].assign(
            set=table["set"].astype("category"),
            presentation=presentations.of_fixation,
            nearest=nearest_line(self.layout, block, y) == self.true,
        )
        self.kept = table["true_line"].to_numpy() > 0

    def decode(
        self,
        parameters: DriftParameters,
        doubt: DoubtWeights = SHIPPED_DOUBT,
        sent: Ints | None = None,
    ) -> tuple[pd.DataFrame, Floats]:
        """A row for each fixation that has a true line, and its warning signs."""
        size = len(self.table)
        edited = self.edited if sent is None else replace(self.edited, sent=sent)
        expectation = learn(self.recording, self.reader, silent, parameters)
        rows, found = correct(
            self.study, self.layout, edited, expectation, silent, parameters, doubt
        )
        line = ragged.scatter(found.line, rows, size, -1)
        table = self.table.assign(
            line=line,
            right=line == self.true,
            confidence=ragged.scatter(found.confidence, rows, size),
            screen_confidence=found.screen_confidence[self.table["presentation"]],
        )
        signs = np.zeros((len(found.warning_signs), size))
        signs[:, rows] = found.warning_signs
        return table[self.kept], signs[:, self.kept]

    def loss(self, parameters: DriftParameters) -> float:
        """The mean log error rate, so that halving the errors counts the same on every set."""
        wrong = 1 - self.decode(parameters)[0].groupby(["set", "cut"])["right"].mean()
        weights = [
            1 if name in SETS else WORSE_WEIGHT if name.endswith(WORSE) else SIMULATED_WEIGHT
            for name, _ in wrong.index
        ]
        return float(np.average(np.log(wrong + LABEL_NOISE), weights=weights))


def tune(sets: list[Sample]) -> DriftParameters:
    """An evolution strategy: averaging the better tries finds a wide valley, not a lucky point."""
    rng, names = np.random.default_rng(0), list(asdict(START))
    centre = np.log(list(asdict(START).values()))
    weights = np.log(TRIES / 2 + 0.5) - np.log(np.arange(1, TRIES // 2 + 1))

    def parameters(logs: Floats) -> DriftParameters:
        values = (float(f"{value:.2g}") for value in np.exp(logs))
        return DriftParameters(**dict(zip(names, values, strict=True)))

    for number in range(ROUNDS):
        scorer = Scorer(tuning_samples(sets, seed=100 + number))
        steps = rng.normal(0, STEP, (TRIES // 2, len(names)))
        tries = centre + np.concatenate([steps, -steps])
        losses = [scorer.loss(parameters(logs)) for logs in tries]
        centre = np.average(tries[np.argsort(losses)[: TRIES // 2]], axis=0, weights=weights)
    return parameters(centre)


def fit_doubt(sets: list[Sample], parameters: DriftParameters) -> DoubtWeights:
    """On the real readers' whole trials, without those that are mostly a line off."""
    table, signs = Scorer(sets).decode(parameters)
    used = table.groupby("presentation")["right"].transform("mean") > 0.5
    used &= table["confidence"].notna() & ~table["held_back"]
    wrong, signs = ~table["right"][used].to_numpy(), signs[:, used]

    def log_loss(weights: Floats) -> float:
        doubt = doubt_of(signs, DoubtWeights(*weights))
        return float(-np.where(wrong, np.log(doubt), np.log1p(-doubt)).mean())

    return DoubtWeights(*minimize(log_loss, np.zeros(len(signs))).x.round(2).tolist())


def try_corrections(scorer: Scorer) -> None:
    """On each real screen with an error, sends one wrong fixation, at random, to its true line."""
    before = scorer.decode(SHIPPED)[0].query("set in @SETS")
    chosen = before[~before["right"]].groupby("presentation").sample(random_state=0).index
    sent = ragged.scatter(scorer.true[chosen], chosen.to_numpy(), len(scorer.true), -1)
    after = scorer.decode(SHIPPED, sent=sent)[0]
    screens = before.assign(after=after["right"]).groupby("presentation")[["right", "after"]].mean()
    screens = screens[screens["right"] < 1]
    outcome = pd.cut(screens["after"], [0, 0.5, 0.8, 1], include_lowest=True).rename("right after")
    print("\nAfter one correction on each screen with an error")
    print(pd.crosstab(pd.cut(screens["right"], [0, 0.1, 0.5, 1], include_lowest=True), outcome))


def try_stretches(scorer: Scorer) -> None:
    """On each screen that slips, moves the stretch of one slipped fixation, chosen at random."""
    table, outcomes = scorer.decode(SHIPPED)[0].query("line >= 0"), []
    run = np.cumsum(ragged.run_starts(table["right"].to_numpy(), table["presentation"].to_numpy()))
    slipped = table[~table["right"] & (np.bincount(run)[run] >= SLIP)]
    for row, presentation in (
        slipped.groupby("presentation")["presentation"].sample(random_state=0).items()
    ):
        own = table.loc[table["presentation"] == presentation, "line"]
        rows, line, here = own.index.to_numpy(), own.to_numpy(), own.index.tolist().index(row)
        true, screen = scorer.true[rows], scorer.study.tables.presentations.screen[presentation]
        moved = line_below(scorer.layout, screen, line, np.sign(true[here] - line[here]))
        x, y = scorer.edited.x[rows], scorer.edited.y[rows]
        inside = slipped_stretch(scorer.layout, x, y, line, moved, here) & (moved >= 0)
        wrong = [(one != true).sum() for one in (line, np.where(inside, moved, line))]
        outcomes.append([table["set"][row], *wrong])
    screens = pd.DataFrame(outcomes, columns=["set", "before", "after"])
    screens = screens.eval("screens = 1\nhalved = after <= before / 2\nworse = after > before")
    print("\nErrors, before and after moving one stretch on each screen that slips")
    print(screens.groupby("set").sum())


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """Percentages. `caught` is the share of the wrong lines that are flagged."""
    flagged = table["confidence"] < DOUBTFUL
    shares = table.assign(flagged=flagged, caught=flagged.where(~table["right"]).astype(float))
    columns = ["nearest", "right", "flagged", "caught"]
    return (100 * shares.groupby(["set", "cut"], sort=False)[columns].mean()).round(2)


def report(title: str, table: pd.DataFrame) -> None:
    print(
        f"\n{title}\n{summary(table)}\n\nThe readers held back\n{summary(table[table.held_back])}"
    )
    real = table[table["set"].isin(SETS)]
    bands = pd.cut(real["confidence"], [0, 0.5, DOUBTFUL, 0.99, 1], include_lowest=True)
    print(real.groupby(bands)["right"].agg(["size", "mean"]))
    screens = real.groupby("presentation")[["right", "screen_confidence"]].mean()
    off, doubted = screens["right"] < 0.5, screens["screen_confidence"] < DOUBTFUL
    print(pd.crosstab(off.rename("mostly wrong"), doubted.rename("flagged as a screen")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=Path)
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    sets = real_sets(arguments.studies)
    scored = [sample for whole in sets for sample in with_every_cut(whole)]
    simulated = [sample for seed in range(21, 26) for sample in simulated_samples(seed)]
    tall = [as_tall_pages(sample) for sample in sets if sample.name in TALL_SCATTER]
    everything = Scorer(scored + tall + simulated)
    report("As shipped", everything.decode(SHIPPED)[0])
    try_corrections(everything)
    rng = np.random.default_rng(1)
    held_back = [replace(one, fixations=one.fixations.query("held_back")) for one in sets]
    runs = [
        replace(one, fixations=some_runs(one.fixations, WORSE_RUN, rng)) for one in held_back * 4
    ]
    try_stretches(Scorer([made_worse(sample, rng) for sample in runs]))
    if not arguments.tune:
        return
    unseen = []
    for left_out in (None, *SETS):
        training = [sample for sample in sets if sample.name != left_out]
        parameters = tune(training)
        doubt = fit_doubt(training, parameters)
        print(f"\nWithout {left_out or 'any set left out'}: {parameters}, {doubt}", flush=True)
        if left_out:
            own = Scorer([sample for sample in scored if sample.name == left_out])
            table = own.decode(parameters, doubt)[0]
            unseen.append(table.assign(presentation=left_out + table["presentation"].astype(str)))
    report("Each set with the values tuned on the other four", pd.concat(unseen, ignore_index=True))


if __name__ == "__main__":
    main()
