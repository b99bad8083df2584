"""The quantised and grouped matmuls of a decoder layer. Both sides multiply in float32."""

import torch

from benchmarks.eager import Case, normal

M, K, N, E, GROUP = 512, 2048, 1536, 8, 128


def w8a8(x1, x2, scale, pertoken_scale, dtype):
    return {"y": (x1.float() @ x2.float() * scale * pertoken_scale[:, None]).half()}


def w8a16(x, weight, antiquant_scale, antiquant_offset, antiquant_group_size):
    groups = weight.float().view(-1, antiquant_group_size, N)
    plain = (groups + antiquant_offset.float()[:, None]) * antiquant_scale.float()[:, None]
    return {"y": (x.float() @ plain.view(K, N)).half()}


def experts(x, weight, group_list, **_):
    rows = x[0].float().split(group_list.tolist())
    return {"y": torch.cat([part @ matrix.float() for part, matrix in zip(rows, weight[0], strict=True)]).half()[None]}


def cases():
    def int8(*shape):
        return torch.randint(-128, 128, shape, dtype=torch.int8)

    sizes = f"{M}x{K}x{N}"
    scales = {"scale": torch.rand(N) / 1000, "pertoken_scale": torch.rand(M), "dtype": "float16"}
    yield Case("QuantBatchMatmulV3", sizes, {"x1": int8(M, K), "x2": int8(K, N)} | scales, w8a8)
    call = {"x": normal(M, K), "weight": int8(K, N), "antiquant_group_size": GROUP}
    call |= {"antiquant_scale": normal(K // GROUP, N, scale=0.01), "antiquant_offset": normal(K // GROUP, N)}
    yield Case("WeightQuantBatchMatmulV2", sizes, call, w8a16)
    call = {"x": [normal(E * M // 2, K)], "weight": [normal(E, K, N // 2)], "group_list": torch.full((E,), M // 2)}
    call |= {"split_item": 3, "group_type": 0, "group_list_type": 1}
    yield Case("GroupedMatmul", f"{E} experts of {M // 2}x{K}x{N // 2}", call, experts)
    yield Case(
        "npu_transpose_batchmatmul",
        "128x64x512x128",
        {"input": normal(128, 64, 512), "weight": normal(128, 512, 128, scale=0.05)},
        lambda input, weight: {"y": (input.float() @ weight.float()).transpose(0, 1).contiguous().half()},
    )
