import numpy as np

from tests.kernels.chip import approximately, sigmoid, simulates, through, tiled_sum, wide, without_tail


def rstd_of(rows, epsilon, how, dtype):
    width = rows.shape[-1] - (how == "divides by n - 1")
    squares = through(rows * rows, np.float16) if how == "squares in float16" else rows * rows
    total = tiled_sum(squares, dtype=dtype if how == "sums in 16 bits" else np.float32, drops_tail=how == "sum's tail")
    epsilon = np.float32({"epsilon times 10": 10 * epsilon, "no epsilon": 0}.get(how, epsilon))
    if how == "epsilon outside the root":
        return 1 / (np.sqrt(total / width) + epsilon)
    rstd = approximately(1 / np.sqrt(total / np.float32(width) + epsilon))
    return np.broadcast_to(rstd[:1], rstd.shape) if how == "first row's statistics" else rstd


def statistics_shape(x, axes):
    return x.shape[: x.ndim - axes] + (1,) * axes


@simulates(
    "RmsNorm",
    "x=48x4100:bf16 gamma=4100:bf16",
    right=("plain", "rounds before gamma"),
    wrong=(
        *("epsilon times 10", "no epsilon", "epsilon outside the root", "sum's tail", "sums in 16 bits"),
        *("squares in float16", "first row's statistics", "tail unwritten", "last row unwritten", "1 + gamma"),
        "overwrites x",
    ),
)
def rms_norm(x, gamma, epsilon, how):
    rows, weights = wide(x).reshape(-1, gamma.size), wide(gamma).ravel()
    rstd = rstd_of(rows, epsilon, how, x.dtype)
    y = through(rows * rstd, x.dtype) if how == "rounds before gamma" else rows * rstd
    y = y * (weights + (how == "1 + gamma"))
    y = without_tail(y) if how == "tail unwritten" else without_tail(y, 0, 1) if how == "last row unwritten" else y
    y = y.astype(x.dtype).reshape(x.shape)
    if how == "overwrites x":
        x[...] = y
    return y, rstd.reshape(statistics_shape(x, gamma.ndim))


@simulates(
    "AddRmsNorm",
    "x1=64x48:bf16 x2=64x48:bf16 gamma=48:bf16",
    right=("plain", "rounds the sum"),
    wrong=("normalises x1", "epsilon times 10", "divides by n - 1", "residual is x1"),
)
def add_rms_norm(x1, x2, gamma, epsilon, how):
    total = wide(x1) + wide(x2)
    rows = {"rounds the sum": through(total, x1.dtype), "normalises x1": wide(x1)}.get(how, total)
    rows = rows.reshape(-1, gamma.size)
    rstd = rstd_of(rows, epsilon, how, x1.dtype)
    y = (through(rows * rstd, x1.dtype) * wide(gamma).ravel()).astype(x1.dtype).reshape(x1.shape)
    residual = x1 if how == "residual is x1" else total.astype(x1.dtype)
    return y, rstd.reshape(statistics_shape(x1, gamma.ndim)), residual


@simulates(
    "LayerNormV4",
    "x=40x1030:f16 normalized_shape=[1030] gamma=1030:f16 beta=1030:f16",
    right=("plain", "one pass"),
    wrong=("keeps the mean", "divides by n - 1", "epsilon times 10", "no beta", "sum's tail"),
)
def layer_norm(x, normalized_shape, gamma, beta, epsilon, how):
    axes = normalized_shape.size
    rows = wide(x).reshape(-1, int(np.prod(x.shape[-axes:])))
    mean = tiled_sum(rows) / np.float32(rows.shape[1])
    centred = rows if how == "keeps the mean" else rows - mean
    rstd = rstd_of(centred, epsilon, how, x.dtype)
    if how == "one pass" and rows.shape[1] > 16:
        rstd = 1 / np.sqrt(tiled_sum(rows * rows) / np.float32(rows.shape[1]) - mean * mean + np.float32(epsilon))
    y = centred * rstd * (1 if gamma is None else wide(gamma).ravel())
    y += 0 if beta is None or how == "no beta" else wide(beta).ravel()
    shape = statistics_shape(x, axes)
    return y.astype(x.dtype).reshape(x.shape), mean.reshape(shape), rstd.reshape(shape)


@simulates(
    "RmsNormGrad",
    "dy=200x1030:bf16 x=200x1030:bf16 rstd=200x1:f32 gamma=1030:bf16",
    wrong=("no projection", "last row left out of dgamma", "dgamma in 16 bits", "no gamma"),
)
def rms_norm_grad(dy, x, rstd, gamma, how):
    upstream, rstd = wide(dy).reshape(-1, gamma.size), rstd.reshape(-1, 1)
    normed = wide(x).reshape(upstream.shape) * rstd
    weighted = upstream * (1 if how == "no gamma" else wide(gamma).ravel())
    projection = tiled_sum(weighted * normed) / np.float32(gamma.size) * (how != "no projection")
    terms = (upstream * normed)[: -1 if how == "last row left out of dgamma" else None]
    dgamma = tiled_sum(terms, 0, x.dtype if how == "dgamma in 16 bits" else np.float32)
    return ((weighted - normed * projection) * rstd).astype(x.dtype).reshape(x.shape), dgamma.reshape(gamma.shape)


@simulates(
    "GroupNormSwish",
    "x=2x64x17x17:f16 gamma=64:f16 beta=64:f16 num_groups=8",
    wrong=("gamma by group", "no swish", "sum's tail", "no epsilon"),
)
def group_norm_swish(x, gamma, beta, num_groups, eps, activate_swish, swish_scale, how):
    groups = wide(x).reshape(len(x), num_groups, -1)
    mean = tiled_sum(groups) / np.float32(groups.shape[-1])
    rstd = rstd_of(groups - mean, eps, how, x.dtype)
    weights = np.repeat(gamma[:num_groups], len(gamma) // num_groups) if how == "gamma by group" else gamma
    y = ((groups - mean) * rstd).reshape(*x.shape[:2], -1) * wide(weights)[:, None] + wide(beta)[:, None]
    if activate_swish and how != "no swish":
        y *= sigmoid(y * np.float32(swish_scale))
    return y.astype(x.dtype).reshape(x.shape), mean[..., 0].astype(gamma.dtype), rstd[..., 0].astype(gamma.dtype)
