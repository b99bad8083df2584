"""An input or output in memory: an array, a list of arrays, or a `PerRank` of either."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from opcheck.model.tensor import PerRank
from opcheck.tensors.arrays import Array


def nested(by_rank: Iterable[Sequence[Array]], *, is_list: bool, has_ranks: bool) -> Any:
    """From the members on each rank, of which there may be just one, on just one rank."""
    held = [list(members) if is_list else members[0] for members in by_rank]
    return PerRank(held) if has_ranks else held[0]


def map_arrays(convert: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list | PerRank):
        return type(value)(map_arrays(convert, each) for each in value)
    return convert(value)


def file_stem(name: str, member: int | None, rank: int | None) -> str:
    """`y`, `y.0` in a list, or `y.rank3` on a grid."""
    return name + ("" if member is None else f".{member}") + ("" if rank is None else f".rank{rank}")


def by_file_name(tensors: Mapping[str, Any]) -> dict[str, Array]:
    """Each array under its `file_stem`."""
    named = {}
    for name, value in tensors.items():
        for rank, held in enumerate(value) if isinstance(value, PerRank) else [(None, value)]:
            for member, array in enumerate(held) if isinstance(held, list) else [(None, held)]:
                named[file_stem(name, member, rank)] = array
    return named
