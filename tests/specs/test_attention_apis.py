"""The attention operators under the names of aclnn's and torch_npu's functions."""

import numpy as np
import pytest

import opcheck
from opcheck.model.errors import InputError, NotCovered

FIA, FA, GRAD = "npu_fused_infer_attention_score", "npu_fusion_attention", "npu_fusion_attention_grad"
PLAIN = "query=f16[2,4,8,32] key=f16[2,2,24,32] value=f16[2,2,24,32] input_layout=BNSD"
PACKED = (
    "query=bf16[12,4,32] key=bf16[20,2,32] value=bf16[20,2,32] input_layout=TND head_num=4 "
    "actual_seq_qlen=[5,12] actual_seq_kvlen=[9,20]"
)
SERVING = "query=bf16[8,16,128] key=bf16[8,2,128] value=bf16[8,2,128] input_layout=TND num_key_value_heads=2"
CALLS = {
    "serving": SERVING,
    "serving_v1": f"{SERVING} num_heads=16 actual_seq_lengths=[8] actual_seq_lengths_kv=[8]",
    "serving_v2": f"{SERVING} num_query_heads=16 actual_seq_qlen=[8] actual_seq_kvlen=[8]",
    "prefill": f"{PLAIN} num_heads=4 num_key_value_heads=2",
    "prefill_v2": f"{PLAIN} num_query_heads=4 num_key_value_heads=2",
    "decode": f"{PLAIN} query=f16[2,4,1,32] num_heads=4 num_key_value_heads=2",
    "forward": f"{PLAIN} head_num=4",
    "packed": PACKED,
    "backward": (
        f"{PLAIN} head_num=4 dy=f16[2,4,8,32] attention_in=f16[2,4,8,32] "
        "softmax_max=f32[2,4,8,8] softmax_sum=f32[2,4,8,8]"
    ),
    "packed_backward": (
        f"{PACKED} dy=bf16[12,4,32] attention_in=bf16[12,4,32] softmax_max=f32[12,4,8] softmax_sum=f32[12,4,8]"
    ),
}


def infer(line):
    """The words are a function, one of `CALLS`, and changes to that. A name that is repeated takes its last value."""
    function, call, *changes = line.split()
    arguments = dict(word.split("=") for word in [*CALLS[call].split(), *changes])
    soc = arguments.pop("soc", "ascend910b")
    return opcheck.infer(function, arguments, soc=soc)


@pytest.mark.parametrize(
    "line",
    [
        f"torch_npu.{FIA}.out serving_v1 workspace=u8[16] attention_out=bf16[8,16,128] softmax_lse=bf16[1]",
        f"{FIA}_v2.out serving_v2 workspace=bf16[16] attention_out=bf16[8,16,128] softmax_lse=bf16[1]",
        f"{FIA} prefill workspace=u8[16]",
        f"{FIA} serving_v1 actual_seq_lengths=i32[1]",
        f"{FIA}_v2 serving_v2 actual_seq_kvlen=i32[1]",
        f"{FIA}_v2 serving_v2 learnable_sink=bf16[16] out_dtype=15 key_dtype=15 key_shared_prefix_dtype=15",
        f"{FIA}_v2 prefill_v2 quant_scale_out=f32[1] out_dtype=torch.int8",
        "FusedInferAttentionScore prefill out_dtype=0",
        "npu_incre_flash_attention decode actual_seq_lengths=i32[2] padding_mask=f16[1]",
        "npu_prompt_flash_attention prefill actual_seq_lengths=i32[2] padding_mask=f16[1]",
        f"{FA} forward input_layout=bNsd gen_mask_parallel=false sync=true",
        f"{FA}_v2 forward input_layout=bnsd pre_tokens=9",
        f"{GRAD} backward softmax_in=f16[0] keep_prob=0.9 seed=2 numels=1536",
        f"{GRAD}_v2 backward input_layout=bnsd numels=1536",
        "aclnnFlashAttentionScoreV3 forward attentionOutOut=f16[2,4,8,32] softmaxMaxOut=f32[2,4,8,8]",
        "aclnnFlashAttentionUnpaddingScoreGradV5 packed_backward dkOut=bf16[20,2,32] dsinkOut=f32[0]",
    ],
)
def test_call_that_the_function_takes_has_no_finding(line):
    assert not [each for each in infer(line).diagnostics if (each.severity, each.rule) != ("note", "cann")]


