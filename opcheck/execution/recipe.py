"""What a user can choose about generated inputs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from opcheck.model.call import Call
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.words import listed, quoted
from opcheck.spec.contract import Spec

PLANTS: Final = {"zero": 0.0, "nan": math.nan, "inf": math.inf, "-inf": -math.inf}
_PLANT_SPELLINGS: Final = {"0": "zero", "zeros": "zero", "+inf": "inf", "infinity": "inf", "-infinity": "-inf"}


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    plants: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def options(self) -> list[str]:
        """The words that ask for these ranges and plants."""
        chosen = (("--range", self.ranges), ("--plant", self.plants))
        return [word for flag, each in chosen for name, text in as_options(each) for word in (flag, f"{name}={text}")]


def as_options(chosen: Mapping[str, Any] | None) -> list[tuple[str, str]]:
    """Ranges or plants that are given in Python, as the command line gives them."""
    items = (chosen or {}).items()
    return [(name, value if isinstance(value, str) else ",".join(map(str, value))) for name, value in items]


def read_recipes(
    seed: int, ranges: Iterable[tuple[str, str]], plants: Iterable[tuple[str, str]], calls: Sequence[tuple[Spec, Call]]
) -> list[Recipe]:
    """A recipe for each call, from `NAME=TEXT` options. A name need only be an input of some of the calls."""
    bounds = {name: _read_range(name, text) for name, text in ranges}
    kinds: dict[str, list[str]] = {}
    for name, text in plants:
        kinds.setdefault(name, []).extend(map(_read_plant, text.split(",")))
    for name in (*bounds, *kinds):
        if not any(_own_names({name: None}, spec, call) for spec, call in calls):
            inputs = dict.fromkeys(own for spec, call in calls for own in _inputs_of(spec, call))
            raise unknown_name("input", name, inputs, f"the call has {listed(inputs)}")
    return [Recipe(seed, _own_names(bounds, spec, call), _own_names(kinds, spec, call)) for spec, call in calls]


def _inputs_of(spec: Spec, call: Call) -> list[str]:
    return [name for name, declared in spec.inputs.items() if name in call.arguments or not declared.optional]


def _own_names(options: Mapping[str, Any], spec: Spec, call: Call) -> dict[str, Any]:
    inputs = _inputs_of(spec, call)
    return {str(own): value for name, value in options.items() if (own := spec.find_argument(name)) in inputs}


def _read_range(name: str, text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.strip("[]() ").replace("..", ",").replace(":", ",").split(","))
    except ValueError:
        raise InputError(f"the range of {name} is {quoted(text)}; write it as LOW,HIGH, such as -1,1") from None
    if not -math.inf < low <= high < math.inf:
        raise InputError(f"the range of {name} must be finite, with the lower end first")
    return low, high


def _read_plant(word: str) -> str:
    kind = word.strip().lower()
    if (kind := _PLANT_SPELLINGS.get(kind, kind)) not in PLANTS:
        raise unknown_name("value to plant", word, PLANTS, f"it can be {listed(PLANTS, 'or')}")
    return kind
