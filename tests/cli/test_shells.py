"""The command as Windows' shells and pipes meet it."""

import io
import json
import subprocess
import sys

import pytest
from making import fixations

import replay
from replay.cli.main import main
from replay.formats import shell

WORDS = [
    r"C:\R&D\a b",
    "C:\\a b\\",
    "%PATH%",
    "50%",
    "$(x)`",
    'say "a&b"',
    r"a\"b",
    "",
    "a,b;c",
    "^|<>!",
    "it's",
    "é",
]


def test_the_systems_shell_gives_back_the_same_words(tmp_path):
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = shell.join([sys.executable, "show.py", *WORDS])
    line = line.replace(f" {shell.VERBATIM} ", " ")  # which Replay drops, but Python would not
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout) == WORDS


@pytest.mark.parametrize(
    ("word", "line"),
    [
        (r"C:\data\a.asc", r"replay C:\data\a.asc"),
        (r"C:\R&D", r'replay "C:\R&D"'),
        ("page,gap", 'replay "page,gap"'),
        ("$x", 'replay --% "$x"'),
        ("a%PATH%", 'replay --% "a"%"PATH"%'),
        ("a\nb", 'replay "a b"'),
    ],
)
def test_quoting_for_windows(word, line):
    assert shell.join_for_windows(["replay", word]) == line


def test_powershells_mark_is_ignored_when_cmd_passes_it_on(run):
    assert run(shell.VERBATIM, "kantor") == run("kantor")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932"])
@pytest.mark.parametrize("command", ["figure", "kantor", "import", "fit"])
def test_piped_help_loses_no_sign(monkeypatch, encoding, command):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", pipe)
    with pytest.raises(SystemExit):
        main([command, "--help"])
    pipe.seek(0)
    text = pipe.read()
    assert "?" not in text
    assert "\\u" not in text


def test_wildcards_are_expanded_and_brackets_are_not(tmp_path):
    (home := tmp_path / "data [2024]").mkdir()
    for name in ("a.csv", "b.csv", "c.tsv"):
        fixations((110, 100), participant=name[0]).to_csv(home / name, index=False)
    replay.import_files(home / "*.csv", tmp_path / "study")
    assert replay.load(tmp_path / "study").fixations["participant"].tolist() == ["a", "b"]
    with pytest.raises(replay.InputError, match="no file has such a name"):
        replay.import_files(home / "*.asc", tmp_path / "other")
