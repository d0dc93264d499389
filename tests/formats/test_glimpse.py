"""A large study's beginning is shown while the rest is read."""

import gzip

import pandas as pd
import pytest
from making import write

from replay.formats.studies import glimpse


@pytest.fixture
def large(tmp_path, example, monkeypatch):
    monkeypatch.setattr(glimpse, "LARGE", 0)
    return write(tmp_path / "study", example.words, example.fixations)


def test_a_small_study_has_none(folder):
    assert glimpse.of(folder) is None


def test_it_holds_whole_screens_from_the_beginning(large, example):
    found = glimpse.of(large)
    size = len(found.fixations)
    assert 0 < size < len(example.fixations)
    assert size in example.tables.presentations.offsets
    columns = ["screen", "x", "y"]
    pd.testing.assert_frame_equal(found.fixations[columns], example.fixations[columns][:size])


@pytest.mark.parametrize(
    "content", [b"", b"\0\xff" * 200_000, gzip.compress(b"a,b\n"), b"a,b\n1,2\n"], ids=range(4)
)
def test_an_odd_beginning_gives_none(large, content):
    (large / "sessions" / "table.csv").write_bytes(content)
    assert glimpse.of(large) is None
