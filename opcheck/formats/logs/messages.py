"""The messages that many operators share, and what each tells about the call."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, Final, NamedTuple

from opcheck.model.dtype import find_dtype
from opcheck.model.spelling import parse_shape
from opcheck.model.tensor import TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import listed

NO_KERNEL: Final = re.compile(r"Cannot find bin of op (\w+)(?:, integral key [^|]*\|(.*))?")


class Clue(NamedTuple):
    """What a shared message says."""

    rule: str
    names: tuple[str, ...] = ()
    """As the C++ spells them."""
    facts: Mapping[str, Any] = {}
    hint: str = ""


def find_clue(message: str) -> Clue | None:
    return next((read(found) for pattern, read in _FAMILIES if (found := re.search(pattern, message))), None)


def _dtypes(text: str) -> list[str]:
    return [dtype for word in re.findall(r"\w+", text) if (dtype := find_dtype(word))]


def _wrong_dtype(found: re.Match[str]) -> Clue:
    """The list in the message is that of the user's own release and chip, so the spec's is not consulted."""
    name, allowed = found["name"], _dtypes(found["allowed"])
    given = find_dtype(found["dtype"]) or found["dtype"]
    return Clue("dtype", (name,), hint=f"cast {name} from {given} to {listed(allowed, 'or')}" if allowed else "")


def _too_many_axes(found: re.Match[str]) -> Clue:
    return Clue("shape", (found[1],), hint=f"reshape {found[1]} to at most {found[2]} axes")


def _no_broadcast(found: re.Match[str]) -> Clue:
    facts = {found[at]: TensorType(UNKNOWN, parse_shape(found[at + 1])) for at in (1, 3)}
    hint = "counting from the last axis, each pair of sizes must be equal or hold a 1"
    return Clue("shape", tuple(facts), facts, hint)


def _unequal_shapes(found: re.Match[str]) -> Clue:
    facts = {found[at]: TensorType(UNKNOWN, parse_shape(found[at + 2])) for at in (1, 2)}
    return Clue("shape", tuple(facts), facts, f"give {found[1]} and {found[2]} the same shape")


def _unequal_dtypes(found: re.Match[str]) -> Clue:
    return Clue("dtype", (found[1], found[2]), hint=f"cast {found[1]} and {found[2]} to the same dtype")


def _k_axis(found: re.Match[str]) -> Clue:
    hint = "the first matrix must have as many columns as the second has rows; look for a missing transpose"
    return Clue("shape", hint=hint)


def _no_such_kernel(found: re.Match[str]) -> Clue:
    return Clue("dtype", hint="the operator has no kernel for this combination of dtypes and formats")


def _unsupported_dtype(found: re.Match[str]) -> Clue:
    allowed = _dtypes(found[1])
    return Clue("dtype", hint=f"use {listed(allowed, 'or')}" if allowed else "")


def _parameters(found: re.Match[str]) -> Clue:
    names, what = tuple(re.split(r"\s*,\s*(?:and\s+)?|\s+and\s+", found["names"])), found["what"].removesuffix("s")
    values: list[Any] = []
    if what == "shape":
        shapes = re.findall(r"[\[(]([-\d, ]*)[\])]", found["values"])
        values = [TensorType(UNKNOWN, parse_shape(f"[{sizes}]")) for sizes in shapes]
    elif what == "dtype":
        values = [TensorType(dtype, UNKNOWN) for dtype in _dtypes(found["values"])]
    elif what == "value":
        values = re.split(r"\s+and\s+|,\s*" if len(names) > 1 else r"\s+and\s+", found["values"].strip())
    facts = dict(zip(names, values, strict=True)) if len(names) == len(values) else {}
    rule = next((rule for rule in ("dtype", "shape") if what.startswith(rule)), "")
    return Clue(rule, names, facts)


_SHAPE: Final = r"\[*(\[[-\d, ]*\])\]*"
_MEMBER: Final = r"(?:\w+(?:\.|->))*(\w+)"
_FAMILIES: Final[tuple[tuple[str, Callable[[re.Match[str]], Clue]], ...]] = (
    (
        r"\b(?P<name>\w+)(?:\[\w+\])? not implemented for (?P<dtype>\w+)"
        r"(?:, should be in dtype support list)?(?P<allowed>.*)",
        _wrong_dtype,
    ),
    (r"Tensor (?P<name>\w+) expected dtype is (?P<allowed>\w+) but found (?P<dtype>\w+)", _wrong_dtype),
    (r"The (\w+) tensor cannot be larger than (\d+) dimensions", _too_many_axes),
    (rf"size of tensor (\w+) {_SHAPE} must match the size of tensor (\w+) {_SHAPE}", _no_broadcast),
    (
        rf"tensor for {_MEMBER} to have same size as tensor for {_MEMBER}, but {_SHAPE} does not equal {_SHAPE}",
        _unequal_shapes,
    ),
    (rf"both tensors to have same dtype, but found {_MEMBER} \w+ and {_MEMBER} \w+", _unequal_dtypes),
    (r"k-axis of the two inputs are different", _k_axis),
    (r"dtype or format of the actual input or output .* is inconsistent", _no_such_kernel),
    (r"does not support data type .* The supported data type range is (.*)", _unsupported_dtype),
    (
        r"Parameters? (?P<names>.+?) of \w+ ha(?:s|ve) incorrect (?P<what>shape (?:dim|size)s?|\w+) "
        r"(?P<values>.*?)\.?(?: Reason:| It should be|$)",
        _parameters,
    ),
)
