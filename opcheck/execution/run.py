"""Runs a spec's reference on a checked call: widens the inputs, rounds the outputs, and holds them to the verdict."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from opcheck.check.inference import all_tensors, unwritten_outputs
from opcheck.check.scope import Scope
from opcheck.checker import Checker
from opcheck.execution.contents import Limits, check_contents
from opcheck.execution.functions import call_function
from opcheck.execution.memory import require_memory, working_bytes
from opcheck.execution.nesting import file_stem
from opcheck.execution.results import Returned, left_unwritten
from opcheck.execution.supply import Supply, rank_grid
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic, InferredType, InvalidCall, Report
from opcheck.model.tensor import TensorList
from opcheck.reference.base import Array, BadContents, DoubtfulContents
from opcheck.spec.contract import Spec
from opcheck.tensors.arrays import widen


@dataclass(frozen=True)
class Execution:
    report: Report
    outputs: dict[str, Any]
    """By name, those that the call produces: an array, a list of arrays, or a `PerRank` of either; all with marks."""
    unwritten: frozenset[str] = frozenset()
    """The outputs that the call's API returns with nothing written to them. They hold zeros here."""

    @property
    def computed(self) -> dict[str, Any]:
        """The outputs to which a kernel can be held."""
        return {name: value for name, value in self.outputs.items() if name not in self.unwritten}


def run_reference(checker: Checker, supply: Supply) -> Execution:
    """Raises `InvalidCall` if the call or its tensors' contents are wrong, and `InputError` if it can't be run."""
    supply.require_elements()
    report, scope = supply.examine(checker)
    if not report.ok:
        raise InvalidCall(report)
    if supply.spec.reference:
        require_room(supply.spec, supply.call, report, math.prod(rank_grid(scope)))
    return compute(checker, supply.call, report, scope, supply.load)


def compute(
    checker: Checker, call: Call, report: Report, scope: Scope, load: Callable[[str], list[list[Array]]]
) -> Execution:
    """For a call that has passed. `load` gives an input's arrays, for each member and then each rank."""
    spec, checks_contents = checker.spec_of(call), "contents" not in checker.ignore
    if spec.reference is None:
        raise InputError(f"the call has no error, but the spec of {spec.name} has no reference to compute it with")
    grid = rank_grid(scope)
    tensors = {name: load(name) for name in spec.inputs}
    if checks_contents and (wrong := list(_wrong_contents(scope, tensors))):
        raise InvalidCall(report.with_diagnostics(map(_error, wrong)))
    values = {name: _as_argument(spec, name, tensors.pop(name), grid) for name in spec.inputs}
    results, doubts = _call_reference(spec.reference.function, scope, values, report)
    report = checker.weighed(report.with_diagnostics(dict.fromkeys(map(_warning, doubts if checks_contents else ()))))
    if not report.ok:
        raise InvalidCall(report)
    inputs = [array for value in values.values() for array in (value if isinstance(value, list) else [value])]
    returned = Returned(scope, results, grid, [array for array in inputs if array is not None])
    in_place = {name: _type_of(call.arguments.get(name)) for name in spec.results if name not in spec.outputs}
    unwritten = unwritten_outputs(scope)
    outputs = {
        name: left_unwritten(inferred) if name in unwritten else returned.result(name, inferred)
        for name, inferred in {**report.outputs, **in_place}.items()
        if inferred is not None
    }
    return Execution(report, outputs, frozenset(unwritten))


def _call_reference(
    function: str, scope: Scope, values: Mapping[str, Any], report: Report
) -> tuple[Any, list[DoubtfulContents]]:
    """What the function returns, and the doubts that it raises on the way."""
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="ignore"):
        warnings.simplefilter("always")
        try:
            results = call_function(function, scope, values)
        except BadContents as bad:
            raise InvalidCall(report.with_diagnostics([_error(bad)])) from None
        except InputError as error:
            # Where the spec can't vouch for its rules, a call that breaks them gets this far.
            if broken := [each for each in report.warnings if each.rule != "unchecked" and report.coverage != "full"]:
                raise InputError(f"{error}. The cause may be [{broken[0].rule}]: {broken[0].message}") from error
            raise
    return results, [each.message for each in caught if isinstance(each.message, DoubtfulContents)]


def _type_of(argument: Any) -> InferredType | list[InferredType] | None:
    if isinstance(argument, TensorList):
        return [InferredType(each.dtype, each.shape) for each in cast(Any, argument)]
    return argument and InferredType(argument.dtype, argument.shape)


def passed(checker: Checker, call: Call) -> tuple[Report, Scope]:
    """The report and the scope of a call with no error. Raises `InvalidCall` for any other."""
    report, judgement = checker.examine(call)
    if not report.ok:
        raise InvalidCall(report)
    return report, judgement.scope


def require_room(spec: Spec, call: Call, report: Report, ranks: int) -> None:
    sizes = [(str(each.dtype), ranks * each.nbytes) for each in all_tensors(call, report.outputs) if each.nbytes]
    needed = working_bytes(sizes, widened=bool(spec.reference and spec.reference.widen))
    require_memory(needed, f"this call of {spec.name}")


def _wrong_contents(scope: Scope, tensors: Mapping[str, list[list[Array]]]) -> Iterator[BadContents]:
    for name, members in tensors.items():
        if members and scope.spec.inputs[name].contents:
            limits = Limits.of(scope, scope.spec.inputs[name].contents)
            for member, ranks in enumerate(members):
                for rank, array in enumerate(ranks):
                    label = file_stem(name, member if len(members) > 1 else None, rank if len(ranks) > 1 else None)
                    if wrong := list(check_contents(name, label, widen(array), limits)):
                        yield from wrong
                        break


def _as_argument(spec: Spec, name: str, members: list[list[Array]], grid: tuple[int, ...]) -> Any:
    def prepare(ranks: list[Array]) -> Array:
        is_shared = all(array is ranks[0] for array in ranks)
        array = ranks[0] if is_shared else np.stack(ranks).reshape(*grid, *ranks[0].shape)
        array = widen(array) if spec.reference and spec.reference.widen else array
        # Read-only, as it may be the caller's own array.
        return np.broadcast_to(array, (*grid, *ranks[0].shape))

    arrays = list(map(prepare, members))
    return None if not arrays else arrays if spec.inputs[name].is_list else arrays[0]


def _error(bad: BadContents) -> Diagnostic:
    return Diagnostic("error", "contents", (bad.argument,), str(bad), bad.hint)


def _warning(doubt: DoubtfulContents) -> Diagnostic:
    hint = "the chip's result may differ from this reference's"
    return Diagnostic("warning", "contents", (doubt.argument,), str(doubt), hint)
