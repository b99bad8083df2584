"""A cache on disk for parsed specs and the index of names. Whatever goes wrong with it, the answer is a miss.

Installing opcheck fills a second one for the built-in specs, so that a first run, as in CI, is as quick as any.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any, Final

from opcheck.spec.roots import BUILT_IN, read_file
from opcheck.version import __version__

PREBUILT: Final = BUILT_IN / ".prebuilt"


def load(key: str, is_current: Callable[[Any], bool] = bool) -> Any:
    """What `store` saved under `key` with this very code, or None."""
    for folder in (_own_folder, lambda: PREBUILT):
        if (value := _load_from(folder, key)) is not None and is_current(value):
            return value
    return None


def load_prebuilt(key: str) -> Any:
    return _load_from(lambda: PREBUILT, key)


def _load_from(folder: Callable[[], Path], key: str) -> Any:
    """Finding the folder may fail too, for a user with no home."""
    with suppress(OSError, ValueError, EOFError, TypeError, RuntimeError):
        content = _file(folder(), key).read_bytes()
        if content[:4] == _checksum(content[4:]):
            stamp, value = marshal.loads(content[4:])
            return value if stamp == (key, _code_stamp()) else None
    return None


def store(key: str, value: Any) -> None:
    with suppress(OSError, ValueError, RuntimeError):
        file = _file(_own_folder(), key)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        content = marshal.dumps(((key, _code_stamp()), value))
        # Renamed into place, so that a reader or a second writer never meets half a file.
        temporary = file.with_name(f"{file.name}.{os.getpid()}")
        try:
            temporary.write_bytes(_checksum(content) + content)
            temporary.replace(file)
        finally:
            temporary.unlink(missing_ok=True)


def fingerprint(content: bytes) -> tuple[int, int]:
    return len(content), zlib.crc32(content)


def fingerprint_of(file: str | Path) -> tuple[int, int] | None:
    """Unlike a file's times, it is the same after installing."""
    try:
        return fingerprint(read_file(file))
    except OSError:
        return None


def _own_folder() -> Path:
    usual = os.environ.get("OPCHECK_CACHE")
    return Path(usual) if usual else Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "opcheck")


def _file(folder: Path, key: str) -> Path:
    return folder / f"{_checksum(os.fsencode(key)).hex()}.{sys.implementation.cache_tag}"


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")


@cache
def _code_stamp() -> tuple[Any, ...]:
    """Changes with the code that wrote an entry, even between releases."""
    folders = (os.path.join(os.path.dirname(os.path.dirname(__file__)), part) for part in ("model", "spec"))
    files = sorted(entry.path for folder in folders for entry in os.scandir(folder) if entry.name.endswith(".py"))
    return __version__, MAGIC_NUMBER, *map(fingerprint_of, files)
