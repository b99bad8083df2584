"""The options that `compare`, `exec` and `verify` share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from opcheck.precision.settings import Settings

HtmlFile = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Also write the report as a web page.")]


def _threshold(flag: str, help: str) -> Any:
    return Annotated[float | None, typer.Option(flag, help=help)]


_STANDARD = typer.Option(
    "--standard", metavar="NAME", help="scaled (default), mixed, mere-mare, close, cosine, exact or quant."
)
_SETTINGS = {
    "standard": Annotated[str | None, _STANDARD],
    "rtol": _threshold("--rtol", "Relative tolerance (mixed, close)."),
    "atol": _threshold("--atol", "Absolute tolerance (mixed, close)."),
    "max_miss": _threshold("--max-miss", "Share of elements allowed outside tolerance (mixed, close)."),
    "cap": _threshold("--cap", "Largest absolute error allowed (mixed)."),
    "limit": _threshold("--limit", "Limit on the scaled error, or on the mean relative one (mere-mare)."),
    "floor": _threshold("--floor", "Added to a relative error's divisor (mere-mare)."),
    "min_cosine": _threshold("--min-cosine", "Least similarity allowed (cosine)."),
}
"""The option for each of these fields of `Settings`."""


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so this puts them in the place of the command's keyword `settings`."""

    @wraps(command)
    def run(**options: Any) -> None:
        chosen = {name: options.pop(name) for name in _SETTINGS}
        command(**options, settings=Settings(**chosen))

    signature, parameters = inspect.signature(command), []
    for parameter in signature.parameters.values():
        if parameter.name == "settings":
            parameters += [parameter.replace(name=name, annotation=_SETTINGS[name], default=None) for name in _SETTINGS]
        else:
            parameters.append(parameter)
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return run
