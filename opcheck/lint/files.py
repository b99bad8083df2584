"""Which files the paths on lint's command line stand for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from opcheck.aten.files import FOLDER
from opcheck.model.encoding import decode
from opcheck.model.errors import InputError
from opcheck.spec.document import Document
from opcheck.spec.problems import Position, SpecError
from opcheck.spec.roots import read_file, spec_files

_KEY_OF_A_SPEC: Final = re.compile(r"""^\s*\{?["']?opcheck["']?\s*:|^(attrs|dtypes|socs):""", re.MULTILINE)


def specs_at(paths: Iterable[Path], *, only_specs: bool = False) -> list[Path]:
    """Each once. With `only_specs`, a file that is named is passed over if it is no spec, as one in a folder is."""
    files = (
        file.resolve()
        for path in paths
        if not _is_of_the_table(path) and (not only_specs or _is_a_part(path) or _looks_like_a_spec(path))
        for file in _specs_in(path)
    )
    return list(dict.fromkeys(files))


def reaches_the_table(paths: Iterable[Path]) -> bool:
    """Whether the table of plain operators is among them, or within one."""
    return any(_is_of_the_table(path) or FOLDER.is_relative_to(path.resolve()) for path in paths)


def _is_a_part(path: Path) -> bool:
    return path.name.startswith("_")


def _is_of_the_table(path: Path) -> bool:
    return path.resolve().is_relative_to(FOLDER)


def _specs_in(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"no specs at {path}: there is no such file or folder")
    if path.is_dir():
        files = [Path(file) for file in spec_files(path) if _looks_like_a_spec(Path(file))]
    elif _is_a_part(path):
        # A part means something only within the specs that include it.
        neighbours = map(Path, spec_files(path.parent))
        files = [file for file in neighbours if path.resolve() in _parts_of(file)] or _specs_in(path.parent)
    else:
        files = [path]
    if not files:
        raise InputError(f"no specs in {path}: a spec is a .yaml file that starts with `opcheck: 2`")
    return files


def _looks_like_a_spec(file: Path) -> bool:
    try:
        text = decode(read_file(file)).replace("\r", "\n")
    except OSError:
        return True  # so that it is reported
    top_keys = re.findall(r"^(\w+):", text, re.MULTILINE)
    is_github_action = "runs" in top_keys
    return bool(_KEY_OF_A_SPEC.search(text)) or ("inputs" in top_keys and not is_github_action)


def _parts_of(file: Path) -> list[Path]:
    try:
        return list(Document(file).contents)
    except SpecError as error:
        return [problem.where.file for problem in error.problems if isinstance(problem.where, Position)]
