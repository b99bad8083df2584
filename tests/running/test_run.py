"""`opcheck run`, from outside. Each run starts PyTorch, so each checks several things."""

import json
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from textwrap import dedent

import pytest

INSIDE = Path(__file__).parent / "inside"
EXAMPLES = Path(__file__).parents[2] / "examples"
PROGRAM_FAILED = "the program ended with status"


@pytest.fixture
def run(cli, capfd, monkeypatch, tmp_path):
    """Only the program is a new process. What it prints comes before the summary."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(*words):
        result, printed = cli("run", *words), capfd.readouterr()
        return result._replace(out=printed.out.replace("\r\n", "\n") + result.out, err=printed.err + result.err)

    return run


@pytest.fixture
def run_source(run):
    def run_source(source, *options):
        Path("model.py").write_text(dedent(source).lstrip())
        return run(*options, "model.py")

    return run_source


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def pytest_on(*names):
    paths = [INSIDE / f"check_{name}.py" for name in names]
    return "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider", *paths


def test_the_device_from_inside_and_that_caught_faults_do_not_fail(run):
    done = run(*pytest_on("device", "functions", "transfer"))
    assert done.status == 0, done.out + done.err
    assert "the program caught each error" in done.err


def test_shapes_only_from_inside_and_that_caught_faults_fail_when_strict(run):
    done = run("--shapes-only", "--strict", *pytest_on("shapes"))
    assert re.search(r"^\d+ passed", done.out, re.MULTILINE), done.out + done.err
    assert (done.status, PROGRAM_FAILED in done.err) == (1, False)


def test_the_program_keeps_its_arguments_streams_and_status(tmp_path):
    words = ["--strict", "-1", "--out", "", "-h"]
    (script := tmp_path / "model.py").write_text("import sys; print(sys.argv[1:], input()); sys.exit(7)")
    command = [sys.executable, "-m", "opcheck", "run", script, *words]
    done = subprocess.run(command, input="hello", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (7, f"{words} hello\n")
    assert f"{PROGRAM_FAILED} 7" in done.stderr
    assert "this was an A2" in done.stderr


def test_a_wrong_call_ends_the_program_and_each_call_has_its_line(run_source):
    source = """
        import torch_npu, torch, contextlib
        x = torch.ones(2, 8, device="npu", requires_grad=True)
        y = torch_npu.npu_swiglu(x)
        y.sum().backward()
        for _ in range(3):
            with contextlib.suppress(RuntimeError):
                torch_npu.npu_swiglu(x[:, 1:])
        torch_npu.npu_rms_norm(x, torch.ones(4).npu())
        print("not reached")
        """
    done = run_source(source, "--report", "report.jsonl")
    assert (done.status, done.out) == (1, "")
    assert "model.py:8: npu_rms_norm\n    torch_npu.npu_rms_norm(" in done.err
    assert "standin" not in done.err
    fused = [each for each in records("report.jsonl") if each["function"].startswith("npu_")]
    assert [(each["function"], each["line"], each["count"], each["ok"]) for each in fused] == [
        ("npu_swiglu", 3, 1, True),
        ("npu_swiglu_backward", 3, 1, True),
        ("npu_swiglu", 7, 3, False),
        ("npu_rms_norm", 8, 1, False),
    ]


def test_one_run_shows_every_fault_and_batch_agrees(run, cli):
    files = ["--report", "report.jsonl", "--calls", "calls.jsonl"]
    done = run("--keep-going", *files, EXAMPLES / "models/port.py")
    assert (done.status, done.out) == (1, "(2, 32, 1, 128)\n")
    reports = records("report.jsonl")
    assert [report["line"] for report in reports if not report["ok"]] == [18, 20, 22]

    def verdicts(reports):
        return {json.dumps([each["op"], each["coverage"], each["diagnostics"]]) for each in reports}

    again = cli("batch", "calls.jsonl", "--format", "json").out.splitlines()
    assert verdicts(map(json.loads, again)) == verdicts(each for each in reports if each["coverage"] != "none")


def test_own_operators_work_and_an_unknown_function_stops_the_program(run_source):
    done = run_source(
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
    assert (done.status, done.out) == (2, "[3.0]\n(2, 64)\n"), done.err
    assert done.err.splitlines()[-1].startswith("error: model.py:8: torch_npu.npu_ffn has no spec")


def test_the_programs_processes_are_real_ranks_and_a_wrong_call_in_a_thread_fails_the_run(run_source):
    done = run_source(
        """
        import multiprocessing, os, sys, threading

        def work(rank):
            import torch, torch.distributed as dist
            from torch_npu.contrib import transfer_to_npu
            import torch_npu

            torch.cuda.set_device(rank)
            dist.init_process_group("nccl", init_method=f"file://{__file__}.meeting", rank=rank, world_size=2)
            x = torch.full((32, 32), rank + 1.0, dtype=torch.half, device="cuda")
            name = dist.group.WORLD._get_backend(x.device).get_hccl_comm_name(rank)
            product = torch_npu.npu_mm_all_reduce_base(x, x, name)
            dist.all_reduce(x)
            if rank:
                print(x.device, x[0, 0].item(), product[0, 0].item(), flush=True)
                (thread := threading.Thread(target=torch_npu.npu_swiglu, args=[x[:, 1:]])).start()
                thread.join()
            dist.barrier()
            os._exit(0)  # what it met is still reported

        if __name__ == "__main__":
            spawn = multiprocessing.get_context("spawn")
            ranks = [spawn.Process(target=work, args=[rank], daemon=True) for rank in (0, 1)]
            for process in ranks:
                process.start()
            for process in ranks:
                process.join(300)
            sys.exit(any(process.exitcode != 0 for process in ranks))
        """
    )
    assert done.out.splitlines()[-1:] == [f"npu:1 3.0 {32.0 * (1 + 4)}"], done.err
    assert (done.status, "a wrong call ended a thread" in done.err, PROGRAM_FAILED in done.err) == (1, True, False)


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
