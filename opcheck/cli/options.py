"""Arguments and options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer


class Format(str, Enum):
    text = "text"
    json = "json"


class FileFormat(str, Enum):
    npy = "npy"
    bin = "bin"
    safetensors = "safetensors"


def given_path(text: str) -> Path:
    """The `parser` of every path. An empty one, as from an unset shell variable, would be the current folder."""
    if not text:
        raise typer.BadParameter("the path is empty; write . for the current folder")
    return Path(text)


def _complete_operator(context: typer.Context, incomplete: str) -> list[str]:
    from opcheck.spec.catalogue import open_catalogue

    entries, start = open_catalogue(context.params.get("specs")).entries(), incomplete.lower()
    names = [entry.name for entry in entries if entry.name.lower().startswith(start)]
    found = names or [alias for entry in entries for alias in entry.aliases if alias.lower().startswith(start)]
    return [incomplete + name[len(start) :] for name in found]  # the shell keeps only what starts as typed


def complete_argument(context: typer.Context, incomplete: str) -> list[str]:
    from opcheck.spec.catalogue import open_catalogue

    name = str(context.params.get("op") or "".join(context.args[:1]))
    if (spec := open_catalogue(context.params.get("specs")).get(name)) is None:
        return []
    api = spec.find_api(name)
    names = api.parameters if api else spec.arguments
    return [f"{incomplete}{each[len(incomplete) :]}=" for each in names if each.lower().startswith(incomplete.lower())]


def _complete_soc(incomplete: str) -> list[str]:
    from opcheck.model.soc import SOCS

    return [soc for soc in SOCS if soc.startswith(incomplete.lower())]


def _complete_release(incomplete: str) -> list[str]:
    from opcheck.model.target import RELEASES

    return [release for release in RELEASES if release.startswith(incomplete)]


_OPERATOR = typer.Argument(
    metavar="OP", help="The operator's def-file, aclnn or torch_npu name.", autocompletion=_complete_operator
)
OpName = Annotated[str, _OPERATOR]
OptionalOpName = Annotated[str | None, _OPERATOR]
Seed = Annotated[int, typer.Option("--seed", metavar="N", min=0, help="The same seed gives the same result.")]
FormatOption = Annotated[Format, typer.Option("--format", help="Print for people or for programs.")]
FileFormatOption = Annotated[FileFormat, typer.Option("--out-format", help="The kind of tensor file to write.")]
Soc = Annotated[
    str | None,
    typer.Option(
        "--soc",
        metavar="CHIP",
        help="The chip: ascend910b (A2), ascend910_93 (A3), ascend950 or ascend310p.",
        autocompletion=_complete_soc,
    ),
]
Cann = Annotated[
    str | None,
    typer.Option(
        "--cann",
        metavar="RELEASE",
        help="The CANN release, such as 9.1 or 8.5.0. Without it, the newest decides.",
        autocompletion=_complete_release,
    ),
]
Specs = Annotated[
    list[str] | None,
    typer.Option("--specs", metavar="PATH", help="Your own specs: a file or a folder. Also $OPCHECK_SPECS."),
]
Ignore = Annotated[list[str] | None, typer.Option("--ignore", metavar="RULE", help="Turn a rule off. Repeatable.")]
Strict = Annotated[bool, typer.Option("--strict", help="Make warnings fail.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite files that opcheck did not write, or that changed.")]
Full = Annotated[bool, typer.Option("--full", help="Fail unless every call is fully checked.")]
