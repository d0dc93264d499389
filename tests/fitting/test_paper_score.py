import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import replay
from replay import ragged
from replay.fitting import paper_score, resampling
from replay.fitting.sampling import sample_of
from replay.stopping import baselines, error_surface, frontier, gap, kantor
from replay.stopping.registry import MODELS
from replay.stopping.rule import TrainingSet
from replay.stopping.sample import Sample


def sample(lengths, gaps, censored=None):
    offsets, each = np.cumsum([0, *lengths]), np.arange(len(lengths))
    rank, first = (
        ragged.occurrence(ragged.group_of_rows(offsets)),
        ragged.run_starts(ragged.group_of_rows(offsets)),
    )
    successes, failures = (
        ragged.running_total(flag.astype(float), first) for flag in (gaps < 0.2, gaps > 0.5)
    )
    censored = np.zeros(len(lengths), bool) if censored is None else censored
    return Sample(
        rank, gaps, successes, failures, failures, offsets, each, each % 5, ~censored, censored
    )


def test_the_counts_have_virtual_fixations_and_a_last_bin_for_gaps_over_1():
    reading, abandon = frontier.counts(sample([2, 4], np.array([0.29, 0.57, 0, 0, 0, 1.3])))
    assert [place.tolist() for place in np.argwhere(reading)] == [[0, 0], [0, 29], [1, 0], [2, 0]]
    assert [place.tolist() for place in np.argwhere(abandon)] == [
        [1, 57],
        [2, 57],
        [3, 57],
        [3, 99],
    ]


def test_the_papers_class_prior_implies_a_mean_stop_near_16():
    reading, abandon = frontier.counts(sample([16] * 999 + [93], np.zeros(16 * 999 + 93)))
    assert abandon.sum() / (abandon.sum() + reading.sum()) == pytest.approx(0.84, abs=0.005)


def test_each_fitted_density_sums_to_1(analysed):
    learnt = frontier.learn(sample_of(analysed, "strong"))
    assert len(learnt.parameters) == 14
    for side in (learnt.no_abandon, learnt.abandon):
        assert np.exp(side.log_density()).sum() / frontier.BINS == pytest.approx(1, abs=0.002)
    wins = learnt.posterior[:, np.round(learnt.points[0] * 100 - 0.5).astype(int)] > 0.5
    assert (wins.argmax(axis=0) + 0.5 == learnt.points[1]).all()


