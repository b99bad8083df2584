"""A precision verdict as an assertion, for pytest."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from opcheck.precision.compare import compare_named
from opcheck.precision.output_names import named_in_order
from opcheck.precision.pair import Comparand
from opcheck.precision.settings import Settings
from opcheck.precision.sides import open_sides
from opcheck.report.comparison import as_plain_text, print_comparison
from opcheck.tensors.arrays import to_numpy
from opcheck.tensors.read import open_collection, open_tensor


def assert_close(
    actual: Any, expected: Any, standard: str | None = None, *, dtype: Any = None, **thresholds: float
) -> None:
    """Raises `AssertionError`, with a report of where `actual` is wrong, unless it meets the precision standard.

    Each side is a NumPy, PyTorch or MindSpore tensor, a tensor file or folder, or a dict or list of those. `dtype` is
    the kernel's, where `actual` has been widened. The thresholds are those of `opcheck compare`, such as `limit`.
    """
    __tracebackhide__ = True
    settings = Settings(standard, None if dtype is None else getattr(dtype, "__name__", str(dtype)), **thresholds)
    comparison = compare_named(*_paired(actual, expected), settings)
    if not comparison.ok:
        raise AssertionError(as_plain_text(lambda console: print_comparison(console, comparison)))


def _paired(actual: Any, expected: Any) -> tuple[dict[str, Comparand], dict[str, Comparand]]:
    """Outputs that have no names take those of the expected ones, in order."""
    if isinstance(actual, str | Path) and isinstance(expected, str | Path):
        ours, theirs = open_sides(str(actual), str(expected))
        return {**ours}, {**theirs}
    if isinstance(expected, Mapping) and not isinstance(actual, Mapping) and not _is_folder(actual):
        actual = named_in_order(actual, expected)
    return _named(actual), _named(expected)


def _is_folder(value: Any) -> bool:
    return isinstance(value, str | Path) and Path(value).expanduser().is_dir()


def _named(value: Any, name: str = "") -> dict[str, Comparand]:
    if _is_folder(value):
        return {**open_collection(value)}
    if isinstance(value, list | tuple) and any(map(_holds_a_tensor, value)):
        value = {f"{name or 'output'}.{position}": member for position, member in enumerate(value)}
    if isinstance(value, Mapping):
        present = [_named(member, str(key)) for key, member in value.items() if member is not None]
        return {key: tensor for members in present for key, tensor in members.items()}
    return {name or "output": open_tensor(value) if isinstance(value, str | Path) else to_numpy(value)}


def _holds_a_tensor(member: Any) -> bool:
    return any(map(_holds_a_tensor, member)) if isinstance(member, list) else bool(getattr(member, "shape", ()))
