"""The one kernel of all plain operators: it runs the call on the CPU, judges it, and wraps the results."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import torch

from opcheck.standin import graphs, private, session, valueless
from opcheck.standin.cards import card_of, switches
from opcheck.standin.operands import Operands, tensors_in, with_tensors
from opcheck.standin.operators import Operator
from opcheck.standin.plain_results import by_formula, by_shape, by_value, by_widening
from opcheck.standin.plain_verdicts import (
    PYTORCHS_ERRORS,
    doubt_mix,
    judge_plain,
    require_device_generator,
    with_pytorchs_refusal,
)
from opcheck.standin.session import Ruling, settings
from opcheck.standin.storage import NPU, on_device
from opcheck.standin.wider import cpu_lacks_dtype, is_about_a_mix, widenings

_NO_CPU_KERNEL: Final = "Could not run '"


@dataclass(slots=True)
class _Known:
    """What calls with one key share."""

    verdict: Ruling | None = None
    shapes: valueless.Shapes | None = None
    is_predicted: bool = False

    def shapes_of(self, operator: Operator, arguments: Mapping[str, Any]) -> valueless.Shapes | None:
        if not self.is_predicted:
            self.shapes, self.is_predicted = valueless.predict(operator, arguments), True
        return self.shapes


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
            result = by_shape(operator, arguments, known.shapes_of(operator, arguments))
        else:
            result = by_value(operator, arguments)
    except PYTORCHS_ERRORS as error:
        result = _after_refusal(operator, arguments, known, error)
    if is_judged:
        known.verdict = known.verdict or judge_plain(operator, arguments, result)
        session.settle(known.verdict)
    result = _wrapped(operator, arguments, result, operands.device)
    graphs.note(partial(run_plain, operator), arguments, result)
    return result


def _after_refusal(operator: Operator, arguments: dict[str, Any], known: _Known, error: Exception) -> Any:
    """The result of a call that PyTorch can't run on the CPU as it stands. Raises if the chip could not either."""
    verdict = known.verdict or judge_plain(operator, arguments, None)
    lacks_kernel = str(error).startswith(_NO_CPU_KERNEL)
    if not verdict.is_wrong or settings.keep_going:
        if lacks_kernel and (formula := private.written_in_python(operator.overload)):
            with suppress(*PYTORCHS_ERRORS):
                return by_formula(operator, arguments, formula)
        for widening in widenings(error, [*tensors_in([*arguments.values()])]):
            with suppress(*PYTORCHS_ERRORS):
                result = by_widening(operator, arguments, widening)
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


def _wrapped(operator: Operator, arguments: Mapping[str, Any], result: Any, device: torch.device | None) -> Any:
    """The results on the device that the call asks for, or else on that of its operands."""
    asked = arguments.get("device")
    if asked is not None and asked.type != NPU:
        return with_tensors(lambda host: host.to(asked), result)
    if asked is not None or device is None:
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
