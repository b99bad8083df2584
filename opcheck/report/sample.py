"""What a sample did and did not reach."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

from opcheck.model.words import counted
from opcheck.report.console import print_wrapped, printable
from opcheck.sample.search import Sample


def print_reach(console: Console, op: str, sample: Sample, asked: int) -> None:
    short = f" (no more were found, of the {asked:,} asked for)" if len(sample.calls) < asked else ""
    reach = "; not reached:" if sample.unreached else ", which reach every part of the spec"
    print_wrapped(console, Text(printable(f"{counted(len(sample.calls), 'call')} of {op}{short}{reach}")))
    for goal in sample.unreached:
        print_wrapped(console, Text(printable(goal)), indent=2, hang=2)
