"""A kernel's output files, to be judged against a reference that is about to be computed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from opcheck.model.errors import InputError, unknown_name
from opcheck.model.tensor import PerRank
from opcheck.model.words import listed
from opcheck.precision.compare import compare_named
from opcheck.precision.result import Comparison
from opcheck.precision.settings import Settings
from opcheck.spec.contract import Spec
from opcheck.tensors.arrays import Array, dtype_of
from opcheck.tensors.file import TensorFile
from opcheck.tensors.manifest import Record
from opcheck.tensors.naming import RANK
from opcheck.tensors.read import open_collection, open_tensor


class KernelOutputs:
    """From `NAME=FILE` words, which pick outputs, or from a folder or archive, which must hold them all."""

    def __init__(self, spec: Spec, words: Iterable[str]) -> None:
        self._files: dict[str, TensorFile] = {}
        self._ranked: dict[str, str] = {}
        self._is_complete = False
        members: dict[str, int] = {}
        for word in words:
            key, equals, spelling = word.partition("=")
            if not equals or Path(word).exists():
                self._is_complete = True
                self._files |= {renamed(spec, stem): file for stem, file in open_collection(word).items()}
                continue
            name = renamed(spec, key)
            if name.partition(".")[0] not in spec.results:
                raise unknown_name("output", key, spec.results, f"{spec.name} gives {listed(spec.results)}")
            if name in spec.results and spec.results[name].is_list:
                members[name] = members.get(name, -1) + 1
                name = f"{name}.{members[name]}"
            if name in self._files:
                raise InputError(f"--compare names {name} twice")
            if RANK in spelling:
                self._ranked[name] = spelling
            else:
                self._files[name] = open_tensor(spelling)

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self._files.values()]

    def compare(self, expected: Mapping[str, Array], settings: Settings, unwritten: Collection[str]) -> Comparison:
        """Any content will do for the `unwritten` outputs, so their files are passed over."""
        for name in expected:
            output, _, rank = name.rpartition(".rank")
            if output in self._ranked:
                self._files[name] = open_tensor(self._ranked[output].replace(RANK, rank))
        actual = {
            name: as_called_for(file, expected[name]) if name in expected else file
            for name, file in self._files.items()
            if name not in unwritten
        }
        wanted = {name: array for name, array in expected.items() if self._is_complete or name in actual}
        return compare_named(actual, wanted, settings)


def as_called_for(file: TensorFile, expected: Array) -> TensorFile:
    """The call says what a tensor's dtype is, where its file can only hold it widened or as bits."""
    is_open = not file.is_stated and not file.promised_exact and file.shape is None
    return file.recorded_as(Record(dtype_of(expected), expected.shape)) if is_open else file


def renamed(spec: Spec, stem: str) -> str:
    """`dxOut.rank0` as `dx.rank0`."""
    name = re.sub(r"(\.\d+)?(\.rank\d+)?$", "", stem, count=1)
    return (name if name in spec.results else spec.find_output(name) or name) + stem[len(name) :]


def named_in_order(returned: Any, expected: Mapping[str, Any], declared: Sequence[str] = ()) -> dict[str, Any]:
    """What a function returned, by the names of the `expected` outputs. It may fill the place of an absent one."""
    is_one = len(expected) == 1 and isinstance(next(iter(expected.values())), list | PerRank)
    is_one = is_one and not (type(returned) is tuple and len(returned) == 1 and isinstance(returned[0], list | tuple))
    values = list(returned) if isinstance(returned, list | tuple) and not is_one else [returned]
    if len(values) == len(declared) > len(expected):
        return {name: value for name, value in zip(declared, values, strict=True) if name in expected}
    values = values if len(values) == len(expected) else [value for value in values if value is not None]
    names = chain(expected, (f"output.{position}" for position in count(len(expected))))
    return dict(zip(names, values, strict=False))
