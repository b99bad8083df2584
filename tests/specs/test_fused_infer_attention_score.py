"""What the rules' own failing examples can't show: the valid side of each limit, and the shapes of the inputs."""

import json
from pathlib import Path

import pytest

import opcheck
from opcheck.spec.loader import load_spec
from opcheck.spec.roots import BUILT_IN

SPEC = load_spec(BUILT_IN / "attention" / "fused_infer_attention_score.yaml")
CAUSAL = "atten_mask=bool[2048,2048]"
PAGED = "block_table=i32[2,2] actual_seq_lengths_kv=[40,7]"
SHORTHANDS = {
    "kv": ("key", "value"),
    "scales": ("key_antiquant_scale", "value_antiquant_scale"),
    "offsets": ("key_antiquant_offset", "value_antiquant_offset"),
    "modes": ("key_antiquant_mode", "value_antiquant_mode"),
    "prefixes": ("key_shared_prefix", "value_shared_prefix"),
}


def infer(changed_example, soc="ascend910b"):
    """Judges an example of the spec, named by the first word (with @RELEASE) and changed by the others."""
    first, *changes = changed_example.split()
    example, _, cann = first.partition("@")
    arguments = dict(SPEC.examples[example].arguments)
    for name, _, value in (change.partition("=") for change in changes):
        arguments |= dict.fromkeys(SHORTHANDS.get(name, [name]), None if value == "None" else value)
    return opcheck.infer(SPEC.name, arguments, soc=soc, cann=cann or "9.2")


@pytest.mark.parametrize(
    "call",
    [
        "prefill query=f16[4,1,32] kv=f16[2,24,32] input_layout=NSD atten_mask=bool[1,24]",
        "prefill kv=f16[2,2,0,32]",
        "prefill query=f16[2,128,8,32] num_heads=128",
        "prefill@8.5 atten_mask=f32[0]",
        "prefill pre_tokens=-9 next_tokens=-9",
        "prefill atten_mask=u8[1,9,25] sparse_mode=1 pre_tokens=-9 next_tokens=-9",
        "left-padded atten_mask=bool[8,24] pre_tokens=-9 next_tokens=-9",
        "left-padded query_padding_size=[1] kv_padding_size=[3]",
        "window pre_tokens=23 next_tokens=-23",
        "lengths actual_seq_lengths=[8,0,99] actual_seq_lengths_kv=[]",
        "decode kv=f16[2,2,0,32]",
        "decode@8.5 actual_seq_lengths=[7,7,-1] query_quant_mode=3",
        "decode atten_mask=bool[2,9] actual_seq_lengths_kv=[9,3]",
        "decode pse_shift=f16[2,4,1,24]",
        "paged-decode actual_seq_lengths_kv=[48] atten_mask=bool[2,1,48]",
        "paged-prefill block_table=i32[2,9] atten_mask=bool[8,256]",
        "paged-prefill kv=f16[2,1024,64] block_size=1024",
        "prefix atten_mask=bool[8,27] actual_shared_prefix_len=[3]",
        "prefix query=f16[2,4,1,32] prefixes=f16[1,2,0,32]",
        "packed sparse_mode=4 pre_tokens=9 next_tokens=-9",
        "packed kv=bf16[2,2,4,128,16] block_table=i32[2,1] block_size=128",
        "mla-packed actual_seq_lengths=[0,3]",
        "mla-int8 query=i8[2,1,2048] query_rope=bf16[2,1,256] input_layout=BSH_NBSD",
        "int8-output query=f16[2,4,1,32] quant_scale2=f32[4,1,32] quant_offset2=f32[4,1,32]",
        f"int8-output {CAUSAL} sparse_mode=3 actual_seq_lengths_kv=[8]",
        f"int8-output {CAUSAL} sparse_mode=4 next_tokens=1 actual_seq_lengths_kv=[7]",
        "joint-decode antiquant_scale=f16[2,1,2,32]",
        "joint-decode antiquant_scale=f32[2,2,30] antiquant_mode=1",
        "split-decode antiquant_scale=f32[7]",
        "split-decode scales=f16[2] modes=2",
        f"split-decode kv=i8[4,2,32,64] {PAGED} block_size=32 scales=f32[4,2,32] modes=5",
        "split-decode prefixes=i8[1,2,6,64] actual_seq_lengths_kv=[20,3] scales=f32[2,26] modes=1",
        "split-prefill query=bf16[2,4,16,32] scales=bf16[64]",
        f"nz query=bf16[2,16,1280] {CAUSAL} sparse_mode=3 scales=f32[2,128] modes=1",
    ],
)
def test_a_call_at_a_limit_is_plainly_valid(call):
    report = infer(call)
    assert ([diagnostic.message for diagnostic in report.diagnostics], report.coverage) == ([], "full")