@pytest.mark.parametrize(
    ("line", "spellings"),
    [
        (
            f"{FIA}_v2 serving_v1 scale=0.088",
            ["num_query_heads", "softmax_scale", "actual_seq_qlen", "actual_seq_kvlen"],
        ),
        (
            f"{FIA} serving_v2 softmax_scale=0.088",
            ["num_heads", "scale", "actual_seq_lengths", "actual_seq_lengths_kv"],
        ),
        (f"{FA}_v2 forward pre_tockens=9", ["pre_tokens"]),
        (f"{GRAD} backward next_tokens=9", ["next_tockens"]),
    ],
)
def test_keyword_of_a_sister_function_is_answered_with_this_ones(line, spellings):
    assert {each.hint for each in infer(line).diagnostics} == {f"write {name}=" for name in spellings}


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        (f"{FIA} serving_v1 learnable_sink=bf16[16]", "api-signature"),
        (f"{FIA} prefill out_dtype=5", "api-signature"),
        (f"{FIA}.out prefill attention_out=f16[2,4,8,16]", "api-signature"),
        (f"{FIA}.out prefill attention_out=bf16[2,4,8,32]", "api-signature"),
        (f"{FIA}.out prefill softmax_lse_flag=true softmax_lse=f32[1]", "api-signature"),
        (f"{FIA}_v2 prefill_v2 out_dtype=15", "out-dtype-needs-quantisation"),
        (f"{FIA}_v2 prefill_v2 out_dtype=torch.uint8", "out-dtype-needs-quantisation"),
        (f"{FIA}_v2 prefill_v2 quant_scale_out=f32[1] out_dtype=23", "out-dtype-on-this-chip"),
        ("aclnnFusedInferAttentionScoreV3 serving_v1 learnable_sink=bf16[16]", "api-signature"),
        ("aclnnIncreFlashAttentionV4 decode attentionOut=f16[2,4,2,32]", "api-signature"),
        ("npu_prompt_flash_attention prefill value=f16[2,2,24,16]", "torch-takes-no-narrow-value"),
        (f"{FA}_v3 forward keep_prob=0.9 dropout_mask=u8[192]", "api-signature"),
        (f"{FA}_v2 forward softmax_layout=TND", "torch-statistics-layout"),
        (f"{FA}_v3.out forward", "out-overload-is-packed"),
        (f"{GRAD}_v3.out packed_backward sink=f32[4]", "out-overload-takes-no-sink"),
        (f"{GRAD}_v3.out packed_backward softmax_layout=TND", "choice"),
        (f"{GRAD}_v3 backward seed=i64[2]", "shape"),
        ("aclnnFlashAttentionScoreGradV3 backward sinkInOptional=f32[3]", "shape"),
        ("aclnnFlashAttentionScoreGradV3 backward sinkInOptional=f32[4] dsinkOut=f32[3]", "api-signature"),
    ],
)
def test_call_that_the_function_refuses_is_an_error(line, rule):
    assert [each.rule for each in infer(line).errors] == [rule]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{FIA}_v2 prefill_v2 quant_scale_p=f32[1]", "drops quant_scale_p"),
        ("aclnnPromptFlashAttentionV2 prefill pseShift=f16[1,4,8,24]", "drops pseShift"),
        ("aclnnIncreFlashAttention decode pseShift=f16[1,4,1,24]", "drops pseShift"),
        (f"{FA}_v3.out packed softmax_layout=TND", "does not turn"),
    ],
)
def test_argument_that_does_not_reach_the_operator_as_meant_gets_no_verdict(line, reason):
    with pytest.raises(NotCovered, match=reason):
        infer(line)


@pytest.mark.parametrize(
    ("changes", "dtype"),
    [
        ("quant_scale_out=f32[1]", "int8"),
        ("quant_scale_out=f32[1] out_dtype=23", "float8_e5m2"),
        ("quant_scale_out=f32[1] out_dtype=torch.float8_e4m3fn", "float8_e4m3fn"),
        ("quant_scale_out=f32[1] out_dtype=290", "hifloat8"),
        ("query=i8[2,4,8,32] key=i8[2,2,24,32] value=i8[2,2,24,32] out_dtype=15", "bfloat16"),
        ("query=float8_e4m3fn[2,4,8,32] key=float8_e4m3fn[2,2,24,32] value=float8_e4m3fn[2,2,24,32]", "float16"),
        ("query=u8[2,4,8,32] query_dtype=290 out_dtype=15", "bfloat16"),
    ],
)
def test_out_dtype_decides_a_quantised_output(changes, dtype):
    assert infer(f"{FIA}_v2 prefill_v2 soc=ascend950 {changes}").outputs["attention_out"].dtype == dtype


def test_out_tensor_decides_a_quantised_output_on_ascend950():
    assert infer(f"{FIA}.out prefill soc=ascend950 quant_scale2=f32[1] attention_out=float8_e4m3fn[2,4,8,32]").ok


