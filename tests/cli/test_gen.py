import json
from pathlib import Path

import numpy as np
import pytest

from opcheck.bind.arguments import example_call
from opcheck.formats.call_file import call_record
from opcheck.spec.catalogue import Catalogue
from tests.toy import write_spec

CATALOGUE = Catalogue()
GEN = ("gen", "GroupNormSwishGrad", "x=2x8x50:f32", "num_groups=2")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("op", CATALOGUE.names())
def test_gen_then_exec_then_compare_passes(cli, monkeypatch, op):
    monkeypatch.setattr("opcheck.checker.open_catalogue", lambda specs: CATALOGUE)  # so that a spec is loaded once
    spec = CATALOGUE.find(op)
    records = {name: call_record(spec, example_call(spec, example)) for name, example in spec.examples.items()}
    Path("calls.jsonl").write_text("\n".join(json.dumps({"id": name, **record}) for name, record in records.items()))
    assert cli("gen", "--calls", "calls.jsonl", "--out", ".").status == 0
    assert cli("batch", *(f"{name}/call.json" for name in records)).status == 0
    for name, record in [*records.items()][::2]:  # gen has run the reference for all of them
        attrs = record["attrs"].items()
        words = [f"{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in attrs]
        chip = ["--soc", record["soc"]] if "soc" in record else []
        executed = cli("exec", record["op"], *words, *chip, "--inputs", f"{name}/inputs", "--out", f"{name}/out")
        assert executed.status == 0, (name, executed)
        assert cli("compare", f"{name}/out", f"{name}/expected", "--standard", "exact").status == 0, name


def test_a_number_that_a_function_takes_as_a_tensor_is_chosen(cli):
    tensors = [f"{name}=f16[1,2,8,16]" for name in ("query", "key", "value", "dy", "attention_in")]
    rest = "softmax_max=f32[1,2,8,8] softmax_sum=f32[1,2,8,8] head_num=2 input_layout=BNSD keep_prob=0.9 --soc A2"
    words = ("gen", "npu_fusion_attention_grad_v3", *tensors, *rest.split(), "offset=4", "--seed", 7, "--out", "case")
    assert cli(*words, "seed=f32[1]").status == 1
    assert cli(*words, "seed=i64[1]").status == 0
    attrs = json.loads(Path("case/call.json").read_text())["attrs"]
    assert (attrs["seed"], attrs["offset"]) == (7, 4)
    assert cli("exec", "case", "--compare", "case/expected").status == 0


def test_left_out_inputs_are_filled_in_and_saved_statistics_match_x(cli):
    assert cli(*GEN, "--out", "case").status == 0
    x, mean = np.load("case/inputs/x.npy"), np.load("case/inputs/mean.npy")
    np.testing.assert_allclose(mean, x.reshape(2, 2, -1).mean(-1), atol=1e-6)
    call = json.loads(Path("case/call.json").read_text())
    assert (call["version"], call["inputs"]["gamma"]) == (1, "float32[8]")


def test_the_seed_decides_the_values(cli):
    for out, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli(*GEN, "--out", out, "--seed", seed)
    a, b, c = (Path(out, "inputs/x.npy").read_bytes() for out in "abc")
    assert a == b != c


def test_options_set_a_range_and_plant_special_values(cli):
    assert cli(*GEN, "--out", "case", "--range", "x=5,6", "--plant", "dy=nan,-inf", "--plant", "dy=zero").status == 0
    x, dy = np.load("case/inputs/x.npy"), np.load("case/inputs/dy.npy")
    assert 5 <= x.min() < x.max() <= 6
    assert [np.isnan(dy).sum(), (dy == -np.inf).sum(), (dy == 0).sum()] == [8, 8, 8]


def test_raw_files_hold_the_same_values(cli):
    cli(*GEN, "--out", "npy")
    cli(*GEN, "--out", "bin", "--out-format", "bin")
    np.testing.assert_array_equal(np.fromfile("bin/expected/dx.bin", "<f4"), np.load("npy/expected/dx.npy").ravel())


def test_an_earlier_case_is_replaced_whole_but_the_users_files_never(cli):
    cli(*GEN, "--out", "case", "--out-format", "bin")
    assert cli(*GEN, "--out", "case").status == 0
    assert not list(Path("case").rglob("*.bin"))
    Path("case/inputs/notes.txt").write_text("mine")
    assert cli(*GEN, "--out", "case").status == 2
    assert Path("case/inputs/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (("gen", "GroupNormSwish", "x=Bx8:f16", "num_groups=2"), 2, "a number for every size"),
        (("gen", "GroupNormSwish", "gamma=8:f16", "num_groups=2"), 2, "does not determine x"),
        (("gen", "GroupNormSwish", "x=2x8:f16", "num_groups=3"), 1, "do not split"),
        (("gen", "GroupNormSwish", "x=9999999x8x9999999:f16", "num_groups=2"), 2, "of memory"),
        ((*GEN, "--range", "x=2,1"), 2, "lower end first"),
        ((*GEN, "--range", "gama=0,1"), 2, "did you mean gamma"),
        ((*GEN, "--plant", "x=one"), 2, "unknown value to plant"),
        (("gen",), 2, "either an operator"),
    ],
)
def test_what_cannot_be_generated_leaves_nothing(cli, words, status, cause):
    result = cli(*words, "--out", "case")
    assert (result.status, Path("case").exists()) == (status, False)
    assert cause in result.out + result.err


LENGTHS = """
    inputs:
      lengths: {dtype: int64, shape: [B], values: true, typical: {range: [1, 2]}}
      table: {dtype: int32, shape: [B, 2], contents: {range: [0, 5], in_use: "[lengths.values[i] for i in range(B)]"}}
    outputs: {y: {dtype: int32, shape: table.shape}}
    rules: {few: {require: B < 3, severity: warning}}
    reference: same.py:same
"""


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--strict"], 1)])
def test_limits_may_depend_on_values_yet_to_be_drawn_and_strict_refuses_a_warning(cli, tmp_path, options, status):
    (tmp_path / "same.py").write_text("def same(table): return {'y': table}")
    specs, out = write_spec(tmp_path, LENGTHS), tmp_path / "case"
    assert cli("gen", "Toy", "lengths=i64[3]", "--specs", specs, "--out", out, *options).status == status
    assert out.exists() == (not status)


@pytest.mark.parametrize(
    ("require", "status"),
    [
        ("ends.values[-1] == T and all(n > 0 for n in diff(ends.values))", 0),
        ("sum(ends.values) == T", 0),
        ("ends.values[0] == 77", 2),
    ],
)
def test_values_that_decide_the_verdict_are_found_or_asked_for(cli, tmp_path, require, status):
    (tmp_path / "same.py").write_text("def same(x): return {'y': x}")
    body = f"""
        inputs: {{x: {{shape: [T, _]}}, ends: {{dtype: int64, values: true}}}}
        outputs: {{y: {{dtype: x.dtype, shape: x.shape}}}}
        rules: {{fits: {{require: "{require}"}}}}
        reference: same.py:same
    """
    specs, out = ("--specs", write_spec(tmp_path, body)), tmp_path / "case"
    assert cli("gen", "Toy", "x=f16[10,64]", "ends=i64[3,2]", *specs, "--out", out).status == status
    if not status:
        assert np.shape(json.loads((out / "call.json").read_text())["inputs"]["ends"]) == (3, 2)
        assert json.loads(cli("batch", out / "call.json", *specs, "--format", "json").out)["coverage"] == "full"
