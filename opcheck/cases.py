"""The Python API for making cases. Whatever `sample` and `gen` can do, these can."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opcheck.api import Request
from opcheck.execution.case_folder import case_folders, write_case
from opcheck.execution.generate import generate
from opcheck.execution.recipe import as_options, read_recipes
from opcheck.execution.supply import Supply
from opcheck.formats.call_file import call_record
from opcheck.report.sample import sampled_records
from opcheck.sampling import search
from opcheck.sampling.request import read_request
from opcheck.spec.catalogue import SpecPaths


@dataclass(frozen=True)
class GeneratedCase:
    call: dict[str, Any]
    """As a call file holds it."""
    inputs: dict[str, Any]
    attrs: dict[str, Any]
    """Every attribute, with the defaults filled in."""
    expected: dict[str, Any]


def sample(
    op: str,
    /,
    *arguments: Any,
    count: int = 200,
    seed: int = 0,
    size: str = "medium",
    invalid: bool = False,
    soc: str | None = None,
    cann: str | None = None,
    specs: SpecPaths = None,
    **keywords: Any,
) -> list[dict[str, Any]]:
    """Distinct calls that probe a contract and a kernel, as a call file holds them. Any argument can be pinned."""
    checker, op, positional, named = Request.of(op, arguments, keywords, specs, soc, cann)
    spec, pins = read_request(checker, op, positional, named)
    found = search.sample(spec, count, seed, checker.target, invalid=invalid, size=size, pins=pins)
    return list(sampled_records(spec, found.calls))


def gen(
    op: str | Mapping[str, Any],
    /,
    *arguments: Any,
    seed: int = 0,
    ranges: Mapping[str, Sequence[float]] | None = None,
    plants: Mapping[str, str | Sequence[str]] | None = None,
    out: str | os.PathLike[str] | None = None,
    out_format: str = "npy",
    soc: str | None = None,
    cann: str | None = None,
    specs: SpecPaths = None,
    ignore: Collection[str] | str = (),
    **keywords: Any,
) -> GeneratedCase:
    """Valid inputs for a call, or for one of `sample`'s, and their reference result. `out` gets them as files."""
    checker, op, positional, named = Request.of(op, arguments, keywords, specs, soc, cann, ignore)
    supply = Supply.open(checker, op, positional, named)
    (recipe,) = read_recipes(seed, as_options(ranges), as_options(plants), [(supply.spec, supply.call)])
    folders = case_folders(Path(out), None, supply.paths, force=False) if out else []
    made = generate(checker, supply.call, recipe, supply.arrays())
    for folder in folders:
        write_case(folder, supply.spec, made, out_format)
    return GeneratedCase(
        call_record(supply.spec, made.call), made.inputs, made.attributes(supply.spec), made.execution.outputs
    )
