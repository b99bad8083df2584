"""Registers a kernel wherever torch_npu has one, so that the same calls reach the device as on the chip."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache, partial
from typing import Any, Final

import torch

from opcheck.aten.overloads import npu_kernels
from opcheck.standin import moves, private, session
from opcheck.standin.attention import scaled_dot_product_attention
from opcheck.standin.cards import switches
from opcheck.standin.operands import Operands, tensors_in, with_tensors
from opcheck.standin.operators import Operator, aten_operator, operator_of
from opcheck.standin.plain import run_plain
from opcheck.standin.plain_verdicts import PYTORCHS_ERRORS, judge_plain, with_pytorchs_refusal
from opcheck.standin.session import Ruling
from opcheck.standin.storage import ONLY_DENSE, as_meta, lose_values, on_device
from opcheck.standin.wider import widenings

_RECURRENT: Final = ("lstm", "gru", "lstm_cell", "gru_cell")
"""Off the CPU, PyTorch makes these of fused cells that only a GPU has."""

_composite_verdicts: dict[Hashable, Ruling] = {}


def install() -> None:
    own = moves.own_kernels()
    names = [name for name in npu_kernels() - moves.LEFT_TO_PYTORCH - own.keys() if private.is_defined(f"aten::{name}")]
    composites = {name for name in names if private.has_kernel(f"aten::{name}", private.COMPOSITE_KEY)}
    whole: dict[str, private.Kernel] = {name: partial(_composite, name) for name in (*composites, "gru_cell")}
    whole["scaled_dot_product_attention"] = scaled_dot_product_attention
    plain = {name: partial(_plain, name) for name in names if name not in composites}
    private.register_many((plain | own | whole).items())
    private.register_many(whole.items(), private.AUTOGRAD_KEY)
    private.register_fallback(_fallback, private.DEVICE_KEY)
    for key in private.OTHER_LAYOUT_KEYS:
        private.register_fallback(lambda *_, **__: session.stop(ONLY_DENSE), key)


def _plain(name: str, /, *args: Any, **kwargs: Any) -> Any:
    operator = aten_operator(name)
    return run_plain(operator, operator.by_name(args, kwargs))


def _fallback(overload: private.Overload, /, *args: Any, **kwargs: Any) -> Any:
    """An operator with no npu kernel: torch_npu would run it on the CPU."""
    operator = operator_of(overload)
    arguments = operator.by_name(args, kwargs)
    if operator.namespace == "aten" or private.runs_on(operator.qualified, "CPU"):
        return run_plain(operator, arguments)
    if not private.runs_on(operator.qualified, "Meta"):
        session.stop(f"torch.ops.{operator.label} has no spec and no fake kernel, so nothing gives its outputs")
    return _from_fake_kernel(operator, arguments)


def _from_fake_kernel(operator: Operator, arguments: dict[str, Any]) -> Any:
    result = operator.overload(**{name: with_tensors(as_meta, value) for name, value in arguments.items()})
    session.record(_not_checked(operator))
    for tensor in operator.written_tensors(arguments):
        lose_values(tensor)
    device = Operands(arguments.values(), floats_count=False).device
    return with_tensors(lambda meta: on_device(meta, device), result)


@cache
def _not_checked(operator: Operator) -> Ruling:
    return session.no_verdict("function", operator.label, "its fake kernel gave the outputs")


def _composite(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """torch_npu has one kernel where PyTorch has several steps. The call is judged whole, and its steps are not."""
    operator = aten_operator(name)
    if session.is_muted():
        return _in_steps(operator, args, kwargs)
    arguments = operator.by_name(args, kwargs)
    key = operator, Operands(arguments.values(), floats_count=False).key, *arguments, switches.jit_compile
    try:
        with session.muted():
            result = _in_steps(operator, args, kwargs)
    except PYTORCHS_ERRORS as error:
        verdict = judge_plain(operator, arguments, None)
        if not verdict.is_wrong:
            session.record(with_pytorchs_refusal(verdict, error))
            raise
        session.settle(verdict, can_go_on=False)
    if key not in _composite_verdicts:
        session.remember(_composite_verdicts, key, judge_plain(operator, arguments, result))
    session.settle(_composite_verdicts[key])
    return result


def _in_steps(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    steps = _on_the_cpu if operator.base in _RECURRENT else private.decomposed
    try:
        return steps(operator.overload, *args, **kwargs)
    except RuntimeError as error:
        if (widening := next(iter(widenings(error, [*tensors_in(args)])), None)) is None:
            raise
    return with_tensors(widening.of_result, steps(operator.overload, *with_tensors(widening.of_input, args), **kwargs))


def _on_the_cpu(overload: private.Overload, *args: Any) -> Any:
    return with_tensors(lambda host: host.to(args[0].device), overload(*with_tensors(torch.Tensor.cpu, args)))
