"""The calls in a file of any format, which is recognised from the content."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Final

from opcheck.checker import Checker
from opcheck.formats import atk, call_file, msopst, msprobe, profile, ttk
from opcheck.formats.entry import MALFORMED, Entry, Reading, Verdict, bad_call, broken, not_checked
from opcheck.formats.logs.excerpt import is_excerpt, read_excerpt
from opcheck.formats.logs.marks import FAILURE_MARK
from opcheck.formats.logs.records import is_log_record, parse_record
from opcheck.formats.logs.scan import read_log
from opcheck.formats.text.json_items import explain_malformed, json_items
from opcheck.formats.text.source import FENCE, Source, open_source
from opcheck.formats.text.table import Columns, Table, find_csv_table, find_xlsx_tables
from opcheck.model.call import Call
from opcheck.model.errors import InputError, NotCovered
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.problems import SpecError

_REMARK: Final = re.compile(rf"^(?:{FENCE}|//|#).*", re.MULTILINE)
_JSON_LIST: Final = re.compile(r"\s*\[\s*[{\]]")
_ZIP: Final = "PK\x03\x04"
_IN_JSON: Final = re.compile(r'\s*\{(\s*\n|.*"input_desc")')
_JSON_LINE: Final = re.compile(r'^[ \t]*\{.*"op"\s*:(.*\}[ \t]*$|.*\Z)', re.MULTILINE)
_LOG_MARK: Final = re.compile(rf"{FAILURE_MARK.pattern}|^\[[A-Z]+\] [A-Z]+\(\d|^Traceback", re.MULTILINE)
_HAS_ARGUMENTS: Final = re.compile(r"""(?:^[ \t-]*|[{,]\s*)["']?(?:inputs|input_desc|task)["']?\s*:""", re.MULTILINE)
_YAML_START: Final = re.compile(r"\s*(?:-[\s-]|%YAML|[a-z]\w*:\s)")
_YAML_CALL: Final = re.compile(r"""(?:^[ \t-]*|[{,]\s*)["']?op["']?\s*:\s""", re.MULTILINE)


def read_calls(path: str | os.PathLike[str], checker: Checker) -> Iterator[tuple[str, Call]]:
    """Each call with its id. Raises `InputError` at the first that is broken or unknown."""
    with open_source(path) as source:
        for entry in read_entries(source, checker.catalogue):
            reading = interpret(entry, checker)
            if isinstance(reading, Verdict):
                raise InputError(f"{source.name}:{entry.line}: {reading.report.diagnostics[0].message}")
            yield str(entry.id), reading.call


def read_entries(source: Source, catalogue: Catalogue) -> Iterator[Entry]:
    """Raises `InputError` if the file holds no calls."""
    head = _REMARK.sub("", source.head)
    entries = next((found for read in _FORMATS if (found := read(head, source)) is not None), None)
    if entries is None:
        is_short = source.is_all_head and is_excerpt(source.head)
        entries = read_excerpt(source.text, catalogue) if is_short else read_log(source.text)
    if (first := next(entries, None)) is None:
        raise InputError(
            f"{source.name}: no calls found. opcheck reads its own call files (JSON Lines, JSON, YAML), profiles, "
            "msprobe dumps, msOpST, ATK and TTK cases, and logs with a CANN error. Of a log, keep the "
            "line with `call aclnn... failed`, or the message's code, such as `EZ1001:`"
        )
    return itertools.chain([first], entries)


def interpret(entry: Entry, checker: Checker) -> Reading:
    try:
        return entry.interpret(entry.data, checker)
    except SpecError:
        raise
    except NotCovered as reason:
        return not_checked(reason.op, checker.target.soc, str(reason))
    except MALFORMED as error:
        return bad_call("", explain_malformed(error))


def _workbook(head: str, source: Source) -> Iterator[Entry] | None:
    if not head.startswith(_ZIP):
        return None
    tables = find_xlsx_tables(source.text.buffer.read(), source.name, _is_header)
    return (
        entry._replace(id=f"{sheet}!{entry.id}") if len(tables) > 1 else entry
        for sheet, table in tables.items()
        for entry in _rows(table, source.name) or [broken(1, f"the header of the sheet {sheet} lacks a column")]
    )


def _log_with_objects(head: str, source: Source) -> Iterator[Entry] | None:
    """A log whose lines are JSON objects, or that has some among them, is no call file even if they have an `op`."""
    lines = [(line, parse_record(line)) for line in head.split("\n") if line.strip()]
    if all(record and "inputs" in record and not is_log_record(record) for _, record in lines[:-1] or lines):
        return None  # a plain call file, whose last line here may be cut
    if not any(record and line.lstrip().startswith("{") for line, record in lines) or _IN_JSON.match(head):
        return None
    calls = sum(bool(record and "op" in record and not is_log_record(record)) for _, record in lines)
    records = sum(is_log_record(record) for _, record in lines)
    is_log = records or _LOG_MARK.search(head)
    # A call among a log's lines shows as unreadable, whereas a log's reader would pass over a call in silence.
    has_calls = any(_HAS_ARGUMENTS.search(line) and not is_log_record(record) for line, record in lines)
    return read_log(source.text) if is_log and (not has_calls or 4 * calls < len(lines)) else None


def _json_lines(head: str, source: Source) -> Iterator[Entry] | None:
    is_one_a_line = _JSON_LINE.search(head) and not _JSON_LIST.match(head) and not _IN_JSON.match(head)
    return call_file.read_json_lines(source.text, source.name) if is_one_a_line else None


def _json(head: str, source: Source) -> Iterator[Entry] | None:
    if not _JSON_LIST.match(head) and not head.lstrip().startswith("{"):
        return None
    text = _REMARK.sub("", source.text.read())
    items = json_items(text)
    try:
        first = next(items, None)
    except json.JSONDecodeError as error:
        if _LOG_MARK.search(text):
            return read_log(text.split("\n"))
        raise InputError(f"{source.name}:{error.lineno}:{error.colno}: this is not JSON ({error.msg})") from None
    if first is None:
        return iter(())
    if is_log_record(first[1]) and not _HAS_ARGUMENTS.search(text):
        return read_log(text.split("\n"))
    for is_of_format, read in _JSON_FORMATS:
        if is_of_format(first[1], text):
            return read(itertools.chain([first], items), text, source.name)
    return read_log(text.split("\n"))


def _csv(head: str, source: Source) -> Iterator[Entry] | None:
    return _rows(find_csv_table(head, source.text, _is_header), source.name)


def _yaml(head: str, source: Source) -> Iterator[Entry] | None:
    # A call file may quote the message that one of its calls earned.
    is_log = _LOG_MARK.search(head) and not (_YAML_START.match(head) and _HAS_ARGUMENTS.search(head))
    has_calls = _YAML_CALL.search(head) and not is_log
    return call_file.read_yaml(_REMARK.sub("", source.text.read()), source.name) if has_calls else None


def _is_header(columns: Columns) -> bool:
    return any(is_header(columns) for is_header, _ in _TABLE_FORMATS)


def _rows(table: Table | None, file: str) -> Iterator[Entry] | None:
    return table and next(read(table, file) for is_header, read in _TABLE_FORMATS if is_header(table.columns))


_FORMATS: Final[tuple[Callable[[str, Source], Iterator[Entry] | None], ...]] = (
    _workbook,
    _log_with_objects,
    _json_lines,
    _json,
    _csv,
    _yaml,
)
"""Each looks at the start of a file, and gives its entries, or None. The first wins; with none, it is a log."""

_JSON_FORMATS: Final = (
    (msprobe.is_dump, msprobe.read_dump),
    (atk.is_case, atk.read_cases),
    (msopst.is_case, msopst.read_cases),
    (call_file.is_call, call_file.read_json),
)
"""A test of the first item and the whole text, and a reader of all items."""

_TABLE_FORMATS: Final = ((profile.is_header, profile.read_profile), (ttk.is_header, ttk.read_cases))
