import gc
import json
import textwrap
import tracemalloc

import pytest

from opcheck.formats.logs.scan import read_log

TILES = "The row count(10) must be a multiple of tileSize(4)"


def refusal(message, api="aclnnProjectV2", code=561002, pid=1):
    return (
        f"RuntimeError: f:a.cpp:1 NPU function error: call {api} failed, error code is {code}\n"
        f"[ERROR] 2026-01-01-00:00:00 (PID:{pid}, Device:0, RankID:-1) ERR00100 PTA call acl api failed.\n"
        "EZ9999: Inner Error!\n"
        f"EZ9999: [PID: {pid}] 2026-01-01-00:00:0{pid}.000.000 {message}[FUNC:Check][FILE:t.cpp][LINE:9]\n"
        "        TraceBack (most recent call last):\n"
        "       Check NnopbaseExecutorDoTiling(executor) failed\n"
    )


def prefixed(prefix, text):
    return textwrap.indent(text, prefix).splitlines(keepends=True)


def interleaved(*workers):
    return "".join(line for lines in zip(*workers, strict=True) for line in lines)


def worker(number, message=TILES):
    prefix = f"\x1b[1;36m(Worker_TP{number} pid={number})\x1b[0;0m ERROR 01-01 00:00:00 [executor.py:1] "
    return prefixed(prefix, refusal(message, pid=number))


