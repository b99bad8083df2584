"""Finds and calls a spec's Python functions. Nothing else in opcheck runs a spec's code."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Final

import numpy as np

from opcheck.check.scope import Scope
from opcheck.model.errors import InputError
from opcheck.model.unknown import Unknown
from opcheck.reference.base import BadContents
from opcheck.spec.contract import ENGINE_NAMES, LEVEL
from opcheck.spec.logic import ABSENT, EVALUATION_ERRORS, Skip

_BUILT_IN: Final = "opcheck.reference."


def call_function(location: str, scope: Scope, values: Mapping[str, Any]) -> Any:
    """Calls `MODULE:FUNCTION` or `FILE.py:FUNCTION` with what its signature names, from `values` or else the scope."""
    spec = scope.spec
    function = load_function(location, [file.parent for file in spec.files])
    parameters = inspect.signature(function).parameters.values()
    known = {*values, *spec.names, *ENGINE_NAMES, LEVEL}
    names = [parameter.name for parameter in parameters if parameter.name in known]
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        names += spec.arguments
    try:
        arguments = {name: values[name] if name in values else _plain(scope, name) for name in names}
        if location.startswith(_BUILT_IN):
            return function(**arguments)
        # A user's function may work in place, and what it prints must not break the report.
        with redirect_stdout(sys.stderr):
            return function(**{name: _writable(value) for name, value in arguments.items()})
    except (BadContents, InputError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{location} failed on this call of {spec.name}: {describe_error(error)}") from error


def _writable(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_writable, value))
    return value.copy() if isinstance(value, np.ndarray) else value


def _plain(scope: Scope, name: str) -> Any:
    try:
        value = scope[name]
    except (Skip, *EVALUATION_ERRORS):
        return None
    return None if value is ABSENT or isinstance(value, Unknown) else value


def load_function(location: str, folders: Sequence[Path]) -> Callable[..., Any]:
    """A file is looked for in each of `folders`."""
    source, _, name = location.rpartition(":")
    try:
        if source.endswith(".py"):
            beside = [folder / source for folder in folders]
            path = next((path for path in beside if path.is_file()), beside[0])
            module = _import_file(path, path.stat().st_mtime_ns)
        else:
            module = importlib.import_module(source)
        function: Callable[..., Any] = getattr(module, name)
        inspect.signature(function)
    except (Exception, SystemExit) as error:
        raise InputError(f"can't load {location}: {describe_error(error)}") from error
    return function


@cache
def _import_file(path: Path, modified: int) -> ModuleType:
    name = f"opcheck_reference_{path.stem}_{abs(hash((path, modified)))}"
    found = importlib.util.spec_from_file_location(name, path)
    assert found
    assert found.loader
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    folder = str(path.parent.absolute())
    sys.path.append(folder)  # for the modules beside it; last, so that none of them hides an installed one
    try:
        with redirect_stdout(sys.stderr):
            found.loader.exec_module(module)
    finally:
        sys.path.remove(folder)
    return module


def describe_error(error: BaseException) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    file = Path(trace.tb_frame.f_code.co_filename) if trace else None
    where = f" ({file.name}:{trace.tb_lineno})" if trace and file and file.is_file() and file != Path(__file__) else ""
    return f"{type(error).__name__}: {error}{where}"
