"""What each aclnn function takes: its dtypes by chip, and how many axes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any, Final, NamedTuple

from opcheck.aten.files import FUNCTIONS_FILE, read_table
from opcheck.model.dtype import parse_dtype
from opcheck.model.soc import SOCS
from opcheck.spec.naming import operator_key
from opcheck.spec.signature import TENSOR_TYPES, Parameter, parse_signature

PROMOTED: Final = "promoted"
"""Stands, among a function's tensors, for the dtype in which it computes."""


class Gap(NamedTuple):
    """Dtypes that pass a function's checks in some release, but that can't be relied on where the guard applies."""

    guard: Mapping[str, Any]
    lacks: Mapping[str, tuple[str, ...]]
    doubt: str


class AclnnFunction(NamedTuple):
    name: str
    parameters: Mapping[str, Parameter]
    takes: Mapping[str, Mapping[str, tuple[str, ...]]]
    """By tensor and chip. A tensor whose dtype the function does not check has no entry."""
    axes: Mapping[str, int]
    """By tensor, the most that it may have, where the function checks that."""
    skips_empty: bool
    """Whether it returns before its checks if its first tensor has no elements."""
    gaps: tuple[Gap, ...]
    doubt: str
    """Why its refusals are only warnings, if they are."""
    source: str

    @property
    def tensors(self) -> list[str]:
        return [name for name, each in self.parameters.items() if each.type in TENSOR_TYPES]


class Functions:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._sets, self._rows = data["sets"], data["functions"]
        self._names = {operator_key(name): name for name in self._rows}
        self._functions: dict[str, AclnnFunction] = {}
        self.tried = self.dtypes("tried", SOCS[0])
        """The dtypes of which the table says anything."""

    def name_of(self, spelling: str) -> str | None:
        return self._names.get(operator_key(spelling))

    def __getitem__(self, name: str) -> AclnnFunction:
        if name not in self._functions:
            self._functions[name] = self._read(name, self._rows[name])
        return self._functions[name]

    def dtypes(self, words: str, soc: str) -> tuple[str, ...]:
        """Raises `InputError` for a word that is neither a set nor a dtype."""
        found: list[str] = []
        for word in words.split():
            members = self._sets.get(word, word)
            members = members if isinstance(members, str) else members.get(soc, members["is"])
            found += map(parse_dtype, members.split())
        return tuple(dict.fromkeys(found))

    def _read(self, name: str, row: Mapping[str, Any]) -> AclnnFunction:
        parameters = {each.name: each for each in parse_signature(row["signature"]).parameters}
        by_chip = {soc: _by_tensor(row.get("takes", {})) | _by_tensor(row.get(soc, {})) for soc in SOCS}
        takes = {
            tensor: {soc: self.dtypes(on[tensor], soc) if tensor in on else self.tried for soc, on in by_chip.items()}
            for listed in by_chip.values()
            for tensor in listed
        }
        gaps = tuple(
            Gap(
                {key: value for key, value in gap.items() if key not in ("lacks", "doubt")},
                {tensor: self.dtypes(words, SOCS[0]) for tensor, words in _by_tensor(gap["lacks"]).items()},
                gap.get("doubt", "this release refuses it, and others take it"),
            )
            for gap in row.get("gaps", ())
        )
        axes = row.get("axes", {})
        limits = dict.fromkeys(parameters, axes) if isinstance(axes, int) else _by_tensor(axes)
        skips_empty, doubt = row.get("skips_empty", False), row.get("doubt", "")
        return AclnnFunction(name, parameters, takes, limits, skips_empty, gaps, doubt, row["source"])


def _by_tensor(entries: Mapping[str, Any]) -> dict[str, Any]:
    """A key may name several tensors: `self other`."""
    return {tensor: value for key, value in entries.items() for tensor in key.split()}


@cache
def built_in_functions() -> Functions:
    return Functions(read_table(FUNCTIONS_FILE))
