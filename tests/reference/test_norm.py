import math
import statistics

import numpy as np
import pytest

import opcheck
from opcheck.reference.norm.last_axes import rms_norm, rms_norm_grad
from tests.reference.gradients import assert_gradients


def normal(*shape, seed=0, dtype=np.float32):
    return np.random.default_rng(seed).normal(size=shape).astype(dtype)


@pytest.mark.parametrize("weights", [(20,), (4, 20), (3, 4, 20)])
def test_rms_norm_matches_a_plain_loop(weights):
    x, gamma = normal(3, 4, 20), normal(*weights, seed=1)
    outputs = opcheck.execute("RmsNorm", x=x, gamma=gamma, epsilon=0.25)
    rows = zip(x.reshape(-1, gamma.size), outputs["y"].reshape(-1, gamma.size), outputs["rstd"].flat, strict=True)
    for row, y, rstd in rows:
        rms = math.sqrt(sum(float(value) ** 2 for value in row) / len(row) + 0.25)
        assert rstd == pytest.approx(1 / rms)
        np.testing.assert_allclose(y, row / rms * gamma.ravel(), rtol=1e-6)


@pytest.mark.parametrize("weights", [(4,), (3, 4)])
def test_rms_norm_grad_matches_finite_differences(weights):
    x, dy = normal(2, 3, 4, dtype=float), normal(2, 3, 4, seed=1, dtype=float)
    inputs = {"x": x, "gamma": normal(*weights, seed=2, dtype=float), "epsilon": 0.1}
    gradients = rms_norm_grad(dy, x, rms_norm(**inputs)["rstd"].ravel(), inputs["gamma"])
    assert_gradients(rms_norm, inputs, {"y": dy}, {"x": gradients["dx"], "gamma": gradients["dgamma"]})


def test_no_rows_give_a_zero_weight_gradient():
    empty = normal(0, 8)
    outputs = opcheck.execute("RmsNormGrad", dy=empty, x=empty, rstd=normal(0, 1), gamma=normal(8), soc="ascend950")
    assert outputs["dgamma"].tolist() == [0] * 8


def test_add_rms_norm_normalises_the_sum():
    x1, x2, gamma = np.float32([[1, 6]]), np.float32([[0, 1]]), np.float32([10, -5])
    outputs = opcheck.execute("AddRmsNorm", x1=x1, x2=x2, gamma=gamma, epsilon=0)
    assert outputs["x"].tolist() == [[1, 7]]  # whose root mean square is 5
    assert outputs["y"].tolist() == [[2, -7]]
    assert outputs["rstd"].item() == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("options", "y1", "y2"),
    [
        ({}, [4, -128], None),
        ({"div_mode": False}, [1, 0], None),
        ({"zero_points1": np.int32([3, 200])}, [7, -24], None),
        ({"beta": np.float16([1, 6])}, [6, -32], None),
        ({"scales2": np.float32([1, 2]), "zero_points2": np.int32([1, 0])}, [4, -128], [3, -4]),
    ],
)
def test_add_rms_norm_quant_rounds_and_saturates(options, y1, y2):
    call = {"x1": np.float16([1, 6]), "x2": np.float16([0, 1]), "gamma": np.float16([10, -5]), "epsilon": 0}
    outputs = opcheck.execute("AddRmsNormQuant", call | options, scales1=np.float32([1 / 2, 1 / 32]))
    assert outputs["y1"].tolist() == y1
    assert (outputs["y2"].tolist() if "y2" in outputs else None) == y2


@pytest.mark.parametrize("sizes", [(20,), (4, 20)])
def test_layer_norm_matches_the_statistics_module(sizes):
    x, gamma, beta = normal(3, 4, 20) + 100, normal(*sizes, seed=1), normal(*sizes, seed=2)
    outputs = opcheck.execute("LayerNormV4", x=x, normalized_shape=sizes, gamma=gamma, beta=beta, epsilon=0.25)
    for at, row in enumerate(x.reshape(-1, gamma.size).astype(float)):
        mean, deviation = statistics.fmean(row), math.sqrt(statistics.pvariance(row.tolist()) + 0.25)
        assert (outputs["mean"].flat[at], outputs["rstd"].flat[at]) == pytest.approx((mean, 1 / deviation))
        expected = (row - mean) / deviation * gamma.ravel() + beta.ravel()
        np.testing.assert_allclose(outputs["y"].reshape(-1, gamma.size)[at], expected, rtol=1e-6)


def by_loop(x, gamma, beta=0):
    """RMS norm of each row of a matrix, with an epsilon of 0.25."""
    return np.array([row / math.sqrt(statistics.fmean(row.astype(float) ** 2) + 0.25) * gamma + beta for row in x])


def test_gemma_adds_one_to_its_weights():
    x, gamma = normal(3, 20), normal(20, seed=1)
    y = opcheck.execute("GemmaRmsNorm", x=x, gamma=gamma, epsilon=0.25)["y"]
    np.testing.assert_allclose(y, by_loop(x, 1 + gamma.astype(float)), rtol=1e-6)


def test_the_bias_is_added_after_the_weights():
    x1, x2, gamma, beta = normal(3, 20), normal(3, 20, seed=1), normal(20, seed=2), normal(20, seed=3)
    outputs = opcheck.execute("AddRmsNormBias", x1=x1, x2=x2, gamma=gamma, beta=beta, epsilon=0.25)
    np.testing.assert_allclose(outputs["y"], by_loop(x1 + x2, gamma, beta), atol=1e-6)
    np.testing.assert_array_equal(outputs["x"], x1 + x2)


@pytest.mark.parametrize(("dst_type", "limit"), [("int8", 127), ("int4", 7)])
@pytest.mark.parametrize(("mask", "smoothed"), [([], "1"), ([], "12"), ([True, True], "2"), ([False, True], "")])
def test_each_dynamic_quantisation_has_its_own_smoothing(dst_type, limit, mask, smoothed):
    x1, x2 = (normal(3, 24, seed=seed, dtype=np.float16) for seed in (0, 1))
    gamma, beta, *smooth = normal(4, 24, seed=2, dtype=np.float16)
    scales = {f"smooth_scale{number}": smooth[int(number) - 1] for number in smoothed}
    arguments = {"x1": x1, "x2": x2, "gamma": gamma, "beta": beta, "epsilon": 0.25, "output_mask": mask}
    outputs = opcheck.execute("AddRmsNormDynamicQuant", arguments | scales, dst_type=dst_type, soc="ascend910b")
    for number, is_made in zip("12", mask or [True, smoothed == "12"], strict=True):
        assert (f"y{number}" in outputs) == is_made
        if is_made:
            z = by_loop(x1.astype(float) + x2, gamma, beta) * scales.get(f"smooth_scale{number}", 1)
            scale = np.abs(z).max(1) / limit
            np.testing.assert_allclose(outputs[f"scale{number}"], scale, rtol=1e-5)
            np.testing.assert_allclose(outputs[f"y{number}"].astype(float), z / scale[:, None], atol=0.501)
