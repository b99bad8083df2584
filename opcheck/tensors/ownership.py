"""Tells the files that opcheck wrote, and that nobody has changed since, from the user's."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Final

from opcheck.model.errors import InputError
from opcheck.tensors.manifest import MARKS_SUFFIX, read_manifest

_DIGITS: Final = 16
BLANK_SEAL: Final = f"opcheck:{'0' * _DIGITS}"
"""A text file holds this in a place of its own choosing, and `sealed` puts the file's digest there."""

_SEAL: Final = re.compile(rb"opcheck:([0-9a-f]{%d})" % _DIGITS)
_BLOCK: Final = 2**20


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK):
            digest.update(block)
    return digest.hexdigest()[:_DIGITS]


def sealed(text: str) -> bytes:
    return _with_seal(text.encode(errors="backslashreplace"))


def _with_seal(content: bytes) -> bytes:
    blank = _SEAL.sub(BLANK_SEAL.encode(), content, count=1)
    return _SEAL.sub(b"opcheck:" + hashlib.sha256(blank).hexdigest()[:_DIGITS].encode(), blank, count=1)


def require_ours(paths: Iterable[Path], start: bytes = b"") -> None:
    """Refuses to go on if replacing one of these would lose something.

    A tensor's digest is in `dtypes.json`. A text file has its own, and is of the right kind if it has this `start`.
    """
    records_in = lru_cache(read_manifest)
    for path in paths:
        if not path.exists():
            continue
        record = records_in(path.parent).get(path.name.removesuffix(MARKS_SUFFIX))
        digest = record and (record.marks if path.suffix == MARKS_SUFFIX else record.digest)
        if not path.is_file() or not (digest_of(path) == digest if record else _has_its_seal(path, start)):
            reason = "opcheck did not write it, or it has been changed since"
            raise InputError(f"won't replace {path}: {reason}. Pass --force to overwrite")


def _has_its_seal(path: Path, start: bytes) -> bool:
    with path.open("rb") as stream:
        head = stream.read(_BLOCK)
        is_of_the_kind = head.startswith(start) and bool(_SEAL.search(head))
        return is_of_the_kind and _with_seal(content := head + stream.read()) == content
