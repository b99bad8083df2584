"""ATK, TTK, msOpST and msprobe."""

import csv
import io
import json

import pytest


def tensor(name, dtype, shape, values=(-1, 1), kind="tensor"):
    return {"name": name, "type": kind, "dtype": dtype, "shape": shape, "range_values": values}


def attr(name, values):
    return {"name": name, "type": "attr", "dtype": "int", "shape": None, "range_values": values}


X, WEIGHT = tensor("a", "fp16", [8, 4]), tensor("b", "fp16", [4, 16])
NONES = [tensor("", "fp16", [1], "null")] * 4
ATK_ERROR = "error:whole-tiles note:source"


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        pytest.param([X, WEIGHT, *NONES, attr("t", False), attr("n", 4)], "", id="by position"),
        pytest.param([X, WEIGHT, *NONES, attr("t", False), attr("n", [3])], ATK_ERROR, id="a list of one is a value"),
        pytest.param([X, WEIGHT, *NONES, attr("t", False), attr("n", [3, 5])], "", id="a list of two is a range"),
        pytest.param(
            [X, WEIGHT, attr("tile", 3), attr("isNz", 1), tensor("out", "int8", [])],
            f"{ATK_ERROR} note:unused",
            id="by name",
        ),
        pytest.param([X, tensor("b", "fp16", [16, 4])], "", id="what is left out is unknown"),
    ],
)
def test_atk(faults, inputs, expected):
    assert faults([{"id": 0, "aclnn_name": "ProjectV2", "inputs": inputs}]) == [expected]


@pytest.mark.parametrize(
    ("executor", "expected"), [('data.kwargs["tile"] = 1', "warning:whole-tiles"), ('run(data.kwargs["a"])', ATK_ERROR)]
)
def test_an_executor_that_rewrites_the_case_excuses_its_faults(faults, tmp_path, executor, expected):
    (tmp_path / "executor_project.py").write_text(executor)
    assert faults([{"aclnn_name": "ProjectV2", "inputs": [X, WEIGHT, attr("tile", 3)]}]) == [expected]


def test_atk_nests_a_list(batch):
    members = [tensor("self", "fp16", [5], kind="tensors")] * 3
    (report,) = batch([{"id": 7, "aclnn_name": "Stack", "inputs": [members, tensor("s", "fp32", [])]}])
    assert (report["id"], report["op"], report["outputs"]["y"]["shape"]) == (7, "Stack", [3, 5])


def test_the_cases_before_a_cut_are_kept(faults):
    text = json.dumps([{"aclnn_name": "ProjectV2", "inputs": [X, WEIGHT]}] * 2)
    assert faults(text[:-20]) == ["", "error:bad-call"]


def ttk(**cells):
    text = io.StringIO()
    csv.writer(text).writerows([["testcase_name", *cells], ["case", *cells.values()]])
    return text.getvalue()


KERNEL = {"op_name": "project", "input_shapes": "((8,4),(4,16),None)", "input_dtypes": "('float16',)"}
ACLNN = {
    "api_name": "aclnnProjectV2",
    "tensor_view_shapes": "((8,4),(4,16),None,None,None,(8,16))",
    "tensor_dtypes": "'fp16'",
}
STACK = {"api_name": "torch_npu.npu_stack", "tensor_view_shapes": "(((3,),(3,)),())", "tensor_dtypes": "float"}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (KERNEL | {"attributes": "{'tile': 2.0, '#pad': inf, 'low': -inf}"}, ""),
        (KERNEL | {"attributes": "{'tile': 3}"}, "error:whole-tiles"),
        (KERNEL | {"attributes": "__import__('os').getcwd()"}, "error:bad-call"),
        (KERNEL | {"output_shapes": "((8,15),)", "output_dtypes": "('float16',)"}, "warning:output"),
        (KERNEL | {"output_shapes": "((8,15),)", "output_dtypes": "('int8',)"}, "error:output"),
        (KERNEL | {"output_shapes": "((8,15),)", "output_shape_unknown_indexes": "(0,)"}, ""),
        (KERNEL | {"output_shapes": "ELEWISE", "output_dtypes": "('int8',)"}, "error:output"),
        (KERNEL | {"input_shapes": "((8,4),(1,1,16,16))", "input_formats": "('ND','FRACTAL_NZ')"}, ""),
        (KERNEL | {"input_ori_shapes": "((8,4),(5,16))"}, "error:shape"),
        (
            KERNEL
            | {"input_shapes": "((8,4),(4,16),None,None,None,(1,))", "attributes": "{'rows': [8]}"}
            | {"input_dtypes": "('fp16','fp16',None,None,None,'int64')"},
            "error:rows-exist",
        ),
        (KERNEL | {"input_ori_shapes": "((8,4),)"}, ""),
        (ACLNN, ""),
        (KERNEL | {"remark": "two\nlines", "attributes": "{'tile': 3}"}, "error:whole-tiles"),
        (ACLNN | {"attributes": "{'rowsOptional': [9]}", "output_tensor_indexes": "(5,)"}, "error:rows-exist"),
        (ACLNN | {"tensor_view_shapes": "((8,4),(4,16),None,None,None,(8,4))"}, "error:output"),
        (ACLNN | {"tensor_view_shapes": "((8,4),(8,16))"}, "note:unchecked"),
        (STACK | {"attributes": "{'dst_type': 5}"}, ""),
        (STACK | {"attributes": "{'dst_type': 1}"}, "error:choice"),
    ],
)
def test_ttk(faults, cells, expected):
    assert faults(ttk(**cells)) == [expected]


