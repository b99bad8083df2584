"""Dispatch and combine as serving code calls them, and the size of HCCL's buffer."""

import pytest

import opcheck

DISPATCH, COMBINE = "npu_moe_distribute_dispatch_v2", "npu_moe_distribute_combine_v2"
GROUP = {"group_ep": "ep", "ep_world_size": 32, "ep_rank_id": 5, "moe_expert_num": 256, "expert_ids": "i32[32,8]"}
VLLM = {"expert_shard_type": 0, "shared_expert_rank_num": 0, "global_bs": 0, "x_active_mask": "bool[32]"}
ONE_TP_RANK = {"group_tp": "ep", "tp_world_size": 1, "tp_rank_id": 0}
HIERARCHY = {"comm_alg": "hierarchy", "expert_scales": "f32[32,8]"}


def dispatch(soc="A3", **changes):
    """DeepSeek-V3, with 32 tokens a rank."""
    return opcheck.infer(DISPATCH, soc=soc, **GROUP | {"x": "bf16[32,7168]"} | changes)


def combine(sent, soc="A3", **changes):
    passed = {
        "expand_x": "bf16[{},{}]".format(*sent.outputs["expand_x"].shape),
        "assist_info_for_combine": str(sent.outputs["assist_info_for_combine"]),
        "ep_send_counts": str(sent.outputs["ep_recv_count"]),
        "tp_send_counts": str(sent.outputs["tp_recv_count"]),
        "expand_scales": str(sent.outputs["expand_scales"]),
        "expert_scales": "f32[32,8]",
    }
    return opcheck.infer(COMBINE, soc=soc, **GROUP | passed | changes)


@pytest.mark.parametrize("cann", ["9.0", "9.1", "9.2"])
@pytest.mark.parametrize(
    ("soc", "both", "outwards"),
    [
        ("A3", VLLM | ONE_TP_RANK, {"quant_mode": 2, "expert_token_nums_type": 0}),
        ("A3", VLLM | ONE_TP_RANK | HIERARCHY, {}),
        ("A2", VLLM, {"quant_mode": 2}),
        ("A2", HIERARCHY, {}),
        ("A3", ONE_TP_RANK, {"quant_mode": 2, "scales": "f32[256,7168]", "comm_alg": "fullmesh_v2"}),
    ],
)
def test_combine_takes_what_dispatch_gives(soc, cann, both, outwards):
    both = both | {"cann": cann, "hccl_buffsize": 1024}
    sent = dispatch(soc, **both, **outwards)
    back = combine(sent, soc, **both)
    assert not sent.diagnostics
    assert not back.diagnostics
    assert str(back.outputs["x"]) == "bfloat16[32,7168]"


def test_the_default_buffer_is_only_doubted():
    sent = dispatch()
    for report in (sent, combine(sent)):
        assert report.ok
        (warning,) = report.warnings
        assert "at least 239 MB" in warning.message


@pytest.mark.parametrize(("soc", "changes", "least"), [("A3", {}, 239), ("A3", HIERARCHY, 518), ("A2", {}, 228)])
def test_a_buffer_that_is_set_too_small_is_an_error_with_the_least_that_works(monkeypatch, soc, changes, least):
    monkeypatch.setenv("HCCL_BUFFSIZE", str(least - 1))
    (error,) = dispatch(soc, **changes).errors
    assert f"at least {least}" in error.message
    assert dispatch(soc, **changes, hccl_buffsize=least).ok


def test_two_variables_choose_hierarchy_on_a2(monkeypatch):
    assert dispatch("A2").ok
    monkeypatch.setenv("HCCL_INTRA_PCIE_ENABLE", "1")
    monkeypatch.setenv("HCCL_INTRA_ROCE_ENABLE", "0")
    assert [error.rule for error in dispatch("A2").errors] == ["hierarchy-needs-weights"]
    assert dispatch("A2", comm_alg="fullmesh").ok


@pytest.mark.parametrize(("rows", "ok"), [(8191, False), (8192, True), (9000, True)])
def test_aclnn_takes_any_output_that_is_large_enough(rows, ok):
    outputs = {"expandXOut": f"bf16[{rows},7168]", "dynamicScalesOut": "f32[1]", "epRecvCountsOut": "i32[300]"}
    assert opcheck.infer("aclnnMoeDistributeDispatchV4", soc="A3", x="bf16[32,7168]", **GROUP, **outputs).ok == ok