@pytest.mark.parametrize(
    ("call", "blamed"),
    [
        ("prefill input_layout=SH", "input_layout"),
        ("prefill input_layout=BSH", "input_layout"),
        ("paged-decode prefixes=f16[1,6,64]", "key_shared_prefix"),
        ("split-decode key_antiquant_scale=f32[1,2,64]", "key_antiquant_scale"),
        ("split-decode key_antiquant_scale=f16[1,3,64]", "key_antiquant_scale"),
        ("prefill value=bf16[2,2,24,32]", "value"),
        ("prefill value=f16[2,2,23,32]", "value"),
        ("prefill key=f16[2,2,24,64]", "key"),
        ("prefill num_key_value_heads=0", "num_key_value_heads"),
        ("prefill num_key_value_heads=3", "num_key_value_heads"),
        ("paged-decode num_key_value_heads=0", "num_key_value_heads"),
        ("paged-decode query=f16[2,1,96] num_heads=3 num_key_value_heads=0", "num_key_value_heads"),
        ("mla num_key_value_heads=0", "num_key_value_heads"),
        ("prefill num_heads=8", "num_heads"),
        ("prefill num_heads=8 num_key_value_heads=0 kv=f16[2,4,24,32]", "num_heads"),
        ("prefill atten_mask=f16[8,24]", "atten_mask"),
        ("prefill atten_mask=bool[7,24]", "atten_mask"),
        ("prefill atten_mask=bool[2,4,8,24]", "atten_mask"),
        ("prefill pse_shift=bf16[1,4,8,24]", "pse_shift"),
        ("prefill pse_shift=f16[1,4,8,23]", "pse_shift"),
        ("left-padded kv_padding_size=i64[2]", "kv_padding_size"),
        ("decode@8.5 pse_shift=f16[1,4,2,24]", "pse_shift"),
        ("decode atten_mask=bool[1,24]", "atten_mask"),
        ("decode atten_mask=bool[2,8] actual_seq_lengths_kv=[9,3]", "atten_mask"),
        ("decode atten_mask=bool[2,24] actual_seq_lengths_kv=[25,3]", "actual_seq_lengths_kv"),
        ("decode@8.5 atten_mask=bool[1,2048,2048] sparse_mode=3", "atten_mask"),
        ("decode inner_precise=5", "inner_precise"),
        ("paged-decode value=f16[8,16,32]", "value"),
        ("paged-decode value=f16[7,16,64]", "value"),
        ("paged-prefill atten_mask=bool[8,255]", "atten_mask"),
        ("prefix atten_mask=bool[8,29]", "atten_mask"),
        ("prefix prefixes=f16[2,2,6,32]", "key_shared_prefix"),
        ("prefix value_shared_prefix=f16[1,2,5,32]", "value_shared_prefix"),
        ("sink learnable_sink=bf16[2]", "learnable_sink"),
        ("packed query=i8[12,4,64] kv=i8[20,2,64]", "query"),
        ("packed kv=int4[20,2,64]", "key"),
        ("mla kv=i8[4,16,512]", "key"),
        ("mla quant_scale2=f32[1]", "quant_scale2"),
        ("mla key_rope=bf16[3,16,64]", "key_rope"),
        ("mla-int8 dequant_scale_query=f32[2,4]", "dequant_scale_query"),
        ("mla-int8 value_antiquant_scale=bf16[1]", "value_antiquant_scale"),
        ("int8-output quant_offset2=f32[1]", "quant_offset2"),
        ("joint-prefill antiquant_scale=f16[2,64]", "antiquant_scale"),
        ("joint-decode antiquant_offset=f32[2]", "antiquant_offset"),
        ("split-decode scales=f16[2,64]", "key_antiquant_scale"),
        ("split-decode value_antiquant_scale=f16[1]", "value_antiquant_scale"),
        ("split-decode scales=f32[2,23] modes=1", "key_antiquant_scale"),
        ("split-decode modes=6", "key_antiquant_mode"),
        ("split-prefill scales=bf16[1,2,32]", "key_antiquant_scale"),
        ("split-prefill scales=f32[2,25] modes=1", "key_antiquant_scale"),
        ("nz scales=bf16[1,128]", "key_antiquant_scale"),
        ("nz kv=i8[2,1,8,128,16]", "key"),
        ("nz block_table=None", "key"),
        ("nz scales=None antiquant_scale=bf16[2]", "antiquant_scale"),
    ],
)
def test_one_fault_gives_one_error(call, blamed):
    errors = [diagnostic for diagnostic in infer(call).diagnostics if diagnostic.severity == "error"]
    assert len(errors) == 1
    assert blamed in errors[0].args


