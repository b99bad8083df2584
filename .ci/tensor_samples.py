"""Checks that each sample tensor file gives its stated values: tensor_samples.py FOLDER."""

import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from opcheck.tensors.arrays import dtype_of, unpack_int4, widen
from opcheck.tensors.read import open_tensor, split_spelling

V = np.array([[0, 1, -2], [0.5, 3.5, -96]])
Q = np.array([[-8, -7, -1, 0, 1, 2, 6, 7], [3, -3, 4, -4, 5, -5, 0, -2]])
SAMPLES = {
    "float16.bin:2x3:f16": ("float16", V),
    "bfloat16.bin:2x3:bf16": ("bfloat16", V),
    "bfloat16_ml_dtypes.npy": ("bfloat16", V),
    "bfloat16_bits.npy:bfloat16": ("bfloat16", V),
    "float8_e4m3fn_ml_dtypes.npy:float8_e4m3fn": ("float8_e4m3fn", V),
    "float8_e5m2_ml_dtypes.npy": ("float8_e5m2", V),
    "big_endian_fortran_v2.npy": ("float32", V),
    "int4_packed.bin:2x8:int4": ("int4", Q),
    "int4_in_int32.npy": ("int32", Q),
    "int4_in_int32.npy:int4": ("int4", Q),
    "int4_ml_dtypes.npy:int4": ("int4", Q),
    "inputs.npz:x": ("float16", V),
    "inputs.npz:scale": ("float32", np.array(0.5)),
    "inputs.npz:empty": ("int32", np.empty((0, 3))),
    "inputs.safetensors:x": ("bfloat16", V),
    "inputs.safetensors:x8": ("float8_e4m3fn", V),
    "inputs.safetensors:mask": ("bool", V > 0),
    "NPU.npu_rms_norm.0.forward.input.0.pt": ("bfloat16", V),
    "strided_view.pt": ("float32", V),
}


def gives_stated_values(folder: Path, spelling: str) -> bool:
    dtype, values = SAMPLES[spelling]
    file = open_tensor(folder / spelling)
    array = file.load()
    found = unpack_int4(array) if spelling == "int4_in_int32.npy" else widen(array)
    return (
        file.type.dtype == dtype_of(array) == dtype and file.type.shape == array.shape and np.array_equal(found, values)
    )


def main(folder: Path) -> int:
    readable = [spelling for spelling in SAMPLES if find_spec("torch") or not spelling.endswith(".pt")]
    wrong = [spelling for spelling in readable if not gives_stated_values(folder, spelling)]
    unknown = set(folder.iterdir()) - {split_spelling(folder / spelling)[0] for spelling in SAMPLES}
    for spelling in wrong:
        print(f"  {spelling}: not the stated values")
    for path in sorted(unknown):
        print(f"  {path.name}: no values are stated for it")
    skipped = f" ({len(SAMPLES) - len(readable)} more need PyTorch)" if len(readable) < len(SAMPLES) else ""
    print(f"tensor samples: {len(readable) - len(wrong)} of {len(readable)}{skipped}")
    return 1 if wrong or unknown else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
