"""Dispatch against a plain loop over the tokens, and combine as its inverse."""

import itertools

import numpy as np
import pytest

import opcheck
from opcheck import PerRank

TOKENS, K, H = 3, 2, 1024
A3 = {"soc": "A3", "cann": "9.1"}
LAYOUTS = {
    "routed": A3 | {"ep_world_size": 2, "moe_expert_num": 6},
    "a2": {"soc": "A2", "ep_world_size": 4, "moe_expert_num": 8},
    "shared": A3 | {"ep_world_size": 6, "moe_expert_num": 4, "shared_expert_num": 2, "shared_expert_rank_num": 4},
    "tp": A3 | {"ep_world_size": 3, "moe_expert_num": 3, "tp_world_size": 2, "group_tp": "tp"},
    "hierarchy": A3 | {"ep_world_size": 16, "moe_expert_num": 32, "comm_alg": "hierarchy", "hccl_buffsize": 500},
}


class Layer:
    def __init__(self, layout, mask=None, special=0):
        self.rng = np.random.default_rng(0)
        self.call = LAYOUTS[layout] | {"group_ep": "ep", "ep_rank_id": LAYOUTS[layout]["ep_world_size"] - 1}
        self.ep, self.tp = self.call["ep_world_size"], self.call.get("tp_world_size", 1)
        self.routed, self.shared_ranks = self.call["moe_expert_num"], self.call.get("shared_expert_rank_num", 0)
        self.shared = self.call.get("shared_expert_num", 0)
        self.per_rank = self.routed // (self.ep - self.shared_ranks)
        ranks = self.ep * self.tp
        self.x = self.rng.standard_normal((ranks, TOKENS, H)).astype(np.float16)
        choices = np.tile(np.arange(self.routed + special, dtype=np.int32), (ranks, TOKENS, 1))
        self.ids = self.rng.permuted(choices, axis=-1)[..., :K]
        self.weights = self.rng.random((ranks, TOKENS, K), np.float32)
        self.active = np.ones(self.ids.shape, bool)
        self.call |= {"expert_ids": PerRank(self.ids), "expert_scales": PerRank(self.weights)}
        if mask == "tokens":
            self.active[::2, -1] = False
            self.call["x_active_mask"] = PerRank(self.active[..., 0])
        elif mask == "slots":
            self.active = self.rng.random(self.ids.shape) < 0.6
            self.call["x_active_mask"] = PerRank(self.active)

    def arrivals(self, rank):
        """For each of the rank's experts, numbered with the shared ones first: the senders and tokens that come."""
        ep, tp = divmod(rank, self.tp)
        groups = [(tp + step) % self.tp for step in range(self.tp)]
        tokens = [(e * self.tp + t, n) for t in groups for e in range(self.ep) for n in range(TOKENS)]
        if ep < self.shared_ranks:
            copies = self.shared_ranks // self.shared
            return {ep // copies: [at for at in tokens if at[0] % copies == ep % copies and self.active[at].any()]}
        first = (ep - self.shared_ranks) * self.per_rank
        return {
            self.shared + expert: [at for at in tokens if expert in self.ids[at][self.active[at]]]
            for expert in range(first, first + self.per_rank)
        }

    def dispatch(self, **changes):
        return opcheck.execute("MoeDistributeDispatchV2", x=PerRank(self.x), **self.call | changes)

    def combine(self, sent, results, **changes):
        inputs = {
            "expand_x": PerRank(results),
            "assist_info_for_combine": sent["assist_info_for_combine"],
            "ep_send_counts": sent["ep_recv_count"],
            "tp_send_counts": sent["tp_recv_count"],
            "expand_scales": sent["expand_scales"],
        }
        return np.array(opcheck.execute("MoeDistributeCombineV2", **self.call | inputs | changes)["x"], np.float32)


CASES = pytest.mark.parametrize(
    ("layout", "mask"),
    [*itertools.product(["routed", "a2", "shared", "tp"], [None, "tokens", "slots"]), ("hierarchy", "tokens")],
)


@CASES
def test_each_rank_gets_its_experts_tokens_in_order(layout, mask):
    layer = Layer(layout, mask)
    sent = layer.dispatch()
    for rank in range(len(layer.x)):
        by_expert = list(layer.arrivals(rank).values())
        rows = [layer.x[at] for tokens in by_expert for at in tokens]
        np.testing.assert_array_equal(sent["expand_x"][rank][: len(rows)], np.reshape(rows, (-1, H)))
        assert list(sent["expert_token_nums"][rank][: len(by_expert)]) == list(map(len, by_expert))


@CASES
def test_combine_undoes_dispatch(layout, mask):
    """Expert e multiplies by 1 + e / 8, and the ranks of a tp group each give an equal part of that."""
    layer = Layer(layout, mask)
    sent = layer.dispatch()
    results = np.full(np.shape(sent["expand_x"]), np.nan, np.float16)
    for rank, rows in enumerate(sent["expand_x"]):
        gains = np.array([1 + e / 8 for e, tokens in layer.arrivals(rank).items() for _ in tokens]) / layer.tp
        results[rank, : len(gains)] = rows[: len(gains)] * gains[:, None]
    gain = (layer.active * layer.weights * (1 + (layer.shared + layer.ids) / 8)).sum(-1)
    gain += layer.active.any(-1) * sum(1 + e / 8 for e in range(layer.shared))
    np.testing.assert_allclose(layer.combine(sent, results), gain[..., None] * layer.x, rtol=2e-3, atol=1e-4)


def test_running_totals_and_origins_name_each_rows_sender():
    layer = Layer("routed")
    sent = layer.dispatch(expert_token_nums_type=0)
    for rank in range(layer.ep):
        by_expert = layer.arrivals(rank)
        counts = [sum(at[0] == sender for at in tokens) for tokens in by_expert.values() for sender in range(layer.ep)]
        assert list(sent["ep_recv_count"][rank][: len(counts)]) == list(np.cumsum(counts))
        assert list(sent["expert_token_nums"][rank]) == list(np.cumsum(counts)[layer.ep - 1 :: layer.ep])
        origins = [(*at, list(layer.ids[at]).index(e)) for e, tokens in by_expert.items() for at in tokens]
        assert list(sent["assist_info_for_combine"][rank][: 3 * len(origins)]) == list(np.ravel(origins))


def test_a2_numbers_each_token_among_those_that_the_rank_sends_to_an_expert():
    layer = Layer("a2")
    for ids, notes in zip(layer.ids, layer.dispatch()["assist_info_for_combine"], strict=True):
        flat = list(ids.ravel())
        assert list(notes[: len(flat)]) == [flat[:at].count(expert) for at, expert in enumerate(flat)]


def test_a_token_is_smoothed_for_its_expert_and_quantised():
    layer = Layer("shared")
    scales = layer.rng.uniform(0.5, 2, (layer.shared + layer.routed, H)).astype(np.float32)
    sent = layer.dispatch(quant_mode=2, scales=scales)
    for rank in range(layer.ep):
        wanted = np.array([layer.x[at] * scales[e] for e, tokens in layer.arrivals(rank).items() for at in tokens])
        rows, steps = sent["expand_x"][rank][: len(wanted)], sent["dynamic_scales"][rank][: len(wanted), None]
        np.testing.assert_allclose(steps[:, 0], np.abs(wanted).max(-1) / 127, rtol=1e-6)
        assert np.all(np.abs(rows * steps - wanted) <= 0.501 * steps)


def test_special_experts_stay_on_the_tokens_rank():
    layer = Layer("routed", special=4)
    layer.call |= {"zero_expert_num": 1, "copy_expert_num": 1, "const_expert_num": 2}
    alpha_1, alpha_2, v = (layer.rng.standard_normal((3, 2, H)) / [[[32]], [[32]], [[1]]]).astype(np.float16)
    layer.ids[0] = [[6, 7], [8, 0], [9, 8]]
    sent = layer.dispatch()
    constants = {"const_expert_alpha_1": alpha_1, "const_expert_alpha_2": alpha_2, "const_expert_v": v}
    actual = layer.combine(sent, sent["expand_x"], ori_x=PerRank(layer.x), shared_expert_x=layer.x[0], **constants)
    wanted = np.zeros(layer.x.shape) + layer.x[0]
    for rank, token, k in np.ndindex(layer.ids.shape):
        expert, x = layer.ids[rank, token, k], layer.x[rank, token].astype(np.float64)
        if expert >= 8:
            a, b = np.exp([x @ alpha_1[expert - 8], x @ alpha_2[expert - 8]])
            x = (a * x + b * v[expert - 8]) / (a + b)
        wanted[rank, token] += (expert != 6) * layer.weights[rank, token, k] * x
    np.testing.assert_allclose(actual, wanted, rtol=2e-3, atol=1e-3)


def test_int8_on_the_wire_costs_half_a_step_of_each_eight():
    layer = Layer("routed")
    sent = layer.dispatch()
    error = layer.combine(sent, sent["expand_x"], comm_quant_mode=2) - layer.combine(sent, sent["expand_x"])
    step = np.abs(layer.x).reshape(2, TOKENS, -1, 8).max(-1).repeat(8, -1) / 127 * layer.weights.sum(-1)[..., None]
    assert 0.4 < np.abs(error / step).max() < 0.8


def test_counts_of_another_dispatch_are_refused():
    layer = Layer("routed")
    sent = layer.dispatch()
    with pytest.raises(opcheck.InvalidCall, match=r"ep_send_counts\.rank0\[\d\] is \d+, but dispatch gives"):
        layer.combine(sent, sent["expand_x"], expert_ids=PerRank((layer.ids + 1) % layer.routed))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"x_active_mask": np.array([True, False, True])}, r"rank0\[2\] is true after a false"),
        ({"x_active_mask": np.ones(3, bool), "expert_ids": np.full((3, 2), -1, np.int32)}, "must be from 0 to 5"),
        ({"moe_expert_num": 2, "expert_ids": np.zeros((3, 2), np.int32)}, "gets 12 tokens, but has room for 6"),
    ],
)
def test_routing_that_the_kernel_would_misread_is_refused(changes, message):
    with pytest.raises(opcheck.InvalidCall, match=message):
        Layer("routed").dispatch(**changes)


def test_a_shared_ranks_shapes_give_its_rows_and_a_warning_about_the_others():
    layer = Layer("shared")
    whole = layer.dispatch()
    with pytest.warns(UserWarning, match="shapes of a rank of routed experts"):
        cut = layer.dispatch(ep_rank_id=0)
    np.testing.assert_array_equal(cut["expand_x"][0], whole["expand_x"][0][: len(cut["expand_x"][0])])


def test_y_dtype_changes_nothing_on_a_chip_that_ignores_it():
    call = {"x": "bf16[2,1024]", "expert_ids": "i32[2,2]", "group_ep": "ep", "ep_world_size": 2, "ep_rank_id": 0}
    call |= {"moe_expert_num": 2, "soc": "A3"}
    plain, asked = (opcheck.gen("MoeDistributeDispatchV2", **call, **more) for more in ({}, {"y_dtype": "float16"}))
    opcheck.assert_close(asked.expected, plain.expected, "exact")
