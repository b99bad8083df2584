"""`opcheck run`: its start, a training step with values, and a large model by shapes."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import Result, best_time

DECODER = str(Path(__file__).parent / "programs" / "decoder.py")
PYTHON = (sys.executable,)
OPCHECK_RUN = (sys.executable, "-m", "opcheck", "run")

# A process starts with its parent's peak, so the parent must be a small one.
PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _output(*words: str) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def _peak_mebibytes(*words: str) -> float:
    """Of the largest process."""
    return int(_output(*PYTHON, "-c", PEAK_OF_CHILD, *words)) / (2**20 if sys.platform == "darwin" else 2**10)


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "start.py")).write_text("import torch\n")
        ours, plain = best_time(*(partial(_output, *start, str(script)) for start in (OPCHECK_RUN, PYTHON)), repeats=3)
    step, cpu_step = (
        float(_output(*OPCHECK_RUN, DECODER, "train", "npu")),
        float(_output(*PYTHON, DECODER, "train", "cpu")),
    )
    by_shapes = (*OPCHECK_RUN, "--shapes-only", DECODER, "large", "npu")
    large, fake = best_time(
        partial(_output, *by_shapes), partial(_output, *PYTHON, DECODER, "large", "fake"), repeats=2
    )
    work = "61 layers of DeepSeek's size, by shapes"
    return [
        Result("the start of `run`, over `import torch`", "a budget", ours - plain, 1, 1),
        Result("a training step, 2 x 512 tokens of width 512", "the same on plain CPU PyTorch", step, cpu_step, 1.5),
        Result(work, "the same under FakeTensorMode", large, fake, 1),
        Result(work, "a budget", large, 10, 1),
        Result(f"{work}: peak memory", "a budget", _peak_mebibytes(*by_shapes), 600, 1, "MiB"),
    ]
