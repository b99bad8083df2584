"""What PyTorch's schema says of an overload, in the form that a kernel needs on every call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import torch

from opcheck.standin import private
from opcheck.standin.chip_options import with_chips_options
from opcheck.standin.operands import tensors_in


class Operator:
    def __init__(self, overload: private.Overload) -> None:
        schema = private.schema_of(overload)
        namespace, _, base = schema.name.partition("::")
        self.overload, self.namespace, self.base = overload, namespace, base
        self.qualified: str = schema.name + (f".{schema.overload_name}" if schema.overload_name else "")
        self.name = f"torch.ops.{namespace}.{base}.{schema.overload_name or 'default'}"
        """As the catalogue finds it."""
        self.compute = with_chips_options(self.qualified, overload)
        """For CPU or meta tensors."""
        self.label = f"{namespace}.{base}"
        self.parameters: list[str] = [each.name for each in schema.arguments]
        self.defaults = {each.name: each.default_value for each in schema.arguments if each.has_default_value()}
        self.tensors = [each.name for each in schema.arguments if str(each.type) in ("Tensor", "Optional[Tensor]")]
        self.dtypes = [each.name for each in schema.arguments if "ScalarType" in str(each.real_type)]
        written = [each for each in schema.arguments if each.alias_info and each.alias_info.is_write]
        self.written: list[str] = [each.name for each in written]
        self.outs: list[str] = [each.name for each in written if each.is_out]
        """The written parameters that are resized to fit, and not read."""
        by_alias = {frozenset(each.alias_info.before_set): each.name for each in written}
        self.returned: list[str | None] = [
            each.alias_info and by_alias.get(frozenset(each.alias_info.before_set)) for each in schema.returns
        ]
        """For each result, the parameter that it is."""
        self.is_random: bool = torch.Tag.nondeterministic_seeded in overload.tags
        self.floats_count = not (torch.Tag.pointwise in overload.tags or base.startswith(("_foreach", "_fused")))
        """Whether a float's value may change a result's shape."""

    def written_tensors(self, arguments: Mapping[str, Any]) -> list[torch.Tensor]:
        return [*tensors_in([arguments[name] for name in self.written])]

    def by_name(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        return {**dict(zip(self.parameters, args, strict=False)), **kwargs}


operator_of = cache(Operator)


@cache
def aten_operator(name: str) -> Operator:
    """Looked up at its first call, since a program uses few of the thousand."""
    return operator_of(private.find_overload(f"aten::{name}"))
