"""The data that `gen` makes must show a kernel's usual slips, and leave room for the chip's roundings."""

import numpy as np
import pytest

import opcheck

PAGED = {"actual_seq_lengths_query": "i32[2]", "block_table": "i32[2,4]", "layout_query": "TND"}
INDEXER = PAGED | {"actual_seq_lengths_key": "i32[2]", "layout_key": "PA_BSND", "sparse_count": 48}
FLOAT_INDEXER = INDEXER | {"query": "bf16[6,64,128]", "key": "bf16[8,16,1,128]", "weights": "bf16[6,64]"}
QUANT_INDEXER = INDEXER | {"query": "i8[6,64,128]", "key": "i8[8,16,1,128]", "weights": "f16[6,64]"}
QUANT_INDEXER |= {"query_dequant_scale": "f16[6,64]", "key_dequant_scale": "f16[8,16,1]"}
CHOSEN = PAGED | {"actual_seq_lengths_kv": "i32[2]", "layout_kv": "PA_BSND", "sparse_indices": "i32[6,1,32]"}
CHOSEN |= {"scale_value": 0.135, "attention_mode": 2}
ATTENTION = CHOSEN | dict.fromkeys(("key", "value"), "bf16[8,16,1,512]")
ATTENTION |= {"query": "bf16[6,8,512]", "query_rope": "bf16[6,8,64]", "key_rope": "bf16[8,16,1,64]"}
QUANT_ATTENTION = CHOSEN | dict.fromkeys(("key", "value"), "i8[8,16,1,656]")
QUANT_ATTENTION |= {"query": "bf16[6,8,576]", "key_quant_mode": 2, "value_quant_mode": 2}
TOKENS = dict.fromkeys(("query", "key", "value"), "bf16[12,2,32]")
TOKENS |= {"beta": "bf16[12,2]", "g": "f32[12,2]", "actual_seq_lengths": "i32[2]"}
PREFILL = TOKENS | {"initial_state": "bf16[2,2,32,32]"}
DECODE = TOKENS | {"state": "bf16[12,2,32,32]", "ssm_state_indices": "i32[12]", "num_accepted_tokens": "i32[2]"}
CONVOLUTION = {"x": "bf16[4,64]", "weight": "bf16[4,64]", "convStates": "bf16[6,3,64]", "runMode": 1}
PARTS = {"lse": ["f32[8]"] * 2, "go": ["bf16[8,16]"] * 2}


def backwards(values):
    return values[::-1]


@pytest.mark.parametrize(
    ("op", "call", "argument", "slip"),
    [
        ("LightningIndexer", FLOAT_INDEXER, "sparse_mode", lambda _: 0),
        ("LightningIndexer", FLOAT_INDEXER, "weights", abs),
        ("QuantLightningIndexer", QUANT_INDEXER, "key_dequant_scale", np.ones_like),
        ("QuantLightningIndexer", QUANT_INDEXER, "query_dequant_scale", np.ones_like),
        ("SparseFlashAttention", ATTENTION, "scale_value", lambda scale: scale * 1.06),
        ("SparseFlashAttention", ATTENTION, "query_rope", np.zeros_like),
        ("SparseFlashAttention", ATTENTION, "sparse_indices", lambda rows: np.where(np.arange(32) < 31, rows, -1)),
        ("KvQuantSparseFlashAttention", QUANT_ATTENTION, "scale_value", lambda scale: scale * 1.06),
        ("KvQuantSparseFlashAttention", QUANT_ATTENTION, "block_table", np.fliplr),
        ("ChunkGatedDeltaRule", PREFILL, "g", np.zeros_like),
        ("ChunkGatedDeltaRule", PREFILL, "initial_state", lambda state: state.swapaxes(2, 3)),
        ("RecurrentGatedDeltaRule", DECODE, "num_accepted_tokens", np.ones_like),
        ("RecurrentGatedDeltaRule", DECODE, "beta", np.ones_like),
        ("VllmCausalConv1d", CONVOLUTION, "weight", backwards),
        ("AttentionUpdate", PARTS, "lse", backwards),
    ],
)
def test_a_slip_shows(op, call, argument, slip):
    case = opcheck.gen(op, call, soc="A3")
    arguments = case.attrs | case.inputs
    opcheck.assert_close(opcheck.execute(op, arguments, soc="A3"), case.expected)
    slipped = opcheck.execute(op, arguments | {argument: slip(arguments[argument])}, soc="A3")
    with pytest.raises(AssertionError):
        opcheck.assert_close(slipped, case.expected)


def test_the_8_bit_indexer_may_rank_scores_that_passed_through_float16():
    call = QUANT_INDEXER | {"key": "i8[8,1024,1,128]", "key_dequant_scale": "f16[8,1024,1]", "sparse_count": 2048}
    case = opcheck.gen("QuantLightningIndexer", call, soc="A3")
    weights, scale = case.inputs["weights"], case.inputs["query_dequant_scale"]
    rounded = {"weights": weights * scale, "query_dequant_scale": np.ones_like(scale)}
    found = opcheck.execute("QuantLightningIndexer", case.attrs | case.inputs | rounded, soc="A3")
    assert (found["sparse_indices"] != case.expected["sparse_indices"]).any()
    opcheck.assert_close(found, case.expected)
