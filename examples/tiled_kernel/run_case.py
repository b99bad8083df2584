"""Stands for a compiled test program: `run_case.py CASE OUT` reads raw inputs and writes raw outputs."""

import json
import sys
from pathlib import Path

import numpy as np
from kernel import mended_rms_norm

case, out = map(Path, sys.argv[1:])
attrs = json.loads((case / "call.json").read_text()).get("attrs", {})
records = json.loads((case / "inputs/dtypes.json").read_text())["tensors"]
x, gamma = (
    np.fromfile(case / "inputs" / name, records[name]["dtype"]).reshape(records[name]["shape"])
    for name in ("x.bin", "gamma.bin")
)
y, rstd = mended_rms_norm(x, gamma, attrs.get("epsilon", 1e-6))
y.tofile(out / "y.bin")
rstd.tofile(out / "rstd.bin")
