"""Recorded calls that only the table of plain operators knows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from opcheck.aten.names import qualified
from opcheck.checker import Checker
from opcheck.formats.entry import Recorded
from opcheck.formats.framework import NUMPY_KEYWORDS
from opcheck.model.errors import InputError


def plain_call(checker: Checker, function: str, values: Sequence[Any], keywords: Mapping[str, Any]) -> Recorded | None:
    """A call of PyTorch's `function`, as the aten overload of that name which it fits. None if there is none."""
    from opcheck.aten.matching import overload_for

    keywords = {NUMPY_KEYWORDS.get(key, key): value for key, value in keywords.items() if value is not None}
    if keywords.pop("inplace", False):
        function += "_"
    if (fit := overload_for(function, values, keywords)) is None:
        return None
    overload, named = fit
    try:
        call = checker.bind(qualified(overload), (), named.items())
    except InputError:  # the Python function takes its arguments otherwise
        return None
    return Recorded(checker.spec_of(call), call)
