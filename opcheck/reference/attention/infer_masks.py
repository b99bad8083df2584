"""What the inference operators make of a mask and a sparse mode, and where the chip may then differ."""

from __future__ import annotations

import numpy as np

from opcheck.reference.attention.arguments import Arguments
from opcheck.reference.attention.masks import Band, SparseMode, Visibility, doubt_band, doubt_stencil, sparse_band
from opcheck.reference.attention.sequences import Span, covering
from opcheck.reference.base import Array, BadContents, doubt


def visibility_of(call: Arguments, rows: Span, keys: Span) -> Visibility:
    if call.route == "decode":
        return _decode_visibility(call, keys)
    if call.sparse_mode not in tuple(SparseMode):
        raise BadContents(
            "sparse_mode", f"what sparse_mode {call.sparse_mode} computes is not recorded", "use a mode from 0 to 4"
        )
    if call.atten_mask is None:
        return Visibility()
    band = sparse_band(call.sparse_mode, call.pre_tokens, call.next_tokens, rows.length, keys.length)
    if _takes_compressed_mask(call):
        return Visibility(band)

    # A whole mask goes by stored position, so left padding shifts it.
    masks = call.atten_mask.reshape(-1, *call.atten_mask.shape[-2:])
    mask = covering(masks[keys.batch % len(masks)], "atten_mask", rows.tokens, keys.tokens)
    if call.query_padding_size is not None or call.kv_padding_size is not None:
        return Visibility(mask=mask)
    visibility = Visibility(band, mask)
    doubt_band(visibility, call.pre_tokens, call.next_tokens)
    return visibility


def _decode_visibility(call: Arguments, keys: Span) -> Visibility:
    """Decoding ignores the sparse mode's band, but a rank-3 paged float cache in BSH has a window of its own."""
    if _takes_compressed_mask(call):
        doubt("atten_mask", "the band is applied, but the decode kernel may read the compressed mask as a whole one")
        return Visibility(sparse_band(call.sparse_mode, call.pre_tokens, call.next_tokens, 1, keys.length))
    mask = None
    if call.atten_mask is not None:
        masks = call.atten_mask.reshape(len(call.atten_mask), 1, -1)
        mask = covering(masks[keys.batch % len(masks)], "atten_mask", keys.tokens)
    windowed = (
        call.layout == "BSH"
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
    modes = [SparseMode.CAUSAL_FROM_BOTTOM_RIGHT, SparseMode.BAND]
    if call.route != "decode":
        modes.append(SparseMode.CAUSAL_FROM_TOP_LEFT)
    return call.atten_mask is not None and call.sparse_mode in modes


def doubt_compressed_mask(call: Arguments) -> None:
    if call.atten_mask is not None and _takes_compressed_mask(call):
        doubt_stencil(call.atten_mask, call.sparse_mode)


def doubt_blind_rows(call: Arguments, visibility: Visibility, lse: Array) -> None:
    """The chip hides with a large finite number, and only prefill with inner_precise 2 or 3 corrects for that."""
    corrected = call.route != "decode" and call.inner_precise & 2
    if visibility.mask is not None and visibility.mask.size and not corrected and np.isposinf(lse).any():
        advice = "" if call.route == "decode" else "; inner_precise 2 or 3 makes it give 0"
        doubt(
            "atten_mask",
            f"atten_mask hides every key from a row: the reference gives 0, the chip about the mean of value{advice}",
        )
