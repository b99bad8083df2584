"""The verdict on a call of a plain PyTorch operator."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

import torch

from opcheck.aten.names import JIT, RESULT, UNJUDGED_PARAMETERS
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic
from opcheck.running.settings import DEVICE_RULE, PYTORCH_RULE
from opcheck.standin import randomness, session
from opcheck.standin.cards import switches
from opcheck.standin.operands import dtype_name, misplaced, tensors_in, type_of
from opcheck.standin.operators import Operator
from opcheck.standin.session import Ruling
from opcheck.standin.storage import has_values, is_on_npu

PYTORCHS_ERRORS: Final = (RuntimeError, ValueError, IndexError, TypeError)
"""Those with which it refuses a call."""
_NOT_JUDGED: Final = (*UNJUDGED_PARAMETERS, "non_blocking")
_MAY_BE_ON_CPU: Final = ("scalars", "batch_sizes", "lengths", "input_lengths", "target_lengths", "state_steps")


def judge_plain(operator: Operator, arguments: Mapping[str, Any], result: Any) -> Ruling:
    """`result` is PyTorch's, or None if it gave none."""
    first = next(tensors_in(result), None)
    try:
        keywords = {name: _for_checker(value) for name, value in arguments.items() if name not in _NOT_JUDGED}
        keywords = {name: value for name, value in keywords.items() if value is not None}
        if first is not None:
            keywords[RESULT] = dtype_name(first.dtype)
            if "dtype" in operator.parameters and "device" in operator.parameters:  # a factory
                keywords.setdefault("dtype", keywords[RESULT])
        keywords[JIT] = switches.jit_compile
        verdict: Ruling = session.judge("aten", operator.label, operator.name, keywords.items())
    except InputError as error:
        verdict = session.no_verdict("aten", operator.label, str(error))
    may_be_on_cpu = (*_MAY_BE_ON_CPU, "indices") if isinstance(arguments.get("indices"), list) else _MAY_BE_ON_CPU
    return verdict.with_diagnostics(misplaced(arguments, may_be_on_cpu))


def with_pytorchs_refusal(verdict: Ruling, error: Exception) -> Ruling:
    if verdict.is_wrong:
        return verdict
    return verdict.with_diagnostics([Diagnostic("error", PYTORCH_RULE, (), str(error).strip().partition("\n")[0])])


def doubt_mix(operator: Operator, error: Exception) -> None:
    """Many aclnn functions cast their operands to one dtype, where PyTorch's CPU kernels refuse."""
    message = f"PyTorch's CPU kernel refuses this mix of dtypes, and the chip may too: {str(error).splitlines()[0]}"
    session.remark("warning", PYTORCH_RULE, message, "cast the operands to one dtype", about=operator.label)


def require_device_generator(operator: Operator, generator: torch.Generator | None) -> None:
    if generator is not None and not randomness.is_on_device(generator):
        message = "Expected a 'npu' device type for generator but found 'cpu'"
        session.remark("error", DEVICE_RULE, message, "make it with torch.Generator('npu')", about=operator.label)


def _for_checker(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        is_number = not is_on_npu(value) and value.dim() == 0 and has_values(value)
        return value.item() if is_number else type_of(value)
    if isinstance(value, list | tuple):
        return [*map(_for_checker, value)]
    if isinstance(value, torch.dtype):
        return dtype_name(value)
    return str(value).removeprefix("torch.") if isinstance(value, torch.memory_format) else value
