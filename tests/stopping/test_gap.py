"""science: similarity, visits, the prior paragraph and Gap."""

import numpy as np
import pytest
from making import analyse, fixations, paragraph, space_with, study_of, values

import replay
from replay.formats import spaces
from replay.stopping import gap

SPACE = space_with(high=0.6, edge=0.25, middle=0.1, brink=0.05, low=0.0, minus=-0.6)
LEFT, RIGHT = (110, 100), (710, 100)


def pair(one, other, screen="s", names="ab"):
    return [paragraph(one, screen, names[0]), paragraph(other, screen, names[1], left=700)]


def test_the_papers_thresholds():
    assert gap.gap0(np.array([10, 15]), -0.09, 1.768).tolist() == [0.868, 0.418]
    assert replay.Settings().slope == -0.09
    assert replay.Settings().intercept == 1.768


@pytest.mark.parametrize(
    ("value", "stop"), [(1, 9), (0, 20), (0.868, 11), (0.8681, 10), (0.418, 16)]
)
@pytest.mark.parametrize("length", [1, 30])
def test_the_model_stops_once_gap_is_above_the_line_even_after_the_reader(value, stop, length):
    rank = np.arange(1, length + 1)
    assert gap.stops(rank, np.full(length, value), np.array([0, length]), -0.09, 1.768) == [stop]


def test_a_line_that_never_falls_never_stops_a_reader_below_it():
    assert np.isnan(gap.stops(np.array([1]), np.array([0.2]), np.array([0, 1]), 0, 0.5)).all()


def test_figure_3():
    sims = {"w1": 0.26, "w2": 0.18, "w3": 0.19, "w4": 0.22, "w5": 0.48}
    sums = np.array([[0, 0]] + [[c, np.sqrt(1 - c * c)] for c in sims.values()])
    vectors = dict(zip(sims, np.diff(sums, axis=0), strict=True))
    space = replay.Space.of(vectors | {"goal": [1, 0], "prior": [0.62, np.sqrt(1 - 0.62**2)]})
    lines = [0, 0, 1, 2, 3, 3, 3, 4]
    points = [LEFT] + [(705, 100 + 50 * line) for line in lines]
    result = analyse(pair("prior", "\n".join(sims)), fixations(*points), space).fixations[1:]
    assert result["gap"].tolist() == pytest.approx([0.36, 0.36, 0.44, 0.43, 0.40, 0.40, 0.40, 0.14])
    assert set(result["prior_sim"]) == {0.62}


@pytest.mark.parametrize(
    ("word", "condition", "prior_sim"),
    [
        ("high", "strong", 0.6),
        ("edge", "between", 0.25),
        ("brink", "between", 0.05),
        ("low", "weak", 0),
        ("zzz", "none", 0),
    ],
)
def test_conditions(word, condition, prior_sim):
    visits = analyse(pair(word, "middle"), fixations(LEFT, RIGHT), SPACE).visits
    assert visits["condition"].tolist() == ["none", condition]
    assert visits["prior_sim"].tolist() == [0, prior_sim]
    assert visits["gap"][1] == pytest.approx(abs(prior_sim - 0.1))


def test_with_no_known_word_gap_is_missing_and_the_model_cannot_stop():
    result = analyse(paragraph("zzz\nhigh"), fixations(*[LEFT] * 25), SPACE)
    assert result.fixations[["sim", "gap"]].isna().all().all()
    assert result.visits["gap_stop"].isna().all()


def test_words_count_once_and_last_for_the_trial_only():
    words = pair("high\nlow", "middle") + pair("minus", "high\nlow", "s2", "ca")
    first = fixations(LEFT, LEFT, RIGHT, ("s2", 710, 150))
    result = analyse(words, [first, fixations(("s2", 710, 150), trial="t2")], SPACE).fixations
    assert result["words"].tolist() == [1, 1, 1, 2, 1]
    assert result["visit"].tolist() == [1, 1, 1, 2, 1]
    assert result["sim"].tolist() == pytest.approx([0.6, 0.6, 0.1, 0.6 / np.sqrt(2), 0])


