"""One test for each of several dtypes and formats."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial, partialmethod
from itertools import product
from typing import Any


def _varying(word: str, *values: object) -> Callable[[Any], Any]:
    def mark(test: Any) -> Any:
        vars(test).setdefault("varies", {})[word] = values
        return test

    return mark


Dtypes = partial(_varying, "dtype")
Formats = partial(_varying, "format")


def instantiate_tests(tests: type) -> type:
    for name, test in [*vars(tests).items()]:
        if varies := getattr(test, "varies", None):
            parameters = inspect.signature(test).parameters
            takers = [next(each for each in parameters if word in each) for word in varies]
            for values in product(*varies.values()):
                given = dict(zip(takers, values, strict=True)) | ({"device": "npu"} if "device" in parameters else {})
                title = "_".join([name, *(str(value).removeprefix("torch.") for value in values)])
                setattr(tests, title, partialmethod(test, **given))
            delattr(tests, name)
    return tests
