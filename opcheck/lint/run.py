"""Lints spec files: every check, in one pass."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Final

from opcheck.aten.files import FOLDER, FUNCTIONS_FILE, OVERLOADS_FILE
from opcheck.lint.aten_table import check_table
from opcheck.lint.examples import check_examples
from opcheck.lint.expression_types import check_types
from opcheck.lint.findings import RULES, Finding, LintResult, finding
from opcheck.lint.names import check_declarations, unused_names
from opcheck.lint.references import check_functions
from opcheck.lint.spelled_names import check_spelled_names
from opcheck.model.encoding import decode
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.words import listed, quoted
from opcheck.spec.catalogue import is_built_in
from opcheck.spec.contract import Spec
from opcheck.spec.document import Document
from opcheck.spec.expression import KeyPath
from opcheck.spec.index import Listing, read_index
from opcheck.spec.naming import operator_key, parse_name
from opcheck.spec.problems import Position, Problem, SpecError
from opcheck.spec.read_spec import build_spec
from opcheck.spec.roots import BUILT_IN, read_file, spec_files

if TYPE_CHECKING:
    from opcheck.lint.against import SourceTree

_LOOKS_LIKE_A_SPEC: Final = re.compile(r"""^\s*\{?["']?opcheck["']?\s*:|^(attrs|dtypes|socs):""", re.MULTILINE)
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
    wanted = (
        path for path in paths or [BUILT_IN] if not only_specs or path.name[:1] == "_" or _looks_like_a_spec(path)
    )
    files = dict.fromkeys(file.resolve() for path in wanted if not _is_the_table(path) for file in _specs_in(path))
    linter = _Linter(execute)
    if against:
        from opcheck.lint.against import SourceTree  # tree-sitter is slow to import

        linter.sources = SourceTree(against)
    findings = [each for file in files for each in linter.lint(file)]
    if any(_is_the_table(path) or FOLDER.is_relative_to(path.resolve()) for path in paths or [BUILT_IN]):
        findings += map(finding, check_table(FUNCTIONS_FILE, OVERLOADS_FILE))
    findings += linter.sources.findings() if linter.sources else []
    if linter.sources and files and not linter.sources.has_paired:
        message = f"no spec was compared with anything in {listed(against)}"
        findings.append(finding(Problem("nothing-compared", message, Position(next(iter(files)), 1, 1))))
    # A tree has many operators that are not the user's, so those with no spec are listed only on request.
    unwanted = {*ignore, "no-spec"}.difference(deny)
    findings = [each._replace(severity="error") if each.rule in deny else each for each in findings]
    findings = [each for each in findings if each.rule not in unwanted]
    # A fault in a shared part is found once for each spec that includes it.
    return LintResult(tuple(sorted(set(findings))), len(files), strict)


def _is_the_table(path: Path) -> bool:
    return path.resolve().is_relative_to(FOLDER)


def _specs_in(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"no specs at {path}: there is no such file or folder")
    if path.is_dir():
        files = [Path(file) for file in spec_files(path) if _looks_like_a_spec(Path(file))]
    elif path.name.startswith("_"):
        # A part means something only within the specs that include it.
        neighbours = map(Path, spec_files(path.parent))
        files = [file for file in neighbours if path.resolve() in _parts_of(file)] or _specs_in(path.parent)
    else:
        files = [path]
    if not files:
        raise InputError(f"no specs in {path}: a spec is a .yaml file that starts with `opcheck: 2`")
    return files


def _looks_like_a_spec(file: Path) -> bool:
    try:
        text = decode(read_file(file)).replace("\r", "\n")
    except OSError:
        return True  # so that it is reported
    is_github_action = re.search(r"^runs:", text, re.MULTILINE)
    return bool(
        _LOOKS_LIKE_A_SPEC.search(text) or (re.search(r"^inputs:", text, re.MULTILINE) and not is_github_action)
    )


def _parts_of(file: Path) -> list[Path]:
    try:
        return list(Document(file).contents)
    except SpecError as error:
        return [problem.where.file for problem in error.problems if isinstance(problem.where, Position)]


class _Linter:
    def __init__(self, execute: bool) -> None:
        self.sources: SourceTree | None = None
        self._execute = execute
        self._owners: dict[str, Path] = {}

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
        errors = [
            problem for problem in problems if problem.rule not in RULES or RULES[problem.rule].severity == "error"
        ]
        problems += check_spelled_names(spec, partial(self._functions_at, document))
        if not any(problem.rule in ("bad-expression", "missing-reference") for problem in loading + function_problems):
            problems += unused_names(spec, taken_by_functions)  # else their uses can't all be seen
        example_problems = list(check_examples(spec, errors))
        if self._execute and not (errors or function_problems):
            from opcheck.lint.execution import check_execution  # imports NumPy

            problems += check_execution(spec, example_problems)
        if self.sources and not any(_spoils_the_signature(problem) for problem in loading):
            problems += self.sources.compare(spec)
        return [*problems, *function_problems, *example_problems, *self._clashes(spec)]

    def _functions_at(self, document: Document, where: KeyPath) -> list[str]:
        """A shared part may name the functions of any spec that could include it."""
        if document.position(where).file == document.path:
            return []
        listings = (*self._built_in, *read_index(document.path.parent))
        return [parse_name(alias).base for listing in listings for alias in listing.aliases]

    def _clashes(self, spec: Spec) -> Iterator[Problem]:
        names: list[tuple[str, KeyPath]] = [(spec.name, ("name",))]
        names += [(alias, ("aliases", index)) for index, alias in enumerate(spec.aliases)]
        for api in spec.apis.values():
            if not api.runs:  # else the specs that it leads to may have it too
                names += [(name, ("apis", api.name)) for name in api.names if not parse_name(name).overload]
        if BUILT_IN.resolve() not in spec.files[0].parents and is_built_in(spec.name):
            yield Problem("hides-built-in", f"under --specs, this hides the built-in {spec.name}", ("name",))
        for name, where in names:
            if name and (owner := self._owners.setdefault(operator_key(name), spec.files[0])) != spec.files[0]:
                yield Problem("name-clash", f"{quoted(name)} is also a name of {owner.parent.name}/{owner.name}", where)
            elif where != ("name",) and (hidden := self._hidden_by(spec, name)):
                yield Problem("hidden-operator", f"{quoted(name)} is also a name of the built-in {hidden}", where)

    def _hidden_by(self, spec: Spec, alias: str) -> str | None:
        """A spec may replace the built-in one of its own name, but an alias should not take another's calls."""
        if BUILT_IN.resolve() in spec.files[0].parents:
            return None
        claimants = [entry for entry in self._built_in if operator_key(alias) in entry.keys]
        is_its_own = any(entry.keys[0] == operator_key(spec.name) for entry in claimants)
        return claimants[0].name if claimants and not is_its_own else None

    @cached_property
    def _built_in(self) -> list[Listing]:
        return read_index(BUILT_IN)


def _spoils_the_signature(problem: Problem) -> bool:
    return problem.where[:1] in (("dtypes",), ("inputs",), ("attrs",), ("outputs",), ("socs",), ("name",), ())