FORWARD_TENSORS = "float16[2,4,8,32] float32[2,4,8,8] float32[2,4,8,8] float16[0]"
GRADIENTS = "float16[2,4,8,32] float16[2,2,24,32] float16[2,2,24,32]"


@pytest.mark.parametrize(
    ("line", "results"),
    [
        (f"{FA} forward", f"{FORWARD_TENSORS} 0 0 1536"),
        (f"{FA} forward keep_prob=0.9 seed=7", f"{FORWARD_TENSORS} -1 -1 1536"),
        (f"{FA}_v2 forward keep_prob=0.9 dropout_mask=u8[192] seed=7 offset=4", f"{FORWARD_TENSORS} 7 4 1536"),
        (f"{FA} packed", "bfloat16[12,4,32] float32[12,4,8] float32[12,4,8] bfloat16[0] 0 0 488"),
        (f"{FA}_v3 forward", f"{FORWARD_TENSORS} int64[1] int64[1]"),
        (f"{GRAD} backward", f"{GRADIENTS} None float32[0]"),
        (f"{GRAD}_v2 backward", f"{GRADIENTS} None None None float32[0]"),
        (f"{GRAD}_v3 backward pse=f16[1,4,8,24] sink=f32[4]", f"{GRADIENTS} float16[1,4,8,24] float32[4]"),
        (f"{FIA} prefill", "float16[2,4,8,32] float32[0]"),
        (f"{FIA}_v2 prefill_v2 return_softmax_lse=true", "float16[2,4,8,32] float32[2,4,8,1]"),
    ],
)
def test_every_result_is_reported_in_order(line, results):
    report = infer(line)
    assert " ".join(str(report.outputs.get(each, each)) for each in report.returns) == results


@pytest.mark.parametrize(("function", "layout"), [(FA, "same_as_input"), (f"{FA}_v2", "")])
def test_softmax_layout_orders_the_statistics_only_where_it_is_handed_on(function, layout):
    x = np.random.default_rng(0).standard_normal((5, 2, 16)).astype(np.float16)
    call = dict.fromkeys(("query", "key", "value"), x) | dict.fromkeys(("actual_seq_qlen", "actual_seq_kvlen"), (2, 5))
    call |= {"head_num": 2, "input_layout": "TND"}
    given = opcheck.execute(function, call | {"softmax_layout": "TND"}, soc="ascend910b")
    wanted = opcheck.execute("FlashAttentionScore", call | {"softmax_out_layout": layout}, soc="ascend910b")
    np.testing.assert_array_equal(given["softmax_max"], wanted["softmax_max"])
    assert given["softmax_out"].shape == (0,)


def test_reference_does_not_pass_int8_off_as_float8():
    call = dict.fromkeys(("query", "key", "value"), np.ones((1, 2, 32), np.float16))
    call |= {"quant_scale_out": np.ones(1, np.float32), "out_dtype": 24}
    with pytest.raises(InputError, match="only to int8"):
        opcheck.execute(f"{FIA}_v2", call, soc="ascend950")


@pytest.mark.parametrize(
    "words",
    [
        f"{FA} f16[2,8,64] f16[2,8,64] f16[2,8,64] 2 bsh None None bool[8,8] 0.125",
        f"{FA}_v3 f16[2,8,64] f16[2,8,64] f16[2,8,64] 2 BSH None None bool[8,8] 0.125 --cann 9.0",
        f"{FIA}.out f16[2,8,64] f16[2,8,64] f16[2,8,64] out=f16[2,8,64] out=f16[1] workspace=u8[16]",
    ],
)
def test_arguments_go_by_position(cli, words):
    assert ": valid\n" in cli("infer", *words.split(), "--soc", "ascend910b").out


@pytest.mark.parametrize(("version", "heads"), [("", "num_heads"), ("_v2", "num_query_heads")])
def test_asking_for_the_workspace_judges_the_call_and_returns_only_that(version, heads):
    name = f"torch_npu._{FIA}{version}_get_max_workspace"
    call = {"query": "bf16[2,4,8,32]", "key": "bf16[2,2,24,32]", "value": "bf16[2,2,24,32]", "input_layout": "BNSD"}
    call |= {"num_key_value_heads": 2, "soc": "A2"}
    report = opcheck.infer(name, **call, **{heads: 4})
    assert (report.ok, report.returns) == (True, ("workspace",))
    assert (report.outputs["workspace"].dtype, report.outputs["workspace"].shape) == ("bfloat16", (-1,))
    assert not opcheck.infer(name, **call, **{heads: 6}).ok
