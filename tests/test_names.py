"""One name for each thing in the source."""

import re
from collections import Counter
from pathlib import Path

SOURCES = [p for p in (Path(__file__).parents[1] / "replay").rglob("*.py") if p.stem != "__init__"]


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_modules_share_a_name():
    assert repeated(path.name for path in SOURCES) == []


def test_no_two_public_classes_share_a_name():
    texts = (path.read_text("utf-8") for path in SOURCES)
    assert repeated(n for text in texts for n in re.findall(r"(?m)^class ([A-Z]\w*)", text)) == []
