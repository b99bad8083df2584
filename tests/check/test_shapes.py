import itertools

import pytest

from tests.toy import rules_of, shapes_of, toy_judge

THREE_ALIKE = """
    sizes: {C: channels}
    inputs:
      a: {shape: [N, C]}
      b: {shape: [N, C]}
      c: {shape: [N, C]}
    outputs:
      y: {dtype: float16, shape: [N, C]}
"""


@pytest.mark.parametrize("odd", ["a", "b", "c"])
def test_odd_one_out_is_blamed(tmp_path, odd):
    report = toy_judge(tmp_path, THREE_ALIKE)(**{name: "f16[2,9]" if name == odd else "f16[2,4]" for name in "abc"})
    (error,) = report.errors
    assert error.message.startswith(f"{odd} has 9 channels, but ")
    assert (error.args[0], error.hint, shapes_of(report)) == (odd, f"pass {odd} as float16[2,4]", {"y": "float16[2,4]"})


def test_two_inputs_that_are_odd_in_different_sizes_are_both_blamed(tmp_path):
    report = toy_judge(tmp_path, THREE_ALIKE)(a="f16[7,4]", b="f16[2,9]", c="f16[2,4]")
    assert sorted(error.args[0] for error in report.errors) == ["a", "b"]


def test_an_unknown_size_hides_no_clash_between_known_ones(tmp_path):
    judge = toy_judge(tmp_path, THREE_ALIKE)
    assert rules_of(judge(a="f16[-1,4]", b="f16[2,4]", c="f16[3,4]")) == ["shape"]
    assert rules_of(judge(a="f16[B,4]", b="f16[2,4]", c="f16[3,4]")) == ["shape"]


@pytest.mark.parametrize(
    ("a", "b", "y", "assumes"),
    [
        ("[-1,4]", "[2,4]", "[2,4]", ["a.shape[0] == 2"]),
        ("[B,4]", "[B,4]", "[B,4]", []),
        ("[B,4]", "[S,4]", "[B,4]", ["S == B"]),
        ("[-1,4]", "[-1,4]", "[-1,4]", ["b.shape[0] == N", "c.shape[0] == N"]),
        ("[-2]", "[2,4]", "[2,4]", ["a has the shape [N, C]"]),
    ],
)
def test_what_cannot_be_decided_is_assumed(tmp_path, a, b, y, assumes):
    report = toy_judge(tmp_path, THREE_ALIKE)(a=f"f16{a}", b=f"f16{b}", c=f"f16{b}")
    assert (report.ok, shapes_of(report), list(report.assumes)) == (True, {"y": f"float16{y}"}, assumes)
    assert report.coverage == ("partial" if assumes else "full")


def test_names_that_can_never_be_equal_are_an_error(tmp_path):
    assert rules_of(toy_judge(tmp_path, THREE_ALIKE)(a="f16[B,4]", b="f16[B+1,4]", c="f16[B,4]")) == ["shape"]


@pytest.mark.parametrize(
    ("term", "size", "solution"),
    [("4 * n", 12, 3), ("n * n + 2 * n", 48, 6), ("2 * n + 1", 7, 3), ("4 * n", "K", "K/4"), ("4 * n", -1, -1)],
)
def test_a_term_with_one_unknown_is_solved(tmp_path, term, size, solution):
    assert toy_judge(tmp_path, f"inputs: {{x: {{shape: [{term}]}}}}")(x=f"f16[{size}]").dims == {"n": solution}


@pytest.mark.parametrize(("term", "size", "nearest"), [("4 * n", 13, 12), ("n * n + 2 * n", 47, 48)])
def test_a_term_with_no_solution_is_an_error_with_the_nearest_size(tmp_path, term, size, nearest):
    (error,) = toy_judge(tmp_path, f"inputs: {{x: {{shape: [{term}]}}}}")(x=f"f16[{size}]").errors
    assert error.hint == f"pass x as float16[{nearest}]"


def test_named_sizes_flow_through_arithmetic(tmp_path):
    body = """
        inputs: {x: {shape: [B, S, n]}}
        outputs: {y: {shape: [B * S, n * n + 2 * n, S // 4]}}
    """
    assert toy_judge(tmp_path, body)(x="f16[B,4*k,n]").outputs["y"].shape == ("4*B*k", "n*n+2*n", "k")
    assert toy_judge(tmp_path, body)(x="f16[2,S,4]").outputs["y"].shape == ("2*S", 24, "S//4")


def test_inputs_may_depend_on_later_ones(tmp_path):
    judge = toy_judge(
        tmp_path,
        """
        let: {decode: S == 1}
        inputs:
          mask: {shape: [{when: decode, is: [B]}, {is: [B, at_least(S)]}]}
          x: {shape: [...lead, ...norm]}
          gamma: {shape: [...norm]}
          query: {shape: [B, S]}
        """,
    )
    rest = {"x": "f16[5,6,7]", "gamma": "f16[6,7]"}
    assert judge(mask="bool[2,9]", query="f16[2,8]", **rest).dims == {"B": 2, "S": 8, "lead": (5,), "norm": (6, 7)}
    assert judge(mask="bool[2]", query="f16[2,1]", **rest).coverage == "full"
    assert rules_of(judge(mask="bool[2,7]", query="f16[2,8]", **rest)) == ["shape"]
    assert rules_of(judge(mask="bool[2]", query="f16[2,1]", x="f16[7]", gamma="f16[6,7]")) == ["shape"]
    unknown_case = judge(mask="bool[2,7,7]", query="f16[2,-1]", **rest)
    assert (unknown_case.ok, unknown_case.assumes) == (True, ("mask has the right shape",))


