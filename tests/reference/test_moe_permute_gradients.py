import numpy as np
import pytest

import opcheck
from opcheck.reference.base import BadContents
from opcheck.reference.moe.routing import token_permute, token_permute_grad, token_unpermute, token_unpermute_grad
from opcheck.reference.moe.routing_map import permute, permute_grad
from tests.reference.gradients import assert_gradients

N, E, H, K = 5, 4, 3, 2
ROWS = pytest.mark.parametrize("rows", [N * K, 7])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@ROWS
def test_permute_grad_is_the_slope_of_permute(rng, rows):
    inputs = {"tokens": rng.standard_normal((N, H)), "indices": rng.integers(E, size=(N, K)), "rows": rows}
    upstream = rng.standard_normal((rows, H))
    grad = token_permute_grad(upstream, token_permute(**inputs)["sorted_indices"], K)
    assert_gradients(token_permute, inputs, {"permute_tokens": upstream}, {"tokens": grad["input_grad"]})


@ROWS
@pytest.mark.parametrize("weighted", [True, False])
def test_unpermute_grad_is_the_slope_of_unpermute(rng, rows, weighted):
    tokens, order, probs = rng.standard_normal((rows, H)), rng.permutation(N * K), rng.random((N, K))
    inputs = {"permuted_tokens": tokens, "sorted_indices": order, "probs": probs if weighted else None}
    upstream = rng.standard_normal((N if weighted else N * K, H))
    grads = token_unpermute_grad(unpermuted_tokens_grad=upstream, **inputs, rows=rows, kept=rows)
    wanted = {"permuted_tokens": grads["permuted_tokens_grad"]} | ({"probs": grads["probs_grad"]} if weighted else {})
    assert_gradients(token_unpermute, inputs, {"unpermuted_tokens": upstream}, wanted)


def test_a_row_that_no_index_names_is_unwritten():
    grads = token_unpermute_grad(None, np.ones((2, H)), np.array([2, 0]), None, 3, 3)
    assert grads["permuted_tokens_grad.unwritten"].ravel().tolist() == [False, True, False]


def test_a_row_named_twice_is_refused():
    with pytest.raises(BadContents, match=r"sorted_indices\[0\] and \[2\] are both 1"):
        token_unpermute_grad(None, np.ones((3, H)), np.array([1, 0, 1]), None, 3, 3)


@pytest.mark.parametrize(("padded", "slots"), [(False, K), (False, K + 1), (True, K)])
def test_routing_map_grad_is_the_slope_of_permute(rng, padded, slots):
    routing_map = rng.permuted(np.tile(np.arange(E) < K, (N, 1)), axis=1)
    inputs = {"tokens": rng.standard_normal((N, H)), "probs": rng.random((N, E)), "routing_map": routing_map}
    inputs |= {"num_out_tokens": N * slots, "drop_and_pad": padded}
    order = permute(**inputs)["sorted_indices"]
    upstream = {"permute_tokens": rng.standard_normal((len(order), H)), "permute_probs": rng.random(len(order))}
    grads = permute_grad(*upstream.values(), order, routing_map, E, N, padded)
    wanted = {"tokens": grads["tokens_grad_out"], "probs": grads["probs_grad_out_optional"]}
    assert_gradients(permute, inputs, upstream, wanted)


def test_autograds_call_without_probs_needs_no_saved_rows():
    grad, order = np.arange(6, dtype=np.float32).reshape(3, 2), np.array([2, 0, 1], np.int32)
    results = opcheck.execute("npu_moe_token_unpermute_grad_v2", grad, order, 3, "float32", soc="A2")
    assert results["permuted_tokens_grad"].tolist() == [[2, 3], [4, 5], [0, 1]]
