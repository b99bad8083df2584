"""Checks a spec's Python functions by reading their source. Nothing is imported or run."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Final, NamedTuple

from opcheck.model.words import did_you_mean, quoted
from opcheck.spec.contract import ENGINE_NAMES, LEVEL, Spec
from opcheck.spec.expression import KeyPath
from opcheck.spec.problems import Problem
from opcheck.spec.roots import read_file

_MOST_HOPS: Final = 8
_PACKAGE_PARENT: Final = str(Path(__file__).resolve().parents[2])


class _NotFound(Exception):
    pass


class _Use(NamedTuple):
    function: str
    where: KeyPath
    extra_names: tuple[str, ...] = ()


def check_functions(spec: Spec) -> tuple[list[Problem], set[str]]:
    """The problems, and the names that the functions take."""
    problems: list[Problem] = []
    taken: set[str] = set()
    for use in _uses(spec):
        source, _, name = use.function.rpartition(":")
        try:
            function = _find_function(_find_source(source, spec), name, _MOST_HOPS)
        except _NotFound as reason:
            problems.append(Problem("missing-reference", str(reason), use.where))
            continue
        if function is not None:
            taken.update(each.arg for each in (*function.args.args, *function.args.kwonlyargs))
            problems += (Problem("reference-parameters", each, use.where) for each in _misfits(function, use, spec))
    return problems, taken


def _misfits(function: ast.FunctionDef, use: _Use, spec: Spec) -> Iterator[str]:
    """The parameters to which no call can give a value."""
    name, parameters = use.function.rpartition(":")[2], function.args
    for parameter in parameters.posonlyargs:
        yield f"{name} takes {parameter.arg} by position only, but is called by name"
    offered = [*spec.arguments, *spec.sizes, *spec.lets, *spec.dtype_variables, *ENGINE_NAMES, LEVEL]
    with_defaults = parameters.args[max(len(parameters.args) - len(parameters.defaults), 0) :]
    with_defaults += [each for each, own in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True) if own]
    for parameter in (*parameters.args, *parameters.kwonlyargs):
        if parameter.arg in (*offered, *use.extra_names):
            continue
        # One with a default may be the function's own affair, unless it looks like a slip of the pen.
        # A built-in function's are for modes that a spec need not have.
        advice = did_you_mean(parameter.arg, offered)
        if parameter not in with_defaults or (advice and not use.function.startswith("opcheck.reference.")):
            yield f"{name} takes {parameter.arg}, which is no argument, size or let of {spec.name}{advice}"


def _uses(spec: Spec) -> Iterator[_Use]:
    if spec.reference and ":" in spec.reference.function:
        yield _Use(spec.reference.function, ("reference",))
    for name, declared in spec.inputs.items():
        for case in declared.typical:
            if case.value.make:
                yield _Use(case.value.make, ("inputs", name, "typical"), ("shape", "rng", "rank"))


def _find_source(source: str, spec: Spec) -> Path:
    if not source.endswith(".py"):
        return _find_module(source)
    for file in spec.files:
        if len(source) < 250 and (file.parent / source).is_file():
            return file.parent / source
    beside = [file.name for file in spec.files[0].parent.glob("*.py")]
    raise _NotFound(f"there is no file {quoted(source)} beside the spec{did_you_mean(source, beside)}")


def _find_module(module: str) -> Path:
    """Unlike `importlib.util.find_spec`, this does not import the packages on the way."""
    folders = [_PACKAGE_PARENT] if module.partition(".")[0] == "opcheck" else None
    found = None
    for word in module.split("."):
        found = PathFinder.find_spec(word, folders) if word.isidentifier() else None
        if found is None:
            break
        folders = list(found.submodule_search_locations or ())
    if found is None or not found.origin:
        raise _NotFound(f"there is no module {quoted(module)}")
    return Path(found.origin)


def _find_function(file: Path, name: str, hops: int) -> ast.FunctionDef | None:
    """The definition; or None if the name is bound in a way that only running the module would explain."""
    if file.suffix != ".py" or not hops:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(read_file(file))
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError) as error:
        raise _NotFound(f"{file.name} can't be read as Python: {error}") from None
    for statement in reversed(module.body):
        if isinstance(statement, ast.FunctionDef):
            if statement.name == name:
                return None if statement.decorator_list else statement
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            for alias in statement.names:
                if name == (alias.asname or alias.name) and statement.module.startswith("opcheck."):
                    return _find_function(_find_module(statement.module), alias.name, hops - 1)
    if any(_may_bind(statement, name) for statement in module.body):
        return None
    defined = [statement.name for statement in module.body if isinstance(statement, ast.FunctionDef)]
    raise _NotFound(f"{file.name} has no function {quoted(name)}{did_you_mean(name, defined)}")


def _may_bind(statement: ast.stmt, name: str) -> bool:
    return not isinstance(statement, ast.FunctionDef) and any(
        (isinstance(node, ast.Name) and node.id == name)
        or (isinstance(node, ast.alias) and (node.asname or node.name) in (name, "*"))
        or (isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name)
        for node in ast.walk(statement)
    )
