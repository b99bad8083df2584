"""MhcPre with four streams of width 2560. Its weights are float32, so both sides compute in float64."""

import torch

from benchmarks.eager import Case, normal

T, N, D, F, EPS = 512, 4, 2560, 24, 1e-6
PARTS = torch.tensor([0] * N + [1] * N + [2] * N * N)


def forward(x, phi, alpha, bias, gamma, out_flag):
    x = x.double()
    v = x.flatten(1)
    inv_rms = (v.square().mean(1) + EPS).rsqrt()
    h_mix = (v * gamma.double().flatten()) @ phi.double().T
    u = alpha.double()[PARTS] * h_mix * inv_rms[:, None] + bias.double()
    h_pre, h_post, h_res = u[:, :N].sigmoid() + EPS, 2 * u[:, N : 2 * N].sigmoid(), u[:, 2 * N :].view(T, N, N)
    weights = {"h_post": h_post, "h_res": h_res, "inv_rms": inv_rms, "h_mix": h_mix, "h_pre": h_pre}
    return {"hin": (h_pre[:, None] @ x)[:, 0].half()} | {name: tensor.float() for name, tensor in weights.items()}


def backward(**tensors):
    return wide_backward(**{name: tensor.double() for name, tensor in tensors.items()})


def wide_backward(x, phi, alpha, gamma, grad_h_in, grad_h_post, grad_h_res, inv_rms, h_mix, h_pre, h_post):
    v, gamma, inv_rms, p = x.flatten(1), gamma.flatten(), inv_rms[:, None], h_pre - EPS
    grad_pre = (x @ grad_h_in[..., None])[..., 0] * p * (1 - p)
    du = torch.cat([grad_pre, grad_h_post * h_post * (1 - h_post / 2), grad_h_res.flatten(1)], 1)
    dmix = alpha[PARTS] * du * inv_rms
    dv = dmix @ phi
    grad_v = dv * gamma - v * (inv_rms**2 * (dmix * h_mix).sum(1, keepdim=True) / (N * D))
    return {
        "grad_x": (grad_v.view(x.shape) + h_pre[..., None] * grad_h_in[:, None]).half(),
        "grad_phi": (dmix.T @ (v * gamma)).float(),
        "grad_alpha": torch.bincount(PARTS, (du * h_mix * inv_rms).sum(0)).float(),
        "grad_bias": du.sum(0).float(),
        "grad_gamma": (dv * v).sum(0).view(N, D).float(),
    }


def cases():
    def wide(*shape, scale=1.0):
        return normal(*shape, dtype=torch.float32, scale=scale)

    shared = {"x": normal(T, N, D), "phi": wide(F, N * D, scale=0.01), "alpha": wide(3), "gamma": wide(N, D)}
    call = shared | {"bias": wide(F), "out_flag": 1}
    yield Case("MhcPre", f"{T}x{N}x{D}", call, forward)
    saved = {name: tensor for name, tensor in forward(**call).items() if name not in ("hin", "h_res")}
    gradients = {"grad_h_in": normal(T, D), "grad_h_post": wide(T, N), "grad_h_res": wide(T, N, N)}
    yield Case("MhcPreBackward", f"{T}x{N}x{D}", shared | saved | gradients, backward)
