"""Real studies, spoilt in four ways, are refused with advice that mends them. Sound ones pass."""

import re
import shlex
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import write

import replay
from replay.analysis import misfits
from replay.formats.studies import study_folder
from replay.reading.gaze_fit import Mend, misfit
from replay.reading.gaze_sample import GazeSample
from replay.study.tables import Tables

STUDIES = "carr culemann gazere grenoble haskins onestop oz two-lines webqa-control webqa-seek"
KEYS = ["participant", "trial", "screen"]


@cache
def real(folder):
    return study_folder.load(folder).tables


def shuffled(fixations):
    shown = fixations.groupby(KEYS, sort=False)
    screens = np.random.default_rng(1).permutation(shown["screen"].first().to_numpy())
    return fixations.assign(screen=pd.array(screens[shown.ngroup()], dtype="str"))


SPOILT = {
    "shuffled": (shuffled, "other texts"),
    "upwards": (lambda f: f.assign(y=1080 - f.y), "upwards"),
    "0.8": (lambda f: f.assign(x=0.8 * f.x, y=0.8 * f.y), "scale"),
    "half": (lambda f: f.assign(x=f.x / 2, y=f.y / 2), "scale"),
    "centred": (lambda f: f.assign(x=f.x - 960, y=540 - f.y), "origin"),
}


def judged(words, fixations):
    tables = Tables(words, fixations.reset_index(drop=True))
    return misfit(GazeSample.of(tables, np.ones(len(tables.presentations), bool)))


@pytest.mark.parametrize("name", STUDIES.split())
@pytest.mark.parametrize("way", SPOILT)
def test_a_spoilt_study_is_found_and_its_mend_fits(data, name, way):
    if (name, way) == ("grenoble", "shuffled"):
        pytest.skip("its two texts have one shape, and neither was read to the end")
    tables, (spoil, kind) = real(data / "studies" / name), SPOILT[way]
    found = judged(tables.words, spoilt := spoil(tables.fixations))
    assert found.kind == kind
    if found.mend:
        x, y = found.mend.apply(spoilt.x, spoilt.y)
        assert judged(tables.words, spoilt.assign(x=x, y=y)) is None


@pytest.mark.parametrize("name", STUDIES.split())
@pytest.mark.parametrize("share", [1, 0.7, 0.4, 0.15])
def test_a_sound_study_passes_whole_and_cut_short(data, name, share):
    tables = real(data / "studies" / name)
    shown = tables.fixations.groupby(KEYS)
    kept = shown.cumcount() < share * shown["x"].transform("size")
    cut = Tables(tables.words, tables.fixations[kept].reset_index(drop=True))
    assert misfits.problem(cut, np.ones(len(cut.presentations), bool)) == ""


@pytest.mark.parametrize("way", ["upwards", "0.8", "half", "centred"])
def test_the_advice_of_a_refusal_works(tmp_path, example, run, way):
    few = example.tables.only(example.select(trial="01"))
    write(tmp_path / "raw", few.words, SPOILT[way][0](few.fixations))
    command = ["import", *(tmp_path / "raw").glob("*/*.csv"), "--out", tmp_path / "study"]
    status, _, said = run(*command)
    assert status == 2
    assert not (tmp_path / "study").exists()
    assert run(*command, *shlex.split(re.search("Import with (.*?), which", said)[1]))[0] == 0
    mended = replay.load(tmp_path / "study").fixations[["x", "y"]].to_numpy()
    assert mended == pytest.approx(few.fixations[["x", "y"]].to_numpy(), abs=0.01)


def test_a_user_who_knows_better_can_say_so_and_check_still_names_it(tmp_path, example, run):
    few = example.tables.only(example.select(trial="01"))
    files = list(write(tmp_path / "raw", few.words, SPOILT["half"][0](few.fixations)).glob("*/*"))
    log = replay.import_files(files, tmp_path / "study", trust_gaze=True).log
    assert "Imported on trust" in log.problems[0]
    with pytest.warns(replay.StudyWarning) as said:
        replay.analyze(replay.load(tmp_path / "study"))
    assert "--gaze-scale 2" in str(said[0].message)


def test_one_readers_misfit_is_named_but_refuses_nothing(example):
    fixations = example.fixations
    odd = fixations.participant == (name := fixations.participant.iloc[-1])
    tables = Tables(example.words, fixations.assign(y=fixations.y.where(~odd, 800 - fixations.y)))
    assert judged(tables.words, tables.fixations) is None
    everything = np.ones(len(tables.presentations), bool)
    assert f"participants “{name}” does not fit" in misfits.problem(tables, everything)


MENDS = st.builds(
    Mend, st.sampled_from([0, 768, 1080]), st.sampled_from([0.5, 1, 1.25]), st.just((-40, 12))
)


@given(MENDS, MENDS)
def test_two_mends_make_one(first, second):
    points = np.array([0.0, 300]), np.array([17.0, 900])
    both = np.array(first.then(second).apply(*points))
    assert both == pytest.approx(np.array(second.apply(*first.apply(*points))), abs=0.02)
