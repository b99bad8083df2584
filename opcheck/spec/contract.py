"""An operator's contract, as the checker and the other tools use it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeVar

from opcheck.model.target import Target, nearest_known
from opcheck.spec.expression import Expression
from opcheck.spec.guard import EVERYWHERE, Only
from opcheck.spec.naming import ARGUMENT_KEYS, FRAMEWORKS, keys_of, operator_key, output_key, parse_name
from opcheck.spec.parts import (
    Attribute,
    Block,
    Case,
    Cases,
    DTypeRow,
    Example,
    Input,
    Kernel,
    Output,
    Reference,
    Rule,
    Unchecked,
    walk,
)

if TYPE_CHECKING:
    from opcheck.spec.api import Api

FORMAT_VERSION: Final = 2
SIGNATURE_RULE: Final = "api-signature"
RELEASE_RULE: Final = "cann"
"""The rule for what a release lacks, and for the note that another release decides otherwise."""
OUTPUT_RULE: Final = "output"
"""The rule for an output that a file records, and that the inputs do not give."""
UNUSED_RULE: Final = "unused"
"""The rule for something that a file holds, that seems meant for the call, and that is not used."""
NAME_RULE: Final = "named-size"
"""The rule for a name among a tensor's sizes that looks like a slip."""
SETUP_RULE: Final = "setup"
"""The rule for notes on which spec or chip the options led to."""
ENGINE_RULES: Final = ("soc", "missing", "choice", "dtype", "shape", "contents", "unchecked", SIGNATURE_RULE)
ENGINE_NAMES: Final = ("soc", "api")
LEVEL: Final = "level"
"""A name that the engine gives a value too, unless the spec has a use of its own for it."""

