"""`opcheck lint`: checks spec files."""

import json
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from opcheck.cli.options import Ignore, Strict, given_path


class LintFormat(str, Enum):
    text = "text"
    json = "json"
    github = "github"
    sarif = "sarif"


def _print_schema(asked: bool) -> None:
    if asked:
        from opcheck.lint.schema import spec_schema

        print(json.dumps(spec_schema(), indent=1))
        raise typer.Exit


def lint(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", parser=given_path, help="Spec files or folders. The built-in catalogue, if none."
        ),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(
            "--against",
            metavar="DIR",
            parser=given_path,
            help="Also compare with the upstream sources here. Repeatable.",
        ),
    ] = None,
    execute: Annotated[
        bool, typer.Option("--exec", help="Also run each reference on generated inputs. This runs the specs' Python.")
    ] = False,
    strict: Strict = False,
    ignore: Ignore = None,
    deny: Annotated[
        list[str] | None, typer.Option("--deny", metavar="RULE", help="Make a rule's findings errors. Repeatable.")
    ] = None,
    only_specs: Annotated[
        bool, typer.Option("--only-specs", help="Pass over named files that are no specs, as in a folder.")
    ] = False,
    specs: Annotated[
        list[Path] | None,
        typer.Option("--specs", metavar="PATH", parser=given_path, help="The same as a PATH argument."),
    ] = None,
    format: Annotated[LintFormat, typer.Option("--format", help="Print for people or for CI.")] = LintFormat.text,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema for editors.", callback=_print_schema, is_eager=True)
    ] = False,
) -> None:
    """Check spec files, and prove their examples and rules."""
    from opcheck.lint.run import lint_paths
    from opcheck.report import findings
    from opcheck.report.console import open_console

    result = lint_paths(
        [*(paths or ()), *(specs or ())],
        against=against or (),
        execute=execute,
        strict=strict,
        ignore=ignore or (),
        deny=deny or (),
        only_specs=only_specs,
    )
    if format is LintFormat.text:
        findings.print_findings(open_console(), result)
    else:
        render = {"json": findings.findings_json, "github": findings.findings_github, "sarif": findings.findings_sarif}
        if text := render[format.value](result):
            print(text)
    if not result.ok:
        raise typer.Exit(1)
