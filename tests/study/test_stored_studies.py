"""stored/ has a study and its results just as Replay 0.1.0 wrote them."""

import json
from pathlib import Path

import pytest
from making import copy_folder, values

import replay
from replay.formats.studies import study_file
from replay.study.corrections import TrialNote


@pytest.fixture(params=["as stored", "saved again"])
def stored(request, tmp_path):
    folder = copy_folder(Path(__file__).parent / "stored" / "0.1.0", tmp_path / "study")
    before = (folder / "replay.json").read_bytes()
    study = replay.load(folder)
    assert (folder / "replay.json").read_bytes() == before
    if request.param == "saved again":
        study_file.write(folder, study_file.Saved.of(study))
        assert json.loads((folder / "replay.json").read_bytes())["version"] == study_file.VERSION
    return replay.load(folder), json.loads(before)


def test_every_setting_is_kept(stored):
    study, file = stored
    assert file["settings"].items() <= json.loads(study_file.to_json(study.settings)).items()


def test_the_note_is_kept(stored):
    zoe = stored[0].fixations["participant"].iloc[-1]
    assert stored[0].corrections.notes == (TrialNote(zoe, "01", True, "é <b>\nsecond line"),)


def test_corrections_and_exclusions_give_what_they_gave_then(stored):
    fixations = replay.analyze(stored[0]).fixations
    assert values(fixations["line"]) == [None] * 5 + [2, 1, None]
    assert fixations["excluded"].tolist() == [1] * 5 + [0, 0, 1]


def test_its_results_are_never_overwritten(stored):
    folder = stored[0].folder / "results"
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(replay.InputError, match="choose another folder"):
        replay.save_tables(replay.analyze(stored[0], rank="fixations"), folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
