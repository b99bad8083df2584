"""From a `Call` back to what its caller would write."""

from __future__ import annotations

import re
import shlex
from contextlib import suppress
from typing import Any

from opcheck.bind.arguments import make_call
from opcheck.bind.places import choose_api, find_place
from opcheck.model.attribute import spell_value
from opcheck.model.call import Call, to_plain
from opcheck.model.errors import InputError
from opcheck.model.tensor import TensorList, TensorType
from opcheck.spec.contract import Spec


def unbind(spec: Spec, call: Call) -> dict[str, Any]:
    """Keywords from which `make_call` makes this call again, named as its API names them."""
    api, params = spec.apis[call.api] if call.api else None, call.params or {}
    if api is None:
        return {**params, **call.arguments}
    keywords = {**params, **{api.spellings.get(name, name): value for name, value in call.arguments.items()}}
    # What the API derives is left out, unless the call gave it, or was changed after it had been bound.
    for name in (name for name in api.derives if name in call.arguments and name not in api.spellings):
        shorter = {
            key: params[key] if key == name else value
            for key, value in keywords.items()
            if key != name or key in params
        }
        with suppress(InputError):
            if _spelled(make_call(spec, shorter, name=call.api, target=call.target)) == _spelled(call):
                keywords = shorter
    return keywords


def _spelled(call: Call) -> dict[str, Any]:
    return {name: to_plain(value) for name, value in call.arguments.items()}


def written_name(spec: Spec, call: Call) -> str:
    """A tensor with known values is written as a list. Where that would pick another overload, `.default` stops it."""
    if not call.api:
        return call.op
    written = {name: to_plain(value) for name, value in unbind(spec, call).items()}
    return call.api if choose_api(spec, call.api, written) is spec.apis[call.api] else f"{call.api}.default"


def def_file_name(spec: Spec, call: Call, keyword: str) -> str:
    """The def-file name for one of `unbind`'s keywords, if the call's API would take that for the same, in silence."""
    api = spec.apis[call.api] if call.api else None
    argument = api.passes.get(keyword, keyword) if api else keyword
    place = find_place(spec, argument, api)
    return argument if place and place.argument == argument and not place.is_misspelt else keyword


def command_line(spec: Spec, call: Call) -> str:
    """The `opcheck infer` line that makes this call."""
    return shlex.join(["opcheck", "infer", *call_words(spec, call), *(["--partial"] if call.partial else [])])


def call_words(spec: Spec, call: Call) -> list[str]:
    """The call's name, arguments and target, as a command takes them."""
    options = [word for key, value in call.target._asdict().items() if value for word in (f"--{key}", value)]
    return [written_name(spec, call), *argument_words(spec, call), *options]


def argument_words(spec: Spec, call: Call) -> list[str]:
    return [
        f"{name}={_without_brackets(member)}"
        for name, value in unbind(spec, call).items()
        for member in (value if isinstance(value, TensorList) else [value])
    ]


def _without_brackets(value: Any) -> str:
    """Where it can be. cmd would keep the quotes that other shells need around them."""
    spelled = spell_value(to_plain(value))
    if tensor := re.fullmatch(r"(\w+)\[(\d+(?:,\d+)*)\](@\w+)?", spelled) if isinstance(value, TensorType) else None:
        return f"{tensor[2].replace(',', 'x')}:{tensor[1]}{tensor[3] or ''}"
    return spelled[1:-1] if re.fullmatch(r"\[[-\w.]+(,[-\w.]+)+\]", spelled) else spelled
