"""Judges one call on one chip: every fault, and none that merely follows from another."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Final

from opcheck.check.blame import (
    attributes_at_fault,
    drop_copies_of_wrong_inputs,
    drop_explained,
    names_of,
    with_faults_blamed,
)
from opcheck.check.dtypes import check_own_dtypes
from opcheck.check.faults import Fault, Fit, WrongSize, rule_for
from opcheck.check.forms import settle
from opcheck.check.inference import infer_outputs
from opcheck.check.opening import open_scope
from opcheck.check.overflow import too_large
from opcheck.check.plan import Way
from opcheck.check.rules import apply_rules
from opcheck.check.scope import Scope
from opcheck.check.shapes import Matcher
from opcheck.check.straight_line import learn_from, way_through
from opcheck.model.call import Call
from opcheck.model.report import InferredOutput
from opcheck.model.target import Target, nearest_known
from opcheck.model.tensor import members_of
from opcheck.model.unknown import BLAMED, UNKNOWN
from opcheck.spec.contract import Spec
from opcheck.spec.guard import Only

_MAX_REORDERINGS: Final = 16


@dataclass(slots=True)
class Judgement:
    call: Call
    soc: str
    scope: Scope
    """The call as it was given, with its sizes bound."""
    fits: list[Fit]
    faults: list[Fault]
    assumes: list[str]
    order: list[str]
    """The inputs, in the order in which they got to bind the sizes."""
    ways: list[Way]
    """The straight-line code that the call has passed."""
    has_a_say: bool = True
    """Whether this chip counts when no chip is named. It does not if the spec leaves the call unchecked on it."""
    _outputs: dict[str, InferredOutput] | None = None

    @property
    def outputs(self) -> dict[str, InferredOutput]:
        if self._outputs is None:
            self._outputs = infer_outputs(self.scope)
        return self._outputs

    @property
    def errors(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity == "error"]


def judge(spec: Spec, call: Call, soc: str, ignore: Collection[str] = (), like: Judgement | None = None) -> Judgement:
    """`like` is the same call's judgement on another chip. Where the blame could fall either way, it falls as there."""
    best = _judge_in_order(spec, call, soc, ignore, like.order if like else None, ())
    if best.faults:
        best = _blame_the_odd_one_out(best, ignore, break_ties=like is None)
        if culprits := attributes_at_fault(best.scope.spec, best.faults):
            # Judge again without those attributes, so that what only followed from them goes away.
            first, best = best, _judge_in_order(spec, call, soc, ignore, best.order, culprits)
            best.faults[:0] = [fault for faults in culprits.values() for fault in faults]
            best.scope = first.scope
        drop_explained(spec, best.faults)
    if not best.ways:  # which are learnt only from calls that are fully checked
        _note_what_is_unchecked(best)
        if not best.faults and not best.assumes and best.scope.exact:
            learn_from(best.scope)
    if call.api or call.remarks:  # last, since no gap in the spec makes up for these
        _hold_to_signature(best, ignore)
    # What one chip can count, all can.
    is_in_doubt = "shape" not in ignore and not (best.faults and best.errors) and (like is None or like.errors)
    if is_in_doubt and (overflow := too_large(call, best.outputs)):
        best.faults.insert(0, overflow)
    return best


def _hold_to_signature(judgement: Judgement, ignore: Collection[str]) -> None:
    from opcheck.check.signature import misused_parameters, unfit_destinations

    call, scope = judgement.call, judgement.scope
    found = [Fault(each.rule, each.args[0], each, each.severity) for each in call.remarks]
    if api := scope.api:
        if not api.only.admits(Target(judgement.soc, nearest_known(call.cann))):
            found.append(Fault(rule_for(api.only, call), "", api.only))
        known = {fault.key for fault in judgement.faults}
        found += (fault for fault in misused_parameters(api, call, scope) if fault.key not in known)
        found += unfit_destinations(api, call, scope) if api.writes and not judgement.errors else ()
    found = [fault for fault in found if fault.rule not in ignore]
    missing = {fault.subject for fault in found if fault.rule == "missing"}
    judgement.faults = found + [fault for fault in judgement.faults if not _reads_any(scope.spec, fault, missing)]


def _reads_any(spec: Spec, fault: Fault, names: set[str]) -> bool:
    rule = spec.rules.get(fault.rule)
    return rule is not None and not names.isdisjoint(spec.reads(rule.require.names))


