"""`sweep`: each verdict is the one that `infer` gives the call with its names filled in."""

import json
import re

import numpy as np
import pytest

import opcheck
from tests.toy import rules_of, write_spec

ATTENTION = [
    "FusedInferAttentionScore",
    *("query=4x64/TPx1x128:DT", "key=64x8/TPxblock_sizex128:DT", "value=64x8/TPxblock_sizex128:DT"),
    *("num_heads=64/TP", "num_key_value_heads=8/TP", "input_layout=BNSD"),
    *("block_table=4x16:i32", "actual_seq_lengths_kv=[100]*4"),
]
ECHO = """
    inputs:
      x: {shape: [...sizes], optional: true}
      lengths: {shape: [_], values: true, optional: true}
    attrs:
      count: {type: int, default: 1}
      scale: {type: float, default: 1}
      mode: {type: string, default: plain}
      block: {type: int, default: 16}
    rules:
      echo:
        require: count < 0
        message: "{x if present(x) else ''}|{lengths.values if present(lengths) else ''}|{count}|{scale}|{mode}|{block}"
"""


def over(**axes):
    return [word for name, values in axes.items() for word in ("--over", f"{name}={values}")]


def reports(result):
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.fixture
def echo(tmp_path):
    """What a call's arguments come to, or the message that refuses it."""
    spec = write_spec(tmp_path, ECHO)

    def run(values, **arguments):
        [combination] = opcheck.sweep("Toy", over=values, specs=spec, **arguments)
        return combination.reports[0].errors[0].message

    return run


