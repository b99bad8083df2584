"""The calls to be swept, as their author wrote them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from opcheck.checker import Checker
from opcheck.formats import call_file
from opcheck.formats.calls import interpret, read_entries
from opcheck.formats.entry import BAD_CALL, Entry, Verdict
from opcheck.formats.stray_keys import OtherKeys
from opcheck.formats.text.source import STANDARD_INPUT, open_source
from opcheck.model.errors import InputError


class WrittenCall(NamedTuple):
    op: str
    positional: Sequence[Any]
    keywords: Sequence[tuple[str, Any]]
    id: Any = None
    """This and the rest are for a call of a file."""
    file: str = ""
    line: int = 0
    soc: str | None = None
    cann: str | None = None
    other_keys: OtherKeys = ()

    @property
    def place(self) -> str:
        """To stand before a message."""
        return f"{self.file}:{self.line}: " if self.file else ""


def written_calls(
    checker: Checker, subject: str | os.PathLike[str], positional: Sequence[Any], keywords: Sequence[tuple[str, Any]]
) -> list[WrittenCall]:
    """The one call of an operator, or the calls of a file."""
    if isinstance(subject, str) and not _names_a_call_file(subject, has_arguments=bool(positional or keywords)):
        checker.require_known_rules(subject)
        return [WrittenCall(subject, positional, keywords)]
    if positional or keywords:
        raise InputError(f"{subject} holds its own arguments; to give a name one value, write --over NAME=VALUE")
    checker.require_known_rules()
    with open_source(subject) as source:
        return [_written(entry, source.name, checker) for entry in read_entries(source, checker.catalogue)]


def _names_a_call_file(word: str, *, has_arguments: bool) -> bool:
    looks_like_one = word == STANDARD_INPUT or re.search(r"[/\\]|\.(jsonl?|ya?ml)$", word, re.IGNORECASE)
    return bool(looks_like_one) or (not has_arguments and os.path.isfile(word))


def _written(entry: Entry, file: str, checker: Checker) -> WrittenCall:
    place = f"{file}:{entry.line}"
    if entry.interpret is not call_file.interpret:
        reading = interpret(entry, checker)
        if isinstance(reading, Verdict) and (faults := reading.report.errors) and faults[0].rule == BAD_CALL:
            raise InputError(f"{place}: {faults[0].message}")
        raise InputError(f"{file} is not one of opcheck's own call files, and only those can hold names")
    op, soc, cann, inputs, attrs, other_keys = entry.data
    if not isinstance(op, str) or not op:
        raise InputError(f"{place}: the call names no operator")
    try:
        arguments = call_file.arguments_of(inputs, attrs)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    keywords = [*call_file.without_working_values(arguments).items()]
    return WrittenCall(op, (), keywords, entry.id, file, entry.line, soc, cann, other_keys)
