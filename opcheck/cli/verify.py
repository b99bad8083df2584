"""`opcheck verify`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli import case_options as cases
from opcheck.cli.call_words import CallWords, finish, read_words, split_word
from opcheck.cli.options import (
    Cann,
    FileFormat,
    FileFormatOption,
    Force,
    Format,
    Ignore,
    OptionalOpName,
    Seed,
    Soc,
    Specs,
)
from opcheck.cli.precision_options import HtmlFile, with_settings
from opcheck.model.errors import InputError
from opcheck.precision.settings import Settings


class ReportFormat(str, Enum):
    text = "text"
    json = "json"
    junit = "junit"


@with_settings
def verify(
    op: OptionalOpName = None,
    arguments: CallWords = None,
    kernel: Annotated[
        str | None, typer.Option("--kernel", metavar="FILE.py:FUNCTION", help="A Python function to run.")
    ] = None,
    command: Annotated[
        str | None, typer.Option("--command", metavar="LINE", help="A command that reads {case} and writes to {out}.")
    ] = None,
    device: Annotated[
        str | None, typer.Option("--device", metavar="cpu|npu", help="Give the function PyTorch tensors there.")
    ] = None,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="SECONDS", min=0, help="For each run of a command.")
    ] = 600,
    only: Annotated[
        list[str] | None, typer.Option("--output", metavar="NAME", help="Judge only this output. Repeatable.")
    ] = None,
    count: Annotated[
        int | None, typer.Option("-n", "--count", metavar="N", min=1, help="How many cases: 50, or 1 of a whole call.")
    ] = None,
    seed: Seed = 0,
    size: cases.Size = "medium",
    calls: Annotated[Path | None, typer.Option("--calls", metavar="FILE", help="Run the calls of a call file.")] = None,
    ranges: cases.Ranges = None,
    plants: cases.Plants = None,
    shrink: Annotated[bool, typer.Option("--shrink/--no-shrink", help="Look for a smaller call that fails.")] = True,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Keeps a failing case.")] = Path("opcheck-failures"),
    file_format: FileFormatOption = FileFormat.npy,
    soc: Soc = None,
    cann: Cann = None,
    ignore: Ignore = None,
    specs: Specs = None,
    *,
    settings: Settings,
    html: HtmlFile = None,
    force: Force = False,
    format: Annotated[ReportFormat, typer.Option("--format", help="Print for people or programs.")] = ReportFormat.text,
) -> None:
    """Run your kernel on many cases, and shrink one that fails.

    A whole call, or the folder of a case, is run as it is. What a call leaves out is sampled.

    \b
    opcheck verify RmsNorm x=bf16 --kernel kernel.py:rms_norm
    opcheck verify RmsNorm --command 'build/run_case {case} {out}' --out-format bin
    """
    from opcheck.checker import Checker
    from opcheck.model.report import InvalidCall
    from opcheck.report.as_json import to_json
    from opcheck.report.console import open_console
    from opcheck.report.progress import progress_bar
    from opcheck.report.verification import VerificationReport
    from opcheck.tensors.atomic import check_replaceable, write_text
    from opcheck.verification.kernels import CommandKernel, FunctionKernel, UserKernel
    from opcheck.verification.plan import Choices, plan_for_call, plan_for_file
    from opcheck.verification.session import run_cases, with_failure_kept
    from opcheck.verification.trial import Bench

    if bool(kernel) == bool(command) or (device and command):
        raise InputError("give either --kernel FILE.py:FUNCTION, perhaps with --device, or --command LINE")
    if not (op or calls) or (calls and arguments):
        raise InputError("give an operator and any of its arguments, the folder of a case, or --calls FILE")
    checker = Checker.open(specs, soc, cann, ignore)
    if html:
        check_replaceable(html, [*checker.catalogue.own_files(), *([calls] if calls else [])], force)
    runner: UserKernel = (
        FunctionKernel(kernel, device) if kernel else CommandKernel(str(command), file_format.value, timeout)
    )
    choices = Choices(count, seed, size, [*map(split_word, ranges or ())], [*map(split_word, plants or ())])
    try:
        if calls:
            plan = plan_for_file(checker, op, calls, choices)
        else:
            plan = plan_for_call(checker, runner, str(op), *read_words(arguments), choices)
    except InvalidCall as invalid:
        return finish(invalid.report, Format.json if format is ReportFormat.json else Format.text)

    bench = Bench(checker, runner, settings, plan.outputs_named(checker, only or ()))
    with progress_bar("verifying") as advance:
        found = run_cases(bench, plan, advance)
    with progress_bar("shrinking") as advance:
        found = with_failure_kept(
            bench, plan, found, out=out, file_format=file_format.value, shrinks=shrink, advance=advance
        )

    report = VerificationReport(found, checker)
    if format is ReportFormat.text:
        report.print(open_console())
    else:
        print(to_json(report.json()) if format is ReportFormat.json else report.junit().rstrip())
    if html:
        write_text(html, report.html(), force=force)
    if found.failed:
        raise typer.Exit(1)
    return None
