"""What the checker finds, before it is put into words. Messages and hints are built from these only on demand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from opcheck.model.call import Call
from opcheck.model.report import Severity
from opcheck.model.target import nearest_known
from opcheck.model.tensor import TensorType
from opcheck.spec.contract import RELEASE_RULE
from opcheck.spec.guard import Only
from opcheck.spec.patterns import Pattern, Term


class Fault(NamedTuple):
    rule: str
    subject: str
    """The argument, for the engine's rules, which can fail once for each; otherwise empty."""
    detail: Any = None
    """For `shape`, a `WrongRank`, `WrongSize` or `TooLarge`. For `dtype`, a `WrongCombination`, or the allowed dtypes.
    For one of the spec's rules, the values of its loop's variables. For `unchecked`, the message. For a fault in how
    the API was called, a `Misuse`, or the binder's `Diagnostic`. For an argument or API that the target lacks, its
    guard."""
    severity: Severity = "error"
    waived: bool = False
    """Whether it would be an error, had the spec not said that it can't be trusted here."""

    @property
    def key(self) -> tuple[str, str]:
        return self.rule, self.subject


def rule_for(only: Only, call: Call) -> str:
    """The rule for something that a call uses, and its target lacks: either its release or its chip is the cause."""
    return "soc" if nearest_known(call.cann) in only.releases else RELEASE_RULE


class Placed(NamedTuple):
    """A term of a pattern, and the axes of a tensor that it stands for."""

    term: Term
    axes: range
    size: Any
    """One size, or for a run a tuple of them."""


@dataclass(slots=True)
class Fit:
    """A tensor, and the pattern that it is held to."""

    name: str
    member: int
    tensor: TensorType
    pattern: Pattern
    sizes: tuple[Any, ...]
    """What each term stands for: a size, or for a run a tuple of them. Empty if that could not be told."""

    def terms(self) -> list[Placed]:
        placed, start = [], 0
        for term, size in zip(self.pattern.terms, self.sizes, strict=False):
            stop = start + (len(size) if isinstance(size, tuple) else 1)
            placed.append(Placed(term, range(start, stop), size))
            start = stop
        return placed


class Misuse(NamedTuple):
    """A way in which a call misses its API's signature."""

    kind: Literal["missing", "foreign", "fixed", "list", "destination"]
    parameter: str
    facts: Any = None
    """For `fixed`, the value that the API passes. For `destination`, a `Difference`."""


class WrongRank(NamedTuple):
    member: int
    tensor: TensorType
    patterns: tuple[Pattern, ...]


class WrongSize(NamedTuple):
    fit: Fit
    at: Placed
    expected: tuple[Any, ...]
    """The values that would do. If no whole number solves the term for `unsolved`, the nearest that would."""
    unsolved: str = ""


class TooLarge(NamedTuple):
    tensor: str
    """The input or output that has more elements than CANN can count."""


class WrongCombination(NamedTuple):
    changes: Mapping[str, str]
    """The fewest changes of dtype, by argument, that reach a row of the table."""
    rows: tuple[Mapping[str, tuple[str, ...]], ...]
    """The rows that apply to the call."""
