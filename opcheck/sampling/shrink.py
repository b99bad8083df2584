"""Looks for the smallest call that still shows a fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from typing import Final

from opcheck.check.judgement import Judgement, judge
from opcheck.model.call import Call
from opcheck.sampling.knobs import Knob, knobs_of, turned
from opcheck.sampling.pins import Pins
from opcheck.sampling.rebuild import rebuild
from opcheck.sampling.runnable import bytes_of, is_runnable
from opcheck.spec.contract import Spec

MOST_RUNS: Final = 120
_TILES: Final = (16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192)


class Shrinker:
    def __init__(self, spec: Spec, pins: Pins, fails: Callable[[Call], bool]) -> None:
        self._spec, self._pins, self._fails = spec, pins, fails
        self._rng = Random(0)
        self._tried: set[str] = set()

    def shrink(self, start: Judgement) -> Call:
        """Each step is the first simpler call that is as valid as `start`, and still fails."""
        self._best, self._allowed = start, {fault.key for fault in start.faults}
        before = None
        while before is not self._best:
            before = self._best
            for knob, _ in sorted(knobs_of(self._best).items(), key=lambda item: -item[1]):
                self._lower(knob)
            for name in (*self._spec.sizes, *self._best.call.arguments):
                self._step(self._without(name))
        return self._best.call

    def _lower(self, knob: Knob) -> None:
        """Tries the smallest values, those just past a tile, and those with the same last tile."""
        size = knobs_of(self._best).get(knob, 1)
        tiles = [tile for tile in _TILES if tile < size]
        values = {1, 2, 4, 8, *tiles, *(tile + 1 for tile in tiles), *(tile + size % tile for tile in tiles[-1:])}
        for value in sorted(values | {size // 2}):
            if 0 < value < size and self._step(turned(self._best, knob, value, self._rng)):
                return

    def _without(self, name: str) -> Iterator[Call]:
        """The call with an axis of size 1, an optional input or a float attribute left out."""
        best, value = self._best, self._best.scope.get(name)
        optional = best.call.arguments.keys() - self._spec.required - self._pins.arguments.keys()
        if name in self._spec.sizes and isinstance(value, tuple) and len(value) > 1 and 1 in value:
            yield rebuild(best, {name: tuple(size for size in value if size != 1) or (1,)}, self._rng)
        elif name in optional and (name in self._spec.inputs or self._spec.attrs[name].type == "float"):
            yield best.call.changed({name: None})

    def _step(self, calls: Iterator[Call]) -> bool:
        """Runs the first of the calls that is valid, and takes it if it fails."""
        for call in calls:
            judgement = judge(self._spec, call, self._best.soc)
            is_valid = {fault.key for fault in judgement.faults} <= self._allowed and not judgement.assumes
            if not (is_valid and is_runnable(judgement) and self._pins.admit(judgement)):
                continue
            key = str(sorted(call.arguments.items(), key=lambda item: item[0]))
            is_new = key not in self._tried and call.arguments != self._best.call.arguments
            if not is_new or len(self._tried) >= MOST_RUNS or bytes_of(judgement) > bytes_of(self._best):
                return False
            self._tried.add(key)
            if self._fails(call):
                self._best = judgement
            return self._best is judgement
        return False
