"""Slips that break several statements of a contract at once, and must still read as one error."""

import pytest

import opcheck

UNPERMUTE = {
    "permuted_tokens": "f16[12,8]",
    "sorted_indices": "i32[12]",
    "routing_map": "bool[6,4]",
    "probs": "f16[6,4]",
}
PERMUTE = {"tokens": "f16[6,8]", "routing_map": "bool[4,6]", "num_out_tokens": 12}
GRID = {"group_ep": "ep", "group_tp": "tp", "ep_world_size": 2, "tp_world_size": 2}
NO_RESIDUAL = {
    **{"x": "bf16[3,4,128]", "phi": "f32[8,512]", "alpha": "f32[2]", "grad_h_in": "bf16[3,128]", "inv_rms": "f32[3]"},
    **dict.fromkeys(("grad_h_post", "h_pre", "h_post"), "f32[3,4]"),
    **{"grad_h_res": "f32[3,4,4]", "h_mix": "f32[3,8]"},
}
WIDE_KEY = {"query": "f16[2,8,256]", "key": "f16[2,24,256]", "value": "f16[2,24,128]"}


@pytest.mark.parametrize(
    ("op", "arguments", "culprit"),
    [
        ("MoeTokenPermuteWithRoutingMap", PERMUTE | {"probs": "f16[4,6]"}, "routing_map"),
        ("MoeTokenPermuteWithRoutingMap", PERMUTE | {"probs": "f16[6,4]"}, "routing_map"),
        ("MoeTokenUnpermuteWithRoutingMap", UNPERMUTE | {"routing_map": "bool[4,6]"}, "routing_map"),
        ("MoeTokenUnpermuteWithRoutingMap", UNPERMUTE | {"probs": "f16[24]"}, "probs"),
        ("MhcPreBackward", NO_RESIDUAL, "alpha"),
        (
            "AlltoAllAllGatherBatchMatMul",
            GRID | {"x": "f16[4,2,1]", "weight": "f16[-1,2,1]", "bias": "f16[2,1]"},
            "weight",
        ),
        ("FusedInferAttentionScore", WIDE_KEY | {"num_heads": 4, "num_key_value_heads": 2}, "key"),
    ],
)
def test_one_slip_gives_one_error(op, arguments, culprit):
    [error] = opcheck.infer(op, arguments, soc="A3").errors
    assert culprit in error.args
