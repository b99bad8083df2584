"""The operators that compute nothing: making tensors, viewing them, and moving them to and from the device."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

import torch

from opcheck.running.settings import DEVICE_RULE, FLOAT64_RULE
from opcheck.standin import graphs, private, session
from opcheck.standin.cards import card_of
from opcheck.standin.host_tensors import without_values
from opcheck.standin.operators import operator_of
from opcheck.standin.plain import run_plain
from opcheck.standin.session import settings
from opcheck.standin.storage import (
    CPU,
    META,
    NPU,
    ONLY_DENSE,
    as_meta,
    has_values,
    is_on_npu,
    is_small,
    on_device,
    on_host,
    shadow_of,
    take_layout,
    write,
)
from opcheck.standin.valueless import host_or_zeros, note_read

aten: Final = torch.ops.aten

_LAYOUT_ONLY: Final = (
    "view", "as_strided", "_reshape_alias", "unfold", "view_as_real", "view_as_complex", "is_set_to",
    "set_.source_Storage_storage_offset",
)  # fmt: skip
LEFT_TO_PYTORCH: Final = frozenset((
    "squeeze", "squeeze.dim", "unsqueeze", "as_strided_", "resize_as_", "empty_like", "new_empty_strided", "is_pinned",
    "_pin_memory", "_pack_padded_sequence",
))  # fmt: skip
"""torch_npu has kernels for these, but PyTorch's own do the same by way of those here."""


def _allocate(make: private.Kernel, *args: Any, device: torch.device, **kwargs: Any) -> torch.Tensor:
    _refuse_channels_last(kwargs.get("memory_format"), "aten.empty")
    kwargs.pop("pin_memory", None)
    host = make(*args, device=META if settings.shapes_only else CPU, **kwargs)
    if host.is_meta and is_small(host):
        host = make(*args, device=CPU, **kwargs)
        host.untyped_storage().fill_(0)  # what the program reads of it must not vary from run to run
    return on_device(host, card_of(device))


def _refuse_channels_last(memory_format: torch.memory_format | None, function: str) -> None:
    if memory_format in (torch.channels_last, torch.channels_last_3d):
        message = f"torch_npu has no {str(memory_format).removeprefix('torch.')} memory format"
        session.remark("error", DEVICE_RULE, message, "leave memory_format out", about=function)


def _to_copy(tensor: torch.Tensor, **options: Any) -> torch.Tensor:
    target = options.get("device") or tensor.device
    options = {name: value for name, value in options.items() if name not in ("non_blocking", "pin_memory")}
    is_plain_cast = options.get("device") is None and options.get("layout") is None
    if is_plain_cast and options.get("dtype") == torch.float64 != tensor.dtype:
        message, hint = "on the npu, a cast to float64 gives float32", "cast to float32, or do this step on the CPU"
        if not session.is_muted():
            session.remark("warning", FLOAT64_RULE, message, hint, about="aten._to_copy")
        options["dtype"] = torch.float32
    if target.type == NPU:
        _refuse_channels_last(options.get("memory_format"), "aten._to_copy")
    if is_on_npu(tensor) and target.type == NPU:
        return _keeping_format(tensor, run_plain(operator_of(aten._to_copy.default), {"self": tensor, **options}))
    if target.type == NPU:
        return _to_device({"self": tensor, **options})
    if has_values(tensor) or target.type == "meta":
        _refuse_while_capturing()
        return aten._to_copy(on_host(tensor), **options)
    note_read()
    return without_values(aten._to_copy(as_meta(tensor), **options | {"device": META}))


def _to_device(arguments: dict[str, Any]) -> torch.Tensor:
    tensor, options = arguments["self"], {name: value for name, value in arguments.items() if name != "self"}
    if tensor.is_meta:
        raise NotImplementedError("Cannot copy out of meta tensor; no data!")
    if tensor.layout is not torch.strided or tensor.is_quantized:
        session.stop(ONLY_DENSE)
    result = on_device(_copy_on_host(tensor, options), card_of(options["device"]))
    graphs.note(_to_device, arguments, result)
    return result


