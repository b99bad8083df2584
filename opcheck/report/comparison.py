"""A comparison as terminal text, and as JSON."""

from __future__ import annotations

import io
import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, Final

from rich.console import Console
from rich.text import Text

from opcheck.model.strict_json import json_safe
from opcheck.precision.result import Comparison, Diagnosis, HeatMap, TensorVerdict
from opcheck.report import comparison_words as words
from opcheck.report.console import printable, verdict_mark

_BAR_WIDTH: Final = 30
_SHADES: Final = "·░▒▓█"
_PLAIN_SHADES: Final = ".-+*#"


def print_comparison(console: Console, comparison: Comparison) -> None:
    for position, verdict in enumerate(comparison.verdicts):
        if position and (verdict.diagnosis or comparison.verdicts[position - 1].diagnosis):
            console.print()
        for line in _verdict_lines(console, verdict):
            console.print(line)
    if len(comparison.verdicts) > 1:
        console.print()
        console.print(marked(console, comparison.ok, words.summary(comparison)))


def as_plain_text(show: Callable[[Console], None]) -> str:
    """What `show` prints, with no colours and no wrapping, as for an assertion's message."""
    text = io.StringIO()
    show(Console(file=text, color_system=None, soft_wrap=True, force_jupyter=False, markup=False, emoji=False))
    return text.getvalue().rstrip()


def marked(console: Console, ok: bool, text: str) -> Text:
    mark = verdict_mark(console, ok), "bold green" if ok else "bold red"
    return Text.assemble(mark, " ", (printable(text).replace("\n", "\\n"), "bold"))


def _labelled(console: Console, label: str, style: str, message: str) -> Text:
    line = f"  {label}: {message}"
    text = Text(line if console.soft_wrap else textwrap.fill(line, max(console.width, 20), subsequent_indent="    "))
    text.stylize(style, 0, len(label) + 3)
    return text


def _verdict_lines(console: Console, verdict: TensorVerdict) -> Iterator[Text]:
    yield marked(console, verdict.ok, words.headline(verdict))
    for criterion, row in zip(verdict.criteria, _aligned([*map(words.criterion_row, verdict.criteria)]), strict=True):
        yield Text(row, "dim") if criterion.ok else Text(f"  ! {row.lstrip()}", "red")
    if not verdict.ok and (thresholds := words.thresholds(verdict)):
        yield Text(f"    with {thresholds}", "dim")
    for note in words.notes(verdict):
        yield _labelled(console, "note", "cyan", note)
    if verdict.diagnosis:
        yield from _diagnosis_lines(console, verdict.diagnosis)


def _diagnosis_lines(console: Console, diagnosis: Diagnosis) -> Iterator[Text]:
    shades = _PLAIN_SHADES if console.options.ascii_only else _SHADES
    if diagnosis.patterns:
        yield Text()
    for pattern in diagnosis.patterns:
        yield _labelled(console, f"pattern[{pattern.kind}]", "bold yellow", pattern.message)
    if diagnosis.worst:
        yield Text("\n  Worst elements", "bold")
        yield from map(Text, _aligned([words.WORST_HEADINGS, *words.worst_rows(diagnosis)]))
    yield Text("\n  Absolute errors", "bold")
    most = max(diagnosis.histogram.values())
    bars = [
        (label, f"{count:,}", shades[-1] * math.ceil(_BAR_WIDTH * count / most))
        for label, count in diagnosis.histogram.items()
    ]
    yield from map(Text, _aligned(bars))
    if diagnosis.wrong:
        yield Text.assemble(("\n  Where", "bold"), (f" ({words.map_caption(diagnosis.heat_map)})", "dim"))
        yield from _map_lines(diagnosis.heat_map, shades)


def _map_lines(heat_map: HeatMap, shades: str) -> Iterator[Text]:
    margin, width = 4 + len(str(heat_map.rows - 1)), len(heat_map.shares[0])
    ruler = "".join(str(cell * heat_map.cell_columns).ljust(16) for cell in range(0, width, 16))
    yield Text(" " * (margin + 1) + ruler.rstrip(), "dim")
    for row, shares in enumerate(heat_map.shares):
        cells = [(shades[math.ceil(4 * share)], "red" if share else "dim") for share in shares]
        yield Text.assemble((f"{row * heat_map.cell_rows:>{margin}} ", "dim"), *cells)
    yield Text("    wrong: {} none, up to {} 25% {} 50% {} 75% {} 100%".format(*shades), "dim")


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    """Strict JSON data: NaN, infinities and complex numbers are strings."""
    tensors = {}
    for verdict in comparison.verdicts:
        sides = {"actual": verdict.actual, "expected": verdict.expected}
        tensors[verdict.name] = {
            "ok": verdict.ok,
            **{name: side and {"dtype": side.dtype, "shape": side.shape} for name, side in sides.items()},
            "standard": verdict.standard,
            "thresholds": dict(verdict.thresholds),
            "criteria": [asdict(criterion) for criterion in verdict.criteria],
            "margin": verdict.margin,
            "unwritten": verdict.unwritten,
            "problem": verdict.problem,
            "notes": verdict.notes,
            "diagnosis": verdict.diagnosis and asdict(verdict.diagnosis),
        }
    return {"ok": comparison.ok, "tensors": json_safe(tensors)}
