"""The verdict on a failure in a log: whose fault it is, and which rule its message stands for."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

from opcheck.bind.arguments import make_call
from opcheck.bind.recorded import as_declared
from opcheck.bind.slots import KernelRecord, Slot
from opcheck.checker import Checker
from opcheck.explain.report import examine
from opcheck.formats.entry import Verdict, find_spec
from opcheck.formats.logs.dumps import read_dump
from opcheck.formats.logs.failure import NO_CAUSE, Failure, informative
from opcheck.formats.logs.meaning import REFUSED, arguments_named, find_meaning, wrong_argument
from opcheck.formats.logs.messages import NO_KERNEL, Clue, find_clue
from opcheck.formats.logs.wordings import specs_that_say
from opcheck.formats.stored import logical_tensor
from opcheck.model.call import Call
from opcheck.model.errors import NotCovered
from opcheck.model.report import Diagnostic, Report
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec

_MAX_QUOTED: Final = 4
_SOURCE_FILE: Final = re.compile(r"\b([a-z]\w*?)_(?:tiling|infer_?shape|proto)\w*\.c")
_HOW_TO_NAME_IT: Final = "the log names no operator; the line above the message, with `call aclnn... failed`, would"
_SEE_SHAPES: Final = Diagnostic(
    "note",
    "log",
    (),
    "the log does not hold the whole call",
    "ASCEND_GLOBAL_LOG_LEVEL=1 ASCEND_SLOG_PRINT_TO_STDOUT=1 logs the shapes (for some operators, only level 0 does)",
)


def interpret(failure: Failure, checker: Checker) -> Verdict:
    names, messages, cause = failure.operators, informative(failure.messages), failure.other_cause
    spec = next(filter(None, (find_spec(checker, name) for name in names)), None)
    notes: list[Diagnostic] = []
    if not names and cause in (None, NO_CAUSE):
        spec, notes = _operator_by_wording(failure, checker)
    op = spec.name if spec else next(iter(names), "").removeprefix("aclnn")
    first = messages[0] if messages else _no_reason(failure)
    if cause and not (cause is NO_CAUSE and spec and find_meaning(spec, messages)):
        shown = failure.sign_of_installation or first
        note = Diagnostic("note", cause.rule, (), f"{cause.what}: {shown}", cause.hint)
        return Verdict(Report(op, checker.target.soc, "none", (note,)))
    if spec is None:
        return Verdict(Report(op, checker.target.soc, "partial", _without_spec(op, messages, first)))
    verdict = _with_spec(spec, failure, messages, first, checker)
    return verdict._replace(report=verdict.report.with_diagnostics(notes))


def _no_reason(failure: Failure) -> str:
    if failure.is_of_torch_npu:
        return f"torch_npu refused the call ({failure.error_id}), and the log lacks its message"
    return "CANN gave no reason" + (f" (error code {failure.code})" if failure.code else "")


def _operator_by_wording(failure: Failure, checker: Checker) -> tuple[Spec | None, list[Diagnostic]]:
    """For a log that was cut down to its message. The source file counts least, since operators share code."""
    own = [message for message in informative(failure.messages) if not find_clue(message)]
    specs = specs_that_say(checker.catalogue, own)
    sources = (find_spec(checker, stem) for stem in _SOURCE_FILE.findall(failure.origins))
    by_file = [spec for spec in sources if spec and (spec in specs or not specs)]
    specs = list(dict.fromkeys([*by_file[:1], *specs]))
    if not specs:
        return None, []
    others = f"; it also fits {listed(spec.name for spec in specs[1:])}" if specs[1:] else ""
    return specs[0], [Diagnostic("note", "log", (), f"the log names no operator, so the message had to tell{others}")]


def _without_spec(op: str, messages: Sequence[str], first: str) -> tuple[Diagnostic, ...]:
    """A refusal needs no spec to be an error."""
    clues = ((message, clue) for message in messages if (clue := find_clue(message)))
    message, clue = next(clues, (first, _plain_clue(first)))
    hint = f"{op} is not in the catalogue, so see its own documentation" if op else _HOW_TO_NAME_IT
    text = first if message == first else f"{first} {message}"
    return Diagnostic("error", clue.rule or REFUSED, clue.names, text, clue.hint or hint), *_further_messages(
        messages, text
    )


def _plain_clue(message: str) -> Clue:
    return Clue("dtype" if NO_KERNEL.search(message) else "")


def _further_messages(messages: Sequence[str], shown: str) -> list[Diagnostic]:
    """Where no rule tells which message gives the cause, the reader gets the next ones too."""
    others = (message for message in dict.fromkeys(messages) if message not in shown)
    return list(map(_quotation, itertools.islice(others, _MAX_QUOTED)))


def _with_spec(spec: Spec, failure: Failure, messages: Sequence[str], first: str, checker: Checker) -> Verdict:
    api = spec.find_api(failure.api)
    clues = [(message, clue) for message in messages if (clue := find_clue(message))]
    meaning = find_meaning(spec, messages)
    fault = _fault(spec, api, meaning, clues, messages, first)
    call = _call_in(spec, api, failure, [clue for _, clue in clues], checker)
    report = _on_one_chip(spec, call, fault) if call else None
    # The checker's own words are the better, if it finds the same fault in what the log gives.
    if report and any(not meaning or each.rule == fault.rule or {*each.args} & {*fault.args} for each in report.errors):
        return Verdict(replace(report, diagnostics=(*report.errors, _quotation(fault.message))), call)
    rest = _further_messages(messages, fault.message) if fault.rule == REFUSED else []
    # A call that torch_npu refuses never reaches CANN's log.
    diagnostics = (fault, *rest) if failure.dump or failure.is_of_torch_npu else (fault, *rest, _SEE_SHAPES)
    return Verdict(Report(spec.name, checker.target.soc, "partial", diagnostics), call if failure.dump else None)


def _on_one_chip(spec: Spec, call: Call, fault: Diagnostic) -> Report:
    """With no chip named, the most lenient one speaks. If it takes the call, the log is of one that has its fault."""
    report, judgement = examine(spec, call)
    if call.soc:
        return report
    if not report.ok:
        return replace(examine(spec, replace(call, soc=judgement.soc))[0], soc=None)
    # Here, a fault of some chips only is a warning that names them.
    alike = (
        replace(each, severity="error")
        for each in report.warnings
        if each.rule == fault.rule and (not fault.args or fault.args[0] in each.args)
    )
    return replace(report, diagnostics=tuple(itertools.islice(alike, 1)))


def _quotation(message: str) -> Diagnostic:
    return Diagnostic("note", "log", (), f"CANN said: {message}")


def _fault(
    spec: Spec,
    api: Api | None,
    meaning: Diagnostic | None,
    clues: Sequence[tuple[str, Clue]],
    messages: Sequence[str],
    first: str,
) -> Diagnostic:
    """The refusal in the log's own words, under the rule that they stand for."""
    message, clue = clues[0] if clues else (first, _plain_clue(first))
    if meaning:
        fault, message = replace(meaning, hint=_best_hint(spec, meaning, clue)), meaning.message
    else:
        fault = _fault_by_clue(spec, api, message, clue)
    # A fragment may fit only a later message, which sums up the first and leaves out its numbers.
    text = message if message == first or not messages else f"{first} {message}"
    return replace(fault, message=text, hint=fault.hint or f"`opcheck show {spec.name}` lists what the operator takes")


