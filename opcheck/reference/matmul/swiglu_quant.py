"""The experts' quantised gate and up projections, their SwiGLU, and its quantisation."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, Outputs, sigmoid
from opcheck.reference.blocks import steps
from opcheck.reference.matmul.products import A8W4_SHIFT, a8w4_product, dequantise, product, scaled_by_group
from opcheck.reference.matmul.scales import as_float
from opcheck.reference.quantisation import quantise_rows
from opcheck.tensors.arrays import widen
from opcheck.tensors.tiles import from_tiles


def grouped_matmul_swiglu_quant(
    x: Array,
    weight: Array,
    weight_scale: Array,
    x_scale: Array,
    weight_assistance_matrix: Array | None,
    group_list: Array,
    w4: bool,
    limited: float = 0.0,
) -> Outputs:
    """y · y_scale = silu(gate) · up, where (gate, up) = x @ weight · weight_scale · x_scale for each expert's rows."""
    y, y_scale = np.zeros((len(x), weight_scale.shape[-1] // 2), np.float32), np.zeros(len(x), np.float32)
    ends = [0, *group_list.tolist()]
    for expert in steps(np.flatnonzero(np.diff(ends)).tolist()):
        rows, matrix = slice(ends[expert], ends[expert + 1]), _untiled(weight[expert])
        if w4 and weight_assistance_matrix is not None:
            sums = a8w4_product(x[rows], matrix, weight_scale[expert])
            both = dequantise(sums + weight_assistance_matrix[expert], None, x_scale[rows], None)
        else:
            both = dequantise(product(x[rows], matrix), weight_scale[expert], x_scale[rows], None)
        gate, up = np.split(both, 2, -1)
        if limited:
            gate, up = np.minimum(gate, limited), up.clip(-limited, limited)
        y[rows], y_scale[rows] = quantise_rows(gate * sigmoid(gate) * up, "int8")
    left = np.arange(len(x)) >= ends[-1]
    return {"y": y, "y.unwritten": left[:, None], "y_scale": y_scale, "y_scale.unwritten": left}


def typical_scale(shape: tuple[int, ...], rng: np.random.Generator, K: int, w4: bool) -> Array:
    """Scales that bring the gate to about 1, where silu bends."""
    scale = (rng.uniform(0.5, 1.5, shape) / (4.6 if w4 else 74) / max(K, 1) ** 0.5).astype(np.float32)
    # The chip reads only 10 bits of a packed scale's mantissa.
    return as_float(scale.view(np.uint32)).view(np.uint32) if w4 else scale


def assistance_matrix(shape: tuple[int, ...], weight: Array, weight_scale: Array, w4: bool) -> Array:
    """What makes up for the shift of x."""
    if not w4 or not weight.size:
        return np.zeros(shape)
    shift = np.full((1, _untiled(weight[0]).shape[0]), A8W4_SHIFT, np.float32)
    pairs = zip(widen(weight), weight_scale, strict=True)
    return np.concatenate([scaled_by_group(shift, _untiled(matrix), scale) for matrix, scale in pairs])


def _untiled(matrix: Array) -> Array:
    """[K, N] from that, or from NZ's [N / width, K / 16, 16, width]."""
    if matrix.ndim == 2:
        return matrix
    across, down, height, width = matrix.shape
    return from_tiles(matrix, (down * height, across * width))
