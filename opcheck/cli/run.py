"""`opcheck run`."""

from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.options import Cann, Force, Ignore, Soc, Specs, given_path


def run(
    script: Annotated[str, typer.Argument(metavar="SCRIPT", help="The program; with -m, a module.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARGS]...", help="The program's own.")] = None,
    is_module: Annotated[bool, typer.Option("-m", help="Run a module, as python -m does.")] = False,
    soc: Soc = None,
    cann: Cann = None,
    specs: Specs = None,
    ignore: Ignore = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Make warnings fail, and wrong calls that the program catches.")
    ] = False,
    shapes_only: Annotated[bool, typer.Option("--shapes-only", help="Let large tensors hold no values.")] = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Go on after a wrong call, so that one run shows every fault.")
    ] = False,
    report: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE", parser=given_path, help="Write each verdict, as JSON Lines."),
    ] = None,
    calls: Annotated[
        Path | None,
        typer.Option("--calls", metavar="FILE", parser=given_path, help="Write the distinct calls as a call file."),
    ] = None,
    force: Force = False,
) -> None:
    """Run an Ascend PyTorch program on the CPU, and judge every call that it makes.

    The program gets a stand-in for torch_npu and the npu device. With no chip named, that is an A2.
    Options go before SCRIPT; what follows it is the program's.
    """
    from opcheck.checker import Checker
    from opcheck.report.console import open_console
    from opcheck.report.run import print_findings
    from opcheck.running.launch import program_words, run_program
    from opcheck.running.settings import RULES

    checker = Checker.open(specs, soc, cann, ignore, strict)
    words = program_words(script, arguments or (), is_module=is_module)
    rules_of_specs = tuple(rule for rule in checker.ignore if rule not in RULES)
    checker._replace(ignore=rules_of_specs).require_known_rules()
    files = None
    if report or calls:
        from opcheck.report.run_files import RunFiles  # imports NumPy

        files = RunFiles(report, calls, [Path(words[0]), *checker.catalogue.own_files()], force)
    findings = run_program(words, checker, shapes_only=shapes_only, keep_going=keep_going, wants_calls=bool(calls))
    print_findings(open_console(stderr=True), findings, checker, shapes_only=shapes_only)
    if files:
        files.write(findings)
    raise typer.Exit(findings.status)
