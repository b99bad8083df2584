"""TTK's case tables, in its kernel, aclnn and framework modes. Cells are Python literals."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any, Final

from opcheck.bind.arguments import make_call
from opcheck.bind.places import choose_api
from opcheck.bind.recorded import (
    as_declared,
    declaration,
    name_returns,
    order_not_known,
    parameters,
    recorded_call,
    takes_tensor,
)
from opcheck.checker import Checker
from opcheck.formats.entry import (
    Entry,
    Reading,
    Recorded,
    Verdict,
    bad_call,
    broken,
    not_checked,
    read_with_spec,
)
from opcheck.formats.framework import NUMPY_KEYWORDS, function_of, number_beside
from opcheck.formats.kernel import kernel_reading
from opcheck.formats.plain import plain_call
from opcheck.formats.stored import logical_tensor, shape_from, stored_tensor
from opcheck.formats.stray_keys import misspelt_dtypes, near_misses, unused
from opcheck.formats.text.literal import read_literal, repeated_keys
from opcheck.formats.text.table import Columns, Table, column_key, columns_of, row_fault
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic
from opcheck.model.soc import SOCS, find_soc
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import counted, listed, quoted, resembled
from opcheck.spec.api import Api
from opcheck.spec.contract import OUTPUT_RULE, Spec
from opcheck.spec.naming import parse_name
from opcheck.spec.parts import Attribute, Input

_USED: Final = (
    *("op_name", "api_name", "attributes", "soc_series", "output_tensor_indexes", "output_shape_unknown_indexes"),
    *(f"{side}_{fact}" for side in ("input", "output") for fact in ("shapes", "ori_shapes", "dtypes", "formats")),
    *("tensor_view_shapes", "tensor_dtypes", "tensor_formats"),
)
_PASSED_OVER: Final = re.compile(
    r"testcasename|(input|output)oriformats|outputinplaceindexes|tensor(storageshapes|viewstrides|viewoffsets)"
    r"|scalardtypes|.*dataranges|(stc|dyn|cst|bin).*"
)
"""TTK's own columns that look like those that are used, and that say nothing of whether a call is valid."""
_KERNEL_COLUMNS: Final = ("attributes", "soc_", "is_", "input_", "output_shape", "output_ori", "output_d", "output_f")
_API_COLUMNS: Final = ("attributes", "soc_", "is_", "tensor_", "output_tensor")
"""How the columns of each mode start."""
_FOLDER_CHIPS: Final = {"arch35": "ascend950"}
_RESHAPED: Final = "TTK runs the case with the shape of its golden result, if it has one"
_DISABLED: Final = ("false", "0", "0.0")

Cells = Mapping[str, str]


def is_header(columns: Columns) -> bool:
    return ("opname" in columns and ("inputshapes" in columns or "inputorishapes" in columns)) or (
        "apiname" in columns and "tensorviewshapes" in columns
    )


def read_cases(table: Table, file: str) -> Iterator[Entry]:
    folder_chip = next((_FOLDER_CHIPS[part] for part in PurePath(file).parts if part in _FOLDER_CHIPS), None)
    used, strays = _used_columns(table), _stray_columns(table)
    for line, cells in table.rows:
        if cells and _starts_a_table(cells):  # files that were joined, each with its own order of columns
            table = table._replace(header=cells, columns=columns_of(cells))
            used, strays = _used_columns(table), _stray_columns(table)
            continue
        width = len(table.header)
        # People write these by hand, and leave off the empty cells at the end.
        padded = [cell.strip() for cell in cells or ()] + [""] * (width - len(cells or ()))
        if padded[0].startswith("#"):
            continue
        if fault := row_fault(padded if cells else None, width):
            yield broken(line, fault)
            continue
        name, enabled = (
            padded[table.columns[key]] if key in table.columns else "" for key in ("testcasename", "isenabled")
        )
        remarks = tuple(warning for at, warning in strays if padded[at])
        data = (folder_chip, tuple((column, padded[at]) for column, at in used if padded[at]), remarks)
        if data[1] and enabled.lower() not in _DISABLED:
            yield Entry(line, name or line, interpret, data, data)


def _starts_a_table(cells: list[str]) -> bool:
    return any(cell.rstrip().lower().endswith("name") for cell in cells) and is_header(columns_of(cells))


def _used_columns(table: Table) -> list[tuple[str, int]]:
    return [(name, table.columns[column_key(name)]) for name in _USED if column_key(name) in table.columns]


