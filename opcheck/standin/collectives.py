"""HCCL's collectives, each as a formula over every rank's tensors."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce, wraps
from typing import Any, Final, TypeVar

import torch
import torch.distributed as dist

from opcheck.running.settings import DEVICE_RULE
from opcheck.standin import graphs, groups, private, session
from opcheck.standin.operands import tensors_in, with_tensors
from opcheck.standin.session import settings
from opcheck.standin.storage import CPU, NPU, as_meta, is_on_npu, lose_values, on_host, write

T = TypeVar("T")
Tensors = Sequence[torch.Tensor]

_REDUCTIONS: Final[dict[str, Callable[[torch.Tensor, torch.Tensor], torch.Tensor]]] = {
    "SUM": torch.add, "AVG": torch.add, "PRODUCT": torch.mul, "MIN": torch.minimum, "MAX": torch.maximum,
    "BAND": torch.bitwise_and, "BOR": torch.bitwise_or, "BXOR": torch.bitwise_xor,
}  # fmt: skip


def _collective(formula: Callable[..., None]) -> Callable[..., Any]:
    """The formula's first argument holds the tensors that it writes to."""

    def run(group: ProcessGroupHCCL, arguments: dict[str, Any]) -> None:
        with private.without_dispatch_modes(), private.below_autograd():
            formula(group, *arguments["args"], **arguments["kwargs"])

    @wraps(formula)
    def method(group: ProcessGroupHCCL, *args: Any, **kwargs: Any) -> Any:
        if not group.takes_cpu_tensors and not all(map(is_on_npu, tensors_in(args))):
            message, hint = "No backend type associated with device type cpu", "move the tensor to the npu"
            session.remark("error", DEVICE_RULE, message, hint, about=f"c10d.{formula.__name__}")
        graphs.before_writing(args[:1])
        run(group, arguments := {"args": args, "kwargs": kwargs})
        graphs.note(partial(run, group), arguments, None)
        return private.finished_work([*tensors_in(args[:1])])

    return method


def _put(destination: torch.Tensor, host: torch.Tensor) -> None:
    if host.numel() != destination.numel():
        message = f"a collective brings {host.numel():,} elements for a tensor of {destination.numel():,}"
        session.remark("error", DEVICE_RULE, message, "size the output for all ranks, and alike on each")
        host = as_meta(destination)
    write(destination, host.reshape(destination.shape))


def _joined(parts: Tensors) -> torch.Tensor:
    if any(part.is_meta for part in parts):
        return torch.empty(sum(part.numel() for part in parts), dtype=parts[0].dtype, device="meta")
    return torch.cat([part.reshape(-1) for part in parts])


def _reduced(parts: Tensors, options: Any) -> torch.Tensor:
    if unknown := [part for part in parts if part.is_meta]:
        return unknown[0]
    asked = dist.ReduceOp.SUM if options is None else getattr(options, "reduceOp", options)
    name = next((each for each in _REDUCTIONS if asked == getattr(dist.ReduceOp, each)), "")
    if not name:
        session.stop("opcheck has no stand-in for this kind of reduction")
    total = reduce(_REDUCTIONS[name], parts)
    return (total / len(parts)).to(total.dtype) if name == "AVG" else total.clone()


