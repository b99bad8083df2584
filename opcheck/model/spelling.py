"""Reading tensor types as people write and paste them."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from typing import Final

from opcheck.model.dtype import find_dtype, parse_dtype
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.tensor import MAX_SIZE, ND, NZ, Shape, Size, TensorType
from opcheck.model.unknown import DYNAMIC, UNKNOWN
from opcheck.model.words import quoted

MAX_RANK: Final = 64
_LONGEST_SPELLING: Final = 2000
_LONGEST_FORMULA: Final = 100

# torch_npu labels plain tensors by their rank; these labels change nothing about the storage.
_PLAIN_FORMATS: Final = {ND, "NC", "NCL", "NLC", "NCHW", "NHWC", "NCDHW", "NDHWC", "HWCN", "DHWCN"}
_PRIVATE_FORMATS: Final = {
    NZ,
    "NC1HWC0",
    "NC1HWC0_C04",
    "NDC1HWC0",
    "FRACTAL_Z",
    "FRACTAL_Z_3D",
    *(f"FRACTAL_NZ_C0_{width}" for width in (2, 4, 8, 16, 32)),
}
_FORMAT_CODES: Final = {
    **{"0": "NCHW", "1": "NHWC", "2": ND, "3": "NC1HWC0", "4": "FRACTAL_Z", "16": "HWCN", "27": "NDHWC", "29": NZ},
    **{"12": "NC1HWC0_C04", "30": "NCDHW", "32": "NDC1HWC0", "33": "FRACTAL_Z_3D", "35": "NC", "47": "NCL"},
    **{str(50 + at): f"FRACTAL_NZ_C0_{width}" for at, width in enumerate((16, 32, 2, 4, 8))},
}
"""As `torch_npu.get_npu_format` gives them."""

_NUMERIC: Final = re.compile(r"(\w+)\[(\d{1,18}(?:,\d{1,18}){0,63})\]", re.ASCII)
_FORMULA_NODES: Final = (
    *(ast.Expression, ast.BinOp, ast.Name, ast.Load, ast.Constant),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv),
)


@lru_cache(maxsize=512)
def parse_numeric(text: str) -> TensorType | None:
    """Reads just `float16[2,32]`, which call files hold by the million."""
    numeric = _NUMERIC.fullmatch(text)
    dtype = find_dtype(numeric[1]) if numeric else None
    return TensorType(dtype, tuple(map(int, numeric[2].split(",")))) if numeric and dtype else None


def parse_tensor(text: str) -> TensorType:
    """Reads `2x32:f16`, `float16[2,32]`, `tensor<2x32xf16>`, `(2, 32):torch.float16`, `i8[4,4]@NZ` and so on."""
    if numeric := parse_numeric(text):
        return numeric
    try:
        if len(text) > _LONGEST_SPELLING:
            raise InputError(f"it is longer than {_LONGEST_SPELLING} characters")
        body, at, storage = text.strip().partition("@")
        sizes, dtype = split_dtype(body.strip())
        return TensorType(
            UNKNOWN if dtype is None else parse_dtype(dtype), parse_shape(sizes), parse_format(storage) if at else ND
        )
    except InputError as error:
        raise InputError(f"{quoted(text)} is not a tensor such as 2x32:f16 or f16[2,32]: {error}") from None


def parse_format(spelling: str) -> str:
    name = spelling.strip().upper().removeprefix("ACL_").removeprefix("FORMAT_")
    name = NZ if name == "FRACTAL_NZ" else _FORMAT_CODES.get(name, name)
    if name in _PLAIN_FORMATS:
        return ND
    if name in _PRIVATE_FORMATS:
        return name
    raise unknown_name("format", spelling, _PLAIN_FORMATS | _PRIVATE_FORMATS, "the usual ones are ND and NZ")


def parse_shape(text: str) -> Shape:
    """Reads `2x32`, `2,32`, `[2, 32]`, `(2, 32)` or `torch.Size([2, 32])`."""
    text = without_size_call(text).strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        inner = text[1:-1].strip()
        words = inner.removesuffix(",").split(",") if inner else []
        if re.fullmatch(r"\d+(x\d+)+", inner):
            words = inner.split("x")
    elif not text:
        raise InputError("it has no shape (a scalar's is [])")
    else:
        words = text.removesuffix(",").split(",") if "," in text else _split_at_x(text)
    words = [word.strip() for word in words]
    if words in (["-2"], ["*"]):
        return DYNAMIC
    if words == ["..."]:
        return UNKNOWN
    if len(words) > MAX_RANK:
        raise InputError(f"it has more than {MAX_RANK} axes")
    return tuple(map(_parse_size, words))


def without_size_call(text: str) -> str:
    """`[2, 32]` for `torch.Size([2, 32])`."""
    return re.sub(r"^(?:torch\.)?Size\((.*)\)$", r"\1", text.strip())


def split_dtype(text: str) -> tuple[str, str | None]:
    if mlir := re.fullmatch(r"tensor<(.*)>", text):
        sizes, x, dtype = re.sub("complex", "\0", mlir[1]).rpartition("x")
        return sizes if x else "[]", dtype.replace("\0", "complex")
    sizes, colon, dtype = text.partition(":")
    if colon and not dtype.startswith(":"):
        return sizes, dtype
    if prefixed := re.fullmatch(r"([A-Za-z][\w.:]*)\s*(\[.*\])", text):
        return prefixed[2], prefixed[1]
    if (called := re.fullmatch(r"([\w.:]+)\s*(\(.*\))", text)) and find_dtype(called[1]):
        return called[2], called[1]
    if find_dtype(text):
        raise InputError("it has a dtype but no shape (a scalar's is [])")
    return text, None


def _split_at_x(text: str) -> list[str]:
    """Splits `2xBx32`. An x between lower-case letters may belong to a name, so it is never guessed at."""
    text = re.sub(r"×|(?<=\d)X(?=\d)", "x", text)
    if all(len(word) == 1 or word.isdigit() for word in text.split("x")):
        return text.split("x")
    words = re.split(r"(?<=[\dA-Z?\s])x|x(?=[\dA-Z?\s-])", text)
    if any("x" in word[:-1] for word in words):
        raise InputError("an x could be part of a name or stand between two sizes; use brackets and commas")
    return words


def _parse_size(word: str) -> Size:
    if word in ("-1", "?", "None"):
        return DYNAMIC
    if word.isascii() and word.isdigit():
        if int(word) > MAX_SIZE:
            raise InputError(f"{quoted(word)} does not fit in 64 bits")
        return int(word)
    if not word:
        raise InputError("a size is missing")
    if dtype := find_dtype(word):
        raise InputError(f"{quoted(word)} stands among the sizes; write SIZES:{dtype}")
    if not _is_formula(word):
        raise InputError(f"{quoted(word)} is not a size (a whole number, -1 or a name)")
    return word.replace(" ", "")


def _is_formula(word: str) -> bool:
    """Whether `word` is a name, or arithmetic on names as reports print it."""
    if len(word) > _LONGEST_FORMULA or not re.fullmatch(r"[\w\s+*/()-]+", word):
        return False
    if re.search(r"\b\d+[^\W\d]", word):  # such as 2if, about which Python's parser would print a warning
        return False
    try:
        nodes = list(ast.walk(ast.parse(word, mode="eval")))
    except SyntaxError:
        return False
    return (
        all(isinstance(node, _FORMULA_NODES) for node in nodes)
        and all(type(node.value) is int and node.value > 0 for node in nodes if isinstance(node, ast.Constant))
        and any(isinstance(node, ast.Name) for node in nodes)
    )
