"""The manual's commands and code run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES[1:] if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, run, qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(code, {})
            assert capsys.readouterr().out
        for line in code.splitlines() if language == "sh" else ():
            assert run(*shlex.split(line)[1:])[::2] == (0, ""), line


def test_links_and_their_headings_exist():
    links = [
        (page, *link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 20
    for page, name, heading in links:
        target = page.parent / name if name else page
        assert target.exists(), (page.name, name)
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w-]", "", t.lower().replace(" ", "-")) for t in titles]


def test_every_key_is_in_the_manual(window):
    listed = set(re.split(r"[\s,|]+", (ROOT / "docs" / "window.md").read_text("utf-8")))
    keys = {action.shortcut().toString() for action in window.menus.actions.values()}
    assert {key for key in keys - listed if key and not key[-1].isdigit()} == set()
