"""opcheck's stand-in for torchair. Nothing is compiled, so its options change nothing."""

from __future__ import annotations

import importlib
from typing import Any

from opcheck.standin import inert
from opcheck.standin.absent import absent


def _member(full_name: str) -> Any:
    if full_name in ("torchair.ops", "torchair.llm_datadist"):
        return importlib.import_module(full_name)
    if ".llm_datadist." in full_name:
        return absent(full_name)
    is_class = full_name.rpartition(".")[2][0].isupper()
    return inert.Inert if is_class else inert.Inert()


__getattr__ = inert.module_getattr(__name__, _member)

importlib.import_module("torch_npu")
inert.make_up_submodules(__name__, _member)
