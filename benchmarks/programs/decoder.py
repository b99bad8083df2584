"""A decoder in plain PyTorch, so that one program runs on the CPU, on the npu and on fake tensors.

`decoder.py train DEVICE` prints a training step's seconds. `decoder.py large DEVICE` runs 61 layers of DeepSeek's size.
"""

import sys
import time
from contextlib import nullcontext

import torch
from torch import nn
from torch.nn import functional


class Layer(nn.Module):
    def __init__(self, hidden: int, heads: int, inner: int, experts: int) -> None:
        super().__init__()
        self.heads, self.norms = heads, nn.ModuleList(nn.RMSNorm(hidden) for _ in range(2))
        self.qkv, self.out = nn.Linear(hidden, 3 * hidden, bias=False), nn.Linear(hidden, hidden, bias=False)
        self.up = nn.Parameter(torch.empty(experts, hidden, 2 * inner).normal_(std=0.02))
        self.down = nn.Parameter(torch.empty(experts, inner, hidden).normal_(std=0.02))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        query, key, value = self.qkv(self.norms[0](x)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        x = x + self.out(attended.transpose(1, 2).flatten(2))
        gate, up = torch.bmm(self.norms[1](x).view(len(self.up), -1, x.shape[-1]), self.up).chunk(2, -1)
        return x + torch.bmm(functional.silu(gate) * up, self.down).view_as(x)


def decoder(layers: int, vocabulary: int, hidden: int, *sizes: int) -> nn.Module:
    stack = (Layer(hidden, *sizes) for _ in range(layers))
    return nn.Sequential(nn.Embedding(vocabulary, hidden), *stack, nn.Linear(hidden, vocabulary, bias=False))


def train(device: str) -> None:
    model, text = decoder(2, 4096, 512, 8, 2048, 1).to(device), torch.randint(4096, (2, 512), device=device)
    optimizer, times = torch.optim.AdamW(model.parameters()), []
    for _ in range(5):
        start = time.perf_counter()
        functional.cross_entropy(model(text).flatten(0, 1), text.flatten()).backward()
        optimizer.step()
        optimizer.zero_grad()
        times.append(time.perf_counter() - start)
    print(min(times))


def large(device: str) -> None:
    """One rank of 16 holds 16 of the 256 experts. It does a prefill, and a step of decoding."""
    from torch._subclasses import FakeTensorMode

    torch.set_default_dtype(torch.bfloat16)
    with FakeTensorMode() if device == "fake" else nullcontext(), torch.no_grad():
        model = decoder(61, 129_280, 7168, 56, 2048, 16)
        model, device = (model, "cpu") if device == "fake" else (model.to(device), device)
        for shape in ((1, 4096), (16, 1)):
            model(torch.zeros(shape, dtype=torch.int64, device=device))


{"train": train, "large": large}[sys.argv[1]](sys.argv[2])
