"""The plain operators, against loops over Python numbers."""

import itertools
import math
import operator

import numpy as np
import pytest

import opcheck

RNG = np.random.default_rng(0)
X = RNG.uniform(0.5, 2, (2, 3, 4)).astype(np.float32)


def run(op, **arguments):
    return opcheck.execute(op, arguments, soc="950")["y"]


def by_loop(shape, element):
    return np.array([element(*index) for index in np.ndindex(shape)]).reshape(shape)


@pytest.mark.parametrize(
    ("op", "combine"),
    [("Add", operator.add), ("Sub", operator.sub), ("Mul", operator.mul), ("RealDiv", operator.truediv)],
)
def test_binary_operators_broadcast_both_ways(op, combine):
    wanted = by_loop((2, 3, 4), lambda i, j, k: combine(float(X[i, 0, k]), float(X[1, j, 0])))
    np.testing.assert_array_equal(run(op, x1=X[:, :1], x2=X[1, :, :1]), wanted.astype(np.float32), strict=True)


@pytest.mark.parametrize(
    ("op", "x1", "x2", "extra", "wanted"),
    [
        ("Add", np.int8([127]), np.int8([1]), {}, np.int8([-128])),
        ("Add", np.int64([2**62 + 1]), np.int64([1]), {"alpha": 2}, np.int64([2**62 + 3])),
        ("Sub", np.array([True, True]), np.array([True, False]), {}, np.array([False, True])),
        ("aclnnSub", np.int32([3]), np.float16([1]), {"alpha": 0.5}, np.float16([2.5])),
        ("aclnnAdd", np.uint8([200]), np.int8([100]), {}, np.int16([300])),
        ("aclnnDiv", np.int32([1]), np.int32([4]), {}, np.float32([0.25])),
    ],
)
def test_integers_are_exact_and_aclnn_promotes(op, x1, x2, extra, wanted):
    np.testing.assert_array_equal(run(op, x1=x1, x2=x2, **extra), wanted, strict=True)


@pytest.mark.parametrize(
    ("op", "attrs", "function"),
    [
        ("Cos", {}, math.cos),
        ("Sin", {}, math.sin),
        ("Exp", {}, math.exp),
        ("Exp", {"base": 2, "scale": 3, "shift": 1}, lambda x: 2 * 8**x),
    ],
)
def test_unary_operators(op, attrs, function):
    np.testing.assert_allclose(run(op, x=X, **attrs), by_loop(X.shape, lambda *at: function(float(X[at]))), rtol=1e-7)


@pytest.mark.parametrize(
    ("x", "to", "wanted"),
    [
        (np.float32([1.9, -1.9]), "int32", [1, -1]),
        (np.float32([0.2, -0.0]), "bool", [True, False]),
        (np.float32([1 + 2**-8, 1 + 3 * 2**-8]), "bfloat16", [1, 1 + 2**-6]),
        (np.int32([257]), "uint8", [1]),
        (np.complex64([2.5 + 1j]), "float16", [2.5]),
    ],
)
def test_cast_truncates_to_integers_and_rounds_to_floats(x, to, wanted):
    y = run("Cast", x=x, dst_type=to)
    assert (y.dtype.name, y.astype(np.float64).tolist()) == (to, wanted)


@pytest.mark.parametrize(
    ("op", "arguments", "shape", "element"),
    [
        ("TensorMove", {}, (2, 3, 4), lambda i, j, k: X[i, j, k]),
        ("ZerosLike", {}, (2, 3, 4), lambda i, j, k: 0),
        ("Transpose", {"perm": [-1, 0, 1]}, (4, 2, 3), lambda k, i, j: X[i, j, k]),
        ("Slice", {"offsets": [1, 0, 1], "size": [1, 2, -1]}, (1, 2, 3), lambda i, j, k: X[1 + i, j, 1 + k]),
        ("GatherV2", {"indices": np.int32([[2], [0]]), "axis": 1}, (2, 2, 1, 4), lambda i, j, _, k: X[i, (2, 0)[j], k]),
        (
            "GatherV2",
            {"indices": np.int64([[3], [-4]]), "axis": -1, "batch_dims": 1, "negative_index_support": True},
            (2, 3, 1),
            lambda i, j, _: X[i, j, (3, 0)[i]],
        ),
        ("ConcatD", {"x": [X, X[:, :1], np.float32([])], "concat_dim": -2}, (2, 4, 4), lambda i, j, k: X[i, j % 3, k]),
        (
            "ReduceSum",
            {"axes": [0, -1]},
            (3,),
            lambda j: math.fsum(X[i, j, k] for i, k in itertools.product(range(2), range(4))),
        ),
        ("ReduceSum", {"axes": []}, (2, 3, 4), lambda i, j, k: X[i, j, k]),
        ("SoftmaxV2", {"axes": [1]}, (2, 3, 4), lambda i, j, k: math.exp(X[i, j, k]) / sum(map(math.exp, X[i, :, k]))),
    ],
)
def test_each_element_comes_from_the_right_place(op, arguments, shape, element):
    np.testing.assert_allclose(run(op, **{"x": X, **arguments}), by_loop(shape, element), rtol=1e-7)


def test_an_index_out_of_range_is_named():
    with pytest.raises(opcheck.InvalidCall, match=r"indices\[1\] is -1, but must be from 0 to 1"):
        run("GatherV2", x=X, indices=np.int32([0, -1]), axis=0)


def test_named_sizes_pass_through_axes():
    report = opcheck.infer("ConcatD", x=["f16[B,P,8]", "f16[B,S,8]"], concat_dim=1)
    assert (report.coverage, str(report.outputs["y"])) == ("full", "float16[B,P+S,8]")
    assert str(opcheck.infer("Add", x1="f16[B,1,8]", x2="f16[S,8]").outputs["y"]) == "float16[B,S,8]"


def test_a_format_cast_keeps_the_logical_shape_and_values():
    weight = RNG.integers(-128, 128, (20, 40), np.int8)
    tiled = opcheck.execute("npu_format_cast", weight, 29, soc="A2")["dst"]
    np.testing.assert_array_equal(tiled, weight)
