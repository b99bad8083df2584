"""Writing files so that a failure leaves nothing behind, and nothing half written."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from opcheck.model.errors import InputError


def check_writable(folder: Path) -> None:
    """Refuses a folder that can't be made or written in, before any work is spent. Creates nothing."""
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"can't write in {folder}: {nearest} is not a folder")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"can't write in {folder}: {error.strerror}") from None


def check_targets(targets: Iterable[Path], protect: Iterable[Path] = ()) -> None:
    """Refuses to replace one of `protect`, by any of its names, or anything but a plain file."""
    inputs = {_identity(path) for path in protect if path.exists()}
    for target in targets:
        if target.exists() and not target.is_file():
            raise InputError(f"can't write {target}: it exists, and is not a plain file")
        if target.exists() and _identity(target) in inputs:
            raise InputError(f"won't write {target}: it is an input")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def staged(folder: Path, names: Sequence[str], protect: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch folder in which to write `names`. They move to `folder` if the block ends well, and else vanish."""
    check_writable(folder)
    check_targets((folder / name for name in names), protect)
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".opcheck-", dir=folder) as scratch:
            yield Path(scratch)
            for name in names:
                os.replace(Path(scratch, name), folder / name)
    except BaseException as error:
        for path in created:
            with suppress(OSError):
                path.rmdir()
        if isinstance(error, OSError):
            raise InputError(f"can't write in {folder}: {error.strerror or error}") from None
        raise


def write_text(path: Path, text: str, protect: Iterable[Path] = ()) -> None:
    """Writes a UTF-8 file whole or not at all, making its folder if need be."""
    check_targets([path])
    path = path.resolve() if path.is_symlink() else path
    with staged(path.parent, [path.name], protect) as scratch:
        (scratch / path.name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
