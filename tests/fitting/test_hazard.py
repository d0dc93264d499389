"""Which rule readers follow, from the chance of stopping."""

import io
import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph, space_with

import replay
from replay.fitting import (
    behaviour,
    comparison,
    mixed_model,
    report,
    search_fit,
    stop_rows,
    verdict,
)
from replay.fitting.comparison import Comparison, Pair, RuleTest
from replay.fitting.fixation_table import FixationTable
from replay.fitting.hazard_model import Effect, degrees_of_freedom
from replay.fitting.sampling import first_visits
from replay.stopping.registry import RULES
from replay.study.tables import Tables


@pytest.fixture(scope="module")
def noisy():
    return replay.analyze(replay.simulate(participants=8, noise="paper", seed=1))


@pytest.fixture(scope="module")
def fit(noisy):
    return replay.fit(noisy, draws=20)


def compared(analysis, condition="strong", evidence=()):
    table = FixationTable(analysis)
    rules = stop_rows.rules_for(table, evidence, ())
    rows = stop_rows.stop_rows(table, first_visits(analysis, condition), rules)[0]
    return comparison.compare(rows, rules)


def with_column(analysis, **columns):
    tables = analysis.study.tables
    return replay.analyze(
        replace(analysis.study, tables=Tables(tables.words, tables.fixations.assign(**columns)))
    )


def test_rows_begin_after_a_glance_and_end_at_the_stop_or_before_finishing():
    def reading(lines, trial):
        return fixations(*[(110, 100 + 50 * line) for line in lines], trial=trial)

    words = paragraph("zzz\nmiss\nhit\nmiss\nmiss\nhit\nmiss\nmiss")
    sessions = [reading([0, 0, 0, 1, 2, 3, 4], "left"), reading(range(1, 8), "finished")]
    result = analyse(words, sessions, space_with(hit=0.6, miss=0))
    rows, lacking = stop_rows.stop_rows(FixationTable(result), first_visits(result, "all"), RULES)
    table = stop_rows.table_of(rows, result)
    assert lacking == 1
    assert table["trial"].tolist() == ["left"] * 4 + ["finished"] * 3
    assert table["rank"].tolist() == [4, 5, 6, 7, 3, 4, 5]
    assert table["stop"].tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert (table["share"] * 8).tolist() == pytest.approx([2, 3, 4, 5, 3, 4, 5])
    assert table["satisfaction"].tolist() == [0, 1, 1, 1, 1, 1, 2]
    assert table["give_up"].tolist() == [1, 0, 1, 2, 1, 2, 0]
    assert table["kantor"][3] == pytest.approx(21 / 34)


def test_noisy_readers_who_stop_by_gap_are_not_taken_for_kantors(fit):
    assert fit.models["kantor"]["error"] < fit.models["direct"]["error"]
    assert fit.comparison.supported == "direct"
    low, high = fit.comparison.tests["gap"].effect.interval
    assert low < 1.5 < high
    assert verdict.headline(fit.comparison).startswith(
        "Readers stopped sooner where Gap was larger"
    )


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"rule": "kantor"}, "kantor"),
        ({"rule": "satisfaction"}, "satisfaction"),
        ({"rule": "give_up", "effect": 0.2}, "give_up"),
        ({"rule": "sim"}, "sim"),
        ({"rule": "prior_sim"}, "prior_sim"),
        ({"rule": "rank"}, "rank_only"),
        ({"rule": "rank", "glancing": 0.03, "peeking": 0.5}, "rank_only"),
        ({"effect": 0, "participant_slope_sd": 1.5, "goal_slope_sd": 1.5}, "rank_only"),
        ({"rule": "words"}, "rank_only"),
        ({"rule": "words", "paragraph_sd": 0.8}, "rank_only"),
    ],
)
def test_the_rule_that_noisy_readers_follow_is_named(options, named):
    study = replay.simulate(participants=10, noise="paper", seed=2, **options)
    assert compared(replay.analyze(study)).supported == named


