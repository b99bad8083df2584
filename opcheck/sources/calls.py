"""The calls in a file of any format, which is recognised from the content."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from typing import Final

from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.sources import call_file
from opcheck.sources.entry import MALFORMED, Context, Entry, Reading, Verdict, bad_call
from opcheck.sources.json_items import entries_of, explain_malformed, json_items
from opcheck.sources.source import Source, open_source
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.contract import Spec
from opcheck.spec.problems import SpecError

_JSON_LIST: Final = re.compile(r"\s*\[\s*[{\]]")
_JSON_LINE: Final = re.compile(r'^[ \t]*\{.*"op"\s*:.*\}[ \t]*$', re.MULTILINE)
_YAML_CALL: Final = re.compile(r"""(?:^[ \t-]*|[{,]\s*)["']?op["']?\s*:\s""", re.MULTILINE)


def read_calls(
    path: str | os.PathLike[str], catalogue: Catalogue, soc: str | None = None
) -> Iterator[tuple[str, Spec, Call]]:
    """Each call's id, spec and arguments. Raises `InputError` at the first that is broken or unknown."""
    context = Context(catalogue, soc)
    with open_source(path) as source:
        for entry in read_entries(source):
            reading = interpret(entry, context)
            if isinstance(reading, Verdict):
                raise InputError(f"{source.name}:{entry.line}: {reading.report.diagnostics[0].message}")
            yield str(entry.id), reading.spec, reading.call


def read_entries(source: Source) -> Iterator[Entry]:
    """Raises `InputError` if the file holds no calls."""
    entries = _recognise(source)
    if (first := next(entries, None)) is None:
        raise InputError(
            f"{source.name}: no calls found. opcheck reads its own call files (JSON Lines, JSON, YAML), profiles, "
            "msprobe dumps, msOpST, ATK and TTK cases, and logs with a CANN error"
        )
    return itertools.chain([first], entries)


def interpret(entry: Entry, context: Context) -> Reading:
    try:
        return entry.interpret(entry.data, context)
    except SpecError:
        raise
    except MALFORMED as error:
        return bad_call("", explain_malformed(error))


def _recognise(source: Source) -> Iterator[Entry]:
    head = source.head
    if _JSON_LIST.match(head) or (head.lstrip().startswith("{") and not _JSON_LINE.search(head)):
        return _read_json(source.text.read(), source.name)
    if _JSON_LINE.search(head):
        return call_file.read_json_lines(source.text, source.name)
    if _YAML_CALL.search(head):
        return call_file.read_yaml(source.text.read(), source.name)
    return iter(())


def _read_json(text: str, file: str) -> Iterator[Entry]:
    return entries_of(json_items(text), lambda line, item: call_file.read_items([(line, item)], file))
