"""SwiGLU at the sizes of a dense model's feed-forward layer, and of an MoE model's experts."""

import torch
from torch.nn.functional import silu

from benchmarks.eager import Case, normal
from benchmarks.eager.quantisation import by_row


def forward(x):
    gate, value = x.float().chunk(2, -1)
    return {"y": (silu(gate) * value).half()}


def backward(y_grad, x):
    (gate, value), dy = x.float().chunk(2, -1), y_grad.float()
    p = gate.sigmoid()
    return {"x_grad": torch.cat([dy * value * p * (1 + gate * (1 - p)), dy * gate * p], -1).half()}


def quantised(x, weight_scale, activation_scale, group_index, quant_mode):
    z = x.float() * weight_scale.repeat_interleave(group_index, 0) * activation_scale[:, None]
    value, gate = z.chunk(2, -1)
    return by_row(silu(gate) * value)


def clamped_glu(gate, value):
    gate = gate.clamp(max=7)
    return gate * (1.702 * gate).sigmoid() * (value.clamp(-7, 7) + 1)


def clipped(x):
    x = x.float()
    return {"y": clamped_glu(x[:, ::2], x[:, 1::2]).half()}


def clamped_and_quantised(x, weight_scale, activation_scale, **_):
    value, gate = (x.float() * weight_scale * activation_scale[:, None]).chunk(2, -1)
    return by_row(clamped_glu(gate, value))


def cases():
    x = normal(2048, 6144)
    yield Case("SwiGlu", "2048x6144", {"x": x}, forward)
    yield Case("SwiGluGrad", "2048x6144", {"y_grad": normal(2048, 3072), "x": x}, backward)
    experts = {
        "x": torch.randint(-2000, 2000, (2048, 4096), dtype=torch.int32),
        "weight_scale": torch.rand(16, 4096) / 20,
        "activation_scale": torch.rand(2048) / 20 + 0.01,
        "group_index": torch.full([16], 128),
        "quant_mode": "dynamic",
    }
    yield Case("DequantSwigluQuant", "2048x4096, 16 experts", experts, quantised)
    yield Case("ClippedSwiglu", "2048x6144", {"x": x}, clipped)
    shared = experts | {"weight_scale": experts["weight_scale"][0], "group_index": None}
    clamps = {"swiglu_mode": 1, "clamp_limit": 7.0, "glu_alpha": 1.702, "glu_bias": 1.0}
    yield Case("VllmDequantSwigluQuant", "2048x4096, clamped", shared | clamps, clamped_and_quantised)
