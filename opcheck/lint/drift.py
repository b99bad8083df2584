"""How a spec differs from its operator's registration."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from opcheck.cann.boxes import Box, find_uncovered
from opcheck.cann.merged import ANY_DTYPE, Key, Merged, merge
from opcheck.cann.records import RegisteredAttribute, Registration
from opcheck.cann.writer import SPEC_TYPES
from opcheck.model.attribute import parse_attribute, spell_value
from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError
from opcheck.model.target import NEWEST, Target
from opcheck.model.words import listed
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute, Input, Output
from opcheck.spec.problems import Problem
from opcheck.spec.syntax import parse

_NOUNS = {"inputs": "input", "attrs": "attribute", "outputs": "output"}


def find_drift(spec: Spec, op: Registration, *, has_sound_dtypes: bool = True) -> Iterator[Problem]:
    """Whatever the spec's `drift` explains is left out."""
    merged = merge(op)
    dtypes = _dtype_drift(spec, merged) if has_sound_dtypes else ()
    for problem in (*_argument_drift(spec, op, merged), *_soc_drift(spec, op, merged), *dtypes):
        yield problem._replace(message=f"{problem.message} ({op.file})")


def _argument_drift(spec: Spec, op: Registration, merged: Merged) -> Iterator[Problem]:
    registered = [*merged.tensors, *(Key("attrs", name) for name in op.attrs)]
    for side in _NOUNS:
        theirs = [name for own_side, name in registered if own_side == side and name not in spec.drift]
        renamed = [f"{name}_{side[:-1]}" for name in spec.drift]
        ours = [name for name in getattr(spec, side) if name not in (*spec.drift, *renamed, *spec.settings)]
        yield from _order_drift(side, ours, theirs) if side not in spec.drift else ()
    for (side, name), tensor in merged.tensors.items():
        declared = getattr(spec, side).get(name)
        if declared is None or name in spec.drift:
            continue
        if declared.is_list != (tensor.presence == "dynamic"):
            kinds = ("a list", "one tensor") if declared.is_list else ("one tensor", "a list")
            yield Problem("drift-argument", f"{name} is {kinds[0]} here, but {kinds[1]} in the C++", (side, name))
        elif side == "inputs" and tensor.presence == ("required" if declared.optional else "optional"):
            here = "optional" if declared.optional else "required"
            yield Problem("drift-argument", f"{name} is {here} here, but {tensor.presence} in the C++", (side, name))
    for name, attr in op.attrs.items():
        if name in spec.attrs and name not in spec.drift:
            yield from _attribute_drift(spec.attrs[name], attr)


def _order_drift(side: str, ours: list[str], theirs: list[str]) -> Iterator[Problem]:
    for name in theirs:
        if name not in ours:
            yield Problem("drift-argument", f"the C++ has the {_NOUNS[side]} {name}, which the spec lacks", (side,))
    for name in ours:
        if name not in theirs:
            yield Problem("drift-argument", f"the C++ has no {_NOUNS[side]} {name}", (side, name))
    shared = [name for name in ours if name in theirs]
    their_order = [name for name in theirs if name in ours]
    blocks = SequenceMatcher(None, shared, their_order, autojunk=False).get_matching_blocks()
    in_place = {name for start, _, size in blocks for name in shared[start : start + size]}
    for name in shared:
        if name not in in_place:
            position = their_order.index(name)
            place = f"after {their_order[position - 1]}" if position else "first"
            yield Problem("drift-argument", f"{name} has moved: in the C++ it comes {place}", (side, name))


def _attribute_drift(ours: Attribute, theirs: RegisteredAttribute) -> Iterator[Problem]:
    name, kind = ours.name, SPEC_TYPES.get(theirs.type, theirs.type)
    if kind not in (ours.type, ours.type.replace("dtype", "int")):  # an OpDef holds a dtype as an Int
        yield Problem("drift-argument", f"{name} is {ours.type} here, but {kind} in the C++", ("attrs", name, "type"))
    elif ours.required != theirs.required or not (ours.required or _same_default(ours, theirs.default)):
        here, there = (
            "is required" if attr.required else f"defaults to {spell_value(attr.default) or repr('')}"
            for attr in (ours, theirs)
        )
        yield Problem("drift-default", f"{name} {here} here, but {there} in the C++", ("attrs", name, "default"))


