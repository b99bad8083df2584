opcheck: 2
name: MoeComputeExpertTokens
summary: Finds where each MoE expert's rows end among sorted rows, as the running totals of a group_list.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_compute_expert_tokens
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
sizes: {R: rows}

inputs:
  sorted_experts:
    doc: Each row's expert, such as MoeInitRouting's expanded_expert_idx. num_experts marks a finished token.
    dtype: int32
    shape: [R]
    contents: {range: [0, num_experts], ascending: true}
    typical: {range: [0, num_experts - 1]}

attrs:
  num_experts: {type: int}

outputs:
  total_rows_before_expert:
    doc: Despite its name, the rows of each expert and of all before it.
    dtype: int32
    shape: [num_experts]

rules:
  expert-limit:
    require: 1 <= num_experts <= 2048
    message: "num_experts is {num_experts}, but must be 1 to 2048"
    says: [not greater than 2048]
    fails: {num_experts: 2049}
  row-limit:
    require: R <= 2 ** 24
    message: "there are {R} rows, and the limit is 16777216"
    says: ["not greater than 2**24"]
    fails: {sorted_experts: "i32[16777217]"}

apis:
  aclnnMoeComputeExpertTokens:
    signature: (Tensor sortedExperts, int numExperts, Tensor! out)
  npu_moe_compute_expert_tokens:
    signature: (Tensor sorted_expert_for_source_row, int num_expert) -> Tensor
    with: {sorted_experts: sorted_expert_for_source_row, num_experts: num_expert}

reference: opcheck.reference.moe.regrouping:compute_expert_tokens

examples:
  basic:
    call: {sorted_experts: "i32[12]", num_experts: 4}
    gives: {total_rows_before_expert: "i32[4]"}
  gpt-oss:
    api: npu_moe_compute_expert_tokens
    call: {sorted_experts: "i32[32]", num_experts: 128}
    gives: {total_rows_before_expert: "i32[128]"}
