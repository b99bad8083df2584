"""Excerpts of logs, in which a message may have lost every sign of being CANN's but its wording."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from opcheck.formats.entry import Entry
from opcheck.formats.logs.diagnose import interpret
from opcheck.formats.logs.failure import Failure
from opcheck.formats.logs.lines import Line, clean_lines
from opcheck.formats.logs.marks import FAILURE_MARK
from opcheck.formats.logs.messages import find_clue
from opcheck.formats.logs.scan import read_log
from opcheck.formats.logs.wordings import specs_that_say
from opcheck.formats.text.source import FENCE
from opcheck.spec.catalogue import Catalogue

_MOST_LINES: Final = 20
"""A longer text is no excerpt. It may well quote a message, as a source file does."""
_MOST_WRAPPED: Final = 3
_EXCEPTION: Final = re.compile(r"^\s*\w*Error:")


def is_excerpt(text: str) -> bool:
    return text.rstrip().count("\n") < _MOST_LINES


def read_excerpt(text: Iterable[str], catalogue: Catalogue) -> Iterator[Entry]:
    """As `read_log`. If that finds no refusal, a line that it passed over may yet be one."""
    raw = list(text)
    yield from (entries := list(read_log(raw)))
    failures = [entry.data for entry in entries if isinstance(entry.data, Failure)]
    if not any(failure.blames_the_call for failure in failures):
        read = " ".join(message for failure in failures for message in failure.messages)
        lines = (line for line in clean_lines(raw) if not (line.is_remark or FAILURE_MARK.search(line.text)))
        others = [line for line in lines if " ".join(line.text.split()) not in read and FENCE not in line.text]
        yield from itertools.islice(_known_wordings(others, catalogue), 1)


def _known_wordings(lines: Sequence[Line], catalogue: Catalogue) -> Iterator[Entry]:
    # As few lines as will do, since a message may have been wrapped.
    for count in range(1, _MOST_WRAPPED + 1):
        for start in range(len(lines) - count + 1):
            joined = " ".join(line.text for line in lines[start : start + count])
            message = " ".join(_EXCEPTION.sub("", joined).split())
            if find_clue(message) or specs_that_say(catalogue, [message]):
                failure, number = Failure(messages=(message,)), lines[start].number
                yield Entry(number, number, interpret, failure, failure)
