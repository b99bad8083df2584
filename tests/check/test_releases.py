"""Verdicts by release of CANN, and the ways to name one."""

import json
from dataclasses import replace

import pytest

import opcheck
from opcheck.bind.arguments import example_call
from opcheck.check.releases import dissenting, runs
from opcheck.checker import Checker
from opcheck.model.errors import InputError
from opcheck.model.target import RELEASES, parse_release
from opcheck.spec.catalogue import Catalogue
from tests.toy import rules_of, toy_judge, write_spec

CATALOGUE = Catalogue()
BODY = """
    socs: [ascend910b, {is: ascend950, since: 9.1}]
    let:
      most: [{until: 8.5, is: 64}, {is: 128}]
    inputs:
      x: {shape: [N]}
      sink: {optional: true, since: 9.1}
    attrs:
      mode: {type: int, default: 0, choices: [0, {is: 1, since: 9.0}]}
    rules:
      short: {require: N <= most, message: "{N} is over {most}"}
      even: {require: N % 2 == 0, since: 9.2}
    apis:
      aclnnToyV2: {signature: (Tensor x), since: 9.0}
"""


@pytest.fixture
def toy(tmp_path):
    return toy_judge(tmp_path, BODY)


@pytest.mark.parametrize(
    ("arguments", "refused"),
    [
        ({"x": "f16[64]"}, {}),
        ({"x": "f16[128]"}, {"8.5": ["short"]}),
        ({"x": "f16[3]"}, {"9.2": ["even"]}),
        ({"x": "f16[2]", "sink": "f16[2]"}, {"8.5": ["cann"], "9.0": ["cann"]}),
        ({"x": "f16[2]", "mode": 1}, {"8.5": ["choice"]}),
        ({"x": "f16[2]", "soc": "ascend950"}, {"8.5": ["soc"], "9.0": ["soc"]}),
    ],
)
def test_each_release_has_its_own_verdict(toy, arguments, refused):
    found = {cann: rules_of(toy(**{"soc": "A2"} | arguments, cann=cann)) for cann in ("8.5", "9.0", "9.1", "9.2")}
    assert {cann: rules for cann, rules in found.items() if rules} == refused


def test_with_no_release_named_the_newest_decides_and_a_note_names_the_others(cli, tmp_path):
    result = cli("infer", "Toy", "x=128:f16", "--soc", "A2", "--strict", "--specs", write_spec(tmp_path, BODY))
    assert result.status == 0
    assert result.out.splitlines()[0] == "✓ Toy on ascend910b: valid on CANN 9.0 and later"
    assert "note[cann]: CANN 8.5 refuses this call: 128 is over 64" in result.out


def test_a_refusal_names_the_releases_that_take_the_call(toy):
    report = toy(x="f16[128]", soc="A2", cann="8.5")
    assert (report.ok, report.diagnostics[-1].message) == (False, "CANN 9.0 and later take this call")
    assert toy(x="f16[3]", soc="A2").releases == ("9.2",)
    assert toy(x="f16[128]", soc="A2", cann="9.1").diagnostics == ()


def test_an_api_that_a_release_lacks_is_an_error(tmp_path):
    specs = write_spec(tmp_path, BODY)
    verdicts = [opcheck.infer("aclnnToyV2", "f16[2]", soc="A2", cann=cann, specs=specs).ok for cann in ("8.5", "9.0")]
    assert verdicts == [False, True]


@pytest.mark.parametrize(("cann", "ok"), [("8.3.RC1", False), ("8.5.0.alpha001", False), ("10.0", True)])
def test_a_release_that_is_not_known_is_judged_as_the_nearest_and_not_in_full(toy, cann, ok):
    report = toy(x="f16[128]", soc="A2", cann=cann)
    assert (report.ok, report.coverage) == (ok, "partial")


def test_a_release_that_the_spec_was_not_held_to_is_not_checked_in_full(tmp_path):
    toy = toy_judge(tmp_path, "releases: [9.1, 9.2]\ninputs: {x: {}}")
    assert [toy(x="f16[2]", cann=cann).coverage for cann in ("9.0", "9.1")] == ["partial", "full"]


@pytest.mark.parametrize(
    ("spelling", "release"),
    [
        *(("9.1", "9.1"), ("9.1.0", "9.1"), ("CANN 9.0.1", "9.0"), ("v8.5.0", "8.5"), ("8.3.RC1", "8.3")),
        *(("8.2.RC1.alpha002", "8.2"), ("9.1.0-beta.1", "9.1-beta"), ("9.2.0-beta.1", "9.2")),
    ],
)
def test_spellings(spelling, release):
    assert parse_release(spelling) == release


