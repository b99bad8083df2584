"""Makes ordinary specs from the table's entries, so that the one engine judges them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Final

from opcheck.aten import names
from opcheck.aten.files import FUNCTIONS_FILE, OVERLOADS_FILE
from opcheck.aten.functions import AclnnFunction, built_in_functions
from opcheck.aten.overloads import Branch, Route, Step, built_in_overloads
from opcheck.aten.rules import RuleWriter
from opcheck.model.words import listed
from opcheck.spec.compiler import Compiled
from opcheck.spec.contract import FORMAT_VERSION, Spec
from opcheck.spec.problems import Position, SpecError
from opcheck.spec.read_spec import build_spec
from opcheck.spec.signature import TENSOR_TYPES, VALUE_TYPES, Parameter, parse_signature

_CONTEXT: Final = parse_signature(f"(ScalarType? {names.RESULT}, bool {names.JIT}=False)").parameters
_FALLBACK: Final = Branch(
    cpu="because torch_npu has no kernel for it",
    hint="each call copies its tensors to the host and back; in a hot path, write it with other operators",
)

_compiled: Final[dict[str, Compiled]] = {}
"""Most expressions are the same in every spec."""


def table_spec(name: str) -> Spec | None:
    """For an aten overload or an aclnn function."""
    if (overload := names.overload_in(name)) is not None:
        return overload_spec(overload)
    function = built_in_functions().name_of(name)
    return _function_spec(function) if function else None


@cache
def overload_spec(overload: str) -> Spec | None:
    overloads = built_in_overloads()
    if overload in overloads.without_kernel:
        rule = {
            "require": "false",
            "message": f"aten.{overload} has no kernel for the NPU, and none for the CPU to fall back on",
            "hint": "it is made for another kind of device or tensor; call the general PyTorch function instead",
        }
        return _build({"name": names.qualified(overload), "rules": {names.NO_KERNEL_RULE: rule}})
    route = Route({}, (_FALLBACK,)) if overload in overloads.fallbacks else overloads.route(overload)
    return _route_spec(overload, route) if route else None


@cache
def _function_spec(name: str) -> Spec:
    """Its inputs are all its tensors, in order. Those that it only writes to may be left out."""
    function = built_in_functions()[name]
    writer = RuleWriter(function.parameters, built_in_functions().tried)
    writer.add_step(Step(function.name, {each: each for each in function.tensors}, {}), function)
    rules = writer.rules(function.name, has_jit=False)
    data = _arguments(function.parameters.values()) | {"rules": rules, "let": writer.lets}
    for tensor in function.tensors:
        data["inputs"][tensor]["doc"] = _in_words(function, tensor)
    if function.tensors:
        data["inputs"][function.tensors[0]]["optional"] = False
    summary = "An aclnn function of which only the dtypes and the most axes are known."
    return _build(data | {"name": function.name, "summary": summary, "upstream": function.source}, FUNCTIONS_FILE)


def _in_words(function: AclnnFunction, tensor: str) -> str:
    chips: dict[tuple[str, ...], list[str]] = {}
    for soc, dtypes in function.takes.get(tensor, {}).items():
        chips.setdefault(dtypes, []).append(soc)
    sentences = [f"On {listed(socs)}: {listed(dtypes, 'or') or 'nothing'}." for dtypes, socs in chips.items()]
    if tensor in function.axes:
        sentences.append(f"At most {function.axes[tensor]} axes.")
    return " ".join(sentences)


def _route_spec(overload: str, route: Route) -> Spec:
    """Its arguments are the parameters that decide the verdict. Raises `SpecError` for a fault in the route."""
    parameters = {**route.parameters, **{each.name: each for each in _CONTEXT}}
    functions = built_in_functions()
    called = {step.function: functions[step.function] for branch in route.branches for step in branch.steps}
    writer = RuleWriter(parameters, functions.tried)
    writer.add_branches(route.branches, called)
    rules = writer.rules(f"aten.{overload}", has_jit=True)
    data = _arguments(each for each in parameters.values() if each.name in writer.read or each in _CONTEXT)
    data |= {"name": names.qualified(overload), "rules": rules, "let": writer.lets, "unchecked": writer.unchecked}
    return _build(data | {"summary": f"A PyTorch operator, which calls {', '.join(called) or 'no aclnn function'}."})


def _arguments(parameters: Iterable[Parameter]) -> dict[str, Any]:
    inputs, attrs = {}, {}
    for each in parameters:
        if each.type in TENSOR_TYPES:
            inputs[each.name] = {"optional": True, "list": each.type == "Tensor[]"}
        else:
            attrs[each.name] = {"type": VALUE_TYPES[each.type], "default": each.default}
    return {"inputs": inputs, "attrs": attrs}


def _build(data: dict[str, Any], file: Path = OVERLOADS_FILE) -> Spec:
    spec, problems = build_spec({"opcheck": FORMAT_VERSION, **data}, (file,), _compiled)
    if problems:
        raise SpecError([problem._replace(where=Position(file, 1, 1)) for problem in problems])
    return replace(spec, from_table=True)
