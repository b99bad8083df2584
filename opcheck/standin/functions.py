"""`torch.ops.npu.X` and its kin. Each is defined from its spec when a program first asks for it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any, Final

import torch

from opcheck.model.errors import InputError
from opcheck.spec.api import Api
from opcheck.spec.catalogue import is_built_in
from opcheck.spec.contract import Spec
from opcheck.spec.naming import parse_name
from opcheck.spec.read_apis import with_plain_function
from opcheck.spec.upstream import upstream_function
from opcheck.standin import private, session
from opcheck.standin.absent import absent
from opcheck.standin.fused import run_function
from opcheck.standin.fused_verdicts import FusedFunction
from opcheck.standin.gradients import with_gradient
from opcheck.standin.operators import operator_of
from opcheck.standin.schemas import schema_for
from opcheck.standin.session import checker

_OWN_NAMESPACE: Final = "npu"
_COMPILED_NAMESPACES: Final = ("_C_ascend", "atb", "custom")
"""Those that libraries for the chip fill as they load, which they can't do here."""

_asked_for: set[tuple[str, str]] = set()


def install() -> None:
    private.on_operator_lookup(_define_once, _missing)


def torch_npu_function(name: str) -> Any:
    """Raises `AttributeError` if torch_npu has no such function."""
    return getattr(torch.ops.npu, name)


def _overloads(namespace: str, name: str) -> dict[str, list[tuple[Spec, Api]]]:
    """By overload. The catalogue finds a name under other spellings too, and PyTorch does not."""
    called = f"torch.ops.{namespace}.{name}"
    wanted, specs = parse_name(called), checker.catalogue.all_for(called)
    if len(specs) == 1 and not is_built_in(specs[0].name) and not specs[0].overloads(called):
        specs = [with_plain_function(checker.catalogue.find(specs[0].name), called)]  # it need only have the name
        checker.catalogue.including(specs[0], called, f"{called}.default")
    found: dict[str, list[tuple[Spec, Api]]] = {}
    for spec in specs:
        for api in spec.apis.values():
            for own in map(parse_name, api.names if api.level == "torch" else ()):
                if own.base == name and own.namespace in ("", wanted.namespace):
                    found.setdefault(own.overload, []).append((spec, api))
    return found


def _define_once(namespace: str, name: str) -> None:
    with session.lock:
        if (namespace, name) not in _asked_for:
            _asked_for.add((namespace, name))
            _define(namespace, name)


def _define(namespace: str, name: str) -> None:
    try:
        overloads = _overloads(namespace, name)
    except InputError as error:  # a spec of the user's is broken
        session.stop(str(error))
    for overload, contracts in overloads.items():
        qualified = f"{namespace}::{name}{overload and '.'}{overload}"
        is_ours = not private.is_defined(qualified)
        if is_ours:
            private.library(namespace).define(schema_for(*contracts[0]))
        # Made at the first call: looking the overload up now would come back here.
        function = cache(partial(_function, qualified, [api for _, api in contracts]))
        private.register(qualified, partial(_kernel, run_function, function))
        if is_ours:  # so that a call with CPU tensors alone gets a report too
            private.register(qualified, partial(_kernel, run_function, function), private.ANY_DEVICE_KEY)
        if any(api.gradient and not api.writes for _, api in contracts):
            private.register(qualified, partial(_kernel, with_gradient, function), private.AUTOGRAD_KEY)


def _function(qualified: str, apis: list[Api]) -> FusedFunction:
    return FusedFunction(operator_of(private.find_overload(qualified)), apis)


def _kernel(run: private.Kernel, function: Callable[[], FusedFunction], /, *args: Any, **kwargs: Any) -> Any:
    return run(function(), function().operator.by_name(args, kwargs))


def _missing(namespace: str, name: str) -> Any:
    """What exists on the chip can be looked up here too. Only calling it stops the program."""
    if namespace == _OWN_NAMESPACE and upstream_function(name) == name:
        return absent(f"torch_npu.{name}", has_no="spec")
    is_compiled = namespace in _COMPILED_NAMESPACES and not name.startswith("_dir")
    return absent(f"torch.ops.{namespace}.{name}", has_no="spec") if is_compiled else None
