"""The cache operators as serving code calls them, and the slips that upstream lets through."""

import pytest

import opcheck
from opcheck.spec.catalogue import Catalogue

SCATTER = (
    "npu_scatter_pa_kv_cache key=bf16[32,2,128] value=bf16[32,2,128] key_cache=bf16[64,128,2,128] "
    "value_cache=bf16[64,128,2,128] slot_mapping=i32[32]"
)
GATHER = (
    "npu_gather_pa_kv_cache key_cache=bf16[64,128,1,512] value_cache=bf16[64,128,1,64] block_tables=i32[4,16] "
    "seq_lens=i32[4] seq_offset=i32[4] key=bf16[4096,1,512] value=bf16[4096,1,64]"
)
BY_INDEX = "npu_scatter_nd_update_ self=bf16[8192,4,128] indices=i64[32,1] updates=bf16[32,4,128]"
LATENT = (
    "kv=bf16[32,1,1,576] gamma=bf16[512] cos=bf16[32,1,1,64] sin=bf16[32,1,1,64] index=i64[32] "
    "k_cache=bf16[64,128,1,64] ckv_cache=bf16[64,128,1,512] cache_mode=PA_NZ"
)
PROLOG = (
    "token_x=bf16[32,7168] weight_dq=bf16[7168,1536]@NZ weight_uq_qr=bf16[1536,24576]@NZ weight_uk=bf16[128,128,512] "
    "weight_dkv_kr=bf16[7168,576]@NZ rmsnorm_gamma_cq=bf16[1536] rmsnorm_gamma_ckv=bf16[512] rope_sin=bf16[32,64] "
    "rope_cos=bf16[32,64] cache_index=i64[32] kv_cache=bf16[64,128,1,512] kr_cache=bf16[64,128,1,64]"
)
W8A8C8 = (
    f"{PROLOG} token_x=i8[32,7168] weight_dq=i8[7168,1536]@NZ weight_uq_qr=i8[1536,24576]@NZ "
    "weight_dkv_kr=i8[7168,576]@NZ kv_cache=i8[64,128,1,512] dequant_scale_x=f32[32,1] dequant_scale_w_dq=f32[1,1536] "
    "dequant_scale_w_uq_qr=f32[1,24576] dequant_scale_w_dkv_kr=f32[1,576] cache_mode=PA_NZ"
)
PACKED = (
    f"{PROLOG} weight_uq_qr=i8[1536,24576]@NZ dequant_scale_w_uq_qr=f32[1,24576] kv_cache=i8[64,128,1,656] "
    "kr_cache=bf16[1,2,1,0] k_nope_clip_alpha=f32[1] query_norm_flag=true weight_quant_mode=1 kv_cache_quant_mode=3 "
    "ckvkr_repo_mode=1 quant_scale_repo_mode=1"
)
UNPAGED = (
    "token_x=bf16[1,32,7168] rope_sin=bf16[1,32,64] rope_cos=bf16[1,32,64] kv_cache=i8[1,32,1,656] cache_index=None "
    "cache_mode=BSND"
)
MROPE = "npu_mrope positions=i64[32] query=bf16[32,2048] key=bf16[32,256] cos_sin_cache=bf16[40960,128] head_size=128"
QUERY = "bfloat16[32,128,512] bfloat16[32,128,64]"


def infer(line, cann):
    """Of two values for one name, the later counts."""
    name, *words = line.split()
    return opcheck.infer(name, dict(word.split("=") for word in words), soc="A3", cann=cann)


