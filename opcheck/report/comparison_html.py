"""A comparison as one self-contained page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from opcheck.precision.result import Comparison, Diagnosis, HeatMap, TensorVerdict
from opcheck.report import comparison_words as words
from opcheck.report.html import Html, page, table, tag
from opcheck.tensors.atomic import write_text
from opcheck.tensors.manifest import MANIFEST

STYLE: Final = """
.pattern { border-left: 4px solid #d4a72c; background: #d4a72c22; padding: .4rem .8rem; }
.bar { height: .8rem; min-width: 1px; background: var(--dim); }
.map { display: grid; gap: 1px; font-size: .7rem; line-height: 1.1rem; color: var(--dim); white-space: nowrap; }
.map i { background: #8882; } .map b { background: var(--bad); } .map .row { text-align: right; padding-right: .4rem; }
"""


def write_comparison_page(path: Path, comparison: Comparison, tensors: Sequence[Path], force: bool) -> None:
    """It never replaces one of the `tensors`, or the dtypes.json beside one."""
    title = words.summary(comparison)
    text = page(f"opcheck: {title}", tag("h1", mark(comparison.ok), " ", title), *sections(comparison), style=STYLE)
    write_text(path, text, [*tensors, *(each.with_name(MANIFEST) for each in tensors)], force)


def sections(comparison: Comparison) -> list[Html]:
    return [tag("section", *_verdict(verdict)) for verdict in comparison.verdicts]


def mark(ok: bool) -> Html:
    return tag("span", "✓" if ok else "✗", class_="ok" if ok else "bad")


def _verdict(verdict: TensorVerdict) -> Iterator[Html]:
    yield tag("h2", mark(verdict.ok), " ", words.headline(verdict))
    for pattern in verdict.diagnosis.patterns if verdict.diagnosis else ():
        yield tag("p", tag("strong", f"{pattern.kind}: "), pattern.message, class_="pattern")
    if verdict.criteria:
        rows = [(mark(criterion.ok), *words.criterion_row(criterion)) for criterion in verdict.criteria]
        yield table(("", "criterion", "value", "limit"), rows)
    if thresholds := words.thresholds(verdict):
        yield tag("p", f"With {thresholds}.", class_="dim")
    for note in words.notes(verdict):
        yield tag("p", f"Note: {note}.")
    if verdict.diagnosis:
        yield from _diagnosis(verdict.diagnosis)


def _diagnosis(diagnosis: Diagnosis) -> Iterator[Html]:
    if diagnosis.wrong:
        yield tag("h3", "Where ", tag("span", f"({words.map_caption(diagnosis.heat_map)})", class_="dim"))
        yield _heat_map(diagnosis.heat_map)
        yield tag("h3", "Worst elements")
        yield table(words.WORST_HEADINGS, words.worst_rows(diagnosis))
    most = max(diagnosis.histogram.values())
    bars = [
        (label, f"{count:,}", tag("div", class_="bar", style=f"width: {16 * count / most:.2f}rem"))
        for label, count in diagnosis.histogram.items()
    ]
    yield tag("h3", "Absolute errors")
    yield table(("error", "elements", ""), bars)


def _heat_map(heat_map: HeatMap) -> Html:
    width = len(heat_map.shares[0])
    cells = [tag("span"), *(tag("span", "" if cell % 8 else cell * heat_map.cell_columns) for cell in range(width))]
    for row, shares in enumerate(heat_map.shares):
        cells.append(tag("span", row * heat_map.cell_rows, class_="row"))
        for column, share in enumerate(shares):
            title = f"from row {row * heat_map.cell_rows}, column {column * heat_map.cell_columns}: {share:.1%} wrong"
            cells.append(tag("b", title=title, style=f"opacity: {0.3 + 0.7 * share:.2f}") if share else tag("i"))
    columns = f"grid-template-columns: max-content repeat({width}, minmax(0, 1.1rem))"
    return tag("div", *cells, class_="map", style=columns, role="img", aria_label="Heat map of the wrong elements")
