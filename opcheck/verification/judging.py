"""Holds what a kernel gave, and what it left of its inputs, to the reference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from opcheck.execution.generate import Generated
from opcheck.execution.nesting import by_file_name
from opcheck.model.tensor import spell_shape
from opcheck.model.words import counted
from opcheck.precision.compare import compare_named
from opcheck.precision.pair import type_of
from opcheck.precision.result import Comparison, TensorVerdict
from opcheck.precision.settings import Settings
from opcheck.spec.contract import Spec
from opcheck.tensors.arrays import Array, dtype_of, is_native, round_to, widen
from opcheck.tensors.marks import marks_of
from opcheck.verification.kernels import Ran


def judge_run(spec: Spec, case: Generated, ran: Ran, settings: Settings, only: Sequence[str]) -> Comparison:
    """`only` names the outputs to judge, if not all."""
    results, before = by_file_name(case.execution.outputs), by_file_name(case.inputs)
    expected = {name: array for name, array in results.items() if not only or name.partition(".")[0] in only}
    in_place = {name: array for name, array in ran.inputs.items() if name in results}
    actual = {}
    for name, array in (in_place | ran.outputs).items():
        if name in expected:
            actual[name] = _narrowed(array, expected[name])
        elif name not in spec.results and not only:  # one that the call does not produce may be a placeholder
            actual[name] = array

    verdicts = []
    for name in list(expected):
        if problem := _problem(actual.get(name), expected[name]):
            verdicts.append(TensorVerdict(name, None, type_of(expected.pop(name)), problem=problem))
            actual.pop(name, None)
    if actual or expected:
        verdicts += compare_named(actual, expected, settings).verdicts
    for name in (name for name in before if name not in results):
        verdicts += _change(name, before[name], ran.inputs.get(name))
    return Comparison(verdicts)


def _narrowed(array: Array, like: Array) -> Array:
    """NumPy has no bfloat16 or int4 of its own, so their very values in a wider dtype will do."""
    if is_native(dtype_of(like)) or array.dtype != widen(like.reshape(-1)[:0]).dtype:
        return array
    narrow = round_to(array, dtype_of(like))
    return narrow if np.array_equal(widen(narrow), array, equal_nan=True) else array


def _problem(actual: Array | None, expected: Array) -> str | None:
    marks = marks_of(expected)
    if marks.is_all_unwritten or (actual is None and not expected.size):
        return None
    if actual is None:
        return "the kernel gave no such output; to judge only some, name them with --output"
    if dtype_of(actual) not in (dtype_of(expected), marks.holds):
        return f"the dtype is {dtype_of(actual)}, but {dtype_of(expected)} is expected"
    return None


def _change(name: str, old: Array, after: Array | None) -> Iterator[TensorVerdict]:
    """A failure, if the kernel has touched an input that is no result."""
    new = None if after is None else _narrowed(after, old)
    if new is None or (new.shape, new.dtype) != (old.shape, old.dtype):
        yield TensorVerdict(name, None, type_of(old), problem="the kernel replaced or removed this input")
    elif new.tobytes() != old.tobytes():
        codes = (np.ascontiguousarray(side).reshape(-1).view(np.uint8).reshape(old.size, -1) for side in (old, new))
        differs = np.not_equal(*codes).any(1)
        first = spell_shape(tuple(map(int, np.unravel_index(differs.argmax(), old.shape))), ", ")
        problem = f"the kernel changed {counted(int(differs.sum()), 'element')} of this input, from {first} on"
        yield TensorVerdict(name, type_of(new), type_of(old), problem=problem)
