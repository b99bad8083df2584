"""The catalogue as a list."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Final

from rich.console import Console
from rich.text import Text

from opcheck.model.words import quoted
from opcheck.report.console import print_wrapped, printable
from opcheck.spec.index import Listing

_WIDEST_COLUMN: Final = 29
"""On a terminal, a name that needs more stands above its summary. In a pipe, each operator keeps to one line."""


def listing_data(entries: Sequence[Listing]) -> dict[str, Any]:
    keys = ("name", "family", "summary", "aliases", "socs", "file")
    return {"operators": [{key: getattr(entry, key) for key in keys} for entry in entries]}


def print_listing(console: Console, entries: Sequence[Listing], word: str) -> None:
    if not entries:
        console.print(f"no operator matches {quoted(word)}" if word else "no operator runs on that target")
    longest = max((len(printable(entry.name)) for entry in entries), default=0)
    column = longest + 2 if console.soft_wrap else min(longest + 2, _WIDEST_COLUMN)
    by_family = groupby(sorted(entries, key=lambda entry: entry.family), lambda entry: entry.family)
    for number, (family, members) in enumerate(by_family):
        if number:
            console.print()
        console.print(Text(printable(family), "bold"))
        for entry in members:
            name, summary = Text(printable(entry.name), "cyan"), Text(printable(entry.summary))
            if len(name) + 2 <= column:
                name.pad_right(column - len(name))
                print_wrapped(console, name + summary, indent=2, hang=column)
            else:
                print_wrapped(console, name, indent=2)
                print_wrapped(console, summary, indent=2 + column)
