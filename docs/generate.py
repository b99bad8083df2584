"""Writes the docs that come from the code. `make docs` runs it, and a test checks that they are current."""

from __future__ import annotations

import io
import os
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from opcheck.model.target import NEWEST, RELEASES, Target, spell_releases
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

PICTURED = "run --keep-going --soc A2 examples/models/port.py"
COLUMNS = 104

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


def run_picture() -> str:
    """What the command really prints, in the colours that a terminal would show."""
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(COLUMNS), "PYTHONUTF8": "1"}
    environment.pop("NO_COLOR", None)
    command = [sys.executable, "-m", "opcheck", *PICTURED.split()]
    done = subprocess.run(command, cwd=DOCS.parent, env=environment, capture_output=True, encoding="utf-8", check=False)
    printed = (done.stdout + done.stderr).replace(os.sep, "/")
    console = Console(
        file=io.StringIO(), width=COLUMNS, record=True, legacy_windows=False, force_terminal=True, highlight=False
    )
    console.print(Text.assemble(("$ ", "dim"), f"opcheck {PICTURED}\n"), Text.from_ansi(printed), sep="")
    return console.export_svg(title="", theme=MONOKAI, code_format=SVG, unique_id="run")


def generated() -> dict[Path, str]:
    return {DOCS / "operators.md": operators_page(), DOCS / "run.svg": run_picture()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
