import io
import json
import re
import shlex
from pathlib import Path

import pytest
from rich.console import Console

from opcheck.report.listing import print_listing
from opcheck.spec.catalogue import Catalogue

OWN = ("--specs", Path(__file__).parents[2] / "examples/scale_rows")


def test_list_finds_a_word_in_any_name_and_includes_the_users_specs(cli):
    assert "ScaleRows" in cli("list", *OWN).out
    found = json.loads(cli("list", "npu_group_norm", "--format", "json").out)["operators"]
    assert [entry["name"] for entry in found] == ["GroupNormSwish", "GroupNormSwishGrad"]
    assert "GroupNormSwish" not in cli("list", "--soc", "310p").out


@pytest.mark.parametrize("op", Catalogue().names())
def test_a_summary_fits_a_few_screens_and_its_example_runs(cli, op):
    lines = cli("show", op).out.splitlines()
    assert len(lines) < 150
    (command,) = (line for line in lines if line.startswith("  opcheck infer"))
    assert cli(*shlex.split(command)[1:]).status == 0


@pytest.mark.parametrize(
    ("topic", "present", "absent"),
    [
        ("block_table", "table-reaches-every-key", "heads-positive"),
        ("blockTable", "table-reaches-every-key", "heads-positive"),
        ("heads", "heads-positive", "table-reaches-every-key"),
        ("softmax_lse", "[T, N, 1]", "heads-positive"),
        ("apis", "attn_mask is atten_mask", "heads-positive"),
    ],
)
def test_a_topic_shows_only_its_own_rules(cli, topic, present, absent):
    page = cli("show", "FusedInferAttentionScore", topic).out
    assert present in page
    assert absent not in page


def test_a_rules_page_has_a_call_that_breaks_it(cli):
    failing = json.loads(cli("show", "ScaleRows", "row-aligned", *OWN, "--format", "json").out)["failing"]
    assert failing["message"].endswith("rows of 24 elements are not a multiple of 16")
    assert "[row-aligned]" in cli(*shlex.split(failing["command"])[1:], *OWN).out


def test_an_unknown_topic_gets_a_suggestion(cli):
    assert "did you mean weight" in cli("show", "ScaleRows", "wieght", *OWN).err


def test_the_list_fits_a_narrow_terminal():
    console = Console(file=io.StringIO(), width=40)
    print_listing(console, Catalogue().entries(), "")
    assert max(map(len, console.file.getvalue().splitlines())) <= 40


@pytest.mark.parametrize("is_pipe", [True, False])
def test_summaries_keep_their_column_beside_long_names(is_pipe):
    console = Console(file=io.StringIO(), width=80, soft_wrap=is_pipe)
    print_listing(console, Catalogue().entries(), "")
    margins = [re.match(r"  \S* +", line) for line in console.file.getvalue().splitlines()]
    assert len({margin.end() for margin in margins if margin}) == 1


def test_kv_finds_the_caches_and_not_the_second_version_of_a_top_k(cli):
    names = {entry["name"] for entry in json.loads(cli("list", "kv", "--format", "json").out)["operators"]}
    assert {"ScatterPaKvCache", "ScatterNdUpdate", "FusedInferAttentionScore"} <= names
    assert "MoeGatingTopK" not in names
    assert "MoeGatingTopK" in cli("list", "TopKV2").out
