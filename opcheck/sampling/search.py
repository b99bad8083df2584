"""A seeded search for distinct calls that together reach as much of a spec as they can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from random import Random
from typing import Final, NamedTuple

from opcheck.bind.arguments import example_call
from opcheck.check.chips import chips_on
from opcheck.check.judgement import Judgement, judge
from opcheck.explain.report import examine
from opcheck.explain.targets import missing_target
from opcheck.model.call import Call
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.target import Target, nearest_known
from opcheck.model.tensor import members_of
from opcheck.model.words import listed
from opcheck.sampling.goals import (
    UNALIGNED,
    goal_of_fault,
    goals_of_invalid_calls,
    goals_of_valid_calls,
    reached_by_valid,
)
from opcheck.sampling.knobs import knobs_of, turned
from opcheck.sampling.moves import Moves
from opcheck.sampling.pins import Pins
from opcheck.sampling.probes import SIZE_CLASSES, Prober, SizeClass
from opcheck.sampling.rebuild import rebuild
from opcheck.sampling.runnable import bytes_of, is_plainly_valid
from opcheck.spec.contract import Spec

MAX_CALLS: Final = 100_000
_USUAL_BYTES: Final = 2**18
_MOST_BYTES: Final = 2**23  # for a call that reaches something new, such as a limit
_PATIENCE: Final = 1000  # attempts without progress
_ALL_PROBE: Final = 60  # so many calls, and then one in _LATER_PROBES, so that a long sample still fits on a disk
_LATER_PROBES: Final = 16
_REPAIRS_FOR_A_GOAL: Final = 12  # a repair uses the search behind hints, which is slow


class Sampled(NamedTuple):
    call: Call
    breaks: str = ""
    """For an invalid call, its one fault: the rule, and for the engine's rules the argument too."""


@dataclass(frozen=True)
class Sample:
    calls: list[Sampled]
    unreached: list[str]


def sample(
    spec: Spec,
    count: int,
    seed: int = 0,
    target: Target | None = None,
    *,
    invalid: bool = False,
    size: str = "small",
    pins: Pins | None = None,
) -> Sample:
    """At most `count` calls. Those that reach something new come first, so a short sample is as wide as it can be."""
    if not 0 < count <= MAX_CALLS:
        raise InputError(f"a sample has from 1 to {MAX_CALLS:,} calls, not {count:,}")
    if size not in SIZE_CLASSES:
        raise unknown_name("size class", size, SIZE_CLASSES, f"it can be {listed(SIZE_CLASSES, 'or')}")
    soc, cann = target or Target()
    socs = chips_on(spec, cann)
    if lacking := missing_target(spec, Call(spec.name, {}, soc, cann=cann)):
        raise InputError(f"{lacking.message}; {lacking.hint}")
    search = _Search(spec, [soc] if soc else list(socs), cann, Random(seed), Pins() if pins is None else pins)
    if not invalid:
        return search.valid_calls(count, SIZE_CLASSES[size])
    search.valid_calls(min(count, 100), SIZE_CLASSES["small"])
    return search.invalid_calls(count)


class NoValidCall(InputError):
    """The search found no call to start from."""


