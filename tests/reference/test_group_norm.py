import math
import statistics

import numpy as np
import pytest

from opcheck.reference.norm.groups import group_norm_swish, group_norm_swish_grad
from tests.reference.gradients import assert_gradients, unmarked

SHAPES = [((2, 6, 2, 2), 3), ((2, 6), 2), ((1, 4, 5), 4), ((2, 3, 2, 1, 2), 1)]


def forward_call(shape, num_groups, **changes):
    normal = np.random.default_rng(0).normal
    tensors = {"x": normal(1, 2, shape), "gamma": normal(size=shape[1]), "beta": normal(size=shape[1])}
    return tensors | {"num_groups": num_groups, "eps": 0.1, "activate_swish": True, "swish_scale": 0.7} | changes


def backward_call(call):
    saved = group_norm_swish(**call)
    return {name: call[name] for name in ("x", "gamma", "beta", "num_groups", "swish_scale")} | {
        "dy": np.random.default_rng(1).normal(size=call["x"].shape),
        "mean": saved["mean"],
        "rstd": saved["rstd"],
        "dgamma_is_require": True,
        "dbeta_is_require": True,
    }


@pytest.mark.parametrize("activate_swish", [True, False])
@pytest.mark.parametrize(("shape", "num_groups"), SHAPES)
def test_forward_matches_a_loop_over_elements(shape, num_groups, activate_swish):
    call = forward_call(shape, num_groups, activate_swish=activate_swish)
    outputs, width = group_norm_swish(**call), shape[1] // num_groups
    for index in np.ndindex(shape):
        sample, channel, group = index[0], index[1], index[1] // width
        members = call["x"][sample, group * width : (group + 1) * width].ravel().tolist()
        mean, deviation = statistics.fmean(members), math.sqrt(statistics.pvariance(members) + 0.1)
        z = (call["x"][index] - mean) / deviation * call["gamma"][channel] + call["beta"][channel]
        assert outputs["y"][index] == pytest.approx(z / (1 + math.exp(-0.7 * z)) if activate_swish else z)
        assert outputs["mean"][sample, group] == pytest.approx(mean)
        assert outputs["rstd"][sample, group] == pytest.approx(1 / deviation)


@pytest.mark.parametrize(("shape", "num_groups"), SHAPES)
def test_backward_matches_finite_differences(shape, num_groups):
    call = forward_call(shape, num_groups)
    backward = backward_call(call)
    result = group_norm_swish_grad(**backward)
    gradients = {name: result[f"d{name}"] for name in ("x", "gamma", "beta")}
    assert_gradients(group_norm_swish, call, {"y": backward["dy"]}, gradients)


def test_backward_takes_the_statistics_as_given():
    call = backward_call(forward_call((2, 6, 3), 3))
    result = group_norm_swish_grad(**call | {"rstd": np.zeros((2, 3)), "beta": np.zeros(6)})
    assert not result["dx"].any()
    np.testing.assert_allclose(result["dbeta"], call["dy"].sum((0, 2)) / 2)


@pytest.mark.parametrize("unwanted", ["dgamma", "dbeta"])
def test_unwanted_gradient_is_zero_and_the_others_stay(unwanted):
    call = backward_call(forward_call((2, 6, 3), 3))
    expected = group_norm_swish_grad(**call) | {unwanted: np.zeros(6), f"{unwanted}.unwritten": True}
    np.testing.assert_equal(group_norm_swish_grad(**call | {f"{unwanted}_is_require": False}), expected)


def test_empty_batch_gives_empty_outputs():
    outputs = unmarked(group_norm_swish(**forward_call((0, 6, 3), 3)))
    assert {name: array.shape for name, array in outputs.items()} == {"y": (0, 6, 3), "mean": (0, 3), "rstd": (0, 3)}
