"""Every use that the net makes of opcheck's internals. Calls go in and come out as a snapshot holds them."""

from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from opcheck import InputError
from opcheck.bind import arguments, values
from opcheck.check import judgement, opening, releases, shapes, straight_line
from opcheck.check.chips import chips_on
from opcheck.check.inference import infer_outputs
from opcheck.check.judgement import judge
from opcheck.explain import fixes
from opcheck.explain.report import examine
from opcheck.model.call import to_plain
from opcheck.model.target import RELEASES, Target
from opcheck.sampling.rebuild import rebuild
from opcheck.spec import compiler, functions
from opcheck.spec.document import Document
from opcheck.spec.logic import ABSENT
from opcheck.spec.node import Node, ReadState
from opcheck.spec.read_spec import _read, build_spec
from opcheck.spec.roots import BUILT_IN, spec_files
from tests.net.limits import limits_of, moved, watched
from tests.net.snapshot import FOLDER, Call

SNAPSHOTS = {
    f"{path.parent.name}/{path.stem}": FOLDER / path.parent.name / f"{path.stem}.txt"
    for path in map(Path, spec_files(BUILT_IN))
}
"""By `FAMILY/op_name`, where each built-in operator's snapshot belongs."""


def turn_off_fast_paths(monkeypatch):
    """For specs that have judged no call yet, since what the fast paths have learnt is kept with a spec."""
    monkeypatch.setattr(shapes, "fit_quickly", lambda *_: False)
    monkeypatch.setattr(arguments, "_short_cuts", lambda _: {})
    monkeypatch.setattr(values, "quick_reader", lambda _: lambda spelling: None)
    monkeypatch.setattr(releases, "_in_doubt", lambda spec, judged, groups, ignore: groups)
    for module in (opening, judgement, fixes):
        monkeypatch.setattr(module, "settle", _settle_nothing)
    monkeypatch.setattr(judgement, "learn_from", lambda scope: None)


def _settle_nothing(scope, ignore):
    given = [name for name in scope.spec.inputs if scope[name] is not ABSENT]
    scope.form = replace(scope.plan.any_form, inputs=given)
    return scope.form


def compile_early(monkeypatch):
    monkeypatch.setattr(straight_line, "CALLS_BEFORE_COMPILING", 3)


class Trial(NamedTuple):
    """What the search learns from a call on one chip, with no time spent on words."""

    call: Call
    errors: int
    warnings: int
    gaps: dict
    """By limit, `left - right` each time that it was evaluated."""
    sizes: dict