class _Search:
    def __init__(self, spec: Spec, socs: list[str], cann: str | None, rng: Random, pins: Pins) -> None:
        self._spec, self._cann, self._rng, self._pins = spec, cann, rng, pins
        self._on_release = spec.at(Target(None, nearest_known(cann)))
        self._socs = [soc for soc in socs if not spec.is_unchecked_on(soc, cann)]
        if not self._socs:
            raise NoValidCall(f"the spec of {spec.name} does not cover {listed(socs)}, so no call is known to be valid")
        self._examples = [example_call(spec, example) for example in spec.examples.values()]
        rules = () if pins.for_a_kernel else spec.rules.values()
        self._failing = [example_call(spec, rule.fails) for rule in rules if rule.fails]
        self._moves = Moves(self._on_release, self._examples + self._failing, self._socs, rng)
        self._seen: set[str] = set()
        self._is_roaming = False
        self._repairs = Counter[str]()
        self._valid: list[Judgement] = []
        self._novel: list[Judgement] = []
        self._allowance: dict[int, int] = {}
        """By a call's id, the bytes that its example needs anyway, such as a mask of fixed size."""

    def valid_calls(self, count: int, size_class: SizeClass) -> Sample:
        goals = goals_of_valid_calls(self._on_release, self._socs)
        open_goals, idle = set(goals), 0
        for candidate, allowance in chain(self._seeds(), self._neighbours(open_goals), self._mutations()):
            idle += self._is_roaming
            if judgement := self._valid_or_repaired(candidate, open_goals):
                reached, size = reached_by_valid(judgement, open_goals), bytes_of(judgement)
                allowance = size if allowance is None else allowance
                if size <= allowance + (_MOST_BYTES if reached else _USUAL_BYTES):
                    self._allowance[id(judgement)] = min(allowance, size)
                    self._valid.append(judgement)
                    self._novel += [judgement] if reached else []
                    idle = 0 if reached or len(self._valid) <= count else idle
                    open_goals -= reached
            if idle > _PATIENCE or len(self._novel if open_goals else self._valid) >= count:
                break
        if not self._valid:
            advice = "that has what you gave" if self._pins else "to start from; give its spec an example"
            raise NoValidCall(f"found no valid call of {self._spec.name} {advice}")
        novel = set(map(id, self._novel))
        others = [judgement for judgement in self._valid if id(judgement) not in novel]
        self._rng.shuffle(others)
        chosen, open_goals = (self._novel + others)[:count], set(goals)
        prober = Prober(size_class, self._judged, self._rng)
        for number, judgement in enumerate(chosen):
            own_goals = reached_by_valid(judgement, open_goals)
            if number < _ALL_PROBE or not number % _LATER_PROBES:
                probe = prober.probe(judgement, number, own_goals)
                chosen[number] = probe if self._is_new(probe.call) else judgement
            open_goals -= reached_by_valid(chosen[number], open_goals)
        if UNALIGNED in open_goals and not any(map(self._can_be_unaligned, chosen[:_ALL_PROBE])):
            open_goals.remove(UNALIGNED)  # the contract forbids it
        return Sample([Sampled(judgement.call) for judgement in chosen], [goal for goal in goals if goal in open_goals])

    def _can_be_unaligned(self, base: Judgement) -> bool:
        calls = (call for knob, size in knobs_of(base).items() for call in turned(base, knob, size + 1, self._rng))
        return any(
            reached_by_valid(each, {UNALIGNED}) for each in map(self._judged, calls) if each and is_plainly_valid(each)
        )

    def invalid_calls(self, count: int) -> Sample:
        found: dict[str, list[Sampled]] = {goal: [] for goal in goals_of_invalid_calls(self._on_release, self._socs)}
        self._seen.clear()
        share, idle = count // max(len(found), 1) + 1, 0
        for candidate in chain((call for failing in self._failing for call in self._on_chips(failing)), self._slips()):
            idle += 1
            judgement = self._judge_new(candidate)
            if judgement and len(judgement.faults) == len(judgement.errors) == 1:
                calls = found.setdefault(goal := goal_of_fault(judgement.errors[0]), [])
                is_wanted = len(calls) < share or sum(map(len, found.values())) < count
                idle = 0 if is_wanted else idle
                calls.append(Sampled(judgement.call, goal))
            if idle > _PATIENCE:
                break
        # One for each rule in turn, so that a short sample still breaks them all.
        chosen = [each for turn in zip_longest(*found.values()) for each in turn if each][:count]
        broken = {each.breaks for each in chosen}
        return Sample(chosen, [goal for goal in found if goal not in broken])

    def _seeds(self) -> Iterator[tuple[Call | None, int | None]]:
        for example in self._examples:
            yield from ((self._pinned(call), None) for call in self._on_chips(example)[: None if self._pins else 1])
        for failing in self._failing:  # once repaired, these lie right at a rule's edge
            yield from ((self._pinned(self._repaired(call)), 0) for call in self._on_chips(failing)[:1])
        for _ in range(200):
            if not self._valid:
                start = self._rng.choice(self._on_chips(self._rng.choice(self._examples))) if self._examples else None
                varied = start and self._moves.varied(judge(self._spec, start, str(start.soc)))
                yield self._pinned(varied if varied and self._pins else self._from_nothing()), None if self._pins else 0

    def _pinned(self, call: Call) -> Call:
        if not self._pins or not _is_concrete(call):
            return call
        return self._repaired(self._pins.imposed_on(self._spec, judge(self._spec, call, str(call.soc)), self._rng))

    def _neighbours(self, open_goals: Collection[str]) -> Iterator[tuple[Call | None, int]]:
        """Each mode and optional input in turn, on each call that is unlike the others: chance would miss some."""
        for base in self._novel:  # which grows meanwhile
            yield from ((call, self._allowance[id(base)]) for call in self._moves.one_step_from(base, open_goals))

    def _mutations(self) -> Iterator[tuple[Call | None, int]]:
        self._is_roaming = True
        while self._valid:
            base = self._pick_valid()
            yield self._moves.varied(base), self._allowance[id(base)]

    def _slips(self) -> Iterator[Call | None]:
        while True:
            base = self._pick_valid()
            yield self._moves.varied(base) if self._rng.random() < 0.6 else self._moves.damaged(base)

    def _pick_valid(self) -> Judgement:
        return self._rng.choice(self._novel if self._novel and self._rng.random() < 0.5 else self._valid)

    def _on_chips(self, call: Call) -> list[Call]:
        """The call on each chip, that which it names first."""
        return [replace(call, soc=soc, cann=self._cann) for soc in sorted(self._socs, key=lambda soc: soc != call.soc)]

    def _from_nothing(self) -> Call:
        """For a spec with no example: random values for all that is required."""
        spec, rng = self._spec, self._rng
        usual = {"int": rng.choice((1, 2, 4)), "float": 1.0, "bool": False, "string": "a", "dtype": "float32"}
        required = [attribute for attribute in spec.attrs.values() if attribute.required]
        attrs = {each.name: rng.choice(each.choices or [usual.get(each.type, ())]) for each in required}
        empty = judge(spec, Call(spec.name, attrs, soc := rng.choice(self._socs), partial=True, cann=self._cann), soc)
        for name in spec.sizes:
            empty.scope.pop(name, None)
        dtypes = (
            {name: rng.choice(allowed) for name, allowed in rng.choice(spec.dtypes).allowed.items()}
            if spec.dtypes
            else {}
        )
        inputs = [name for name, declared in spec.inputs.items() if not declared.optional]
        return replace(rebuild(empty, dtypes, rng, inputs), partial=False)

    def _judge_new(self, call: Call | None) -> Judgement | None:
        return self._judged(call) if call and self._is_new(call) else None

    def _judged(self, call: Call) -> Judgement | None:
        if not _is_concrete(call) or (call.api and self._pins.for_a_kernel):
            return None
        judgement = judge(self._spec, call, str(call.soc))
        return judgement if self._pins.admit(judgement) else None

    def _is_new(self, call: Call) -> bool:
        # An attribute at its default is the same call as one that leaves it out.
        defaults = {name: declared.default for name, declared in self._spec.attrs.items()}
        key = str((call.soc, call.api, sorted((defaults | dict(call.arguments)).items(), key=lambda item: item[0])))
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _valid_or_repaired(self, call: Call | None, open_goals: set[str]) -> Judgement | None:
        """A wrong call is worth repairing if it would reach something new."""
        judgement = self._judge_new(call)
        if judgement and judgement.faults:
            hoped = {
                goal for goal in reached_by_valid(judgement, open_goals) if self._repairs[goal] < _REPAIRS_FOR_A_GOAL
            }
            if hoped and not self._pins.for_a_kernel:
                self._repairs.update(hoped)
                judgement = self._judge_new(self._repaired(judgement.call, hoped))
        return judgement if judgement and is_plainly_valid(judgement) else None

    def _repaired(self, call: Call, keeping: Collection[str] = ()) -> Call:
        """The call after following its hints for a few steps, where it can without losing the goals in `keeping`."""
        for _ in range(3):
            fixes = (fix for diagnostic in examine(self._spec, call)[0].diagnostics for fix in diagnostic.fixes)
            judged = (judge(self._spec, call.changed(fix), str(call.soc)) for fix in fixes)
            fixed = [
                each.call
                for each in judged
                if self._pins.admit(each) and (not keeping or reached_by_valid(each, keeping))
            ]
            if not fixed:
                break
            call = self._rng.choice(fixed)
        return call


def _is_concrete(call: Call) -> bool:
    tensors = (tensor for value in call.arguments.values() for tensor in members_of(value))
    return all(tensor.is_concrete and "-" not in str(tensor) for tensor in tensors)
