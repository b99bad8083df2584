"""Writes a registration as a spec that a person would be glad to go on editing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from opcheck.cann.boxes import Box, compress
from opcheck.cann.faults import doubts
from opcheck.cann.merged import ANY_DTYPE, Key, Merged, merge
from opcheck.cann.records import RegisteredAttribute, Registration
from opcheck.cann.yaml_text import aligned, literal, mapping, section, sequence
from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError
from opcheck.model.soc import SOCS
from opcheck.model.spelling import parse_format
from opcheck.model.tensor import ND
from opcheck.model.words import listed
from opcheck.spec.contract import ENGINE_NAMES, FORMAT_VERSION


def file_name(op: str) -> str:
    """`Conv2DV2` is in conv2d_v2.yaml, and `RMSNorm` in rms_norm.yaml."""
    words = re.sub(r"(?<=\d)D(?![a-z])", "d", op)
    words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", words)
    return f"{words.lower().strip('_') or 'operator'}.yaml"


def spec_text(op: Registration) -> str:
    merged = merge(op)
    names = _spec_names(op, merged)
    table = _DTypeTable(merged, set(names.values()))
    attrs = {name: attr for name, attr in op.attrs.items() if attr.type not in ("", "tensor")}
    drift = {name: "renamed, since the name is taken" for (_, name), own in names.items() if own != name}
    drift |= {name: "a spec can't state its type" for name in op.attrs if name not in attrs}
    sections = [
        _head(op, merged),
        section("dtypes", [f"- {row}" for row in table.rows()]),
        section("inputs", aligned(_tensors("inputs", merged, table, names))),
        section("attrs", aligned((names[Key("attrs", name)], _attribute(attr)) for name, attr in attrs.items())),
        section("outputs", aligned(_tensors("outputs", merged, table, names))),
        section("unchecked", list(_unchecked(op, merged))),
        section("drift", aligned((name, literal(reason)) for name, reason in drift.items())),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


class _DTypeTable:
    """The dtype table, and what each tensor's `dtype` is. A column that depends on no other needs no variable."""

    def __init__(self, merged: Merged, taken: set[str]) -> None:
        self._socs = frozenset(merged.boxes)
        chips_of: dict[Box, frozenset[str]] = {}
        for soc, boxes in merged.boxes.items():
            for box in boxes:
                chips_of[box] = chips_of.get(box, frozenset()) | {soc}
        # The chips are one more column, the last.
        self._boxes = compress((*box, chips) for box, chips in chips_of.items())
        self._variables: dict[int, str] = {}
        self.dtypes: dict[Key, str] = {}
        sharers = Counter(merged.leaders.values())
        for column, key in enumerate(merged.columns):
            cells = {box[column] for box in self._boxes}
            first = self._boxes[0][column]
            alone = sharers[key] == 1 and (key.side == "inputs" or first == ANY_DTYPE)
            if len(cells) == 1 and (len(first) == 1 or alone):
                self.dtypes[key] = "" if first == ANY_DTYPE else _dtypes(first)
                continue
            camel_case = "".join(map(str.capitalize, re.findall("[A-Za-z0-9]+", key.name)))
            name = f"T{camel_case}" if self._variables else "T"
            while name in taken:
                name += "_"
            taken.add(name)
            self.dtypes[key] = self._variables[column] = name

    def rows(self) -> Iterator[str]:
        """Those for the most chips first."""
        if not self._variables:
            return
        for *columns, chips in sorted(self._boxes, key=lambda box: (-len(box[-1]), sorted(box[-1]))):
            cells = {name: _dtypes(columns[column]) for column, name in self._variables.items()}
            yield mapping(cells | {"socs": "" if chips == self._socs else sequence(sorted(chips, key=SOCS.index))})


def _spec_names(op: Registration, merged: Merged) -> dict[Key, str]:
    """Inputs and attributes share a namespace in a spec, but not in CANN."""
    names, taken = {}, set(ENGINE_NAMES)
    for key in [*(key for key in merged.tensors if key.side == "inputs"), *(Key("attrs", name) for name in op.attrs)]:
        name = key.name
        while name in taken:
            name += "_" + key.side.removesuffix("s")
        taken.add(name)
        names[key] = name
    return names


def _head(op: Registration, merged: Merged) -> list[str]:
    others = literal(listed(merged.other_socs))[:200].replace('"', "")  # escaped, so that it stays one line
    remark = f"  # also registered for {others}" if merged.other_socs else ""
    return [
        f"opcheck: {FORMAT_VERSION}",
        f"name: {literal(op.op)}",
        f"upstream: {literal(op.file)}",
        "coverage: signature  # remove this line once the shapes and rules are written",
        *([f"socs: {sequence(merged.socs)}{remark}"] if merged.socs else []),
    ]


def _tensors(side: str, merged: Merged, table: _DTypeTable, names: dict[Key, str]) -> Iterator[tuple[str, str]]:
    for position, (key, tensor) in enumerate(merged.tensors.items()):
        if key.side != side:
            continue
        is_list = tensor.presence == "dynamic"
        fields = {"dtype": table.dtypes[merged.leaders[key]], "list": "true" if is_list else ""}
        remark = ""
        if side == "inputs":
            # CANN lets a list be empty, and operators use that for optional ones; the first input never is.
            required = tensor.presence == "required" or (is_list and position == 0)
            fields |= {"optional": "" if required else "true", "formats": _formats(tensor.formats)}
            remark = "its values are read on the host" if tensor.value_depend else ""
        elif tensor.presence == "optional":
            remark = "optional: add `when`"
        yield names.get(key, key.name), mapping(fields) + (f"  # {remark}" if remark else "")


def _formats(names: Iterable[str]) -> str:
    formats = {}
    for name in names:
        with suppress(InputError):  # no call can name this format, so the spec need not either
            formats[parse_format(name)] = name
    return sequence(formats) if formats.keys() - {ND} else ""


def _attribute(attr: RegisteredAttribute) -> str:
    default = None if attr.type == "type" and attr.default not in BITS else attr.default
    return mapping({"type": attr.spec_type, "default": "" if attr.required else literal(default)})


def _unchecked(op: Registration, merged: Merged) -> Iterator[str]:
    def entry(message: str, waives: str = "") -> str:
        return "- " + mapping({"message": literal(message.replace("{", "{{").replace("}", "}}")), "waives": waives})

    for line, reason in doubts(op):
        yield entry(f"line {line} of the registration was not imported: {reason}", "all")
    if merged.other_socs and not merged.socs:
        yield entry(f"it is registered only for {listed(merged.other_socs)}, which opcheck does not know")


def _dtypes(members: frozenset[str]) -> str:
    ordered = [dtype for dtype in BITS if dtype in members]
    return ordered[0] if len(ordered) == 1 else sequence(ordered)
