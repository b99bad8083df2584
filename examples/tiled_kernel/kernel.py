"""A tiled RMS norm with a planted bug. Run this file to see opcheck catch it and say where it is."""

import numpy as np

from opcheck import assert_close

TILE = 64
EPSILON = 1e-6


def rms_norm_kernel(x, gamma, *, fixed=False):
    """Writes the output a tile of columns at a time, as a vector core would."""
    columns = x.shape[-1]
    rstd = 1 / np.sqrt(np.mean(np.square(x, dtype=np.float32), -1, keepdims=True) + EPSILON)
    y = np.zeros_like(x)
    tiles = -(-columns // TILE) if fixed else columns // TILE  # The bug: rounding down drops a partial last tile.
    for tile in range(tiles):
        part = np.s_[..., tile * TILE : (tile + 1) * TILE]
        y[part] = x[part] * rstd * gamma[part]
    return y


def check(columns, *, fixed=False):
    random = np.random.default_rng(0)
    x = random.normal(size=(4, 8, columns)).astype(np.float16)
    gamma = random.uniform(0.5, 1.5, columns).astype(np.float16)
    wide = x.astype(np.float64)
    golden = wide / np.sqrt(np.mean(wide**2, -1, keepdims=True) + EPSILON) * gamma
    assert_close(rms_norm_kernel(x, gamma, fixed=fixed), golden)


if __name__ == "__main__":
    for columns in (256, 200):
        try:
            check(columns)
        except AssertionError as report:
            print(f"{columns} columns:\n{report}")
        else:
            print(f"{columns} columns: passes")
