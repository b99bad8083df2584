"""The mistakes that people really make. Each shows as faults of other things, so each is looked for by undoing it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, Final, NamedTuple

from opcheck.check.faults import Fault, WrongSize
from opcheck.check.judgement import Judgement
from opcheck.check.scope import describe, is_open
from opcheck.explain.fixes import Fixer
from opcheck.model.report import Fix
from opcheck.model.tensor import TensorType, members_of, spell_shape, with_each_tensor
from opcheck.model.words import listed

_RANK_COUNTS: Final = (2, 4, 8, 16, 32, 64)
"""The usual degrees of tensor parallelism."""

_SMALLEST_SLICE: Final = 128
"""A smaller size is a multiple of another too often for that to mean anything."""


class Slip(NamedTuple):
    fix: Fix
    hint: str
    cause: str = ""
    """What to say before the fault's own message, where that points elsewhere."""
    must_clear_all: bool = False
    """Whether it could clear some errors by chance."""
    is_one_of_two: bool = False
    """Whether the fault's own fix is plausible too."""
    clears: Sequence[Fault] = ()
    """The errors that undoing it has been seen to clear."""


def likeliest_slip(judgement: Judgement, fixer: Fixer) -> Slip | None:
    """The first slip whose undoing clears all errors, or else some, and makes nothing else wrong."""
    if not (errors := judgement.errors):
        return None
    slips, partial = _Slips(judgement, fixer), None
    kinds = (slips.flags, slips.transposes, slips.whole_counts, slips.layouts, slips.counts_left_out)
    of_tensors = (slips.whole_tensors, slips.axes_out_of_order, slips.whole_witnesses)
    for slip in chain.from_iterable(kind() for kind in (*kinds, *of_tensors)):
        cleared = fixer.cleared_by(slip.fix)
        if len(cleared) == len(errors):
            return slip._replace(clears=cleared)
        if cleared and not slip.must_clear_all:
            partial = partial or slip._replace(clears=cleared)
    return partial


