"""A kernel's output files, to be judged against a reference that is about to be computed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from opcheck.model.errors import InputError
from opcheck.precision.compare import compare_named
from opcheck.precision.output_names import renamed, unknown_output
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
                raise unknown_output(spec, key)
            if name in spec.results and spec.results[name].is_list:
                members[name] = members.get(name, -1) + 1
                name = f"{name}.{members[name]}"
            if name in self._files or name in self._ranked:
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
        for output, spelling in self._ranked.items():
            prefix = f"{output}.rank"
            names = [name for name in expected if name.startswith(prefix)]
            if not names and output not in unwritten:  # to pass over it would read as a pass
                raise InputError(f"--compare has {RANK} in the path of {output}, but the call gives none by rank")
            self._files |= {name: open_tensor(spelling.replace(RANK, name.removeprefix(prefix))) for name in names}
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
