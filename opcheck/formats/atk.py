"""ATK's case files: aclnn calls, loosely recorded."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeAlias

from opcheck.bind.recorded import as_declared, declaration, order_not_known, parameters, recorded_call, takes_tensor
from opcheck.checker import Checker
from opcheck.formats.entry import EVERY_RULE, Entry, Reading, Recorded, key_of, read_with_spec
from opcheck.formats.stored import logical_tensor, shape_from
from opcheck.formats.text.json_items import entries_of
from opcheck.model.encoding import decode
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType, is_scalar
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.api import Api
from opcheck.spec.contract import UNUSED_RULE, Spec
from opcheck.spec.parts import Attribute, Input

_NONE_MARKS: Final = ("null", ["null"], "default", ["default"])
_ASSIGNMENT: Final = re.compile(r"args\[.*\]\s*=[^=]|args\.(?:pop|insert|update)\(")
_CAUTION: Final = "an ATK case may be rewritten by the executor beside its file before it runs"


class Argument(NamedTuple):
    name: str
    is_tensor: bool
    value: Any
    may_be_none: bool = False


_Matches: TypeAlias = dict[int, Input | Attribute]
"""By its place in the case, what an argument stands for."""


def is_case(item: Any, text: str) -> bool:
    return isinstance(item, dict) and "inputs" in item and ("aclnn_name" in item or "api_type" in item)


def read_cases(items: Iterable[tuple[int, Any]], text: str, file: str) -> Iterator[Entry]:
    return entries_of(items, partial(_read_case, _is_rewritten(file)))


def _is_rewritten(file: str) -> bool:
    """Whether an executor beside the file assigns to its cases' arguments. It is only read, and never run."""
    executors = Path(file).parent.glob("executor_*.py") if Path(file).is_file() else ()
    return any(_ASSIGNMENT.search(decode(path.read_bytes())) for path in executors if path.is_file())


def _read_case(has_rewriter: bool, line: int, case: dict[str, Any]) -> Iterator[Entry]:
    excuse = ""
    if case.get("expected_error_msg"):
        excuse = "the case is meant to fail"
    elif has_rewriter:
        excuse = "the executor beside the file changes the arguments"
    aclnn_name = case.get("aclnn_name")
    name = f"aclnn{str(aclnn_name).removeprefix('aclnn')}" if aclnn_name else str(case.get("name"))
    data = (name, case["inputs"], excuse)
    yield Entry(line, case.get("id", line), interpret, data, key_of(data))


def interpret(data: tuple[str, list[Any], str], checker: Checker) -> Reading:
    name, inputs, excuse = data
    return read_with_spec(checker, name, partial(_read, name, inputs, excuse, checker.target))


def _read(name: str, inputs: list[Any], excuse: str, target: Target, spec: Spec) -> Recorded:
    api = spec.find_api(name)
    arguments = [argument for argument in map(_argument, inputs) if argument]
    order = parameters(api)
    matched = _match(spec, api, order, arguments)
    if matched is None:
        raise order_not_known(spec, name)
    # What the case does not list, its executor supplies.
    given = dict.fromkeys((declared.name for declared in order or spec.arguments.values()), UNKNOWN)
    given |= {declared.name: _value(declared, arguments[at], api) for at, declared in matched.items()}
    tensors = (each for each in arguments if each.is_tensor and each.name and not each.may_be_none)
    outputs = {output: each.value for each in tensors if (output := spec.find_output(each.name, api))}
    call = recorded_call(spec, api, given, outputs, target)
    unmatched = (each.name for at, each in enumerate(arguments) if at not in matched)
    surplus = [each for each in unmatched if each and not spec.find_output(each, api)]
    message = f"not used, since {name} has no such parameter: {listed(surplus)}"
    notes = (Diagnostic("note", UNUSED_RULE, tuple(surplus), message),) if surplus else ()
    return Recorded(spec, call, notes=notes, excuses={EVERY_RULE: excuse}, caution=_CAUTION)


