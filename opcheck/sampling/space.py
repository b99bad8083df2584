"""The calls of one operator that a sample may hold: where to start among them, and how to judge and repair one."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from random import Random
from typing import Any, Final

from opcheck.bind.arguments import example_call
from opcheck.check.judgement import Judgement, judge
from opcheck.explain.report import examine
from opcheck.model.call import Call
from opcheck.model.target import Target, nearest_known
from opcheck.model.tensor import members_of
from opcheck.sampling.goals import reached_by_valid
from opcheck.sampling.moves import Moves
from opcheck.sampling.pins import Pins
from opcheck.sampling.rebuild import rebuild
from opcheck.spec.contract import Spec

_REPAIR_STEPS: Final = 3


class CallSpace:
    def __init__(self, spec: Spec, socs: list[str], cann: str | None, pins: Pins, rng: Random) -> None:
        self.spec, self.socs, self.pins, self.rng = spec, socs, pins, rng
        self.on_release = spec.at(Target(None, nearest_known(cann)))
        self.examples = [example_call(spec, example) for example in spec.examples.values()]
        rules = () if pins.for_a_kernel else spec.rules.values()
        self.failing_examples = [example_call(spec, rule.fails) for rule in rules if rule.fails]
        self.moves = Moves(self.on_release, self.examples + self.failing_examples, socs, rng)
        self._cann = cann
        self._defaults = {name: declared.default for name, declared in spec.attrs.items()}
        self._seen: set[str] = set()

    def on_chips(self, call: Call) -> list[Call]:
        """The call on each chip, that which it names first."""
        return [replace(call, soc=soc, cann=self._cann) for soc in sorted(self.socs, key=lambda soc: soc != call.soc)]

    def random_call(self) -> Call:
        """For a spec with no example: random values for all that is required. It may not be valid."""
        spec, rng = self.spec, self.rng
        usual = {"int": rng.choice((1, 2, 4)), "float": 1.0, "bool": False, "string": "a", "dtype": "float32"}
        required = [attribute for attribute in spec.attrs.values() if attribute.required]
        attrs = {each.name: rng.choice(each.choices or [usual.get(each.type, ())]) for each in required}
        empty = self.judge(Call(spec.name, attrs, rng.choice(self.socs), partial=True, cann=self._cann))
        for name in spec.sizes:
            empty.scope.pop(name, None)
        allowed = rng.choice(spec.dtypes).allowed if spec.dtypes else {}
        dtypes = {name: rng.choice(choices) for name, choices in allowed.items()}
        inputs = [name for name, declared in spec.inputs.items() if not declared.optional]
        return replace(rebuild(empty, dtypes, rng, inputs), partial=False)

    def judge(self, call: Call) -> Judgement:
        return judge(self.spec, call, str(call.soc))

    def admit(self, call: Call) -> Judgement | None:
        """The call's judgement, right or wrong; None if the sample has no place for such a call."""
        if not _is_concrete(call) or (call.api and self.pins.for_a_kernel):
            return None
        judgement = self.judge(call)
        return judgement if self.pins.admit(judgement) else None

    def admit_if_new(self, call: Call | None) -> Judgement | None:
        return self.admit(call) if call and self.meets_first(call) else None

    def meets_first(self, call: Call) -> bool:
        """True only the first time that a call is met. An attribute at its default is as one that is left out."""
        arguments = sorted({**self._defaults, **call.arguments}.items(), key=lambda item: item[0])
        key = str((call.soc, call.api, arguments))
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def forget_calls(self) -> None:
        self._seen.clear()

    def pinned(self, call: Call) -> Call:
        if not self.pins or not _is_concrete(call):
            return call
        return self.repaired(self.pins.imposed_on(self.spec, self.judge(call), self.rng))

    def repaired(self, call: Call, keeping: Collection[str] = ()) -> Call:
        """The call after following its hints for a few steps, where it can without losing the goals in `keeping`."""
        for _ in range(_REPAIR_STEPS):
            report = examine(self.spec, call)[0]
            attempts = (self.judge(call.changed(fix)) for diagnostic in report.diagnostics for fix in diagnostic.fixes)
            fixed = [
                each.call
                for each in attempts
                if self.pins.admit(each) and (not keeping or reached_by_valid(each, keeping))
            ]
            if not fixed:
                break
            call = self.rng.choice(fixed)
        return call


def _is_concrete(call: Call) -> bool:
    """A random change may leave a size open, or make it negative."""
    tensors: list[Any] = [tensor for value in call.arguments.values() for tensor in members_of(value)]
    return all(tensor.is_concrete and min(tensor.shape, default=0) >= 0 for tensor in tensors)
