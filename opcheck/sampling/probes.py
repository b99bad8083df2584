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
_TILE: Final = 16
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


class _Step(NamedTuple):
    """Takes one knob to one of `values`. It is from the first of `groups` that has one which can be turned."""

    groups: Sequence[Sequence[Knob]]
    values: Sequence[int]


class Prober:
    def __init__(self, size: SizeClass, judge: Judge, rng: Random) -> None:
        self._size, self._judge, self._rng = size, judge, rng
        self._uses = Counter[tuple[Knob, int]]()
        """How often each knob was tried with each list of values, so that all get their turn."""
        self._keeping: set[str] = set()
        self._room = 0
        """The goals that the call in hand must still reach, and the bytes that it may take."""

    def probe(self, base: Judgement, turn: int, keeping: set[str]) -> Judgement:
        """A call like `base` that still reaches the goals in `keeping`. Each `turn` grows it in another way."""
        self._keeping, self._room = keeping, bytes_of(base) + self._size.most_bytes
        base = self._with_other_floats(base)
        if not self._size.most_bytes:
            return base
        settled: list[Knob] = []
        for step in self._steps(base, turn):
            for knob in self._least_used(step, settled):
                self._uses[knob, step.values[0]] += 1
                if grown := self._grown(base, knob, step.values, settled):
                    base = grown
                    settled.append(knob)
                    break
        return base

    def _steps(self, base: Judgement, turn: int) -> list[_Step]:
        spec = base.scope.spec
        # The spare room in an optional input, such as a mask, is never read. An attribute is never long.
        knobs = [knob for knob in knobs_of(base) if knob.name not in spec.inputs or knob.name in spec.required]
        axes = [knob for knob in knobs if knob.name not in spec.attrs]
        widths = [knob for knob in axes if self._is_a_width(base, knob)]
        others = [knob for knob in axes if knob not in widths]

        at_an_edge = _Step([knobs], _EDGES)
        width_at_an_edge = _Step([widths], _EDGES)
        wide_rows = _Step([widths, others[1:]], self._size.wide)
        many_rows = _Step([others[:2], axes], self._size.many)
        many_of_another = _Step([others], self._size.many)
        another_long_axis = _Step([others[1:], axes], self._size.wide)
        ways = (
            [at_an_edge] * 4,
            [wide_rows, at_an_edge],
            [many_rows, many_of_another, width_at_an_edge],
            [wide_rows, many_rows],
            [another_long_axis, width_at_an_edge, at_an_edge],
        )
        return ways[turn % len(ways)]

    def _least_used(self, step: _Step, settled: Sequence[Knob]) -> list[Knob]:
        groups = (sorted(group, key=lambda knob: self._uses[knob, step.values[0]]) for group in step.groups)
        return [knob for group in groups for knob in group if knob not in settled][: 2 * _TRIES]

    def _grown(self, base: Judgement, knob: Knob, values: Sequence[int], settled: Sequence[Knob]) -> Judgement | None:
        """With one of `values` for the knob. The sizes that are not settled give way, to keep within the room."""
        values = base.scope.spec.probes.get(knob.name) or values
        aligned = self._rng.choice([value for value in values if not value % 128] or values)
        for value in (*self._rng.choices(values, k=_TRIES - 1), aligned, min(values)):
            if (grown := self._turned(base, knob, value)) is None:
                continue
            others = {other: size for other, size in knobs_of(grown).items() if other not in (knob, *settled)}
            for other in sorted(others, key=others.__getitem__, reverse=True):
                least = _TILE if others[other] >= _TILE else 1
                if (excess := bytes_of(grown) // self._room) and others[other] > least:
                    grown = self._turned(grown, other, max(others[other] // (excess + 1), least)) or grown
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
