"""Writes the docs that come from the code. `make docs` runs it, and a test checks that they are current."""

from __future__ import annotations

import io
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

import opcheck
from opcheck.model.target import NEWEST, RELEASES, Target, spell_releases
from opcheck.report.as_text import print_report
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.contract import Spec

DOCS = Path(__file__).parent
CHIPS = {"ascend910b": "A2", "ascend910_93": "A3", "ascend950": "950", "ascend310p": "310P"}

OPERATORS_HEAD = """\
# Operators

`opcheck show OP` gives an operator's contract, its other names, and the sources that it describes.
The column CANN has the releases whose sources a spec was compared with.
On a chip in parentheses, the operator runs but its spec does not give a full verdict.
`make docs` writes this page from the specs.
"""

# Three slips: a value that is shorter than the key, lengths that stop short, and no mask for a causal mode.
PICTURED = [
    "query=1536x32x128:bf16 key=1536x8x128:bf16 value=1024x8x128:bf16",
    "actual_seq_lengths=[900,1024,1500] actual_seq_lengths_kv=[900,1024,1536]",
    "num_heads=32 num_key_value_heads=8 input_layout=TND sparse_mode=3",
]

# Rich's own template loads a font from the web.
SVG = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def operators_page() -> str:
    catalogue = Catalogue()
    lines = [OPERATORS_HEAD]
    for family in sorted({entry.family for entry in catalogue.entries()}):
        lines += [f"## {family}", "| operator | does | chips | CANN | rules |", "| --- | --- | --- | --- | --- |"]
        for entry in (entry for entry in catalogue.entries() if entry.family == family):
            spec = catalogue.find(entry.name)
            link = f"[{spec.name}](../specs/{family}/{Path(entry.file).name})"
            summary = spec.summary.replace("*", r"\*").replace("|", r"\|")
            lines.append(f"| {link} | {summary} | {_chips(spec)} | {', '.join(spec.releases)} | {len(spec.rules)} |")
        lines.append("")
    return "\n".join(lines)


def _chips(spec: Spec) -> str:
    def spelled(soc: str) -> str:
        having = spec.soc_guards[soc].releases if soc in spec.soc_guards else ()
        gaps = spec.at(Target(soc, max(having, key=RELEASES.index, default=NEWEST))).unchecked
        chip = f"({CHIPS[soc]})" if any(not gap.when for gap in gaps) else CHIPS[soc]
        return f"{chip} in {spell_releases(having)}" if having else chip

    return "; ".join(map(spelled, spec.socs)) if spec.soc_guards else ", ".join(map(spelled, spec.socs))


def report_picture() -> str:
    console = Console(file=io.StringIO(), width=80, record=True, force_terminal=True, markup=False, highlight=False)
    command = " \\\n    ".join(["opcheck infer FusedInferAttentionScore --soc A2", *PICTURED])
    console.print(Text.assemble(("$ ", "dim"), command, "\n"))
    arguments = dict(word.split("=") for word in " ".join(PICTURED).split())
    print_report(console, opcheck.infer("FusedInferAttentionScore", arguments, soc="A2"))
    return console.export_svg(title="", theme=MONOKAI, code_format=SVG, unique_id="report")


def generated() -> dict[Path, str]:
    return {DOCS / "operators.md": operators_page(), DOCS / "report.svg": report_picture()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
