"""Writing files so that a failure leaves nothing behind, and nothing half written."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from opcheck.model.errors import InputError
from opcheck.tensors.ownership import require_ours, sealed

_SCRATCH: Final = ".opcheck-scratch-"
_PAGE: Final = b"<!doctype"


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
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch, _in_use(Path(scratch)):
            yield Path(scratch)
            for name in names:
                os.replace(Path(scratch, name), folder / name)
    except BaseException as error:
        for path in created:
            with suppress(OSError):
                path.rmdir()
        if isinstance(error, OSError):
            raise InputError(f"can't write in {folder}: {error.strerror or error}") from None
        if isinstance(error, InputError):  # that of a write within the scratch folder, which the user never sees
            raise InputError(re.sub(rf"[/\\]{_SCRATCH}\w+", "", str(error))) from None
        raise


@contextmanager
def _in_use(scratch: Path) -> Iterator[None]:
    """Holds a lock on the folder, and removes those beside it on which no one does, as their runs were killed."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with ExitStack() as locks:
        for folder in (scratch, *(other for other in scratch.parent.glob(f"{_SCRATCH}*") if other != scratch)):
            with suppress(OSError):
                locks.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if folder != scratch and any(folder.iterdir()):  # an empty one may not have been locked yet
                    shutil.rmtree(folder)
        yield


def check_replaceable(path: Path, protect: Iterable[Path] = (), force: bool = False, start: bytes = _PAGE) -> None:
    """For a text file of the kind that has this `start`."""
    check_writable(path.parent)
    check_targets([path], protect)
    if not force and path.exists() and path.stat().st_size:  # an empty one, as from mktemp, was made for this
        require_ours([path], start)


def write_text(path: Path, text: str, protect: Iterable[Path] = (), force: bool = False, start: bytes = _PAGE) -> None:
    """Writes a text file whole or not at all, making its folder if need be."""
    check_replaceable(path, protect, force, start)
    path = path.resolve() if path.is_symlink() else path
    with staged(path.parent, [path.name]) as scratch:
        (scratch / path.name).write_bytes(sealed(text))
