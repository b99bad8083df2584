"""A short tour: a right call, a wrong one, and a reference result at a real model's size. `make demo` runs it."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# The first block of Stable Diffusion 1.5's U-Net, for a 512 x 512 image: 320 channels in 32 groups, on 64 x 64.
SHAPE = (2, 320, 64, 64)
TENSORS = "dy=2x320x64x64:f16 x=2x320x64x64:f16 mean=2x32:f16 rstd=2x32:f16 beta=320:f16"


def step(title: str, command: str, folder: str, status: int = 0) -> None:
    print(f"\n# {title}\n$ opcheck {command}\n", flush=True)
    done = subprocess.run([sys.executable, "-m", "opcheck", *command.split()], cwd=folder, check=False)
    if done.returncode != status:
        sys.exit(f"expected status {status}, got {done.returncode}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        step("A right call", f"infer GroupNormSwishGrad {TENSORS} gamma=320:f16 num_groups=32 --soc A2", folder)
        step(
            "A wrong one", f"infer GroupNormSwishGrad {TENSORS} gamma=640:f32 num_groups=32 --soc A2", folder, status=1
        )

        rng = np.random.default_rng(0)
        for name, shape in (("x", SHAPE), ("gamma", SHAPE[1]), ("beta", SHAPE[1])):
            np.save(Path(folder, f"{name}.npy"), rng.standard_normal(shape).astype(np.float16))
        files = "x=x.npy gamma=gamma.npy beta=beta.npy"
        step("The reference result, from .npy files", f"exec GroupNormSwish {files} num_groups=32 --out golden", folder)
        y = np.load(Path(folder, "golden/y.npy"))
        print(f"\ngolden/y.npy holds {y.dtype}{list(y.shape)}, starting {y.ravel()[:4]}")


if __name__ == "__main__":
    main()