@pytest.mark.parametrize(
    "call",
    [
        "prefill@8.5 inner_precise=5",
        "prefill@8.5 sparse_mode=21",
        "prefill query=f16[2,4,0,32]",
        "prefill@8.5 quant_scale2=f16[1]",
        "prefill@9.0 pse_type=1",
        "decode@8.5 sparse_mode=2",
        "joint-prefill kv=int4[2,2,24,32]",
        "split-prefill prefixes=i8[1,2,6,32]",
        "split-long-prefill",
    ],
)
def test_what_the_sources_leave_open_gets_no_verdict(call):
    report = infer(call)
    assert (report.ok, report.coverage) == (True, "partial")


WIDE = "packed query=bf16[12,4,256] kv=bf16[20,2,256]"
PACKED_PAGES = "block_table=i32[2,2] actual_seq_lengths_kv=[9,11]"


@pytest.mark.parametrize(
    ("call", "verdicts"),
    [
        (f"{WIDE} inner_precise=0", "✓✓✓✓"),
        (f"{WIDE} inner_precise=1", "✗✗✗✗"),
        (f"{WIDE} query=bf16[12,2,256] num_heads=2 inner_precise=0", "✗✓✓✓"),
        ("packed query=f16[12,4,64] kv=f16[20,2,64]", "✓✓✓✓"),
        (f"packed kv=bf16[4,16,128] {PACKED_PAGES} block_size=16", "✓✓✓✓"),
        (f"packed kv=bf16[4,16,128] {PACKED_PAGES} block_size=16 actual_seq_lengths_kv=[9,11,5]", "✓✓✗✗"),
        ("packed-alibi", "✗✓✓✓"),
        ("packed-alibi pse_shift=f16[2,4,6,11]", "✗✗✗✗"),
        ("split-fuse learnable_sink=f16[4]", "✗✓✓✓"),
        ("split-fuse actual_seq_lengths=[5,11]", "✗✗✗✓"),
        ("decode atten_mask=bool[2,9] actual_seq_lengths_kv=[9,3]", "✓✗✓✓"),
        ("float-nz block_table=i32[3,3]", "✓✓✗✗"),
        ("mla kv=bf16[4,32,512] key_rope=bf16[4,32,64] block_size=32 softmax_lse_flag=true", "✓✓✓✓"),
        ("mla query=bf16[2,1,20,512] query_rope=bf16[2,1,20,64] num_heads=20", "✗✗✗!"),
        ("tree", "✗✗✓✓"),
        ("tree atten_mask=bool[9]", "✗✗✗✗"),
        (
            "mla-int8 query=i8[2,4,512] query_rope=bf16[2,4,64] dequant_scale_query=f32[2,4] input_layout=TND_NTD "
            "actual_seq_lengths=[1,2]",
            "✓✓✓✓",
        ),
        ("nz query=bf16[2,1,2048] kv=i8[2,2,4,128,32] scales=bf16[256] num_heads=16 num_key_value_heads=2", "✓✓✓✓"),
        ("nz softmax_lse_flag=true", "✗✓✓✓"),
        ("packed-nz", "✗✓✓✓"),
        ("packed inner_precise=4", "✗✗!!"),
        ("window actual_seq_lengths=[8,0] actual_seq_lengths_kv=[24,0]", "✓✓✓✓"),
    ],
)
def test_each_release_has_its_own_verdict(call, verdicts):
    example, _, changes = call.partition(" ")
    reports = [infer(f"{example}@{cann} {changes}") for cann in ("8.5", "9.0", "9.1", "9.2")]
    assert "".join("✗" if not report.ok else "!" if report.warnings else "✓" for report in reports) == verdicts
    assert all(report.coverage == "full" for report in reports)


def test_padded_keys_may_be_cut():
    (error,) = infer("packed actual_seq_lengths_kv=[9,18]").errors
    assert "cut key and value" in error.hint


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"atten_mask": "bool[8,24]", "actual_seq_lengths": [8, 0]}, []),
        ({"atten_mask": "f16[8,24]"}, []),
        ({"atten_mask": "f16[2048,2048]", "sparse_mode": 3}, ["dtype"]),
        ({"atten_mask": "f16[8,24]", "pse_shift": "f16[1,4,8,24]"}, ["dtype"]),
        ({"quant_scale2": "f32[1]"}, []),
        ({"quant_scale2": "f32[4,48]"}, ["channel-scale-head-size"]),
    ],
)
def test_prompt_flash_attention_under_aclnn(changes, rules):
    call = {"query": "f16[2,4,8,48]", "key": "f16[2,4,24,48]", "value": "f16[2,4,24,48]", "input_layout": "BNSD"}
    report = opcheck.infer("aclnnPromptFlashAttentionV3", call | changes, num_heads=4, soc="ascend910b", cann="9.1")
    assert [diagnostic.rule for diagnostic in report.diagnostics] == rules


