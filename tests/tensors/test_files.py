import os
from pathlib import Path

import numpy as np
import pytest

from opcheck.model.errors import InputError
from opcheck.tensors.arrays import dtype_of, round_to, widen
from opcheck.tensors.read import open_collection, open_tensor, split_spelling
from opcheck.tensors.write import write_tensors

X = np.arange(-7, 8, dtype=np.float32).reshape(3, 5)
HERE = Path()
ODD_NAME = "a b.0.npy" if os.name == "nt" else "a:b.0.npy"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("file_format", ["npy", "bin", "safetensors"])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "int4", "int64", "bool"])
def test_what_is_written_reads_back(file_format, dtype):
    arrays = {
        "key.0": round_to(X, dtype),
        "turned": round_to(X, dtype).T,
        "scalar": round_to(3.0, dtype),
        "empty": round_to(X[:0], dtype),
    }
    write_tensors(HERE, arrays, file_format)
    files = open_collection(HERE)
    assert files.keys() == arrays.keys()
    for name, array in arrays.items():
        loaded = files[name].load()
        assert (dtype_of(loaded), files[name].type.shape) == (dtype, array.shape)
        assert np.array_equal(widen(loaded), widen(array))


@pytest.mark.parametrize(
    ("stored", "suffix", "dtype"),
    [
        (np.asfortranarray(X.astype(">f4")), "", "float32"),
        (X, ":bf16@NZ", "bfloat16"),
        (round_to(X, "bfloat16"), "", "bfloat16"),
        (round_to(X, "bfloat16").view(np.int16), ":bfloat16", "bfloat16"),
        (round_to(X, "float8_e5m2"), "", "float8_e5m2"),
        (round_to(X, "int4"), ":int4", "int4"),
    ],
)
@pytest.mark.parametrize("spelling", [ODD_NAME, "in.npz:x", "in.npz"])
def test_each_way_of_saving_gives_the_values(stored, suffix, dtype, spelling):
    np.save(ODD_NAME, stored)
    np.savez_compressed("in.npz", x=stored)
    file = open_tensor(spelling + suffix)
    assert (file.type.dtype, file.type.format) == (dtype, "NZ" if "@" in suffix else "ND")
    assert np.array_equal(widen(file.load()), X)
    assert np.array_equal(widen(np.concatenate(list(file.blocks(8)))), X.ravel())


def test_windows_drive_is_part_of_the_path():
    assert split_spelling(r"C:\dump\x.bin:2x3:f16") == (Path(r"C:\dump\x.bin"), ":2x3:f16")


@pytest.mark.parametrize(
    ("spelling", "words"),
    [
        ("gone.npy", "no such file"),
        ("empty.npy", "it is empty"),
        ("cut.npy", "claims 60 bytes"),
        ("cut.npz", "cut short"),
        ("cut.safetensors", "cut short"),
        ("objects.npy", "pickled"),
        ("x.bin", "needs a shape and a dtype"),
        ("x.bin:f16[3,5]", r"float32\[3,5\].*float16\[6,5\].* would fit"),
        ("two.npz", "name one"),
        ("two.npz:gama", "did you mean gamma"),
        ("x.npy:uint8", "no uint8 value"),
        ("x.npy:5x3:f32", r"has shape \[3,5\]"),
    ],
)
def test_bad_file_is_refused_with_its_cause(spelling, words):
    np.save("x.npy", X)
    np.save("objects.npy", np.array([{}]))
    np.savez("two.npz", x=X, gamma=X)
    X.tofile("x.bin")
    write_tensors(HERE, {"x": X}, "safetensors")
    Path("empty.npy").touch()
    for whole in map(Path, ("x.npy", "two.npz", "x.safetensors")):
        whole.with_stem("cut").write_bytes(whole.read_bytes()[:-9])
    with pytest.raises(InputError, match=words):
        open_tensor(spelling).load()


def test_manifest_is_merged_and_ignored_where_values_do_not_fit():
    for name in "xy":
        write_tensors(HERE, {name: round_to(X, "bfloat16")})
    np.save("y.npy", X + np.float32(0.001))
    assert {name: file.type.dtype for name, file in open_collection(HERE).items()} == {"x": "bfloat16", "y": "float32"}


def test_newer_manifest_is_refused():
    np.save("x.npy", X)
    Path("dtypes.json").write_text('{"version": 2}', encoding="utf-8-sig")
    with pytest.raises(InputError, match="upgrade opcheck"):
        open_tensor("x.npy")


def test_failed_write_leaves_nothing():
    with pytest.raises(InputError, match="not a tensor"):
        write_tensors(Path("new/out"), {"x": X, "y": np.array(["text"])})
    assert not list(HERE.iterdir())


def test_input_is_never_overwritten():
    np.save("x.npy", X)
    with pytest.raises(InputError, match="it is an input"):
        write_tensors(HERE, {"a": X, "x": X + 1}, protect=[Path("x.npy").absolute()])
    assert list(HERE.iterdir()) == [Path("x.npy")]
    assert np.array_equal(np.load("x.npy"), X)
