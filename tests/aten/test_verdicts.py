"""Plain operators, called as the stand-in device calls them."""

import json
import math
import shlex

import pytest

import opcheck
from opcheck.checker import Checker
from opcheck.formats.call_file import call_record
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.spelling import parse_tensor as t

NINE = "[2,1,2,1,2,1,2,1,2]"
F16, BF16, F32, F64, C64 = (t(f"{dtype}[4,8]") for dtype in ("f16", "bf16", "f32", "f64", "c64"))
I8, I32, I64, BOOL, FP8 = (t(f"{dtype}[4,8]") for dtype in ("i8", "i32", "i64", "bool", "float8_e4m3fn"))
INDEX = t("i64[2]")
IMAGE = {dtype: t(f"{dtype}[1,3,8,8]") for dtype in ("f16", "bf16", "f64")}
SCATTER = {"self": F32, "dim": 0, "index": I64, "src": F32}


def bound(overload, soc, arguments, **options):
    checker = Checker.open(soc=soc, **options)
    return checker, checker.bind(f"torch.ops.aten.{overload}", keywords=({"jit_compile": False} | arguments).items())


def judged(overload, soc="A2", options=None, /, **arguments):
    checker, call = bound(overload, soc, arguments, **options or {})
    return checker.report(call)


def findings(report):
    return " ".join(f"{each.severity}:{each.rule}" for each in report.diagnostics if each.severity != "note")


