"""Which output a kernel's result stands for, by its name or by its position."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any

from opcheck.model.errors import InputError, unknown_name
from opcheck.model.tensor import PerRank
from opcheck.model.words import listed
from opcheck.spec.contract import Spec


def renamed(spec: Spec, stem: str) -> str:
    """`dxOut.rank0` as `dx.rank0`."""
    name = re.sub(r"(\.\d+)?(\.rank\d+)?$", "", stem, count=1)
    return (name if name in spec.results else spec.find_output(name) or name) + stem[len(name) :]


def unknown_output(spec: Spec, name: str) -> InputError:
    return unknown_name("output", name, spec.results, f"{spec.name} gives {listed(spec.results)}")


def named_in_order(returned: Any, expected: Mapping[str, Any], declared: Sequence[str] = ()) -> dict[str, Any]:
    """What a function returned, by the names of the `expected` outputs. It may fill the place of an absent one."""
    values = list(returned) if _holds_outputs(returned, expected) else [returned]
    if len(values) == len(declared) > len(expected):
        return {name: value for name, value in zip(declared, values, strict=True) if name in expected}
    if len(values) != len(expected):
        values = [value for value in values if value is not None]
    names = chain(expected, (f"output.{position}" for position in count(len(expected))))
    return dict(zip(names, values, strict=False))


def _holds_outputs(returned: Any, expected: Mapping[str, Any]) -> bool:
    """A sequence does, unless it is itself the only output: a list, or a tensor for each rank."""
    if not isinstance(returned, list | tuple):
        return False
    if len(expected) != 1 or not isinstance(next(iter(expected.values())), list | PerRank):
        return True
    return type(returned) is tuple and len(returned) == 1 and isinstance(returned[0], list | tuple)
