"""The first fix is the one for the mistake that people really make, and one cause is one error."""

import pytest

import opcheck
from opcheck.model.call import to_plain
from tests.toy import rules_of, toy_judge

FIA = "npu_fused_infer_attention_score"
PACKED = {
    **{"query": "bf16[8,16,128]", "key": "bf16[8,2,128]", "value": "bf16[8,2,128]", "input_layout": "TND"},
    **{"num_heads": 16, "num_key_value_heads": 2, "actual_seq_lengths": [8], "actual_seq_lengths_kv": [8]},
}
QUANT = {"x1": "i8[32,4096]", "x2": "i8[4096,2304]", "scale": "f32[2304]", "output_dtype": "bf16"}
EXPERTS = {
    "x": "bf16[256,4096]",
    "weight": "bf16[8,4096,3072]",
    "group_list": "i64[8]",
    "split_item": 2,
    "group_type": 0,
}
WEIGHT_ONLY = {"x": "bf16[32,4096]", "weight": "i8[4096,2304]"}


@pytest.mark.parametrize(
    ("name", "arguments", "fix", "words"),
    [
        ("npu_quant_matmul", QUANT | {"scale": "f32[9216]"}, {"scale": "float32[2304]"}, "9216 is 4 x 2304"),
        ("npu_quant_matmul", QUANT | {"scale": "f32[2000]"}, {"scale": "float32[2304]"}, "pass scale as"),
        ("npu_quant_matmul", QUANT | {"x2": "i8[2304,4096]"}, {"x2": "int8[4096,2304]"}, "transpose x2"),
        ("torch.mm", {"input": "f16[3,8]", "mat2": "f16[5,8]"}, {"x2": "float16[8,5]"}, "transpose mat2"),
        ("MatMulV3", {"x1": "f16[3,8]", "x2": "f16[5,8]"}, {"transpose_x2": True}, "set transpose_x2"),
        (
            "npu_grouped_matmul",
            EXPERTS | {"weight": "bf16[8,3072,4096]"},
            {"weight": ["bfloat16[8,4096,3072]"]},
            "transpose the last two axes of weight",
        ),
        (
            "npu_weight_quant_batchmatmul",
            WEIGHT_ONLY | {"antiquant_scale": "bf16[4608]", "antiquant_offset": "bf16[4608]"},
            {"antiquant_scale": "bfloat16[2304]", "antiquant_offset": "bfloat16[2304]"},
            "this rank's slice",
        ),
        (
            "npu_weight_quant_batchmatmul",
            WEIGHT_ONLY | {"antiquant_scale": "bf16[32,2304]"},
            {"antiquant_group_size": 128},
            "set antiquant_group_size",
        ),
        (
            "npu_weight_quant_batchmatmul",
            WEIGHT_ONLY | {"weight": "i8[2304,4096]", "antiquant_scale": "bf16[2304,32]", "antiquant_group_size": 128},
            {"weight": "int8[4096,2304]", "antiquant_scale": "bfloat16[32,2304]"},
            "transpose weight",
        ),
        (
            "npu_fusion_attention",
            dict.fromkeys(("query", "key", "value"), "bf16[2,1024,8,128]") | {"head_num": 8, "input_layout": "BNSD"},
            {"input_layout": "BSND"},
            "to BSND",
        ),
        (
            "npu_rotary_mul",
            {"x": "bf16[2,8,1024,128]", "r1": "bf16[1,1024,1,128]", "r2": "bf16[1,1024,1,128]"},
            {"cos": "bfloat16[1,1,1024,128]", "sin": "bfloat16[1,1,1024,128]"},
            "permute the axes of r1 and r2",
        ),
        (
            FIA,
            {"query": "bf16[2,1,2048]", "key": "bf16[2,64,256]", "value": "bf16[2,64,256]"}
            | {"num_heads": 64, "num_key_value_heads": 2},
            {"num_heads": 16},
            "with 4 ranks",
        ),
        (FIA, PACKED | {"num_heads": 64}, {"num_heads": 16}, "with 4 ranks"),
        (FIA, PACKED | {"num_heads": 12}, {"num_heads": 16}, "num_heads"),
        (
            FIA,
            PACKED | {"num_heads": 64, "num_key_value_heads": 8},
            {"num_heads": 16, "num_key_value_heads": 2},
            "with 4 ranks",
        ),
        (FIA, PACKED | {"input_layout": None}, {"input_layout": "TND"}, "BSH by default"),
        (
            "npu_quant_matmul",
            QUANT | {"output_dtype": None, "pertoken_scale": "f32[32]"},
            {"dtype": "float16"},
            "set output_dtype to",
        ),
    ],
)
def test_a_usual_mistake_is_one_error_with_its_own_fix(name, arguments, fix, words):
    (error,) = opcheck.infer(name, arguments, soc="A3", cann="9.1").errors
    assert {key: to_plain(value) for key, value in error.fixes[0].items()} == fix
    assert words in f"{error.message} {error.hint}"


TOY = """
    inputs:
      x: {shape: [M, K]}
      weight: {shape: [K, N]}
      scale: {shape: [N | 1]}
      mask: {shape: [M], optional: true}
    attrs:
      mode: {type: int, default: 0, choices: [0, 1]}
      tile: {type: int, default: 1}
    rules:
      masked: {require: mode == 0 or present(mask)}
      tiles: {require: M % tile == 0}
      small-tile: {require: tile < 5, socs: [ascend310p]}
"""
CALL = {"x": "f16[4,8]", "weight": "f16[8,6]", "scale": "f16[6]"}


def test_an_error_with_another_cause_stays_apart(tmp_path):
    report = toy_judge(tmp_path, TOY)(soc="A2", **CALL | {"weight": "f16[6,8]", "tile": 3})
    assert [(each.rule, each.also) for each in report.errors] == [("shape", ("shape",)), ("tiles", ())]
    assert report.errors[0].hint == "transpose weight to [8,6]"


def test_a_mode_that_the_caller_chose_is_not_the_first_thing_to_go(tmp_path):
    toy = toy_judge(tmp_path, TOY.replace("mask: {shape", "mask: {dtype: bool, shape"))
    assert toy(soc="A2", **CALL, mode=1).errors[0].hint == "pass mask as bool[4]"


def test_an_error_of_all_chips_stays_one_when_it_is_folded_into_one_chips(tmp_path):
    report = toy_judge(tmp_path, TOY)(**CALL, tile=7)
    assert not report.ok
    assert "tiles" in rules_of(report)


def test_values_that_only_the_device_holds_are_named_in_words():
    (assumed,) = opcheck.infer("npu_grouped_matmul", EXPERTS, soc="A3").assumes
    assert assumed.startswith("only the values of group_list are unchecked")


def test_list_finds_a_feature(cli):
    found = cli("list", "mla").out
    assert "FusedInferAttentionScore" in found
    assert " RmsNorm " not in found
    assert "FusedInferAttentionScore" in cli("list", "learnable_sink").out
