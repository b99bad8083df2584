"""An argument with names in it, as text with blanks that each combination fills."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import Any, Final, NamedTuple

from opcheck.model.attribute import spell_value
from opcheck.model.dtype import find_dtype
from opcheck.model.errors import InputError
from opcheck.model.spelling import split_dtype, without_size_call
from opcheck.model.words import quoted
from opcheck.spec.functions import FUNCTIONS
from opcheck.spec.parts import TENSOR, Attribute, Input
from opcheck.spec.syntax import ExpressionError
from opcheck.sweeping.brackets import hide_brackets, split_outside_brackets
from opcheck.sweeping.formula import SweptFormula, Values

_X: Final = r"×|(?<=[\dA-Z?\s])x|x(?=[\dA-Z?\s-])"
"""An x between two sizes, as opposed to one within a name."""


class Filler(NamedTuple):
    names: tuple[str, ...]
    fill: Callable[[Values], Any]


def filler_for(raw: Any, declared: Input | Attribute | None, known: Collection[str]) -> Filler | None:
    """None for an argument without names. One that is not `known` is listed too, where it can only be a name."""
    if isinstance(raw, list | tuple):
        return _members(raw, declared, known)
    if not isinstance(raw, str):
        return None
    text = raw.strip()
    if text in known:
        is_whole = getattr(declared, "type", "") == "int"
        return Filler((text,), lambda values: values[text] if is_whole else as_typed(values[text]))
    try:
        return _tensor(text, known) if _is_a_tensor(text, declared) else _number(text, declared, known)
    except ExpressionError as error:
        if any(name in known for name in re.findall(r"[^\W\d]\w*", text)):
            raise InputError(f"{quoted(text)}: {error}") from None
        return None  # the reader of the call says what is wrong with it


def as_typed(value: Any) -> Any:
    """A number as the command line gives it, which may then be read as a shape or as a word too."""
    return spell_value(value) if isinstance(value, int | float) else value


def _members(items: Collection[Any], declared: Input | Attribute | None, known: Collection[str]) -> Filler | None:
    members = [(item, filler_for(item, declared, known)) for item in items]
    if not (fillers := [filler for _, filler in members if filler]):
        return None
    names = tuple(name for filler in fillers for name in filler.names)
    return Filler(names, lambda values: [filler.fill(values) if filler else item for item, filler in members])


def _is_a_tensor(text: str, declared: Input | Attribute | None) -> bool:
    if isinstance(declared, Attribute) and declared.type != TENSOR:
        return False
    if isinstance(declared, Input) and not declared.has_values:
        return text not in ("None", "null", "?")
    return _parts_of(text)[1] != ""


def _parts_of(tensor: str) -> tuple[str, str, str]:
    """Its sizes, dtype and format, as text."""
    body, _, format = tensor.partition("@")
    sizes, dtype = (body, None) if body.strip().isidentifier() else split_dtype(body.strip())
    return without_size_call(sizes), (dtype or "").strip(), format.strip()


def _number(text: str, declared: Input | Attribute | None, known: Collection[str]) -> Filler | None:
    """A number or a list of them. An unknown word may be a mode, unless the argument can only be whole numbers."""
    kind = declared.type if isinstance(declared, Attribute) else "list_int" if declared else ""
    if kind == "string" or text.lstrip("+-") in ("None", "null", "inf", "nan"):
        return None
    formula = SweptFormula(text)
    is_whole = kind.endswith("int") and not getattr(declared, "words", None)
    if not (re.search("[*/]", text) or any(is_whole or name in known for name in formula.names)):
        return None
    compute = formula.whole if kind.endswith("int") else formula.value
    return Filler(formula.names, lambda values: _as_argument(compute(values)))


def _as_argument(value: Any) -> Any:
    return [*map(_as_argument, value)] if isinstance(value, tuple) else value


def _tensor(text: str, known: Collection[str]) -> Filler | None:
    written_sizes, dtype, format = _parts_of(text)
    sizes = _sizes_in(written_sizes, known)
    blanks: list[Callable[[Values], Any]] = []
    names: list[str] = []

    def word(written: str, is_name: bool) -> str:
        if not is_name:
            return written.replace("{", "{{").replace("}", "}}")
        names.append(written)
        blanks.append(lambda values: values[written])
        return "{}"

    def size(written: str) -> str:
        if re.fullmatch(r"-?\d+|\?|None|\*|\.\.\.", written):
            return written
        formula = SweptFormula(written)
        names.extend(formula.names)
        blanks.append(formula.size)
        return "{}"

    is_named = dtype in known or (dtype.isidentifier() and not find_dtype(dtype) and not re.search(r"\d", dtype))
    pattern = f"{word(dtype, is_named)}[{','.join(map(size, sizes))}]"
    pattern += f"@{word(format, format in known)}" if format else ""
    return Filler(tuple(names), lambda values: pattern.format(*[blank(values) for blank in blanks])) if blanks else None


def _sizes_in(text: str, known: Collection[str]) -> list[str]:
    if text.startswith(("[", "(")) and text.endswith(("]", ")")) and not hide_brackets(text).strip("N"):
        text = text[1:-1]
    sizes = split_outside_brackets(text, ",")
    if len(sizes) == 1:
        # An x within a name that is known, as in `8xnum_experts`, stands between no sizes.
        words = "|".join(map(re.escape, sorted((*known, *FUNCTIONS), key=len, reverse=True)))
        hidden = re.sub(rf"(?<![^\Wx])(?:{words})(?![^\Wx])", lambda found: "N" * len(found[0]), text)
        sizes = split_outside_brackets(text, _X, hidden)
    return [size.strip() for size in sizes if size.strip()]
