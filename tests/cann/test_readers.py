import json
import random

import pytest

from opcheck.cann.faults import find_faults
from opcheck.cann.scan import read_registrations

X = 'this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});'


def opdef(body, above="", members=""):
    return (
        f"namespace ops {{ {above}\nclass Scale : public OpDef {{\npublic:\n"
        f"explicit Scale(const char* name) : OpDef(name) {{\n{body}\n}}\n{members}\n}};\nOP_ADD(Scale);\n}}\n"
    )


def prototype(links):
    return f"namespace ge {{\nREG_OP(Scale)\n{links}\n.OP_END_FACTORY_REG(Scale)\n}}\n"


@pytest.fixture
def read(tmp_path):
    def run(source, name="scale_def.cpp"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return read_registrations([tmp_path / name])

    return run


def test_record_holds_what_a_def_declares(read):
    (op,) = read(
        opdef("""
        this->Input("x").ParamType(DYNAMIC).DataType({ge::DT_BF16, DT_FLOAT}).FormatList({ge::FORMAT_FRACTAL_NZ});
        this->Input("axes").ParamType(OPTIONAL).ValueDepend(REQUIRED).DataTypeList({ge::DT_INT64}).AutoContiguous();
        this->Output("x").Follow("x", FollowType::DTYPE);
        this->Attr("eps").Float(0.5);
        this->AICore().SetTiling(optiling::Tiling).AddConfig("ascend910b").AddConfig("ascend910_95");""")
    )
    assert json.loads(json.dumps(op.to_json())) == {
        "file": "scale_def.cpp", "kind": "def", "op": "Scale", "line": 2,
        "inputs": [
            {"name": "x", "presence": "dynamic", "dtypes": ["bfloat16", "float32"], "formats": ["FRACTAL_NZ"],
             "format_set": True},
            {"name": "axes", "presence": "optional", "dtypes": ["int64"], "formats": [], "dtype_set": True,
             "value_depend": "required"},
        ],
        "outputs": [
            {"name": "x", "presence": "required", "dtypes": [], "formats": [],
             "follow": {"input": "x", "what": "dtype"}},
        ],
        "attrs": [{"name": "eps", "type": "float", "required": True, "default": None}],
        "socs": ["ascend910b", "ascend910_95"], "overrides": {}, "unread": [],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("above", "local", "members"),
    [
        ("static const std::vector<ge::DataType> L = {ge::DT_INT8, ge::DT_INT8};", "", ""),
        ("", "std::vector<ge::DataType> L(2, ge::DT_INT8);", ""),
        ("constexpr size_t N = 2;", "const std::vector<ge::DataType> L(N, ge::DT_INT8);", ""),
        ("const std::vector<int> A{1, 5};", "const auto L = std::vector<ge::DataType>(A.size(), ge::DT_INT8);", ""),
        ("", "", "const std::vector<ge::DataType> L = {ge::DT_INT8, ge::DT_INT8};"),
        ("\n#define L {ge::DT_INT8, \\\n ge::DT_INT8}\n", "", ""),
        ("const std::vector<ge::DataType> L = {ge::DT_BOOL};", "auto L = {ge::DT_INT8, ge::DT_INT8};", ""),
        ("\n#if 0\n#define L {}\n#else\n#define L {ge::DT_INT8, ge::DT_INT8}\n#endif\n", "", ""),
        ("namespace a { const auto L = {ge::DT_INT8, ge::DT_INT8}; }\nusing namespace a;", "", ""),
    ],
)
@pytest.mark.parametrize("use", ["L", "{L}"])
def test_named_lists_are_read(read, above, local, members, use):
    (op,) = read(opdef(f'{local} this->Input("x").DataType({use});', above, members))
    assert (op.base.inputs["x"].dtypes, op.unread) == (("int8", "int8"), [])


@pytest.mark.parametrize(
    ("call", "default"),
    [
        ("Int(1.9)", 1), ("Int(ge::DT_INT8)", 2), ("Int()", 0), ("Int(-7 / 2)", -3), ("Int(010)", 8),
        ("Int(0x1F)", 31), ("Int(int64_t(0))", 0), ("Int(static_cast<uint8_t>(257))", 1), ("Int(TRUNCATED)", 2),
        ("Int(std::numeric_limits<int32_t>::max())", 2**31 - 1), ("Float(1 / 2)", 0.0), ("Float(1.0f / 4)", 0.25),
        ("Float(-INFINITY)", "-inf"), ("Bool(1)", True), ('String("a" "//b")', "a//b"),
        ("ListInt(std::vector<int64_t>{3, 1})", [3, 1]), ("ListInt(std::vector<int64_t>(3, 1))", [1, 1, 1]),
        ("ListListInt({{1, 2}})", [[1, 2]]), ("ListFloat()", []),
    ],
)  # fmt: skip
def test_defaults_are_converted_as_cpp_would(read, call, default):
    (op,) = read(opdef(f'this->Attr("a").AttrType(OPTIONAL).{call};', "const int TRUNCATED = 2.5;"))
    found = op.to_json()["attrs"][0]["default"]
    assert (found, type(found), op.unread) == (default, type(default), [])


def test_a_config_is_copied_when_it_is_added(read):
    body = """OpAICoreConfig config = Small();
        this->AICore().AddConfig("ascend310p", config);
        config.Input("x").DataType({ge::DT_BOOL});
        auto& core = this->AICore();
        core.AddConfig("ascend950", config);"""
    member = 'OpAICoreConfig Small() const { OpAICoreConfig c; c.Input("x").DataType({ge::DT_INT8}); return c; }'
    (op,) = read(opdef(body, members=member))
    assert {soc: config.inputs["x"].dtypes for soc, config in op.configs.items()} == {
        "ascend310p": ("int8",),
        "ascend950": ("bool",),
    }


@pytest.mark.parametrize(("parameter", "inputs"), [("OpAICoreConfig& c", ["x"]), ("OpAICoreConfig c", [])])
def test_only_a_reference_lets_a_function_change_a_config(read, parameter, inputs):
    body = 'OpAICoreConfig config; Fill(config); this->AICore().AddConfig("ascend950", config);'
    (op,) = read(opdef(body, f'void Fill({parameter}) {{ c.Input("x"); }}'))
    assert (list(op.configs["ascend950"].inputs), op.unread) == (inputs, [])


@pytest.mark.parametrize(
    "statement",
    [
        'for (auto name : {"a", "b"}) { this->Input(name); }',
        'if (kFlag) this->Input("b");',
        'auto add = [this](const char* n) { this->Input(n); }; add("b");',
        'auto unused = [this] { return this->Input("b"); }();',
        'this->Input("b").DataType(FROM_A_HEADER);',
        'this->Input("b").DataType({ge::DT_FLOAT9});',
        'this->Input("b").Format({FORMAT_LIST});',
        'this->Input("b").Scalar().To("x");',
        'this->Attr("b").AttrType(OPTIONAL).Int(1 / 0);',
        'this->Attr("b").AttrType(OPTIONAL).Int(1 << 31);',
        'this->Attr("b");',
        'std::vector<ge::DataType> v = {ge::DT_INT8}; v.push_back(ge::DT_BOOL); this->Input("b").DataType(v);',
        "std::vector<ge::DataType> v(4000000000, ge::DT_INT8);",
        "ADD_MORE(this);",
        '#ifdef WIDE\nthis->Input("b");\n#endif',
        '#include "more.inc"',
        'this->Input("b") this->Input("c");',
    ],
)
def test_what_is_not_understood_is_reported_with_its_line(read, statement):
    (op,) = read(opdef(f"{X}\n{statement}"))
    assert {unread.line for unread in op.unread} == {6}
    assert op.base.inputs["x"].dtypes == ("float16", "float32")


@pytest.mark.parametrize(
    "source",
    [
        opdef("Again();", members="void Again() { Again(); Again(); }"),
        opdef(f'this->Attr("a").Int({"(" * 5000}1{")" * 5000});'),
        "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40)) + opdef("M40;"),
        opdef(X).replace("OP_ADD(Scale);", ""),
        opdef(X).replace("public OpDef", "public Base"),
    ],
    ids=["recursion", "nesting", "macro-bomb", "no-op-add", "other-base"],
)
def test_a_file_beyond_the_reader_is_flagged(read, source):
    assert [bool(op.unread) for op in read(source)] == [True]


COMMENTED = f"/*\n * It's 缩放 \"一\n */\n{opdef(X + ' // 結果昞' + chr(10) + X.replace('x', 'z', 1))}"


@pytest.mark.parametrize(
    "content",
    [
        COMMENTED.replace("\n", "\r\n").encode("utf-8-sig"),
        COMMENTED.encode("gbk"),  # 昞 ends in the byte of a backslash
        COMMENTED.encode("utf-16"),
        COMMENTED.replace("/*\n", "\n").encode(),
        COMMENTED.replace("class", "* @brief Scales; see\nREG_OP and OP_ADD(Other) too.\n*/\nclass").encode(),
    ],
    ids=["bom-crlf", "gbk", "utf16", "lost-opening", "lost-opening-within"],
)
def test_files_are_read_as_people_save_them(read, content):
    (op,) = read(content, "pasted.txt")
    assert (op.op, list(op.base.inputs), op.unread) == ("Scale", ["x", "z"], [])


def test_prototype_sets_symbols_and_attributes(read):
    links = """.INPUT(x, "T") .OPTIONAL_INPUT(new, TensorType({IndexNumberType, DT_BFLOAT16}))
        .DYNAMIC_OUTPUT(y, "P") .DATATYPE(T, TensorType::FLOAT()) .DATATYPE(P, Promote({"T", "U"}))
        .ATTR(pads, ListInt, {0, -1}) .ATTR(mode, String, "a,)") .ATTR(to, Type, DT_INT8) .REQUIRED_ATTR(n, Int)"""
    first, second = read(prototype(links) + prototype("").replace("Scale", "Other"))
    x, new, y = first.base.tensors
    assert (x.symbol, x.dtypes) == ("T", ("float16", "bfloat16", "float32"))
    assert (new.presence, new.dtypes) == ("optional", ("int32", "int64", "bfloat16"))
    assert (y.presence, y.promote) == ("dynamic", ("T", "U"))
    assert [attr.default for attr in first.attrs.values()] == [[0, -1], "a,)", "int8", None]
    assert (first.unread, second.op) == ([], "Other")


@pytest.mark.parametrize(
    "link", [".INPUT(x, TensorType({DT_Int32}))", ".GRAPH(g)", ".ATTR(a, Int, N)", ".INPUT(x, T);"]
)
def test_prototype_flags_what_it_cannot_read(read, link):
    (op,) = read(prototype(link))
    assert {unread.line for unread in op.unread} == {3}


def test_msopgen_description(read):
    description = {
        "op": "Pick",
        "input_desc": [{"name": "i", "param_type": "dynamic", "type": "IndexNumberType", "format": ["ND"]}],
        "output_desc": [{"name": "y", "type": "half", "format": ["ND", "NCHW"]}, {"name": "z", "type": "all"}],
        "attr": [{"name": "axes", "param_type": "optional", "type": "list_int", "default_value": "{1, 2}"}],
    }
    (op,) = read(json.dumps(description), "pick.json")
    assert [(each.dtypes, each.formats) for each in op.base.tensors[:2]] == [
        (("int32", "int64"), ("ND", "ND")),
        (("float16", "float16"), ("ND", "NCHW")),
    ]
    assert op.attrs["axes"].default == [1, 2]
    assert ["'all'" in unread.reason for unread in op.unread] == [True]


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ('this->Output("y").DataType({ge::DT_INT8}).Format({ge::FORMAT_ND, ge::FORMAT_ND});', ["cpp-unequal-lists"]),
        ('this->Output("y").DataTypeList({ge::DT_INT8});', []),
        ('this->Input("n").ValueDepend(REQUIRED).DataTypeList({ge::DT_INT8}).Format({ge::FORMAT_ND});', []),
        ('this->Input("x").DataType({ge::DT_INT8, ge::DT_INT8});', ["cpp-repeated-combination"]),
        ('this->Input("x").DataTypeList({ge::DT_INT8});', ["cpp-ignored-call"]),
        ('this->AICore().AddConfig("ascend950").AddConfig("ascend950");', ["cpp-declared-twice"]),
        ('this->Attr("a").Float(0.5);', ["cpp-default"]),
    ],
)
def test_faults_in_understood_source(read, body, rules):
    (op,) = read(opdef(X + body))
    assert ([fault.rule for fault in find_faults(op)], op.unread) == (rules, [])


