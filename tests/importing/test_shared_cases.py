"""Small files of the kinds that other labs have published, each with its right result."""

import json
from pathlib import Path

import pandas as pd
import pytest
from making import copy_folder

CASES = Path(__file__).resolve().parents[3] / "shared" / "data" / "cases"
NAMES = sorted(path.parent.name for path in CASES.glob("*/case.json")) or ["none"]


def observed(name, expected, said):
    def table(path):
        return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype={"word": str})

    fixations, words = table("results/fixations.csv"), table("results/words.csv")
    match name:
        case "participants":
            return fixations["participant"].nunique()
        case "trials":
            return len(fixations[["participant", "trial"]].drop_duplicates())
        case "fixations" | "visits":
            return len(table(f"results/{name}.csv"))
        case "word_rows":
            return len(words)
        case "x":
            return pytest.approx(fixations["x"].tolist(), abs=0.5)
        case "first_x":
            return fixations["x"].tolist()[: len(expected)]
        case "total_time":
            return words["total_time"].fillna(0).tolist()
        case "words" | "first_words":
            return words["word"].tolist()[: len(expected) if name == "first_words" else None]
        case "goals":
            stimuli = table("study/stimuli/words.csv")
            return stimuli.get("goal", pd.Series()).dropna().unique().tolist()
        case "duration_sum":
            return fixations["duration"].sum()
        case "right_lines":
            return min(expected, (fixations["line"] == fixations["true_line"]).mean())
        case "says":
            return expected if expected in said else said


@pytest.mark.filterwarnings("default::replay.StudyWarning")
@pytest.mark.parametrize("name", NAMES)
def test_a_case_is_right_or_refused(data, name, tmp_path, monkeypatch, run):
    monkeypatch.chdir(copy_folder(CASES / name, tmp_path / name))
    case, said = json.loads(Path("case.json").read_text("utf-8")), ""
    commands = [["import", *case["import"], "--out", "study"]] if "import" in case else []
    for command in [*commands, ["analyze", "study", "--out", "results"]]:
        status, out, err = run(*command)
        said += out + err
        if status == 2 and case.get("may_refuse"):
            assert not Path(command[-1]).exists()
            return
        assert status == 0, err
    assert "expect" in case, "only a refusal is right"
    for what, expected in case["expect"].items():
        assert observed(what, expected, said) == expected, what
