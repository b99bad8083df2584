"""Finds and reads every registration in a file or a folder. Nothing that is read is compiled or run."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from opcheck.cann.msopgen import read_msopgen
from opcheck.cann.opdef import read_opdefs
from opcheck.cann.preprocess import preprocess
from opcheck.cann.prototype import read_prototypes
from opcheck.cann.records import NotUnderstood, Registration, nameless
from opcheck.model.encoding import decode
from opcheck.model.errors import InputError
from opcheck.model.words import byte_size

LARGEST_FILE: Final = 8 << 20
_HEADERS: Final = (".h", ".hpp", ".hh")
_SUFFIXES: Final = (*_HEADERS, ".cpp", ".cc", ".cxx", ".json", ".txt")
_UTF16_MARKS: Final = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SIDE_COPY: Final = re.compile(r"(^|/)(tests?|examples?|stubs?|docs|build|build_out|scripts)/")


def read_registrations(paths: Iterable[Path], *, required: bool = True) -> list[Registration]:
    """The registrations in files, and in all the sources under folders. A path must have one, if `required`."""
    registrations = []
    for path in paths:
        if path.is_dir():
            named = ((file, file.relative_to(path).as_posix()) for file in _sources(path))
            found = [op for file, name in named for op in _read_file(file, name, named=False)]
        else:
            found = _read_file(path, path.name, named=True)
        if required and not found:
            raise InputError(f"no registration in {path}: looked for OP_ADD, REG_OP and msOpGen's JSON")
        registrations += found
    return registrations


def by_operator(registrations: Iterable[Registration]) -> dict[str, list[Registration]]:
    """Each operator's registrations, with the one that decides what a chip runs first."""

    def rank(op: Registration) -> tuple[bool, bool, bool, int]:
        is_for_ai_core = op.kind == "def" and op.has_columns
        is_side_copy, is_experimental = bool(_SIDE_COPY.search(op.file)), "experimental/" in op.file
        return is_side_copy, not is_for_ai_core, is_experimental, ("msopgen", "proto", "def").index(op.kind)

    grouped: dict[str, list[Registration]] = {}
    for op in sorted(registrations, key=rank):
        if op.op:
            grouped.setdefault(op.op, []).append(op)
    return grouped


def is_stub(op: Registration) -> bool:
    """A project declares some of CANN's own operators again, only so that its code compiles."""
    return bool(re.search(r"(^|/)stubs?/", op.file))


def _sources(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            wanted = name.lower().endswith(_SUFFIXES) and not name.startswith(("CMakeLists", "."))
            if wanted and os.path.isfile(file := os.path.join(parent, name)):
                yield Path(file)


def _read_file(path: Path, file: str, *, named: bool) -> list[Registration]:
    with path.open("rb") as stream:
        # A read with a limit first allocates that much, which is slow over a tree. A named file may be a pipe.
        may_be_huge = named or path.stat().st_size > LARGEST_FILE
        content = stream.read(LARGEST_FILE + 1) if may_be_huge else stream.read()
    if content.startswith(_UTF16_MARKS):
        content = decode(content).encode()
    is_json = path.suffix.lower() == ".json"
    if not named and not _may_register(content, is_json):
        return []
    try:
        if len(content) > LARGEST_FILE:
            if named:
                raise InputError(f"{path} is larger than {byte_size(LARGEST_FILE)}, the most that is read")
            raise NotUnderstood(f"the file is larger than {byte_size(LARGEST_FILE)}")
        source = decode(content).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        if is_json or re.match(r'\s*(\[\s*)?\{\s*"', source):
            found = read_msopgen(source)
        else:
            code = preprocess(source)
            found = [*read_opdefs(code, is_header=path.suffix.lower() in _HEADERS), *read_prototypes(code)]
    except (NotUnderstood, RecursionError, OverflowError) as error:
        reason = str(error) if isinstance(error, NotUnderstood) else "the file is too deeply nested to read"
        found = [nameless("msopgen" if is_json else "def", 1, reason)]
    for op in found:
        op.path, op.file = path, file
    return found


def _may_register(content: bytes, is_json: bool) -> bool:
    if is_json:
        # msOpST's test cases have the same keys, and a case_name.
        return b'put_desc"' in content and b'"op"' in content and b'"case_name"' not in content
    return b"OpDef" in content or b"OP_ADD" in content or b"REG_OP" in content or b"_OPDEF" in content
