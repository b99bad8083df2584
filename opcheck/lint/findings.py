"""What lint can find. Rule names are stable: users' CI filters on them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final, NamedTuple

from opcheck.model.report import Severity
from opcheck.spec.problems import Position, Problem


class LintRule(NamedTuple):
    severity: Severity
    summary: str
    fix: str
    """What to do, where a finding has nothing more exact to say."""


_ERRORS: Final = {
    "unreadable": ("A file can't be read", "check the path and its permissions"),
    "too-large": ("A file, its nesting or its aliases pass a limit", "write less, or share parts with `include`"),
    "yaml-syntax": ("The file is not YAML", "correct the YAML here; quotes make any text safe"),
    "duplicate-key": ("A mapping gives one key twice", "remove or rename one of the two"),
    "include": ("A part is missing, or includes itself", "name a file beside this one, or one in the catalogue"),
    "format-version": ("The format version is not known", "write `opcheck: 2`, or upgrade opcheck"),
    "unknown-key": ("A key is not part of the spec language", "correct the key, or remove it"),
    "missing-key": ("A required key is left out", "add it"),
    "wrong-type": ("A value is of the wrong kind for its key", "write the kind of value that the key takes"),
    "unknown-dtype": ("A dtype is not known", "use a dtype such as float16, or a variable of `dtypes`"),
    "unknown-soc": ("A chip is not known", "use ascend910b, ascend910_93, ascend950 or ascend310p"),
    "unknown-name": ("An expression, message or key names something unknown", "correct the name, or define it"),
    "name-clash": ("Two things have one name or alias", "rename one of them"),
    "cycle": ("Definitions depend on one another", "define one of them without the others"),
    "bad-expression": ("An expression is outside the language", "keep to arithmetic, comparisons and its functions"),
    "bad-signature": (
        "A signature can't be read",
        "write it as PyTorch writes a schema: (Tensor x, int n=1) -> Tensor",
    ),
    "expression-type": ("An expression is of the wrong type", "give the operation the kind of value that it takes"),
    "unbound-size": ("No input's shape can bind a size", "let it stand alone, or as the one unknown of a product"),
    "bad-default": ("A default is outside its choices", "add it to `choices`, or change it"),
    "bad-example": ("An example is not a valid call", "correct the call, or the part of the spec that refuses it"),
    "wrong-result": ("An example's `gives` is not what is inferred", "correct `gives`, or the output's declaration"),
    "rule-not-tripped": ("A rule's `fails` does not trip it", "change `fails` so that it breaks this rule"),
    "missing-reference": ("A reference's file or function is not there", "write FILE.py:FUNCTION or MODULE:FUNCTION"),
    "reference-parameters": ("A reference takes what no call gives", "name each after an argument, a size or a let"),
    "reference-failed": ("A reference fails, or breaks the inferred outputs", "correct the reference, or `outputs`"),
    "drift-argument": ("An argument differs from the C++", "update the spec, or give the reason under `drift`"),
    "drift-default": ("A default differs from the C++", "update the spec, or give the reason under `drift`"),
    "drift-dtypes": ("The dtype combinations differ from the C++", "update the spec, or explain it in `drift.dtypes`"),
    "drift-socs": ("The chips differ from the C++", "update `socs`, or explain it in `drift.socs`"),
    "drift-signature": ("An API's signature differs from upstream's", "update it, or give the reason under `drift`"),
    "cpp-unequal-lists": ("A registration's dtype or format lists differ in length", "make them equally long"),
}
_WARNINGS: Final = {
    "unused-size": ("Nothing uses a size", "write _ for any size, or say what it counts under `sizes`"),
    "unused-name": ("Nothing uses a let or a dtype variable", "use it, or remove it"),
    "hidden-operator": ("An alias hides a built-in operator", "remove the alias, or give the spec that name"),
    "repeated-dtypes": ("A dtype row allows nothing new", "remove the repeat"),
    "untested-rule": ("A rule has no `fails`", "add `fails:` with a change to the first example that breaks the rule"),
    "untested-reference": ("`--exec` has no example to run", "add an example whose sizes are all numbers"),
    "nothing-compared": ("`--against` found nothing to compare with", "check the specs' names, and the folder"),
    "cpp-unread": ("Part of a registration could not be read", "write it with literals or named constants"),
    "cpp-repeated-combination": ("A registration lists a combination twice", "remove one of the two columns"),
    "cpp-declared-twice": ("A registration declares a chip or attribute twice", "remove one"),
    "cpp-ignored-call": ("CANN ignores a call in a registration", "correct the call, or remove it"),
    "cpp-default": ("A default in a registration does not do what it seems to", "correct the declaration"),
}
_NOTES: Final = {
    "no-registration": ("No registration has the spec's name", "pass the folder that holds its C++ to --against"),
    "no-spec": ("A registration has no spec (only with `--deny`)", "`opcheck import` writes a first one"),
    "hides-built-in": ("A spec stands in for a built-in one", "if that is not meant, rename or remove it"),
}
RULES: Final[dict[str, LintRule]] = {
    **{name: LintRule("error", *texts) for name, texts in _ERRORS.items()},
    **{name: LintRule("warning", *texts) for name, texts in _WARNINGS.items()},
    **{name: LintRule("note", *texts) for name, texts in _NOTES.items()},
}


class Finding(NamedTuple):
    position: Position
    severity: Severity
    rule: str
    message: str
    hint: str


def finding(problem: Problem) -> Finding:
    assert isinstance(problem.where, Position)
    rule = RULES[problem.rule]
    message = " ".join(problem.message.splitlines())  # a line of the spec's own could pass for a CI command
    return Finding(problem.where, rule.severity, problem.rule, message, rule.fix)


@dataclass(frozen=True)
class LintResult:
    findings: tuple[Finding, ...]
    specs: int
    strict: bool = False

    def count(self, severity: Severity) -> int:
        return sum(each.severity == severity for each in self.findings)

    @property
    def ok(self) -> bool:
        return not (self.count("error") or (self.strict and self.count("warning")))
