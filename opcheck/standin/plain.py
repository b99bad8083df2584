"""The one kernel of all plain operators: it runs the call on the CPU, judges it, and wraps the results."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

import torch

from opcheck.standin import graphs, private, randomness, session, valueless
from opcheck.standin.cards import card_of, switches
from opcheck.standin.indexing import check_indexing
from opcheck.standin.operands import Operands, tensors_in, with_tensors
from opcheck.standin.operators import Operator
from opcheck.standin.plain_verdicts import doubt_mix, judge_plain, require_device_generator, with_pytorchs_refusal
from opcheck.standin.session import Ruling, settings
from opcheck.standin.storage import (
    CPU,
    NPU,
    as_meta,
    gain_values,
    has_values,
    is_on_npu,
    is_small,
    lose_values,
    on_device,
    on_host,
    take_layout,
    write,
)
from opcheck.standin.wider import Widening, cpu_lacks_dtype, is_about_a_mix, widenings

_PYTORCHS_ERRORS: Final = (RuntimeError, ValueError, IndexError, TypeError)
_NO_CPU_KERNEL: Final = "Could not run '"


@dataclass(slots=True)
class _Known:
    """What calls with one key share."""

    verdict: Ruling | None = None
    shapes: valueless.Shapes | None = None
    is_predicted: bool = False


_known: dict[Hashable, _Known] = {}


def run_plain(operator: Operator, arguments: dict[str, Any]) -> Any:
    operands = Operands(arguments.values(), floats_count=operator.floats_count)
    key = operator, operands.key, *arguments, switches.jit_compile
    known = _known.get(key) or session.remember(_known, key, _Known())
    is_judged = not session.is_muted()
    if operator.is_random:
        require_device_generator(operator, arguments.get("generator"))
    if operator.written and is_judged:  # a refused call must leave its tensors as they were
        known.verdict = known.verdict or judge_plain(operator, arguments, arguments[operator.written[0]])
        if known.verdict.is_wrong and not settings.keep_going:
            session.settle(known.verdict)
    graphs.before_writing(arguments[name] for name in operator.written)
    try:
        if operands.lacks_values or settings.shapes_only:
            result = _by_shape(operator, arguments, known)
        else:
            result = _by_value(operator, arguments)
    except _PYTORCHS_ERRORS as error:
        result = _after_refusal(operator, arguments, known, error)
    if is_judged:
        known.verdict = known.verdict or judge_plain(operator, arguments, result)
        session.settle(known.verdict)
    result = _wrapped(operator, arguments, result, operands.device)
    graphs.note(run_plain, operator, arguments, result)
    return result


def _by_value(operator: Operator, arguments: Mapping[str, Any], to_host: private.Kernel = on_host) -> Any:
    hosts = {name: with_tensors(to_host, value) for name, value in arguments.items()}
    if "device" in operator.parameters:
        hosts["device"] = CPU
        hosts.pop("pin_memory", None)
    for name in operator.tensors:
        if isinstance(hosts.get(name), int | float | complex) and not private.takes_numbers_as_tensors(operator.base):
            hosts[name] = _number_as_tensor(hosts[name], hosts)
    if operator.is_random:
        with randomness.drawing_on_device():
            result = operator.overload(**hosts)
    else:
        result = operator.overload(**hosts)
    if to_host is on_host:
        _resize_outs(operator, arguments, hosts)
    return result


def _number_as_tensor(number: complex, hosts: Mapping[str, Any]) -> torch.Tensor:
    """C++ passes a number where the schema has a tensor, which Python may do for only a few operators."""
    peer = next(tensors_in([*hosts.values()]))
    return torch.tensor(number, dtype=torch.result_type(peer, number), device=CPU)


def _resize_outs(operator: Operator, arguments: Mapping[str, Any], hosts: Mapping[str, Any]) -> None:
    for name in operator.outs:
        for tensor, host in zip(tensors_in(arguments[name]), tensors_in(hosts[name]), strict=True):
            if tensor.shape != host.shape and is_on_npu(tensor):
                take_layout(tensor, host)


def _by_shape(operator: Operator, arguments: Mapping[str, Any], known: _Known) -> Any:
    """A result has values if all that went into it had, and, where only shapes are followed, it is small."""
    if not known.is_predicted:
        known.shapes, known.is_predicted = valueless.predict(operator, arguments), True
    shapes, unknown = known.shapes, valueless.unknown_inputs(operator, arguments)
    written = operator.written_tensors(arguments)
    if not unknown and (shapes is None or shapes.are_small or not settings.shapes_only):
        for tensor in written:
            gain_values(tensor, only_if_small=settings.shapes_only)
        if all(map(has_values, written)):
            result = _by_value(operator, arguments)
            return with_tensors(_kept_if_small, result) if shapes is None and settings.shapes_only else result
    if shapes is None:
        result = _from_zeros(operator, arguments, unknown)
    else:
        check_indexing(operator, arguments)
        _resize_outs(operator, arguments, shapes.outs)
        result = valueless.with_invented_choice(operator, arguments, shapes.result)
    for tensor in written:
        lose_values(tensor)
    for tensor, host in zip(written, tensors_in(result), strict=False) if shapes and operator.outs else ():
        write(tensor, host, only_if_small=settings.shapes_only)  # what was invented
    return result


def _kept_if_small(host: torch.Tensor) -> torch.Tensor:
    return host if is_small(host) else as_meta(host)


def _from_zeros(operator: Operator, arguments: Mapping[str, Any], unknown: list[torch.Tensor]) -> Any:
    """For a result whose shape depends on values, as that of `x[mask]` does, or that is a plain number."""

    def stand_in(tensor: torch.Tensor) -> torch.Tensor:
        host = valueless.host_or_zeros(tensor)
        return host.clone() if any(tensor is each for each in written) else host

    written = operator.written_tensors(arguments)
    result = _by_value(operator, arguments, stand_in)
    deciding = [tensor for tensor in unknown if not tensor.dtype.is_floating_point]
    has_other_values = any(map(has_values, tensors_in([*arguments.values()])))
    if deciding or not has_other_values:
        valueless.note_read()
        return with_tensors(_kept_if_small if not has_other_values else as_meta, result)
    return with_tensors(as_meta, result)


def _after_refusal(operator: Operator, arguments: dict[str, Any], known: _Known, error: Exception) -> Any:
    """The result of a call that PyTorch can't run on the CPU as it stands. Raises if the chip could not either."""
    verdict = known.verdict or judge_plain(operator, arguments, None)
    lacks_kernel = str(error).startswith(_NO_CPU_KERNEL)
    if not verdict.is_wrong or settings.keep_going:
        if lacks_kernel and (formula := private.written_in_python(operator.overload)):
            with suppress(*_PYTORCHS_ERRORS):
                return formula(*[with_tensors(on_host, value) for value in _in_order(operator, arguments)])
        for widening in widenings(error, [*tensors_in([*arguments.values()])]):
            with suppress(*_PYTORCHS_ERRORS):
                result = _widened(operator, arguments, widening)
                if is_about_a_mix(error) and verdict.report.coverage != "full" and not session.is_muted():
                    doubt_mix(operator, error)
                return result
    if verdict.is_wrong:
        if settings.keep_going and (shapes := valueless.predict(operator, arguments)):
            known.verdict = verdict
            return shapes.result
        session.settle(verdict, can_go_on=False)
    if lacks_kernel or cpu_lacks_dtype(error):
        session.stop(f"{operator.label} can't be computed here: PyTorch has no CPU kernel for this call of it")
    if not session.is_muted():
        session.record(with_pytorchs_refusal(verdict, error))
    raise error


