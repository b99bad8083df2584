"""Judging outputs against expected tensors."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from opcheck.model.dtype import BITS, is_float, parse_dtype
from opcheck.model.errors import InputError
from opcheck.model.tensor import TensorType, spell_shape
from opcheck.model.words import did_you_mean
from opcheck.precision.pair import Comparand, Pair, blocks_of, type_of
from opcheck.precision.patterns import find_patterns
from opcheck.precision.result import Comparison, Diagnosis, TensorVerdict
from opcheck.precision.settings import DEFAULT, Settings, flag
from opcheck.precision.standards import choose_standard
from opcheck.precision.survey import Survey
from opcheck.precision.tally import Standard
from opcheck.tensors.arrays import dtype_of, numpy_dtype, round_to, unpack_nibbles, widen
from opcheck.tensors.file import TensorFile
from opcheck.tensors.manifest import Record
from opcheck.tensors.marks import Marks, marks_of
from opcheck.tensors.read import open_collection, open_tensor, split_spelling


def open_sides(actual: str, expected: str) -> tuple[dict[str, TensorFile], dict[str, TensorFile]]:
    """Two files, folders or archives as named tensors. A single file finds its namesake in a collection."""
    sides = [_open_side(actual), _open_side(expected)]
    files = [side for side in sides if isinstance(side, TensorFile)]
    if not files:
        return cast(dict[str, TensorFile], sides[0]), cast(dict[str, TensorFile], sides[1])
    name = files[0].entry or files[0].path.stem
    named = []
    for spelling, side in zip((actual, expected), sides, strict=True):
        if isinstance(side, TensorFile):
            named.append({name: side})
        elif name in side or (len(side) == 1 and not Path(spelling).is_dir()):
            named.append({name: side.get(name) or next(iter(side.values()))})
        else:
            raise InputError(f"{spelling} holds no tensor named {name}{did_you_mean(name, side)}")
    return named[0], named[1]


def _open_side(spelling: str) -> TensorFile | dict[str, TensorFile]:
    path, rest = split_spelling(spelling)
    is_archive = not rest and path.suffix.lower() in (".npz", ".safetensors", ".pt", ".pth")
    if not (is_archive or Path(spelling).expanduser().is_dir()):
        return open_tensor(spelling)
    files = {name: file for name, file in open_collection(spelling).items() if not file.storage.is_word}
    first = next(iter(files.values()))
    return first if is_archive and not first.entry else files


def compare_named(
    actual: Mapping[str, Comparand], expected: Mapping[str, Comparand], settings: Settings | None = None
) -> Comparison:
    """Judges each output against its namesake. A name on one side only fails, unless the chip need not write it."""
    if not actual and not expected:
        raise InputError("there are no tensors to compare")
    verdicts = []
    for name in dict.fromkeys([*expected, *actual]):
        if name in expected and (marks := marks_of(expected[name])).is_all_unwritten:
            wanted = type_of(expected[name])
            verdicts.append(TensorVerdict(name, None, wanted, unwritten=wanted.numel))
        elif name in actual and name in expected:
            verdicts.append(compare_pair(name, actual[name], expected[name], settings, marks))
        else:
            side, spare = ("expected", set(expected) - set(actual))
            if name in expected:
                side, spare = ("actual", set(actual) - set(expected))
            problem = f"the {side} side has no tensor of this name{did_you_mean(name, sorted(spare))}"
            verdicts.append(TensorVerdict(name, None, None, problem=problem))
    return Comparison(verdicts)


def compare_pair(
    name: str, actual: Comparand, expected: Comparand, settings: Settings | None = None, marks: Marks | None = None
) -> TensorVerdict:
    settings, marks = settings or Settings(), marks or Marks()
    actual, expected = _settle_types(actual, expected, settings.dtype and parse_dtype(settings.dtype))
    if settings.asked in (None, DEFAULT) and _is_narrow_float(expected) and not _is_narrow_float(actual):
        actual = _as_output(actual, str(type_of(expected).dtype))  # a step of such a dtype is no tolerance
    pair = Pair(_unpacked(actual, marks.holds), _unpacked(expected, marks.holds), marks)
    ours, theirs = type_of(pair.actual), type_of(pair.expected)
    if ours.shape != theirs.shape:
        return TensorVerdict(name, ours, theirs, problem=_shape_problem(ours, theirs))
    _require_fitting_marks(name, pair)
    judge = choose_standard(pair, settings)
    notes = [f"{flag(unused)} is no part of {judge.name}" for unused in settings.overrides.keys() - judge.thresholds]
    if settings.standard and judge.name != settings.asked:
        notes.append(f"{pair.dtype} outputs are judged by {judge.name}, not {settings.asked}")
    verdict = TensorVerdict(name, ours, theirs, judge.name, judge.thresholds, notes=notes, unwritten=pair.unwritten)
    if not pair.size:
        return replace(verdict, notes=["both tensors are empty"])
    with np.errstate(all="ignore"):
        for block in pair.blocks():
            judge.add(block)
        verdict = replace(verdict, criteria=judge.criteria())
        if verdict.ok and judge.name not in (DEFAULT, "exact") and _passes_zeros(choose_standard(pair, settings)):
            notes = [*notes, f"an output of zeros would pass {judge.name} too; the default standard tells them apart"]
        if verdict.ok:
            return replace(verdict, notes=notes)
        survey = Survey(pair, judge)
        diagnosis = Diagnosis(survey.wrong, find_patterns(survey), survey.worst, survey.histogram(), survey.heat_map())
        return replace(verdict, diagnosis=diagnosis, notes=notes + _advice(pair, judge, diagnosis))


def _is_narrow_float(source: Comparand) -> bool:
    dtype = str(type_of(source).dtype)
    return is_float(dtype) and BITS[dtype] <= 8


def _passes_zeros(judge: Standard) -> bool:
    """Whether the standard can't tell the expected tensor from zeros. Mostly the first blocks show that it can."""
    expects_something = False
    for block in judge.pair.blocks():
        judge.add(block._replace(actual=np.zeros_like(block.actual)))
        expects_something = expects_something or bool(round_to(block.expected.real, judge.dtype).any())
        at_best = copy(judge)
        at_best.size = judge.pair.size - judge.pair.unwritten
        if not all(criterion.ok for criterion in at_best.criteria()):
            return False
    return expects_something


