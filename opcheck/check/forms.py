"""Works out once what all calls of one form have in common.

The form of a call is which arguments it gives, their dtypes, ranks and formats, and its modes. Calls differ in their
sizes far more than in their form, and the form alone decides most of a spec: of attention's 190 rules, a dozen are
left to check. To learn whether it decides an expression, that is simply evaluated, with every size out of reach.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Final, NoReturn

from opcheck.check.plan import Form, Plan
from opcheck.check.scope import Scope, are_exact
from opcheck.model.remembering import remember
from opcheck.model.tensor import TensorList, TensorType
from opcheck.spec.expression import Expression
from opcheck.spec.logic import ABSENT, EVALUATION_ERRORS, Skip
from opcheck.spec.parts import Block, Case, Cases, Output, Rule

_MAX_FORMS: Final = 1024
"""For each contract."""

VARIES: Final = object()
"""Stands in a form for a value that is no part of it."""
_VARIES_UNSEEN: Final = object()
"""Likewise, where the value is not even known."""


def settle(scope: Scope, ignore: Collection[str]) -> Form:
    """Gives a scope its form, which holds until one of its arguments or dtypes is changed."""
    plan, given = scope.plan, forms_of(scope, scope.plan)
    key = (id(scope.api), *ignore, *given)
    if (form := plan.forms.get(key)) is None:
        form = remember(plan.forms, key, _Sizeless.like(scope, given).what_is_left(ignore), _MAX_FORMS)
    scope.form = form
    scope |= form.lets
    return form


def forms_of(values: Mapping[str, Any], plan: Plan) -> list[tuple[str, Any]]:
    """What a form holds of each argument or dtype that is not at its default."""
    usual, derived = plan.defaults.get, plan.derived_names
    forms: list[Any] = []
    for name, value in values.items():
        if value is usual(name) or name in derived:
            continue
        if (kind := type(value)) is TensorType:
            value = value.form
        elif kind is TensorList:
            value = tuple([each.form for each in value])
        elif kind is float or (kind is int and name not in plan.modes):
            value = VARIES
        elif kind is not str and kind is not int and kind is not bool and value is not ABSENT:
            value = VARIES if are_exact([value]) else _VARIES_UNSEEN
        forms.append((name, value))
    return forms


class _Varies(Exception):
    """An expression came to read something in which calls of one form may differ."""


def _vary(*_: object) -> NoReturn:
    raise _Varies


class _SizelessTensor:
    def __init__(self, form: tuple[Any, ...]) -> None:
        for field, value in zip(("dtype", "rank", "format", "packed"), form, strict=False):
            if value is not None:
                setattr(self, field, value)

    __getattr__ = __eq__ = __hash__ = _vary


class _Sizeless(Scope):
    """A scope that holds only what the form says."""

    varying: set[str]
    """The `let`s that have turned out to read something else."""

    @classmethod
    def like(cls, scope: Scope, forms: Iterable[tuple[str, Any]]) -> _Sizeless:
        sizeless = cls({name: value for name, value in scope.items() if name not in scope.plan.derived_names})
        sizeless.take_over(scope, scope.plan, exact=True)
        sizeless.varying = set()
        sizeless.update(dict.fromkeys(scope.api.traits if scope.api else (), True))
        for name, form in forms:
            if form is VARIES or form is _VARIES_UNSEEN:
                del sizeless[name]
            elif type(scope[name]) is TensorType:
                sizeless[name] = _SizelessTensor(form)
            elif type(scope[name]) is TensorList:
                sizeless[name] = TensorList(map(_SizelessTensor, form))  # type: ignore[arg-type]
        return sizeless

    def __missing__(self, name: str) -> Any:
        if name not in self.spec.lets or name in self.varying:
            raise _Varies
        try:
            return super().__missing__(name)
        except _Varies:
            self.varying.add(name)
            raise

    def what_is_left(self, ignore: Collection[str]) -> Form:
        spec = self.spec
        given = [each for name, each in spec.inputs.items() if self.get(name) is not ABSENT]
        form = Form(
            inputs=[each.name for each in given],
            shapes={each.name: self._cases(each.shape) for each in given if each.shape},
            dtypes={each.name: self._cases(each.dtype) for each in given if each.dtype},
            rules=tuple(self._rules(spec.rule_tree, ignore)),
            gaps=tuple(gap for gap in spec.unchecked if self._holds(gap.when) is not False),
            outputs={name: self._output(each) for name, each in spec.outputs.items()},
            decides_dtypes=None not in map(self._holds, self.plan.row_conditions),
        )
        form.constants = {name: value for name, value in self.items() if _is_literal(value)}
        form.lets = {name: value for name, value in form.constants.items() if name in spec.lets}
        return form

    def _output(self, output: Output) -> Output | None:
        if (exists := self._holds(output.when)) is False:
            return None
        when = None if exists else output.when
        return output._replace(when=when, dtype=self._cases(output.dtype), shape=self._cases(output.shape))

    def _holds(self, condition: Expression | None, *, if_absent: bool = False) -> bool | None:
        """None if the form does not decide it. One that raises is left for each call, which reports that."""
        try:
            return condition is None or bool(condition.plain(self))
        except Skip:
            return if_absent
        except (_Varies, *EVALUATION_ERRORS):
            return None

    def _cases(self, cases: Cases) -> Cases:
        left: list[Case] = []
        for case in cases:
            if applies := self._holds(case.when):
                return (*left, case._replace(when=None))
            left += [case] if applies is None else []
        return tuple(left)

    def _rules(self, entries: Iterable[Rule | Block], ignore: Collection[str]) -> Iterator[Rule | Block]:
        for entry in entries:
            if entry.name in ignore or (applies := self._holds(entry.when)) is False:
                continue
            if isinstance(entry, Block):
                members = tuple(self._rules(entry.members, ignore))
                yield from members if applies or not members else [entry._replace(members=members)]
            elif entry.loop or not self._holds(entry.require, if_absent=True):
                yield entry._replace(when=None) if applies and entry.when else entry


def _is_literal(value: Any) -> bool:
    return all(map(_is_literal, value)) if type(value) is tuple else type(value) in (bool, int, float, str)
