"""What surrounds a call: a project's settings, a call file's other keys, and the paths that options take."""

import json
from pathlib import Path

import pytest

CALL = {"op": "RmsNorm", "soc": "A2", "inputs": {"x": "f16[2,64]", "gamma": "f16[64]"}}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judged(cli, call, *options):
    Path("call.jsonl").write_text(call if isinstance(call, str) else json.dumps(call))
    return json.loads(cli("batch", "call.jsonl", "--format", "json", *options).out)


@pytest.mark.parametrize("table", ["tool.opchek", "tool.op-check", "tool.OpCheck", "tools.opcheck", "opcheck"])
def test_a_table_that_is_almost_ours_is_refused(cli, table):
    Path("pyproject.toml").write_text(f'[{table}]\nsoc = "A2"\n')
    result = cli("infer", "SwiGlu", "2x64:f16")
    assert result.status == 2
    assert f"[{table}] is not read; did you mean [tool.opcheck]?" in result.err


@pytest.mark.parametrize("text", ['[tool.builder]\nsoc = "A2"', '[tool.pycheck]\nsoc = "A2"\nlevel = 2'])
def test_another_tools_table_is_its_own(cli, text):
    Path("pyproject.toml").write_text(text)
    assert json.loads(cli("infer", "SwiGlu", "2x64:f16", "--format", "json").out)["soc"] is None


def test_an_ambiguous_chip_gets_a_note_if_it_is_the_setting_that_counts(cli, monkeypatch):
    Path("pyproject.toml").write_text('[tool.opcheck]\nsoc = "Ascend910B"\n')
    assert "first-generation" in cli("infer", "SwiGlu", "2x4:f16").out
    monkeypatch.setenv("OPCHECK_SOC", "A3")
    assert "first-generation" not in cli("infer", "SwiGlu", "2x4:f16").out


@pytest.mark.parametrize("options", [(), ("--soc", "Ascend910B")])
def test_a_call_files_ambiguous_chip_gets_one_note(cli, options):
    report = judged(cli, CALL | {"soc": "Ascend910B"}, *options)
    assert (report["coverage"], [each["rule"] for each in report["diagnostics"]]) == ("full", ["setup"])


@pytest.mark.parametrize(
    "keys", [{"outputs": {"y": "f16[9]"}}, {"ouputs": ["f16[9]"]}, {"y": "f16[9]"}, {"expected": {"rstd": "f32[9]"}}]
)
def test_outputs_in_a_call_file_are_said_not_to_be_checked(cli, keys):
    (warning,) = judged(cli, CALL | keys)["diagnostics"]
    assert (warning["severity"], warning["rule"], "inferred" in warning["hint"]) == ("warning", "unused", True)


def test_a_key_given_twice_within_a_tensor_is_a_fault(cli):
    report = judged(cli, '{"op": "SwiGlu", "inputs": {"x": {"dtype": "f16", "shape": [3], "shape": [2, 64]}}}')
    assert report["diagnostics"][0]["message"] == "'shape' is given twice"


@pytest.mark.parametrize(
    "words",
    [
        ("lint", ""),
        ("lint", "--specs", ""),
        ("lint", "--against="),
        ("import", ""),
        ("import", "a.cpp", "--out", ""),
        ("batch", "calls.jsonl", "--html", ""),
    ],
)
def test_an_empty_path_is_not_the_current_folder(cli, words):
    result = cli(*words)
    assert (result.status, "is empty" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("RmsNorm g", "gamma="),
        ("RmsNorm x=2x4:f16 EP", "EPsilon="),
        ("--soc A2 npu_rms_norm s", "self="),
        ("Nope g", ""),
    ],
)
def test_the_shell_completes_the_names_of_arguments(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_OPCHECK_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"opcheck infer {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split()) + 1))
    assert cli().out.strip() == offered
