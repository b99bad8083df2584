"""What a registration declares, with nothing merged or multiplied out."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from opcheck.model.strict_json import json_safe


class NotUnderstood(Exception):
    """Source that a reader can't be sure of. The message says why."""


class Unread(NamedTuple):
    line: int
    reason: str


class SourceFault(NamedTuple):
    """Something wrong in source that was understood."""

    line: int
    rule: str
    message: str
    hint: str
    severity: Literal["error", "warning"] = "warning"


@dataclass
class RegisteredTensor:
    name: str
    line: int
    presence: str = "required"
    dtypes: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    dtype_set: bool = False
    """Whether `dtypes` is a set of its own, and not a column of the table of combinations."""
    format_set: bool = False
    value_depend: str | None = None
    scalar: str | None = None
    follow: dict[str, str] | None = None
    """The `input` whose type this one copies, and `what` of it."""
    symbol: str | None = None
    """A prototype's name for a dtype that several tensors share."""
    promote: tuple[str, ...] = ()
    """The symbols whose promoted dtype it has."""
    unknown_shape_formats: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        always = ("name", "presence", "dtypes", "formats")
        rare = ("dtype_set", "format_set", "value_depend", "scalar", "follow", "symbol", "promote")
        return {key: getattr(self, key) for key in always + rare if key in always or getattr(self, key)}


@dataclass
class RegisteredAttribute:
    name: str
    line: int
    type: str = ""
    required: bool = True
    value: Any = None
    """The value that is written, if any. CANN uses it only if the attribute is optional."""

    @property
    def spec_type(self) -> str:
        """`type` as the spec language spells it."""
        return self.type.replace("type", "dtype")

    @property
    def default(self) -> Any:
        if self.required:
            return None
        if self.value is not None:
            return self.value
        zeros = {"int": 0, "float": 0.0, "bool": False, "string": ""}
        return [] if self.type.startswith("list_") else zeros.get(self.type)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "type": self.type, "required": self.required, "default": json_safe(self.default)}


@dataclass
class DeclaredTensors:
    """The tensors of an operator, or those that a chip's config declares."""

    inputs: dict[str, RegisteredTensor] = field(default_factory=dict)
    outputs: dict[str, RegisteredTensor] = field(default_factory=dict)

    @property
    def tensors(self) -> list[RegisteredTensor]:
        return [*self.inputs.values(), *self.outputs.values()]

    def copy(self) -> DeclaredTensors:
        """As C++ copies a config: changing a tensor of one leaves the other as it was."""
        inputs, outputs = ({name: replace(each) for name, each in side.items()} for side in (self.inputs, self.outputs))
        return DeclaredTensors(inputs, outputs)

    def to_json(self) -> dict[str, Any]:
        return {
            "inputs": [tensor.to_json() for tensor in self.inputs.values()],
            "outputs": [tensor.to_json() for tensor in self.outputs.values()],
        }


@dataclass
class Registration:
    kind: Literal["def", "proto", "msopgen"]
    op: str | None
    line: int
    base: DeclaredTensors = field(default_factory=DeclaredTensors)
    attrs: dict[str, RegisteredAttribute] = field(default_factory=dict)
    configs: dict[str, DeclaredTensors] = field(default_factory=dict)
    """By chip, as the source spells it."""
    on_aicpu: bool = False
    unread: list[Unread] = field(default_factory=list)
    faults: list[SourceFault] = field(default_factory=list)
    path: Path = Path()
    file: str = ""
    """`path`, relative to the folder that was searched."""

    @property
    def has_columns(self) -> bool:
        """Whether the dtype lists are read down, as combinations, and not each as a set of its own."""
        return self.kind != "proto" and bool(self.configs or not self.on_aicpu)

    def skip(self, line: int, reason: object) -> None:
        if (unread := Unread(line, str(reason))) not in self.unread:
            self.unread.append(unread)

    def to_json(self) -> dict[str, Any]:
        head = {"file": self.file, "kind": self.kind, "op": self.op, "line": self.line}
        body = self.base.to_json() | {
            "attrs": [attr.to_json() for attr in self.attrs.values()],
            "socs": list(self.configs),
            "overrides": {soc: config.to_json() for soc, config in self.configs.items() if config.tensors},
        }
        return head | (body if self.op else {}) | {"unread": [unread._asdict() for unread in sorted(self.unread)]}


def nameless(kind: Literal["def", "proto", "msopgen"], line: int, reason: str) -> Registration:
    """The record for source of which not even the operator's name could be read."""
    return Registration(kind, None, line, unread=[Unread(line, reason)])
