"""The options that `compare` and `exec --compare` share. They fill a `precision.settings.Settings`."""

from pathlib import Path
from typing import Annotated

import typer

StandardOption = Annotated[
    str | None,
    typer.Option(
        "--standard",
        metavar="NAME",
        help="scaled (default), mixed, mere-mare, close, cosine, exact or quant.",
    ),
]
Dtype = Annotated[
    str | None, typer.Option("--dtype", metavar="DTYPE", help="The kernel output's dtype, where its file hides it.")
]
Rtol = Annotated[float | None, typer.Option("--rtol", help="Relative tolerance (mixed, close).")]
Atol = Annotated[float | None, typer.Option("--atol", help="Absolute tolerance (mixed, close).")]
MaxMiss = Annotated[
    float | None, typer.Option("--max-miss", help="Share of elements allowed outside tolerance (mixed, close).")
]
Cap = Annotated[float | None, typer.Option("--cap", help="Largest absolute error allowed (mixed).")]
Limit = Annotated[
    float | None, typer.Option("--limit", help="Limit on the scaled error, or on the mean relative one (mere-mare).")
]
Floor = Annotated[float | None, typer.Option("--floor", help="Added to a relative error's divisor (mere-mare).")]
MinCosine = Annotated[float | None, typer.Option("--min-cosine", help="Least similarity allowed (cosine).")]
HtmlFile = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Also write the report as a web page.")]
