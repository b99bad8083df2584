"""Calls that a file records at the level of the graph operator, which may differ from the aclnn call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final

from opcheck.bind.slots import Slot, name_outputs
from opcheck.check.scope import Scope
from opcheck.formats.entry import Recorded
from opcheck.model.call import Call
from opcheck.model.errors import NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import is_scalar
from opcheck.spec.contract import Spec

_OUTPUTS_ARE_GIVEN: Final = "unless the caller sizes the outputs, as here"


def kernel_reading(
    spec: Spec, call: Call, notes: tuple[Diagnostic, ...], outputs: Mapping[str, Any], *, has_run: bool = False
) -> Recorded:
    """The call with its recorded outputs, as far as the spec describes the graph operator."""
    if spec.kernel.differs:
        raise NotCovered(f"the file records the graph operator, and {spec.kernel.differs}", spec.name)
    if spec.kernel.unwritten:
        scope = Scope.of(spec, call, call.soc or spec.socs[0])
        scope.exact = False
        unwritten = {name for name, when in spec.kernel.unwritten.items() if scope.holds(when) is not False}
        outputs = {name: tensor for name, tensor in outputs.items() if name not in unwritten}
    excuses = dict.fromkeys(_waived_rules(spec), _OUTPUTS_ARE_GIVEN) if outputs and spec.kernel.waives else {}
    return Recorded(spec, call, outputs, has_run, notes, excuses)


def _waived_rules(spec: Spec) -> set[str]:
    """The name of a block stands for all the rules in it."""
    named = set(spec.kernel.waives)
    return named | {rule.name for rule in spec.rules.values() if not named.isdisjoint(rule.blocks)}


def produced_outputs(spec: Spec, slots: Sequence[Slot]) -> dict[str, Any]:
    """Of a kernel that ran. An output that it did not produce is recorded as a scalar."""
    return name_outputs(spec, [None if slot is None or is_scalar(slot) else slot for slot in slots])