@pytest.mark.parametrize(
    ("rule", "named"), [("gap", "direct"), ("kantor", "kantor"), ("rank", "rank_only")]
)
def test_and_so_is_that_of_tidy_ones(rule, named):
    assert compared(replay.analyze(replay.simulate(seed=5, rule=rule))).supported == named


def test_rank_in_words_leaves_the_baseline_sound(noisy):
    assert compared(replay.analyze(noisy, rank="words")).supported == "direct"


def test_one_participant_is_held_out_in_blocks(noisy):
    study = noisy.study.trials_of(noisy.study.select(participant="sim01"))
    found = compared(replay.analyze(study), "all")
    assert len(found.held_out["rank_only"].fits) == 10
    assert found.as_json()["participant_sd"] == 0


def test_holms_correction():
    corrected = comparison.holm(np.array([0.04, np.nan, 0.01, 0.011]))
    assert corrected == pytest.approx([0.04, np.nan, 0.03, 0.03], nan_ok=True)


@pytest.mark.parametrize(
    ("direction", "p", "change", "credited"),
    [
        (1, 0.049, -0.1, True),
        (-1, 0.049, -0.1, False),
        (1, 0.051, -0.1, False),
        (1, 0.049, 0, False),
    ],
)
def test_credit_needs_the_sign_the_level_and_a_lower_loss(direction, p, change, credited):
    assert (
        RuleTest(RULES["gap"], Effect(direction, 1, p, direction), p, change).credited == credited
    )


def verdict_on(pairs=(), **rules):
    """Each rule is given as its direction, its corrected p and its change in held-out loss."""
    tests = {
        n: RuleTest(RULES[n], Effect(d, 1, p, d), p, change) for n, (d, p, change) in rules.items()
    }
    beside = {n: Pair(Effect(1, 1, p, 1), Effect(1, 1, 0.5, 1)) for n, p in dict(pairs).items()}
    return Comparison(None, "", tests, pairs=beside)


def test_a_credited_rule_is_not_named_where_another_predicts_better():
    found = verdict_on(gap=(1, 0.2, -0.3), sim=(-1, 0.01, -0.1), kantor=(1, 0.001, -0.5))
    assert (found.leader.rule.name, found.supported) == ("gap", "rank_only")
    assert verdict.headline(found).startswith("No rule is named: Gap predicted best")


@pytest.mark.parametrize(
    ("beside", "named", "tied"), [(0.04, "direct", []), (0.06, None, ["gap", "sim"])]
)
def test_a_leader_that_adds_nothing_beside_a_rival_is_tied_with_it(beside, named, tied):
    found = verdict_on({"sim": beside}, gap=(1, 0.001, -0.3), sim=(-1, 0.01, -0.1))
    assert (found.supported, found.tied) == (named, tied)


def test_degrees_of_freedom_fall_to_those_of_a_slope_that_is_all_the_variance():
    assert degrees_of_freedom(0.4, [2, 0], [10, 20]) == pytest.approx(9)
    assert degrees_of_freedom(1, [2, 2], [10, 20]) == pytest.approx(1 / (0.64 / 9 + 0.36 / 19))
    assert degrees_of_freedom(1, [0.5, 0.5], [10, 20]) == np.inf


def test_a_column_of_the_users_is_a_rule_of_either_sign(noisy):
    noise = np.random.default_rng(0).normal(size=len(noisy.fixations))
    result = with_column(noisy, closeness=500 - 100 * noisy.fixations["gap"], noise=noise, same=1)
    found = compared(result, evidence=["closeness,noise", "same"])
    own, gap = (found.tests[name].effect for name in ("closeness", "gap"))
    assert own.estimate == pytest.approx(-gap.estimate / 100, rel=1e-3)
    assert found.credits("closeness")
    assert not found.credits("noise")
    assert verdict.outcome(found, found.tests["same"]) == "varies only with the amount read"
    assert found.supported is None
    assert set(found.tied) == {"gap", "closeness"}
    assert "cannot tell" in verdict.headline(found)


def test_a_column_that_gives_the_stop_away_gets_no_verdict(noisy):
    last = noisy.fixations["rank"].diff(-1) != -1
    found = compared(with_column(noisy, last=last * 1), evidence=["last"])
    assert found.supported is None
    assert "“last”" in verdict.headline(found)


