"""One `opcheck infer`, from process start to exit."""

from __future__ import annotations

import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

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
TORCH_NPU_ATTENTION = (
    "npu_fused_infer_attention_score 1x32x4096x128:f16 1x8x4096x128:f16 1x8x4096x128:f16"
    " atten_mask=2048x2048:bool num_heads=32 num_key_value_heads=8 input_layout=BNSD sparse_mode=3"
)
NORM = "RmsNorm x=4x4096:bf16 gamma=4096:bf16"
EXTRA_SPECS = 1000


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        # As users have it: built from this checkout, and byte-compiled by pip as the peers are.
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", f"{folder}/installed"]
        subprocess.run([*install, Path(__file__).parents[1]], check=True)
        empty_caches = (f"{folder}/cache{number}" for number in itertools.count())

        def process(*words: str, is_cold: bool = False) -> Callable[[], object]:
            def start() -> None:
                cache = next(empty_caches) if is_cold else f"{folder}/cache"
                environment = os.environ | {"OPCHECK_CACHE": cache, "PYTHONPATH": f"{folder}/installed"}
                subprocess.run(
                    [sys.executable, *words], env=environment, cwd=folder, stdout=subprocess.DEVNULL, check=True
                )

            return start

        def infer(call: str, *options: str, is_cold: bool = False) -> Callable[[], object]:
            return process("-m", "opcheck", "infer", *call.split(), *options, is_cold=is_cold)

        empty, norm, attention, by_api, cold, crowded = best_time(
            process("-c", EMPTY_COMMAND),
            infer(NORM),
            infer(ATTENTION),
            infer(TORCH_NPU_ATTENTION),
            infer(TORCH_NPU_ATTENTION, is_cold=True),
            infer(ATTENTION, "--specs", _write_specs(Path(folder, "specs"))),
            repeats=25,
        )
        (torch,) = best_time(process("-c", META_ATTENTION), repeats=3)
    work, typer = "one `infer` of FusedInferAttentionScore", "an empty Typer + Rich command"
    return [
        Result("one `infer` of RmsNorm", typer, norm, empty, 1.15),
        Result(work, typer, attention, empty, 1.15),
        Result("the same, under torch_npu's name", typer, by_api, empty, 1.15),
        Result("the same, with an empty cache", "with a warm one", cold, by_api, 1.6),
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
