import pytest

PERMUTE, UNPERMUTE = "MoeTokenPermuteWithRoutingMap", "MoeTokenUnpermuteWithRoutingMap"


def msopst(op, inputs, outputs, **attrs):
    def described(tensors):
        return [{"format": "ND", "type": dtype, "shape": shape} for dtype, shape in tensors]

    attributes = [{"name": name, "value": value} for name, value in attrs.items()]
    return [{"op": op, "input_desc": described(inputs), "output_desc": described(outputs), "attr": attributes}]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f'Type,Input Shapes,Input Data Types\n{PERMUTE},"6,8;4,6",FLOAT16;INT8\n', id="profile"),
        pytest.param(
            f"op_name,input_shapes,input_dtypes\n{PERMUTE},\"((6,8),(4,6))\",\"('float16','int8')\"\n", id="ttk"
        ),
        pytest.param(msopst(PERMUTE, [("float16", [6, 8]), ("int8", [4, 6])], [], num_out_tokens=12), id="msopst"),
    ],
)
def test_a_graph_operator_whose_inputs_differ_gets_no_verdict(batch, content):
    [report] = batch(content)
    assert (report["ok"], report["coverage"]) == (True, "none")
    assert "aclnn transposes routing_map" in report["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    ("drop_and_pad", "tokens", "probs", "expected"),
    [
        (True, [1], [12], ""),
        (True, [1], [5], "error:output"),
        (False, [1], [12], "error:output"),
        (False, [6, 8], [12], ""),
    ],
)
def test_only_the_outputs_that_the_kernel_writes_are_judged(faults, drop_and_pad, tokens, probs, expected):
    inputs = [("float16", [12, 8]), ("int32", [12]), ("int8", [6, 4]), ("float16", [6, 4])]
    outputs = [("float16", tokens), ("int32", [1]), ("int32", [1]), ("float16", probs)]
    assert faults(msopst(UNPERMUTE, inputs, outputs, drop_and_pad=drop_and_pad)) == [expected]


@pytest.mark.parametrize("api", ["aclnnMhcPre", "aclnnMhcPreV2"])
@pytest.mark.parametrize(("rows", "expected"), [(24, ""), (25, "error:shape")])
def test_an_aclnn_case_is_read_by_position(faults, api, rows, expected):
    shapes = ((3, 4, 128), (24, 512), (3,), (rows,), None, (3, 128), (3, 4), (3, 4, 4), (3,), (3, 24), (3, 4))
    dtypes = tuple("bfloat16" if at in (0, 5) else "float32" for at in range(len(shapes)))
    content = f'api_name,tensor_view_shapes,tensor_dtypes\n{api},"{shapes}","{dtypes}"\n'
    assert faults(content, "--cann", "9.2") == [expected]


@pytest.mark.parametrize(
    ("outputs", "severity"), [([("int8", [2, 4, 256]), ("float32", [2, 4, 2])], "warning"), ([], "error")]
)
def test_waiving_a_block_waives_its_rules(faults, outputs, severity):
    case = msopst("DynamicBlockQuant", [("float16", [2, 4, 256])], outputs, dst_type=2)
    assert faults(case, "--soc", "A2", "--cann", "9.0") == [f"{severity}:matrix-in-a-graph"]
