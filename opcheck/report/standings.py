"""The table of how many calls were valid, invalid and so on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Final

from rich.console import Console
from rich.text import Text

from opcheck.batch.summary import Standing
from opcheck.report.console import printable

_HEADINGS: Final = {"partly checked": "partly", "not checked": "unchecked"}
_STYLES: Final = {"valid": "green", "invalid": "bold red", "unreadable": "bold red"}
_NAME_WIDTH: Final = 44


def print_table(
    console: Console,
    counted_rows: Sequence[tuple[str, Counter[Standing]]],
    columns: Sequence[Standing],
    title: str = "operator",
) -> None:
    rows = [(printable(op or "(none)"), counts) for op, counts in counted_rows]
    if not rows:
        return
    totals = sum((counts for _, counts in rows), Counter[Standing]())
    headings = [_HEADINGS.get(column, column) for column in columns]
    widths = [max(len(text), len(f"{totals[each]:,}")) + 2 for text, each in zip(headings, columns, strict=True)]
    name_width = max(len(title), *(len(op) for op, _ in rows if len(op) <= _NAME_WIDTH), 0)
    header = "".join(f"{text:>{width}}" for text, width in zip(headings, widths, strict=True))
    console.print(Text(f"{title:{name_width}}{header}", "bold"), soft_wrap=True)
    for op, counts in rows:
        cells = [
            (f"{counts[column]:>{width},}", _STYLES.get(column, "")) if counts[column] else (f"{'-':>{width}}", "dim")
            for column, width in zip(columns, widths, strict=True)
        ]
        console.print(Text.assemble(f"{op:{name_width}}", *cells), soft_wrap=True)
    console.print()
