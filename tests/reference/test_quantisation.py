import numpy as np
import pytest

import opcheck
from opcheck.reference.base import DoubtfulContents
from opcheck.reference.quantisation import groups_of_rows, round_float4


@pytest.mark.parametrize(
    ("options", "y"),
    [
        ({}, [0, 2, -2, 127]),
        ({"round_mode": "floor"}, [0, 1, -3, 127]),
        ({"round_mode": "ceil"}, [1, 2, -2, 127]),
        ({"round_mode": "trunc"}, [0, 1, -2, 127]),
        ({"sqrt_mode": True}, [0, 1, -1, 75]),
        ({"offset": np.float32([0.25])}, [1, 2, -2, 127]),
        ({"dst_type": "int4"}, [0, 2, -2, 7]),
    ],
)
def test_static_quantisation_rounds_and_saturates(options, y):
    outputs = opcheck.execute("AscendQuantV2", options, x=np.float32([1, 3, -5, 300]), scale=np.float32([0.5]))
    assert outputs["y"].tolist() == y


@pytest.mark.parametrize(("axis", "y"), [(-1, [[2, 3], [2, 3]]), (-2, [[2, 2], [3, 3]]), (0, [[2, 2], [3, 3]])])
def test_scales_run_along_the_axis(axis, y):
    outputs = opcheck.execute("AscendQuantV2", x=np.ones((2, 2), "f4"), scale=np.float32([2, 3]), axis=axis)
    assert outputs["y"].tolist() == y


def test_int32_holds_eight_int4_values_lowest_first():
    x = np.float16([[1, 2, 3, 4, 5, 6, -1, 7]])
    assert opcheck.execute("aclnnDynamicQuantV2", x=x, dstType=3)["y"].tolist() == [[0x7F654321]]


@pytest.mark.parametrize(
    ("dtype", "limit"), [("int8", 127), ("int4", 7), ("float8_e4m3fn", 448), ("float8_e5m2", 57344)]
)
def test_each_rows_greatest_magnitude_reaches_the_limit(dtype, limit):
    outputs = opcheck.execute("DynamicQuant", x=np.float16([[2, -8], [3, 0], [0, 0]]), dst_type=dtype)
    assert np.abs(outputs["y"].astype(float)).max(1).tolist() == [limit, limit, 0]
    np.testing.assert_allclose(outputs["scale"], [8 / limit, 3 / limit, 0], rtol=1e-6)


def test_each_group_is_smoothed_by_its_own_scales():
    rng = np.random.default_rng(0)
    x, smooth = rng.normal(size=(2, 3, 32)).astype("f2"), rng.uniform(0.5, 2, (3, 32)).astype("f2")
    outputs = opcheck.execute("DynamicQuant", x=x, smooth_scales=smooth, group_index=np.int32([2, 2, 6]))
    scale = outputs["scale"][..., None]
    expected = x.astype(float) * smooth[[[0, 0, 2], [2, 2, 2]]]
    assert (np.abs(outputs["y"] * scale - expected) <= scale * 0.5001).all()


@pytest.mark.parametrize(
    ("mode", "y"),
    [
        ("floor", [0, -3, 3, 4, -6]),
        ("ceil", [0.5, -2, 4, 6, -6]),
        ("trunc", [0, -2, 3, 4, -6]),
        ("round", [0.5, -3, 3, 6, -6]),
    ],
)
def test_float4_rounds_to_its_uneven_steps(mode, y):
    assert round_float4(np.float32([0.25, -2.5, 3.2, 5, -9]), mode).tolist() == y


def test_rows_outside_every_group_are_doubted():
    with pytest.warns(DoubtfulContents, match="covers 3 of 4 rows"):
        groups_of_rows(np.array([1, 2]), (4,))
