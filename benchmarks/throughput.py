"""The time for one call in `batch` and in `sweep`, on distinct calls and one core, beside other shape checkers.

opcheck's time includes reading the line and writing the report. The peers' inputs are built before the clock starts.
"""

from __future__ import annotations

import contextlib
import io
import json
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
import typer

import opcheck
from benchmarks.harness import Result, best_time
from opcheck.cli.batch import BatchFormat, batch
from opcheck.cli.options import Format
from opcheck.cli.sweep import sweep

CALLS = 5000
"""More tensor spellings than opcheck remembers, so that a repeat gains nothing from the run before."""

SLOW_CALLS = 500
"""For refused calls and for PyTorch, so that each turn takes about as long, and noise hits all alike."""

HEADS, KV_HEADS, HEAD_SIZE = 32, 8, 128
PLAINLY_VALID, REFUSED = '"ok":true,"coverage":"full"', '"ok":false'


class Job(NamedTuple):
    run: Callable[[], object]
    calls: int


def attention_call(tokens: int | str, kv_heads: int = KV_HEADS) -> dict[str, Any]:
    cache = [f"float16[2,{kv_heads},{tokens},{HEAD_SIZE}]"]
    return {
        "op": "FusedInferAttentionScore",
        "soc": "ascend910b",
        "inputs": {"query": f"float16[2,{HEADS},{tokens},{HEAD_SIZE}]", "key": cache, "value": cache},
        "attrs": {"num_heads": HEADS, "num_key_value_heads": kv_heads, "input_layout": "BNSD", "scale": 0.088},
    }


def paged_attention_call(tokens: int) -> dict[str, Any]:
    """Decoding under torch_npu's name, as a server calls it."""
    cache = f"bfloat16[4096,128,{KV_HEADS * HEAD_SIZE}]"
    inputs = {"query": f"bfloat16[2,{HEADS},{HEAD_SIZE}]", "key": cache, "value": cache, "block_table": "int32[2,64]"}
    lengths = {"actual_seq_lengths": [1, 2], "actual_seq_lengths_kv": [tokens, 100]}
    attrs = {"num_heads": HEADS, "num_key_value_heads": KV_HEADS, "input_layout": "TND", "block_size": 128}
    return {"op": "npu_fused_infer_attention_score", "soc": "ascend910b", "inputs": inputs | lengths, "attrs": attrs}


def refused_attention_call(tokens: int) -> dict[str, Any]:
    """Five usual mistakes in turn. The last is heads that can't be shared equally."""
    mistake = tokens % 5
    call = attention_call(tokens, 6 if mistake == 4 else KV_HEADS)
    if mistake == 0:
        call["attrs"]["num_key_value_heads"] = 4
    elif mistake == 1:
        call["inputs"]["value"] = [f"bfloat16[2,{KV_HEADS},{tokens},{HEAD_SIZE}]"]
    elif mistake == 2:
        call["attrs"]["sparse_mode"] = 3  # with no mask
    elif mistake == 3:
        del call["attrs"]["input_layout"]
    return call


