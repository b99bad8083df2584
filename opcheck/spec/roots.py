"""Where spec files lie."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Final

MAX_FILE_BYTES: Final = 2**20
SUFFIXES: Final = (".yaml", ".yml")

_PACKAGE: Final = Path(__file__).resolve().parent.parent
IS_INSTALLED: Final = (_PACKAGE / "specs").is_dir()
BUILT_IN: Final = _PACKAGE / "specs" if IS_INSTALLED else _PACKAGE.parent / "specs"
"""The catalogue: inside the package in a wheel, and beside it in a checkout."""
_INSIDE: Final = f"{BUILT_IN}{os.sep}"


def spec_files(root: Path, *, with_parts: bool = False) -> Iterator[str]:
    """`root` if it is a file; else the YAML files below it, but for parts (`_x.yaml`) and hidden files and folders."""
    if not root.is_dir():
        yield str(root)
        return
    seen: set[str] = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:  # by way of a link
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not name.startswith("." if with_parts else ("_", ".")):
                yield folder + os.sep + name


def read_file(path: str | Path) -> bytes:
    """The file's content, cut just past the limit so that a huge one costs nothing."""
    with open(path, "rb") as file:
        # Asking for far more than there is takes three times as long. A pipe has no size.
        return file.read(min(os.fstat(file.fileno()).st_size or MAX_FILE_BYTES, MAX_FILE_BYTES) + 1)


def found_at(path: str) -> str:
    """The file that a path leads to; nothing if there is none."""
    return os.path.realpath(path) if os.path.isfile(path) else ""


def portable(path: str | Path) -> str:
    """An absolute path as the cache holds it: a built-in file by its place in the catalogue, wherever that lies."""
    text = str(path)
    return text.removeprefix(_INSIDE).replace(os.sep, "/") if text.startswith(_INSIDE) else text


def located(path: str) -> str:
    """The reverse of `portable`."""
    return path if not path or os.path.isabs(path) else _INSIDE + path.replace("/", os.sep)
