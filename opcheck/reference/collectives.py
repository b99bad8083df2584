"""Collective communication over a grid of ranks, simulated in one array.

The array's leading axes are the grid, and the rest are one rank's tensor. `group` is the grid axis along which ranks
talk to each other. The other axes count in the whole array, so give them from the end: -1 is each rank's last axis.
"""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array


def all_to_all(x: Array, group: int, split_axis: int, join_axis: int) -> Array:
    """Each rank cuts `split_axis` and sends block i to rank i, which joins what it gets along `join_axis`."""
    split_axis, join_axis = split_axis % x.ndim, join_axis % x.ndim
    # Swapping senders with blocks leaves the senders where the blocks were.
    received = _cut(x, split_axis, x.shape[group]).swapaxes(group, split_axis)
    return _merge_with_next(np.moveaxis(received, split_axis, join_axis), join_axis)


def all_gather(x: Array, group: int, axis: int) -> Array:
    """Each rank gets the group's tensors, joined along `axis`. The result is read-only: a group shares one copy."""
    before_axis = axis % x.ndim - 1
    joined = np.expand_dims(_merge_with_next(np.moveaxis(x, group, before_axis), before_axis), group)
    return np.broadcast_to(joined, (*x.shape[: group + 1], *joined.shape[group + 1 :]))


def reduce_scatter(x: Array, group: int, axis: int) -> Array:
    """The group's tensors are summed, and rank i keeps block i of `axis`."""
    return scatter(x.sum(group, keepdims=True), group, axis, x.shape[group])


def scatter(whole: Array, group: int, axis: int, group_size: int) -> Array:
    """Rank i gets block i of `axis`. `whole` holds one tensor for each group, so its `group` axis has size 1."""
    axis %= whole.ndim
    return _cut(whole, axis, group_size).swapaxes(group, axis).squeeze(axis)


def _cut(x: Array, axis: int, blocks: int) -> Array:
    """Makes two axes of `axis`: which block, and where in it."""
    size = x.shape[axis]
    if size % blocks:
        raise ValueError(f"an axis of size {size} does not split among {blocks} ranks")
    return x.reshape(*x.shape[:axis], blocks, size // blocks, *x.shape[axis + 1 :])


def _merge_with_next(x: Array, axis: int) -> Array:
    return x.reshape(*x.shape[:axis], x.shape[axis] * x.shape[axis + 1], *x.shape[axis + 2 :])
