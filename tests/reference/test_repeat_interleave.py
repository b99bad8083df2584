import numpy as np
import pytest

import opcheck

X = np.arange(6, dtype=np.int32).reshape(2, 3)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((X, 2), [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]),
        ((X, 2, 0), [[0, 1, 2], [0, 1, 2], [3, 4, 5], [3, 4, 5]]),
        ((X, np.int64([2, 0, 1]), -1), [[0, 0, 2], [3, 3, 5]]),
        ((X, np.int32([0]), 1), [[], []]),
        ((np.int64([1, 0, 3]),), [0, 2, 2, 2]),
    ],
)
def test_copies_stay_together(arguments, expected):
    assert opcheck.execute("torch.repeat_interleave", *arguments)["y"].tolist() == expected


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ({"repeats": "i32[3]", "output_size": 7}, "int32[7]"),
        ({"input": "f16[3,4]", "repeats": "i64[3]", "dim": 0}, "float16[-1,4]"),
        ({"input": "f16[3,4]", "repeats": "i64[3]", "dim": 0, "output_size": 7}, "float16[7,4]"),
    ],
)
def test_counts_on_the_device_leave_the_length_to_output_size(call, result):
    report = opcheck.infer("torch.repeat_interleave", call)
    assert report.ok
    assert str(report.outputs["y"]) == result