_Guarded = TypeVar("_Guarded", bound=Case | DTypeRow | Rule | Block | Unchecked)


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
    soc_guards: Mapping[str, Only]
    """For a chip that only some releases have it on, which those are."""
    releases: tuple[str, ...]
    """Those that the spec was held to."""
    signature_only: bool
    sizes: Mapping[str, str]
    """Every name that a pattern binds, with the noun for what it counts, if the spec gives one."""
    probes: Mapping[str, tuple[int, ...]]
    """By size or attribute, the values to which a sample takes it, in place of the usual ones."""
    lets: Mapping[str, Expression]
    let_tables: Mapping[str, Cases]
    """For a `let` that differs between targets, its forms. `lets` holds the last, until `at` picks one."""
    dtypes: tuple[DTypeRow, ...]
    dtype_variables: tuple[str, ...]
    inputs: Mapping[str, Input]
    attrs: Mapping[str, Attribute]
    outputs: Mapping[str, Output]
    rule_tree: tuple[Rule | Block, ...]
    unchecked: tuple[Unchecked, ...]
    read_apis: Callable[[Spec], Mapping[str, Api]]
    """Signatures are long, and a call under the operator's own name needs none, so they are read on first use."""
    kernel: Kernel
    ranks: Mapping[str, Expression]
    reference: Reference | None
    examples: Mapping[str, Example]
    drift: Mapping[str, str]
    expressions: tuple[Expression, ...]
    """All but those of `apis`, for tools that look at the whole spec."""
    guards: tuple[Only, ...]
    """Every distinct guard within the spec."""
    whole: Spec | None = field(default=None, repr=False)
    """In what `at` gives, the spec that it was cut from."""
    lacking: tuple[str, ...] = ()
    """In what `at` gives, the arguments that the target does not have."""
    from_table: bool = False
    """Whether it was made from the table of plain operators, and so knows only dtypes and ranks."""

    def at(self, target: Target) -> Spec:
        """The contract on one target: this spec without what applies only elsewhere. Equal ones are one object."""
        whole = self.whole or self
        if (contract := whole._contracts.get(target)) is None:
            admitted = None in target, frozenset(guard for guard in whole.guards if guard.admits(target))
            contract = whole._contracts.get(admitted) or whole._shared(whole._cut_to(target))
            whole._contracts[target] = whole._contracts[admitted] = contract
        return contract

    @cached_property
    def _contracts(self) -> dict[Target | tuple[bool, frozenset[Only]], Spec]:
        return {}

    def _shared(self, contract: Spec) -> Spec:
        """Targets may differ only in a guard that changes nothing for them, such as another chip's."""
        parts = attrgetter(
            "lets", "let_tables", "attrs", "lacking", "dtypes", "inputs", "outputs", "rule_tree", "unchecked"
        )
        return next((other for other in self._contracts.values() if parts(other) == parts(contract)), contract)

    def _cut_to(self, target: Target) -> Spec:
        def kept(entries: tuple[_Guarded, ...]) -> tuple[_Guarded, ...]:
            return tuple(entry for entry in entries if entry.only is EVERYWHERE or entry.only.admits(target))

        def rules(entries: tuple[Rule | Block, ...]) -> tuple[Rule | Block, ...]:
            return tuple(
                entry._replace(members=rules(entry.members)) if isinstance(entry, Block) else entry
                for entry in kept(entries)
            )

        inputs = {
            name: each._replace(
                dtype=kept(each.dtype), shape=kept(each.shape), contents=kept(each.contents), typical=kept(each.typical)
            )
            for name, each in self.inputs.items()
        }
        outputs = {
            name: each._replace(
                dtype=kept(each.dtype),
                shape=kept(each.shape),
                standard=kept(each.standard),
                rounded_to=kept(each.rounded_to),
                holds=kept(each.holds),
                invented=kept(each.invented),
            )
            for name, each in self.outputs.items()
        }

        def choices(declared: Attribute) -> tuple[object, ...]:
            pairs = zip(declared.choices, declared.choice_guards, strict=True)
            return tuple(choice for choice, only in pairs if only.admits(target))

        tables = {name: kept(cases) for name, cases in self.let_tables.items()}
        return replace(
            self,
            lets={**self.lets, **{name: cases[0].value for name, cases in tables.items()}} if tables else self.lets,
            let_tables=tables if None in target else {},
            attrs={
                name: each._replace(choices=choices(each)) if each.choices else each
                for name, each in self.attrs.items()
            },
            lacking=tuple(name for name, each in self.arguments.items() if not each.only.admits(target)),
            dtypes=kept(self.dtypes),
            inputs=inputs,
            outputs=outputs,
            rule_tree=rules(self.rule_tree),
            unchecked=kept(self.unchecked),
            whole=self,
        )

    def is_unchecked_on(self, soc: str, cann: str | None) -> bool:
        """Whether the spec names this chip as one on which it checks no call in full."""
        return any(entry.only.socs and not entry.when for entry in self.at(Target(soc, nearest_known(cann))).unchecked)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {entry.name: entry for entry in walk(self.rule_tree) if isinstance(entry, Rule)}

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {entry.name: entry for entry in walk(self.rule_tree) if isinstance(entry, Block)}

    @cached_property
    def arguments(self) -> dict[str, Input | Attribute]:
        return {**self.inputs, **self.attrs}

    @cached_property
    def settings(self) -> dict[str, Attribute]:
        """The attributes that the process sets, in its environment."""
        return {name: declared for name, declared in self.attrs.items() if declared.environment}

    @cached_property
    def results(self) -> dict[str, Input | Output]:
        """What a kernel writes: the outputs, and then the inputs that it changes without having an output for them."""
        in_place = {name: each for name, each in self.inputs.items() if each.in_place and name not in self.outputs}
        return {**self.outputs, **in_place}

    @cached_property
    def required(self) -> frozenset[str]:
        inputs = [name for name, declared in self.inputs.items() if not declared.optional]
        return frozenset(inputs + [name for name, declared in self.attrs.items() if declared.required])

    @cached_property
    def carriers(self) -> list[tuple[str, str]]:
        """Each argument that carries a variable of the dtype table, with that variable."""
        inputs = [(name, declared.variable) for name, declared in self.inputs.items() if declared.variable]
        return inputs + [(name, name) for name in self.attrs if name in self.dtype_variables]

    @cached_property
    def apis(self) -> Mapping[str, Api]:
        return self.whole.apis if self.whole else self.read_apis(self)

    @cached_property
    def names(self) -> frozenset[str]:
        """Those that the spec defines for its expressions."""
        return frozenset((*self.arguments, *self.sizes, *self.lets, *self.dtype_variables))

    def overloads(self, name: str) -> list[Api]:
        """The forms of the function that `name` stands for; none for the operator's own name."""
        called = parse_name(name)
        if not name or name == self.name or (not called.namespace and called.key == operator_key(self.name)):
            return []
        keys = (called.key, called.namespace if called.namespace in FRAMEWORKS else "", called.bare_key)
        return next((self._apis_by_key[key] for key in keys if key in self._apis_by_key), [])

    def find_api(self, name: str) -> Api | None:
        """The overload that `name` names; the plain one, if it names none."""
        overload = parse_name(name).overload
        return next((api for api in self.overloads(name) if parse_name(api.name).overload == overload), None)

    def find_argument(self, name: str, api: Api | None = None) -> str | None:
        """The def-file name of an argument, from any of its spellings."""
        # The call's own API goes first, since an API may use a def-file name for another argument.
        if api and (own := api.find_parameter(name, exactly=name in self.arguments)) in api.passes:
            return api.passes[str(own)]
        return name if name in self.arguments else find_spelling(name, self._argument_spellings)

    def find_output(self, name: str, api: Api | None = None) -> str | None:
        own = {alias: output.name for output in self.outputs.values() for alias in (*output.aliases, output.name)}
        tables = [api.writes if api else {}, own, {each: each for each in (api.outputs if api else ())}]
        tables += [other.writes for other in self.apis.values()] if name not in own else []
        return find_spelling(name, tables, output_key)

    def reads(self, names: Iterable[str]) -> list[str]:
        """`names`, and all that the `let`s among them read in turn, nearest first."""
        key = tuple(names)
        if (found := self._reads.get(key)) is None:
            found = list(dict.fromkeys(key))
            for name in found:
                if name in self.lets:
                    found += [other for other in self.read_by_let(name) if other not in found]
            self._reads[key] = found
        return found.copy()

    @cached_property
    def _reads(self) -> dict[tuple[str, ...], list[str]]:
        return {}

    def read_by_let(self, name: str) -> Iterable[str]:
        if name not in self.let_tables:
            return self.lets[name].names
        return dict.fromkeys(other for case in self.let_tables[name] for other in case.value.names)

    @cached_property
    def _apis_by_key(self) -> dict[str, list[Api]]:
        by_key: dict[str, list[Api]] = {}
        for api in self.apis.values():
            for key in {key for name in (api.name, *api.aliases) for key in keys_of(name)}:
                by_key.setdefault(key, []).append(api)
        return by_key

    @cached_property
    def _argument_spellings(self) -> list[Mapping[str, str]]:
        aliases = {alias: name for name, declared in self.arguments.items() for alias in declared.aliases}
        return [{name: name for name in self.arguments}, aliases, *(api.passes for api in self.apis.values())]


def find_spelling(name: str, tables: list[Mapping[str, str]], *more_keys: Callable[[str], str]) -> str | None:
    """What the nearest spelling of `name` stands for. Of equally near ones, that in the first table wins."""
    for key in (*ARGUMENT_KEYS, *more_keys):
        wanted = key(name)
        for table in tables:
            if found := next((meaning for spelling, meaning in table.items() if key(spelling) == wanted), None):
                return found
    return None
