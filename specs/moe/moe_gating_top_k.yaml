opcheck: 2
name: MoeGatingTopK
summary: Picks each token's k experts from the router's logits, first narrowing the choice to the best groups.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0, and 5778144 and 230a784 (9.2), moe/moe_gating_top_k
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_gating_top_k.yaml]
sizes: {V: token ids}
probes: {E: [8, 16, 17, 60, 64, 128, 160, 256, 257, 384, 512, 2048]}

let:
  by_table: present(input_ids) and present(tid2eid)
  has_renorm:
    - {until: 8.5, is: false}
    - {socs: [ascend950], until: 9.0, is: false}
    - is: true
  last_norm_type: [{socs: [ascend950], since: 9.1, is: 2}, {is: 1}]  # up to the betas of 9.2

inputs:
  x: {}
  bias: {}
  input_ids:
    doc: Each token's id. With tid2eid, it picks the experts, and the scores give only their weights.
    since: 9.2
    dtype: [int32, int64]
    shape: [N]
    optional: true
    contents:
      - {when: by_table, range: [0, V - 1]}
    says: [The 0th axis of input input_ids must be equal, The input_ids should be 1D, The input_ids first dim should be]
  tid2eid:
    doc: The k experts of each token id.
    since: 9.2
    dtype: [int32, int64]
    shape: [V, k]
    optional: true
    contents: {range: [0, E - 1]}
    says: [The 1st axis of input tid2eid must be equal, The tid2eid should be 2D, The tid2eid second dim should be]

attrs:
  k: {}
  k_group: {}
  group_count: {}
  group_select_mode: {}
  renorm: {}
  norm_type:
    choices: [0, 1, 2, 3]
    words: {sqrt_softplus: 2, plain_sigmoid: 3}
    doc: How logits become scores. With 1 and 2, the k weights are then divided by their sum.
  out_flag: {}
  routed_scaling_factor: {}
  eps: {}

rules:
  scores:
    doc: Releases differ in how they can turn logits into scores and weights.
    rules:
      no-renorm:
        until: 9.0
        when: not has_renorm
        require: renorm == 0
        message: "renorm is {renorm}, but this release takes only 0 on this chip"
        hint: pass 0 and divide y by its row sums
        says: [renorm is]
        fails: {cann: 8.5, with: {renorm: 1}}
      softmax-or-sigmoid:
        until: 9.1
        require: norm_type <= last_norm_type
        message: "norm_type is {norm_type}, but this release takes only 0 to {last_norm_type} on this chip"
        says: [norm type is, norm_type of ... has incorrect value]
        fails: {norm_type: 3}
      newest-scores:
        since: 9.2
        rules:
          softplus-without-groups:
            socs: [ascend910b, ascend910_93]
            when: norm_type == 2
            require: group_count == 1
            message: "norm_type 2 (the square root of softplus) takes no groups, but group_count is {group_count}"
            says: [The attr group_count must be 1 when]
            fails: {norm_type: 2, group_count: 2}
          plain-sigmoid:
            when: norm_type == 3
            require: soc != 'ascend950' and renorm == 0
            message: norm_type 3 (sigmoid, not divided by the sum) needs Atlas A2 or A3, and renorm 0
            hint: use norm_type 1 if the weights may add up to 1
            says: [renorm must be 0 when]
            fails: {soc: ascend950, with: {norm_type: 3}}
          norm-after-the-betas:
            socs: [ascend910b, ascend910_93]
            severity: warning
            after: [softplus-without-groups, plain-sigmoid]
            require: norm_type <= last_norm_type
            message: "norm_type is {norm_type}, which the betas of CANN 9.2 still refuse on this chip"
            fails: {norm_type: 2}

  table:
    doc: A table of token ids can choose the experts.
    since: 9.2
    example: table
    rules:
      ids-with-table:
        doc: torch_npu refuses one alone. The operator ignores it, and chooses by the scores with no message.
        require: present(input_ids) == present(tid2eid)
        message: "{'input_ids is given without tid2eid' if present(input_ids) else 'tid2eid is given without input_ids'}"
        hint: pass both or neither
        says: [input_ids and tid2eid must be both provided]
        fails: {tid2eid: null}
      table-not-empty:
        when: by_table and N != 0
        require: V != 0
        message: tid2eid has no rows, so no token's id can be looked up
        hint: give tid2eid a row for each token id
        fails: {tid2eid: "i32[0,2]"}
      table-without-groups:
        doc: Atlas A2 and A3 ignore the table here, with no message.
        when: by_table
        after: [k-group-within-groups, equal-groups]
        require: not narrowed
        message: "tid2eid chooses among all experts, but k_group keeps {k_group} of {group_count} groups"
        says: [hash mode only supports simplified path]
        fails: {group_count: 2}
      table-width-limit:
        socs: [ascend950]
        when: by_table
        require: k <= 64
        message: "k is {k}, but a table may give a token at most 64 experts"
        fails: {x: "f16[4,128]", tid2eid: "i32[10,65]", k: 65}
      documented-table-width:
        socs: [ascend910b, ascend910_93]
        caveat: docs
        when: by_table
        require: k <= 64
        message: "a table gives each token {k} experts, which is over 64"
        fails: {x: "f16[4,128]", tid2eid: "i32[10,65]", k: 65}

apis:
  aclnnMoeGatingTopK:
    signature: >-
      (Tensor x, Tensor? biasOptional, int k, int kGroup, int groupCount, int groupSelectMode, int renorm, int normType,
      bool outFlag, float routedScalingFactor, float eps, Tensor! yOut, Tensor! expertIdxOut, Tensor! outOut)
  aclnnMoeGatingTopKV2:
    since: 9.2
    signature: >-
      (Tensor x, Tensor? biasOptional, Tensor? inputIdsOptional, Tensor? tid2eidOptional, int k, int kGroup,
      int groupCount, int groupSelectMode, int renorm, int normType, bool outFlag, float routedScalingFactor, float eps,
      Tensor! yOut, Tensor! expertIdxOut, Tensor! outOut)
  npu_moe_gating_top_k:
    signature: >-
      (Tensor x, int k, *, Tensor? bias=None, Tensor? input_ids=None, Tensor? tid2eid=None, int k_group=1,
      int group_count=1, int group_select_mode=0, int renorm=0, int norm_type=0, bool out_flag=False,
      float routed_scaling_factor=1.0, float eps=1e-20) -> (Tensor, Tensor, Tensor)
    gradient:
      function: npu_moe_gating_top_k_backward
      with: {x_norm: out, grad_y: y.grad, expertIdx: expert_idx}
      gives: [x]

examples:
  softmax: {}
  grouped: {}
  table:
    like: softmax
    call: {input_ids: "i64[4]", tid2eid: "i32[10,2]", norm_type: 1}
    gives: {y: "f16[4,2]", expert_idx: "i32[4,2]"}
