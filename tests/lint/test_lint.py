import json
import random
import re
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import jsonschema
import pytest
import yaml

from opcheck.lint.findings import RULES
from opcheck.lint.run import lint_paths
from opcheck.lint.schema import spec_schema
from opcheck.model.errors import InputError
from opcheck.model.spelling import parse_tensor
from opcheck.spec.roots import BUILT_IN
from opcheck.spec.yaml_file import parse_yaml

ROOT = Path(__file__).parents[2]
SPEC = """\
opcheck: 1
name: Shift
aliases: [npu_shift]
socs: [ascend910b, ascend950]
dtypes:
  - {T: [float16, float32]}
let:
  wide: H > 8
inputs:
  x: {dtype: T, shape: [...batch, H]}
  bias: {dtype: T, shape: [H], optional: true}
attrs:
  mode: {type: string, default: add, choices: [add, no]}
  eps: {type: float, default: 1e-6}
outputs:
  y: {dtype: T, shape: [...batch, H]}
rules:
  aligned:
    when: wide
    require: H % 16 == 0
    socs: [ascend910b]
    message: "{H} is not a multiple of 16"
    fails: {x: "f16[4,24]"}
reference: shift.py:shift
examples:
  basic:
    call: {x: "f16[4,32]"}
    gives: {y: "f16[4,32]"}
"""
DATA = yaml.safe_load(SPEC)
REFERENCE = "def shift(x, bias):\n    return {'y': x if bias is None else x + bias}\n"


@pytest.fixture
def write(tmp_path):
    def run(text=SPEC, reference=REFERENCE):
        (tmp_path / "shift.py").write_text(reference)
        (tmp_path / "shift.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "shift.yaml"

    return run


def found(path, **options):
    return [(each.rule, each.position.line) for each in lint_paths([path], **options).findings]


def test_a_sound_spec_has_no_findings(cli, write):
    status, out, _ = cli("lint", write(), "--strict")
    assert (status, out.partition(" ")[2]) == (0, "1 spec: no findings\n")


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "words"),
    [
        ("name: Shift", "name: Shift: now", "yaml-syntax", 2, "quotes"),
        ("  bias:", "\tbias:", "yaml-syntax", 11, "with a tab"),
        ("opcheck: 1", "```yaml\nopcheck: 1", "yaml-syntax", 1, "code fence"),
        ("npu_shift", "npu_rms_norm", "hidden-operator", 3, "built-in RmsNorm"),
        ("opcheck: 1", "opcheck: 3\nlater: 1", "format-version", 1, "versions up to 2"),
        ("let:", "name: Shift\nlet:", "duplicate-key", 7, "line 2"),
        ("optional: true", "optinal: true", "unknown-key", 11, "did you mean optional?"),
        ("optional: true", "optional: no", "wrong-type", 11, "true or false"),
        ("[float16, float32]", "[flaot16, float32]", "unknown-dtype", 6, "did you mean float16?"),
        ("ascend950", "ascend960", "unknown-soc", 4, "did you mean"),
        ("{H} is", "{Hh} is", "unknown-name", 22, "did you mean H?"),
        ("H > 8", "H > 8 and not wide", "cycle", 8, "wide -> wide"),
        ("shape: [H]", "shape: [H * A * B]", "unbound-size", 11, "A and B"),
        ("shape: [H]", "shape: [at_least(K)]", "unbound-size", 11, "K"),
        ("shape: [H]", "shape: [{when: K > H, is: [K]}]", "cycle", 11, "needs K"),
        ("shape: [H]", "shape: [Hh]", "unused-size", 11, "did you mean H?"),
        ("let:", "let:\n  spare: 1", "unused-name", 8, "spare"),
        ("H % 16 == 0", "H % 16", "expression-type", 20, "a truth value"),
        ("when: wide", "when: wide and bias", "expression-type", 19, "present(bias)"),
        ("H > 8", "mode == 1 or H > 8", "expression-type", 8, "a string, is compared with a number"),
        ("H > 8", "T == 'fp16'", "expression-type", 8, "write float16"),
        ("H > 8", "batch > 8", "expression-type", 8, "a list of numbers"),
        ("H > 8", "H.rank > 8", "expression-type", 8, "only a tensor"),
        ("H > 8", "align(H) > 8", "expression-type", 8, "does not take 1"),
        ("H > 8", "x.shape[5] > 8", "expression-type", 19, "can't be evaluated"),
        ("[...batch, H]}\nrules", "[batch, H]}\nrules", "expression-type", 16, "where a number"),
        ("let:", "  - {T: float32}\nlet:", "repeated-dtypes", 7, "row 1"),
        ("default: add", "default: sub", "bad-default", 13, "add or no"),
        ("  eps:", "  bias:", "name-clash", 14, "already an input"),
        ("[npu_shift]", "[npu_shift, npu_shift]", "name-clash", 3, "twice"),
        ('call: {x: "f16', 'call: {x: "i8', "bad-example", 27, "[dtype]"),
        ("call: {x:", "call: {bais: 1, x:", "bad-example", 27, "did you mean bias?"),
        ('y: "f16[4,32]"', 'y: "f32[4,32]"', "wrong-result", 28, "float16[4,32]"),
        ('y: "f16[4,32]"', "y: null", "wrong-result", 28, "not absent"),
        ("gives: {y", "gives: {yy", "unknown-name", 28, "did you mean y?"),
        ('    fails: {x: "f16[4,24]"}\n', "", "untested-rule", 18, "aligned"),
        ("f16[4,24]", "f16[4,48]", "rule-not-tripped", 23, "the call passes"),
        ("let:", "probes: {Hh: [16]}\nlet:", "unknown-name", 7, "did you mean H?"),
        ("let:", "kernel: {waives: [alinged]}\nlet:", "unknown-name", 7, "did you mean aligned?"),
        ("shift.py:", "shfit.py:", "missing-reference", 24, "did you mean shift.py?"),
        (":shift", ":shifts", "missing-reference", 24, "did you mean shift?"),
        ("shift.py:shift", "opcheck.nowhere:shift", "missing-reference", 24, "no module"),
        ("  bias: {", "  offset: {", "reference-parameters", 24, "takes bias"),
    ],
)
def test_each_fault_gets_one_finding(write, old, new, rule, line, words):
    (finding,) = lint_paths([write(SPEC.replace(old, new))]).findings
    assert (finding.rule, finding.position.line) == (rule, line)
    assert words in finding.message


