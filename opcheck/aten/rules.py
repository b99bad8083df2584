"""Writes the table's checks as the `let`s and rules of a spec.

Each kind of check is one rule, which loops over rows. So a finding has the same rule in every operator.
The rows are `let`s. That for the dtype of `gelu`'s input is, in short:

    [('aclnnGelu', 'self', each.dtype, TAKEN, DOUBT) for each in [self]] if branch == 0 and present(self) else []
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from typing import Any, Final, NamedTuple

from opcheck.aten import names
from opcheck.aten.functions import PROMOTED, AclnnFunction
from opcheck.aten.overloads import Branch, Step
from opcheck.model.soc import SOCS
from opcheck.spec.signature import TENSOR_TYPES, Parameter

BRANCH: Final = "branch"
"""The `let` that holds the number of the branch that a call takes."""

_USUAL_AXES: Final = 8
_WITHOUT_BFLOAT16: Final = "ascend310p"
_UNDER_JIT: Final = "this assumes jit_compile=False and no private format, as otherwise another kernel may run"
_NO_CHECK: Final = "it has no such check, but"

_CAST_HINT: Final = (
    "{'run it on the CPU' if not taken "
    "else 'split it with view_as_real, and work in ' if held in complexes and complex64 not in taken "
    "else 'make it ' if label == 'the result' else 'cast it to '}"
    "{[each for each in (for_complexes if held in complexes else for_floats if is_float(held) else for_integers) "
    "+ taken if each in taken][0] if taken else ''}"
)
_CAST_LETS: Final = {
    "complexes": "[complex32, complex64, complex128]",
    "for_complexes": "[complex64, float32]",
    "for_floats": "[float32, float16, bfloat16]",
    "for_integers": "[int64, int32, float32, float16]",
}
"""What that hint reads: for each kind of dtype, those to offer first."""


class _Limit(NamedTuple):
    """What is checked by two rules: an error where the refusal is sure, and else a warning."""

    rule: str
    doubtful_rule: str
    columns: str
    require: str
    message: str
    doubtful_message: str
    hint: str
    doc: str

    def over(self, rows: str) -> dict[str, Any]:
        words = {"message": self.message, "hint": self.hint, "doc": self.doc}
        return {"for": f"{self.columns} in {rows}", "require": self.require, **words}


_DTYPES: Final = _Limit(
    rule=names.DTYPE_RULE,
    doubtful_rule=names.DOUBTFUL_DTYPE_RULE,
    columns="function, label, held, taken, doubt",
    require="held in taken or held not in tried",
    message="{label} is {held}, which {function} does not take",
    doubtful_message="{label} is {held}, which {function} may not take: {doubt}",
    hint=_CAST_HINT,
    doc="the function takes these dtypes",
)
_RANKS: Final = _Limit(
    rule=names.RANK_RULE,
    doubtful_rule=names.DOUBTFUL_RANK_RULE,
    columns="function, label, count, most, doubt",
    require="count <= most",
    message="{label} has {count} axes, and {function} takes at most {most}",
    doubtful_message="{label} has {count} axes, and {function} may take {most}: {doubt}",
    hint="reshape first, dropping axes of size 1 and merging neighbours that stay together",
    doc="the function takes this many axes",
)


class RuleWriter:
    def __init__(self, parameters: Mapping[str, Parameter], tried: Iterable[str]) -> None:
        self._parameters, self._tried = parameters, tuple(tried)
        self._rows: dict[str, list[str]] = {}
        """By rule, the `let`s that hold its rows."""
        self._let_names: dict[str, str] = {}
        self.lets: dict[str, Any] = {}
        self.unchecked: list[dict[str, str]] = []
        self.read: set[str] = set()
        """The names that the rules read."""

    def add_branches(self, branches: Iterable[Branch], functions: Mapping[str, AclnnFunction]) -> None:
        choice = ""
        for number, branch in enumerate(branches):
            applies = branch.when or "true"
            self.read |= _names_in(applies)
            if branch.guard:
                applies = self._let([{**branch.guard, "is": applies}, {"is": "false"}])
            choice += f"{number} if ({applies}) else "
            taken = f"{BRANCH} == {number}"
            for step in branch.steps:
                self.add_step(step, functions[step.function], taken, branch.doubt)
            if branch.cpu:
                self._add(names.FALLBACK_RULE, f"[{(branch.cpu, branch.hint)!r}]", [taken])
            if branch.refuses:
                self._add(names.WRAPPER_RULE, f"[{(branch.refuses, branch.hint)!r}]", [taken])
            if branch.unchecked:
                self.unchecked.append({"when": taken, "message": branch.unchecked})
        self.lets[BRANCH] = f"{choice}-1"

    def add_step(self, step: Step, function: AclnnFunction, applies: str = "true", doubt: str = "") -> None:
        doubt = doubt or function.doubt
        passed = {tensor: step.passes[tensor] for tensor in (*function.tensors, PROMOTED) if tensor in step.passes}
        operands = [
            source
            for tensor, source in passed.items()
            if self._is_tensor(source) and not function.parameters[tensor].is_written
        ]
        if PROMOTED in function.takes and PROMOTED not in passed and len(operands) > 1:
            passed[PROMOTED] = f"promote({', '.join(f'{each}.dtype' for each in operands)})"
        guards = [applies]
        if function.skips_empty and operands:
            guards.append(f"not (present({operands[0]}) and surely(0 in {operands[0]}.shape))")
        for tensor, source in passed.items():
            self._add_dtypes(function, tensor, source, guards, doubt)
            if self._is_tensor(source) or tensor in step.ranks:
                self._add_rank(function, tensor, source, step.ranks.get(tensor, "each.rank"), guards, doubt)

    def _add_dtypes(self, function: AclnnFunction, tensor: str, source: str, guards: list[str], doubt: str) -> None:
        held = "each.dtype" if self._is_tensor(source) else source

        def add(rule: str, taken: Any, why: str) -> None:
            row = f"({function.name!r}, {self._label(tensor, source)!r}, {held}, {self._let(taken)}, {why!r})"
            self._add_for(rule, row, source, guards, _names_in(source))

        by_chip = function.takes.get(tensor) or dict.fromkeys(SOCS, self._tried)
        if tensor in function.takes:
            add(names.DOUBTFUL_DTYPE_RULE if doubt else names.DTYPE_RULE, _by_chip(by_chip), doubt or _UNDER_JIT)
        everything = {"is": "tried"}
        if "bfloat16" in by_chip[_WITHOUT_BFLOAT16]:
            others = _listed(each for each in by_chip[_WITHOUT_BFLOAT16] if each != "bfloat16")
            table = [{"socs": [_WITHOUT_BFLOAT16], "is": others}, everything]
            add(names.DOUBTFUL_DTYPE_RULE, table, f"{_NO_CHECK} this chip does not compute in bfloat16")
        for gap in (gap for gap in function.gaps if tensor in gap.lacks):
            left = {soc: [each for each in own if each not in gap.lacks[tensor]] for soc, own in by_chip.items()}
            table = [{**gap.guard, "socs": [soc], "is": _listed(left[soc])} for soc in gap.guard.get("socs", SOCS)]
            add(names.DOUBTFUL_DTYPE_RULE, [*table, everything], gap.doubt)

    def _add_rank(
        self, function: AclnnFunction, tensor: str, source: str, rank: str, guards: list[str], doubt: str
    ) -> None:
        doubt = doubt if tensor in function.axes else f"{_NO_CHECK} kernels stop there"
        most = function.axes.get(tensor, _USUAL_AXES)
        row = f"({function.name!r}, {self._label(tensor, source)!r}, {rank}, {most}, {doubt or _UNDER_JIT!r})"
        rule = names.DOUBTFUL_RANK_RULE if doubt else names.RANK_RULE
        self._add_for(rule, row, source, guards, _names_in(source if self._is_tensor(source) else rank))

    def _add_for(self, rule: str, row: str, source: str, guards: list[str], reads: set[str]) -> None:
        """A row for each tensor that `source` stands for, if the call gives all that the row reads."""
        self.read |= reads
        if self._is_tensor(source):
            row += f" for each in {source if self._parameters[source].type == 'Tensor[]' else f'[{source}]'}"
        given = [f"present({name})" for name in sorted(reads) if name in self._parameters]
        self._add(rule, f"[{row}]", [*guards, *given])

    def _add(self, rule: str, rows: str, guards: list[str]) -> None:
        self._rows.setdefault(rule, []).append(self._let(f"{rows} if {' and '.join(guards)} else []"))

    def _let(self, value: Any) -> str:
        """The name of a `let` that holds the value."""
        name = self._let_names.setdefault(repr(value), f"table_{len(self._let_names)}")
        self.lets[name] = value
        return name

    def _is_tensor(self, source: str) -> bool:
        return source in self._parameters and self._parameters[source].type in TENSOR_TYPES

    def _label(self, tensor: str, source: str) -> str:
        if tensor == PROMOTED:
            return "the operands' common dtype"
        name = source.removesuffix(".dtype")
        return name if self._is_tensor(name) else "the result"

    def rules(self, subject: str, *, has_jit: bool) -> dict[str, Any]:
        """`subject` is what messages call the operator. Call this last: it completes `lets`."""
        if self._rows.keys() & {names.DTYPE_RULE, names.DOUBTFUL_DTYPE_RULE}:
            self.lets |= {"tried": _listed(self._tried), **_CAST_LETS}
        found = self._rules_for(_DTYPES, has_jit) | self._rules_for(_RANKS, has_jit)
        for rule, severity, verb in (
            (names.WRAPPER_RULE, "error", "does not take"),
            (names.FALLBACK_RULE, "warning", "runs on the CPU"),
        ):
            if rule in self._rows:
                found[rule] = {
                    "for": f"what, advice in {self._all_rows(rule)}",
                    "require": "false",
                    "message": f"{subject} {verb} {{what}}",
                    "hint": "{advice}",
                    "severity": severity,
                }
        return found

    def _rules_for(self, limit: _Limit, has_jit: bool) -> dict[str, Any]:
        """Where the call may not go to aclnn at all, what is sure becomes doubtful."""
        found: dict[str, Any] = {}
        doubtful_rows = [self._all_rows(limit.doubtful_rule)] if limit.doubtful_rule in self._rows else []
        if limit.rule in self._rows:
            rows = self._all_rows(limit.rule)
            found[limit.rule] = limit.over(rows)
            if has_jit:
                may_avoid = self._may_avoid_aclnn()
                found[limit.rule]["when"] = f"not {may_avoid}"
                doubtful_rows.insert(0, f"({rows} if {may_avoid} else [])")
        if doubtful_rows:
            as_warning = {"message": limit.doubtful_message, "severity": "warning", "after": list(found)}
            found[limit.doubtful_rule] = limit.over(" + ".join(doubtful_rows)) | as_warning
        return found

    def _may_avoid_aclnn(self) -> str:
        """JIT and private formats lead to graph operators, which 950 does not have."""
        private = (
            f"(present({name}) and {name}.format != 'ND')" for name in sorted(self.read) if self._is_tensor(name)
        )
        return self._let([{"socs": ["ascend950"], "is": "false"}, {"is": " or ".join([names.JIT, *private])}])

    def _all_rows(self, rule: str) -> str:
        return self._let(f"[row for rows in [{', '.join(dict.fromkeys(self._rows[rule]))}] for row in rows]")


def _by_chip(dtypes: Mapping[str, tuple[str, ...]]) -> Any:
    usual = dtypes[SOCS[0]]
    others = [{"socs": [soc], "is": _listed(own)} for soc, own in dtypes.items() if own != usual]
    return [*others, {"is": _listed(usual)}] if others else _listed(usual)


def _listed(dtypes: Iterable[str]) -> str:
    return f"[{', '.join(dtypes)}]"


def _names_in(expression: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(expression, mode="eval")) if isinstance(node, ast.Name)}
