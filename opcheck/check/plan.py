"""What the checker works out about a contract once, and keeps for the next call."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeAlias

from opcheck.check.faults import WrongCombination
from opcheck.model.target import Target, nearest_known
from opcheck.spec.contract import LEVEL, Spec
from opcheck.spec.logic import ABSENT
from opcheck.spec.parts import Block, Cases, Output, Rule, Unchecked

if TYPE_CHECKING:
    from opcheck.check.contrast import Contrast
    from opcheck.check.scope import Scope

Fitter: TypeAlias = Callable[[Any, Any], Any]
"""Takes a scope and a shape, and gives what each term of a pattern stands for, or False."""

Way: TypeAlias = Callable[[Any], bool]
"""Takes a scope, and tells whether it meets a form's rules in one particular way."""

_MAX_PLANS: Final = 4096


class TableSearch(NamedTuple):
    """What the dtype table says of one combination of dtypes."""

    bindings: dict[str, Any]
    wrong: WrongCombination | None
    is_certain: bool
    """Whether the verdict rests on nothing unknown."""


@dataclass(eq=False, slots=True)
class Form:
    """What a contract still has to ask of calls that differ only in sizes and numbers. `forms` works it out."""

    inputs: list[str]
    """Those that such calls give, or should."""
    shapes: Mapping[str, Cases]
    dtypes: Mapping[str, Cases]
    """These two have, for each input, the cases that may apply."""
    rules: tuple[Rule | Block, ...]
    gaps: tuple[Unchecked, ...]
    outputs: Mapping[str, Output | None]
    constants: Mapping[str, Any] = field(default_factory=dict)
    """The numbers, words and flags that are the same in all such calls, by name."""
    lets: Mapping[str, Any] = field(default_factory=dict)
    """The `let`s among them."""
    decides_dtypes: bool = False
    """Whether the same rows of the dtype table apply to all such calls."""
    ways: list[Way] = field(default_factory=list)
    misses: int = 0
    """These two are what `straight_line` has compiled, and how many valid calls that did not cover."""
    contrasts: dict[tuple[str | None, ...], list[Contrast | None]] = field(default_factory=dict)
    """What `releases` has worked out about other releases."""


class Plan:
    def __init__(self, contract: Spec) -> None:
        self.contract = contract
        defaults = {name: each.default for name, each in contract.attrs.items() if each.default is not None}
        self.defaults: dict[str, Any] = dict.fromkeys(contract.arguments, ABSENT) | defaults | {"api": ""}
        if LEVEL not in contract.names:
            self.defaults[LEVEL] = "kernel"
        self.size_names = frozenset(contract.sizes)
        self.derived_names = self.size_names.union(contract.lets)
        self.attrs_with_choices = [declared for declared in contract.attrs.values() if declared.choices]
        self.modes = frozenset((*(declared.name for declared in self.attrs_with_choices), *contract.lacking))
        """The arguments whose value is part of a call's form even if it is a number."""
        whole = contract.whole or contract
        self.lacking_defaults = {
            each.name: each.default
            for each in self.attrs_with_choices
            if each.default not in each.choices and each.default in whole.attrs[each.name].choices
        }
        """The defaults that are a choice only on other targets."""
        self.row_conditions = [row.when for row in contract.dtypes if row.when]
        self.table_searches: dict[tuple[Any, ...], TableSearch] = {}
        self.forms: dict[tuple[Any, ...], Form] = {}
        self.openings: dict[tuple[Any, ...], Scope] = {}
        """By form, a scope whose arguments and dtypes had no fault."""
        shapes = {name: each.shape for name, each in contract.inputs.items()}
        dtypes = {name: each.dtype for name, each in contract.inputs.items()}
        self.any_form = Form(
            [*contract.inputs], shapes, dtypes, contract.rule_tree, contract.unchecked, contract.outputs
        )
        self.fitters: dict[int, Fitter] = {}
        """By the id of their pattern."""
        self.solvable: dict[tuple[str, str], bool] = {}
        """By a term's text and one of its names."""


@lru_cache(maxsize=_MAX_PLANS)
def plan_for(spec: Spec, soc: str, cann: str | None) -> Plan:
    return _plan_of(spec.at(Target(soc, nearest_known(cann))))


_plan_of: Final = lru_cache(maxsize=_MAX_PLANS)(Plan)