def _judge_in_order(
    spec: Spec, call: Call, soc: str, ignore: Collection[str], order: list[str] | None, at_fault: Collection[str]
) -> Judgement:
    """The inputs bind sizes in `order`, or as declared. The attributes `at_fault` count as already in error."""
    scope, faults, assumes = open_scope(spec, call, soc, ignore, at_fault)
    order = order or scope.form.inputs
    matcher = Matcher(scope)
    matcher.match(order)
    if not scope.exact:  # a let may have been worked out from a size that is now better known
        scope.forget_lets()
    faults += matcher.faults
    assumes += matcher.assumes
    if scope.form.dtypes:
        check_own_dtypes(scope, order, faults, assumes)
    if not faults and scope.exact and (way := way_through(scope.form, scope)):
        return Judgement(call, soc, scope, matcher.fits, faults, assumes, order, [way])
    if len(faults) > 1:
        drop_copies_of_wrong_inputs(scope, faults)
    if ignore:
        faults = [fault for fault in faults if fault.rule not in ignore]
    rule_scope = scope
    if faults:
        settle(rule_scope := with_faults_blamed(scope, faults), ignore)
    apply_rules(rule_scope.form.rules, rule_scope, faults, assumes)
    if rule_scope is not scope:
        scope.failures += rule_scope.failures
    return Judgement(call, soc, scope, matcher.fits, faults, assumes, order, [])


def _blame_the_odd_one_out(best: Judgement, ignore: Collection[str], *, break_ties: bool) -> Judgement:
    """The first input to bind a size may be the wrong one. Let each accused input go first, and keep what helps."""

    def cost(judgement: Judgement) -> tuple[int, int]:
        return sum(fault.rule == "shape" for fault in judgement.faults), len(judgement.errors) if break_ties else 0

    tried: set[str] = set()
    while len(tried) < _MAX_REORDERINGS:
        accused = (fault.subject for fault in best.faults if isinstance(fault.detail, WrongSize))
        if (name := next((name for name in accused if name not in tried), None)) is None:
            break
        tried.add(name)
        reordered = [name, *(other for other in best.order if other != name)]
        candidate = _judge_in_order(best.scope.spec, best.call, best.soc, ignore, reordered, {})
        # A new order may move the blame to another input. If it leaves no shape fault at all, that is believed
        # only where an input now fits another of its patterns: else a check may just have been skipped.
        if cost(candidate) < cost(best) and (cost(candidate)[0] or _takes_another_pattern(candidate, best)):
            best = candidate
    return best


def _takes_another_pattern(one: Judgement, other: Judgement) -> bool:
    ours, theirs = ({(fit.name, fit.member): id(fit.pattern) for fit in each.fits} for each in (one, other))
    return ours.keys() == theirs.keys() and ours != theirs and len(one.assumes) <= len(other.assumes)


def _note_what_is_unchecked(judgement: Judgement) -> None:
    scope, spec, notes = judgement.scope, judgement.scope.spec, []
    for entry in scope.form.gaps:
        applies = scope.holds(entry.when)
        if applies is True:
            notes.append(Fault("unchecked", "", scope.fill(entry.message), "warning"))
            judgement.has_a_say = judgement.has_a_say and entry.only.socs is None
        elif applies is not False and applies is not BLAMED:
            judgement.assumes.append(
                f"the call is not a case that opcheck leaves unchecked: {scope.fill(entry.message)}"
            )
        # What a source did not record may well be the unchecked mode; a size of -1 is no reason to think so.
        if entry.waives and (applies is True or applies is UNKNOWN):
            judgement.faults = [_waive(spec, fault, entry.waives) for fault in judgement.faults]
    for name in judgement.order:
        for tensor in members_of(judgement.call.arguments.get(name)):
            if tensor.format not in spec.inputs[name].formats:
                message = f"the rules for {name} in the format {tensor.format} are not recorded"
                notes.append(Fault("unchecked", name, message, "warning"))
                break
    if scope.failures and not judgement.errors:
        expression, error = scope.failures[0]
        message = f"the spec's `{expression.source}` can't be evaluated for this call ({error})"
        notes.append(Fault("unchecked", "", message, "warning"))
    judgement.faults += notes


def _waive(spec: Spec, fault: Fault, waives: frozenset[str]) -> Fault:
    is_certain = fault.rule == "missing" or isinstance(fault.detail, Only)
    is_waived = bool(waives & names_of(spec, fault)) or ("all" in waives and not is_certain)
    return fault._replace(severity="warning", waived=True) if is_waived and fault.severity == "error" else fault