LOGS = {
    "plain": refusal(TILES),
    "workers": interleaved(worker(1), worker(2)),
    "pasted colours": "".join(worker(1)).replace("\x1b", "^["),
    "ci and torchrun": "".join(prefixed("2026-06-03T02:17:45.1182230Z [rank3]: ", refusal(TILES))),
    "queued": f"[rank1]:[E101 00:00:00.1 a.ts:4] {refusal(TILES)}\n"
    "[rank1]: current working operator name is aclnnProjectV2.",
    "json": json.dumps({"object": "error", "message": refusal(TILES), "code": 500}),
    "wrapped": refusal(TILES.replace("multiple ", "multiple\n")).replace("V2 failed", "V2\nfailed"),
    "older": f"RuntimeError: call aclnnProjectV2 failed, detail:EZ1001: 2024-11-18-06:32:38.253.100 {TILES}\n",
    "mindspore": "RuntimeError: aclnnProjectV2GetWorkspaceSize call failed, please check!\n\n"
    "-----\n- Ascend Error Message:\n"
    f"-----\n[PID: 1] 2026-01-01-00:00:00.0.0 AclNN_Parameter_Error(EZ1001): {TILES}[THREAD:5]\n",
    "llama.cpp": f"CANN error: EZ9999: Inner Error!\nEZ9999: [PID: 1] 2026-01-01-00:00:00.0.0 op[Project], {TILES}\n",
    "words first": "it says: " + "".join(worker(1)),
    "chinese words first": "\u62a5\u9519\uff1a" + "".join(worker(1)),
    "first prefix cut off": "".join(worker(1)).partition("] ")[2],
    "first prefix cut in two": "".join(worker(1))[16:],
    "one line": " ".join(refusal(TILES).split()),
    "html": refusal(TILES).replace("\n", "<br>").replace("(10)", "&#40;10&#41;"),
    "double spaced": refusal(TILES).replace("\n", "\n\n"),
    "no indentation": "\n".join(map(str.strip, refusal(TILES).splitlines())),
    "pytest": "".join(prefixed("E       ", refusal(TILES))),
    "quoted": "".join(prefixed("> ", refusal(TILES))),
    "reason after inner error": f"RuntimeError: call aclnnProjectV2 failed\nEZ9999: Inner Error! {TILES}\n",
    "reason after detail": f"RuntimeError: call aclnnProjectV2 failed, detail:{TILES}\n",
    "reason in the list": "Execution_Error(EZ1008): Failed to execute operator aclnnProjectV2_7_Project. "
    "Reason: Failed to execute tiling function.\n"
    "        Solution: 1.If the tiling function does not exist, check whether it is registered.\n"
    f"TraceBack (most recent call last):\n        {TILES}[FUNC:Check][FILE:t.cpp][LINE:9]\n",
    "list alone": f"   op[Project], {TILES}[FUNC:Check][FILE:t.cpp][LINE:9]\n   Project do tiling failed, ret is -1.\n",
    "message, then all": f"EZ9999: {TILES}[FUNC:Check][FILE:t.cpp][LINE:9]\nhere is all of it\n{refusal(TILES)}",
    "structured": json.dumps({"level": "info", "op": "load", "msg": "ready"})
    + "\n"
    + json.dumps({"level": "error", "op": "forward", "msg": f"call aclnnProjectV2 failed, detail:EZ9999: {TILES}"})
    + '\n{"level": "info", "msg": "out of memory is near"}',
    "structured, a line a record": "\n".join(json.dumps({"log": line}) for line in refusal(TILES).splitlines(True)),
    "structured, spread out": json.dumps({"op": "forward", "error": {"message": refusal(TILES)}}, indent=2),
    "a request among the lines": '{"op": "forward", "tokens": 4}\n' + refusal(TILES),
    "yaml among the lines": f"op: forward\nEZ9999: op[Project], {TILES}\n",
    "after a long line": "#" * 250_000 + " " + refusal(TILES),
    "utf-16": refusal(TILES).replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", LOGS)
def test_a_refusal_is_reported_once_with_its_rule_numbers_and_hint(batch, form):
    (report,) = batch(LOGS[form])
    error, note = report["diagnostics"]
    assert (report["op"], error["rule"]) == ("Project", "whole-tiles")
    assert error["message"].removeprefix("op[Project], ") == TILES
    assert error["hint"] == "pad x to a multiple of `tile` rows"
    assert "ASCEND_GLOBAL_LOG_LEVEL" in note["hint"]


def test_workers_with_different_faults_are_kept_apart(batch):
    reports = batch(interleaved(worker(1), worker(2, "inner sizes differ: 4 and 5")))
    assert [report["diagnostics"][0]["rule"] for report in reports] == ["whole-tiles", "shape"]


@pytest.mark.parametrize(
    ("message", "rule", "argument"),
    [
        ("Tensor self not implemented for DT_INT8, should be in dtype support list [DT_FLOAT16,].", "dtype", "x"),
        ("Tensor biasOptional expected dtype is DT_FLOAT but found DT_INT8.", "dtype", "bias"),
        (
            "Expected both tensors to have same dtype, but found in.self DT_FLOAT and in.mat2 DT_INT8.",
            "dtype",
            "weight",
        ),
        (
            "Expected tensor for p->bias to have same size as tensor for gain, but [8] does not equal [4].",
            "shape",
            "gain",
        ),
        ("The mat2 tensor cannot be larger than 8 dimensions.", "shape", "weight"),
        ("Parameters mask and x of Project have incorrect shapes [[9]] and (8, 4). Reason: no.", "shape", "x"),
        ("Parameter gain of Project has incorrect shape dim 2. It should be 1.", "shape", "gain"),
        ("Cannot find bin of op Project, integral key 0/1/|float16/ND/int8/ND/float16/ND/.", "dtype", "weight"),
        ("Cannot find bin of op Project, integral key 0/1/|float32/ND/float32/ND/float32/ND/.", "dtype", "x"),
        ("gainOptional is not supported here", "refused", "gain"),
    ],
)
def test_shared_messages_name_the_argument(batch, message, rule, argument):
    (report,) = batch(refusal(message))
    error = report["diagnostics"][0]
    assert (error["severity"], error["rule"]) == ("error", rule)
    assert argument in error["args"]
    assert any(message in each["message"] for each in report["diagnostics"])


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (refusal("Parse dynamic kernel config fail."), "note:installation"),
        (refusal("The error from device(chipId:0) is fatal", code=507015), "note:device"),
        ("call aclnnProjectV2 failed, error code is 561000", "note:no-cause"),
        ("RuntimeError: RopeOperation setup failed!", "note:other-library"),
        (refusal("The error from device(chipId:0) is fatal", api="aclnnMystery", code=507015), "note:device"),
        ("E19999: Inner Error!\nE19999: The graph has no session[FUNC:Run][FILE:graph.cc][LINE:1]", "note:no-cause"),
        ("rtMemcpy execute failed, reason=[timeout][FUNC:Report][FILE:manage.cc][LINE:5]", "note:device"),
    ],
)
def test_no_verdict_where_the_call_is_not_shown_to_be_at_fault(faults, log, expected):
    assert faults(log) == [expected]


def test_a_tiling_that_printed_nothing_is_still_a_refusal(batch):
    (report,) = batch(refusal("Tiling failed", code=561103))
    assert (report["ok"], report["diagnostics"][0]["message"]) == (False, "CANN gave no reason (error code 561103)")


def plog(level, name, message, thread=7):
    return f"[{level}] OP(5,python3):2026-01-01-00:00:00.0.0 [a.cpp:1][NNOP][F][{thread}] OpName:[{name}] {message}\n"


def context(**tensors):
    described = (
        f"{slot}: (dtype: DT_FLOAT16),(shape:[1]),(ori_shape:{shape}),(format: ND),(ori_format: ND)"
        for slot, shape in tensors.items()
    )
    return f"TilingContext: {' '.join(described)}"


