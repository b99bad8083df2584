"""The frame of a JUnit XML report."""

from __future__ import annotations

import re
from html import escape
from typing import Final

SUITE_END: Final = "</testsuite>\n</testsuites>\n"
_NOT_IN_XML: Final = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def suite_start(tests: int, failures: int, errors: int = 0, skipped: int = 0) -> str:
    totals = f'tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}"'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n<testsuite name="opcheck" {totals}>\n'


def escaped(text: str) -> str:
    """ASCII, so that the document is right whatever the locale."""
    return escape(_NOT_IN_XML.sub("\ufffd", text)).encode("ascii", "xmlcharrefreplace").decode()
