"""How a spec differs from its operator's registration."""

from __future__ import annotations

import math
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, Final

from opcheck.cann.merged import Key, Merged, merge
from opcheck.cann.records import RegisteredAttribute, Registration
from opcheck.lint.dtype_drift import find_dtype_drift
from opcheck.model.attribute import parse_attribute, spell_value
from opcheck.model.errors import InputError
from opcheck.model.words import listed
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute
from opcheck.spec.problems import Problem

_NOUNS: Final = {"inputs": "input", "attrs": "attribute", "outputs": "output"}


def find_drift(spec: Spec, op: Registration, *, has_sound_dtypes: bool = True) -> Iterator[Problem]:
    """Whatever the spec's `drift` explains is left out."""
    merged = merge(op)
    dtypes = find_dtype_drift(spec, merged) if has_sound_dtypes and "dtypes" not in spec.drift else ()
    for problem in (*_argument_drift(spec, op, merged), *_soc_drift(spec, op, merged), *dtypes):
        yield problem._replace(message=f"{problem.message} ({op.file})")


def _argument_drift(spec: Spec, op: Registration, merged: Merged) -> Iterator[Problem]:
    registered = [*merged.tensors, *(Key("attrs", name) for name in op.attrs)]
    for side in _NOUNS:
        theirs = [name for own_side, name in registered if own_side == side and name not in spec.drift]
        renamed = [f"{name}_{side[:-1]}" for name in spec.drift]  # as `import` renames one whose name is taken
        ours = [name for name in getattr(spec, side) if name not in (*spec.drift, *renamed, *spec.settings)]
        if side not in spec.drift:
            yield from _order_drift(side, ours, theirs)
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
    name, kind = ours.name, theirs.spec_type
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
