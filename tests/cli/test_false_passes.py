"""Nothing that a user gives is dropped in silence, and nothing passes for want of being checked."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from safetensors.numpy import save_file

import opcheck
from tests.toy import rules_of, write_spec

CALL = {"op": "RmsNorm", "soc": "A2", "inputs": {"x": "f16[2,64]", "gamma": "f16[64]"}}
HEADER = ["Type", "Input Shapes", "Input Data Types", "Input Formats"]
GOOD, BAD = (["RmsNorm", f"2,64;{size}", "FLOAT16;FLOAT16", "ND;ND"] for size in (64, 9))
X, GAMMA = np.ones((2, 8), np.float32), np.ones(8, np.float32)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def batch(cli):
    def run(text, *options):
        Path("file").write_text(text if isinstance(text, str) else json.dumps(text))
        return cli("batch", "file", *options)

    return run


@pytest.mark.parametrize(
    ("key", "status"),
    [
        *((key, 1) for key in ("attributes", "Attrs", "attr", "input", "epsilon", "eps", "chip")),
        ("seed", 0),
        ("comment", 0),
    ],
)
def test_a_key_that_seems_meant_for_the_call_is_remarked_on(batch, key, status):
    assert (batch(CALL | {key: {}}).status, batch(CALL | {key: {}}, "--strict").status) == (0, status)


@pytest.mark.parametrize("form", ["{}", "[{}]"])
@pytest.mark.parametrize("twice", ['"gamma" : "f16[9]", "gamma"', '"gamma": "f16[9]"}, "inputs": {"gamma"'])
def test_a_key_given_twice_is_refused(batch, form, twice):
    result = batch(form.format(json.dumps(CALL).replace('"gamma"', twice)))
    assert (result.status, "is given twice" in result.out) == (1, True)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{number}")
        for row in (HEADER, *rows):
            sheet.append(row)
    book.save("book.xlsx")


def test_every_sheet_is_read(cli):
    workbook([GOOD], [BAD])
    reports = map(json.loads, cli("batch", "book.xlsx", "--format", "json").out.splitlines())
    assert [(each["id"], each["ok"]) for each in reports] == [("s0!2", True), ("s1!2", False)]


def test_a_sheet_that_understates_its_size_is_read_whole(cli):
    workbook([GOOD, BAD])
    with zipfile.ZipFile("book.xlsx") as book, zipfile.ZipFile("cut.xlsx", "w") as cut:
        for name in book.namelist():
            cut.writestr(name, book.read(name).replace(b'ref="A1:D3"', b'ref="A1:D2"'))
    assert cli("batch", "cut.xlsx").status == 1


def test_a_file_in_which_nothing_got_a_verdict_is_no_pass_under_strict(cli, batch):
    Path("good.json").write_text(json.dumps(CALL))
    table = ",".join(HEADER) + '\nRmsNrom,"2,3;4",FLOAT;FLOAT,ND;ND\n'
    assert [batch(table, "good.json", *options).status for options in ((), ("--strict",), ("--full",))] == [0, 1, 1]
    assert "no call in file" in batch(table, "--strict", "--format", "json").err


def test_full_demands_that_every_call_is_fully_checked(cli, batch):
    vague = CALL | {"inputs": {"x": "f16[2,H]", "gamma": "f16[64]"}}
    assert [batch(call, "--strict", "--full").status for call in (CALL, vague)] == [0, 1]
    assert [cli("infer", "RmsNorm", x, "64:f16", "--full").status for x in ("2x64:f16", "2xH:f16")] == [0, 1]


@pytest.mark.parametrize(("x", "warns"), [("2xl28:f16", True), ("x", True), ("f16[B,S1]", False), ("BxH", False)])
def test_a_name_that_looks_like_a_slip_is_a_warning(x, warns):
    assert ("named-size" in rules_of(opcheck.infer("RmsNorm", x, "f16[64]", soc="A2"), "warning")) == warns


def test_elements_are_counted_in_64_bits():
    assert not opcheck.infer("RmsNorm", f"f16[{2**62},4096]", "f16[4096]", soc="A2").ok
    assert not opcheck.infer("aclnnCat", x=[f"f32[{2**63 - 1},1]", "f32[2,1]"], concat_dim=0, soc="A2").ok


def test_a_product_that_nothing_splits_is_assumed():
    spec = write_spec(Path(), "inputs: {x: {shape: [2 * A * B]}, w: {shape: [A, B], optional: true}}")
    assert opcheck.infer("Toy", x="f16[7]", specs=spec).coverage == "partial"


@pytest.mark.parametrize(("stem", "status"), [("bais", 1), ("input_bias", 1), ("loss", 0), ("y", 0)])
def test_a_stored_tensor_with_nearly_an_inputs_name_is_remarked_on(cli, stem, status):
    np.savez("in.npz", x1=X, x2=X.T, **{stem: X[:, 0]})
    assert cli("exec", "MatMulV3", "--inputs", "in.npz", "--soc", "A2", "--strict").status == status


@pytest.mark.parametrize("name", ["RmsNorm", "npu_rms_norm"])
def test_exec_uses_the_attributes_of_a_case(cli, name):
    assert cli("gen", name, "x=4x64:f16", "gamma=64:f16", "epsilon=0.5", "--out", "c").status == 0
    words = ("exec", "RmsNorm", "--inputs", "c/inputs", "--compare", "c/expected")
    assert (cli(*words).status, cli(*words, "epsilon=1e-6").status) == (0, 1)


def test_what_is_nested_in_a_pt_file_counts(cli):
    torch = pytest.importorskip("torch")
    for name, shift in (("a.pt", 0), ("b.pt", 100)):
        torch.save({"w": torch.ones(2), "opt": {"m": [torch.ones(2) + shift]}, "note": name}, name)
    assert (cli("compare", "a.pt", "a.pt").status, cli("compare", "a.pt", "b.pt").status) == (0, 1)
    torch.save({"x": torch.tensor(X), "gamma": torch.tensor(GAMMA), "epsilon": 3.0}, "in.pt")
    assert cli("exec", "RmsNorm", "--inputs", "in.pt", "--out", "o").status == 0
    np.testing.assert_allclose(np.load("o/rstd.npy"), 0.5)


def test_an_entry_that_cannot_be_read_matters_only_when_it_is_used(cli):
    np.savez("in.npz", x=X, gamma=GAMMA, extra=None)
    assert cli("infer", "RmsNorm", "in.npz:x", "in.npz:gamma").status == 0
    assert "pickled" in cli("infer", "RmsNorm", "in.npz:x", "in.npz:extra").err


def test_an_archive_may_hold_an_attribute_as_text(cli):
    np.savez("in.npz", x=X, dst_type="int8")
    assert "int8[2, 8]" in cli("exec", "Cast", "--inputs", "in.npz", "--soc", "A2").out


def test_a_part_that_appears_beside_a_spec_outranks_the_cache(cli):
    spec = write_spec(Path(), "include: [norm/_epsilon.yaml]\ninputs: {x: {}}\nattrs: {epsilon: {type: float}}")
    words = ("infer", "Toy", "x=2:f16", "epsilon=0.5", "--specs", spec)
    assert cli(*words).status == 0
    Path("norm").mkdir()
    Path("norm/_epsilon.yaml").write_text("rules: {tiny: {require: epsilon < 0.1}}")
    assert cli(*words).status == 1


def test_a_spec_that_nobody_meant_is_refused_or_named(cli, batch):
    spec = write_spec(Path(), "inputs: {x: {}, gamma: {}}", "RmsNorm")
    assert cli("infer", "RmsNorm", "2x8:f16", "9:i8", "--specs", "").status == 2
    assert "rmsnorm.yaml stands in for the built-in" in cli("infer", "RmsNorm", "2:f16", "9:i8", "--specs", spec).out
    assert "stands in for the built-in" in batch(CALL, "--specs", spec).out
    assert [cli("lint", spec, *options).status for options in (["--strict"], ["--deny", "hides-built-in"])] == [0, 1]


def test_lint_can_fail_on_what_it_could_not_pair(cli):
    for name in ("cpp/one.h", "cpp/two.h", "cpp/stub/cast.h"):
        Path(name).parent.mkdir(exist_ok=True)
        op = Path(name).stem.title()
        Path(name).write_text(f"REG_OP({op}).INPUT(x, TensorType({{DT_FLOAT}})).OP_END_FACTORY_REG({op})")
    assert cli("import", "cpp", "--out", "specs").status == 0
    assert sorted(path.name for path in Path("specs").iterdir()) == ["one.yaml", "two.yaml"]
    one, typo = ("lint", "specs/one.yaml", "--against", "cpp"), write_spec(Path(), "inputs: {x: {}}", "Onne")
    assert [cli(*one, *options).status for options in (["--strict"], ["--deny", "no-spec"])] == [0, 1]
    unpaired = ("lint", typo, "--against", "cpp", "--strict")
    assert (cli(*unpaired).status, cli(*unpaired, "--ignore", "nothing-compared").status) == (1, 0)


def test_the_hook_passes_over_files_that_are_no_specs(cli):
    Path("service.yaml").write_text("openapi: 3.0.0\n")
    assert [cli("lint", "service.yaml", *options).status for options in ((), ("--only-specs",))] == [1, 0]


@pytest.mark.parametrize("call", [CALL | {"id": "x\n::error::fake", "attrs": {"epsilon": -1}}, {"op": "::error::x"}])
def test_text_from_a_file_is_no_command_to_a_ci_runner(batch, call):
    assert not re.search(r"^\s*::", batch(call).out, re.MULTILINE)


def test_junit_names_are_unique(cli):
    Path("calls.json").write_text(json.dumps([CALL | {"id": "a"}] * 2))
    cases = ElementTree.fromstring(cli("batch", "calls.json", "no", "nor", "--format", "junit").out).iter("testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 4


def test_yaml_as_its_standard_has_it(batch):
    call = "op: SoftmaxV2\ninputs: {x: 'f16[2,4]'}\nattrs: {axes: [0x1]}\n"
    assert "2 calls: 2 valid" in batch(f"%YAML 1.1\n---\n{call}...\n%YAML 1.1\n---\n{call}", "--soc", "A2").out


def test_a_long_yaml_file_is_read(batch, monkeypatch):
    monkeypatch.setattr("opcheck.spec.yaml_file.MAX_VALUES", 100)
    assert "99 calls" in batch("- {op: SwiGlu, inputs: {x: 'f16[2,4]'}}\n" * 99).out


def test_an_id_of_any_length_comes_back(batch):
    assert json.loads(batch(CALL | {"id": 2**80 + 1}, "--format", "json").out)["id"] == 2**80 + 1


def test_chips_and_formats_by_their_own_names(cli):
    assert "first-generation" in cli("infer", "SwiGlu", "2x4:f16", "--soc", "Ascend910B").out
    assert "a real chip" in cli("infer", "SwiGlu", "2x4:f16", "--soc", "Ascend310B4").err
    reports = [opcheck.infer("SwiGlu", f"f16[2,4]@{name}", soc="A2") for name in ("NC", "29", "FRACTAL_NZ_C0_8")]
    assert [report.coverage for report in reports] == ["full", "partial", "partial"]


def test_infer_needs_no_values_and_takes_a_colon_in_a_path(cli, tmp_path):
    folder = tmp_path if tmp_path.drive else Path("C:")  # on Windows, the drive has one
    folder.mkdir(exist_ok=True)
    (folder / "h.dat").write_bytes(bytes(8))
    assert cli("infer", "Cast", f"x={folder / 'h.dat'}:2x4:hifloat8", "dst_type=f32", "--soc", "950").status == 0


def test_a_warm_infer_does_not_load_the_detector_of_encodings(cli):
    Path("pyproject.toml").write_text('[tool.opcheck]\nsoc = "A2"\n')
    words = ["infer", "SwiGlu", "2x4:f16"]
    cli(*words)  # fills the cache
    command = [sys.executable, "-X", "importtime", "-m", "opcheck", *words]
    assert b"charset_normalizer" not in subprocess.run(command, capture_output=True, check=True).stderr


def test_gen_keeps_the_remarks_on_how_a_call_was_written(cli):
    Path("calls.json").write_text(json.dumps(CALL | {"config": {"epsilon": -1}}))
    assert [cli("gen", "--calls", "calls.json", "--out", "c", *more).status for more in ((), ["--strict"])] == [0, 1]


def test_a_case_that_has_lost_an_input_is_remarked_on(cli):
    assert cli("gen", "MatMulV3", "2x4:f16", "4x2:f16", "2:f16", "--soc", "A2", "--out", "c").status == 0
    Path("c/inputs/bias.npy").unlink()
    words = ("exec", "MatMulV3", "--inputs", "c/inputs", "--strict")
    assert (cli(*words).status, cli(*words, "bias=None").status) == (1, 0)


def test_a_sheet_with_a_misspelt_header_is_not_passed_over(cli):
    workbook([GOOD], [BAD])
    book = openpyxl.load_workbook("book.xlsx")
    book["s1"]["A1"] = "Tpye"
    book.save("book.xlsx")
    assert cli("batch", "book.xlsx").status == 1


def test_an_attribute_in_the_metadata_of_a_safetensors_file_is_used(cli):
    save_file({"x": X, "gamma": GAMMA}, "in.safetensors", metadata={"epsilon": "3", "format": "np"})
    assert cli("exec", "RmsNorm", "--inputs", "in.safetensors", "--out", "o").status == 0
    np.testing.assert_allclose(np.load("o/rstd.npy"), 0.5)
