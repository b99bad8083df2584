"""msprobe's dumps of the frameworks' own functions, judged by the built-in specs."""

import json

import pytest


def tensor(dtype, *shape):
    return {"type": "torch.Tensor", "dtype": f"torch.{dtype}", "shape": shape}


def plain(value):
    is_plain = isinstance(value, int | float | str)
    return {"type": type(value).__name__, "value": value} if is_plain else value


def dump(key, args, result, **keywords):
    record = {"input_args": list(map(plain, args)), "input_kwargs": {k: plain(v) for k, v in keywords.items()}}
    return {"task": "statistics", "data": {f"{key}.0.forward": record | {"output": [result]}}}


HEADS = (1, 2, 1, 64)
HALF, SINGLE, WHOLE = tensor("float16", 2, 6), tensor("float32", 2, 6), tensor("int32", 2, 6)


@pytest.mark.parametrize(
    ("op", "content"),
    [
        ("Add", dump("Tensor.__add__", [HALF, SINGLE], SINGLE)),
        ("Add", dump("Tensor.__iadd__", [HALF, SINGLE], HALF)),
        ("Add", dump("Tensor.__add__", [HALF, tensor("float32")], HALF)),
        ("Add", dump("Torch.add", [HALF, HALF], HALF, alpha=2)),
        ("Add", dump("Aten.add.Tensor", [HALF, HALF], HALF)),
        ("Sub", dump("Tensor.__rsub__", [WHOLE, 1], WHOLE)),
        ("Sub", dump("Tensor.sub_", [HALF, 0.5], HALF)),
        ("Mul", dump("Tensor.__mul__", [WHOLE, 0.5], SINGLE)),
        ("Mul", dump("Tensor.__imul__", [tensor("float16"), 0.5], tensor("float16"))),
        ("Mul", dump("Mint.mul", [HALF, HALF], HALF)),
        ("RealDiv", dump("Tensor.__truediv__", [WHOLE, 2], SINGLE)),
        ("RealDiv", dump("Torch.div", [HALF, HALF], HALF, rounding_mode=None)),
        ("ConcatD", dump("Torch.cat", [[HALF, HALF]], tensor("float16", 4, 6))),
        ("ConcatD", dump("Mint.concat", [[HALF, HALF]], tensor("float16", 2, 12), axis=-1)),
        ("SoftmaxV2", dump("Functional.softmax", [HALF], HALF, dim=-1, _stacklevel=3, dtype=None)),
        ("ReduceSum", dump("Tensor.sum", [WHOLE], tensor("int64"))),
        ("ReduceSum", dump("Torch.sum", [HALF, 1], tensor("float16", 2, 1), keepdim=True)),
        ("Cast", dump("Tensor.float", [HALF], SINGLE)),
        ("Cast", dump("Tensor.to", [HALF, "torch.float32"], SINGLE)),
        ("Cos", dump("Torch.cos", [WHOLE], SINGLE)),
        ("GatherV2", dump("Functional.embedding", [tensor("int64", 5), HALF], tensor("float16", 5, 6))),
        ("MatMulV3", dump("Tensor.__matmul__", [HALF, tensor("float16", 6, 3)], tensor("float16", 2, 3))),
    ],
)
def test_functions_methods_and_operators_reach_their_specs(batch, op, content):
    (report,) = batch(content, "--strict")
    assert (report["op"], report["coverage"], report["diagnostics"]) == (op, "full", [])


