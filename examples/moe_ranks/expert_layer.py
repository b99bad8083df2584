"""A mixture-of-experts layer on 2 x 2 ranks, held to the same layer on one machine.

Run it with `python examples/moe_ranks/expert_layer.py`.
"""

import numpy as np

import opcheck

EP, TP = 2, 2
E, C, H, M = 4, 3, 8, 16  # experts; tokens for each expert from each ep rank; hidden size; inner size
GRID = {"group_ep": "ep", "group_tp": "tp", "ep_world_size": EP, "tp_world_size": TP}


def shard(whole, ep_axis, tp_axis):
    """One piece for each rank, numbered ep_rank * TP + tp_rank."""
    return opcheck.PerRank(piece for part in np.split(whole, EP, ep_axis) for piece in np.split(part, TP, tp_axis))


rng = np.random.default_rng(0)
# Small whole numbers keep float16 exact, so the two results must be equal.
tokens, up, down = (rng.integers(-2, 3, shape).astype(np.float16) for shape in [(E, EP * C, H), (E, H, M), (E, M, H)])

first = opcheck.execute(
    "AlltoAllAllGatherBatchMatMul", x=shard(tokens, 1, 2), weight=shard(up, 0, 2), act_type="relu", **GRID
)
second = opcheck.execute("BatchMatMulReduceScatterAlltoAll", x=first["y1"], weight=shard(down, 0, 1), **GRID)

dense = np.maximum(tokens @ up, 0) @ down
for rank, (y, expected) in enumerate(zip(second["y"], shard(dense, 1, 2), strict=True)):
    np.testing.assert_array_equal(y, expected)
    print(f"rank {rank}: y {y.shape} equals its piece of the dense layer")
