"""The options about cases that `gen`, `sample` and `verify` share."""

from typing import Annotated

import typer

Ranges = Annotated[
    list[str] | None, typer.Option("--range", metavar="NAME=LOW,HIGH", help="Draw an input evenly from this range.")
]
Plants = Annotated[
    list[str] | None, typer.Option("--plant", metavar="NAME=KIND", help="Plant zero, nan, inf or -inf in an input.")
]
Size = Annotated[
    str, typer.Option("--size", metavar="CLASS", help="small, medium (up to 8 MiB a call) or large (128 MiB).")
]
