"""Calls as vLLM Ascend and the recipes make them, with the sizes of DeepSeek-V3.2, GLM-5 and Qwen3.5."""

import pytest

import opcheck

VLLM = "torch.ops._C_ascend."
PAGED = {"actual_seq_lengths_query": "i32[4]", "block_table": "i32[4,32]", "layout_query": "TND", "sparse_mode": 3}
INDEXER = PAGED | {
    "query": "bf16[8,32,128]",
    "key": "bf16[512,128,1,128]",
    "weights": "bf16[8,32]",
    "actual_seq_lengths_key": "i32[4]",
    "layout_key": "PA_BSND",
    "sparse_count": 2048,
}
QUANT_INDEXER = INDEXER | {
    "query": "i8[8,32,128]",
    "key": "i8[512,128,1,128]",
    "weights": "f16[8,32]",
    "query_dequant_scale": "f16[8,32]",
    "key_dequant_scale": "f16[512,128,1]",
    "query_quant_mode": 0,
    "key_quant_mode": 0,
}
HIFLOAT8_INDEXER = QUANT_INDEXER | {
    "query": "uint8[8,32,128]",
    "key": "uint8[512,128,1,128]",
    "weights": "bf16[8,32]",
    "query_dequant_scale": "f32[8,32]",
    "key_dequant_scale": "f32[512,128,1]",
    "query_dtype": 290,
    "key_dtype": 290,
}
CHOSEN = PAGED | {
    "sparse_indices": "i32[8,1,2048]",
    "scale_value": 0.135,
    "actual_seq_lengths_kv": "i32[4]",
    "layout_kv": "PA_BSND",
    "attention_mode": 2,
}
ATTENTION = CHOSEN | {
    "query": "bf16[8,16,512]",
    "key": "bf16[512,128,1,512]",
    "value": "bf16[512,128,1,512]",
    "query_rope": "bf16[8,16,64]",
    "key_rope": "bf16[512,128,1,64]",
}
QUANT_ATTENTION = CHOSEN | {
    "query": "bf16[8,16,576]",
    "key": "i8[512,128,1,656]",
    "value": "i8[512,128,1,656]",
    "key_quant_mode": 2,
    "value_quant_mode": 2,
    "key_dequant_scale": None,
    "tile_size": 128,
    "rope_head_dim": 64,
}
TOKENS = {
    "query": "bf16[8,4,128]",
    "key": "bf16[8,4,128]",
    "value": "bf16[8,16,128]",
    "beta": "bf16[8,16]",
    "g": "f32[8,16]",
    "actual_seq_lengths": "i32[4]",
    "scale": 0.088,
}
PREFILL = TOKENS | {"initial_state": "bf16[4,16,128,128]"}
DECODE = TOKENS | {"state": "bf16[64,16,128,128]", "ssm_state_indices": "i32[8]", "num_accepted_tokens": "i32[4]"}
VLLM_DECODE = DECODE | {"state": "f32[64,16,128,128]", "actual_seq_lengths": "i32[5]"}
CONVOLUTION = {
    "output": "bf16[8,3072]",
    "x": "bf16[8,3072]",
    "weight": "bf16[4,3072]",
    "conv_state": "bf16[64,4,3072]",
    "bias_opt": None,
    "query_start_loc_opt": "i32[5]",
    "cache_indices_opt": "i32[4,2]",
    "initial_state_mode_opt": None,
    "num_accepted_tokens_opt": "i32[4]",
    "activation_mode": 1,
    "pad_slot_id": -1,
    "run_mode": 1,
}
CONVOLUTION_PREFILL = CONVOLUTION | {
    "initial_state_mode_opt": "bool[4]",
    "num_accepted_tokens_opt": None,
    "run_mode": 0,
}
PARTS = {"lse": ["f32[1024]"] * 17, "local_out": ["f32[1024,128]"] * 17, "update_type": 0}
WITH_LSE, TWELVE_HEADS = {"return_softmax_lse": True}, {"query": "bf16[8,12,512]", "query_rope": "bf16[8,12,64]"}


@pytest.mark.parametrize(
    ("function", "call", "target", "rules"),
    [
        ("npu_lightning_indexer", INDEXER, {}, []),
        ("npu_lightning_indexer", INDEXER, {"cann": "8.5"}, ["documented-heads"]),
        ("npu_lightning_indexer", INDEXER | {"return_value": True}, {}, ["no-values-when-paged"]),
        (VLLM + "npu_lightning_indexer", INDEXER | {"return_value": True}, {"cann": "8.5"}, []),
        ("npu_quant_lightning_indexer", QUANT_INDEXER, {}, []),
        ("npu_quant_lightning_indexer", QUANT_INDEXER, {"cann": "9.0"}, ["exactly-64-heads"]),
        ("npu_quant_lightning_indexer", HIFLOAT8_INDEXER, {"soc": "ascend950"}, []),
        (VLLM + "npu_lightning_indexer_quant", QUANT_INDEXER, {"cann": "9.0"}, []),
        ("npu_sparse_flash_attention", ATTENTION, {}, []),
        ("npu_sparse_flash_attention", ATTENTION | WITH_LSE, {}, ["no-statistics-when-paged"]),
        ("npu_sparse_flash_attention", ATTENTION | TWELVE_HEADS, {}, ["head-count"]),
        (VLLM + "npu_sparse_flash_attention", ATTENTION | TWELVE_HEADS | WITH_LSE, {}, []),
        ("npu_kv_quant_sparse_flash_attention", QUANT_ATTENTION, {}, []),
        (VLLM + "npu_kv_quant_sparse_flash_attention", QUANT_ATTENTION | WITH_LSE, {}, []),
        ("npu_chunk_gated_delta_rule", PREFILL, {}, []),
        ("npu_chunk_gated_delta_rule", PREFILL | {"scale": None}, {}, ["needs-scale"]),
        ("npu_recurrent_gated_delta_rule", DECODE, {}, []),
        ("npu_recurrent_gated_delta_rule", DECODE | {"g": None, "gk": "f32[8,16,128]"}, {}, []),
        ("npu_recurrent_gated_delta_rule", DECODE | {"actual_seq_lengths": [2, 4, 6, 8]}, {}, ["lengths-fit"]),
        ("npu_recurrent_gated_delta_rule_functional", DECODE, {}, []),
        (VLLM + "npu_recurrent_gated_delta_rule", VLLM_DECODE, {}, []),
        (VLLM + "npu_causal_conv1d_custom", CONVOLUTION, {}, []),
        (VLLM + "npu_causal_conv1d_custom", CONVOLUTION_PREFILL, {}, []),
        (VLLM + "npu_causal_conv1d_custom", CONVOLUTION | {"output": "bf16[4,3072]"}, {}, ["api-signature"]),
        ("npu_attention_update", PARTS, {}, []),
        ("npu_attention_update", PARTS, {"cann": "9.0"}, ["part-limit"]),
    ],
)
def test_a_serving_call_gets_a_whole_verdict(function, call, target, rules):
    report = opcheck.infer(function, call, **{"soc": "A3", "cann": "9.1"} | target)
    assert [each.rule for each in (*report.errors, *report.warnings)] == rules
    assert report.coverage == "full"
    assert not report.assumes