def _unpacked(source: Comparand, holds: str | None) -> Comparand:
    """Words of 4-bit values as those values."""
    if holds is None or type_of(source).dtype not in ("int32", "uint8", "int8") or not type_of(source).shape:
        return source
    words = np.ascontiguousarray(source.load() if isinstance(source, TensorFile) else source)
    return unpack_nibbles(words.view(np.uint8)).view(numpy_dtype(holds))


def _require_fitting_marks(name: str, pair: Pair) -> None:
    if misfit := pair.marks.misfit(pair.shape):
        raise InputError(f"what is recorded as {name}.{misfit} was made for a tensor of another shape")


def _settle_types(actual: Comparand, expected: Comparand, dtype: str | None) -> tuple[Comparand, Comparand]:
    """Applies the user's word for the output's dtype, and fills in what a file does not say from the other side."""
    if dtype and not (is_float(dtype) and _is_untyped_integer(actual, expected, dtype)):
        actual = _as_output(actual, dtype)
    if isinstance(expected, TensorFile):
        if isinstance(actual, TensorFile) and not dtype and _is_recorded_for(expected, actual):
            actual = actual.recorded_as(Record(expected.dtype))
        # An int16 file is bits if the output is a 16-bit float.
        output = actual.dtype if isinstance(actual, TensorFile) else dtype_of(actual)
        if output and BITS[output] == 16 and not expected.is_raw and expected.holding(output).is_bits:
            expected = expected.holding(output)
    actual = _completed(actual, expected)
    return actual, _completed(expected, actual)


