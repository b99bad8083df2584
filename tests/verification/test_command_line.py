import json
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/tiled_kernel"
BUGGY, MENDED = (f"{EXAMPLE / 'kernel.py'}:{name}" for name in ("rms_norm", "mended_rms_norm"))
MATRIX = ("x=f16[-1,-1]", "gamma=f16[-1]")


def kernel(body, parameters="x1, x2"):
    Path("k.py").write_text(f"import numpy as np\ndef kernel({parameters}):\n    {body}\n")
    return "--kernel", "k.py:kernel"


def test_a_right_kernel_passes_and_leaves_nothing_behind(cli):
    result = cli("verify", "RmsNorm", "--kernel", MENDED, "-n", 8)
    assert result.status == 0
    assert "8 cases pass, with a margin of" in result.out
    assert not list(Path().iterdir())


def test_a_failure_is_shrunk_kept_and_replayed(cli):
    result = cli("verify", "RmsNorm", *MATRIX, "--kernel", BUGGY, "-n", 12, "--format", "json")
    report = json.loads(result.out)
    assert result.status == 1
    assert report["shrunk"]["inputs"]["gamma"] == "float16[257]"
    replayed = cli(*shlex.split(report["replay"])[1:], "--format", "json")
    assert replayed.status == 1
    assert json.loads(replayed.out)["cases"][0]["comparison"] == report["shrunk"]["comparison"]
    assert cli("verify", report["kept"], "--kernel", BUGGY).status == 1
    assert cli("verify", report["kept"], "--kernel", MENDED).status == 0
    assert cli("exec", report["kept"], "--compare", Path(report["kept"], "expected")).status == 0


def test_pins_hold_in_every_case_and_the_rest_probes(cli):
    result = cli("verify", "RmsNorm", *MATRIX, "--kernel", MENDED, "-n", 25, "--format", "json")
    cases = json.loads(result.out)["cases"]
    assert all(case["inputs"]["x"].startswith("float16[") for case in cases)
    rows, widths = zip(*(json.loads(case["inputs"]["x"][7:]) for case in cases), strict=True)
    assert max(rows) >= 200
    assert max(widths) >= 4096
    assert {width % 16 for width in widths} >= {0, 1, 15}
    assert len({case.get("attrs", {}).get("epsilon") for case in cases}) > 2


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return (x1 + x2).astype('f')", "the dtype is float32, but float16 is expected"),
        ("return (x1 + x2).T", "the shape is [3,2], but [2,3] is expected"),
        ("x1 += x2; return x1", "the kernel changed 6 elements of this input"),
        ("return None", "the kernel gave no such output"),
        ("return x1 + x2, x1", "output.1: the expected side has no tensor"),
        ("return 'done'", "no tensor"),
        ("raise ValueError('[red]tiling')", "ValueError: [red]tiling"),
        ("import sys; sys.exit(0)", "SystemExit"),
    ],
)
def test_ways_to_fail(cli, body, said):
    result = cli("verify", "Add", "x1=2x3:f16", "x2=2x3:f16", *kernel(body), "--no-shrink")
    assert result.status == 1
    assert said in result.out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("Add", "give either --kernel"),
        ("Add --kernel k.py", "FILE.py:FUNCTION"),
        ("Add --kernel nowhere.py:kernel", "nowhere.py"),
        ("Mul y=2x3:f16 --kernel k.py:kernel", "unknown argument 'y'"),
        ("RmsNorm --kernel k.py:kernel", "takes an unknown argument 'x1'"),
        ("Add --kernel k.py:kernel --size huge", "small"),
        ("Add --kernel k.py:kernel --output z", "Add gives y"),
        ("Add --command true", "has no {case}"),
        ("Add -n 1 --command 'no_such_program {case}'", "can't run the command"),
    ],
)
def test_misuse_is_status_2(cli, words, said):
    kernel("return x1 + x2")
    result = cli("verify", *shlex.split(words))
    assert result.status == 2
    assert said in " ".join(result.err.split())


def test_a_wrong_call_is_reported_and_not_run(cli):
    result = cli("verify", "Add", "x1=2x3:f16", "x2=2x4:f16", *kernel("open('ran', 'w')"))
    assert result.status == 1
    assert not Path("ran").exists()


