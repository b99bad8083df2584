"""The target that a project names once, in its environment or its `pyproject.toml`."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Final

from opcheck.model.errors import InputError, unknown_name
from opcheck.model.target import Target, parse_target
from opcheck.model.words import did_you_mean

PROJECT_FILE: Final = "pyproject.toml"
_MAY_NAME_A_TARGET: Final = re.compile(rb"""opcheck|\b(?:soc|cann)["']?\s*=""")
_NEAR: Final = 0.75


def choose_target(soc: object, cann: object, in_file: Target) -> Target:
    """An option outranks the environment, and that the project's file."""
    chosen = [*parse_target(soc or None, cann or None)]
    for at, key in enumerate(Target._fields):
        variable = f"OPCHECK_{key.upper()}"
        if chosen[at] is None and (value := os.environ.get(variable) or in_file[at]):
            chosen[at] = _parsed({key: value}, f"${variable}")[at]
    return Target(*chosen)


def chip_as_spelled(soc: object, in_file: Target) -> object:
    """The user's own word for the chip that `choose_target` picks."""
    return soc or os.environ.get("OPCHECK_SOC") or in_file.soc


def project_target(folder: str) -> Target:
    """What `[tool.opcheck]` says in the nearest `pyproject.toml` that has it, from `folder` upwards.

    It is checked, but left as it is spelled there.
    """
    for file in (parent / PROJECT_FILE for parent in (Path(folder), *Path(folder).parents)):
        # Most such files say nothing of opcheck, and are not worth the time to load a TOML parser.
        if os.path.isfile(file) and _MAY_NAME_A_TARGET.search((content := file.read_bytes()).replace(b"\0", b"")):
            document = _document(content.decode("utf-8-sig", "replace"), file)
            if misspelt := next(_near_misses(document), None):
                raise InputError(f"{file}: [{misspelt}] is not read; did you mean [tool.opcheck]?")
            if isinstance(tools := document.get("tool"), dict) and (table := tools.get("opcheck")) is not None:
                _parsed(table, f"{file}: [tool.opcheck]")
                return Target(**{key: str(value) for key, value in table.items()})
    return Target()


def _document(text: str, file: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not TOML in UTF-8: {error}") from None


def _near_misses(document: Mapping[str, Any]) -> Iterator[str]:
    """The tables that are named almost as ours, and hold nothing but our keys. Any other may be another tool's."""
    outer = {name: table for name, table in document.items() if isinstance(table, dict)}
    inner = {f"{parent}.{name}": table for parent, tables in outer.items() for name, table in tables.items()}
    for name, table in (outer | inner).items():
        is_like_ours = isinstance(table, dict) and table and table.keys() <= set(Target._fields)
        if is_like_ours and name != "tool.opcheck" and did_you_mean(name.rpartition(".")[2], ["opcheck"], _NEAR):
            yield name


def _parsed(table: object, where: str) -> Target:
    try:
        if not isinstance(table, dict):
            raise InputError("it must be a table, with the keys soc and cann")
        if unknown := table.keys() - set(Target._fields):
            raise unknown_name("key", min(unknown), Target._fields, "the keys are soc and cann")
        return parse_target(table.get("soc"), table.get("cann"))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
