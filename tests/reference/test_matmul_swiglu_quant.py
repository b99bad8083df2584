"""GroupedMatmulSwigluQuant against one token at a time in float64."""

import ml_dtypes
import numpy as np
import pytest

import opcheck
from opcheck.reference.matmul.swiglu_quant import assistance_matrix

M, K, N = 7, 64, 128
ENDS, EXPERTS = np.array([2, 2, 6]), [0, 0, 2, 2, 2, 2]


def inputs(bound, groups=1):
    rng = np.random.default_rng(0)
    x, weight = rng.integers(-128, 128, (M, K), np.int8), rng.integers(-bound, bound, (3, K, N), np.int8)
    scale = (rng.integers(1, 9, (3, groups, N)) / 32 / bound).astype(np.float32)
    return x, weight, scale, rng.uniform(0.005, 0.02, M).astype(np.float32)


def tiled(weight, width):
    return weight.reshape(3, K // 16, 16, N // width, width).transpose(0, 3, 1, 2, 4)


def assert_is_swiglu(outputs, x, weight, scale, x_scale, limit=np.inf):
    real = weight * scale.repeat(K // scale.shape[1], 1).astype(np.float64)
    for token, expert in enumerate(EXPERTS):
        gate, up = np.split(x[token] @ real[expert] * x_scale[token], 2)
        gate, up = np.minimum(gate, limit), np.clip(up, -limit, limit)
        wanted = gate / (1 + np.exp(-gate)) * up
        step = np.abs(wanted).max() / 127
        assert outputs["y_scale"][token] == pytest.approx(step, rel=1e-4)
        assert np.abs(outputs["y"][token] - wanted / step).max() <= 0.501
    assert not outputs["y"][len(EXPERTS) :].any()


def test_int8_weights_are_read_from_their_tiles():
    x, weight, scale, x_scale = inputs(128)
    outputs = opcheck.execute("npu_grouped_matmul_swiglu_quant", x, tiled(weight, 32), ENDS, scale[:, 0], x_scale)
    assert_is_swiglu(outputs, x, weight, scale, x_scale)


@pytest.mark.parametrize("groups", [1, 2])
def test_the_assistance_matrix_makes_int4_weights_a_plain_product(groups):
    x, weight, scale, x_scale = inputs(8, groups)
    packed = (scale if groups > 1 else scale[:, 0]).view(np.uint32).astype(np.uint64)
    matrix = assistance_matrix((3, N), weight, packed, w4=True)
    call = {"x": x, "weight": weight.astype(ml_dtypes.int4), "weight_scale": packed, "x_scale": x_scale}
    outputs = opcheck.execute("GroupedMatmulSwigluQuant", **call, weight_assistance_matrix=matrix, group_list=ENDS)
    assert_is_swiglu(outputs, x, weight, scale, x_scale)


def test_vllm_ascend_clamps_the_gate_above_and_up_on_both_sides(tmp_path):
    x, weight, scale, x_scale = inputs(128)
    np.save(tmp_path / "weight.npy", weight)
    call = (x, f"{tmp_path}/weight.npy@NZ", scale[:, 0], x_scale, ENDS)
    outputs = opcheck.execute("torch.ops._C_ascend.grouped_matmul_swiglu_quant_weight_nz", *call, swiglu_limit=0.5)
    assert_is_swiglu(outputs, x, weight, scale, x_scale, limit=0.5)
