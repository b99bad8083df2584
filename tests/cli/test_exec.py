import json
import pickle
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import opcheck
from opcheck.execution import memory
from tests.toy import write_spec

SPECS = Path(__file__).parents[2] / "examples/scale_rows"
X = np.arange(64, dtype=np.float16).reshape(4, 16)
WEIGHT = np.array([2, -1], np.float16)
Y = X * np.array([[2], [2], [-1], [-1]], np.float16)
CALL = ("exec", "ScaleRows", "groups=2", "--specs", SPECS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", X)
    np.save("weight.npy", WEIGHT)
    return tmp_path


def test_outputs_are_written_for_plain_numpy(cli):
    assert cli(*CALL, "x=x.npy", "weight=weight.npy", "sum_out=true", "--out", "out").status == 0
    np.testing.assert_array_equal(np.load("out/y.npy"), Y, strict=True)
    np.testing.assert_array_equal(np.load("out/sums.npy"), Y.astype("f4").reshape(2, -1).sum(1), strict=True)


def test_bfloat16_goes_in_and_out_as_float32(cli):
    np.save("x.npy", np.full((2, 16), 1.0078125, np.float32))
    np.save("weight.npy", np.array([1.0078125, 1], np.float32))
    assert cli(*CALL, "x=x.npy:bf16", "weight=weight.npy:bfloat16", "--out", "out").status == 0
    assert np.load("out/y.npy")[:, 0].tolist() == [1.015625, 1.0078125]
    assert json.loads(Path("out/dtypes.json").read_text())["tensors"]["y.npy"]["dtype"] == "bfloat16"


@pytest.mark.parametrize("source", [".", "in.npz"])
def test_inputs_come_from_a_folder_or_archive_and_named_ones_win(cli, source):
    np.savez("in.npz", x=X, weight=WEIGHT)
    np.save("ones.npy", np.ones(2, np.float16))
    assert cli(*CALL, "--inputs", source, "weight=ones.npy", "--out", "out").status == 0
    np.testing.assert_array_equal(np.load("out/y.npy"), X)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda whole: b"", "empty"),
        (lambda whole: whole[:-5], "x.npy"),
        (lambda whole: pickle.dumps([1.0]), "pickle"),
    ],
)
def test_a_bad_file_is_status_2_and_leaves_nothing(cli, folder, content, cause):
    Path("x.npy").write_bytes(content(Path("x.npy").read_bytes()))
    status, out, err = cli(*CALL, "x=x.npy", "weight=weight.npy", "--out", "out")
    assert (status, out, (folder / "out").exists()) == (2, "", False)
    assert cause in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("x=4x16:f16",), "not a tensor file"),
        (("x=x.npy", "--out", "x.npy/out"), "not a folder"),
        (("x=y.npy", "--out", "."), "it is an input"),
        (("x=x.npy", "--rtol", "1"), "go with --compare"),
        (("x=x.npy", "--compare", "z=y.npy"), "unknown output"),
        (("x=x.npy", "--compare", "y=y{rank}.npy", "--compare", "y=y.npy"), "names y twice"),
        (("x=x.npy", "sum_out=true", "--compare", "y=y.npy", "--compare", "sums=s{rank}.npy"), "gives none by rank"),
    ],
)
def test_a_mistake_in_usage_is_refused(cli, words, cause):
    np.save("y.npy", X)
    status, _, err = cli(*CALL, "weight=weight.npy", *words)
    assert status == 2
    assert cause in err
    np.testing.assert_array_equal(np.load("y.npy"), X)


def test_a_wrong_call_is_reported_and_not_run(cli, folder):
    status, out, _ = cli(*CALL, "x=x.npy", "weight=x.npy", "--out", "out")
    assert (status, (folder / "out").exists()) == (1, False)
    assert "error[shape]: weight has rank 2" in out


def test_a_call_too_large_for_the_machine_is_refused_before_loading(cli, monkeypatch):
    monkeypatch.setattr(memory, "machine_memory", lambda: 500)
    monkeypatch.setattr("opcheck.tensors.file.TensorFile.load", None)
    status, _, err = cli(*CALL, "x=x.npy", "weight=weight.npy")
    assert status == 2
    assert "needs at least 780 B of memory" in err


