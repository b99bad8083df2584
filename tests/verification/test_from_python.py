import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import opcheck


def add(x1, x2):
    return x1 + x2


def test_verify_gives_the_report_or_raises_it():
    assert opcheck.verify("Add", x1="f32", x2="f32", kernel=add, count=4, size="small")["passed"] == 4
    with pytest.raises(AssertionError, match=r"(?s)Sub: 1 of 1 case fails.*opcheck verify Sub .*:add"):
        opcheck.verify("Sub", x1="f32[4]", x2="f32[4]", kernel=add)


def test_a_kernel_may_be_written_in_pytorch():
    torch = pytest.importorskip("torch")

    def softmax(x):
        assert x.dtype == torch.bfloat16
        return x.softmax(-1)

    assert opcheck.verify("SoftmaxV2", x="bf16[4,100]", kernel=softmax, device="cpu")["ok"]


def test_pytest_gets_a_test_for_each_case():
    Path("test_it.py").write_text(
        "import opcheck\n"
        "options = dict(x1='f32', x2='f32', count=3, size='small', kernel=lambda x1, x2: x1 + x2)\n"
        "test_add = opcheck.kernel_tests('Add', **options)\n"
        "test_sub = opcheck.kernel_tests('Sub', **options)\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "3 failed, 3 passed" in done.stdout


def test_sampled_calls_go_through_gen_and_files():
    for number, call in enumerate(opcheck.sample("AddRmsNorm", x1="bf16", count=3, size="small", soc="A2")):
        case = opcheck.gen(call, out=f"case{number}")
        assert case.inputs["x1"].dtype.name == "bfloat16"
        outputs = opcheck.execute("AddRmsNorm", **case.inputs, **case.attrs, soc="A2")
        opcheck.assert_close(tuple(outputs.values()), case.expected)
        opcheck.assert_close(outputs, f"case{number}/expected")
        with pytest.raises(AssertionError):
            opcheck.assert_close(outputs | {"y": np.zeros_like(outputs["y"])}, f"case{number}/expected")