def _in_order(operator: Operator, arguments: Mapping[str, Any]) -> list[Any]:
    return [arguments.get(name, operator.defaults.get(name)) for name in operator.parameters]


def _widened(operator: Operator, arguments: Mapping[str, Any], widening: Widening) -> Any:
    copies: dict[int, torch.Tensor] = {}

    def widen(tensor: torch.Tensor) -> torch.Tensor:
        return copies.setdefault(id(tensor), widening.of_input(valueless.host_or_zeros(tensor)).clone())

    result = with_tensors(widening.of_result, _by_value(operator, arguments, widen))
    is_known = not valueless.unknown_inputs(operator, arguments)
    for tensor in operator.written_tensors(arguments):
        host = copies[id(tensor)]
        write(tensor.resize_(host.shape), host if is_known else as_meta(host), only_if_small=settings.shapes_only)
    return result if is_known else with_tensors(as_meta, result)


def _wrapped(operator: Operator, arguments: Mapping[str, Any], result: Any, device: torch.device | None) -> Any:
    if (asked := arguments.get("device")) is not None or device is None:
        if asked is not None and asked.type != NPU:
            return with_tensors(lambda host: host.to(asked), result)
        device = card_of(asked)
    if type(result) is torch.Tensor and not operator.written:
        return on_device(result, device)
    if len(operator.returned) == 1:
        result = (result,)
    results = tuple(
        arguments[name] if name else with_tensors(lambda host: on_device(host, device), result[at])
        for at, name in enumerate(operator.returned)
    )
    return results if len(results) > 1 else next(iter(results), None)
