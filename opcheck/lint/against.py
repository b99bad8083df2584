"""`lint --against`: specs held to the registrations and signatures in a source tree, and the registrations' faults."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from opcheck.cann.faults import doubts, find_faults
from opcheck.cann.records import Registration
from opcheck.cann.scan import by_operator, is_stub, read_registrations
from opcheck.cann.signatures import UpstreamSignature, read_signatures
from opcheck.lint.drift import find_drift
from opcheck.lint.findings import Finding, finding
from opcheck.lint.signature_drift import find_signature_drift
from opcheck.spec.contract import Spec
from opcheck.spec.naming import operator_key
from opcheck.spec.problems import Position, Problem


class SourceTree:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._registrations: list[Registration] = []
        self._signatures: dict[str, list[UpstreamSignature]] = {}
        for path in paths:
            signatures = read_signatures(path)
            self._registrations += read_registrations([path], required=not signatures)
            for name, found in signatures.items():
                self._signatures.setdefault(name, []).extend(found)
        best_last = reversed(by_operator(self._registrations).items())
        self._by_key = {operator_key(name): ops[0] for name, ops in best_last}
        self._compared: list[Registration] = []
        self.has_paired = False
        """Whether any spec had a registration or a signature to be compared with."""

    def compare(self, spec: Spec) -> Iterator[Problem]:
        yield from find_signature_drift(spec, self._signatures)
        self.has_paired |= any(api.function in self._signatures for api in spec.apis.values())
        if not self._registrations:
            return
        op = self._by_key.get(operator_key(spec.name))
        if op is None:
            yield Problem("no-registration", f"{spec.name} was not compared: no source registers it", ("name",))
            return
        self._compared.append(op)
        self.has_paired = True
        if not op.unread:  # `findings` reports that, and drift from half a registration would mislead
            yield from find_drift(spec, op, has_sound_dtypes=not doubts(op))

    def findings(self) -> Iterator[Finding]:
        """Errors in any registration; warnings only for those that a spec was compared with."""
        compared = set(map(id, self._compared))
        for op in (each for each in self._by_key.values() if id(each) not in compared and not is_stub(each)):
            yield finding(Problem("no-spec", f"{op.op} has no spec", Position(op.path, op.line, 1)))
        for op in self._registrations:
            for line, rule, message, hint, severity in find_faults(op):
                if severity == "error" or id(op) in compared:
                    yield Finding(Position(op.path, line, 1), severity, rule, message, hint)
            if id(op) in compared or not op.op:
                for line, reason in op.unread:
                    message = f"{op.op or 'this file'} can't be compared with its spec: {reason}"
                    yield finding(Problem("cpp-unread", message, Position(op.path, line, 1)))
