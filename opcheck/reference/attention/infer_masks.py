"""What the inference operators make of a mask and a sparse mode, and where the chip may then differ."""

from __future__ import annotations

import numpy as np

from opcheck.reference.attention.arguments import Arguments
from opcheck.reference.attention.layouts import is_packed
from opcheck.reference.attention.masks import Band, SparseMode, Visibility, doubt_band, doubt_stencil, sparse_band
from opcheck.reference.attention.sequences import Span, covering, packed_spans
from opcheck.reference.base import Array, BadContents, doubt

TREE_MODE = 9


def visibility_of(call: Arguments, rows: Span, keys: Span) -> Visibility:
    if call.route == "decode":
        return _decode_visibility(call, keys)
    if call.sparse_mode == TREE_MODE and call.atten_mask is not None:
        return _tree_visibility(call, call.atten_mask, rows, keys)
    if call.sparse_mode not in tuple(SparseMode):
        raise BadContents(
            "sparse_mode",
            f"what sparse_mode {call.sparse_mode} computes is not recorded",
            "use a mode from 0 to 4, or 9",
        )
    if call.atten_mask is None:
        return Visibility()
    band = sparse_band(call.sparse_mode, call.pre_tokens, call.next_tokens, rows.length, keys.length)
    if _takes_compressed_mask(call):
        return Visibility(band)

    # A whole mask goes by stored position, so left padding shifts it.
    masks = call.atten_mask.reshape(-1, *call.atten_mask.shape[-2:])
    if call.path == "general" and call.atten_mask.ndim == 2 and _has_one_query_token(call):
        masks = call.atten_mask[:, None]  # a row for each sequence, as in decoding
    mask = covering(masks[keys.batch % len(masks)], "atten_mask", *corner_of(call, rows, keys))
    if call.query_padding_size is not None or call.kv_padding_size is not None:
        return Visibility(mask=mask)
    visibility = Visibility(band, mask)
    doubt_band(visibility, call.pre_tokens, call.next_tokens)
    return visibility


def corner_of(call: Arguments, rows: Span, keys: Span) -> tuple[slice, slice]:
    """A sequence's rows and columns of a whole mask or pse. Packed sequences each start at the top left."""
    if is_packed(call.layout):
        return slice(0, rows.length), slice(0, keys.length)
    return rows.tokens, keys.tokens


def _has_one_query_token(call: Arguments) -> bool:
    return "S" in call.layout and call.query.shape[call.layout.index("S")] == 1


def _tree_visibility(call: Arguments, mask: Array, rows: Span, keys: Span) -> Visibility:
    """The query tokens are the last keys, and a square says which of those each sees. All see the older keys."""
    if is_packed(call.layout):
        assert call.actual_seq_lengths is not None
        start = sum(span.length**2 for span in packed_spans(call.actual_seq_lengths)[: keys.batch])
        square = mask[start : start + rows.length**2].reshape(rows.length, rows.length)
    else:
        square = mask[keys.batch, : rows.length, : rows.length]
    if not keys.length:
        return Visibility()
    if not square[np.triu_indices(rows.length, 1)].all():
        doubt("atten_mask", "the tree shows a token one that comes after it, which the chip may skip")
    return Visibility(mask=np.pad(square, ((0, 0), (keys.length - rows.length, 0))))


def _decode_visibility(call: Arguments, keys: Span) -> Visibility:
    """Decoding ignores the sparse mode's band. On the legacy path, a rank-3 paged float cache in BSH has a window."""
    if _takes_compressed_mask(call):
        doubt("atten_mask", "the band is applied, but the decode kernel may read the compressed mask as a whole one")
        return Visibility(sparse_band(call.sparse_mode, call.pre_tokens, call.next_tokens, 1, keys.length))
    mask = None
    if call.atten_mask is not None:
        own = call.atten_mask[keys.batch % len(call.atten_mask)]
        mask = covering(own.reshape(-1, own.shape[-1])[:1], "atten_mask", keys.tokens)
    windowed = (
        call.path == "legacy"
        and call.layout == "BSH"
        and call.block_table is not None
        and call.key[0].ndim == 3
        and not call.quantised_cache
        and call.quant_scale2 is None
        and 0 < call.pre_tokens < keys.length
    )
    if not windowed:
        return Visibility(mask=mask)
    if mask is not None or call.pse_shift is not None:
        doubt("pre_tokens", "the chip does not move a mask or pse to the start of the window, so it may differ")
    return Visibility(Band(first=keys.length - call.pre_tokens), mask)


def _takes_compressed_mask(call: Arguments) -> bool:
    if call.route == "decode" and call.path != "legacy":
        return False
    modes = [SparseMode.CAUSAL_FROM_BOTTOM_RIGHT, SparseMode.BAND]
    if call.route != "decode":
        modes.append(SparseMode.CAUSAL_FROM_TOP_LEFT)
    return call.atten_mask is not None and call.sparse_mode in modes


def doubt_compressed_mask(call: Arguments) -> None:
    if call.atten_mask is not None and _takes_compressed_mask(call):
        doubt_stencil(call.atten_mask, call.sparse_mode)


def undefined_rows(call: Arguments, visibility: Visibility, lse: Array) -> Array:
    """The chip hides with a large finite number, and only prefill with inner_precise 2 or 3 corrects for that."""
    corrected = call.route != "decode" and call.inner_precise & 2
    undefined: Array = np.isposinf(lse) & bool(visibility.mask is not None and visibility.mask.size and not corrected)
    if undefined.any():
        advice = "" if call.route == "decode" else "; inner_precise 2 or 3 makes it give 0"
        doubt(
            "atten_mask",
            f"atten_mask hides every key from a row: the reference gives 0, the chip about the mean of value{advice}",
        )
    return undefined
