import numpy as np
import pytest

import opcheck
from opcheck.reference.position import rotary_position_embedding_grad
from tests.reference.gradients import assert_gradients

D = 8
PAIRS = {  # by mode: the features that form each pair, and where the pair is written
    0: [((i, i + 4), (i, i + 4)) for i in range(4)],
    1: [((i, i + 1), (i, i + 1)) for i in range(0, D, 2)],
    2: [((i, i + 2), (i, i + 2)) for i in (0, 1, 4, 5)],
    3: [((2 * i, 2 * i + 1), (i, i + 4)) for i in range(4)],
}


def normal(*shapes, dtype=np.float32):
    rng = np.random.default_rng(0)
    return [rng.standard_normal(shape).astype(dtype) for shape in shapes]


def by_pairs(x, cos, sin, mode):
    y = np.empty_like(x)
    for (a, b), (first, second) in PAIRS[mode]:
        y[..., first] = x[..., a] * cos[..., first] - x[..., b] * sin[..., first]
        y[..., second] = x[..., b] * cos[..., second] + x[..., a] * sin[..., second]
    return y


@pytest.mark.parametrize("mode", PAIRS)
def test_each_mode_turns_its_pairs(mode):
    x, cos, sin = normal((2, 3000, 2, D), (1, 3000, 1, D), (1, 3000, 1, D))  # more than one block
    y = opcheck.execute("RotaryPositionEmbedding", x=x, cos=cos, sin=sin, mode=mode)["y"]
    np.testing.assert_allclose(y, by_pairs(x, cos, sin, mode), atol=1e-6)


@pytest.mark.parametrize("mode", PAIRS)
def test_gradients_match_finite_differences(mode):
    x, dy, cos, sin = normal((2, 3, 2, D), (2, 3, 2, D), (1, 3, 1, D), (1, 3, 1, D), dtype=np.float64)
    found = rotary_position_embedding_grad(dy, cos, sin, x, mode, "float32", casts=False)
    inputs = {"x": x, "cos": cos, "sin": sin}
    gradients = {name: found[f"d{name}"] for name in inputs}
    assert_gradients(lambda **given: {"y": by_pairs(**given, mode=mode)}, inputs, {"y": dy}, gradients)


@pytest.mark.parametrize(("rotary_mode", "mode"), [("half", 0), ("interleave", 1), ("quarter", 2)])
def test_query_and_key_turn_alike(rotary_mode, mode):
    query, key, cos, sin = normal((2, 3, 4, D), (2, 3, 2, D), (2, 3, 1, D), (2, 3, 1, D))
    found = opcheck.execute("ApplyRotaryPosEmb", query=query, key=key, cos=cos, sin=sin, rotary_mode=rotary_mode)
    np.testing.assert_allclose(found["query"], by_pairs(query, cos, sin, mode), atol=1e-6)
    np.testing.assert_allclose(found["key"], by_pairs(key, cos, sin, mode), atol=1e-6)


def test_interleave_rope_multiplies_neighbours_as_complex_numbers():
    x, angle = normal((2, 2, 3, 64), (2, 1, 3, 32), dtype=np.float16)
    cos, sin = np.tile(np.cos(angle), 2), np.tile(np.sin(angle), 2)
    turned = x.astype(np.float64).view(np.complex128) * np.exp(1j * angle)
    y = opcheck.execute("InterleaveRope", x=x, cos=cos, sin=sin)["y"]
    np.testing.assert_allclose(y, np.concatenate([turned.real, turned.imag], -1), atol=5e-3)


def test_torch_npu_rounds_the_tables_first():
    x, cos, sin = normal((2, 3, 2, D), (1, 3, 1, D), (1, 3, 1, D))
    x, narrow_cos, narrow_sin = (each.astype(np.float16) for each in (x, cos, sin))
    mixed = opcheck.execute("npu_rotary_mul", x=x, cos=cos, sin=sin)["y"]
    np.testing.assert_array_equal(mixed, opcheck.execute("npu_rotary_mul", x=x, cos=narrow_cos, sin=narrow_sin)["y"])


def test_a_narrow_table_leaves_the_rest_of_a_head_as_it_is():
    heads, cos, sin = normal((1, 3, 2, 128), (1, 3, 1, 64), (1, 3, 1, 64))
    found = opcheck.execute("ApplyRotaryPosEmb", query=heads, key=heads, cos=cos, sin=sin)
    first, second, rest = np.split(heads, [32, 64], -1)
    turned = heads[..., :64] * cos + np.concatenate([-second, first], -1) * sin
    np.testing.assert_allclose(found["query"], np.concatenate([turned, rest], -1), atol=1e-5)


@pytest.mark.parametrize("mode", [0, 1])
def test_the_matrix_of_a_modes_pairs_gives_that_mode(mode):
    x, cos, sin = normal((2, 3, 2, D), (1, 3, 1, D), (1, 3, 1, D))
    rotate = np.zeros((D, D), np.float32)
    for (a, b), _ in PAIRS[mode]:
        rotate[b, a], rotate[a, b] = -1, 1
    call = {"x": x, "cos": cos, "sin": sin, "soc": "ascend910b"}
    by_matrix = opcheck.execute("RotaryPositionEmbedding", rotate=rotate, **call)["y"]
    np.testing.assert_allclose(by_matrix, opcheck.execute("RotaryPositionEmbedding", mode=mode, **call)["y"], atol=1e-6)


@pytest.mark.parametrize("rotary_mode", ["half", "interleave"])
@pytest.mark.parametrize(
    ("sections", "cache_mode", "row_of_angle"),
    [
        ([0, 0, 0], "default", [0] * 32),
        ([8, 12, 12], "default", [0] * 8 + [1] * 12 + [2] * 12),
        ([24, 20, 20], "interleave", [0, 1, 2] * 20 + [0] * 4),
    ],
)
def test_each_angle_comes_from_its_row_of_positions(rotary_mode, sections, cache_mode, row_of_angle):
    half = len(row_of_angle)
    query, key, table = normal((3, 256), (3, 128), (9, 2 * half))
    positions = np.random.default_rng(0).permutation(9).reshape(3, 3)
    modes = {"mrope_section": sections, "rotary_mode": rotary_mode, "cache_mode": cache_mode}
    found = opcheck.execute("npu_mrope", positions if sections[0] else positions[0], query, key, table, 128, **modes)
    for name, x in (("queryOut", query), ("keyOut", key)):
        heads = x.reshape(3, -1, 128).copy()
        for token, angle in np.ndindex(3, half):
            cos, sin = table[positions[row_of_angle[angle], token], [angle, half + angle]]
            pair = [angle, half + angle] if rotary_mode == "half" else [2 * angle, 2 * angle + 1]
            heads[token][:, pair] = heads[token][:, pair] @ [[cos, sin], [-sin, cos]]
        np.testing.assert_allclose(found[name], heads.reshape(x.shape), atol=1e-5)
