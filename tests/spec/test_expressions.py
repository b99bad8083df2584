import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcheck.model.unknown import DYNAMIC, UNKNOWN, Unknown
from opcheck.spec.compiler import compile_expression
from opcheck.spec.expression import Expression
from opcheck.spec.logic import ABSENT, Skip
from opcheck.spec.syntax import ExpressionError


class Names(dict):
    exact = False

    def spend(self, items):
        return items


def evaluate(source, exact=False, **values):
    names = Names(values)
    names.exact = exact
    return Expression(source, compile_expression(source))(names)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("u > 0 and False", False),
        ("u > 0 or True", True),
        ("u > 0 and True", DYNAMIC),
        ("not u > 0", DYNAMIC),
        ("u or 8", DYNAMIC),
        ("3 if u > 0 else 3", 3),
        ("3 if u > 0 else 4", DYNAMIC),
        ("(u, 1) == (2, 2)", False),
        ("(u, 1) == (2, 1)", DYNAMIC),
        ("2 in (u, 2)", True),
        ("all(n > 0 for n in (u, 0))", False),
        ("any(n > 0 for n in (u, 1))", True),
        ("max(u, 3)", DYNAMIC),
        ("(1, 2)[u]", DYNAMIC),
        ("u + unrecorded", UNKNOWN),
        ("known(u * 2)", False),
        ("known(unrecorded)", UNKNOWN),
        ("present(nothing)", False),
        ("broadcast((u, 1), (3, 4))", (3, 4)),
        ("broadcastable((u, 2), (3, 4))", False),
        ("diff([3, 5, 5])", (3, 2, 0)),
        ("align(17, 16) + ceil_div(1, 8) + bytes(bfloat16)", 35),
    ],
)
def test_truth_has_three_values(source, value, exact):
    result = evaluate(source, exact, u=DYNAMIC, unrecorded=UNKNOWN, nothing=ABSENT)
    assert result is value if isinstance(value, Unknown | bool) else result == value


NUMBERS = st.recursive(
    st.sampled_from(["a", "b", "0", "2"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "or"]), inner),
    max_leaves=3,
)
CONDITIONS = st.recursive(
    st.builds("({} {} {})".format, NUMBERS, st.sampled_from(["<", "==", "!=", ">="]), NUMBERS),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or", "and not"]), inner)
        | st.builds("({} if {} else {})".format, inner, inner, inner)
    ),
    max_leaves=5,
)


@given(CONDITIONS, st.integers(0, 3))
def test_a_verdict_on_an_unknown_holds_for_every_value_of_it(source, b):
    by_python = {eval(source, {"a": a, "b": b}) for a in range(4)}
    assert {evaluate(source, a=a, b=b) for a in range(4)} == by_python
    verdict = evaluate(source, a=DYNAMIC, b=b)
    assert verdict is DYNAMIC or {verdict} == by_python


def test_reading_an_absent_input_skips():
    with pytest.raises(Skip):
        evaluate("x.shape[0] > 1", x=ABSENT)


@pytest.mark.parametrize(
    "source",
    [
        "__import__('os')",
        "x.__class__",
        "(lambda: 1)()",
        "x.shape.count(1)",
        "f'{x}'",
        "{1: 2}",
        "(y := 1)",
        "9**9**9",
        "x is None",
    ],
)
def test_python_outside_the_subset_is_refused(source):
    with pytest.raises(ExpressionError):
        compile_expression(source)


@pytest.mark.parametrize(
    "source", ["[0] * 10**9", "range(10**12)", "(2**1000) * (2**1000)", "7**5000", "factorial(10**6)"]
)
def test_an_expression_cannot_exhaust_the_machine(source):
    with pytest.raises(OverflowError):
        evaluate(source)
