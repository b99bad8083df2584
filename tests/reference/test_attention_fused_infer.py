"""Each feature is held to an identity: the same numbers passed the plainest way, or a formula of a few lines."""

import numpy as np
import pytest

import opcheck
from opcheck.reference.attention.fused_infer import fused_infer_attention_score
from opcheck.reference.base import BadContents, DoubtfulContents
from tests.reference.gradients import unmarked

pytestmark = pytest.mark.filterwarnings("error")

B, N, NKV, S, SKV, D = 2, 4, 2, 5, 8, 8
SCALE = 0.3
COMPRESSED = np.triu(np.ones((16, 16), bool), 1)


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def integers(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).integers(-20, 20, shape, np.int8)


Q, K, V = normal(B, N, S, D), normal(B, NKV, SKV, D), normal(B, NKV, SKV, D, seed=1)
Q1 = Q[:, :, :1]
K8, V8 = integers(B, NKV, SKV, D), integers(B, NKV, SKV, D, seed=1)


def outputs(query=Q, key=K, value=V, route=None, **arguments):
    defaults = {"num_heads": N, "num_key_value_heads": NKV, "input_layout": "BNSD", "scale": SCALE}
    given = {name: np.array(x) if isinstance(x, list) else x for name, x in arguments.items()}
    key, value = (x if isinstance(x, list) else [x] for x in (key, value))
    route = route or ("decode" if query.shape[2] == 1 else "prefill")
    return unmarked(fused_infer_attention_score(route, query=query, key=key, value=value, **defaults | given))


def out(*tensors, **arguments):
    return outputs(*tensors, **arguments)["attention_out"]


