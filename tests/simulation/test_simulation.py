import json

import pandas as pd
import pytest

import replay

TEXTS = """mountain tourism
Alpine resorts welcome skiers and hikers all year, with lifts, huts and marked trails above the villages.
Send the tax form today, and keep a copy of every receipt for the accountant who checks it.
Hotels near the summit fill early in winter, when guides lead visitors over the glacier and back.

home baking
Knead the dough until it is smooth, then leave it to rise in a warm kitchen before baking.
"""


def test_the_defaults_give_the_example(example):
    assert replay.simulate().fixations["x"].tolist() == example.fixations["x"].tolist()


def test_the_papers_noise_gives_its_mean_stop_and_spread():
    visits = replay.analyze(replay.simulate(participants=12, noise="paper")).visits
    stops = visits.query("visit == 1 and condition == 'strong'")["reader_stop"]
    assert stops.mean() == pytest.approx(15, abs=2)
    assert (stops - stops.median()).abs().mean() == pytest.approx(6, abs=1)


def test_the_typical_stop_moves_the_stops():
    visits = replay.analyze(replay.simulate(noise="paper", rule="rank", typical_stop=6)).visits
    assert visits.query("visit == 1")["reader_stop"].mean() == pytest.approx(6, abs=1.5)


def test_a_users_own_texts_with_any_number_of_paragraphs(tmp_path, run):
    (tmp_path / "texts.txt").write_text(TEXTS)
    assert (
        run(
            "simulate",
            "--texts",
            tmp_path / "texts.txt",
            "--noise",
            "paper",
            "--out",
            tmp_path / "s",
        )[0]
        == 0
    )
    study = replay.load(tmp_path / "s")
    assert study.notice == "Simulated readers"
    screens = replay.analyze(study).visits.groupby(["trial", "participant"])["screen"].nunique()
    assert screens.tolist() == [2] * 4 + [1] * 4


def test_a_study_simulated_in_another_space_keeps_it(tmp_path):
    (tmp_path / "texts.txt").write_text(TEXTS)
    study = replay.simulate(tmp_path / "s", texts=tmp_path / "texts.txt", space="fr")
    assert study.settings.space == "fr"


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        (replay.simulate, {"effect": 2}, "“effect” does not apply"),
        (replay.simulate, {"rule": "words"}, "noise to “paper”"),
        (replay.simulate, {"noise": "paper", "slope": -1}, "“slope” does not apply"),
        (replay.simulate, {"noise": "paper", "effect": "big"}, "not a number"),
        (replay.simulate, {"goals": 21}, "only 20"),
        (replay.simulate, {"noise": "paper", "goal_slope_sd": -1}, "between 0 and"),
        (replay.plan, {"rule": "rank"}, "no effect to find"),
        (replay.plan, {"rule": "kantor", "effect": 2}, "below 0"),
    ],
)
def test_what_cannot_be_simulated_is_refused(call, options, message):
    with pytest.raises(replay.InputError, match=message):
        call(**options)


def test_habits_leave_the_rest_of_a_seeds_study_as_it_was():
    options = {"participants": 3, "goals": 4, "noise": "paper", "seed": 4}
    plain = replay.analyze(replay.simulate(**options))
    glancing = replay.analyze(replay.simulate(**options, glancing=0.1))
    added = len(glancing.fixations) - len(plain.fixations)
    assert added > 30
    assert glancing.fixations["glance"].sum() - plain.fixations["glance"].sum() > 0.7 * added
    peeking = replay.analyze(replay.simulate(**options, peeking=1)).visits
    assert peeking["reached_end"].sum() > plain.visits["reached_end"].sum() + 15
    assert peeking["finished"].sum() < plain.visits["finished"].sum() + 5
    trials = replay.simulate(**options, lost=0.5).fixations.groupby(["participant", "trial"])
    assert 1 <= trials.ngroups < 12


def test_a_plan_allows_for_readers_and_goals_that_differ(run, qapp, tmp_path):
    status, out, _ = run("plan", "--goals", 10, "--out", tmp_path)
    assert status == 0
    needed = json.loads((tmp_path / "plan.json").read_text("utf-8"))["participants"]
    assert out.startswith(f"{needed} simulated participants, with 10 goals each, give 90% power")
    by_goals = pd.read_csv(tmp_path / "goals.csv")
    assert by_goals["goals"].tolist() == [5, 10, 20, 40]
    assert by_goals["participants"].fillna(999).is_monotonic_decreasing
    alike = replay.plan(goals=10, participant_slope_sd=0, goal_slope_sd=0, lost=0)
    assert 5 < alike.participants < 22 < needed


def test_texts_without_the_condition_are_named(tmp_path):
    (tmp_path / "texts.txt").write_text(TEXTS.split("\n\n")[1])
    with pytest.raises(replay.InputError, match="condition “strong”"):
        replay.plan(texts=tmp_path / "texts.txt")
