"""Makes a `Call` from arguments as users give them: under any API's names, as text, JSON values or tensors."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Final, TypeAlias

from opcheck.bind.values import quick_reader, read_named
from opcheck.model.call import Call
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Example

_ShortCut: TypeAlias = tuple[type | None, Callable[[Any], Any]]
"""A type, and a reader for values of it that gives None where the general one is needed."""
_NO_SHORT_CUT: Final[_ShortCut] = (None, str)
_ANY_TARGET: Final = Target()


def make_call(
    spec: Spec, arguments: Mapping[str, Any], *, name: str = "", target: Target = _ANY_TARGET, partial: bool = False
) -> Call:
    """`name` is what the caller called the operator, which picks the API. Raises `InputError`."""
    if (name and name != spec.name) or not arguments.keys() <= spec.arguments.keys():
        from opcheck.bind.api_call import bind_api_call  # a call in the def file's own terms starts faster without it

        return bind_api_call(spec, arguments, name, target, partial)
    given, short_cuts = {}, _short_cuts(spec)
    for key, raw in arguments.items():
        form, read = short_cuts.get(key, _NO_SHORT_CUT)
        if type(raw) is not form or (value := read(raw)) is None:
            value = read_named(key, spec.arguments[key], raw)
        if value is not None:
            given[key] = value
    return Call(spec.name, given, target.soc, "", partial, cann=target.cann)


@functools.lru_cache(maxsize=1024)
def _short_cuts(spec: Spec) -> dict[str, _ShortCut]:
    """Quick readers for the forms in which call files hold most arguments."""
    cuts: dict[str, _ShortCut] = {}
    for name, tensor in spec.inputs.items():
        read = quick_reader(tensor)
        cuts[name] = (list, functools.partial(_each_of_list, read)) if tensor.is_list else (str, read)
    for name, attribute in spec.attrs.items():
        if attribute.type in _PLAIN_ATTRIBUTES and not attribute.words:
            cuts[name] = _PLAIN_ATTRIBUTES[attribute.type]
    return cuts


def _each_of_list(read: Callable[[str], TensorType | None], spellings: list[Any]) -> TensorList | None:
    tensors = [tensor for each in spellings if type(each) is str and (tensor := read(each))]
    return TensorList(tensors) if 0 < len(tensors) == len(spellings) else None


def _small(number: int) -> int | None:
    return number if -(2**62) < number < 2**62 else None


_PLAIN_ATTRIBUTES: Final[dict[str, _ShortCut]] = {
    "int": (int, _small),
    "float": (float, float),
    "bool": (bool, bool),
    "string": (str, lambda text: None if text == "?" else text),
}


def example_call(spec: Spec, example: Example) -> Call:
    """An example is a change to another, which may be of another API, so how it spells a name does not matter."""
    call = make_call(spec, example.arguments, name=example.api, target=Target(example.soc, example.cann))
    return replace(call, remarks=tuple(remark for remark in call.remarks if remark.severity == "error"))
