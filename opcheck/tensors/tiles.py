"""FRACTAL_NZ, in which the chip stores a matrix [..., M, N] as padded tiles: [..., N / n0, M / 16, 16, n0]."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.model.dtype import BITS
from opcheck.tensors.arrays import Array, dtype_of

_TILE_ROWS: Final = 16
_BITS_IN_A_TILE_ROW: Final = 256


def tiled_shape(shape: tuple[int, ...], dtype: str) -> tuple[int, ...]:
    *batch, rows, columns = (1,) * (2 - len(shape)) + shape
    width = _BITS_IN_A_TILE_ROW // BITS[dtype]
    return (*batch, -(-columns // width), -(-rows // _TILE_ROWS), _TILE_ROWS, width)


def to_tiles(array: Array) -> Array:
    *batch, across, down, height, width = shape = tiled_shape(array.shape, dtype_of(array))
    matrices = np.atleast_2d(array)
    padded = np.zeros((*batch, down * height, across * width), array.dtype)
    padded[..., : matrices.shape[-2], : matrices.shape[-1]] = matrices
    return np.ascontiguousarray(padded.reshape(*batch, down * height, across, width).swapaxes(-2, -3)).reshape(shape)


def from_tiles(tiles: Array, shape: tuple[int, ...]) -> Array:
    *batch, across, down, height, width = tiles.shape
    rows, columns = (1, 1, *shape)[-2:]
    padded = tiles.reshape(*batch, across, down * height, width).swapaxes(-2, -3)
    return padded.reshape(*batch, down * height, across * width)[..., :rows, :columns].reshape(shape)