def test_each_verdict_is_that_of_the_plain_call(cli):
    axes = over(TP="1,2,8", block_size="8,16,128", DT="bf16,f32", soc="A2,ascend310p", cann="8.5,9.2")
    found = reports(cli("sweep", *ATTENTION, *axes, "--format", "json"))
    assert len({json.dumps(each["at"]) for each in found}) == len(found) == 3 * 3 * 2 * 2 * 2
    assert {each["ok"] for each in found} == {True, False}
    for each in found:
        ranks, block, dtype, soc, cann = each["at"].values()
        cache = f"{dtype}[64,{8 // ranks},{block},128]"
        report = opcheck.infer(
            "FusedInferAttentionScore",
            *(f"{dtype}[4,{64 // ranks},1,128]", cache, cache),
            **{"num_heads": 64 // ranks, "num_key_value_heads": 8 // ranks, "block_size": block},
            **{"input_layout": "BNSD", "block_table": "i32[4,16]", "actual_seq_lengths_kv": [100] * 4},
            soc=soc,
            cann=cann,
        )
        errors = {diagnostic["rule"] for diagnostic in each["diagnostics"] if diagnostic["severity"] == "error"}
        assert (each["ok"], each["coverage"], errors) == (report.ok, report.coverage, {*rules_of(report)}), each["at"]


@pytest.mark.parametrize(
    ("x", "filled"),
    [
        ("8x64/TPx128:bf16", "bfloat16[8,16,128]"),
        ("DT[2, 64/TP, max(2/TP, 1)]", "float16[2,16,1]"),
        ("2xnum_expertsxmax_len:DT", "float16[2,6,9]"),
        ("(TP+1)x(TP-1)xmax(1,TP):f16@NZ", "float16[5,3,4]@NZ"),
        ("(TP, -1):f16", "float16[4,-1]"),
        ("f16[half*128, ceil_div(max_len, TP), max_len//TP]", "float16[64,3,2]"),
        ("TP", "[4]"),
        ("tensor<2xTPxf16>", "float16[2,4]"),
        ("torch.Size([2, TP]):torch.float16", "float16[2,4]"),
        ("f16[0.7 * (86+TP), widths[1]]", "float16[63,7]"),
    ],
)
def test_names_in_a_tensor(echo, x, filled):
    config = {"TP": 4, "DT": "f16", "num_experts": 6, "max_len": 9, "half": 0.5, "widths": [5, 7]}
    assert echo({}, x=x, config=config).split("|")[0] == filled


@pytest.mark.parametrize(
    ("arguments", "filled"),
    [
        ({"count": "32/TP", "scale": "1/TP"}, "||8|0.25|plain|16"),
        ({"lengths": "[TP, 2*TP]"}, "|[4, 8]|1|1.0|plain|16"),
        ({"lengths": ["TP", 5]}, "|[4, 5]|1|1.0|plain|16"),
        ({"lengths": "[3] * (8/TP)"}, "|[3, 3]|1|1.0|plain|16"),
        ({"count": "TP", "mode": "half-split", "scale": "-inf"}, "||4|-inf|half-split|16"),
    ],
)
def test_names_in_numbers_and_lists(echo, arguments, filled):
    assert echo({"TP": 4}, **arguments) == filled


@pytest.mark.parametrize(
    ("arguments", "block"),
    [({}, 64), ({"block": 32}, 64), ({"block": "2*block"}, 128), ({"x": "f16[block]"}, 64)],
)
def test_a_swept_attribute_is_set_unless_the_call_works_it_out(echo, arguments, block):
    assert echo({"block": 64}, **arguments).endswith(f"|{block}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": "f16[64/TP]"}, "64 does not split into 3 equal parts"),
        ({"x": "f16[4/TP * 384]"}, "4 does not split into 3 equal parts"),
        ({"x": "f16[max(1/TP, 1) + 8/TP]"}, "8 does not split into 3 equal parts"),
        ({"x": "f16[max(2/TP, 1)]"}, "2 does not split into 3 equal parts"),
        ({"x": "f16[1/TP * 384]"}, "1 does not split into 3 equal parts"),
        ({"count": "min(32/TP, 8)"}, "32 does not split into 3 equal parts"),
        ({"lengths": "[n/TP for n in [3, 4]]"}, "[n/TP for n in [3, 4]] does not divide evenly"),
        ({"count": "(TP+1)/TP"}, "TP + 1 (4) does not split into 3 equal parts"),
        ({"lengths": "[1] * (8/TP)"}, "8 does not split into 3 equal parts"),
        ({"x": "f16[0.5*TP]"}, "0.5*TP is 1.5"),
        ({"x": "f16[2-TP]"}, "2-TP is -1, which no size can be"),
        ({"x": "f16[6/(TP-3)]"}, "6/(TP-3) divides by 0"),
        ({"count": "TP ** 9999"}, "TP ** 9999 is too large"),
    ],
)
def test_a_formula_that_gives_no_size_is_a_refusal(echo, arguments, message):
    assert echo({"TP": 3}, **arguments) == message


def test_the_table_gives_each_reason_once(cli):
    result = cli("sweep", *ATTENTION, *over(TP="2,3,5", block_size="8,24,128", DT="bf16"), "--soc", "A2")
    assert result.out.splitlines()[:8] == [
        "FusedInferAttentionScore on ascend910b, CANN 9.2",
        "with DT=bf16",
        "",
        "    block_size",
        "TP  8      24     128",
        "2   ✗ a    ✗ a    ✓",
        "3   ✗ b,c  ✗ b,c  ✗ b,c",
        "5   ✗ b,c  ✗ b,c  ✗ b,c",
    ]
    assert re.findall(r"^error\[(.*?)\]", result.out, re.MULTILINE) == ["block-size-range", "formula", "formula"]
    assert (result.status, result.out.splitlines()[-1]) == (0, "✓ 9 combinations: 1 valid, 8 invalid")


