"""The two ways in which plog spells a call out: a kernel's tensors, and an aclnn function's arguments."""

from __future__ import annotations

import re
from typing import Any, Final, NamedTuple

from opcheck.bind.recorded import as_declared, declaration, parameters, recorded_call
from opcheck.bind.slots import KernelRecord, Slot
from opcheck.checker import Checker
from opcheck.formats.entry import Reading, Recorded, find_kernel, find_spec, not_in_catalogue
from opcheck.formats.kernel import kernel_reading, produced_outputs
from opcheck.formats.stored import logical_tensor, stored_tensor
from opcheck.model.spelling import parse_shape
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.spec.contract import Spec

_SLOT: Final = re.compile(r"\b(input|output)\d+:\s*")
_FIELD: Final = re.compile(r"\((\w+):\s*([^()]*)\)")
_ARGUMENT: Final = re.compile(r"(?:^|,)\s*([A-Za-z_]\w*):\s*")
_TENSOR: Final = re.compile(r"aclTensor\(([^()]*)\)")
_TENSOR_FIELD: Final = re.compile(r"(\w+)\s*=\s*(\[[^\]]*\]|\w+)")
_ADDRESS: Final = re.compile(r"0x[0-9a-f]+")


class Dump(NamedTuple):
    name: str
    is_kernel: bool
    inputs: str = ""
    outputs: str = ""
    parts_ended: int = 0
    """Of an aclnn dump's two parts, its inputs and its outputs, how many are complete."""

    @property
    def is_unfinished(self) -> bool:
        return not self.is_kernel and self.parts_ended < 2

    def without_addresses(self) -> Dump:
        return self._replace(inputs=_ADDRESS.sub("0", self.inputs), outputs=_ADDRESS.sub("0", self.outputs))


def interpret(dump: Dump, checker: Checker) -> Reading:
    """A dump that no error follows."""
    spec = (find_kernel if dump.is_kernel else find_spec)(checker, dump.name)
    if spec is None:
        return not_in_catalogue(dump.name, checker.target.soc)
    reading = read_dump(spec, dump, checker.target)
    if not dump.is_kernel:
        return reading._replace(excuses={"dtype": "no error follows in the log, so the API may have cast it"})
    return reading


def read_dump(spec: Spec, dump: Dump, target: Target) -> Recorded:
    return _kernel_call(spec, dump.inputs, target) if dump.is_kernel else _aclnn_call(spec, dump, target)


def _kernel_call(spec: Spec, text: str, target: Target) -> Recorded:
    sides: dict[str, list[Slot]] = {"input": [], "output": []}
    _, *parts = _SLOT.split(text)
    for side, description in zip(parts[::2], parts[1::2], strict=True):
        fields = dict(_FIELD.findall(description))
        dtype, storage = fields.get("dtype"), fields.get("format")
        if description.startswith("nil"):
            sides[side].append(None)
        elif "ori_shape" in fields:
            sides[side].append(logical_tensor(dtype, parse_shape(fields["ori_shape"]), storage))
        elif "shape" in fields and "format" in fields:
            sides[side].append(stored_tensor(dtype, parse_shape(fields["shape"]), storage))
    call, notes = KernelRecord(spec, sides["input"], target, is_cut="output" not in parts).read()
    return kernel_reading(spec, call, notes, produced_outputs(spec, sides["output"]), has_run=True)


def _aclnn_call(spec: Spec, dump: Dump, target: Target) -> Recorded:
    api = spec.find_api(dump.name)
    # Some APIs leave arguments out of the dump.
    passed = [declared.name for declared in parameters(api)] or list(spec.arguments)
    arguments: dict[str, Any] = dict.fromkeys(passed, UNKNOWN)
    results = _values(dump.outputs)
    for name, value in (_values(dump.inputs) | results).items():
        declared = declaration(spec, name, api)
        if declared and (name not in results or spec.find_argument(name, api) is None):
            arguments[declared.name] = as_declared(declared, value)
    outputs = {
        output: value
        for name, value in results.items()
        if (output := spec.find_output(name, api)) and isinstance(value, TensorType | TensorList)
    }
    return Recorded(spec, recorded_call(spec, api, arguments, outputs, target), outputs, has_run=True)


def _values(text: str) -> dict[str, Any]:
    _, *parts = _ARGUMENT.split(text)
    return {name: _value(value.strip()) for name, value in zip(parts[::2], parts[1::2], strict=True)}


def _value(text: str) -> Any:
    if text == "nullptr":
        return None
    if "aclTensor" not in text:
        return UNKNOWN if not text or text.startswith(("acl", "0x")) else text
    tensors = [_tensor(dict(_TENSOR_FIELD.findall(fields))) for fields in _TENSOR.findall(text)]
    if len(tensors) != text.count("aclTensor("):  # cut short
        return UNKNOWN
    return tensors[0] if len(tensors) == 1 else TensorList(tensors) or None


def _tensor(fields: dict[str, str]) -> TensorType:
    shape = parse_shape(fields["view_shape"]) if "view_shape" in fields else UNKNOWN
    return logical_tensor(fields.get("data_type"), shape, fields.get("storage_format"))
