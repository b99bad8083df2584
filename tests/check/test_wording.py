import numpy as np
import pytest

from tests.toy import toy_judge

ROWS = """
    let: {heads: groups * 2}
    inputs:
      x: {dtype: float16, shape: [rows, heads * width]}
      mask: {shape: [depth], optional: true}
      order: {dtype: int64, values: true, optional: true}
    attrs:
      groups: {type: int, default: 1}
    rules:
      even: {require: rows % 2 == 0}
      small: {require: "rows < 100 and depth < 100", message: "{max(rows, depth)} is too many", hint: "cut {depth}"}
"""


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"x": "f16[3,4]"}, "rows % 2 == 0 does not hold: rows = 3"),
        ({"x": "f16[200,4]", "mask": "bool[7]"}, "200 is too many"),
        ({"x": "f16[200,4]"}, "rows < 100 and depth < 100 does not hold: rows = 200"),
        ({"x": "f16[200,4]", "mask": "bool[1,1]"}, "rows < 100 and depth < 100 does not hold: rows = 200"),
        ({"x": "f16[2,5]"}, "x has 5 on axis 1, but heads * width can't be that with heads = 2"),
    ],
)
def test_a_message_has_the_users_numbers_and_no_gap(tmp_path, call, message):
    last = toy_judge(tmp_path, ROWS)(**call).errors[-1]
    assert last.message == message
    assert "?" not in last.hint


def test_a_cast_of_an_input_with_values_names_the_dtype(tmp_path):
    (error,) = toy_judge(tmp_path, ROWS)(x="f16[2,4]", order=np.array([1, 0], np.int16)).errors
    assert error.hint == "pass order as int64"


def test_no_size_beyond_64_bits_is_offered(tmp_path):
    judge = toy_judge(tmp_path, "inputs: {a: {shape: [n]}, b: {shape: [4 * n]}}")
    (error,) = judge(a=f"f16[{2**62}]", b="f16[3]").errors
    assert str(2**64) not in error.hint


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"a": "[8]", "b": "[5]"}, "b has n = 5, but a makes it 4"),
        ({"a": "[-1]", "b": "[-1]", "c": ["f16[3]", "f16[3]", "f16[4]"]}, "c[2] has n = 4, but c[0] and c[1] have 3"),
        ({"a": "[8]", "b": "[4]", "c": ["f16[4]", "f32[4]"]}, "c[1] is float32, but must be float16"),
    ],
)
def test_a_message_names_only_the_tensors_that_bear_it_out(tmp_path, call, message):
    body = "inputs: {a: {shape: [2 * n]}, b: {shape: [n]}, c: {list: true, optional: true, dtype: float16, shape: [n]}}"
    assert [error.message for error in toy_judge(tmp_path, body)(**call).errors] == [message]
