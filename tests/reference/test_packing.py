import struct

import ml_dtypes
import numpy as np
import pytest

import opcheck

RNG = np.random.default_rng(0)


def word(scale, offset=None, **arguments):
    offset = None if offset is None else np.float32([offset])
    return int(opcheck.execute("TransQuantParamV2", scale=np.float32([scale]), offset=offset, **arguments)["y"][0])


@pytest.mark.parametrize(
    ("scale", "round_mode", "kept"),
    [
        (1 + 2**-10 + 2**-11, 0, 1 + 2**-10),
        (1 + 2**-10 + 2**-11, 1, 1 + 2**-9),  # a tie goes to the even neighbour
        (1 + 2**-11, 1, 1),
        (-1 - 2**-11 - 2**-23, 1, -1 - 2**-10),
        (2 - 2**-12, 1, 2),
        (2**-130, 0, 2**-130),
        (2**-130, 1, 0),
        (np.inf, 1, np.inf),
    ],
)
def test_a_scale_keeps_ten_bits_of_its_fraction(scale, round_mode, kept):
    assert word(scale, round_mode=round_mode) == 1 << 46 | struct.unpack("I", struct.pack("f", kept))[0]


@pytest.mark.parametrize(("offset", "bits"), [(2.5, 2), (-1, 0x1FF), (300, 255), (-300, 0x100)])
def test_an_offset_is_nine_bits(offset, bits):
    assert word(1, offset) - word(1) == bits << 37


def test_one_scale_serves_every_offset():
    y = opcheck.execute("npu_trans_quant_param", scale=np.float32([0.5]), offset=np.float32([1, 2, 3]))["y"]
    assert (y.dtype, y.tolist()) == (np.int64, [word(0.5, offset) for offset in (1, 2, 3)])


def nibbles(words):
    return np.array([[int(each) >> 4 * at & 15 for each in row for at in range(8)] for row in words.view(np.uint32)])


def test_int4_values_are_packed_lowest_first():
    weight = RNG.integers(-8, 8, (3, 16), np.int32)
    packed = opcheck.execute("npu_convert_weight_to_int4pack", weight=weight)["y"]
    np.testing.assert_array_equal(nibbles(packed), weight % 16)


def test_float4_values_are_packed_as_their_codes():
    codes = RNG.permutation(np.arange(32, dtype=np.uint8) % 16).reshape(2, 16)
    weight = codes.view(ml_dtypes.float4_e2m1fn).astype(np.float32)
    packed = opcheck.execute("npu_convert_weight_to_int4pack", weight=weight, soc="ascend950")["y"]
    np.testing.assert_array_equal(nibbles(packed), codes)


def test_a_value_that_four_bits_cannot_hold_is_warned_of(cli, tmp_path):
    np.save(tmp_path / "weight.npy", np.full((2, 8), 9, np.int32))
    result = cli("exec", "ConvertWeightToInt4Pack", tmp_path / "weight.npy", "--out", tmp_path / "out")
    assert "outside -8 to 7" in result.out
