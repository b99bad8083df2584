"""float4 as safetensors and PyTorch store it: two values a byte, the first in the low nibble."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from opcheck.model.errors import InputError
from opcheck.tensors.arrays import Array, unpack_nibbles
from opcheck.tensors.storage import Storage


@dataclass(frozen=True)
class PackedStorage(Storage):
    """`shape` counts values, whereas the file and `mapped` hold bytes."""

    def check_holds(self, available: int) -> None:
        if self.size % 2:
            raise InputError("it has an odd number of 4-bit values, which fill no whole number of bytes")
        self._bytes().check_holds(available)

    def blocks(self, size: int) -> Iterator[Array]:
        """An odd `size` is rounded up."""
        for block in self._bytes().blocks(-(-size // 2)):
            yield unpack_nibbles(block).view(self.dtype)

    def _bytes(self) -> Storage:
        return Storage(self.path, np.dtype(np.uint8), (self.size // 2,), self.offset, mapped=self.mapped)
