"""One matmul for each group of rows, as the experts of an MoE layer need, and its weight gradient."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from opcheck.model.errors import InputError
from opcheck.reference.activation.functions import fast_gelu, gelu_tanh, relu, swish
from opcheck.reference.base import Array, BadContents, Outputs, doubt
from opcheck.reference.blocks import steps
from opcheck.reference.matmul.products import (
    a8w4_product,
    antiquantise,
    dequantise,
    mx_product,
    product,
    scaled_by_group,
    upright,
)
from opcheck.reference.matmul.scales import block_scaled, requantise

_ACTIVATIONS: Final[dict[int, Callable[[Array], Array]]] = {1: relu, 2: gelu_tanh, 4: fast_gelu, 5: swish}


@dataclass(frozen=True)
class _Expert:
    weight: Array
    bias: Array | None
    scale: Array | None
    offset: Array | None
    antiquant_scale: Array | None
    antiquant_offset: Array | None

    def apply(self, x: Array, token_scale: Array | None, dtype: str, a8w4: bool) -> Array:
        if self.scale is None or dtype == "int32":
            y = product(x, self._plain_weight())
            return y if self.bias is None else y + self.bias
        if a8w4 and self.bias is not None:
            y = a8w4_product(x, self.weight, self.scale) + self.bias
            if self.offset is not None:
                y += x.sum(-1, keepdims=True) * self.offset
            return dequantise(y, None, token_scale, None)
        if self.scale.ndim == 2:
            return dequantise(scaled_by_group(x, self.weight, self.scale), None, token_scale, None)
        sums, bias = product(x, self.weight), self.bias
        if bias is not None and bias.dtype.kind == "i":
            sums, bias = sums + bias, None
        if dtype == "int8":
            return requantise(sums, self.scale, None, "offset")
        return dequantise(sums, self.scale, token_scale, bias)

    def _plain_weight(self) -> Array:
        if self.antiquant_scale is None:
            return self.weight
        group_size = len(self.weight) // len(np.atleast_2d(self.antiquant_scale))
        return antiquantise(self.weight, self.antiquant_scale, self.antiquant_offset, group_size)


def grouped_matmul(
    x: list[Array],
    weight: list[Array],
    bias: list[Array] | None,
    scale: list[Array] | None,
    offset: list[Array] | None,
    antiquant_scale: list[Array] | None,
    antiquant_offset: list[Array] | None,
    group_list: Array | None,
    per_token_scale: Array | None,
    transpose_weight: bool,
    transpose_x: bool,
    group_list_type: int,
    act_type: int,
    stacked: bool,
    cuts_k: bool,
    one_result: bool,
    paired: bool,
    packed_along_k: bool,
    a8w4: bool,
    has_token_scale: bool,
    Y: str,
    mx: bool = False,
    by_tile: bool = False,
) -> Outputs:
    """yᵢ = act(xᵢ @ weightᵢ + biasᵢ), with each group's scales applied as in the matmuls that have no groups."""
    if cuts_k and len(weight) > 1:
        raise InputError("there is no reference for cutting K among a list of weights")
    if cuts_k and mx:
        assert scale
        assert per_token_scale is not None
        x_scale = per_token_scale if transpose_x else per_token_scale.swapaxes(0, 1)
        columns = upright(x[0], not transpose_x)
        return {"y": [_mx_gradients(columns, x_scale, weight[0], scale[0], _groups(group_list, group_list_type))]}
    if cuts_k:
        rows = upright(x[0], transpose_x)
        return {"y": [np.stack([rows[:, k] @ weight[0][k] for _, k in _groups(group_list, group_list_type)])]}

    def run(index: int, rows: Array, token_scale: Array | None = None) -> Array:
        def of(tensors: Sequence[Array] | None) -> Array | None:
            return None if not tensors or not tensors[0].size else tensors[0][index] if stacked else tensors[index]

        if mx:
            assert scale
            assert token_scale is not None
            y = mx_product(rows, token_scale, False, weight[0][index], scale[0][index], transpose_weight)
            return y if (shift := of(bias)) is None else y + shift
        matrix = upright(weight[0][index] if stacked else weight[index], transpose_weight, packed_along_k)
        if by_tile and scale and token_scale is not None:
            tiles = upright(scale[0][index], transpose_weight)
            return product(block_scaled(rows, token_scale), block_scaled(matrix, tiles))
        expert = _Expert(matrix, of(bias), of(scale), of(offset), of(antiquant_scale), of(antiquant_offset))
        y = expert.apply(rows, token_scale, Y, a8w4)
        return _ACTIVATIONS[act_type](y.astype(np.float32, copy=False)) if act_type else y

    if paired:
        results = [run(index, rows) for index, rows in steps(list(enumerate(x)))]
        return {"y": [np.concatenate(results)] if one_result else results}
    groups = _groups(group_list, group_list_type)
    token_scale = per_token_scale if has_token_scale else None
    results = [run(index, x[0][m], None if token_scale is None else token_scale[m]) for index, m in steps(groups)]
    if unused := len(x[0]) - groups[-1][1].stop:
        doubt("group_list", f"no group takes the last {unused} rows of x; the chip leaves theirs unwritten, not zero")
        results.append(np.zeros((unused, results[0].shape[1]), results[0].dtype))
    if not one_result:
        return {"y": results}
    return {"y": [np.concatenate(results)], "y.unwritten": [np.arange(len(x[0]))[:, None] >= groups[-1][1].stop]}


def sparse_group_list(shape: tuple[int, ...], rng: np.random.Generator, dealt: int) -> Array:
    """Pairs of a group's index and size, with the empty groups last."""
    sizes = rng.multinomial(dealt, np.full(shape[0], 1 / shape[0]))
    order = np.argsort(sizes == 0, kind="stable")
    return np.stack([order, sizes[order]], axis=1)


def _mx_gradients(x: Array, x_scale: Array, weight: Array, scale: Array, groups: list[tuple[int, slice]]) -> Array:
    """xᵢᵀ @ weightᵢ for each group's share of K. Group i's scales start at pair `start // 64 + i`."""
    results = []
    for index, k in groups:
        first = k.start // 64 + index
        pairs = slice(first, first - (k.start - k.stop) // 64)
        results.append(mx_product(x[k], x_scale[pairs], True, weight[k], scale[pairs], False))
    return np.stack(results)


def _groups(group_list: Array | None, group_list_type: int) -> list[tuple[int, slice]]:
    """Each group's index and its share of the axis that is cut."""
    assert group_list is not None
    indices = group_list[:, 0] if group_list_type == 2 else np.arange(len(group_list))
    if (wrong := np.flatnonzero((indices < 0) | (indices >= len(indices)))).size:
        message = f"group_list[{wrong[0]}, 0] is {indices[wrong[0]]}, but there are {len(indices)} groups"
        raise BadContents("group_list", message, "put each group's index first and its size second")
    ends = group_list if group_list_type == 0 else np.cumsum(group_list.reshape(len(indices), -1)[:, -1])
    return [(int(i), slice(int(a), int(b))) for i, a, b in zip(indices, [0, *ends[:-1]], ends, strict=True)]