CASES = [
    # A function's own list, by chip
    ("gelu.default", "A2", {"self": F64}, "error:api-dtype"),
    ("gelu.out", "A2", {"self": BF16, "out": BF16}, ""),
    ("gelu.default", "310P", {"self": BF16}, "error:api-dtype"),
    ("silu.default", "310P", {"self": F16}, ""),
    ("max.dim", "A2", {"self": I32, "dim": 1}, "error:api-dtype"),
    ("max.dim", "950", {"self": I32, "dim": 1}, ""),
    ("max.default", "A2", {"self": I32}, ""),
    ("index.Tensor", "A2", {"self": C64, "indices": [None, INDEX]}, "error:api-dtype"),
    ("index.Tensor", "A2", {"self": F32, "indices": [None, t("u8[8]")]}, ""),
    ("gather.default", "A3", {"self": C64, "dim": 1, "index": I64}, "error:api-dtype"),
    ("convolution.default", "A2", {"input": IMAGE["f64"], "weight": IMAGE["f64"]}, "error:api-dtype"),
    ("convolution.default", "A2", {"input": IMAGE["bf16"], "weight": IMAGE["bf16"]}, ""),
    ("native_batch_norm.default", "A2", {"input": IMAGE["f64"]}, "error:api-dtype"),
    ("native_dropout.default", "A2", {"input": F64, "p": 0.1, "train": True}, "error:api-dtype"),
    ("native_dropout.default", "A2", {"input": F64, "p": 0.1, "train": False}, ""),
    # Tensors without elements
    ("gelu.default", "A2", {"self": t("f64[0,8]")}, "error:api-dtype"),
    ("native_batch_norm.default", "A2", {"input": t("f64[0,3,8,8]")}, ""),
    ("cat.default", "A2", {"tensors": [t("f32[0]"), F16], "result": "float32"}, ""),
    # Promoted dtypes, results and numbers
    ("mse_loss.default", "A2", {"self": F32, "target": F64}, "error:api-dtype"),
    ("remainder.Tensor", "A2", {"self": I8, "other": I8}, "error:api-dtype"),
    ("remainder.Tensor", "A2", {"self": I8, "other": I32}, ""),
    ("remainder.Tensor", "A2", {"self": I8, "other": 2, "result": "int8"}, "error:api-dtype"),
    ("remainder.Tensor", "A2", {"self": I8, "other": 2.5, "result": "float32"}, ""),
    ("cumsum.default", "A2", {"self": BOOL, "dim": -1, "result": "int64"}, ""),
    ("cumsum.default", "A2", {"self": BOOL, "dim": -1, "dtype": "bool"}, "error:api-dtype"),
    ("masked_fill_.Tensor", "A2", {"self": BF16, "mask": BOOL, "value": -math.inf}, ""),
    ("masked_fill_.Scalar", "A2", {"self": F64, "mask": BOOL, "value": 0.0}, "error:api-dtype"),
    ("mul.Tensor", "A2", {"self": 2.0, "other": F16}, ""),
    ("mul.Tensor", "A2", {"self": C64, "other": 1j}, ""),
    # Factories
    ("ones.default", "A2", {"size": [4, 8], "dtype": "complex64"}, "error:api-dtype"),
    ("ones.default", "A2", {"size": [1] * 9, "dtype": "float32"}, "error:api-rank"),
    ("zeros.default", "A2", {"size": [4, 8], "dtype": "complex64"}, ""),
    ("zeros.default", "A2", {"size": [4, 8], "dtype": "float8_e4m3fn"}, "error:api-dtype"),
    ("zeros.default", "950", {"size": [4, 8], "dtype": "float8_e4m3fn"}, ""),
    # Ranks
    ("clone.default", "A2", {"self": t(f"f32{NINE}")}, "error:api-rank"),
    ("clone.default", "A2", {"self": t("f32[2,1,2,1,2,1,2,2]")}, ""),
    ("view.default", "A2", {"self": t(f"f32{NINE}"), "size": [32]}, ""),
    ("argmax.default", "A2", {"self": t(f"f32{NINE}")}, ""),
    ("argmax.default", "A2", {"self": t(f"f32{NINE}"), "dim": 0}, "error:api-rank"),
    ("silu.default", "A2", {"self": t(f"f32{NINE}")}, "warning:doubtful-rank"),
    # Wrappers that step in
    ("ceil.default", "A2", {"self": I64}, ""),
    ("softmax.int", "A2", {"self": I64, "dim": -1, "dtype": "float32"}, ""),
    ("upsample_bilinear2d.default", "A2", {"self": IMAGE["f64"]}, "error:wrapper-check"),
    ("random_.from", "A2", {"self": t("u64[4]"), "from": 0, "to": 9}, "error:wrapper-check"),
    ("contiguous.default", "A2", {"self": IMAGE["f16"], "memory_format": "channels_last"}, "error:wrapper-check"),
    ("copy_.default", "A2", {"self": BF16, "src": FP8}, "error:wrapper-check"),
    ("copy_.default", "A2", {"self": FP8, "src": FP8}, ""),
    ("_to_copy.default", "950", {"self": FP8, "dtype": "bfloat16"}, ""),
    # The CPU, and no kernel
    ("lgamma.out", "A2", {"self": F32, "out": F32}, "warning:cpu-fallback"),
    ("huber_loss.default", "A2", {"self": F32, "target": F32}, "warning:cpu-fallback"),
    ("logit.default", "310P", {"self": F32}, "warning:cpu-fallback"),
    ("logit.default", "A2", {"self": F32}, ""),
    ("scatter_reduce.two", "A2", SCATTER | {"reduce": "amax"}, "warning:cpu-fallback"),
    ("scatter_reduce.two", "A2", SCATTER | {"reduce": "sum"}, ""),
    ("scatter_reduce.two", "950", SCATTER | {"reduce": "sum"}, "warning:cpu-fallback"),
    ("cudnn_convolution.default", "A2", {"self": IMAGE["f16"], "weight": IMAGE["f16"]}, "error:no-kernel"),
    # What is not sure
    ("sort.default", "310P", {"self": F64, "jit_compile": True}, "warning:doubtful-dtype"),
    ("mul.Tensor", "310P", {"self": BF16, "other": BF16, "jit_compile": True}, "warning:doubtful-dtype"),
    ("sort.default", "950", {"self": F64, "jit_compile": True}, "error:api-dtype"),
    ("zeros.default", "310P", {"size": [4, 8], "dtype": "bfloat16"}, "warning:doubtful-dtype"),
    ("_foreach_mul_.Scalar", "A2", {"self": [F64, F64], "scalar": 0.9}, "warning:doubtful-dtype"),
    ("_foreach_mul_.Scalar", "A2", {"self": [BF16, BF16], "scalar": 0.9}, ""),
    ("gelu.default", "A2", {"self": t("f64[32,32]@NZ")}, "warning:doubtful-dtype warning:unchecked"),
    ("mm.default", "A2", {"self": t("f16[32,32]@NZ"), "mat2": t("f16[32,32]")}, "warning:unchecked"),
    ("linalg_vector_norm.default", "A2", {"self": F64}, "warning:doubtful-dtype"),
    ("linalg_vector_norm.default", "950", {"self": F64}, "error:api-dtype"),
    # Full specs
    ("mm.default", "A2", {"self": t("f16[32,32]"), "mat2": t("f16[32,32]@NZ")}, ""),
    ("mm.default", "A2", {"self": F64, "mat2": t("f64[8,4]")}, "error:dtype"),
    ("mul.Tensor", "310P", {"self": BF16, "other": BF16}, "error:dtype"),
    ("mul.Tensor", "A2", {"self": F16, "other": -math.inf}, ""),
    ("add.Tensor", "A2", {"self": t(f"f16{NINE}"), "other": t(f"f16{NINE}")}, "error:at-most-eight-axes"),
    ("cat.default", "A2", {"tensors": [F16, F16], "dim": 1}, ""),
    ("sum.dim_IntList", "A2", {"self": BOOL, "dim": [1], "keepdim": True, "result": "int64"}, ""),
    ("zero_.default", "310P", {"self": BF16}, "warning:documented-dtype"),
    ("exp.default", "A2", {"self": I32}, "error:dtype"),
    ("exp.default", "A2", {"self": I64}, ""),
]
each_case = pytest.mark.parametrize(("overload", "soc", "arguments", "expected"), CASES)


