"""The parts of a spec. docs/spec-language.md explains each key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final, NamedTuple, TypeAlias

from opcheck.model.report import Severity
from opcheck.spec.expression import Expression, KeyPath, Template
from opcheck.spec.guard import EVERYWHERE, Only
from opcheck.spec.patterns import Pattern

TENSOR: Final = "tensor"
"""The `type` of an `Attribute` that stands for an API's tensor parameter which the operator lacks."""


class Case(NamedTuple):
    """An entry of a case table."""

    when: Expression | None
    only: Only
    value: Any


Cases: TypeAlias = tuple[Case, ...]


class Contents(NamedTuple):
    """The values that an input may hold, or typically holds."""

    low: Expression | None = None
    high: Expression | None = None
    unused: Expression | None = None
    distinct: bool = False
    ascending: bool = False
    total: Expression | None = None
    per_row: Expression | None = None
    in_use: Expression | None = None
    first: Expression | None = None
    spread: Expression | None = None
    along: Expression | None = None
    view: Expression | None = None
    shift: Expression | None = None
    relative_shift: Expression | None = None
    origin: str = ""
    """`OPERATOR.OUTPUT`, the key `from`."""
    origin_arguments: tuple[tuple[str, Expression], ...] = ()
    make: str = ""


class Input(NamedTuple):
    name: str
    variable: str | None
    """The column of the dtype table that it carries."""
    dtype: Cases
    """Otherwise, cases of an `Expression` that gives the allowed dtype or dtypes."""
    shape: Cases
    """Cases of a tuple of `Pattern`s, any of which may fit."""
    optional: bool
    is_list: bool
    each: tuple[str, ...]
    has_values: bool
    unpack: bool
    formats: tuple[str, ...]
    contents: Cases
    typical: Cases
    doc: str
    says: tuple[str, ...]
    aliases: tuple[str, ...]
    only: Only = EVERYWHERE
    in_place: bool = False

    @property
    def patterns(self) -> list[Pattern]:
        return [pattern for case in self.shape for pattern in case.value]

    @property
    def shape_names(self) -> list[str]:
        """The names that any of its patterns reads."""
        return [name for pattern in self.patterns for name in pattern.names]


class Attribute(NamedTuple):
    name: str
    type: str
    required: bool = False
    default: Any = None
    choices: tuple[Any, ...] = ()
    words: Mapping[str, Any] = {}
    doc: str = ""
    says: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    only: Only = EVERYWHERE
    choice_guards: tuple[Only, ...] = ()
    """For each of `choices`, where it is one."""
    environment: str = ""
    """The variable that holds it, if it is a setting of the process and no argument of the operator."""
    group_of: str = ""
    """The axis of the spec's `ranks` whose communication group it names."""


class Output(NamedTuple):
    name: str
    dtype: Cases
    """Cases of an `Expression`."""
    shape: Cases
    """Cases of a `Pattern`, or of an `Expression` that gives the whole shape."""
    when: Expression | None
    is_list: bool
    standard: Cases
    rounded_to: Cases
    holds: Cases
    """These two are cases of an `Expression` that gives a dtype."""
    doc: str
    aliases: tuple[str, ...]
    format: Expression | None = None
    invented: Cases = ()
    """Cases of an `Expression` that gives integers."""


class DTypeRow(NamedTuple):
    allowed: Mapping[str, tuple[str, ...]]
    when: Expression | None
    only: Only
    where: KeyPath


class Example(NamedTuple):
    """A call as the YAML spells it: an entry of `examples`, or a rule's `fails`."""

    name: str
    arguments: Mapping[str, Any]
    soc: str | None
    api: str
    gives: Mapping[str, Any]
    doc: str
    where: KeyPath
    cann: str | None = None


class Loop(NamedTuple):
    source: str
    variables: tuple[str, ...]
    rows: Expression
    """Gives a tuple of the variables' values for each turn."""


class Rule(NamedTuple):
    name: str
    when: Expression | None
    only: Only
    """Its own targets, narrowed by those of its blocks. Likewise, `severity`, `caveat` and `after` include theirs."""
    require: Expression
    loop: Loop | None
    message: Template
    hint: Template | None
    suggest: Mapping[str, Expression]
    severity: Severity
    caveat: str
    after: tuple[str, ...]
    blocks: tuple[str, ...]
    """The names of the blocks around it, outermost first."""
    conditions: tuple[Expression, ...]
    """The `when` of each of those blocks, and its own."""
    fails: Example | None
    doc: str
    says: tuple[str, ...]
    where: KeyPath


class Block(NamedTuple):
    name: str
    when: Expression | None
    only: Only
    members: tuple[Any, ...]
    """`Rule`s and `Block`s."""
    doc: str
    where: KeyPath


class Unchecked(NamedTuple):
    when: Expression | None
    only: Only
    message: Template
    waives: frozenset[str]


class Kernel(NamedTuple):
    """How the graph operator, which profiles and kernel tests record, differs from the call that the spec describes."""

    differs: str
    """How its inputs differ, if they do. Its calls are then not checked."""
    unwritten: Mapping[str, Expression]
    """By output, when the kernel leaves it to other operators, so that any tensor may stand in for it."""
    waives: tuple[str, ...]
    """The rules that hold only where InferShape sizes the outputs, and not where a caller passes them."""


class Reference(NamedTuple):
    function: str
    widen: bool


def walk(entries: Iterable[Rule | Block]) -> Iterator[Rule | Block]:
    for entry in entries:
        yield entry
        if isinstance(entry, Block):
            yield from walk(entry.members)