def exponentials(query, key, hidden=False, bias=0):
    scores = SCALE * query.astype(float) @ key.repeat(N // NKV, -3).swapaxes(-1, -2) + bias
    return np.exp(scores) * ~np.asarray(hidden)


def formula(query=Q, key=K, value=V, hidden=False, bias=0):
    weights = exponentials(query, key, hidden, bias)
    return weights @ value.repeat(N // NKV, -3) / np.maximum(weights.sum(-1, keepdims=True), 1e-300)


def close(actual, expected):
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)


def bsh(x):
    return x.swapaxes(1, 2).reshape(len(x), x.shape[2], -1)


TABLE = np.array([[3, 0, -1], [1, 4, 99]], np.int32)


def paged(x, rank):
    """[B, heads, 8, size] in the blocks of four tokens that TABLE names, with NaN in the unused block."""
    cache = np.full((5, x.shape[1], 4, x.shape[3]), np.nan if x.dtype.kind == "f" else 0, x.dtype)
    for sequence, page in np.ndindex(B, 2):
        cache[TABLE[sequence, page]] = x[sequence, :, 4 * page : 4 * page + 4]
    if rank == 5:
        return cache.reshape(5, -1, 4, x.shape[3] // 2, 2).swapaxes(2, 3)
    return bsh(cache) if rank == 3 else cache


PAGING = {"block_table": TABLE, "block_size": 4, "actual_seq_lengths_kv": [SKV]}


def test_output_and_lse_follow_the_formula():
    pse = normal(1, N, S + 1, SKV + 2)
    got = outputs(pse_shift=pse, softmax_lse_flag=True)
    close(got["attention_out"], formula(bias=pse[..., :S, :SKV]))
    close(got["softmax_lse"], np.log(exponentials(Q, K, bias=pse[..., :S, :SKV]).sum(-1, keepdims=True)))


def test_one_layout_is_read_and_another_written():
    close(out(bsh(Q), bsh(K), bsh(V), input_layout="BSH_NBSD"), formula().swapaxes(0, 1))


@pytest.mark.parametrize(
    ("mode", "before", "after", "sees"),
    [
        (2, 0, 0, lambda i, j: j <= i),
        (3, 0, 0, lambda i, j: j <= i + 3),
        (4, 2, 1, lambda i, j: i + 1 <= j <= i + 4),
        (4, 6, -5, lambda i, j: i - 3 <= j <= i - 2),
        (4, 2**63 - 1, 2**63 - 1, lambda i, j: True),
    ],
)
def test_sparse_modes_equal_their_whole_masks(mode, before, after, sees):
    hidden = [[not sees(i, j) for j in range(SKV)] for i in range(S)]
    close(out(atten_mask=COMPRESSED, sparse_mode=mode, pre_tokens=before, next_tokens=after), formula(hidden=hidden))


def test_a_mask_of_rank_two_has_a_row_for_each_sequence_in_decoding():
    mask = np.eye(B, SKV, dtype=np.int8)
    close(out(Q1, atten_mask=mask), formula(Q1, hidden=mask[:, None, None] != 0))


def test_an_empty_mask_and_the_band_without_a_mask_are_ignored():
    close(out(atten_mask=np.zeros((0, 0), bool), pre_tokens=0, next_tokens=0), formula())


def test_rows_with_nothing_to_see_give_zero_and_infinity():
    got = outputs(actual_seq_lengths=[3, 5], actual_seq_lengths_kv=[8, 0], softmax_lse_flag=True)
    close(got["attention_out"][0, :, :3], formula()[0, :, :3])
    for blank in (np.s_[0, :, 3:], np.s_[1]):
        assert not got["attention_out"][blank].any()
        assert np.isposinf(got["softmax_lse"][blank]).all()


def test_left_padding_shifts_the_sequence_and_its_mask():
    mask = np.eye(S, SKV, 2, dtype=bool)
    got = out(
        atten_mask=mask, actual_seq_lengths=[3], actual_seq_lengths_kv=[4], query_padding_size=[1], kv_padding_size=[2]
    )
    close(got[:, :, 1:4], formula(Q[:, :, 1:4], K[:, :, 2:6], V[:, :, 2:6], mask[1:4, 2:6]))


def test_a_list_equals_lengths():
    close(out(Q, [K[:1, :, :3], K[1:]], [V[:1, :, :3], V[1:]]), out(actual_seq_lengths_kv=[3, 8]))


def test_a_prefix_equals_keys_that_begin_with_it():
    prefix, causal = normal(1, NKV, 4, D), {"atten_mask": COMPRESSED, "sparse_mode": 3}
    key, value = (np.concatenate([prefix[:, :, :3].repeat(B, 0), x], 2) for x in (K, V))
    got = out(key_shared_prefix=prefix, value_shared_prefix=prefix, actual_shared_prefix_len=[3], **causal)
    close(got, out(Q, key, value, **causal))


def test_a_packed_call_equals_each_sequence_alone():
    causal = {"atten_mask": COMPRESSED, "sparse_mode": 3, "softmax_lse_flag": True}
    lengths = {"actual_seq_lengths": [2, 2, 5], "actual_seq_lengths_kv": [3, 4, 8]}
    got = outputs(*(x[0].swapaxes(0, 1) for x in (Q, K, V)), "packed", input_layout="TND", **lengths, **causal)
    for rows, keys in [(slice(0, 2), slice(0, 3)), (slice(2, 5), slice(4, 8))]:
        for name, alone in outputs(Q[:1, :, rows], K[:1, :, keys], V[:1, :, keys], **causal).items():
            close(got[name][rows], alone[0].swapaxes(0, 1))


@pytest.mark.parametrize("rank", [3, 4, 5])
def test_paged_equals_contiguous_and_a_rope_equals_more_channels(rank):
    query_rope, key_rope, lengths = normal(B, N, S, 4), normal(B, NKV, SKV, 4), {"actual_seq_lengths_kv": [7, 3]}
    ropes = {"query_rope": query_rope, "key_rope": paged(key_rope, rank)}
    got = out(Q, paged(K, rank), paged(V, rank), "mla", **ropes, **PAGING | lengths)
    close(got, out(np.concatenate([Q, query_rope], -1), np.concatenate([K, key_rope], -1), **lengths))


def test_paged_decoding_in_bsh_sees_only_the_last_pre_tokens():
    got = out(bsh(Q1), paged(K, 3), paged(V, 3), "decode", input_layout="BSH", pre_tokens=3, **PAGING)
    close(got, bsh(formula(Q1, K[:, :, -3:], V[:, :, -3:])))


def test_a_sink_equals_one_more_key_whose_value_is_zero():
    sink, pad = normal(N), [(0, 0), (0, 0), (0, 1), (0, 0)]
    bias = np.pad(sink[:, None, None], [(0, 0), (0, 0), (SKV, 0)])
    close(out(learnable_sink=sink), formula(Q, np.pad(K, pad), np.pad(V, pad), bias=bias))


@pytest.mark.parametrize(
    ("mode", "varies", "stored"),
    [
        (0, (1, 1, 1, 1), lambda x: x.ravel()),
        (0, (1, NKV, 1, D), lambda x: x.reshape(1, -1)),
        (1, (B, 1, SKV, 1), lambda x: x[None, :, 0, :, 0]),
        (2, (1, NKV, 1, 1), lambda x: x.ravel()),
        (3, (B, NKV, SKV, 1), lambda x: x[..., 0]),
        (4, (B, 1, SKV, 1), lambda x: paged(x, 4)[:, 0, :, 0]),
        (5, (B, NKV, SKV, 1), lambda x: paged(x, 4)[..., 0]),
    ],
)
def test_a_quantised_cache_equals_its_real_numbers(mode, varies, stored):
    scale, offset = 0.1 * normal(*varies), normal(*varies, seed=1)
    split = {}
    for name, sign in (("key", 1), ("value", -1)):
        split[f"{name}_antiquant_scale"], split[f"{name}_antiquant_offset"] = stored(sign * scale), stored(offset)
        split[f"{name}_antiquant_mode"] = mode
    got = out(Q1, paged(K8, 4), paged(V8, 4), **PAGING, **split)
    close(got, formula(Q1, (K8 + offset) * scale, (V8 + offset) * -scale))


def test_joint_scales_hold_the_keys_and_then_the_values():
    scale = 0.1 * normal(2, B, SKV)
    by_token = scale[:, :, None, :, None]
    close(out(Q1, K8, V8, antiquant_scale=scale, antiquant_mode=1), formula(Q1, K8 * by_token[0], V8 * by_token[1]))


def rounded_weights_formula(query, key, value):
    weights = exponentials(query, key)
    weights /= weights.max(-1, keepdims=True)
    return np.rint(127 * weights) @ value.repeat(N // NKV, 1) / 127 / weights.sum(-1, keepdims=True)


def test_an_int8_query_rounds_the_weights_and_reads_uint64_scales():
    query, bits = integers(B, N, S, D), np.float32([2**-7]).view(np.uint32).astype(np.uint64) | 1 << 46
    got = out(query, K8, V8, dequant_scale1=bits, quant_scale1=[127.0], dequant_scale2=[0.5 / 127])
    close(got, rounded_weights_formula(query / 128, K8, V8 * 0.5))


def test_int8_mla_scales_each_row_of_the_query():
    query, by_row = integers(B, N, S, D), 0.05 * normal(B, N, S).astype(float)
    got = out(query, K8, V8, "mla", dequant_scale_query=by_row, key_antiquant_scale=[0.25], value_antiquant_scale=[0.5])
    close(got, rounded_weights_formula(query * by_row[..., None], K8 * 0.25, V8 * 0.5))


def test_an_int8_output_saturates_and_leaves_unused_rows_zero():
    scale, offset = 300 * normal(N, D), normal(N, D, seed=1) + 5
    got = out(quant_scale2=scale.ravel(), quant_offset2=offset.ravel(), actual_seq_lengths=[3])
    expected = np.clip(formula()[:, :, :3] * scale[:, None] + offset[:, None], -128, 127)
    assert got.dtype == np.int8
    assert np.abs(got[:, :, :3] - expected).max() <= 0.501
    assert not got[:, :, 3:].any()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"actual_seq_lengths_kv": [4, 7], "kv_padding_size": [2]}, "sequence 1 has 7 tokens"),
        ({"atten_mask": np.zeros((S, SKV - 1), bool)}, "reads up to"),
        ({"sparse_mode": 20}, "not recorded"),
        ({"quant_scale2": normal(N, 3)}, "12 elements"),
        ({"key": paged(K, 4), "value": paged(V, 4), **PAGING, "block_table": TABLE[:1]}, "no row for sequence 1"),
    ],
)
def test_contents_with_no_result_are_refused(arguments, says):
    with pytest.raises(BadContents, match=says):
        out(**arguments)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"atten_mask": ~COMPRESSED, "sparse_mode": 3}, "triu"),
        ({"atten_mask": np.zeros((S, SKV), bool), "next_tokens": 0}, "outside the band"),
        ({"atten_mask": np.ones((S, SKV), bool)}, "hides every key"),
        ({"learnable_sink": normal(N), "softmax_lse_flag": True}, "leaves the sink out"),
        ({"query": Q1, "atten_mask": COMPRESSED, "sparse_mode": 3}, "decode kernel"),
    ],
)
def test_contents_on_which_the_chip_may_differ_get_a_warning(arguments, says):
    with pytest.warns(DoubtfulContents, match=says):
        out(**arguments)