@pytest.mark.parametrize(
    ("series", "name", "options", "soc"),
    [
        ("", "a.csv", (), None),
        ("('Ascend950',)", "a.csv", ("--soc", "A2"), "ascend950"),
        ("", "arch35/a.csv", (), "ascend950"),
        ("('-Ascend910B',)", "a.csv", (), "ascend910_93"),
    ],
)
def test_ttk_names_a_chip(batch, series, name, options, soc):
    assert batch(ttk(**KERNEL, soc_series=series), *options, name=name)[0]["soc"] == soc


def test_ttk_skips_disabled_rows(batch):
    disabled = ttk(**KERNEL, is_enabled="FALSE").splitlines()[1]
    assert [report["line"] for report in batch(ttk(**KERNEL, is_enabled="1") + disabled)] == [2]


def msopst(x=(), weight=(), more=(), **keys):
    plain = {"format": ["ND"], "type": ["float16"]}
    inputs = [plain | {"shape": [8, 4]} | dict(x), plain | {"shape": [4, 16]} | dict(weight), *more]
    return [{"case_name": "T", "op": "Project", "input_desc": inputs, **keys}]


PAIRED = {"type": ["float16", "bfloat16"]}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        pytest.param(msopst(PAIRED, PAIRED), ["", ""], id="types pair up"),
        pytest.param(
            msopst(PAIRED | {"shape": [[8, 4], [8, 5]]}, PAIRED | {"shape": [[4, 2], [4, 2]]}),
            ["", "", "error:shape", "error:shape"],
            id="shapes and types multiply",
        ),
        pytest.param(msopst(PAIRED, {"type": ["float"] * 3}), ["error:bad-call"], id="uneven lists"),
        pytest.param(msopst(more=[{"format": "RESERVED", "type": "int8", "shape": [3]}]), [""], id="absent"),
        pytest.param(msopst({"shape": "fuzz", "type": "fuzz"}), [""], id="fuzz"),
        pytest.param(msopst({"shape": []}, {"shape": []}, attr=[{"name": "tile", "value": None}]), [""], id="template"),
        pytest.param(msopst({"shape": [8, -1], "typical_shape": [8, 5]}), ["error:shape"], id="typical shape"),
        pytest.param(
            msopst(weight={"format": "FRACTAL_NZ", "shape": [1, 1, 16, 16], "ori_shape": [5, 16]}),
            ["error:shape"],
            id="logical shape",
        ),
        pytest.param(msopst(attr=[{"name": "Tile", "value": "3"}]), ["error:whole-tiles"], id="a number in quotes"),
        pytest.param(msopst(output_desc=[{"type": "float16", "shape": [8, 8]}]), ["error:output"], id="output"),
    ],
)
def test_msopst(faults, case, expected):
    assert faults(case) == expected


def probed(dtype, *shape):
    return {"type": "torch.Tensor", "dtype": f"torch.{dtype}", "shape": shape, "Max": float("nan")}


def test_msprobe(batch):
    x, weight, y = probed("float16", 8, 4), probed("float16", 4, 16), probed("float16", 8, 16)
    data = {
        "NPU.npu_project.0.forward": {"input_args": [x, weight], "input_kwargs": {"bias": None}, "output": [y]},
        "NPU.npu_project.0.backward": {"input": [y], "output": [x]},
        "Module.layer.Project.forward.0": {"input_args": [x], "output": [y]},
        "NPU.npu_project.1.forward": {"input_args": [x, weight, {"type": "int", "value": 3}]},
        "NPU.npu_project.2.forward": {"input_args": [x, probed("int8", 4, 16)], "output": [y]},
        "NPU.npu_project.3.forward": {"input_args": [x, weight], "output": [probed("float16", 128)]},
        "Torch.hstack.0.forward": {"input_args": [[x, x]], "output": [x]},
    }
    reports = batch({"task": "statistics", "data": data})
    assert [(each["id"], *(f"{d['severity']}:{d['rule']}" for d in each["diagnostics"])) for each in reports] == [
        ("NPU.npu_project.0.forward",),
        ("NPU.npu_project.1.forward", "error:whole-tiles"),
        ("NPU.npu_project.2.forward", "warning:dtype"),
        ("NPU.npu_project.3.forward", "warning:output"),
        ("Torch.hstack.0.forward", "note:unknown-op"),
    ]
    assert reports[0]["line"] == 4