def _best_hint(spec: Spec, meaning: Diagnostic, clue: Clue) -> str:
    """A rule's own hint is more exact than a shared message's, which is more exact than an argument's."""
    if rule := spec.rules.get(meaning.rule):
        return meaning.hint or clue.hint or f"the rule asks that `{' '.join(rule.require.source.split())}`"
    return clue.hint or meaning.hint


def _fault_by_clue(spec: Spec, api: Api | None, message: str, clue: Clue) -> Diagnostic:
    args = () if NO_KERNEL.search(message) else arguments_named(spec, api, clue.names or [message])
    fault = Diagnostic("error", clue.rule or REFUSED, args, message, clue.hint)
    if clue.names and args:
        described = wrong_argument(spec, spec.arguments[args[0]], message, clue.rule)
        if described.rule in (clue.rule, "choice"):
            return replace(fault, rule=described.rule, hint=clue.hint or described.hint)
    return fault


def _call_in(spec: Spec, api: Api | None, failure: Failure, clues: Sequence[Clue], checker: Checker) -> Call | None:
    """As much of the call as the log gives."""
    no_kernel = NO_KERNEL.search(" ".join(failure.messages))
    try:
        if failure.dump and (checker.catalogue.get(failure.dump.name) is spec):
            return read_dump(spec, failure.dump, checker.target).call
        if no_kernel and no_kernel[2] and checker.catalogue.get(no_kernel[1]) is spec:
            words = no_kernel[2].partition("/.")[0].replace(" ", "").split("/")
            pairs = zip(words[::2], words[1::2], strict=False)
            slots: list[Slot] = [logical_tensor(dtype, UNKNOWN, storage) for dtype, storage in pairs]
            return KernelRecord(spec, slots[: -len(spec.outputs)], checker.target).read()[0]
    except NotCovered:
        return None  # the refusal in the log stands all the same
    facts: dict[str, Any] = {}
    for name, value in (fact for clue in clues for fact in clue.facts.items()):
        if argument := spec.find_argument(name, api):
            facts.setdefault(argument, as_declared(spec.arguments[argument], value))
    if not facts:
        return None
    call = make_call(spec, dict.fromkeys(spec.arguments, UNKNOWN) | facts, target=checker.target)
    return replace(call, api=api.name, params=dict.fromkeys(api.required, UNKNOWN)) if api else call
