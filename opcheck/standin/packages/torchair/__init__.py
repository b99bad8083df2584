"""opcheck's stand-in for torchair. Nothing is compiled, so its options change nothing."""

from __future__ import annotations

import importlib
from typing import Any

from opcheck.standin import inert
from opcheck.standin.absent import absent


def _member(name: str) -> Any:
    return (
        absent(name)
        if ".llm_datadist." in name
        else inert.Inert
        if name.rpartition(".")[2][0].isupper()
        else inert.Inert()
    )


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return importlib.import_module(f"{__name__}.{name}") if name in ("ops", "llm_datadist") else _member(name)


importlib.import_module("torch_npu")
inert.make_up_submodules(__name__, _member)
