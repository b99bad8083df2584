import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcheck.reference.attention import core
from opcheck.reference.attention.layouts import from_bnsd, to_bnsd
from opcheck.reference.attention.masks import Band, Visibility, is_compressed_mask
from opcheck.reference.blocks import in_parallel, progress_listener, slices, steps


def plain_loop(query, key, value, sees, bias):
    heads, rows, _ = query.shape
    out, lse = np.zeros((heads, rows, value.shape[-1])), np.full((heads, rows, 1), np.inf)
    for n, i in np.ndindex(heads, rows):
        h = n // (heads // len(key))
        weights = {j: math.exp(query[n, i] @ key[h, j] + bias[n, i, j]) for j in range(key.shape[1]) if sees(i, j)}
        if weights:
            out[n, i] = sum(weight * value[h, j] for j, weight in weights.items()) / sum(weights.values())
            lse[n, i] = math.log(sum(weights.values()))
    return out, lse


@given(
    kv_heads=st.integers(1, 3),
    group=st.integers(1, 3),
    rows=st.integers(0, 9),
    keys=st.integers(0, 11),
    first=st.integers(-12, 4),
    width=st.integers(0, 20),
    hidden_share=st.sampled_from([None, 0.3, 0.9]),
    tile_rows=st.sampled_from([1, 4, 256]),
)
def test_tiles_agree_with_a_plain_loop(kv_heads, group, rows, keys, first, width, hidden_share, tile_rows):
    rng = np.random.default_rng(0)
    query, bias = rng.normal(size=(kv_heads * group, rows, 4)), rng.normal(size=(kv_heads * group, rows, keys))
    key, value = rng.normal(size=(kv_heads, keys, 4)), rng.normal(size=(kv_heads, keys, 3))
    mask = None if hidden_share is None else (rng.random((rows, keys)) < hidden_share).astype(np.int8)

    def sees(i, j):
        return first <= j - i <= first + width and (mask is None or not mask[i, j])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(core, "TILE_ROWS", tile_rows)
        got = core.attend(query, key, value, Visibility(Band(first, first + width), mask), bias)
    for ours, theirs in zip(got, plain_loop(query, key, value, sees, bias), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-12)


def test_huge_scores_do_not_overflow():
    key = np.array([[[1.0], [2.0]]], np.float32)
    out, lse = core.attend(np.full((1, 1, 1), 1e4, np.float32), key, key, Visibility())
    assert (out.item(), lse.item()) == (2, 2e4)


@pytest.mark.parametrize(
    ("visibility", "run"),
    [
        (Visibility(Band(last=0)), slice(0, 6)),
        (Visibility(Band(-1, 1)), slice(3, 7)),
        (Visibility(mask=np.broadcast_to(np.arange(10) // 3 != 1, (10, 10))), slice(3, 6)),
    ],
)
def test_keys_that_no_row_of_a_tile_sees_are_skipped(visibility, run):
    assert visibility.keys_for(slice(4, 6), 10) == run


def test_the_compressed_mask_is_recognised():
    above_diagonal = np.triu(np.ones((1, 8, 8), np.int8), 1)
    assert is_compressed_mask(above_diagonal)
    assert not is_compressed_mask(1 - above_diagonal)
    assert not is_compressed_mask(np.triu(np.ones((8, 8), bool)))


@pytest.mark.parametrize(
    ("layout", "batch", "position"),
    [
        ("BSH", 1, (1, 3, 2 * 5 + 4)),
        ("BSND", 1, (1, 3, 2, 4)),
        ("NBSD", 1, (2, 1, 3, 4)),
        ("NSD", 0, (2, 3, 4)),
        ("TND", 0, (3, 2, 4)),
        ("NTD", 0, (2, 3, 4)),
    ],
)
def test_a_layout_puts_each_element_where_its_name_says(layout, batch, position):
    x = np.arange((batch + 1) * 3 * 4 * 5).reshape(-1, 3, 4, 5)
    assert from_bnsd(x, layout)[position] == x[batch, 2, 3, 4]
    np.testing.assert_array_equal(to_bnsd(from_bnsd(x, layout), layout, 3), x)


def test_inner_steps_count_as_parts_of_the_outer_one():
    seen = []
    with progress_listener(lambda done, total: seen.append(done / total)):
        pieces = [piece for _ in steps("ab") for piece in steps(slices(5, 3))]
    assert pieces == [slice(0, 3), slice(3, 5)] * 2
    assert seen == [0.25, 0.5, 0.5, 0.75, 1, 1]


def test_a_failure_in_parallel_work_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda divisor: 1 / divisor, [1, 0, 2])
