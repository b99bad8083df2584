"""The values of a spec's names for one call on one chip."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Final

from opcheck.check.plan import Form, Plan, plan_for
from opcheck.model.call import Call
from opcheck.model.tensor import TensorList, TensorType, members_of
from opcheck.model.unknown import BLAMED, UNKNOWN, Undecided, Unknown
from opcheck.spec.contract import LEVEL, Spec
from opcheck.spec.expression import Expression, Template
from opcheck.spec.functions import bounded
from opcheck.spec.logic import ABSENT, EVALUATION_ERRORS, Skip, Unbound, truth
from opcheck.spec.parts import Cases

if TYPE_CHECKING:
    from opcheck.spec.api import Api

MAX_TURNS: Final = 3_000_000
"""How many items the comprehensions of one call may visit."""


class Scope(dict[str, Any]):
    """Arguments are entered at the start, sizes as patterns bind them, and each `let` when it is first read."""

    __slots__ = ("api", "awaited", "exact", "failures", "form", "plan", "spec", "turns")

    spec: Spec
    """The contract on the call's target."""
    plan: Plan
    form: Form
    api: Api | None
    exact: bool
    awaited: frozenset[str]
    """The sizes that may yet be bound. Reading one raises `Unbound`, so that the reader can be tried again later."""
    failures: list[tuple[Expression, Exception]]
    turns: int

    @classmethod
    def of(cls, spec: Spec, call: Call, soc: str) -> Scope:
        plan = plan_for(spec, soc, call.cann)
        scope = cls(plan.defaults)
        scope |= call.arguments
        scope["soc"], scope.api = soc, spec.apis[call.api] if call.api else None
        scope.spec, scope.plan, scope.awaited, scope.failures, scope.turns = plan.contract, plan, frozenset(), [], 0
        scope.form = plan.any_form
        scope.exact = spec.required <= call.arguments.keys() and are_exact(call.arguments.values())
        if scope.api:
            scope._enter_api(scope.api, call.params or {})
        if not scope.exact:
            scope._open_up(call)
        return scope

    def _enter_api(self, api: Api, params: Mapping[str, Any]) -> None:
        """Its parameters that are no argument can be read too, unless the spec has another use for the name."""
        own = {name: params.get(name, default) for name, default in api.own_defaults.items()}
        taken = self.spec.names
        self.update({name: value for name, value in (*own.items(), (LEVEL, api.level)) if name not in taken})
        self["api"] = api.function
        self.exact = self.exact and are_exact(params.values())

    def _open_up(self, call: Call) -> None:
        missing = self.spec.required - call.arguments.keys()
        self.update(dict.fromkeys(missing, UNKNOWN if call.partial else BLAMED))
        if named := [name for name, value in call.arguments.items() if _has_named_size(value)]:
            from opcheck.check.symbolic import symbol, with_symbols

            self.update({name: with_symbols(self[name]) for name in named})
            # A partial call with named sizes is asking for formulas, so its missing numbers get names too.
            numbers = (name for name in missing & self.spec.attrs.keys() if self.spec.attrs[name].type == "int")
            self.update({name: symbol(name) for name in numbers if call.partial})

    def __missing__(self, name: str) -> Any:
        let = self.spec.lets.get(name)
        if let is None:
            raise Unbound(name) if name in self.awaited else Skip
        value = (self.api is not None and name in self.api.traits) or let(self)
        self[name] = value if type(value) is bool else bounded(value)
        return value

    def spend(self, items: Any) -> Any:
        self.turns += len(items)
        if self.turns > MAX_TURNS:
            raise OverflowError(f"more than {MAX_TURNS:,} turns of a loop")
        return items

    def fork(self, changes: Mapping[str, Any] | None = None, plan: Plan | None = None) -> Scope:
        """A copy with some names changed, or for another contract, and with every `let` to be worked out again."""
        lets = self.spec.lets
        copy = Scope({name: value for name, value in self.items() if name not in lets})
        copy.take_over(self, plan or self.plan, self.exact)
        copy.update(changes or ())
        return copy

    def in_form(self, form: Form, plan: Plan | None = None) -> Scope:
        """A fork that holds what a form has worked out, which must be that of its arguments."""
        copy = self.fork(form.lets, plan)
        copy.form = form
        return copy

    def with_arguments(self, arguments: Mapping[str, Any]) -> Scope:
        """A copy of what `in_form` gave, for another call of that form."""
        copy = Scope(self)
        copy |= arguments
        copy.take_over(self, self.plan, self.exact)
        copy.form = self.form
        return copy

    def forget_lets(self) -> None:
        """Has those that may depend on sizes worked out again."""
        for name in (self.keys() & self.spec.lets.keys()) - self.form.lets.keys():
            del self[name]

    def take_over(self, original: Scope, plan: Plan, exact: bool) -> None:
        self.spec, self.plan, self.exact, self.awaited = plan.contract, plan, exact, original.awaited
        self.api, self.failures, self.turns, self.form = original.api, [], 0, plan.any_form

    def value(self, expression: Expression) -> Any:
        """None if the expression reads something absent. One that raises is recorded, and gives `BLAMED`."""
        try:
            if self.exact:
                try:
                    return expression.plain(self)
                except Undecided:
                    pass
            return expression.three_valued(self)
        except Unbound:
            raise
        except Skip:
            return None
        except Undecided as undecided:
            return undecided.value
        except EVALUATION_ERRORS as error:
            self.failures.append((expression, error))
            self.exact = False
            return BLAMED

    def read(self, name: str) -> Any:
        """As `value`, for one name."""
        let = self.spec.lets.get(name)
        if let is None:
            return self.get(name)
        return True if self.api is not None and name in self.api.traits else self.value(let)

    def holds(self, condition: Expression | None) -> bool | Unknown:
        """Whether something applies: it does with no condition, and does not if the condition reads what is absent."""
        if condition is None:
            return True
        value = self.value(condition)
        return value if value is True or value is False else truth(value)

    def select(self, cases: Cases) -> Any:
        """The value of the first case that applies; None if none does; an `Unknown` if that can't be decided."""
        for when, _, value in cases:
            if when is None:
                return value
            if (applies := self.holds(when)) is not False:
                return value if applies is True else applies
        return None

    def fill(self, template: Template) -> str:
        """The text with its values. An expression that has none in this call is shown as it is written."""
        return "".join(part if isinstance(part, str) else self._shown(part) for part in template.parts)

    def can_fill(self, template: Template) -> bool:
        return all(isinstance(part, str) or has_value(self.value(part)) for part in template.parts)

    def _shown(self, expression: Expression) -> str:
        value = self.value(expression)
        return describe(value) if has_value(value) else expression.source


