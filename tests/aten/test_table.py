"""The table as a whole: its form, and that it fits PyTorch."""

import subprocess
import sys

import pytest

from opcheck.aten.files import FUNCTIONS_FILE, OVERLOADS_FILE, read_table
from opcheck.aten.names import qualified
from opcheck.aten.overloads import ROUTE_SECTIONS, built_in_overloads, names_in, npu_kernels
from opcheck.aten.rules import BRANCH
from opcheck.checker import Checker
from opcheck.lint.aten_table import check_table

ROUTED = [names_in(key) for section in ROUTE_SECTIONS for key in read_table(OVERLOADS_FILE)[section]]
VALUES = {"Tensor": "f32[2,2]", "Tensor[]": ["f32[2,2]"], "int[]": [2], "bool[]": [True], "float[]": [1.0]}
VALUES |= {"int": 1, "float": 0.5, "Scalar": 1, "bool": False, "str": "sum", "ScalarType": "float32"}


def test_npu_kernels_are_those_that_torch_npu_registers():
    assert {"add.Tensor", "gelu.out", "mm", "matmul", "stft", "view"} <= npu_kernels()
    assert npu_kernels().isdisjoint({"gelu", "lgamma.out", "linear"})


@pytest.mark.parametrize("soc", ["A2", "310P"])
def test_every_route_decides_a_call_with_only_its_required_arguments(soc):
    """A condition that read an absent argument would turn every check off, in silence."""
    checker = Checker.open(soc=soc)
    for overload, *_ in ROUTED:
        required = (each for each in built_in_overloads().route(overload).parameters.values() if each.is_required)
        keywords = {each.name: VALUES[each.type] for each in required} | {"jit_compile": True, "result": "float32"}
        report, judgement = checker.examine(checker.bind(qualified(overload), keywords=keywords.items()))
        assert type(judgement.scope.value(judgement.scope.spec.lets[BRANCH])) is int, overload
        assert (report.assumes, judgement.scope.failures) == ((), []), overload


def test_every_function_makes_a_spec():
    checker = Checker.open()
    assert all(checker.from_table(name).name == name for name in read_table(FUNCTIONS_FILE)["functions"])


def test_routes_have_pytorchs_parameters():
    torch = pytest.importorskip("torch")
    if not torch.__version__.startswith("2.13."):
        pytest.skip("the table is that of PyTorch 2.13")
    for overload in (name for names in ROUTED for name in names):
        base, _, name = overload.partition(".")
        real = [each.name for each in torch._C._get_schema(f"aten::{base}", name).arguments]
        real = [each for each in real if each not in ("device", "layout", "pin_memory", "generator")]
        assert set(real) <= built_in_overloads().route(overload).parameters.keys(), overload


def test_call_of_a_full_spec_does_not_load_the_table():
    code = "import sys, opcheck; opcheck.infer('aclnnAdd', 'f16[4]', 'f16[4]'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in modules if name.startswith("opcheck.aten.")] == ["opcheck.aten.names"]


FUNCTIONS = """
sets: {floats: {is: f32 bf16, ascend310p: f32}, tried: f32 bf16 f64}
functions:
  aclnnGelu: {signature: "(Tensor self, Tensor! out)", takes: {self out: floats}, axes: 8, source: gelu.cpp}
"""
OVERLOADS = """
kernels:
  gelu.out (Tensor self, *, Tensor! out):
    - {socs: [ascend310p], when: self.rank > 4, cpu: here, hint: reshape}
    - aclnnGelu(self, out=result)
delegates: {}
unmodelled: [stft]
fallbacks: [lgamma]
no_kernel: []
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("gelu.cpp", "gelu.cpp", []),
        ("out: floats", "out: flots", [("unknown-dtype", 4)]),
        ("self out:", "self y:", [("unknown-name", 4)]),
        ("axes: 8", "axes: many", [("wrong-type", 4)]),
        (", source: gelu.cpp", "", [("missing-key", 4)]),
        ("[ascend310p]", "[ascend7]", [("unknown-soc", 4)]),
        ("self.rank", "x.rank", [("unknown-name", 4)]),
        (", hint: reshape", "", [("missing-key", 4)]),
        ("aclnnGelu(self", "aclnnSilu(self", [("unknown-name", 5)]),
        ("out=result", "y=result", [("unknown-name", 5)]),
        ("out=result)", "out=", [("bad-signature", 4)]),
        ("[lgamma]", "[stft]", [("name-clash", 8)]),
    ],
)
def test_lint_finds_a_fault_at_its_line(tmp_path, old, new, expected):
    files = tmp_path / "_aclnn.yaml", tmp_path / "_overloads.yaml"
    for file, text in zip(files, (FUNCTIONS, OVERLOADS), strict=True):
        file.write_text(text.replace(old, new))
    assert [(each.rule, each.where.line) for each in check_table(*files)] == expected


def test_built_in_table_is_clean(cli):
    assert cli("lint", FUNCTIONS_FILE, "--strict").status == 0
