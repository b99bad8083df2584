"""A `Spec` as bytes for the cache, from which it is made several times as fast as from its YAML's data."""

from __future__ import annotations

import io
import marshal
import pickle
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any

from opcheck.spec.contract import Spec
from opcheck.spec.guard import EVERYWHERE
from opcheck.spec.logic import ABSENT


def pickled(spec: Spec) -> tuple[bytes, bytes]:
    """Its signatures are kept apart, since a call under the operator's own name needs none."""
    return _dumps(replace(spec, files=(), read_apis=_no_apis)), _dumps(spec.apis)


def unpickled(parts: tuple[bytes, bytes], files: tuple[Path, ...]) -> Spec:
    spec: Spec = pickle.loads(parts[0])
    return replace(spec, files=files, read_apis=lambda _: pickle.loads(parts[1]))


def _no_apis(spec: Spec) -> dict[str, Any]:
    return {}


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        # These two are told from others by identity, so they are stored by name.
        return "EVERYWHERE" if value is EVERYWHERE else "ABSENT" if value is ABSENT else NotImplemented


def _dumps(value: Any) -> bytes:
    _Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return stream.getvalue()
