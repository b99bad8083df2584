import io
import json
import shlex
import sys
from unittest import mock
from xml.etree import ElementTree

import pytest

from opcheck.batch import run
from opcheck.checker import Checker
from opcheck.cli.batch import worker_count


def call(groups, **keys):
    inputs = {"x": "f16[2,32,8]", "gamma": "f16[32]", "beta": "f16[32]"}
    return {"op": "GroupNormSwish", "inputs": inputs, "attrs": {"num_groups": groups}} | keys


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*calls):
        (tmp_path / "calls.jsonl").write_text("".join(json.dumps(each) + "\n" for each in calls))
        return "calls.jsonl"

    return write


def reports(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_the_summary_groups_equal_faults(cli, write):
    result = cli("batch", write(call(8), call(5, id="odd"), call(5)), "--soc", "A2")
    assert result.status == 1
    assert result.out.splitlines() == [
        "calls.jsonl:2: GroupNormSwish on ascend910b (id odd)",
        "error[groups-divide-channels]: 32 channels do not split into 5 groups [2 calls]",
        "  hint: num_groups could be 4 or 8",
        "  opcheck infer GroupNormSwish x=2x32x8:float16 gamma=32:float16 beta=32:float16 num_groups=5"
        " --soc ascend910b",
        "",
        "operator        valid  partly  invalid  unchecked",
        "GroupNormSwish      1       -        2          -",
        "",
        "✗ 3 calls: 1 valid, 2 invalid",
    ]


def test_the_pasted_line_shows_the_same_fault(cli, write):
    line = next(line for line in cli("batch", write(call(5))).out.splitlines() if "opcheck infer" in line)
    assert "error[groups-divide-channels]" in cli(*shlex.split(line)[1:]).out


def test_faults_past_the_limit_are_counted(cli, write):
    assert "5 more of error[groups-divide-channels]" in cli("batch", write(*map(call, range(40, 65)))).out


def test_a_call_keeps_its_own_chip(cli, write):
    result = cli("batch", write(call(8), call(8, soc="A3")), "--soc", "A2", "--format", "json")
    assert [report["soc"] for report in reports(result)] == ["ascend910b", "ascend910_93"]


def test_ignore_and_strict(cli, write):
    assert cli("batch", write(call(5)), "--ignore", "groups-divide-channels").status == 0
    assert "did you mean" in cli("batch", write(call(5)), "--ignore", "groups-divide-chanels").err
    file = write(call(8, attrs={"num_groups": 8, "data_format": "NHWC"}))
    assert [cli("batch", file, *options).status for options in ([], ["--strict"])] == [0, 1]


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(call(5)).encode())))
    assert cli("batch", "-").out.startswith("<stdin>:1: GroupNormSwish")


def test_equal_calls_are_judged_once(cli, write, monkeypatch):
    judged, examine = [], Checker.examine
    monkeypatch.setattr(Checker, "examine", lambda *call, **options: judged.append(call) or examine(*call, **options))
    assert cli("batch", write(*(call(4 + 4 * (n % 2), id=n) for n in range(50)))).status == 0
    assert len(judged) == 2


def test_jobs_and_a_small_memory_change_nothing(cli, write, monkeypatch):
    file = write(*(call(n % 9) for n in range(600)))
    alone = cli("batch", file, "--format", "json")
    monkeypatch.setattr(run, "MAX_REMEMBERED", 4)
    assert cli("batch", file, "--format", "json", "--jobs", "2") == alone


@pytest.mark.parametrize(("platform", "jobs", "workers"), [("linux", 0, 96), ("linux", 999, 384), ("win32", 0, 61)])
def test_no_more_workers_start_than_the_machine_allows(platform, jobs, workers):
    with mock.patch("os.cpu_count", return_value=96), mock.patch("sys.platform", platform):
        assert worker_count(jobs) == workers


def test_shards_cover_every_call_once(cli, write):
    file = write(*[call(8)] * 7)
    shards = [reports(cli("batch", file, "--format", "json", "--shard", f"{n}/3")) for n in (1, 2, 3)]
    assert [[report["id"] for report in shard] for shard in shards] == [[1, 4, 7], [2, 5], [3, 6]]
    assert cli("batch", file, "--shard", "0/3").status == 2


def test_users_text_stays_text_in_junit_and_html(cli, write, tmp_path):
    name = '<b>"\x01[red]'
    result = cli("batch", write(call(8), call(5, id=name), {"op": name}), "--format", "junit", "--html", "a.html")
    suite = ElementTree.fromstring(result.out)[0]
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert suite[1].get("name") == 'GroupNormSwish <b>"\ufffd[red] (line 2)'
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;&quot;" in page
    assert '<b>"' not in page


def test_html_never_replaces_an_input(cli, write):
    assert "it is an input" in cli("batch", write(call(8)), "--html", "calls.jsonl").err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no calls found"),
        ("[]", "no calls found"),
        ("a,b\n1,2\n", "no calls found"),
        ('[{"op_name": "Add", "attr_desc": []}]', "no calls found"),
        ("PK\x03\x04", "not a workbook"),
        ('{\n"op": ', "is not JSON"),
        (json.dumps(call(8, version=2)), "upgrade opcheck"),
    ],
)
def test_a_file_without_calls_is_no_pass_and_the_others_are_judged(cli, write, tmp_path, content, message):
    (tmp_path / "other").write_text(content)
    result = cli("batch", "other", write(call(8)))
    assert result.status == 2
    assert message in result.err
    assert "1 call: 1 valid" in result.out


def test_a_profile_row_that_fits_some_transposition_is_only_partly_checked(cli, write, tmp_path):
    (tmp_path / "a.csv").write_text('Type,Input Shapes,Input Data Types\nMatMulV2,"8,4;16,4",FLOAT16;FLOAT16\n')
    (report,) = reports(cli("batch", "a.csv", "--soc", "A2", "--format", "json"))
    assert (report["ok"], report["coverage"]) == (True, "partial")
