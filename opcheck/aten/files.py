"""The table's files as plain data, by way of the cache."""

from __future__ import annotations

from functools import cache as once
from pathlib import Path
from typing import Any, Final

from opcheck.spec import cache
from opcheck.spec.roots import BUILT_IN, portable

FOLDER: Final = BUILT_IN / "_aten"
FUNCTIONS_FILE: Final = FOLDER / "_aclnn.yaml"
OVERLOADS_FILE: Final = FOLDER / "_overloads.yaml"
AUTOCAST_FILE: Final = FOLDER / "_autocast.yaml"


@once
def read_table(path: Path) -> dict[str, Any]:
    key, stamp = f"table {portable(path)}", cache.fingerprint_of(path)
    if entry := cache.load(key, lambda entry: entry[0] == stamp):
        return dict(entry[1])

    from opcheck.spec.yaml_file import parse_yaml  # PyYAML is slow to import

    data: dict[str, Any] = parse_yaml(path.read_bytes(), path).data
    cache.store(key, (stamp, data))
    return data
