"""The order of rows, and of columns, changes nothing."""

import numpy as np
import pandas as pd
import pytest

import replay
from replay.formats.tables import row_order


def table(**columns):
    """Two readers, with two trials of three fixations. Each column has a value for each trial."""
    rows = pd.DataFrame({"trial": [1, 2, 1, 2], **columns}).loc[np.repeat(range(4), 3)]
    n = np.arange(12)
    return rows.assign(x=100 + 40 * n, y=200, duration=200 + n, start=300 * n)


def readers(imported, rows, split, **options):
    parts = [rows[:6], rows[6:]] if split else [rows]
    study, _ = imported({f"{n}.csv": p.to_csv(index=False) for n, p in enumerate(parts)}, **options)
    return "".join(study.fixations["participant"][::3])


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize(
    "columns",
    [
        {"participant": list("aabb"), "subject": list("xxyy")},
        {"participant": [""] * 4, "subject": list("aabb")},
        {"participant": list("aabb"), "subject": list("xyxy")},
        {"subject": list("xyxy"), "reader": list("aabb")},
    ],
    ids=["agreeing", "one empty", "a topic second", "a topic first"],
)
def test_evidence_settles_the_participants_column(imported, columns, split):
    assert readers(imported, table(**columns), split) == "aabb"


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("first", ["0000", "xyyx"], ids=["a placeholder", "counterbalanced"])
def test_participant_columns_that_disagree_are_asked_about(imported, first, split):
    rows = table(subject=list(first), reader=list("aabb"))
    with pytest.raises(replay.InputError, match="participant=subject or --column participant=rea"):
        readers(imported, rows, split)
    assert readers(imported, rows, split, column={"participant": "reader"}) == "aabb"


def test_samples_with_two_participant_columns_are_asked_about(imported):
    n = np.arange(400)
    rows = pd.DataFrame({"participant": 0, "subject": n // 200, "time": 10 * n, "y": 200})
    files = {"a.csv": rows.assign(x=100 + 100 * (n // 25)).to_csv(index=False)}
    with pytest.raises(replay.InputError, match="they disagree"):
        imported(files)
    study, _ = imported(files, column={"participant": "subject"})
    assert study.fixations["participant"].value_counts().tolist() == [8, 8]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("own_clocks", [False, True])
def test_rows_shuffled_within_their_screens_come_back_in_order(seed, own_clocks):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 9, 6)
    screen = np.repeat(range(6), sizes)
    clock = np.concatenate([np.arange(n) for n in sizes]) if own_clocks else np.arange(len(screen))
    shuffle = np.lexsort((random.random(len(screen)), screen))
    for trial in (None, screen // 3):
        order = row_order.by_clock(screen, clock[shuffle].astype(float), trial)
        assert shuffle[order].tolist() == list(range(len(screen)))


def test_one_disordered_trial_leaves_anothers_return_to_a_screen_alone():
    trial = np.repeat([0, 1], [12, 2])
    screen = np.repeat([0, 1, 0, 2], [4, 4, 4, 2])
    clock = np.array([1, 2, 3, 4] * 3 + [2, 1], float)
    assert row_order.by_clock(screen, clock, trial).tolist() == [*range(12), 13, 12]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tracker", ["Tobii", "Tobii, fewer columns", "EyeTribe"])
def test_a_pygaze_log_with_its_columns_moved_keeps_its_trials(imported, tracker, seed):
    def message(time, text):
        if tracker == "EyeTribe":
            return {"timestamp": "MSG", "time": "2020-01-01", "fix": time, "state": text}
        return {"TimeStamp": time, "Event": text}

    def sample(time, x):
        if tracker == "EyeTribe":
            return {
                "timestamp": "2020",
                "time": time,
                "fix": "True",
                "state": 7,
                "rawx": x,
                "rawy": 9,
            }
        more = {"GazePointXLeft": x, "PupilValidityLeft": 1} if tracker == "Tobii" else {}
        return {"TimeStamp": time, **more, "GazePointX": x, "GazePointY": 220}

    rows = []
    for item, start in (("a", 0), ("b", 2000)):
        rows += [message(start, "start_trial"), message(start, f"var item {item}")]
        rows += [sample(start + 10 * n, 100 + 100 * (n // 25)) for n in range(75)]
        rows += [message(start + 760, "stop_trial")]
    moved = pd.DataFrame(rows).sample(frac=1, axis=1, random_state=seed)
    moved = moved.rename(columns=lambda name: name.replace("Point", " Point ") if seed else name)
    fixations = imported({"s.tsv": moved.to_csv(sep="\t", index=False)})[0].fixations
    assert fixations["x"].tolist() == [100, 200, 300] * 2
    assert fixations["item"].tolist() == list("aaabbb")
