"""Numbers worth trying in place of one that breaks a rule."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, Final

from opcheck.check.scope import Scope
from opcheck.model.tensor import members_of
from opcheck.spec.parts import Rule

_MAX_POOL: Final = 24
_LARGEST_DIVISOR_TRIED: Final = 512
_KEPT_ON_EACH_SIDE: Final = 3


def numbers_in(scope: Scope, rule: Rule, loop_values: Mapping[str, Any]) -> set[int]:
    """The constants that a rule spells out, and the numbers that it reads."""
    names = scope.spec.reads(rule.require.names)
    expressions = [rule.require, *(scope.spec.lets[name] for name in names if name in scope.spec.lets)]
    values: list[Any] = [number for expression in expressions for number in expression.numbers if number < 2**63]
    for value in (loop_values.get(name, scope.read(name)) for name in names):
        shapes: list[Any] = [tensor.shape for tensor in members_of(value)[:1]] or [value]
        values += [size for shape in shapes for size in (shape[:8] if isinstance(shape, tuple) else [shape])]
    return set(islice(dict.fromkeys(value for value in values if type(value) is int and value >= 0), _MAX_POOL))


def nearest_passing(current: int, pool: Iterable[int], passes: Callable[[int], bool], *, least: int) -> list[int]:
    """A few values on each side of `current` that pass: limits, multiples and divisors of the pool's numbers."""
    round_numbers = {2**power for power in range(current.bit_length() + 2)}
    candidates = {least, *round_numbers}
    for number in pool:
        candidates |= {number - 1, number, number + 1}
        if number > 1:
            multiple = current // number * number
            candidates |= {multiple, multiple + number, current * number, -(-number // max(current, 1))}
            for divisor in range(2, min(math.isqrt(number), _LARGEST_DIVISOR_TRIED) + 1):
                if number % divisor == 0:
                    candidates |= {divisor, number // divisor}
    usable = sorted(value for value in candidates if least <= value < 2**63)
    found: list[int] = []
    for side in ([v for v in reversed(usable) if v < current], [v for v in usable if v > current]):
        nearest = list(islice(filter(passes, side), _KEPT_ON_EACH_SIDE))
        if nearest:
            # A round number too, as the value right at a limit often breaks a rule about alignment.
            rounded = islice(filter(passes, (value for value in side if value in round_numbers)), 1)
            found += [edge(nearest[0], current, passes), *nearest, *rounded]
    return list(dict.fromkeys(found))


def edge(good: int, bad: int, passes: Callable[[int], bool]) -> int:
    """The passing value nearest to `bad`, if the rule is a plain limit; otherwise some passing value."""
    while abs(good - bad) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if passes(middle) else (good, middle)
    return good
