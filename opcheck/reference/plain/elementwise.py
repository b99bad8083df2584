"""Functions of each element."""

from __future__ import annotations

import ml_dtypes
import numpy as np

from opcheck.model.dtype import is_float
from opcheck.reference.base import Array, Outputs, doubt
from opcheck.reference.quantisation.quantisers import e1m2_codes
from opcheck.tensors.arrays import is_integer, numpy_dtype, pack_nibbles, round_to, widen


def add(x1: Array, x2: Array, alpha: float) -> Outputs:
    """y = x1 + α · x2. Integers wrap around."""
    return {"y": x1 + _scaled(x2, alpha, like=x1)}


def sub(x1: Array, x2: Array, alpha: float) -> Outputs:
    """y = x1 − α · x2. Booleans give true where they differ."""
    scaled = _scaled(x2, alpha, like=x1)
    if x1.dtype == scaled.dtype == bool:
        return {"y": x1 ^ scaled}
    return {"y": np.subtract(x1, scaled, dtype=np.result_type(x1, scaled))}


def _scaled(x: Array, alpha: float, like: Array) -> Array:
    if alpha == 1:
        return x
    common = np.result_type(x, like)
    return np.asarray(x * (alpha if common.kind in "fc" else np.array(int(alpha)).astype(common)))


def mul(x1: Array, x2: Array) -> Outputs:
    return {"y": x1 * x2}


def real_div(x1: Array, x2: Array) -> Outputs:
    return {"y": x1 / x2}


def exp(x: Array, base: float, scale: float, shift: float) -> Outputs:
    """y = base^(scale · x + shift), with a base of −1 standing for e."""
    power = _floating(x) if (scale, shift) == (1, 0) else scale * _floating(x) + shift
    return {"y": np.exp(power) if base == -1 else base**power}


def cos(x: Array) -> Outputs:
    return {"y": np.cos(_floating(x))}


def sin(x: Array) -> Outputs:
    return {"y": np.sin(_floating(x))}


def _floating(x: Array) -> Array:
    """NumPy would compute on small integers in float16."""
    return x if x.dtype.kind in "fc" else x.astype(np.float64)


def cast(x: Array, T: str, dst_type: str, packs: bool = False) -> Outputs:
    """The runner rounds to the output's dtype; here is only what differs from rounding."""
    if dst_type == "bool":
        return {"y": widen(x) != 0}
    real = x if "complex" in dst_type or "complex" not in T else x.real
    if packs and dst_type == "float4_e1m2":
        return {"y": pack_nibbles(e1m2_codes(widen(real)))}
    drops_fraction = is_integer(dst_type) and (is_float(T) or "complex" in T)
    y = np.trunc(widen(real)) if drops_fraction else real
    beyond = _beyond_range(y, dst_type) if drops_fraction else None
    if packs:
        return {"y": pack_nibbles(round_to(y, dst_type).view(np.uint8))}
    return {"y": y, "y.unwritten": beyond}


def _beyond_range(whole: Array, dtype: str) -> Array:
    """Chips differ on these: some saturate, and some wrap around."""
    limits = ml_dtypes.iinfo(numpy_dtype(dtype))  # type: ignore[no-untyped-call]
    beyond: Array = ~((whole >= float(limits.min)) & (whole < float(limits.max + 1)))
    if beyond.any():
        doubt("x", f"x holds {whole.flat[beyond.argmax()]:g}, which {dtype} can't; its result is not defined")
    return beyond
