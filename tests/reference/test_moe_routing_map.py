import numpy as np
import pytest

from opcheck.reference.base import BadContents, DoubtfulContents
from opcheck.reference.moe.routing_map import permute, unpermute, unpermute_grad
from tests.reference.gradients import assert_gradients, unmarked

T, E, H, K = 6, 4, 3, 2
MODES = pytest.mark.parametrize("drop_and_pad", [False, True])
PAIRS = np.array([[0, 1, 1], [1, 0, 1], [1, 1, 0]], bool)
SHORT_ROW = np.array([[0, 1, 0], [1, 0, 1]], bool)


def routed(drop_and_pad):
    """Random tokens with K experts each, and their permutation."""
    rng = np.random.default_rng(0)
    tokens, probs = rng.standard_normal((T, H)), rng.random((T, E))
    routing_map = rng.permuted(np.tile(np.arange(E) < K, (T, 1)), axis=1)
    return tokens, routing_map, probs, permute(tokens, routing_map, probs, T * K + 1, drop_and_pad)


def column(*values):
    return np.array(values, float)[:, None]


@MODES
def test_permute_lists_each_experts_tokens(drop_and_pad):
    tokens, routing_map, probs, outputs = routed(drop_and_pad)
    pairs = []
    for expert in range(E):
        chosen = [token for token in range(T) if routing_map[token, expert]]
        if drop_and_pad:
            chosen = (chosen + [token for token in range(T) if token not in chosen])[: T * K // E]
        pairs += [(token, expert) for token in chosen]
    indices = [token for token, _ in pairs] if drop_and_pad else [pairs.index(pair) for pair in sorted(pairs)]
    assert outputs["sorted_indices"].tolist() == indices
    assert outputs["permute_tokens"].tolist() == [tokens[token].tolist() for token, _ in pairs]
    assert outputs["permute_probs"].tolist() == [probs[pair] for pair in pairs]


def test_permute_marks_unused_slots_and_zeroes_the_last_rows():
    outputs = permute(column(10, 20), SHORT_ROW, np.arange(1.0, 7).reshape(2, 3), 4, False)
    assert outputs["sorted_indices"].tolist() == [1, -1, 0, 2]
    assert outputs["permute_tokens"].ravel().tolist() == [20, 10, 20, 0]
    assert outputs["permute_probs"].tolist() == [4, 2, 6, 0]


@MODES
@pytest.mark.parametrize("map_shape", [(0, 4), (3, 0), (3, 4)])
def test_permute_to_no_rows_is_empty(map_shape, drop_and_pad):
    outputs = permute(np.ones((map_shape[0], H)), np.ones(map_shape, bool), np.ones(map_shape), 0, drop_and_pad)
    assert [array.shape for array in unmarked(outputs).values()] == [(0, H), (0,), (0,)]


def test_unpermute_undoes_permute_up_to_the_weights():
    tokens, routing_map, probs, permuted = routed(False)
    outputs = unpermute(permuted["permute_tokens"], permuted["sorted_indices"], routing_map, probs, False, [])
    np.testing.assert_allclose(outputs["unpermuted_tokens"], tokens * (probs * routing_map).sum(1, keepdims=True))
    np.testing.assert_array_equal(outputs["permute_probs"], probs[routing_map])


def test_padded_unpermute_adds_every_row_to_its_token():
    rng = np.random.default_rng(0)
    rows, indices, probs = rng.standard_normal((12, H)), rng.integers(0, T - 1, 12), rng.random((T, E))
    expected = np.zeros((T, H))
    for row, token in enumerate(indices):
        expected[token] += probs[token, row // 3] * rows[row]
    outputs = unpermute(rows, indices, np.zeros((T, E), bool), probs, True, [])
    np.testing.assert_allclose(outputs["unpermuted_tokens"], expected)
    assert outputs["out_index"].tolist() == sorted(range(12), key=indices.__getitem__)
    assert outputs["permute_token_id"].tolist() == sorted(indices)


def test_unused_and_weightless_slots_spread_no_nan():
    probs = np.array([[0, 2, 0], [3, 0, 4], [5, 6, 0.0]])
    outputs = unpermute(column(1, 1, 1, 1, np.inf, np.nan), np.array([0, 4, 1, -1, 2, 3]), PAIRS, probs, False, [])
    assert outputs["unpermuted_tokens"].ravel().tolist() == [2, 3, 11]
    assert outputs["permute_probs"].tolist() == [2, 0, 3, 4, 5, 6]


def test_short_row_weighs_zero_and_is_doubted():
    with pytest.warns(DoubtfulContents, match=r"routing_map\[0\] sets 1 experts for 2 slots"):
        outputs = unpermute(column(1, 10, 100, 1000), np.arange(4), SHORT_ROW, np.full((2, 3), 2.0), False, [])
    assert outputs["unpermuted_tokens"].ravel().tolist() == [2, 2200]


@MODES
@pytest.mark.parametrize("probs", [None, np.ones((3, 3))])
def test_unpermute_of_no_rows_is_zeros(probs, drop_and_pad):
    outputs = unpermute(np.ones((0, H)), np.arange(0), PAIRS, probs, drop_and_pad, [3, H])
    np.testing.assert_array_equal(outputs["unpermuted_tokens"], np.zeros((3, H)))


@pytest.mark.filterwarnings("ignore::opcheck.reference.base.DoubtfulContents")
@pytest.mark.parametrize("with_probs", [False, True])
@pytest.mark.parametrize(("drop_and_pad", "gaps"), [(False, False), (False, True), (True, False)])
def test_grad_matches_finite_differences(drop_and_pad, gaps, with_probs):
    upstream, routing_map, probs, permuted = routed(drop_and_pad)
    rows, indices = permuted["permute_tokens"], permuted["sorted_indices"]
    if gaps:
        indices[3] = -1
        routing_map[0, routing_map[0].argmax()] = False
    shared = {"routing_map": routing_map, "probs": probs if with_probs else None, "drop_and_pad": drop_and_pad}
    call = shared | {"permuted_tokens": rows, "sorted_indices": indices, "restore_shape": [T, H]}
    saved = unpermute(**call)
    result = unpermute_grad(upstream, saved["out_index"], saved["permute_token_id"], permuted_tokens=rows, **shared)
    gradients = {name.removesuffix("_grad"): array for name, array in unmarked(result).items() if array is not None}
    assert ("probs" in gradients) == with_probs
    assert_gradients(unpermute, call, {"unpermuted_tokens": upstream}, gradients)


def grad_of_pairs(out_index, token_ids=(), rows=6):
    out_index, token_ids = np.array(out_index), np.array(token_ids)
    return unpermute_grad(
        column(1, 2, 3), out_index, token_ids, PAIRS, np.ones((rows, 1)), PAIRS * 1.0, token_ids.any()
    )


def test_grad_needs_only_the_rows_that_slots_name():
    result = grad_of_pairs([0, -1, 1, 2, 3, -1], rows=4)
    assert result["permuted_tokens_grad"].ravel().tolist() == [1, 2, 2, 3, 0, 0]
    assert result["probs_grad"].tolist() == [[0, 1, 0], [2, 0, 2], [3, 0, 0]]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: permute(column(1, 2, 3), PAIRS, None, 3, False), r"routing_map\[0\] sets 2 experts, but .* 1"),
        (lambda: unpermute(np.ones((4, 1)), np.arange(4), None, None, False, [3, 1]), "4 entries, which 3 tokens"),
        (lambda: unpermute(np.ones((4, 1)), np.zeros(4, int), PAIRS, np.ones((3, 3)), True, []), "which 3 experts"),
        (lambda: grad_of_pairs([0, 1, 2, 3]), "4 entries, which 3 tokens"),
        (lambda: grad_of_pairs([0, 1, 2, 3, 4, 5], rows=5), r"out_index\[5\] is 5, but permuted_tokens has only 5"),
        (lambda: grad_of_pairs(range(6), [0, 1, 2, 2, 0, 1]), r"\[2\] and \[3\] both put token 2 under expert 1"),
    ],
)
def test_contents_without_a_result_are_refused(run, message):
    with pytest.raises(BadContents, match=message):
        run()
