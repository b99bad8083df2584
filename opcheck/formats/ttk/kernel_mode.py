"""TTK's cases of a graph operator, whose tensors are in the def file's order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Final

from opcheck.bind.arguments import make_call
from opcheck.bind.recorded import as_declared
from opcheck.formats.entry import Reading, not_checked
from opcheck.formats.kernel import kernel_reading
from opcheck.formats.stored import logical_tensor
from opcheck.formats.stray_keys import unused
from opcheck.formats.ttk.cells import CaseTensor, Cells
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import counted
from opcheck.spec.contract import OUTPUT_RULE, Spec
from opcheck.spec.parts import Attribute

_RESHAPED: Final = "TTK runs the case with the shape of its golden result, if it has one"


def kernel_case(spec: Spec, cells: Cells, target: Target) -> Reading:
    inputs: list[Any] = _tensors(cells, "input")
    if not inputs:
        raise InputError("the row has no input_shapes")
    if len(spec.inputs) == 1 and next(iter(spec.inputs.values())).is_list and len(inputs) > 1:
        inputs = [TensorList(inputs)]
    if any(each is not None for each in inputs[len(spec.inputs) :]):
        message = f"the case has {counted(len(inputs), 'input')}, and the spec of {spec.name} only {len(spec.inputs)}"
        return not_checked(spec.name, target.soc, message)
    arguments = _with_attributes(spec, dict(zip(spec.inputs, inputs, strict=False)), cells)
    outputs, warnings = _outputs(spec, cells)
    for name, (output, dtype) in dict(_dtypes_of_outputs(spec, outputs)).items():
        given = arguments.get(name, UNKNOWN)
        if isinstance(given, str) and given != dtype:
            message = f"{name} is {given}, but {output} is declared as {dtype}; the case is judged by {output}"
            warnings.append(Diagnostic("warning", OUTPUT_RULE, (name,), message, f"set {name} to {dtype}"))
        if isinstance(given, str | None):  # None is written as -1, and leaves it to the output
            arguments[name] = dtype
    call = make_call(spec, arguments, target=target)
    reading = kernel_reading(spec, replace(call, remarks=(*call.remarks, *warnings)), (), outputs)
    return reading._replace(outputs_reshaped=_RESHAPED)


def _tensors(cells: Cells, side: str) -> list[CaseTensor]:
    """By their logical shapes, as far as the case gives those. Constants often have none."""
    logical, stored = cells.value(f"{side}_ori_shapes"), cells.value(f"{side}_shapes")
    if isinstance(logical, list | tuple) and logical:
        first = cells.tensors(logical, side, is_logical=True)
        every = cells.tensors(stored, side, is_logical=False) if isinstance(stored, list | tuple) else []
        return first + every[len(first) :]
    if side == "output" and isinstance(stored, str):  # a keyword such as ELEWISE: TTK infers the shapes
        return [logical_tensor(dtype, UNKNOWN) for dtype in cells.sequence("output_dtypes")]
    return cells.tensors(stored, side, is_logical=False)


def _with_attributes(spec: Spec, inputs: Mapping[str, Any], cells: Cells) -> dict[str, Any]:
    arguments = dict(inputs)
    for declared, value in cells.declared_attributes(spec):
        if isinstance(declared, Attribute):
            if declared.name in spec.attrs:
                arguments[declared.name] = as_declared(declared, value)
        elif declared.has_values and isinstance(tensor := arguments.get(declared.name), TensorType):
            arguments[declared.name] = _with_values(tensor, as_declared(declared, value))
    return arguments


def _with_values(tensor: TensorType, values: Any) -> TensorType:
    if not isinstance(values, list) or not tensor.is_concrete:
        return tensor
    # TTK builds the tensor from the values, whatever shape the row gives it.
    shape = tensor.shape if tensor.numel == len(values) else (len(values),)
    return TensorType(tensor.dtype, shape, tensor.format, tuple(values))


def _outputs(spec: Spec, cells: Cells) -> tuple[dict[str, Any], list[Diagnostic]]:
    """Those that can be judged, and a warning for each that the operator lacks."""
    sized_by_data = cells.sequence("output_shape_unknown_indexes")
    tensors = _tensors(cells, "output")
    outputs = {
        name: tensor
        for at, (name, tensor) in enumerate(zip(spec.outputs, tensors, strict=False))
        if tensor is not None and at not in sized_by_data
    }
    hint = f"{spec.name} has {counted(len(spec.outputs), 'output')}"
    return outputs, [unused("output", str(each), hint) for each in tensors[len(spec.outputs) :] if each]


def _dtypes_of_outputs(spec: Spec, outputs: Mapping[str, Any]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each attribute that aclnn reads off an output's dtype, with that output and the dtype that the case gives it."""
    for api in (api for api in spec.apis.values() if api.level == "aclnn"):
        for parameter, output in api.writes.items():
            if output in outputs and isinstance(dtype := outputs[output].dtype, str):
                names = (name for name, value in api.derives.items() if value.source == f"{parameter}.dtype")
                yield from ((name, (output, dtype)) for name in names)
