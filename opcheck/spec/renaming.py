"""Respells the names that shared parts use, for an operator that has other names for them.

This works on a spec's plain data, and leaves whatever is malformed for the readers to report.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Final

_NAME: Final = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])[A-Za-z_]\w*|(?<=\.\.\.)[A-Za-z_]\w*""")
"""A name in an expression. Quoted text is matched too, so that it is passed over; a field such as `.shape` is not."""

_PROSE_PART: Final = re.compile(r"\{([^{}]*)\}|\w+_\w+")
_BY_NAME: Final = (
    "inputs",
    "attrs",
    "outputs",
    "let",
    "sizes",
    "probes",
    "drift",
    "suggest",
    "with",
    "call",
    "gives",
    "unwritten",
)
"""The keys whose own keys are names of the spec, and not words of the language."""

_PROSE: Final = ("doc", "summary", "message", "hint", "caveats", "sizes", "drift", "upstream", "differs")
"""The keys that hold sentences."""
_VALUES: Final = ("says", "choices", "default", "words", "type", "call", "gives", "fails", "signature")
"""Those that hold values, which stay as written."""
_WORDS: Final = ("after", "waives", "example", "like", "caveat", "severity", "standard", "formats", "make", "reference")
"""Those that hold the names of other things than arguments, which stay too."""


def renamed(parts: dict[str, Any], names: Mapping[str, Any]) -> dict[str, Any]:
    """If the parts already use a new name for something else, that thing becomes `other_NAME`."""
    spellings = {str(new): f"other_{new}" for new in names.values()} | {old: str(new) for old, new in names.items()}
    return dict(_Renamer(spellings).entry(parts, ""))


def respelled(expression: str, spellings: Mapping[str, str]) -> str:
    return _NAME.sub(lambda word: spellings.get(word[0], word[0]), expression)


class _Renamer:
    def __init__(self, spellings: Mapping[str, str]) -> None:
        self._spellings = spellings

    def entry(self, value: Any, key: str) -> Any:
        """`key` is the word of the language under which `value` stands."""
        if isinstance(value, list):
            return [self.entry(item, key) for item in value]
        if not isinstance(value, dict):
            if not isinstance(value, str) or key in (*_VALUES, *_WORDS):
                return value
            return self.prose(value) if key in _PROSE else respelled(value, self._spellings)
        if key == "fails" and ("with" in value or "example" in value):
            return value | ({"with": self.entry(value["with"], "fails")} if "with" in value else {})
        if key in (*_BY_NAME, "fails", "dtypes"):
            inner = key if key in (*_VALUES, *_PROSE) else ""
            return {self._spellings.get(name, name): self.entry(each, inner) for name, each in value.items()}
        if key in ("rules", "examples", "apis", "caveats", "words"):
            return {name: self.entry(each, key if key in ("caveats", "words") else "") for name, each in value.items()}
        return {word: self.entry(each, word) for word, each in value.items()}

    def prose(self, text: str) -> str:
        """Outside `{...}`, only a name with an underscore is surely no plain word."""
        return _PROSE_PART.sub(lambda part: _NAME.sub(self._in_message, part[0]), text)

    def _in_message(self, word: re.Match[str]) -> str:
        is_quoted = word[0][0] in "'\""
        return self.prose(word[0]) if is_quoted else self._spellings.get(word[0], word[0])
