"""What the plain operators' examples can't show: numbers as arguments, and outputs when an index has no values."""

import numpy as np
import pytest

import opcheck


def infer(call, soc="ascend910b"):
    op, *words = call.split()
    return opcheck.infer(op, dict(word.split("=") for word in words), soc=soc)


@pytest.mark.parametrize(
    ("call", "dtype", "shape"),
    [
        ("aclnnAdds self=f16[3,4] other=2", "float16", (3, 4)),
        ("aclnnMuls self=bf16[3] other=1e-3", "bfloat16", (3,)),
        ("aclnnMuls self=i32[3] other=2", "int32", (3,)),
        ("aclnnMuls self=i32[3] other=2.0", "float32", (3,)),
        ("aclnnMuls self=bool[3] other=2", "int64", (3,)),
        ("aclnnMuls self=bool[3] other=true", "bool", (3,)),
        ("aclnnDivs self=i32[3] other=-2", "float32", (3,)),
        ("aclnnAddV3 self=2.5 other=f16[3]", "float16", (3,)),
        ("aclnnInplaceAdd self=i32[3] other=i64[1]", "int32", (3,)),
        ("Sub x1=uint16[2] x2=uint16[2]", "uint16", (2,)),
        ("npu_dtype_cast self=f32[2] dtype=15", "bfloat16", (2,)),
        ("Transpose x=f16[2,3,4] perm=i64[3]", "float16", (-1, -1, -1)),
        ("Slice x=f16[4,8] offsets=i64[2] size=i64[2]", "float16", (-1, -1)),
        ("Slice x=f16[4,8] offsets=i64[2] size=[2,-1]", "float16", (2, -1)),
        ("ReduceSum x=f16[4,1,8] axes=i64[1] keep_dims=true", "float16", (-1, 1, -1)),
        ("ReduceSum x=f16[4,1,8] axes=i64[2]", "float16", (-1,)),
        ("GatherV2 x=f16[4,8] indices=i32[2,3] axis=i64[1]", "float16", (-1, -1, -1)),
        ("GatherV2 x=f16[4,8] indices=i32[] axis=1", "float16", (4,)),
        ("aclnnIndexSelect self=f16[4,8] index=i32[] dim=1", "float16", (4, 1)),
    ],
)
def test_valid_call_gives_its_output(call, dtype, shape):
    report = infer(call)
    assert not report.diagnostics
    assert (report.outputs["y"].dtype, report.outputs["y"].shape) == (dtype, shape)


@pytest.mark.parametrize(
    ("call", "rule"),
    [
        ("aclnnMuls self=f16[3] other=f16[2]", "number-has-no-axes"),
        ("aclnnAdds self=i32[3] other=2 alpha=0.5", "whole-alpha"),
        ("aclnnInplaceMuls self=i32[3] other=0.5", "result-fits-dtype"),
        ("aclnnInplaceAdd self=bool[3] other=i8[3]", "result-fits-dtype"),
        ("aclnnInplaceAdd self=f16[1,4] other=f16[3,4]", "result-fits-shape"),
        ("aclnnInplaceAdd self=f16[4] other=f16[3,5]", "shapes-broadcast"),
        ("aclnnInplaceExp self=i64[4]", "dtype"),
        ("aclnnInplaceSin self=i8[4]", "dtype"),
        ("aclnnCat tensors=uint64[4] dim=0", "dtype"),
        ("Add x1=uint16[2] x2=uint16[2]", "dtype"),
    ],
)
def test_one_fault_gives_one_error(call, rule):
    assert [error.rule for error in infer(call).errors] == [rule]


@pytest.mark.parametrize(
    ("op", "arguments", "expected"),
    [
        ("aclnnAdds", {"self": np.float16([1, 2]), "other": 2, "alpha": 3}, np.float16([7, 8])),
        ("aclnnMuls", {"self": np.int32([1, 2]), "other": 0.5}, np.float32([0.5, 1])),
        ("aclnnSubs", {"self": np.uint8([1, 2]), "other": 2}, np.uint8([255, 0])),
        ("aclnnIndexSelect", {"self": np.int8([[1, 2]]), "dim": 1, "index": np.array(1)}, np.int8([[2]])),
        ("GatherV2", {"x": np.array(5, np.int8), "indices": np.int32([0, 0]), "axis": 0}, np.int8([5, 5])),
    ],
)
def test_numbers_and_scalars_are_computed_with(op, arguments, expected):
    np.testing.assert_array_equal(opcheck.execute(op, arguments)["y"], expected, strict=True)
