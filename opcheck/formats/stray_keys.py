"""The keys of a stored call that opcheck does not read, and that seem meant for it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Final, TypeAlias

from opcheck.model.dtype import BITS, find_dtype
from opcheck.model.report import Diagnostic
from opcheck.model.words import did_you_mean, fold, quoted, resembled
from opcheck.spec.contract import UNUSED_RULE, Spec

OtherKeys: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
"""Each with the keys of the object that it holds, if it holds one."""

_PARTS: Final = ("inputs", "attrs", "soc", "cann")
_KNOWN: Final = frozenset(("version", "id", "op", *_PARTS, "seed", "breaks", "ranges", "plants", "digest"))
_OTHER_WORDS: Final = {
    **dict.fromkeys(("attribute", "attributes", "kwargs", "params", "parameters", "options"), "attrs"),
    **dict.fromkeys(("args", "arguments", "tensors"), "inputs"),
    **dict.fromkeys(("chip", "socversion", "socname"), "soc"),
    **dict.fromkeys(("release", "cannversion"), "cann"),
}
_NEAR: Final = 0.74
_RESULTS: Final = ("outputs", "output", "gives", "results")
_INFERRED: Final = "outputs are inferred from the call, and not held to these; `--format json` prints them"


def other_keys(call: Mapping[str, Any]) -> OtherKeys:
    if call.keys() <= _KNOWN:
        return ()
    held = {key: value[0] if type(value) is list and value else value for key, value in call.items()}
    return tuple((key, (*value,) if type(value) is dict else ()) for key, value in held.items() if key not in _KNOWN)


@lru_cache(maxsize=1024)
def remarks_on(keys: OtherKeys, spec: Spec) -> tuple[Diagnostic, ...]:
    """A key that resembles nothing is the user's own business."""
    hints = ((key, _hint(key, inner, spec)) for key, inner in keys)
    return tuple(unused("key", key, hint) for key, hint in hints if hint)


def unused(kind: str, name: str, hint: str) -> Diagnostic:
    return Diagnostic("warning", UNUSED_RULE, (name,), f"the {kind} {quoted(name)} is not used", hint.lstrip("; "))


def near_misses(kind: str, strays: Iterable[str], lacking: Collection[str]) -> Iterator[Diagnostic]:
    """Other tools' files often have surplus names, so only one that is near a name which the file lacks counts."""
    return (unused(kind, name, meant) for name in strays if (meant := resembled(name, lacking)))


def misspelt_dtypes(words: Iterable[object]) -> Iterator[Diagnostic]:
    """A dtype that opcheck has no name for is unknown, and passes every check. One near a known name is a slip."""
    for word in dict.fromkeys(word for word in words if isinstance(word, str) and not find_dtype(word)):
        if meant := did_you_mean(word.lower().removeprefix("dt_"), BITS, _NEAR):
            yield unused("dtype", word, meant)


def _hint(key: str, inner: tuple[str, ...], spec: Spec) -> str:
    if fold(key) in _RESULTS or {*(inner or [key])} <= spec.outputs.keys() - spec.inputs.keys():
        return _INFERRED
    if meant := did_you_mean(_OTHER_WORDS.get(fold(key), key), _PARTS, _NEAR):
        return meant.removeprefix("; ")
    if spec.find_argument(key) or (len(key) < 4 and resembled(key, spec.attrs)):
        return 'an argument goes in "inputs" or "attrs"'
    if did_you_mean(key, _RESULTS[:1], _NEAR):
        return _INFERRED
    lost = next((name for name in inner if name in ("op", *_PARTS) or name in spec.arguments), "")
    return lost and f"the {quoted(lost)} in it is not read"