def test_atk_gives_an_api_the_dtype_of_its_output(faults):
    inputs = [tensor("x1", "int8", [4, 64]), tensor("x2", "int8", [64, 32]), tensor("scale", "fp32", [32])]
    case = {"aclnn_name": "QuantMatmulV4", "inputs": [*inputs, attr("transposeX1", False), attr("transposeX2", False)]}
    found = [
        faults([case | {"inputs": [*case["inputs"], tensor("out", dtype, [4, 32])]}]) for dtype in ("bf16", "fp64")
    ]
    assert ["error" in each for (each,) in found] == [False, True]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"attrs_": "{'tile': 3}"}, "warning:unused"),
        ({"atributes": "{'tile': 3}"}, "warning:unused"),
        ({"attributes": "{}", "Attributes ": "{'tile': 3}"}, "warning:unused"),
        ({"output_shape": "((8,15),)"}, "warning:unused"),
        ({"soc": "Ascend950"}, "warning:unused"),
        ({"enabled": "False"}, "warning:unused"),
        ({"attributes": "{'tiles': 3}"}, "warning:unused"),
        ({"attrs": ""}, ""),
        ({"attributes": "{'tile': 2, 'tiles': 3, 'opImplMode': 1}"}, ""),
        ({"remark": "a", "priority": "1", "input_ori_formats": "('ND',)", "output_inplace_indexes": "()"}, ""),
    ],
)
def test_ttk_warns_of_what_it_seems_meant_to_use(faults, cells, expected):
    assert faults(ttk(**KERNEL | cells)) == [expected]
    assert faults(ttk(**KERNEL | cells), "--strict") == [expected.replace("warning", "error")]
    assert faults(ttk(**KERNEL | cells), "--ignore", "unused") == [""]


@pytest.mark.parametrize(("declared", "expected"), [("float16", ""), ("bfloat16", "warning:output"), ("bool", "error")])
def test_ttk_judges_by_the_declared_output_where_the_attribute_only_repeats_it(faults, declared, expected):
    case = {
        "op_name": "quant_batch_matmul_v3",
        "input_shapes": "((16,64),(64,32),(32,),None,None,(16,))",
        "input_dtypes": "('int8','int8','float32',None,None,'float32')",
        "output_shapes": "((16,32),)",
        "output_dtypes": repr(declared),
        "attributes": "{'dtype': 1}",
    }
    (found,) = faults(ttk(**case), "--soc", "A2")
    assert "error" in found if expected == "error" else found == expected


@pytest.mark.parametrize(
    ("name", "shapes", "attributes", "op", "expected"),
    [
        ("torch.add", "((2,3),(3,))", "{'alpha': 2}", "Add", []),
        ("torch.add", "((2,3),(4,))", "", "Add", ["shapes-broadcast"]),
        ("torch.Tensor.__imul__", "((3,),(2,3))", "", "Mul", ["result-fits-shape"]),
        ("torch.Tensor.__rsub__", "((2,3),)", "{'other': 1}", "Sub", []),
        ("torch.mul", "((2,3),)", "{'other': 0.5}", "Mul", []),
        ("torch.cat", "(((2,3),(2,4)),)", "{'dim': 1}", "ConcatD", []),
        ("torch.cat", "(((2,3),(2,4)),)", "", "ConcatD", ["other-axes-agree"]),
        ("torch.sum", "((2,3),)", "{'dim': 2}", "ReduceSum", ["axes-in-range"]),
    ],
)
def test_ttk_cases_of_pytorchs_functions(batch, name, shapes, attributes, op, expected):
    (report,) = batch(ttk(api_name=name, tensor_view_shapes=shapes, tensor_dtypes="'fp16'", attributes=attributes))
    assert (report["op"], report["coverage"]) == (op, "full")
    assert [each["rule"] for each in report["diagnostics"]] == expected


def test_a_kernel_is_not_pytorchs_function_of_its_name(faults, cli):
    assert faults(ttk(**KERNEL | {"op_name": "concat"})) == ["note:unknown-op"]
    assert cli("infer", "add", "x1=f16[4]", "x2=i32[4]").status == 1


