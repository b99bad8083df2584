"""Text as editors, spreadsheets and Windows shells save it."""

from __future__ import annotations

import codecs


def sniff_encoding(head: bytes) -> str:
    """The codec for a file that starts with `head`: what its BOM says, else UTF-8 if that fits, else GBK's superset."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)  # incremental, as `head` may end inside a character
    except UnicodeDecodeError:
        return "gb18030"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    return data.decode(sniff_encoding(data), errors="replace")
