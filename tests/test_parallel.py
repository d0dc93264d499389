"""Working in parts changes no result."""

import pandas as pd
import pytest
from threadpoolctl import threadpool_info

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


def test_numpy_gets_its_threads_back_after_jobs_that_overlap():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    usual = threads()
    first, second = (parallel.serial_matrix_products() for _ in range(2))
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert threads() <= {1}
    assert threads() == usual
