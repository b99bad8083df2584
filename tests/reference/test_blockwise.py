import itertools
import math

import ml_dtypes
import numpy as np
import pytest

import opcheck
from opcheck.tensors.arrays import numpy_dtype

LIMITS = {"int8": 127, "float8_e4m3fn": 448, "float8_e5m2": 57344, "float4_e2m1": 6}


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape).astype(np.float16)


@pytest.mark.parametrize(
    ("dst_type", "height", "width", "min_scale"),
    [("int8", 1, 128, 0), ("int8", 1, 128, 50), ("float8_e4m3fn", 64, 192, 0), ("float8_e5m2", 128, 64, 0)],
)
def test_each_block_is_quantised_on_its_own(dst_type, height, width, min_scale):
    x, limit = normal(2, 70, 200), LIMITS[dst_type]
    attributes = {"row_block_size": height, "col_block_size": width, "min_scale": min_scale}
    result = opcheck.execute("DynamicBlockQuant", attributes, x=x[0], dst_type=dst_type, soc="ascend950")
    for i, j in np.ndindex(result["scale"].shape):
        place = np.s_[i * height : (i + 1) * height, j * width : (j + 1) * width]
        block = x[0][place].astype(np.float32)
        scale = min(np.abs(block).max() / limit, 1 / min_scale if min_scale else math.inf)
        assert result["scale"][i, j] == pytest.approx(scale)
        wanted = np.rint(block / scale).clip(-128, 127) if dst_type == "int8" else (block / scale).clip(-limit, limit)
        np.testing.assert_array_equal(result["y"][place], wanted.astype(numpy_dtype(dst_type)))


def test_blocks_do_not_cross_from_one_matrix_to_the_next():
    def run(x):
        return opcheck.execute("npu_dynamic_block_quant", x=x, row_block_size=128, soc="ascend950")

    x = normal(2, 70, 200)
    for name, whole in run(x).items():
        np.testing.assert_array_equal(whole, [run(matrix)[name] for matrix in x])


@pytest.mark.parametrize(
    ("dst_type", "scale_alg", "peak"),
    [
        *itertools.product(["float8_e4m3fn", "float8_e5m2"], [0, 1], [0]),
        ("float4_e2m1", 0, 0),
        *itertools.product(["float4_e2m1"], [2], [0, 7, 9.5]),
    ],
)
@pytest.mark.parametrize("axis", [0, 1])
def test_mx_blocks_match_a_plain_loop(dst_type, scale_alg, peak, axis):
    columns, limit = normal(70, 6), LIMITS[dst_type]
    arguments = {"axis": axis, "dst_type": dst_type, "scale_alg": scale_alg, "dst_type_max": peak}
    result = opcheck.execute("DynamicMxQuant", arguments, x=columns.T if axis else columns)
    y, scales = (np.swapaxes(result[name], 0, axis).astype(np.float64) for name in ("y", "mxscale"))
    for block, column in np.ndindex(3, 6):
        values = columns[32 * block : 32 * block + 32, column].astype(np.float64)
        top = max(map(abs, values))
        if scale_alg:
            scale = next(2.0**power for power in range(-127, 128) if top <= (peak or limit) * 2.0**power)
        else:
            scale = 2.0 ** (math.floor(math.log2(top)) - math.floor(math.log2(limit)))
        assert scales[block // 2, column, block % 2] == scale
        wanted = (values / scale).clip(-limit, limit).astype(numpy_dtype(dst_type)).astype(np.float64)
        np.testing.assert_array_equal(y[32 * block : 32 * block + 32, column], wanted)
    assert (scales[1, :, 1] == 2.0**-127).all()


@pytest.mark.parametrize(
    ("value", "arguments", "code"),
    [(0, {}, 0), (np.inf, {}, 255), (np.nan, {}, 255), (448, {"scale_alg": 1}, 127), (449, {"scale_alg": 1}, 128),
     (449, {}, 127), (0, {"scale_alg": 1, "max_low_bound": 224}, 126)],
)  # fmt: skip
def test_mx_scales_at_the_edges(value, arguments, code):
    x = np.full((1, 32), value, np.float16)
    result = opcheck.execute("npu_dynamic_mx_quant", arguments, input=x, dst_type="float8_e4m3fn")
    assert result["mxscale"].tolist() == [[[code, 0]]]


@pytest.mark.parametrize(
    ("round_mode", "wanted"), [("rint", [6, 2, -2, 0]), ("round", [6, 3, -3, 0.5]), ("floor", [6, 2, -3, 0])]
)
def test_torch_npu_gets_float4_in_pairs(round_mode, wanted):
    y = opcheck.execute("npu_dynamic_mx_quant", input=np.float16([6, 2.5, -2.5, 0.25]), round_mode=round_mode)["y"]
    codes = np.array([code for pair in y for code in (pair & 15, pair >> 4)], np.uint8)
    assert codes.view(ml_dtypes.float4_e2m1fn).astype(float).tolist() == wanted


@pytest.mark.parametrize(
    ("round_mode", "quarters"), [("rint", [7, 2, -2, 0]), ("round", [7, 3, -3, 1]), ("floor", [7, 2, -3, 0])]
)
def test_float4_e1m2_counts_quarters_of_the_scale(round_mode, quarters):
    x = np.float16([15.5, 5, -5, 1])
    result = opcheck.execute("npu_dynamic_mx_quant", input=x, round_mode=round_mode, dst_type="float4_e1m2")
    codes = [int(code) for pair in result["y"] for code in (pair & 15, pair >> 4)]
    assert [8 - code if code > 7 else code for code in codes] == quarters
    assert result["mxscale"].tolist() == [[127 + 3, 0]]
