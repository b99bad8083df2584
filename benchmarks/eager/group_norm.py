"""GroupNormSwish at the sizes of Stable Diffusion's U-Net."""

import torch

from benchmarks.eager import Case, normal


def normalised(x, mean, rstd):
    return ((x.float().view(*mean.shape, -1) - mean[..., None]) * rstd[..., None]).view(x.shape)


def forward(x, gamma, beta, num_groups):
    groups = x.float().view(len(x), num_groups, -1)
    mean = groups.mean(-1, keepdim=True)
    centred = groups - mean
    rstd = (centred.square().mean(-1, keepdim=True) + 1e-5).rsqrt()
    z = (centred * rstd).view(x.shape) * gamma.float()[:, None, None] + beta.float()[:, None, None]
    return {"y": (z * z.sigmoid()).half(), "mean": mean[..., 0].half(), "rstd": rstd[..., 0].half()}


def backward(dy, mean, rstd, x, gamma, beta, num_groups):
    xhat, gamma = normalised(x, mean.float(), rstd.float()), gamma.float()[:, None, None]
    z = xhat * gamma + beta.float()[:, None, None]
    p = z.sigmoid()
    dz = dy.float() * p * (1 + z * (1 - p))
    g, groups = (dz * gamma).view(len(x), num_groups, -1), xhat.view(len(x), num_groups, -1)
    dx = rstd.float()[..., None] * (g - g.mean(-1, keepdim=True) - groups * (g * groups).mean(-1, keepdim=True))
    return {
        "dx": dx.view(x.shape).half(),
        "dgamma": (dz * xhat).sum((0, 2, 3)).half(),
        "dbeta": dz.sum((0, 2, 3)).half(),
    }


def cases():
    call = {"x": normal(4, 320, 64, 64), "gamma": normal(320), "beta": normal(320), "num_groups": 32}
    yield Case("GroupNormSwish", "4x320x64x64", call, forward)
    saved = {"dy": normal(4, 320, 64, 64), "mean": normal(4, 32, scale=0.01), "rstd": torch.ones(4, 32).half()}
    yield Case("GroupNormSwishGrad", "4x320x64x64", call | saved, backward)
