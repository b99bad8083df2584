"""A decode step, ported from CUDA in a hurry. It has three mistakes."""

import torch
import torch_npu

BATCH, HEADS, KV_HEADS, HEAD_SIZE, CACHED = 2, 32, 8, 128, 512


def random(*shape: int) -> torch.Tensor:
    return torch.randn(shape, dtype=torch.float16, device="npu")


x, gamma = random(BATCH, 1, HEADS * HEAD_SIZE), random(HEADS * HEAD_SIZE)
k, v = (random(BATCH, KV_HEADS, CACHED, HEAD_SIZE) for _ in range(2))
turns = torch.polar(torch.ones(CACHED, HEAD_SIZE // 2), torch.rand(CACHED, HEAD_SIZE // 2)).npu()
positions = torch.tensor([17, 300], device="npu")

x, _ = torch_npu.npu_rms_norm(x, gamma.bfloat16())
pairs = torch.view_as_complex(x.float().view(BATCH, HEADS, 1, -1, 2))
turn = turns[positions]
q = torch.view_as_real(pairs * turn[:, None, None]).flatten(-2).half()
out, _ = torch_npu.npu_fused_infer_attention_score(q, k, v, num_heads=HEADS, input_layout="BNSD")
print(tuple(out.shape))
