"""What a registration means once each chip's overrides are applied and its columns are read down."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from opcheck.cann.boxes import Box
from opcheck.cann.records import DeclaredTensors, RegisteredTensor, Registration
from opcheck.model.dtype import BITS
from opcheck.model.soc import SOCS, find_soc

ANY_DTYPE: Final = frozenset(BITS)


class Key(NamedTuple):
    """An output may have an input's name, so a name alone does not identify a tensor."""

    side: str
    name: str


@dataclass
class Merged:
    socs: tuple[str, ...]
    """Those that opcheck knows. Empty if the registration names none of them."""
    other_socs: tuple[str, ...]
    tensors: dict[Key, RegisteredTensor]
    """Optional if any chip lets it be absent, and with the formats of all chips."""
    leaders: dict[Key, Key]
    """For each tensor, the first one whose dtype it must share: itself, if none."""
    boxes: dict[str, list[Box]]
    """By chip ("" if there is none), the dtype combinations, with a column for each leader."""

    @property
    def columns(self) -> list[Key]:
        return list(dict.fromkeys(self.leaders.values()))


def merge(op: Registration) -> Merged:
    chips = [(find_soc(soc) or "", tensors) for soc, tensors in tensors_by_chip(op).items()]
    socs = tuple(soc for soc in SOCS if any(soc == chip for chip, _ in chips))
    if socs:  # the chips that opcheck does not know count only if there is no other
        chips = [(chip, tensors) for chip, tensors in chips if chip]
    keys = sorted({key: None for _, tensors in chips for key in tensors}, key=lambda key: key.side)
    variants = {key: [tensors.get(key) for _, tensors in chips] for key in keys}
    leaders = _leaders(op, variants)
    columns = list(dict.fromkeys(leaders.values()))
    # On a chip that lacks a tensor, and where its entry is DT_UNDEFINED, it says nothing about the combination.
    anywhere = {
        key: ANY_DTYPE.intersection(dtype for each in variants[key] if each for dtype in each.dtypes) or ANY_DTYPE
        for key in columns
    }
    boxes: dict[str, list[Box]] = {}
    for chip, tensors in chips:
        lengths = {len(each.dtypes) for each in tensors.values() if is_column(op, each)}
        # Lists of unequal length can't be read down, so each then counts as a set.
        for index in range(lengths.pop()) if len(lengths) == 1 else [None]:
            cells = (_cell(op, tensors.get(key), index) or anywhere[key] for key in columns)
            boxes.setdefault(chip, []).append(tuple(cells))
    other_socs = tuple(soc for soc in op.configs if not find_soc(soc))
    return Merged(socs, other_socs, {key: _united(variants[key]) for key in keys}, leaders, boxes)


def tensors_by_chip(op: Registration) -> dict[str, dict[Key, RegisteredTensor]]:
    """By chip as the source spells it, or under "" if it names none. A chip's own tensors replace the operator's."""
    configs = op.configs or {"": DeclaredTensors()}
    return {soc: _with_overrides(op.base, config) for soc, config in configs.items()}


def _with_overrides(base: DeclaredTensors, own: DeclaredTensors) -> dict[Key, RegisteredTensor]:
    sides = {"inputs": base.inputs | own.inputs, "outputs": base.outputs | own.outputs}
    return {Key(side, name): tensor for side, named in sides.items() for name, tensor in named.items()}


def is_column(op: Registration, tensor: RegisteredTensor) -> bool:
    """Whether the nth of its dtypes goes with the nth of each other column."""
    return op.has_columns and bool(tensor.dtypes) and not tensor.dtype_set and not _followed(tensor)


def _followed(tensor: RegisteredTensor) -> Key | None:
    follow = tensor.follow
    return Key("inputs", follow["input"]) if follow and follow["what"] in ("all", "dtype") else None


def _cell(op: Registration, tensor: RegisteredTensor | None, index: int | None) -> frozenset[str]:
    if tensor is None:
        return frozenset()
    one = index is not None and is_column(op, tensor)
    return ANY_DTYPE.intersection(tensor.dtypes[index:][:1] if one else tensor.dtypes)


def _leaders(op: Registration, variants: dict[Key, list[RegisteredTensor | None]]) -> dict[Key, Key]:
    """Tensors share a dtype if they have one symbol, if their columns are equal, or if one follows the other."""
    leaders: dict[Key, Key] = {}
    first_with: dict[object, Key] = {}
    for key, on_each_chip in variants.items():
        present = [each for each in on_each_chip if each]
        mark: object = key
        if present[0].symbol and not present[0].promote:
            mark = present[0].symbol
        elif all(each and is_column(op, each) and ANY_DTYPE.issuperset(each.dtypes) for each in on_each_chip):
            mark = tuple(each.dtypes for each in present)
        leaders[key] = first_with.setdefault(mark, key)
    for key, on_each_chip in variants.items():
        targets = {_followed(each) for each in on_each_chip if each}
        if len(targets) == 1 and (target := targets.pop()) in leaders and target:
            leaders = {other: leaders[target] if leader == key else leader for other, leader in leaders.items()}
    return leaders


def _united(on_each_chip: list[RegisteredTensor | None]) -> RegisteredTensor:
    present = [each for each in on_each_chip if each]
    presences = {each.presence if each else "optional" for each in on_each_chip}
    presence = "dynamic" if "dynamic" in presences else "optional"
    if len(presences) == 1:
        presence = presences.pop()
    formats = tuple(dict.fromkeys(name for each in present for name in each.formats or ("ND",)))
    return replace(present[0], presence=presence, formats=formats)