def test_values_that_fare_alike_share_a_row_of_a_large_table(cli):
    result = cli(
        "sweep", "RmsNorm", "x=Bx256/TP:f16", "gamma=256/TP:f16", *over(B="1..200", TP="1..100"), "--soc", "A2"
    )
    assert result.out.splitlines()[2:5] == [
        "        TP",
        "B       1,2,4,8,16,32,64  others",
        "1..200  ✓                 ✗ a",
    ]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["x=4x8/TP:f16", "--over", "TP=3,5"], 1),
        (["x=4x8/TP:f16", "--over", "TP=1,3"], 0),
        (["x=4x8/TP", "--over", "TP=1"], 0),
        (["x=4x8/TP", "--over", "TP=1", "--full"], 1),
        (["x=4x8:f16", "--over", "cann=8.3", "--strict"], 1),
    ],
)
def test_the_status_says_whether_some_combination_is_valid(cli, words, status):
    for format in ("text", "json"):
        assert cli("sweep", "RmsNorm", *words, "gamma=8:f16", "--soc", "A2", "--format", format).status == status


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["x=Bx8:f16"], "B has no value; add --over B="),
        (["x=4x8/TP:f16", "--over", "tp=1"], "TP has no value; did you mean tp?"),
        (["x=4x8:f16", "--over", "TP=1,2"], "no call has a name or an argument TP"),
        (["x=4x8:f16", "--over", "epsilom=1"], "did you mean epsilon?"),
        (["x=4x8:f16", "epsilon=1/E", "--over", "E=1", "--over", "epsilon=1,2"], "epsilon is written as a formula"),
        (["x=4x8:f16", "epsilon=1/sqrt(D)", "--over", "D=1"], "unknown function 'sqrt'"),
        (["--over", "x=f16[4,8],f16[B,8]"], "x is float16[B,8], and the names in that are not filled in"),
        (["x=Bx8:f16", "--over", "B"], "--over takes NAME=VALUE"),
        (["x=Bx8:f16", "--over", "B="], "B has no values"),
        (["x=Bx8:f16", "--over", "B=1", "--over", "B=2"], "gives B twice"),
        (["x=Bx8:f16", "--over", "B=8..1"], "B=8..1 has no values"),
        (["x=Bx8:f16", "--over", "B=1,two"], "is 'two', which is not a size"),
        (["x=4x8:DT", "--over", "DT=f16,f17"], "with DT=f17: x:"),
        (["x=4x8:f16", "--over", "soc=A2,B7"], "unknown chip 'B7'"),
        (["x=AxB:f16", "--over", "A=1..1001", "--over", "B=1..1000"], "1,001,000 combinations"),
        (["x=Ax8:f16", "--over", "A=1..999999999999999999"], "at most 1,000,000"),
        (["x=4x8:f16", "--config", "nothing.json"], "nothing.json: No such file"),
    ],
)
def test_what_can_not_be_swept_is_named(cli, words, message):
    result = cli("sweep", "RmsNorm", *words, "gamma=8:f16")
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_layer_is_valid_only_where_all_its_calls_are(cli, tmp_path):
    calls = [
        {"id": "norm", "op": "RmsNorm", "soc": "310P", "inputs": {"x": "f16[4,12/TP]", "gamma": "f16[12/TP]"}},
        {"id": "gate", "op": "npu_swiglu", "inputs": {"self": "f16[4,2*(8/TP)]"}},
    ]
    (file := tmp_path / "layer.jsonl").write_text("\n".join(map(json.dumps, calls)))
    found = opcheck.sweep(file, over={"TP": range(1, 9), "soc": "A2"})
    assert [each.at["TP"] for each in found if each.ok] == [1, 2, 4]
    lines = reports(cli("sweep", "--calls", file, *over(TP="3", soc="A3"), "--format", "json"))
    assert [(each["id"], each["line"], each["soc"], each["ok"]) for each in lines] == [
        ("norm", 1, "ascend910_93", True),
        ("gate", 2, "ascend910_93", False),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"op": "RmsNorm", "inputs": {"x": "f16[H]"}}', "layer.jsonl:1: H has no value"),
        ('{"op": "RmsNorm", "inputs": {}}\n{"op": "RmsNorn"}', "layer.jsonl:2: unknown operator"),
        ('{"op": "RmsNorm", "inputs": {}}\n{"op": "Add", ', "layer.jsonl:2: the line is not JSON"),
    ],
)
def test_a_broken_line_stops_the_sweep_and_is_named(cli, tmp_path, text, message):
    (file := tmp_path / "layer.jsonl").write_text(text)
    result = cli("sweep", file)
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("config", "x", "filled"),
    [
        ({"hidden_size": 64, "num_attention_heads": 4}, "f16[num_key_value_heads,head_dim]", "float16[4,16]"),
        ({"hidden_size": 64, "num_attention_heads": 4, "head_dim": 32}, "f16[head_dim]", "float16[32]"),
        ({"hidden_size": 64, "num_attention_heads": 4, "head_dim": None}, "f16[head_dim]", "float16[16]"),
        (
            {"hidden_size": 1, "torch_dtype": "bf16", "text_config": {"hidden_size": 8}},
            "dtype[hidden_size]",
            "bfloat16[8]",
        ),
        ({"dtype": "float32", "text_config": {"torch_dtype": "bf16"}}, "dtype[8]", "bfloat16[8]"),
        ({"hidden_size": "64", "num_attention_heads": 4.0}, "f16[2*hidden_size,head_dim]", "float16[128,16]"),
        ({"n_routed_experts": 256, "intermediate_size": 7}, "f16[num_experts,moe_intermediate_size]", "float16[256,7]"),
    ],
)
def test_a_config_gives_names_their_values(echo, tmp_path, config, x, filled):
    (tmp_path / "config.json").write_text(json.dumps(config), encoding="utf-16")
    assert echo({}, x=x, config=tmp_path).split("|")[0] == filled


