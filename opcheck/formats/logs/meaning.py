"""What a message of CANN's means in a spec's terms: the rule, the arguments to blame, and a hint."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from opcheck.bind.arguments import example_call
from opcheck.explain.report import examine
from opcheck.formats.logs.wordings import part_that_says
from opcheck.model.report import Diagnostic
from opcheck.model.words import listed
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.expression import Expression
from opcheck.spec.parts import Attribute, Input, Rule
from opcheck.spec.syntax import parse

REFUSED: Final = "refused"
"""The rule of a refusal that no rule of the spec is known to stand for."""

_MAX_PATTERNS: Final = 3
_ABOUT_DTYPE: Final = re.compile(r"d(?:ata)?[ _]?type|DT_", re.IGNORECASE)
_WORD: Final = re.compile(r"[A-Za-z_]\w*")


def find_meaning(spec: Spec, messages: Iterable[str]) -> Diagnostic | None:
    """The first message whose wording the spec knows, under the rule that it stands for."""
    for message in messages:
        part = part_that_says(spec, message)
        if isinstance(part, Rule):
            return _broken_rule(spec, part, message)
        if part:
            return wrong_argument(spec, part, message)
    return None


def wrong_argument(spec: Spec, declared: Input | Attribute, message: str, rule: str = "") -> Diagnostic:
    name = declared.name
    if isinstance(declared, Attribute):
        hint = f"{name} may be {', '.join(map(str, declared.choices))}" if declared.choices else ""
        return Diagnostic("error", "choice" if declared.choices else REFUSED, (name,), message, hint)
    if rule == "dtype" or (not rule and _ABOUT_DTYPE.search(message)):
        return Diagnostic("error", "dtype", (name,), message, f"`opcheck show {spec.name}` lists the dtypes of {name}")
    patterns = list(dict.fromkeys(map(str, declared.patterns)))
    # A message about two sizes that differ names both tensors.
    others = (each for each in arguments_named(spec, None, [message]) if each in spec.inputs and each != name)
    names = (name, *others)
    hint = f"{name} must be {listed(patterns, 'or')}"
    if not 0 < len(patterns) <= _MAX_PATTERNS:
        hint = f"correct the shape of {listed(names, 'or')}; `opcheck show {spec.name}` lists the forms"
    return Diagnostic("error", "shape", names, message, hint)


def arguments_named(spec: Spec, api: Api | None, words: Iterable[str]) -> tuple[str, ...]:
    found = (spec.find_argument(word, api) for text in words for word in _WORD.findall(text))
    return tuple(dict.fromkeys(name for name in found if name and name in spec.arguments))


def _broken_rule(spec: Spec, rule: Rule, message: str) -> Diagnostic:
    parts = rule.hint.parts if rule.hint else ()
    hint = "".join(part if isinstance(part, str) else _without_a_call(part) for part in parts)
    return Diagnostic("error", rule.name, _blamed(spec, rule.name), message, hint)


def _without_a_call(part: Expression) -> str:
    """A log gives nothing to work a hint out from, so names stand for numbers, and a choice of texts shows them all."""
    node, branches = parse(part.source), []
    while isinstance(node, ast.IfExp):
        branches.append(node.body)
        node = node.orelse
    texts = [each.value for each in (*branches, node) if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    return "; or ".join(filter(None, texts)) if texts else f"`{part.source}`"


@lru_cache(maxsize=1024)
def _blamed(spec: Spec, name: str) -> tuple[str, ...]:
    """The arguments that the checker names when the rule's own example breaks it."""
    rule = spec.rules[name]
    report = examine(spec, example_call(spec, rule.fails))[0] if rule.fails else None
    blamed = (each.args for each in (report.diagnostics if report else ()) if rule.name in (each.rule, *each.also))
    return next(blamed, tuple(each for each in spec.reads(rule.require.names) if each in spec.arguments))
