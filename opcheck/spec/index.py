"""The names and summaries of the specs under one root, read again only for files that changed."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from opcheck.model.encoding import decode
from opcheck.model.soc import SOCS, find_soc
from opcheck.model.target import RELEASES, Target, nearest_known
from opcheck.spec import cache
from opcheck.spec.guard import releases_between
from opcheck.spec.naming import FRAMEWORKS, keys_of, operator_key, parse_name
from opcheck.spec.problems import SpecError
from opcheck.spec.roots import BUILT_IN, IS_INSTALLED, located, portable, read_file, spec_files


class Listing(NamedTuple):
    file: str
    name: str
    """Empty for a YAML file that is not a spec."""
    aliases: list[str]
    summary: str
    releases_by_soc: dict[str, list[str]]
    """The chips that it runs on, each with the releases that have it there."""
    keys: list[str]
    """`operator_key` of the name, then those under which its other names are found."""
    shared_keys: list[str]
    """Those of the functions that lead to other operators too, and that their specs may therefore also have."""
    stamps: list[tuple[str, object]]
    """Each file that it was read from, with something that changes when that does."""

    @property
    def socs(self) -> list[str]:
        return list(self.releases_by_soc)

    def runs_on(self, target: Target) -> bool:
        chips = [target.soc] if target.soc else self.socs
        releases = {release for soc in chips for release in self.releases_by_soc.get(soc, ())}
        return nearest_known(target.cann) in releases if target.cann else bool(releases)

    @property
    def family(self) -> str:
        return Path(self.file).parent.name


def read_index(root: Path) -> list[Listing]:
    # The built-in files' index was made before they were installed, which changed their times.
    stamp_file = cache.fingerprint_of if root is BUILT_IN else stamp_of
    stamp = functools.cache(lambda file: stamp_file(located(file)))
    key = "index of the catalogue" if root is BUILT_IN else f"index {root.absolute()}"
    if root is BUILT_IN and IS_INSTALLED and (shipped := cache.load_prebuilt(key)):  # no one edits those specs
        return [Listing(located(file), *rest) for file, rest in shipped.items()]
    cached = cache.load(key) or {}
    entries, changed = [], False
    for file in spec_files(root.absolute()):
        entry = Listing(file, *rest) if (rest := cached.get(portable(file))) else None
        if entry is None or any(stamp(source) != was for source, was in entry.stamps):
            entry, changed = _read_entry(Path(file), stamp), True
        entries.append(entry)
    if changed:
        cache.store(key, {portable(entry.file): entry[1:] for entry in entries})
    return [entry for entry in entries if entry.name]


def stamp_of(file: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _read_entry(path: Path, stamp: Callable[[str], object]) -> Listing:
    from opcheck.spec.document import Document

    # Stamped before it is read, so that an edit in between is seen next time.
    stamps: list[tuple[str, object]] = [(portable(path), stamp(str(path)))]
    try:
        document = Document(path, names_only=True)
    except SpecError:
        # A broken spec keeps its name, so that using it shows its fault and never falls back on a built-in one.
        data, stamps = _salvage(path), [(portable(path), "read again next time")]
    else:
        data = document.data
        stamps += [(portable(place), stamp(place)) for place in document.sought]
    name = str(data.get("name") or path.stem) if "opcheck" in data or "inputs" in data else ""
    aliases, others, shared = _words(data.get("aliases")), list[str](), list[str]()
    apis = data["apis"] if isinstance(data.get("apis"), dict) else {}
    routing: set[str] = set()  # the APIs that may lead to another operator
    for api, entry in ((api, entry if isinstance(entry, dict) else {}) for api, entry in apis.items()):
        names = [*([] if api in FRAMEWORKS else [api]), *_words(entry.get("aliases"))]
        aliases += [each for each in names if not parse_name(each).overload]
        others += [*names, *([f"{api}.{name}"] if api in FRAMEWORKS else [])]
        if entry.get("runs") or ("runs" not in entry and str(entry.get("like")) in routing):
            routing.add(api)
            shared += [key for each in names for key in keys_of(each)]
    aliases = list(dict.fromkeys(aliases))
    keys = [*dict.fromkeys([operator_key(name), *(key for each in (*aliases, *others) for key in keys_of(each))])]
    socs = _chips(data.get("socs"))
    return Listing(str(path), name, aliases, str(data.get("summary") or "").strip(), socs, keys, shared, stamps)


def _chips(value: object) -> dict[str, list[str]]:
    chips = {}
    for item in value if isinstance(value, list) else [value]:
        entry = item if isinstance(item, dict) else {"is": item}
        since, until = (str(entry.get(key)) if str(entry.get(key)) in RELEASES else "" for key in ("since", "until"))
        if soc := find_soc(str(entry.get("is"))):
            chips[soc] = sorted(releases_between(since, until))
    return chips or {soc: list(RELEASES) for soc in SOCS}


def _words(value: object) -> list[str]:
    return [word for word in (value if isinstance(value, list) else [value]) if isinstance(word, str)]


def _salvage(path: Path) -> dict[str, Any]:
    with suppress(OSError):
        text = decode(read_file(path))
        found: dict[str, Any] = dict(re.findall(r"^(opcheck|name|inputs):\W*(\w*)", text, re.MULTILINE))
        return found | {"aliases": re.findall(r"\b(?:aclnn|npu_)\w+", text), "summary": "(this spec has errors)"}
    return {"opcheck": None}
