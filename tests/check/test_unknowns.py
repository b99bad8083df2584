"""Knowing less about a valid call never makes it wrong, and never makes an output differ."""

from dataclasses import replace

import pytest

from opcheck.bind.arguments import example_call
from opcheck.bind.unbind import command_line
from opcheck.model.tensor import members_of, with_each_tensor
from opcheck.model.unknown import DYNAMIC, UNKNOWN
from opcheck.spec.catalogue import Catalogue
from tests.toy import check_briefly

CATALOGUE = Catalogue()


def with_size_hidden(call, size, stand_in):
    def hide(_, tensor):
        if isinstance(tensor.values, tuple):
            return {}
        return {"shape": tuple(stand_in if each == size else each for each in tensor.shape)}

    return call.changed(
        {name: with_each_tensor(value, hide) for name, value in call.arguments.items() if members_of(value)}
    )


def vaguer_calls(spec, call):
    yield call.changed(dict.fromkeys(spec.attrs, UNKNOWN))
    for name, value in call.arguments.items():
        yield call.changed({name: UNKNOWN})
        for field in ("dtype", "shape", "values") if members_of(value) else ():
            yield call.changed({name: with_each_tensor(value, lambda *_, field=field: {field: UNKNOWN})})


def calls_that_may_mean_another(spec, call):
    """Their outputs may be those of the usual form, which need not be this call's."""
    required = (name for name, declared in spec.inputs.items() if not declared.optional)
    yield from (replace(call.changed({name: None}), partial=True) for name in required)
    tensors = [tensor for value in call.arguments.values() for tensor in members_of(value)]
    for size in {size for tensor in tensors for size in tensor.shape if size}:
        yield with_size_hidden(call, size, "K")
        if not spec.ranks:  # there, upstream refuses -1 on only one of two tied sizes
            yield with_size_hidden(call, size, DYNAMIC)


def agrees(vague, exact):
    if isinstance(exact, list):
        return all(map(agrees, vague, exact)) if isinstance(vague, list) else vague.shape is None
    if vague is None or exact is None:
        return vague is exact or vague == (None, None)
    sizes = zip(vague.shape, exact.shape, strict=True) if None not in (vague.shape, exact.shape) else ()
    return vague.dtype in (None, exact.dtype) and all(
        size in (-1, true) or isinstance(size, str) for size, true in sizes
    )


@pytest.mark.parametrize("op", CATALOGUE.names())
def test_a_valid_call_stays_free_of_errors_when_something_is_unknown(op):
    spec = CATALOGUE.find(op)
    for example in spec.examples.values():
        call = example_call(spec, example)
        outputs = check_briefly(spec, call).outputs
        for vague in calls_that_may_mean_another(spec, call):
            assert not check_briefly(spec, vague).errors, command_line(spec, vague)
        for vague in vaguer_calls(spec, call):
            report = check_briefly(spec, vague)
            assert not report.errors, command_line(spec, vague)
            assert all(agrees(report.outputs[name], outputs[name]) for name in outputs), (
                command_line(spec, vague),
                report.outputs,
            )
