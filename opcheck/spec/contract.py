"""An operator's contract, as the checker and the other tools use it. docs/spec-language.md explains each key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeAlias

from opcheck.model.report import Severity
from opcheck.model.words import fold
from opcheck.spec.expression import Expression, KeyPath, Template
from opcheck.spec.patterns import Pattern

FORMAT_VERSION: Final = 1
ENGINE_RULES: Final = ("soc", "missing", "choice", "dtype", "shape", "contents", "unchecked")
ENGINE_NAMES: Final = ("soc", "api")
FRAMEWORKS: Final = ("mindspore", "mindspeed", "torch_npu", "aclnn")
"""Keys of `apis` that hold argument names only, and are not names of the operator."""

Socs: TypeAlias = frozenset[str] | None
"""The chips on which something applies; None for all."""


class Case(NamedTuple):
    """An entry of a case table."""

    when: Expression | None
    socs: Socs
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
    required: bool
    default: Any
    choices: tuple[Any, ...]
    words: Mapping[str, Any]
    doc: str
    says: tuple[str, ...]


class Output(NamedTuple):
    name: str
    dtype: Cases
    """Cases of an `Expression`."""
    shape: Cases
    """Cases of a `Pattern`, or of an `Expression` that gives the whole shape."""
    when: Expression | None
    is_list: bool
    standard: Cases
    doc: str


class DTypeRow(NamedTuple):
    allowed: Mapping[str, tuple[str, ...]]
    when: Expression | None
    socs: Socs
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


class Loop(NamedTuple):
    source: str
    variables: tuple[str, ...]
    rows: Expression
    """Gives a tuple of the variables' values for each turn."""


class Rule(NamedTuple):
    name: str
    when: Expression | None
    socs: Socs
    """Its own chips, narrowed by those of its blocks. Likewise, `severity`, `caveat` and `after` include theirs."""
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
    socs: Socs
    members: tuple[Any, ...]
    """`Rule`s and `Block`s."""
    doc: str
    where: KeyPath


class Unchecked(NamedTuple):
    when: Expression | None
    socs: Socs
    message: Template
    waives: frozenset[str]


class Api(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    order: tuple[str, ...]
    returns: tuple[str, ...]
    rename: Mapping[str, str]
    defaults: Mapping[str, Any]
    words: Mapping[str, Mapping[str, Any]]
    """By attribute, the API's own spellings of its values."""
    numbers: tuple[str, ...]
    """The inputs for which the API takes a plain number."""
    params: Mapping[str, Attribute]
    sets: Mapping[str, Expression]
    declines: tuple[tuple[Expression, str], ...]
    """Conditions under which a call is not judged, each with the reason."""

    def view_of(self, declared: Input | Attribute) -> Input | Attribute:
        """The argument as this API reads it."""
        if isinstance(declared, Attribute) and declared.name in self.words:
            return declared._replace(words={**declared.words, **self.words[declared.name]})
        return declared


class Kernel(NamedTuple):
    """How the graph operator, which profiles and kernel tests record, differs from the call that the spec describes."""

    differs: str
    """How its inputs differ, if they do. Its calls are then not checked."""
    unwritten: Mapping[str, Expression]
    """By output, when the kernel leaves it to other operators, so that any tensor may stand in for it."""


class Reference(NamedTuple):
    function: str
    widen: bool


@dataclass(frozen=True, eq=False)
class Spec:
    name: str
    files: tuple[Path, ...]
    """The spec's own file, then the parts that it includes."""
    summary: str
    doc: str
    upstream: str
    aliases: tuple[str, ...]
    socs: tuple[str, ...]
    signature_only: bool
    sizes: Mapping[str, str]
    """Every name that a pattern binds, with the noun for what it counts, if the spec gives one."""
    lets: Mapping[str, Expression]
    dtypes: tuple[DTypeRow, ...]
    inputs: Mapping[str, Input]
    attrs: Mapping[str, Attribute]
    outputs: Mapping[str, Output]
    rule_tree: tuple[Rule | Block, ...]
    unchecked: tuple[Unchecked, ...]
    apis: Mapping[str, Api]
    kernel: Kernel
    ranks: Mapping[str, Expression]
    reference: Reference | None
    examples: Mapping[str, Example]
    drift: Mapping[str, str]
    expressions: tuple[Expression, ...]
    """All of them, for tools that look at the whole spec."""
    chip_sets: frozenset[frozenset[str]]
    """Every `socs` list within the spec."""
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)
    """Tables that the checker derives from the spec, kept for the next call."""

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {entry.name: entry for entry in walk(self.rule_tree) if isinstance(entry, Rule)}

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {entry.name: entry for entry in walk(self.rule_tree) if isinstance(entry, Block)}

    @cached_property
    def dtype_variables(self) -> tuple[str, ...]:
        return tuple({name: None for row in self.dtypes for name in row.allowed})

    @cached_property
    def arguments(self) -> dict[str, Input | Attribute]:
        return {**self.inputs, **self.attrs}

    @cached_property
    def attrs_with_choices(self) -> list[Attribute]:
        return [declared for declared in self.attrs.values() if declared.choices]

    @cached_property
    def api_params(self) -> dict[str, Attribute]:
        return {name: param for api in self.apis.values() for name, param in api.params.items()}

    def find_api(self, name: str) -> Api | None:
        """The API that `name` stands for, if it is not the operator's plain name."""
        return self._apis_by_key.get(operator_key(name))

    def find_argument(self, name: str, api: Api | None = None) -> str | None:
        """The def-file name of an argument (or the name of an API's own parameter), from any of its spellings."""
        return _find(name, {**self.arguments, **self.api_params}, api, self.apis.values())

    def find_output(self, name: str, api: Api | None = None) -> str | None:
        return _find(name, self.outputs, api, self.apis.values()) or _find(
            fold(name).removesuffix("optional").removesuffix("out"), self.outputs, api, self.apis.values()
        )

    def reads(self, names: Iterable[str]) -> list[str]:
        """`names`, and all that the `let`s among them read in turn, nearest first."""
        found = list(dict.fromkeys(names))
        for name in found:
            if name in self.lets:
                found += [other for other in self.lets[name].names if other not in found]
        return found

    @cached_property
    def _apis_by_key(self) -> dict[str, Api]:
        return {operator_key(name): api for api in self.apis.values() for name in (api.name, *api.aliases)}


def walk(entries: Iterable[Rule | Block]) -> Iterator[Rule | Block]:
    for entry in entries:
        yield entry
        if isinstance(entry, Block):
            yield from walk(entry.members)


def operator_key(name: str) -> str:
    """One key for all spellings of an operator's name: `torch_npu.npu_x` is `npu_x`."""
    return fold(name.strip().removesuffix(".default").rpartition(".")[2]).removesuffix("getworkspacesize")


def _find(name: str, known: Mapping[str, object], api: Api | None, apis: Iterable[Api]) -> str | None:
    # The call's own API goes first, since an API may use a def-file name for another argument.
    tables = [api.rename if api else {}, {own: own for own in known}, *(other.rename for other in apis)]
    for normal in (str, fold, lambda word: fold(word).removesuffix("optional")):
        for table in tables:
            for alias, target in table.items():
                if target in known and normal(alias) == normal(name):
                    return target
    return None
