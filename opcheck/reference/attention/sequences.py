"""Which tokens of a [B, N, S, D] tensor belong to each sequence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from opcheck.reference.base import Array, BadContents


class Span(NamedTuple):
    """`length` tokens from `start`, in one entry of the batch."""

    batch: int
    start: int
    length: int

    @property
    def tokens(self) -> slice:
        return slice(self.start, self.start + self.length)

    def of(self, x: Array) -> Array:
        """A view of these tokens, [N, length, D]."""
        return x[self.batch, :, self.tokens]


def packed_spans(totals: Array) -> list[Span]:
    """Sequences laid end to end, from the running totals of their lengths."""
    return [Span(0, start, end - start) for start, end in pairwise([0, *totals.ravel().tolist()])]


def batched_spans(lengths: Array | None, capacities: Sequence[int]) -> list[Span]:
    """One sequence at the start of each entry. With no lengths they fill the entries, and one length serves all."""
    if lengths is None:
        return [Span(batch, 0, capacity) for batch, capacity in enumerate(capacities)]
    return [Span(batch, 0, int(lengths.flat[batch if lengths.size > 1 else 0])) for batch in range(len(capacities))]


def left_padded(spans: list[Span], capacity: int, padding: Array, argument: str) -> list[Span]:
    """Moves each sequence to the right of its entry. Despite its name, `padding` counts the slots left after it."""
    unused = max(int(padding.flat[0]), 0)
    longest = max(spans, key=lambda span: span.length)
    if longest.length + unused > capacity:
        raise BadContents(
            argument,
            f"{argument}[0] is {unused}, and sequence {longest.batch} has {longest.length} tokens: "
            f"together they exceed the {capacity} slots",
            f"pass at most {capacity - longest.length}: the number of unused slots on the right",
        )
    return [span._replace(start=capacity - unused - span.length) for span in spans]


def covering(x: Array, argument: str, *ranges: slice) -> Array:
    """Cuts the last axes of `x` to `ranges`, which they must reach."""
    needed = [part.stop for part in ranges]
    if any(size < stop for size, stop in zip(x.shape[-len(ranges) :], needed, strict=True)):
        raise BadContents(
            argument,
            f"{argument} ends in sizes {list(x.shape[-len(ranges) :])}, but a sequence reads up to {needed}",
            f"make {argument} cover every token of the sequence, a shared prefix included",
        )
    return x[(slice(None),) * (x.ndim - len(ranges)) + ranges]
