"""What no spec asks about, and yet can't be what the caller meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from opcheck.model.call import Call
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import members_of
from opcheck.model.unknown import Unknown
from opcheck.spec.contract import NAME_RULE

_LIKE_A_PATH: Final = re.compile(r"[a-z][\w/]*")
_NEARLY_A_NUMBER: Final = re.compile(r"[lIOo]\d+|[A-Za-z]\d{2,}")


def suspect_names(call: Call) -> Iterator[Diagnostic]:
    """A name matches any size, so one that was not meant lets a wrong call pass."""
    for argument, value in call.arguments.items():
        for tensor in members_of(value)[:1]:
            names = [size for size in tensor.shape if isinstance(size, str)] if isinstance(tensor.shape, tuple) else []
            is_all = len(names) == 1 == tensor.rank
            if is_all and (
                names[0].lower() == argument or (_LIKE_A_PATH.fullmatch(names[0]) and isinstance(tensor.dtype, Unknown))
            ):
                message = f"{names[0]} is read as the name of {argument}'s one size, which may stand for any number"
                yield Diagnostic("warning", NAME_RULE, (argument,), message, f"for a file, write {names[0]}.npy")
            elif typo := next(filter(_NEARLY_A_NUMBER.fullmatch, names), None):
                message = f"{typo} in {argument} is read as a name, which may stand for any size"
                yield Diagnostic("warning", NAME_RULE, (argument,), message, "if a number was meant, correct it")
