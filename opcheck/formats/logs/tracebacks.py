"""Python's tracebacks, which are all that is logged of a call that torch_npu refuses itself."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Final

from opcheck.formats.logs.failure import Failure
from opcheck.formats.logs.lines import Line

_EXCEPTION: Final = re.compile(r"\b[A-Z]\w*Error: (?:Worker failed with error ['\"])?")
_NPU_CALL: Final = re.compile(r"\b((?:torch_npu\.|torch\.ops\.\w+\.)?_?npu_\w+|torch\.ops\.\w+\.\w+)(?:\.\w+)?\(")
_TORCH_CALL: Final = re.compile(r"[^(]*\b((?:torch|F)\.[\w.]+)\([^(]*")
_STAMP: Final = re.compile(r"\s*\[ERROR\](?: \d{4}-.*)?$")
_MAX_MESSAGE_LINES: Final = 8
_LONGEST_LINE: Final = 2000


@dataclass(slots=True)
class Traceback:
    """What one worker's latest lines say of the exception that it is printing."""

    npu_call: str = ""
    torch_call: str = ""
    """PyTorch's function, if the innermost frame calls one and nothing else."""
    message: str = ""
    message_lines: int = 0
    line: int = 0
    previous: str = ""

    def read(self, line: Line) -> None:
        text = line.text[-_LONGEST_LINE:]
        if "Traceback (most" in text or self.message_lines > _MAX_MESSAGE_LINES:
            self._forget()
        if "Error: " in text and (exception := _EXCEPTION.search(text)):
            if self.message_lines > 1:  # the calls were those of an earlier exception
                self._forget()
            self.message, self.message_lines, self.line = text[exception.end() :], 1, line.number
        elif text.lstrip().startswith('File "'):
            if self.message_lines:
                self._forget()
            call = _NPU_CALL.search(text)  # its source follows on the same line, if the breaks were lost
            self.npu_call, self.torch_call = call[1] if call else self.npu_call, ""
        elif self.message_lines:
            self.message, self.message_lines = f"{self.message} {text}", self.message_lines + bool(text)
        elif "(" in text and (call := _NPU_CALL.search(text)):
            self.npu_call = call[1]
        elif "(" in text and (call := _TORCH_CALL.fullmatch(text)):
            self.torch_call = call[1]
        self.previous = text or self.previous

    def refusal(self, line: Line, mark: re.Match[str]) -> tuple[int, Failure]:
        """The failure that ends at `mark`, which is in a line that has not been read."""
        lead = line.text[: mark.start()]
        if _EXCEPTION.search(lead):
            self.read(line._replace(text=lead))
            lead = ""
        # With the exception's name cut off, the message is the line above.
        text = f"{self.message if self.message_lines else self.previous} {lead}"
        message = " ".join(_STAMP.sub("", text).split())
        is_source = not self.message_lines and _NPU_CALL.search(message)
        messages = (message,) if message and not is_source else ()
        found = self.line or line.number, Failure(self.npu_call or self.torch_call, error_id=mark[1], messages=messages)
        self._forget()
        self.previous = ""
        return found

    def _forget(self) -> None:
        self.npu_call = self.torch_call = self.message = ""
        self.message_lines = self.line = 0
