opcheck: 2
name: MoeFinalizeRoutingV2
summary: Sums each token's expert outputs, weighted by its scales, onto up to two residuals.
doc: y[i] = x1[i] + x2[i] + Σ scales[i, j] · (expanded_x[row of (i, j)] + bias[expert_idx[i, j]]).
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_finalize_routing_v2
releases: [8.5, 9.0, 9.1, 9.2]
include: [_special_experts.yaml]
drift: {dtypes: "The def file lists x, a1, a2 and v for ascend950 only, which leaves their dtypes free elsewhere."}
sizes: {N: tokens, H: hidden features, K: experts for a token, E: experts, M: expanded rows, C: rows for an expert}

let:
  padded: drop_pad_mode in (1, 3)
  choices: K if present(scales) else max(k, 1)
  rows: prod(expanded_x.shape[:-1])

dtypes:
  - {T: float16, TScales: float16}
  - {T: bfloat16, TScales: [bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}
  - {T: float32, TScales: float32}
  - {T: float16, TScales: [bfloat16, float32], socs: [ascend950]}
  - {T: bfloat16, TScales: float16, socs: [ascend950]}
  - {T: float32, TScales: [float16, bfloat16], socs: [ascend950]}

inputs:
  expanded_x:
    dtype: T
    shape:
      - {when: surely(padded), is: [E, C, H]}
      - {when: surely(not padded), is: [M, H]}
      - any: [[M, H], [E, C, H]]
    says: [expanded_x of input should be, dim num of expanded_x should be, The dtype of expanded_x should be]
  expanded_row_idx:
    doc: For each of a token's choices, its row in expanded_x, or -1 if it was dropped.
    dtype: int32
    shape:
      - {when: present(scales), is: [N * K]}
      - is: [N * choices]
    contents: {range: [0, rows - 1], unused: -1}
    typical:
      - {when: rows >= expanded_row_idx.numel, range: [0, rows - 1], distinct: true}
      - {range: [0, rows - 1]}
    says: [expanded_row_idx of input should be, dtype of expanded_row_idx, shape of expanded_row_idx must be]
  x1:
    dtype: T
    shape: [N, H]
    optional: true
    says: [the x1 of input should be, of x1 should be, shape of x1 must be, "of skip1, skip2"]
  x2:
    dtype: T
    shape: [N, H]
    optional: true
    says: [the x2 of input should be, of x2 should be, shape of x2 must be]
  bias:
    dtype: T
    shape: [E, H]
    optional: true
    typical: {spread: 1}
    says: [bias of input should be, of bias should be]
  scales:
    doc: Without it, each token has k experts, of weight 1.
    dtype: TScales
    shape: [N, K]
    optional: true
    typical: {range: [0, 1]}
    says: [scales of input should be, shape of scales must be, The dtype of scales should be]
  expert_idx:
    dtype: int32
    shape:
      - {when: present(scales), is: [N, K]}
      - is: [N, choices]
    optional: true
    contents:
      - {when: present(bias), range: [0, E - 1]}
    typical:
      - {when: not present(bias), range: [0, 7]}
    aliases: [expert_for_source_row]
    says: [expert_idx of input should be, of expert_idx should be, of scales and expert_idx should be same]
  x: {}
  a1: {}
  a2: {}
  v: {}

attrs:
  drop_pad_mode:
    type: int
    default: 0
    choices: [0, 1, 2, 3]
    doc: >-
      With 1 or 3, each expert has C rows. expanded_row_idx is [K, N] with 0 or 1, as from MoeInitRouting, and [N, K]
      with 2 or 3, as from MoeInitRoutingV2 and V3.
    says: [drop_pad_mode should be, drop pad mode only supports, "drop_pad_mode of ... has incorrect value ... [0,3]"]
  zero_expert_range: {}
  copy_expert_range: {}
  constant_expert_range: {}
  k: {type: int, default: 1, since: 9.2, doc: The experts for a token where there are no scales to tell.}

outputs:
  y: {dtype: T, shape: [N, H]}

rules:
  row-for-each-choice:
    doc: On ascend950 only InferShape checks this, which aclnn does not run.
    when: expanded_x.rank == 2 and (soc != 'ascend950' or (level == 'kernel' and not padded))
    after: [at-least-one-choice]
    require: M == expanded_row_idx.numel
    message: "expanded_x has {M} rows, but expanded_row_idx has {expanded_row_idx.numel} entries"
    hint: keep a row for each of each token's experts, or drop and pad (drop_pad_mode 1 or 3)
    says: [of expanded_x and expanded_row_idx should be same, the dim 0 of expanded_x should be]
    fails: {expanded_x: "f16[10,32]"}

  at-least-one-choice:
    require: K > 0
    message: "scales is {scales.shape}, but a token needs at least one expert"
    says: [K can not be]
    fails: {expanded_x: "f16[0,32]", expanded_row_idx: "i32[0]", scales: "f16[6,0]"}

  k-positive:
    since: 9.2
    when: not present(scales)
    require: k > 0
    message: "k is {k}, but a token needs at least one expert"
    fails: {scales: null, k: 0}

  k-matches-scales:
    since: 9.2
    when: k > 1
    require: k == K
    message: "k is {k}, but scales gives each token {K} experts"
    suggest: {k: K}
    says: [k must equal scales dim]
    fails: {k: 3}

  x2-needs-x1:
    when: present(x2)
    require: present(x1)
    message: x2 is given without x1
    hint: pass the one residual as x1
    says: [x2 parameter can't be inputted either, has x2 but x1 not exist]
    fails: {x2: "f16[6,32]"}

  bias-needs-experts:
    when: present(bias)
    require: present(expert_idx)
    message: bias needs expert_idx, to pick each choice's row
    says: [the expert_idx must exist when bias exist]
    fails: {bias: "f16[4,32]"}

  enough-experts:
    when: present(bias)
    require: E >= choices
    message: "bias has {E} experts, but each token has {choices}"
    says: [E should be larger than or equal to K, E can not be, must be greater than or equal to k]
    fails: {bias: "f16[1,32]", expert_idx: "i32[6,2]"}

  not-empty:
    socs: [ascend950]
    after: [at-least-one-choice]
    require: N > 0 and H > 0 and (expanded_x.rank == 2 or rows > 0)
    message: "expanded_x is {expanded_x.shape} for {N} tokens, but nothing may be empty on this chip"
    hint: skip the call when there are no tokens
    says: [must be greater than]
    fails: {expanded_x: "f16[12,0]"}

  no-tokens:
    socs: [ascend910b, ascend910_93, ascend310p]
    severity: warning
    require: N > 0
    message: there are no tokens, and tiling divides by their share of a core; what the chip does then is not settled
    hint: skip the call when there are no tokens
    fails: {expanded_x: "f16[0,32]", expanded_row_idx: "i32[0]", scales: "f16[0,2]"}

  ascend310p:
    doc: The inference card only sums weighted rows.
    socs: [ascend310p]
    rules:
      nothing-added:
        require: not (present(x1) or present(x2) or present(bias) or present(expert_idx))
        message: this chip takes no x1, x2, bias or expert_idx
        hint: leave them out, and add the residuals to the result
        says: [310p only support inputs of]
        fails: {x1: "f16[6,32]"}
      scales-given:
        require: present(scales)
        message: this chip needs scales
        hint: pass scales of ones
        fails: {scales: null}
      dropless-by-token:
        require: drop_pad_mode == 2
        message: "drop_pad_mode is {drop_pad_mode}, but this chip takes only 2"
        says: [310p only supports dropPadMode being, drop_pad_mode of ... has incorrect value]
        fails: {drop_pad_mode: 0}
      hidden-aligned:
        require: H % 32 == 0
        message: "{H} hidden features are not a multiple of 32"
        says: ["310p only supports h,"]
        fails: {expanded_x: "f16[12,24]"}

apis:
  aclnnMoeFinalizeRoutingV2:
    signature: >-
      (Tensor expandedX, Tensor expandedRowIdx, Tensor? x1Optional, Tensor? x2Optional, Tensor? biasOptional,
      Tensor? scalesOptional, Tensor? expertIdxOptional, int dropPadMode, Tensor! out)
  aclnnMoeFinalizeRoutingV3:
    since: 9.1
    signature: >-
      (Tensor expandedX, Tensor expandedRowIdx, Tensor? x1Optional, Tensor? x2Optional, Tensor? biasOptional,
      Tensor? scalesOptional, Tensor? expertIdxOptional, Tensor? xOptional, Tensor? a1Optional, Tensor? a2Optional,
      Tensor? vOptional, int dropPadMode, int[]? zeroExpertRange, int[]? copyExpertRange, int[]? constantExpertRange,
      Tensor! out)
  aclnnMoeFinalizeRoutingV4:
    since: 9.2
    signature: >-
      (Tensor expandedX, Tensor expandedRowIdx, Tensor? x1Optional, Tensor? x2Optional, Tensor? biasOptional,
      Tensor? scalesOptional, Tensor? expertIdxOptional, Tensor? xOptional, Tensor? a1Optional, Tensor? a2Optional,
      Tensor? vOptional, int dropPadMode, int[]? zeroExpertRange, int[]? copyExpertRange, int[]? constantExpertRange,
      int k, Tensor! out)
  npu_moe_finalize_routing:
    signature: >-
      (Tensor expanded_permuted_rows, Tensor? skip1, Tensor? skip2, Tensor? bias, Tensor? scales,
      Tensor expanded_src_to_dst_row, Tensor? export_for_source_row, int? drop_pad_mode=0, int? k=1) -> Tensor
    with:
      expanded_x: expanded_permuted_rows
      x1: skip1
      x2: skip2
      expanded_row_idx: expanded_src_to_dst_row
      expert_idx: export_for_source_row

reference: opcheck.reference.moe.routing:finalize_routing

examples:
  weighted:
    call: {expanded_x: "f16[12,32]", expanded_row_idx: "i32[12]", scales: "f16[6,2]", drop_pad_mode: 2}
    gives: {y: "f16[6,32]"}
  residuals-and-bias:
    api: npu_moe_finalize_routing
    call:
      expanded_permuted_rows: "bf16[12,32]"
      skip1: "bf16[6,32]"
      skip2: "bf16[6,32]"
      bias: "bf16[4,32]"
      scales: "f32[6,2]"
      expanded_src_to_dst_row: "i32[12]"
      export_for_source_row: "i32[6,2]"
    gives: {y: "bf16[6,32]"}
  drop-and-pad:
    like: weighted
    call: {expanded_x: "f16[4,2,32]", drop_pad_mode: 3}
    gives: {y: "f16[6,32]"}
  one-expert:
    call: {expanded_x: "f32[6,8]", expanded_row_idx: "i32[6]"}
    gives: {y: "f32[6,8]"}
  unweighted:
    like: weighted
    call: {scales: null, k: 2}
    gives: {y: "f16[6,32]"}
  special-experts:
    doc: Expert 4 gives nothing, 5 gives the token itself, and 6 and 7 mix it with a constant.
    like: weighted
    soc: ascend950
    call:
      expert_idx: "i32[6,2]"
      x: "f16[6,32]"
      a1: "f16[2,32]"
      a2: "f16[2,32]"
      v: "f16[2,32]"
      zero_expert_range: [4, 5]
      copy_expert_range: [5, 6]
      constant_expert_range: [6, 8]
    gives: {y: "f16[6,32]"}