def _same_default(ours: Attribute, theirs: Any) -> bool:
    try:
        theirs = parse_attribute(ours.type, None if theirs == "undefined" and ours.type == "dtype" else theirs)
    except InputError:
        return False
    # C++ has no way to say "absent" but an empty value.
    return _equal(ours.default, theirs) or (ours.default is None and theirs in ("", ()))


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_equal, one, other))
    if isinstance(one, float) and isinstance(other, float):  # CANN keeps a float32
        return math.isclose(one, other, rel_tol=1e-6) or (math.isnan(one) and math.isnan(other))
    return bool(one == other)


def _soc_drift(spec: Spec, op: Registration, merged: Merged) -> Iterator[Problem]:
    if "socs" in spec.drift or not op.configs or (not merged.socs and spec.unchecked):
        return
    if added := [soc for soc in merged.socs if soc not in spec.socs]:
        yield Problem("drift-socs", f"the C++ is registered for {listed(added)}, which the spec lacks", ("socs",))
    if removed := [soc for soc in spec.socs if soc not in merged.socs]:
        yield Problem("drift-socs", f"the C++ is not registered for {listed(removed)}", ("socs",))


def _dtype_drift(spec: Spec, merged: Merged) -> Iterator[Problem]:
    keys = [key for key in merged.tensors if key.name in getattr(spec, key.side) and key.name not in spec.drift]
    chips_by_message: dict[str, list[str]] = {}
    for soc in spec.socs if "dtypes" not in spec.drift else ():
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
    sources = [_dtype_source(getattr(spec, key.side)[key.name], variables) for key in keys]
    columns = [variables.index(s) if isinstance(s, str) else len(variables) + i for i, (s, _) in enumerate(sources)]
    fixed = [frozenset() if isinstance(source, str) else source for source, _ in sources]
    ours = _spread([(*(frozenset(row[name]) for name in variables), *fixed) for row in rows], columns)

    def described(combination: Sequence[str], shown: Sequence[int]) -> str:
        return ", ".join(f"{keys[index].name}={dtype}" for index, dtype in zip(shown, combination, strict=True))

    if missing := _first_uncovered(theirs, ours):
        yield f"the C++ allows {described(missing, range(len(keys)))}, which the spec does not"
    exact = [index for index, (_, is_exact) in enumerate(sources) if is_exact]
    ours, theirs = ([tuple(box[index] for index in exact) for box in boxes] for boxes in (ours, theirs))
    if extra := _first_uncovered(ours, theirs):
        yield f"the spec allows {described(extra, exact)}, which the C++ does not"


def _first_uncovered(boxes: list[Box], cover: list[Box]) -> tuple[str, ...] | None:
    return next(filter(None, (find_uncovered(box, cover) for box in dict.fromkeys(boxes))), None)


def _spread(boxes: Sequence[Box], columns: Sequence[int]) -> list[Box]:
    """The boxes with these columns. One that is taken twice is split first, so that its copies stay equal."""
    for shared in {column for column in columns if columns.count(column) > 1}:
        boxes = [(*box[:shared], frozenset([one]), *box[shared + 1 :]) for box in boxes for one in sorted(box[shared])]
    return [tuple(box[column] for column in columns) for box in boxes]


def _dtype_source(tensor: Input | Output, variables: list[str]) -> tuple[str | frozenset[str], bool]:
    """The tensor's variable, or the dtypes that it can have; and whether it can always have each of them."""
    if isinstance(tensor, Input) and tensor.variable:
        return tensor.variable, True
    cases = tensor.dtype
    if not cases:
        return ANY_DTYPE, isinstance(tensor, Input)
    if cases[0].when is None and cases[0].value.source in variables:
        return cases[0].value.source, True
    trees = [parse(case.value.source) for case in (cases[:1] if cases[0].when is None else cases)]
    plain = cases[0].when is None and isinstance(trees[0], ast.Name | ast.List)
    dtypes = frozenset(dtype for tree in trees for dtype in _possible(tree))
    return dtypes, plain and not cases[0].value.names


def _possible(node: ast.expr) -> frozenset[str]:
    match node:
        case ast.Name(id=name) if name in BITS:
            return frozenset([name])
        case ast.List(elts=options) | ast.Tuple(elts=options):
            return frozenset().union(*map(_possible, options))
        case ast.IfExp(body=body, orelse=otherwise):
            return _possible(body) | _possible(otherwise)
    return ANY_DTYPE
