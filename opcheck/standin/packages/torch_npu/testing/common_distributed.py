"""Conditions for tests that need several cards."""

from __future__ import annotations

import unittest
from collections.abc import Callable
from typing import Any

from ..npu import device_count


def skipIfUnsupportMultiNPU(npu_number_needed: int) -> Callable[[Any], Any]:
    return unittest.skipIf(device_count() < npu_number_needed, f"it needs {npu_number_needed} cards")
