import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcheck.cann.boxes import compress, find_uncovered

DEF = """
class ScaleRows : public OpDef {
public:
    explicit ScaleRows(const char* name) : OpDef(name) {
        this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT});
        this->Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_FLOAT});
        this->Input("index").DataTypeList({ge::DT_INT32, ge::DT_INT64});
        this->Output("y").Follow("x");
        this->Attr("eps").AttrType(OPTIONAL).Float(1e-6f);
        this->Attr("mode").AttrType(OPTIONAL).String("no");
        this->AICore().AddConfig("ascend910b");
        OpAICoreConfig small;
        small.Input("x").DataType({ge::DT_FLOAT16});
        small.Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT16});
        this->AICore().AddConfig("ascend310p", small).AddConfig("kirinx90", small);
    }
};
OP_ADD(ScaleRows);
"""
SPEC = """\
opcheck: 2
name: ScaleRows
upstream: scale_rows_def.cpp
coverage: signature  # remove this line once the shapes and rules are written
socs: [ascend910b, ascend310p]  # also registered for kirinx90

dtypes:
  - {T: float16, TBias: float16}
  - {T: [bfloat16, float32], TBias: float32, socs: [ascend910b]}

inputs:
  x:     {dtype: T}
  bias:  {dtype: TBias, optional: true}
  index: {dtype: [int32, int64]}

attrs:
  eps:  {type: float, default: 1.0e-06}
  mode: {type: string, default: "no"}

outputs:
  y: {dtype: T}
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "src").mkdir()
    (file := tmp_path / "src" / "scale_rows_def.cpp").write_text(DEF)
    return file


@pytest.fixture
def specs(cli, source, tmp_path):
    assert cli("import", source, "--out", tmp_path / "specs").status == 0
    return tmp_path / "specs"


def test_the_spec_is_tidy_and_lints_clean(cli, source, specs):
    assert (specs / "scale_rows.yaml").read_text() == SPEC == cli("import", source).out
    assert cli("lint", specs, "--strict", "--against", source).status == 0


@pytest.mark.parametrize(
    ("soc", "x", "bias", "status"),
    [("A2", "bf16", "f32", 0), ("A2", "bf16", "f16", 1), ("310p", "bf16", "f32", 1), ("A3", "f16", "f16", 1)],
)
def test_the_spec_works_in_infer(cli, specs, soc, x, bias, status):
    call = [f"x=4:{x}", f"bias=4:{bias}", "index=4:i64", "--soc", soc]
    result = cli("infer", "ScaleRows", *call, "--specs", specs, "--format", "json")
    assert (result.status, json.loads(result.out)["coverage"]) == (status, "signature")


def test_an_output_dtype_that_the_inputs_leave_open_is_not_guessed(cli, source, tmp_path):
    source.write_text(DEF.replace('Follow("x")', "DataTypeList({ge::DT_INT8, ge::DT_INT4})"))
    cli("import", source, "--out", tmp_path / "specs")
    result = cli("infer", "ScaleRows", "x=4:f16", "index=4:i64", "--specs", tmp_path / "specs", "--format", "json")
    assert json.loads(result.out)["outputs"]["y"]["dtype"] is None


def test_an_existing_spec_is_kept_unless_forced(cli, source, specs):
    (file := specs / "scale_rows.yaml").write_text("edited")
    refused = cli("import", source, "--out", specs)
    assert (refused.status, "--force" in refused.err, file.read_text()) == (2, True, "edited")
    assert (cli("import", source, "--out", specs, "--force").status, file.read_text()) == (0, SPEC)


def test_the_def_wins_over_the_prototype(cli, source):
    (source.parent / "a_proto.h").write_text('REG_OP(ScaleRows).INPUT(q, "T").OP_END_FACTORY_REG(ScaleRows)')
    assert cli("import", source.parent).out == SPEC
    assert len(cli("import", source.parent, "--format", "json").out.splitlines()) == 2


def test_unread_source_is_reported_and_marked_in_the_spec(cli, source):
    source.write_text(DEF.replace("OpAICoreConfig small;", "OpAICoreConfig small; for (;;) {}"))
    result = cli("import", source)
    assert (result.status, result.err) == (1, f"{source}:12: unread: a loop is not read\n")
    assert "line 12 of the registration was not imported" in result.out


def test_a_path_with_no_registration_is_an_error(cli, tmp_path):
    result = cli("import", tmp_path)
    assert (result.status, "no registration" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "rule", "words", "key"),
    [
        ('this->Output("y")', 'this->Output("z"); this->Output("y")', "drift-argument", "has the output z", "z"),
        ('this->Attr("eps").AttrType(OPTIONAL).Float(1e-6f);', "", "drift-argument", "no attribute eps", "eps"),
        ('this->Input("x")', 'this->Input("index"); this->Input("x")', "drift-argument", "index has moved", "index"),
        ('"index")', '"index").ParamType(OPTIONAL)', "drift-argument", "required here", "index"),
        ('String("no")', "Int(1)", "drift-argument", "string here, but int", "mode"),
        ("1e-6f", "1e-5f", "drift-default", "defaults to 1e-05 in the C++", "eps"),
        ("kirinx90", "ascend910_95", "drift-socs", "ascend950", "socs"),
        ("ge::DT_INT64", "ge::DT_INT64, ge::DT_INT8", "drift-dtypes", "the C++ allows", "dtypes"),
        ("ge::DT_INT32, ", "", "drift-dtypes", "index=int32", "dtypes"),
        ("ge::DT_FLOAT, ge::DT_FLOAT}", "ge::DT_BF16, ge::DT_FLOAT}", "drift-dtypes", "on ascend910b", "dtypes"),
    ],
)
def test_drift_is_found_unless_it_is_explained(cli, source, specs, old, new, rule, words, key):
    source.write_text(DEF.replace(old, new))
    found = json.loads(cli("lint", specs, "--against", source.parent, "--format", "json").out)["diagnostics"]
    assert {each["rule"] for each in found} == {rule}
    assert words in found[0]["message"]
    (specs / "scale_rows.yaml").write_text(f"{SPEC}drift: {{{key}: on purpose}}\n")
    assert cli("lint", specs, "--against", source.parent, "--strict").status == 0


def test_unequal_lists_are_an_error_in_the_cpp(cli, source, specs):
    source.write_text(DEF.replace("ge::DT_FLOAT, ge::DT_FLOAT}", "ge::DT_FLOAT}"))
    (found,) = json.loads(cli("lint", specs, "--against", source, "--format", "json").out)["diagnostics"]
    assert (found["rule"], found["severity"], found["file"]) == ("cpp-unequal-lists", "error", source.as_posix())


def test_unequal_lists_hide_only_the_drift_of_dtypes(cli, source, specs):
    source.write_text(DEF.replace("ge::DT_FLOAT, ge::DT_FLOAT}", "ge::DT_FLOAT}").replace("1e-6f", "1e-5f"))
    found = json.loads(cli("lint", specs, "--against", source, "--format", "json").out)["diagnostics"]
    assert {each["rule"] for each in found} == {"cpp-unequal-lists", "drift-default"}


BOXES = st.lists(st.tuples(*[st.frozensets(st.sampled_from("abc"), min_size=1)] * 3), max_size=8)


def combinations(boxes):
    return {combination for box in boxes for combination in itertools.product(*box)}


@given(BOXES)
def test_compression_keeps_the_combinations(boxes):
    assert combinations(compress(boxes)) == combinations(boxes)


@given(BOXES.filter(bool))
def test_an_uncovered_combination_is_found_exactly_when_there_is_one(boxes):
    assert find_uncovered(boxes[0], boxes[1:]) in (combinations(boxes[:1]) - combinations(boxes[1:]) or {None})


def test_a_folders_sources_may_have_extensions_in_capitals(cli, tmp_path):
    (tmp_path / "PROTO.H").write_text("REG_OP(Mine).INPUT(x, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(Mine)")
    assert "name: Mine" in cli("import", tmp_path).out
