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


def by_block(x, dst_type):
    blocks = by_row(x.float().unflatten(-1, (-1, 128)).flatten(0, 1))
    return {"y": blocks["y"].view(x.shape), "scale": blocks["scale"].view(len(x), -1)}


def mxfp8(input, dst_type):
    blocks = input.float().unflatten(-1, (-1, 32))
    exponent = blocks.abs().amax(-1, keepdim=True).log2().floor() - 8
    y = (blocks / exponent.exp2()).clamp(-448, 448).to(dst_type)
    return {"y": y.view(input.shape), "mxscale": (exponent + 127).to(torch.uint8).view(len(input), -1, 2)}


def cases():
    x = normal(2048, 4096)
    yield Case("DynamicQuant", "2048x4096", {"x": x, "smooth_scales": normal(4096)}, dynamic)
    yield Case("AscendQuantV2", "2048x4096", {"x": x, "scale": normal(4096, scale=20), "offset": normal(4096)}, static)
    yield Case("DynamicBlockQuant", "2048x4096", {"x": x, "dst_type": "int8"}, by_block)
    yield Case("npu_dynamic_mx_quant", "2048x4096, float8", {"input": x, "dst_type": torch.float8_e4m3fn}, mxfp8)