def test_a_config_yields_to_over_and_sets_no_attribute(echo):
    assert echo({"H": 2}, x="f16[H]", config={"H": 8, "block": 99}) == "float16[2]||1|1.0|plain|16"


@pytest.mark.parametrize(
    ("name", "keys", "axes", "message"),
    [
        ("head_dim", {"kv_lora_rank": 512}, {}, "head_dim has no value"),
        ("num_key_value_heads", {"num_kv_heads": 1}, {}, "num_key_value_heads has no value"),
        ("num_key_value_heads", {"num_key_value_heads": [4, 8]}, {}, "which is not a size"),
        ("moe_intermediate_size", {"expert_ffn_hidden_size": 16}, {}, "moe_intermediate_size has no value"),
        ("head_dim", {}, {"hidden_size": [64, 128]}, "hidden_size/num_attention_heads is swept"),
    ],
)
def test_no_size_is_made_up_where_the_default_may_be_wrong(echo, name, keys, axes, message):
    config = {"hidden_size": 64, "num_attention_heads": 4, "intermediate_size": 32} | keys
    with pytest.raises(opcheck.InputError, match=message):
        echo(axes, x=f"f16[hidden_size, {name}]", config=config)


def test_values_may_come_as_any_iterable_of_any_numbers():
    for values in (np.array([2, 3]), (n for n in (2, 3)), [np.int64(2), np.int32(3)]):
        assert [each.ok for each in opcheck.sweep("SwiGlu", "f16[8/TP]", over={"TP": values})] == [True, False]
    with pytest.raises(opcheck.InputError, match="at most 1,000,000"):
        opcheck.sweep("SwiGlu", "f16[N]", over={"N": range(10**30)})


def test_a_name_with_too_many_values_for_columns_is_listed_in_each_row(cli):
    result = cli("sweep", "RmsNorm", "x=4xC/G:f16", "gamma=C/G:f16", *over(C="1..30", G="1..30"), "--soc", "A2")
    assert "12  ✓ for 1,2,3,4,6,12; ✗ a for others" in result.out.splitlines()
    assert "a: first at C=1, G=2 (the values differ elsewhere)" in result.out


def test_users_text_can_not_drive_the_terminal(cli, tmp_path):
    call = {"id": "\x1b[2J[bold]", "op": "RmsNorm", "inputs": {"x": "f16[8/TP]", "gamma": "f16[8]"}}
    (file := tmp_path / "layer.jsonl").write_text(json.dumps(call))
    assert r"in \x1b[2J[bold], first at TP=3" in cli("sweep", file, "--over", "TP=1,3").out
