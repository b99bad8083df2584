"""The cache operators at the sizes of Qwen3-32B and DeepSeek-V3. A reference leaves its inputs alone, so both copy."""

import torch

from benchmarks.eager import Case, normal
from benchmarks.eager.position import interleaved
from opcheck.execution.supply import Labelled
from opcheck.tensors.arrays import to_numpy

TOKENS, BLOCKS, BLOCK = 1024, 32, 128
HIDDEN, QUERY_LATENT, LATENT, ROTARY, HEADS, HEAD = 7168, 1536, 512, 64, 16, 128


def written(cache, slots, rows):
    result = cache.clone()
    result.flatten(0, 1)[slots] = rows.to(cache.dtype).view(len(slots), *cache.shape[2:])
    return result


def normalised(x, gamma):
    x = x.float()
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-5) * gamma.float()


def scatter(key, value, key_cache, value_cache, slot_mapping):
    return {
        "key_cache": written(key_cache, slot_mapping, key),
        "value_cache": written(value_cache, slot_mapping, value),
    }


def gather(key_cache, value_cache, block_tables, seq_lens, **_):
    def tokens(cache):
        return torch.cat([cache[row].flatten(0, 1)[:count] for row, count in zip(block_tables, seq_lens, strict=True)])

    return {"key": tokens(key_cache), "value": tokens(value_cache)}


def latent_write(kv, gamma, cos, sin, index, k_cache, ckv_cache, **_):
    c_kv, k_rope = normalised(kv[..., :LATENT], gamma).half(), interleaved(kv[..., LATENT:], cos, sin)["y"]
    caches = {"k_cache": written(k_cache, index, k_rope), "ckv_cache": written(ckv_cache, index, c_kv)}
    return caches | {"k_rope": k_rope, "c_kv": c_kv}


def prolog_case(tokens):
    def bf16(*shape, scale=1.0):
        return normal(*shape, dtype=torch.bfloat16, scale=scale)

    down, keys = bf16(HIDDEN, QUERY_LATENT, scale=0.01), bf16(HIDDEN, LATENT + ROTARY, scale=0.002)
    up = bf16(QUERY_LATENT, HEADS * (HEAD + ROTARY), scale=0.005)
    weights = {"weight_dq": down, "weight_uq_qr": up, "weight_dkv_kr": keys}
    call = {name: Labelled(to_numpy(weight), "NZ") for name, weight in weights.items()}
    call |= {"token_x": bf16(tokens, HIDDEN), "weight_uk": bf16(HEADS, HEAD, LATENT, scale=0.1)}
    call |= {"rmsnorm_gamma_cq": bf16(QUERY_LATENT, scale=0.5), "rmsnorm_gamma_ckv": bf16(LATENT, scale=0.2)}
    call |= {"rope_cos": bf16(tokens, ROTARY).cos(), "rope_sin": bf16(tokens, ROTARY).sin()}
    call |= {"kv_cache": bf16(BLOCKS, BLOCK, 1, LATENT), "kr_cache": bf16(BLOCKS, BLOCK, 1, ROTARY)}
    call |= {"cache_index": torch.randperm(BLOCKS * BLOCK)[:tokens]}

    def project(x, weight):
        return (x.float() @ weight.float()).bfloat16()

    def prolog(token_x, weight_uk, rope_cos, rope_sin, kv_cache, kr_cache, cache_index, **given):
        latent = normalised(project(token_x, down), given["rmsnorm_gamma_cq"]).bfloat16()
        by_head, key = project(latent, up).view(tokens, HEADS, -1), project(token_x, keys)
        rotary = interleaved(key[:, LATENT:], rope_cos, rope_sin)["y"]
        return {
            "query": project(by_head[..., :HEAD].transpose(0, 1), weight_uk).transpose(0, 1),
            "query_rope": interleaved(by_head[..., HEAD:], rope_cos[:, None], rope_sin[:, None])["y"],
            "kv_cache": written(kv_cache, cache_index, normalised(key[:, :LATENT], given["rmsnorm_gamma_ckv"])),
            "kr_cache": written(kr_cache, cache_index, rotary),
        }

    return Case("MlaPrologV3", f"{tokens}x{HIDDEN}, {HEADS} heads", call, prolog)


def cases():
    slots, sizes = torch.randperm(BLOCKS * BLOCK)[:TOKENS], f"{TOKENS}x8x{HEAD}"
    tokens = {"key": normal(TOKENS, 8, HEAD), "value": normal(TOKENS, 8, HEAD)}
    caches = {"key_cache": normal(BLOCKS, BLOCK, 8, HEAD), "value_cache": normal(BLOCKS, BLOCK, 8, HEAD)}
    yield Case("ScatterPaKvCache", sizes, tokens | caches | {"slot_mapping": slots}, scatter)

    table = {"block_tables": torch.randperm(BLOCKS).view(4, -1).int(), "is_seq_lens_cumsum": False}
    lengths = torch.tensor([1000, 900, 1020, 152], dtype=torch.int32)
    tokens = {"key": normal(3 * TOKENS, 8, HEAD), "value": normal(3 * TOKENS, 8, HEAD), "seq_lens": lengths}
    yield Case("GatherPaKvCache", f"{3 * TOKENS}x8x{HEAD}", tokens | caches | table, gather)

    call = {
        "kv": normal(4 * TOKENS, 1, 1, LATENT + ROTARY),
        "gamma": normal(LATENT),
        "index": torch.randperm(4 * TOKENS),
    }
    call |= {"cos": normal(4 * TOKENS, 1, 1, ROTARY).cos(), "sin": normal(4 * TOKENS, 1, 1, ROTARY).sin()}
    call |= {"k_cache": normal(BLOCKS, BLOCK, 1, ROTARY), "ckv_cache": normal(BLOCKS, BLOCK, 1, LATENT)}
    call |= {"cache_mode": "PA", "is_output_kv": True}
    yield Case("KvRmsNormRopeCache", f"{4 * TOKENS}x{LATENT + ROTARY}", call, latent_write)
    yield prolog_case(128)
