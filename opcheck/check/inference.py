"""Works out types from a scope: the outputs', and those that inputs would have to have."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from opcheck.check.dtypes import allowed_dtypes
from opcheck.check.faults import Fit, Placed
from opcheck.check.scope import Scope
from opcheck.model.call import Call
from opcheck.model.dtype import BITS
from opcheck.model.report import InferredOutput, InferredType
from opcheck.model.spelling import parse_format
from opcheck.model.tensor import TensorList, TensorType, members_of
from opcheck.model.unknown import DYNAMIC, UNKNOWN, Unknown
from opcheck.spec.expression import Expression
from opcheck.spec.logic import equal, truth
from opcheck.spec.parts import Output
from opcheck.spec.patterns import Kind, Pattern, Term


def infer_outputs(scope: Scope) -> dict[str, InferredOutput]:
    outputs = {name: output and _infer_output(scope, output) for name, output in scope.form.outputs.items()}
    return outputs | unwritten_outputs(scope) if scope.api and scope.api.outputs else outputs


def unwritten_outputs(scope: Scope) -> dict[str, InferredOutput]:
    """The tensors that the call's API returns, and to which nothing is written."""
    found: dict[str, InferredOutput] = {}
    for name, output in scope.api.outputs.items() if scope.api else ():
        own = scope.spec.outputs.get(name)
        is_free = output.when is not None or own is None or _infer_output(scope, own) is None
        if is_free and (inferred := _infer_output(scope, output)) is not None:
            found[name] = inferred
    return found


def infer_returns(scope: Scope, outputs: Mapping[str, InferredOutput]) -> tuple[str | int | None, ...]:
    """Each result of a PyTorch function: the name of an output that it has or of a parameter, a number, or None."""
    if scope.api is None or scope.api.signature.results is None:
        return ()

    def result(each: str | Expression | None) -> str | int | None:
        if not isinstance(each, Expression):
            return each if each and outputs.get(each, each) is not None else None
        value = scope.value(each)
        return value if type(value) is int else -1

    return tuple(map(result, scope.api.returns))


def all_tensors(call: Call, outputs: Mapping[str, InferredOutput]) -> list[TensorType | InferredType]:
    """The call's inputs and the outputs that it produces, with lists spread out."""
    inputs = [tensor for value in call.arguments.values() for tensor in members_of(value)]
    produced = (output if isinstance(output, list) else [output] for output in outputs.values() if output is not None)
    return [*inputs, *(member for members in produced for member in members)]


def _infer_output(scope: Scope, output: Output) -> InferredOutput:
    exists = output.when is None or scope.holds(output.when)
    if exists is not True:
        return None if exists is False else InferredType(None, None)
    dtype, shape = scope.select(output.dtype), scope.select(output.shape)
    dtype = scope.value(dtype) if type(dtype) is Expression else None
    if type(dtype) is not str or dtype not in BITS:
        dtype = _chosen_dtype(scope, output.name, dtype)
    if type(shape) is Expression:
        shape = scope.value(shape)
    elif type(shape) is Pattern:
        shape = _evaluate_pattern(scope, shape)
    if output.is_list and isinstance(shape, tuple):
        return [_in_its_format(scope, output, InferredType(dtype, plain_shape(member))) for member in shape]
    inferred = InferredType(dtype, plain_shape(shape))
    return _in_its_format(scope, output, inferred) if output.format else inferred


def _in_its_format(scope: Scope, output: Output, inferred: InferredType) -> InferredType:
    format = output.format and scope.value(output.format)
    return inferred.stored_as(parse_format(format)) if isinstance(format, str) else inferred


def _chosen_dtype(scope: Scope, output: str, dtypes: Any) -> str | None:
    """Of a list, that of the tensor to which the call's API writes the output; or else the first."""
    if type(dtypes) is not tuple or not dtypes or any(type(each) is not str for each in dtypes):
        return None
    writes = scope.api.writes if scope.api else {}
    given = (str(each.dtype) for name in writes if writes[name] == output for each in members_of(scope.get(name)))
    usual = None if scope.spec.signature_only and len(dtypes) > 1 else dtypes[0]
    return next((dtype for dtype in given if dtype in dtypes), usual)


