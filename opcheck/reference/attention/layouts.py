"""Any layout to [B, N, S, D] and back. A layout's name spells its axes: H is N·D, and T is S with no batch."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array


def input_and_output(layout: str) -> tuple[str, str]:
    """`X_Y` reads X and writes Y."""
    reads, _, writes = layout.partition("_")
    return reads, writes or reads


def is_packed(layout: str) -> bool:
    """Whether the sequences lie end to end on one axis."""
    return "T" in layout


def to_bnsd(x: Array, layout: str, heads: int) -> Array:
    """A view of `x` as [B, N, S, D]."""
    if "H" in layout:
        x = x.reshape(*x.shape[:-1], heads, x.shape[-1] // heads)
    if "B" not in layout:
        x = x[None]
    return x.transpose([_axes(layout).index(axis) for axis in "BNSD"])


def from_bnsd(x: Array, layout: str) -> Array:
    x = x.transpose(["BNSD".index(axis) for axis in _axes(layout)])
    if "B" not in layout:
        x = x[0]
    if "H" in layout:
        x = x.reshape(*x.shape[:-2], x.shape[-2] * x.shape[-1])
    return x


def _axes(layout: str) -> str:
    axes = layout.replace("H", "ND").replace("T", "S")
    return axes if "B" in axes else "B" + axes


def rows_in_layout(rows: Array, shape: tuple[int, ...], layout: str) -> Array | None:
    """Marks of rows, [B, N, S, 1], for a tensor that has `shape` in BNSD. None if no row is marked."""
    return from_bnsd(np.broadcast_to(rows, shape), layout) if rows.any() else None
