"""A tiled RMS norm with a planted bug, and the same without it."""

import numpy as np

TILE = 256


def rms_norm(x, gamma, epsilon, *, mended=False):
    """Sums each row's squares a tile at a time, as a vector core would."""
    rows = x.astype(np.float32).reshape(-1, gamma.size)
    tile = min(TILE, gamma.size)
    tiles = -(-gamma.size // tile) if mended else gamma.size // tile  # The bug: this drops a partial last tile.
    total = sum(np.square(rows[:, at * tile : (at + 1) * tile]).sum(1, keepdims=True) for at in range(tiles))
    rstd = 1 / np.sqrt(total / gamma.size + epsilon)
    y = rows * rstd * gamma.astype(np.float32).ravel()
    return y.astype(x.dtype).reshape(x.shape), rstd.reshape(x.shape[: x.ndim - gamma.ndim] + (1,) * gamma.ndim)


def mended_rms_norm(x, gamma, epsilon):
    return rms_norm(x, gamma, epsilon, mended=True)
