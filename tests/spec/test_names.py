"""Which spellings find a spec, and what is said of those that find none."""

import os
import time

import pytest

import opcheck
from opcheck.spec import watch
from opcheck.spec.catalogue import Catalogue
from tests.toy import write_spec

CATALOGUE = Catalogue()


@pytest.mark.parametrize(
    ("name", "op", "api"),
    [
        *((name, "RmsNorm", None) for name in ("RmsNorm", "rms_norm", "RMSNORM")),
        *(
            (f"{where}npu_rms_norm", "RmsNorm", "npu_rms_norm")
            for where in ("", "torch_npu.", "torch.ops.npu.", "npu::")
        ),
        ("torch.ops.npu.npu_rms_norm.default", "RmsNorm", "npu_rms_norm"),
        ("aclnnRmsNormGetWorkspaceSize", "RmsNorm", "aclnnRmsNorm"),
        ("aclnnMatMulV3", "MatMulV3", None),
        *((name, "MatMulV3", "torch.mm") for name in ("mm", "torch.mm", "aten::mm", "torch.ops.aten.mm.default")),
        *((name, "MatMulV3", "torch.linear") for name in ("F.linear", "torch.nn.functional.linear")),
        ("torch.ops.npu.npu_slice.out", "Slice", "npu_slice.out"),
        ("torch.ops._C_ascend.moe_gating_top_k", "VllmMoeGatingTopK", "torch.ops._C_ascend.moe_gating_top_k"),
        ("mindspore.ops.flash_attention_score", "FlashAttentionScore", "mindspore"),
    ],
)
def test_a_name_finds_its_operator_and_its_api(name, op, api):
    spec = CATALOGUE.find(name)
    assert (spec.name, getattr(spec.find_api(name), "name", None)) == (op, api)


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("torch.ops.custom.npu_dequant_swiglu_quant", "it is not torch_npu's npu_dequant_swiglu_quant"),
        ("torch.ops.custom.npu_moe_gating_top_k", "it is not torch_npu's"),
        ("nonsense.npu_rms_norm", "it is not torch_npu's"),
        ("torch.ops.custom.moe_gating_top_k", "no spec describes it"),
        ("torch.sparse.mm", "no spec describes it"),
        ("torch.tanh", "no spec describes it"),
        ("npu_dtype_cast_", "npu_dtype_cast_ is a torch_npu function with no spec yet"),
        ("_npu_silent_check", "is a torch_npu function with no spec yet"),
        ("torch_npu.npu_anchor_response_flags", "is a torch_npu function with no spec yet"),
        ("aclnnSlice", "aclnnSlice is an aclnn function with no spec yet"),
        ("npu_rms_nrom", "did you mean npu_rms_norm?"),
        ("npu_anchor_respnse_flags", "did you mean npu_anchor_response_flags? That has no spec yet"),
    ],
)
def test_a_name_with_no_spec_is_said_to_be_what_it_is(name, says):
    with pytest.raises(opcheck.InputError) as refusal:
        CATALOGUE.find(name)
    assert says in str(refusal.value)


def test_a_users_function_may_lie_in_any_namespace_but_never_stands_for_torch_npus(tmp_path):
    write_spec(tmp_path, "aliases: [npu_toy, npu_rms_norm]\napis: {torch.ops.mine.npu_swiglu: {}}")
    found = Catalogue([tmp_path]).get
    names = ["torch.ops.any.npu_toy", "torch_npu.npu_rms_norm", "mine::npu_swiglu", "npu_swiglu", "any.npu_rms_norm"]
    assert [getattr(found(name), "name", None) for name in names] == ["Toy", "Toy", "Toy", "SwiGlu", None]


def test_two_specs_share_a_function_only_if_both_say_where_it_leads(tmp_path):
    for name in ("One", "Two"):
        write_spec(tmp_path, "apis: {npu_toy: {}, npu_both: {runs: One}}", name)
    catalogue = Catalogue([tmp_path])
    assert [spec.name for spec in catalogue.all_for("npu_both")] == ["One", "Two"]
    with pytest.raises(opcheck.InputError, match="more than one spec"):
        catalogue.find("npu_toy")


def age(*files):
    """As if they had been saved a while ago, so that nothing but their next change makes opcheck look again."""
    for file in files:
        os.utime(file, (time.time() - 60,) * 2)


def test_python_keeps_a_users_specs_until_they_change(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(watch, "Catalogue", lambda roots: opened.append(1) or Catalogue(roots))
    part = tmp_path / "_limit.yaml"
    part.write_text("rules: {small: {require: n < 5}}")
    age(write_spec(tmp_path, "include: [_limit.yaml]\nattrs: {n: {type: int}}"), part, tmp_path)
    assert [opcheck.infer("Toy", n=n, specs=tmp_path).ok for n in (4, 5, 6)] == [True, False, False]
    assert len(opened) == 1
    part.write_text("rules: {small: {require: n < 7}}")
    assert opcheck.infer("Toy", n=6, specs=tmp_path).ok


def test_python_sees_a_new_spec_that_takes_a_built_in_ones_place(tmp_path):
    age(write_spec(tmp_path, "attrs: {n: {type: int}}"), tmp_path)
    assert not opcheck.infer("RmsNorm", specs=tmp_path).ok
    write_spec(tmp_path, "", "RmsNorm")
    assert opcheck.infer("RmsNorm", specs=tmp_path).ok
