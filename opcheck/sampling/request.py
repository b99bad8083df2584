"""Reads what a user pins about a sample, and refuses it at once if no call could have it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opcheck.checker import Checker, named_arguments
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall
from opcheck.model.unknown import UNKNOWN
from opcheck.sampling.pins import Pins, read_pins
from opcheck.spec.contract import Spec


def read_request(
    checker: Checker, op: str, positional: Sequence[Any], keywords: Sequence[tuple[str, Any]]
) -> tuple[Spec, Pins]:
    """Raises `InvalidCall` for pins that are wrong whatever the other arguments are."""
    spec = checker.find(op)
    if spec.from_table:
        raise InputError(f"only the dtypes and ranks of {spec.name} are known, which is too little to make calls from")
    pins = read_pins(spec, named_arguments(spec, op, positional, keywords).items(), op)
    if pins.arguments:
        anything = Call(spec.name, dict.fromkeys(spec.arguments, UNKNOWN), checker.target.soc, cann=checker.target.cann)
        if not (report := checker._replace(strict=False).report(anything.changed(pins.arguments))).ok:
            raise InvalidCall(report)
    return spec, pins
