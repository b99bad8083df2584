"""What a call says about a tensor: its dtype, shape and format."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any, Final, Generic, TypeAlias, TypeVar

from opcheck.model.dtype import BITS
from opcheck.model.unknown import DYNAMIC, UNKNOWN, Unknown

T = TypeVar("T")

Size: TypeAlias = int | str | Unknown
"""A number; a name or formula such as "B*S"; or `DYNAMIC` for -1."""

Shape: TypeAlias = tuple[Size, ...] | Unknown
"""`DYNAMIC` is an unknown rank, and `UNKNOWN` a shape that was not recorded."""

MAX_SIZE: Final = 2**63 - 1
INT4_IN_A_WORD: Final = 8
ND: Final = "ND"
NZ: Final = "NZ"
_ONLY_INT: Final = frozenset([int])


@dataclass(slots=True, eq=False)
class TensorType:
    """Never changed. It is not frozen, since that would double the time to make one."""

    dtype: str | Unknown
    shape: Shape
    format: str = ND
    values: tuple[Any, ...] | Unknown = UNKNOWN
    """The elements in C order, for the small inputs whose values decide the verdict."""
    in_words: bool = False
    """Whether it was given as int32, of which each element holds eight of these int4 values."""
    is_concrete: bool = field(init=False, repr=False)
    """Whether the dtype is known and every size is a number."""
    is_vast: bool = field(init=False, repr=False)
    """Whether it is known to have more elements than CANN can count."""
    form: tuple[str | None, int | None, str, bool | None, bool] = field(init=False, repr=False)
    """Its `dtype`, `rank`, `format` and `packed`, with None for what is not known; and `is_concrete`."""

    def __post_init__(self) -> None:
        shape: Any = self.shape
        dtype, rank = self.dtype if type(self.dtype) is str else None, len(shape) if type(shape) is tuple else None
        is_numeric = rank is not None and _ONLY_INT.issuperset(map(type, shape))
        self.is_concrete = is_numeric and dtype is not None
        self.is_vast = is_numeric and math.prod(shape) > MAX_SIZE
        self.in_words = self.in_words and self._fills_words()  # it may have been changed since it was unpacked
        self.form = dtype, rank, self.format, None if dtype is None else self.in_words, self.is_concrete

    def _fills_words(self) -> bool:
        last = self.shape[-1] if isinstance(self.shape, tuple) and self.shape else None
        return str(self.dtype) == "int4" and (not isinstance(last, int) or last % INT4_IN_A_WORD == 0)

    @property
    def packed(self) -> bool | Unknown:
        """`in_words`, as a spec reads it: a dtype that is not known may be int32."""
        return self.dtype if isinstance(self.dtype, Unknown) else self.in_words

    @property
    def as_given(self) -> TensorType:
        """The tensor as its caller holds it."""
        if not self.in_words:
            return self
        if isinstance(self.shape, Unknown) or not self.shape:
            return TensorType("int32", self.shape, self.format)
        *leading, last = self.shape
        if isinstance(last, str):
            last = last[3:-1] if last.startswith("8*(") and last.endswith(")") else f"({last})//8"
        else:
            last //= INT4_IN_A_WORD
        return TensorType("int32", (*leading, last), self.format)

    @property
    def rank(self) -> int | Unknown:
        return self.shape if isinstance(self.shape, Unknown) else len(self.shape)

    @property
    def numel(self) -> Any:
        shape: Any = self.shape
        return shape if type(shape) is Unknown else math.prod(shape)

    @property
    def nbytes(self) -> int | None:
        return -(-self.numel * BITS[str(self.dtype)] // 8) if self.is_concrete else None

    def __str__(self) -> str:
        """The spelling that `parse_tensor` reads back: `float16[2,32]`."""
        dtype = "" if isinstance(self.dtype, Unknown) else self.dtype
        return f"{dtype}{spell_shape(self.shape)}" + ("" if self.format == ND else f"@{self.format}")

    # By spelling, since an unknown size is neither equal nor unequal to anything.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorType) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[str, str, bool]:
        return str(self), repr(self.values), self.in_words


class TensorList(tuple[TensorType, ...]):
    """A list input. Its `shape`, `dtype` and so on are those of its first member."""

    __slots__ = ()

    shape = property(lambda self: self[0].shape)
    dtype = property(lambda self: self[0].dtype)
    rank = property(lambda self: self[0].rank)
    numel = property(lambda self: self[0].numel)
    format = property(lambda self: self[0].format)
    in_words = property(lambda self: self[0].in_words)
    packed = property(lambda self: self[0].packed)


class PerRank(tuple[T, ...], Generic[T]):
    """One value for each rank of a multi-rank operator, in rank order."""

    __slots__ = ()


def is_scalar(tensor: TensorType) -> bool:
    return not isinstance(tensor.shape, Unknown) and not tensor.shape


def members_of(value: Any) -> tuple[TensorType, ...]:
    """The tensors that an input holds: none if it is absent or not recorded."""
    return (value,) if type(value) is TensorType else value if type(value) is TensorList else ()


def with_each_tensor(value: Any, change: Any) -> Any:
    """A tensor, or each member of a list, with the fields replaced that `change(position, tensor)` gives."""
    if isinstance(value, TensorList):
        return TensorList(replace(tensor, **change(position, tensor)) for position, tensor in enumerate(value))
    return replace(value, **change(0, value))


def has_elements(tensor: object) -> bool:
    """False for PyTorch's meta tensors, and for the fake ones with which it traces a model."""
    return not (getattr(tensor, "is_meta", False) or hasattr(tensor, "fake_mode"))


def spell_shape(shape: Shape, separator: str = ",") -> str:
    if isinstance(shape, Unknown):
        return "[-2]" if shape is DYNAMIC else "[...]"
    return f"[{separator.join(map(str, shape))}]"