def test_a_dump_is_tied_to_the_error_of_its_own_thread(faults):
    log = (
        plog("INFO", "Project", context(input0=[8, 4, 1], input1=[4, 16])[:-20])
        + plog("INFO", "Project", context(input0=[8, 4], input1=[16, 4], output0=[8, 16]), thread=8)
        + plog("ERROR", "Project:node", "bad rank")
        + plog("ERROR", "aclnnProjectV2_3_Project", "launch failed for Project, errno:561103.")
    )
    assert faults(log) == ["", "error:shape note:log"]


def test_aclnn_arguments_are_joined_from_their_pieces(batch):
    def tensor(shape):
        return f"aclTensor(view_shape = {shape}, storage_shape = [1], storage_format = ND, data_type = DT_FLOAT16)"

    text = f"self: {tensor([1000, 4])}, mat2: {tensor([4, 16])}, biasOptional: nullptr, transpose: 0, tile: 16"
    cut = text.index("1000") + 2
    lines = [f"params: {text[:cut]}.", f"params: {text[cut:]}.", "in params end. 0"]
    log = "".join(plog("INFO", "aclnnProjectV2_1", f"Entering function {line}") for line in lines)
    (report,) = batch(log + plog("ERROR", "aclnnProjectV2_1", "refused"))
    assert report["diagnostics"][0]["message"] == "1000 rows do not split into tiles of 16"


def test_a_threads_next_call_is_a_failure_of_its_own(faults):
    broken = plog("ERROR", "aclnnProjectV2_1", "Op Project does not has any binary.")
    assert faults(broken + plog("ERROR", "aclnnProjectV2_2", TILES)) == [INSTALLATION, REFUSAL]


INSTALLATION, REFUSAL = "note:installation", "error:whole-tiles note:log"
BROKEN = [
    "Do not find tiling func of Project!",
    "Op Project does not has any binary.",
    "Failed to execute operator aclnnProjectV2_1_Project. Reason: The tiling function does not exist.",
    "Failed to execute operator Project_1. Reason: The inferShape function does not exist.",
    "In the dynamic shape scenario, the JSON configuration file of operator Project cannot be found.",
    "Get opp kernel path failed. Environment variable ASCEND_OPP_PATH is not configured.",
]


@pytest.mark.parametrize("code", [161002, 561000, 561002, 561103])
@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_installation_is_never_the_calls_fault(batch, message, code):
    (report,) = batch(refusal(message, code=code))
    (note,) = report["diagnostics"]
    assert (note["severity"], note["rule"]) == ("note", "installation")
    assert message in note["message"]


@pytest.mark.parametrize(
    "log",
    [
        *(f"{message}[FUNC:Find]" for message in BROKEN),
        "File_Operation_Error_Parse(EZ1005): Failed to parse file a.json. Reason: it is cut short.",
        "call aclnnProjectV2 failed, error code is 561112",
        "RuntimeError: aclnnProjectV2 or aclnnProjectV2GetWorkspaceSize not in libopapi.so, or libopapi.so not found.",
        refusal(BROKEN[0]) + "Worker failed with error 'call aclnnProjectV2 failed, error code is 561002",
    ],
)
def test_nor_is_it_when_the_log_is_cut(faults, log):
    assert faults(log) == [INSTALLATION]


@pytest.mark.parametrize(
    "after",
    [
        refusal(TILES),
        f"op[Project], {TILES}[FUNC:Check]",
        f"[PID: 2] 2026-01-01-00:09:00.0.0 AclNN_Parameter_Error(EZ1001): {TILES}",
        "call aclnnProjectV2 failed, error code is 161002",
    ],
)
def test_a_broken_installation_hides_no_refusal(batch, after):
    reports = batch(refusal(BROKEN[1], code=561000) + after)
    assert [report["ok"] for report in reports] == [True, False]


NO_DOUBLE = "Tensor self not implemented for DT_DOUBLE, should be in dtype support list [DT_FLOAT,]."
SMALL = "the buffer has 2MB, and 6MB are needed."