@each_case
def test_verdict(overload, soc, arguments, expected):
    report = judged(overload, soc, **arguments)
    assert findings(report) == expected
    assert all(each.hint for each in report.diagnostics)


def gist(report):
    return report.op, report.coverage, [each.message for each in report.diagnostics]


def gist_of_json(line):
    report = json.loads(line)
    return report["op"], report["coverage"], [each["message"] for each in report["diagnostics"]]


@each_case
def test_command_line_gives_the_same_verdict(cli, overload, soc, arguments, expected):
    checker, call = bound(overload, soc, arguments)
    again = cli(*shlex.split(checker.command_line(call))[1:], "--format=json")
    assert gist_of_json(again.out) == gist(checker.report(call))


def test_call_file_gives_the_same_verdicts(cli, tmp_path):
    calls = [bound(overload, soc, arguments) for overload, soc, arguments, _ in CASES]
    records = (call_record(checker.spec_of(call), call) for checker, call in calls)
    (file := tmp_path / "calls.jsonl").write_text("\n".join(json.dumps(each, allow_nan=False) for each in records))
    again = cli("batch", file, "--format", "json").out.splitlines()
    assert [*map(gist_of_json, again)] == [gist(checker.report(call)) for checker, call in calls]


@pytest.mark.parametrize(
    ("overload", "arguments", "op", "api"),
    [
        ("add.Tensor", {"self": F16, "other": F32, "alpha": 2}, "Add", "aclnnAdd"),
        ("add_.Tensor", {"self": F16, "other": 1}, "Add", "aclnnInplaceAdds"),
        ("addmm.default", {"self": t("f16[4]"), "mat1": F16, "mat2": t("f16[8,4]")}, "MatMulV3", "aclnnAddmm"),
        ("matmul.default", {"self": F16, "other": t("f16[8]")}, "MatMulV3", "aclnnMatmul"),
        ("softmax.int", {"self": F16, "dim": -1}, "SoftmaxV2", "aclnnSoftmax"),
        ("sum.default", {"self": F16}, "ReduceSum", "aclnnReduceSum"),
        ("embedding.default", {"weight": F16, "indices": INDEX}, "GatherV2", "aclnnEmbedding"),
        (
            "native_layer_norm.default",
            {"input": F16, "normalized_shape": [8], "eps": 1e-5},
            "LayerNormV4",
            "aclnnLayerNorm",
        ),
    ],
)
def test_overload_that_reaches_a_full_spec_is_judged_by_it(overload, arguments, op, api):
    checker, call = bound(overload, "A2", arguments)
    assert (call.op, call.api) == (op, api)
    assert (checker.report(call).coverage, checker.report(call).diagnostics) == ("full", ())


@pytest.mark.parametrize(
    ("overload", "arguments", "message", "hint"),
    [
        ("gelu.default", {"self": F64}, "self is float64, which aclnnGelu does not take", "cast it to float32"),
        ("max.dim", {"self": I32, "dim": 0}, "self is int32, which aclnnMaxDim does not take", "cast it to int64"),
        (
            "abs.default",
            {"self": t("c128[4]")},
            "self is complex128, which aclnnAbs does not take",
            "cast it to complex64",
        ),
        (
            "triu.default",
            {"self": C64},
            "self is complex64, which aclnnTriu does not take",
            "split it with view_as_real, and work in float32",
        ),
        (
            "arange.default",
            {"end": 4, "dtype": "int8"},
            "the result is int8, which aclnnArange does not take",
            "make it int64",
        ),
    ],
)
def test_hint_names_a_dtype_that_works(overload, arguments, message, hint):
    assert [(each.message, each.hint) for each in judged(overload, **arguments).diagnostics] == [(message, hint)]


