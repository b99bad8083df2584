"""The plain operators, the activations, the quantisers, rotary embedding and mHC."""

import numpy as np

from opcheck.tensors.arrays import numpy_dtype
from tests.kernels.chip import exp, sigmoid, simulates, through, tiled_product, tiled_sum, to_int8, wide, without_tail


@simulates(
    "SoftmaxV2",
    "x=24x4100:bf16",
    pins="x=bf16 axes=[-1]",
    right=("plain", "times the reciprocal"),
    wrong=("zeros", "no maximum", "sum's tail", "base 2", "padding counts"),
)
def softmax(x, how):
    shifted = wide(x) - (0 if how == "no maximum" else wide(x).max(-1, keepdims=True))
    weights = np.exp2(shifted) if how == "base 2" else exp(shifted)
    total = tiled_sum(weights, drops_tail=how == "sum's tail")
    if how == "padding counts":
        total += (-x.shape[-1] % 64) * np.exp(-wide(x).max(-1, keepdims=True))
    return ((weights * (1 / total) if how == "times the reciprocal" else weights / total) * (how != "zeros")).astype(
        x.dtype
    )


@simulates("ReduceSum", "x=40x4100:f16 axes=[1] keep_dims=true", pins=None, wrong=("sum's tail", "last element"))
def reduce_sum(x, how):
    terms = wide(x)[:, : -1 if how == "last element" else None]
    return tiled_sum(terms, drops_tail=how == "sum's tail").astype(x.dtype)


@simulates("Add", "x1=33x130:bf16 x2=130:bf16", pins="x1=bf16 x2=bf16", wrong=("tail unwritten", "float32 result"))
def add(x1, x2, how):
    y = np.asarray(wide(x1) + wide(x2))
    y = without_tail(y.ravel()).reshape(y.shape) if how == "tail unwritten" else y
    return y if how == "float32 result" else y.astype(x1.dtype)


@simulates("Cast", "x=33x130:f32 dst_type=int32", pins=None, wrong=("to nearest", "floor"))
def cast(x, dst_type, how):
    return {"to nearest": np.rint, "floor": np.floor}.get(how, np.trunc)(x).astype(numpy_dtype(dst_type))


@simulates(
    "SwiGlu",
    "x=40x2060:bf16",
    right=("plain", "rounds the gate"),
    wrong=("halves swapped", "GELU's factor", "pairs interleaved", "tail unwritten"),
)
def swiglu(x, dim, how):
    gate, up = np.split(wide(x), 2, dim)[:: -1 if how == "halves swapped" else 1]
    if how == "pairs interleaved":
        gate, up = (wide(x).take(range(start, x.shape[dim], 2), dim) for start in (0, 1))
    gate = gate * sigmoid(gate * np.float32(1.702 if how == "GELU's factor" else 1))
    y = (through(gate, x.dtype) if how == "rounds the gate" else gate) * up
    return (without_tail(y) if how == "tail unwritten" else y).astype(x.dtype)


@simulates("SwiGluGrad", "y_grad=40x520:f16 x=40x1040:f16", wrong=("sigmoid for the slope", "halves swapped"))
def swiglu_grad(y_grad, x, dim, how):
    gate, up = np.split(wide(x), 2, dim)
    opened = sigmoid(gate)
    slope = opened if how == "sigmoid for the slope" else opened + gate * opened * (1 - opened)
    halves = [wide(y_grad) * up * slope, wide(y_grad) * gate * opened]
    return np.concatenate(halves[:: -1 if how == "halves swapped" else 1], dim).astype(x.dtype)


def quantised_rows(z, how):
    peak = (z if how == "maximum without abs" else np.abs(z)).max(-1, keepdims=True)
    peak = np.ones_like(peak) if how == "constant scale" else peak
    scale = peak / np.float32(128 if how == "divides by 128" else 127)
    codes = z * (1 / scale) if how == "times the reciprocal" else z / scale
    return to_int8(through(codes, np.float16) if how == "by way of float16" else codes, how), scale[..., 0]


