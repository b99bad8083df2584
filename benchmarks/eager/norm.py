"""The RMS and layer norms at the sizes of a dense model's prefill."""

import torch

from benchmarks.eager import Case, normal
from benchmarks.eager.quantisation import by_row


def normed(x, gamma):
    rstd = (x.square().mean(-1, keepdim=True) + 1e-6).rsqrt()
    return x * rstd * gamma.float(), rstd


def rms_norm(x, gamma):
    y, rstd = normed(x.float(), gamma)
    return {"y": y.half(), "rstd": rstd}


def rms_norm_grad(dy, x, rstd, gamma):
    xhat, dy = x.float() * rstd, dy.float()
    g = dy * gamma.float()
    return {"dx": (rstd * (g - xhat * (g * xhat).mean(-1, keepdim=True))).half(), "dgamma": (dy * xhat).sum(0)}


def add_rms_norm(x1, x2, gamma):
    x = x1.float() + x2.float()
    return rms_norm(x, gamma) | {"x": x.half()}


def add_rms_norm_quant(x1, x2, gamma, scales1):
    x = x1.float() + x2.float()
    return {"y1": (normed(x, gamma)[0] / scales1).round().clamp(-128, 127).to(torch.int8), "x": x.half()}


def gemma_rms_norm(x, gamma):
    return rms_norm(x, 1 + gamma.float())


def add_rms_norm_bias(x1, x2, gamma, beta):
    x = x1.float() + x2.float()
    y, rstd = normed(x, gamma)
    return {"y": (y + beta.float()).half(), "rstd": rstd, "x": x.half()}


def add_rms_norm_dynamic_quant(x1, x2, gamma):
    x = x1.float() + x2.float()
    quantised = by_row(normed(x, gamma)[0])
    return {"y1": quantised["y"], "scale1": quantised["scale"], "x": x.half()}


def layer_norm(x, normalized_shape, gamma, beta):
    mean = x.float().mean(-1, keepdim=True)
    centred = x.float() - mean
    rstd = (centred.square().mean(-1, keepdim=True) + 1e-5).rsqrt()
    return {"y": (centred * rstd * gamma.float() + beta.float()).half(), "mean": mean, "rstd": rstd}


def cases():
    x, other, gamma, sizes = normal(2048, 4096), normal(2048, 4096), normal(4096), "2048x4096"
    yield Case("RmsNorm", sizes, {"x": x, "gamma": gamma}, rms_norm)
    yield Case("RmsNormGrad", sizes, {"dy": other, "x": x, "rstd": torch.ones(2048, 1), "gamma": gamma}, rms_norm_grad)
    summed = {"x1": x, "x2": other, "gamma": gamma}
    yield Case("AddRmsNorm", sizes, summed, add_rms_norm)
    yield Case("AddRmsNormQuant", sizes, summed | {"scales1": torch.full([4096], 0.05)}, add_rms_norm_quant)
    yield Case("GemmaRmsNorm", sizes, {"x": x, "gamma": gamma}, gemma_rms_norm)
    yield Case("AddRmsNormBias", sizes, summed | {"beta": normal(4096)}, add_rms_norm_bias)
    yield Case("AddRmsNormDynamicQuant", sizes, summed, add_rms_norm_dynamic_quant)
    affine = {"normalized_shape": [4096], "gamma": gamma, "beta": normal(4096)}
    yield Case("LayerNormV4", sizes, {"x": x} | affine, layer_norm)