@pytest.mark.parametrize("cann", ["9.0", "9.1", "9.2"])
@pytest.mark.parametrize(
    ("line", "results"),
    [
        (f"{SCATTER} cache_mode=Norm", ""),
        (f"{SCATTER} key_cache=bf16[64,16,128,16] value_cache=bf16[64,16,128,16]", ""),
        (
            f"{SCATTER} key=i8[32,2,128] value=i8[32,2,128] key_cache=i8[64,2,4,128,32] value_cache=i8[64,2,4,128,32]",
            "",
        ),
        (GATHER, ""),
        (BY_INDEX, "bfloat16[8192,4,128]"),
        ("torch.ops._C_ascend.npu_scatter_nd_update_v2 var=f16[64,128,1,1] indices=i32[32,2] update=f16[32,1,1]", ""),
        (
            "torch_npu.scatter_update_ self=bf16[4,4096,512] indices=i64[4] updates=bf16[4,1,512] axis=-2",
            "bfloat16[4,4096,512]",
        ),
        (
            f"npu_kv_rmsnorm_rope_cache {LATENT}",
            "bfloat16[64,128,1,64] bfloat16[64,128,1,512] bfloat16[32,1,1,64] bfloat16[32,1,1,512]",
        ),
        (
            f"npu_kv_rmsnorm_rope_cache_v2 {LATENT} ckv_cache=i8[64,128,1,512] c_kv_scale=f32[1,512] is_output_kv=true",
            "bfloat16[32,1,1,64] bfloat16[32,1,1,512]",
        ),
        (f"torch.ops.npu.npu_mla_prolog_v3 {PROLOG}", f"{QUERY} float32[0] bfloat16[0] float32[0]"),
        (f"npu_mla_prolog_v3 {PACKED}", f"{QUERY} float32[0] int8[32,1536] float32[32,1]"),
        (
            f"npu_mla_prolog_v3 {PACKED} {UNPAGED}",
            "bfloat16[1,32,128,512] bfloat16[1,32,128,64] float32[0] int8[1,32,1536] float32[32,1]",
        ),
        (
            f"npu_mla_prolog_v3 {W8A8C8} quant_scale_ckv=f32[1] weight_quant_mode=2 "
            "kv_cache_quant_mode=1 query_quant_mode=1",
            "int8[32,128,512] bfloat16[32,128,64] float32[32,128,1] int8[0] float32[0]",
        ),
        (f"npu_mla_prolog_v2 {PROLOG}", f"{QUERY} bfloat16[64,128,1,512] bfloat16[64,128,1,64] float32[1]"),
        (
            f"npu_mla_prolog_v2 {W8A8C8} quant_scale_ckv=f32[1,512]",
            "int8[32,128,512] bfloat16[32,128,64] int8[64,128,1,512] bfloat16[64,128,1,64] float32[32,128,1]",
        ),
        (f"{MROPE} mrope_section=0,0,0 rotary_mode=half cache_mode=default", "bfloat16[32,2048] bfloat16[32,256]"),
        (f"{MROPE} positions=i64[3,32] mrope_section=16,24,24", "bfloat16[32,2048] bfloat16[32,256]"),
        (
            "npu_transpose_batchmatmul input=bf16[128,32,512] weight=bf16[128,512,128] perm_y=1,0,2",
            "bfloat16[32,128,128]",
        ),
        (
            "npu_transpose_batchmatmul input=bf16[32,128,128] weight=bf16[128,128,512] bias=None perm_x1=1,0,2",
            "bfloat16[32,128,512]",
        ),
    ],
)
def test_a_serving_call_is_plainly_valid(line, results, cann):
    report = infer(line, cann)
    assert report.diagnostics == ()
    assert " ".join(str(report.outputs[name]) for name in report.returns) == results


@pytest.mark.parametrize(
    ("line", "blamed"),
    [
        (SCATTER, "key_cache"),  # torch_npu's default is PA_NZ
        (f"{SCATTER} cache_mode=Norm slot_mapping=i32[31]", "slot_mapping"),
        (f"{GATHER} key=bf16[4096,1,576]", "key"),
        (f"{BY_INDEX} updates=bf16[32,2,128]", "updates"),
        (f"npu_kv_rmsnorm_rope_cache {LATENT} cache_mode=PA_BSND", "cache_mode"),
        (f"npu_kv_rmsnorm_rope_cache {LATENT} ckv_cache=i8[64,128,1,512]", "c_kv_scale"),
        (f"{MROPE} positions=i64[3,32]", "positions"),
        (f"{MROPE} rotary_mode=interleaved", "rotary_mode"),  # the manual's spelling, which the function refuses
    ],
)
def test_a_slip_is_an_error_that_names_its_argument(line, blamed):
    assert any(blamed in error.message for error in infer(line, "9.1").errors)


@pytest.mark.parametrize(
    ("op", "function", "caches"),
    [
        ("KvRmsNormRopeCache", "npu_kv_rmsnorm_rope_cache", ["k_cache", "ckv_cache"]),
        ("KvRmsNormRopeCache", "npu_kv_rmsnorm_rope_cache_v2", ["k_cache", "ckv_cache"]),
        ("KvRmsNormRopeCache", "npu_kv_rmsnorm_rope_cache_v2_functional", []),
        ("MlaPrologV2", "npu_mla_prolog_v2", ["kv_cache", "kr_cache"]),
        ("MlaPrologV3", "npu_mla_prolog_v3", ["kv_cache", "kr_cache"]),
        ("ScatterPaKvCache", "npu_scatter_pa_kv_cache", ["key_cache", "value_cache"]),
    ],
)
def test_a_function_writes_its_caches_whether_or_not_its_schema_says_so(op, function, caches):
    assert Catalogue().find(op).apis[function].writes == {name: name for name in caches}


@pytest.mark.parametrize(("mode", "ok"), [({}, False), ({"cache_mode": None}, True), ({"cache_mode": "None"}, True)])
def test_a_cache_mode_of_none_is_the_operators_default_and_not_torch_npus(mode, ok):
    token, cache = "f16[16,4,32]", "f16[2,32,4,32]"
    assert opcheck.infer("npu_scatter_pa_kv_cache", token, token, cache, cache, "i32[16]", soc="A2", **mode).ok == ok
