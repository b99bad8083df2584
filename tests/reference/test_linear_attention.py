import numpy as np
import pytest
from ml_dtypes import bfloat16

import opcheck

CLOSE = {"rtol": 1e-2, "atol": 1e-4}


def integers(*values):
    return np.array(values, np.int32)


def tokens(count):
    """Two key heads of 8 features, and four value heads of 6."""
    rng = np.random.default_rng(0)
    narrow = {
        "query": rng.uniform(-0.5, 0.5, (count, 2, 8)),
        "key": rng.uniform(-0.5, 0.5, (count, 2, 8)),
        "value": rng.standard_normal((count, 4, 6)),
        "beta": rng.random((count, 4)),
    }
    decays = {"g": -rng.random((count, 4), np.float32) / 4}
    return {name: each.astype(bfloat16) for name, each in narrow.items()} | decays


def states(count, dtype=bfloat16):
    return np.random.default_rng(1).standard_normal((count, 4, 6, 8)).astype(dtype)


def steps(call, state, span):
    """Each token's output and state, by S ← S · diag(decay) · (I - β k kᵀ) + β v kᵀ."""
    wide, state = {name: each.astype(float) for name, each in call.items()}, state.astype(float)
    for token in span:
        for head in range(4):
            key, beta = wide["key"][token, head // 2], wide["beta"][token, head]
            gates = sum((wide[name][token, head] for name in ("g", "gk") if name in wide), np.zeros(8))
            kept = state[head] @ np.diag(np.exp(gates)) @ (np.eye(8) - beta * np.outer(key, key))
            state[head] = kept + beta * np.outer(wide["value"][token, head], key)
        yield token, np.stack([state[head] @ wide["query"][token, head // 2] / 2 for head in range(4)]), state.copy()


@pytest.mark.parametrize("gates", [(), ("g",), ("gk",), ("g", "gk")])
@pytest.mark.parametrize("accepted", [None, (2, 3)])
@pytest.mark.parametrize(
    ("op", "lengths", "dtype"),
    [("RecurrentGatedDeltaRule", (2, 4), bfloat16), ("VllmRecurrentGatedDeltaRule", (0, 2, 4), np.float32)],
)
def test_each_token_leaves_its_state_in_its_slot(op, lengths, dtype, accepted, gates):
    call = tokens(6) | {"gk": -np.random.default_rng(2).random((6, 4, 8), np.float32)}
    call = {name: each for name, each in call.items() if name in gates or name not in ("g", "gk")}
    state, slots = states(8, dtype), integers(5, 0, 7, 2, 3, 6)
    found = opcheck.execute(
        op,
        state=state,
        actual_seq_lengths=integers(*lengths),
        ssm_state_indices=slots,
        num_accepted_tokens=accepted and integers(*accepted),
        scale_value=0.5,
        **call,
    )
    for span, count in zip([range(2), range(2, 6)], accepted or (1, 1), strict=True):
        for token, out, after in steps(call, state[slots[span[count - 1]]], span):
            np.testing.assert_allclose(found["out"][token].astype(float), out, **CLOSE)
            np.testing.assert_allclose(found["state"][slots[token]].astype(float), after, **CLOSE)
    np.testing.assert_array_equal(found["state"][[1, 4]], state[[1, 4]])


def test_vllms_first_length_is_where_the_first_sequence_starts():
    call, state = tokens(3), states(3)
    where = {"actual_seq_lengths": integers(2, 0, 1), "ssm_state_indices": integers(0, 1, 2)}
    found = opcheck.execute("VllmRecurrentGatedDeltaRule", state=state, scale_value=0.5, **where, **call)
    [(_, out, _)] = steps(call, state[2], [2])
    np.testing.assert_allclose(found["out"][2].astype(float), out, **CLOSE)
    np.testing.assert_array_equal(found["state"][:2], state[:2])


def test_more_accepted_tokens_than_a_sequence_has_are_refused():
    where = {"actual_seq_lengths": integers(1, 2), "ssm_state_indices": integers(0, 1, 2)}
    with pytest.raises(opcheck.InvalidCall, match=r"num_accepted_tokens\[0\] is 2"):
        opcheck.execute(
            "RecurrentGatedDeltaRule", state=states(3), num_accepted_tokens=integers(2, 2), **where, **tokens(3)
        )


def test_a_slot_of_two_sequences_is_doubted():
    where = {"actual_seq_lengths": integers(1, 2), "ssm_state_indices": integers(0, 1, 0)}
    with pytest.warns(UserWarning, match="share a slot"):
        opcheck.execute("RecurrentGatedDeltaRule", state=states(3), **where, **tokens(3))


@pytest.mark.parametrize("decay", ["none", "some", "total"])
def test_chunks_give_what_single_steps_do(decay):
    call, state = tokens(105), states(4)
    if decay == "none":
        del call["g"]
    if decay == "total":
        call["g"][40] = -np.inf
    lengths = integers(70, 0, 3, 32)
    found = opcheck.execute(
        "ChunkGatedDeltaRule", initial_state=state, actual_seq_lengths=lengths, scale_value=0.5, **call
    )
    for sequence, end in enumerate(lengths.cumsum()):
        last = state[sequence].astype(float)
        for token, out, after in steps(call, state[sequence], range(end - lengths[sequence], end)):
            np.testing.assert_allclose(found["out"][token].astype(float), out, **CLOSE)
            last = after
        np.testing.assert_allclose(found["final_state"][sequence].astype(float), last, **CLOSE)


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape).astype(np.float16)


def convolved(text, weight, bias):
    """SiLU of each channel's convolution with a text that starts from nothing."""
    channels = zip(text.T.astype(float), weight.T.astype(float), strict=True)
    total = np.stack([np.convolve(signal, taps[::-1])[: len(text)] for signal, taps in channels], axis=1) + bias
    return total / (1 + np.exp(-total))


def convolve(op, decodes, x, **call):
    options = {"activation_mode": 1, "run_mode": int(decodes)} if op.startswith("Vllm") else {}
    found = opcheck.execute(op, x=x, bias=normal(64), **options, **call)
    return found["y"], found["convStates" if options else "conv_states"]


@pytest.mark.parametrize("taps", [2, 3, 4])
@pytest.mark.parametrize("op", ["CausalConv1d", "VllmCausalConv1d"])
def test_two_prefills_and_a_decode_step_convolve_the_whole_text(op, taps):
    texts, weight, before = normal(2, 8, 64), normal(taps, 64), normal(4, taps - 1, 64)
    call = {"weight": weight, "cache_indices": integers(3, 1)}
    first, cache = convolve(op, False, texts[:, :2], conv_states=before, **call)
    packed = {"query_start_loc": integers(0, 1, 6), "initial_state_mode": integers(1, 1)}
    second, cache = convolve(
        op, False, np.concatenate([texts[0, 2:3], texts[1, 2:7]]), conv_states=cache, **packed, **call
    )
    third, cache = convolve(op, True, np.stack([texts[0, 3:4], texts[1, 7:8]]), conv_states=cache, **call)
    for found, text in [([first[0], second[:1], third[0]], texts[0, :4]), ([first[1], second[1:], third[1]], texts[1])]:
        np.testing.assert_allclose(np.concatenate(found), convolved(text, weight, normal(64)), **CLOSE)
    np.testing.assert_array_equal(cache[1], texts[1, 1 - taps :])
    np.testing.assert_array_equal(cache[[0, 2]], before[[0, 2]])


@pytest.mark.parametrize("accepted", [1, 2, 3])
@pytest.mark.parametrize("op", ["CausalConv1d", "VllmCausalConv1d"])
def test_a_speculative_step_goes_on_from_the_accepted_tokens(op, accepted):
    drafts, call = normal(2, 3, 64), {"weight": normal(4, 64), "query_start_loc": integers(0, 3)}
    empty = np.zeros((1, 5, 64), np.float16)
    _, cache = convolve(op, True, drafts[0], conv_states=empty, num_accepted_tokens=integers(1), **call)
    found, _ = convolve(op, True, drafts[1], conv_states=cache, num_accepted_tokens=integers(accepted), **call)
    text = np.concatenate([drafts[0, :accepted], drafts[1]])
    np.testing.assert_allclose(found, convolved(text, call["weight"], normal(64))[-3:], **CLOSE)


@pytest.mark.parametrize(("op", "padding"), [("CausalConv1d", 0), ("VllmCausalConv1d", -1)])
def test_a_padding_sequence_leaves_the_cache_alone(op, padding):
    before, call = normal(3, 3, 64), {"weight": normal(4, 64), "cache_indices": integers(padding, 1)}
    y, cache = convolve(op, True, normal(2, 1, 64), conv_states=before, **call)
    assert y.any(axis=(1, 2)).tolist() == [False, True]
    assert (cache != before).any(axis=(1, 2)).tolist() == [False, True, False]
