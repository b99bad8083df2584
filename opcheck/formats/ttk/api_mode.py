"""TTK's cases of an aclnn function or a framework's, which list inputs and outputs together, with no names."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from opcheck.bind.arguments import make_call
from opcheck.bind.places import choose_api
from opcheck.bind.recorded import as_declared, name_returns, order_not_known, parameters, recorded_call, takes_tensor
from opcheck.checker import Checker
from opcheck.formats.entry import Reading, Recorded, Verdict, not_checked
from opcheck.formats.framework import function_of, number_beside
from opcheck.formats.plain import plain_call
from opcheck.formats.ttk.cells import CaseTensor, Cells
from opcheck.model.target import Target
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import counted
from opcheck.spec.contract import Spec
from opcheck.spec.naming import parse_name
from opcheck.spec.parts import Attribute, Input


def plain_case(name: str, cells: Cells, checker: Checker) -> Recorded | None:
    """For a function of PyTorch that no spec has. None for any other case."""
    called = parse_name(name)
    if not cells.is_of_api or called.namespace != "torch" or checker.catalogue.get(name):
        return None
    return plain_call(checker, called.base, _tensors(cells), cells.attributes)


def api_case(spec: Spec, name: str, cells: Cells, target: Target) -> Reading:
    if spec.from_table:
        return _table_case(spec, _tensors(cells), target)
    api = choose_api(spec, name, cells.attributes)
    if api is None or not (order := parameters(api)):
        raise order_not_known(spec, name)
    if function_of(cells.texts["api_name"]).is_reflected and len(cells.sequence("tensor_view_shapes")) > 1:
        order[:2] = order[1::-1]
    tensors, is_aclnn = _tensors(cells), api.level == "aclnn"
    attributes = list(cells.declared_attributes(spec, api))
    arguments = {
        declared.name: as_declared(declared, value, api)
        for declared, value in attributes
        if not is_aclnn or declared.name in api.parameters  # else it is for the golden function alone
    }
    marked = [at % len(tensors) for at in cells.sequence("output_tensor_indexes") if tensors]
    written = len(api.returns or spec.outputs) if is_aclnn else 0
    roles = _roles(tensors, _lineups(order, arguments), marked, written)
    if roles is None:
        return _unmatched(spec, name, tensors, target)
    arguments |= {each.name: as_declared(each, tensor) for each, tensor in roles.inputs if tensor is not None}
    if is_aclnn:  # a C function has no defaults, so TTK finds such a value elsewhere
        required = (each.name for each in order if isinstance(each, Attribute) and each.required)
        arguments = dict.fromkeys(required, UNKNOWN) | arguments
    else:
        for declared, value in attributes:
            if isinstance(declared, Input) and not declared.has_values and isinstance(value, int | float):
                arguments[declared.name] = number_beside(value, tensors)
    outputs = name_returns(spec, api, roles.outputs)
    return Recorded(spec, recorded_call(spec, api, arguments, outputs, target), outputs)


def _tensors(cells: Cells) -> list[CaseTensor]:
    return cells.tensors(cells.value("tensor_view_shapes"), "tensor", is_logical=True)


def _unmatched(spec: Spec, name: str, tensors: Sequence[CaseTensor], target: Target) -> Verdict:
    message = f"the case's {counted(len(tensors), 'tensor')} can't be matched with the arguments of {name}"
    return not_checked(spec.name, target.soc, message)


def _table_case(spec: Spec, tensors: Sequence[CaseTensor], target: Target) -> Reading:
    """The table's spec of an aclnn function has all its tensors as inputs, and no attribute decides anything."""
    if len(tensors) != len(spec.inputs):
        return _unmatched(spec, spec.name, tensors, target)
    pairs = zip(spec.inputs.values(), tensors, strict=True)
    return Recorded(
        spec, make_call(spec, {each.name: as_declared(each, tensor) for each, tensor in pairs}, target=target)
    )


class _Lineups(NamedTuple):
    """The parameters that a case's input tensors may stand for, the likeliest list first.

    An input whose values matter may be a plain array, which a case gives among its attributes.
    """

    without_given_arrays: list[Input | Attribute]
    without_arrays: list[Input | Attribute]
    every: list[Input | Attribute]


def _lineups(order: Sequence[Input | Attribute], given: Collection[str]) -> _Lineups:
    every = [each for each in order if takes_tensor(each)]
    arrays = {each.name for each in every if isinstance(each, Input) and each.has_values}
    return _Lineups(
        [each for each in every if not (each.name in arrays and each.name in given)],
        [each for each in every if each.name not in arrays],
        every,
    )


class _Roles(NamedTuple):
    inputs: list[tuple[Input | Attribute, CaseTensor]]
    outputs: list[Any]


def _roles(tensors: list[CaseTensor], lineups: _Lineups, marked: list[int], written: int) -> _Roles | None:
    """`marked` are the places that the case calls outputs; `written` is how many the function is handed."""
    places = list(range(len(tensors)))
    # With none marked, the last tensors are all the outputs, or just the first one.
    guesses = [marked] if marked or not written else [places[-written:], places[-1:]]
    splits = [([tensors[at] for at in places if at not in outputs], outputs) for outputs in guesses]
    splits.append((tensors, marked))  # in place: the outputs are inputs too
    for inputs, outputs in splits:
        for lineup in lineups:
            if len(lineup) == len(inputs):
                return _Roles(list(zip(lineup, inputs, strict=True)), [tensors[at] for at in outputs])
    # A Python function has defaults for the rest, provided that it is clear which parameters come first.
    inputs, outputs = splits[0]
    one, other = ([each.name for each in lineup[: len(inputs)]] for lineup in lineups[:2])
    if not written and one == other and len(one) == len(inputs):
        return _Roles(list(zip(lineups[0], inputs, strict=False)), [tensors[at] for at in outputs])
    return None
