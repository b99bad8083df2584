import math

import numpy as np
import pytest

import opcheck

LOGITS = np.random.default_rng(0).standard_normal((4, 50)).astype(np.float32)
P, K = np.array([0.9, 0.5, 0, 1], np.float32), np.array([20, 50, 7, 3], np.int32)


def likeliest(logits, p, k):
    """From the top down, until the tokens taken hold a share p."""
    candidates = sorted(range(len(logits)), key=lambda token: -logits[token])[:k]
    whole, taken = sum(math.exp(logits[token]) for token in candidates), candidates[:1]
    for token in candidates[1:]:
        if sum(math.exp(logits[each]) for each in taken) < p * whole:
            taken.append(token)
    return sorted(taken)


@pytest.mark.parametrize(("p", "k"), [(P, K), (P, None), (None, K)])
def test_the_likeliest_tokens_keep_their_logits(p, k):
    out = opcheck.execute("npu_top_k_top_p", LOGITS, p, k)["out"]
    for row, logits in enumerate(LOGITS):
        kept = likeliest(logits, 1 if p is None else float(p[row]), None if k is None else k[row])
        assert np.flatnonzero(out[row] != -np.inf).tolist() == kept
        np.testing.assert_array_equal(out[row, kept], logits[kept])


def test_the_operator_undoes_the_sort():
    order = np.argsort(LOGITS).astype(np.int32)
    found = opcheck.execute("ApplyTopKTopPWithSorted", np.sort(LOGITS), order, P, K)
    np.testing.assert_array_equal(found["out"], opcheck.execute("npu_top_k_top_p", LOGITS, P, K)["out"])


@pytest.mark.parametrize(
    ("values", "indices", "words"), [([1, 3, 2], [0, 1, 2], "falls after"), ([1, 2, 3], [0, 2, 2], "lacks token 1")]
)
def test_what_no_sort_gives_is_refused(values, indices, words):
    with pytest.raises(opcheck.InvalidCall, match=words):
        opcheck.execute("ApplyTopKTopPWithSorted", np.float32([values]), np.int32([indices]), np.float32([0.5]))


def test_top_k_keeps_all_that_tie_and_top_p_the_later_ones():
    logits = np.float32([[1, 0, 1, 1]])
    assert np.isfinite(opcheck.execute("npu_top_k_top_p", logits, k=np.int32([2]))["out"]).tolist() == [[1, 0, 1, 1]]
    assert np.isfinite(opcheck.execute("npu_top_k_top_p", logits, np.float32([0.5]))["out"]).tolist() == [[0, 0, 1, 1]]


def test_a_k_of_0_keeps_every_token_only_from_9_2():
    none = np.zeros(4, np.int32)
    np.testing.assert_array_equal(opcheck.execute("npu_top_k_top_p", LOGITS, k=none, cann="9.2")["out"], LOGITS)
    with pytest.raises(opcheck.InvalidCall, match=r"k\[0\]"):
        opcheck.execute("npu_top_k_top_p", LOGITS, k=none, cann="9.1")


def test_only_a_token_on_the_threshold_may_go_either_way():
    expected = opcheck.execute("npu_top_k_top_p", np.zeros((1, 4), np.float32), np.float32([0.5]))["out"]
    opcheck.assert_close(np.float32([[-np.inf, -np.inf, 0, 0]]), expected)
    opcheck.assert_close(np.float32([[-np.inf, 0, 0, 0]]), expected)
    with pytest.raises(AssertionError):
        opcheck.assert_close(np.zeros((1, 4), np.float32), expected)
