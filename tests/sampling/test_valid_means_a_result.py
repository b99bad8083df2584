"""A call that is plainly valid has a result, however far it is from the examples."""

from random import Random

import pytest

from opcheck.bind.arguments import example_call
from opcheck.bind.unbind import command_line
from opcheck.check.inference import all_tensors
from opcheck.check.judgement import judge
from opcheck.checker import Checker
from opcheck.execution.generate import generate
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall
from opcheck.model.tensor import members_of, with_each_tensor
from opcheck.sampling.moves import Moves
from opcheck.spec.catalogue import Catalogue

CHECKER = Checker(Catalogue())
TRIES, MOST_BYTES = 40, 2**20
EXTREMES = {"int": (0, -1, 2**31, 2**62, -(2**62)), "float": (0.0, -1.0, 1e30, -1e30, 1e-30)}
STATED_LIMITS = ("can't hold their values",)


def with_an_extreme(spec, call, rng):
    """One number at an end of its range, or one size made 0 or 1 wherever it occurs."""
    numbers = [name for name, declared in spec.attrs.items() if declared.type in EXTREMES and not declared.choices]
    if numbers and rng.random() < 0.5:
        name = rng.choice(numbers)
        return call.changed({name: rng.choice(EXTREMES[spec.attrs[name].type])})
    tensors = {name: value for name, value in call.arguments.items() if members_of(value)}
    sizes = [
        size for value in tensors.values() for each in members_of(value) if each.is_concrete for size in each.shape
    ]
    old, new = rng.choice(sizes or [1]), rng.choice([0, 1])

    def resized(_, tensor):
        is_free = tensor.is_concrete and not isinstance(tensor.values, tuple)
        return {"shape": tuple(new if size == old else size for size in tensor.shape)} if is_free else {}

    return call.changed({name: with_each_tensor(value, resized) for name, value in tensors.items()})


def plainly_valid_calls(spec, rng, tries):
    examples = [example_call(spec, example) for example in spec.examples.values()]
    moves = Moves(spec, examples, spec.socs, rng)
    for _ in range(tries):
        call = rng.choice(examples)
        for _ in range(rng.randint(0, 2)):
            call = moves.damaged(judge(spec, call, call.soc or spec.socs[0])) or call
        call = with_an_extreme(spec, call, rng) if rng.random() < 0.7 else call
        if not any(each.faults or each.assumes for _, each in CHECKER.judge(call)):
            report = CHECKER.report(call)
            sizes = [tensor.nbytes for tensor in all_tensors(call, report.outputs)]
            if report.ok and None not in sizes and sum(sizes) <= MOST_BYTES:
                yield call


@pytest.mark.parametrize("name", CHECKER.catalogue.names())
def test_gen_and_exec_succeed(name):
    spec, failures = CHECKER.catalogue.find(name), []
    for call in plainly_valid_calls(spec, Random(0), TRIES):
        try:
            generate(CHECKER, call)
        except (InputError, InvalidCall) as error:
            failures += [] if any(map(str(error).count, STATED_LIMITS)) else [f"{command_line(spec, call)}: {error}"]
    assert not failures
