"""The arguments of a call to one of the inference attention operators, and what follows from them directly."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from opcheck.reference.attention.layouts import input_and_output
from opcheck.reference.attention.masks import FAR
from opcheck.reference.base import Array


@dataclass(frozen=True)
class Arguments:
    """Named as FusedInferAttentionScore names them. `route` and `path` are the spec's."""

    route: str
    """prefill, decode, packed, mla or nz."""
    query: Array
    key: list[Array]
    value: list[Array]
    num_heads: int
    path: str = "legacy"
    """split-fuse, general or legacy."""
    num_key_value_heads: int = 0
    input_layout: str = "BSH"
    scale: float = 1.0
    softmax_lse_flag: bool = False
    inner_precise: int = 1
    learnable_sink: Array | None = None

    actual_seq_lengths: Array | None = None
    actual_seq_lengths_kv: Array | None = None
    query_padding_size: Array | None = None
    kv_padding_size: Array | None = None
    block_table: Array | None = None
    block_size: int = 0
    key_shared_prefix: Array | None = None
    value_shared_prefix: Array | None = None
    actual_shared_prefix_len: Array | None = None
    query_rope: Array | None = None
    key_rope: Array | None = None

    pse_shift: Array | None = None
    atten_mask: Array | None = None
    sparse_mode: int = 0
    pre_tokens: int = FAR
    next_tokens: int = FAR

    antiquant_scale: Array | None = None
    antiquant_offset: Array | None = None
    antiquant_mode: int = 0
    key_antiquant_scale: Array | None = None
    key_antiquant_offset: Array | None = None
    key_antiquant_mode: int = 0
    value_antiquant_scale: Array | None = None
    value_antiquant_offset: Array | None = None
    value_antiquant_mode: int = 0

    dequant_scale_query: Array | None = None
    dequant_scale1: Array | None = None
    quant_scale1: Array | None = None
    dequant_scale2: Array | None = None
    quant_scale2: Array | None = None
    quant_offset2: Array | None = None

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Arguments:
        """Takes those that bear on the result. An empty optional input counts as absent."""
        taken = [field for field in fields(cls) if field.name in given]
        absent = {field.name for field in taken if field.default is None and np.size(given[field.name]) == 0}
        return cls(**{field.name: given[field.name] for field in taken if field.name not in absent})

    @property
    def kv_heads(self) -> int:
        return self.num_key_value_heads or self.num_heads

    @property
    def layout(self) -> str:
        """The inputs' layout."""
        return input_and_output(self.input_layout)[0]

    @property
    def int8_query(self) -> bool:
        return self.query.dtype == np.int8

    @property
    def float8_query(self) -> bool:
        return self.query.dtype.itemsize == 1 and not self.int8_query

    @property
    def quantised_cache(self) -> bool:
        return self.key[0].dtype != self.query.dtype

    @property
    def prefix_length(self) -> int:
        if self.key_shared_prefix is None:
            return 0
        if self.actual_shared_prefix_len is not None:
            return int(self.actual_shared_prefix_len[0])
        return int(self.key_shared_prefix.shape[self.layout.index("S")])