class ProcessGroupHCCL(dist.ProcessGroup):
    class Options:
        def __init__(self, is_high_priority_stream: bool = False) -> None:
            self.is_high_priority_stream = is_high_priority_stream
            self.hccl_config: dict[str, Any] = {}

    supports_splitting = False
    supports_coalescing = False

    def __init__(self, rank: int, size: int, name: str, options: Any, gloo: Any, takes_cpu_tensors: bool) -> None:
        """With no `gloo`, this process plays one rank alone."""
        super().__init__(rank, size)
        self.options, self.takes_cpu_tensors, self.is_real = options, takes_cpu_tensors, gloo is not None
        self._gloo, self._name, self._description = gloo, name, ""
        megabytes = getattr(options, "hccl_config", {}).get("hccl_buffer_size")
        self.environment: Mapping[str, Any] = {"HCCL_BUFFSIZE": megabytes} if megabytes else {}

    def from_all_ranks(self, value: T) -> list[T]:
        if self._gloo is None:
            return [value] * self.size()
        content = torch.frombuffer(bytearray(pickle.dumps(value)), dtype=torch.uint8)
        sizes = [int(each) for each in self._gathered(torch.tensor([len(content)], device=CPU))]
        padded = torch.cat([content, content.new_zeros(max(sizes) - len(content))])
        return [pickle.loads(each.numpy()[:size]) for each, size in zip(self._gathered(padded), sizes, strict=True)]

    def _gathered(self, own: torch.Tensor) -> list[torch.Tensor]:
        received = [torch.empty_like(own) for _ in range(self.size())]
        self._gloo.allgather([received], [own]).wait()
        return received

    def _all_copies(self, tensors: Any) -> list[Any]:
        """Every rank's. They are copies, since a view is sent with all its storage, and inputs may change."""
        return self.from_all_ranks(with_tensors(lambda tensor: on_host(tensor).detach().clone(), tensors))

    @_collective
    def allreduce(self, tensors: Tensors | torch.Tensor, opts: Any = None) -> None:
        for tensor in tensors_in(tensors):
            _put(tensor, _reduced(self._all_copies(tensor), opts))

    @_collective
    def reduce(self, tensors: Tensors, opts: Any) -> None:
        total = _reduced(self._all_copies(tensors[0]), opts)
        if self.rank() == opts.rootRank:
            _put(tensors[0], total)

    @_collective
    def broadcast(self, tensors: Tensors, opts: Any) -> None:
        for tensor in tensors:
            _put(tensor, self._all_copies(tensor)[opts.rootRank])

    @_collective
    def allgather(self, outputs: Sequence[Tensors], inputs: Tensors, opts: Any = None) -> None:
        for destinations, tensor in zip(outputs, inputs, strict=True):
            self._put_each(destinations, self._all_copies(tensor))

    @_collective
    def gather(self, outputs: Sequence[Tensors], inputs: Tensors, opts: Any) -> None:
        parts = self._all_copies(inputs[0])
        if self.rank() == opts.rootRank:
            self._put_each(outputs[0], parts)

    @_collective
    def scatter(self, outputs: Tensors, inputs: Sequence[Tensors], opts: Any) -> None:
        if sent := self._all_copies([*tensors_in(inputs)])[opts.rootRank]:
            _put(outputs[0], sent[self.rank()])
        else:
            self._put_each(outputs, [as_meta(outputs[0])])

    @_collective
    def all_gather_single(self, output: torch.Tensor, tensor: torch.Tensor, opts: Any = None) -> None:
        _put(output, _joined(self._all_copies(tensor)))

    @_collective
    def reduce_scatter(self, outputs: Tensors, inputs: Sequence[Tensors], opts: Any = None) -> None:
        for output, parts in zip(outputs, inputs, strict=True):
            _put(output, _reduced([each[self.rank()] for each in self._all_copies([*parts])], opts))

    @_collective
    def reduce_scatter_single(self, output: torch.Tensor, tensor: torch.Tensor, opts: Any = None) -> None:
        _put(output, _reduced(self._all_copies(tensor), opts).reshape(-1).tensor_split(self.size())[self.rank()])

    @_collective
    def alltoall(self, outputs: Tensors, inputs: Tensors, opts: Any = None) -> None:
        self._put_each(outputs, [each[self.rank()] for each in self._all_copies([*inputs])])

    @_collective
    def all_to_all_single(
        self, output: torch.Tensor, tensor: torch.Tensor, output_rows: list[int], rows: list[int], opts: Any = None
    ) -> None:
        def split(whole: torch.Tensor, sizes: list[int]) -> list[torch.Tensor]:
            if sum(sizes) != len(whole) if sizes else len(whole) % self.size():
                message = f"{len(whole):,} rows can't be split " + (f"as {sizes}" if sizes else f"among {self.size()}")
                session.remark("error", DEVICE_RULE, message, "the split sizes must add up to the rows")
                sizes = []
            return [*(whole.split(sizes) if sizes else whole.tensor_split(self.size()))]

        parts = [each[self.rank()] for each in self._all_copies(split(on_host(tensor), rows))]
        fits = [len(part) for part in parts] == [len(each) for each in split(as_meta(output), output_rows)]
        _put(output, _joined(parts) if fits or self.is_real else as_meta(output))

    def _put_each(self, destinations: Tensors, parts: Tensors) -> None:
        """A rank that is only played may well send another size than this one does."""
        for destination, part in zip(destinations, parts, strict=True):
            _put(destination, part if self.is_real or part.numel() == destination.numel() else as_meta(destination))

    def all_gather_single_coalesced(self, outputs: Tensors, inputs: Tensors, opts: Any = None) -> Any:
        for output, tensor in zip(outputs, inputs, strict=True):
            self.all_gather_single(output, tensor, opts)
        return private.finished_work([*outputs])

    def reduce_scatter_single_coalesced(self, outputs: Tensors, inputs: Tensors, opts: Any = None) -> Any:
        for output, tensor in zip(outputs, inputs, strict=True):
            self.reduce_scatter_single(output, tensor, opts)
        return private.finished_work([*outputs])

    def barrier(self, opts: Any = None) -> Any:
        self.from_all_ranks(None)
        return private.finished_work([])

    def send(self, tensors: Tensors, rank: int, tag: int) -> Any:
        if self._gloo is None or settings.shapes_only:
            return private.finished_work([])
        return self._gloo.send([on_host(tensors[0]).detach().contiguous()], rank, tag)

    def recv(self, tensors: Tensors, rank: int, tag: int) -> Any:
        if self._gloo is None or settings.shapes_only:
            lose_values(tensors[0])
            return private.finished_work([*tensors])
        return self._gloo.recv([on_host(tensors[0]).detach()], rank, tag)

    # PyTorch before 2.13 calls them so.
    allreduce_coalesced, alltoall_base = allreduce, all_to_all_single
    _allgather_base, allgather_into_tensor_coalesced = all_gather_single, all_gather_single_coalesced
    _reduce_scatter_base, reduce_scatter_tensor_coalesced = reduce_scatter_single, reduce_scatter_single_coalesced

    def get_hccl_comm_name(self, rank: int, init_comm: bool = True) -> str:
        name = str(getattr(self.options, "hccl_config", {}).get("group_name") or f"group_name_{self._name}")
        groups.by_name[name] = self
        return name

    def _get_backend(self, device: torch.device) -> ProcessGroupHCCL:
        return self

    @property
    def _device_types(self) -> list[torch.device]:
        return [CPU, torch.device(NPU)] if self.takes_cpu_tensors else [torch.device(NPU)]

    def getBackendName(self) -> str:
        return "hccl"

    def getGroupName(self) -> str:
        return self._name

    def setGroupName(self, name: str) -> None:
        self._name = name

    def getGroupDesc(self) -> str:
        return self._description

    def setGroupDesc(self, description: str) -> None:
        self._description = description
