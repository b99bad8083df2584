"""Attributes that are settings of the calling process, which CANN reads from environment variables."""

from __future__ import annotations

import os

from opcheck.model.attribute import parse_attribute
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.unknown import UNKNOWN
from opcheck.spec.contract import Spec


def in_this_environment(spec: Spec, call: Call) -> Call:
    """The call with the settings that it leaves out, and that this process has. Raises `InputError`."""
    found = {}
    for name, declared in spec.settings.items():
        if name not in call.arguments and (text := os.environ.get(declared.environment)):
            try:
                found[name] = parse_attribute(declared.type, text, declared.words)
            except InputError as error:
                raise InputError(f"the environment variable {declared.environment}: {error}") from None
    return call.changed(found) if found else call


def made_elsewhere(spec: Spec, call: Call) -> Call:
    """For a call that another process made: neither the defaults nor this environment say what its settings were."""
    unknown = {name: UNKNOWN for name in spec.settings if name not in call.arguments}
    return call.changed(unknown) if unknown else call
