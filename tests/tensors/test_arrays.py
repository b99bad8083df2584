import numpy as np
import pytest

from opcheck.tensors.arrays import dtype_of, numpy_dtype, pack_int4, round_to, to_numpy, unpack_int4


@pytest.mark.parametrize(
    ("dtype", "finite"), [("bfloat16", 0x7F80), ("float16", 0x7C00), ("float8_e4m3fn", 0x7F), ("float8_e5m2", 0x7C)]
)
@pytest.mark.parametrize("sign", [1, -1])
def test_float64_beside_every_tie_rounds_once(dtype, finite, sign):
    target = numpy_dtype(dtype)
    values = sign * np.arange(finite, dtype=f"u{target.itemsize}").view(target).astype(np.float64)
    ties = (values[:-1] + values[1:]) / 2
    assert np.array_equal(round_to(ties * (1 - 1e-12), dtype).astype(np.float64), values[:-1])
    assert np.array_equal(round_to(ties * (1 + 1e-12), dtype).astype(np.float64), values[1:])
    assert not (round_to(ties, dtype).view(f"u{target.itemsize}") & 1).any()


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [("int4", -8, 7), ("uint8", 0, 255), ("int32", -(2**31), 2**31 - 1), ("int64", -(2**63), 2**63 - 1)],
)
def test_floats_round_to_even_and_saturate(dtype, low, high):
    rounded = round_to(np.float32([0.5, 1.5, 2.5, np.nan, -1e30, np.inf]), dtype)
    assert rounded.astype(np.int64).tolist() == [0, 2, 2, 0, low, high]


def test_int4_packs_the_first_element_lowest():
    values = np.int8([[1, 2, 3, 4, 5, -8, -1, 7]])
    assert pack_int4(values).tolist() == [[0x7F854321]]
    assert np.array_equal(unpack_int4(pack_int4(values)), values)


def test_torch_bfloat16_view_keeps_its_dtype():
    torch = pytest.importorskip("torch")
    array = to_numpy(torch.tensor([[1.5, 2], [3, 4]], dtype=torch.bfloat16, requires_grad=True).T)
    assert (dtype_of(array), array.astype(float).tolist()) == ("bfloat16", [[1.5, 3], [2, 4]])


@pytest.mark.parametrize("dtype", ["float8_e4m3fn", "float8_e5m2", "float8_e8m0", "float6_e2m3", "float4_e2m1"])
def test_a_large_array_rounds_to_a_tiny_float_as_a_small_one_does(dtype):
    bits = np.arange(2**16, dtype=np.uint32)[:, None] << 16 | np.uint32([0, 1, 0x8000, 0xFFFF])
    values = bits.view(np.float32).T
    in_pieces = np.stack([round_to(row, dtype) for row in values])
    np.testing.assert_array_equal(round_to(values, dtype).view(np.uint8), in_pieces.view(np.uint8))
