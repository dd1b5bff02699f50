"""How sure a sampled share is."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

Z95 = 1.959964


def wilson(hits: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for a share. It holds up at no hits, all hits and no trials."""
    k, n = np.asarray(hits, float), np.asarray(trials, float)
    centre = (k + Z95**2 / 2) / (n + Z95**2)
    spread = Z95 * np.sqrt(k * (n - k) / np.maximum(n, 1) + Z95**2 / 4) / (n + Z95**2)
    return np.where(k > 0, centre - spread, 0.0), np.where(k < n, centre + spread, 1.0)
