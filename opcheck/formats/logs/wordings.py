"""Matches a log's messages with the fragments of upstream's wording that specs list under `says`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple, TypeAlias

from opcheck.spec import cache
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.contract import Spec
from opcheck.spec.index import Listing
from opcheck.spec.parts import Attribute, Input, Rule
from opcheck.spec.problems import SpecError

Sayer: TypeAlias = Rule | Input | Attribute
"""A part of a spec that has `says`."""

_SHORTEST_TO_NAME_AN_OPERATOR: Final = 18
"""A shorter fragment tells one rule of an operator from the others, but not one operator from the others."""
_GAP: Final = re.compile(r"%l*[a-z]|\.\.\.|\{\}")


class _Fragment(NamedTuple):
    length: int
    pieces: list[str]
    """What lies between the gaps that a message fills with its numbers."""

    @classmethod
    def of(cls, text: str) -> _Fragment:
        return cls(len(text), _GAP.split(_squeezed(text)))

    def is_in(self, squeezed_message: str) -> bool:
        return all(piece in squeezed_message for piece in self.pieces)


def part_that_says(spec: Spec, message: str) -> Sayer | None:
    """The one with the longest fragment that the message holds."""
    squeezed = _squeezed(message)
    fits = [(fragment.length, part) for fragment, part in _fragments_of(spec) if fragment.is_in(squeezed)]
    return max(fits, key=lambda fit: (fit[0], _words_in_common(fit[1], message)))[1] if fits else None


def specs_that_say(catalogue: Catalogue, messages: Iterable[str]) -> list[Spec]:
    """Those with the longest fragment of the first message that any of them fits. The fullest spec comes first."""
    for message in map(_squeezed, messages):
        fits = [(fragment.length, op) for fragment, op in _fragments_in(catalogue) if fragment.is_in(message)]
        if fits:
            longest = max(length for length, _ in fits)
            operators = dict.fromkeys(op for length, op in fits if length == longest)
            return sorted(map(catalogue.find, operators), key=lambda spec: -len(spec.rules))
    return []


def _sayings(spec: Spec) -> Iterator[tuple[str, Sayer]]:
    parts: list[Sayer] = [*spec.rules.values(), *spec.arguments.values()]
    return ((text, part) for part in parts for text in part.says)


@lru_cache(maxsize=64)
def _fragments_of(spec: Spec) -> list[tuple[_Fragment, Sayer]]:
    return [(_Fragment.of(text), part) for text, part in _sayings(spec)]


@lru_cache(maxsize=1)
def _fragments_in(catalogue: Catalogue) -> list[tuple[_Fragment, str]]:
    """Those that are long enough to name an operator, each with that operator."""
    return [
        (_Fragment.of(text), entry.name)
        for entry in catalogue.entries()
        for text in _cached_says(entry, catalogue)
        if len(text) >= _SHORTEST_TO_NAME_AN_OPERATOR
    ]


def _cached_says(entry: Listing, catalogue: Catalogue) -> list[str]:
    """Loading every spec takes many times as long as judging a short log, so their fragments are cached apart."""
    key = f"says {entry.file}"
    stamps, texts = cache.load(key) or (None, [])
    if stamps != entry.stamps:
        try:
            texts = [text for text, _ in _sayings(catalogue.find(entry.name))]
        except SpecError:
            return []  # using that operator shows its fault
        cache.store(key, (entry.stamps, texts))
    return texts


def _squeezed(text: str) -> str:
    """Releases differ in letter case, and a pasted log in its line breaks."""
    return "".join(text.lower().split())


def _words_in_common(part: Sayer, message: str) -> int:
    """Settles which of several rules a shared fragment means."""
    text = part.name
    if isinstance(part, Rule):
        text = " ".join([text, *part.blocks, part.message.source, *(each.source for each in part.conditions)])
    return len(set(re.findall(r"\w+", text.lower())) & set(re.findall(r"\w+", message.lower())))
