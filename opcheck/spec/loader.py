"""From a file to a `Spec`, by way of the cache."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from opcheck.spec import cache
from opcheck.spec.contract import Spec
from opcheck.spec.pickling import pickled, unpickled
from opcheck.spec.problems import Position, Problem, SpecError
from opcheck.spec.roots import found_at, located, portable

if TYPE_CHECKING:
    from opcheck.spec.document import Document

_ABOUT_THE_KEY = ("unknown-key", "name-clash")


def load_spec(path: Path) -> Spec:
    """Raises `SpecError` if anything is wrong with the file."""
    key = f"spec {portable(path.absolute())}"
    if entry := cache.load(key, _is_current):
        files, _, parts = entry
        return unpickled(parts, tuple(Path(located(file)) for file in files))

    from opcheck.spec.document import Document  # PyYAML is slow to import, and a cached spec does without it

    spec, problems = read_document(document := Document(path.absolute()))
    if problems:
        raise SpecError(problems)
    files = {portable(file): cache.fingerprint(content) for file, content in document.contents.items()}
    sought = {portable(place): portable(found) for place, found in document.sought.items()}
    cache.store(key, (files, sought, pickled(spec)))
    return spec


def read_document(document: Document) -> tuple[Spec, list[Problem]]:
    """As much of the spec as could be read, and every problem with its position, in the order of the files."""
    from opcheck.spec.read_spec import build_spec

    spec, problems = build_spec(document.data, tuple(document.contents), {})
    placed = [
        problem
        if isinstance(problem.where, Position)
        else problem._replace(where=document.position(problem.where, of_key=problem.rule in _ABOUT_THE_KEY))
        for problem in document.problems + problems
    ]
    return spec, sorted(placed, key=lambda problem: problem.where)


def _is_current(entry: tuple[dict[str, object], dict[str, str], object]) -> bool:
    files, sought, _ = entry
    finds_the_same_parts = all(found_at(located(place)) == located(found) for place, found in sought.items())
    return finds_the_same_parts and all(cache.fingerprint_of(located(file)) == was for file, was in files.items())
