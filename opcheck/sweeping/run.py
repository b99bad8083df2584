"""Judges some calls for each combination of values."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple

from opcheck.batch.summary import Standing, standing_of
from opcheck.checker import Checker
from opcheck.formats.entry import not_checked
from opcheck.model.call import Call
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.remembering import remember
from opcheck.model.report import Diagnostic, Report
from opcheck.model.target import Target, parse_target, release_line
from opcheck.model.words import did_you_mean, listed
from opcheck.spec.problems import SpecError
from opcheck.sweeping.axes import Axes
from opcheck.sweeping.formula import FORMULA_RULE, NoValue, Values
from opcheck.sweeping.model_config import ModelConfig
from opcheck.sweeping.template import CallTemplate, require_no_names
from opcheck.sweeping.written import WrittenCall

_MAX_REMEMBERED: Final = 4096
"""For each call."""


class Combination(NamedTuple):
    at: dict[str, Any]
    """The value tried for each name."""
    reports: tuple[Report, ...]
    """One for each call, in their order."""

    @property
    def ok(self) -> bool:
        """Whether no error was found, and some call got a verdict."""
        return all(each.ok for each in self.reports) and any(each.coverage != "none" for each in self.reports)

    @property
    def standing(self) -> Standing:
        standings = set(map(standing_of, self.reports))
        return "invalid" if "invalid" in standings else standings.pop() if len(standings) == 1 else "partly checked"


class Sweep:
    """Iterating gives each `Combination`, with the last name changing fastest. Raises `InputError`."""

    def __init__(self, calls: Sequence[WrittenCall], axes: Axes, config: ModelConfig, checker: Checker) -> None:
        self.axes, self.checker = axes, checker
        known = {*config.values, *axes}.difference(Target._fields)
        self.calls = [SweptCall(written, checker, known) for written in calls]
        for call in self.calls:
            call.require_values(known)
        mentioned = {name for call in self.calls for name in call.template.names}
        for name in (name for name in axes if name not in Target._fields):
            self._sweep_argument(name, mentioned)
        self.from_config = {name: config.values[name] for name in config.values if name in mentioned - axes.keys()}
        self.derived = {name: keys for name, keys in config.derived.items() if name in self.from_config}
        for name, keys in self.derived.items():
            if not axes.keys().isdisjoint(keys):
                raise InputError(f"the config has no {name}, and {'/'.join(keys)} is swept; write that in its place")
        for call in self.calls:
            call.axes = [name for name in axes if name in Target._fields or name in call.template.names]

    def __len__(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def __iter__(self) -> Iterator[Combination]:
        varying = {name for name, values in self.axes.items() if len(values) > 1}
        # A call that reads only some of the names comes out the same in many combinations.
        judges = [call.report if varying.issubset(call.axes) else call.remembered_report for call in self.calls]
        values = Values(self.from_config)
        for point in itertools.product(*self.axes.values()):
            values |= (at := dict(zip(self.axes, point, strict=True)))
            yield Combination(at, tuple([judge(values) for judge in judges]))

    def values_at(self, at: Mapping[str, Any]) -> Values:
        return Values({**self.from_config, **at})

    def _sweep_argument(self, name: str, mentioned: set[str]) -> None:
        """A name that is an argument too sets it where a call gives or mentions it. If none does, it sets it in all."""
        able = [call.template for call in self.calls if call.template.declared(name)]
        asking = [template for template in able if template.places_of(name) or name in template.names]
        for template in asking if asking or name in mentioned else able:
            template.sweep_argument(name)
        if able and not any(name in call.template.names for call in self.calls):
            raise InputError(f"{name} is written as a formula, so its values would not be tried; sweep a name in that")
        if not able and name not in mentioned:
            names = listed(sorted(mentioned)) if mentioned else "none"
            near = did_you_mean(name, [*mentioned, *Target._fields, *self.calls[0].template.arguments])
            raise InputError(f"no call has a name or an argument {name}{near or f'; the names in use are {names}'}")


class SweptCall:
    def __init__(self, written: WrittenCall, checker: Checker, known: set[str]) -> None:
        self.written, self._checker = written, checker
        self.axes: list[str] = []
        """The swept names that it reads."""
        self._checkers: dict[tuple[Any, Any], Checker] = {}
        self._reports: dict[tuple[int, ...], Report] = {}
        try:
            self.template = CallTemplate(written, checker, known)
        except SpecError:
            raise
        except InputError as error:
            raise InputError(f"{written.place}{error}") from None

    def require_values(self, known: set[str]) -> None:
        if name := next((name for name in self.template.names if name not in known), None):
            advice = did_you_mean(name, known, 0.8) or f"; add --over {name}=VALUE,..., or a --config that has it"
            raise InputError(f"{self.written.place}{name} has no value{advice}")

    def full_report(self, values: Values) -> Report:
        call = self.call(values)
        return self.checker_at(values).report(call) if isinstance(call, Call) else call

    def remembered_report(self, values: Values) -> Report:
        key = tuple([id(values[name]) for name in self.axes])  # a value may be a list, and 1 is not 1.0
        return self._reports.get(key) or remember(self._reports, key, self.report(values), _MAX_REMEMBERED)

    def report(self, values: Values) -> Report:
        """With no search for fixes, which would take ten times as long. The sweep itself is that search."""
        call = self.call(values)
        return self.checker_at(values).examine(call, with_fixes=False)[0] if isinstance(call, Call) else call

    def call(self, values: Values) -> Call | Report:
        """The plain call; or the report, where there is none to judge."""
        try:
            checker = self.checker_at(values)
            filled, failures = self.template.filled(values)
            if failures:
                return self._refusal(failures, checker.target)
            call = self.template.bind(filled, checker)
            require_no_names(call)
        except SpecError:
            raise
        except NotCovered as reason:
            return not_checked(reason.op or self.template.op, checker.target.soc, str(reason)).report
        except InputError as error:
            at = ", ".join(f"{name}={values[name]}" for name in self.axes)
            raise InputError(f"{self.written.place}{at and f'with {at}: '}{error}") from None
        return call

    def checker_at(self, values: Values) -> Checker:
        """A swept chip or release outranks the call's own, and that the options'."""
        key = values.get("soc"), values.get("cann")
        if key not in self._checkers:
            own, otherwise = self.written, self._checker.target
            target = parse_target(key[0] or own.soc or otherwise.soc, key[1] or own.cann or otherwise.cann)
            self._checkers[key] = self._checker._replace(target=target)
        return self._checkers[key]

    def _refusal(self, failures: Mapping[str, NoValue], target: Target) -> Report:
        arguments: dict[tuple[str, str], list[str]] = {}
        for argument, failure in failures.items():
            arguments.setdefault((failure.message, failure.hint), []).append(argument)
        errors = (Diagnostic("error", FORMULA_RULE, tuple(names), *words) for words, names in arguments.items())
        return Report(
            self.template.op, target.soc, "none", tuple(errors), cann=target.cann and release_line(target.cann)
        )
