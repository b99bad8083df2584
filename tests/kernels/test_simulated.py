"""At default settings every right kernel passes, and nearly every wrong one fails."""

import pytest

from tests.kernels.trial import SUBJECTS, outcomes

HIDDEN_IN_ONE_CALL = {
    "decode": {"last key dropped", "padding attends"},
    "layer_norm": {"divides by n - 1"},
    "matrix_times_vector": {"sums in 16 bits"},
    "rms_norm": {"squares in float16"},
}
"""Faults that move the result of the model-sized call by no more than a few roundings. Other sizes show most."""


def misjudged(subject, count=None):
    """On the first of the seeds that `trial.py` runs."""
    failures = outcomes(subject, 0, count)
    return {how for (how, _), failure in failures.items() if (how in subject.right) == bool(failure)}


@pytest.mark.parametrize("subject", SUBJECTS, ids=str)
def test_one_call_parts_right_from_wrong(subject):
    assert misjudged(subject) <= HIDDEN_IN_ONE_CALL.get(str(subject), set())


def test_at_most_one_wrong_kernel_in_twenty_is_let_off():
    assert sum(map(len, HIDDEN_IN_ONE_CALL.values())) <= 0.05 * sum(len(subject.wrong) for subject in SUBJECTS)


@pytest.mark.parametrize("subject", [each for each in SUBJECTS if each.pins is not None], ids=str)
def test_right_kernels_pass_on_sampled_calls(subject):
    assert not misjudged(subject._replace(wrong=()), count=5)


@pytest.mark.parametrize("name", ["layer_norm", "rms_norm"])
def test_sampled_calls_show_what_one_call_hides(name):
    (subject,) = (each for each in SUBJECTS if str(each) == name)
    assert not misjudged(subject._replace(right=("plain",), wrong=tuple(HIDDEN_IN_ONE_CALL[name])), count=20)
