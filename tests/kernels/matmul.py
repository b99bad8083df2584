import numpy as np

from opcheck.tensors.arrays import numpy_dtype
from tests.kernels.chip import simulates, through, tiled_product, wide, without_tail


@simulates(
    "MatMulV3",
    "x1=33x4100:bf16 x2=4100x130:bf16 bias=130:f32",
    pins="x1=bf16",
    right=("plain", "split K"),
    wrong=("sums in 16 bits", "K's tail", "no bias", "bias twice", "last columns unwritten"),
)
def matmul(x1, x2, bias, how):
    a, b = wide(x1), wide(x2)
    y = tiled_product(a, b, x1.dtype if how == "sums in 16 bits" else np.float32, drops_tail=how == "K's tail")
    if how == "split K":
        y = sum(a[:, part::4] @ b[part::4] for part in range(4))
    if bias is not None:
        y = y + wide(bias) * {"no bias": 0, "bias twice": 2}.get(how, 1)
    return (without_tail(y) if how == "last columns unwritten" else y).astype(x1.dtype)


@simulates("MatMulV3", "x1=40x2050:f16 x2=2050x1:f16", pins=None, wrong=("K's tail", "sums in 16 bits"))
def matrix_times_vector(x1, x2, how):
    return matmul(x1, x2, None, how)


@simulates(
    "QuantBatchMatmulV3",
    "x1=40x1030:i8 x2=1030x96:i8 scale=96:f32 pertoken_scale=40:f32 bias=96:i32 dtype=bf16",
    pins=None,
    right=("plain", "scales joined"),
    wrong=("first token's scale", "bias after the scales", "K's tail", "scales twice"),
)
def quant_matmul(x1, x2, scale, pertoken_scale, bias, dtype, how):
    sums = tiled_product(wide(x1), wide(x2), drops_tail=how == "K's tail")
    by_token = pertoken_scale[: 1 if how == "first token's scale" else None, None]
    if how == "bias after the scales":
        return (sums * scale * by_token + wide(bias)).astype(numpy_dtype(dtype))
    sums += wide(bias)
    y = sums * (scale * by_token) if how == "scales joined" else sums * scale * by_token
    return (y * scale if how == "scales twice" else y).astype(numpy_dtype(dtype))


@simulates(
    "WeightQuantBatchMatmulV2",
    "x=16x1024:f16 weight=1024x256:i8 antiquant_scale=8x256:f16 antiquant_offset=8x256:f16 antiquant_group_size=128",
    pins=None,
    right=("plain", "weight in 16 bits"),
    wrong=("offset subtracted", "offset after the scale", "first group's scales"),
)
def weight_quant_matmul(x, weight, antiquant_scale, antiquant_offset, antiquant_group_size, how):
    scale, offset = (wide(each).repeat(antiquant_group_size, 0) for each in (antiquant_scale, antiquant_offset))
    scale = scale[:1] if how == "first group's scales" else scale
    plain = (wide(weight) + (-offset if how == "offset subtracted" else offset)) * scale
    if how == "weight in 16 bits":
        plain = through(through(wide(weight) + offset, x.dtype) * scale, x.dtype)
    return tiled_product(wide(x), wide(weight) * scale + offset if how == "offset after the scale" else plain).astype(
        x.dtype
    )


@simulates(
    "GroupedMatmul",
    "x=100x520:f16 weight=4x520x72:f16 group_list=[30,30,71,96] group_type=0 split_item=3",
    pins=None,
    wrong=("boundary off by one", "empty group takes a weight", "K's tail"),
)
def grouped_matmul(x, weight, group_list, how):
    y = np.full((len(x[0]), weight[0].shape[-1]), np.nan, x[0].dtype)  # the rows past the last group stay so
    ends = [*group_list[:-1] + (how == "boundary off by one"), group_list[-1]]
    groups = list(zip([0, *ends], ends, strict=False))
    groups = [(start, end) for start, end in groups if start < end or how != "empty group takes a weight"]
    for (start, end), matrix in zip(groups, weight[0], strict=False):
        y[start:end] = tiled_product(wide(x[0][start:end]), wide(matrix), drops_tail=how == "K's tail")
    return y


@simulates(
    "BatchMatMulReduceScatterAlltoAll",
    "x=2x32x264:f16 weight=2x264x48:f16 group_ep=ep group_tp=tp ep_world_size=2 tp_world_size=2 "
    "y_shard_type=1 --soc A3",
    pins=None,
    right=("plain", "parts sent in 16 bits"),
    wrong=("one rank's part", "shards swapped"),
)
def reduce_scatter(x, weight, how):
    parts = np.stack([wide(a) @ wide(b) for a, b in zip(x, weight, strict=True)]).reshape(2, 2, 2, 2, 2, 8, -1)
    parts = parts if how == "plain" else through(parts, x[0].dtype)
    total = parts[:, 0] if how == "one rank's part" else parts.sum(1)  # [ep, expert, to ep, to tp, rows, columns]
    shards = (1, 0) if how == "shards swapped" else (0, 1)
    return [total[:, :, ep, tp].reshape(4, 8, -1).astype(x[0].dtype) for ep in range(2) for tp in shards]
