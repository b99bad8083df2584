"""From one entry of a file to its verdict."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from opcheck.check.outputs import Difference, differences
from opcheck.check.scope import Scope
from opcheck.checker import Checker
from opcheck.formats.calls import interpret
from opcheck.formats.entry import EVERY_RULE, Entry, Recorded, Verdict
from opcheck.model.report import Diagnostic, Report, Severity
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import counted, listed
from opcheck.spec.contract import OUTPUT_RULE


class Judge:
    def __init__(self, checker: Checker) -> None:
        # A file may excuse an error as a warning, so what a warning counts for is settled last.
        self._checker, self._lenient = checker, checker._replace(strict=False)

    def __call__(self, entry: Entry) -> Verdict:
        reading = interpret(entry, self._checker)
        if isinstance(reading, Verdict):
            return reading
        report, judgement = self._lenient.examine(reading.call)
        call = reading.call
        if reading.has_run and report.releases and not report.ok and not call.cann:
            # It ran, so on a release that takes it.
            call = replace(call, cann=next(each for each in reading.spec.releases[::-1] if each not in report.releases))
            report, judgement = self._lenient.examine(call)
        if reading.has_run and report.soc is None and report.ok and report.warnings:
            # It ran on a chip that takes it, so what other chips would refuse is of no interest.
            report, judgement = self._lenient.examine(replace(call, soc=judgement.soc))
            report = replace(report, soc=None)
        if reading.has_run and report.coverage == "full" and (guessed := _unrecorded_switches(reading)):
            assumed = f"{listed(guessed)} had values that suit the shapes"
            report = replace(report, coverage="partial", assumes=(assumed,))
        if reading.outputs and report.ok and OUTPUT_RULE not in self._checker.ignore:
            report = report.with_diagnostics(_wrong_outputs(reading, report, judgement.scope))
        if report.diagnostics or reading.notes:
            report = self._weighed(reading, report)
        if reading.asides:
            report = report.with_diagnostics(each for each in reading.asides if each not in report.diagnostics)
        return Verdict(report, call)

    def _weighed(self, recorded: Recorded, report: Report) -> Report:
        """The report as far as this kind of file bears it out."""
        diagnostics, is_partial = [], bool(recorded.notes)
        for diagnostic in report.diagnostics:
            is_excused = all(recorded.excuses.get(rule) for rule in (diagnostic.rule, *diagnostic.also))
            excuse = recorded.excuses.get(diagnostic.rule if is_excused else EVERY_RULE)
            if excuse and diagnostic.severity == "error":
                diagnostic = replace(diagnostic, severity="warning", message=f"{diagnostic.message} ({excuse})")
                is_partial = True
            if recorded.shape_hint and _may_be_of_shapes(diagnostic, recorded):
                diagnostic = replace(diagnostic, hint="; ".join(filter(None, (diagnostic.hint, recorded.shape_hint))))
            diagnostics.append(diagnostic)
        coverage = "partial" if is_partial and report.coverage == "full" else report.coverage
        report = self._checker.weighed(replace(report, coverage=coverage, diagnostics=tuple(diagnostics)))
        caution = [Diagnostic("note", "source", (), recorded.caution)] if recorded.caution and not report.ok else []
        return report.with_diagnostics((*caution, *recorded.notes))


def _may_be_of_shapes(diagnostic: Diagnostic, recorded: Recorded) -> bool:
    names_a_tensor = diagnostic.rule == OUTPUT_RULE or not recorded.spec.inputs.keys().isdisjoint(diagnostic.args)
    return names_a_tensor and diagnostic.severity != "note" and "dtype" not in diagnostic.rule


def _wrong_outputs(recorded: Recorded, report: Report, scope: Scope) -> Iterator[Diagnostic]:
    for name, value in recorded.outputs.items():
        found = [
            _wrong_output(recorded, name, difference)
            for difference in differences(name, value, report.outputs.get(name), scope)
        ]
        if found:
            yield next((each for each in found if each.severity == "error"), found[0])


def _wrong_output(recorded: Recorded, name: str, difference: Difference) -> Diagnostic:
    kind, given, inferred = difference
    excuse = recorded.outputs_reshaped if kind == "shape" else ""
    severity: Severity = "warning" if recorded.has_run or excuse else "error"
    has = f"with {counted(given, 'tensor')}" if kind == "count" else f"as {given}"
    hint = "" if recorded.has_run or kind == "count" else f"declare {name} as {inferred}"
    message = f"{name} is recorded {has}, but the inputs give {inferred}" + (excuse and f" ({excuse})")
    return Diagnostic(severity, OUTPUT_RULE, (name,), message, hint)


def _unrecorded_switches(recorded: Recorded) -> list[str]:
    """The unknown attributes that choose between shapes. A spec may try each choice, but can't tell which was made."""
    spec, arguments = recorded.spec, recorded.call.arguments
    conditions = (case.when for declared in spec.inputs.values() for case in declared.shape if case.when)
    read = spec.reads(name for condition in conditions for name in condition.names)
    return [name for name in read if name in spec.attrs and arguments.get(name) is UNKNOWN]
