"""The cells of one TTK case. Each holds a Python literal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Final, TypeAlias

from opcheck.bind.recorded import declaration
from opcheck.formats.framework import NUMPY_KEYWORDS
from opcheck.formats.stored import logical_tensor, shape_from, stored_tensor
from opcheck.formats.text.literal import read_literal
from opcheck.model.errors import InputError
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.words import quoted
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute, Input

CaseTensor: TypeAlias = TensorType | TensorList | None

_LEAST_TILED_RANK: Final = 4


class Cells:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        """By column, for those that are not empty."""

    @property
    def is_of_api(self) -> bool:
        return "api_name" in self.texts

    def value(self, column: str) -> Any:
        return read_literal(self.texts, column)

    def sequence(self, column: str) -> Sequence[Any]:
        """A single value counts as a sequence of one."""
        value = self.value(column)
        if isinstance(value, list | tuple):
            return value
        return () if value is None else (value,)

    @cached_property
    def attributes(self) -> dict[Any, Any]:
        attributes = self.value("attributes") or {}
        if not isinstance(attributes, dict):
            raise InputError(f"attributes is not a dict: {quoted(self.texts['attributes'])}")
        return attributes

    def declared_attributes(self, spec: Spec, api: Api | None = None) -> Iterator[tuple[Input | Attribute, Any]]:
        """Those that the spec knows. TTK also gives the values of an input here."""
        is_pytorchs = api is not None and api.name.startswith("torch.")
        for key, value in self.attributes.items():
            synonym = NUMPY_KEYWORDS.get(key, "") if is_pytorchs else ""
            if declared := declaration(spec, str(key), api) or declaration(spec, synonym, api):
                yield declared, value

    def tensors(self, shapes: Any, side: str, *, is_logical: bool) -> list[CaseTensor]:
        """A tensor for each of `shapes`, with the dtypes and formats of the columns that start with `side`."""
        if shapes is None:
            return []
        if not isinstance(shapes, list | tuple):
            raise InputError(f"{quoted(shapes)} is not a tuple of shapes")
        if shapes and all(isinstance(size, int) for size in shapes):  # one shape, whose outer tuple lacks its comma
            shapes = [shapes]
        return _each_tensor(shapes, self.value(f"{side}_dtypes"), self.value(f"{side}_formats"), is_logical)


def _each_tensor(shapes: Sequence[Any], dtypes: Any, formats: Any, is_logical: bool) -> list[CaseTensor]:
    return [_tensor(shape, _at(dtypes, at), _at(formats, at), is_logical) for at, shape in enumerate(shapes)]


def _tensor(shape: Any, dtype: Any, storage: Any, is_logical: bool) -> CaseTensor:
    if shape is None:
        return None
    if isinstance(shape, list | tuple) and any(isinstance(size, list | tuple | None) for size in shape):
        members: list[Any] = _each_tensor(shape, dtype, storage, is_logical)
        return TensorList(member for member in members if member is not None) or None
    sizes = shape_from(shape)
    # With no logical shape given, a tiled one shows by its rank.
    is_stored = not is_logical and isinstance(sizes, tuple) and len(sizes) >= _LEAST_TILED_RANK
    return (stored_tensor if is_stored else logical_tensor)(_at(dtype, 0), sizes, _at(storage, 0))


def _at(values: Any, at: int) -> Any:
    """A single value serves every tensor."""
    if not isinstance(values, list | tuple):
        return values
    if len(values) == 1:
        return values[0]
    return values[at] if at < len(values) else None