@pytest.mark.parametrize(("outputs", "severity"), [("((4,32),(4,32),(4,32))", "warning"), ("", "error")])
def test_a_rule_that_rests_on_inferred_outputs_is_waived_where_the_case_gives_them(faults, outputs, severity):
    case = ttk(
        op_name="add_rms_norm_quant",
        input_shapes="((4,32),(4,32),(32,),(32,),None,None,(32,))",
        input_dtypes="('fp16','fp16','fp16','fp32',None,None,'int32')",
        output_shapes=outputs,
    )
    assert faults(case, "--soc", "950") == [f"{severity}:second-zero-points-need-scales"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"attr": [{"name": "tiles", "value": 3}]}, "warning:unused"),
        ({"attrs": [{"name": "tile", "value": 3}]}, "warning:unused"),
        ({"outputs_desc": []}, "warning:unused"),
        ({"attr": [{"name": "kernel_name", "value": "k"}], "calc_expect_func_file": "f.py"}, ""),
    ],
)
def test_msopst_warns_of_what_it_seems_meant_to_use(faults, keys, expected):
    assert faults(msopst(**keys)) == [expected]


def test_a_key_given_twice_in_a_case_is_a_fault(faults):
    case = '{"op": "Project", "input_desc": [{"type": "float16", "shape": [8, 5], "shape": [8, 4]}]}'
    assert faults(f"[{case}]") == ["error:bad-call"]


def test_ttk_tables_that_were_joined_keep_their_own_columns(faults):
    wrong = {"remark": "r"} | dict(reversed(KERNEL.items())) | {"attributes": "{'tile': 3}"}
    assert faults("\n".join([ttk(**KERNEL), ttk(**wrong), ttk(**KERNEL)])) == ["", "error:whole-tiles", ""]


def test_a_kernel_is_not_its_later_version(faults):
    row = ttk(op_name="layer_norm", input_shapes="((4,8),(8,),(8,))", input_dtypes="('float16',)")
    profile = 'Type,Input Shapes,Input Data Types\nLayerNorm,"4,8;8;8",FLOAT;FLOAT;FLOAT\n'
    assert faults(row) == faults(profile) == ["note:unknown-op"]


def test_ttk_leaves_a_dtype_of_minus_one_to_the_output(batch):
    row = ttk(
        op_name="quant_batch_matmul_v4",
        input_shapes="((32,64),(64,32),None,(32,),(32,))",
        input_dtypes="('int8','int8',None,'float32','float32')",
        output_shapes="((32,32),)",
        output_dtypes="('bfloat16',)",
        attributes="{'dtype': -1}",
    )
    (report,) = batch(row, "--soc", "950")
    assert (report["ok"], report["outputs"]["y"]["dtype"]) == (True, "bfloat16")


@pytest.mark.parametrize(
    "cells",
    [
        {"attributes": "{'tile': 3, 'tile': 1}"},
        {"input_dtypes": "('flaot16',)"},
        {"output_shapes": "((8,16),(9,))", "output_dtypes": "('float16',)"},
    ],
)
def test_ttk_warns_of_what_a_cell_loses(faults, cells):
    assert faults(ttk(**KERNEL | cells)) == ["warning:unused"]


def test_msopst_warns_of_a_misspelt_dtype(faults):
    assert faults(msopst({"type": "flaot16"})) == ["warning:unused"]


def test_a_ttk_case_is_held_to_each_chip_that_it_names(batch):
    cells = KERNEL | {"input_dtypes": "('float32',)", "soc_series": "('Ascend950', 'Ascend910B')"}
    reports = [batch(ttk(**cells), *options)[0] for options in ((), ("--soc", "950"))]
    assert [(each["soc"], each["ok"]) for each in reports] == [("ascend910b", False), ("ascend950", True)]


def test_a_ttk_case_for_a_chip_that_is_not_covered_gets_no_verdict(faults):
    assert faults(ttk(**KERNEL, soc_series="('Ascend310B',)")) == ["note:unchecked"]


@pytest.mark.parametrize(
    ("cells", "soc", "rule"),
    [
        ({"soc_series": "('Ascend310P',)"}, "ascend310p", "doubtful-dtype"),
        ({"soc_series": "('Ascend310B',)"}, None, "unchecked"),
        ({"tensor_dtypes": "'flaot16'"}, None, "unused"),
    ],
)
def test_a_ttk_case_of_a_plain_operator_is_read_as_fully_as_any(batch, cells, soc, rule):
    case = {"api_name": "torch.tanh", "tensor_view_shapes": "((2,3),)", "tensor_dtypes": "'bf16'"}
    (report,) = batch(ttk(**case | cells))
    assert (report["soc"], [each["rule"] for each in report["diagnostics"]]) == (soc, [rule])