def test_inner_precise_two_settles_wholly_masked_rows():
    assert not out(atten_mask=np.ones((S, SKV), bool), inner_precise=2).any()


def test_execute_refuses_a_block_outside_the_cache_only_where_it_is_in_use():
    cache = np.ones((2, 16, 16), np.float16)
    call = {"query": cache[:1, :1], "key": cache, "value": cache, "num_heads": 1, "block_size": 16}
    call["block_table"] = np.array([[1, -1]], np.int32)
    assert opcheck.execute("FusedInferAttentionScore", **call, actual_seq_lengths_kv=[16])["attention_out"].all()
    with pytest.raises(opcheck.InvalidCall, match=r"block_table\[0, 1\]"):
        opcheck.execute("FusedInferAttentionScore", **call, actual_seq_lengths_kv=[17])


ROWS, KEYS = (2, 5), (6, 8)
PACKED = {"input_layout": "TND", "actual_seq_lengths": [2, 7], "actual_seq_lengths_kv": [6, 14]}


def tnd(x, lengths):
    return np.concatenate([x[b, :, :length].swapaxes(0, 1) for b, length in enumerate(lengths)])


def own(b, key=K, value=V):
    return Q[b, :, : ROWS[b]], key[b, :, : KEYS[b]], value[b, :, : KEYS[b]]