def test_one_run_shows_all_findings(write):
    text = SPEC.replace("{H} is", "{Q} is").replace("default: add", "default: sub").replace('y: "f16', 'y: "f32')
    assert found(write(text + "sumary: x\n")) == [
        ("bad-default", 13),
        ("unknown-name", 22),
        ("wrong-result", 28),
        ("unknown-key", 29),
    ]


def test_two_specs_may_not_share_an_alias(write, tmp_path):
    (tmp_path / "then.yaml").write_text(SPEC.replace("name: Shift", "name: Other"))
    (tmp_path / "config.yaml").write_text("unrelated: true\n")
    assert found(write().parent) == [("name-clash", 3)]


def test_a_part_is_linted_through_the_specs_that_include_it(write, tmp_path):
    write(SPEC + "include: [_part.yaml]\n")
    (part := tmp_path / "_part.yaml").write_text("let:\n  spare: 1\n  broken: Q\n")
    assert found(part) == [("unknown-name", 3)]


def test_a_part_may_probe_a_size_that_a_spec_lacks(write, tmp_path):
    (tmp_path / "_part.yaml").write_text("probes: {K: [1, 2]}\n")
    assert found(write(SPEC + "include: [_part.yaml]\nprobes: {H: [16], eps: [1]}\n")) == []


def test_only_exec_runs_a_specs_code(write, tmp_path):
    path = write(reference=f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{REFERENCE}")
    assert (found(path), (tmp_path / "ran").exists()) == ([], False)
    assert (found(path, execute=True), (tmp_path / "ran").exists()) == ([], True)


@pytest.mark.parametrize("body", ["return {'y': x[0]}", "return {}", "raise KeyError(1)", "raise SystemExit"])
def test_exec_holds_the_reference_to_the_inferred_outputs(write, body):
    assert found(write(reference=f"def shift(x):\n    {body}\n"), execute=True) == [("reference-failed", 24)]


def test_warnings_fail_only_when_strict(cli, write):
    path = write(SPEC.replace("let:", "let:\n  spare: 1"))
    assert (cli("lint", path).status, cli("lint", path, "--strict").status) == (0, 1)


@pytest.mark.parametrize("name", ["", "absent.yaml"])
def test_a_path_with_no_specs_is_an_error(cli, tmp_path, name):
    result = cli("lint", tmp_path / name)
    assert (result.status, "no specs" in result.err) == (2, True)


def test_each_format_locates_the_finding(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(SPEC.replace("optional: true", "optinal: true")).rename("a,b %.yaml")
    assert cli("lint", ".").out.splitlines()[:5] == [
        "error[unknown-key]: unknown key 'optinal'; did you mean optional?",
        "  --> a,b %.yaml:11:32",
        "11 |   bias: {dtype: T, shape: [H], optinal: true}",
        "   |                                ^",
        "  hint: correct the key, or remove it",
    ]
    report = json.loads(cli("lint", ".", "--format", "json").out)
    assert (report["ok"], [report["diagnostics"][0][key] for key in ("line", "column")]) == (False, [11, 32])
    assert cli("lint", ".", "--format", "github").out.startswith("::error file=a%2Cb %25.yaml,line=11,col=32,")
    (result,) = json.loads(cli("lint", ".", "--format", "sarif").out)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2Cb%20%25.yaml"},
        "region": {"startLine": 11, "startColumn": 32},
    }


def test_a_specs_text_cannot_drive_the_terminal_or_ci(cli, write):
    path = write(SPEC.replace("let:", 'let:\n  "a\\e[2J\\n::error::b": 1'))
    assert "\x1b" not in cli("lint", path).out
    assert len(cli("lint", path, "--format", "github").out.splitlines()) == 1
    assert not re.search("^::", cli("lint", path).out, re.MULTILINE)


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (SPEC + ALIAS_BOMB, "too-large"),
        (SPEC + "doc: " + "{a: " * 100_000, "too-large"),
        (SPEC + "doc: " + "x" * 2**20, "too-large"),
        (SPEC.replace("H > 8", "(" * 100_000 + "H" + ")" * 100_000), "bad-expression"),
        (SPEC.replace("H > 8", "not " * 400 + "H"), "bad-expression"),
        (SPEC.replace("H > 8", "H > 9**9**9"), "bad-expression"),
        (SPEC.replace("H > 8", "H > ((9**999)**999)**999"), "expression-type"),
        (SPEC.replace("H > 8", "len([0] * 10**12) > 0"), "expression-type"),
        (SPEC.replace("H > 8", "__import__('os').getpid() > 0"), "bad-expression"),
        (SPEC.replace("H > 8", "x.__class__ == 1"), "bad-expression"),
        (SPEC + "doc: !!python/name:os.getpid\n", "yaml-syntax"),
    ],
    ids=range(11),
)
def test_hostile_specs_get_a_finding(write, text, rule):
    assert {name for name, _ in found(write(text))} == {rule}


