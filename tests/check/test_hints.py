"""A hint that offers a value must be true, for every operator and whatever is wrong with the call."""

import json
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opcheck.bind.arguments import example_call, make_call
from opcheck.check.judgement import judge
from opcheck.formats.call_file import call_record
from opcheck.report.as_json import report_data, to_json
from opcheck.sampling.moves import Moves
from opcheck.spec.catalogue import Catalogue
from tests.toy import check, check_briefly, toy_judge

CATALOGUE = Catalogue()


@cache
def known_calls(name):
    spec = CATALOGUE.find(name)
    examples = [*spec.examples.values(), *(rule.fails for rule in spec.rules.values() if rule.fails)]
    return [example_call(spec, example) for example in examples]


def require_true_hints(spec, call):
    """Goes by way of JSON, as a program that applies the fixes would."""
    arguments = call_record(spec, call)
    faults = json.loads(to_json(report_data(check(spec, call))))["diagnostics"]
    for fault in faults:
        assert fault["hint"] or fault["severity"] == "note"
        for fix in fault["fixes"]:
            changed = make_call(spec, arguments["inputs"] | arguments["attrs"] | fix, target=call.target)
            left = check_briefly(spec, replace(changed, api=call.api)).diagnostics
            is_own_rule = fault["rule"] in spec.rules
            assert not [
                d for d in left if d.rule == fault["rule"] and (is_own_rule or d.args[:1] == tuple(fault["args"][:1]))
            ]
    return faults


@pytest.mark.parametrize("name", CATALOGUE.names())
def test_each_rules_own_example_gets_a_true_hint_that_is_more_than_its_formula(name):
    faults = [fault for call in known_calls(name) for fault in require_true_hints(CATALOGUE.find(name), call)]
    assert not [fault["rule"] for fault in faults if fault["hint"].startswith("change the call so")]


@pytest.mark.parametrize("name", CATALOGUE.names())
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32), slips=st.integers(1, 3))
def test_applying_a_hint_clears_its_error(name, seed, slips):
    spec, rng = CATALOGUE.find(name), Random(seed)
    call = rng.choice(known_calls(name)[: len(spec.examples)])
    moves = Moves(spec, known_calls(name), spec.socs, rng)
    for _ in range(slips):
        call = moves.damaged(judge(spec, call, call.soc or spec.socs[0])) or call
    # A slip can make what no caller could pass, such as an int32 that was not unpacked, so read the call as one would.
    record = call_record(spec, call)
    require_true_hints(
        spec, replace(make_call(spec, record["inputs"] | record["attrs"], target=call.target), api=call.api)
    )


def test_a_hint_leaves_an_unrecorded_input_as_it_is(tmp_path):
    body = "dtypes: [{T: [float16, int8]}]\ninputs: {x: {dtype: T}, y: {dtype: T}}\nrules: {real: {require: T != int8}}"
    assert toy_judge(tmp_path, body)(x="i8[2]", y="?").errors[0].hint == "pass x as float16"
