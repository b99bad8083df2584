import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import opcheck
from tests.toy import write_spec

OWN = ("--specs", Path(__file__).parents[2] / "examples/scale_rows")
WRONG = "dy=2x32x8x8:f16 x=2x32x8x8:f16 mean=2x5:f16 rstd=2x5:f16 gamma=64:f16 beta=32:f16 num_groups=5"
RIGHT = ("ScaleRows", "x=4x32:f16", "weight=2:f16", "groups=2", *OWN)


def test_a_wrong_call_shows_all_its_faults(cli):
    assert cli("infer", "GroupNormSwishGrad", *WRONG.split(), "--soc", "A2") == (
        1,
        """\
✗ GroupNormSwishGrad on ascend910b: 2 errors

error[shape]: gamma has 64 channels, but dy, x and beta have 32
    gamma  float16[64]           expected [C]
                   ^^
    dy     float16[2, 32, 8, 8]
                      ^^ C = 32
  hint: pass gamma as float16[32]

error[groups-divide-channels]: 32 channels do not split into 5 groups
  hint: num_groups could be 4 or 8
""",
        "",
    )


def test_a_right_call_shows_its_outputs_and_sizes(cli):
    assert cli("infer", *RIGHT).out == (
        """\
✓ ScaleRows: valid

outputs
  y     float16[4, 32]  256 B
  sums  absent

sizes
  batch = [], R = 2, H = 32
"""
    )


def test_json_has_the_promised_keys(cli):
    result = cli("infer", "--format", "json", "--soc", "910B3", "npu_scale_rows", "x=f16[B,4,24]", *RIGHT[2:])
    report = json.loads(result.out)
    (diagnostic,) = report.pop("diagnostics")
    assert (result.status, diagnostic["rule"], diagnostic["args"]) == (1, "row-aligned", ["x"])
    assert diagnostic["fixes"] == [{"x": "float16[B,4,16]"}, {"x": "float16[B,4,32]"}]
    assert report == {
        "op": "ScaleRows",
        "soc": "ascend910b",
        "cann": None,
        "ok": False,
        "coverage": "full",
        "outputs": {"y": {"dtype": "float16", "shape": ["B", 4, 24]}, "sums": None},
        "dims": {"batch": ["B"], "R": 2, "H": 24},
        "assumes": [],
    }


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ((), 0, "1 warning"),
        (("--strict",), 1, "1 error"),
        (("--strict", "--ignore", "row-aligned"), 0, "ignored\n  row-aligned"),
    ],
)
def test_strict_and_ignore_change_the_verdict(cli, options, status, words):
    result = cli("infer", "ScaleRows", "x=4x24:f16", *RIGHT[2:], *options)
    assert result.status == status
    assert words in result.out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("ScaleRow", *OWN), "did you mean ScaleRows"),
        ((*RIGHT, "bais=32:f16"), "did you mean bias"),
        ((*RIGHT, "bias"), "is not NAME=VALUE"),
        ((*RIGHT, "x=4x32:f16"), "given twice"),
        ((*RIGHT, "bias=missing.npy"), "no such file"),
        ((*RIGHT, "--soc", "A9"), "unknown chip"),
        ((*RIGHT, "--ignore", "row-alined"), "did you mean row-aligned"),
        ((*RIGHT, "--specs", "nowhere"), "no such file or folder"),
    ],
)
def test_what_cannot_be_judged_is_one_message_and_status_2(cli, words, cause):
    status, out, err = cli("infer", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_file_stands_for_its_type(cli, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros((6, 16), np.float16))
    assert "float16[6, 16]" in cli("infer", "ScaleRows", f"x={tmp_path}/x.npy", *RIGHT[2:]).out


def test_users_text_is_not_markup_and_cannot_drive_the_terminal(cli, tmp_path):
    spec = write_spec(tmp_path, "attrs: {s: {type: string}}\nrules: {r: {require: s == 'a', message: 'got {s}'}}")
    assert "got [/bold]:smile:\\x1b[2J" in cli("infer", "Toy", "s=[/bold]:smile:\x1b[2J", "--specs", spec).out


def run_process(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "opcheck", *map(str, words)], stderr=subprocess.PIPE, check=False, **options
    )


def test_an_ascii_locale_gets_plain_marks():
    done = run_process("infer", *RIGHT, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.stdout.startswith(b"ok: ScaleRows: valid")


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_is_quiet(format):
    reader, writer = os.pipe()
    os.close(reader)
    done = run_process("infer", *RIGHT, "--format", format, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_shell_completes_operator_names():
    words = {"_OPCHECK_COMPLETE": "complete_bash", "COMP_WORDS": "opcheck infer GroupNormSw", "COMP_CWORD": "2"}
    assert run_process(stdout=subprocess.PIPE, env=os.environ | words).stdout.split() == [
        b"GroupNormSwish",
        b"GroupNormSwishGrad",
    ]


def test_version(cli):
    assert cli("--version") == (0, f"opcheck {opcheck.__version__}\n", "")


def test_common_options_may_stand_before_the_command(cli):
    assert cli("--format", "json", "--strict", "--soc=A2", "infer", *RIGHT) == cli(
        "infer", *RIGHT, "--format=json", "--soc", "A2"
    )


@pytest.mark.skipif(os.name == "nt", reason="a child can't be started that way there")
def test_a_closed_standard_output_still_gives_the_status():
    done = run_process("infer", *RIGHT, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("no_color", "is_styled"), [("", True), ("1", False)])
def test_no_color_leaves_no_escape_code(cli, monkeypatch, no_color, is_styled):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    assert ("\x1b" in cli("infer", *RIGHT).out) == is_styled
