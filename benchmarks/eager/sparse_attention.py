"""DeepSeek-V3.2's indexer and sparse attention: four sequences of 8192 cached tokens, with two queries each."""

import torch

from benchmarks.eager import Case, normal

B, S, KEYS, BLOCK, CHOSEN = 4, 2, 8192, 128, 2048
BLOCKS = B * KEYS // BLOCK
HIDDEN = ~torch.ones(S, KEYS, dtype=torch.bool).tril(KEYS - S)


def indexer(query, key, weights, block_table, query_dequant_scale=None, key_dequant_scale=None, **_):
    keys = key[block_table].view(B, KEYS, 128).float()
    products = (query.view(B, -1, 128).float() @ keys.mT).relu_().view(B, S, 64, KEYS)
    weights = weights.float() if query_dequant_scale is None else weights.float() * query_dequant_scale.float()
    scores = (weights[:, :, None] @ products)[:, :, 0]
    if key_dequant_scale is not None:
        scores *= key_dequant_scale[block_table].view(B, 1, KEYS).float()
    best = scores.masked_fill_(HIDDEN, -torch.inf).sort(descending=True, stable=True).indices[..., :CHOSEN]
    return {"sparse_indices": best[:, :, None].int()}


def gathered(cache, sparse_indices, block_table):
    positions = sparse_indices.view(B, -1).long()
    return cache[block_table.gather(1, positions // BLOCK), positions % BLOCK].view(B, S, CHOSEN, -1)


def attend(queries, keys, scale):
    return {"attention_out": ((queries.float() @ keys.mT * scale).softmax(-1) @ keys[..., :512]).bfloat16()}


def attention(query, key, sparse_indices, block_table, query_rope, key_rope, scale_value, **_):
    keys = torch.cat([gathered(each, sparse_indices, block_table) for each in (key, key_rope)], -1)
    return attend(torch.cat([query, query_rope], -1), keys.float(), scale_value)


def quantised_attention(query, key, sparse_indices, block_table, scale_value, **_):
    entries = gathered(key, sparse_indices, block_table)
    latent = entries[..., :512].unflatten(-1, (4, 128)) * entries[..., 640:].view(torch.float32)[..., None]
    keys = torch.cat([latent.flatten(-2).bfloat16(), entries[..., 512:640].view(torch.bfloat16)], -1).float()
    return attend(query, keys, scale_value)


def cases():
    def whole(*shape, most=3, dtype=torch.int8):
        return torch.randint(-most, most + 1, shape).to(dtype)

    def brain(*shape):
        return normal(*shape, dtype=torch.bfloat16)

    sizes = f"{B}x{S} queries, {CHOSEN} of {KEYS} keys"
    table, lengths = torch.randperm(BLOCKS).view(B, -1).int(), torch.full((B,), KEYS).int()

    # Small whole numbers make the scores exact, so that both sides rank them alike.
    query, key = whole(B, S, 64, 128), whole(BLOCKS, BLOCK, 1, 128)
    paged = {"block_table": table, "actual_seq_lengths_key": lengths, "layout_key": "PA_BSND"}
    paged["weights"] = whole(B, S, 64, dtype=torch.float16)
    yield Case("LightningIndexer", sizes, paged | {"query": query.half(), "key": key.half()}, indexer)
    scales = {"query_dequant_scale": torch.ones(B, S, 64).half(), "key_dequant_scale": 2 ** key[..., 0].half()}
    yield Case("QuantLightningIndexer", sizes, paged | scales | {"query": query, "key": key}, indexer)

    paged = {"block_table": table, "actual_seq_lengths_kv": lengths, "layout_kv": "PA_BSND", "attention_mode": 2}
    paged |= {"sparse_indices": torch.rand(B, S, 1, KEYS - S).argsort()[..., :CHOSEN].int(), "scale_value": 0.04}
    latent, rotary = brain(BLOCKS, BLOCK, 1, 512), brain(BLOCKS, BLOCK, 1, 64)
    call = {"query": brain(B, S, 128, 512), "query_rope": brain(B, S, 128, 64), "key_rope": rotary}
    yield Case("SparseFlashAttention", sizes, paged | call | {"key": latent, "value": latent}, attention)
    parts = whole(BLOCKS, BLOCK, 1, 512, most=127), rotary, torch.rand(BLOCKS, BLOCK, 1, 4) / 64
    cache = torch.cat([part.view(torch.int8) for part in parts], -1)
    call = {"query": brain(B, S, 128, 576), "key": cache, "value": cache, "key_quant_mode": 2, "value_quant_mode": 2}
    yield Case("KvQuantSparseFlashAttention", sizes, paged | call, quantised_attention)
