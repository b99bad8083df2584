"""`opcheck compare`."""

import json
from dataclasses import replace
from typing import Annotated

import typer

from opcheck.cli.options import Force, Format, FormatOption
from opcheck.cli.precision_options import HtmlFile, with_settings
from opcheck.precision.settings import Settings


@with_settings
def compare(
    actual: Annotated[str, typer.Argument(metavar="ACTUAL", help="The kernel's output: a file, folder or archive.")],
    expected: Annotated[str, typer.Argument(metavar="EXPECTED", help="The golden result, matched by name.")],
    *,
    dtype: Annotated[
        str | None, typer.Option("--dtype", metavar="DTYPE", help="The kernel output's dtype, where its file hides it.")
    ] = None,
    settings: Settings,
    html: HtmlFile = None,
    force: Force = False,
    format: FormatOption = Format.text,
) -> None:
    """Judge a kernel's output by a precision standard, and show where it is wrong."""
    from opcheck.precision.compare import compare_named
    from opcheck.precision.sides import open_sides
    from opcheck.report.comparison import comparison_json, print_comparison
    from opcheck.report.comparison_html import write_comparison_page
    from opcheck.report.console import open_console

    sides = open_sides(actual, expected)
    comparison = compare_named(*sides, replace(settings, dtype=dtype))
    if html:
        write_comparison_page(html, comparison, [file.path for side in sides for file in side.values()], force)
    if format is Format.json:
        print(json.dumps(comparison_json(comparison), allow_nan=False))
    else:
        print_comparison(open_console(), comparison)
    if not comparison.ok:
        raise typer.Exit(1)