def test_jit_is_on_by_default_on_310p():
    (warning,) = opcheck.infer("aten::gelu", "bf16[4]", soc="310P").diagnostics
    assert warning.severity == "warning"
    assert "jit_compile=False" in warning.message


def test_release_decides_whether_scatter_reduce_falls_back():
    assert (
        findings(judged("scatter_reduce.two", "A2", {"cann": "9.1"}, **SCATTER, reduce="sum")) == "warning:cpu-fallback"
    )


def test_dtype_that_only_some_releases_refuse_is_a_warning_there():
    assert findings(judged("roll.default", "A2", {"cann": "8.5"}, self=t("i16[4]"))) == "warning:doubtful-dtype"
    assert findings(judged("roll.default", "A2", self=t("i16[4]"))) == ""


def test_aclnn_function_is_never_plainly_valid(cli):
    assert cli("infer", "aclnnGelu", "self=4x8:f16", "--soc", "A2").out.strip().endswith("dtype and rank checked")
    assert cli("infer", "aclnnGelu", "self=4x8:f16", "--full").status == 1
    assert cli("infer", "aclnnGeluGetWorkspaceSize", "self=4x8:f64").status == 1
    assert "too little to make calls from" in cli("sample", "aclnnGelu").err
    assert "On ascend310p: float32 or float16" in " ".join(cli("show", "aclnnGelu", "self").out.split())


def test_rules_can_be_ignored(cli):
    assert cli("infer", "aclnnGelu", "self=4x8:f64", "--ignore", "api-dtype").status == 0
    assert "warning" not in cli("infer", "aten::lgamma", "--ignore", "cpu-fallback").out
    Checker.open(ignore=["cpu-fallback", "no-kernel", "doubtful-rank"]).require_known_rules()


@pytest.mark.parametrize("overload", ["stft.default", "hstack.default", "gelu.nonesuch"])
def test_what_the_table_does_not_judge_gets_no_verdict(overload):
    with pytest.raises(NotCovered):
        judged(overload, self=F32)


@pytest.mark.parametrize(("arguments", "words"), [({"slef": F64}, "did you mean self"), ({}, "gives none of them")])
def test_call_without_its_tensors_is_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        judged("gelu.default", **arguments)


def batch(cli, path, text):
    path.write_text(text)
    reports = map(json.loads, cli("batch", path, "--soc", "A2", "--format", "json").out.splitlines())
    return [(each["op"], *(f"{d['severity']}:{d['rule']}" for d in each["diagnostics"])) for each in reports]


def test_msprobe_dump(cli, tmp_path):
    x, one = {"type": "torch.Tensor", "dtype": "torch.int32", "shape": [4, 8]}, {"type": "int", "value": 1}
    calls = {"Tensor.max.0": [x], "Torch.max.0": [x, one], "Torch.max.1": [x, x], "Torch.lgamma.0": [x]}
    data = {f"{key}.forward": {"input_args": args, "input_kwargs": {}, "output": [x]} for key, args in calls.items()}
    assert batch(cli, tmp_path / "dump.json", json.dumps({"task": "statistics", "data": data})) == [
        ("torch.ops.aten.max.default",),
        ("torch.ops.aten.max.dim", "warning:api-dtype"),  # it ran, though perhaps not on this chip
        ("torch.ops.aten.max.out",),
        ("torch.ops.aten.lgamma.default", "warning:cpu-fallback"),
    ]


def test_ttk_api_cases(cli, tmp_path):
    rows = """testcase_name,api_name,tensor_view_shapes,tensor_dtypes,attributes
a,aclnnGelu,"((4,8),(4,8))","('float16','float16')",
b,aclnnMaxDim,"((4,8),(4,),(4,))","('int32','int32','int64')","{'dim':1,'keepdim':False}"
c,torch.nn.functional.silu,"((4,8),)","('float64',)",
"""
    assert batch(cli, tmp_path / "cases.csv", rows) == [
        ("aclnnGelu",),
        ("aclnnMaxDim", "error:api-dtype"),
        ("torch.ops.aten.silu.default", "error:api-dtype"),
    ]


def test_what_is_assumed_of_a_plain_operator_is_said_in_words():
    assert opcheck.infer("aclnnAbs", self="4x3").assumes == ("the function takes these dtypes",)
