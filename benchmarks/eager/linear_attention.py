"""The Gated DeltaNet layer of Qwen3-Next: 16 key heads, 32 value heads, 128 features each."""

import torch
from torch.nn import functional

from benchmarks.eager import Case, normal

KEY_HEADS, HEADS, D, CHANNELS, CHUNK = 16, 32, 128, 8192, 64


def recurrent(query, key, value, beta, state, ssm_state_indices, g, scale_value, **_):
    """One token of each sequence."""
    query, key = (each.float().repeat_interleave(HEADS // KEY_HEADS, 1) for each in (query, key))
    memory = state[ssm_state_indices].float() * g.exp()[..., None, None]
    error = value.float()[..., None] - memory @ key[..., None]
    memory += (beta.float()[..., None, None] * error) * key[..., None, :]
    new_state = state.clone()
    new_state[ssm_state_indices] = memory.bfloat16()
    return {"out": ((memory @ query[..., None])[..., 0] * scale_value).bfloat16(), "state": new_state}


def chunked(query, key, value, beta, initial_state, g, scale_value, **_):
    """One sequence."""
    query, key = (each.repeat_interleave(HEADS // KEY_HEADS, 1) for each in (query, key))
    chunks = (
        each.float().transpose(0, 1).split(CHUNK, 1) for each in (query, key, value, beta[..., None], g[..., None])
    )
    memory, outs = initial_state[0].float(), []
    for q, k, v, b, gate in zip(*chunks, strict=True):
        so_far = gate.cumsum(1)
        from_start, between = so_far.exp(), (so_far - so_far.mT).tril().exp().tril()
        wanted = b * (v - from_start * (k @ memory.mT))
        writes = torch.linalg.solve_triangular(b * between * (k @ k.mT), wanted, upper=False, unitriangular=True)
        outs.append(from_start * (q @ memory.mT) + (between * (q @ k.mT)) @ writes)
        memory = memory * from_start[:, -1:] + writes.mT @ (k * between[:, -1, :, None])
    return {
        "out": (torch.cat(outs, 1).transpose(0, 1) * scale_value).bfloat16(),
        "final_state": memory[None].bfloat16(),
    }


def convolution(x, weight, conv_states, **_):
    """A prefill from nothing."""
    padded = functional.pad(x.float().mT, (len(weight) - 1, 0))
    y = functional.silu(functional.conv1d(padded, weight.float().T[:, None], groups=CHANNELS))
    return {"y": y.mT.bfloat16().contiguous(), "conv_states": x[:, 1 - len(weight) :].clone()}


def vllm_convolution(x, weight, convStates, **_):
    y, states = convolution(x, weight, convStates).values()
    return {"y": y, "convStates": states}


def cases():
    def brain(*shape):
        return normal(*shape, dtype=torch.bfloat16)

    def tokens(count):
        query, key = functional.normalize(torch.randn(2, count, KEY_HEADS, D), dim=-1).bfloat16()
        gates = {"beta": torch.rand(count, HEADS).bfloat16(), "g": -torch.rand(count, HEADS) / 4}
        return {"query": query, "key": key, "value": brain(count, HEADS, D), "scale_value": D**-0.5} | gates

    where = {"actual_seq_lengths": torch.ones(16).int(), "ssm_state_indices": torch.randperm(32)[:16].int()}
    call = tokens(16) | where | {"state": brain(32, HEADS, D, D)}
    yield Case("RecurrentGatedDeltaRule", "16 sequences", call, recurrent)
    call = tokens(1024) | {"actual_seq_lengths": torch.tensor([1024]).int(), "initial_state": brain(1, HEADS, D, D)}
    yield Case("ChunkGatedDeltaRule", "1024 tokens", call, chunked)
    call = {"x": brain(2, 512, CHANNELS), "weight": brain(4, CHANNELS), "conv_states": brain(2, 3, CHANNELS)}
    yield Case("CausalConv1d", f"2x512x{CHANNELS}", call, convolution)
    call = {"x": call["x"], "weight": call["weight"], "convStates": call["conv_states"], "activationMode": 1}
    yield Case("VllmCausalConv1d", f"2x512x{CHANNELS}", call, vllm_convolution)
