"""The verdict on a call of a function that has a spec."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import torch

from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.torch_dtype import dtype_of_torch_code, torch_code
from opcheck.spec.api import Api
from opcheck.spec.parts import TENSOR, Attribute, Input
from opcheck.spec.problems import SpecError
from opcheck.standin import groups, session
from opcheck.standin.operands import Operands, misplaced, tensors_in, type_of, with_tensors
from opcheck.standin.operators import Operator
from opcheck.standin.packing import NIBBLE, Packed
from opcheck.standin.session import SpecRuling
from opcheck.standin.storage import has_values, on_host


class FusedFunction:
    """One overload."""

    def __init__(self, operator: Operator, apis: Sequence[Api]) -> None:
        """There is an API for each operator that it may run."""
        declared = [(name, each) for api in apis for name, each in api.declared.items()]
        self.operator = operator
        self.label = operator.base if operator.namespace == "npu" else operator.label
        self.name = apis[0].name + ("" if "." in operator.qualified else ".default")
        """As the catalogue finds it."""
        self.may_be_on_cpu = {name for api in apis for name in api.on_cpu}
        self.decided_by_values = {name for name, each in declared if _wants_values(each)}
        self.unpacked = {name for name, each in declared if isinstance(each, Input) and each.unpack}
        """The parameters for which int32 stands for int4."""
        self.views = {api.spellings[tensor]: name for api in apis for name, tensor in api.views.items()}
        """By tensor parameter, the parameter that says as which dtype to read it."""
        self.verdicts: dict[Hashable, SpecRuling] = {}


def _wants_values(declared: Input | Attribute) -> bool:
    return declared.has_values if isinstance(declared, Input) else declared.type != TENSOR


class FusedCall:
    def __init__(self, function: FusedFunction, arguments: Mapping[str, Any]) -> None:
        defaults = function.operator.defaults
        self.function = function
        self.given = {name: value for name, value in arguments.items() if not _is_default(value, defaults.get(name))}
        self.operands = Operands(self.given.values(), floats_count=True)
        self.with_packing = {name: self._with_packing(name) for name in self.given}
        """The same arguments, with each tensor that holds 4-bit values marked so."""
        self.is_traced = any(tensor.is_meta for tensor in tensors_in([*self.given.values()]))
        """Whether it is a call on meta tensors, which asks only for the shapes."""

    def _with_packing(self, name: str) -> Any:
        view = self.function.views.get(name)
        code = torch_code(self.given[view]) if view in self.given else None
        viewed_as = None if code is None else dtype_of_torch_code(code)

        def marked(tensor: torch.Tensor) -> Any:
            dtype = viewed_as or _packed_dtype(tensor, int32_is_int4=name in self.function.unpacked)
            return Packed(tensor, dtype) if dtype and BITS[dtype] == NIBBLE and tensor.dim() else tensor

        return with_tensors(marked, self.given[name])


def _is_default(value: Any, default: Any) -> bool:
    return bool(type(value) is type(default) and value == default)


def _packed_dtype(tensor: torch.Tensor, *, int32_is_int4: bool) -> str | None:
    if int32_is_int4 and tensor.dtype == torch.int32:
        return "int4"
    return "float4_e2m1" if str(tensor.dtype).endswith("_x2") else None


def judge_fused(call: FusedCall) -> SpecRuling:
    verdicts, key = call.function.verdicts, _key(call)
    return verdicts.get(key) or session.remember(verdicts, key, _judge(call))


def _key(call: FusedCall) -> tuple[Any, ...]:
    """All that the verdict depends on. A group is part of it, since a later one may be given the same name."""
    values = [
        tuple(on_host(tensor).flatten().tolist()) if has_values(tensor) else None
        for name, value in call.given.items()
        if name in call.function.decided_by_values
        for tensor in tensors_in(value)
    ]
    named_groups = [groups.by_name.get(value) for value in call.given.values() if isinstance(value, str)]
    return call.operands.key, *call.given, *values, *named_groups


def _judge(call: FusedCall) -> SpecRuling:
    label, name, deciding = call.function.label, call.function.name, call.function.decided_by_values
    try:
        keywords = {key: _for_checker(value, key in deciding) for key, value in call.with_packing.items()}
        verdict = session.judge("function", label, name, keywords.items())
        if settings := groups.settings_for(verdict.scope):
            verdict = session.judge("function", label, name, (keywords | settings).items())
    except (InputError, SpecError) as error:
        if not isinstance(error, NotCovered | SpecError):  # a value that the function has no meaning for
            unreadable = [Diagnostic("error", "choice", (), str(error))]
            session.settle(session.no_verdict("function", label).with_diagnostics(unreadable), can_go_on=False)
        session.stop(f"{error}; so nothing gives its outputs", about=label)
    on_wrong_devices = [] if call.is_traced else misplaced(call.given, call.function.may_be_on_cpu)
    return verdict.with_diagnostics([*on_wrong_devices, *groups.mismatches(verdict.scope)])


def _for_checker(value: Any, with_values: bool) -> Any:
    if isinstance(value, Packed):
        return value.type(type_of(value.tensor))
    if isinstance(value, torch.Tensor):
        return on_host(value) if with_values and has_values(value) else type_of(value)
    if isinstance(value, list):
        return [_for_checker(member, with_values) for member in value]
    return value