@given(st.integers(0, 2**32), st.booleans())
def test_the_error_surface_equals_each_rule_scored_plainly(seed, censoring):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, rng.choice([8, 30, 500]), 12)
    visits = sample(lengths, rng.random(lengths.sum()), (rng.random(12) < 0.3) & censoring)
    rules = {
        gap.lines_to_try: lambda w, t: gap.GapLine(-1 / w, t / w).stops(visits),
        kantor.lines_to_try: lambda w, t: kantor.QuittingLine(w, t).stops(visits),
    }
    for family, stops in rules.items():
        surface = error_surface.error_surface(visits, family(visits), visits.participant)
        for cell in rng.integers(surface.thresholds.size, size=8):
            errors = visits.errors(
                stops(
                    surface.weights[cell // surface.thresholds.shape[1]],
                    surface.thresholds.flat[cell],
                )
            )
            assert (
                surface.errors[:, cell].tolist() == np.bincount(visits.participant, errors).tolist()
            )


@pytest.mark.parametrize("p", [0.05, 0.2, 1])
def test_the_random_models_error_is_exact(p):
    rank = np.arange(1, 3000)
    chance = p * (1 - p) ** (rank - 1)
    assert baselines.expected_error(p, 15, 0) == pytest.approx(chance @ abs(rank - 15))
    assert baselines.expected_error(p, 15, 1) == pytest.approx(chance @ np.maximum(15 - rank, 0))


def test_rank_only_is_the_median():
    visits = sample([1, 2, 5, 9, 40], np.zeros(57))
    assert MODELS["rank_only"].learn(TrainingSet(visits, np.zeros(5, int)), np.ones((1, 1))) == [
        baselines.FixedRank(5)
    ]


def test_the_line_of_tidy_readers_is_found_again():
    fit = replay.fit(
        replay.simulate(participants=10, seed=5, slope=-0.06, intercept=1.3), draws=200
    )
    line = fit.models["direct"]["all_visits"]
    assert line["slope_interval"][0] <= -0.06 <= line["slope_interval"][1]
    assert line["intercept_interval"][0] <= 1.3 <= line["intercept_interval"][1]
    assert fit.models["direct"]["error"] < fit.models["published"]["error"]


def test_applying_a_fit_makes_the_replay_stop_where_the_fit_did(example, analysed):
    fit = replay.fit(analysed, draws=20)
    for model, column in (("direct", "gap_stop"), ("kantor", "kantor_stop")):
        stops = (
            replay.analyze(example, **fit.settings_for(model))
            .visits[column]
            .to_numpy()[fit.sample.visit]
        )
        fitted = fit.paper.scores[model].threshold.stops(fit.sample)
        assert (stops == fitted)[fitted <= fit.sample.stop].all()


def test_the_command_gives_what_the_api_gives(analysed, run, tmp_path):
    assert run("fit", "--out", tmp_path, "--seed", 3, "--draws", 50, "--sensitivity")[0] == 0
    written = json.loads((tmp_path / "fit.json").read_text("utf-8"))
    fit = replay.fit(analysed, seed=3, draws=50)
    assert list(written["models"]) == [
        "published",
        "frontier",
        "direct",
        "rank_only",
        "random",
        "kantor",
    ]
    assert all(
        written["models"][m][k] == fit.models[m][k] for m in fit.models for k in ("error", "se")
    )
    assert written["models"]["published"]["slope"] == -0.09
    assert len(written["models"]["frontier"]["parameters"]) == 14
    assert written["counts"]["training_visits"] == round(2 * written["counts"]["visits"] / 3)
    assert written["choices"]["predicted"] > 0.85
    assert (tmp_path / "methods.txt").read_text("utf-8").startswith("Simulated readers")
    assert len((tmp_path / "sensitivity.csv").read_text().splitlines()) == 19
    assert len(list(tmp_path.glob("*.pdf"))) == 17
    assert (
        replay.fit(analysed, seed=4, draws=50).models["direct"]["error"]
        != fit.models["direct"]["error"]
    )


def test_too_few_visits_get_an_explanation_and_no_numbers(folder, run, tmp_path):
    status, out, err = run("fit", folder, "--out", tmp_path / "fit", "--condition", "none")
    assert status == 2
    assert out == ""
    assert "Too few visits" in err
    assert not (tmp_path / "fit").exists()


def test_curves_are_fitted_by_count_over_ranks_with_ten_counts_or_more():
    gaps = np.r_[np.tile([0.105, 0.305, 0.405, 0.505, 0.5], 10), np.tile([0.105, 0.305, 0.5], 30)]
    learnt = frontier.learn(
        sample([5] * 10 + [3] * 30 + [8] * 9, np.r_[gaps, [0.105, 0.305, 0.405, 0.505] * 18])
    )
    ranks = np.repeat([1, 2, 3, 4], [49, 49, 19, 19])
    means = np.repeat([0.105, 0.305, 0.405, 0.505], [49, 49, 19, 19])
    assert np.isnan(learnt.no_abandon.observed["mean"]).tolist() == [False] * 4 + [True] * 4
    assert learnt.parameters["no_abandon_mean_slope"] == pytest.approx(
        np.polyfit(ranks, means, 1)[0]
    )


def test_the_posterior_weighs_each_class_by_its_share_of_the_counts(analysed):
    learnt = frontier.learn(sample_of(analysed, "strong"))
    abandon, reading = (
        side.counts.sum() * np.exp(side.log_density()[12])
        for side in (learnt.abandon, learnt.no_abandon)
    )
    assert learnt.posterior[12] == pytest.approx(abandon / (abandon + reading))


def test_models_are_scored_on_visits_and_readers_that_they_have_not_seen():
    # Of six readers, three stop at 5 and three at 9: without any one, the median is the others'.
    stops = np.tile([5, 9], 15)
    visits = replace(sample(stops, np.zeros(stops.sum())), participant=np.arange(30) % 6)
    compared = paper_score.score_models(visits, [MODELS["rank_only"]], seed=0, draws=20)
    score = compared.scores["rank_only"].as_json()
    errors = abs(np.delete(stops, compared.train) - score["rank"])
    assert score["cross_validated"]["error"] == 4
    assert score["error"] == errors.mean()
    assert score["se"] == pytest.approx(errors.std(ddof=1) / np.sqrt(10))
    assert score["se"] > 0


@pytest.mark.parametrize(("readers", "unit", "groups"), [(4, "visits", 40), (5, "participants", 5)])
def test_participants_are_drawn_whole_from_five_up(readers, unit, groups):
    found = resampling.Groups.of(np.repeat(np.arange(readers), 200), 0, 20)
    assert found.unit == unit
    assert len(found) == groups
    assert len(found.training) == readers
    for training in found.training:
        assert len(set(found.participant[training == 0])) == 1


def test_an_interval_holds_95_in_100():
    assert resampling.interval(np.arange(1001)) == pytest.approx([25, 975])


def test_a_participant_needs_twenty_visits_for_a_line_of_their_own():
    visits = sample([9] * 39, np.random.default_rng(0).random(9 * 39))
    visits = replace(visits, participant=np.repeat([0, 1], [19, 20]))
    assert list(
        paper_score.score_models(
            visits, (MODELS["direct"], MODELS["rank_only"]), 0, 20
        ).by_participant
    ) == [1]


@given(st.integers(12, 120), st.floats(0.1, 2), st.floats(0.15, 0.85), st.sampled_from([-1, 1]))
def test_a_sigmoid_is_found_again(ranks, slope, share, sign):
    curve = 1 / (1 + np.exp(-sign * slope * (np.arange(1, ranks + 1) - share * ranks)))
    found = frontier._sigmoid(curve / curve.sum(), sign)[1]
    assert list(found.values()) == pytest.approx([slope, share * ranks], rel=1e-3)
