"""What reviewers ask next: controls, interactions, simulated stops, placebos and users' rules."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import replay
from replay.fitting import report, sensitivity, verdict
from replay.fitting.fixation_table import FixationTable, offered_columns
from replay.stopping.gap import GapLine
from replay.study.tables import Tables

READERS = {"participants": 8, "goals": 8, "noise": "paper"}


@pytest.fixture(scope="module")
def study():
    return replay.simulate(**READERS, seed=7, effect=2.5)


@pytest.fixture(scope="module")
def fit(study):
    return replay.fit(study, draws=20)


def changed(study, words=None, fixations=None):
    words = study.words if words is None else words
    return replace(study, tables=Tables(words, study.fixations if fixations is None else fixations))


@pytest.fixture(scope="module")
def two_groups():
    """Half of the readers follow Gap strongly, and half ignore it. Odd goals are only a label."""
    keen, idle = (replay.simulate(**READERS, seed=n, effect=e) for n, e in ((1, 4), (2, 0)))
    sessions = pd.concat(
        [
            one.fixations.assign(participant=name + one.fixations["participant"], group=name)
            for name, one in (("keen", keen), ("idle", idle))
        ],
        ignore_index=True,
    )
    others = idle.words[~idle.words["screen"].isin(keen.words["screen"])]
    words = pd.concat([keen.words, others], ignore_index=True)
    return changed(keen, words, sessions.assign(odd=sessions["trial"].astype(int) % 2))


@pytest.mark.parametrize("options", [{"where": "participant=sim05"}, {"by": "half"}])
def test_evidence_keeps_to_its_own_rows_in_a_selection(study, options):
    analysed = replay.analyze(study).fixations
    own = analysed["gap"].fillna(0) * 3 + 1
    marked = changed(
        study, fixations=study.fixations.assign(own=own, half=analysed["participant"] > "sim04")
    )
    found = replay.fit(marked, evidence="own", draws=20, **options)
    for one in (found, *found.groups.values()):
        assert one.stops["own"].tolist() == pytest.approx((one.stops["gap"] * 3 + 1).tolist())


def test_the_order_of_participants_changes_nothing(study, fit):
    backwards = study.fixations.sort_values("participant", ascending=False, kind="stable")
    other = replay.fit(changed(study, fixations=backwards.reset_index(drop=True)), draws=20)
    assert other.models == fit.models
    for name, test in fit.comparison.tests.items():
        assert other.comparison.tests[name].held_out_change == pytest.approx(test.held_out_change)
    pd.testing.assert_frame_equal(other.reader_effects, fit.reader_effects)
    pd.testing.assert_frame_equal(other.reproduction.statistics, fit.reproduction.statistics)


def test_a_control_takes_away_an_effect_that_is_really_its_own():
    long_words = replay.Rule("long_words", lambda fixations: fixations["length"], sign=1)
    study = replay.simulate(participants=6, goals=6, rule=long_words, effect=0.3)
    rng, length = np.random.default_rng(0), study.words["word"].str.len()
    study = changed(study, study.words.assign(rarity=length + rng.normal(0, 1.5, len(length))))
    options = {"evidence": "rarity", "condition": "all", "draws": 20}
    assert replay.fit(study, **options).comparison.supported == "rarity"
    held = replay.fit(study, control="length", **options)
    assert held.comparison.supported == "rank_only"
    low, high = held.comparison.model.control_effects()["length"].interval
    assert low < 0.3 < high
    assert "held “length” constant" in report.methods(held)


def test_a_control_can_be_text_and_can_have_gaps(study):
    holes = np.where(study.words.index % 10, 1.0 * study.words["word"].str.len(), np.nan)
    found = replay.fit(
        changed(study, study.words.assign(some=holes)), control=["relevance", "some"], draws=20
    )
    assert list(found.comparison.rows.controls) == ["relevance=moderate", "relevance=none", "some"]
    assert f"{found.without_evidence} fixations without" in report.findings(found)


@pytest.mark.parametrize(
    ("values", "step"),
    [
        ([0] * 60 + [1], 1),
        ([0] * 60 + [1, 2], 1),
        ([-0.5, 0.5], 1),
        ([0.1, 0.25, 0.3], 0.1),
        ([90, 200, 310], 100),
    ],
)
def test_an_odds_ratio_is_quoted_for_a_step_that_the_column_can_take(values, step):
    assert replay.Rule("own", len).with_step(np.array(values, float)).step == step


def test_a_difference_between_groups_is_found_and_a_mere_label_is_not(
    two_groups, run, qapp, tmp_path
):
    found = replay.fit(two_groups, differs_by="group", draws=20)
    gap = found.interactions["gap"]
    assert gap.significant and gap.df2 <= 14
    for value, true in (("keen", 4), ("idle", 0)):
        assert gap.effects[value].interval[0] < true < gap.effects[value].interval[1]
    assert "differed by “group” for Gap" in report.findings(found)
    own = found.reader_effects.query("rule == 'gap'").set_index("participant")["estimate"]
    assert own.filter(like="keen").mean() - own.filter(like="idle").mean() == pytest.approx(
        4, abs=1.2
    )
    assert found.comparison.tests["gap"].slope_sds["participant"] == pytest.approx(2, abs=0.8)
    replay.save_fit(label := replay.fit(two_groups, differs_by="odd", draws=20), tmp_path)
    assert "No rule's effect differed" in report.findings(label)
    assert len(pd.read_csv(tmp_path / "differences.csv")) == 12
    assert json.loads((tmp_path / "fit.json").read_text("utf-8"))["tied"] == label.comparison.tied


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"differs_by": "condition"}, "condition “all”"),
        ({"differs_by": "screen"}, "at most 8"),
        ({"differs_by": "trail"}, "Did you mean “trial”"),
        ({"control": "lenght"}, "Did you mean “length”"),
        ({"rules": [replay.Rule("gap", len)]}, "already"),
        ({"rules": [replay.Rule("short", lambda table: [1, 2])]}, "one number for each"),
        (
            {"rules": [replay.Rule("text", lambda table: table["screen"] + "x")]},
            "column of numbers",
        ),
        ({"rules": [len]}, "replay.Rule"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(study, options, message):
    with pytest.raises(replay.InputError, match=message):
        replay.fit(study, **options)


def test_the_model_reproduces_its_own_kind_of_reader_and_not_another(fit):
    assert not fit.reproduction.missed
    curve = fit.reproduction.curve
    assert curve["observed"].between(curve["low"], curve["high"]).mean() > 0.9
    fits = [
        replace(one, coefficients=one.coefficients * 1.3)
        for one in fit.comparison.held_out["gap"].fits
    ]
    wrong = {"gap": replace(fit.comparison.held_out["gap"], fits=fits)}
    assert (
        "stopped"
        in replace(fit, comparison=replace(fit.comparison, held_out=wrong)).reproduction.missed
    )


def test_sensitivity_keeps_the_fit_and_a_placebo_names_nothing(fit, monkeypatch):
    monkeypatch.setattr(sensitivity, "WINDOWS", ())
    varied = fit.with_sensitivity()
    assert varied.comparison is fit.comparison
    named = varied.sensitivity.groupby("varied")["supported"].agg(list)
    assert named["glance"] == ["direct"] * 3 and named["finish_share"] == ["direct"] * 2
    assert named["placebo"] == ["rank_only"] * 3
    assert report.sensitivity_table(varied)["Variation"].iloc[0] == "No glances"


def test_a_rule_is_given_every_fixation_in_order_with_its_word(study):
    analysis = replay.analyze(study, where="participant=sim02")
    table = FixationTable(analysis).whole
    assert table["participant"].nunique() == 8
    assert table["rank"].equals(table.groupby("visit_id").cumcount() + 1.0)
    on_a_word = table["fixated_word"].notna()
    assert (table["fixated_word"].str.len() == table["length"])[on_a_word].all()
    assert (
        table.groupby("visit_id")["new_words"].cumsum()[table["visit"] == 1].tolist()
        == table.query("visit == 1")["words"].tolist()
    )
    assert offered_columns(study) == ["duration", "length", "cosine"]


def test_an_upright_line_is_called_a_fixed_rank(fit):
    assert GapLine(-1.62, 144.909).describe() == "Rank ≈ 89, whatever the Gap"
    assert GapLine(-0.09, 1.768).describe() == "Gap > −0.090·Rank + 1.768"
    assert verdict.named(fit.comparison) == "Gap"
