"""The leading right singular vectors of a large sparse matrix, by block Lanczos.

SciPy's solvers take one vector at a time, which leaves the processor waiting on memory and cannot
report progress or be cancelled. Blocks converge to the same subspace several times sooner.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from scipy import linalg

from replay.arrays import Floats
from replay.progress import Progress

_BLOCK = 16
_TOLERANCE = 1e-3  # of each eigenvalue, in its vector's residual
_DENSE = 2000  # columns, up to which the direct solution is quicker


def leading_vectors(matrix: Any, count: int, seed: int, progress: Progress) -> Floats:
    """(columns, count) a sparse CSR matrix's leading right singular vectors, largest first."""
    size = matrix.shape[1]
    if size <= max(_DENSE, 6 * count):
        found = linalg.eigh(
            (matrix.T @ matrix).toarray().astype(float), subset_by_index=(size - count, size - 1)
        )[1]
        return np.asarray(found[:, ::-1], np.float32)
    edges = np.searchsorted(
        matrix.indptr, np.linspace(0, matrix.nnz, min(os.cpu_count() or 1, 8) + 1)
    )
    slabs = [matrix[a:b] for a, b in pairwise(edges)]
    most = min(8 * count + 400, size) // _BLOCK * _BLOCK
    basis, projected = np.empty((most, size), np.float32), np.zeros((most, most))
    noise = np.random.default_rng(seed).standard_normal((size, _BLOCK), np.float32)
    block = linalg.qr(noise, mode="economic")[0]
    with ThreadPoolExecutor(len(slabs)) as pool:
        for end in range(_BLOCK, most + 1, _BLOCK):
            progress(min(end / (4.5 * count + 100), 0.99), "Finding dimensions")
            new = slice(end - _BLOCK, end)
            basis[new], block = block.T, np.ascontiguousarray(block)
            image = reduce(
                np.add, pool.map(lambda slab, b: slab.T @ (slab @ b), slabs, repeat(block))
            ).T
            # The last two blocks hold nearly all of it; the rest is rounding, taken out after.
            for rows in (slice(max(0, end - 2 * _BLOCK), end), slice(end)):
                overlap = image @ basis[rows].T
                image -= overlap @ basis[rows]
                projected[new, rows] += overlap
            block, link = linalg.qr(image.T, mode="economic", check_finite=False)
            if end == most or (end >= 2.5 * count and end % (6 * _BLOCK) == 0):
                values, ritz = linalg.eigh(
                    projected[:end, :end], subset_by_index=(end - count, end - 1)
                )
                if (np.linalg.norm(link @ ritz[new], axis=0) <= _TOLERANCE * abs(values)).all():
                    break
    # In place, as the basis takes most of the memory.
    turn = ritz[:, ::-1].T.astype(np.float32)
    for start in range(0, size, 4096):
        basis[:count, start : start + 4096] = turn @ basis[:end, start : start + 4096]
    basis.resize((count, size), refcheck=False)
    return basis.T
