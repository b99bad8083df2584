"""The results of a plain operator, as CPU tensors, or as meta tensors where they have no values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch

from opcheck.standin import private, randomness, valueless
from opcheck.standin.indexing import check_indexing
from opcheck.standin.operands import tensors_in, with_tensors
from opcheck.standin.operators import Operator
from opcheck.standin.session import settings
from opcheck.standin.storage import (
    CPU,
    as_meta,
    gain_values,
    has_values,
    is_on_npu,
    is_small,
    lose_values,
    on_host,
    take_layout,
    write,
)
from opcheck.standin.wider import Widening


def by_value(operator: Operator, arguments: Mapping[str, Any], to_host: private.Kernel = on_host) -> Any:
    hosts = {name: with_tensors(to_host, value) for name, value in arguments.items()}
    if "device" in operator.parameters:
        hosts["device"] = CPU
        hosts.pop("pin_memory", None)
    for name in operator.tensors:
        if isinstance(hosts.get(name), int | float | complex) and not private.takes_numbers_as_tensors(operator.base):
            hosts[name] = _number_as_tensor(hosts[name], hosts)
    if operator.is_random:
        with randomness.drawing_on_device():
            result = operator.compute(**hosts)
    else:
        result = operator.compute(**hosts)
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


def by_shape(operator: Operator, arguments: Mapping[str, Any], shapes: valueless.Shapes | None) -> Any:
    """A result has values if all that went into it had, and, where only shapes are followed, it is small."""
    unknown, written = valueless.unknown_inputs(operator, arguments), operator.written_tensors(arguments)
    if not unknown and (shapes is None or shapes.are_small or not settings.shapes_only):
        for tensor in written:
            gain_values(tensor, only_if_small=settings.shapes_only)
        if all(map(has_values, written)):
            result = by_value(operator, arguments)
            return with_tensors(_kept_if_small, result) if shapes is None and settings.shapes_only else result
    if shapes is None:
        result = _from_zeros(operator, arguments, unknown)
    else:
        check_indexing(operator, arguments)
        _resize_outs(operator, arguments, shapes.outs)
        result = valueless.with_invented_choice(operator, arguments, shapes.result)
    for tensor in written:
        lose_values(tensor)
    if shapes and operator.outs:
        for tensor, invented in zip(written, tensors_in(result), strict=False):
            write(tensor, invented)
    return result


def _kept_if_small(host: torch.Tensor) -> torch.Tensor:
    return host if is_small(host) else as_meta(host)


def _from_zeros(operator: Operator, arguments: Mapping[str, Any], unknown: list[torch.Tensor]) -> Any:
    """For a result whose shape depends on values, as that of `x[mask]` does, or that is a plain number."""
    written = operator.written_tensors(arguments)

    def to_host(tensor: torch.Tensor) -> torch.Tensor:
        host = valueless.host_or_zeros(tensor)
        return host.clone() if any(tensor is each for each in written) else host

    result = by_value(operator, arguments, to_host)
    if not any(map(has_values, tensors_in([*arguments.values()]))):
        valueless.note_read()
        return with_tensors(_kept_if_small, result)
    if not all(tensor.dtype.is_floating_point for tensor in unknown):  # a mask or an index may decide the shape
        valueless.note_read()
    return with_tensors(as_meta, result)


def by_formula(operator: Operator, arguments: Mapping[str, Any], formula: private.Kernel) -> Any:
    in_order = [arguments.get(name, operator.defaults.get(name)) for name in operator.parameters]
    return formula(*with_tensors(on_host, in_order))


def by_widening(operator: Operator, arguments: Mapping[str, Any], widening: Widening) -> Any:
    copies: dict[int, torch.Tensor] = {}

    def widen(tensor: torch.Tensor) -> torch.Tensor:
        return copies.setdefault(id(tensor), widening.of_input(valueless.host_or_zeros(tensor)).clone())

    result = with_tensors(widening.of_result, by_value(operator, arguments, widen))
    is_known = not valueless.unknown_inputs(operator, arguments)
    for tensor in operator.written_tensors(arguments):
        host = copies[id(tensor)]
        write(tensor.resize_(host.shape), host if is_known else as_meta(host))
    return result if is_known else with_tensors(as_meta, result)
