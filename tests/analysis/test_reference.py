"""The vectorised models against a plain reading of the rules, one fixation at a time."""

import math
import statistics
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from making import fixations, paragraph, study_of

import replay
from replay.analysis.analysis import Analysis

WORDS = ["a", "of", "the", "wolf", "snowy", "forest", "mountain", "unheard", "extraordinarily"]
FUNCTION_WORDS = frozenset({"a", "of", "the"})


def random_study(rng):
    vectors = {word: rng.normal(size=3) for word in [*WORDS, "goal"] if word != "unheard"}
    texts = [
        "\n".join(
            " ".join(rng.choice(WORDS, rng.integers(2, 5))) for _ in range(rng.integers(1, 4))
        )
        for _ in range(5)
    ]
    words = []
    for screen in "uvw":
        for (left, top), n in zip(
            [(100, 100), (820, 100), (100, 330)],
            rng.permutation(5)[: rng.integers(1, 4)],
            strict=False,
        ):
            block = paragraph(texts[n], screen, f"p{n}", left=left, top=top)
            words.append(
                block.assign(
                    left=2 * left + 600 - block["right"], right=2 * left + 600 - block["left"]
                )
                if n == 4
                else block
            )
    words, sessions = pd.concat(words, ignore_index=True), []
    for trial in "12":
        for screen in rng.choice(list("uvw"), rng.integers(1, 5)):
            boxes = words[words["screen"] == screen]
            near = boxes.iloc[np.repeat(rng.integers(len(boxes), size=6), rng.integers(1, 4, 6))]
            x, y = (near[side] + rng.normal(0, 35, len(near)).round() for side in ("left", "top"))
            sessions.append(fixations(*zip(x, y, strict=True), trial=trial, screen=str(screen)))
    return words, pd.concat(sessions, ignore_index=True), vectors


class Paragraph:
    def __init__(self, table):
        self.name = table["paragraph"].iloc[0]
        self.words = table["word"].tolist()
        self.x, self.y = (
            (table[a] + table[b]).to_numpy() / 2 for a, b in (("left", "right"), ("top", "bottom"))
        )
        self.lines = sorted(set(self.y))
        self.sign = 1 if self.x[1] > self.x[0] else -1
        self.pitch = statistics.median([b - a for a, b in pairwise(self.lines)] or [40])
        self.left, self.right = table["left"].min(), table["right"].max()

    def distance(self, x, y):
        beside = max(self.left - x, x - self.right, 0)
        beyond = max(self.lines[0] - y, y - self.lines[-1], 0)
        return (
            math.hypot(beside, beyond)
            if beside <= self.pitch and beyond <= 1.5 * self.pitch
            else math.inf
        )

    def seen(self, x, line, settings):
        low = Fraction(self.sign * x - 10 * settings.window_left)
        high = Fraction(self.sign * x + 10 * settings.window_right)
        for n, word in enumerate(self.words):
            start = Fraction(self.sign * self.x[n] - 5 * len(word))
            third, end = start + Fraction(10 * len(word), 3), start + 10 * len(word)
            if self.y[n] == line and (
                (low <= start and third <= high) or (low <= third and end <= high)
            ):
                yield n


