"""What is wrong with a registration that was understood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from opcheck.cann.merged import is_column, tensors_by_chip
from opcheck.cann.records import RegisteredTensor, Registration, SourceFault, Unread
from opcheck.model.attribute import spell_value
from opcheck.model.words import counted, listed


def find_faults(op: Registration) -> list[SourceFault]:
    faults = list(op.faults)
    if op.kind == "def" and not op.unread:
        faults += _default_faults(op)
    if op.has_columns:
        for tensors in tensors_by_chip(op).values():
            faults += _list_faults(op, list(tensors.values()))
    return sorted(set(faults))


def doubts(op: Registration) -> list[Unread]:
    """Why a spec written from `op` may be incomplete."""
    broken = [Unread(fault.line, fault.message) for fault in find_faults(op) if fault.severity == "error"]
    return sorted(op.unread + broken)


def _list_faults(op: Registration, tensors: list[RegisteredTensor]) -> Iterator[SourceFault]:
    lists = [(each, "dtype", each.dtypes) for each in tensors if is_column(op, each)]
    lists += [(each, "format", each.formats) for each in tensors if _has_format_column(each)]
    if not lists:
        return
    usual = Counter(len(entries) for _, _, entries in lists).most_common(1)[0][0]
    uneven = [(each, kind, entries) for each, kind, entries in lists if len(entries) != usual]
    for each, kind, entries in uneven:
        message = f"{each.name} of {op.op} has {counted(len(entries), kind)}, but the other lists have {usual}"
        hint = "make every dtype and format list equally long; until then CANN drops every combination"
        yield SourceFault(each.line, "cpp-unequal-lists", message, hint, "error")
    if uneven or op.unread:
        return
    for each in tensors:
        if _has_format_column(each) and len(each.unknown_shape_formats) not in (0, usual):
            message = f"UnknownShapeFormat of {each.name} has {len(each.unknown_shape_formats)} of {usual} entries"
            yield SourceFault(each.line, "cpp-unequal-lists", message, "give it an entry for each entry of Format")
    combinations = list(zip(*(entries for _, _, entries in lists), strict=True))
    if repeats := [number for number, each in enumerate(combinations, 1) if combinations.index(each) < number - 1]:
        first = combinations.index(combinations[repeats[0] - 1]) + 1
        more = f", and {counted(len(repeats) - 1, 'other repeats', 'others repeat')} too" if repeats[1:] else ""
        message = f"combination {repeats[0]} of {op.op} repeats combination {first}{more}"
        hint = f"remove the entries at {listed(repeats)} from every list"
        yield SourceFault(lists[0][0].line, "cpp-repeated-combination", message, hint)


def _has_format_column(tensor: RegisteredTensor) -> bool:
    exempt = tensor.format_set or tensor.value_depend or tensor.scalar
    return bool(tensor.formats) and not exempt and (tensor.follow or {}).get("what") not in ("all", "format")


def _default_faults(op: Registration) -> Iterator[SourceFault]:
    for attr in op.attrs.values():
        if attr.required and attr.value:
            message = f"{attr.name} is required, so {spell_value(attr.value)} is never its default"
            yield SourceFault(attr.line, "cpp-default", message, "add AttrType(OPTIONAL), or remove the value")
        elif not attr.required and attr.value is None and attr.type in ("int", "float"):
            message = f"{attr.name} is optional and has no value, so its default is 0"
            yield SourceFault(attr.line, "cpp-default", message, "write the default")