def _stray_columns(table: Table) -> list[tuple[int, Diagnostic]]:
    """The columns that are not read though they seem meant to be, each with its warning."""
    names = {column_key(name): name for name in (*_USED, "is_enabled")}
    mode = _API_COLUMNS if "apiname" in table.columns else _KERNEL_COLUMNS
    lacking = [name for key, name in names.items() if key not in table.columns and name.startswith(mode)]
    strays = []
    for at, heading in enumerate(table.header):
        key = column_key(heading)
        if key in names and table.columns[key] != at:
            strays.append((at, unused("second column", heading, "merge it with the first")))
        elif key not in names and not _PASSED_OVER.fullmatch(key) and (meant := resembled(heading.strip(), lacking)):
            strays.append((at, unused("column", heading, meant)))
    return strays


def interpret(
    data: tuple[str | None, tuple[tuple[str, str], ...], tuple[Diagnostic, ...]], checker: Checker
) -> Reading:
    folder_chip, cells, on_columns = data[0], dict(data[1]), data[2]
    name = function_of(cells.get("api_name") or cells.get("op_name") or "").name
    if not name:
        return bad_call("", "the row names no operator")
    target = checker.target._replace(soc=checker.target.soc or folder_chip)
    if "api_name" in cells and (plain := _plain_case(name, cells, checker._replace(target=target))):
        return plain._replace(call=replace(plain.call, remarks=(*plain.call.remarks, *on_columns)))
    reading = read_with_spec(
        checker, name, partial(_case, name, cells, target, checker), is_kernel="api_name" not in cells
    )
    if isinstance(reading, Verdict):
        return reading
    dtypes = (word for column in cells if column.endswith("_dtypes") for word in re.findall(r"\w+", cells[column]))
    remarks = (*reading.call.remarks, *on_columns, *misspelt_dtypes(dtypes), *_stray_attributes(reading, cells))
    return reading._replace(call=replace(reading.call, remarks=remarks))


def _plain_case(name: str, cells: Cells, checker: Checker) -> Recorded | None:
    """For a function of PyTorch that no spec has."""
    called = parse_name(name)
    if called.namespace != "torch" or checker.catalogue.get(name):
        return None
    tensors = _tensors(read_literal(cells, "tensor_view_shapes"), cells, "tensor", is_logical=True)
    return plain_call(checker, called.base, tensors, _attribute_cell(cells))


def _stray_attributes(recorded: Recorded, cells: Cells) -> Iterator[Diagnostic]:
    spec, api = recorded.spec, recorded.spec.apis.get(recorded.call.api)
    if spec.from_table:
        return
    given = {str(key): declaration(spec, str(key), api) for key in _attribute_cell(cells)}
    taken = {declared.name for declared in given.values() if declared}
    known = parameters(api) if api else spec.attrs.values()
    lacking = [each.name for each in known if isinstance(each, Attribute) and each.name not in taken]
    strays = (
        key for key, declared in given.items() if not (declared or key.startswith("#") or spec.find_argument(key))
    )
    yield from near_misses("attribute", strays, lacking)
    yield from (unused("first value of", key, "give it once") for key in repeated_keys(cells, "attributes"))


def _case(name: str, cells: Cells, target: Target, checker: Checker, spec: Spec) -> Reading:
    """A case must run on each chip that it names, so the first that refuses it speaks."""
    series = [str(each) for each in _sequence(cells, "soc_series")]
    wanted = [each for each in series if not each.startswith("-")]
    named = [soc for soc in map(find_soc, wanted) if soc]
    if wanted and not named:
        return not_checked(spec.name, None, f"the case is meant for {listed(wanted)}, which opcheck does not cover")
    excluded = [find_soc(each[1:]) for each in series if each.startswith("-")]
    socs: list[str | None] = [*named] if named and target.soc not in named else [target.soc]
    if socs == [None] and excluded:
        socs = [next((each for each in SOCS if each in spec.socs and each not in excluded), None)]
    if socs[0] and socs[0] in excluded:
        return not_checked(spec.name, socs[0], f"the case is not meant for {socs[0]}")
    read = partial(_api_case, spec, name, cells) if "api_name" in cells else partial(_kernel_case, spec, cells)
    readings = [read(target._replace(soc=soc)) for soc in socs]
    refused = (each for each in readings if isinstance(each, Recorded) and not checker.report(each.call).ok)
    return next(refused, readings[0]) if readings[1:] else readings[0]


