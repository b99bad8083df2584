"""One `opcheck infer`, from process start to exit."""

from __future__ import annotations

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import opcheck
from benchmarks.harness import Result, best_time

EMPTY_COMMAND = """
import typer
from rich.console import Console

def command() -> None:
    Console().print("done")

app = typer.Typer()
app.command()(command)
app()
"""

META_ATTENTION = """
import torch

query, key = (torch.empty(1, heads, 4096, 128, dtype=torch.float16, device="meta") for heads in (32, 8))
print(torch.nn.functional.scaled_dot_product_attention(query, key, key, is_causal=True, enable_gqa=True).shape)
"""

ATTENTION = (
    "FusedInferAttentionScore query=1x32x4096x128:f16 key=1x8x4096x128:f16 value=1x8x4096x128:f16"
    " atten_mask=2048x2048:bool num_heads=32 num_key_value_heads=8 input_layout=BNSD sparse_mode=3"
)
GROUP_NORM = (
    "GroupNormSwishGrad dy=2x32x8x8:f16 x=2x32x8x8:f16 mean=2x8:f16 rstd=2x8:f16 gamma=32:f16 beta=32:f16 num_groups=8"
)
EXTRA_SPECS = 1000


def run() -> list[Result]:
    # pip compiles what it installs, the peers included. A checkout may never have been.
    compileall.compile_dir(Path(opcheck.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"OPCHECK_CACHE": f"{folder}/cache"}

        def process(*words: str) -> Callable[[], object]:
            return lambda: subprocess.run(words, env=environment, stdout=subprocess.DEVNULL, check=True)

        def infer(call: str, *options: str) -> Callable[[], object]:
            return process(str(Path(sys.executable).with_name("opcheck")), "infer", *call.split(), *options)

        empty, group_norm, attention, crowded = best_time(
            process(sys.executable, "-c", EMPTY_COMMAND),
            infer(GROUP_NORM),
            infer(ATTENTION),
            infer(ATTENTION, "--specs", _write_specs(Path(folder, "specs"))),
            repeats=25,
        )
        (torch,) = best_time(process(sys.executable, "-c", META_ATTENTION), repeats=3)
    work = "one `infer` of FusedInferAttentionScore"
    return [
        Result("one `infer` of GroupNormSwishGrad", "an empty Typer + Rich command", group_norm, empty, 1.25),
        Result(work, "an empty Typer + Rich command", attention, empty, 1.25),
        Result(work, "a meta-tensor attention call in a new PyTorch process", attention, torch, 0.1),
        Result(f"the same, with {EXTRA_SPECS:,} more specs", "without them", crowded, attention, 1.1),
    ]


def _write_specs(folder: Path) -> str:
    template = (Path(__file__).parent.parent / "examples/scale_rows/scale_rows.yaml").read_text()
    folder.mkdir()
    for number in range(EXTRA_SPECS):
        text = template.replace("ScaleRows", f"ScaleRows{number}").replace("npu_scale_rows", f"npu_scale_rows{number}")
        (folder / f"scale_rows{number}.yaml").write_text(text)
    return str(folder)
