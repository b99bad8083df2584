"""`scaled_dot_product_attention`, which torch_npu hands to a fused function where it can."""

from __future__ import annotations

import math
from functools import cache
from typing import Any, Final

import torch

from opcheck.running.settings import PYTORCH_RULE
from opcheck.standin import private, session
from opcheck.standin.session import settings
from opcheck.standin.storage import CPU, on_device
from opcheck.standin.valueless import can_broadcast

_LABEL: Final = "aten.scaled_dot_product_attention"
_MOST_HEADS: Final = 2048
_LARGEST_HEAD: Final = 512
_CAUSAL_MASK: Final = (2048, 2048)
_TOP_LEFT_CAUSAL: Final = 2
_ZERO_FOR_BLIND_ROWS: Final = 2


def scaled_dot_product_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attn_mask: torch.Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> torch.Tensor:
    if not query.dtype == key.dtype == value.dtype:
        _refuse(f"query is {query.dtype}, key {key.dtype} and value {value.dtype}", "give the three one dtype")
    if attn_mask is not None and attn_mask.dtype not in (torch.bool, query.dtype):
        _refuse(f"attn_mask is {attn_mask.dtype}, but must be bool or like query", f"cast it to {query.dtype}")
    if not _is_fused(query, key, value, attn_mask):
        if attn_mask is not None and attn_mask.dtype == torch.bool:
            attn_mask = torch.zeros_like(attn_mask, dtype=query.dtype).masked_fill_(~attn_mask, -math.inf)
        operands = query, key.to(query.dtype), value.to(query.dtype), attn_mask
        return private.attention_by_formula(*operands, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa)

    options: dict[str, Any] = {"scale": query.shape[-1] ** -0.5 if scale is None else scale, "keep_prob": 1 - dropout_p}
    if is_causal:
        if attn_mask is not None:
            _refuse("attn_mask is given, though is_causal is true", "pass only one of them")
        options |= {"atten_mask": _causal_mask(query.device), "next_tockens": 0, "sparse_mode": _TOP_LEFT_CAUSAL}
    elif attn_mask is not None:
        options["atten_mask"] = ~_expanded(attn_mask, (*query.shape[:3], key.shape[2]))
        options["inner_precise"] = _ZERO_FOR_BLIND_ROWS if query.shape[2] > 1 else 0
    return torch.ops.npu.npu_fusion_attention(query, key, value, query.shape[1], "BNSD", **options)[0]


@cache
def _causal_mask(card: torch.device) -> torch.Tensor:
    with torch.inference_mode(False), private.without_dispatch_modes():
        return on_device(torch.ones(_CAUSAL_MASK, dtype=torch.bool, device=CPU).triu_(1), card)


def _refuse(message: str, hint: str) -> None:
    session.remark("error", PYTORCH_RULE, message, hint, about=_LABEL)


def _is_fused(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor | None) -> bool:
    is_aligned = all(each.shape[-1] % 4 == 0 for each in (query, key, value))
    return bool(
        settings.soc != "ascend310p"
        and (query.dtype in (torch.float16, torch.bfloat16) or (query.dtype == torch.float32 and is_aligned))
        and query.dtype == key.dtype == value.dtype
        and (mask is None or mask.dtype == torch.bool)
        and query.dim() == key.dim() == value.dim() == 4
        and 0 < key.shape[1] <= query.shape[1] <= _MOST_HEADS
        and query.shape[1] % key.shape[1] == 0
        and query.shape[3] <= _LARGEST_HEAD
    )


def _expanded(mask: torch.Tensor, scores: tuple[int, ...]) -> torch.Tensor:
    """The operator takes only a few of the shapes that broadcast."""
    batch, heads, *matrix = scores
    taken = ([*matrix], [1, 1, *matrix], [batch, 1, *matrix], [batch, heads, *matrix])
    broadcasts = mask.dim() >= 2 and can_broadcast(mask.shape, scores)
    return mask.expand(scores) if broadcasts and [*mask.shape] not in taken else mask
