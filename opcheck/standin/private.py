"""Every private name of PyTorch that the stand-in uses, so that a new release is checked in one place."""

from __future__ import annotations

import gc
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import cache
from types import FunctionType
from typing import Any, Final, TypeAlias

import torch
from torch.utils import _device
from torch.utils._device import DeviceContext
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

__all__ = ["DeviceContext", "TorchDispatchMode"]

Overload: TypeAlias = Any
"""One overload of an operator, such as `torch.ops.aten.add.Tensor`."""
Kernel: TypeAlias = Callable[..., Any]

DEVICE_KEY: Final = "PrivateUse1"
AUTOGRAD_KEY: Final = "AutogradPrivateUse1"
AUTOCAST_KEY: Final = "AutocastPrivateUse1"
OTHER_LAYOUT_KEYS: Final = ("SparsePrivateUse1", "SparseCsrPrivateUse1", "QuantizedPrivateUse1")
COMPOSITE_KEY: Final = "CompositeImplicitAutograd"
ANY_DEVICE_KEY: Final = "CompositeExplicitAutograd"
BACKWARD_PASS: Final = "backward_pass"
"""The name of the frame below which autograd's engine runs."""

_CPU_KEYS: Final = torch._C.DispatchKeySet(torch._C.DispatchKey.CPU)
_AUTOCAST_KEYS: Final = torch._C.DispatchKeySet(torch._C.DispatchKey.AutocastPrivateUse1)
_SET_STORAGE: Final = torch.ops.aten.set_.source_Storage_storage_offset
_libraries: dict[tuple[str, str], torch.library.Library] = {}
"""PyTorch drops what a library registered when the library is freed."""

without_dispatch_modes: Callable[[], AbstractContextManager[Any]] = _disable_current_modes
below_autograd: Callable[[], AbstractContextManager[Any]] = torch._C._AutoDispatchBelowAutograd
next_sequence_number: Callable[[], int] = torch._C._autograd._get_sequence_nr
takes_numbers_as_tensors: Callable[[str], bool] = torch._C._should_allow_numbers_as_tensors


def set_up_device(name: str, module: object) -> None:
    _setup_privateuseone_for_python_backend(name, module)
    # Without this, Module.to would replace each parameter, and so untie tied weights.
    register("aten::_has_compatible_shallow_copy_type", _can_share_a_parameter, COMPOSITE_KEY)
    _device._device_constructors()  # it notes the factories once, and they are about to be wrapped
    _keep_compiler_unloaded()
    _print_from_the_cpu()
    _run_backward_in_the_calling_thread()


def _print_from_the_cpu() -> None:
    """As in torch_npu. Printing works out its layout with operators that the chip would refuse."""
    spell = torch._tensor_str._tensor_str
    torch._tensor_str._tensor_str = lambda tensor, indent: spell(tensor.cpu() if tensor.is_npu else tensor, indent)


def _run_backward_in_the_calling_thread() -> None:
    """Autograd's engine has a thread for card 0 alone."""
    run_backward = torch.autograd._engine_run_backward

    def backward_pass(*args: Any, **kwargs: Any) -> Any:
        with torch.autograd.set_multithreading_enabled(False):
            return run_backward(*args, **kwargs)

    torch.autograd._engine_run_backward = backward_pass


def _keep_compiler_unloaded() -> None:
    """Meta kernels and optimisers import the compiler only to hide from it. That takes seconds, and it never runs."""
    hiding = torch._disable_dynamo(print).__code__
    for each in gc.get_objects():
        if type(each) is FunctionType and each.__code__ is hiding and each.__closure__:
            hidden = each.__closure__[hiding.co_freevars.index("fn")].cell_contents
            getattr(hidden, "__dict__", {})["__dynamo_disable"] = hidden
    torch._disable_dynamo = torch._compile._disable_dynamo = _as_it_is


def _as_it_is(fn: Kernel | None = None, recursive: bool = True) -> Kernel:
    return fn or _as_it_is


