"""One call of an operator."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from opcheck.model.attribute import as_written
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.tensor import TensorType
from opcheck.model.unknown import Unknown


@dataclass(slots=True)
class Call:
    """Never changed. It is not frozen, since that would treble the time to make one."""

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
    """The API's parameters that are no argument of the operator."""
    remarks: tuple[Diagnostic, ...] = ()
    """What was wrong with the way in which the arguments were passed, and can no longer be seen from them."""
    cann: str | None = None

    @property
    def target(self) -> Target:
        return Target(self.soc, self.cann)

    def changed(self, changes: Mapping[str, Any]) -> Call:
        """This call with some arguments replaced. None removes one."""
        merged = {**self.arguments, **changes}
        return replace(self, arguments={name: value for name, value in merged.items() if value is not None})


def to_plain(value: Any) -> Any:
    """An argument as a call file holds it."""
    if isinstance(value, TensorType):
        values, shape = value.values, value.shape
        if isinstance(values, Unknown) or isinstance(shape, Unknown) or len(shape) > 2 or (shape[1:] and not values):
            return str(value.as_given)
        if len(shape) == 2:
            width = int(str(shape[1]))
            return [list(values[at : at + width]) for at in range(0, len(values), width)]
        return list(values) if shape else values[0]
    if isinstance(value, tuple):
        return [to_plain(item) for item in value]
    return "?" if isinstance(value, Unknown) else as_written(value)