def test_damaged_sources_never_crash_the_import(cli, tmp_path):
    rng = random.Random(7)
    samples = [
        opdef(
            X + 'Attr("a").AttrType(OPTIONAL).ListInt({1, N}); AICore().AddConfig("ascend950", Get(L));',
            "const int N = 2 * 3; const std::vector<ge::DataType> L(N, ge::DT_INT8);",
            'OpAICoreConfig Get(const auto& l) { OpAICoreConfig c; c.Output("y").DataType(l); return c; }',
        ),
        prototype('.INPUT(x, "T").DATATYPE(T, TensorType({DT_BOOL})).ATTR(a, ListFloat, {1.5})'),
        '[{"op": "A", "input_desc": [{"name": "x", "type": ["half"]}], "attr": [{"name": "a", "type": "int"}]}]',
    ]
    for number in range(300):
        source = list(samples[number % 3])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(source))
            source[at : at + rng.randint(0, 6)] = rng.choice([*'(){}[];,&*"<>#:\n', "", "::", "/*", "*/", "null"])
        (tmp_path / f"case{number}_def.cpp").write_text("".join(source).replace("Scale", f"Scale{number}"))
    assert cli("import", tmp_path, "--out", tmp_path / "specs").status == 1
    assert cli("lint", tmp_path / "specs").status == 0
