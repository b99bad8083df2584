"""Quantisation. Specs name the quantisers by this package, and other families share their steps."""

from opcheck.reference.quantisation.quantisers import (
    ascend_quant,
    dynamic_quant,
    greatest_value,
    groups_of_rows,
    quantise_rows,
    quantize,
    round_float4,
    rows_left_over,
    saturated,
)

__all__ = [
    "ascend_quant",
    "dynamic_quant",
    "greatest_value",
    "groups_of_rows",
    "quantise_rows",
    "quantize",
    "round_float4",
    "rows_left_over",
    "saturated",
]
