"""`opcheck show`."""

from typing import Annotated

import typer

from opcheck.cli.options import Cann, Format, FormatOption, OpName, Soc, Specs


def show(
    op: OpName,
    topic: Annotated[
        str,
        typer.Argument(
            metavar="[TOPIC]", help="An argument, output, feature or rule; or rules, dtypes, examples or apis."
        ),
    ] = "",
    soc: Soc = None,
    cann: Cann = None,
    specs: Specs = None,
    format: FormatOption = Format.text,
) -> None:
    """Show an operator's contract: a summary, or the details of one topic."""
    from opcheck.checker import Checker
    from opcheck.report.as_json import to_json
    from opcheck.report.console import open_console
    from opcheck.report.manual import manual_page
    from opcheck.report.manual_text import print_page

    checker = Checker.open(specs, soc, cann)
    page = manual_page(checker.find(op), topic, checker.target)
    if format is Format.json:
        print(to_json(page))
    else:
        print_page(open_console(), page)