def _is_untyped_integer(actual: Comparand, expected: Comparand, dtype: str) -> bool:
    """Whether `actual` is a bare file of indices or a mask, to go by what is expected of it."""
    if not isinstance(actual, TensorFile) or actual.dtype is not None:
        return False
    theirs = expected.dtype if isinstance(expected, TensorFile) else dtype_of(expected)
    return theirs is not None and not is_float(theirs) and BITS[theirs] != BITS[dtype]


def _is_recorded_for(expected: TensorFile, actual: TensorFile) -> bool:
    """Whether dtypes.json names a dtype for the expected file that the actual .npy could not have stated."""
    return expected.promised_exact and not actual.is_raw and not actual.promised_exact and not actual.is_stated


def _as_output(actual: Comparand, dtype: str) -> Comparand:
    current = actual.dtype if isinstance(actual, TensorFile) else dtype_of(actual)
    if isinstance(actual, TensorFile) and (current is None or (not actual.is_raw and actual.holding(dtype).is_bits)):
        return actual.holding(dtype)
    if is_float(dtype) and not is_float(str(current)):  # The indices and masks beside a float output stay exact.
        return actual
    if isinstance(actual, TensorFile):
        return actual.holding(dtype)
    rounded = round_to(actual, dtype)
    if not is_float(dtype) and not np.array_equal(widen(rounded), widen(actual)):
        raise InputError(f"the output holds values that are not {dtype}")
    return rounded


def _completed(source: Comparand, other: Comparand) -> Comparand:
    if not isinstance(source, TensorFile):
        return source
    if source.dtype is None:
        source = source.holding(other.dtype if isinstance(other, TensorFile) else dtype_of(other))
    if not source.is_raw or source.shape is not None or source.dtype is None:
        return source
    if isinstance(other, TensorFile) and other.is_raw and other.shape is None:
        return source.holding(shape=(8 * source.storage.size // max(BITS[source.dtype], 1),))
    other = _completed(other, source.holding(shape=()))
    return source.holding(shape=cast(tuple[int, ...], type_of(other).shape))


def _shape_problem(actual: TensorType, expected: TensorType) -> str:
    problem = f"the shape is {spell_shape(actual.shape)}, but {spell_shape(expected.shape)} is expected"
    ours, theirs = (cast(tuple[int, ...], side.shape) for side in (actual, expected))
    if actual.numel != expected.numel:
        return problem
    moved = [axis for axis, sizes in enumerate(zip(ours, theirs, strict=False)) if sizes[0] != sizes[1]]
    if len(moved) == 2 and sorted(ours) == sorted(theirs):
        return f"{problem}; axes {moved[0]} and {moved[1]} are swapped"
    return f"{problem}; both have {actual.numel:,} elements"


def _advice(pair: Pair, judge: Standard, diagnosis: Diagnosis) -> list[str]:
    """Ways in which a right kernel comes to fail."""
    if diagnosis.patterns or not diagnosis.worst:
        return []
    if judge.name == "exact" and pair.dtype in ("int8", "int4") and diagnosis.worst[0].error == 1:
        return ["no element is off by more than 1; if the output is quantised, pass --standard quant"]
    if judge.name == "close" and pair.dtype == "bfloat16" and type_of(pair.expected).dtype != "bfloat16":
        return ["bfloat16 rounds by more than close allows, so even a perfect kernel fails against unrounded values"]
    if pair.dtype == "float32":
        for narrow in ("bfloat16", "float16"):
            if all(np.array_equal(widen(round_to(a, narrow)), a, equal_nan=True) for a in blocks_of(pair.actual)):
                return [f"every value is exact in {narrow}; if the kernel's output is {narrow}, pass --dtype {narrow}"]
    return []
