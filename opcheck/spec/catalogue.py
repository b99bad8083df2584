"""Finding an operator's spec by any of its names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from opcheck.model.errors import InputError
from opcheck.model.target import Target
from opcheck.model.words import fold, listed
from opcheck.spec.contract import Spec
from opcheck.spec.index import Listing, read_index
from opcheck.spec.loader import load_spec
from opcheck.spec.naming import FunctionName, parse_name
from opcheck.spec.problems import SpecError
from opcheck.spec.roots import BUILT_IN, spec_files

SpecPaths: TypeAlias = Iterable[str | os.PathLike[str]] | str | os.PathLike[str] | None


class Catalogue:
    """The user's specs, in order of precedence, and then the built-in ones."""

    def __init__(self, roots: Iterable[Path] = ()) -> None:
        self.roots = tuple(roots)
        self._own = [_read_own(root) for root in self.roots]
        self._by_name: dict[str, list[Spec]] = {}
        self._by_file: dict[str, Spec] = {}
        self._hides: dict[Spec, bool] = {}
        self.operators: dict[str, Spec] = {}
        """The specs that have been loaded, by the name that a `Call` holds."""

    def find(self, name: str) -> Spec:
        if spec := self.get(name):
            return spec
        from opcheck.spec.upstream import no_spec_error

        names = [word for entry in self.entries() for word in (entry.name, *entry.aliases)]
        raise no_spec_error(name, names[::-1])

    def get(self, name: str) -> Spec | None:
        specs = self.all_for(name)
        return specs[0] if specs else None

    def all_for(self, name: str) -> list[Spec]:
        """The spec with this name; several, for a function that leads to several operators."""
        if name not in self._by_name:
            self._by_name[name] = list(map(self._load, dict.fromkeys(self._files_for(parse_name(name)))))
        return self._by_name[name]

    def including(self, spec: Spec, *names: str) -> Catalogue:
        """This catalogue, with a spec that was read by other means."""
        self._by_name |= {name: [spec] for name in (spec.name, *names)}
        self.operators[spec.name] = spec
        return self

    def entries(self) -> list[Listing]:
        """One entry for each operator, by name."""
        by_key = {entry.keys[0]: entry for index in reversed([*self._own, self._built_in]) for entry in index}
        return [by_key[key] for key in sorted(by_key)]

    def search(self, word: str, target: Target) -> list[Listing]:
        """The entries that run on `target`, and have `word` in a name, the family or the summary.

        With none such, those that have it in an argument, a rule or a feature, which takes loading them all.
        """
        starts_a_word = re.compile(rf"(?<![a-z]){re.escape(word)}", re.IGNORECASE).search
        entries = [entry for entry in self.entries() if entry.runs_on(target)]

        def is_in(name: str) -> bool:
            stem = re.sub(r"_?[vV]\d+$", "", name)  # `kv` is not in TopKV2
            return fold(word) in fold(name if word[-1:].isdigit() else stem)

        return [
            entry
            for entry in entries
            if starts_a_word(entry.summary) or any(map(is_in, (entry.name, entry.family, *entry.aliases)))
        ] or [entry for entry in entries if any(map(starts_a_word, self._terms_of(entry)))]

    def _terms_of(self, entry: Listing) -> list[str]:
        try:
            spec = self._load(entry.file)
        except SpecError:
            return []  # using that operator shows its fault
        return [*spec.arguments, *spec.rules, *spec.blocks, *(block.doc for block in spec.blocks.values())]

    def own_files(self) -> list[Path]:
        return [Path(file) for root in self.roots for file in spec_files(root, with_parts=True)]

    def hides_a_built_in(self, spec: Spec) -> bool:
        if spec not in self._hides:
            is_own = any(entry.file == str(spec.files[0]) for index in self._own for entry in index)
            self._hides[spec] = is_own and BUILT_IN not in spec.files[0].parents and is_built_in(spec.name)
        return self._hides[spec]

    def names(self) -> list[str]:
        return [entry.name for entry in self.entries()]

    @cached_property
    def _built_in(self) -> list[Listing]:
        return read_index(BUILT_IN)

    def _load(self, file: str) -> Spec:
        if file not in self._by_file:
            spec = self._by_file[file] = load_spec(Path(file))
            self.operators[spec.name] = spec
        return self._by_file[file]

    def _files_for(self, name: FunctionName) -> list[str]:
        if files := self._own_files(name.key) or self._built_in_files(name.key):
            return files
        from opcheck.spec.upstream import upstream_function

        if name.namespace:  # the user's own function may be registered under any, but torch_npu's are known
            return [] if upstream_function(name.base) else self._own_files(name.bare_key)
        if not name.key.startswith("aclnn"):
            return []
        operator = name.key.removeprefix("aclnn")
        # A real function of that name need not be that operator's: aclnnSlice takes other arguments than Slice.
        return self._own_files(operator) or ([] if upstream_function(name.base) else self._built_in_files(operator))

    def _built_in_files(self, key: str) -> list[str]:
        if file := _built_in_file(key):
            return [file]
        # The user's spec of an operator stands in for the built-in one under all its names.
        return [(self._own_files(each.keys[0]) or [each.file])[0] for each in _claimants(self._built_in, key)]

    def _own_files(self, key: str) -> list[str]:
        claims = next(filter(None, (_claimants(index, key) for index in self._own)), [])
        if len(self._own) == 1:
            return [claim.file for claim in claims]
        # Of two specs of one operator, that in the earlier root stands in under all its names, too.
        return [next(e.file for index in self._own for e in index if e.keys[0] == claim.keys[0]) for claim in claims]


def is_built_in(operator: str) -> bool:
    return bool(_built_in_file(fold(operator)))


def _built_in_file(key: str) -> str:
    """A built-in spec's file is named after it, so the plain name needs no index, even with no cache."""
    return next(
        (file for file in spec_files(BUILT_IN) if fold(os.path.basename(file).removesuffix(".yaml")) == key), ""
    )


def open_catalogue(specs: SpecPaths = None) -> Catalogue:
    return Catalogue(map(Path, own_roots(specs)))


def own_roots(specs: SpecPaths) -> list[str | os.PathLike[str]]:
    """The user's `specs`, and then those of $OPCHECK_SPECS."""
    given = [specs] if isinstance(specs, str | os.PathLike) else list(specs or ())
    if "" in given:  # as from a shell variable that is not set; it would load all that lies below this folder
        raise InputError("the path of the specs is empty; write . for the current folder")
    from_environment = os.environ.get("OPCHECK_SPECS")
    return [*given, *filter(None, from_environment.split(os.pathsep))] if from_environment else given


def _read_own(root: Path) -> list[Listing]:
    if not root.exists():
        raise InputError(f"no specs at {root}: there is no such file or folder")
    if entries := read_index(root):
        return entries
    if root.is_file():
        load_spec(root)  # says what is wrong with it
    raise InputError(f"no specs in {root}: a spec is a .yaml file that starts with `opcheck: 2`")


def _claimants(index: list[Listing], key: str) -> list[Listing]:
    claims = [entry for entry in index if key in entry.keys]
    claims = [entry for entry in claims if entry.keys[0] == key] or claims
    if len(claims) > 1 and not all(key in entry.shared_keys for entry in claims):
        raise InputError(f"more than one spec has this name: {listed(entry.file for entry in claims)}")
    return claims
