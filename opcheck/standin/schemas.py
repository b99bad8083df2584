"""A spec's function as a schema that PyTorch can define."""

from __future__ import annotations

from typing import Final

from opcheck.bind.places import ALL_WRITTEN
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.naming import parse_name
from opcheck.spec.parts import Attribute, Input
from opcheck.spec.signature import VALUE_TYPES

_TYPES: Final = {kind: name for name, kind in reversed(VALUE_TYPES.items())}


def schema_for(spec: Spec, api: Api) -> str:
    name, signature = parse_name(api.name), api.signature
    outs = [each for each in signature.parameters if each.is_written and name.overload == "out"]
    gathered = outs if len(outs) > 1 else []  # torch_npu registers these as one list
    positional: list[str] = []
    keywords: list[str] = []
    for each in (each for each in signature.parameters if each not in gathered):
        text = str(each) if each.type else _declaration(each.name, api.declared[each.name])
        (keywords if each.is_keyword_only else positional).append(text)
    if signature.is_open:
        rest = {name: each for name, each in spec.arguments.items() if name not in api.spellings}
        for argument, declared in rest.items():
            (keywords if signature.parameters else positional).append(_declaration(argument, declared))
    if gathered:
        keywords.append(f"Tensor[] {ALL_WRITTEN}")
    results = signature.results
    if results is None or gathered:
        results = tuple("Tensor[]" if _is_list(spec, each) else "Tensor" for each in api.returns or spec.outputs)
    parameters = ", ".join([*positional, "*", *keywords] if keywords else positional)
    return f"{name.base}{name.overload and '.'}{name.overload}({parameters}) -> ({', '.join(results)})"


def _is_list(spec: Spec, result: object) -> bool:
    return isinstance(result, str) and result in spec.outputs and spec.outputs[result].is_list


def _declaration(name: str, declared: Input | Attribute) -> str:
    """Every parameter may be left out, so that the spec, and not PyTorch, says what is missing."""
    if isinstance(declared, Input):
        return f"Tensor{'[]' * declared.is_list}? {name}=None"
    return f"{_TYPES.get(declared.type, 'Tensor')}? {name}=None"