class _Slips:
    def __init__(self, judgement: Judgement, fixer: Fixer) -> None:
        self._fixer, self._errors, self._fits = fixer, judgement.errors, judgement.fits
        self._scope, self._spec, self._given = judgement.scope, judgement.scope.spec, judgement.call.arguments
        self._wrong_sizes = [fault.detail for fault in self._errors if isinstance(fault.detail, WrongSize)]

    def flags(self) -> Iterator[Slip]:
        """A flag that says how to read a shape, such as a transpose. An API may have no such flag."""
        accused = [wrong.fit.name for wrong in self._wrong_sizes]
        for name in () if self._scope.api else self._fixer.shape_choosers(accused):
            if type(value := self._scope[name]) is bool:
                yield Slip({name: not value}, self._fixer.spell({name: not value}))

    def transposes(self) -> Iterator[Slip]:
        """A weight left as PyTorch stores it, [N, K]. Later inputs go first, as weights follow activations."""
        flipped = {
            name: with_each_tensor(self._given[name], lambda _, tensor: {"shape": _transposed(tensor.shape)})
            for name in (reversed([*self._spec.inputs]) if self._wrong_sizes else ())
            if (tensors := members_of(self._given.get(name))) and all(map(_can_be_transposed, tensors))
        }
        accused = {wrong.fit.name for wrong in self._wrong_sizes}
        together = [name for name in self._spec.inputs if name in flipped and name in accused]  # with its scales
        for names in (*([name] for name in flipped), *([together] if len(together) > 1 else ())):
            phrases = (
                f"{'the last two axes of ' * (flipped[name].rank > 2)}{self._fixer.spelling(name)} to "
                + spell_shape(flipped[name].shape)
                for name in names
            )
            yield Slip({name: flipped[name] for name in names}, f"transpose {listed(phrases)}")

    def whole_counts(self) -> Iterator[Slip]:
        """The model's count of heads or experts, where the tensors hold one rank's share."""
        rules = [self._spec.rules[fault.rule] for fault in self._errors if fault.rule in self._spec.rules]
        for wrong in self._wrong_sizes:
            counts = self._counts_among([name for option in wrong.at.term.options for name in option.names])
            ranks = next((n for n in _RANK_COUNTS if _is_multiple(wrong.expected[:1], wrong.at.size, n)), 0)
            if not (counts and ranks):
                continue
            others = self._counts_among([name for rule in rules for name in rule.require.names])
            others += self._counts_among([n for each in self._wrong_sizes for n in each.at.term.options[0].names])
            for names in dict.fromkeys([(*dict.fromkeys([counts[0], *others]),), (counts[0],)]):
                yield self._shared_out(names, ranks)
        # Where heads share an axis with their channels, a wrong count shows only in a rule.
        read = self._spec.reads(name for rule in rules for name in rule.require.names)
        of_data = self._counts_among([name for fit in self._fits[:1] for name in fit.pattern.names]) if rules else []
        for name in (name for name in of_data if not self._wrong_sizes and self._sizes_tied_to(name) & set(read)):
            shares = (self._shared_out((name,), ranks) for ranks in _RANK_COUNTS if self._given[name] % ranks == 0)
            yield from (slip._replace(must_clear_all=True) for slip in shares)

    def _shared_out(self, counts: tuple[str, ...], ranks: int) -> Slip:
        """With fewer key heads than ranks, each rank still gets one."""
        fix = {name: max(self._given[name] // ranks, 1) for name in counts}
        return Slip(fix, f"{self._fixer.spell(fix)}: with {ranks} ranks, count only this rank's share")

    def _sizes_tied_to(self, count: str) -> set[str]:
        """Those that the call's first input gives only together with `count`, as `N * D` does."""
        terms = (at.term for fit in self._fits[:1] for at in fit.terms())
        read = (self._spec.reads(term.options[0].names) for term in terms if term.options)
        return {name for names in read if count in names for name in names if name in self._spec.sizes}

    def counts_left_out(self) -> Iterator[Slip]:
        """A group size that was not given, where a tensor has an entry for each group."""
        for wrong in (each for each in self._wrong_sizes if type(each.at.size) is int and each.at.size > 1):
            sizes = (self._scope.get(name) for name in self._spec.sizes)
            shares = dict.fromkeys(n // wrong.at.size for n in sizes if type(n) is int and n % wrong.at.size == 0)
            for name in self._fixer.shape_choosers([wrong.fit.name]):
                declared = self._spec.attrs[name]
                if declared.type == "int" and not declared.choices and self._fixer.is_left_at_default(name):
                    fixes = ({name: share} for share in shares if share > 1)
                    yield from (Slip(fix, self._fixer.spell(fix), must_clear_all=True) for fix in fixes)

    def axes_out_of_order(self) -> Iterator[Slip]:
        """A tensor in another layout, such as channels last, has the wanted size on another axis."""
        for wrong in self._wrong_sizes[:1]:
            given, to = self._given[wrong.fit.name], wrong.at.axes.start
            shape: Any = wrong.fit.tensor.shape
            if not _can_be_reordered(wrong.fit.tensor) or len(wrong.at.axes) != 1:
                continue
            wanted = set(map(describe, wrong.expected))
            for axis in (axis for axis, size in enumerate(shape) if str(size) in wanted):
                rest = (*shape[:axis], *shape[axis + 1 :])
                moved = (*rest[:to], shape[axis], *rest[to:])
                fix = self._with_twins({wrong.fit.name: self._fixer.with_shape(given, wrong.fit.member, moved)})
                names = listed(map(self._fixer.spelling, fix))
                yield Slip(fix, f"permute the axes of {names} to {spell_shape(moved)}", must_clear_all=True)

    def _with_twins(self, fix: dict[str, Any]) -> dict[str, Any]:
        """An offset that has to be like its scale is not blamed apart from it."""
        like = {name: members_of(self._given[name]) for name in fix}
        inputs = {other: members_of(self._given.get(other)) for other in self._spec.inputs}
        return {other: fix[name] for name in fix for other in inputs if inputs[other] == like[name]} | fix

    def layouts(self) -> Iterator[Slip]:
        """A layout that is not that of the tensors, most often because it was left at its default."""
        for name in self._fixer.layouts:
            current, is_default = self._scope[name], self._fixer.is_left_at_default(name)
            if is_open(current):
                continue
            if len(self._errors) == 1 and not (is_default and self._errors[0].rule == "shape"):
                continue  # a wrong layout shows in more than one place
            spelled = f"{self._fixer.spelling(name)} is {self._fixer.spelling.of_value(name, current)}"
            cause = f"{spelled} by default" if is_default else spelled
            for other in (choice for choice in self._spec.attrs[name].choices if choice != current):
                yield Slip({name: other}, self._fixer.spell({name: other}), cause, must_clear_all=True)

    def whole_tensors(self) -> Iterator[Slip]:
        """Tensors that hold all ranks' channels, beside others that hold one rank's."""
        sizes = {wrong.at.size for wrong in self._wrong_sizes if type(wrong.at.size) is int}
        for whole, ranks in ((size, n) for size in sorted(sizes) for n in _RANK_COUNTS):
            if whole % ranks or whole // ranks < _SMALLEST_SLICE or not self._is_a_size(whole // ranks):
                continue
            fix: dict[str, Any] = {}
            for wrong in (each for each in self._wrong_sizes if describe(each.at.size) == str(whole)):
                value = fix.get(wrong.fit.name, self._given[wrong.fit.name])
                shape: Any = members_of(value)[wrong.fit.member].shape
                sliced = (*shape[: wrong.at.axes.start], whole // ranks, *shape[wrong.at.axes.stop :])
                fix[wrong.fit.name] = self._fixer.with_shape(value, wrong.fit.member, sliced)
            fix = self._with_twins(fix)
            yield self._sliced(fix, whole, ranks)

    def whole_witnesses(self) -> Iterator[Slip]:
        """The reverse: the blamed tensor holds one rank's channels, and those that it is held to have all."""
        accused = {wrong.fit.name for wrong in self._wrong_sizes}
        others = [fit.name for fit in self._fits if fit.name not in accused]
        for wrong in self._wrong_sizes[:1]:
            ranks = next((n for n in _RANK_COUNTS if _is_multiple(wrong.expected, wrong.at.size, n)), 0)
            if not ranks or wrong.at.size < _SMALLEST_SLICE:
                continue
            read = self._spec.reads(name for option in wrong.at.term.options for name in option.names)
            for name in (name for name in read if name in self._spec.sizes):
                if type(whole := self._scope.get(name)) is int and whole % ranks == 0:
                    fix = self._fixer.reshaped(self._scope.fork({name: whole // ranks}), others)
                    if 0 < len(fix) <= len(accused) + 1:  # against more, the blamed one is the likelier slip
                        yield self._sliced(fix, whole, ranks)._replace(must_clear_all=True, is_one_of_two=True)

    def _sliced(self, fix: Fix, whole: int, ranks: int) -> Slip:
        advice = f"{whole} is {ranks} x {whole // ranks}, so if {ranks} ranks share it, take this rank's slice"
        return Slip(fix, f"{self._fixer.spell(fix)}: {advice}")

    def _is_a_size(self, size: int) -> bool:
        bound = (self._scope.get(name) for name in self._spec.sizes)
        expected = (each for wrong in self._wrong_sizes for each in wrong.expected)
        return any(type(each) is int and each == size for each in chain(bound, expected))

    def _counts_among(self, names: list[str]) -> list[str]:
        numbers = (name for name in self._spec.reads(names) if type(self._given.get(name)) is int)
        return [name for name in numbers if not self._spec.attrs[name].choices and self._given[name] > 1]


def _can_be_transposed(tensor: TensorType) -> bool:
    shape: Any = tensor.shape
    return _can_be_reordered(tensor) and shape[-1] != shape[-2]


def _can_be_reordered(tensor: TensorType) -> bool:
    return tensor.is_concrete and not isinstance(tensor.values, tuple) and tensor.rank not in (0, 1)


def _transposed(shape: Any) -> tuple[int, ...]:
    return (*shape[:-2], shape[-1], shape[-2])


def _is_multiple(expected: tuple[Any, ...], size: Any, factor: int) -> bool:
    return type(size) is int and any(type(each) is int and each == size * factor > 0 for each in expected)
