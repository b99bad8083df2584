import numpy as np
import pytest

from opcheck.precision.compare import compare_pair
from opcheck.tensors.arrays import round_to
from opcheck.tensors.marks import Marks

ROWS = np.random.default_rng(0).standard_normal((40, 100))
STEPS = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-13}


def passes(actual, expected, dtype, **marks):
    return compare_pair("y", round_to(actual, dtype), expected, marks=Marks(**marks)).ok


@pytest.mark.parametrize("dtype", STEPS)
@pytest.mark.parametrize("size", [2**-10, 1, 2**10])
@pytest.mark.parametrize(("steps", "ok"), [(3, True), (5, False)])
def test_one_element_is_allowed_four_steps_of_its_size_and_its_rows(dtype, size, steps, ok):
    expected = ROWS * np.geomspace(1, 8, 40)[:, None] * size
    actual = expected.copy()
    actual[0, 9] += steps * STEPS[dtype] * (abs(expected[0, 9]) + np.sqrt(np.mean(expected[0] ** 2)))
    assert passes(actual, expected, dtype) == ok


@pytest.mark.parametrize(("dtype", "size"), [("float16", 1e-7), ("bfloat16", 1e30), ("float32", 1e-30)])
def test_rounding_alone_passes_at_the_ends_of_a_dtypes_range_and_zeros_do_not(dtype, size):
    assert passes(ROWS * size, ROWS * size, dtype)
    assert not passes(ROWS * 0, ROWS * size, dtype)


def test_unwritten_elements_are_left_out_of_their_rows_size():
    unwritten = np.arange(100) >= 50
    expected = np.where(unwritten, 1e4, ROWS)
    assert passes(np.where(unwritten, np.nan, ROWS), expected, "float16", unwritten=unwritten)
    assert not passes(ROWS * 1.05, expected, "float16", unwritten=unwritten)


def test_a_rounding_on_the_way_widens_a_float32_output():
    assert not passes(ROWS * 1.005, ROWS, "float32")
    assert passes(ROWS * 1.005, ROWS, "float32", rounded_to="bfloat16")


def test_a_sum_that_cancels_is_judged_by_its_terms():
    expected = np.array([[1e-6]])
    assert not passes(expected + 1e-6, expected, "float32")
    assert passes(expected + 1e-6, expected, "float32", scale=np.ones((1, 1), np.float32))


@pytest.mark.parametrize(("indices", "ok"), [([1, 0], True), ([0, 0], False), ([0, 2], False), ([0, -1], False)])
def test_indices_are_judged_by_their_scores(indices, ok):
    assert passes(np.array([indices]), np.int32([[0, 1]]), "int32", scores=np.float32([[5, 5, 4]])) == ok


def test_a_lone_value_near_zero_among_those_of_one_sign_is_allowed_the_noise_of_float32():
    expected = np.append(np.ones(31), 1e-5)[:, None]
    assert passes(expected + 7e-7, expected, "float16")
    assert not passes(expected + 1e-4, expected, "float16")
