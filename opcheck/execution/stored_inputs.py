"""The arguments of a call that a folder or an archive holds."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from opcheck.bind.places import choose_api, find_place
from opcheck.checker import Checker
from opcheck.formats.stray_keys import OtherKeys, other_keys, remarks_on
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target, parse_target
from opcheck.model.tensor import PerRank
from opcheck.model.words import resembled
from opcheck.spec.contract import UNUSED_RULE, Spec
from opcheck.tensors.file import TensorFile
from opcheck.tensors.formats import read_metadata
from opcheck.tensors.read import open_collection

CALL_FILE: Final = "call.json"
_FILE_STEM: Final = re.compile(r"(?P<name>.+?)(\.(?P<member>\d+))?(\.rank(?P<rank>\d+))?")


class StoredCall(NamedTuple):
    """What `gen` wrote beside a case's inputs."""

    path: Path
    name: str
    target: Target
    attrs: Mapping[str, Any]
    inputs: tuple[str, ...]
    others: OtherKeys

    def remarks(self, spec: Spec, call: Call, given: Collection[str]) -> list[Diagnostic]:
        """On what the file holds, and `call` lacks. `given` are the names that the user gave, perhaps as None."""
        lost = (name for name in self.inputs if name in spec.inputs and name not in (*call.arguments, *given))
        messages = {name: f"{self.path} has {name}, but no file for it is among the inputs" for name in lost}
        hint = "put the file back, or pass it as None"
        missing = (Diagnostic("warning", UNUSED_RULE, (name,), message, hint) for name, message in messages.items())
        return [*remarks_on(self.others, spec), *missing]

    def of_another_operator(self) -> Diagnostic:
        message = f"{self.path} is not used, since it is a call of {self.name}"
        return Diagnostic("warning", UNUSED_RULE, (CALL_FILE,), message, "give the attributes yourself")


def locate_case(checker: Checker, op: str, inputs: Path | None, has_arguments: bool) -> tuple[str, Path | None]:
    """The operator and the folder of its inputs, where the folder of a whole case may stand for either."""
    if inputs:
        return op, inputs / "inputs" if (inputs / CALL_FILE).is_file() and (inputs / "inputs").is_dir() else inputs
    folder = Path(op.removesuffix(CALL_FILE) or ".").expanduser()
    if os.path.isfile(folder / CALL_FILE) and not (has_arguments and checker.catalogue.get(op)):
        stored = read_stored_call(folder / "inputs")
        return stored.name if stored else op, folder / "inputs"
    if os.path.isdir(folder) and not checker.catalogue.get(op):
        raise InputError(f"{folder} is no case, since it has no {CALL_FILE}")
    return op, None


def read_stored_call(inputs: Path) -> StoredCall | None:
    path = inputs.absolute().parent / CALL_FILE
    if inputs.absolute().name != "inputs" or not path.is_file():
        return None
    try:
        record = json.loads(path.read_bytes())
        target = parse_target(record.get("soc"), record.get("cann"))
        attrs, names = dict(record.get("attrs") or {}), tuple(record.get("inputs") or ())
        return StoredCall(path, str(record["op"]), target, attrs, names, other_keys(record))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} should say how the case is called, but can't be read: {error}") from None


def with_stored_attrs(stored: StoredCall, spec: Spec, given: Mapping[str, Any], name: str) -> dict[str, Any]:
    """`given`, and for the rest the case's own attributes."""
    api = choose_api(spec, name, given)

    def meaning(key: str) -> str:
        place = find_place(spec, key, api)
        return place.argument or place.parameter if place else key

    taken = set(map(meaning, given))
    return {**given, **{key: value for key, value in stored.attrs.items() if meaning(key) not in taken}}


def with_arguments_from(
    source: Path, spec: Spec, given: Mapping[str, Any], name: str
) -> tuple[dict[str, Any], list[Diagnostic]]:
    """`given`, and for the rest what is stored as `x`, `key.0`, `x.rank3`; and a warning for each near miss."""
    api = choose_api(spec, name, given)
    taken = {place.argument for key in given if (place := find_place(spec, key, api))}
    found: dict[str, dict[int, dict[int | None, TensorFile]]] = {}
    strays: dict[str, TensorFile] = {}
    for stem, file in open_collection(source).items():
        parts = _FILE_STEM.fullmatch(stem)
        if parts and (own := spec.find_argument(parts["name"], api)) in spec.arguments:
            by_rank = found.setdefault(str(own), {}).setdefault(int(parts["member"] or 0), {})
            if (earlier := by_rank.setdefault(int(parts["rank"]) if parts["rank"] else None, file)) is not file:
                raise InputError(f"{earlier} and {file} both stand for {own}")
        elif parts and not spec.find_output(parts["name"], api):
            strays.setdefault(parts["name"], file)
    if not found:
        raise InputError(f"nothing in {source} is named after an input of {spec.name} ({', '.join(spec.inputs)})")
    arguments = dict(given)
    for own, members in found.items():
        if own not in taken:
            arguments[api.spellings.get(own, own) if api else own] = _as_argument(source, spec, own, members)
    for key, text in read_metadata(source.expanduser()).items():
        if (own := spec.find_argument(key, api)) in spec.attrs and own not in (*taken, *found):
            arguments[api.spellings.get(str(own), str(own)) if api else str(own)] = text
    absent = [each for each in spec.arguments if each not in found and each not in taken]
    return arguments, [
        Diagnostic("warning", UNUSED_RULE, (stem,), f"{file} is not used{meant}", "rename it, or remove it")
        for stem, file in strays.items()
        if (meant := resembled(stem, absent))
    ]


def _as_argument(source: Path, spec: Spec, name: str, members: Mapping[int, Mapping[int | None, TensorFile]]) -> Any:
    tensors = [
        by_rank.get(None) or PerRank(_in_order(by_rank, f"{source} has no {name} for rank"))
        for by_rank in _in_order(members, f"{source} has no {name} member")
    ]
    if name in spec.attrs or (isinstance(tensors[0], TensorFile) and tensors[0].storage.is_word):
        # As from np.savez(..., num_groups=8, layout="BSH", bias=None).
        values = [
            each.storage.word if each.storage.is_word else each.load() for each in tensors if type(each) is TensorFile
        ]
        return values if len(values) > 1 else next(iter(values), None)
    if spec.inputs[name].is_list or len(tensors) == 1:
        return tensors if spec.inputs[name].is_list else tensors[0]
    raise InputError(f"{source} has {len(tensors)} tensors for {name}, which is not a list")


def _in_order(numbered: Mapping[Any, Any], complaint: str) -> list[Any]:
    if gap := [number for number in range(len(numbered)) if number not in numbered]:
        raise InputError(f"{complaint} {gap[0]}")
    return [numbered[number] for number in range(len(numbered))]
