"""Every stored call still gets its stored verdict, and no operator, example, API or chip is left out."""

import pytest

from opcheck.checker import Checker
from opcheck.model.target import parse_target
from opcheck.spec.catalogue import Catalogue
from tests.net import snapshot
from tests.net.engine import SNAPSHOTS, compile_early, operator, turn_off_fast_paths
from tests.net.pins import exempt
from tests.net.snapshot import Call, parse_line, verdict_of

ADVICE = "if the change is meant, run `make snapshots` and read the diff"


class Reporter:
    """Judges with specs that have met no call."""

    def __init__(self):
        self._catalogue = Catalogue()

    def __call__(self, call, with_fixes=True):
        checker = Checker(self._catalogue, parse_target(call.soc, call.cann))
        return checker.examine(checker.bind(call.name, (), call.arguments.items()), with_fixes=with_fixes)[0]

    def texts(self, lines):
        """As text, since unknown sizes can't be compared. The search for fixes would treble the time."""
        return [repr(self(line.call, with_fixes=False)) for line in lines if not line.verdict.startswith("raises")]


@pytest.mark.parametrize("path", snapshot.FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_verdicts_are_as_stored_and_no_fast_path_changes_a_report(path, monkeypatch):
    lines = snapshot.read(path)
    # The calls at and past a limit mostly have one form, so the second meets the code that the first ones left.
    compile_early(monkeypatch)
    report_of = Reporter()
    verdicts = ((line, verdict_of(line.call, report_of)) for line in lines)
    changes = [f"{line.call}\n  was {line.verdict}\n  now {now}" for line, now in verdicts if now != line.verdict]
    if changes:
        pytest.fail("\n".join([*changes, ADVICE]), pytrace=False)

    quick = report_of.texts(lines)
    turn_off_fast_paths(monkeypatch)
    assert quick == Reporter().texts(lines)


def test_each_operator_has_a_snapshot_and_each_snapshot_an_operator():
    assert sorted(SNAPSHOTS.values()) == snapshot.FILES


@pytest.mark.parametrize("key", SNAPSHOTS)
def test_every_example_and_failing_call_is_stored(key):
    stored = {str(line.call) for line in snapshot.read(SNAPSHOTS[key])}
    assert not [note for call, note in operator(key).written_calls() if str(call) not in stored], ADVICE


@pytest.mark.parametrize("key", SNAPSHOTS)
def test_every_name_has_a_valid_call_on_every_chip(key):
    op, lines = operator(key), snapshot.read(SNAPSHOTS[key])
    pairs = {(name, soc) for name in op.names for soc in op.socs}
    assert not pairs - {line.call[:2] for line in lines}, ADVICE
    refused = {(name, soc) for name, entry in exempt("refused", op).items() for soc in entry["socs"]}
    without_valid_call = pairs - {line.call[:2] for line in lines if line.verdict.startswith("ok")}
    assert without_valid_call == refused, "write a valid call, or list the name under `refused` in its .exempt.yaml"


def test_a_line_reads_back_as_it_was_written():
    arguments = {"x": ["f16[2]"] * 3 + ["i8[]@NZ"], "n": [1, *[-2] * 9], "mode": "1", "name": "", "on": True, "p": 0.5}
    text = 'Op any x=f16[2]*3 x=i8[]@NZ n=[1,-2*9] mode="1" name="" on=true p=0.5 => ok full # at a <= b'
    assert parse_line(text) == (Call("Op", None, arguments), "ok full", "at a <= b")
    assert str(parse_line(text)) == text
