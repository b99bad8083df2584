"""Names that two specs claim, or that a user's spec takes from a built-in one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from opcheck.model.words import quoted
from opcheck.spec.catalogue import is_built_in
from opcheck.spec.contract import Spec
from opcheck.spec.expression import KeyPath
from opcheck.spec.index import Listing, read_index
from opcheck.spec.naming import operator_key, parse_name
from opcheck.spec.problems import Problem
from opcheck.spec.roots import BUILT_IN


class NameClaims:
    """The names of the specs that have been linted so far."""

    def __init__(self) -> None:
        self._owners: dict[str, Path] = {}

    @cached_property
    def built_in(self) -> list[Listing]:
        return read_index(BUILT_IN)

    def claim(self, spec: Spec) -> Iterator[Problem]:
        file = spec.files[0]
        is_users = BUILT_IN.resolve() not in file.parents
        if is_users and is_built_in(spec.name):
            yield Problem("hides-built-in", f"under --specs, this hides the built-in {spec.name}", ("name",))
        for name, where in _names_of(spec):
            if name and (owner := self._owners.setdefault(operator_key(name), file)) != file:
                yield Problem("name-clash", f"{quoted(name)} is also a name of {owner.parent.name}/{owner.name}", where)
            elif is_users and where != ("name",) and (hidden := self._hidden_by(spec, name)):
                yield Problem("hidden-operator", f"{quoted(name)} is also a name of the built-in {hidden}", where)

    def _hidden_by(self, spec: Spec, alias: str) -> str | None:
        """A spec may replace the built-in one of its own name, but an alias should not take another's calls."""
        key = operator_key(alias)
        claimants = [entry for entry in self.built_in if key in entry.keys]
        is_its_own = any(entry.keys[0] == operator_key(spec.name) for entry in claimants)
        return claimants[0].name if claimants and not is_its_own else None


def _names_of(spec: Spec) -> Iterator[tuple[str, KeyPath]]:
    yield spec.name, ("name",)
    yield from ((alias, ("aliases", index)) for index, alias in enumerate(spec.aliases))
    for api in spec.apis.values():
        if not api.runs:  # else the specs that it leads to may have it too
            yield from ((name, ("apis", api.name)) for name in api.names if not parse_name(name).overload)
