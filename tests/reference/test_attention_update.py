import numpy as np
import pytest

import opcheck

RNG = np.random.default_rng(0)
SCORES, VALUES = 3 * RNG.standard_normal((5, 12)), RNG.standard_normal((12, 8))


def attention(keys):
    powers = np.exp(SCORES[:, keys])
    total = powers.sum(axis=1)
    return np.log(total).astype(np.float32), (powers @ VALUES[keys] / total[:, None]).astype(np.float32)


@pytest.mark.parametrize("shift", [0, 1000])
def test_merged_parts_are_attention_over_all_the_keys(shift):
    lse, go = zip(*map(attention, [slice(0, 1), slice(1, 7), slice(7, 12)]), strict=True)
    found = opcheck.execute("AttentionUpdate", lse=[each + shift for each in lse], go=list(go), update_type=1)
    whole_lse, whole = attention(slice(None))
    np.testing.assert_allclose(found["output"], whole, atol=1e-4)
    np.testing.assert_allclose(found["lse_m"], whole_lse + shift, atol=1e-4)


@pytest.mark.parametrize("mark", [np.inf, -np.inf])
def test_a_part_that_saw_no_key_has_no_weight(mark):
    lse, go = attention(slice(None))
    found = opcheck.execute("npu_attention_update", [np.full_like(lse, mark), lse], [np.ones_like(go), go], 0)
    np.testing.assert_array_equal(found["output"], go)
    assert "lse_m" not in found
