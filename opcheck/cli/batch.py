"""`opcheck batch`."""

import json
from pathlib import Path

import typer

from opcheck.cli.options import Format, FormatOption, Specs


def batch(files: list[Path], specs: Specs = None, format: FormatOption = Format.text) -> None:
    """Judge every call in call files."""
    from opcheck.check.binding import make_call
    from opcheck.check.verdict import check
    from opcheck.model.errors import InputError
    from opcheck.model.report import Diagnostic, Report
    from opcheck.report.as_json import report_data, to_json
    from opcheck.spec.catalogue import open_catalogue

    catalogue, ok = open_catalogue(specs), True
    for file in files:
        for number, line in enumerate(file.read_text().splitlines(), 1):
            row = json.loads(line)
            try:
                spec = catalogue.find(row["op"])
                arguments = row.get("inputs", {}) | row.get("attrs", {})
                report = check(spec, make_call(spec, arguments, name=row["op"], soc=row.get("soc")))
            except InputError as error:
                report = Report(row["op"], None, "none", (Diagnostic("error", "unknown-op", (), str(error)),))
            ok &= report.ok
            print(to_json({"id": row.get("id", number)} | report_data(report)))
    if not ok:
        raise typer.Exit(1)