@pytest.mark.parametrize(("kernel", "status"), [(Y, 0), (X, 1)])
@pytest.mark.parametrize("word", ["y=kernel/y.bin", "kernel"])
def test_compare_judges_a_kernels_dump_by_the_inferred_type(cli, kernel, status, word):
    Path("kernel").mkdir()
    kernel.tofile("kernel/y.bin")
    result = cli(*CALL, "--inputs", ".", "--compare", word, "--format", "json")
    assert (result.status, json.loads(result.out)["ok"]) == (status, not status)


INDEXED = """
    inputs:
      index: {shape: [_, M], contents: {range: [0, M - 1], unused: -1, distinct: true}}
    outputs: {y: {dtype: int32, shape: index.shape}}
    reference: toy.py:toy
"""


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ([[2, -1, -1]], None),
        ([[0, 1, 3]], "index[0, 2] is 3, but must be from 0 to 2, or -1"),
        ([[1, 0, 1]], "index[0, 0] and index[0, 2] are both 1"),
    ],
)
def test_contents_are_held_to_the_spec(cli, folder, index, message):
    Path("toy.py").write_text("def toy(index): return {'y': index}")
    np.save("index.npy", np.array(index, np.int32))
    result = cli("exec", "Toy", "index=index.npy", "--specs", write_spec(folder, INDEXED), "--format", "json")
    assert [each["message"] for each in json.loads(result.out)["diagnostics"]] == ([message] if message else [])
    assert result.status == bool(message)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def toy(index): return {'y': index[None]}", "gave the shape [1,1,1] for y"),
        ("def toy(index): return {}", "gave nothing for y"),
        ("def toy(index):\n    return 1 / 0", "ZeroDivisionError: division by zero (toy.py:2)"),
        ("def toy(:", "can't load toy.py:toy"),
    ],
)
def test_a_faulty_reference_is_named(cli, folder, code, cause):
    Path("toy.py").write_text(code)
    np.save("index.npy", np.zeros((1, 1), np.int32))
    status, _, err = cli("exec", "Toy", "index=index.npy", "--specs", write_spec(folder, INDEXED))
    assert status == 2
    assert cause in err


def test_python_takes_and_gives_arrays():
    x, weight = X.astype(ml_dtypes.bfloat16), WEIGHT.astype(ml_dtypes.bfloat16)
    outputs = opcheck.execute("ScaleRows", {"groups": 2}, x=x, weight=weight, specs=SPECS)
    assert (list(outputs), outputs["y"].dtype) == (["y"], x.dtype)
    opcheck.assert_close(outputs["y"], Y)
    assert opcheck.infer("ScaleRows", x=x, weight="bf16[2]", groups=2, specs=SPECS).outputs["y"] == (
        "bfloat16",
        (4, 16),
    )


def test_python_raises_for_a_wrong_call():
    with pytest.raises(opcheck.InvalidCall, match="weight has 2 on axis 0, but groups is 4") as caught:
        opcheck.execute("ScaleRows", x=X, weight=WEIGHT, groups=4, specs=SPECS)
    assert not caught.value.report.ok


def doubling(folder, source):
    (folder / "twice.py").write_text(source)
    body = "inputs: {x: {}}\noutputs: {y: {dtype: x.dtype, shape: x.shape}}\nreference: twice.py:twice"
    return write_spec(folder, body)


def test_a_users_reference_may_print_work_in_place_and_import_its_neighbour(cli, folder):
    (folder / "twice_factor.py").write_text("FACTOR = 2")
    source = "from twice_factor import FACTOR\nprint('a')\ndef twice(x): print('b'); x *= FACTOR; return {'y': x}"
    spec = doubling(folder, source)
    status, out, err = cli("exec", "Toy", "x=x.npy", "--specs", spec, "--format", "json")
    assert (status, json.loads(out)["ok"], err) == (0, True, "a\nb\n")
    x = np.arange(3)
    assert (opcheck.execute("Toy", x=x, specs=spec)["y"].tolist(), x.tolist()) == ([0, 2, 4], [0, 1, 2])


def test_a_result_that_is_no_tensor_is_blamed_on_the_reference(cli, folder):
    spec = doubling(folder, "def twice(x): return {'y': [[1], [1, 2]]}")
    status, _, err = cli("exec", "Toy", "x=x.npy", "--specs", spec)
    assert status == 2
    assert "the reference of Toy gave no tensor for y" in err
