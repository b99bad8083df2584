"""`opcheck run`, from outside. Each run starts PyTorch, so each checks several things."""

import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from textwrap import dedent

import pytest

INSIDE = Path(__file__).parent / "inside"
EXAMPLES = Path(__file__).parents[2] / "examples"


def opcheck(*words, folder, stdin=""):
    command = [sys.executable, "-m", "opcheck", *map(str, words)]
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True, timeout=600)


@pytest.fixture
def run(tmp_path):
    def run(source, *options, arguments=(), stdin=""):
        (tmp_path / "model.py").write_text(dedent(source).lstrip())
        return opcheck("run", *options, "model.py", *arguments, folder=tmp_path, stdin=stdin)

    return run


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(("files", "options"), [(["device", "functions"], []), (["shapes"], ["--shapes-only"])])
def test_the_device_from_inside(tmp_path, files, options):
    paths = [INSIDE / f"check_{name}.py" for name in files]
    done = opcheck(
        "run", *options, "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider", *paths, folder=tmp_path
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_program_keeps_its_arguments_streams_and_status(run):
    words = ["--strict", "-1", "--out", "", "-h"]
    done = run("import sys; print(sys.argv[1:], input()); sys.exit(7)", arguments=words, stdin="hello")
    assert (done.returncode, done.stdout) == (7, f"{words} hello\n")
    assert "this was an A2" in done.stderr


def test_a_wrong_call_ends_the_program_at_its_line(run):
    done = run(
        """
        import torch_npu, torch
        torch_npu.npu_rms_norm(torch.ones(2, 8).npu(), torch.ones(4).npu())
        print("not reached")
        """
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "model.py:2: npu_rms_norm\n    torch_npu.npu_rms_norm(" in done.stderr
    assert "standin" not in done.stderr


def test_one_run_shows_every_fault_and_batch_agrees(tmp_path):
    files = ["--report", "report.jsonl", "--calls", "calls.jsonl"]
    done = opcheck("run", "--keep-going", *files, EXAMPLES / "models/port.py", folder=tmp_path)
    assert (done.returncode, done.stdout) == (1, "(2, 32, 1, 128)\n")
    reports = records(tmp_path / "report.jsonl")
    assert [report["line"] for report in reports if not report["ok"]] == [18, 20, 22]

    def verdicts(reports):
        return {json.dumps([each["op"], each["coverage"], each["diagnostics"]]) for each in reports}

    again = opcheck("batch", "calls.jsonl", "--format", "json", folder=tmp_path).stdout.splitlines()
    assert verdicts(map(json.loads, again)) == verdicts(each for each in reports if each["coverage"] != "none")


def test_a_caught_fault_fails_only_when_strict_and_a_backward_call_has_its_forward_line(run, tmp_path):
    source = """
        import os, torch, torch_npu
        x = torch.ones(2, 8, device="npu", requires_grad=True)
        y = torch_npu.npu_swiglu(x)
        y.sum().backward()
        for _ in range(3):
            try:
                torch_npu.npu_swiglu(x[:, 1:])
            except RuntimeError:
                pass
        os._exit(0)
        """
    assert [run(source, "--report", "report.jsonl", *more).returncode for more in ([], ["--strict"])] == [0, 1]
    fused = [each for each in records(tmp_path / "report.jsonl") if each["function"].startswith("npu_")]
    assert [(each["function"], each["line"], each["count"], each["ok"]) for each in fused] == [
        ("npu_swiglu", 3, 1, True),
        ("npu_swiglu_backward", 3, 1, True),
        ("npu_swiglu", 7, 3, False),
    ]


def test_a_wrong_call_that_ends_a_thread_fails_the_run(run):
    source = """
        import threading, torch, torch_npu
        threading.Thread(target=torch_npu.npu_swiglu, args=[torch.ones(2, 7).npu()]).start()
        """
    assert run(source).returncode == 1


def test_own_operators_work_and_an_unknown_function_stops_the_program(run):
    done = run(
        """
        import torch, torch_npu
        x = torch.ones(2, 32, dtype=torch.half, device="npu")
        print(torch_npu.npu_scale_rows(x, x[0, :2] * 3, groups=2)[0].unique().tolist())
        torch.library.define("mine::widen", "(Tensor x) -> Tensor")
        torch.library.register_fake("mine::widen")(lambda x: x.new_empty(2, 64))
        print(tuple(torch.ops.mine.widen(x).shape))
        try:
            torch_npu.npu_ffn(x, x, x, "relu")
        except Exception:
            print("hidden")
        """,
        "--specs",
        EXAMPLES / "scale_rows",
    )
    assert (done.returncode, done.stdout) == (2, "[3.0]\n(2, 64)\n"), done.stderr
    assert done.stderr.splitlines()[-1].startswith("error: model.py:8: torch_npu.npu_ffn has no spec")


def test_processes_that_the_program_starts_are_real_ranks(run):
    done = run(
        """
        import torch, torch.distributed as dist
        from torch_npu.contrib import transfer_to_npu
        import torch_npu

        def work(rank):
            torch.cuda.set_device(rank)
            dist.init_process_group("nccl", init_method=f"file://{__file__}.meeting", rank=rank, world_size=2)
            x = torch.full((32, 32), rank + 1.0, dtype=torch.half, device="cuda")
            name = dist.group.WORLD._get_backend(x.device).get_hccl_comm_name(rank)
            product = torch_npu.npu_mm_all_reduce_base(x, x, name)
            dist.all_reduce(x)
            if rank:
                print(x.device, x[0, 0].item(), product[0, 0].item())

        if __name__ == "__main__":
            torch.multiprocessing.spawn(work, nprocs=2)
        """
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, f"npu:1 3.0 {32.0 * (1 + 4)}"), done.stderr


@pytest.mark.parametrize(("version", "said"), [(None, "needs PyTorch 2.10"), ("2.9.1+cpu", "this is 2.9.1")])
def test_it_says_which_pytorch_to_install(cli, monkeypatch, version, said):
    def installed(name):
        return version or metadata.distribution("no such package")

    monkeypatch.setattr(metadata, "version", installed)
    result = cli("run", __file__)
    assert (result.status, said in result.err, "pip install" in result.err) == (2, True, True)


def test_a_file_of_the_users_is_not_replaced(cli, tmp_path):
    (mine := tmp_path / "calls.jsonl").write_text('{"op": "Exp"}\n')
    assert cli("run", "--calls", mine, __file__).status == 2
    assert mine.read_text() == '{"op": "Exp"}\n'


def test_a_missing_script_is_named(cli):
    result = cli("run", "no_such_script.py")
    assert (result.status, "there is no script no_such_script.py" in result.err) == (2, True)