def _can_share_a_parameter(parameter: torch.Tensor, data: torch.Tensor) -> bool:
    def kind(tensor: torch.Tensor) -> tuple[object, ...]:
        return tensor.layout, tensor.is_meta, tensor.is_nested, tensor.is_quantized

    return kind(parameter) == kind(data)


def replace_function(name: str, wrapper: Kernel) -> None:
    """Puts a wrapper in the place of `torch.NAME`, and has TorchScript take it for the same operator."""
    if operator := torch.jit._builtins._find_builtin(getattr(torch, name)):
        torch.jit._builtins._register_builtin(wrapper, operator)
    setattr(torch, name, wrapper)


def replace_method(name: str, wrapper: Kernel) -> None:
    """Puts a wrapper in the place of `Tensor.NAME`. A lazy module's parameters allow it if they allowed that."""
    allowed = torch.nn.parameter.UninitializedTensorMixin._allowed_methods
    if getattr(torch.Tensor, name) in allowed:
        allowed.append(wrapper)
    setattr(torch.Tensor, name, wrapper)


def default_device() -> torch.device | None:
    """That of `with torch.device(...)` or `set_default_device`, as the program named it."""
    modes = reversed(torch.overrides._get_current_function_mode_stack())
    return next((mode.device for mode in modes if isinstance(mode, DeviceContext)), None)


def library(namespace: str, kind: str = "FRAGMENT") -> torch.library.Library:
    if (namespace, kind) not in _libraries:
        _libraries[namespace, kind] = torch.library.Library(namespace, kind)
    return _libraries[namespace, kind]


def register(name: str, kernel: Kernel, key: str = DEVICE_KEY) -> None:
    """`name` is spelled `aten::add.Tensor`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that one of PyTorch's own is replaced
        library(name.partition("::")[0], "IMPL").impl(name, kernel, key, allow_override=True)


def register_many(kernels: Iterable[tuple[str, Kernel]], key: str = DEVICE_KEY) -> None:
    """For aten's, of which there are a thousand: this skips the checks of `Library.impl`."""
    registry = library("aten", "IMPL").m
    for name, kernel in kernels:
        registry.impl(name, key, kernel, False)


def register_fallback(kernel: Kernel, key: str) -> None:
    library("_", "IMPL").fallback(kernel, key)


def find_overload(name: str) -> Overload:
    namespace, _, rest = name.partition("::")
    packet, _, overload = rest.partition(".")
    return getattr(getattr(getattr(torch.ops, namespace), packet), overload or "default")


def is_defined(name: str) -> bool:
    return bool(torch._C._dispatch_has_kernel(name))  # despite its name, it asks only whether the operator exists


def has_kernel(name: str, key: str) -> bool:
    return bool(torch._C._dispatch_has_kernel_for_dispatch_key(name, key))


def runs_on(name: str, key: str) -> bool:
    """Whether it has a kernel there, of its own or made of other operators."""
    return bool(torch._C._dispatch_has_computed_kernel_for_dispatch_key(name, key))


def schema_of(overload: Overload) -> torch.FunctionSchema:
    return overload._schema


def as_on_cpu(overload: Overload, *args: Any, **kwargs: Any) -> Any:
    """Runs the CPU's kernel on tensors of any device, which is safe for those that touch no element."""
    return overload.redispatch(_CPU_KEYS, *args, **kwargs)


def decomposed(overload: Overload, *args: Any, **kwargs: Any) -> Any:
    return overload._op_dk(torch._C.DispatchKey.CompositeImplicitAutograd, *args, **kwargs)


def written_in_python(overload: Overload) -> Kernel | None:
    """PyTorch's formula for an operator, in terms of others."""
    formula: Kernel | None = torch._decomp.decomposition_table.get(overload)
    return formula


def attention_by_formula(*args: Any, **kwargs: Any) -> torch.Tensor:
    return torch._scaled_dot_product_attention_math(*args, **kwargs)[0]


def without_autocast() -> AbstractContextManager[Any]:
    guard: AbstractContextManager[Any] = torch._C._ExcludeDispatchKeyGuard(_AUTOCAST_KEYS)
    return guard