def printed(command: Callable[[], None]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(typer.Exit):
        command()
    return output.getvalue()


def batch_job(file: Path, make_call: Callable[[int], dict[str, Any]], calls: int, verdict: str) -> Job:
    file.write_text("".join(json.dumps({"id": f"call-{n}"} | make_call(16 + n)) + "\n" for n in range(calls)))

    def run() -> None:
        assert printed(lambda: batch([str(file)], format=BatchFormat.json)).count(verdict) == calls

    return Job(run, calls)


def sweep_job(format: Format, head_sizes: Iterable[int]) -> Job:
    sizes = [*head_sizes]
    cache = f"float16[2,{KV_HEADS}/TP,S,D]"
    words = [f"query=float16[2,{HEADS}/TP,S,D]", f"key={cache}", f"value={cache}", "input_layout=BNSD", "scale=0.088"]
    words += [f"num_heads={HEADS}/TP", f"num_key_value_heads={KV_HEADS}/TP"]
    over = [f"S=1..{CALLS // 4 // len(sizes)}", "TP=1,2,4,8", f"D={','.join(map(str, sizes))}"]

    def run() -> None:
        output = printed(lambda: sweep("FusedInferAttentionScore", words, over, soc="A2", format=format))
        assert output.count("\n") == CALLS or f"{CALLS:,} combinations" in output

    return Job(run, CALLS)


def torch_attention(tokens: int) -> Callable[[], object]:
    query, cache = (torch.empty(2, n, tokens, HEAD_SIZE, dtype=torch.float16, device="meta") for n in (HEADS, KV_HEADS))
    return lambda: torch.nn.functional.scaled_dot_product_attention(query, cache, cache, enable_gqa=True)


def onnx_attention(tokens: int) -> Callable[[], object]:
    helper = onnx.helper
    heads = {"q": HEADS, "k": KV_HEADS, "v": KV_HEADS}
    types = {
        name: helper.make_tensor_type_proto(onnx.TensorProto.FLOAT16, [2, count, tokens, HEAD_SIZE])
        for name, count in heads.items()
    }
    schema, node = onnx.defs.get_schema("Attention"), helper.make_node("Attention", list(heads), ["y"])
    return lambda: onnx.shape_inference.infer_node_outputs(schema, node, types)


def peer_job(prepare: Callable[[int], Callable[[], object]], calls: int) -> Job:
    prepared = [prepare(16 + n) for n in range(calls)]
    return Job(lambda: [call() for call in prepared], calls)


def python_job(specs: Path | None) -> Job:
    def run() -> None:
        for rows in range(1, CALLS + 1):
            assert opcheck.infer("RmsNorm", x=f"f16[{rows},64]", gamma="f16[64]", soc="A2", specs=specs).ok

    return Job(run, CALLS)


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        jobs = {
            "valid": batch_job(Path(folder, "valid.jsonl"), attention_call, CALLS, PLAINLY_VALID),
            "meta": peer_job(torch_attention, SLOW_CALLS),
            "paged": batch_job(Path(folder, "paged.jsonl"), paged_attention_call, CALLS // 2, PLAINLY_VALID),
            "refused": batch_job(Path(folder, "refused.jsonl"), refused_attention_call, SLOW_CALLS, REFUSED),
            "onnx": peer_job(onnx_attention, CALLS),
            "table": sweep_job(Format.text, [64, 128]),
            "lines": sweep_job(Format.json, [64, 128]),
            "mixed": sweep_job(Format.text, [64, 128, 256, 512, 1024]),
            "own specs": python_job(Path(__file__).parents[1] / "examples" / "scale_rows"),
            "python": python_job(None),
        }
        times = best_time(*(job.run for job in jobs.values()), repeats=7)
    each = {name: time / job.calls for (name, job), time in zip(jobs.items(), times, strict=True)}
    valid, meta, beside_valid = each["valid"], "PyTorch meta attention", "a valid call in `batch`"
    return [
        Result("`batch`, a valid attention call", meta, valid, each["meta"], 1 / 12),
        Result("the same (the aim)", "ONNX shape inference", valid, each["onnx"], 1.0),
        Result("`batch`, paged attention under torch_npu's name", meta, each["paged"], each["meta"], 1 / 12),
        Result("`batch`, a refused attention call, with hints", beside_valid, each["refused"], valid, 20),
        Result("`sweep`, a combination, as a table", beside_valid, each["table"], valid, 1.5),
        Result("the same, as JSON", beside_valid, each["lines"], valid, 1.5),
        Result("the same, as a table with a fifth refused", beside_valid, each["mixed"], valid, 1.5),
        Result(
            "`opcheck.infer` in a loop, with a user's specs", "without them", each["own specs"], each["python"], 1.5
        ),
    ]
