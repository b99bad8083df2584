"""The one way in: a catalogue, a target and options, and what can be asked of them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from opcheck.aten.names import JIT, RESULT, TABLE_RULES, overload_in
from opcheck.bind.arguments import make_call
from opcheck.bind.settings import in_this_environment
from opcheck.check.chips import ByChips, judge_on_chips
from opcheck.check.judgement import Judgement
from opcheck.explain.report import examine
from opcheck.explain.targets import notes_on_chip
from opcheck.model.call import Call
from opcheck.model.errors import HandedOn, InputError, NotCovered, unknown_name
from opcheck.model.report import Diagnostic, Report
from opcheck.model.target import Target
from opcheck.project import chip_as_spelled, choose_target, project_target
from opcheck.spec.catalogue import Catalogue, SpecPaths, open_catalogue
from opcheck.spec.contract import ENGINE_RULES, NAME_RULE, OUTPUT_RULE, RELEASE_RULE, SETUP_RULE, UNUSED_RULE, Spec

T = TypeVar("T")

_RULES_OF_EVERY_SPEC = (*ENGINE_RULES, OUTPUT_RULE, RELEASE_RULE, UNUSED_RULE, NAME_RULE)


class Checker(NamedTuple):
    catalogue: Catalogue
    target: Target = Target()
    """For calls that name none of their own."""
    ignore: tuple[str, ...] = ()
    """The rules and blocks that are turned off."""
    strict: bool = False
    """Whether a warning is an error."""
    notes: tuple[Diagnostic, ...] = ()
    """What every report should say of the options."""
    reads_environment: bool = True
    """Whether a setting that a call leaves out is taken from its environment variable."""

    @classmethod
    def open(
        cls,
        specs: SpecPaths = None,
        soc: str | None = None,
        cann: str | None = None,
        ignore: Collection[str] | None = None,
        strict: bool = False,
    ) -> Checker:
        """From options as the user spells them. What they leave out of the target, the project's settings give."""
        in_file = Target() if soc and cann else project_target(os.getcwd())
        target, notes = choose_target(soc, cann, in_file), notes_on_chip(chip_as_spelled(soc, in_file))
        return cls(open_catalogue(specs), target, tuple(ignore or ()), strict, notes)

    def bind(
        self,
        name: str,
        positional: Sequence[Any] = (),
        keywords: Iterable[tuple[str, Any]] = (),
        *,
        partial: bool = False,
    ) -> Call:
        """The call of an operator or of an API. Raises `InputError`."""
        keywords = list(keywords)
        if overload := self.aten_overload(name, [key for key, _ in keywords]):
            from opcheck.aten.binding import bind_overload

            return bind_overload(self.catalogue, overload, positional, keywords, self.target)

        def attempt(spec: Spec) -> Call:
            arguments = named_arguments(spec, name, positional, keywords)
            return make_call(spec, arguments, name=name, target=self.target, partial=partial)

        return self.follow(name, attempt)

    def aten_overload(self, name: str, keywords: Collection[str] = ()) -> str | None:
        """The overload, if a call is for the table to route. A spec may have one among its own APIs, as `torch.mm`."""
        overload = overload_in(name)
        if overload is None or JIT in keywords or RESULT in keywords:
            return overload
        return None if any(spec.find_api(name) for spec in self.catalogue.all_for(name)) else overload

    def from_table(self, name: str) -> Spec | None:
        """The light spec of an aten overload or an aclnn function."""
        if overload_in(name) is None and name[:5].lower() != "aclnn":
            return None
        from opcheck.aten.specs import table_spec

        return table_spec(name)

    def _only_spec(self, name: str) -> Spec:
        return self.catalogue.get(name) or self.from_table(name) or self.catalogue.find(name)

    def follow(self, name: str, attempt: Callable[[Spec], T]) -> T:
        """What `attempt` makes of the operator that a call goes to. A function may lead to one of several."""
        specs = self.catalogue.all_for(name) or [self._only_spec(name)]
        refusals: list[InputError] = []
        for spec in specs:
            try:
                return attempt(spec)
            except InputError as error:
                # It may just be that the call names the arguments of one of the other operators.
                if isinstance(error, NotCovered) and not isinstance(error, HandedOn):
                    raise
                refusals.append(error)
        # A fault in the arguments says the most; then an operator with no spec; least, one that was tried too.
        tried = {spec.name for spec in specs}
        raise min(refusals, key=lambda refusal: (isinstance(refusal, HandedOn), getattr(refusal, "to", "") in tried))

    def find(self, name: str) -> Spec:
        """The operator that a name stands for. For a function, that which it runs by default on the target's chip."""
        if len(self.catalogue.all_for(name)) > 1:
            with suppress(NotCovered):
                return self.spec_of(self.bind(name, partial=True))
        return self._only_spec(name)

    def spec_of(self, call: Call) -> Spec:
        return self.catalogue.operators.get(call.op) or self.from_table(call.op) or self.catalogue.find(call.op)

    def judge(self, call: Call) -> ByChips:
        """The faults alone, which is cheaper than a report: no words are built, and no fixes sought."""
        spec = self.spec_of(call)
        return judge_on_chips(spec, self._with_settings(spec, call), self.ignored_in(spec))

    def report(self, call: Call) -> Report:
        return self.examine(call)[0]

    def examine(self, call: Call, *, with_fixes: bool = True) -> tuple[Report, Judgement]:
        """The report, and the judgement that its outputs come from."""
        spec = self.spec_of(call)
        ignored = self.ignore and self.ignored_in(spec)
        report, judgement = examine(spec, self._with_settings(spec, call), ignored, with_fixes=with_fixes)
        if self.catalogue.roots and self.catalogue.hides_a_built_in(spec):
            message = f"{spec.files[0]} stands in for the built-in spec of {spec.name}"
            report = report.with_diagnostics([Diagnostic("note", SETUP_RULE, (), message)])
        if self.notes:
            report = report.with_diagnostics(self.notes)
        return self.weighed(report) if self.strict else report, judgement

    def _with_settings(self, spec: Spec, call: Call) -> Call:
        return in_this_environment(spec, call) if spec.settings and self.reads_environment else call

    def command_line(self, call: Call) -> str:
        from opcheck.bind.unbind import command_line

        return command_line(self.spec_of(call), call)

    def weighed(self, report: Report) -> Report:
        """For a report that has gained warnings since it was made."""
        return report.strictly() if self.strict else report

    def ignored_in(self, spec: Spec) -> tuple[str, ...]:
        return tuple(
            name for name in self.ignore if name in _RULES_OF_EVERY_SPEC or name in spec.rules or name in spec.blocks
        )

    def require_known_rules(self, name: str | None = None) -> None:
        """Raises `InputError` for a rule to ignore that the operator lacks; with no name, that all operators lack."""
        if not self.ignore:
            return
        catalogue, known = self.catalogue, set(_RULES_OF_EVERY_SPEC)
        if name is None or overload_in(name) is not None:  # an overload may lead to any operator
            known.update(TABLE_RULES)
            specs: Iterator[Spec] = map(catalogue.find, catalogue.names())
        else:
            specs = iter(catalogue.all_for(name) or [self._only_spec(name)])
        for rule in self.ignore:
            while rule not in known:
                if (spec := next(specs, None)) is None:
                    raise unknown_name("rule", rule, known, f"`opcheck show {name or 'OP'}` lists the rules")
                known.update(spec.rules, spec.blocks)


def named_arguments(
    spec: Spec, name: str, positional: Sequence[Any], keywords: Sequence[tuple[str, Any]]
) -> dict[str, Any]:
    arguments = dict(keywords)
    if not positional and len(arguments) == len(keywords):
        return arguments
    from opcheck.bind.places import by_name

    return by_name(spec, name, positional, keywords)
