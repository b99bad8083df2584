"""`opcheck gen`."""

from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.call_words import CallWords, read_words, split_word
from opcheck.cli.case_options import Plants, Ranges
from opcheck.cli.options import (
    Cann,
    FileFormat,
    FileFormatOption,
    Force,
    Format,
    FormatOption,
    Ignore,
    OptionalOpName,
    Seed,
    Soc,
    Specs,
    Strict,
)
from opcheck.model.errors import InputError


def gen(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Gets inputs/, expected/ and call.json.")],
    op: OptionalOpName = None,
    arguments: CallWords = None,
    calls: Annotated[
        Path | None, typer.Option("--calls", metavar="FILE", help="Make a folder for each call of a call file.")
    ] = None,
    seed: Seed = 0,
    ranges: Ranges = None,
    plants: Plants = None,
    file_format: FileFormatOption = FileFormat.npy,
    force: Force = False,
    soc: Soc = None,
    cann: Cann = None,
    ignore: Ignore = None,
    strict: Strict = False,
    specs: Specs = None,
    format: FormatOption = Format.text,
) -> None:
    """Write valid random inputs for a call, and their reference outputs.

    Required inputs that the given ones determine may be left out.

    \b
    opcheck gen RmsNorm x=4x4096:bf16 gamma=4096:bf16 --out case
    """
    from opcheck.checker import Checker
    from opcheck.execution.supply import Supply
    from opcheck.execution.workflows import generate_and_save
    from opcheck.formats.calls import read_calls
    from opcheck.report.as_json import report_data, to_json
    from opcheck.report.as_text import print_case
    from opcheck.report.console import open_console
    from opcheck.report.progress import progress_bar

    checker = Checker.open(specs, soc, cann, ignore, strict)
    if op and not calls:
        checker.require_known_rules(op)
        supply = Supply.open(checker, op, *read_words(arguments))
        labels, chosen, read = [""], [supply.call], supply.paths
        given = supply.arrays()
    elif calls and not op:
        listed = list(read_calls(calls, checker))
        labels, chosen, read = [label for label, _ in listed], [call for _, call in listed], [calls]
        given = {}
    else:
        raise InputError("give either an operator and its arguments, or --calls FILE")
    cases = generate_and_save(
        checker,
        chosen,
        labels if calls else None,
        out=out,
        file_format=file_format.value,
        seed=seed,
        ranges=map(split_word, ranges or ()),
        plants=map(split_word, plants or ()),
        progress=progress_bar,
        read=read,
        given=given,
        force=force,
    )
    is_ok = True
    for label, case in zip(labels, cases, strict=True):
        report, written = case.report, case.written
        is_ok = is_ok and report.ok
        if format is Format.json:
            print(to_json(({"id": label} if calls else {}) | report_data(report) | {"files": list(map(str, written))}))
        else:
            print_case(open_console(), report, written, label)
    if not is_ok:
        raise typer.Exit(1)
