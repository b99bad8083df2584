"""What PyTorch's meta kernels leave unchecked in the operators that index: the range, and what is written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Final

import torch

from opcheck.standin.operators import Operator
from opcheck.standin.storage import as_meta, has_values, on_host

_MASKS: Final = (torch.bool, torch.uint8)
_WRITTEN: Final = ("values", "source", "src")


def check_indexing(operator: Operator, arguments: Mapping[str, Any]) -> None:
    """For a call that is not computed. Raises as the computation would."""
    for indices, size, least in _ranges(operator, arguments):
        if has_values(indices) and indices.numel():
            values = on_host(indices)
            outside = values[((values < least) | (values >= size)) & (values != arguments.get("ignore_index", 0))]
            if outside.numel():
                raise IndexError(f"index {int(outside[0])} is out of bounds for an axis of size {size}")
    written = next((arguments[name] for name in _WRITTEN if isinstance(arguments.get(name), torch.Tensor)), None)
    if written is None or not ("index" in arguments or "indices" in arguments):
        return
    if written.dtype != arguments["self"].dtype:
        raise RuntimeError(f"the dtypes must match, but {written.dtype} is written into {arguments['self'].dtype}")
    indices = arguments.get("indices")
    if isinstance(indices, list) and not any(each is not None and each.dtype in _MASKS for each in indices):
        metas = [None if each is None else as_meta(each) for each in indices]
        shape = torch.ops.aten.index(as_meta(arguments["self"]), metas).shape
        if torch.broadcast_shapes(written.shape, shape) != shape:
            raise RuntimeError(f"values of shape {[*written.shape]} can't be written to a selection of {[*shape]}")


def _ranges(operator: Operator, arguments: Mapping[str, Any]) -> Iterator[tuple[torch.Tensor, int, int]]:
    """Each tensor of indices, the size of its axis, and the least index that it may hold."""
    if isinstance(arguments.get("indices"), list):
        sizes = iter(arguments["self"].shape)
        for each in arguments["indices"]:
            taken = [next(sizes, 0) for _ in range(each.dim() if each is not None and each.dtype in _MASKS else 1)]
            if each is not None and each.dtype not in _MASKS:
                yield each, taken[0], -taken[0]
    elif {"self", "dim", "index"} <= arguments.keys() and isinstance(arguments["index"], torch.Tensor):
        size = arguments["self"].size(arguments["dim"]) if arguments["self"].dim() else 1
        yield arguments["index"], size, -size if operator.base.startswith("index_fill") else 0
    elif operator.base == "embedding":
        yield arguments["indices"], len(arguments["weight"]), 0
    elif operator.base == "nll_loss_forward":
        yield arguments["target"], arguments["self"].shape[-1], 0
