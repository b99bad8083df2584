"""`opcheck sweep`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.call_words import CallWords, read_words
from opcheck.cli.options import Cann, Format, FormatOption, Ignore, OptionalOpName, Soc, Specs, Strict, given_path
from opcheck.model.errors import InputError

_PROGRESS_EVERY = 256


def sweep(
    op: OptionalOpName = None,
    arguments: CallWords = None,
    over: Annotated[
        list[str] | None,
        typer.Option(
            "--over",
            metavar="NAME=VALUES",
            help="The values of a name, an argument, soc or cann: TP=1,2,4 or S=128..512..128. Repeatable.",
        ),
    ] = None,
    calls: Annotated[
        Path | None,
        typer.Option("--calls", metavar="FILE", parser=given_path, help="A call file, which may also stand for OP."),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option("--config", metavar="FILE", parser=given_path, help="Take names from a model's config.json."),
    ] = None,
    soc: Soc = None,
    cann: Cann = None,
    ignore: Ignore = None,
    strict: Strict = False,
    full: Annotated[bool, typer.Option("--full", help="Fail unless some valid combination is fully checked.")] = False,
    specs: Specs = None,
    format: FormatOption = Format.text,
) -> None:
    """Find the sizes, dtypes, chips and releases for which calls are valid.

    It takes one call or a call file, with names in place of sizes, dtypes and numbers. The status is 0 if some
    combination is valid.

    \b
    opcheck sweep RmsNorm x=4x4096/TP:DT gamma=4096/TP:DT --over TP=1,2,3 --over DT=f16,bf16
    opcheck sweep layer.yaml --config config.json --over TP=1,2,4,8 --over soc=A2,A3
    """
    from opcheck.checker import Checker
    from opcheck.report.console import open_console
    from opcheck.report.progress import progress_bar
    from opcheck.report.sweep import print_grid, write_reports
    from opcheck.sweeping.axes import parse_axes
    from opcheck.sweeping.grid import VerdictGrid
    from opcheck.sweeping.model_config import ModelConfig, read_config
    from opcheck.sweeping.run import Combination, Sweep
    from opcheck.sweeping.written import written_calls

    if bool(op) == bool(calls):
        raise InputError("give either an operator and its arguments, or a call file")
    axes, checker = parse_axes(over or ()), Checker.open(specs, soc, cann, ignore, strict)
    written = written_calls(checker, calls or str(op), *read_words(arguments))
    run = Sweep(written, axes, read_config(config) if config else ModelConfig(), checker)
    grid, ok = VerdictGrid(run), False
    with progress_bar("sweeping", beside_output=format is Format.json) as progress:

        def combinations() -> Iterator[Combination]:
            nonlocal ok
            for count, combination in enumerate(run):
                ok = ok or (combination.standing == "valid" if full else combination.ok)
                if count % _PROGRESS_EVERY == 0:
                    progress(count, len(run))
                yield combination

        if format is Format.json:
            write_reports(run, combinations(), sys.stdout)
        else:
            for combination in combinations():
                grid.add(combination)
    if format is Format.text:
        print_grid(open_console(), grid, ok)
    if not ok:
        raise typer.Exit(1)
