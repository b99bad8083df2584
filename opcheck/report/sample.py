"""A sample's calls, and what they did and did not reach."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import Console
from rich.text import Text

from opcheck.formats.call_file import call_record
from opcheck.model.words import counted
from opcheck.report.console import print_wrapped, printable
from opcheck.sampling.search import Sample, Sampled
from opcheck.spec.contract import Spec


def print_reach(console: Console, op: str, sample: Sample, asked: int) -> None:
    short = f" (no more were found, of the {asked:,} asked for)" if len(sample.calls) < asked else ""
    reach = "; not reached:" if sample.unreached else ", which reach every part of the spec"
    print_wrapped(console, Text(printable(f"{counted(len(sample.calls), 'call')} of {op}{short}{reach}")))
    for goal in sample.unreached:
        print_wrapped(console, Text(printable(goal)), indent=2, hang=2)


def sampled_records(spec: Spec, calls: Iterable[Sampled]) -> Iterator[dict[str, Any]]:
    """As a call file holds them."""
    for number, (call, breaks) in enumerate(calls, 1):
        rule, _, argument = breaks.partition(": ")
        record = {"id": f"{spec.name}-{'invalid-' if rule else ''}{number:04}", **call_record(spec, call)}
        yield record | {key: value for key, value in (("breaks", rule), ("in", argument)) if value}