def packed_out(route="packed", **arguments):
    return out(tnd(Q, ROWS), tnd(K, KEYS), tnd(V, KEYS), route, **PACKED | arguments)


def test_each_token_of_a_tree_is_the_decoding_of_its_own_branch():
    parents = [None, 0, 0, 1, 2]
    hidden, branches = np.ones((S, S), bool), []
    for token, parent in enumerate(parents):
        branches.append([*(() if parent is None else branches[parent]), token])
        hidden[token, branches[token]] = False
    result = out(atten_mask=np.stack([hidden] * B), sparse_mode=9, path="general")
    for token, branch in enumerate(branches):
        seen = [*range(SKV - S), *(SKV - S + each for each in branch)]
        close(result[:, :, [token]], formula(Q[:, :, [token]], K[:, :, seen], V[:, :, seen]))


def test_packed_trees_that_are_chains_are_causal():
    chains = np.concatenate([~np.tri(rows, dtype=bool).ravel() for rows in ROWS])
    close(packed_out(atten_mask=chains, sparse_mode=9), packed_out(atten_mask=COMPRESSED, sparse_mode=3))


def test_each_packed_sequence_reads_pse_and_a_whole_mask_from_their_corner():
    pse, mask = normal(B, N, S, SKV), normal(B, S, SKV) > 0.5
    mask[..., 0] = False
    corners = [np.s_[b, ..., : ROWS[b], : KEYS[b]] for b in range(B)]
    biased = [formula(*own(b), bias=pse[corners[b]]) for b in range(B)]
    close(packed_out(pse_shift=pse, path="split-fuse"), np.concatenate(biased, 1).swapaxes(0, 1))
    masked = [formula(*own(b), hidden=mask[corners[b]]) for b in range(B)]
    close(packed_out(atten_mask=mask, path="general"), np.concatenate(masked, 1).swapaxes(0, 1))


def test_a_packed_sink_joins_each_rows_total():
    sink, expected = normal(N), []
    for query, key, value in map(own, range(B)):
        weights = exponentials(query, key)
        total = weights.sum(-1, keepdims=True) + np.exp(sink)[:, None, None]
        expected.append(weights @ value.repeat(N // NKV, 0) / total)
    close(packed_out(learnable_sink=sink, path="split-fuse"), np.concatenate(expected, 1).swapaxes(0, 1))


def test_a_packed_int8_nz_cache_equals_its_real_numbers():
    scale = np.abs(normal(NKV, D)) / 20
    causal = PACKED | {"atten_mask": COMPRESSED, "sparse_mode": 3}
    cache = {"block_table": TABLE, "block_size": 4, "actual_seq_lengths_kv": list(KEYS)}
    cache |= {"key_antiquant_scale": scale, "value_antiquant_scale": scale}
    real = (tnd(x * scale[:, None], KEYS) for x in (K8, V8))
    close(
        out(tnd(Q, ROWS), paged(K8, 5), paged(V8, 5), "nz", **causal | cache),
        out(tnd(Q, ROWS), *real, "packed", **causal),
    )


def test_only_the_legacy_path_has_a_window_in_decoding():
    cache = np.random.default_rng(0).standard_normal((1, 16, 32)).astype(np.float16)
    call = {"query": cache[:, :1], "key": cache, "value": cache, "num_heads": 1, "block_size": 16, "scale": 0.01}
    call |= {"block_table": np.zeros((1, 1), np.int32), "actual_seq_lengths_kv": [16]}

    def run(cann, **window):
        return opcheck.execute("FusedInferAttentionScore", **call, **window, cann=cann)["attention_out"]

    close(run("8.5", pre_tokens=1), cache[:, -1:])
    close(run("9.0", pre_tokens=1), run("9.0"))


def test_scores_that_float16_rounds_get_a_warning_unless_in_high_precision():
    query, key = np.zeros((2, 1, 1, 2, 16), np.float16)
    query[..., :2], key[0, 0, :, 0], key[0, 0, 1, 1] = 1, 32, 2**-7
    call = {"query": query, "key": key, "value": key, "num_heads": 1, "input_layout": "BNSD"}
    with pytest.warns(UserWarning, match="rounds them to float16"):
        opcheck.execute("npu_prompt_flash_attention", **call, scale_value=128.0)
    opcheck.execute("npu_prompt_flash_attention", **call, scale_value=128.0, sparse_mode=10)
    opcheck.execute("npu_prompt_flash_attention", **call, scale_value=0.25)
