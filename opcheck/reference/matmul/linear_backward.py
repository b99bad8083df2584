"""The gradients of a linear layer."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import FEW, Array, Outputs


def linear_backward(grad: Array, input: Array, weight: Array) -> Outputs:
    """For y = input · weightᵀ: input_grad = grad · weight, and weight_grad = gradᵀ · input."""
    outputs = {"input_grad": grad @ weight, "weight_grad": grad.T @ input}
    if weight.shape[1] < FEW:
        squares = np.square(grad)
        outputs["input_grad.scale"] = np.sqrt(squares @ np.square(weight))
        outputs["weight_grad.scale"] = np.sqrt(squares.T @ np.square(input))
    return outputs