@simulates(
    "DynamicQuant",
    "x=48x1030:bf16 smooth_scales=1030:bf16",
    right=("plain", "times the reciprocal", "by way of float16"),
    wrong=("floor", "truncates", "constant scale", "maximum without abs", "divides by 128", "no smoothing"),
)
def dynamic_quant(x, smooth_scales, how):
    return quantised_rows(wide(x) * (1 if smooth_scales is None or how == "no smoothing" else wide(smooth_scales)), how)


@simulates(
    "AscendQuantV2",
    "x=48x1030:f16 scale=1030:f16 offset=1030:f16",
    right=("plain", "by way of float16"),
    wrong=("ceil", "truncates", "wraps", "offset before the scale"),
)
def static_quant(x, scale, offset, how):
    scale, offset = wide(scale), 0 if offset is None else wide(offset)
    codes = (wide(x) + offset) * scale if how == "offset before the scale" else wide(x) * scale + offset
    return to_int8(through(codes, np.float16) if how == "by way of float16" else codes, how)


@simulates(
    "DequantSwigluQuant",
    "x=40x1024:i32 weight_scale=1024:f32 activation_scale=40:f32 activate_left=true quant_mode=dynamic",
    pins=None,
    right=("plain", "by way of float16"),
    wrong=("activates the right", "first token's scale", "truncates"),
)
def dequant_swiglu_quant(x, weight_scale, activation_scale, how):
    plain = wide(x) * weight_scale * activation_scale[: 1 if how == "first token's scale" else None, None]
    gate, up = np.split(plain, 2, -1)[:: -1 if how == "activates the right" else 1]
    return quantised_rows(gate * sigmoid(gate) * up, how)


@simulates(
    "RotaryPositionEmbedding",
    "x=2x33x4x128:bf16 cos=1x33x1x128:bf16 sin=1x33x1x128:bf16",
    right=("plain", "products in 16 bits"),
    wrong=("turns backwards", "pairs interleaved", "first position's angle"),
)
def rotary(x, cos, sin, how):
    first, second = np.split(wide(x), 2, -1)
    turned = np.concatenate([-second, first], -1) * (-1 if how == "turns backwards" else 1)
    if how == "pairs interleaved":
        turned = np.stack([-wide(x)[..., 1::2], wide(x)[..., ::2]], -1).reshape(x.shape)
    cos, sin = (each.reshape(-1, each.shape[-1])[0] if how == "first position's angle" else each for each in (cos, sin))
    products = (wide(x) * wide(cos), turned * wide(sin))
    return sum(through(each, x.dtype) if how == "products in 16 bits" else each for each in products).astype(x.dtype)


@simulates(
    "MhcPre",
    "x=40x4x256:bf16 phi=24x1024:f32 alpha=3:f32 bias=24:f32 --soc ascend950",
    pins=None,
    wrong=("post not doubled", "one alpha", "norm of one stream"),
)
def mhc_pre(x, phi, alpha, bias, norm_eps, hc_eps, how):
    tokens, streams, width = x.shape
    flat = wide(x).reshape(tokens, -1)
    counted = flat[:, :width] if how == "norm of one stream" else flat
    rstd = 1 / np.sqrt(tiled_sum(counted * counted) / np.float32(counted.shape[1]) + np.float32(norm_eps))
    alphas = alpha[0] if how == "one alpha" else alpha.repeat([streams, streams, streams**2])
    pre, post, res = np.split(tiled_product(flat, phi.T) * rstd * alphas + bias, [streams, 2 * streams], -1)
    hin = ((sigmoid(pre) + np.float32(hc_eps))[..., None] * wide(x)).sum(1).astype(x.dtype)
    return hin, sigmoid(post) * (1 if how == "post not doubled" else 2), res.reshape(tokens, streams, streams)
