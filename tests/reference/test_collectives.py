import itertools

import numpy as np
import pytest

from opcheck.reference.collectives import all_gather, all_to_all, reduce_scatter

GRID = (2, 3)
X = np.arange(2 * 3 * 6 * 12 * 6).reshape(*GRID, 6, 12, 6)
AXES = (-3, -2, -1)


def each_rank(group):
    """A rank, and the tensors of its group in order."""
    for rank in np.ndindex(GRID):
        yield rank, [X[peer] for peer in np.ndindex(GRID) if peer[1 - group] == rank[1 - group]]


@pytest.mark.parametrize(("group", "split_axis", "join_axis"), list(itertools.product((0, 1), AXES, AXES)))
def test_all_to_all_sends_block_i_to_rank_i(group, split_axis, join_axis):
    result = all_to_all(X, group, split_axis, join_axis)
    for rank, tensors in each_rank(group):
        received = [np.split(tensor, len(tensors), split_axis)[rank[group]] for tensor in tensors]
        np.testing.assert_array_equal(result[rank], np.concatenate(received, join_axis))


@pytest.mark.parametrize(("group", "axis"), list(itertools.product((0, 1), AXES)))
def test_all_gather_joins_the_group(group, axis):
    result = all_gather(X, group, axis)
    for rank, tensors in each_rank(group):
        np.testing.assert_array_equal(result[rank], np.concatenate(tensors, axis))


@pytest.mark.parametrize(("group", "axis"), list(itertools.product((0, 1), AXES)))
def test_reduce_scatter_cuts_the_sum(group, axis):
    result = reduce_scatter(X, group, axis)
    for rank, tensors in each_rank(group):
        np.testing.assert_array_equal(result[rank], np.split(sum(tensors), len(tensors), axis)[rank[group]])


def test_all_gather_keeps_one_copy_for_a_group():
    result = all_gather(X, 1, -1)
    assert np.shares_memory(result[0, 0], result[0, 2])


def test_uneven_split_is_refused():
    with pytest.raises(ValueError, match="size 4 does not split among 3 ranks"):
        reduce_scatter(np.zeros((3, 4)), 0, -1)
