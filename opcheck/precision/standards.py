"""Which standard judges an output."""

from __future__ import annotations

from typing import Final

from opcheck.model.dtype import BITS, is_float
from opcheck.precision import ttk
from opcheck.precision.pair import Pair
from opcheck.precision.scaled import Picked, Rounded, Scaled
from opcheck.precision.settings import DEFAULT, Settings, parse_standard
from opcheck.precision.tally import Standard
from opcheck.tensors.arrays import is_integer

_TTK: Final[dict[str, type[Standard]]] = {
    kind.name: kind for kind in (ttk.Mixed, ttk.MereMare, ttk.Close, ttk.Cosine, ttk.Exact, ttk.Quant)
}


def choose_standard(pair: Pair, settings: Settings) -> Standard:
    """The user's word decides; then that of the expected tensor, where `quant` says only that it is quantised."""
    recorded = parse_standard(pair.marks.standard or DEFAULT)
    asked = settings.asked or (DEFAULT if recorded == "quant" else recorded)
    kind = _scaled(pair, is_quantised=recorded == "quant") if asked == DEFAULT else _ttk(pair, asked)
    return kind(pair, settings)


def _scaled(pair: Pair, is_quantised: bool) -> type[Standard]:
    if is_integer(pair.dtype):
        return Picked if pair.marks.scores is not None else Rounded if is_quantised else ttk.Exact
    if is_float(pair.dtype) and BITS[pair.dtype] <= 8:
        return Rounded
    return Scaled if pair.dtype in ttk.DEFAULTS else ttk.Exact


def _ttk(pair: Pair, asked: str) -> type[Standard]:
    if asked == "quant" and pair.dtype in ("int8", "int4"):
        return ttk.Quant
    if asked == "exact" or pair.dtype not in ttk.DEFAULTS:
        return ttk.Exact
    if "complex" in pair.dtype or "complex" in pair.expected_dtype:
        return ttk.Close
    return ttk.Mixed if asked == "quant" and BITS[pair.dtype] > 8 else _TTK[asked]
