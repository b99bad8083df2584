"""The third truth value, which also stands for any number, shape or dtype that a call leaves open."""

from __future__ import annotations

from typing import Final, NoReturn


class Undecided(Exception):
    """Plain Python tried to branch on an unknown value."""

    def __init__(self, value: Unknown) -> None:
        self.value = value


class Unknown:
    """Absorbs arithmetic, comparison and indexing, and refuses to be true or false."""

    __slots__ = ("_name", "_strength")

    def __init__(self, name: str, strength: int) -> None:
        self._name, self._strength = name, strength

    def __repr__(self) -> str:
        return "-1" if self is DYNAMIC else "?"

    def __reduce__(self) -> str:
        # Copies, and values sent to another process, must stay the constants below.
        return self._name

    def absorb(self, other: object = None) -> Unknown:
        """What comes of combining this with `other`: the stronger of two unknowns."""
        return other if isinstance(other, Unknown) and other._strength > self._strength else self

    def _refuse(self, *_: object) -> NoReturn:
        raise Undecided(self)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __pos__ = __abs__ = absorb
    __floordiv__ = __rfloordiv__ = __truediv__ = __rtruediv__ = __mod__ = __rmod__ = __getitem__ = absorb
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = absorb  # type: ignore[assignment]
    __bool__ = __index__ = __iter__ = __len__ = __contains__ = _refuse
    __hash__ = object.__hash__

    shape = dtype = rank = numel = format = values = packed = property(absorb)


DYNAMIC: Final = Unknown("DYNAMIC", 0)
"""What the caller declared to be open until run time: a size of -1, or the shape [-2]."""

UNKNOWN: Final = Unknown("UNKNOWN", 1)
"""What the call does not record, such as an attribute in a profile, or the dtype of a bare shape."""

BLAMED: Final = Unknown("BLAMED", 2)
"""What the checker has already reported as wrong. Rules that come to depend on it are skipped."""
