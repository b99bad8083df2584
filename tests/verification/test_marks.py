"""What a reference says about judging reaches every way of comparing; and gen's data shows faults."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

import opcheck
from opcheck.tensors.arrays import pack_int4, unpack_int4, widen

ROUTING = {"x": "f16[4,32]", "expert_idx": "i32[4,2]", "expert_num": 8, "active_expert_range": [0, 2]}
ROUTING |= {"expert_tokens_num_flag": True, "expert_tokens_num_type": 1}


def garbage_in_last_rows(outputs, name):
    outputs[name][-1] = np.nan


def ties_swapped(outputs, name):
    outputs[name][:, [0, 1]] = outputs[name][:, [1, 0]]


def one_off_by_one(outputs, name):
    outputs[name].flat[0] ^= 1


def one_nibble_off_by_one(outputs, name):
    codes = widen(unpack_int4(outputs[name]))
    codes[0, 7] ^= 1
    outputs[name] = pack_int4(codes)


def all_rounded_up(outputs, name):
    outputs[name][:, ::2] |= 1


def first_row_wrong(outputs, name):
    outputs[name][0] = np.roll(outputs[name][0], 1)


def dropped(outputs, name):
    del outputs[name]


TIED = np.float16([[3, 3, 1, 0, 2, -1, -2, -3]])
GROUPS = {"x": "f16[8,32]", "weight": "f16[2,32,16]", "group_list": [2, 6], "group_type": 0, "split_item": 3}


@pytest.mark.parametrize(
    ("op", "call", "name", "change", "passes"),
    [
        ("MoeInitRoutingV3", ROUTING, "expanded_x", garbage_in_last_rows, True),
        ("GroupedMatmul", GROUPS, "y.0", garbage_in_last_rows, True),
        ("GroupedMatmul", GROUPS, "y.0", first_row_wrong, False),
        ("MoeGatingTopK", {"x": "f16[4,16]", "k": 2}, "out", dropped, True),
        ("MoeGatingTopK", {"x": "f16[4,16]", "k": 2, "out_flag": True}, "out", dropped, False),
        ("MoeGatingTopKSoftmax", {"x": TIED, "k": 3}, "expert_idx", ties_swapped, True),
        ("MoeGatingTopKSoftmax", {"x": "bf16[4,16]", "k": 3}, "expert_idx", ties_swapped, False),
        ("DynamicQuant", {"x": "f16[16,64]"}, "y", one_off_by_one, True),
        ("DynamicQuant", {"x": "f16[16,64]"}, "y", all_rounded_up, False),
        ("npu_dynamic_quant", {"x": "f16[16,64]", "dst_type": "torch.quint4x2"}, "y", one_nibble_off_by_one, True),
    ],
)
def test_every_way_of_comparing_agrees(cli, op, call, name, change, passes):
    case = opcheck.gen(op, **call, soc="A2", out="case")
    outputs = {path.stem: np.load(path) for path in Path("case/expected").glob("*.npy")}
    change(outputs, name)
    Path("kernel").mkdir()
    for key, array in outputs.items():
        np.save(f"kernel/{key}.npy", array)
    assert cli("compare", "kernel", "case/expected").status == (not passes)
    assert cli("exec", "case", "--compare", "kernel").status == (not passes)
    copy = "import shutil, sys; shutil.copytree('kernel', sys.argv[1], dirs_exist_ok=True)"
    assert cli("verify", "case", "--command", f'"{sys.executable}" -c "{copy}" {{out}} {{case}}').status == (not passes)
    try:
        opcheck.assert_close(outputs, case.expected)
    except AssertionError:
        assert not passes
    else:
        assert passes


def test_a_case_whose_marks_are_lost_is_refused(cli):
    opcheck.gen("GroupedMatmul", **GROUPS, soc="A2", out="case")
    Path("case/expected/y.0.npy.marks").unlink()
    assert "y.0.npy.marks" in cli("compare", "case/expected", "case/expected").err


@pytest.mark.parametrize("standard", ["scaled", "mixed"])
def test_zeros_fail_by_default_and_ttk_says_when_they_would_pass(cli, standard):
    opcheck.gen("SoftmaxV2", x="bf16[8,4096]", ranges={"x": (-1, 1)}, out="case")
    np.save("zeros.npy", np.zeros((8, 4096), "f"))
    result = cli("compare", "zeros.npy", "case/expected/y.npy", *(["--standard", standard] * (standard == "mixed")))
    assert result.status == (standard == "scaled")
    assert ("zeros would pass" in result.out) == (standard == "mixed")


def test_data_shows_a_wrong_epsilon_and_has_rows_of_many_sizes(cli):
    case = opcheck.gen("RmsNorm", x="f16[64,4096]", gamma="f16[4096]", out="case")
    assert cli("exec", "case", "epsilon=1e-5", "--compare", "case/expected").status == 1
    assert case.expected["rstd"].max() > 1000 * case.expected["rstd"].min()
    assert len(set(opcheck.gen("DynamicQuant", x="bf16[64,4096]").expected["scale"])) > 48


def test_a_case_keeps_its_attributes(cli):
    opcheck.gen("RmsNorm", x="f16[4,32]", gamma="f16[32]", epsilon=0.1, out="case")
    assert cli("exec", "case", "--compare", "case/expected").status == 0


@pytest.mark.parametrize(
    ("change", "said"), [('"version": 9', "upgrade opcheck"), ('"op": "Add", "version": 1', "twice")]
)
def test_a_cases_call_is_read_as_any_call_file(cli, change, said):
    opcheck.gen("RmsNorm", x="f16[4,32]", gamma="f16[32]", out="case")
    Path("case/call.json").write_text(Path("case/call.json").read_text().replace('"version": 1', change))
    assert said in " ".join(cli("exec", "case").err.split())


def test_a_stale_record_is_remarked_on(cli):
    opcheck.gen("SoftmaxV2", x="bf16[4,32]", out="case")
    np.save("case/inputs/x.npy", np.full((4, 32), 1.001, "f"))
    assert "dtypes.json says bfloat16" in " ".join(cli("exec", "case").out.split())


def test_nz_is_written_and_read_as_tiles(cli):
    call = {"x1": "i8[8,40]", "x2": "i8[40,70]@NZ", "scale": "f32[70]", "dtype": "bf16"}
    weight = opcheck.gen("QuantBatchMatmulV3", **call, soc="A2", out="case", out_format="bin").inputs["x2"]
    tiles = np.fromfile("case/inputs/x2.bin", np.int8).reshape(3, 3, 16, 32)
    for row, column in np.ndindex(weight.shape):
        assert tiles[column // 32, row // 16, row % 16, column % 32] == weight[row, column]
    assert np.count_nonzero(tiles) == np.count_nonzero(weight)
    assert cli("exec", "case", "--compare", "case/expected").status == 0
    tiles.tofile("w.bin")
    np.save("w.npy", weight)
    assert cli("compare", "w.bin:40x70:i8@NZ", "w.npy").status == 0
    assert "as the tiles [3,4,16,32]" in " ".join(cli("compare", "w.bin:50x70:i8@NZ", "w.npy").err.split())


def test_a_bin_whose_record_names_no_format_holds_no_tiles(cli):
    weight = np.arange(32 * 64).astype(np.int8).reshape(32, 64)
    weight.tofile("w.bin")
    np.save("logical.npy", weight)
    Path("dtypes.json").write_text(
        json.dumps({"version": 1, "tensors": {"w.bin": {"dtype": "int8", "shape": [32, 64]}}})
    )
    assert cli("compare", "w.bin@NZ", "logical.npy").status == 0


def test_a_row_of_zeros_has_a_positive_zero_for_its_scale():
    assert not np.signbit(opcheck.execute("DynamicQuant", x=np.zeros((2, 8), np.float16))["scale"]).any()


def test_a_cast_out_of_range_is_doubted():
    with pytest.warns(UserWarning, match="uint8"):
        opcheck.execute("Cast", x=np.float16([-2, 300]), dst_type="uint8")


def test_a_goal_that_the_contract_forbids_is_not_missed(cli):
    assert "no multiple of 16" not in cli("sample", "InterleaveRope", "-n", 30, "--size", "small").err
