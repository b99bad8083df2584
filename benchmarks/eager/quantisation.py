"""The quantisers on a prefill's activations."""

import torch

from benchmarks.eager import Case, normal


def to_int8(z):
    return z.round().clamp(-128, 127).to(torch.int8)


def by_row(z):
    scale = z.abs().amax(-1) / 127
    return {"y": to_int8(z / scale[:, None]), "scale": scale}


def dynamic(x, smooth_scales):
    return by_row(x.float() * smooth_scales.float())


def static(x, scale, offset):
    return {"y": to_int8(x.float() * scale.float() + offset.float())}


def cases():
    x = normal(2048, 4096)
    yield Case("DynamicQuant", "2048x4096", {"x": x, "smooth_scales": normal(4096)}, dynamic)
    yield Case("AscendQuantV2", "2048x4096", {"x": x, "scale": normal(4096, scale=20), "offset": normal(4096)}, static)
