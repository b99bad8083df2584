import json
from pathlib import Path

import numpy as np
import pytest

from opcheck.tensors.arrays import round_to, widen
from opcheck.tensors.marks import Marks, attach
from opcheck.tensors.write import write_tensors

Y = round_to(np.random.default_rng(0).normal(size=(4, 40)), "bfloat16")
Q = np.arange(8, dtype=np.int8)


@pytest.fixture(autouse=True)
def kernel_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tensors(Path("expected"), {"y": Y, "q": attach(Q.copy(), Marks("quant"))})
    for folder in ("out", "none", "half"):
        Path(folder).mkdir()
    Y.tofile("out/y.bin")
    (Q + (Q == 3)).tofile("out/q.bin")
    (Q + 1).tofile("up.bin")
    Y[:3].tofile("short.bin")
    np.save("half/y.npy", widen(round_to(widen(Y) * 1.005, "bfloat16")))
    np.save("turned.npy", widen(Y).T)
    np.save("golden.npy", widen(Y))
    np.savez("all.npz", y=widen(Y), q=Q)


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("out expected", 0, "2 of 2 tensors passed"),
        ("out expected --dtype bf16", 0, "int8[8] passes scaled"),
        ("up.bin expected/q.npy", 1, "share off by 1"),
        ("up.bin expected/q.npy --standard quant", 0, "passes quant"),
        ("all.npz expected", 0, "2 of 2 tensors passed"),
        ("out expected --standard exact", 1, "pass --standard quant"),
        ("half expected", 1, "q: the actual side has no tensor of this name"),
        ("expected half", 1, "q: the expected side has no tensor of this name"),
        ("half/y.npy expected", 0, "bfloat16[4,40] passes scaled"),
        ("half/y.npy golden.npy", 1, "pass --dtype bfloat16"),
        ("half/y.npy golden.npy --dtype bf16", 0, "passes"),
        ("half/y.npy golden.npy --dtype bf16 --cap 1e-4", 1, "must be <= 0.0001"),
        ("out/y.bin out/y.bin --dtype bf16", 0, "bfloat16[160]"),
        ("out/y.bin out/y.bin", 2, "needs a shape and a dtype"),
        ("turned.npy golden.npy", 1, "axes 0 and 1 are swapped"),
        ("short.bin expected/y.npy", 2, "bfloat16[3,40]"),
        ("none expected", 2, "no tensor files"),
        ("out expected --min-cosine 0.9", 2, "--standard cosine does"),
        ("out expected --rtol nan", 2, "must be 0 or more"),
        ("out expected --standard mixd", 2, "did you mean mixed"),
        ("golden.npy golden.npy --html golden.npy", 2, "it is an input"),
    ],
)
def test_status_and_message(cli, words, status, said):
    result = cli("compare", *words.split())
    assert result.status == status
    assert said in (result.err if status == 2 else result.out)


def test_json_is_strict_and_html_escapes_names(cli):
    name = "<script>[red]"
    np.savez("a.npz", **{name: np.float32([1, np.nan])})
    np.savez("g.npz", **{name: np.float32([1, 2])})
    result = cli("compare", "a.npz", "g.npz", "--format", "json", "--html", "report.html")
    worst = json.loads(result.out, parse_constant=pytest.fail)["tensors"][name]["diagnosis"]["worst"]
    assert worst == [{"index": [1], "actual": "nan", "expected": 2, "error": "inf"}]
    page = Path("report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;[red]" in page
    assert "<script" not in page