@pytest.mark.parametrize(("spelling", "words"), [("latest", "write one as"), ("2.7.1", "torch_npu"), ("7.3.0", "8.5")])
def test_what_is_no_release_is_refused(spelling, words):
    with pytest.raises(InputError, match=words):
        parse_release(spelling)


@pytest.fixture
def target(cli, tmp_path, monkeypatch):
    """The target of a call made two folders below a `pyproject.toml` with this text."""
    (inner := tmp_path / "src" / "model").mkdir(parents=True)
    (tmp_path / "src" / "pyproject.toml").write_text('[project]\ndependencies = ["opcheck"]\n')
    monkeypatch.chdir(inner)

    def run(text, *options):
        (tmp_path / "pyproject.toml").write_text(text)
        result = cli("infer", "SwiGlu", "4x64:f16", "--format", "json", *options)
        return result.err if result.status == 2 else tuple(map(json.loads(result.out).get, ("soc", "cann")))

    return run


def test_an_option_outranks_the_environment_and_that_the_project(target, monkeypatch):
    project = '[tool.opcheck]\nsoc = "A3"\ncann = 9.0\n'
    assert target(project) == ("ascend910_93", "9.0")
    monkeypatch.setenv("OPCHECK_CANN", "9.1.0")
    assert target(project) == ("ascend910_93", "9.1")
    assert target(project, "--cann", "8.5", "--soc", "A2") == ("ascend910b", "8.5")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[tool.opcheck]\ncan = "9.1"', "did you mean cann"),
        ('[tool."opcheck"]\nsoc = "B7"', "B7"),
        ("[tool.opcheck", ""),
    ],
)
def test_a_fault_in_the_settings_names_the_file(target, text, words):
    message = " ".join(target(text).split())
    assert "pyproject.toml" in message
    assert words in message


def test_a_call_files_own_release_outranks_the_option(cli, tmp_path):
    call = {"op": "Toy", "soc": "A2", "inputs": {"x": "f16[128]"}}
    (file := tmp_path / "calls.jsonl").write_text(f"{json.dumps(call)}\n{json.dumps(call | {'cann': '9.1'})}")
    result = cli("batch", file, "--cann", "8.5", "--specs", write_spec(tmp_path, BODY), "--format", "json")
    reports = map(json.loads, result.out.splitlines())
    assert [(each["cann"], each["ok"]) for each in reports] == [("8.5", False), ("9.1", True)]


@pytest.mark.parametrize("name", CATALOGUE.names())
def test_the_short_cut_to_other_releases_finds_just_those_that_decide_otherwise(name):
    spec, checker = CATALOGUE.find(name), Checker(CATALOGUE)
    examples = [*spec.examples.values(), *(rule.fails for rule in spec.rules.values() if rule.fails)]
    for call in (example_call(spec, example) for example in examples if spec.guards):
        soc = call.soc or spec.socs[0]
        judged = {cann: checker.judge(replace(call, soc=soc, cann=cann)) for cann in RELEASES}
        takes = {cann: runs(spec, replace(call, soc=soc, cann=cann), judged[cann]) for cann in RELEASES}
        for own in RELEASES:
            here = replace(call, soc=soc, cann=own)
            others = {each for group, _, _ in dissenting(spec, here, judged[own], (), takes[own]) for each in group}
            assert others == {each for each in spec.releases if takes[each] != takes[own]}, (call, own)


def test_a_default_that_a_release_lacks_is_refused_there(tmp_path):
    toy = toy_judge(tmp_path, "attrs: {mode: {type: int, default: 2, choices: [0, {is: 2, since: 9.2}]}}")
    assert (rules_of(toy(soc="A2", cann="8.5")), toy(soc="A2").releases) == (["choice"], ("9.2",))


def test_a_chip_that_lacks_the_operator_is_not_told_what_other_chips_refuse(tmp_path):
    body = "socs: [A2, A3]\ninputs: {x: {shape: [N]}}\nrules: {even: {socs: [A2], require: N % 2 == 0}}"
    toy = toy_judge(tmp_path, body)
    assert rules_of(toy(x="f16[3]"), "warning") == ["even"]
    assert [each.rule for each in toy(x="f16[3]", soc="310P").diagnostics] == ["soc"]
