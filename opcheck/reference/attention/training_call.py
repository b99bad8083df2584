"""A call of FlashAttentionScore or its gradient, cut into sequences with their own scores, values and dropout."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opcheck.model.errors import InputError
from opcheck.reference.attention.core import Scores
from opcheck.reference.attention.dropout import kept
from opcheck.reference.attention.layouts import is_packed, to_bnsd
from opcheck.reference.attention.masks import (
    Band,
    SparseMode,
    TrainingMode,
    Visibility,
    doubt_band,
    doubt_stencil,
    prefix_mask,
    sparse_band,
)
from opcheck.reference.attention.sequences import Span, batched_spans, packed_spans
from opcheck.reference.base import Array, doubt
from opcheck.reference.blocks import steps

_WHOLE_MASK_MODES = (SparseMode.MASK_IN_BAND, SparseMode.MASK, TrainingMode.PREFIX)
_ADD_THEN_SCALE, _SLOPES, _SLOPES_OF_ROOTS = 1, 2, 3


class TrainingSequence(NamedTuple):
    rows: Span
    keys: Span
    scores: Scores
    value: Array
    kept: Array | None


@dataclass(frozen=True)
class TrainingCall:
    """Named as FlashAttentionScoreGrad names them."""

    query: Array
    key: Array
    value: Array
    head_num: int
    input_layout: str
    scale_value: float
    keep_prob: float
    pre_tockens: int
    next_tockens: int
    inner_precise: int
    sparse_mode: int
    pse_type: int
    seed: int | None
    offset: int | None
    as_bsh: bool
    pse_shift: Array | None = None
    drop_mask: Array | None = None
    atten_mask: Array | None = None
    prefix: Array | None = None
    actual_seq_qlen: Array | None = None
    actual_seq_kvlen: Array | None = None
    q_start_idx: Array | None = None
    kv_start_idx: Array | None = None
    query_rope: Array | None = None
    key_rope: Array | None = None
    sink: Array | None = None

    @classmethod
    def among(cls, given: Mapping[str, Any], may_draw_mask: bool) -> TrainingCall:
        """Takes those that bear on the result. An optional input that is a scalar or empty counts as absent."""
        if given["compressed_pse"]:
            raise InputError("the reference does not compute a pse whose 1024 rows stand for more")
        if given["query"].dtype.itemsize == 1:
            raise InputError("the reference does not compute attention in hifloat8")
        if not given["query"].size or not given["key"].size:
            raise InputError("the reference does not compute attention with an empty query or key")
        optional = {field.name for field in fields(cls) if field.default is None}
        absent = {name for name in optional if not (np.ndim(given[name]) and np.size(given[name]))}
        call = cls(**{field.name: given[field.name] for field in fields(cls) if field.name not in absent})
        if call.keep_prob < 1 and call.drop_mask is None:
            if not may_draw_mask:
                raise InputError(f"keep_prob is {call.keep_prob}, so the result depends on a drop_mask; pass one")
            seed, offset = call._generator_state
            doubt(
                "keep_prob",
                f"the dropout mask is the reference's own, drawn from seed {seed} and offset {offset}: "
                "the forward call and its gradient agree on it, but the chip drops other weights",
            )
        return call

    @property
    def dtype(self) -> np.dtype[Any]:
        """One step wider than the inputs."""
        return np.dtype(np.float64 if self.query.dtype.itemsize >= 4 else np.float32)

    def query_heads(self, x: Array) -> Array:
        return to_bnsd(x, self.input_layout, self.head_num)

    def key_heads(self, x: Array) -> Array:
        head_size = self.query_heads(self.query).shape[-1]
        return to_bnsd(x, self.input_layout, self.key.shape[-1] // head_size)

    def sequences(self) -> Iterator[TrainingSequence]:
        if self.atten_mask is not None and self.sparse_mode not in _WHOLE_MASK_MODES:
            doubt_stencil(self.atten_mask[..., :2048, :], self.sparse_mode)
        scores_before = 0
        for number, (rows, keys) in steps(list(enumerate(self._spans))):
            shape = (self.head_num, rows.length, keys.length)
            own = slice(scores_before, scores_before + math.prod(shape))
            scores_before = own.stop
            if own.start == own.stop:
                continue
            query = _joined(rows, self.query_heads, self.query, self.query_rope)
            key = _joined(keys, self.key_heads, self.key, self.key_rope).astype(self.dtype, order="C")
            visibility, bias = self._visibility(number, rows, keys), self._bias(number, rows, keys, own)
            if self._has_mask_for_each_head:
                bias = np.where(self._mask(number, rows, keys), self.dtype.type(-np.inf), 0 if bias is None else bias)
            scores = Scores(np.multiply(query, self.scale_value, dtype=self.dtype, order="C"), key, visibility, bias)
            value = keys.of(self.key_heads(self.value)).astype(self.dtype, order="C")
            yield TrainingSequence(rows, keys, scores, value, self._kept(own, shape))

    @property
    def _generator_state(self) -> tuple[int, int]:
        """-1 is what a report gives for a state that the call does not show, so it stands for the default."""
        seed, offset = (0 if each in (None, -1) else (each or 0) % 2**64 for each in (self.seed, self.offset))
        return seed, offset

    def _kept(self, own_scores: slice, shape: tuple[int, int, int]) -> Array | None:
        """Which of a sequence's weights dropout keeps."""
        if self.keep_prob == 1:
            return None
        if self.drop_mask is not None:
            return _bits(self.drop_mask.reshape(-1), own_scores).reshape(shape)
        return kept(*self._generator_state, own_scores, self.keep_prob).reshape(shape)

    @cached_property
    def _spans(self) -> list[tuple[Span, Span]]:
        def spans(x: Array, totals: Array | None) -> list[Span]:
            if is_packed(self.input_layout) and totals is not None:
                return packed_spans(np.maximum.accumulate(totals))  # zeros may fill up the list
            return batched_spans(None, [x.shape[2]] * len(x))

        rows = spans(self.query_heads(self.query), self.actual_seq_qlen)
        pairs = zip(rows, spans(self.key_heads(self.key), self.actual_seq_kvlen), strict=True)
        return [pair for pair in pairs if pair[0].length or not self.as_bsh]

    @property
    def _has_mask_for_each_head(self) -> bool:
        mask = self.atten_mask
        return mask is not None and self.sparse_mode in _WHOLE_MASK_MODES and mask.ndim == 4 and mask.shape[1] > 1

    def _mask(self, number: int, rows: Span, keys: Span) -> Array:
        """This sequence's part of a whole mask, [1 or N, rows, keys]."""
        assert self.atten_mask is not None
        masks = self.atten_mask if self.atten_mask.ndim == 4 else self.atten_mask[None, None]
        last_rows, last_keys = self._spans[-1]
        if self.atten_mask.shape == (last_rows.tokens.stop, last_keys.tokens.stop):  # it covers all of TND
            return masks[0, :, rows.tokens, keys.tokens]
        own: Array = masks[number % len(masks), :, : rows.length, : keys.length]
        return own

    def _visibility(self, number: int, rows: Span, keys: Span) -> Visibility:
        if self.atten_mask is None:
            return Visibility()
        if self.sparse_mode == TrainingMode.COMPRESSED_PREFIX:
            assert self.prefix is not None
            return Visibility(mask=prefix_mask(rows.length, keys.length, int(self.prefix[number])))
        band = self._band(rows, keys)
        if self.sparse_mode not in _WHOLE_MASK_MODES:
            return Visibility(band)
        mask = self._mask(number, rows, keys)
        visibility = Visibility(band, np.logical_and.reduce(mask) if len(mask) > 1 else mask[0])
        doubt_band(visibility, self.pre_tockens, self.next_tockens)
        return visibility

    def _band(self, rows: Span, keys: Span) -> Band:
        mode = self.sparse_mode
        if mode == TrainingMode.PREFIX:
            mode = SparseMode.MASK
        elif mode == TrainingMode.BAND_IN_LAST_SEQUENCE:
            is_last = rows.tokens.stop == self._spans[-1][0].tokens.stop
            mode = SparseMode.BAND if is_last else SparseMode.CAUSAL_FROM_BOTTOM_RIGHT
        elif mode == TrainingMode.BAND_IN_FIRST_SEQUENCE:
            mode = SparseMode.BAND if rows.start == 0 else SparseMode.CAUSAL_FROM_TOP_LEFT
        return sparse_band(mode, self.pre_tockens, self.next_tockens, rows.length, keys.length)

    def _bias(self, number: int, rows: Span, keys: Span, own_scores: slice) -> Array | None:
        """What is added to the scaled scores, [N, rows, keys]."""
        pse, heads = self.pse_shift, self.head_num
        if pse is None:
            return None
        if self.pse_type in (_SLOPES, _SLOPES_OF_ROOTS):
            return self._alibi(pse if pse.ndim == 1 else pse[number], number, rows.length, keys.length)
        if pse.ndim > 1:
            own = pse[number % len(pse)]
        elif pse.size == heads * self._spans[-1][1].tokens.stop:
            own = pse[heads * keys.start : heads * keys.tokens.stop].reshape(heads, 1, -1)
        else:
            own = pse[own_scores].reshape(heads, rows.length, -1)
        own = np.multiply(own, self.scale_value if self.pse_type == _ADD_THEN_SCALE else 1, dtype=self.dtype)
        return np.broadcast_to(own, (heads, rows.length, keys.length))

    def _alibi(self, slopes: Array, number: int, rows: int, keys: int) -> Array:
        """-slope · distance. It is constant along each diagonal, so every row is a view of one line of values."""
        is_shifted = number == 0 or self.sparse_mode != TrainingMode.BAND_IN_FIRST_SEQUENCE
        q_start, kv_start = (0 if at is None else int(at[0]) for at in (self.q_start_idx, self.kv_start_idx))
        distance = np.abs(np.arange(1 - rows, keys, dtype=self.dtype) + (kv_start - q_start) * is_shifted)
        line = -slopes[:, None] * (np.sqrt(distance) if self.pse_type == _SLOPES_OF_ROOTS else distance)
        return sliding_window_view(line, keys, axis=-1)[:, ::-1]


def _joined(tokens: Span, to_heads: Callable[[Array], Array], x: Array, rope: Array | None) -> Array:
    """These tokens, with the rope's channels after their own."""
    own = tokens.of(to_heads(x))
    return own if rope is None else np.concatenate([own, tokens.of(to_heads(rope))], axis=-1)


def _bits(packed: Array, wanted: slice) -> Array:
    first, skipped = divmod(wanted.start, 8)
    return np.unpackbits(packed[first:], count=skipped + wanted.stop - wanted.start, bitorder="little")[skipped:]
