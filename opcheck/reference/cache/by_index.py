"""Overwriting the parts of a tensor that indices name."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs, doubt


def scatter_nd_update(var: Array, indices: Array, updates: Array) -> Outputs:
    """var[indices[i]] = updates[i]. An index with a negative part, as padding has, is skipped."""
    result, depth = var.copy(), indices.shape[-1]
    if not indices.size or not var.size:
        return {"var": result}
    places = indices.reshape(-1, depth)
    rows = updates.reshape(-1, math.prod(var.shape[depth:]))[: len(places)]
    if (past := (places >= var.shape[:depth]).any(-1)).any():
        message = f"index {past.argmax()} is {places[past.argmax()].tolist()}, outside var's {list(var.shape[:depth])}"
        raise BadContents("indices", message, "keep each index within var")
    if not (kept := (places >= 0).all(-1)).all():
        doubt("indices", "negative indices are skipped here, but upstream's documentation does not allow them")
        places, rows = places[kept], rows[kept]
    flat = np.ravel_multi_index(tuple(places.T), var.shape[:depth])
    _doubt_repeats(flat)
    result.reshape(-1, rows.shape[1])[flat] = rows
    return {"var": result}


def scatter(var: Array, indices: Array, updates: Array, along: int) -> Outputs:
    """var[row, ..., start + t, ...] = updates[b, ..., t, ...], where sequence b has a start, and perhaps a row."""
    rows, starts = indices.T if indices.ndim == 2 else (np.arange(len(updates)), indices.ravel())
    count, room = updates.shape[along], var.shape[along]
    if (outside := (rows < 0) | (rows >= len(var)) | (starts < 0) | (starts > room - count)).any():
        at = outside.argmax()
        message = f"sequence {at} writes {count} positions from {starts[at]} in row {rows[at]}"
        raise BadContents("indices", f"{message}, but var has {len(var)} rows of {room}", "keep each write within var")
    rows, positions = rows[:, None].astype(np.int64), starts[:, None] + np.arange(count)
    _doubt_repeats(rows * room + positions)
    result = var.copy()
    np.moveaxis(result, along, 1)[rows, positions] = np.moveaxis(updates, along, 1)
    return {"var": result}


def _doubt_repeats(places: Array) -> None:
    if len(np.unique(places)) < places.size:
        doubt("indices", "some places are written more than once; the last write wins here, but any may on the chip")
