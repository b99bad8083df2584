import ml_dtypes
import numpy as np
import pytest

import opcheck

QUERY_COUNTS, KEY_COUNTS, BLOCK = [3, 1, 4], [20, 33, 2], 16
TABLE = np.array([[4, 1, -1], [0, 6, 3], [5, 99, -1]], np.int32)
LAYOUTS = [("BSND", "BSND"), ("TND", "TND"), ("TND", "PA_BSND"), ("BSND", "PA_BSND")]


def draw(counts, *shape, dtype=np.float16, seed=0, size=1.0):
    rng = np.random.default_rng([seed, *shape])
    return [(rng.standard_normal((count, *shape)) * size).astype(dtype) for count in counts]


def laid_out(sequences, layout):
    if layout == "TND":
        return np.concatenate(sequences)
    leading = (7, BLOCK) if layout == "PA_BSND" else (len(sequences), max(map(len, sequences)))
    tensor = np.ones((*leading, *sequences[0].shape[1:]), sequences[0].dtype)
    for number, sequence in enumerate(sequences):
        for at, token in enumerate(sequence):
            tensor[(TABLE[number, at // BLOCK], at % BLOCK) if layout == "PA_BSND" else (number, at)] = token
    return tensor


def batch(query_layout, key_layout, suffix):
    def lengths(counts, layout):
        return (np.cumsum(counts) if layout == "TND" else np.array(counts)).astype(np.int32)

    return {
        "layout_query": query_layout,
        f"layout_{suffix}": key_layout,
        "actual_seq_lengths_query": lengths(QUERY_COUNTS, query_layout),
        f"actual_seq_lengths_{suffix}": lengths(KEY_COUNTS, key_layout),
        "block_table": TABLE if key_layout == "PA_BSND" else None,
    }


def each_query(layout, sparse_mode):
    """Its sequence, its position there, its index in a tensor, and how many keys it sees."""
    for number, (queries, keys) in enumerate(zip(QUERY_COUNTS, KEY_COUNTS, strict=True)):
        for at in range(queries):
            index = (sum(QUERY_COUNTS[:number]) + at,) if layout == "TND" else (number, at)
            yield number, at, index, max(keys - (queries - 1 - at), 0) if sparse_mode else keys


def best_keys(query, keys, weights, count):
    scores = [sum(w * max(np.dot(head, key), 0) for w, head in zip(weights, query, strict=True)) for key in keys]
    order = sorted(range(len(keys)), key=lambda at: -scores[at])[:count]
    spare = count - len(order)
    return order + [-1] * spare, [scores[at] for at in order] + [-np.inf] * spare


@pytest.mark.parametrize("sparse_mode", [0, 3])
@pytest.mark.parametrize(("query_layout", "key_layout"), LAYOUTS)
def test_the_indexer_keeps_the_best_keys_that_a_query_sees(query_layout, key_layout, sparse_mode):
    query, key, weights = draw(QUERY_COUNTS, 16, 128), draw(KEY_COUNTS, 1, 128), draw(QUERY_COUNTS, 16)
    found = opcheck.execute(
        "VllmLightningIndexer",
        query=laid_out(query, query_layout),
        key=laid_out(key, key_layout),
        weights=laid_out(weights, query_layout),
        sparse_count=6,
        sparse_mode=sparse_mode,
        return_values=True,
        **batch(query_layout, key_layout, "key"),
    )
    for number, at, index, seen in each_query(query_layout, sparse_mode):
        wide = (each.astype(float) for each in (query[number][at], key[number][:seen, 0], weights[number][at]))
        positions, scores = best_keys(*wide, 6)
        assert found["sparse_indices"][index][0].tolist() == positions
        np.testing.assert_allclose(found["sparse_values"][index][0], scores, rtol=1e-3)
    if query_layout == "BSND":
        assert (found["sparse_indices"][1, 1:] == -1).all()


def test_the_indexer_gives_a_tie_to_the_earlier_key():
    key = np.ones((1, 5, 1, 128), np.float16) * np.array([1, 2, 1, 2, 1], np.float16)[:, None, None]
    ones = {"query": np.ones((1, 1, 64, 128), np.float16), "weights": np.ones((1, 1, 64), np.float16)}
    found = opcheck.execute("LightningIndexer", key=key, sparse_count=3, **ones)
    assert found["sparse_indices"].ravel().tolist() == [1, 3, 0]


@pytest.mark.parametrize("op", ["QuantLightningIndexer", "LightningIndexerQuant"])
@pytest.mark.parametrize(("query_layout", "key_layout"), LAYOUTS)
def test_the_8_bit_indexer_ranks_the_dequantised_keys(op, query_layout, key_layout):
    query, key = draw(QUERY_COUNTS, 16, 128, dtype=np.int8, size=20), draw(KEY_COUNTS, 1, 128, dtype=np.int8, size=20)
    weights = draw(QUERY_COUNTS, 16)
    query_scale, key_scale = ([*map(abs, each)] for each in (draw(QUERY_COUNTS, 16, seed=1), draw(KEY_COUNTS, 1)))
    found = opcheck.execute(
        op,
        query=laid_out(query, query_layout),
        key=laid_out(key, key_layout),
        weights=laid_out(weights, query_layout),
        query_dequant_scale=laid_out(query_scale, query_layout),
        key_dequant_scale=laid_out(key_scale, key_layout),
        sparse_count=6,
        soc="A2",
        **batch(query_layout, key_layout, "key"),
    )
    for number, at, index, seen in each_query(query_layout, 3):
        heads = query[number][at] * query_scale[number][at, :, None].astype(float)
        keys = key[number][:seen, 0] * key_scale[number][:seen].astype(float)
        assert found["sparse_indices"][index][0].tolist() == best_keys(heads, keys, weights[number][at], 6)[0]


def some_blocks(block_size, sparse_mode):
    rng = np.random.default_rng(0)
    indices = [np.full((count, 1, 5), -1, np.int32) for count in QUERY_COUNTS]
    for number, at, _, seen in each_query("TND", sparse_mode):
        chosen = rng.permutation(-(-seen // block_size))[:5]
        indices[number][at, 0, : len(chosen)] = chosen
    return indices


def masked_attention(query, keys, blocks, block_size, sinks=None):
    """Dense attention, with every key outside `blocks` hidden."""
    powers = np.exp(query.astype(float) @ keys.T.astype(float) / 16) * np.isin(
        np.arange(len(keys)) // block_size, blocks
    )
    total = powers.sum(axis=1) + (0 if sinks is None else np.exp(sinks))
    return powers @ keys[:, :512] / np.where(total, total, 1)[:, None], total


def float_call(query_layout, key_layout, block_size=1, sparse_mode=3):
    query, key, indices = draw(QUERY_COUNTS, 2, 576), draw(KEY_COUNTS, 1, 576), some_blocks(block_size, sparse_mode)
    queries, cache = laid_out(query, query_layout), laid_out(key, key_layout)
    call = batch(query_layout, key_layout, "kv") | {
        "query": queries[..., :512],
        "key": cache[..., :512],
        "value": cache[..., :512],
        "sparse_indices": laid_out(indices, query_layout),
        "query_rope": queries[..., 512:],
        "key_rope": cache[..., 512:],
        "scale_value": 1 / 16,
        "sparse_block_size": block_size,
        "sparse_mode": sparse_mode,
        "attention_mode": 2,
    }
    return call, query, key, indices


@pytest.mark.parametrize(("block_size", "sparse_mode"), [(1, 3), (1, 0), (4, 3), (8, 0)])
@pytest.mark.parametrize(("query_layout", "key_layout"), LAYOUTS)
def test_sparse_attention_is_dense_attention_with_a_mask(query_layout, key_layout, block_size, sparse_mode):
    call, query, key, indices = float_call(query_layout, key_layout, block_size, sparse_mode)
    found = opcheck.execute("VllmSparseFlashAttention", return_softmax_lse=True, soc="A2", **call)
    totals = (found["softmax_sum"] * np.exp(found["softmax_max"])).squeeze(-3)
    for number, at, index, seen in each_query(query_layout, sparse_mode):
        out, total = masked_attention(query[number][at], key[number][:seen, 0], indices[number][at], block_size)
        np.testing.assert_allclose(found["attention_out"][index], out, atol=2e-3)
        np.testing.assert_allclose(totals[index], total, rtol=1e-4)


def test_a_sink_takes_a_share_of_each_head():
    call, query, key, indices = float_call("TND", "PA_BSND")
    sinks = np.array([2, -1], np.float32)
    found = opcheck.execute("SparseFlashAttention", sinks=sinks, soc="ascend950", **call)
    for number, at, index, seen in each_query("TND", 3):
        out, _ = masked_attention(query[number][at], key[number][:seen, 0], indices[number][at], 1, sinks)
        np.testing.assert_allclose(found["attention_out"][index], out, atol=2e-3)


def test_a_value_that_is_not_the_key_is_doubted():
    call, *_ = float_call("TND", "TND")
    usual = opcheck.execute("SparseFlashAttention", **call)["attention_out"]
    with pytest.warns(UserWarning, match="the chip reads key in its place"):
        found = opcheck.execute("SparseFlashAttention", **call | {"value": -call["key"]})
    np.testing.assert_allclose(found["attention_out"], -usual, atol=2e-3)


def test_a_hidden_key_is_passed_over_and_a_row_ends_at_its_first_gap():
    call, _, key, _ = float_call("TND", "TND")
    call["sparse_indices"][0, 0] = [19, 7, -1, 3, -1]  # the first query sees 18 keys
    with pytest.warns(UserWarning, match="goes on after a -1"):
        found = opcheck.execute("SparseFlashAttention", **call)
    np.testing.assert_array_equal(found["attention_out"][0, 0], key[0][7, 0, :512])


@pytest.mark.parametrize(("name", "value"), [("sparse_indices", -2), ("block_table", 7)])
def test_an_index_outside_the_cache_is_refused(name, value):
    call, *_ = float_call("TND", "PA_BSND")
    call[name] = call[name].copy()
    call[name].flat[0] = value
    with pytest.raises(opcheck.InvalidCall, match=name):
        opcheck.execute("SparseFlashAttention", **call)


@pytest.mark.parametrize(("dtype", "soc"), [(np.int8, "A2"), (ml_dtypes.float8_e4m3fn, "ascend950")])
@pytest.mark.parametrize(("query_layout", "key_layout"), LAYOUTS)
def test_an_8_bit_cache_holds_its_rotary_part_and_scales(query_layout, key_layout, dtype, soc):
    query, indices = draw(QUERY_COUNTS, 2, 576), some_blocks(1, 3)
    latent, rotary = draw(KEY_COUNTS, 1, 512, dtype=dtype, size=20), draw(KEY_COUNTS, 1, 64)
    scales = draw(KEY_COUNTS, 1, 4, dtype=np.float32, size=0.02)
    entries = [
        np.frombuffer(b"".join(part.tobytes() for token in zip(*parts, strict=True) for part in token), np.uint8)
        for parts in zip(latent, rotary, scales, strict=True)
    ]
    cache = laid_out([each.reshape(-1, 1, 656) for each in entries], key_layout).view(dtype)
    found = opcheck.execute(
        "KvQuantSparseFlashAttention",
        query=laid_out(query, query_layout),
        key=cache,
        value=cache,
        sparse_indices=laid_out(indices, query_layout),
        scale_value=1 / 16,
        key_quant_mode=2,
        value_quant_mode=2,
        attention_mode=2,
        soc=soc,
        **batch(query_layout, key_layout, "kv"),
    )
    for number, at, index, seen in each_query(query_layout, 3):
        scaled = (latent[number].astype(np.float32) * np.repeat(scales[number], 128, -1)).astype(np.float16)
        keys = np.concatenate([scaled, rotary[number]], -1).astype(float)
        out, _ = masked_attention(query[number][at], keys[:seen, 0], indices[number][at], 1)
        np.testing.assert_allclose(found["attention_out"][index], out, atol=2e-3)


def test_vllms_statistics_join_two_halves_of_the_chosen_keys():
    name = "torch.ops._C_ascend.npu_kv_quant_sparse_flash_attention"
    cache, modes = "i8[1,32,1,656]", {"key_quant_mode": 2, "value_quant_mode": 2, "attention_mode": 2}
    case = opcheck.gen(name, "f16[1,1,2,576]", cache, cache, "i32[1,1,1,8]", 1 / 16, soc="A2", **modes)

    def attend(keys):
        call = case.inputs | {"sparse_indices": case.inputs["sparse_indices"][..., keys], "return_softmax_lse": True}
        found = opcheck.execute(name, call | modes, scale_value=1 / 16, soc="A2")
        return found["attention_out"][0, 0], (found["softmax_sum"] * np.exp(found["softmax_max"])).reshape(2, 1)

    (first, first_mass), (second, second_mass) = attend(slice(3)), attend(slice(3, None))
    joined = (first * first_mass + second * second_mass) / (first_mass + second_mass)
    np.testing.assert_allclose(case.expected["attention_out"][0, 0], joined, atol=4e-3)
