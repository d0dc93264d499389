"""The kinds of array. A shape is stated beside each, as in (visits,) or (ranks, Gap bins)."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]  # NaN where a value is missing
Bools = NDArray[np.bool_]
Numbers = Ints | Floats
