import numpy as np

from opcheck.reference.matmul.linear_backward import linear_backward
from tests.reference.gradients import assert_gradients


def test_gradients_match_finite_differences():
    grad, x, weight = (np.random.default_rng(0).normal(size=shape) for shape in ((3, 5), (3, 4), (5, 4)))
    results = linear_backward(grad, x, weight)
    gradients = {"x": results["input_grad"], "weight": results["weight_grad"]}
    assert_gradients(lambda x, weight: {"y": x @ weight.T}, {"x": x, "weight": weight}, {"y": grad}, gradients)