@pytest.mark.parametrize(
    ("bias", "ok"), [("[1,4]", True), ("[2,4]", True), ("[4,9]", True), ("[4]", True), ("[3,4]", False), ("[]", False)]
)
def test_any_of_several_patterns_may_fit(tmp_path, bias, ok):
    body = "inputs: {x: {shape: [B, H]}, bias: {shape: {any: [[H], [1 | B, H], [H, _]]}}}"
    assert toy_judge(tmp_path, body)(x="f16[2,4]", bias=f"f16{bias}").ok == ok


def test_a_size_that_another_option_explains_binds_nothing(tmp_path):
    judge = toy_judge(tmp_path, "inputs: {scale: {shape: [N | 1]}, bias: {shape: [N]}}")
    assert judge(scale="f16[1]", bias="f16[8]").dims == {"N": 8}
    assert rules_of(judge(scale="f16[4]", bias="f16[8]")) == ["shape"]


def test_lists_agree_member_by_member(tmp_path):
    judge = toy_judge(
        tmp_path,
        """
        inputs:
          key: {list: true, each: [L], shape: [L, D]}
          value: {list: true, each: [L], shape: [L, D]}
        outputs:
          y: {list: true, dtype: float16, shape: "[(n, 2 * D) for n in L]"}
        """,
    )
    key = ["f16[3,8]", "f16[5,8]"]
    assert [str(y) for y in judge(key=key, value=key).outputs["y"]] == ["float16[3,16]", "float16[5,16]"]
    (error,) = judge(key=key, value=["f16[3,8]", "f16[3,8]"]).errors
    assert error.message == "value[1] has L = 3, but key[1] has 5"


def test_an_attribute_that_several_inputs_contradict_is_the_one_to_change(tmp_path):
    judge = toy_judge(tmp_path, "inputs: {a: {shape: [g]}, b: {shape: [g]}}\nattrs: {g: {type: int}}")
    (error,) = judge(a="f16[8]", b="f16[8]", g=4).errors
    assert (error.args, error.hint) == (("a", "b", "g"), "g could be 8")


def test_int32_stands_for_eight_int4(tmp_path):
    judge = toy_judge(tmp_path, "inputs: {w: {unpack: true, dtype: int4, shape: [K, N]}}")
    assert judge(w="i32[4,2]").dims == judge(w="i4[4,16]").dims == {"K": 4, "N": 16}


def test_a_partial_call_says_what_the_rest_must_be(tmp_path):
    body = """
        dtypes: [{T: [float16, float32]}]
        inputs: {x: {dtype: T, shape: [N, g]}, w: {dtype: T, shape: [N, K]}, dy: {dtype: T, shape: [N]}}
        attrs: {g: {type: int}}
        outputs: {dx: {dtype: T, shape: dy.shape}}
    """
    report = toy_judge(tmp_path, body)(x="f32[2,8]", partial=True)
    assert {name: str(value) for name, value in report.expected.items()} == {
        "w": "float32[2,K]",
        "dy": "float32[2]",
        "g": "8",
    }
    assert (report.ok, report.coverage, shapes_of(report)) == (True, "partial", {"dx": "float32[2]"})
    assert rules_of(toy_judge(tmp_path, body)(x="f32[2,8]")) == ["missing"] * 3


@pytest.mark.parametrize(
    "order", list(itertools.permutations(["a: {shape: [N * D]}", "b: {shape: [N]}", "c: {shape: [D * K]}"]))
)
def test_a_product_is_solved_whichever_factor_is_bound_first(tmp_path, order):
    judge = toy_judge(tmp_path, f"inputs: {{{', '.join(order)}}}")
    assert judge(a="[12]", b="[3]", c="[20]").dims == {"N": 3, "D": 4, "K": 5}
    assert not judge(a="[13]", b="[3]", c="[20]").ok
    assert not judge(a="[12]", b="[3]", c="[21]").ok


def test_a_size_that_could_be_either_of_two_binds_neither(tmp_path):
    judge = toy_judge(tmp_path, "inputs: {a: {shape: [B | C]}, b: {shape: [B]}, c: {shape: [C]}}")
    assert [judge(a=f"[{size}]", b="[2]", c="[3]").ok for size in (2, 3, 4)] == [True, True, False]


@pytest.mark.parametrize(("x", "n"), [("[2,3]", 5), ("[2,5]", 3), ("[2,4]", None)])
def test_of_several_patterns_the_one_that_fits_the_later_inputs_is_taken(tmp_path, x, n):
    report = toy_judge(tmp_path, "inputs: {w: {shape: {any: [[K, N], [N, K]]}}, x: {shape: [M, K]}}")(w="[3,5]", x=x)
    assert (report.dims["N"] if report.ok else None) == n
