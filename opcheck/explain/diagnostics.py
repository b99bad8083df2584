"""Turns a judgement's faults into diagnostics, each with the user's numbers and a way out."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Final

from opcheck.check.completion import implied_values
from opcheck.check.dtypes import carried_dtypes, nearest_in
from opcheck.check.faults import Fault, Misuse, TooLarge, WrongCombination, WrongRank, WrongSize
from opcheck.check.judgement import Judgement
from opcheck.check.scope import Scope, describe, has_value
from opcheck.explain.causes import Explained, by_cause
from opcheck.explain.fixes import Fixer, NoFixes, Offer, best_of
from opcheck.explain.shapes import ShapeExplainer, group_shape_faults
from opcheck.explain.slips import likeliest_slip
from opcheck.explain.targets import spell_guard
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import members_of
from opcheck.model.words import did_you_mean, listed, quoted
from opcheck.spec.expression import Expression
from opcheck.spec.guard import Only
from opcheck.spec.logic import ABSENT
from opcheck.spec.parts import Rule
from opcheck.spec.patterns import Kind, Term

_MAX_ROWS_TRIED: Final = 4


def messages_of(judgement: Judgement) -> list[Diagnostic]:
    """Each fault apart, and with no search for fixes."""
    return [each.diagnostic for each in Explainer(judgement, (), with_fixes=False).diagnostics()]


class Explainer:
    def __init__(self, judgement: Judgement, ignore: Collection[str], with_fixes: bool) -> None:
        self._judgement, self._fixer = judgement, (Fixer if with_fixes else NoFixes)(judgement, ignore)
        self._scope, self._spec = judgement.scope, judgement.scope.spec
        self._spelled, self._with_fixes = self._fixer.spelling, with_fixes

    def diagnostics(self, on_every_chip: Collection[tuple[str, str]] = ()) -> list[Explained]:
        """If some errors are those of every chip, no error of this chip alone is folded into them."""
        judgement, explained, foldable = self._judgement, list[Explained](), list[Explained]()
        slip = likeliest_slip(judgement, self._fixer) if self._with_fixes else None
        # The slip's hint takes the place of these faults' own, so no search is spent on them.
        replaced = {fault.key for fault in slip.clears} if slip and not slip.is_one_of_two else set()
        for group in _grouped(judgement.faults):
            can_fold = group[0].severity == "error" and (not on_every_chip or group[0].key in on_every_chip)
            is_replaced = can_fold and all(fault.key in replaced for fault in group)
            explainer = Explainer(judgement, (), with_fixes=False) if is_replaced else self
            explained.append(Explained(group, explainer._explain_group(group)))
            foldable += explained[-1:] if can_fold else []
        return by_cause(explained, foldable, slip, judgement, self._fixer)

    def _explain_group(self, group: list[Fault]) -> Diagnostic:
        fault = group[0]
        is_of_shape = _is_about_a_pattern(fault)
        diagnostic = (
            ShapeExplainer(self._judgement, self._fixer).explain(group) if is_of_shape else self._explain(fault)
        )
        doubt = " (an error in the cases that the spec covers)" if fault.waived else ""
        return replace(diagnostic, severity=fault.severity, message=diagnostic.message + doubt)

    def _explain(self, fault: Fault) -> Diagnostic:
        if isinstance(fault.detail, Diagnostic):
            return fault.detail
        if isinstance(fault.detail, Only):
            return self._lacking(fault, fault.detail)
        if isinstance(fault.detail, TooLarge):
            message = f"{self._spelled(fault.detail.tensor)} has more than 2^63 - 1 elements"
            return _diagnostic(fault, [fault.subject], message, None, "use smaller tensors")
        if isinstance(fault.detail, Misuse) and self._scope.api:
            from opcheck.explain.signature import explain_misuse

            return explain_misuse(self._spec, self._scope.api, fault, fault.detail)
        match fault.rule:
            case "missing":
                return self._missing(fault)
            case "choice":
                return self._choice(fault)
            case "dtype":
                return self._combination(fault, fault.detail) if not fault.subject else self._own_dtype(fault)
            case "unchecked":
                args = [fault.subject] if fault.subject else []
                return _diagnostic(fault, args, f"not checked: {fault.detail}", None, "only a run on the chip can tell")
        return self._rule(fault, self._spec.rules[fault.rule])

    def _lacking(self, fault: Fault, only: Only) -> Diagnostic:
        name, where = fault.subject, spell_guard(only)
        offer = self._fixer.offer({name: None}, [fault]) if name else None
        message = f"{self._spelled(name) or self._judgement.call.api} exists only {where}"
        return _diagnostic(fault, [name] if name else [], message, offer, f"call it {where}")

    def _missing(self, fault: Fault) -> Diagnostic:
        name, spelled = fault.subject, self._spelled(fault.subject)
        if name in self._spec.inputs:
            offer = self._fixer.offer(self._fixer.added(name), [fault])
            patterns = self._scope.select(self._spec.inputs[name].shape)
            says_something = isinstance(patterns, tuple) and all(str(each) != "[...]" for each in patterns)
            shape = f" with the shape {listed(patterns, 'or')}" if says_something else ""
            otherwise = f"pass {spelled}{shape}, or use --partial to check the rest"
        else:
            offer = self._fixer.offer_values(name, implied_values(self._judgement, name), [fault])
            otherwise = f"pass {spelled}=VALUE, of type {self._spec.attrs[name].type}"
        return _diagnostic(fault, [name], f"{spelled} is required", offer, otherwise)

    def _choice(self, fault: Fault) -> Diagnostic:
        name = fault.subject
        declared = self._spec.attrs[name]
        value, choices = self._judgement.call.arguments.get(name, declared.default), declared.choices
        shown = quoted(value) if isinstance(value, str) else describe(value)
        message = f"{self._spelled(name)} is {shown}, but must be {listed(map(describe, choices), 'or')}"
        meant = did_you_mean(value, choices) if isinstance(value, str) else ""
        nearest_first = sorted(choices, key=lambda choice: f" {choice}?" not in meant)
        offer = self._fixer.offer_values(name, nearest_first, [fault])
        return _diagnostic(fault, [name], message, offer, f"use one of the allowed values of {self._spelled(name)}")

    def _own_dtype(self, fault: Fault) -> Diagnostic:
        name, allowed = fault.subject, fault.detail
        dtypes = [tensor.dtype for tensor in members_of(self._scope[name])]
        at, found = next((at, dtype) for at, dtype in enumerate(dtypes) if describe(dtype) not in allowed)
        label = self._spelled(name) + ("" if len(set(map(describe, dtypes))) == 1 else f"[{at}]")
        cases = self._spec.inputs[name].dtype
        causes = self._arguments_behind([each for case in cases for each in (case.value, case.when) if each])
        offer = best_of(self._fixer.offer(self._fixer.retyped({name: dtype}), [fault]) for dtype in allowed)
        message = f"{label} is {found}, but must be {listed(allowed, 'or')}" + (" in this call" if causes else "")
        return _diagnostic(fault, [name, *causes], message, offer, f"cast {self._spelled(name)}")

    def _combination(self, fault: Fault, wrong: WrongCombination) -> Diagnostic:
        carried = [entry for entry in carried_dtypes(self._scope) if isinstance(entry[2], str)]
        conditions = self._arguments_behind([row.when for row in self._spec.dtypes if row.when])
        args = [*wrong.changes, *(name for name, _, _ in carried), *conditions]
        accused: dict[tuple[str, str], dict[str, None]] = {}
        for name, variable, dtype in carried:
            if wrong.changes.get(name, dtype) != dtype:
                accused.setdefault((variable, dtype), {})[name] = None
        kept = [entry for entry in carried if entry[2] == wrong.changes.get(entry[0], entry[2])]
        by_reason: dict[tuple[str, str], list[tuple[str, str, str]]] = {}
        for (variable, dtype), names in accused.items():
            ever = dict.fromkeys(option for row in wrong.rows for option in row[variable])
            peers = [entry for entry in kept if entry[1] == variable]
            if peers or dtype in ever:
                why = (
                    f"but {self._dtypes_of(peers)}"
                    if peers
                    else f"which does not go with the rest: {self._dtypes_of(kept)}"
                )
                why = why if kept else "which is not an allowed combination"
            else:
                why = f"but must be {listed(ever, 'or')}"
            by_reason.setdefault((dtype, why), []).extend((name, variable, dtype) for name in names)
        sentences = (f"{self._dtypes_of(entries)}, {why}" for (_, why), entries in by_reason.items())
        message = "; ".join(sentences) or "no combination of dtypes is allowed for this call"
        # The smallest change may lead to another fault, where a larger one does not.
        others = sorted((nearest_in(row, carried)[0] for row in wrong.rows), key=len)[:_MAX_ROWS_TRIED]
        offer = best_of(self._fixer.offer(self._fixer.retyped(dict(to)), [fault]) for to in (wrong.changes, *others))
        return _diagnostic(fault, args, message, offer, f"`opcheck show {self._spec.name}` lists the combinations")

    def _dtypes_of(self, carried: list[tuple[str, str, str]]) -> str:
        """`x and dy are float16, and mean is float32`."""
        by_dtype: dict[str, dict[str, None]] = {}
        for name, _, dtype in carried:
            by_dtype.setdefault(dtype, {})[self._spelled(name)] = None
        phrases = (f"{listed(names)} {'is' if len(names) == 1 else 'are'} {of}" for of, names in by_dtype.items())
        return ", and ".join(phrases)

    def _rule(self, fault: Fault, rule: Rule) -> Diagnostic:
        scope = self._scope.fork(fault.detail)
        has_message = rule.message.parts and scope.can_fill(rule.message)
        message = self._spelled.of_text(scope.fill(rule.message) if has_message else _plain_message(scope, rule))
        if rule.caveat:
            message = f"{message.rstrip('.')}. {rule.caveat}"
        advice = self._spelled.of_text(scope.fill(rule.hint)) if rule.hint and scope.can_fill(rule.hint) else ""
        offer = self._fixer.suggested(rule, fault) or (None if advice else self._fixer.search(rule, fault))
        if offer and advice:
            offer = offer._replace(hint=f"{advice}; {offer.hint}")
        own = [rule.require, *([rule.loop.rows] if rule.loop else []), *([rule.when] if rule.when else [])]
        inputs, given = self._spec.inputs, self._judgement.call.arguments
        mentioned = [name for when in rule.conditions for name in when.names]
        features = [name for name in self._spec.reads(mentioned) if name in inputs and inputs[name].optional]
        around = [name for name in (*mentioned, *features) if name in given]
        args = [*self._arguments_behind(own), *around]
        return _diagnostic(fault, args, message, offer, advice or f"change the call so that {rule.require.source}")

    def _arguments_behind(self, expressions: list[Expression]) -> list[str]:
        """The arguments that expressions mention, and the inputs that carry the sizes and dtypes that they read."""
        spec, given = self._spec, self._judgement.call.arguments
        found = []
        for expression in expressions:
            for name in spec.reads(expression.names):
                if name in spec.arguments:
                    # What a let merely tests for being absent is no part of this call's fault.
                    is_involved = (
                        name in expression.names or self._scope[name] is not ABSENT or expression is expressions[0]
                    )
                    found += [name] if is_involved else []
                elif name in (self._judgement.call.params or ()):
                    found.append(name)
                elif name in spec.sizes:
                    found += [fit.name for fit in self._judgement.fits if _carries(fit.pattern.terms, name)]
                elif name in spec.dtype_variables:
                    found += [other for other in spec.inputs if spec.inputs[other].variable == name and other in given]
        return found


def _grouped(faults: list[Fault]) -> list[list[Fault]]:
    """In their order, with the shape faults that tell one story together."""
    by_first = {id(group[0]): group for group in group_shape_faults([*filter(_is_about_a_pattern, faults)])}
    groups = (by_first.get(id(fault)) if _is_about_a_pattern(fault) else [fault] for fault in faults)
    return [group for group in groups if group]


def _is_about_a_pattern(fault: Fault) -> bool:
    return isinstance(fault.detail, WrongRank | WrongSize)


def _plain_message(scope: Scope, rule: Rule) -> str:
    """For a rule that has no message, or one that reads what this call leaves open: the requirement and its values."""
    facts = []
    for name in dict.fromkeys((*rule.require.names, *(rule.loop.variables if rule.loop else ()))):
        value = scope.read(name)
        if has_value(value) or value is ABSENT:
            facts.append(f"{name} is absent" if value is ABSENT else f"{name} = {describe(value)}")
    return f"{rule.require.source} does not hold" + (f": {listed(facts)}" if facts else "")


def _carries(terms: tuple[Term, ...], name: str) -> bool:
    return any(name in option.names for term in terms if term.kind is not Kind.AT_LEAST for option in term.options)


def _diagnostic(fault: Fault, args: list[str], message: str, offer: Offer | None, otherwise: str) -> Diagnostic:
    hint, fixes = (offer.hint, offer.fixes) if offer else (otherwise, ())
    return Diagnostic(fault.severity, fault.rule, tuple(dict.fromkeys(args)), message, hint, fixes)
