"""msprobe's option `slice` records the shapes of parts of tensors, and the dump does not say that it was set."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final

from opcheck.check.judgement import Judgement
from opcheck.check.outputs import differences
from opcheck.checker import Checker
from opcheck.formats.entry import SLICED, Recorded
from opcheck.model.report import Diagnostic, Report
from opcheck.model.tensor import TensorType, members_of, with_each_tensor
from opcheck.model.unknown import UNKNOWN, Unknown

SLICED_HINT: Final = (
    "if the dump was made with msprobe's option `slice`, it holds the sliced shapes: dump again without it"
)


def unless_sliced(recorded: Recorded, checker: Checker) -> Recorded:
    """The call without its sizes, if it gave a result that no chip or release gives for those sizes."""
    if not any(map(members_of, recorded.outputs.values())) or not (faults := _faults(recorded, checker)):
        return recorded
    call = recorded.call
    call = replace(call, arguments=_without_sizes(call.arguments), params=call.params and _without_sizes(call.params))
    vague = recorded._replace(call=call, outputs=_without_sizes(recorded.outputs))
    left = _faults(vague, checker)
    if not (cleared := [message for key, message in faults.items() if key not in left]):
        return recorded
    message = f"the sizes are not checked, since the call ran although {cleared[0]}"
    return vague._replace(notes=(*recorded.notes, Diagnostic("note", SLICED, (), message, SLICED_HINT)))


def mismatches(recorded: Recorded, report: Report, judgement: Judgement) -> dict[tuple[str, ...], str]:
    """How the recorded outputs differ from the inferred ones, by output and kind of difference."""
    return {
        (name, kind): f"{name} is {given}, but the inputs give {inferred}"
        for name, value in recorded.outputs.items()
        for kind, given, inferred in differences(name, value, report.outputs.get(name), judgement.scope)
    }


def _faults(recorded: Recorded, checker: Checker) -> dict[tuple[str, ...], str]:
    """Those that the call has wherever it runs. One that only the user's target finds is no sign of slicing."""
    lenient = checker._replace(strict=False)
    report, judgement = lenient.examine(recorded.call)
    if report.ok and not mismatches(recorded, report, judgement):
        return {}
    report, judgement = lenient.examine(replace(recorded.call, soc=None, cann=None))
    if report.ok:
        return mismatches(recorded, report, judgement)
    return {} if report.releases else {(error.rule, *error.args): error.message for error in report.errors}


def _without_sizes(values: Mapping[str, Any]) -> dict[str, Any]:
    def ranked(_: int, tensor: TensorType) -> dict[str, Any]:
        # Values come from a list of numbers, which is never sliced.
        if isinstance(tensor.shape, Unknown) or not isinstance(tensor.values, Unknown):
            return {}
        return {"shape": (UNKNOWN,) * len(tensor.shape)}

    return {name: with_each_tensor(value, ranked) if members_of(value) else value for name, value in values.items()}