SCRAPS = [
    *"[]{}(),:-*&!|'\"#\n\t ?_.0\x00é", "...", "null", "[]", "{}", "-1", "1e999", "true", " for H in ", " if ",
    " else ", "x", "x.shape", "H", "T", "batch", "bias", "mode", "soc", " // 0", "**", "len", "min()", "when: ",
    "rules: ", "any: ",
]  # fmt: skip


def mutated(text, rng):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randint(0, 2)] = [rng.choice(rng.choice([SCRAPS, pieces or SCRAPS]))]
    return "".join(pieces)


def with_a_value_replaced(rng):
    data = node = deepcopy(DATA)
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not isinstance(node[key], dict | list) or rng.random() < 0.3:
            scraps = [None, [], {}, [[]], [None], {"is": None}, [{"any": 1}], -1, 1.5, True, "", rng.choice(SCRAPS)]
            node[key] = rng.choice(scraps)
            return json.dumps(data)
        node = node[key]


def with_an_expression_mutated(rng):
    source = mutated(rng.choice(["H > 8", "all(n > 0 for n in batch)", "x.shape[-1] % max(H, 2) == 0"]), rng)
    return SPEC.replace(rng.choice(["H > 8", "H % 16 == 0", "...batch"]), json.dumps(source), 1)


@pytest.mark.parametrize("make", [lambda rng: mutated(SPEC, rng), with_a_value_replaced, with_an_expression_mutated])
def test_fuzzed_specs_get_findings_and_never_a_traceback(write, make):
    rng = random.Random(1)
    rules = {rule for _ in range(150) for rule, _ in found(write(make(rng)))}
    assert len(rules) > 2
    assert rules <= RULES.keys()


def test_fuzzed_shape_strings_are_read_back_or_refused():
    rng = random.Random(2)
    for _ in range(3000):
        spelling = mutated(rng.choice(["2x32:f16", "bf16[B*S,-1]@NZ", "tensor<?x3xf32>", "(2, 3):torch.int8"]), rng)
        tensor = None
        with suppress(InputError):
            tensor = parse_tensor(spelling)
        assert tensor is None or parse_tensor(str(tensor)) == tensor


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs" / "spec.schema.json").read_text(encoding="utf-8"))
    assert published == spec_schema(), "run: opcheck lint --schema > docs/spec.schema.json"


def test_the_schema_accepts_the_catalogue_and_refuses_misspelt_keys():
    jsonschema.Draft7Validator.check_schema(spec_schema())
    validator = jsonschema.Draft7Validator(spec_schema())
    for file in (each for each in BUILT_IN.rglob("*.yaml") if each.parent.name != "_aten"):  # tables, and no specs
        validator.validate(parse_yaml(file.read_bytes(), file).data)
    assert validator.is_valid(DATA)
    for key in ("aliases", "optional", "choices", "require", "gives"):
        assert not validator.is_valid(yaml.safe_load(SPEC.replace(f"{key}:", f"{key}z:")))


def test_the_manual_lists_every_rule():
    manual = (ROOT / "docs" / "lint.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-z][a-z-]+)` \| (error|warning|note)", manual, re.MULTILINE)) == {
        (name, rule.severity) for name, rule in RULES.items()
    }


def test_the_hook_lints_the_files_that_it_matches(cli, write):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    assert re.search(hook["files"], "ops/specs/shift.yaml")
    assert not re.search(hook["files"], ".github/workflows/ci.yaml")
    assert cli(*hook["entry"].split()[1:], write(SPEC + "typo: 1\n")).status == 1


def test_specs_may_be_named_as_in_the_other_commands(cli, write):
    path = write(SPEC.replace("{H} is", "{H is"))
    status, out, _ = result = cli("lint", "--specs", path)
    assert result == cli("lint", path)
    assert status == 1
    assert "never closed" in out


def test_no_break_spaces_from_a_web_page_are_spaces(write):
    assert found(write(SPEC.replace(" ", "\N{NO-BREAK SPACE}"))) == []