@pytest.mark.parametrize(
    ("name", "message"),
    [("durtion", "Did you mean “duration”"), ("choice", "not all numbers"), ("rank", "already")],
)
def test_a_column_that_will_not_do_is_refused(noisy, name, message):
    with pytest.raises(replay.InputError, match=message):
        replay.fit(noisy, evidence=name)


def test_a_fit_that_does_not_converge_gives_no_verdict(noisy, monkeypatch):
    monkeypatch.setattr(mixed_model, "_MOST_STEPS", 1)
    summary = report.summary(replay.fit(noisy, draws=20))
    assert summary["supported"] is None
    assert not summary["gap_credited"]
    assert "did not converge" in summary["verdict"]


def test_too_few_stops_give_no_verdict_but_the_rest_is_written(data, run, qapp, tmp_path):
    status, out, _ = run(
        "fit", data / "studies" / "onestop", "--condition", "none", "--draws", 20, "--out", tmp_path
    )
    assert status == 0
    assert out.startswith("There is no verdict: too few visits ended before the text did")
    assert json.loads((tmp_path / "fit.json").read_text("utf-8"))["supported"] is None


@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
def test_nothing_is_credited_for_readers_who_had_not_seen_the_goal(data):
    found = compared(replay.analyze(replay.load(data / "studies" / "webqa-control")), "all")
    assert found.supported == "rank_only"
    effects = {name: test.effect for name, test in found.tests.items()}
    assert not effects.pop("prior_sim").bounded  # each trial has only one paragraph
    assert all(abs(effect.estimate) < 2 * effect.se for effect in effects.values())


def test_the_median_stop_is_that_of_the_simulated_chances(fit):
    rank = np.arange(1, 60)
    curve = fit.median_stops.dropna()
    assert len(curve) > 20
    for row in curve[::10].itertuples():
        log_odds = -5.2 + 1.1 * np.log(rank) + 1.5 * (row.gap - 0.5)
        true = np.interp(np.log(2), np.cumsum(np.logaddexp(0, log_odds)), rank)
        assert row.low - 1 < true < row.high + 1
        assert row.low < row.median_stop < row.high


def test_predictions_agree_with_what_was_observed(fit):
    predictions, rows = fit.predictions, fit.comparison.rows
    first = predictions.rows_of(rows.visit[0])
    assert predictions.stopped_by[first] == pytest.approx(
        1 - np.cumprod(1 - predictions.chance[first])
    )
    curve = predictions.survival(predictions.above_usual("gap"))
    assert abs(curve["observed"] - curve["predicted"]).max() < 0.05
    groups = predictions.calibration()
    assert groups["predicted"].between(groups["low"], groups["high"]).mean() >= 0.8
    assert fit.surprises["chance"].is_monotonic_increasing
    assert set(fit.surprises["surprise"]) == {"stopped early", "read on"}


def test_what_is_written(noisy, run, qapp, tmp_path):
    replay.save_fit(replay.fit(noisy, draws=20, evidence="duration"), tmp_path)
    written = json.loads((tmp_path / "fit.json").read_text("utf-8"))
    effects, rows = written["hazard"]["effects"], pd.read_csv(tmp_path / "stops.csv")
    assert list(effects) == [*RULES, "duration"]
    assert {"estimate", "se", "interval", "p"} <= set(effects["gap"])
    assert written["gap_credited"]
    assert list(rows.loc[:, :"goal"]) == [*stop_rows.COLUMNS, *effects, "goal"]
    assert rows["stop"].sum() == written["hazard"]["stops"]
    methods = (tmp_path / "methods.txt").read_text("utf-8")
    assert f"Gap, {effects['gap']['estimate']:.3f}" in methods
    assert "median stop ran from" in methods


def has_lme4():
    return (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", "library(lme4)"], capture_output=True).returncode
    )