def redirect_file_access(host_storage: Callable[[torch.UntypedStorage], torch.UntypedStorage]) -> None:
    """Pickling, and the older format of `torch.save`, read and write a storage at its address."""
    storages = torch.UntypedStorage
    write, read = storages._write_file, storages._set_from_file

    def read_into(storage: torch.UntypedStorage, *args: Any) -> torch.UntypedStorage:
        read(host_storage(storage), *args)
        return storage

    storages._write_file = lambda storage, *args: write(host_storage(storage), *args)
    storages._set_from_file = read_into


def storage_at(address: int, device: torch.device, nbytes: int) -> torch.UntypedStorage:
    return torch._C._construct_storage_from_data_pointer(address, device, nbytes)


def point_at(tensor: torch.Tensor, storage: torch.UntypedStorage, like: torch.Tensor) -> torch.Tensor:
    """Gives a tensor that storage, and the layout of `like`."""
    return _SET_STORAGE.redispatch(_CPU_KEYS, tensor, storage, like.storage_offset(), like.shape, like.stride())


class _OnACard(torch.Tensor):
    """Only a wrapper subclass can be made on a card other than 0."""

    @classmethod
    def __torch_dispatch__(cls, overload: Overload, types: object, args: Any = (), kwargs: Any = None) -> bool:
        return True  # it is asked only whether it can share a parameter


def blank_tensor(dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    blank = torch._C._acc.create_empty_tensor((0,), dtype)
    if device.index:
        blank.data = _card_model(dtype, device)
    return blank


@cache
def _card_model(dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    with torch.inference_mode(False):
        blank = torch._C._acc.create_empty_tensor((0,), dtype)
        blank.data = torch.Tensor._make_wrapper_subclass(_OnACard, (0,), dtype=dtype, device=device)
        return blank


def with_lazy_signs(alias: torch.Tensor, model: torch.Tensor) -> torch.Tensor:
    torch._C._set_conj(alias, model.is_conj())
    torch._C._set_neg(alias, model.is_neg())
    return alias


def running_node_number() -> int | None:
    """The sequence number of the autograd node whose backward is running."""
    node = torch._C._current_autograd_node()
    return None if node is None else int(node._sequence_nr())


def generator_identity(generator: torch.Generator) -> int:
    """The dispatcher hands a kernel another Python object for the same generator."""
    return int(generator._cdata)


def on_operator_lookup(prepare: Callable[[str, str], None], missing: Callable[[str, str], Any]) -> None:
    """`torch.ops.NAMESPACE.NAME` calls `prepare` first, and gives what `missing` does if there is no such operator."""
    look_up = torch._ops._OpNamespace.__getattr__

    def find(namespace: Any, name: str) -> Any:
        asker = sys._getframe(1)
        module = asker.f_globals.get("__name__", "")
        is_about_to_define = (module, asker.f_code.co_name) == ("torch.library", "define")
        if is_about_to_define or name.startswith("__") or namespace.name in ("aten", "prims", "prim"):
            return look_up(namespace, name)
        prepare(namespace.name, name)
        try:
            return look_up(namespace, name)
        except AttributeError:
            if module.startswith("torch.") or (found := missing(namespace.name, name)) is None:
                raise
            return found

    torch._ops._OpNamespace.__getattr__ = find


def wrap_group_making(wrap: Callable[[Kernel], Kernel], wrap_meeting: Callable[[Kernel], Kernel]) -> None:
    """The first gets the function that makes every process group; the second, that by which ranks find each other."""
    c10d = torch.distributed.distributed_c10d
    c10d._maybe_attach_flight_recorder = lambda *_, **__: None  # it needs a backend that is written in C++
    c10d._new_process_group_helper = wrap(c10d._new_process_group_helper)
    c10d.rendezvous = wrap_meeting(c10d.rendezvous)


def finished_work(result: object) -> Any:
    future: torch.futures.Future = torch.futures.Future()
    future.set_result(result)
    return torch._C._distributed_c10d._create_work_from_future(future)