def test_torch_npu_has_its_own_default_precision():
    call = SPEC.examples["nz"].arguments
    assert opcheck.infer("aclnnFusedInferAttentionScoreV4", call).ok
    assert not opcheck.infer("npu_fused_infer_attention_score_v2", call).ok


def test_the_calls_of_a_real_model_are_valid(cli):
    result = cli("batch", "--format", "json", Path(__file__).parents[2] / "examples" / "attention" / "qwen3_8b.jsonl")
    reports = map(json.loads, result.out.splitlines())
    assert [(report["diagnostics"], report["coverage"]) for report in reports] == [([], "full")] * 2


def test_a_partial_call_says_what_the_key_would_be():
    report = opcheck.infer(SPEC.name, SPEC.examples["prefill"].arguments | {"key": None}, partial=True)
    assert str(report.expected["key"]) == "float16[2,2,24,32]"


MX_PAGED = (
    "kv=float8_e4m3fn[2,2,128,64] block_table=i32[2,1] block_size=128 "
    "key_antiquant_scale=float8_e8m0[2,2,128,1,2] value_antiquant_scale=float8_e8m0[2,2,2,64,2]"
)


@pytest.mark.parametrize(
    ("call", "errors"),
    [
        ("ascend950-int8@9.1", []),
        ("ascend950-int8 input_layout=BSND_BNSD query=i8[2,8,4,64] kv=i8[2,24,2,64]", ["ascend950-int8-query-layout"]),
        ("ascend950-float8-mla@9.1 query=hif8[2,1,4,512] kv=hif8[2,128,512]", []),
        ("ascend950-float8-mla antiquant_offset=f32[1]", ["ascend950-int8-mla-excludes"]),
        ("ascend950-float8-mla out_dtype=float16", ["ascend950-quantised-query-output"]),
        ("ascend950-mx@9.1 out_dtype=bfloat16 dequant_scale_query=float8_e8m0[2,12,2,1,2]", []),
        ("ascend950-mx query_rope=bf16[12,4,64] key_rope=bf16[20,2,64]", []),
        (f"ascend950-mx {MX_PAGED}", []),
        (f"ascend950-mx@9.1 {MX_PAGED}", ["ascend950-float8-block-size"]),
        ("ascend950-mx query_quant_mode=7 modes=7", ["ascend950-float8-scheme"]),
        ("ascend950-float8-by-head", []),
        ("ascend950-float8-by-head@9.1", ["ascend950-float8-scheme"]),
        ("ascend950-float4-cache@9.1 query=f16[2,4,40,64] scales=float8_e8m0[1,2,2,25,2]", []),
        ("ascend950-float4-cache scales=float8_e8m0[1,2,2,23,2]", ["ascend950-scale-shape"]),
    ],
)
def test_ascend950_has_a_full_verdict_on_queries_of_8_bits_and_keys_of_4(call, errors):
    report = infer(call, "ascend950")
    assert [each.rule for each in report.diagnostics if each.rule != "cann"] == errors


@pytest.mark.parametrize(
    ("call", "rules"),
    [
        ("prefill@9.0", []),
        ("sink@9.0 inner_precise=1", []),
        ("ascend950-narrow-value@9.0 softmax_lse_flag=true", []),
        ("paged-decode@9.0 query=f16[2,4,32] input_layout=TND actual_seq_lengths=[1,2] actual_seq_lengths_kv=[9]", []),
        ("prefill@9.1 actual_seq_lengths_kv=[9,9] atten_mask=bool[1,8,9]", []),
        ("prefill@9.0 actual_seq_lengths_kv=[9,9] atten_mask=bool[1,8,9]", ["shape"]),
        ("prefill@9.0 actual_seq_lengths_kv=[0,0]", []),
        ("paged-decode@9.0 actual_seq_lengths_kv=[0,0]", ["ascend950-some-sequence-has-keys"]),
        ("split-decode@9.0", []),
        ("joint-decode@9.0", ["ascend950-split-scales"]),
        ("ascend950-float8-cache@9.0", ["ascend950-scale-shape"]),
        ("ascend950-float8-cache@9.0 scales=f16[1,2,32]", []),
        ("ascend950-float4-cache@9.0", []),
        ("int8@9.0", ["ascend950-first-query-scheme"]),
        ("ascend950-float8-mla@9.0", ["ascend950-first-mla-heads"]),
        ("ascend950-float8-mla@9.1", []),
        ("prefill@8.5", ["unchecked", "unchecked"]),
    ],
)
def test_ascend950_has_a_full_verdict_from_9_0(call, rules):
    assert [each.rule for each in infer(call, "ascend950").diagnostics if each.rule != "cann"] == rules