def _argument(item: Any) -> Argument | None:
    if isinstance(item, list):
        members = [member for member in map(_argument, item) if member]
        if not members:
            return Argument("", False, UNKNOWN)
        values, first = [member.value for member in members], members[0]
        if first.is_tensor:
            is_whole = all(isinstance(value, TensorType) for value in values)
            return first._replace(value=TensorList(values) if is_whole else UNKNOWN)
        return first._replace(value=UNKNOWN if any(value is UNKNOWN for value in values) else values)
    if item.get("dtype") == "non_param":
        return None
    name, values = str(item.get("name") or ""), item.get("range_values")
    if str(item["type"]).startswith("tensor"):
        shape = UNKNOWN if item.get("shape") is None else shape_from(item["shape"])
        tensor = logical_tensor(item.get("dtype"), shape)
        return Argument(name, True, tensor, values in _NONE_MARKS or is_scalar(tensor))
    if isinstance(values, list) and len(values) == 1:
        values = values[0]
    is_drawn = isinstance(values, list | dict) or values is None or values in _NONE_MARKS
    return Argument(name, False, UNKNOWN if is_drawn else values)


def _value(declared: Input | Attribute, argument: Argument, api: Api | None) -> Any:
    if argument.may_be_none and (not isinstance(declared, Input) or declared.optional):
        return UNKNOWN
    return as_declared(declared, argument.value, api)


def _suits(declared: Input | Attribute, argument: Argument) -> bool:
    if argument.is_tensor:
        return takes_tensor(declared)
    # A number may stand for a required tensor, as in aclnnAdds.
    return not takes_tensor(declared) or (
        isinstance(declared, Input) and (declared.has_values or not declared.optional)
    )


def _match(
    spec: Spec, api: Api | None, order: Sequence[Input | Attribute], arguments: Sequence[Argument]
) -> _Matches | None:
    """By name where the names can be trusted, else by position. An argument that fits nowhere is surplus."""
    named = _match_by_name(spec, api, arguments)
    outputs = [
        at for at, each in enumerate(arguments) if each.is_tensor and each.name and spec.find_output(each.name, api)
    ]
    unnamed = [at for at in range(len(arguments)) if at not in named and at not in outputs]
    has_nameless_tensor = any(arguments[at].is_tensor for at in unnamed)
    if not order:
        return None if has_nameless_tensor else named
    if has_nameless_tensor and len(arguments) == len(order) and all(map(_suits, order, arguments)):
        return dict(enumerate(order))
    return named | _match_between(named, unnamed, order, arguments)


def _match_by_name(spec: Spec, api: Api | None, arguments: Sequence[Argument]) -> _Matches:
    named: _Matches = {}
    for at, argument in enumerate(arguments):
        declared = declaration(spec, argument.name, api)
        if declared and _suits(declared, argument) and all(each.name != declared.name for each in named.values()):
            named[at] = declared
    return named


def _match_between(
    named: _Matches, unnamed: Sequence[int], order: Sequence[Input | Attribute], arguments: Sequence[Argument]
) -> _Matches:
    """Each unnamed argument takes the parameter after that of the argument before it, if that is free and suits it."""
    places = {declared.name: place for place, declared in enumerate(order)}
    claimed = {places[declared.name] for declared in named.values() if declared.name in places}
    matches: _Matches = {}
    place = 0
    for at, argument in enumerate(arguments):
        if at in named and named[at].name in places:
            place = places[named[at].name] + 1
        elif at in unnamed:
            # The first attribute may follow optional tensors that the case leaves out.
            end = min(place + 1, len(order)) if argument.is_tensor else len(order)
            for free in takewhile(lambda each: each not in claimed, range(place, end)):
                if _suits(order[free], argument):
                    matches[at], place = order[free], free + 1
                    break
    return matches
