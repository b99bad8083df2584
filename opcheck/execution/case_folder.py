"""A generated test case on disk: `inputs/`, `expected/` and `call.json`."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Final

from opcheck.execution.generate import Generated
from opcheck.execution.nesting import by_file_name
from opcheck.execution.stored_inputs import CALL_FILE
from opcheck.formats.call_file import VERSION, call_record
from opcheck.model.errors import InputError
from opcheck.model.tensor import ND
from opcheck.spec.contract import Spec
from opcheck.tensors.atomic import check_targets, check_writable, staged
from opcheck.tensors.manifest import MANIFEST, read_manifest
from opcheck.tensors.ownership import BLANK_SEAL, require_ours, sealed
from opcheck.tensors.write import write_tensors

_FOLDERS: Final = ("inputs", "expected")
_LONGEST_NAME: Final = 100
_DEVICE: Final = re.compile(rb"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
"""Names that Windows keeps for itself."""


def case_folders(out: Path, labels: Sequence[str] | None, read: Sequence[Path], force: bool) -> list[Path]:
    """`out` itself for a single call, or a folder in it for each label. Refuses early what could not be written."""
    check_writable(out)
    folders: dict[str, Path] = {}
    for label in labels or ():
        name = plain = _folder_name(label)
        for number in count(2):
            if name.lower() not in folders:  # some file systems ignore letter case
                break
            name = f"{plain}-{number}"
        folders[name.lower()] = out / name
    chosen = [out] if labels is None else list(folders.values())
    for folder in chosen:
        _require_replaceable(folder, read, force)
    return chosen


def _folder_name(label: str) -> str:
    """File systems count bytes, and under some locales take only ASCII."""
    encoding = sys.getfilesystemencoding()
    name = re.sub(r"[^\w.-]+", "_", label).encode(encoding, "backslashreplace").replace(b"\\", b"")
    name = name[:_LONGEST_NAME].decode(encoding, "ignore").strip(".").encode(encoding)
    return f"_{name.decode(encoding)}" if _DEVICE.fullmatch(name) else name.decode(encoding) or "call"


def _require_replaceable(folder: Path, read: Sequence[Path], force: bool) -> None:
    """An earlier case is replaced whole, so all that its folders hold counts."""
    doomed = [folder / CALL_FILE]
    for part in (folder / name for name in _FOLDERS if os.path.lexists(folder / name)):
        if not part.is_dir() or part.is_symlink():
            raise InputError(f"won't replace {part}: it is not a plain folder")
        records = read_manifest(part).values() if not force else ()
        has_only_our_records = all(record.digest for record in records)
        doomed += [path for path in part.iterdir() if path.name != MANIFEST or not has_only_our_records]
    check_targets(doomed, read)
    require_ours(() if force else doomed)


def write_case(folder: Path, spec: Spec, generated: Generated, file_format: str) -> list[Path]:
    execution, recipe = generated.execution, generated.recipe
    record = {"version": VERSION, **call_record(spec, generated.call), "seed": recipe.seed}
    record |= {key: value for key, value in (("ranges", recipe.ranges), ("plants", recipe.plants)) if value}
    with staged(folder, [CALL_FILE]) as scratch:
        inputs = by_file_name(generated.inputs)
        formats = {name: generated.call.arguments[name.partition(".")[0]].format for name in inputs}
        private = {name: format for name, format in formats.items() if format != ND}
        written = write_tensors(scratch / "inputs", inputs, file_format, storage_formats=private)
        written += write_tensors(scratch / "expected", by_file_name(execution.computed), file_format)
        (scratch / CALL_FILE).write_bytes(sealed(json.dumps(record | {"digest": BLANK_SEAL}, indent=2) + "\n"))
        for name in _FOLDERS:
            # Whole folders, so that no file of an earlier call is left to be taken for one of this call's.
            if (folder / name).exists():
                shutil.rmtree(folder / name)
            (scratch / name).replace(folder / name)
    return [*(folder / path.relative_to(scratch) for path in written), folder / CALL_FILE]
