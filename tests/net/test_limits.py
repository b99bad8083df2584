"""The net has no hole: moving any limit of any spec, either way, changes the verdict on a stored call."""

import pytest

from tests.net import snapshot
from tests.net.engine import SNAPSHOTS, operator
from tests.net.limits import limits_of, moved
from tests.net.pins import Pins, exempt, exemptions, steps_to_pin
from tests.net.search import Search


@pytest.mark.mutation
@pytest.mark.parametrize("key", SNAPSHOTS)
def test_every_limit_is_pinned_unless_it_is_exempt(key):
    op = operator(key)
    pins, problems = Pins(op, snapshot.read(SNAPSHOTS[key])), []
    for limit in op.limits:
        steps = steps_to_pin(op, limit)
        problems += [f"no call {'past' if n else 'at'} {limit.name}" for n in steps if not pins.witness(limit, n)]
        if 0 not in steps and (line := pins.witness(limit, 0)):
            problems.append(f"{limit.name} is listed as equivalent, but this call shows it: {line}")
        if entry := exempt("past", op).get(limit.name):
            nearer = entry["step"] - 1 if entry["step"] else 2**62
            if line := pins.witness(limit, nearer):
                problems.append(f"this call is nearer to {limit.name} than its exemption allows: {line}")
    listed = exempt("equivalent", op).keys() | exempt("past", op).keys()
    problems += [f"{name} is exempt, but is no limit" for name in listed - {limit.name for limit in op.limits}]
    if problems:
        pytest.fail("\n".join([*problems, "see 'The net under the specs' in CONTRIBUTING.md"]), pytrace=False)


def test_every_exemption_is_of_an_operator_and_gives_a_reason():
    for file in snapshot.FOLDER.glob("*/*.exempt.yaml"):
        key = f"{file.parent.name}/{file.name.removesuffix('.exempt.yaml')}"
        assert key in SNAPSHOTS
        assert exemptions(key).keys() <= {"equivalent", "past", "refused"}
        assert all(entry["because"] for section in exemptions(key).values() for entry in section), key


def test_limits_are_found_in_chains_conditions_lets_and_shapes():
    data = {
        "let": {"wide": "W > 9", "tall": "wide or H >= 4", "unread": "H < 2"},
        "inputs": {"x": {"shape": [{"any": [["H", "at_least(W)"]]}]}},
        "rules": {"block": {"when": "tall", "rules": {"range": {"require": "(0 < H <= 8) == (H != 3)"}}}},
    }
    limits = limits_of(data)
    assert [limit.name for limit in limits] == [
        *("range: 0 < H", "range: H <= 8", "let tall: H >= 4", "let wide: W > 9"),
        "x [H, at_least(W)]: at_least(W)",
    ]
    mutants = [moved(data, limits[1], step)["rules"]["block"]["rules"]["range"]["require"] for step in (0, 1)]
    assert mutants == ["(0 < H and H < 8) == (H != 3)", "(0 < H and H <= 8 + 1) == (H != 3)"]


def test_the_search_finds_a_call_at_a_limit_from_the_examples_alone():
    op = operator("moe/moe_gating_top_k")
    [limit] = (limit for limit in op.limits if limit.name == "expert-limit: E <= 2048")
    examples = Pins(op, [snapshot.Line(call) for call, note in op.written_calls() if note.startswith("example")])
    report = snapshot.infer(Search(op, limit, 0).run(examples.trials))
    assert report.ok
    assert report.dims["E"] == 2048
