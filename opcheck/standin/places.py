"""Which line of the user's program a call belongs to."""

from __future__ import annotations

import os
import sys
import sysconfig
from functools import cache
from types import FrameType
from typing import Final

import torch

import opcheck
from opcheck.running.journal import SourceLine
from opcheck.standin import private

_OURS: Final = os.path.dirname(opcheck.__file__) + os.sep
_LIBRARIES: Final = (_OURS, os.path.dirname(torch.__file__) + os.sep, "<frozen ")
_STANDARD_LIBRARY: Final = sysconfig.get_path("stdlib") + os.sep
_NOWHERE: Final = SourceLine("", 0)
_REMEMBERED: Final = 2**18
_LOOK_AHEAD: Final = 8
"""A view's node reaches no kernel of ours. The next node that does is most likely of the same line."""

_forward: dict[int, SourceLine] = {}
"""By the sequence number of an autograd node, modulo `_REMEMBERED`."""
_latest_node = -1
"""Calls that need no gradient make no node, and must not claim the last one."""


def is_ours(file: str) -> bool:
    return file.startswith(_OURS)


@cache
def _is_the_programs(file: str) -> bool:
    is_standard = file.startswith(_STANDARD_LIBRARY) and "-packages" not in file
    return not (is_standard or file.startswith(_LIBRARIES))


def current_place() -> SourceLine:
    """The innermost line outside PyTorch, Python and opcheck. In a backward pass, that of the forward call."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_the_programs(frame.f_code.co_filename):
        if frame.f_code.co_name == private.BACKWARD_PASS and (place := _forward_place()):
            return place
        frame = frame.f_back
    place = SourceLine(frame.f_code.co_filename, frame.f_lineno) if frame else _NOWHERE
    _note_forward_place(place)
    return place


def _note_forward_place(place: SourceLine) -> None:
    global _latest_node
    number = private.next_sequence_number() - 1  # a call's node is made before its kernel runs
    if number != _latest_node:
        _latest_node, _forward[number % _REMEMBERED] = number, place


def _forward_place() -> SourceLine | None:
    if (number := private.running_node_number()) is None:
        return None
    near = (_forward.get((number + ahead) % _REMEMBERED) for ahead in range(_LOOK_AHEAD))
    return next(filter(None, near), None)
