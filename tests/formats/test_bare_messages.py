"""Messages with no header, and nothing else around them."""

import pytest

from opcheck.formats.logs.wordings import specs_that_say
from opcheck.spec.catalogue import Catalogue
from tests.toy import write_spec

MESSAGE = "M(9) must be a multiple of tileSize(4)"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (MESSAGE, 1),
        (f"RuntimeError: {MESSAGE}\n", 1),
        (f"It says:\n```\n{MESSAGE}\n```\nWhy?\n", 3),
        (f"(Worker pid=7) ERROR 01-02 03:04:05 [core.py:9] {MESSAGE}", 1),
        (MESSAGE.replace("multiple ", "multiple\n"), 1),
    ],
)
def test_a_wording_that_a_spec_says_is_a_refusal(batch, text, line):
    (report,) = batch(text)
    assert (report["op"], report["line"], report["diagnostics"][0]["rule"]) == ("Project", line, "whole-tiles")
    assert report["diagnostics"][0]["message"] == MESSAGE


def test_so_is_one_that_many_operators_share(faults):
    assert faults("Expected both tensors to have same dtype, but found a DT_FLOAT and b DT_INT8.") == ["error:dtype"]


@pytest.mark.parametrize(
    "text", ["the rows are of the wrong kind", f"INFO 01-02 03:04:05 {MESSAGE}", "int x;\n" * 30 + MESSAGE]
)
def test_other_text_gets_no_verdict_and_is_told_what_to_keep(cli, specs, tmp_path, text):
    (file := tmp_path / "text").write_text(text)
    result = cli("batch", file, "--specs", specs)
    assert (result.status, "EZ1001" in result.err) == (2, True)


def test_a_failure_that_is_no_refusal_does_not_hide_one(faults):
    failure = "call aclnnMul failed, detail:EZ9999: Op Mul does not has any binary.\n"
    assert faults(f"{failure}\nand later:\n{MESSAGE}") == ["note:installation", "error:whole-tiles note:log note:log"]


def test_only_the_specs_that_fit_are_loaded_and_an_edit_is_seen(tmp_path):
    def loaded_for(message):
        catalogue = Catalogue([tmp_path])
        return [spec.name for spec in specs_that_say(catalogue, [message])], list(catalogue.operators)

    write_spec(tmp_path, "inputs: {x: {says: [the toy is out of order]}}")
    assert loaded_for("the toy is out of order")[0] == ["Toy"]
    assert loaded_for("the toy is out of order") == (["Toy"], ["Toy"])
    write_spec(tmp_path, "inputs: {x: {says: [the toy has been put away for good]}}")
    assert loaded_for("the toy is out of order")[0] == []
    assert loaded_for("the toy has been put away for good")[0] == ["Toy"]
