"""What can be wrong with a spec file, and where."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from opcheck.model.errors import InputError
from opcheck.spec.expression import KeyPath


class Position(NamedTuple):
    file: Path
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Problem(NamedTuple):
    rule: str
    message: str
    where: KeyPath | Position
    """A key path until the loader has looked up its position, which it does only when there is a problem."""


class SpecError(InputError):
    """A spec that can't be used. Every problem has its `Position`."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        first = problems[0]
        more = f" (and {len(problems) - 1} more: see `opcheck lint`)" if len(problems) > 1 else ""
        super().__init__(f"{first.where}: {first.message}{more}")
        self.problems = tuple(problems)
