"""The results of a plain operator where only shapes are followed, or an input has no values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

import torch

from opcheck.running.settings import INVENTED_RULE, NO_VALUE_RULE
from opcheck.standin import session
from opcheck.standin.operands import tensors_in, with_tensors
from opcheck.standin.operators import Operator
from opcheck.standin.storage import CPU, META, as_meta, as_zeros, has_values, is_small, on_host

_OVERWRITING: Final = frozenset(["copy_", "fill_", "zero_", "normal_", "uniform_", "random_", "bernoulli_"])
"""These do not read the tensor that they write to."""
_CHOOSING: Final = ("topk", "argmax", "argmin", "multinomial")


class Shapes(NamedTuple):
    """Meta tensors, which calls with one key share."""

    result: Any
    outs: Mapping[str, Any]
    are_small: bool


def predict(operator: Operator, arguments: Mapping[str, Any]) -> Shapes | None:
    """None if PyTorch can't tell without values, or refuses the call."""
    if operator.written and not operator.outs and all(operator.returned) and operator.base in _OVERWRITING:
        source = arguments.get("src")
        fits = not isinstance(source, torch.Tensor) or can_broadcast(source.shape, arguments["self"].shape)
        return Shapes(None, {}, True) if fits else None
    metas = {name: with_tensors(as_meta, value) for name, value in arguments.items() if name != "generator"}
    if "device" in operator.parameters:
        metas["device"] = META
    if "generator" in arguments:
        metas["generator"] = None
    try:
        result = operator.compute(**metas)
    except (RuntimeError, ValueError, IndexError, AssertionError, TypeError):
        return None
    outs = {name: metas[name] for name in operator.outs}
    return Shapes(result, outs, all(map(is_small, tensors_in([result, *outs.values()]))))


def can_broadcast(source: Sequence[int], target: Sequence[int]) -> bool:
    return len(source) <= len(target) and all(a in (1, b) for a, b in zip(source[::-1], target[::-1], strict=False))


def unknown_inputs(operator: Operator, arguments: Mapping[str, Any]) -> list[torch.Tensor]:
    """The tensors whose values the operator would read, and that have none."""
    unread = ["self"] if operator.base in _OVERWRITING or operator.base.endswith("_like") else operator.outs
    read = (value for name, value in arguments.items() if name not in unread)
    return [tensor for tensor in tensors_in([*read]) if not has_values(tensor)]


def host_or_zeros(tensor: torch.Tensor) -> torch.Tensor:
    return on_host(tensor) if has_values(tensor) else as_zeros(tensor)


def note_read() -> None:
    message = "the program reads a tensor that has no values here, and gets zeros"
    if session.settings.shapes_only:
        session.remark("note", NO_VALUE_RULE, message)
    else:
        cause = "it comes from a call that was wrong, or whose result opcheck can't compute"
        session.remark("warning", NO_VALUE_RULE, f"{message}: {cause}")


def note_invention(function: str, what: str) -> None:
    session.remark("note", INVENTED_RULE, f"{what}, evenly spread", about=function)


def with_invented_choice(operator: Operator, arguments: Mapping[str, Any], result: Any) -> Any:
    """A program routes by a plain top-k, or picks the next token. Its loop may never end if that has no value."""
    if operator.base not in _CHOOSING:
        return result
    indices, source = result[1] if operator.base == "topk" else result, arguments["self"]
    if not is_small(indices) or not indices.numel():
        return result
    axis = arguments.get("dim", None if operator.base.startswith("arg") else -1)
    candidates = source.numel() if axis is None or not source.dim() else source.shape[axis]
    in_turn = torch.arange(indices.numel(), device=CPU) % candidates
    note_invention(operator.label, "its indices")
    if operator.base != "topk":
        return in_turn.view(indices.shape)
    return result[0], in_turn.view(indices.movedim(axis, -1).shape).movedim(-1, axis).contiguous()