class Operator:
    def __init__(self, key):
        self.key, self._compiled = key, {}
        self._data = Document(BUILT_IN / f"{key}.yaml").data
        self.spec = self._build(self._data)
        self.name, self.socs, self.limits = self.spec.name, self.spec.socs, limits_of(self._data)
        self.releases = RELEASES
        self._own_name = cache(lambda name, key: self.spec.find_argument(key, self.spec.find_api(name)))
        called = (name for api in self.spec.apis.values() for name in api.names)
        self.names = [*dict.fromkeys([self.name, *self.spec.aliases, *called])]

    def written_calls(self):
        """Each example and each rule's `fails`, with a note that says which it is."""
        for name, example in self.spec.examples.items():
            yield Call(example.api or self.name, example.soc, dict(example.arguments), example.cann), f"example {name}"
        for name, rule in self.spec.rules.items():
            if fails := rule.fails:
                soc = fails.soc or next(
                    (soc for soc in chips_on(self.spec, fails.cann) if soc in (rule.only.socs or ())), None
                )
                yield Call(fails.api or self.name, soc, dict(fails.arguments), fails.cann), f"fails {name}"

    def newest_with(self, name, soc):
        """The newest release that has this name on this chip; None if that is the newest of all, or there is none."""
        api = self.spec.find_api(name)
        having = [
            each for each in RELEASES if soc in chips_on(self.spec, each) and (not api or each in api.only.releases)
        ]
        return having[-1] if having and having[-1] != RELEASES[-1] else None

    def mutant(self, limit, step):
        """Moving a limit changes no name and no signature, so most of building a spec can be skipped."""
        spec = _read(Node(moved(self._data, limit, step), (), ReadState(self._compiled)), ())
        return replace(spec, read_apis=lambda _: self.spec.apis)

    def report(self, spec, call, with_fixes=True):
        return examine(spec, self._bind(spec, call), with_fixes=with_fixes)[0]

    def outcome(self, spec, call):
        """Differs between two specs where their verdicts do, at a fraction of a report's cost."""
        judged = judge(spec, self._bind(spec, call), call.soc)
        return {(fault.rule, fault.severity) for fault in judged.faults}, infer_outputs(judged.scope)

    def trial(self, call):
        """None for a call that gets no verdict."""
        spec = self._watched
        try:
            with _watching() as gaps:
                judged = judge(spec, self._bind(spec, call), call.soc)
                infer_outputs(judged.scope)  # which may read a `let` that no rule came to read
        except InputError:
            return None
        errors = len(judged.errors)
        sizes = {name: judged.scope[name] for name in spec.sizes if name in judged.scope}
        return Trial(call, errors, len(judged.faults) - errors + len(judged.assumes), gaps, sizes)

    def resized(self, call, changes):
        """The call with other values for sizes or attributes, and its inputs shaped to suit."""
        try:
            before = self._bind(self.spec, call)
            after = rebuild(judge(self.spec, before, call.soc), changes, Random(0))
        except Exception:  # `rebuild` is made for valid calls of known sizes
            return call
        old = {name: to_plain(value) for name, value in before.arguments.items()}
        return self._changed(call, {k: v for k, v in after.arguments.items() if to_plain(v) != old.get(k)})

    def fixed(self, call):
        """The call after each change that its report offers."""
        diagnostics = self.report(self.spec, call).diagnostics
        return [self._changed(call, fix) for diagnostic in diagnostics for fix in diagnostic.fixes]

    def numbers(self, call):
        """The call's numeric attributes, those at their defaults too, as {its name: (the spec's name, value)}."""
        given = self._bind(self.spec, call).arguments
        numbers = {name: given.get(name, declared.default) for name, declared in self.spec.attrs.items()}
        return {
            key: (name, numbers[name])
            for key, name in self._spellings(call).items()
            if type(numbers.get(name)) in (int, float)
        }

    def under(self, name, call):
        """The call under another name, without the arguments that this API can't pass."""
        given = {self._own_name(call.name, key): value for key, value in call.arguments.items()}
        return Call(
            name, call.soc, {key: given[own] for key, own in self._parameters(name).items() if own in given}, call.cann
        )

    def _parameters(self, name):
        """What the spec knows an API to take, as {its name: the spec's name}."""
        if (api := self.spec.find_api(name)) is None:
            return {own: own for own in self.spec.arguments}
        return dict(api.passes) | {own: own for own in api.derives.keys() - api.fixed.keys() - api.spellings.keys()}

    def _spellings(self, call):
        given = {key: self._own_name(call.name, key) for key in call.arguments}
        return given | {key: own for key, own in self._parameters(call.name).items() if own not in given.values()}

    def _changed(self, call, changes):
        keys = {own: key for key, own in self._spellings(call).items()}
        return call.changed({keys[own]: to_plain(value) for own, value in changes.items() if own in keys})

    @staticmethod
    def _bind(spec, call):
        return arguments.make_call(spec, call.arguments, name=call.name, target=Target(call.soc, call.cann))

    def _build(self, data):
        spec, problems = build_spec(data, (), self._compiled)
        assert not problems, problems
        return spec

    @cached_property
    def _watched(self):
        with _watching():
            return self._build(watched(self._data, self.limits))


@contextmanager
def _watching():
    """Lends the spec language the function `watch`, and gives what that sees."""
    gaps = {}

    def watch(name, left, right):
        if isinstance(left, int | float) and isinstance(right, int | float):
            gaps.setdefault(name, []).append(left - right)
        return left

    functions.FUNCTIONS["watch"] = compiler._GLOBALS["watch"] = watch
    try:
        with pytest.MonkeyPatch.context() as patch:
            turn_off_fast_paths(patch)  # they would evaluate a comparison once for many calls
            yield gaps
    finally:
        del functions.FUNCTIONS["watch"], compiler._GLOBALS["watch"]


operator = cache(Operator)
