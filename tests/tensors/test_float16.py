import numpy as np

from opcheck.tensors.arrays import round_to, widen

EVERY_FLOAT16 = np.arange(2**16, dtype=np.uint16).view(np.float16)


def test_widening_gives_numpys_bits():
    np.testing.assert_array_equal(
        widen(EVERY_FLOAT16).view(np.uint32), EVERY_FLOAT16.astype(np.float32).view(np.uint32)
    )


def test_rounding_gives_numpys_bits_at_and_around_every_tie():
    kept_bits = np.arange(2**19, dtype=np.uint32) << 13
    values = (kept_bits[:, None] + np.uint32([0, 1, 0x0FFF, 0x1000, 0x1001, 0x1FFF])).view(np.float32)
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(
            round_to(values, "float16").view(np.uint16), values.astype(np.float16).view(np.uint16)
        )


def test_part_of_each_row_is_widened_as_numpy_does():
    part = np.arange(2**17).astype(np.uint16).view(np.float16).reshape(256, 1, 512)[..., 64:]
    np.testing.assert_array_equal(widen(part), part.astype(np.float32))
