"""Ranks that each hold a slice of K must all get the dense product."""

import numpy as np
import pytest

import opcheck
from opcheck import PerRank

RANKS, M, K, N = 4, 6, 256, 8


def run(x1, x2, transposed=False, **others):
    weights = [part.T if transposed else part for part in np.split(x2, RANKS)]
    call = {"x1": PerRank(np.split(x1, RANKS, -1)), "x2": PerRank(weights), "is_trans_b": transposed}
    first, *rest = opcheck.execute("MatmulAllReduce", **call, **others, group="tp", rank_size=RANKS, soc="A2")["y"]
    assert len(rest) == RANKS - 1
    assert all(np.array_equal(first, other) for other in rest)
    return first.astype(np.float64)


def halves(*shapes):
    rng = np.random.default_rng(0)
    return (rng.standard_normal(shape).astype(np.float16) for shape in shapes)


def whole_numbers():
    rng = np.random.default_rng(1)
    return rng.integers(-128, 128, (M, K), np.int8), rng.integers(-128, 128, (K, N), np.int8)


@pytest.mark.parametrize("transposed", [False, True])
def test_every_rank_adds_its_bias_and_residual(transposed):
    x1, x2, bias, x3 = halves((2, 3, K), (K, N), N, (2, 3, N))
    wanted = x1.astype(np.float64) @ x2 + RANKS * (bias.astype(np.float64) + x3)
    np.testing.assert_allclose(run(x1, x2, transposed, bias=bias, x3=x3), wanted, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("transposed", [False, True])
def test_a_quantised_weight_is_restored_by_group(transposed):
    (x1, scale, offset), (_, x2) = halves((M, K), (K // 32, N), (K // 32, N)), whole_numbers()
    tables = {
        name: PerRank(part.T if transposed else part for part in np.split(table, RANKS))
        for name, table in (("antiquant_scale", scale), ("antiquant_offset", offset))
    }
    wanted = x1 @ ((x2 + offset.repeat(32, 0).astype(np.float64)) * scale.repeat(32, 0))
    np.testing.assert_allclose(run(x1, x2, transposed, **tables, antiquant_group_size=32), wanted, rtol=1e-3, atol=0.01)


@pytest.mark.parametrize(("wire", "margin"), [(None, 0), ((0.125, 0.25), RANKS * 0.125 / 2 + 0.25 / 2)])
def test_int8_sums_are_scaled_by_column_and_token(wire, margin):
    (x1, x2), bias = whole_numbers(), np.arange(N, dtype=np.int32) * 1000
    columns, tokens = np.linspace(2e-5, 4e-5, N, dtype=np.float32), np.linspace(0.5, 2, M, dtype=np.float32)
    scales = {f"comm_quant_scale_{at}": np.full(N, step, np.float16) for at, step in enumerate(wire or (), 1)}
    actual = run(x1, x2, bias=bias, dequant_scale=columns, pertoken_scale=tokens, **scales)
    wanted = (x1.astype(np.int64) @ x2 + RANKS * bias) * columns * tokens[:, None]
    np.testing.assert_allclose(actual, wanted, rtol=1e-3, atol=margin)
    assert wire is None or not (actual % wire[1]).any()
