"""How a simulated kernel is declared, and the arithmetic of a chip: float32, tiles, and approximate functions.

A kernel is a function of an operator's arguments and of `how`, which picks one of its right or wrong versions.
"""

from typing import NamedTuple

import numpy as np

SUBJECTS = []
TILE = 64


class Subject(NamedTuple):
    op: str
    kernel: object
    call: str
    """A whole call, with sizes like a model's."""
    pins: str
    """What the kernel needs of a sampled call."""
    right: tuple
    wrong: tuple

    def __str__(self):
        return self.kernel.__name__


def simulates(op, call, *, pins="", right=("plain",), wrong):
    def register(kernel):
        SUBJECTS.append(Subject(op, kernel, call, pins, tuple(right), tuple(wrong)))
        return kernel

    return register


def wide(x):
    return None if x is None else x.astype(np.float32)


def through(x, dtype):
    """Stored in a narrow buffer, and read back."""
    return x.astype(dtype).astype(np.float32)


def tiled_sum(x, axis=-1, dtype=np.float32, *, drops_tail=False):
    """Each tile's sum is added to one accumulator, in order. The axis is kept."""
    x = np.moveaxis(x, axis, -1)
    whole = x.shape[-1] // TILE * TILE
    parts = x[..., :whole].reshape(*x.shape[:-1], -1, TILE).sum(-1)
    if not (drops_tail and whole):
        parts = np.concatenate([parts, x[..., whole:].sum(-1, keepdims=True)], -1)
    return np.moveaxis(wide(np.add.accumulate(parts.astype(dtype), -1)[..., -1:]), -1, axis)


def tiled_product(a, b, dtype=np.float32, *, drops_tail=False):
    """a @ b, as the cube unit adds up slabs of the inner axis."""
    inner = a.shape[-1]
    step = 256 if dtype == np.float32 and not drops_tail else 16
    total = 0
    for start in range(0, inner // step * step if drops_tail and inner > step else inner, step):
        total = through(total + a[..., start : start + step] @ b[..., start : start + step, :], dtype)
    return total


def approximately(x):
    """As the vector unit gives exp, sqrt or a reciprocal: to within a few units of float32's last place."""
    return x * (1 + np.float32(2**-21) * np.sin(np.arange(x.size, dtype=np.float32)).reshape(x.shape))


def exp(x):
    return approximately(np.exp(x))


def sigmoid(x):
    return approximately(1 / (1 + exp(-x)))


def without_tail(y, axis=-1, tile=16):
    """What lies past the last whole tile is never written. With no such tail, the last tile is not."""
    y = y.copy()
    np.moveaxis(y, axis, 0)[(y.shape[axis] - 1) // tile * tile :] = 0
    return y


def to_int8(x, how=""):
    rounding = {"floor": np.floor, "truncates": np.trunc, "ceil": np.ceil}.get(how, np.rint)
    return (rounding(x).astype(np.int32) if how == "wraps" else rounding(x).clip(-128, 127)).astype(np.int8)
