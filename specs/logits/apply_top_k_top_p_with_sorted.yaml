opcheck: 2
name: ApplyTopKTopPWithSorted
summary: Top-k and top-p (nucleus) filtering before sampling, which sets the logits of unlikely tokens to -inf.
doc: >-
  A row keeps the logits that are no less than its k-th largest. Of those, it drops the smallest for as long as
  their probabilities add up to at most 1 - p. The largest always stays.
  The functions take logits in any order, and sort them for the operator.
upstream: ops-nn v8.5.0, v9.0.0, v9.1.0 and e5c3fa932 (9.2), index/apply_top_k_top_p_with_sorted
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
sizes: {B: rows, V: tokens in the vocabulary}
drift:
  sorted_indices: The def file requires it, but no function takes it; aclnn sorts the logits.

let:
  sorts: false
  bounds_k: [{since: 9.2, is: true}, {is: false}]
  # aclnn hands the kernel a tensor of no axes for a filter that is left out, and profiles record that.
  has_p: present(p) and not surely(p.rank == 0)
  has_k: present(k) and not surely(k.rank == 0)
  # With p alone, the kernel keeps every probability in its workspace, unless it is given the unsorted logits.
  keeps_probabilities:
    - {until: 9.1, is: not has_k}
    - is: not (has_k or sorts or present(logits))

dtypes:
  - {T: [float32, float16, bfloat16]}

inputs:
  sorted_value:
    doc: Each row's logits in ascending order. In a function's call, the logits as they are.
    dtype: T
    shape: [B, V]
    formats: [ND, NZ]
    typical: {make: opcheck.reference.logits:typical_logits}
    says: [Tensor logits not implemented for, but got logits with sizes, the dimNum of sorted_value should be 2]
  sorted_indices:
    doc: The token to which each sorted logit belongs.
    dtype: int32
    shape: [B, V]
    optional: true
    contents: {range: [0, V - 1]}
    typical: {make: opcheck.reference.logits:typical_order}
    says: [the dimNum of sorted_indices should be 2, the shape of sorted_indices should be equal to sorted_value]
  p:
    doc: For each row, the share of the probability to keep.
    dtype: T
    shape: &filter [{when: level == 'kernel', any: [[B], []]}, {is: [B]}]
    optional: true
    contents: [{when: has_p, range: [0, 1]}]
    typical: {range: [0.3, 0.98]}
    says: [Tensor p expected dtype, Tensor p not implemented for, but got p with sizes, expected p.size(0) is equal to, "p.shape[0] should be equal to"]
  k:
    doc: For each row, how many tokens to keep. From CANN 9.2, a number outside 1 to V keeps them all.
    dtype: int32
    shape: *filter
    optional: true
    contents: [{when: has_k and not bounds_k and V != 0, range: [1, V]}]
    typical: {range: [1, "min(max(V, 1), 100)"]}
    says: [Tensor k not implemented for, but got k with sizes, expected k.size(0) is equal to, "k.shape[0] should be equal to"]
  logits:
    doc: The logits before sorting, with which the kernel is faster.
    since: 9.2
    dtype: T
    shape: [B, V]
    optional: true
    typical: {make: opcheck.reference.logits:unsorted}

outputs:
  out: {doc: The logits in the tokens' order., dtype: T, shape: [B, V], standard: exact}

rules:
  some-filter:
    require: has_p or has_k
    message: neither p nor k is given with a value for each row
    hint: pass one of them, or skip the call
    says: ["p and k, should not be nullptr at the same time", the dimNum of q and k should be 0 at the same time]
    fails: {p: null, k: null}
  needs-order:
    when: not sorts
    require: present(sorted_indices)
    message: sorted_indices is missing
    hint: pass the indices that the sort gave, or call npu_top_k_top_p, which sorts
    fails: {sorted_indices: null}
  plain-format:
    require: sorted_value.format == 'ND'
    message: "the logits are in the format {sorted_value.format}, but only ND is taken"
    hint: convert to ND first, with npu_format_cast
    says: [logits format only support ND]
    fails: {sorted_value: "f32[4,64]@NZ"}
  workspace-fits:
    doc: Tiling counts the workspace's bytes in 32 bits, 16 MiB of them for the system, and does not notice an overflow.
    when: keeps_probabilities and V != 1
    after: [some-filter]
    require: B * V < 2 ** 30 - 2 ** 22
    message: "with p alone, {B} rows of {V} logits need 4 GiB of workspace or more, and the kernel would write past what it gets"
    hint: split the rows over several calls
    fails: {sorted_value: "f32[8192,151936]", sorted_indices: "i32[8192,151936]", p: "f32[8192]", k: null}

apis:
  aclnnApplyTopKTopP:
    signature: (Tensor logits, Tensor? p, Tensor? k, Tensor! out)
    with: {sorted_value: logits}
    traits: [sorts]
  npu_top_k_top_p:
    like: aclnnApplyTopKTopP
    signature: (Tensor logits, Tensor? p=None, Tensor? k=None) -> Tensor

reference: {function: opcheck.reference.logits:apply_top_k_top_p, widen: false}

examples:
  sorted:
    call: {sorted_value: "f32[4,64]", sorted_indices: "i32[4,64]", p: "f32[4]", k: "i32[4]"}
    gives: {out: "f32[4,64]"}
  top-p:
    call: {sorted_value: "f16[3,200]", sorted_indices: "i32[3,200]", p: "f16[3]"}
    gives: {out: "f16[3,200]"}
  profiled:
    doc: Top-k alone, as a profile records it.
    like: sorted
    call: {p: "f32[]"}
  qwen3:
    doc: Two sequences, with Qwen3's vocabulary.
    api: npu_top_k_top_p
    call: {logits: "f32[2,151936]", p: "f32[2]", k: "i32[2]"}
    gives: {out: "f32[2,151936]"}
