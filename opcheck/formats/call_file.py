"""opcheck's own call files, as JSON Lines, JSON or YAML: reading them, and writing a call as they hold it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Final

import orjson

from opcheck.aten.names import overload_in
from opcheck.bind.arguments import make_call
from opcheck.checker import Checker
from opcheck.explain.targets import notes_on_chip
from opcheck.formats.entry import UNKNOWN_OP, Entry, Reading, Recorded, Verdict, bad_call, broken, key_of
from opcheck.formats.stray_keys import other_keys, remarks_on
from opcheck.formats.text.json_items import DECODER, entries_of, json_items, repeated_key
from opcheck.formats.text.source import FENCE
from opcheck.model.call import Call, to_plain
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.report import Diagnostic, Report
from opcheck.model.target import Target, parse_target
from opcheck.model.words import quoted
from opcheck.spec.contract import Spec
from opcheck.spec.problems import SpecError

VERSION: Final = 1
_FORM: Final = 'a call is an object with "op", "inputs" and "attrs"'
_WORKING_VALUES: Final = {"layout": "input_layout", "mode_and_precision": "sparse_mode"}
"""Beside these arguments of an API's call, files from opcheck 0.1 hold the value from which each was worked out."""


def read_json_lines(lines: Iterable[str], file: str) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        text = line.strip()
        try:
            call = _decode_quickly(text)
            twice = None if call else repeated_key(number, call := DECODER.decode(text.removesuffix(",")))
        except (ValueError, RecursionError) as error:
            if text and not text.startswith(("#", "//", FENCE)):
                reason = f"{error.msg}: column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
                yield broken(number, f"the line is not JSON ({reason})")
        else:
            yield twice or _entry(file, number, call)


def _decode_quickly(text: str) -> Any:
    """None where it takes the standard library, which can tell a key given twice, and takes NaN and any integer."""
    try:
        call = orjson.loads(text)
        keys = len(call) + len(call.get("inputs") or ()) + len(call.get("attrs") or ())
    except (orjson.JSONDecodeError, TypeError, AttributeError):
        keys = -1
    has_no_gap = '" ' not in text and "\t" not in text  # so that each key ends in `":`
    return call if keys == text.count('":') and has_no_gap and type(call.get("id")) is not float else None


def is_call(item: Any, text: str) -> bool:
    return '"op"' in text  # the first call may be the broken one


def read_json(items: Iterable[tuple[int, Any]], text: str, file: str) -> Iterator[Entry]:
    return entries_of(items, lambda line, call: [_entry(file, line, call)])


def read_one(text: str, file: str) -> tuple[Any, ...]:
    """The operator, chip, release, inputs, attributes and other keys of a file that is one call in JSON."""
    entry = next(read_json(json_items(text), text, file), broken(1, _FORM))
    if entry.interpret is not interpret:
        raise InputError(entry.data[1])
    return tuple(entry.data)


def read_yaml(text: str, file: str) -> Iterator[Entry]:
    """One call, a list of calls, or several documents of either kind."""
    from opcheck.spec.yaml_file import parse_yaml_documents

    try:
        documents = parse_yaml_documents(text.encode(), Path(file))
        if problems := [problem for document in documents for problem in document.problems]:
            raise SpecError(problems)
    except SpecError as error:
        raise InputError(str(error)) from None
    for data, _, places, _ in documents:
        calls = (((n,), call) for n, call in enumerate(data)) if isinstance(data, list) else [((), data)]
        yield from (_entry(file, places[where].line, call) for where, call in calls)


def _entry(file: str, line: int, call: Any) -> Entry:
    if not isinstance(call, dict):
        return broken(line, _FORM)
    if "version" in call and (version := call["version"]) != VERSION:
        raise InputError(
            f"{file}:{line}: the call file has version {quoted(version)}, and this opcheck reads version {VERSION}; "
            "upgrade opcheck"
        )
    data = (call.get("op"), call.get("soc"), call.get("cann"), call.get("inputs"), call.get("attrs"), other_keys(call))
    name = call.get("id")
    return Entry(line, line if name is None else name, interpret, data, key_of(data))


