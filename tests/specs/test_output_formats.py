"""An output's storage format reaches the report, and the next call."""

import pickle

import opcheck


def test_a_cast_weight_is_nz_in_the_next_call():
    weight = opcheck.infer("npu_format_cast", "i32[32,64]", 29, soc="ascend910b").outputs["dst"]
    packed = opcheck.infer("npu_convert_weight_to_int4pack", weight, soc="ascend910b").outputs["y"]
    assert str(pickle.loads(pickle.dumps(packed))) == "int32[32,8]@NZ"
    assert tuple(packed) == ("int32", (32, 8))


def test_json_names_a_format_only_if_it_is_not_nd(infer):
    tiled = infer("npu_format_cast self=f16[32,64] acl_format=29")["outputs"]["dst"]
    assert tiled == {"dtype": "float16", "shape": [32, 64], "format": "NZ"}
    assert "format" not in infer("npu_format_cast self=f16[32,64]@NZ acl_format=2")["outputs"]["dst"]
    assert opcheck.infer("TransData", src=tiled, dst_format="NZ").outputs["dst"].format == "NZ"
