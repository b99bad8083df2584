"""What a user can choose about a comparison."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

from opcheck.model.errors import InputError, unknown_name

DEFAULT: Final = "scaled"
THRESHOLDS: Final = {
    DEFAULT: ("limit",),
    "mixed": ("rtol", "atol", "max_miss", "cap"),
    "mere-mare": ("limit", "floor"),
    "close": ("rtol", "atol", "max_miss"),
    "cosine": ("min_cosine",),
    "exact": (),
    "quant": (),
}
"""Each standard, with the settings that override its thresholds."""

_TTK_NAMES: Final = {
    **{"mix_tolerance": "mixed", "stat_rel_err": "mere-mare", "isclose": "close"},
    **dict.fromkeys(("bin", "binary", "binary_equal"), "exact"),
}


def parse_standard(spelling: str) -> str:
    name = _TTK_NAMES.get(spelling.lower(), spelling.lower())
    if name not in THRESHOLDS:
        raise unknown_name("standard", spelling, THRESHOLDS, f"the standards are {', '.join(THRESHOLDS)}")
    return name


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the tensors: the standard to their record, and thresholds to the output's dtype."""

    standard: str | None = None
    dtype: str | None = None
    rtol: float | None = None
    atol: float | None = None
    max_miss: float | None = None
    cap: float | None = None
    limit: float | None = None
    floor: float | None = None
    min_cosine: float | None = None

    def __post_init__(self) -> None:
        for name, value in self.overrides.items():
            most = 1 if name in ("max_miss", "min_cosine") else math.inf
            if not 0 <= value <= most:
                raise InputError(f"{flag(name)} is {value}, but must be {'from 0 to 1' if most == 1 else '0 or more'}")
        # A threshold that nothing reads would give a verdict that the user did not ask for.
        standard = self.asked or DEFAULT
        for name in self.overrides:
            if name not in THRESHOLDS[standard]:
                owner = next(other for other, names in THRESHOLDS.items() if name in names)
                raise InputError(f"the {standard} standard has no {flag(name)}; --standard {owner} does")

    @property
    def asked(self) -> str | None:
        """An absolute tolerance or a share of misses means `mixed`, unless another standard is named."""
        if self.standard is not None:
            return parse_standard(self.standard)
        return "mixed" if self.overrides.keys() & THRESHOLDS["mixed"] else None

    @property
    def overrides(self) -> dict[str, float]:
        names = dict.fromkeys(name for names in THRESHOLDS.values() for name in names)
        return {name: value for name in names if (value := getattr(self, name)) is not None}


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")
