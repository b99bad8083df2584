"""`opcheck import`: specs from CANN's registrations."""

import json
from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.options import Format, given_path
from opcheck.model.errors import InputError


def import_specs(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", parser=given_path, help="OpDef or REG_OP sources, msOpGen's JSON, or folders to search."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="DIR",
            parser=given_path,
            help="Write a spec for each operator here. Without it, they are printed.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite specs that exist.")] = False,
    format: Annotated[
        Format, typer.Option("--format", help="json prints what each registration declares, one a line.")
    ] = Format.text,
) -> None:
    """Turn CANN's C++ registrations into specs."""
    from opcheck.cann.faults import doubts
    from opcheck.cann.importer import choose, write_specs
    from opcheck.cann.scan import read_registrations
    from opcheck.cann.writer import spec_text
    from opcheck.report.console import open_console
    from opcheck.report.import_notes import print_import_notes, print_written

    if force and not out:
        raise InputError("--force needs --out DIR")
    registrations = read_registrations(paths)
    choice = choose(registrations)
    written = write_specs(choice.chosen, out, force=force) if out and choice.chosen else []
    if format is Format.json:
        print("\n".join(json.dumps(op.to_json()) for op in registrations))
        raise typer.Exit(int(any(op.unread for op in registrations)))
    incomplete = [op for op in (*choice.chosen, *(op for op in registrations if not op.op)) if doubts(op)]
    print_import_notes(open_console(stderr=True), incomplete, choice)
    if out:
        print_written(open_console(), written, incomplete)
    else:
        print("---\n".join(map(spec_text, choice.chosen)), end="")
    if incomplete:
        raise typer.Exit(1)
