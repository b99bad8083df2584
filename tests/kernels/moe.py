import numpy as np

from tests.kernels.chip import exp, sigmoid, simulates, through, wide


def top(scores, k, how):
    if how == "later of equals":
        return scores.shape[-1] - 1 - np.argsort(-scores[..., ::-1], -1, kind="stable")[..., :k]
    if how == "tail of the experts":
        scores = scores[..., : max((scores.shape[-1] - 1) // 32 * 32, k)]
    order = np.argsort(-scores, -1, kind="stable")
    return np.roll(order, -1, -1)[..., :k] if how == "skips the best" else order[..., :k]


@simulates(
    "MoeGatingTopKSoftmax",
    "x=64x160:bf16 k=8",
    right=("plain", "later of equals"),
    wrong=("tail of the experts", "skips the best", "renormalises", "rows numbered by token"),
)
def gating_softmax(x, k, how):
    weights = exp(wide(x) - wide(x).max(-1, keepdims=True))
    scores = weights / weights.sum(-1, keepdims=True)
    experts = top(scores, k, how)
    y = np.take_along_axis(scores, experts, -1)
    y = y / y.sum(-1, keepdims=True) if how == "renormalises" else y
    rows = np.arange(y.size, dtype=np.int32)
    rows = rows if how == "rows numbered by token" else rows.reshape(k, -1).T
    return y.astype(x.dtype), experts.astype(np.int32), rows.reshape(y.shape)


@simulates(
    "MoeGatingTopK",
    "x=64x256:f32 bias=256:f32 k=8 k_group=4 group_count=8 group_select_mode=1 norm_type=1 routed_scaling_factor=2.5",
    pins=None,
    right=("plain", "later of equals"),
    wrong=("groups by their best", "weights with the bias", "chooses without the bias", "not scaled"),
)
def grouped_gating(x, bias, k, k_group, group_count, routed_scaling_factor, how):
    scores = sigmoid(x)
    groups = (scores if how == "chooses without the bias" else scores + bias).reshape(len(x), group_count, -1)
    best = top(np.sort(groups)[..., -1 if how == "groups by their best" else -2 :].sum(-1), k_group, how)
    is_kept = (np.arange(group_count) == best[..., None]).any(1)
    experts = top(np.where(is_kept[..., None], groups, -np.inf).reshape(x.shape), k, how)
    y = np.take_along_axis(scores + bias if how == "weights with the bias" else scores, experts, -1)
    y = y / y.sum(-1, keepdims=True) * np.float32(1 if how == "not scaled" else routed_scaling_factor)
    return {"y": y, "expert_idx": experts.astype(np.int32)}


@simulates(
    "MoeInitRoutingV3",
    "x=50x72:f16 expert_idx=50x4:i32 expert_num=16 active_expert_range=[4,12] expert_tokens_num_flag=true "
    "expert_tokens_num_type=1",
    pins=None,
    wrong=("unstable sort", "range's end included", "running totals"),
)
def init_routing(x, expert_idx, active_expert_range, how):
    first, end = active_expert_range
    experts = expert_idx.ravel()
    slots = np.flatnonzero((experts >= first) & (experts < end + (how == "range's end included")))
    slots = slots[::-1] if how == "unstable sort" else slots
    slots = slots[np.argsort(experts[slots], kind="stable")]
    expanded = np.full((experts.size, x.shape[1]), np.nan, x.dtype)  # the rows past the last slot stay so
    expanded[: len(slots)] = x[slots // expert_idx.shape[1]]
    rows = np.full(experts.size, -1, np.int32)
    rows[slots] = np.arange(len(slots))
    counts = np.bincount(experts, minlength=end)[first:end]
    counts = counts.cumsum() if how == "running totals" else counts
    return {"expanded_x": expanded, "expanded_row_idx": rows, "expert_tokens_count_or_cumsum": counts}


@simulates(
    "MoeTokenUnpermute",
    "permuted_tokens=320x520:bf16 sorted_indices=320:i32 probs=40x8:bf16",
    pins=None,
    right=("plain", "sums in 16 bits"),
    wrong=("scatters", "last expert left out", "no weights"),
)
def unpermute(permuted_tokens, sorted_indices, probs, how):
    order = np.argsort(sorted_indices) if how == "scatters" else sorted_indices
    rows, total = wide(permuted_tokens)[order].reshape(*probs.shape, -1), 0
    for slot in range(probs.shape[1] - (how == "last expert left out")):
        total = total + rows[:, slot] * (1 if how == "no weights" else wide(probs)[:, slot, None])
        total = through(total, permuted_tokens.dtype) if how == "sums in 16 bits" else total
    return total.astype(permuted_tokens.dtype)
