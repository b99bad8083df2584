"""Which row of which rank each token goes to, in an expert-parallel group.

A token has a slot for each of its K experts, and then one for each shared expert. A rank orders what it gets by its
own experts, then by sender, then by slot.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opcheck.reference.base import Array, BadContents


class Placement(NamedTuple):
    """Where the experts lie. The shared ones have the first ranks, each as many."""

    ep: int
    tp: int
    routed_experts: int
    shared_experts: int
    shared_ranks: int
    all_experts: int
    """With the zero, copy and constant experts, to which nothing is sent."""
    reads_mask: int

    @property
    def routed_per_rank(self) -> int:
        return self.routed_experts // (self.ep - self.shared_ranks)


@dataclass(frozen=True)
class Routes:
    """One expert-parallel group's. The arrays but `counts` are [senders, tokens, slots]."""

    sent: Array
    expert: Array
    """Numbered with the shared experts first."""
    rank: Array
    row: Array
    counts: Array
    """[receivers, their experts, senders]"""

    @classmethod
    def of(cls, expert_ids: Array, active: Array, placement: Placement) -> Routes:
        ep, _, routed, shared, shared_ranks, *_ = placement
        per_rank, copies = placement.routed_per_rank, shared_ranks // max(shared, 1)
        sender = np.arange(ep)[:, None, None]
        shared_ids = np.broadcast_to(np.arange(shared), (*expert_ids.shape[:2], shared))

        def slots(of_routed: Array, of_shared: Array | int) -> Array:
            return np.concatenate([of_routed, np.broadcast_to(of_shared, shared_ids.shape)], -1)

        sent = slots(active & (expert_ids < routed), active.max(-1, keepdims=True))
        rank = slots(shared_ranks + expert_ids // per_rank, shared_ids * copies + sender % max(copies, 1))
        block = ((rank * per_rank + slots(expert_ids % per_rank, 0)) * ep + sender)[sent]
        counts = np.bincount(block, minlength=ep * per_rank * ep).reshape(ep, per_rank, ep)
        received = counts.sum((1, 2))
        place, row = np.empty_like(block), np.zeros_like(rank)
        place[np.argsort(block, kind="stable")] = np.arange(len(block))
        row[sent] = place - (received.cumsum() - received)[rank[sent]]
        return cls(sent, slots(expert_ids + shared, shared_ids), rank, row, counts)

    @cached_property
    def received(self) -> Array:
        """How many rows each rank gets."""
        return np.asarray(self.counts.sum((1, 2)))

    def arrivals(self, rank: int) -> tuple[Array, ...]:
        """The sender, the token and the slot of each row of `rank`."""
        found = np.nonzero(self.sent & (self.rank == rank))
        order = np.argsort(self.row[found])
        return tuple(index[order] for index in found)

    def origins(self, rank: int, by_slot: bool) -> Array:
        """assist_info_for_combine. Atlas A3 lists `arrivals`; A2 gives each own slot's place among its expert's."""
        if not by_slot:
            return np.stack(self.arrivals(rank), -1).ravel()
        sent = self.sent[rank]
        starts = self.counts.reshape(len(self.counts), -1).cumsum(-1).reshape(self.counts.shape) - self.counts
        places: Array = np.zeros_like(self.row[rank])
        places[sent] = self.row[rank][sent] - starts[..., rank].ravel()[self.expert[rank][sent]]
        return places.ravel()


def active_slots(expert_ids: Array, mask: Array | None, placement: Placement) -> Array:
    """Which entries of `expert_ids`, which is [ep, tp, tokens, K], take part."""
    all_experts = placement.all_experts
    if mask is None or not placement.reads_mask:
        mask = np.ones(expert_ids.shape, bool)
    if mask.ndim < expert_ids.ndim:
        if (late := np.argwhere(mask[..., 1:] > mask[..., :-1])).size:
            ep, tp, token = late[0]
            where = f"x_active_mask.rank{ep * mask.shape[1] + tp}[{token + 1}]"
            raise BadContents("x_active_mask", f"{where} is true after a false", "put the padded tokens last")
        mask = mask[..., None]
    if (wrong := np.argwhere(mask & ((expert_ids < 0) | (expert_ids >= all_experts)))).size:
        ep, tp, token, k = wrong[0]
        where = f"expert_ids.rank{ep * mask.shape[1] + tp}[{token}, {k}]"
        message = f"{where} is {expert_ids[ep, tp, token, k]}, but must be from 0 to {all_experts - 1}"
        raise BadContents("expert_ids", message, "give each token that is routed an expert that exists")
    return np.broadcast_to(mask, expert_ids.shape)


def routes_by_group(expert_ids: Array, active: Array, placement: Placement) -> list[Routes]:
    """Each rank of a tp group is in an expert-parallel group of its own."""
    return [Routes.of(expert_ids[:, tp], active[:, tp], placement) for tp in range(placement.tp)]


def running_totals(groups: Sequence[Routes], rank: int, tp: int, placement: Placement) -> Array:
    """ep_recv_count: the rank's own, then its tp partner's. A rank of a shared expert has only that one."""
    experts = 1 if rank < placement.shared_ranks else placement.routed_per_rank
    return np.concatenate([routes.counts[rank, :experts].cumsum() for routes in (*groups[tp:], *groups[:tp])])
