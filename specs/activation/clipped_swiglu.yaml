opcheck: 2
name: ClippedSwiglu
summary: The clamped SwiGLU of gpt-oss's MoE experts, on alternate columns or on halves.
doc: y = swish(min(a, limit), alpha) · (clamp(b, ±limit) + bias), where a and b are the two parts of x.
upstream: ops-nn activation/clipped_swiglu, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.1}]
include: [_swi_glu.yaml, _caveats.yaml]
sizes: {G: groups}

dtypes:
  - {T: [float16, bfloat16, float32]}

let:
  row_count: prod(x.shape[:split])
  clamps_after: soc == 'ascend950' and clamp_mode == 1
  # The counts must fit the on-chip buffer beside the data.
  most_groups:
    - {socs: [ascend950], is: "(253952 - 32) // (7 * bytes(T)) // 16 * 4"}
    - is: 12134

inputs:
  x: {dtype: T, shape: [...], typical: {spread: [2, 8]}, says: [x dtype only support]}
  group_index:
    doc: How many rows each group has. Only their sum counts, and the rows after it are not written.
    optional: true
    dtype: int64
    shape: [G]
    contents: {range: [0, 2**62]}
    typical: {range: [0, row_count], total: row_count}
    says: [the number of dimensions of group_index should be 1, groupIndex dtype only support int64]

attrs:
  dim: {doc: The axis that is cut in two. The axes before it count as rows.}
  alpha: {type: float, default: 1.702}
  limit: {type: float, default: 7.0}
  bias: {type: float, default: 1.0}
  interleaved: {type: bool, default: true, doc: Whether a is the even columns and b the odd. Otherwise they are the halves.}
  clamp_mode: {type: int, default: 0, choices: [0, 1], since: 9.2, doc: "1 clamps after Swish, and uses neither alpha nor bias."}

outputs:
  y: {dtype: T, shape: halved}

rules:
  halves-aligned: null
  dim-in-range: {says: ["The value of attr [dim] must be in the range", dim should in]}
  even-split: {says: [is not divisible by 2, "x[dim] should be divisible by 2"]}
  kernel-not-empty: {when: "True", socs: [ascend950], says: [x shape size must > 0], fails: {x: "f16[0,64]"}}
  not-empty: {when: "True", socs: [ascend910b, ascend910_93], fails: {x: "f16[0,64]"}}
  rank-limit:
    caveat: docs
    require: x.rank <= 8
    message: "x has {x.rank} axes, which is over 8"
    hint: merge leading axes with a reshape
    fails: {x: "f16[1,1,1,1,1,1,1,4,64]"}
  pairs-along-dim:
    severity: warning
    after: dim-in-range
    when: interleaved
    require: prod(x.shape[split + 1:]) <= 1
    message: "interleaved pairs each element with its neighbour in memory, not with the next along axis {dim}"
    hint: move that axis to the end, or set interleaved to false
    fails: {dim: 0}
  limit-positive:
    socs: [ascend950]
    require: limit > 0
    message: "limit is {limit}, but must be above 0"
    suggest: {limit: 7.0}
    fails: {limit: 0.0}
  documented-limit:
    socs: [ascend910b, ascend910_93]
    caveat: docs
    require: limit > 0
    message: "limit is {limit}, which is not above 0"
    suggest: {limit: 7.0}
    fails: {limit: 0.0}
  clamp-mode-ignored:
    socs: [ascend910b, ascend910_93]
    since: 9.2
    severity: warning
    require: clamp_mode == 0
    message: this chip ignores clamp_mode, and clamps before Swish
    fails: {clamp_mode: 1}
  groups:
    when: present(group_index)
    rules:
      group-limit:
        doc: Atlas A2 and A3 log this and go on, with no room left for the data.
        require: G <= most_groups
        message: "group_index has {G} groups, and the limit is {most_groups}"
        hint: pass one group that holds their sum
        says: [groupNum is too large, the number of elements of group_index should be greater than 0, groupUb <= (ubFactor]
        fails: {group_index: "i64[16384]"}
      has-a-group:
        socs: [ascend950]
        since: 9.2
        require: G > 0
        message: group_index is empty
        hint: leave it out to compute every row
        fails: {group_index: "i64[0]"}
      documented-groups:
        caveat: docs
        after: [group-limit, has-a-group]
        require: G >= 1 and (soc == 'ascend950' or G <= 1024)
        message: "group_index has {'no groups' if G == 0 else 'over 1,024 groups'}"
        hint: pass one group that holds their sum
        fails: {soc: ascend910b, with: {group_index: "i64[2048]"}}

apis:
  aclnnClippedSwiglu:
    signature: (Tensor x, Tensor? groupIndexOptional, int dim, float alpha, float limit, float bias, bool interleaved, Tensor! out)
  aclnnClippedSwigluV2:
    since: 9.2
    signature: >-
      (Tensor x, Tensor? groupIndexOptional, int dim, float alpha, float limit, float bias, bool interleaved,
      int clampMode, Tensor! out)
  npu_clipped_swiglu:
    signature: >-
      (Tensor x, *, Tensor? group_index=None, int dim=-1, float alpha=1.702, float limit=7.0, float bias=1.0,
      bool interleaved=True) -> Tensor

reference: {function: "opcheck.reference.activation.swiglu:clipped_swiglu", widen: false}

examples:
  basic:
    call: {x: "f16[4,64]"}
    gives: {y: "f16[4,32]"}
  experts:
    call: {x: "bf16[2,3,64]", group_index: "i64[3]", interleaved: false}
    gives: {y: "bf16[2,3,32]"}
  clamped-after:
    soc: ascend950
    call: {x: "f32[3,6,5]", dim: 1, interleaved: false, clamp_mode: 1}
    gives: {y: "f32[3,3,5]"}
  gpt-oss:
    api: npu_clipped_swiglu
    call: {x: "bf16[16,5760]"}
    gives: {y: "bf16[16,2880]"}
