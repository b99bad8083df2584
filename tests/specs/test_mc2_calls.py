import runpy
from pathlib import Path

import pytest

import opcheck
from opcheck.model.unknown import DYNAMIC, UNKNOWN
from opcheck.spec.functions import FUNCTIONS

GATHER, SCATTER = "AlltoAllAllGatherBatchMatMul", "BatchMatMulReduceScatterAlltoAll"
GRID = {"group_ep": "ep", "group_tp": "tp", "ep_world_size": 2, "tp_world_size": 2}


def test_example_runs_on_four_ranks(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/moe_ranks/expert_layer.py"))
    assert capsys.readouterr().out.count("equals its piece") == 4


def test_surely_is_never_unknown():
    assert [FUNCTIONS["surely"](value) for value in (True, False, DYNAMIC, UNKNOWN)] == [True, False, False, False]


@pytest.mark.parametrize(
    ("op", "x", "weight", "bias", "errors", "output"),
    [
        (GATHER, "-1,3,4", "1,8,5", None, [], "-1,6,5"),
        (GATHER, "-1,3,4", "2,8,5", None, ["experts-known-alike"], "-1,6,5"),
        (GATHER, "4,3,4", "2,-1,5", None, ["inner-known-alike"], "2,6,5"),
        (GATHER, "4,3,4", "2,8,5", "2,-1,5", ["bias-middle-known"], "2,6,5"),
        (GATHER, "0,3,4", "2,8,5", None, ["not-empty"], "0,6,5"),
        (GATHER, "-1,3,4", "0,8,5", None, ["not-empty"], "0,6,5"),
        (GATHER, "4,3,4", "2,8,0", "2,5", ["not-empty"], "2,6,0"),
        (SCATTER, "2,4,3", "2,3,-1", "2,1", [], "4,2,-1"),
        (SCATTER, "2,4,3", "2,3,-1", "2,2", ["bias-width-known-alike"], "4,2,-1"),
        (SCATTER, "-1,4,3", "1,3,8", None, ["experts-known-alike"], "-1,2,4"),
        (SCATTER, "2,4,3", "0,3,8", None, ["not-empty"], "0,2,4"),
    ],
)
def test_unknown_and_empty_sizes_reach_the_output(op, x, weight, bias, errors, output):
    report = opcheck.infer(op, x=f"f16[{x}]", weight=f"f16[{weight}]", bias=bias and f"f16[{bias}]", **GRID)
    assert [diagnostic.rule for diagnostic in report.diagnostics] == errors
    assert str(report.outputs["y1" if op == GATHER else "y"]) == f"float16[{output}]"
