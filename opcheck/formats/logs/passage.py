"""The lines of one failure, as CANN lays them out and as people cut, wrap and paste them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final

from opcheck.formats.logs.dumps import Dump
from opcheck.formats.logs.failure import Failure, informative
from opcheck.formats.logs.lines import Line
from opcheck.formats.logs.marks import BARE_MESSAGE, ERROR_ID, HEADER, LIST_OF_MESSAGES, STAMP

MAX_LINES: Final = 60
CODE: Final = re.compile(r"(?:error code(?: is|:)|errno[:\[]|ERROR:)\s*(\d{6})\b")

_STATEMENT: Final = re.compile(r"\b(aclnn\w+)GetWorkspaceSize\(")
_LOOSE_STAMP: Final = re.compile(rf"^(?:\w*Error: )?{STAMP}(?:\s*\w*\({ERROR_ID}\):)?")
_SECOND: Final = re.compile(r"\d{4}-\d\d-\d\d-\d\d:\d\d:\d\d")
_ADVICE: Final = re.compile(r"\s*(?:Solution|Possible Cause):")
_END_OF_MESSAGES: Final = re.compile(
    r"""\s*(?:Exception\ raised|Traceback|frame\ \#|-{4}|```|\[ERROR\]|File\ "|\w+(?:Error|Warning):|['"]\W*$
    |current\ device|\[?(?:INFO|WARN|DEBUG)|[\u3000-\u9fff])""",
    re.VERBOSE,
)
_TRAILER: Final = re.compile(r"\[(?:FUNC|THREAD|FILE|LINE):.*")
_CLOSED: Final = re.compile(r"(?:[.!`]|\[(?:LINE|THREAD):\d+\]|^Check Nnopbase.* failed)$")
_LONGEST_MESSAGE: Final = 4000


@dataclass
class Passage:
    """A failure that is still being read."""

    line: int
    api: str = ""
    kernel: str = ""
    code: str = ""
    error_id: str = ""
    messages: list[str] = field(default_factory=list)
    origins: str = ""
    dump: Dump | None = None
    lines: int = 0
    second: str = ""
    """When the first message was written."""
    has_headed_cause: bool = False
    has_list: bool = False
    is_listing: bool = False
    """Whether an indented line is another message."""
    is_indented: bool = False
    """Whether the list has kept its indentation."""
    is_open_ended: bool = False
    """Whether the last message may go on in the next line, having been wrapped."""
    is_due: bool = False
    """Whether the last line announced a message."""
    is_advising: bool = False
    """Whether these lines are CANN's stock advice, which names every cause that there might be."""

    def is_ended_by(self, text: str) -> bool:
        """Whether a line that has a header or another mark of CANN's is of the next failure."""
        if not self.messages:
            return False
        if not self.is_listing and not self.is_advising:
            return True
        if header := HEADER.search(text):
            if (header[1] or header[2]) != self.error_id and self._has_a_refusal():
                return True
            second = _SECOND.search(text)
            return self.has_headed_cause and (not self.api or bool(second and second[0] != self.second))
        if text[0].isspace() or text.startswith("[FUNC:") or (self.is_open_ended and not text.startswith("op[")):
            return False
        return self.is_indented or (self.has_headed_cause and not self.has_list)

    def _has_a_refusal(self) -> bool:
        failure = self.failure()
        return failure.blames_the_call and bool(informative(failure.messages))

    def read(self, line: Line, before: str) -> None:
        """`before` is the line above, in case this one was wrapped."""
        text = line.text
        if not text.strip():
            self.is_open_ended = False
            return
        self.lines += 1
        if not self.code and (code := CODE.search(f"{before} {text}" if self.lines > 1 else text)):
            self.code = code[1]
        if not self.api and (statement := _STATEMENT.search(text)):
            self.api = statement[1]
        elif header := HEADER.search(text):
            self.error_id = self.error_id or header[1] or header[2]
            self.second = self.second or "".join(_SECOND.findall(text)[:1])
            self._add(text[header.end() :])
            self.has_headed_cause = bool(informative(self.failure().messages))
        elif not self.messages and "failed, detail:" in text:
            self._add(text.partition("failed, detail:")[2])
        elif text.strip() == LIST_OF_MESSAGES:
            self.is_open_ended, self.is_advising, self.is_listing, self.is_due = False, False, True, True
            self.has_list = True
        elif _ADVICE.match(text):
            self.is_open_ended, self.is_advising, self.is_listing, self.is_due = False, True, False, False
        else:
            self._read_unmarked(line)

    def _read_unmarked(self, line: Line) -> None:
        text = line.text
        is_message = bool(BARE_MESSAGE.search(text))
        if not is_message and (line.is_remark or _END_OF_MESSAGES.match(text)):
            self.is_open_ended = self.is_listing = self.is_advising = self.is_due = False
        elif self.is_listing and text[0].isspace() and not text.lstrip().startswith("[FUNC:"):
            self.is_indented = True
            self._add(text)
        elif self.is_open_ended and not line.is_whole:
            self._add(f"{self.messages.pop()} {text}")
        elif is_message or self.is_due or (self.is_listing and "failed" in text):  # the indentation was lost
            self._add(text)

    def _add(self, text: str) -> None:
        text = text.strip()[:_LONGEST_MESSAGE]
        self.messages.append(text)
        self.is_listing, self.is_advising = True, False
        self.is_due = not text or text.startswith("Inner Error")
        self.is_open_ended = not _CLOSED.search(text)
        # These go on after their first sentence.
        has_more = "incorrect" in text or text.startswith("Failed to execute operator")
        self.is_open_ended |= text.endswith(".") and has_more and not re.search("Reason|should be", text)

    def failure(self) -> Failure:
        origins = "".join(trailer for text in self.messages for trailer in _TRAILER.findall(text))
        bare = (_TRAILER.sub("", _LOOSE_STAMP.sub("", text)).strip("`") for text in self.messages)
        messages = tuple(filter(None, (" ".join(text.split()) for text in bare)))
        api = self.api.removesuffix("GetWorkspaceSize")
        return Failure(api, self.kernel, self.code, self.error_id, messages, self.dump, self.origins + origins)
