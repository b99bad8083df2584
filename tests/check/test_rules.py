import pytest

from tests.toy import rules_of, shapes_of, toy_judge

GROUPS = """
    inputs:
      x: {dtype: float16, shape: [C]}
      stats: {shape: [groups], optional: true}
      bias: {shape: [C], optional: true}
    attrs:
      groups: {type: int}
      mode: {type: string, default: fast, choices: [fast, exact]}
    rules:
      positive: {require: groups > 0}
      divides: {require: C % groups == 0, message: "{C} into {groups}"}
      small: {require: C // groups <= 100, after: divides}
      aligned: {require: C % 8 == 0, when: mode == 'fast'}
      wide-bias: {require: "bias.shape[0] > 8", severity: warning}
"""


@pytest.mark.parametrize(
    ("call", "errors"),
    [
        ({"x": "f16[32]", "groups": 4}, []),
        ({"x": "f32[30]", "groups": 4}, ["dtype", "divides", "aligned"]),
        ({"x": "f16[32]", "groups": 0, "stats": "f16[4]"}, ["positive"]),
        ({"x": "f16[1000]", "groups": 3}, ["divides"]),
        ({"x": "f16[1000]", "groups": 2}, ["small"]),
        ({"x": "f16[30]", "groups": 2, "mode": "fats"}, ["choice"]),
        ({"x": "f16[30,1]", "groups": 4}, ["shape"]),
        ({"x": "f16[30]"}, ["missing", "aligned"]),
        ({"x": "f16[30]", "groups": "?", "mode": "?"}, []),
    ],
)
def test_all_faults_are_reported_and_none_that_follows_from_another(tmp_path, call, errors):
    report = toy_judge(tmp_path, GROUPS)(**call)
    assert rules_of(report) == errors
    assert all(error.hint for error in report.errors)


def test_a_rules_args_are_what_it_mentions_and_the_inputs_that_carry_its_sizes(tmp_path):
    (error,) = toy_judge(tmp_path, GROUPS)(x="f16[32]", bias="f16[32]", groups=5).errors
    assert (error.message, error.args, error.hint) == ("32 into 5", ("x", "bias", "groups"), "groups could be 4 or 8")


def test_a_rule_over_an_unknown_size_is_assumed(tmp_path):
    report = toy_judge(tmp_path, GROUPS)(x="f16[8*k]", groups=3, mode="fast")
    assert report.ok
    assert report.assumes == ("divides: C % groups == 0", "small: C // groups <= 100")


def test_ignore_turns_a_rule_off_and_strict_makes_warnings_fail(tmp_path):
    judge = toy_judge(tmp_path, GROUPS)
    ignoring = judge(x="f16[30]", groups=2, ignore=["aligned"])
    assert (ignoring.ok, ignoring.ignored) == (True, ("aligned",))
    assert rules_of(judge(x="f16[8]", bias="f16[8]", groups=2), "warning") == ["wide-bias"]
    assert rules_of(judge(x="f16[8]", bias="f16[8]", groups=2, strict=True)) == ["wide-bias"]


def test_a_loop_reports_its_first_failing_item(tmp_path):
    body = """
        inputs: {lengths: {values: true}}
        rules:
          short: {for: "i, n in enumerate(lengths.values)", require: n <= 4, message: "sequence {i} has {n}"}
    """
    judge = toy_judge(tmp_path, body)
    assert [error.message for error in judge(lengths="[1,5,6]").errors] == ["sequence 1 has 5"]
    assert judge(lengths=[]).coverage == "full"
    assert judge(lengths="i64[3]").coverage == "partial"


def test_a_rule_that_cannot_be_evaluated_is_never_a_pass(tmp_path):
    report = toy_judge(tmp_path, "inputs: {x: {shape: [C]}}\nrules: {r: {require: 8 % C == 0}}")(x="f16[0]")
    assert (report.coverage, rules_of(report, "warning")) == ("partial", ["unchecked"])


