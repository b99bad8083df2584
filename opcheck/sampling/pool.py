"""Gathers small valid calls, by changing those that it has until they reach every goal or nothing new turns up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final, NamedTuple

from opcheck.check.judgement import Judgement
from opcheck.model.call import Call
from opcheck.sampling.goals import reached_by_valid
from opcheck.sampling.runnable import bytes_of, is_plainly_valid
from opcheck.sampling.space import CallSpace

PATIENCE: Final = 1000
"""After so many random attempts without progress, a search ends."""
_ATTEMPTS_TO_START: Final = 200
_REPAIRS_FOR_A_GOAL: Final = 12  # a repair uses the search behind hints, which is slow
_USUAL_BYTES: Final = 2**18
_MOST_BYTES: Final = 2**23  # for a call that reaches something new, such as a limit


class _Candidate(NamedTuple):
    call: Call | None
    free_bytes: int | None
    """What its example needs anyway, as for a mask of fixed size, and so does not count. None is all that it takes."""


class PooledCall(NamedTuple):
    judgement: Judgement
    free_bytes: int


class CallPool:
    def __init__(self, space: CallSpace, goals: Iterable[str], wanted: int) -> None:
        self._space, self._open_goals, self._wanted = space, set(goals), wanted
        self._repairs = Counter[str]()
        self.valid: list[PooledCall] = []
        self.novel: list[PooledCall] = []
        """Those of `valid` that were the first to reach some goal."""

    def fill(self) -> None:
        for candidate in chain(self._from_examples(), self._from_chance(), self._neighbours()):
            self._consider(candidate)
            if self._is_full():
                return
        idle = 0
        while self.valid and idle <= PATIENCE and not self._is_full():
            base = self.pick()
            is_progress = self._consider(_Candidate(self._space.moves.varied(base.judgement), base.free_bytes))
            idle = 0 if is_progress else idle + 1

    def pick(self) -> PooledCall:
        rng = self._space.rng
        return rng.choice(self.novel if self.novel and rng.random() < 0.5 else self.valid)

    def best(self) -> list[Judgement]:
        """As many as are wanted: the novel ones, and then others at random."""
        novel = set(map(id, self.novel))
        others = [found for found in self.valid if id(found) not in novel]
        self._space.rng.shuffle(others)
        return [found.judgement for found in (self.novel + others)[: self._wanted]]

    def _is_full(self) -> bool:
        return len(self.novel if self._open_goals else self.valid) >= self._wanted

    def _consider(self, candidate: _Candidate) -> bool:
        """Keeps the call if it is new, valid and small. Gives whether the pool needed it."""
        judgement = self._space.admit_if_new(candidate.call)
        if judgement and judgement.faults:
            judgement = self._repaired_if_promising(judgement)
        if judgement is None or not is_plainly_valid(judgement):
            return False
        reached, size = reached_by_valid(judgement, self._open_goals), bytes_of(judgement)
        free_bytes = size if candidate.free_bytes is None else min(candidate.free_bytes, size)
        if size - free_bytes > (_MOST_BYTES if reached else _USUAL_BYTES):
            return False
        self.valid.append(found := PooledCall(judgement, free_bytes))
        if reached:
            self.novel.append(found)
            self._open_goals -= reached
        return bool(reached) or len(self.valid) <= self._wanted

    def _repaired_if_promising(self, wrong: Judgement) -> Judgement | None:
        if self._space.pins.for_a_kernel:
            return None
        worth_trying = {goal for goal in self._open_goals if self._repairs[goal] < _REPAIRS_FOR_A_GOAL}
        if not (hoped := reached_by_valid(wrong, worth_trying)):
            return None
        self._repairs.update(hoped)
        return self._space.admit_if_new(self._space.repaired(wrong.call, hoped))

    def _from_examples(self) -> Iterator[_Candidate]:
        space = self._space
        for example in space.examples:
            calls = space.on_chips(example)
            for call in calls if space.pins else calls[:1]:  # what is pinned may be valid on only some chips
                yield _Candidate(space.pinned(call), None)
        for failing in space.failing_examples:  # once repaired, these lie right at a rule's edge
            yield _Candidate(space.pinned(space.repaired(space.on_chips(failing)[0])), 0)

    def _from_chance(self) -> Iterator[_Candidate]:
        """For as long as there is no valid call to start from."""
        space, rng = self._space, self._space.rng
        for _ in range(_ATTEMPTS_TO_START):
            if self.valid:
                return
            if not space.pins:
                yield _Candidate(space.random_call(), 0)
                continue
            varied = None
            if space.examples:
                varied = space.moves.varied(space.judge(rng.choice(space.on_chips(rng.choice(space.examples)))))
            yield _Candidate(space.pinned(varied or space.random_call()), None)

    def _neighbours(self) -> Iterator[_Candidate]:
        """Each mode and optional input in turn, on each call that is unlike the others: chance would miss some."""
        for base in self.novel:  # which grows meanwhile
            for call in self._space.moves.one_step_from(base.judgement, self._open_goals):
                yield _Candidate(call, base.free_bytes)
