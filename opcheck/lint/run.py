"""Lints spec files: every check, in one pass."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Final

from opcheck.aten.files import FUNCTIONS_FILE, OVERLOADS_FILE
from opcheck.lint.aten_table import check_table
from opcheck.lint.clashes import NameClaims
from opcheck.lint.declarations import check_declarations, unknown_names, unused_names
from opcheck.lint.examples import check_examples
from opcheck.lint.expression_types import check_types
from opcheck.lint.files import reaches_the_table, specs_at
from opcheck.lint.findings import RULES, Finding, LintResult, finding
from opcheck.lint.references import check_functions
from opcheck.lint.spelled_names import check_spelled_names
from opcheck.model.errors import unknown_name
from opcheck.model.words import listed
from opcheck.spec.document import Document
from opcheck.spec.expression import KeyPath
from opcheck.spec.index import read_index
from opcheck.spec.naming import parse_name
from opcheck.spec.problems import Position, Problem, SpecError
from opcheck.spec.read_spec import build_spec
from opcheck.spec.roots import BUILT_IN

if TYPE_CHECKING:
    from opcheck.lint.against import SourceTree

_ABOUT_THE_KEY: Final = ("unknown-key", "name-clash", "unused-name", "untested-rule", "drift-argument")


def lint_paths(
    paths: Sequence[Path] = (),
    *,
    against: Sequence[Path] = (),
    execute: bool = False,
    strict: bool = False,
    ignore: Collection[str] = (),
    deny: Collection[str] = (),
    only_specs: bool = False,
) -> LintResult:
    """Lints the specs in files and folders, or else the built-in ones. Only `execute` runs any of their code."""
    if unknown := [rule for rule in (*ignore, *deny) if rule not in RULES]:
        raise unknown_name("rule", unknown[0], RULES, "the manual's page on lint lists the rules")
    paths = paths or [BUILT_IN]
    files, sources = specs_at(paths, only_specs=only_specs), None
    if against:
        from opcheck.lint.against import SourceTree  # tree-sitter is slow to import

        sources = SourceTree(against)
    linter = _Linter(sources, execute)
    findings = [each for file in files for each in linter.lint(file)]
    if reaches_the_table(paths):
        findings += map(finding, check_table(FUNCTIONS_FILE, OVERLOADS_FILE))
    if sources:
        findings += sources.findings()
        if files and not sources.has_paired:
            message = f"no spec was compared with anything in {listed(against)}"
            findings.append(finding(Problem("nothing-compared", message, Position(files[0], 1, 1))))
    # A tree has many operators that are not the user's, so those with no spec are listed only on request.
    unwanted = {*ignore, "no-spec"}.difference(deny)
    findings = [each._replace(severity="error") if each.rule in deny else each for each in findings]
    findings = [each for each in findings if each.rule not in unwanted]
    # A fault in a shared part is found once for each spec that includes it.
    return LintResult(tuple(sorted(set(findings))), len(files), strict)


class _Linter:
    def __init__(self, sources: SourceTree | None, execute: bool) -> None:
        self._sources, self._execute, self._names = sources, execute, NameClaims()

    def lint(self, file: Path) -> Iterator[Finding]:
        try:
            document = Document(file)
        except SpecError as error:
            yield from map(finding, error.problems)
            return
        for problem in (*document.problems, *self._problems(document)):
            where = problem.where
            if not isinstance(where, Position):
                where = document.position(where, of_key=problem.rule in _ABOUT_THE_KEY)
            # A part may define more than one spec needs.
            if where.file == file or not problem.rule.startswith("unused-"):
                yield finding(problem._replace(where=where))

    def _problems(self, document: Document) -> list[Problem]:
        spec, loading = build_spec(document.data, tuple(document.contents), {})
        if too_new := [problem for problem in loading if problem.rule == "format-version"]:
            return too_new
        function_problems, taken_by_functions = check_functions(spec)
        problems = [*loading, *check_types(spec), *check_declarations(spec)]
        errors = [problem for problem in problems if RULES[problem.rule].severity == "error"]
        problems += unknown_names(spec, partial(_is_in_a_part, document))
        problems += check_spelled_names(spec, partial(self._functions_at, document))
        if not any(problem.rule in ("bad-expression", "missing-reference") for problem in loading + function_problems):
            problems += unused_names(spec, taken_by_functions)  # else their uses can't all be seen
        example_problems = list(check_examples(spec, errors))
        if self._execute and not (errors or function_problems):
            from opcheck.lint.execution import check_execution  # imports NumPy

            problems += check_execution(spec, example_problems)
        if self._sources and not any(_spoils_the_signature(problem) for problem in loading):
            problems += self._sources.compare(spec)
        return [*problems, *function_problems, *example_problems, *self._names.claim(spec)]

    def _functions_at(self, document: Document, where: KeyPath) -> list[str]:
        """A shared part may name the functions of any spec that could include it."""
        if not _is_in_a_part(document, where):
            return []
        listings = (*self._names.built_in, *read_index(document.path.parent))
        return [parse_name(alias).base for listing in listings for alias in listing.aliases]


def _is_in_a_part(document: Document, where: KeyPath) -> bool:
    return document.position(where).file != document.path


def _spoils_the_signature(problem: Problem) -> bool:
    """Whether it lies in a part of the spec that is compared with the registration."""
    return problem.where[:1] in (("dtypes",), ("inputs",), ("attrs",), ("outputs",), ("socs",), ("name",), ())