def test_a_kernel_does_not_pass_on_an_output_that_the_call_does_not_give(cli):
    specs = EXAMPLE.parent / "scale_rows"
    words = ("verify", "ScaleRows", "x=4x16:f16", "weight=2:f16", "groups=2", "--specs", specs, "--output", "sums")
    wrong = kernel("return {'sums': np.zeros(4, 'f')}", "x")
    result = cli(*words, *wrong)
    assert result.status == 2
    assert "the call gives no sums" in result.err
    assert cli(*words, "sum_out=true", *wrong, "--no-shrink").status == 1


def test_what_a_kernel_prints_stays_out_of_the_report(cli):
    result = cli(
        "verify", "Add", "x1=3:f16", "x2=3:f16", *kernel("print('tile 0'); return x1 + x2"), "--format", "json"
    )
    assert json.loads(result.out)["ok"]
    assert "tile 0" in result.err


def test_a_command_gets_raw_files(cli):
    command = f'"{sys.executable}" "{EXAMPLE / "run_case.py"}" {{case}} {{out}}'
    assert cli("verify", "RmsNorm", *MATRIX, "-n", 2, "--command", command, "--out-format", "bin").status == 0


@pytest.mark.parametrize(
    ("code", "timeout", "said"),
    [
        ("pass", 60, "the kernel gave no such output"),
        ("sys.exit(3)", 60, "exited with status 3"),
        ("time.sleep(30)", 0.3, "did not end within 0.3 seconds"),
        ("os.chdir(sys.argv[1]); shutil.copy('inputs/x2.npy', 'inputs/x1.npy')", 60, "the kernel changed"),
    ],
)
def test_ways_for_a_command_to_fail(cli, code, timeout, said):
    command = f'"{sys.executable}" -c "import os, shutil, sys, time; {code}" {{case}}'
    result = cli("verify", "Add", "x1=3:f16", "x2=3:f16", "--command", command, "--timeout", timeout, "--no-shrink")
    assert result.status == 1
    assert said in result.out


def test_junit_and_html_keep_a_kernels_words_as_text(cli):
    words = ("verify", "Add", "x1=3:f16", "x2=3:f16", "-n", 2, *kernel("raise ValueError('<b>&\\x01')"))
    result = cli(*words, "--format", "junit", "--html", "page.html")
    suite = ElementTree.fromstring(result.out)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "2")
    assert "<b>&" in suite[0][0].get("message")
    assert "&lt;b&gt;&amp;" in Path("page.html").read_text(encoding="utf-8")


def test_a_call_file_is_filtered_by_operator(cli):
    calls = [{"op": "Add", "inputs": {"x1": "f16[3]", "x2": "f16[3]"}}, {"op": "Unheard", "inputs": {}}]
    Path("calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
    words = ("--calls", "calls.jsonl", *kernel("return x1 + x2"))
    assert "1 case passes" in cli("verify", "Add", *words).out
    assert cli("verify", *words).status == 2


def test_given_files_are_the_data(cli):
    np.save("x.npy", np.float16([1, 2, 3]))
    words = ("verify", "Add", "x1=x.npy", "x2=3:f16")
    assert cli(*words, *kernel("return np.float16([1, 2, 3]) + x2")).status == 0


def test_an_input_written_in_place_is_judged_as_a_result(cli):
    Path("count.yaml").write_text(
        "opcheck: 2\nname: Count\nreference: count.py:count\n"
        "inputs:\n  state: {dtype: float32, shape: [N], in_place: true}\n"
        "  starts: {dtype: int32, shape: [N], contents: {first: 0, ascending: true, total: 40}}\n"
    )
    Path("count.py").write_text("def count(state, starts):\n    return {'state': state + starts}\n")
    words = ("verify", "Count", "state=5:f32", "starts=5:i32", "--specs", "count.yaml")
    right = "assert starts[0] == 0 and starts[-1] == 40; state += starts"
    assert cli(*words, *kernel(right, "state, starts")).status == 0
    Path("idle.py").write_text("def kernel(state, starts): pass")
    assert cli(*words, "--kernel", "idle.py:kernel").status == 1
