# What CANN's MoeGatingTopK and vLLM Ascend's share.
sizes: {N: tokens, E: experts}
include: [_caveats.yaml]

let:
  group_size: E // max(group_count, 1)
  narrowed: k_group != group_count and group_count != E  # otherwise the groups change nothing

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
    choices: [0, 1]
    words: {softmax: 0, sigmoid: 1}
    doc: How logits become scores. With 1, the k weights are then divided by their sum.
    says: [norm type is]
  out_flag: {type: bool, default: false}
  routed_scaling_factor: {type: float, default: 1.0}
  eps: {type: float, default: 1.0e-20}

outputs:
  y: {dtype: T, shape: [N, k], doc: The chosen experts' weights.}
  expert_idx: {dtype: int32, shape: [N, k], invented: range(E)}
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