def reference(words, sessions, vectors, settings):
    def cosine(some):
        total = sum((vectors[word] for word in some if word in vectors), np.zeros(3))
        norm = np.linalg.norm(total) * np.linalg.norm(vectors["goal"])
        return total @ vectors["goal"] / norm if norm else math.nan

    screens = {
        s: [Paragraph(p) for _, p in t.groupby("paragraph", sort=False)]
        for s, t in words.groupby("screen")
    }
    rows, visits = [], []
    for _, trial in sessions.groupby("trial"):
        taken, order, current, shown = {}, [], None, None
        for screen, x, y in zip(trial["screen"], trial["x"], trial["y"], strict=True):
            current, shown = current if screen == shown else None, screen
            here = min(screens[screen], key=lambda p: p.distance(x, y))
            if here.distance(x, y) == math.inf:
                rows.append({})
                continue
            if here is not current:
                others = [name for name in order if name != here.name]
                prior = (
                    [n for n in others if n in {p.name for p in screens[screen]}]
                    or others
                    or [None]
                )[-1]
                prior_sim = cosine(taken[prior].values()) if prior else math.nan
                order.append(here.name)
                current = here
                visit = {
                    "fixations": 0,
                    "prior_paragraph": prior,
                    "gap_stop": math.nan,
                    "kantor_stop": math.nan,
                }
                visits.append(visit)
            line = min(here.lines, key=lambda level: abs(level - y))
            mine = taken.setdefault(here.name, {})
            mine |= {n: here.words[n] for n in here.seen(x, line, settings)}
            visit["fixations"] += 1
            rank = visit["reader_stop"] = (
                len(mine) if settings.rank == "words" else visit["fixations"]
            )
            sim = cosine(mine.values())
            content = [cosine([w]) for w in mine.values() if w not in FUNCTION_WORDS]
            visit["gap"] = gap = abs(np.nan_to_num(prior_sim) - sim)
            won, lost = sum(c >= 0.25 for c in content), sum(c < 0.25 for c in content)
            if math.isnan(visit["gap_stop"]) and gap > settings.slope * rank + settings.intercept:
                visit["gap_stop"] = rank
            if (
                math.isnan(visit["kantor_stop"])
                and not (settings.a + won) / (settings.a + settings.b + won + lost) > settings.pi
            ):
                visit["kantor_stop"] = rank
            rows.append(
                {
                    "line": here.lines.index(line) + 1,
                    "visit": order.count(here.name),
                    "rank": rank,
                    "words": len(mine),
                    "sim": sim,
                    "gap": gap,
                    "successes": won,
                    "failures": lost,
                }
            )
    for visit in visits:
        rank = visit["reader_stop"]
        while math.isnan(visit["gap_stop"]) and not math.isnan(visit["gap"]):
            rank += 1
            visit["gap_stop"] = (
                rank if visit["gap"] > settings.slope * rank + settings.intercept else math.nan
            )
    return pd.DataFrame(rows), pd.DataFrame(visits).astype({"prior_paragraph": "str"})


@given(
    st.integers(0, 2**32),
    st.sampled_from(["fixations", "words"]),
    st.sampled_from([(4, 8), (0, 3), (6, 15)]),
    st.sampled_from([1.768, 0.9]),
)
def test_random_studies_agree_with_the_reference(seed, rank, window, intercept):
    words, sessions, vectors = random_study(np.random.default_rng(seed))
    study = study_of(
        words,
        sessions,
        rank=rank,
        window_left=window[0],
        window_right=window[1],
        intercept=intercept,
        glance=0,
        a=3,
        b=2,
    )
    plain = replay.Space.of(vectors)
    result = Analysis.of(
        study, replay.Space("test", "", plain.index, plain.table, plain.scale, FUNCTION_WORDS)
    )
    for ours, theirs in zip(
        (result.fixations, result.visits),
        reference(words, sessions, vectors, study.settings),
        strict=True,
    ):
        pd.testing.assert_frame_equal(
            ours[theirs.columns], theirs, check_dtype=False, atol=1e-9, rtol=0
        )


@given(st.integers(0, 2**32), st.sampled_from(["nearest", "auto"]))
def test_interleaving_trials_rows_changes_nothing_but_the_order(seed, lines):
    words, sessions, vectors = random_study(np.random.default_rng(seed))
    order = sessions.groupby("trial").cumcount().sort_values(kind="stable").index
    space = replay.Space.of(vectors)
    plain, mixed = (
        Analysis.of(study_of(words, t, lines=lines), space)
        for t in (sessions, sessions.loc[order].reset_index(drop=True))
    )
    pd.testing.assert_frame_equal(
        mixed.fixations, plain.fixations.loc[order].reset_index(drop=True)
    )


@given(
    st.integers(0, 2**32),
    st.sampled_from(
        [
            ("slope", -0.2),
            ("window_right", 3),
            ("boxes", "space-after"),
            ("lines", "auto"),
            ("pi", "0.6"),
            ("glance", 0),
            ("finish_share", 0.3),
            ("reach_vertical", 0.2),
            ("short_fixations", "drop"),
        ]
    ),
)
def test_reusing_an_earlier_analysis_gives_the_same_as_starting_afresh(seed, change):
    words, sessions, vectors = random_study(np.random.default_rng(seed))
    sessions.loc[::3, "duration"] = 50
    study = study_of(words.assign(right=words["right"] + 8), sessions)
    space = replay.Space.of(vectors)
    changed = study.with_settings(**dict([change]))
    assert Analysis.of(changed, space, Analysis.of(study, space)).fixations.equals(
        Analysis.of(changed, space).fixations
    )
