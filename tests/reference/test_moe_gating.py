import math

import numpy as np
import pytest

import opcheck
from opcheck.reference.moe.gating import gating_top_k, gating_top_k_backward
from tests.reference.gradients import assert_gradients

SCORES = {
    0: lambda row: [math.exp(each) / sum(map(math.exp, row)) for each in row],
    1: lambda row: [1 / (1 + math.exp(-each)) for each in row],
    2: lambda row: [math.sqrt(math.log1p(math.exp(each))) for each in row],
}


@pytest.mark.parametrize("norm_type", SCORES)
@pytest.mark.parametrize("group_select_mode", [0, 1])
def test_experts_come_from_the_best_groups(norm_type, group_select_mode):
    rng = np.random.default_rng(0)
    x, bias = rng.standard_normal((20, 16), np.float32), rng.standard_normal(16, np.float32) / 8
    attributes = {"k": 3, "k_group": 2, "group_count": 4, "group_select_mode": group_select_mode}
    found = opcheck.execute("MoeGatingTopK", x=x, bias=bias, norm_type=norm_type, routed_scaling_factor=2, **attributes)
    for token, row in enumerate(x):
        scores = np.array(SCORES[norm_type](row))
        merit = scores + bias
        ranks = [sum(sorted(group, reverse=True)[: group_select_mode + 1]) for group in merit.reshape(4, 4)]
        experts = [each for each in np.argsort(-merit) if ranks[each // 4] >= sorted(ranks)[-2]][:3]
        assert found["expert_idx"][token].tolist() == experts
        total = scores[experts].sum() if norm_type else 1
        np.testing.assert_allclose(found["y"][token], 2 * scores[experts] / total, rtol=1e-5)
        np.testing.assert_allclose(found["out"][token], scores, rtol=1e-5)


def test_ties_go_to_the_lower_expert_and_finished_tokens_to_none():
    x = np.log(np.array([[[1, 3, 3, 1], [1, 1, 2, 4], [4, 1, 1, 2]]], np.float32))
    found = opcheck.execute("MoeGatingTopKSoftmax", x=x, finished=np.array([[False, False, True]]), k=2)
    np.testing.assert_allclose(found["y"] * 8, [[[3, 3], [4, 2], [4, 2]]], rtol=1e-6)
    assert found["expert_idx"].tolist() == [[[1, 2], [3, 2], [4, 4]]]
    assert found["row_idx"].tolist() == [[[0, 3], [1, 4], [2, 5]]]


@pytest.mark.parametrize(
    ("attributes", "weights"),
    [({"renorm": 1}, [0.75, 0.25]), ({"renorm": 0}, [0.6, 0.2]), ({"norm_type": 3}, [6 / 7, 2 / 3])],
)
def test_a_call_chooses_whether_the_weights_add_up_to_one(attributes, weights):
    x = np.log(np.array([[1, 6, 1, 2]], np.float32))
    found = opcheck.execute("MoeGatingTopK", x=x, k=2, soc="ascend910b", **attributes)
    np.testing.assert_allclose(found["y"], [weights], rtol=1e-6)


def test_a_table_of_token_ids_picks_the_experts_whatever_their_scores():
    x = np.log(np.array([[1, 6, 1, 2], [4, 3, 2, 1]], np.float32))
    table = {"input_ids": np.array([2, 0]), "tid2eid": np.array([[3, 1], [0, 1], [0, 3]], np.int32)}
    found = opcheck.execute("MoeGatingTopK", x=x, k=2, renorm=1, **table)
    assert found["expert_idx"].tolist() == [[0, 3], [3, 1]]
    np.testing.assert_allclose(found["y"], [[1 / 3, 2 / 3], [1 / 4, 3 / 4]], rtol=1e-6)


def test_the_routers_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    x, grad_y = rng.normal(size=(3, 8)), rng.normal(size=(3, 3))

    def forward(x):
        return gating_top_k(x, None, 3, 1, 1, 0, 0, 1, routed_scaling_factor=2.5, eps=0.25)

    routed = forward(x)
    grad_x = gating_top_k_backward(routed["out"], grad_y, routed["expert_idx"], 2.5, 0.25)["grad_x"]
    assert_gradients(forward, {"x": x}, {"y": grad_y}, {"x": grad_x})


def test_vllms_router_renormalises_on_a_release_where_canns_cannot():
    x = np.log(np.float32([[1, 4, 2, 6]]))
    outputs = opcheck.execute("VllmMoeGatingTopK", x=x, k=2, renorm=1, cann="8.5")
    assert outputs["expert_idx"].tolist() == [[3, 1]]
    np.testing.assert_allclose(outputs["y"], [[0.6, 0.4]], rtol=1e-6)
