"""`opcheck exec`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opcheck.cli.call_words import CallWords, finish, read_words
from opcheck.cli.options import (
    Cann,
    FileFormat,
    FileFormatOption,
    Force,
    Format,
    FormatOption,
    Ignore,
    OpName,
    Soc,
    Specs,
    Strict,
)
from opcheck.cli.precision_options import HtmlFile, with_settings
from opcheck.precision.settings import Settings

if TYPE_CHECKING:
    from opcheck.model.report import Report
    from opcheck.precision.result import Comparison


@with_settings
def execute(
    op: OpName,
    arguments: CallWords = None,
    inputs: Annotated[
        Path | None,
        typer.Option("--inputs", metavar="PATH", help="A folder or archive with tensors named after the inputs."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Write each output here.")] = None,
    file_format: FileFormatOption = FileFormat.npy,
    compare: Annotated[
        list[str] | None,
        typer.Option("--compare", metavar="NAME=FILE|DIR", help="Judge a kernel's outputs against the result."),
    ] = None,
    force: Force = False,
    soc: Soc = None,
    cann: Cann = None,
    ignore: Ignore = None,
    strict: Strict = False,
    specs: Specs = None,
    *,
    settings: Settings,
    html: HtmlFile = None,
    format: FormatOption = Format.text,
) -> None:
    """Judge a call from tensor files, and compute its reference result.

    A tensor is x.npy, x.npy:bfloat16, x.bin:2x32:f16 or in.npz:x. In a multi-rank call, {rank} in a path stands for
    each rank. The folder of a case from `gen` may stand for OP.

    \b
    opcheck exec RmsNorm x=x.npy gamma=gamma.npy --out golden
    opcheck exec case --compare result
    """
    from opcheck.checker import Checker
    from opcheck.execution.stored_inputs import locate_case
    from opcheck.execution.supply import Supply
    from opcheck.execution.workflows import execute_and_save
    from opcheck.model.errors import InputError
    from opcheck.report.comparison_html import write_comparison_page
    from opcheck.report.progress import progress_bar
    from opcheck.tensors.atomic import check_replaceable, check_writable

    checker = Checker.open(specs, soc, cann, ignore, strict)
    op, inputs = locate_case(checker, op, inputs, has_arguments=bool(arguments))
    checker.require_known_rules(op)
    if not compare and (html or settings != Settings()):
        raise InputError("--standard, the thresholds and --html go with --compare")
    if out:
        check_writable(out)
    if html:
        check_replaceable(html, checker.catalogue.own_files(), force)
    supply = Supply.open(checker, op, *read_words(arguments), inputs=inputs)
    saved = execute_and_save(
        checker,
        supply,
        out=out,
        file_format=file_format.value,
        compare=compare or (),
        settings=settings,
        progress=progress_bar,
        force=force,
    )
    if not saved.report.ok:
        return finish(saved.report, format)
    if html and saved.comparison:
        write_comparison_page(html, saved.comparison, [*saved.read, *saved.written], force)
    return _show(saved.report, saved.written, saved.comparison, format)


def _show(report: "Report", written: Sequence[Path], comparison: "Comparison | None", format: Format) -> None:
    from opcheck.report.as_json import report_data, to_json
    from opcheck.report.as_text import print_report, print_written
    from opcheck.report.comparison import comparison_json, print_comparison
    from opcheck.report.console import open_console

    is_ok = comparison is None or comparison.ok
    if format is Format.json:
        compared = {"comparison": comparison_json(comparison)} if comparison else {}
        print(to_json(report_data(report) | {"ok": is_ok, "files": list(map(str, written))} | compared))
    else:
        console = open_console()
        print_report(console, report)
        if written or not comparison:
            print_written(console, written)
        if comparison:
            console.print()
            print_comparison(console, comparison)
    if not is_ok:
        raise typer.Exit(1)