def test_a_suggestion_is_offered_only_if_it_is_true(tmp_path):
    body = "attrs: {n: {type: int}}\nrules: {r: {require: n % 4 == 0, hint: round it, suggest: {n: n + 1}}}"
    judge = toy_judge(tmp_path, body)
    assert [judge(n=n).errors[0].hint for n in (3, 5)] == ["round it; set n to 4", "round it"]


CHIPS = """
    socs: [ascend910b, ascend910_93, ascend950]
    inputs: {x: {shape: [H]}}
    rules:
      older: {require: H % 2 == 0, socs: [ascend910b, ascend910_93]}
      newer: {require: H % 3 == 0, socs: [ascend950]}
      all-chips: {require: H < 100}
"""


@pytest.mark.parametrize(
    ("size", "soc", "errors", "warnings"),
    [
        (6, None, [], []),
        (3, None, [], ["older"]),
        (5, None, ["older", "newer"], []),
        (101, None, ["all-chips"], ["older", "newer"]),
        (3, "A2", ["older"], []),
        (3, "950", [], []),
        (6, "310P", ["soc"], []),
    ],
)
def test_without_a_chip_only_what_no_chip_would_run_is_an_error(tmp_path, size, soc, errors, warnings):
    report = toy_judge(tmp_path, CHIPS)(x=f"f16[{size}]", soc=soc)
    assert (rules_of(report), rules_of(report, "warning")) == (errors, warnings)


def test_a_warning_names_its_chips(tmp_path):
    assert toy_judge(tmp_path, CHIPS)(x="f16[3]").warnings[0].message.startswith("on ascend910b and ascend910_93: ")


def test_an_unchecked_chip_has_no_say_and_gets_no_verdict(tmp_path):
    judge = toy_judge(tmp_path, CHIPS + "    unchecked: [{socs: [ascend950], message: unknown, waives: all}]")
    assert rules_of(judge(x="f16[3]")) == ["older"]
    assert (judge(x="f16[2]").coverage, rules_of(judge(x="f16[2]"), "warning")) == ("full", [])
    on_it = judge(x="f16[200]", soc="950")
    assert (on_it.ok, on_it.coverage) == (True, "partial")


def test_a_format_that_the_spec_does_not_know_is_unchecked(tmp_path):
    assert toy_judge(tmp_path, CHIPS)(x="f16[6]@NZ").coverage == "partial"


DTYPES = """
    dtypes:
      - {T: float16, P: float16, Out: float16}
      - {T: bfloat16, P: [bfloat16, float32], Out: float32}
      - {T: int8, P: float32, Out: int32, socs: [ascend950]}
    inputs:
      a: {dtype: T}
      b: {dtype: T}
      p: {dtype: P, optional: true}
    outputs:
      y: {dtype: Out, shape: []}
"""


@pytest.mark.parametrize(
    ("dtypes", "soc", "outcome"),
    [
        ("bf16 bf16 f32", "A2", "float32[]"),
        ("f16 f16", "A2", "float16[]"),
        ("i8 i8", "950", "int32[]"),
        ("f16 f16 f32", "A2", "pass p as float16"),
        ("f16 bf16 f32", "A2", "pass a as bfloat16"),
        ("f16 bf16", "A2", "pass b as float16"),
        ("i8 i8", "A2", "pass a and b as float16"),
    ],
)
def test_dtypes_are_held_to_the_table_and_the_fewest_are_blamed(tmp_path, dtypes, soc, outcome):
    report = toy_judge(tmp_path, DTYPES)(
        soc=soc, **{name: f"{t}[1]" for name, t in zip("abp", dtypes.split(), strict=False)}
    )
    assert (shapes_of(report)["y"] if report.ok else report.errors[0].hint) == outcome


def test_a_shape_with_no_dtype_is_checked_for_shape_alone(tmp_path):
    judge = toy_judge(tmp_path, DTYPES)
    assert (judge(a="2", b="2").coverage, judge(a="2", b="2").outputs["y"].dtype) == ("partial", None)
    assert judge(a="2", b="2:bf16").outputs["y"].dtype == "float32"