def test_the_prior_paragraph_is_taken_from_the_present_screen_first():
    words = (
        pair("high", "low") + pair("high", "middle", "s2", "ac") + pair("edge", "minus", "s3", "de")
    )
    points = fixations(LEFT, RIGHT, ("s2", *RIGHT), ("s3", *LEFT), ("s3", *RIGHT))
    visits = analyse(words, points, SPACE).visits
    assert values(visits["prior_paragraph"]) == [None, "a", "a", "c", "d"]


def test_the_same_id_with_other_words_is_another_paragraph():
    words = [paragraph("high"), paragraph("low", "s2")]
    visits = analyse(words, fixations(LEFT, ("s2", *LEFT)), SPACE).visits
    assert visits["visit"].tolist() == [1, 1]
    assert visits["prior_sim"].tolist() == [0, 0.6]


def test_rank_in_words_counts_every_stop_in_words():
    result = analyse(
        paragraph("high low\nedge"),
        fixations((130, 100), (130, 100), (110, 150)),
        SPACE,
        rank="words",
    )
    assert result.fixations["rank"].tolist() == [2, 2, 3]
    last = result.fixations["gap"].iloc[-1]
    assert result.visits[["reader_stop", "gap_stop"]].iloc[0].tolist() == [
        3,
        int((1.768 - last) / 0.09) + 1,
    ]


@pytest.mark.parametrize(
    ("token", "same"),
    [
        ("«Cœur»,", "coeur"),
        ("E\u0301TE\u0301", "été"),
        ("l’aide", "l aide"),
        ("L'aide.", "l aide"),
        ("pop-artiste", "pop artiste"),
        ("mon\u00adtagne", "montagne"),
    ],
)
def test_tokens_are_matched_whatever_their_spelling(token, same):
    one, other = spaces.bundled("fr").vectors([token, same])
    assert one.any()
    assert one == pytest.approx(other)


def test_a_token_that_the_space_has_whole_is_not_split():
    space = replay.Space.of({"ice-cream": [1, 0], "ice": [0, 1], "cream": [0, 1]})
    assert space.vectors(["Ice-cream!"]).tolist() == [[1, 0]]


def test_a_goal_with_no_known_word_is_reported_by_name():
    study = study_of(paragraph("mountain villages", goal="xqzt"), fixations(LEFT))
    with pytest.warns(replay.StudyWarning, match="xqzt"):
        result = replay.analyze(study)
    assert result.fixations[["gap", "prior_sim", "failures"]].isna().all().all()


def test_reading_with_no_goal_has_ranks_but_no_gap():
    result = replay.analyze(study_of(paragraph("some words", goal=None), fixations(LEFT)))
    assert values(result.fixations.loc[0, ["rank", "words", "gap", "successes"]]) == [
        1,
        2,
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Alpine resorts welcome tourists all year with skiing on the slopes", "en"),
        ("Les stations de montagne accueillent les touristes pendant toute la saison", "fr"),
        (
            "Las estaciones de montaña reciben a los turistas durante todo el año con sus pistas",
            "none",
        ),
        ("Die Bergdörfer empfangen das ganze Jahr über Gäste die in den Alpen wandern", "none"),
        (
            "Le stazioni di montagna accolgono i turisti durante tutto l'anno con le loro piste",
            "none",
        ),
    ],
)
def test_the_space_is_chosen_by_language_and_never_from_the_wrong_one(text, name):
    study = study_of(paragraph(text, goal=text.split()[1]), fixations(LEFT))
    assert spaces.for_study(study).name == name


def test_a_trial_alone_gives_what_it_gives_in_the_study(example, analysed):
    alone = replay.analyze(example.trials_of(example.select(participant="sim02", trial="07")))
    whole = analysed.fixations.query("participant == 'sim02' and trial == '07'")
    assert alone.fixations.equals(whole.reset_index(drop=True))
