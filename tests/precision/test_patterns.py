import numpy as np
import pytest

from opcheck.precision.compare import compare_pair
from opcheck.tensors.arrays import numpy_dtype, round_to

SHAPES = [(3, 5, 40), (2, 4, 9, 100), (7, 200), (6, 33), (4, 3, 1, 77)]
every_shape = pytest.mark.parametrize("shape", SHAPES)
every_dtype = pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])


def samples(shape, seeds=5):
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        yield random, random.normal(size=shape)


def patterns(actual, expected, dtype):
    verdict = compare_pair("y", round_to(actual, dtype), expected)
    assert not verdict.ok
    return {(pattern.kind, *pattern.axes) for pattern in verdict.diagnosis.patterns}


@every_shape
@every_dtype
def test_planted_fault_is_named_and_nothing_else(shape, dtype):
    last = len(shape) - 1
    for random, expected in samples(shape):
        tail = np.arange(shape[-1]) >= shape[-1] // 16 * 16
        batch = (np.arange(shape[0]) == 1).reshape(-1, *[1] * last)
        garbage = random.normal(size=shape)
        assert patterns(np.where(tail, garbage, expected), expected, dtype) == {("tail", last)}
        assert patterns(np.where(tail, 0, expected), expected, dtype) == {("tail", last), ("zeros",)}
        assert patterns(np.where(batch, garbage, expected), expected, dtype) == {("slice", 0)}
        assert patterns(np.where(batch, np.nan, expected), expected, dtype) == {("slice", 0), ("non-finite",)}
        assert patterns(expected * 0.125, expected, dtype) == {("factor",)}
        assert patterns(expected.swapaxes(0, 1).reshape(shape), expected, dtype) == {("swap", 0, 1)}


@every_shape
@pytest.mark.parametrize(("written", "read"), [("float16", "bfloat16"), ("bfloat16", "float16")])
def test_misread_bits_are_named(shape, written, read):
    for _, expected in samples(shape):
        assert patterns(round_to(expected, written).view(numpy_dtype(read)), expected, read) == {("bits",)}


@pytest.mark.parametrize(
    ("shape", "start", "axes"), [((1000,), 896, (0,)), ((10, 100), 992, ()), ((70001,), 65536, (0,))]
)
def test_tail_of_an_elementwise_kernel_is_named(shape, start, axes):
    for _, expected in samples(shape):
        actual = expected.copy()
        actual.flat[start:] += 1
        (pattern,) = compare_pair("y", actual, expected).diagnosis.patterns
        assert (pattern.kind, pattern.axes) == ("tail", axes)
        assert f"from index {start:,} " in pattern.message


@pytest.mark.parametrize("shape", [*SHAPES, (17,), (4, 4), (1000,)])
@every_dtype
def test_noise_has_no_pattern(shape, dtype):
    for random, expected in samples(shape, seeds=10):
        noise = random.normal(size=shape)
        sparse = random.permutation(expected.size).reshape(shape) < random.integers(1, 9)
        for actual in (expected + noise / 4, expected * (1 + noise / 4), expected + 5 * sparse, noise):
            assert patterns(actual, expected, dtype) == set()
