opcheck: 2
name: MoeInitRouting
summary: Copies each token to its MoE experts, sorted by expert; the first version, which takes row_idx from the router.
doc: MoeComputeExpertTokens turns expanded_expert_idx into a group_list, and MoeFinalizeRoutingV2 takes expanded_row_idx.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_init_routing
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {N: tokens, H: hidden features, K: experts for a token}

let:
  rows: min(N, active_num) * K

dtypes:
  - {T: [float16, bfloat16, float32]}

inputs:
  x:
    dtype: T
    shape: [N, H]
    says: [The x should be 2D, The dynamic dim of x should be]
  row_idx:
    doc: A number for each entry of expert_idx, which is its token's modulo N. The router gives k · N + token.
    dtype: int32
    shape: [N, K]
    contents: {range: [0, N * K - 1], distinct: true}
    typical: {make: "opcheck.reference.moe.regrouping:router_rows"}
    says: [The row_idx should be 2D, row_idx and expert_idx should be same, expert_idx and row_idx should be same]
  expert_idx:
    doc: Each token's experts. They are sorted as float32.
    dtype: int32
    shape: [N, K]
    contents: {range: [-2 ** 24, 2 ** 24]}
    typical: {range: [0, "max(2 * K, 8) - 1"]}
    says: [The expert_idx should be 2D, Input rows should be same, Input rows shoud be same]

attrs:
  active_num:
    type: int
    doc: expanded_x keeps K rows for each of this many tokens. Unlike in MoeInitRoutingV2, 0 keeps none.

outputs:
  expanded_x: {dtype: T, shape: [rows, H], doc: "A copy of each token for each of its experts, ordered by expert."}
  expanded_row_idx:
    doc: For each number of row_idx, its row in expanded_x.
    dtype: int32
    shape: [N * K]
    invented: range(N * K)
  expanded_expert_idx:
    doc: Each row's expert.
    dtype: int32
    shape: [N * K]
    invented: "[slot // N for slot in range(N * K)]"  # it is not told how many experts there are, but K at least

rules:
  active-num-not-negative:
    require: active_num >= 0
    message: "active_num is {active_num}; to keep every row, pass the number of tokens, {N}"
    suggest: {active_num: N}
    says: [a non-negative number]
    fails: {active_num: -1}
  keeps-rows:
    severity: warning
    when: N > 0
    require: active_num != 0
    message: active_num is 0, so expanded_x has no rows
    suggest: {active_num: N}
    fails: {active_num: 0}

apis:
  aclnnMoeInitRouting:
    signature: >-
      (Tensor x, Tensor rowIdx, Tensor expertIdx, int activeNum, Tensor! expandedXOut, Tensor! expandedRowIdxOut,
      Tensor! expandedExpertIdxOut)
  npu_moe_init_routing:
    signature: (Tensor x, Tensor row_idx, Tensor expert_idx, int active_num) -> (Tensor, Tensor, Tensor)

reference: {function: "opcheck.reference.moe.regrouping:init_routing", widen: false}

examples:
  basic:
    call: {x: "f16[6,32]", row_idx: "i32[6,2]", expert_idx: "i32[6,2]", active_num: 4}
    gives: {expanded_x: "f16[8,32]", expanded_row_idx: "i32[12]", expanded_expert_idx: "i32[12]"}
  gpt-oss:
    api: npu_moe_init_routing
    call: {x: "bf16[8,2880]", row_idx: "i32[8,4]", expert_idx: "i32[8,4]", active_num: 8}
    gives: {expanded_x: "bf16[32,2880]", expanded_row_idx: "i32[32]", expanded_expert_idx: "i32[32]"}
