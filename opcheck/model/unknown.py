"""The third truth value, which also stands for any number, shape or dtype that a call leaves open."""

from __future__ import annotations

from typing import Final, NoReturn


class Undecided(Exception):
    """Plain Python tried to branch on an unknown value."""


class Unknown:
    """Absorbs arithmetic, comparison and indexing, and refuses to be true or false."""

    __slots__ = ("_spelling",)

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __repr__(self) -> str:
        return self._spelling

    def __reduce__(self) -> str:
        # Copies, and values sent to another process, must stay the two constants below.
        return "DYNAMIC" if self is DYNAMIC else "UNKNOWN"

    def _absorb(self, other: object = None) -> Unknown:
        return UNKNOWN if other is UNKNOWN else self

    def _refuse(self, *_: object) -> NoReturn:
        raise Undecided

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __pos__ = __abs__ = _absorb
    __floordiv__ = __rfloordiv__ = __truediv__ = __rtruediv__ = __mod__ = __rmod__ = __getitem__ = _absorb
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _absorb  # type: ignore[assignment]
    __bool__ = __index__ = __iter__ = __len__ = __contains__ = _refuse
    __hash__ = object.__hash__

    shape = dtype = rank = numel = format = values = property(_absorb)


DYNAMIC: Final = Unknown("-1")
"""What the caller declared to be open until run time: a size of -1, or the shape [-2]."""

UNKNOWN: Final = Unknown("?")
"""What the call does not record, such as an attribute in a profile, or the dtype of a bare shape."""
