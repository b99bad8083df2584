import json

import pytest

import opcheck
from tests.toy import rules_of, write_spec

BUFFERED = """
    summary: Sends rows through a buffer.
    inputs:
      x: {dtype: float16, shape: [rows]}
    attrs:
      buffer_size: {type: int, default: 200, environment: TOY_BUFFSIZE}
      route: {type: string, default: ring, environment: TOY_ROUTE}
    outputs:
      y: {dtype: float16, shape: [rows]}
    rules:
      fits:
        require: rows <= buffer_size
        message: "buffer_size is {buffer_size}, too small for {rows} rows"
        fails: {x: "f16[201]"}
      routed: {require: route != 'none', message: there is no route, fails: {route: none}}
    apis:
      npu_toy: {signature: (Tensor x) -> Tensor}
    reference: toy.py:toy
    examples:
      basic: {call: {x: "f16[100]"}}
"""
REGISTRATION = """
class Toy : public OpDef {
public:
    explicit Toy(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
    }
};
OP_ADD(Toy);
"""


@pytest.fixture
def specs(tmp_path):
    (tmp_path / "toy.py").write_text("def toy(x):\n    return {'y': x}\n")
    return write_spec(tmp_path, BUFFERED)


@pytest.mark.parametrize("name", ["Toy", "npu_toy"])
def test_the_call_outranks_the_environment_and_that_the_default(specs, monkeypatch, name):
    def rules(**settings):
        report = opcheck.infer(name, x="f16[239]", specs=specs, **settings)
        return rules_of(report) + rules_of(report, "warning")

    assert rules() == ["fits"]
    assert rules(TOY_BUFFSIZE=239) == rules(buffer_size=239) == []
    monkeypatch.setenv("TOY_BUFFSIZE", "256")
    assert rules() == []
    assert rules(TOY_BUFFSIZE=238) == ["fits"]
    monkeypatch.setenv("TOY_ROUTE", "none")
    assert rules() == ["routed"]


def test_a_setting_goes_by_its_variable_in_words_hints_and_the_manual(specs, cli):
    out = cli("infer", "npu_toy", "x=f16[239]", "TOY_BUFFSIZE=210", "--specs", specs).out
    assert "TOY_BUFFSIZE is 210" in out
    assert "set TOY_BUFFSIZE to 239" in out
    assert "int = 200, the environment variable TOY_BUFFSIZE" in cli("show", "Toy", "--specs", specs).out


def test_a_call_file_may_give_a_setting(specs, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_BUFFSIZE", "10")
    calls, call = tmp_path / "calls.jsonl", {"op": "Toy", "inputs": {"x": "f16[100]"}}
    calls.write_text(json.dumps(call))
    assert cli("batch", calls, "--specs", specs).status == 1
    calls.write_text(json.dumps(call | {"attrs": {"TOY_BUFFSIZE": 100}}))
    assert cli("batch", calls, "--specs", specs).status == 0


def test_a_bad_value_in_the_environment_is_an_input_error(specs, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_BUFFSIZE", "200M")
    (calls := tmp_path / "calls.jsonl").write_text(json.dumps({"op": "Toy", "inputs": {"x": "f16[100]"}}))
    for words in (("infer", "Toy", "x=f16[8]"), ("batch", calls)):
        result = cli(*words, "--specs", specs)
        assert result.status == 2
        assert "the environment variable TOY_BUFFSIZE" in result.err


def test_a_profile_was_made_with_settings_that_are_not_known(specs, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_BUFFSIZE", "10")
    (profile := tmp_path / "kernel_details.csv").write_text(
        "Name,Type,Duration(us),Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types\n"
        'Toy,Toy,1.0,"""500""",FLOAT16,ND,"""500""",FLOAT16\n'
    )
    result = cli("batch", profile, "--specs", specs, "--format", "json")
    report = json.loads(result.out.splitlines()[0])
    assert (result.status, report["coverage"], report["diagnostics"]) == (0, "partial", [])


def test_lint_ignores_the_environment_and_sees_no_drift(specs, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_BUFFSIZE", "10")
    (registration := tmp_path / "toy_def.cpp").write_text(REGISTRATION)
    result = cli("lint", specs, "--exec", "--against", registration)
    assert result.status == 0
    assert "drift" not in result.out
