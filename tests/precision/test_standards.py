import numpy as np
import pytest

from opcheck.precision.compare import compare_pair
from opcheck.precision.pair import BLOCK
from opcheck.precision.settings import THRESHOLDS, Settings
from opcheck.tensors.arrays import round_to

NAN, INF = np.nan, np.inf


@pytest.mark.parametrize(
    ("standard", "dtype", "actual", "expected", "ok"),
    [
        ("mixed", "float16", [INF, NAN], [70000, NAN], True),
        ("mixed", "float16", [INF], [60000], False),
        ("mixed", "float32", [800.016], [800], False),
        ("mixed", "float16", [2000], [2000.5], True),
        ("mixed", "float16", [1] * 99 + [1.05], [1] * 100, True),
        ("mixed", "float16", [1] * 98 + [1.05], [1] * 99, False),
        ("mixed", "float8_e4m3fn", [448], [440], True),
        ("mixed", "int32", [100001], [100000], False),
        ("mixed", "int8", [0], [NAN], False),
        ("mixed", "complex64", [1 + 1j], [1 + 1.00001j], True),
        ("mixed", "complex64", [1 + 1j], [1 - 1j], False),
        ("mere-mare", "float32", [1.0001], [1], True),
        ("mere-mare", "float32", [1.0002], [1], False),
        ("close", "float16", [1] * 999 + [2], [1] * 1000, False),
        ("close", "float16", [1] * 1000 + [NAN], [1] * 1001, True),
        ("cosine", "float32", [2, 4], [1, 2], True),
        ("cosine", "float32", [0], [0], True),
        ("cosine", "float32", [0], [1], False),
        ("cosine", "float32", [INF], [INF], False),
        ("exact", "float32", [-0.0], [0.0], False),
        ("exact", "bfloat16", [NAN, 1], [-NAN, 1.001], True),
        ("quant", "int8", [127, -128], [126, -127], True),
        ("quant", "int8", [127], [-128], False),
        ("quant", "int4", [5], [7], False),
        ("quant", "float8_e4m3fn", [1.125, -0.0], [1, 0], True),
        ("quant", "float8_e4m3fn", [1.25], [1], False),
    ],
)
def test_verdict(standard, dtype, actual, expected, ok):
    assert compare_pair("y", round_to(actual, dtype), np.array(expected), Settings(standard)).ok is ok


@pytest.mark.parametrize("standard", THRESHOLDS)
def test_one_nan_in_the_last_block_is_found(standard):
    expected = np.ones((2, BLOCK + 3), np.float32)
    actual = expected.copy()
    actual[1, -1] = NAN
    settings = Settings(standard, max_miss=0 if standard == "close" else None)
    assert [element.index for element in compare_pair("y", actual, expected, settings).diagnosis.worst] == [
        (1, BLOCK + 2)
    ]
