"""Takes small valid calls to the sizes at which kernels go wrong, and varies their float attributes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import Final, NamedTuple, TypeAlias

from opcheck.check.judgement import Judgement
from opcheck.model.call import Call
from opcheck.model.tensor import members_of
from opcheck.sampling.goals import numbers_read, reached_by_valid
from opcheck.sampling.knobs import Knob, knobs_of, turned
from opcheck.sampling.rebuild import rebuild
from opcheck.sampling.runnable import bytes_of, is_plainly_valid

Judge: TypeAlias = Callable[[Call], Judgement | None]
"""Gives None for a call that the user has ruled out."""

_EDGES: Final = tuple(multiple + step for multiple in (16, 24, 32, 40, 48, 64, 128, 256) for step in (-1, 0, 1))
"""Around the sizes of tiles, and the numbers of cores: 24 cube cores, and 40 or 48 vector cores."""
_MANY: Final = (200, 241, 257, 320, 383, 385, 400, 481, 511, 512, 513, 641, 769, 1000, 1024, 1025)
_WIDE: Final = (1536, 2048, 2049, 4095, 4096, 4097, 5120, 7168, 7169, 8191, 8192, 9217, 12288, 12289, 16384, 16400)
"""Models' widths and their neighbours. Past about 9,000, a row no longer fits a core's buffer."""
_TRIES: Final = 3


class SizeClass(NamedTuple):
    most_bytes: int
    many: Sequence[int]
    wide: Sequence[int]


SIZE_CLASSES: Final = {
    "small": SizeClass(0, (), ()),
    "medium": SizeClass(2**23, _MANY, _WIDE),
    "large": SizeClass(2**27, (2047, 2048, 2049, 3841, 4096, 4097, 8192), (*_WIDE[6:], 18432, 28672, 32768, 32769)),
}


class Prober:
    def __init__(self, size: SizeClass, judge: Judge, rng: Random) -> None:
        self._size, self._judge, self._rng = size, judge, rng
        self._uses = Counter[tuple[Knob, int]]()
        """How often each knob was tried with each list of values, so that all get their turn."""

    def probe(self, base: Judgement, turn: int, keeping: set[str]) -> Judgement:
        """Successive turns give edges of tiles, wide rows, many rows, both of those, and another long axis.

        The call still reaches the goals in `keeping`.
        """
        self._keeping, self._room = keeping, bytes_of(base) + self._size.most_bytes
        base = self._with_other_floats(base)
        if not self._size.most_bytes:
            return base
        # An attribute, such as a number of heads, is never long.
        knobs = [knob for knob in knobs_of(base) if knob.name not in base.scope.spec.attrs]
        widths = [knob for knob in knobs if self._is_a_width(base, knob)]
        others = [knob for knob in knobs if knob not in widths]
        edge, width_edge = ([[*knobs_of(base)]], _EDGES), ([widths], _EDGES)
        wide, long = ([widths, others[1:]], self._size.wide), ([others[1:], knobs], self._size.wide)
        rows, many = ([others[:2], knobs], self._size.many), ([others], self._size.many)
        plans = ([edge] * 4, [wide, edge], [rows, many, width_edge], [wide, rows], [long, width_edge, edge])
        settled: list[Knob] = []
        for choices, values in plans[turn % len(plans)]:
            ranked = (sorted(group, key=lambda knob: self._uses[knob, values[0]]) for group in choices)
            for knob in [knob for group in ranked for knob in group if knob not in settled][: 2 * _TRIES]:
                self._uses[knob, values[0]] += 1
                if grown := self._grown(base, knob, values, settled):
                    base = grown
                    settled.append(knob)
                    break
        return base

    def _grown(self, base: Judgement, knob: Knob, values: Sequence[int], settled: Sequence[Knob]) -> Judgement | None:
        """With one of `values` for the knob. The sizes that are not settled give way, to keep within the room."""
        aligned = self._rng.choice([value for value in values if not value % 128])
        for value in (*self._rng.sample(values, _TRIES - 1), aligned, values[0]):
            if (grown := self._turned(base, knob, value)) is None:
                continue
            others = {other: size for other, size in knobs_of(grown).items() if other not in (knob, *settled)}
            for other in sorted(others, key=others.__getitem__, reverse=True):
                if (excess := bytes_of(grown) // self._room) and others[other] > 1:
                    grown = self._turned(grown, other, max(others[other] // (excess + 1), 1)) or grown
            if bytes_of(grown) <= self._room:
                return grown
        return None

    def _turned(self, base: Judgement, knob: Knob, value: int) -> Judgement | None:
        if knob not in knobs_of(base):
            return None
        for judgement in filter(None, map(self._judge, turned(base, knob, value, self._rng))):
            for each in chain([judgement], self._with_room_made(judgement, knob, value / knobs_of(base)[knob])):
                if self._will_do(each) and knobs_of(each).get(knob) == value:
                    return each
        return None

    def _with_room_made(self, wrong: Judgement, knob: Knob, factor: float) -> Iterator[Judgement]:
        """A size that the one broken rule reads may have to grow too, as a cache does with its sequences."""
        rule = wrong.scope.spec.rules.get(wrong.faults[0].rule) if len(wrong.faults) == 1 and factor > 1 else None
        for name in numbers_read(rule, wrong.scope) if rule else ():
            if name != knob.name and name in wrong.scope.spec.sizes:
                call = rebuild(wrong, {name: math.ceil(wrong.scope[name] * factor)}, self._rng)
                yield from filter(None, [self._judge(call)])

    def _will_do(self, judgement: Judgement) -> bool:
        return is_plainly_valid(judgement) and reached_by_valid(judgement, self._keeping) == self._keeping

    def _is_a_width(self, base: Judgement, knob: Knob) -> bool:
        """Whether it is the length of the rows of the first input."""
        name = next(name for name in base.scope.spec.inputs if name in base.call.arguments)
        size = knobs_of(base)[knob]
        call = next(turned(base, knob, size + 1, self._rng), base.call)
        before, after = (members_of(each.arguments[name])[0].shape for each in (base.call, call))
        return isinstance(before, tuple) and isinstance(after, tuple) and before[-1:] != after[-1:]

    def _with_other_floats(self, base: Judgement) -> Judgement:
        for name, declared in base.scope.spec.attrs.items():
            value = base.scope.get(name)
            if declared.type == "float" and type(value) is float and not declared.choices and self._rng.random() < 0.6:
                # An epsilon matters only by its order of magnitude.
                factors = (10, 100, 0.1) if 0 < abs(value) < 1e-3 else (0.125, 0.5, 0.75, 1.5)
                other = float(f"{(value or 1) * self._rng.choice(factors):.3g}")
                varied = self._judge(base.call.changed({name: other}))
                base = varied if varied and self._will_do(varied) else base
        return base
