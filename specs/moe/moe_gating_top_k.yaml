opcheck: 2
name: MoeGatingTopK
summary: Picks each token's k experts from the router's logits, first narrowing the choice to the best groups.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0, and 5778144 and 230a784 (9.2), moe/moe_gating_top_k
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {N: tokens, E: experts, V: token ids}
include: [_caveats.yaml]

let:
  group_size: E // max(group_count, 1)
  narrowed: k_group != group_count and group_count != E  # otherwise the groups change nothing
  by_table: present(input_ids) and present(tid2eid)
  has_renorm:
    - {until: 8.5, is: false}
    - {socs: [ascend950], until: 9.0, is: false}
    - is: true
  last_norm_type: [{socs: [ascend950], since: 9.1, is: 2}, {is: 1}]  # up to the betas of 9.2

dtypes:
  - {T: [float16, bfloat16, float32]}

inputs:
  x:
    dtype: T
    shape: [N, E]
    typical: [{when: norm_type == 0, spread: [0.5, 4], shift: 100, distinct: true}, {spread: [0.5, 2], distinct: true}]
    says: [The dim number of x is, The dim of x should be, The x should be 2D, "only supports float32, half, bf16"]
  bias:
    doc: Added to the scores for the choice, but not for the weights.
    dtype: T
    shape: [E]
    optional: true
    typical: {range: [-0.1, 0.1]}
    says: [The first dim of bias is, not equal x dtype, The dtype of x and bias should be same, The bias should be 1D]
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
  k: {type: int}
  k_group: {type: int, default: 1, doc: How many groups a token may choose from.}
  group_count: {type: int, default: 1}
  group_select_mode:
    type: int
    default: 0
    choices: [0, 1]
    doc: A group ranks by its best score (0) or the sum of its best two (1).
    says: [group select mode is, group_select_mode of ... has incorrect value]
  renorm: {type: int, default: 0, choices: [0, 1], doc: "With 1, softmax weights too are divided by their sum.", says: [Parameter renorm of ... has incorrect value, renorm is]}
  norm_type:
    type: int
    default: 0
    choices: [0, 1, 2, 3]
    words: {softmax: 0, sigmoid: 1, sqrt_softplus: 2, plain_sigmoid: 3}
    doc: How logits become scores. With 1 and 2, the k weights are then divided by their sum.
    says: [norm type is]
  out_flag: {type: bool, default: false}
  routed_scaling_factor: {type: float, default: 1.0}
  eps: {type: float, default: 1.0e-20}

outputs:
  y: {dtype: T, shape: [N, k], doc: The chosen experts' weights.}
  expert_idx: {dtype: int32, shape: [N, k]}
  out: {dtype: float32, shape: [N, E], doc: "Every expert's score. The chip writes it only with out_flag."}

rules:
  k-positive:
    require: k > 0
    message: "k is {k}, but a token needs at least one expert"
    says:
      - k must be a non-negative number
      - "k is: %ld, but should be greater than"
      - Parameter k of ... has incorrect value ... greater than 0
    fails: {k: 0}

  k-within-experts:
    require: k <= E
    message: "k is {k}, but there are only {E} experts"
    says: [k cannot be greater than expert num, less than or equal to expert num]
    fails: {k: 17}

  expert-limit:
    require: E <= 2048
    message: "{E} experts are over the limit of 2048"
    says: [expert count is, Parameter expert_count of ... has incorrect value ... less than or equal to]
    fails: {x: "f16[4,4096]"}

  no-tokens:
    severity: warning
    require: N > 0
    message: there are no tokens, and tiling divides by their share of a core; what the chip does then is not settled
    hint: skip the call when there are no tokens
    fails: {x: "f16[0,16]"}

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

  groups:
    doc: The experts form group_count equal groups, and a token chooses within its best k_group.
    rules:
      group-count-positive:
        require: group_count > 0
        message: "group_count is {group_count}; without groups it is 1"
        says:
          - "group_count is: %ld, but should be greater than"
          - Parameter group_count of ... has incorrect value ... greater than 0
        fails: {group_count: 0}
      k-group-positive:
        require: k_group > 0
        message: "k_group is {k_group}; without groups it is 1"
        says:
          - "k_group is: %ld, but should be greater than"
          - Parameter k_group of ... has incorrect value ... greater than 0
        fails: {k_group: 0}
      k-group-within-groups:
        require: k_group <= group_count
        message: "k_group is {k_group}, but group_count is only {group_count}"
        says:
          - "k_group is: %ld, but should not greater than"
          - Parameter k_group of ... has incorrect value ... less than or equal to group_count
        fails: {k_group: 2}
      equal-groups:
        require: E % group_count == 0
        message: "{E} experts can't form {group_count} equal groups"
        says: [is not divisible by, must be divisible by group_count]
        fails: {group_count: 3}
      two-in-a-group:
        when: group_select_mode == 1
        after: [equal-groups, k-within-experts]
        require: (E if soc == 'ascend950' and not narrowed else group_size) >= 2
        message: "group_select_mode 1 sums a group's best two scores, but a group has {group_size}"
        says: [group expert count should be greater than]
        fails: {group_count: 16, k_group: 4, group_select_mode: 1}
      k-within-groups:
        after: [equal-groups, k-within-experts, k-group-within-groups]
        require: k <= k_group * group_size
        message: "k is {k}, but {k_group} groups of {group_size} hold only {k_group * group_size} experts"
        says: [but should be smaller than, k_group * group expert count is, k_group * group_expert_count]
        fails: {group_count: 8, k: 4}
      padded-groups-limit:
        doc: Tiling skips this when the groups narrow nothing.
        when: narrowed
        after: [equal-groups, expert-limit, k-group-within-groups]
        require: group_count * align(group_size, 32) <= 2048
        message: >-
          {group_count} groups, each padded to {align(group_size, 32)} experts, make
          {group_count * align(group_size, 32)}, which is over the limit of 2048
        says:
          - group count * group expert count align is
          - group_count * group_expert_count_align of ... has incorrect value ... less than or equal to
        fails: {x: "f16[4,256]", group_count: 128}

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

reference: opcheck.reference.moe.gating:gating_top_k

examples:
  softmax:
    call: {x: "f16[4,16]", k: 2}
    gives: {y: "f16[4,2]", expert_idx: "i32[4,2]", out: "f32[4,16]"}
  grouped:
    doc: DeepSeek-V3's router, in small.
    call:
      x: "f32[4,32]"
      bias: "f32[32]"
      k: 4
      k_group: 2
      group_count: 4
      group_select_mode: 1
      norm_type: 1
      routed_scaling_factor: 2.5
    gives: {y: "f32[4,4]", expert_idx: "i32[4,4]"}
  table:
    like: softmax
    call: {input_ids: "i64[4]", tid2eid: "i32[10,2]", norm_type: 1}
    gives: {y: "f16[4,2]", expert_idx: "i32[4,2]"}
