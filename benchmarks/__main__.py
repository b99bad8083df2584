"""`python -m benchmarks [NAME...]` measures opcheck beside its peers, and prints a Markdown table."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Result


def benchmark_names() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "\ndef run(" in path.read_text())


def spell(amount: float, unit: str) -> str:
    if unit == "s" and amount < 1:
        amount, unit = (amount * 1e3, "ms") if amount >= 1e-3 else (amount * 1e6, "µs")
    return f"{amount:,.0f} {unit}" if amount >= 100 else f"{amount:.3g} {unit}"


def table_row(result: Result) -> str:
    cells = (
        result.work,
        spell(result.ours, result.unit),
        result.peer,
        spell(result.theirs, result.unit),
        f"{result.ratio:.3g}",
        f"{result.limit:.3g}" + ("" if result.met else " (missed)"),
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    names = sys.argv[1:] or benchmark_names()
    if unknown := set(names) - set(benchmark_names()):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(benchmark_names())}")
    print("| work | opcheck | beside | takes | ratio | target |\n" + "| --- " * 6 + "|")
    for name in names:
        for result in import_module(f"benchmarks.{name}").run():
            print(table_row(result), flush=True)


main()