def interpret(data: tuple[Any, ...], checker: Checker) -> Reading:
    reading = _read(data[:-1], checker)
    if isinstance(reading, Verdict):
        return reading
    if notes := notes_on_chip(data[1]):
        reading = reading._replace(asides=notes)
    if not data[-1]:
        return reading
    remarks = remarks_on(data[-1], reading.spec)
    return reading._replace(call=replace(reading.call, remarks=(*reading.call.remarks, *remarks)))


def _read(data: tuple[Any, ...], checker: Checker) -> Reading:
    op, soc, cann, inputs, attrs = data
    if not isinstance(op, str) or not op:
        return bad_call("", f"the call names no operator; {_FORM}")
    if overload_in(op) is not None and (reading := _read_aten(data, checker)):
        return reading
    spec = checker.catalogue.get(op)
    if spec is None:
        try:
            spec = checker.find(op)
        except InputError as error:
            return Verdict(Report(op, None, "none", (Diagnostic("error", UNKNOWN_OP, (), str(error)),)))
    try:
        arguments = arguments_of(inputs, attrs)
        target = _target(str(soc or ""), str(cann or ""), checker.target)
        if op == spec.name:
            return Recorded(spec, make_call(spec, arguments, target=target))
        arguments = without_working_values(arguments)
        return checker.follow(op, lambda found: Recorded(found, make_call(found, arguments, name=op, target=target)))
    except NotCovered:
        raise
    except InputError as error:
        return bad_call(spec.name, str(error))


def arguments_of(inputs: Any, attrs: Any) -> dict[str, Any]:
    """A call's two sections as one mapping. Raises `InputError`."""
    inputs, attrs = {} if inputs is None else inputs, {} if attrs is None else attrs
    if type(inputs) is not dict or type(attrs) is not dict:
        raise InputError('"inputs" and "attrs" each map names to values')
    if len(arguments := inputs | attrs) < len(inputs) + len(attrs):
        raise InputError(f'{min(inputs.keys() & attrs.keys())} is in both "inputs" and "attrs"')
    return arguments


def _read_aten(data: tuple[Any, ...], checker: Checker) -> Reading | None:
    """None unless the call is for the table of plain operators to route."""
    op, soc, cann, *sections = data
    if not all(section is None or type(section) is dict for section in sections):
        return bad_call(op, '"inputs" and "attrs" each map names to values')
    keywords = [pair for section in sections for pair in (section or {}).items()]
    if not checker.aten_overload(op, dict(keywords)):
        return None
    try:
        call = checker._replace(target=_target(str(soc or ""), str(cann or ""), checker.target)).bind(op, (), keywords)
    except NotCovered:
        raise
    except InputError as error:
        return bad_call(op, str(error))
    return Recorded(checker.spec_of(call), call)


@lru_cache(maxsize=256)
def _target(soc: str, cann: str, otherwise: Target) -> Target:
    return parse_target(soc or otherwise.soc, cann or otherwise.cann)


def without_working_values(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if _WORKING_VALUES.get(name) not in arguments}


def call_record(spec: Spec, call: Call) -> dict[str, Any]:
    """The call as a call file holds it: by def-file names, which the tensors' files have too, where its API lets it."""
    from opcheck.bind.unbind import def_file_name, unbind, written_name

    api = spec.apis[call.api] if call.api else None
    places = {name: place for place, name in enumerate(spec.arguments)}
    sections: dict[str, dict[str, Any]] = {"inputs": {}, "attrs": {}}
    named = [(api.passes.get(key, key) if api else key, key, value) for key, value in unbind(spec, call).items()]
    for argument, key, value in sorted(named, key=lambda each: places.get(each[0], len(places))):
        sections["inputs" if argument in spec.inputs else "attrs"][def_file_name(spec, call, key)] = to_plain(value)
    return {
        "op": written_name(spec, call),
        **{key: value for key, value in call.target._asdict().items() if value},
        **sections,
    }
