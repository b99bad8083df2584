import json
from pathlib import Path

import pytest

from opcheck.bind.unbind import command_line
from opcheck.check.judgement import judge
from opcheck.checker import Checker
from opcheck.execution.generate import generate
from opcheck.execution.nesting import by_file_name
from opcheck.model.tensor import members_of
from opcheck.sampling import pool
from opcheck.sampling.runnable import bytes_of
from opcheck.sampling.search import sample
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.loader import load_spec
from opcheck.tensors.arrays import dtype_of
from tests.toy import check, write_spec

CATALOGUE = Catalogue()
OWN = ("ScaleRows", "--specs", Path(__file__).parents[2] / "examples/scale_rows")


def affordable(spec, calls, room=2**25):
    """Up to so many bytes in all, and none with a batch at its limit: attention takes its sequences one by one."""
    for call, _ in calls:
        size = bytes_of(judge(spec, call, call.soc))
        shapes = (tensor.shape for value in call.arguments.values() for tensor in members_of(value))
        if size <= room and not any(len(shape) > 2 and shape[0] >= 2**15 for shape in shapes):
            room -= size
            yield call


@pytest.mark.parametrize("op", CATALOGUE.names())
def test_sampled_calls_run_and_give_the_inferred_shapes(op, monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE", 150)  # most of a search goes on goals that no call can reach
    spec = CATALOGUE.find(op)
    calls = list(affordable(spec, sample(spec, 24).calls))
    assert calls
    for call in calls:
        execution = generate(Checker(CATALOGUE), call).execution
        inferred = by_file_name({name: output for name, output in execution.report.outputs.items() if output})
        written = {
            name: call.arguments[name] for name in spec.results.keys() - spec.outputs.keys() if name in call.arguments
        }
        inferred |= {name: (tensor.dtype, tensor.shape) for name, tensor in written.items()}
        for name, array in by_file_name(execution.outputs).items():
            dtype, shape = inferred[name.partition(".rank")[0]]
            assert (dtype_of(array), array.shape) == (dtype, shape), command_line(spec, call)


def test_calls_are_distinct_seeded_and_cover_the_spec(cli):
    result = cli("sample", *OWN, "-n", 150)
    calls = [json.loads(line) for line in result.out.splitlines()]
    assert len({json.dumps([call["soc"], call["inputs"], call["attrs"]]) for call in calls}) == 150
    assert {call["inputs"]["x"].partition("[")[0] for call in calls} == {"float16", "bfloat16", "float32"}
    assert {"bias" in call["inputs"] for call in calls} == {True, False}
    assert "reach every part" in result.err
    assert cli("sample", *OWN, "-n", 150).out == result.out != cli("sample", *OWN, "-n", 150, "--seed", 1).out


@pytest.mark.parametrize("op", ["GroupNormSwishGrad", "MhcPre", "MoeTokenUnpermuteWithRoutingMapGrad"])
def test_an_invalid_call_breaks_just_the_rule_that_it_names(op):
    spec = CATALOGUE.find(op)
    calls = sample(spec, 60, invalid=True).calls
    assert len(calls) == 60
    for call, breaks in calls:
        assert [error.rule for error in check(spec, call).errors] == [breaks.partition(":")[0]]


def test_limits_are_reached_and_what_is_not_is_named(tmp_path):
    body = """
        inputs: {x: {dtype: int8, shape: [N]}, never: {optional: true}}
        rules: {most: {require: N <= 777}, no: {require: not present(never)}}
    """
    found = sample(load_spec(write_spec(tmp_path, body)), 30)
    assert "int8[777]" in {str(call.arguments["x"]) for call, _ in found.calls}
    assert found.unreached == ["with never"]
