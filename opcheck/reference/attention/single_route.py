"""PromptFlashAttention and IncreFlashAttention: FusedInferAttentionScore's routes, under their own names."""

from __future__ import annotations

from typing import Any

from opcheck.model.errors import InputError
from opcheck.reference.attention.fused_infer import fused_infer_attention_score
from opcheck.reference.attention.layouts import is_packed
from opcheck.reference.base import Outputs


def prompt_flash_attention(Nkv: int, **call: Any) -> Outputs:
    if call["input_layout"] == "SH":
        raise InputError("the reference does not compute the layout SH")
    call |= {"key": [call["key"]], "value": [call["value"]], "num_key_value_heads": Nkv}
    call |= {"scale": call["scale_value"], "dequant_scale1": call["deq_scale1"], "dequant_scale2": call["deq_scale2"]}
    return fused_infer_attention_score("packed" if is_packed(call["input_layout"]) else "prefill", **call)


def incre_flash_attention(**call: Any) -> Outputs:
    call |= {"actual_seq_lengths_kv": call.pop("actual_seq_lengths"), "scale": call["scale_value"]}
    return fused_infer_attention_score("decode", **call)
