"""The Python API. Whatever `infer` and `exec` can do, these can."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from opcheck.checker import Checker
from opcheck.explain.targets import notes_on_chip
from opcheck.model.errors import InputError
from opcheck.model.report import Report
from opcheck.model.target import Target
from opcheck.model.tensor import PerRank
from opcheck.project import chip_as_spelled, choose_target, project_target
from opcheck.spec.catalogue import SpecPaths, own_roots
from opcheck.spec.watch import current_catalogue
from opcheck.tensors.naming import names_a_file


def infer(
    op: str | Mapping[str, Any],
    /,
    *arguments: Any,
    soc: str | None = None,
    cann: str | None = None,
    specs: SpecPaths = None,
    partial: bool = False,
    ignore: Collection[str] | str = (),
    strict: bool = False,
    **keywords: Any,
) -> Report:
    """Judges a call from its tensors' types. A wrong call gives a report; an unreadable one, `InputError`.

    A tensor is a string such as "f16[2,32]", a tensor file, or anything with `.shape` and `.dtype`. Arguments go by
    position or by name. Those whose names can't be keywords go in one mapping, in place of the positional ones.
    """
    return judge_arguments(*Request.of(op, arguments, keywords, specs, soc, cann, ignore, strict), partial=partial)


def execute(
    op: str | Mapping[str, Any],
    /,
    *arguments: Any,
    soc: str | None = None,
    cann: str | None = None,
    specs: SpecPaths = None,
    ignore: Collection[str] | str = (),
    strict: bool = False,
    **keywords: Any,
) -> dict[str, Any]:
    """The reference result: an array for each output that the call produces. Raises `InvalidCall` for a wrong call.

    bfloat16, float8 and int4 come as ml_dtypes' types. A list output is a list, and a multi-rank one a `PerRank`.
    """
    from opcheck.execution.run import run_reference
    from opcheck.execution.supply import Supply

    request = Request.of(op, arguments, keywords, specs, soc, cann, ignore, strict)
    execution = run_reference(request.checker, Supply.open(*request))
    for warning in execution.report.warnings:
        if warning.rule in ("contents", "unchecked"):  # these bear on the result itself
            warnings.warn(f"{execution.report.op}: {warning.message}", stacklevel=2)
    return execution.outputs


def judge_arguments(
    checker: Checker, name: str, positional: Sequence[Any], keywords: Sequence[tuple[str, Any]], *, partial: bool
) -> Report:
    """Judges a call whose inputs may be files, of which only the headers are read."""
    values = (*positional, *(value for _, value in keywords))
    if not any(names_a_file(value) or isinstance(value, PerRank) for value in values):
        return checker.report(checker.bind(name, positional, keywords, partial=partial))

    from opcheck.execution.supply import Supply  # imports NumPy

    return Supply.open(checker, name, positional, keywords, partial=partial).examine(checker)[0]


class Request(NamedTuple):
    """What a function of the API was asked, in the terms of the command line."""

    checker: Checker
    op: str
    positional: Sequence[Any]
    keywords: Sequence[tuple[str, Any]]

    @classmethod
    def of(
        cls,
        op: str | Mapping[str, Any],
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
        specs: SpecPaths,
        soc: str | None,
        cann: str | None,
        ignore: Collection[str] | str = (),
        strict: bool = False,
    ) -> Request:
        """`op` may be a whole call, as a call file holds it."""
        if isinstance(op, Mapping) and "op" in op:
            keywords = {**op.get("inputs", {}), **op.get("attrs", {}), **keywords}
            op, soc, cann = op["op"], soc or op.get("soc"), cann or op.get("cann")
        if not isinstance(op, str):
            raise InputError(f"the operator goes by its name, not as {type(op).__name__}")
        catalogue = current_catalogue(tuple(map(os.path.abspath, own_roots(specs))), op)
        ignored = (ignore,) if isinstance(ignore, str) else tuple(ignore)
        in_file = Target() if soc and cann else _project_target(os.getcwd(), int(time.monotonic()))
        notes = notes_on_chip(chip_as_spelled(soc, in_file))
        checker = Checker(catalogue, choose_target(soc, cann, in_file), ignored, strict, notes)
        checker.require_known_rules(op)
        return cls(checker, op, *_split(arguments, keywords))


@lru_cache(maxsize=1)
def _project_target(folder: str, second: int) -> Target:
    """Looked up afresh once a second, and not for each call of a loop."""
    return project_target(folder)


def _split(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[Sequence[Any], list[tuple[str, Any]]]:
    """The values by position, and those by name. A lone mapping holds arguments by name."""
    if len(arguments) != 1 or not isinstance(arguments[0], Mapping | None):
        return arguments, [*keywords.items()]
    mapping = arguments[0] or {}
    if twice := keywords.keys() & mapping.keys():
        raise InputError(f"{min(twice)} is given twice")
    return (), [*mapping.items(), *keywords.items()]