LINEAR = [tensor("float32", 3, 6), tensor("float32", 3)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (dump("Tensor.__add__", [HALF, tensor("float16", 5)], HALF), "note:sliced"),
        (dump("Torch.cat", [[HALF, HALF]], HALF), "note:sliced"),
        (dump("Torch.div", [WHOLE, 2], WHOLE, rounding_mode="floor"), "note:unchecked"),
        (dump("Tensor.to", [HALF, 0], HALF), "note:unchecked"),
        (dump("Distributed.add", [HALF, HALF], HALF), "note:unknown-op"),
        (dump("Functional.linear", [SINGLE, *LINEAR], tensor("float16", 2, 3)), "note:source"),
        (dump("Functional.linear", [HALF, *LINEAR], tensor("float16", 2, 3)), "note:source"),
        (dump("Functional.linear", [SINGLE, *LINEAR], tensor("int32", 2, 3)), "warning:output"),
        (
            dump(
                "NPU.npu_rotary_mul",
                [tensor("bfloat16", *HEADS), *[tensor("float32", *HEADS)] * 2],
                tensor("float32", *HEADS),
            ),
            "note:source",
        ),
        (dump("Primitive.matmul", [[HALF, HALF]], tensor("float16", 2, 2)), "note:unchecked"),
        (dump("Primitive.dense.MatMul", [[HALF, HALF]], tensor("float16", 2, 2)), ""),
        (dump("Primitive.norm.RmsNorm", [[HALF, tensor("float16", 6)]], HALF), ""),
        (dump("Primitive.norm.RmsNorm", [[tensor("float16", 2, 64), tensor("float16", 32)]], HALF), "warning:shape"),
        (dump("Primitive.add.Add", [[WHOLE, SINGLE]], SINGLE), ""),
        (dump("Primitive.mul.Mul", [[HALF, plain(2.0)]], HALF), "note:unchecked"),
        (dump("NPU.npu_rms_norm", [HALF, tensor("float16", 6)], HALF, novelty=1), "note:unchecked"),
        ({"task": "statistics", "data": {"NPU.npu_rms_norm.0.forward": {"output": [HALF]}}}, "note:unchecked"),
    ],
)
def test_a_call_that_ran_raises_no_false_alarm(faults, content, expected):
    assert faults(content) == [expected]


@pytest.mark.parametrize(
    "content",
    [
        dump("NPU.npu_dynamic_quant", [tensor("float16", 4, 64)], tensor("uint8", 4, 64), dst_type=290),
        dump(
            "NPU.npu_dequant_swiglu_quant",
            [tensor("bfloat16", 4, 128)],
            tensor("uint8", 4, 32),
            quant_mode=1,
            dst_type=296,
        ),
    ],
)
def test_a_dtype_that_pytorch_lacks_is_recorded_as_its_bytes(faults, content):
    for options in ((), ("--soc", "950")):
        assert not {"warning", "error"} & {each.partition(":")[0] for each in faults(content, *options)[0].split()}


SLICED = dump("NPU.npu_add_rms_norm", [HALF, tensor("float16", 4, 6), tensor("float16", 6)], HALF)


@pytest.mark.parametrize(
    "content",
    [
        SLICED,
        dump("NPU.npu_rms_norm", [HALF, tensor("float16", 64)], HALF),
        dump("NPU.npu_swiglu", [tensor("float16", 2, 64)], tensor("float16", 2, 64)),
        dump("Torch.matmul", [HALF, tensor("float16", 2, 8)], tensor("float16", 2, 8)),
    ],
)
@pytest.mark.parametrize("options", [(), ("--soc", "A2", "--cann", "9.0")])
def test_sizes_that_no_call_that_ran_can_have_had_were_sliced(batch, content, options):
    (report,) = batch(content, "--strict", *options)
    assert (report["ok"], report["coverage"]) == (True, "partial")
    assert ["`slice`" in each["hint"] for each in report["diagnostics"] if each["rule"] == "sliced"] == [True]


def test_a_call_with_no_result_may_have_failed(batch):
    record = {"input_args": next(iter(SLICED["data"].values()))["input_args"]}
    (report,) = batch(SLICED | {"data": {"NPU.npu_add_rms_norm.0.forward": record}})
    assert not report["ok"]
    assert "`slice`" in report["diagnostics"][0]["hint"]


def test_slicing_excuses_neither_a_rank_nor_the_limits_of_the_chip_that_is_named(faults):
    assert "error:" in faults(dump("NPU.npu_rms_norm", [tensor("float16", 6), HALF], tensor("float16", 6)))[0]
    narrow = dump("NPU.npu_swiglu", [HALF], tensor("float16", 2, 3))
    assert faults(narrow, "--soc", "310P") == ["error:halves-aligned"]


def test_dumps_that_were_joined_are_all_read(batch):
    text = json.dumps(dump("Tensor.__add__", [HALF, HALF], HALF), indent=1)
    reports = batch(f"{text}\n{text}")
    assert [report["line"] for report in reports] == [4, 5 + text.count("\n")]
