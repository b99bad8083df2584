"""The norms, quantisers and casts of a serving step, as vLLM Ascend and the recipes call them."""

import pytest

VLLM = "torch.ops._C_ascend."
NORM = "x1=bf16[32,7168] x2=bf16[32,7168] gamma=bf16[7168]"
SHARED_EXPERT = (
    "npu_dequant_swiglu_quant x=i32[32,4096] weight_scale=f32[4096] activation_scale=f32[32] activate_left=True"
    " quant_mode=1 swiglu_mode=1 clamp_limit=0.0 glu_alpha=1.0 glu_bias=0.0"
)
ROUTER = (
    "moe_gating_top_k x=f32[32,128] k=8 k_group=1 group_count=1 group_select_mode=1 renorm=1 norm_type=0"
    " out_flag=False routed_scaling_factor=1.0 eps=1e-20 bias_opt=None"
)


@pytest.mark.parametrize(
    "line",
    [
        VLLM + SHARED_EXPERT,
        VLLM + ROUTER,
        f"{VLLM}npu_add_rms_norm_bias {NORM} beta=None epsilon=1e-6",
        f"{VLLM}npu_gemma_rms_norm x=bf16[32,2048] gamma=bf16[2048]",
        f"npu_add_rms_norm_dynamic_quant {NORM} output_mask=True,False beta=bf16[7168]",
        "npu_clipped_swiglu x=bf16[128,5760] alpha=1.702 limit=7.0 bias=1.0 interleaved=True",
        "npu_dynamic_block_quant x=bf16[32,1,512] dst_type=torch.int8 row_block_size=1 col_block_size=128",
        "npu_format_cast self=i8[16,7168,4096] acl_format=29",
        "npu_convert_weight_to_int4pack weight=i32[7168,4096] inner_k_tiles=1",
        "npu_trans_quant_param scale=f32[7168]",
        "npu_dtype_cast_backward grad=f16[4,8] dtype=torch.float32 grad_dtype=5",
    ],
)
def test_a_real_call_is_plainly_valid(infer, line):
    report = infer(line + " --cann 9.1")
    assert (report["ok"], report["coverage"], report["diagnostics"]) == (True, "full", [])


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        (f"{SHARED_EXPERT} --cann 9.1", "clamp-limit-positive"),  # torch_npu's function of the same name
        (f"{VLLM}npu_add_rms_norm_bias {NORM} beta=bf16[4096]", "shape"),
        ("AddRmsNormDynamicQuant x1=f16[4,64] x2=f16[1,64] gamma=f16[64]", "shape"),
        ("npu_convert_weight_to_int4pack weight=i32[2,16,64]", "rank-limit"),
        ("npu_trans_quant_param scale=f32[1,16] offset=f32[1,8]", "offset-for-each-scale"),
        ("npu_moe_gating_top_k_backward x_norm=f32[4,8] grad_y=f32[4,2] expertIdx=i32[4,2]", "sigmoid-only"),
    ],
)
def test_a_call_that_looks_right_is_refused(infer, line, rule):
    assert [each["rule"] for each in infer(line)["diagnostics"] if each["severity"] == "error"] == [rule]
