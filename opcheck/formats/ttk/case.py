"""From one row of a TTK table to its call, on the chips that the row names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from opcheck.bind.recorded import declaration, parameters
from opcheck.checker import Checker
from opcheck.formats.entry import Reading, Recorded, Verdict, bad_call, not_checked, read_with_spec
from opcheck.formats.framework import function_of
from opcheck.formats.stray_keys import misspelt_dtypes, near_misses, unused
from opcheck.formats.text.literal import repeated_keys
from opcheck.formats.ttk.api_mode import api_case, plain_case
from opcheck.formats.ttk.cells import Cells
from opcheck.formats.ttk.kernel_mode import kernel_case
from opcheck.model.report import Diagnostic
from opcheck.model.soc import SOCS, find_soc
from opcheck.model.target import Target
from opcheck.model.words import listed
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute


class CaseRow(NamedTuple):
    cells: tuple[tuple[str, str], ...]
    """Each with its column, in a form that can be hashed."""
    folder_chip: str | None
    """The chip that the file's folder stands for."""
    warnings: tuple[Diagnostic, ...]
    """On the cells that were not read."""


def interpret(row: CaseRow, checker: Checker) -> Reading:
    cells = Cells(dict(row.cells))
    name = function_of(cells.texts.get("api_name") or cells.texts.get("op_name") or "").name
    if not name:
        return bad_call("", "the row names no operator")
    reading = _read(name, cells, checker, checker.target._replace(soc=checker.target.soc or row.folder_chip))
    if isinstance(reading, Verdict):
        return reading
    dtypes = (word for column, text in row.cells if column.endswith("_dtypes") for word in re.findall(r"\w+", text))
    remarks = (*reading.call.remarks, *row.warnings, *misspelt_dtypes(dtypes))
    if checker.catalogue.get(name):  # the table of plain operators does not know a function's attributes
        remarks += tuple(_lost_attributes(reading, cells))
    return reading._replace(call=replace(reading.call, remarks=remarks))


def _read(name: str, cells: Cells, checker: Checker, target: Target) -> Reading:
    def as_plain_call(on: Target) -> Recorded | None:
        return plain_case(name, cells, checker._replace(target=on))

    def with_spec(spec: Spec) -> Reading:
        read = partial(api_case, spec, name, cells) if cells.is_of_api else partial(kernel_case, spec, cells)
        return _on_its_chips(read, spec, cells, checker, target)

    if plain := as_plain_call(target):
        return _on_its_chips(
            lambda on: as_plain_call(on) or _no_such_call(name, on), plain.spec, cells, checker, target
        )
    return read_with_spec(checker, name, with_spec, is_kernel=not cells.is_of_api)


def _no_such_call(name: str, target: Target) -> Verdict:
    return not_checked(name, target.soc, f"what {name} runs on this chip is not known")


def _on_its_chips(
    read: Callable[[Target], Reading], spec: Spec, cells: Cells, checker: Checker, target: Target
) -> Reading:
    """A case must run on each chip that it names, so the first that refuses it speaks."""
    series = [str(each) for each in cells.sequence("soc_series")]
    wanted = [each for each in series if not each.startswith("-")]
    excluded = [find_soc(each[1:]) for each in series if each.startswith("-")]
    named = [soc for soc in map(find_soc, wanted) if soc]
    if wanted and not named:
        return not_checked(spec.name, None, f"the case is meant for {listed(wanted)}, which opcheck does not cover")
    socs: list[str | None] = [*named] if named and target.soc not in named else [target.soc]
    if socs == [None] and excluded:
        socs = [next((each for each in SOCS if each in spec.socs and each not in excluded), None)]
    if socs[0] and socs[0] in excluded:
        return not_checked(spec.name, socs[0], f"the case is not meant for {socs[0]}")
    readings = [read(target._replace(soc=soc)) for soc in socs]
    if len(readings) == 1:
        return readings[0]
    refused = (each for each in readings if isinstance(each, Recorded) and not checker.report(each.call).ok)
    return next(refused, readings[0])


def _lost_attributes(recorded: Recorded, cells: Cells) -> Iterator[Diagnostic]:
    """Warnings on those that seem misspelt, or are given twice."""
    spec, api = recorded.spec, recorded.spec.apis.get(recorded.call.api)
    given = {str(key): declaration(spec, str(key), api) for key in cells.attributes}
    taken = {declared.name for declared in given.values() if declared}
    known = parameters(api) if api else spec.attrs.values()
    lacking = [each.name for each in known if isinstance(each, Attribute) and each.name not in taken]
    strays = [
        key for key, declared in given.items() if not (declared or key.startswith("#") or spec.find_argument(key))
    ]
    yield from near_misses("attribute", strays, lacking)
    yield from (unused("first value of", key, "give it once") for key in repeated_keys(cells.texts, "attributes"))