def _kernel_case(spec: Spec, cells: Cells, target: Target) -> Reading:
    inputs = _kernel_tensors(cells, "input")
    if not inputs:
        raise InputError("the row has no input_shapes")
    if len(spec.inputs) == 1 and next(iter(spec.inputs.values())).is_list and len(inputs) > 1:
        inputs = [TensorList(inputs)]
    if any(each is not None for each in inputs[len(spec.inputs) :]):
        message = f"the case has {counted(len(inputs), 'input')}, and the spec of {spec.name} only {len(spec.inputs)}"
        return not_checked(spec.name, target.soc, message)
    arguments = dict(zip(spec.inputs, inputs, strict=False))
    for declared, value in _attributes(spec, None, cells):
        if isinstance(declared, Attribute):
            if declared.name in spec.attrs:
                arguments[declared.name] = as_declared(declared, value)
        elif declared.has_values and isinstance(tensor := arguments.get(declared.name), TensorType):
            arguments[declared.name] = _with_values(tensor, as_declared(declared, value))
    by_data = _sequence(cells, "output_shape_unknown_indexes")
    declared_outputs = _kernel_tensors(cells, "output")
    outputs = {
        name: tensor
        for at, (name, tensor) in enumerate(zip(spec.outputs, declared_outputs, strict=False))
        if tensor is not None and at not in by_data
    }
    hint = f"{spec.name} has {counted(len(spec.outputs), 'output')}"
    warnings = [unused("output", str(each), hint) for each in declared_outputs[len(spec.outputs) :] if each]
    for name, (output, dtype) in _dtypes_of_outputs(spec, outputs).items():
        if isinstance(given := arguments.get(name), str) and given != dtype:
            message = f"{name} is {given}, but {output} is declared as {dtype}; the case is judged by {output}"
            warnings.append(Diagnostic("warning", OUTPUT_RULE, (name,), message, f"set {name} to {dtype}"))
            arguments[name] = dtype
        elif given is None and name in arguments:  # -1 leaves it to the output
            arguments[name] = dtype
    call = make_call(spec, arguments, target=target)
    reading = kernel_reading(spec, replace(call, remarks=(*call.remarks, *warnings)), (), outputs)
    return reading._replace(outputs_reshaped=_RESHAPED)


