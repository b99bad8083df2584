"""One call of an operator."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from opcheck.model.attribute import spell_value
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.unknown import Unknown


@dataclass(frozen=True, slots=True)
class Call:
    op: str
    arguments: Mapping[str, Any]
    """By def-file name: a `TensorType`, a `TensorList`, an attribute's value, or `UNKNOWN` where the source does not
    record the argument. An absent input, and an attribute left at its default, have no entry."""
    soc: str | None = None
    api: str = ""
    """The key in the spec's `apis` under which the call was made."""
    partial: bool = False
    """Whether required arguments may be left out."""
    params: Mapping[str, Any] | None = None
    """The API's own arguments, which the def file lacks. They have had their effect, and are kept for replaying."""

    def changed(self, changes: Mapping[str, Any]) -> Call:
        """This call with some arguments replaced. None removes one."""
        merged = {**self.arguments, **changes}
        return replace(self, arguments={name: value for name, value in merged.items() if value is not None})

    def command_line(self) -> str:
        """The `opcheck infer` line that makes this call."""
        words = [self.api or self.op, *self._words()]
        options = (["--soc", self.soc] if self.soc else []) + (["--partial"] if self.partial else [])
        return shlex.join(["opcheck", "infer", *words, *options])

    def _words(self) -> Iterator[str]:
        for name, value in {**self.arguments, **(self.params or {})}.items():
            for member in value if isinstance(value, TensorList) else [value]:
                yield f"{name}={spell_value(to_plain(member))}"


def to_plain(value: Any) -> Any:
    """An argument as a call file holds it."""
    if isinstance(value, TensorType):
        values, shape = value.values, value.shape
        if isinstance(values, Unknown) or isinstance(shape, Unknown) or len(shape) > 2 or (shape[1:] and not values):
            return str(value)
        if len(shape) == 2:
            width = int(str(shape[1]))
            return [list(values[at : at + width]) for at in range(0, len(values), width)]
        return list(values) if shape else values[0]
    if isinstance(value, tuple):
        return [to_plain(item) for item in value]
    return "?" if isinstance(value, Unknown) else value
