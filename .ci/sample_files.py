"""Runs `opcheck batch` on real profiles, dumps, test cases and logs: `python .ci/sample_files.py FOLDER`.

FOLDER holds `cases/` and `logs/`. They belong to others, so they are not in this repository.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Reports = list[dict[str, Any]]
Check = tuple[str, bool]

# For each file: how many calls it holds, and the least share of them that must be checked.
CASES = {
    "kernel_details_qwen3_train.csv": (293, 0.65),
    "kernel_details_moe_decode.csv": (27, 0.5),
    "kernel_details_gpt_train_2023.csv": (140, 0.4),
    "kernel_details_cnn_train.csv": (24, 0.7),
    "op_summary_2026.csv": (20, 1),
    "op_summary_aicpu.csv": (4, 1),
    "op_summary_llm_damaged.csv": (21, 0.25),
    "msprobe_pytorch_dump.json": (58, 0.3),
    "msprobe_mindspore_dump.json": (8, 0.6),
    "msopst_add_fuzz.json": (1, 1),
    "msopst_adds_dynamic.json": (1, 0),
    "msopst_conv2d_template.json": (1, 0),
    "msopst_matmul_custom.json": (1, 0),
    "msopst_pooling.json": (1, 0),
    "atk_cat.json": (5, 1),
    "atk_group_norm_swish.json": (20, 1),
    "atk_group_norm_swish_grad.json": (20, 1),
    "atk_quant_matmul_v4.json": (5, 1),
    "atk_rms_norm.json": (8, 1),
    "ttk_aclnn_quant_matmul.csv": (8, 1),
    "ttk_e2e_quant_matmul.csv": (8, 1),
    "ttk_kernel_add_rms_norm_quant.csv": (12, 1),
    "ttk_kernel_concat_d.csv": (5, 1),
    "ttk_kernel_elewise.csv": (3, 0),
    "ttk_kernel_mat_mul_v3.csv": (20, 1),
}
WITHOUT_CALLS = "kernel_details_level0.csv"
# A row that lacks a cell.
BROKEN_ROWS = {"op_summary_llm_damaged.csv": [17]}
# Cases that declare an output of another shape than their inputs give, which TTK puts right.
WRONG_OUTPUTS = {"ttk_kernel_mat_mul_v3.csv": [10, 15]}

NO_SPEC = "(no spec)"
"""Stands for the argument where the call is at fault, and no spec can say how."""

# For each report on a log: the operator, the argument blamed if the call is at fault, and what it must mention.
LOGS = {
    "torch_matmul.log": [("MatMulV3", "x2", ["3584", "4096"])],
    "vllm_workers.log": [("FusedInferAttentionScore", "actual_seq_lengths", ["12", "9"])],
    "torch_async.log": [("GroupedMatmul", "weight", ["4096", "3072"])],
    "ray_no_kernel.log": [("AddRmsNormQuant", "scales1", ["float16", "float32"])],
    "server_json_reply.log": [("RmsNorm", "gamma", ["4096", "5120"])],
    "mindspore_cat.log": [("ConcatD", "x", ["32", "8"])],
    "plog_tiling_context.log": [
        ("MatMulV3", None, []),
        ("FlashAttentionScore", "atten_mask", ["2, 4, 512, 512", "16"]),
    ],
    "plog_aclnn_params.log": [("WeightQuantBatchMatmulV2", "bias", ["float32"])],
    "no_verdict.log": [("SwiGlu", None, ["installation"]), ("MoeDistributeDispatchV2", NO_SPEC, ["HCCL_BUFFSIZE"])],
}


def batch(path: Path) -> tuple[int, Reports]:
    # Upstream keeps its TTK cases in a folder whose name says that they are for this chip.
    chip = ["--soc", "ascend950"] if path.name.startswith("ttk_") else []
    command = [sys.executable, "-m", "opcheck", "batch", str(path), "--format", "json", *chip]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def check_cases(path: Path) -> Iterator[Check]:
    status, reports = batch(path)
    if path.name == WITHOUT_CALLS:
        yield f"it is refused (status {status})", status == 2
        return
    (count, share), broken = CASES[path.name], BROKEN_ROWS.get(path.name, [])
    wrong = [report["line"] for report in reports if not report["ok"]]
    checked = sum(report["coverage"] != "none" for report in reports)
    yield f"it holds {count} calls (found {len(reports)})", len(reports) == count
    yield f"lines {broken} alone have errors (found {wrong})", wrong == broken and status == bool(broken)
    if lines := WRONG_OUTPUTS.get(path.name):
        warned = [each["line"] for each in reports if any(fault["rule"] == "output" for fault in each["diagnostics"])]
        yield f"lines {lines} alone have a wrong output (found {warned})", warned == lines
    if share:
        yield f"{share:.0%} of its calls are checked (found {checked} of {count})", checked >= share * count


def check_log(path: Path) -> Iterator[Check]:
    status, reports = batch(path)
    expected, found = LOGS[path.name], [report["op"] for report in reports]
    yield f"its operators are named, once each (found {found})", found == [op for op, _, _ in expected]
    yield f"its status is right (found {status})", status == any(blamed for _, blamed, _ in expected)
    for (op, blamed, words), report in zip(expected, reports, strict=False):
        errors = [each for each in report["diagnostics"] if each["severity"] == "error"]
        is_explained = any(blamed in each["args"] and each["hint"] and each["rule"] != "refused" for each in errors)
        is_explained |= blamed == NO_SPEC and len(errors) == 1
        yield f"{op} blames {blamed}, under a rule and with a hint", is_explained if blamed else not errors
        text = " ".join(f"{each['message']} {each['hint']}" for each in report["diagnostics"])
        if words:
            yield f"{op}'s report mentions {words}", all(word in text for word in words)


def main() -> None:
    folder = Path(sys.argv[1])
    files = [(folder / "cases" / name, check_cases) for name in (*CASES, WITHOUT_CALLS)]
    files += [(folder / "logs" / name, check_log) for name in LOGS]
    if missing := [str(path) for path, _ in files if not path.is_file()]:
        sys.exit(f"missing: {', '.join(missing)}")
    results = [(path.name, claim, holds) for path, check in files for claim, holds in check(path)]
    failed = [f"FAIL {name}: {claim}" for name, claim, holds in results if not holds]
    print(*failed, f"{len(results) - len(failed)} passed, {len(failed)} failed", sep="\n")
    sys.exit(bool(failed))


main()
