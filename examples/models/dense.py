"""Trains a small decoder with torch_npu's fused norm, rotary embedding, attention and SwiGLU."""

import torch
import torch_npu
from torch import nn

VOCABULARY, HIDDEN, HEADS, TOKENS = 256, 128, 2, 64
HEAD_SIZE = HIDDEN // HEADS


class Norm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(HIDDEN))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch_npu.npu_rms_norm(x, self.weight)[0]


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.before_attention, self.before_mlp = Norm(), Norm()
        self.qkv, self.out = nn.Linear(HIDDEN, 3 * HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.up, self.down = nn.Linear(HIDDEN, 4 * HIDDEN), nn.Linear(2 * HIDDEN, HIDDEN)
        angles = torch.outer(torch.arange(TOKENS), 1e4 ** -torch.linspace(0, 1, HEAD_SIZE // 2)).repeat(1, 2)
        self.register_buffer("cos", angles.cos()[None, :, None])
        self.register_buffer("sin", angles.sin()[None, :, None])
        self.register_buffer("future", torch.ones(TOKENS, TOKENS, dtype=torch.bool).triu(1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        query, key, value = self.qkv(self.before_attention(x)).unflatten(-1, (3, HEADS, HEAD_SIZE)).unbind(2)
        query, key = (torch_npu.npu_rotary_mul(each, self.cos, self.sin) for each in (query, key))
        attended = torch_npu.npu_fusion_attention(
            query, key, value, HEADS, "BSND", atten_mask=self.future, scale=HEAD_SIZE**-0.5, keep_prob=0.9
        )[0]
        x = x + self.out(attended.flatten(2))
        return x + self.down(torch_npu.npu_swiglu(self.up(self.before_mlp(x))))


torch.manual_seed(0)
model = nn.Sequential(nn.Embedding(VOCABULARY, HIDDEN), Layer(), Layer(), Norm(), nn.Linear(HIDDEN, VOCABULARY))
model.to("npu", torch.bfloat16)
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
text = torch.randint(VOCABULARY, (4, TOKENS + 1), device="npu")
for step in range(5):
    loss = nn.functional.cross_entropy(model(text[:, :-1]).flatten(0, 1).float(), text[:, 1:].flatten())
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(f"step {step}: loss {loss.item():.2f}")
