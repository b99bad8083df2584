"""What is worked out once for calls of one form never carries one call's numbers over to the next."""

import random
import textwrap

import pytest

import opcheck
from opcheck.check import straight_line
from opcheck.checker import Checker
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.parts import Rule
from tests.toy import rules_of, toy_judge, write_spec

BODY = """
    let:
      most: [{until: 8.5, is: 8}, {is: 16}]
      wide: N > 4 if mode == 'rows' else false
      step: group or 2
      source: bias if present(bias) else x
    inputs:
      x: {shape: [B, step * N]}
      bias: {shape: [_], optional: true}
      lengths: {shape: [_], values: true, optional: true}
    attrs:
      group: {type: int, default: 0}
      mode: {type: string, default: rows, choices: [rows, columns]}
    rules:
      limit: {require: B <= most}
      when-wide:
        when: wide
        rules:
          even: {require: B % 2 == 0}
      short: {for: length in lengths.values, require: length <= B}
      small: {require: source.numel < 150}
"""


def by_hand(batch, width, group, mode, bias, lengths, most):
    step = group or 2
    is_wide = mode == "rows" and width // step > 4
    fits = width % step == 0 and batch <= most and (bias or batch * width) < 150
    return fits and not (is_wide and batch % 2) and all(length <= batch for length in lengths or ())


@pytest.mark.parametrize("patience", [1, 7])
def test_many_calls_of_few_forms_get_the_verdicts_of_a_plain_function(tmp_path, monkeypatch, patience):
    monkeypatch.setattr(straight_line, "CALLS_BEFORE_COMPILING", patience)
    toy, pick = toy_judge(tmp_path, BODY), random.Random(patience).choice
    verdicts = []
    for _ in range(600):
        batch, width, group = pick([2, 3, 8, 9, 16, 17]), pick([4, 6, 12, 15]), pick([0, 0, 3])
        mode, bias, lengths = pick(["rows", "columns"]), pick([None, 149, 150]), pick([None, None, [1, 3]])
        report = toy("A2", x=f"f16[{batch},{width}]", group=group, mode=mode, bias=bias and [bias], lengths=lengths)
        newest, oldest = (by_hand(batch, width, group, mode, bias, lengths, most) for most in (16, 8))
        assert (report.ok, bool(report.releases)) == (newest, newest != oldest), report
        verdicts.append(report.ok)
    assert 100 < sum(verdicts) < 500


def test_a_rule_that_was_ignored_before_counts_again(tmp_path, monkeypatch):
    monkeypatch.setattr(straight_line, "CALLS_BEFORE_COMPILING", 1)
    toy = toy_judge(tmp_path, BODY)
    assert all(toy("A2", x="f16[3,12]", ignore=["when-wide"]).ok for _ in range(3))
    assert rules_of(toy("A2", x="f16[3,12]")) == ["even"]


def test_a_form_that_comes_often_is_compiled_and_leaves_few_rules():
    checker = Checker(Catalogue())
    for tokens in range(2, straight_line.CALLS_BEFORE_COMPILING + 3):
        tensors = [f"f16[1,2,{tokens},128]"] * 3
        call = checker.bind("FusedInferAttentionScore", tensors, {"num_heads": 2, "input_layout": "BNSD"}.items())
        judgement = checker.judge(call)[0][1]
    assert judgement.ways
    rules = [entry for entry in judgement.scope.form.rules if isinstance(entry, Rule)]
    assert 0 < len(rules) < len(judgement.scope.spec.rules) / 10


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (
            "npu_toy",
            """
            let: {small: false}
            rules: {limit: {require: N <= (64 if N and small else 128)}}
            apis: {npu_toy: {signature: (Tensor x) -> (), traits: [small]}}
            """,
        ),
        ("Toy", "rules: {limit: {for: level in x.shape, require: level <= 64}}"),
        (
            "Toy",
            """
            rules:
              first: {for: "word in ['a', 'b']", require: N > 0}
              limit: {until: 8.5, for: "word in ['a', 'b']", require: word == 'b' or N <= 64}
            """,
        ),
    ],
)
def test_compiled_code_gives_traits_and_loop_variables_their_own_values(tmp_path, name, body):
    spec = write_spec(tmp_path, "inputs: {x: {shape: [N]}}\n" + textwrap.dedent(body))
    reports = (opcheck.infer(name, x=f"f16[{size}]", soc="A2", specs=spec) for size in range(1, 80))
    assert sum(report.ok and not report.releases for report in reports) == 64
