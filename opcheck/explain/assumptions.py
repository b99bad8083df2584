"""Says what a verdict assumes, in the user's terms where it can."""

from __future__ import annotations

from collections.abc import Iterable

from opcheck.check.scope import is_open
from opcheck.model.call import Call
from opcheck.model.tensor import members_of
from opcheck.model.unknown import Unknown
from opcheck.model.words import listed
from opcheck.spec.contract import Spec


def in_words(spec: Spec, call: Call, assumes: Iterable[str]) -> tuple[str, ...]:
    """In a call that gives every size, a rule is undecided only for want of some tensor's values, so that is said."""
    if spec.from_table:  # its formulas are generated, and mean nothing to a reader
        assumes = [getattr(spec.rules.get(each.partition(": ")[0]), "doc", "") or each for each in assumes]
    assumes, given = dict.fromkeys(assumes), call.arguments
    tensors = [tensor for value in given.values() for tensor in members_of(value)]
    if call.partial or any(map(is_open, given.values())) or not all(tensor.is_concrete for tensor in tensors):
        return tuple(assumes)
    unread = {
        name
        for name, declared in spec.inputs.items()
        if declared.has_values and any(isinstance(each.values, Unknown) for each in members_of(given.get(name)))
    }
    rules, inputs, rest = dict[str, None](), dict[str, None](), list[str]()
    for assumption in assumes:
        rule = spec.rules.get(assumption.partition(": ")[0])
        parts = (rule.require, *rule.conditions, *([rule.loop.rows] if rule.loop else ())) if rule else ()
        read = [name for name in spec.reads(name for part in parts for name in part.names) if name in unread]
        if rule and read:
            rules[rule.name] = None
            inputs |= dict.fromkeys(read)
        else:
            rest.append(assumption)
    if not rules:
        return tuple(rest)
    unchecked = f"{'' if rest else 'only '}the values of {listed(inputs)} are unchecked"
    return (f"{unchecked}: they must meet {listed(rules)}", *rest)
