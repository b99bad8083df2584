"""Puts shape faults into words: what the user has, what it should be, and who else says so."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from opcheck.check.faults import Fault, Fit, Placed, WrongRank, WrongSize
from opcheck.check.inference import expected_shape
from opcheck.check.judgement import Judgement
from opcheck.check.scope import describe, has_value
from opcheck.explain.fixes import Fixer, Offer, best_of
from opcheck.model.report import Diagnostic, Mark
from opcheck.model.tensor import members_of
from opcheck.model.words import listed
from opcheck.spec.patterns import Kind, Pattern

_MAX_MARKS = 4


def group_shape_faults(faults: list[Fault]) -> Iterator[list[Fault]]:
    """One group for each input, except that inputs which are wrong in the same way share one."""
    by_input: dict[str, list[Fault]] = {}
    for fault in faults:
        by_input.setdefault(fault.subject, []).append(fault)
    by_story: dict[frozenset[str], list[Fault]] = {}
    for own in by_input.values():
        by_story.setdefault(frozenset(map(_story, own)), []).extend(own)
    yield from by_story.values()


def _story(fault: Fault) -> str:
    detail = fault.detail
    if isinstance(detail, WrongRank):
        return f"{detail.tensor.rank} {[str(each) if each.runs else len(each.terms) for each in detail.patterns]}"
    return f"{detail.at.term.source} {detail.at.size} {detail.expected} {'' if detail.at.term.name else detail.at.axes}"


class ShapeExplainer:
    def __init__(self, judgement: Judgement, fixer: Fixer) -> None:
        self._judgement, self._fixer = judgement, fixer
        self._scope, self._spec = judgement.scope, judgement.scope.spec

    def explain(self, faults: list[Fault]) -> Diagnostic:
        """`faults` are one group."""
        stories: dict[str, list[Fault]] = {}
        for fault in faults:
            stories.setdefault(_story(fault), []).append(fault)
        sentences, marks, args = [], self._marks_of_accused(faults), [fault.subject for fault in faults]
        for same in list(stories.values())[:3]:
            labels = list(dict.fromkeys(map(self._label_of, same)))
            subject = f"{listed(labels[:6])} {'has' if len(labels) == 1 else 'have'}"
            detail = same[0].detail
            if isinstance(detail, WrongRank):
                sentences.append(f"{subject} rank {detail.tensor.rank}, but {self._wanted_rank(same)}")
                args += self._choosers(same[0].subject)
                continue
            witnesses = self._witnesses(detail)
            sentences.append(f"{subject} {self._amount(detail)}, but {self._wanted_size(detail, witnesses)}")
            args += [name for name in self._spec.reads(_names_in(detail)) if name in self._spec.arguments]
            args += [fit.name for fit, _ in witnesses]
            marks += self._marks_of_witnesses(witnesses)
        offer = self._offer(faults)
        patterns = " or ".join(map(str, _patterns_of(faults[0])))
        hint = offer.hint if offer else f"give {self._fixer.spelling(faults[0].subject)} the shape {patterns}"
        fixes = offer.fixes if offer else ()
        return Diagnostic("error", "shape", tuple(dict.fromkeys(args)), "; ".join(sentences), hint, fixes, tuple(marks))

    def _label(self, name: str, member: int) -> str:
        return self._fixer.spelling(name) + (f"[{member}]" if len(members_of(self._scope[name])) > 1 else "")

    def _label_of(self, fault: Fault) -> str:
        detail = fault.detail
        return self._label(fault.subject, detail.member if isinstance(detail, WrongRank) else detail.fit.member)

    def _choosers(self, name: str) -> list[str]:
        """The attributes with a few values, such as a layout, that have a say in which pattern an input gets."""
        return [each for each in self._fixer.shape_choosers([name]) if self._spec.attrs[each].choices]

    def _wanted_rank(self, faults: list[Fault]) -> str:
        wrong = faults[0].detail
        is_shared = len({str([*map(str, fault.detail.patterns)]) for fault in faults}) == 1
        ranks = {self._rank_of(pattern): None for pattern in sorted(wrong.patterns, key=lambda p: len(p.terms))}
        shown = f": {listed(wrong.patterns, 'or')}" if is_shared and len(wrong.patterns) <= 3 else ""
        left = (name for name in self._choosers(faults[0].subject) if name in self._fixer.layouts)
        defaults = [f"{self._fixer.spelling(n)} is {self._scope[n]}" for n in left if self._fixer.is_left_at_default(n)]
        return f"must have rank {listed(ranks, 'or')}{shown}" + (f", as {listed(defaults)} by default" * bool(defaults))

    def _rank_of(self, pattern: Pattern) -> str:
        runs = [self._scope.value(option) for t in pattern.terms if t.kind is Kind.RUN for option in t.options]
        known = [run for run in runs if isinstance(run, tuple)]
        rank = len(pattern.terms) - pattern.runs + sum(map(len, known))
        return str(rank) if len(known) == pattern.runs else f"{rank} or more"

    def _amount(self, wrong: WrongSize) -> str:
        at = wrong.at
        noun = self._spec.sizes.get(at.term.name or "")
        if at.term.kind is Kind.RUN:
            return f"{describe(at.size)} for {noun or at.term.source}"
        if noun:
            singular = re.sub(r"s\b", "", noun, count=1)
            return f"{at.size} {singular if describe(at.size) == '1' else noun}"
        return f"{at.term.name} = {at.size}" if noun is not None else f"{at.size} on axis {at.axes.start}"

    def _wanted_size(self, wrong: WrongSize, witnesses: list[tuple[Fit, Placed]]) -> str:
        term = wrong.at.term
        spelling = self._fixer.spelling
        read = {name: self._scope.read(name) for name in _names_in(wrong)}
        others = {name: value for name, value in read.items() if name != wrong.unsolved and has_value(value)}
        given = listed(f"{spelling(n)} = {describe(others[n])}" for n in others if n not in self._spec.inputs)
        if wrong.unsolved:
            return f"{term.source} can't be that" + (f" with {given}" if given else "")
        values = listed(map(describe, wrong.expected), "or")
        labelled = [(self._label(fit.name, fit.member), at) for fit, at in witnesses]
        agreeing = list(dict.fromkeys(label for label, at in labelled if at.term.name and describe(at.size) == values))
        if term.name in self._spec.sizes and agreeing:
            who = listed(agreeing if len(agreeing) <= 4 else [*agreeing[:3], f"{len(agreeing) - 3} more"])
            return f"{who} {'has' if len(agreeing) == 1 else 'have'} {values}"
        if term.name in self._spec.sizes and (solved := [label for label, at in labelled if not at.term.name]):
            return f"{solved[0]} makes it {values}"
        if term.name:
            let = self._spec.lets.get(term.name)
            meaning = f" ({spelling.of_text(let.source)})" if let and len(let.source) < 50 else ""
            return f"{spelling(term.name)}{meaning} is {values}"
        bound = "at least " if term.kind is Kind.AT_LEAST else ""
        formula = term.options[0].source if term.kind in (Kind.AT_LEAST, Kind.RUN) else term.source
        if not _names_in(wrong):
            return f"must have {bound}{values}"
        return f"must have {bound}{values} ({formula}{f', with {given}' if given and formula not in others else ''})"

    def _witnesses(self, wrong: WrongSize) -> list[tuple[Fit, Placed]]:
        """The axes, not themselves in error, that give the sizes which the term reads."""
        sizes = [name for name in self._spec.reads(_names_in(wrong)) if name in self._spec.sizes]
        faults = (fault.detail for fault in self._judgement.faults if isinstance(fault.detail, WrongSize))
        accused = {(detail.fit.name, detail.fit.member, detail.at.axes.start) for detail in faults}
        per_member = set(self._spec.inputs[wrong.fit.name].each)
        return [
            (fit, at)
            for name in sizes
            for fit in self._judgement.fits
            for at in fit.terms()
            if at.term.kind is not Kind.AT_LEAST
            and any(name in option.names for option in at.term.options)
            and (fit.name, fit.member, at.axes.start) not in accused
            and (name not in per_member or fit.member == wrong.fit.member)
        ]

    def _marks_of_accused(self, faults: list[Fault]) -> list[Mark]:
        marks: dict[str, Mark] = {}
        for fault in faults:
            detail, label = fault.detail, self._label_of(fault)
            tensor = detail.tensor if isinstance(detail, WrongRank) else detail.fit.tensor
            axes = () if isinstance(detail, WrongRank) else tuple(detail.at.axes)
            earlier = marks[label].axes if label in marks else ()
            marks[label] = Mark(label, tensor, earlier + axes, beside=f"expected {_patterns_of(fault)[0]}")
        return list(marks.values())[:_MAX_MARKS]

    def _marks_of_witnesses(self, witnesses: list[tuple[Fit, Placed]]) -> list[Mark]:
        first_by_name: dict[str, tuple[Fit, Placed]] = {}
        for fit, at in witnesses:
            first_by_name.setdefault(at.term.name or "", (fit, at))
        if len(first_by_name) > 1:
            first_by_name.pop("", None)
        return [
            Mark(
                self._label(fit.name, fit.member),
                fit.tensor,
                tuple(at.axes),
                below=f"{at.term.name or at.term.source} = {describe(at.size)}",
            )
            for fit, at in list(first_by_name.values())[:2]
        ]

    def _offer(self, faults: list[Fault]) -> Offer | None:
        """The corrected shapes; or another value of an attribute, where that leaves no more wrong."""
        fixer, fix = self._fixer, dict(self._fixer.reshaped(self._scope, [fault.subject for fault in faults]))
        offers: list[Offer | None] = []
        for fault in faults:
            wrong, given = fault.detail, fix.get(fault.subject, self._judgement.call.arguments[fault.subject])
            if isinstance(wrong, WrongSize) and wrong.unsolved and wrong.expected:
                sizes: Any = members_of(given)[wrong.fit.member].shape
                if sizes[axis := wrong.at.axes.start] == wrong.at.size:  # no other input has settled it
                    nearest = min(wrong.expected, key=lambda size: abs(size - sizes[axis]))
                    fix[fault.subject] = fixer.with_shape(
                        given, wrong.fit.member, (*sizes[:axis], nearest, *sizes[axis + 1 :])
                    )
            elif isinstance(wrong, WrongRank):
                shapes = (expected_shape(self._scope, pattern) for pattern in wrong.patterns)
                if shape := next((s for s in shapes if isinstance(s, tuple) and all(type(n) is int for n in s)), None):
                    fix[fault.subject] = fixer.with_shape(given, wrong.member, shape)
        reshape = fixer.offer(fix, faults)
        if isinstance(first := faults[0].detail, WrongSize):
            offers += self._attribute_offers(first, faults)
        else:
            attrs = self._spec.attrs
            offers += (fixer.offer_values(n, attrs[n].choices, faults) for n in self._choosers(faults[0].subject))
        # An attribute is the odd one out against several inputs, and against the first, which is the data itself.
        accused = {fault.subject for fault in faults}
        is_outvoted = len(accused) > 1 or (isinstance(first, WrongSize) and accused == {next(iter(self._spec.inputs))})
        return best_of([*offers, reshape] if is_outvoted else [reshape, *offers])

    def _attribute_offers(self, wrong: WrongSize, faults: list[Fault]) -> Iterator[Offer | None]:
        size = wrong.at.size
        for name in self._spec.reads(_names_in(wrong)) if type(size) is int else ():
            if name not in self._spec.attrs:
                continue

            def passes(value: Any, name: str = name) -> bool:
                if wrong.unsolved:
                    return type(value) is int and value > 0 and size % value == 0
                scope = self._scope.fork({name: value})
                return any(describe(scope.value(option)) == str(size) for option in wrong.at.term.options)

            yield self._fixer.offer_values(name, self._fixer.attribute_values(name, {size}, passes), faults)


def _names_in(wrong: WrongSize) -> list[str]:
    return [name for option in wrong.at.term.options for name in option.names]


def _patterns_of(fault: Fault) -> tuple[Pattern, ...]:
    detail = fault.detail
    patterns: tuple[Pattern, ...] = detail.patterns if isinstance(detail, WrongRank) else (detail.fit.pattern,)
    return patterns
