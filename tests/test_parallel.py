"""Working in parts changes no result."""

import pandas as pd
import pytest

import replay
from replay import parallel
from replay.reading.drift import recording


@pytest.mark.parametrize("lines", ["auto", "nearest"])
def test_an_analysis_in_small_parts_is_the_same(example, monkeypatch, lines):
    whole = replay.analyze(example, lines=lines)
    expected = whole.fixations, whole.visits, whole.words
    monkeypatch.setattr(parallel, "_SPAN", 997)
    monkeypatch.setattr(recording, "_BATCH", 1500)
    parts = replay.analyze(example, lines=lines)
    for table, other in zip((parts.fixations, parts.visits, parts.words), expected, strict=True):
        pd.testing.assert_frame_equal(table, other, check_exact=True)
