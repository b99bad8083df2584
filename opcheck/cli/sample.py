"""`opcheck sample`."""

from typing import Annotated

import typer

from opcheck.cli.call_words import CallWords, read_words
from opcheck.cli.case_options import Size
from opcheck.cli.options import Cann, Format, OpName, Seed, Soc, Specs


def sample(
    op: OpName,
    arguments: CallWords = None,
    count: Annotated[int, typer.Option("-n", "--count", metavar="N", help="How many calls.")] = 200,
    seed: Seed = 0,
    size: Size = "medium",
    invalid: Annotated[bool, typer.Option("--invalid", help="Give calls that each break one rule.")] = False,
    soc: Soc = None,
    cann: Cann = None,
    specs: Specs = None,
    format: Annotated[Format, typer.Option("--format", help="The calls are JSON Lines either way.")] = Format.json,
) -> None:
    """Print distinct calls that probe an operator's contract and kernel, as a call file.

    Any argument or size can be pinned. What the calls do not reach is listed on standard error.

    \b
    opcheck sample RmsNorm x=bf16 H=4096 -n 20
    """
    from opcheck.checker import Checker
    from opcheck.model.report import InvalidCall
    from opcheck.report.as_json import to_json
    from opcheck.report.as_text import print_report
    from opcheck.report.console import open_console
    from opcheck.report.sample import print_reach, sampled_records
    from opcheck.sampling import search
    from opcheck.sampling.request import read_request

    checker = Checker.open(specs, soc, cann)
    try:
        spec, pins = read_request(checker, op, *read_words(arguments))
    except InvalidCall as wrong:
        print_report(open_console(stderr=True), wrong.report)
        raise typer.Exit(1) from None
    found = search.sample(spec, count, seed, checker.target, invalid=invalid, size=size, pins=pins)
    for record in sampled_records(spec, found.calls):
        print(to_json(record))
    print_reach(open_console(stderr=True), spec.name, found, count)
