"""Splitting text at separators that stand outside all brackets."""

from __future__ import annotations

import re


def hide_brackets(text: str) -> str:
    """Text of the same length, with an N for each bracket and all that it holds."""
    depth, shown = 0, []
    for character in text:
        depth += character in "[("
        shown.append("N" if depth else character)
        depth -= depth and character in "])"
    return "".join(shown)


def split_outside_brackets(text: str, separator: str, look_in: str | None = None) -> list[str]:
    """`separator` is a pattern. It is sought in `look_in`, if that stands in for the text."""
    cuts = [found.span() for found in re.finditer(separator, hide_brackets(look_in or text))]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
