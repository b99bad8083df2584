import math

import ml_dtypes
import numpy as np
import pytest

import opcheck
from opcheck.reference.activation.swiglu import swiglu, swiglu_grad
from opcheck.tensors.marks import marks_of
from tests.reference.gradients import assert_gradients


def silu(z, alpha=1.0):
    return z / (1 + math.exp(-alpha * z))


def clamp(z):
    return max(-2, min(z, 2))


def test_the_first_half_gates_the_second():
    x = np.float32([[1, -2], [3, 4]])
    np.testing.assert_allclose(opcheck.execute("SwiGlu", x=x)["y"], [[silu(1) * -2], [silu(3) * 4]], rtol=1e-6)
    np.testing.assert_allclose(opcheck.execute("SwiGlu", x=x, dim=0)["y"], [[silu(1) * 3, silu(-2) * 4]], rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_16_bit_floats_follow_the_formula(dtype, dim):
    x = np.random.default_rng(0).normal(scale=3, size=(40, 6, 1200)).astype(dtype)
    gate, value = np.split(x.astype(np.float64), 2, dim)
    y = opcheck.execute("SwiGlu", x=x, dim=dim)["y"]
    assert y.dtype == dtype
    step = float(ml_dtypes.finfo(dtype).eps)
    np.testing.assert_allclose(y.astype(np.float64), gate / (1 + np.exp(-gate)) * value, rtol=step, atol=1e-7)
    x_grad = opcheck.execute("SwiGluGrad", y_grad=y, x=x, dim=dim)["x_grad"]
    exact = swiglu_grad(y.astype(np.float64), x.astype(np.float64), dim)["x_grad"]
    np.testing.assert_allclose(x_grad.astype(np.float64), exact, rtol=step, atol=1e-5)


@pytest.mark.parametrize("dim", [0, -1])
def test_the_gradient_matches_finite_differences(dim):
    rng = np.random.default_rng(0)
    inputs = {"x": rng.normal(size=(4, 6)), "dim": dim}
    dy = rng.normal(size=swiglu(**inputs)["y"].shape)
    assert_gradients(swiglu, inputs, {"y": dy}, {"x": swiglu_grad(dy, **inputs)["x_grad"]})


@pytest.fixture
def experts():
    rng = np.random.default_rng(0)
    return {
        "x": rng.integers(-2000, 2000, (5, 64), np.int32),
        "weight_scale": rng.uniform(0.01, 0.05, (3, 64)).astype("f4"),
        "activation_scale": rng.uniform(0.01, 0.05, 5).astype("f4"),
        "quant_scale": rng.uniform(0.5, 1.5, (3, 32)).astype("f4"),
        "group_index": np.array([2, 0, 3]),
        "quant_mode": "dynamic",
        "clamp_limit": 2.0,
        "activate_left": True,
    }


def by_loop(call, groups, glu):
    """The result before quantisation."""
    bias = call.get("bias", np.zeros((3, 64)))
    before, after = (bias, 0 * bias) if bias.dtype == np.int32 else (0 * bias, bias)
    rows = [
        (sums + before[group]) * call["weight_scale"][group] * float(scale) + after[group]
        for sums, scale, group in zip(call["x"], call["activation_scale"], groups, strict=True)
    ]
    return np.array([[glu(row, column) for column in range(32)] for row in rows])


def plain(row, at):
    return silu(row[at]) * row[at + 32]


@pytest.mark.parametrize(
    ("options", "groups", "glu"),
    [
        ({}, "00222", plain),
        ({"bias": np.arange(192, dtype="i4").reshape(3, 64)}, "00222", plain),
        ({"bias": np.linspace(-1, 1, 192, dtype="f4").reshape(3, 64)}, "00222", plain),
        ({"group_index": np.array([[2, 1], [0, 3], [1, 1]])}, "20001", plain),
        ({"activate_left": False}, "00222", lambda row, at: silu(row[at + 32]) * row[at]),
        ({"swiglu_mode": 1}, "00222", lambda row, at: silu(min(row[2 * at], 2), 1.702) * (clamp(row[2 * at + 1]) + 1)),
        ({"swiglu_mode": 2}, "00222", lambda row, at: silu(min(row[at], 2), 1.702) * (clamp(row[at + 32]) + 1)),
        ({"swiglu_mode": 3}, "00222", lambda row, at: min(silu(row[at]), 2) * clamp(row[at + 32])),
    ],
)
def test_dynamic_quantisation_matches_a_plain_loop(experts, options, groups, glu):
    call, groups = experts | options, list(map(int, groups))
    expected = by_loop(call, groups, glu) * call["quant_scale"][groups]
    outputs = opcheck.execute("DequantSwigluQuant", call)
    np.testing.assert_allclose(outputs["scale"], np.abs(expected).max(1) / 127, rtol=1e-5)
    np.testing.assert_allclose(outputs["y"], expected / outputs["scale"][:, None], atol=0.501)


def test_static_quantisation_divides_by_each_groups_scale(experts):
    scale, offset, groups = np.float32([0.01, 1, 0.05]), np.float32([3, 0, -4]), [0, 0, 2, 2, 2]
    call = experts | {"quant_mode": "static", "quant_scale": scale, "quant_offset": offset}
    expected = by_loop(call, groups, plain) / scale[groups, None] + offset[groups, None]
    np.testing.assert_allclose(opcheck.execute("DequantSwigluQuant", call)["y"], expected.clip(-128, 127), atol=0.501)


@pytest.mark.parametrize("group_index", [[2, 2, 5], [[0, 2], [1, 2], [2, 5]], [[0, 2], [3, 2], [2, 1]]])
def test_groups_that_reach_past_a_tensor_are_refused(experts, group_index):
    with pytest.raises(opcheck.InvalidCall, match="group_index"):
        opcheck.execute("DequantSwigluQuant", experts | {"group_index": np.array(group_index)})


@pytest.mark.parametrize("clamp_mode", [0, 1])
@pytest.mark.parametrize(("interleaved", "dim"), [(True, -1), (False, -1), (False, 1)])
def test_clipped_swiglu_matches_a_plain_loop(interleaved, dim, clamp_mode):
    x = np.random.default_rng(0).normal(size=(2, 4, 6)).astype(np.float32) * 2
    arguments = {"dim": dim, "interleaved": interleaved, "clamp_mode": clamp_mode, "soc": "ascend950"}
    y = opcheck.execute("ClippedSwiglu", x=x, alpha=1.5, limit=1.25, bias=0.5, **arguments)["y"]
    gates, values = (x[..., ::2], x[..., 1::2]) if interleaved else np.split(x, 2, dim)
    for at in np.ndindex(y.shape):
        gate, value = float(gates[at]), max(min(float(values[at]), 1.25), -1.25)
        wanted = min(silu(gate), 1.25) * value if clamp_mode else silu(min(gate, 1.25), 1.5) * (value + 0.5)
        assert y[at] == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize(("counts", "written"), [([1, 0, 3], 4), ([5, 5], 6)])
def test_clipped_swiglu_leaves_the_rows_after_its_groups_open(counts, written):
    y = opcheck.execute("ClippedSwiglu", x=np.ones((2, 3, 4), np.float16), group_index=np.array(counts))["y"]
    unwritten = marks_of(y).unwritten
    assert ([] if unwritten is None else np.flatnonzero(unwritten).tolist()) == list(range(written, 6))


@pytest.mark.parametrize("limit", [0.0, 1.5])
def test_vllms_clamped_form_works_on_halves_and_a_limit_of_0_is_none(limit):
    x = np.random.default_rng(0).integers(-400, 400, (2, 64), np.int32)
    arguments = {"quant_mode": 1, "swiglu_mode": 1, "clamp_limit": limit, "glu_alpha": 1.5, "glu_bias": 0.5}
    name = "torch.ops._C_ascend.npu_dequant_swiglu_quant"
    outputs = opcheck.execute(name, arguments, x=x, weight_scale=np.full(64, 0.01, np.float32))
    most = limit or math.inf
    for row, y, scale in zip(x / 100, outputs["y"], outputs["scale"], strict=True):
        pairs = zip(row[:32], row[32:], strict=True)
        z = [silu(min(gate, most), 1.5) * (max(min(value, most), -most) + 0.5) for gate, value in pairs]
        assert scale == pytest.approx(max(map(abs, z)) / 127, rel=1e-5)
        np.testing.assert_allclose(y, np.divide(z, scale), atol=0.501)
