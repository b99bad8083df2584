"""Random lengths with a given sum, for `gen`."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array


def shared_out(total: int, least: Array, rng: np.random.Generator, most: int | None = None) -> Array:
    """Uneven numbers that add up to `total`, none over `most`, and each at least its `least` if that can be."""
    if not len(least):
        return least
    least = np.diff(np.minimum(least.cumsum(), total), prepend=0)
    shares: Array = least + rng.multinomial(total - least.sum(), rng.dirichlet(np.full(len(least), 4)))
    if most is not None:
        shares = np.minimum(shares, most)
        shares += np.diff(np.minimum((most - shares).cumsum(), total - shares.sum()), prepend=0)
    return shares