@pytest.mark.parametrize(
    ("log", "op", "rule", "words"),
    [
        (refusal(NO_DOUBLE, api="aclnnMystery", code=161002), "Mystery", "dtype", "from float64 to float32"),
        (refusal(SMALL, api="aclnnMystery"), "Mystery", "refused", SMALL),
        ("call aclnnMystery failed, error code is 161002", "Mystery", "refused", "161002"),
        (
            "Execution_Error(EZ1008): Failed to execute operator MysteryV2_45. Reason: Failed to execute tiling.\n"
            f"TraceBack (most recent call last):\n{SMALL}[FUNC:Window][FILE:other_tiling.cpp][LINE:1]",
            "MysteryV2",
            "refused",
            SMALL,
        ),
        (
            "Execution_Error(EZ1009): Failed to execute operator aclnnProjectV2_8_Project. Reason: The dtype or format "
            "of the actual input or output parameter of the operator is inconsistent with that defined.",
            "Project",
            "dtype",
            "inconsistent",
        ),
        (NO_DOUBLE, "", "dtype", "DT_DOUBLE"),
        (f"{SMALL} [FUNC:CheckWindow]", "", "refused", SMALL),
        (f"{SMALL} [FUNC:Window][FILE:project_tiling.cpp][LINE:1]", "Project", "refused", SMALL),
        (f"{TILES} [FUNC:Rows]", "Project", "whole-tiles", TILES),
        (f"{TILES}\n[FUNC:Rows]", "Project", "whole-tiles", TILES),
        (
            f"In this mode of the operator, {TILES} [FUNC:Rows]".replace("a multiple", "a\nmultiple"),
            "Project",
            "whole-tiles",
            TILES,
        ),
        (f"`{TILES} [FUNC:Rows]`", "Project", "whole-tiles", TILES),
        (f"E89999: Inner Error! {TILES}", "Project", "whole-tiles", TILES),
    ],
)
def test_a_refusal_is_an_error_with_no_spec_or_no_name(batch, log, op, rule, words):
    (report,) = batch(log)
    (error,) = (each for each in report["diagnostics"] if each["severity"] == "error")
    assert (report["op"], error["rule"]) == (op, rule)
    assert words in f"{error['message']} {error['hint']}"


def own_check(call="torch_npu.npu_project", ending="ERR01003 OPS invalid value"):
    return (
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    torch_npu.npu_stack(g())\n'
        f'  File "a.py", line 5, in g\n    y = {call}(\n'
        '  File "torch/_ops.py", line 9, in __call__\n    return self._op(*args, **kwargs)\n'
        f"RuntimeError: x has the wrong rank\n[ERROR] 2026-01-01-00:00:00 (PID:1, Device:0, RankID:-1) {ending}\n"
    )


@pytest.mark.parametrize(
    ("log", "op"),
    [
        (own_check(), "Project"),
        (own_check("torch.ops.npu.npu_project.default", "ERR01001 OPS invalid parameter"), "Project"),
        (own_check("torch_npu.npu_mystery", "ERR01002 OPS invalid type"), "torch_npu.npu_mystery"),
        (interleaved(prefixed("[rank0]: ", own_check()), prefixed("[rank1]: ", own_check())), "Project"),
        (own_check() + "RuntimeError: Worker failed with error '" + own_check().partition("Error: ")[2], "Project"),
        (" ".join(own_check().split()), "Project"),
        (json.dumps({"error": own_check()}), "Project"),
        (own_check().partition("Error: ")[2], ""),
    ],
)
def test_torch_npu_refuses_some_calls_itself(batch, log, op):
    (report,) = batch(log)
    (error,) = report["diagnostics"]
    assert (report["op"], error["severity"], error["message"]) == (op, "error", "x has the wrong rank")


def test_a_warning_of_canns_is_no_refusal(faults):
    log = f"W11001: the operator will be slow[FUNC:CheckSpeed]\nINFO 01-01 00:00:00 [a.py:1] {NO_DOUBLE}\n"
    assert faults(log + refusal(BROKEN[0])) == [INSTALLATION]


def test_a_call_that_quotes_a_message_is_still_a_call(faults):
    call = {"op": "Project", "inputs": {"x": "f16[8,4]", "weight": "f16[4,2]"}, "message": refusal(TILES)}
    assert faults(json.dumps(call)) == faults(f"op: Project\ninputs: {call['inputs']}\nwas: 'EZ1001: no'") == [""]


def test_memory_does_not_grow_with_the_log(monkeypatch):
    for module in ("ledger", "plog", "scan"):
        monkeypatch.setattr(f"opcheck.formats.logs.{module}.MAX_KEPT", 64)

    def lines():
        for n in range(900):
            if n in (200, 899):
                gc.collect()  # Python keeps spare objects for reuse, and this frees them
                held.append(tracemalloc.get_traced_memory()[0])
            yield f"(Worker pid={n}) call aclnnOp{n} failed, detail:EZ1001: size {n} is wrong."

    held = []
    list(read_log([refusal(TILES)]))  # compiles the patterns, whose size would hide some growth
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_log(lines())) == 900
    finally:
        tracemalloc.stop()
    assert held[1] < 1.3 * held[0]
