import numpy as np
import pytest

import opcheck

CALL = {"x1": "f16[3,4,32]", "x2": "f16[4,32,16]", "perm_x1": [1, 0, 2], "perm_x2": [0, 1, 2], "perm_y": [1, 0, 2]}


@pytest.mark.parametrize(
    ("changes", "subscripts"),
    [
        ({}, "mbk,bkn->mbn"),
        ({"x1": "f16[4,3,32]", "perm_x1": [0, 1, 2]}, "bmk,bkn->mbn"),
        ({"x2": "f16[4,16,32]", "perm_x2": [0, 2, 1]}, "mbk,bnk->mbn"),
    ],
)
def test_the_rows_come_first(changes, subscripts):
    case = opcheck.gen("TransposeBatchMatMul", CALL | changes)
    opcheck.assert_close(np.float16(np.einsum(subscripts, *map(np.float64, case.inputs.values()))), case.expected["y"])


def test_a_split_puts_groups_of_batches_first():
    whole, split = (opcheck.gen("TransposeBatchMatMul", CALL, batch_split_factor=n).expected["y"] for n in (1, 2))
    np.testing.assert_array_equal(split, [whole[:, :2].reshape(3, 32), whole[:, 2:].reshape(3, 32)])


def test_each_column_of_each_batch_has_a_scale():
    scale = np.float32(2) ** np.resize([-1, 0, 1], 64).astype(np.float32)
    case = opcheck.gen("TransposeBatchMatMul", CALL, scale=scale.view(np.int32).astype(np.int64))
    sums = np.einsum("mbk,bkn->mbn", np.float64(case.inputs["x1"]), np.float64(case.inputs["x2"])).reshape(3, 1, 64)
    opcheck.assert_close(np.int8(np.rint(sums * scale).clip(-128, 127)), case.expected["y"])
