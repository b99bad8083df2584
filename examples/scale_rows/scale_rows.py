"""The reference of ScaleRows. It may ask for any of the spec's arguments and sizes by name."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, Outputs


def scale_rows(x: Array, weight: Array, bias: Array | None, groups: int, R: int, H: int) -> Outputs:
    y = x * np.repeat(weight, R)[:, None] + (0 if bias is None else bias)
    return {"y": y, "sums": y.reshape(*y.shape[:-2], groups, R * H).sum(-1)}
