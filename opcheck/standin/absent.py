"""Names that the real packages have and the stand-in lacks. A program may import them; using one stops it."""

from __future__ import annotations

from functools import cache
from typing import Any, Final, Literal, NoReturn

from opcheck.standin import session

_MESSAGES: Final = {
    "spec": "{} has no spec, so nothing gives its outputs; --specs PATH adds a spec of your own",
    "stand-in": "opcheck has no stand-in for {}",
}


class _Absent(type):
    """A class, so that it can be subclassed, and named in annotations and `isinstance`."""

    message: str

    def __call__(cls, *args: object, **kwargs: object) -> NoReturn:
        session.stop(cls.message, about=cls.__name__)

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return cls


@cache
def absent(name: str, has_no: Literal["spec", "stand-in"] = "stand-in") -> type:
    return _Absent(name, (), {"message": _MESSAGES[has_no].format(name)})
