"""Data quality, exclusions by rule, and the report."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import analyse, fixations, paragraph, values
from pypdf import PdfReader

import replay
from replay.analysis import checks, methods
from replay.analysis.analysis import Analysis
from replay.study.corrections import Corrections
from replay.study.exclusion_rules import ExclusionRule

TEXT = paragraph("snow and ice")


def screen(participant, trial, off=0, **columns):
    """Ten fixations, of which some are off the text."""
    points = [(900, 900)] * off + [(110, 100)] * (10 - off)
    return fixations(*points, participant=participant, trial=trial).assign(**columns)


SIX = [screen(name, trial) for name in "abcde" for trial in "12"]
SIX += [screen("f", "1", off=8), screen("f", "2", off=1)]


def text_of(path):
    pages = (page.extract_text() for page in PdfReader(path).pages)
    return " ".join(" ".join(pages).split())


def test_each_measure_by_screen_and_by_participant():
    first = fixations((110, 100, 50), (900, 900, 950), trial="1")
    second = fixations(*[(110, 100, 250)] * 8, trial="2")
    sessions = [
        first.assign(blink=[1.0, 2], calibration_error=0.3, calibration_error_max=0.5),
        second.assign(blink=0.0, calibration_error=0.7, calibration_error_max=1.5),
    ]
    result = analyse(TEXT, sessions)
    expected = {
        "fixations": ([2, 8], 10),
        "calibration_error": ([0.3, 0.7], 0.5),
        "calibration_error_max": ([0.5, 1.5], 1.5),
        "drift_check": ([None, None], None),
        "blinks": ([3, 0], 3),
        "blink_rate": ([180, 0], 60),
        "off_text": ([50, 0], 10),
        "short": ([50, 0], 10),
        "long": ([50, 0], 10),
        "drift": ([0, 0], 0),
        "doubtful": ([None, None], None),
    }
    found = {n: (values(result.screens[n]), *values(result.quality[n])) for n in expected}
    assert found == expected


def test_the_drift_removed_is_in_lines(example):
    lowered = example.fixations.assign(y=example.fixations["y"] + 20)
    result = analyse(example.words, lowered, lines="auto")
    expected = 20 / np.median(result.trace.layout.blocks.pitch)
    assert result.quality["drift"].mean() == pytest.approx(expected, abs=0.1)


def test_outliers_are_named_and_nothing_is_excluded_by_default():
    result = analyse(TEXT, SIX)
    assert values(result.quality["outliers"]) == [None] * 5 + ["off_text"]
    assert not result.left_out.any()
    assert "No participant, screen or fixation was excluded" in methods.paragraphs(result)[0]


def test_rules_and_hands_exclude_with_reasons_that_add_up():
    result = analyse(TEXT, SIX, exclude_screens=["off_text>50", "off_text above 5"])
    by_hand = Corrections().with_participant("a", True, reason="fell asleep")
    result = Analysis.of(replace(result.study, corrections=by_hand), result.space)
    assert set(result.words["participant"]) == set("bcde")
    assert result.fixations["excluded"].sum() == 40
    assert values(result.quality["reason"]) == ["fell asleep"] + [None] * 5
    assert result.quality["screens_excluded"].tolist() == [2, 0, 0, 0, 0, 2]
    assert methods.exclusions(result.excluded) == (
        "We excluded 1 participant (16.7%): fell asleep. We also excluded 2 screens (16.7%): "
        "off the text above 50%, 1 (8.3%); off the text above 5%, 1 (8.3%)."
    )


def test_a_participant_is_judged_on_all_their_screens_whatever_is_selected():
    result = analyse(TEXT, SIX, exclude_participants="off_text>30")
    assert "f" not in set(result.only(("trial=2",)).visits["participant"])
    assert Analysis.of(result.excerpt(np.array([11])), result.space).left_out.all()


def test_single_fixations_are_counted_by_reason():
    points = fixations((110, 100, 50), (110, 100), (110, 100), (110, 100, 900))
    result = analyse(TEXT, points, short_fixations="drop", long_fixations="drop")
    assert result.fixations["excluded"].tolist() == [1, 0, 0, 1]
    assert result.excluded["percent"].tolist() == [25, 25]


@given(st.floats(0, 1e6), st.sampled_from("<>"))
def test_a_rule_reads_back_as_it_is_written(limit, side):
    rule = ExclusionRule.of(f"drift {side} {limit:.3f}")
    assert ExclusionRule.of(str(rule)) == rule


@pytest.mark.parametrize(
    ("rule", "says"), [("off_text", "in quotes"), ("offtext>3", "Did you mean “off_text”")]
)
def test_a_rule_that_will_not_do_is_refused(rule, says):
    with pytest.raises(replay.InputError, match=says):
        replay.Settings(exclude_screens=(rule,))


def test_a_rule_on_what_was_not_recorded_is_named():
    result = analyse(TEXT, SIX, exclude_participants="calibration_error>0,5°")
    assert "can exclude nothing" in " ".join(checks.problems(result))


def test_the_command_says_what_it_excluded(run, folder, tmp_path):
    status, said, _ = run("analyze", folder, "--exclude-screens", "fixations<12", "--out", tmp_path)
    screens = pd.read_csv(tmp_path / "screens.csv")
    assert status == 0
    assert screens["excluded"].tolist() == (screens["fixations"] < 12).tolist()
    assert f"We excluded {screens['excluded'].sum()} screens" in said


def test_the_report_has_every_part(run, qapp, tmp_path):
    path = tmp_path / "report.pdf"
    options = "--by", "participant", "--exclude-screens", "fixations<8", "--draws", 20
    assert run("report", "--out", path, *options)[0] == 0
    text = text_of(path)
    for expected in (
        "these are not observations",
        "Participants and data quality",
        "fixations below 8",
        "Reading, by participant",
        "Readers stopped sooner where Gap was larger",
        "Settings",
        "discrete-time",
    ):
        assert expected in text


def test_a_report_needs_no_goal_and_shows_users_text_as_typed(qapp, tmp_path):
    names = ["<b>bold</b>", "x" * 900, *(f"p{n}" for n in range(70))]
    result = analyse(TEXT.drop(columns="goal"), [screen(name, "1") for name in names])
    assert replay.report(result, tmp_path / "r.pdf", title="<i>A & B</i>", page_size="Letter") > 2
    text = text_of(tmp_path / "r.pdf")
    assert "<b>bold</b>" in text
    assert "<i>A & B</i>" in text
    assert "p69" in text
    assert "Gap" not in text


def test_a_report_is_a_pdf(analysed, qapp, tmp_path):
    with pytest.raises(replay.InputError, match="End its name with"):
        replay.report(analysed, tmp_path / "report.docx")
    assert not list(tmp_path.iterdir())
