"""`opcheck batch`."""

import os
import sys
from collections import deque
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.options import Cann, Force, Full, Ignore, Soc, Specs, Strict, given_path

_MOST_WORKERS_ON_WINDOWS = 61


class BatchFormat(str, Enum):
    text = "text"
    json = "json"
    junit = "junit"


def batch(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The files to read; - is standard input.")],
    soc: Soc = None,
    cann: Cann = None,
    ignore: Ignore = None,
    strict: Strict = False,
    full: Full = False,
    specs: Specs = None,
    format: Annotated[
        BatchFormat, typer.Option("--format", help="A summary, one JSON report a line, or JUnit XML.")
    ] = BatchFormat.text,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", parser=given_path, help="Write the summary as a page.")
    ] = None,
    force: Force = False,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=0, metavar="N", help="Judge in N processes; 0 is one for each core.")
    ] = 1,
    shard: Annotated[str, typer.Option("--shard", metavar="I/N", help="Judge only part I of N.")] = "1/1",
) -> None:
    """Judge every call in call files, profiles, test-case files and error logs.

    The format is recognised from the content: JSON Lines, JSON or YAML calls; kernel_details.csv or op_summary_*.csv;
    msprobe's dump.json; msOpST, ATK or TTK cases; a log with a CANN error.
    --soc and --cann are for calls that name none.
    """
    from opcheck.batch.run import Batch, Shard
    from opcheck.batch.summary import Summary
    from opcheck.checker import Checker
    from opcheck.model.errors import InputError
    from opcheck.report.batch import print_summary, summary_page
    from opcheck.report.batch_streams import write_json_lines, write_junit
    from opcheck.report.console import open_console, printable
    from opcheck.report.progress import progress_bar
    from opcheck.tensors.atomic import check_replaceable, write_text

    checker, part = Checker.open(specs, soc, cann, ignore, strict), Shard.parse(shard)
    if html:
        check_replaceable(html, [*map(Path, files), *checker.catalogue.own_files()], force)
    summary = Summary(strict=strict, full=full, is_shard=part.parts > 1)
    with progress_bar("checking", beside_output=format is BatchFormat.json) as progress:
        run = Batch(files, checker, jobs=worker_count(jobs), shard=part, progress=progress)
        outcomes = map(summary.add, run)
        if format is BatchFormat.json:
            write_json_lines(outcomes, sys.stdout)
        elif format is BatchFormat.junit:
            write_junit(outcomes, run.refusals, sys.stdout, checker)
        else:
            deque(outcomes, maxlen=0)  # only the summary is wanted
    is_worth_a_summary = summary.totals or not run.refusals
    if format is BatchFormat.text and is_worth_a_summary:
        print_summary(open_console(), summary, checker)
    if html and is_worth_a_summary:
        write_text(html, summary_page(summary, files, run.refusals, checker), force=force)
    if format is not BatchFormat.text:
        for shortfall in summary.shortfalls():
            print(f"error: {printable(shortfall)}", file=sys.stderr)
    if run.refusals:
        raise InputError("\nerror: ".join(map(printable, run.refusals)))
    if not summary.ok:
        raise typer.Exit(1)


def worker_count(jobs: int) -> int:
    """As many as `--jobs` asks for, short of swamping the machine or passing what Python allows on it."""
    cores = os.cpu_count() or 1
    workers = min(jobs or cores, 4 * cores)
    return min(workers, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else workers
