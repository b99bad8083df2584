"""The dtype combinations that only the spec allows, or only the registration."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcheck.cann.boxes import Box, find_uncovered
from opcheck.cann.merged import ANY_DTYPE, Key, Merged
from opcheck.model.dtype import BITS
from opcheck.model.target import NEWEST, Target
from opcheck.model.words import listed
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Input, Output
from opcheck.spec.problems import Problem
from opcheck.spec.syntax import parse


class _Allowed(NamedTuple):
    """What a spec lets one tensor have: the dtype of a variable, or else any of some dtypes."""

    variable: str = ""
    dtypes: frozenset[str] = frozenset()
    is_exact: bool = True
    """Whether it can always have each of them. If not, that the C++ lacks one proves nothing."""


def find_dtype_drift(spec: Spec, merged: Merged) -> Iterator[Problem]:
    keys = [key for key in merged.tensors if key.name in getattr(spec, key.side) and key.name not in spec.drift]
    chips_by_message: dict[str, list[str]] = {}
    for soc in spec.socs:
        if boxes := merged.boxes.get(soc) or merged.boxes.get(""):
            leaders = [merged.columns.index(merged.leaders[key]) for key in keys]
            theirs = _spread(boxes, leaders)
            for message in _compare_dtypes(spec.at(Target(soc, NEWEST)), keys, theirs):
                chips_by_message.setdefault(message, []).append(soc)
    for message, socs in chips_by_message.items():
        on = "" if len(socs) == len(spec.socs) else f"on {listed(socs)}, "
        yield Problem("drift-dtypes", on + message, ("dtypes",) if spec.dtypes else ("inputs",))


def _compare_dtypes(spec: Spec, keys: list[Key], theirs: list[Box]) -> Iterator[str]:
    variables = list(spec.dtype_variables)
    rows = [row.allowed for row in spec.dtypes] if variables else [{}]
    allowed = [_allowed(getattr(spec, key.side)[key.name], variables) for key in keys]
    # Each row gets a column for each variable, and then one for each tensor. A tensor takes its variable's, or its own.
    boxes = [(*(frozenset(row[name]) for name in variables), *(each.dtypes for each in allowed)) for row in rows]
    columns = [
        variables.index(each.variable) if each.variable else len(variables) + at for at, each in enumerate(allowed)
    ]
    ours = _spread(boxes, columns)

    def described(combination: Sequence[str], shown: Sequence[int]) -> str:
        return ", ".join(f"{keys[index].name}={dtype}" for index, dtype in zip(shown, combination, strict=True))

    if missing := _first_uncovered(theirs, ours):
        yield f"the C++ allows {described(missing, range(len(keys)))}, which the spec does not"
    exact = [index for index, each in enumerate(allowed) if each.is_exact]
    ours, theirs = ([tuple(box[index] for index in exact) for box in side] for side in (ours, theirs))
    if extra := _first_uncovered(ours, theirs):
        yield f"the spec allows {described(extra, exact)}, which the C++ does not"


def _first_uncovered(boxes: list[Box], cover: list[Box]) -> tuple[str, ...] | None:
    return next(filter(None, (find_uncovered(box, cover) for box in dict.fromkeys(boxes))), None)


def _spread(boxes: Sequence[Box], columns: Sequence[int]) -> list[Box]:
    """The boxes with these columns. One that is taken twice is split first, so that its copies stay equal."""
    for shared in {column for column in columns if columns.count(column) > 1}:
        boxes = [(*box[:shared], frozenset([one]), *box[shared + 1 :]) for box in boxes for one in sorted(box[shared])]
    return [tuple(box[column] for column in columns) for box in boxes]


def _allowed(tensor: Input | Output, variables: list[str]) -> _Allowed:
    if isinstance(tensor, Input) and tensor.variable:
        return _Allowed(tensor.variable)
    if not tensor.dtype:
        return _Allowed(dtypes=ANY_DTYPE, is_exact=isinstance(tensor, Input))
    first = tensor.dtype[0]
    if first.when is not None:
        possible = (_possible(parse(case.value.source)) for case in tensor.dtype)
        return _Allowed(dtypes=frozenset().union(*possible), is_exact=False)
    if first.value.source in variables:
        return _Allowed(first.value.source)
    tree = parse(first.value.source)
    return _Allowed(dtypes=_possible(tree), is_exact=isinstance(tree, ast.Name | ast.List) and not first.value.names)


def _possible(node: ast.expr) -> frozenset[str]:
    match node:
        case ast.Name(id=name) if name in BITS:
            return frozenset([name])
        case ast.List(elts=options) | ast.Tuple(elts=options):
            return frozenset().union(*map(_possible, options))
        case ast.IfExp(body=body, orelse=otherwise):
            return _possible(body) | _possible(otherwise)
    return ANY_DTYPE
