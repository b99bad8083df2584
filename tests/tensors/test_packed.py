"""float4 in archives, two values a byte."""

import json

import numpy as np
import pytest

from opcheck.model.errors import InputError
from opcheck.tensors.formats import read_metadata
from opcheck.tensors.read import open_tensor

BYTES = bytes([0x21, 0xF7, 0x80, 0x54])
VALUES = [[0.5, 1, 6, -6], [0, 0, 2, 3]]


def safetensors(folder, shape, data=BYTES):
    entries = {
        "__metadata__": {"dim": "0"},
        "before": {"dtype": "U8", "shape": [3], "data_offsets": [0, 3]},
        "w": {"dtype": "F4", "shape": shape, "data_offsets": [3, 3 + len(data)]},
    }
    header = json.dumps(entries).encode()
    (path := folder / "m.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + bytes(3) + data)
    return f"{path}:w"


def test_safetensors_gives_the_logical_shape(tmp_path):
    file = open_tensor(safetensors(tmp_path, [2, 4]))
    assert (str(file.type), read_metadata(file.path)) == ("float4_e2m1[2,4]", {"dim": "0"})
    assert file.load().astype(np.float32).tolist() == VALUES
    assert [block.astype(np.float32).tolist() for block in file.blocks(4)] == VALUES
    assert file.holding("float16").load().tolist() == VALUES


@pytest.mark.parametrize(("shape", "words"), [([2, 6], "cut short"), ([3], "odd number")])
def test_values_that_the_bytes_do_not_hold_are_refused(tmp_path, shape, words):
    with pytest.raises(InputError, match=words):
        open_tensor(safetensors(tmp_path, shape))


def test_pytorch_counts_bytes(tmp_path):
    torch = pytest.importorskip("torch", "2.8")
    packed = torch.tensor(list(BYTES), dtype=torch.uint8).reshape(2, 2).view(torch.float4_e2m1fn_x2)
    torch.save({"w": packed}, tmp_path / "m.pt")
    assert open_tensor(f"{tmp_path}/m.pt:w").load().astype(np.float32).tolist() == VALUES
