"""`opcheck import`: specs from CANN's registrations."""

import json
from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.options import Format, FormatOption


def import_specs(paths: Annotated[list[Path], typer.Argument()], format: FormatOption = Format.text) -> None:
    """Turn CANN's C++ registrations into specs."""
    from opcheck.sources.cann.scan import read_registrations

    registrations = [op for path in paths for op in read_registrations(path)]
    for op in registrations:
        print(json.dumps(op.to_json()))
    if any(op.unread for op in registrations):
        raise typer.Exit(1)
