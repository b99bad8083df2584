"""Rewrites a spec of format 1 as one of today's, so that the rest of opcheck knows only one form.

This works on plain data, and leaves what is malformed under today's keys for the readers to report.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any, Final

from opcheck.model.words import fold
from opcheck.spec import keys
from opcheck.spec.naming import ARGUMENT_KEYS, output_key
from opcheck.spec.node import Node, ReadState
from opcheck.spec.problems import Problem
from opcheck.spec.renaming import respelled
from opcheck.spec.signature import VALUE_TYPES

_OLD_KEYS: Final = ("order", "rename", "defaults", "numbers", "params", "sets", "declines")
_TYPES: Final = {attribute: schema for schema, attribute in reversed(VALUE_TYPES.items())} | {"tensor": "Tensor"}
"""By the type of an entry of `params`, the first type of a signature that holds it."""
_MOVED_MODULES: Final = {
    **{"swiglu": "activation.swiglu", "activations": "activation.functions"},
    **{"matmul": "matmul.products", "matmul_grouped": "matmul.grouped", "matmul_scales": "matmul.scales"},
    **{"moe_gating": "moe.gating", "moe_routing": "moe.routing", "moe_routing_map": "moe.routing_map"},
    **{"norm": "norm.last_axes", "group_norm": "norm.groups"},
    **{module: f"plain.{module}" for module in ("elementwise", "movement", "reduction")},
}
_REFERENCE: Final = re.compile(rf"^opcheck\.reference\.({'|'.join(_MOVED_MODULES)}):")


def from_format_1(data: Mapping[str, Any]) -> dict[str, Any]:
    """`data` is the spec with its parts merged in."""
    spec = dict(_with_moved_references(data))
    if isinstance(spec.get("apis"), dict):
        # Every API's names for an argument work in all of them, so one may list what only another renames.
        renames = {old: new for api in spec["apis"].values() for old, new in _mapping(api, "rename").items()}
        spec["apis"] = {name: _upgraded_api(api, spec, renames) for name, api in spec["apis"].items()}
    return spec


def problems_of_format_1(data: Mapping[str, Any]) -> list[Problem]:
    """What is wrong under the keys that `from_format_1` takes away, and that no reader will see."""
    spec = Node(data, (), ReadState({}))
    declared = [*_mapping(data, "inputs"), *_mapping(data, "attrs"), *_mapping(data, "outputs")]
    for name, api in _mapping(data, "apis").items():
        entry, known = spec["apis"][name], [*declared, *_mapping(api, "params")]
        for key in ("order", "numbers"):
            entry[key].texts()
        for _, target in entry["rename"].entries():
            target.one_of("argument", known)
        for key in ("defaults", "sets"):
            for _, value in entry[key].entries():
                value.key().one_of("argument", known)
        for _, param in entry["params"].entries():
            param.has_keys(keys.ATTRIBUTE)["type"].one_of("type", _TYPES)
    return spec.state.problems


def _with_moved_references(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_moved_references(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(_with_moved_references, value)]
    if isinstance(value, str):
        return _REFERENCE.sub(lambda found: f"opcheck.reference.{_MOVED_MODULES[found[1]]}:", value)
    return value


def _mapping(owner: Any, key: str) -> dict[str, Any]:
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, dict) else {}


def _items(owner: Mapping[str, Any], key: str) -> list[Any]:
    value = owner.get(key)
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _upgraded_api(api: Any, spec: dict[str, Any], renames: Mapping[str, Any]) -> Any:
    """An API of format 1 takes every argument of its operator, so its signature is an open one."""
    if not isinstance(api, dict) or (api.keys() & {"signature", "like"} and api.keys().isdisjoint(_OLD_KEYS)):
        return api  # one that a built-in part brings is of today's format already
    params, own_names = _mapping(api, "params"), _mapping(api, "rename")
    arguments, outputs = _mapping(spec, "inputs") | _mapping(spec, "attrs"), _mapping(spec, "outputs")
    tables = (own_names, {name: name for name in arguments | params}, renames)

    targets: dict[str, str] = {}  # by parameter, the argument or the entry of `params` that it stands for
    for name in map(str, _items(api, "order")):
        targets[name if name not in targets else f"{name}_{len(targets)}"] = _find(name, tables, arguments | params)
    positional = len(targets)
    _add_keyword_parameters(targets, api, outputs.keys() - arguments.keys())
    for name, target in own_names.items():
        _add_alias(spec, name, str(target), is_parameter=name in targets)

    spelled = {target: name for name, target in targets.items() if target}
    own_params = {target: name for target, name in spelled.items() if target in params}
    items = [_parameter(name, target, api) for name, target in targets.items()]
    words = {name: _mapping(entry, "words") for name, entry in params.items()} | _mapping(api, "words")
    keywords = ["*", *items[positional:]] if items[positional:] else []
    passed = {target: name for target, name in spelled.items() if target not in params}
    derived = {name: _respelled(source, own_params) for name, source in _mapping(api, "sets").items()}
    return {key: value for key, value in api.items() if key not in (*_OLD_KEYS, "like")} | {
        "signature": f"({', '.join([*items[:positional], *keywords, '...'])})",
        "with": passed | derived,
        "words": {spelled.get(target, target): table for target, table in words.items() if table},
        "ignores": [name for name, target in targets.items() if not target or target in params],
        "unchecked": [_as_unchecked(entry, own_params) for entry in _items(api, "declines")],
        "returns": [_find_output(str(name), tables, outputs) for name in _items(api, "returns")] or None,
    }


def _add_keyword_parameters(targets: dict[str, str], api: Mapping[str, Any], outputs: Collection[str]) -> None:
    """One for each argument that the API renames or says anything about, and that `order` does not list."""
    for name, target in _mapping(api, "rename").items():
        if str(target) not in outputs and target not in targets.values():
            targets[name] = str(target)
    described = (*_mapping(api, "params"), *_mapping(api, "defaults"), *_mapping(api, "words"), *_items(api, "numbers"))
    for name in map(str, described):
        if name not in targets.values():
            targets.setdefault(name, name)


def _find(name: str, tables: Collection[Mapping[str, Any]], known: Collection[str]) -> str:
    pairs = ((key, alias, str(target)) for key in ARGUMENT_KEYS for table in tables for alias, target in table.items())
    return next((target for key, alias, target in pairs if target in known and key(alias) == key(name)), "")


def _find_output(name: str, tables: Collection[Mapping[str, Any]], outputs: Mapping[str, Any]) -> str | None:
    by_key = {key(output): output for key in (output_key, fold) for output in outputs}
    return _find(name, tables, outputs) or by_key.get(fold(name)) or by_key.get(output_key(name))


def _add_alias(spec: dict[str, Any], name: str, target: str, *, is_parameter: bool) -> None:
    """A name for an output, or a second one for an argument, now stands with what it names."""
    for section in ("outputs",) if is_parameter else ("inputs", "attrs", "outputs"):
        if target in _mapping(spec, section) and isinstance(entry := spec[section][target] or {}, dict):
            spec[section][target] = entry | {"aliases": [*dict.fromkeys([*_items(entry, "aliases"), name])]}


def _parameter(name: str, target: str, api: Mapping[str, Any]) -> str:
    param = _mapping(_mapping(api, "params"), target)
    kind = str(param.get("type", "Scalar" if target in _items(api, "numbers") else ""))
    default = param.get("default", _mapping(api, "defaults").get(target))
    return f"{_TYPES.get(kind, kind) + '? ' if kind else ''}{name}" + ("" if default is None else f"={default!r}")


def _respelled(source: Any, names: Mapping[str, str]) -> Any:
    return respelled(source, names) if isinstance(source, str) else source


def _as_unchecked(entry: Any, names: Mapping[str, str]) -> Any:
    if not isinstance(entry, dict):
        return entry
    message = str(entry.get("message") or "the spec declines it").replace("{", "{{").replace("}", "}}")
    return entry | {"when": _respelled(entry.get("when"), names), "message": message}