def _dtypes_of_outputs(spec: Spec, outputs: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    """By attribute that only repeats an output's dtype, that output and its dtype. aclnn reads those off the tensor."""
    return {
        name: (output, outputs[output].dtype)
        for api in spec.apis.values()
        for parameter, output in api.writes.items()
        for name, expression in api.derives.items()
        if api.level == "aclnn" and expression.source == f"{parameter}.dtype"
        if output in outputs and isinstance(outputs[output].dtype, str)
    }


def _with_values(tensor: TensorType, values: Any) -> TensorType:
    if not isinstance(values, list) or not tensor.is_concrete:
        return tensor
    # TTK builds the tensor from the values, whatever shape the row gives it.
    shape = tensor.shape if tensor.numel == len(values) else (len(values),)
    return TensorType(tensor.dtype, shape, tensor.format, tuple(values))


def _api_case(spec: Spec, name: str, cells: Cells, target: Target) -> Reading:
    if spec.from_table:
        return _table_case(spec, cells, target)
    api = choose_api(spec, name, _attribute_cell(cells))
    if api is None or not (order := parameters(api)):
        raise order_not_known(spec, name)
    is_aclnn = api.level == "aclnn"
    if function_of(cells["api_name"]).is_reflected and len(_sequence(cells, "tensor_view_shapes")) > 1:
        order[:2] = order[1::-1]
    tensors = _tensors(read_literal(cells, "tensor_view_shapes"), cells, "tensor", is_logical=True)
    arguments = {
        declared.name: as_declared(declared, value, api)
        for declared, value in _attributes(spec, api, cells)
        if not is_aclnn or declared.name in api.parameters  # else it is for the golden function alone
    }
    marked = [at % len(tensors) for at in _sequence(cells, "output_tensor_indexes") if tensors]
    split = _split(order, arguments, tensors, marked, len(api.returns or spec.outputs) if is_aclnn else 0)
    if split is None:
        message = f"the case's {counted(len(tensors), 'tensor')} can't be matched with the arguments of {name}"
        return not_checked(spec.name, target.soc, message)
    pairs, results = split
    arguments |= {declared.name: as_declared(declared, tensor) for declared, tensor in pairs if tensor is not None}
    for declared, value in _attributes(spec, api, cells):
        if not is_aclnn and isinstance(declared, Input) and not declared.has_values and isinstance(value, int | float):
            arguments[declared.name] = number_beside(value, tensors)
    if is_aclnn:  # a C function has no defaults, so TTK finds such a value elsewhere
        required = (each.name for each in order if isinstance(each, Attribute) and each.required)
        arguments = dict.fromkeys(required, UNKNOWN) | arguments
    outputs = name_returns(spec, api, results)
    return Recorded(spec, recorded_call(spec, api, arguments, outputs, target), outputs)


def _table_case(spec: Spec, cells: Cells, target: Target) -> Reading:
    """The table's spec of an aclnn function has all its tensors as inputs, and no attribute decides anything."""
    tensors = _tensors(read_literal(cells, "tensor_view_shapes"), cells, "tensor", is_logical=True)
    if len(tensors) != len(spec.inputs):
        message = f"the case's {counted(len(tensors), 'tensor')} can't be matched with the arguments of {spec.name}"
        return not_checked(spec.name, target.soc, message)
    arguments = {
        name: as_declared(spec.inputs[name], tensor) for name, tensor in zip(spec.inputs, tensors, strict=True)
    }
    return Recorded(spec, make_call(spec, arguments, target=target))


def _split(
    order: Sequence[Input | Attribute], given: Mapping[str, Any], tensors: list[Any], marked: list[int], returns: int
) -> tuple[list[tuple[Input | Attribute, Any]], list[Any]] | None:
    """The inputs, each with its tensor, and the outputs. An input whose values matter may be an array and no tensor."""
    every = [declared for declared in order if takes_tensor(declared)]
    arrays = [declared.name for declared in every if isinstance(declared, Input) and declared.has_values]
    lineups = [
        [declared for declared in every if declared.name not in skipped]
        for skipped in ([name for name in arrays if name in given], arrays, [])
    ]
    endings = [marked] if marked or not returns else [list(range(len(tensors)))[-count:] for count in (returns, 1)]
    splits = [([each for at, each in enumerate(tensors) if at not in out], out) for out in endings]
    splits.append((tensors, marked))  # in place: the outputs are inputs too
    for inputs, out in splits:
        for lineup in lineups:
            if len(lineup) == len(inputs):
                return list(zip(lineup, inputs, strict=True)), [tensors[at] for at in out]
    inputs, out = splits[0]
    firsts = [[declared.name for declared in lineup[: len(inputs)]] for lineup in lineups[:2]]
    if not returns and firsts[0] == firsts[1] and len(firsts[0]) == len(inputs):  # Python's defaults for the rest
        return list(zip(lineups[0], inputs, strict=False)), [tensors[at] for at in out]
    return None


def _attributes(spec: Spec, api: Api | None, cells: Cells) -> Iterator[tuple[Input | Attribute, Any]]:
    for key, value in _attribute_cell(cells).items():
        synonym = NUMPY_KEYWORDS.get(key, "") if api and api.name.startswith("torch.") else ""
        if declared := declaration(spec, str(key), api) or declaration(spec, synonym, api):
            yield declared, value


def _attribute_cell(cells: Cells) -> dict[Any, Any]:
    attributes = read_literal(cells, "attributes") or {}
    if not isinstance(attributes, dict):
        raise InputError(f"attributes is not a dict: {quoted(cells['attributes'])}")
    return attributes


def _kernel_tensors(cells: Cells, side: str) -> list[Any]:
    logical = read_literal(cells, f"{side}_ori_shapes")
    is_logical = isinstance(logical, list | tuple) and bool(logical)
    shapes = logical if is_logical else read_literal(cells, f"{side}_shapes")
    if side == "output" and isinstance(shapes, str):  # a keyword such as ELEWISE: TTK infers the shapes
        return [logical_tensor(dtype, UNKNOWN) for dtype in _sequence(cells, "output_dtypes")]
    tensors = _tensors(shapes, cells, side, is_logical=is_logical)
    if is_logical and isinstance(stored := read_literal(cells, f"{side}_shapes"), list | tuple):
        tensors += _tensors(stored, cells, side, is_logical=False)[
            len(tensors) :
        ]  # constants often have no logical one
    return tensors


def _tensors(shapes: Any, cells: Cells, side: str, *, is_logical: bool) -> list[Any]:
    def tensor(shape: Any, dtype: Any, storage: Any) -> Any:
        if shape is None:
            return None
        if isinstance(shape, list | tuple) and any(isinstance(size, list | tuple | None) for size in shape):
            members = [tensor(member, _at(dtype, at), _at(storage, at)) for at, member in enumerate(shape)]
            return TensorList(member for member in members if member is not None) or None
        sizes = shape_from(shape)
        # With no logical shape given, a tiled one shows by its rank.
        is_stored = not is_logical and isinstance(sizes, tuple) and len(sizes) >= 4
        return (stored_tensor if is_stored else logical_tensor)(_at(dtype, 0), sizes, _at(storage, 0))

    if shapes is None:
        return []
    if not isinstance(shapes, list | tuple):
        raise InputError(f"{quoted(shapes)} is not a tuple of shapes")
    if shapes and all(isinstance(size, int) for size in shapes):  # one shape, whose outer tuple lacks its comma
        shapes = [shapes]
    dtypes, formats = read_literal(cells, f"{side}_dtypes"), read_literal(cells, f"{side}_formats")
    return [tensor(shape, _at(dtypes, at), _at(formats, at)) for at, shape in enumerate(shapes)]


def _at(values: Any, at: int) -> Any:
    """A single value serves every tensor."""
    if not isinstance(values, list | tuple):
        return values
    return values[0] if len(values) == 1 else values[at] if at < len(values) else None


def _sequence(cells: Cells, column: str) -> Sequence[Any]:
    value = read_literal(cells, column)
    return value if isinstance(value, list | tuple) else () if value is None else (value,)
