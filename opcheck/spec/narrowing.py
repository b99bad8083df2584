"""Fits shared parts to an operator that has only some of their arguments.

This works on a spec's plain data, and leaves whatever is malformed for the readers to report.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Final

from opcheck.spec import keys
from opcheck.spec.folding import Folder

_NAME: Final = re.compile(r"[A-Za-z_]\w*")
_PLACEHOLDER: Final = re.compile(r"\{([^{}]+)\}")
_PROSE: Final = ("doc", "summary", "says", "caveats", "sizes", "probes", "drift", "upstream")
_TEMPLATES: Final = ("message", "hint")
_VERBATIM: Final = (*_PROSE, "fails", "after", "waives", "example", "choices", "default", "words", "each", *keys.GUARD)


def narrowed(merged: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """`merged` with only the arguments that `own` names, and without all that can then never apply."""
    data, possible, absent = dict(merged), _dtype_options(merged.get("dtypes")), []
    for section in ("inputs", "attrs"):
        declared, wanted = _mapping(merged.get(section)), _mapping(own.get(section))
        data[section] = {name: declared[name] for name in wanted if name in declared}
        for name, entry in declared.items():
            if name not in wanted and _mapping(entry).get("default") is None:
                absent.append(name)
            elif name not in wanted:
                possible[name] = [entry["default"]]
            elif isinstance(choices := _mapping(entry).get("choices"), list) and len(choices) > 1:
                possible[name] = [choice.get("is") if isinstance(choice, dict) else choice for choice in choices]
    single = [name for name, entry in data["inputs"].items() if not _mapping(entry).get("list")]
    for name in single:
        _mapping(data["inputs"][name]).pop("each", None)  # a list cut down to one tensor has no members to differ
    folder = Folder(possible, absent, single)

    traits = set(_words([_mapping(api).get("traits") for api in _mapping(data.get("apis")).values()]))
    lets, before = _mapping(data.get("let")), None
    for _ in range(len(lets) + 1):  # each turn settles at least one more
        if (lets, folder.possible) == before:
            break
        before = (lets, dict(folder.possible))
        lets = {
            name: _folded(source, folder) if _is_table(source) else folder.fold(source) for name, source in lets.items()
        }
        for name in (name for name in lets if name not in traits and not _is_table(lets[name])):
            folder.learn(name, lets[name])

    for section in ("inputs", "outputs"):
        data[section] = {name: _folded(entry, folder) for name, entry in _mapping(data.get(section)).items()}
    data["rules"] = _live_rules(data.get("rules"), folder)
    data["unchecked"] = _folded(data.get("unchecked", []), folder)
    dead = {*_rule_names(merged.get("rules")), *_rule_names(own.get("rules"))} - set(_rule_names(data["rules"]))
    data["rules"], data["unchecked"] = (_forgetting(data[key], dead, absent) for key in ("rules", "unchecked"))
    data["let"] = _lets_in_use(lets, {key: each for key, each in data.items() if key != "let"})
    return data


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _dtype_options(rows: Any) -> dict[str, list[Any]]:
    options: dict[str, list[Any]] = {}
    for row in rows if isinstance(rows, list) else ():
        for name in _mapping(row).keys() - keys.ROW.keys():
            options.setdefault(name, []).extend(row[name] if isinstance(row[name], list) else [row[name]])
    return {name: dtypes for name, dtypes in options.items() if len(dtypes) > 1}


def _folded(value: Any, folder: Folder) -> Any:
    """Every expression in `value` simplified, and the entries of its lists that never apply left out."""
    if isinstance(value, list):
        items = [_folded(item, folder) for item in value]
        items = [item for item in items if _mapping(item).get("when") is not False]
        is_last = (_mapping(item).keys() in ({"is"}, {"any"}) for item in items)
        return items[: next((index + 1 for index, last in enumerate(is_last) if last), None)]
    if not isinstance(value, dict):
        return folder.fold(value)
    entry: dict[str, Any] = {}
    for key, each in value.items():
        if key in _TEMPLATES and isinstance(each, str):
            entry[key] = _PLACEHOLDER.sub(lambda match: _filled(folder.fold(match[1])), each)
        else:
            entry[key] = each if key in (*_VERBATIM, "rules") else _folded(each, folder)
        if (key == "when" and entry[key] is True) or (each and entry[key] == []):
            del entry[key]  # a table with no case left must not read as the shape of a scalar
    return entry


def _filled(source: Any) -> str:
    text = re.fullmatch(r"'([^'{}\\]*)'", str(source))
    return text[1] if text else f"{{{source}}}"


def _live_rules(rules: Any, folder: Folder) -> Any:
    if not isinstance(rules, dict):
        return rules
    live = {}
    for name, written in rules.items():
        live[name] = _folded(written, folder)
        entry = _mapping(live[name])
        if "rules" in entry:
            entry["rules"] = _live_rules(entry["rules"], folder)
        is_idle = entry.get("require") is True or folder.reads_absent(entry.get("require")) or entry.get("rules") == {}
        if is_idle or entry.get("when") is False:
            del live[name]
    return live


def _rule_names(rules: Any) -> Iterator[str]:
    for name, entry in _mapping(rules).items():
        yield name
        yield from _rule_names(_mapping(entry).get("rules"))


def _forgetting(value: Any, dead: set[str], absent: list[str]) -> Any:
    """Without the mentions of rules that are gone, and the `fails` that remove an argument which is gone."""
    if isinstance(value, list):
        return [_forgetting(item, dead, absent) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: [name for name in each if str(name) not in dead]
        if key in ("after", "waives") and isinstance(each, list)
        else _forgetting(each, dead, absent)
        for key, each in value.items()
        if each is not None or key not in absent
    }


def _lets_in_use(lets: dict[str, Any], users: Any) -> dict[str, Any]:
    used: set[str] = set()
    fresh = set(_words(users))
    while fresh := (fresh & lets.keys()) - used:
        used |= fresh
        fresh = set(_words([lets[name] for name in fresh]))
    return {name: source for name, source in lets.items() if name in used}


def _words(value: Any) -> Iterator[str]:
    """The names that the expressions in `value` read."""
    if isinstance(value, str):
        yield from _NAME.findall(re.sub(r"'[^']*'", "", value))
    for item in value if isinstance(value, list) else ():
        yield from _words(item)
    for key, each in _mapping(value).items():
        if key in _TEMPLATES:
            yield from _words(_PLACEHOLDER.findall(str(each)))
        elif key not in _VERBATIM and key != "examples":
            yield from _words(each)