def test_the_r_script_gives_the_same_effects(qapp, tmp_path):
    if not has_lme4():
        pytest.skip("R with lme4 is a check, and is not installed")
    study = replay.simulate(participants=5, goals=5, noise="paper", seed=3, participant_slope_sd=2)
    odd = np.random.default_rng(0).normal(size=(2, len(study.fixations)))
    result = with_column(replay.analyze(study), **{"=é x": odd[0], "+1": odd[1]})
    replay.save_fit(replay.fit(result, draws=20, evidence="=é x", control="+1,length"), tmp_path)
    script = 'invisible(capture.output(source("stops.R"))); write.csv(effects)'
    done = subprocess.run(
        ["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    table = pd.read_csv(io.StringIO(done.stdout))
    assert len(table) == 7
    assert table["replay_estimate"].tolist() == pytest.approx(
        table["estimate"].tolist(), rel=0.02, abs=1e-4
    )
    assert table["replay_se"].tolist() == pytest.approx(table["se"].tolist(), rel=0.05)


def test_a_contrasts_interval_respects_participants_and_paragraphs():
    """Both differ in the effect itself, where an interval over visits would hold 0 far too rarely."""
    rng, held = np.random.default_rng(0), 0
    participant, text = np.indices((22, 40)).reshape(2, -1)
    for _ in range(400):
        first = rng.random(len(text)) < 0.5
        effect = rng.normal(size=22)[participant] + rng.normal(size=40)[text]
        _, _, low, high, _ = behaviour.difference(
            first * effect + rng.normal(size=len(text)), first, participant, text
        )
        held += low < 0 < high
    assert 0.92 < held / 400 < 0.99


def test_gap_readers_stop_sooner_after_a_strong_paragraph(fit):
    table = fit.contrasts.set_index(["measure", "contrast"])
    assert len(table) == 12
    assert table.loc[("fixations", "strong − none"), "high"] < 0
    assert table.loc[("duration", "strong − none"), "p"] > 0.05


def test_a_log_of_kantors_own_searches_names_him():
    rng, searches = np.random.default_rng(0), []
    for _ in range(200):
        events = ""
        while events.count("F") - events.count("S") < 3 and len(events) < 12:
            events += rng.choice(["S", "F"], p=[0.35, 0.65])
        searches.append(events)
    found = search_fit.fit_log(searches, 12, replay.Settings()).as_json()
    assert found["supported"] == "kantor"
    assert found["models"]["kantor"]["error"] == 0
    assert found["stops_after_success"] == 0
    assert "word" not in found["verdict"]


@given(st.lists(st.text("SFN", min_size=1, max_size=8), min_size=1, max_size=5))
def test_a_logs_failures_are_counted_from_the_last_success(searches):
    expected = [s[: n + 1].rpartition("S")[2].count("F") for s in searches for n in range(len(s))]
    assert search_fit._sample(searches, 0).recent_failures.tolist() == expected


def test_the_real_log(data, run):
    found = json.loads(run("kantor", "--log", data / "search-logs" / "pascal2005.csv", "--json")[1])
    assert found["censored"] == 137
    assert found["hazard"]["stops"] == 199
    assert found["stops_after_success"] == pytest.approx(0.70, abs=0.005)
    assert found["supported"] == "satisfaction"
    assert found["hazard"]["effects"]["kantor"]["estimate"] > 0


@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
@pytest.mark.parametrize("name", ["gazere", "webqa-seek", "webqa-control", "onestop"])
def test_the_manuals_real_results_are_those_of_today(data, name):
    manual = (Path(__file__).parents[2] / "docs" / "fitting.md").read_text("utf-8")
    row = next(line for line in manual.splitlines() if line.startswith(f"| `{name}`"))
    stops, gap, result = (cell.strip() for cell in row.split("|")[2:5])
    found = compared(replay.analyze(replay.load(data / "studies" / name)), "all")
    assert stops == f"{found.rows.stop.sum():,}"
    assert result.startswith("No verdict" if found.problem else "Nothing is credited")
    assert not found.credited
    if gap:
        effect = found.tests["gap"].effect
        written = [float(part) for part in gap.replace("−", "-").rstrip(")").split(" (")]
        assert written == pytest.approx([effect.estimate, effect.se], abs=0.011)
