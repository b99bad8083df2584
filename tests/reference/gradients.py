"""Finite differences, for testing a backward reference against its forward one."""

import numpy as np


def unmarked(results):
    """A reference's outputs, without the marks beside them."""
    return {name: value for name, value in results.items() if "." not in name}


def numeric_gradient(forward, inputs, name, upstream, step=1e-6):
    """The gradient of Σ upstream[k] · forward(**inputs)[k] with respect to `inputs[name]`, by central differences.

    `upstream` holds a gradient for each output that counts. It takes two forward calls an element, so keep inputs tiny.
    """
    point = np.asarray(inputs[name], np.float64)

    def loss(index, offset):
        moved = point.copy()
        moved[index] += offset
        outputs = forward(**{**inputs, name: moved})
        return sum(np.sum(outputs[output] * gradient) for output, gradient in upstream.items())

    slopes = [(loss(index, step) - loss(index, -step)) / (2 * step) for index in np.ndindex(point.shape)]
    return np.reshape(slopes, point.shape)


def assert_gradients(forward, inputs, upstream, gradients, tolerance=1e-6):
    """Holds `gradients`, a backward reference's results by the name of the forward input, to finite differences."""
    for name, gradient in gradients.items():
        expected = numeric_gradient(forward, inputs, name, upstream)
        assert expected.any(), f"the outputs do not depend on {name}, so its gradient is not tested"
        assert gradient.shape == expected.shape, name
        np.testing.assert_allclose(gradient, expected, rtol=tolerance, atol=tolerance, err_msg=name)