def _evaluate_pattern(scope: Scope, pattern: Pattern) -> Any:
    sizes: list[Any] = []
    for term in pattern.terms:
        value = scope.value(term.options[0])
        if term.kind is not Kind.RUN:
            sizes.append(value)
        elif isinstance(value, tuple):
            sizes += value
        else:
            return None
    return tuple(sizes)


def with_left_out_inputs(scope: Scope, names: Iterable[str]) -> Scope:
    """A scope in which the inputs that a partial call leaves out are what their patterns say, for outputs to copy."""
    filled = {}
    for name in (name for name in names if name in scope.spec.inputs and not scope.spec.inputs[name].is_list):
        patterns = scope.select(scope.spec.inputs[name].shape)
        is_settled = isinstance(patterns, tuple) and len(patterns) == 1
        if is_settled and all(term.kind in (Kind.EXACT, Kind.RUN) and term.options for term in patterns[0].terms):
            sizes = _evaluate_pattern(scope, patterns[0])
            shape = UNKNOWN if sizes is None else tuple(UNKNOWN if size is None else size for size in sizes)
            filled[name] = TensorType(expected_input(scope, name).dtype, shape)
    return scope.fork(filled)


def plain_shape(shape: Any) -> tuple[int | str, ...] | None:
    if not isinstance(shape, tuple):
        return None
    for size in shape:
        if type(size) is not int or size < 0:
            return tuple(map(plain_size, shape))
    return shape


def plain_size(size: Any) -> Any:
    """A size as reports hold it: a number, -1, or a formula's text. A run gives a tuple of those."""
    if isinstance(size, tuple):
        return plain_shape(size)
    if isinstance(size, int | float):
        return int(size) if 0 <= size < float("inf") else -1
    return str(size) if hasattr(size, "expression") else -1


def expected_input(scope: Scope, name: str) -> TensorType:
    """What an input would have to be. A size that the call leaves free keeps the spec's name for it."""
    if scope.spec.inputs[name].is_list and isinstance(scope[name], Unknown):
        scope = scope.fork({name: TensorList([TensorType(UNKNOWN, UNKNOWN)])})  # its case table may ask its length
    dtypes = allowed_dtypes(scope, name)
    patterns = scope.select(scope.spec.inputs[name].shape)
    shape = expected_shape(scope, patterns[0]) if isinstance(patterns, tuple) and patterns else UNKNOWN
    return TensorType(dtypes[0] if isinstance(dtypes, tuple) and dtypes else UNKNOWN, shape)


def expected_shape(scope: Scope, pattern: Pattern, fit: Fit | None = None) -> Any:
    """The shape that a pattern asks for, keeping as much as it can of the tensor in `fit`, if there is one."""
    sizes: list[Any] = []
    given: list[Placed | None] = [*fit.terms()] if fit and fit.terms() else [None] * len(pattern.terms)
    for term, at in zip(pattern.terms, given, strict=True):
        size = _expected_size(scope, term, at)
        if term.kind is Kind.RUN and not isinstance(size, tuple):
            return UNKNOWN
        sizes += size if term.kind is Kind.RUN else [size]
    return tuple(
        DYNAMIC if isinstance(size, Unknown) else size if isinstance(size, int | str) else str(size) for size in sizes
    )


def _expected_size(scope: Scope, term: Term, given: Placed | None) -> Any:
    values = [value for value in map(scope.value, term.options) if value is not None]
    values = [int(value) if isinstance(value, float) and value.is_integer() else value for value in values]
    usable = [
        value
        for value in values
        if not isinstance(value, Unknown) and (term.kind is Kind.RUN) == isinstance(value, tuple)
    ]
    if given is None:
        if usable:
            return usable[-1]
        return term.name if term.name and not any(value is DYNAMIC for value in values) else DYNAMIC
    if term.kind is Kind.AT_LEAST and usable:
        return usable[0] if truth(given.size < usable[0]) is True else given.size
    fits = not usable or any(equal(given.size, value) is not False for value in usable)
    # Where `N | 1` allows both, 1 would throw away all values but one.
    return given.size if fits else next((value for value in reversed(usable) if str(value) != "1"), usable[-1])
