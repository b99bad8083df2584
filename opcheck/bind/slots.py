"""Works out which input each of a kernel's recorded tensors is.

Such records have no names. They flatten lists, and may leave absent inputs out, at the end or in the middle.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Final, TypeAlias

from opcheck.bind.arguments import make_call
from opcheck.bind.settings import made_elsewhere
from opcheck.check.chips import judge_on_chips
from opcheck.model.call import Call
from opcheck.model.errors import NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType, is_scalar
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import counted, listed
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Input

Slot: TypeAlias = TensorType | None
"""None is an input that is surely absent."""

Placement: TypeAlias = tuple[str, int, int]
"""An input, and the range of slots that it takes."""

Assignment: TypeAlias = tuple[Placement, ...]

_MAX_ASSIGNMENTS: Final = 200
_MAX_SEARCHED_SLOTS: Final = 300


class _TooManyWays(Exception):
    pass


@dataclass(frozen=True)
class KernelRecord:
    spec: Spec
    slots: Sequence[Slot]
    target: Target
    attrs: Mapping[str, Any] | None = None
    """None if the file does not record attributes."""
    is_lossy: bool = True
    """Whether absent inputs may be skipped, or replaced by a stand-in that looks like a scalar."""
    is_cut: bool = False
    """Whether there may have been more slots."""

    def read(self) -> tuple[Call, tuple[Diagnostic, ...]]:
        """The call. Inputs whose slots are in doubt are unknown in it, and a note says which. Raises `NotCovered`."""
        if len(self.slots) == len(self.spec.inputs) or self._adds_only_absent_inputs():
            return self._call(self._one_slot_each()), ()
        candidates = self._candidates()
        if not candidates:
            slots, inputs = counted(len(self.slots), "tensor"), counted(len(self.spec.inputs), "input")
            message = f"the {slots} recorded can't be matched with the {inputs} of {self.spec.name}"
            raise NotCovered(message, self.spec.name)
        certain = tuple(each for each in candidates[0] if all(each in other for other in candidates))
        arguments = self._arguments(certain)
        notes: tuple[Diagnostic, ...] = ()
        if len(candidates) > 1:
            placed = {name for name, _, _ in certain}
            in_doubt = tuple(name for name in self.spec.inputs if name not in placed)
            if not placed:
                raise NotCovered("the file does not say which input each tensor is", self.spec.name)
            arguments |= dict.fromkeys(in_doubt, UNKNOWN)
            checked = listed(name for name, _, _ in certain)
            message = f"only {checked} checked: the file does not say which inputs the rest are"
            notes = (Diagnostic("note", "unchecked", in_doubt, message),)
        return self._call(arguments), notes

    def _adds_only_absent_inputs(self) -> bool:
        """Later releases append optional inputs to an operator. A call that leaves them out is the same call."""
        added = self.slots[len(self.spec.inputs) :]
        has_list = any(declared.is_list for declared in self.spec.inputs.values())
        return bool(added) and not has_list and all(slot is None for slot in added)

    def _one_slot_each(self) -> dict[str, Any]:
        pairs = zip(self.spec.inputs.values(), self.slots, strict=False)
        return {declared.name: self._value(declared, [slot]) for declared, slot in pairs}

    def _candidates(self) -> list[Assignment]:
        """The assignments that the call may have. With none or too many that fit, only the leading inputs are sure."""
        try:
            return self._search(lambda name, slot: True, limit=1)
        except _TooManyWays:
            pass
        leading = self._leading()
        try:
            if len(self.slots) <= _MAX_SEARCHED_SLOTS:
                plausible = self._search(self._member_test(leading, {"dtype", "shape"}), _MAX_ASSIGNMENTS)
                if fitting := [each for each in plausible if not self._broken_rules(self._arguments(each))]:
                    return fitting
                # If the dtypes leave only the plain order, it is the call that is wrong.
                by_dtype = self._search(self._member_test(leading, {"dtype"}), limit=1)
                names = list(self.spec.inputs)
                if by_dtype and all(names.index(name) == start for name, start, _ in by_dtype[0]):
                    return by_dtype
        except _TooManyWays:
            pass
        return [leading, leading]  # twice, since more than one candidate puts the other inputs in doubt

    def _leading(self) -> Assignment:
        plain = itertools.takewhile(lambda each: not each.optional and not each.is_list, self.spec.inputs.values())
        return tuple((declared.name, at, at + 1) for at, declared in zip(range(len(self.slots)), plain, strict=False))

    def _member_test(self, leading: Assignment, rules: set[str]) -> Callable[[str, int], bool]:
        """Whether a slot could be (a member of) an input, with only the leading inputs known beside it."""
        known = dict.fromkeys(self.spec.inputs, UNKNOWN) | self._placed(leading)

        @cache
        def fits(name: str, tensor: TensorType) -> bool:
            return not rules & self._broken_rules(known | {name: tensor})

        return lambda name, at: fits(name, self.slots[at])

    def _search(self, fits: Callable[[str, int], bool], limit: int) -> list[Assignment]:
        inputs, slots = list(self.spec.inputs.values()), self.slots
        # A record that marks one absent input marks them all.
        may_skip = self.is_lossy and all(slot is not None for slot in slots)
        has_optional = any(declared.optional for declared in inputs)

        @cache
        def ways(index: int, start: int) -> tuple[Assignment, ...]:
            if start == len(slots):
                return ((),) if self.is_cut or all(declared.optional for declared in inputs[index:]) else ()
            if index == len(inputs):
                return ()
            declared, found = inputs[index], dict[Assignment, None]()
            if declared.optional and may_skip:
                found |= dict.fromkeys(ways(index + 1, start))
            for end in range(start + 1, len(slots) + 1 if declared.is_list else start + 2):
                is_blank = self._is_blank(slots[end - 1])
                if is_blank and declared.optional and end == start + 1:
                    found |= dict.fromkeys(ways(index + 1, end))
                if slots[end - 1] is None or (is_blank and (declared.optional or (declared.is_list and has_optional))):
                    break
                if not is_blank and not fits(declared.name, end - 1):
                    break
                found |= {((declared.name, start, end), *rest): None for rest in ways(index + 1, end)}
            if len(found) > _MAX_ASSIGNMENTS:
                raise _TooManyWays
            return tuple(found)

        if len(ways(0, 0)) > limit:
            raise _TooManyWays
        return list(ways(0, 0))

    def _is_blank(self, slot: Slot) -> bool:
        return slot is None or (self.is_lossy and is_scalar(slot))

    def _value(self, declared: Input, slots: Sequence[Slot]) -> Any:
        tensors = [slot for slot in slots if slot is not None]
        if not tensors:
            return UNKNOWN if self.is_lossy and not declared.optional else None
        if len(tensors) == 1 and self._is_blank(tensors[0]) and (declared.optional or declared.is_list):
            return UNKNOWN  # a stand-in for an absent input, or a scalar
        if not declared.is_list:
            return tensors[0]
        return TensorList(replace(each, shape=UNKNOWN) if self._is_blank(each) else each for each in tensors)

    def _placed(self, assignment: Assignment) -> dict[str, Any]:
        return {name: self._value(self.spec.inputs[name], self.slots[start:end]) for name, start, end in assignment}

    def _arguments(self, assignment: Assignment) -> dict[str, Any]:
        taken = {at for _, start, end in assignment for at in range(start, end)}
        has_stand_in = any(slot is not None for at, slot in enumerate(self.slots) if at not in taken)
        rest = dict.fromkeys(self.spec.inputs, UNKNOWN) if has_stand_in or self.is_cut else {}
        return rest | self._placed(assignment)

    def _call(self, inputs: Mapping[str, Any]) -> Call:
        attrs = dict.fromkeys(self.spec.attrs, UNKNOWN) if self.attrs is None else self.attrs
        return made_elsewhere(self.spec, make_call(self.spec, {**inputs, **attrs}, target=self.target))

    def _broken_rules(self, inputs: Mapping[str, Any]) -> set[str]:
        """Those that the call breaks on the chip that suits it best."""
        verdicts = judge_on_chips(self.spec, self._call(inputs))
        return min(({fault.rule for fault in judgement.errors} for _, judgement in verdicts), key=len)


def name_outputs(spec: Spec, slots: Sequence[Slot]) -> dict[str, Any]:
    """A kernel's recorded outputs by name, if their slots are certain."""
    outputs = list(spec.outputs.values())
    if len(outputs) == 1 and outputs[0].is_list and slots and all(slot is not None for slot in slots):
        return {outputs[0].name: TensorList(slot for slot in slots if slot is not None)}
    if len(slots) != len(outputs):
        return {}
    return {output.name: slot for output, slot in zip(outputs, slots, strict=True) if slot and not output.is_list}
