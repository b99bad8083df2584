"""`opcheck.sweep`."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from opcheck.api import Request
from opcheck.spec.catalogue import SpecPaths
from opcheck.sweeping.axes import checked_axes
from opcheck.sweeping.model_config import ModelConfig, names_in, read_config
from opcheck.sweeping.run import Combination, Sweep
from opcheck.sweeping.written import written_calls


def sweep(
    op: str | os.PathLike[str] | Mapping[str, Any],
    /,
    *arguments: Any,
    over: Mapping[str, Any] | None = None,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    soc: str | None = None,
    cann: str | None = None,
    specs: SpecPaths = None,
    ignore: Collection[str] | str = (),
    strict: bool = False,
    **keywords: Any,
) -> Iterator[Combination]:
    """Judges a call with names in it, or the calls of a file, for each combination of the values in `over`.

    `config` is a model's `config.json`, or what it holds. Raises `InputError` for what can't be judged.
    """
    called = os.fspath(op) if isinstance(op, os.PathLike) else op
    checker, name, positional, named = Request.of(called, arguments, keywords, specs, soc, cann, (), strict)
    checker = checker._replace(ignore=(ignore,) if isinstance(ignore, str) else tuple(ignore))
    calls = written_calls(checker, op if isinstance(op, os.PathLike) else name, positional, named)
    names = names_in(config) if isinstance(config, Mapping) else read_config(config) if config else ModelConfig()
    return iter(Sweep(calls, checked_axes(over or {}), names, checker))
