import numpy as np
import pytest

from opcheck.testing import assert_close


def test_a_tail_that_was_never_written_is_located():
    expected = np.random.default_rng(0).normal(size=(4, 8, 200))
    with pytest.raises(AssertionError, match=r"(?s)tail of axis 2: from index 192 of 200.*nothing was written"):
        assert_close(np.float16(expected * (np.arange(200) < 192)), expected)


def test_dicts_and_lists_are_matched_by_name():
    ones = np.ones(3, np.float32)
    assert_close({"y": [ones, ones * 1.005], "absent": None}, {"y": [ones, ones]}, rtol=0.01)
    with pytest.raises(AssertionError, match=r"y\.1: float32\[3\] fails"):
        assert_close({"y": [ones, ones * 1.005]}, {"y": [ones, ones]})


def test_wrong_scalar_fails():
    with pytest.raises(AssertionError, match="1 of 1 element wrong"):
        assert_close(1.0, 2.0, dtype=np.float16)
