"""MoeReRouting, MoeInitRouting and MoeComputeExpertTokens against plain loops."""

import numpy as np
import pytest

import opcheck

COUNTS = np.array([[2, 0, 1], [1, 3, 0]])
BY_EXPERT = [0, 1, 3, 4, 5, 6, 2]
TOKENS = np.arange(28, dtype=np.float16).reshape(7, 4)


def test_re_routing_puts_each_experts_runs_together():
    scales = np.arange(7, dtype=np.float32)
    outputs = opcheck.execute("npu_moe_re_routing", TOKENS, COUNTS, per_token_scales=scales, soc="A2")
    np.testing.assert_array_equal(outputs["permute_tokens"], TOKENS[BY_EXPERT])
    assert list(outputs["permute_per_token_scales"]) == list(outputs["permute_token_idx"]) == BY_EXPERT
    assert list(outputs["expert_token_num"]) == [3, 3, 1]


def test_scatter_indices_bring_the_tokens_back():
    outputs = opcheck.execute("npu_moe_re_routing", TOKENS, COUNTS, idx_type=1, soc="ascend950")
    np.testing.assert_array_equal(outputs["permute_tokens"][outputs["permute_token_idx"]], TOKENS)


def test_tokens_that_no_count_covers_are_doubted():
    with pytest.warns(UserWarning, match="adds up to 7 of 9 tokens"):
        outputs = opcheck.execute("npu_moe_re_routing", np.ones((9, 4), np.float16), COUNTS, soc="A2")
    assert list(outputs["permute_token_idx"][:7]) == BY_EXPERT


@pytest.mark.parametrize("active", [3, 5, 9])
def test_init_routing_and_its_counts_match_a_loop_over_the_experts(active):
    rng = np.random.default_rng(0)
    x, experts = rng.random((5, 4), np.float32), rng.integers(0, 4, (5, 2), np.int32)
    numbers = np.arange(10, dtype=np.int32).reshape(2, 5).T
    slots = [at for expert in range(4) for at in np.ndindex(5, 2) if experts[at] == expert]
    outputs = opcheck.execute("npu_moe_init_routing", x, numbers, experts, active)
    np.testing.assert_array_equal(outputs["expanded_x"], [x[token] for token, _ in slots][: 2 * active])
    assert [outputs["expanded_row_idx"][numbers[at]] for at in slots] == list(range(10))
    (totals,) = opcheck.execute("npu_moe_compute_expert_tokens", outputs["expanded_expert_idx"], 6).values()
    assert list(totals) == [(experts <= expert).sum() for expert in range(6)]
