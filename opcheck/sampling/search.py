"""A seeded search for distinct calls that together reach as much of a spec as they can."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from random import Random
from typing import Final, NamedTuple

from opcheck.check.chips import chips_on
from opcheck.check.judgement import Judgement
from opcheck.explain.targets import missing_target
from opcheck.model.call import Call
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.target import Target
from opcheck.model.words import listed
from opcheck.sampling.goals import (
    UNALIGNED,
    goal_of_fault,
    goals_of_invalid_calls,
    goals_of_valid_calls,
    is_unaligned,
    reached_by_valid,
)
from opcheck.sampling.knobs import knobs_of, turned
from opcheck.sampling.pins import Pins
from opcheck.sampling.pool import PATIENCE, CallPool
from opcheck.sampling.probes import SIZE_CLASSES, Prober, SizeClass
from opcheck.sampling.runnable import is_plainly_valid
from opcheck.sampling.space import CallSpace
from opcheck.spec.contract import Spec

MAX_CALLS: Final = 100_000
_ALWAYS_PROBED: Final = 60
_LATER_PROBES: Final = 16
"""Of the calls after the first ones, one in so many is made large, so that a long sample still fits on a disk."""
_BASES_FOR_SLIPS: Final = 100
"""How many valid calls are enough to make invalid ones from."""


class NoValidCall(InputError):
    """The search found no call to start from."""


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
    space = _space_of(spec, target or Target(), Pins() if pins is None else pins, Random(seed))
    goals = goals_of_valid_calls(space.on_release, space.socs, with_limits=not space.pins.for_a_kernel)
    pool = CallPool(space, goals, min(count, _BASES_FOR_SLIPS) if invalid else count)
    pool.fill()
    if not pool.valid:
        advice = "that has what you gave" if pins else "to start from; give its spec an example"
        raise NoValidCall(f"found no valid call of {spec.name} {advice}")
    return _invalid_calls(space, pool, count) if invalid else _probed(space, pool.best(), goals, SIZE_CLASSES[size])


def _space_of(spec: Spec, target: Target, pins: Pins, rng: Random) -> CallSpace:
    soc, cann = target
    if lacking := missing_target(spec, Call(spec.name, {}, soc, cann=cann)):
        raise InputError(f"{lacking.message}; {lacking.hint}")
    socs = [soc] if soc else list(chips_on(spec, cann))
    covered = [each for each in socs if not spec.is_unchecked_on(each, cann)]
    if not covered:
        raise NoValidCall(f"the spec of {spec.name} does not cover {listed(socs)}, so no call is known to be valid")
    return CallSpace(spec, covered, cann, pins, rng)


def _probed(space: CallSpace, small: list[Judgement], goals: list[str], size: SizeClass) -> Sample:
    """The calls at the sizes that test a kernel. Each keeps the goals that it is the first to reach."""
    prober, open_goals, chosen = Prober(size, space.admit, space.rng), set(goals), []
    for number, judgement in enumerate(small):
        if number < _ALWAYS_PROBED or number % _LATER_PROBES == 0:
            probe = prober.probe(judgement, number, reached_by_valid(judgement, open_goals))
            judgement = probe if space.meets_first(probe.call) else judgement
        open_goals -= reached_by_valid(judgement, open_goals)
        chosen.append(judgement)
    if UNALIGNED in open_goals and not any(_can_be_unaligned(space, each) for each in chosen[:_ALWAYS_PROBED]):
        open_goals.remove(UNALIGNED)  # the contract forbids it
    return Sample([Sampled(each.call) for each in chosen], [goal for goal in goals if goal in open_goals])


def _can_be_unaligned(space: CallSpace, base: Judgement) -> bool:
    calls = (call for knob, size in knobs_of(base).items() for call in turned(base, knob, size + 1, space.rng))
    return any(each and is_plainly_valid(each) for each in map(space.admit, filter(is_unaligned, calls)))


def _invalid_calls(space: CallSpace, pool: CallPool, count: int) -> Sample:
    by_goal: dict[str, list[Sampled]] = {goal: [] for goal in goals_of_invalid_calls(space.on_release, space.socs)}
    share, idle = count // max(len(by_goal), 1) + 1, 0
    space.forget_calls()
    for candidate in _suspects(space, pool):
        idle += 1
        judgement = space.admit_if_new(candidate)
        if judgement and len(judgement.faults) == len(judgement.errors) == 1:
            goal = goal_of_fault(judgement.errors[0])
            calls = by_goal.setdefault(goal, [])
            if len(calls) < share or sum(map(len, by_goal.values())) < count:
                idle = 0
            calls.append(Sampled(judgement.call, goal))
        if idle > PATIENCE:
            break
    # One for each rule in turn, so that a short sample still breaks them all.
    chosen = [each for turn in zip_longest(*by_goal.values()) for each in turn if each][:count]
    broken = {each.breaks for each in chosen}
    return Sample(chosen, [goal for goal in by_goal if goal not in broken])


def _suspects(space: CallSpace, pool: CallPool) -> Iterator[Call | None]:
    """Calls that may be wrong: the rules' own examples, and then changes to valid calls, without end."""
    for failing in space.failing_examples:
        yield from space.on_chips(failing)
    while True:
        base = pool.pick().judgement
        yield space.moves.varied(base) if space.rng.random() < 0.6 else space.moves.damaged(base)