def _copy_on_host(tensor: torch.Tensor, options: dict[str, Any]) -> torch.Tensor:
    """A meta tensor if the copy is to have no values."""
    if settings.shapes_only or not has_values(tensor):
        meta = aten._to_copy(as_meta(tensor), **options | {"device": META})
        if not (has_values(tensor) and is_small(meta)):
            return meta
    return aten._to_copy(tensor, **options | {"device": CPU})


def _keeping_format(source: torch.Tensor, copy: torch.Tensor) -> torch.Tensor:
    original, shadow = shadow_of(source), shadow_of(copy)
    if original and shadow and source.dtype == copy.dtype and source.is_contiguous():
        shadow.format = original.format
    return copy


def _clone(tensor: torch.Tensor, **options: Any) -> torch.Tensor:
    return _keeping_format(tensor, run_plain(operator_of(aten.clone.default), {"self": tensor, **options}))


def _copy(destination: torch.Tensor, source: Any, non_blocking: bool = False) -> torch.Tensor:
    if not isinstance(source, torch.Tensor):
        source = torch.tensor(source, device=CPU)
    if is_on_npu(destination) and is_on_npu(source) and destination.device == source.device:
        return run_plain(operator_of(aten.copy_.default), {"self": destination, "src": source})
    return _transfer({"self": destination, "src": source})


def _transfer(arguments: dict[str, Any]) -> torch.Tensor:
    """A copy between the CPU and a card, or between two cards."""
    destination, source = arguments["self"], arguments["src"]
    if source.is_meta:
        raise NotImplementedError("Cannot copy out of meta tensor; no data!")
    if destination.is_meta:
        return destination
    if not has_values(destination) or not has_values(source):
        as_meta(source).expand(destination.shape)  # raises as the copy would
    if not has_values(source) and not is_on_npu(destination):
        note_read()
    graphs.before_writing([destination])
    write(destination, on_host(source))
    graphs.note(_transfer, arguments, destination)
    return destination


def _item(tensor: torch.Tensor) -> Any:
    _refuse_while_capturing()
    if not has_values(tensor):
        note_read()
    return host_or_zeros(tensor).item()


def _refuse_while_capturing() -> None:
    if graphs.is_capturing():
        message = "a tensor is read while a graph is being captured, when the chip has not computed it"
        session.remark("error", DEVICE_RULE, message, "read it after the graph's replay")


def _resize(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
    host = on_host(tensor) if has_values(tensor) else as_meta(tensor)
    if settings.shapes_only and not is_small(as_meta(tensor).resize_(*args, **kwargs)):
        host = as_meta(tensor)
    take_layout(tensor, host.resize_(*args, **kwargs))
    return tensor


def _set(tensor: torch.Tensor, source: torch.Tensor | None = None) -> torch.Tensor:
    source = torch.empty(0, dtype=tensor.dtype, device=tensor.device) if source is None else source
    return private.point_at(tensor, source.untyped_storage(), source)


def _set_storage(tensor: torch.Tensor, storage: torch.UntypedStorage) -> torch.Tensor:
    whole = torch.empty(storage.nbytes() // tensor.itemsize, dtype=tensor.dtype, device=META)
    return private.point_at(tensor, storage, whole)


def own_kernels() -> dict[str, Callable[..., Any]]:
    """By aten overload."""
    return {
        **{name: partial(private.as_on_cpu, private.find_overload(f"aten::{name}")) for name in _LAYOUT_ONLY},
        "empty.memory_format": partial(_allocate, aten.empty.memory_format),
        "empty_strided": partial(_allocate, aten.empty_strided.default),
        "_to_copy": _to_copy,
        "clone": _clone,
        "_lazy_clone": _clone,
        "copy_": _copy,
        "_copy_from": lambda source, destination, non_blocking=False: _copy(destination, source),
        "_copy_from_and_resize": lambda source, destination: _copy(destination.resize_(source.shape), source),
        "_local_scalar_dense": _item,
        "resize_": _resize,
        "set_": _set,
        "set_.source_Tensor": _set,
        "set_.source_Storage": _set_storage,
    }
