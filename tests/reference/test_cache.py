"""The cache operators against loops that move one token at a time."""

import numpy as np
import pytest

import opcheck


def block_of(cache, slot, block_size):
    return cache[slot // block_size], slot % block_size


def put(cache, slot, row, block_size, tiled=False):
    """A tiled block holds 32 bytes of each of its slots, then the next 32 bytes of each."""
    block, place = block_of(cache, slot, block_size)
    tile = 32 // cache.itemsize if tiled else row.size
    for number, part in enumerate(row.reshape(-1, tile)):
        start = (number * block_size + place) * tile
        block.reshape(-1)[start : start + tile] = part


def turned(x, cos, sin):
    """Neighbours form a pair, whose results go half a row apart."""
    half, (cos, sin) = len(cos) // 2, np.float64([cos, sin])
    a, b = x[0::2], x[1::2]
    return np.concatenate([a * cos[:half] - b * sin[:half], b * cos[half:] + a * sin[half:]])


def normalised(x, gamma):
    return x / np.sqrt(x @ x / len(x) + 1e-5) * np.float64(gamma)


def assert_same(found, expected):
    for name, array in expected.items():
        np.testing.assert_array_equal(found[name], array, err_msg=name)


@pytest.mark.parametrize(
    ("dtype", "key_cache", "value_cache", "modes"),
    [
        ("f16", "3,8,2,64", "3,8,2,32", {}),
        ("f16", "3,8,8,16", "3,4,8,16", {"cache_mode": "PA_NZ"}),
        ("i8", "3,2,2,8,32", "3,2,1,8,32", {"cache_mode": "PA_NZ"}),
        ("f16", "3,2,8,64", "3,2,8,32", {"scatter_mode": "NHSD"}),
    ],
)
def test_each_token_goes_to_its_slot(dtype, key_cache, value_cache, modes):
    shapes = {"key": "9,2,64", "value": "9,2,32", "key_cache": key_cache, "value_cache": value_cache}
    types = {name: f"{dtype}[{shape}]" for name, shape in shapes.items()}
    given = opcheck.gen("ScatterPaKvCache", types | modes, slot_mapping="i32[9]", soc="A2").inputs
    if "scatter_mode" not in modes:
        given["slot_mapping"][4] = -1
    found = opcheck.execute("ScatterPaKvCache", given | modes, soc="A2")
    for name in ("key", "value"):
        cache = given[f"{name}_cache"].copy()
        for slot, row in zip(given["slot_mapping"], given[name], strict=True):
            if "scatter_mode" in modes:
                cache[slot // 8, :, slot % 8] = row
            elif slot >= 0:
                put(cache, slot, row, 8, tiled=bool(modes))
        assert_same(found, {f"{name}_cache": cache})


@pytest.mark.parametrize(
    ("mode", "first", "second"),
    [("Alibi", [3, 4], [7]), ("Omni", [0, 3, 4], [6, 7]), ("Rope", [0, 1.5, 3, 4], [5, 6, 7])],
)
def test_compression_keeps_these_tokens(mode, first, second):
    tokens = np.arange(8, dtype=np.float16).repeat(16).reshape(8, 1, 16)
    cache = np.full((2, 8, 1, 16), -1, np.float16)
    runs = {"slot_mapping": [0, 8], "seq_lens": [5, 3], "compress_lens": [2, 1], "compress_seq_offset": [1, 0]}
    call = {name: np.int32(values) for name, values in runs.items()} | {"scatter_mode": mode}
    found = opcheck.execute(
        "ScatterPaKvCache", call, key=tokens, value=tokens, key_cache=cache, value_cache=cache, soc="A2"
    )
    for block, kept in zip(found["key_cache"], (first, second), strict=True):
        assert block[:, 0, 0].tolist() == kept + [-1] * (8 - len(kept))


@pytest.mark.parametrize("totals", [False, True])
@pytest.mark.parametrize(("mode", "block", "row"), [("Norm", (4, 2, 16), (2, 16)), ("PA_NZ", (2, 4, 16), (32,))])
def test_gathering_undoes_scattering(mode, block, row, totals):
    table, lengths = np.int32([[4, 0, 2], [1, 5, -1]]), [9, 5]
    slots = np.int32([table[b, t // 4] * 4 + t % 4 for b, length in enumerate(lengths) for t in range(length)])
    key, value = np.random.default_rng(0).standard_normal((2, 14, 2, 16)).astype(np.float16)
    empty, before = np.zeros((6, *block), np.float16), np.ones((15, *row), np.float16)
    caches = opcheck.execute("npu_scatter_pa_kv_cache", key, value, empty, empty, slots, cache_mode=mode, soc="A2")
    call = {
        "block_tables": table,
        "seq_lens": np.int32([0, 9, 14] if totals else lengths),
        "key": before,
        "value": before,
    }
    found = opcheck.execute("GatherPaKvCache", caches | call, cache_mode=mode, is_seq_lens_cumsum=totals, soc="A2")
    for name, tokens in (("key", key), ("value", value)):
        assert_same(found, {name: np.concatenate([tokens.reshape(14, *row), before[14:]])})


def test_an_offset_skips_whole_blocks():
    cache = np.arange(12, dtype=np.float16).reshape(3, 4, 1, 1)
    out, table = np.zeros((5, 1, 1), np.float16), np.int32([[1, 2, 0]])
    call = (cache, cache, table, np.int32([5]), out, out)
    found = opcheck.execute("npu_gather_pa_kv_cache", *call, seq_offset=np.int32([4]), soc="A2")
    assert found["key"].ravel().tolist() == [8, 9, 10, 11, 0]


@pytest.mark.parametrize(("indices", "updates"), [("4,1", "4,6,3"), ("2,3,2", "2,3,3"), ("7,3", "7")])
def test_each_index_names_a_slice(indices, updates):
    case = opcheck.gen("ScatterNdUpdate", var="f16[5,6,3]", indices=f"i32[{indices}]", updates=f"f16[{updates}]")
    var, indices, updates = (case.inputs[name].copy() for name in ("var", "indices", "updates"))
    for at in np.ndindex(indices.shape[:-1]):
        var[tuple(indices[at])] = updates[at]
    assert_same(case.expected, {"var": var})


@pytest.mark.parametrize("indices", ["i32[2]", "i64[2,2]"])
def test_each_sequence_is_written_from_its_start(indices):
    case = opcheck.gen("Scatter", var="f16[4,3,9,2]", indices=indices, updates="f16[2,3,4,2]", axis=-2)
    var = case.inputs["var"].copy()
    for sequence, index in enumerate(case.inputs["indices"]):
        row, start = index if index.ndim else (sequence, index)
        var[row, :, start : start + 4] = case.inputs["updates"][sequence]
    assert_same(case.expected, {"var": var})


@pytest.mark.parametrize(
    ("op", "call", "message"),
    [
        ("ScatterNdUpdate", {"indices": np.int32([[2]]), "updates": np.ones((1, 4, 2), np.float16)}, "outside var"),
        (
            "Scatter",
            {"indices": np.int32([3]), "updates": np.ones((1, 2, 2), np.float16), "axis": 1},
            "2 positions from 3",
        ),
    ],
)
def test_a_write_past_the_end_is_refused(op, call, message):
    with pytest.raises((opcheck.InputError, opcheck.InvalidCall), match=message):
        opcheck.execute(op, call, var=np.zeros((2, 4, 2), np.float16))


def as_stored(x, cache, scale=None):
    return (x if scale is None else np.clip(np.rint(x * scale.ravel()), -128, 127)).astype(cache.dtype)


@pytest.mark.parametrize(
    ("mode", "latent_dtype"),
    [("Norm", "f16"), ("PA", "f16"), ("PA", "i8"), ("PA_NZ", "i8"), ("PA_BLK_BNSD", "f16"), ("PA_BLK_NZ", "i8")],
)
def test_the_latent_is_normalised_and_the_rest_turned(mode, latent_dtype):
    slots = "2,1,40" if mode == "Norm" else "5,32,1"
    call = {"kv": "f16[2,1,35,576]", "gamma": "f16[512]", "cos": "f16[2,1,35,64]", "sin": "f16[2,1,35,64]"}
    call |= {"k_cache": f"f16[{slots},64]", "ckv_cache": f"{latent_dtype}[{slots},512]", "cache_mode": mode}
    call |= {"index": "i64[2,2]" if "BLK" in mode else "i64[2,35]", "is_output_kv": mode != "Norm"}
    call |= {"c_kv_scale": "f32[512]"} if latent_dtype == "i8" else {}

    def kernel(kv, gamma, cos, sin, index, k_cache, ckv_cache, c_kv_scale):
        k_rope, c_kv = np.zeros_like(cos), np.zeros_like(kv[..., :512])
        for b, s in np.ndindex(2, 35):
            x = np.float64(kv[b, 0, s])
            k_rope[b, 0, s] = key = turned(x[512:], cos[b, 0, s], sin[b, 0, s])
            c_kv[b, 0, s] = latent = normalised(x[:512], gamma)
            slot = index[b, s // 32] + s % 32 if "BLK" in mode else index[b, s] + (40 * b if mode == "Norm" else 0)
            for cache, row, scale in ((k_cache, key, None), (ckv_cache, latent, c_kv_scale)):
                put(cache, slot, as_stored(row, cache, scale), 40 if mode == "Norm" else 32, "NZ" in mode)
        return k_cache, ckv_cache, k_rope, c_kv

    case = opcheck.gen("KvRmsNormRopeCache", call, soc="A2")
    given = {"c_kv_scale": None} | {name: array.copy() for name, array in case.inputs.items()}
    opcheck.assert_close(kernel(**given), case.expected)


def test_separate_values_are_stored_as_they_are():
    call = {"kv": "f16[1,2,3,192]", "gamma": "f16[192]", "cos": "f16[1,2,3,64]", "sin": "f16[1,2,3,64]"}
    call |= {"v": "f16[1,2,3,128]", "index": "i64[3]", "k_cache": "f16[2,16,2,192]", "ckv_cache": "f16[2,16,2,128]"}
    case = opcheck.gen("KvRmsNormRopeCache", call, cache_mode="PA", soc="A2")
    given = case.inputs
    keys, values = given["k_cache"].copy(), given["ckv_cache"].copy()
    for head, s in np.ndindex(2, 3):
        key = normalised(np.float64(given["kv"][0, head, s]), given["gamma"])
        key[:64] = turned(key[:64], given["cos"][0, head, s], given["sin"][0, head, s])
        block, place = divmod(given["index"][s], 16)
        keys[block, place, head], values[block, place, head] = key, given["v"][0, head, s]
    opcheck.assert_close(keys, case.expected["k_cache"])
    assert_same(case.expected, {"ckv_cache": values})


def prolog_call(tokens="bf16", up="bf16", latent="bf16[2,16,1,512]", rotary="bf16[2,16,1,64]"):
    call = {"token_x": f"{tokens}[5,1024]", "cache_index": "i64[5]", "kv_cache": latent, "kr_cache": rotary}
    call |= {"weight_dq": f"{tokens}[1024,1536]@NZ", "weight_dkv_kr": f"{tokens}[1024,576]@NZ"}
    call |= {"weight_uq_qr": f"{up}[1536,384]@NZ", "weight_uk": "bf16[2,128,512]", "cache_mode": "PA_BSND"}
    call |= {"rmsnorm_gamma_cq": "bf16[1536]", "rmsnorm_gamma_ckv": "bf16[512]"}
    call |= {"rope_sin": "bf16[5,64]", "rope_cos": "bf16[5,64]"}
    if up == "i8":
        call |= {"dequant_scale_w_uq_qr": "f32[1,384]", "smooth_scales_cq": "f32[1,1536]"}
    if tokens == "i8":
        call |= {"dequant_scale_x": "f32[5,1]", "dequant_scale_w_dq": "f32[1,1536]"}
        call |= {"dequant_scale_w_dkv_kr": "f32[1,576]"}
    return call


def in_int8(x, clip=1):
    scale = np.abs(x).max() * clip / 127
    return np.rint(x / scale).clip(-127, 127), scale


def prolog_by_token(case):
    """In float64, with no rounding but to int8."""
    given, modes = {name: np.float64(array) for name, array in case.inputs.items()}, case.attrs
    kv_cache, kr_cache = case.inputs["kv_cache"].copy(), case.inputs["kr_cache"].copy()
    down, up, keys = (given[f"weight_{w}"] * given.get(f"dequant_scale_w_{w}", 1) for w in ("dq", "uq_qr", "dkv_kr"))
    latent_scale, rotary_scale = given.get("quant_scale_ckv"), given.get("quant_scale_ckr")
    by_tensor = latent_scale is not None and rotary_scale is None
    latent_scale = latent_scale.ravel()[:1] if by_tensor else latent_scale
    query, query_rope, scales = np.zeros((5, 2, 512)), np.zeros((5, 2, 64)), np.zeros((5, 2, 1))
    for token, x in enumerate(given["token_x"] * given.get("dequant_scale_x", 1)):
        angles = given["rope_cos"][token], given["rope_sin"][token]
        latent = normalised(x @ down, given["rmsnorm_gamma_cq"]) * modes.get("qc_qr_scale", 1)
        if "smooth_scales_cq" in given:
            latent = np.multiply(*in_int8(latent * given["smooth_scales_cq"][0]))
        for head, features in enumerate((latent @ up).reshape(2, 192)):
            at = token, head
            query[at], query_rope[at] = features[:128] @ given["weight_uk"][head], turned(features[128:], *angles)
            if by_tensor:
                query[at], scales[at] = in_int8(query[at])
                query_rope[at] *= latent_scale / scales[at]
        key = x @ keys
        latent = normalised(key[:512], given["rmsnorm_gamma_ckv"]) * modes.get("kc_scale", 1)
        rotary = as_stored(turned(key[512:], *angles), kr_cache, rotary_scale)
        slot, tiled = case.inputs["cache_index"][token], modes["cache_mode"] == "PA_NZ"
        if kr_cache.size:
            put(kv_cache, slot, as_stored(latent, kv_cache, latent_scale), 16, tiled)
            put(kr_cache, slot, rotary, 16, tiled)
        else:
            tiles, steps = zip(
                *(in_int8(tile, given["k_nope_clip_alpha"][0]) for tile in latent.reshape(4, 128)), strict=True
            )
            parts = np.int8(tiles).ravel(), rotary.view(np.int8), np.float32(steps).view(np.int8)
            put(kv_cache, slot, np.concatenate(parts), 16)
    found = {"query": query, "query_rope": query_rope, "kv_cache": kv_cache, "kr_cache": kr_cache}
    found |= {"dequant_scale_q_nope": scales} if by_tensor else {}
    return {name: array.astype(case.expected[name].dtype) for name, array in found.items()}


W8A8C8 = prolog_call("i8", "i8", "i8[2,16,1,512]")
BY_CHANNEL = prolog_call("bf16", "i8", "i8[2,16,1,512]", "i8[2,16,1,64]")
BY_CHANNEL |= {"quant_scale_ckv": "f32[1,512]", "quant_scale_ckr": "f32[1,64]", "cache_mode": "PA_NZ"}
BY_TILE = prolog_call("bf16", "i8", "i8[2,16,1,656]", "bf16[0]") | {"k_nope_clip_alpha": "f32[1]"}
BY_TILE |= {"weight_quant_mode": 1, "kv_cache_quant_mode": 3, "ckvkr_repo_mode": 1, "quant_scale_repo_mode": 1}
BY_TENSOR = {"quant_scale_ckv": "f32[1]", "weight_quant_mode": 2, "kv_cache_quant_mode": 1, "query_quant_mode": 1}


@pytest.mark.parametrize(
    ("op", "call"),
    [
        ("MlaPrologV3", prolog_call() | {"cache_mode": "PA_NZ", "qc_qr_scale": 2.0, "kc_scale": 0.5}),
        ("MlaPrologV3", W8A8C8 | BY_TENSOR),
        ("MlaPrologV3", BY_TILE),
        ("MlaPrologV2", W8A8C8 | {"quant_scale_ckv": "f32[1,512]"}),
        ("MlaPrologV2", BY_CHANNEL),
    ],
)
def test_the_prolog_of_each_token(op, call):
    case = opcheck.gen(op, call, soc="A2")
    opcheck.assert_close(prolog_by_token(case), case.expected)


def test_a_packed_cache_whose_rotary_part_is_wrong_fails():
    case = opcheck.gen("MlaPrologV3", BY_TILE, soc="A2")
    case.inputs["rope_sin"] = -case.inputs["rope_sin"]
    with pytest.raises(AssertionError, match="off by more than 1"):
        opcheck.assert_close(prolog_by_token(case)["kv_cache"], case.expected["kv_cache"])


def test_sequences_fill_their_blocks_in_turn():
    call = prolog_call() | {"token_x": "bf16[20,1024]", "rope_sin": "bf16[20,64]", "rope_cos": "bf16[20,64]"}
    call |= {"kv_cache": "bf16[3,16,1,512]", "kr_cache": "bf16[3,16,1,64]"}
    by_slot = opcheck.gen("MlaPrologV3", call | {"cache_index": np.int64([*range(32, 48), 0, 16, 17, 18])})
    call |= {"cache_index": np.int64([2, 0, 1]), "actual_seq_len": np.int32([17, 20]), "cache_mode": "PA_BLK_BSND"}
    assert_same(opcheck.gen("MlaPrologV3", call).expected, by_slot.expected)


def test_vllms_scatter_puts_each_token_at_its_block_and_place():
    case = opcheck.gen(
        "torch.ops._C_ascend.npu_scatter_nd_update_v2", "i8[4,16,1,32]", "i32[8,2]", "i8[8,1,32]", soc="A2"
    )
    cache, places, tokens = case.inputs.values()
    wanted = cache.copy()
    for (block, place), token in zip(places, tokens, strict=True):
        wanted[block, place] = token
    np.testing.assert_array_equal(case.expected["var"], wanted)
