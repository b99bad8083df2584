"""Holds a call to the dtype table, and binds the table's variables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, TypeAlias

from opcheck.check.faults import Fault, WrongCombination
from opcheck.check.plan import TableSearch
from opcheck.check.scope import Scope
from opcheck.model.tensor import TensorType, members_of
from opcheck.model.unknown import BLAMED, UNKNOWN, Unknown
from opcheck.spec.contract import Spec
from opcheck.spec.logic import ABSENT

Combination: TypeAlias = Mapping[str, tuple[str, ...]]
Carried: TypeAlias = list[tuple[str, str, Any]]
"""For each tensor or attribute that carries a variable: its argument, the variable, and its dtype."""

_MAX_REMEMBERED: Final = 4096


def carried_dtypes(scope: Scope) -> Carried:
    carried: Carried = []
    for name, variable in scope.spec.carriers:
        value = scope[name]
        if value is not ABSENT:
            carried += [(name, variable, tensor.dtype) for tensor in members_of(value)] or [(name, variable, value)]
    return carried


def bind_dtype_table(scope: Scope, faults: list[Fault], assumes: list[str]) -> None:
    spec = scope.spec
    if not spec.dtype_variables:
        return
    searches, conditions = scope.plan.table_searches, scope.plan.row_conditions
    # Calls differ in their sizes far more than in their dtypes, so the search of the table is worth remembering.
    key: list[Any] = [*map(scope.holds, conditions)]
    for name, _ in spec.carriers:
        value = scope[name]
        key.append(value.dtype if type(value) is TensorType else tuple(t.dtype for t in members_of(value)) or value)
    can_remember = scope.exact and not (conditions and Unknown in map(type, key))
    if (found := searches.get(tuple(key)) if can_remember else None) is None:
        applies = [scope.holds(row.when) for row in spec.dtypes]
        found = _search(spec, applies, carried_dtypes(scope))
        if can_remember and len(searches) < _MAX_REMEMBERED:
            searches[tuple(key)] = found
    bindings, wrong, is_certain = found
    scope.update(bindings)
    if wrong:
        faults.append(Fault("dtype", "", wrong))
    elif not is_certain:
        assumes.append("the dtypes are an allowed combination")
    scope.exact = scope.exact and is_certain and not wrong


def _search(spec: Spec, applies: list[Any], carried: Carried) -> TableSearch:
    rows = [row.allowed for row, verdict in zip(spec.dtypes, applies, strict=True) if verdict is not False]
    known = [(name, variable, dtype) for name, variable, dtype in carried if isinstance(dtype, str)]
    variables = [name for name in spec.dtype_variables if name not in spec.attrs]
    if not rows:
        return TableSearch(dict.fromkeys(variables, BLAMED), WrongCombination({}, ()), True)
    attempts = [nearest_in(row, known) for row in rows]
    if all(changes for changes, _ in attempts):
        # Of equally small changes, prefer that which keeps the earlier arguments.
        changes, _ = min(attempts, key=lambda attempt: (len(attempt[0]), [name in attempt[0] for name, _, _ in known]))
        kept = {variable: dtype for name, variable, dtype in known if name not in changes}
        bindings = {name: kept.get(name, BLAMED) for name in variables}
        return TableSearch(bindings, WrongCombination(changes, tuple(rows)), True)

    fitting = [row for changes, row in attempts if not changes]
    surely_fits = any(
        verdict is True and not nearest_in(row.allowed, known)[0]
        for row, verdict in zip(spec.dtypes, applies, strict=True)
    )
    doubts = [value for value in (*applies, *(dtype for _, _, dtype in carried)) if isinstance(value, Unknown)]
    bindings = {}
    for name in variables:
        options = list(dict.fromkeys(dtype for row in fitting for dtype in row[name]))
        bindings[name] = options[0] if len(options) == 1 or not doubts else UNKNOWN.absorb(doubts[0])
        if spec.signature_only and len(options) > 1:  # an imported table's order says nothing about which row is used
            bindings[name] = UNKNOWN
    return TableSearch(bindings, None, surely_fits and len(known) == len(carried))


def nearest_in(row: Combination, known: Carried) -> tuple[dict[str, str], Combination]:
    """The fewest changes that make the call fit `row`, and the row narrowed to what the call then carries."""
    changes: dict[str, str] = {}
    narrowed = dict(row)
    for variable, allowed in row.items():
        given = [(name, dtype) for name, carried_variable, dtype in known if carried_variable == variable]
        if given:
            dtypes = [dtype for _, dtype in given]
            best = max([dtype for dtype in dtypes if dtype in allowed] or allowed, key=dtypes.count)
            narrowed[variable] = (best,)
            changes |= {name: best for name, dtype in given if dtype != best}
    return changes, narrowed


def check_own_dtypes(scope: Scope, names: list[str], faults: list[Fault], assumes: list[str]) -> None:
    """Checks the inputs whose dtype is stated on the input, and not in the table."""
    cases = scope.form.dtypes
    for name in names:
        if not cases.get(name):
            continue
        allowed = allowed_dtypes(scope, name)
        for tensor in members_of(scope[name]) if allowed is not None else ():
            if isinstance(allowed, Unknown) or isinstance(tensor.dtype, Unknown):
                if allowed is not BLAMED:
                    assumes.append(f"{name} has an allowed dtype")
            elif tensor.dtype not in allowed:
                faults.append(Fault("dtype", name, allowed))
                break


def allowed_dtypes(scope: Scope, name: str) -> Any:
    """The dtypes that an input may have: a tuple, an `Unknown`, or None for any."""
    declared = scope.spec.inputs[name]
    if declared.variable:
        value = scope[declared.variable]
    else:
        chosen = scope.select(scope.form.dtypes.get(name, declared.dtype))
        value = chosen if chosen is None or isinstance(chosen, Unknown) else scope.value(chosen)
    if value is None or value is ABSENT:
        return None
    allowed = value if isinstance(value, tuple) else (value,)
    return next((dtype for dtype in allowed if isinstance(dtype, Unknown)), allowed)