def has_value(value: Any) -> bool:
    """Whether there is something to show: a size of -1 is, and what is absent, unrecorded or in error is not."""
    if isinstance(value, tuple):
        return all(map(has_value, value))
    return not any(value is nothing for nothing in (None, ABSENT, UNKNOWN, BLAMED))


def describe(value: Any) -> str:
    """A value as messages show it."""
    if isinstance(value, tuple):
        shown = [*map(describe, value)] if len(value) <= 12 else [*map(describe, value[:8]), "...", describe(value[-1])]
        return f"[{', '.join(shown)}]"
    if isinstance(value, bool):
        return str(value).lower()
    return "?" if value is None else str(value)


def is_open(value: Any) -> bool:
    """Whether a value is, or holds, something unknown or a named size."""
    if isinstance(value, tuple) and not isinstance(value, TensorList):
        return any(map(is_open, value))
    return not isinstance(value, int | float | str | TensorType | TensorList)


def are_exact(values: Iterable[Any]) -> bool:
    for value in values:
        if type(value) is TensorType:
            if not value.is_concrete:
                return False
        elif type(value) is Unknown or (isinstance(value, tuple) and not are_exact(value)):
            return False
    return True


def _has_named_size(value: Any) -> bool:
    shapes = (tensor.shape for tensor in members_of(value) if isinstance(tensor.shape, tuple))
    return any(isinstance(size, str) for shape in shapes for size in shape)
