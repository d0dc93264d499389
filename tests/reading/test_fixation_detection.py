import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.reading.fixation_detection import Samples, Thresholds, detect

PLACES = np.array([132, 220, 324, 420, 350, 510, 600, 705])


def gaze(rate=500, noise=0.5, seed=0, places=PLACES):
    """Simulated: a fixation of 220 ms at each place, then a saccade of 30 ms."""
    time = np.arange(0, 250 * len(places) - 30, 1000 / rate)
    corners = (250 * np.arange(len(places))[:, None] + [0, 220]).ravel()
    x, y = np.random.default_rng(seed).normal(0, noise, (2, len(time)))
    return Samples(time, x + np.interp(time, corners, np.repeat(places, 2)), y + 300)


def found(samples, **thresholds):
    return detect(samples, Thresholds(**thresholds))


def with_loss(samples, start, end, code):
    lost = (samples.time >= start) & (samples.time < end)
    return Samples(samples.time, np.where(lost, code, samples.x), np.where(lost, code, samples.y))


@given(
    st.sampled_from([60, 120, 300, 500, 1000, 2000]),
    st.sampled_from([0, 0.3, 2, 5]),
    st.integers(0, 99),
)
def test_one_default_finds_each_fixation_at_any_rate_and_noise(rate, noise, seed):
    assert found(gaze(rate, noise, seed)).x == pytest.approx(PLACES, abs=7)


@pytest.mark.parametrize("rate", [250, 500, 1000])
def test_durations_are_right_to_a_few_ms(rate):
    assert found(gaze(rate)).duration == pytest.approx(220, abs=13)


def test_steps_with_no_noise_and_no_saccades_lose_no_sample():
    steps = Samples(
        1000 + 10.0 * np.arange(80), np.repeat(PLACES[:4], 20) * 1.0, np.full(80, 220.0)
    )
    assert found(steps).start.tolist() == [1000, 1200, 1400, 1600]
    assert found(steps).duration.tolist() == [200] * 4


@given(st.sampled_from([1 / 1920, 0.03, 7]), st.integers(0, 99))
def test_the_unit_of_position_changes_nothing(scale, seed):
    pixels = gaze(seed=seed)
    other = Samples(pixels.time, pixels.x * scale, pixels.y * scale)
    assert found(other).start.tolist() == found(pixels).start.tolist()


@pytest.mark.parametrize("code", [0, np.nan, -1, -32768, 1e8])
def test_a_fixation_goes_on_across_a_short_loss(code):
    assert found(with_loss(gaze(), 330, 380, code)).x == pytest.approx(PLACES, abs=1)


def test_a_blink_is_in_no_fixation():
    fixations = found(with_loss(gaze(), 310, 410, 0))
    assert fixations.start[1] + fixations.duration[1] == pytest.approx(310, abs=8)
    assert fixations.start[2] == pytest.approx(410, abs=8)


def test_the_longest_gap_is_a_choice():
    assert len(found(with_loss(gaze(), 310, 410, 0), longest_gap=120).x) == len(PLACES)


def test_missing_rows_are_a_gap_like_lost_samples():
    samples = with_loss(gaze(), 310, 410, 0)
    kept = ~samples.lost
    fewer = Samples(samples.time[kept], samples.x[kept], samples.y[kept])
    assert found(fewer).start.tolist() == found(samples).start.tolist()


def test_a_spike_parts_nothing():
    samples = gaze()
    samples.x[180:182] += 200
    assert found(samples).x == pytest.approx(PLACES, abs=1)


def test_most_of_a_fixation_survives_a_burst_of_noise():
    samples = gaze()
    samples.x[250:360] += np.random.default_rng(1).normal(0, 8, 110)
    fixations = found(samples)
    assert fixations.duration[abs(fixations.x - PLACES[2]) < 10].sum() > 220 / 2


def test_samples_that_were_logged_several_times_count_once():
    slow = gaze(60, noise=2)
    held = Samples(np.arange(8 * len(slow.x)) * 1000 / 480, slow.x.repeat(8), slow.y.repeat(8))
    assert found(held).x == pytest.approx(found(slow).x)


@given(
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from([0, 1, 5, 300, np.nan])), max_size=200)
)
def test_fixations_never_overlap_whatever_the_samples(rows):
    steps, x = np.array(rows, float).reshape(-1, 2).T
    fixations = found(Samples(np.cumsum(steps), x, x), shortest_fixation=0)
    assert (fixations.duration[:-1] <= np.diff(fixations.start) + 1e-3).all()


def test_agreement_with_human_coders(data):
    kappas = []
    for _, rows in pd.read_csv(data / "samples" / "lund.csv").groupby(["participant", "trial"]):
        time, x, y = rows[["time", "x", "y"]].to_numpy(float).T
        fixations = found(Samples(time, x, y))
        since = time[:, None] - fixations.start
        ours = ((since >= 0) & (since < fixations.duration)).any(axis=1)
        for theirs in (rows["coder_1"] == 1, rows["coder_2"] == 1):
            chance = ours.mean() * theirs.mean() + (1 - ours.mean()) * (1 - theirs.mean())
            kappas.append(((ours == theirs).mean() - chance) / (1 - chance))
    assert np.mean(kappas) >= 0.80
