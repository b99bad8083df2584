"""CANN's own log: its errors by thread, each joined with the dump of the call that it follows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from opcheck.formats.entry import Entry
from opcheck.formats.logs import dumps
from opcheck.formats.logs.dumps import Dump
from opcheck.formats.logs.failure import Failure, api_and_kernel, operator_stem
from opcheck.formats.logs.ledger import MAX_KEPT, Ledger
from opcheck.formats.logs.passage import CODE, MAX_LINES, Passage

PLOG: Final = re.compile(
    r"\[(DEBUG|INFO|WARNING|ERROR|EVENT)\] ([A-Z_]+)\((\d+),[^)]{0,80}\):\S+ \[([^\]]*)\]\s*"
    r"((?:\[[^\]]*\]\s?)*|\d+ )(.*)"
)
_OP_NAME: Final = re.compile(r"(?:errno\[\d+\]\s*)?OpName:\s*\[([^\]]*)\]\s?")
_COUNTER: Final = re.compile(r"aclnn[A-Za-z\d]+_\d+")
_PARAMS: Final = "Entering function params: "
_OPERATOR_ERROR: Final = "EZ9999"
"""The id that an error would have outside plog, if plog puts it down to a kernel."""


class _Waiting(NamedTuple):
    line: int
    dump: Dump


class Plog:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._passages: dict[str, Passage] = {}
        self._calls: dict[str, str] = {}
        """The API and counter of the call that each thread's errors have named."""
        self._dumps: dict[str, _Waiting] = {}
        """Each thread's last dump, which waits to see whether an error follows."""
        self._device: tuple[int, Failure] | None = None
        """The runtime's first error. It counts only if no operator has one, which it would be a result of."""
        self._has_errors = False

    def read(self, number: int, plog: re.Match[str]) -> Iterator[Entry]:
        level, module, process, file, fields, text = plog.groups()
        thread = f"{process}/{''.join(re.findall(r'[0-9]+', fields)[-1:])}"
        named = _OP_NAME.search(text)
        label, message = (named[1].partition(":")[0], text[named.end() :]) if named else ("", text.strip())
        if level == "ERROR" and (named or module == "OP"):
            new = Passage(number, *api_and_kernel(label), origins=f"[{file}]")
            yield from self._error(thread, new, "".join(_COUNTER.findall(label)), text, message)
        elif level == "ERROR" and module in ("RUNTIME", "HCCL", "DRV"):
            self._device = self._device or (number, Failure(error_id="EE", messages=(message,)))
        elif named and ("TilingContext:" in message or message.startswith("Entering function")):
            api, kernel = api_and_kernel(label)
            yield from self._close(thread)
            yield from self._dump(number, thread, api or kernel, message)
        if len(self._passages) > MAX_KEPT:
            yield from self._close(next(iter(self._passages)))
        if len(self._dumps) > MAX_KEPT:
            yield from self._release(next(iter(self._dumps)))

    def _error(self, thread: str, new: Passage, call: str, text: str, message: str) -> Iterator[Entry]:
        """`new` is the failure that this line would start, and `call` the API and counter that it names."""
        if self._is_of_next_failure(thread, new, call):
            yield from self._close(thread)
        if thread not in self._passages and thread in self._dumps:
            if _belongs_to(dump := self._dumps[thread].dump, new):
                del self._dumps[thread]
                new.dump, new.api = dump, new.api or ("" if dump.is_kernel else dump.name)
            else:
                yield from self._release(thread)
        passage = self._passages.setdefault(thread, new)
        passage.api, passage.kernel = passage.api or new.api, passage.kernel or new.kernel
        if not passage.code and (code := CODE.search(text)):
            passage.code = code[1]
        if not passage.error_id and new.kernel:
            passage.error_id = _OPERATOR_ERROR
        passage.messages.append(message)
        if call:
            self._calls[thread] = call
        self._has_errors = True

    def _is_of_next_failure(self, thread: str, new: Passage, call: str) -> bool:
        if (passage := self._passages.get(thread)) is None:
            return False
        if (passage.api and new.api and passage.api != new.api) or len(passage.messages) > MAX_LINES:
            return True
        if (known := self._calls.get(thread)) is None:
            return False
        if call:
            return call != known
        # A kernel's errors come before those of the API that launched it.
        return bool(new.kernel) and operator_stem(new.kernel) != operator_stem(known.split("_")[0])

    def _dump(self, number: int, thread: str, name: str, message: str) -> Iterator[Entry]:
        waiting = self._dumps.get(thread)
        if "TilingContext:" in message:
            yield from self._release(thread)
            self._dumps[thread] = _Waiting(number, Dump(name, is_kernel=True, inputs=message))
        elif message.startswith("Entering function aclnn"):
            yield from self._release(thread)
        elif waiting and waiting.dump.name == name and waiting.dump.is_unfinished:
            self._dumps[thread] = waiting._replace(dump=_extended(waiting.dump, message))
        elif message.startswith(_PARAMS):
            yield from self._release(thread)
            self._dumps[thread] = _Waiting(number, _extended(Dump(name, is_kernel=False), message))

    def _release(self, thread: str) -> Iterator[Entry]:
        if thread in self._dumps:
            number, dump = self._dumps.pop(thread)
            dump = dump.without_addresses()
            yield Entry(number, number, dumps.interpret, dump, dump)

    def _close(self, thread: str) -> Iterator[Entry]:
        self._calls.pop(thread, None)
        if passage := self._passages.pop(thread, None):
            yield from self._ledger.add(passage.line, passage.failure())

    def finish(self, *, has_other_failures: bool) -> Iterator[Entry]:
        for thread in list(self._dumps):
            yield from self._release(thread)
        for thread in list(self._passages):
            yield from self._close(thread)
        if self._device and not self._has_errors and not has_other_failures:
            yield from self._ledger.add(*self._device)


def _belongs_to(dump: Dump, failure: Passage) -> bool:
    if operator_stem(dump.name) in (operator_stem(failure.api), operator_stem(failure.kernel)):
        return True
    return not failure.api and not dump.is_kernel  # a kernel's errors do not name the API that launched it


def _extended(dump: Dump, message: str) -> Dump:
    """A long dump comes in pieces, each with a full stop added."""
    if not message.startswith(_PARAMS):
        return dump._replace(parts_ended=dump.parts_ended + ("params end" in message))
    piece = message.removeprefix(_PARAMS).removesuffix(".")
    if dump.parts_ended:
        return dump._replace(outputs=dump.outputs + piece)
    return dump._replace(inputs=dump.inputs + piece)
