opcheck: 2
name: MoeInitRoutingV3
summary: Copies each token to those of its experts that this rank holds, sorted by expert, and can quantise the copies.
doc: >-
  Rows past the last token of an active expert are left unwritten on the chip, and are zero in the reference. So is
  expanded_scale when there is neither a scale nor quantisation.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0, and 5778144 and 2b7d652 (9.2), moe/moe_init_routing_v3
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_init_routing.yaml, _narrow_formats.yaml, _caveats.yaml]

let:
  slots: N * K
  rows: min(active_num, slots) if active_num > 0 else slots
  first_expert: active_expert_range[0] if len(active_expert_range) == 2 else 0
  end_expert: active_expert_range[1] if len(active_expert_range) == 2 else expert_num
  active_experts: end_expert - first_expert
  even_counts: even_split(slots, max(expert_num, end_expert))[first_expert:end_expert]
  as_pairs: expert_tokens_num_type == 2
  skipped:  # torch_npu returns empty outputs
    - {until: 8.5, is: false}
    - is: "level == 'torch' and surely(x.shape[:1] == [0])"
  to_int8: quant_mode in (0, 1)
  has_later_modes:
    - {until: 8.5, is: false}
    - {socs: [ascend950], until: 9.0, is: false}
    - is: true
  zero_keeps_all: [{until: 9.1, is: false}, {is: true}]  # on ascend950

dtypes:
  - {T: [float16, bfloat16, float32, int8]}
  - {T: hifloat8, socs: [ascend950], since: 9.0}
  - {T: [float8_e4m3fn, float8_e5m2, float4_e2m1], socs: [ascend950], since: 9.1}

inputs:
  x: {}
  expert_idx:
    dtype: int32
    shape: [N, K]
    typical: {range: [0, expert_num - 1]}
  scale:
    doc: Unquantised, each token's scale, which is routed with it. Static, the factor. Dynamic, each expert's smoothing.
    dtype:
      - {when: level == 'torch' and routes_mx, is: [float8_e8m0, uint8]}
      - {when: routes_mx, is: float8_e8m0}
      - is: float32
    optional: true
    shape:
      - {when: skipped, is: [...]}
      - {when: routes_mx, is: [N, "ceil_div(H, 64)", 2]}
      - {when: quant_mode == -1, is: [N]}
      - {when: "quant_mode in (0, 7)", is: [1]}
      - {when: quant_mode == 13, is: [1, H]}
      - {when: quant_mode == 1, is: [1 | active_experts, H]}
    typical: {range: [0.5, 2]}
    says: [scale shape error, dim number of scale should be, dim of scale should be, shape of scale should be]
  offset:
    dtype: float32
    optional: true
    shape:
      - {when: quant_mode == 0, is: [1]}

attrs:
  active_num: {default: -1}
  expert_capacity: {default: -1}
  expert_num: {default: -1}
  drop_pad_mode: {}
  expert_tokens_num_type:
    type: int
    default: 0
    choices: [0, 1, 2]
    words: {cumsum: 0, count: 1, key_value: 2}
    says: [The expert_token_num_type should be, expert_token_num_type of ... has incorrect value]
  expert_tokens_num_flag: {type: bool, default: false}
  quant_mode: {type: int, default: -1, words: {unquantised: -1, static: 0, dynamic: 1}}
  active_expert_range: {type: list_int, default: [], doc: "The first expert of this rank, and one past its last."}
  row_idx_type:
    type: int
    default: 0
    choices: [0, 1]
    words: {gather: 0, scatter: 1}
    says: [row_idx_type currently support, The row_Idx_type should be, row_idx_type of ... has incorrect value]

outputs:
  expanded_x:
    dtype:
      - {when: quant_mode == -1, is: T}
      - {when: to_int8, is: int8}
      - {when: packed, is: uint8}
      - {when: to_e5m2, is: float8_e5m2}
      - {when: to_e4m3, is: float8_e4m3fn}
      - {when: to_hifloat8, is: hifloat8}
      - {when: quant_mode == 9, is: float4_e2m1}
      - {when: quant_mode == 13, is: int4}
    shape:
      - {when: drop_pad_mode == 1, is: [expert_num, expert_capacity, H]}
      - {when: packed, is: [rows, H // 2]}
      - is: [rows, H]
    standard: [{when: quant_mode == -1, is: exact}, {is: quant}]
    holds: [{when: packed, is: int4 if quant_mode == 13 else float4_e2m1}]
  expanded_row_idx:
    doc: For each entry of expert_idx its row in expanded_x, or -1. With row_idx_type 1, for each row its entry, and then the entries that got no row.
  expert_tokens_count_or_cumsum:
    dtype: int64
    when: expert_tokens_num_flag
    invented:
      - when: as_pairs
        is: >-
          [(first_expert + at, even_counts[at]) if at < active_experts and even_counts[at] else (0, 0)
          for at in range(expert_num)]
      - {when: expert_tokens_num_type == 0, is: running_totals(even_counts)}
      - is: even_counts
    shape:
      - {when: as_pairs, is: [expert_num, 2]}
      - is: [active_experts]
  expanded_scale:
    dtype:
      - {when: scale_as_bytes, is: uint8}
      - {when: to_mx8 or quant_mode == 9 or (routes_mx and level != 'torch'), is: float8_e8m0}
      - is: float32
    when: quant_mode not in (0, 6, 7)
    shape:
      - {when: quant_mode == 9 or (routes_mx and present(scale)), is: [rows, "ceil_div(H, 64)", 2]}
      - {when: drop_pad_mode == 1, is: [expert_num * expert_capacity]}
      - {when: to_mx8, is: [rows, "2 * ceil_div(H, 64)"]}
      - {when: "quant_mode in (11, 12)", is: [rows, "ceil_div(H, 256)", 2]}
      - {when: to_e5m2 or to_e4m3, is: [rows, "ceil_div(H, 128)"]}
      - is: [rows]

rules:
  active-num-at-least-minus-one:
    when: drop_pad_mode == 0
    require: active_num >= -1
    message: "active_num is {active_num}; to keep every row, pass -1"
    suggest: {active_num: -1}
    says:
      - active_num should be greater than or equal to
      - active_num of ... has incorrect value ... greater than or equal to
    fails: {active_num: -2}

  experts:
    doc: Only tokens of the experts in active_expert_range are copied.
    rules:
      expert-num-positive:
        require: expert_num > 0
        message: "expert_num is {expert_num}, but it is always needed"
        hint: pass the number of experts on all ranks together
        says:
          - expert_num should be greater than
          - Attribute expert_num of ... has incorrect value ... greater than 0
          - expert_num of ... has incorrect value -1. It should be in range
        fails: {expert_num: -1}
      range-of-two:
        require: len(active_expert_range) in (0, 2)
        message: "active_expert_range is {active_expert_range}, but must be a start and an end"
        suggest: {active_expert_range: "(0, expert_num)"}
        says:
          - The dim number of expert_range should be
          - The active_expert_range size should be
          - length of list active_expert_range
          - active_expert_range of ... has incorrect size
        fails: {active_expert_range: [4]}
      range-within-experts:
        require: 0 <= first_expert < end_expert <= expert_num
        message: "active_expert_range {active_expert_range} is not a range within the {expert_num} experts"
        hint: give the first expert of this rank and one past its last, with expert_num for all ranks together
        says:
          - expert_start should be
          - expert_end should be less than or equal to
          - The active_expert_range should be in
          - active_expert_range of ... has incorrect value
          - expert_end of ... has incorrect value
        fails: {active_expert_range: [2, 6]}
      expert-limit:
        after: [range-within-experts]
        require: (expert_num if soc == 'ascend950' else end_expert) <= (5120 if as_pairs else 10240)
        message: >-
          {expert_num if soc == 'ascend950' else end_expert} experts are over the limit of {5120 if as_pairs else 10240}
          for expert_tokens_num_type {expert_tokens_num_type}
        hint: number the experts of this rank from 0, and route only those
        says:
          - in KEY_VALUE mode
          - expert_num should be equal or less than
          - expert_num should be in range
          - expert_num of ... has incorrect value ... in range
        fails: {expert_num: 20000, active_expert_range: [0, 20000]}
      graph-expert-limit:
        doc: Only InferShape checks the experts of other ranks, and aclnn does not run it.
        socs: [ascend910b, ascend910_93]
        since: 9.0
        when: level == 'kernel'
        after: [expert-limit]
        require: expert_num <= 10240
        message: "{expert_num} experts are over the limit of 10240"
        says: [expert_num of ... has incorrect value ... in range]
        fails: {expert_num: 20000}

  drop-and-pad:
    after: [dropless]
    rules:
      padded-gathers:
        require: row_idx_type == 0
        message: drop_pad_mode 1 gives only gather indices (row_idx_type 0)
        says: [row_idx_type of ... has incorrect value ... when dropPadMode is]
        fails: {row_idx_type: 1}
      padded-takes-all-experts:
        after: [range-within-experts]
        require: first_expert == 0 and end_expert == expert_num
        message: "drop_pad_mode 1 takes all {expert_num} experts, not {active_expert_range}"
        suggest: {active_expert_range: "(0, expert_num)"}
        says:
          - expert_range should be ... when droppadmode is
          - expert_range of ... has incorrect value ... when drop_pad_mode is
        fails: {active_expert_range: [0, 2]}
      padded-counts:
        when: expert_tokens_num_flag
        after: [counts-asked-for]
        require: expert_tokens_num_type == 1
        message: "drop_pad_mode 1 gives only counts (expert_tokens_num_type 1), not type {expert_tokens_num_type}"
        says: [expert_tokens_num_type only supports COUNT, when DROP_MODE and expert_tokens_num_flag is true]
        fails: {expert_tokens_num_type: 2}

  quantisation:
    doc: The copies can be quantised to int8, with one given scale (quant_mode 0) or each with its own (1).
    rules:
      quant-mode:
        require: quant_mode in quant_modes
        message: "quant_mode is {quant_mode}, but this chip and release know only {quant_modes}"
        says: [quant_mode currently support, The quant_mode should be, Attribute quant_mode of ... has incorrect value]
        fails: {quant_mode: -2}
      quantises-floats:
        when: to_int8
        require: T in (float16, bfloat16, float32)
        message: "x is already {T}, so quant_mode {quant_mode} can't quantise it"
        suggest: {quant_mode: -1}
        says: [xDtype cannot be int_8, xDtype cannot be int8]
        fails: {x: "i8[6,32]", quant_mode: 1}
      static-needs-both:
        when: quant_mode == 0
        after: [not-static]
        require: present(scale) and present(offset)
        message: static quantisation (quant_mode 0) needs both scale and offset
        hint: "pass each as f32[1], or set quant_mode to -1 for no quantisation"
        says: [The scale cannot be none when quant_mode is, Parameter scale of ... is required]
        fails: {quant_mode: 0}
      offset-unused:
        when: quant_mode != 0
        after: [quant-mode, torch-int4-has-no-offset]
        severity: warning
        require: not present(offset)
        message: "offset has no effect with quant_mode {quant_mode}"
        fails: {offset: "f32[1]"}

  ascend950:
    doc: The limits of ascend950.
    socs: [ascend950]
    rules:
      keeps-every-row:
        after: [active-num-at-least-minus-one]
        require: >-
          active_num in (-1, slots) or (active_num == 0 and zero_keeps_all)
          or (has_later_modes and slots * H == 0 and rows == slots)
        message: "active_num is {active_num}, but this chip takes only -1 or all {slots} rows"
        suggest: {active_num: -1}
        says: [active_num should equal to bs*k, active_num of ... has incorrect value ... bs*k]
        fails: {active_num: 10}
      zero-after-the-betas:
        since: 9.2
        severity: warning
        when: slots * H > 0
        require: active_num != 0
        message: active_num is 0, which the betas of CANN 9.2 still refuse on this chip
        suggest: {active_num: -1}
        fails: {active_num: 0}
      always-counts:
        require: expert_tokens_num_flag
        message: this chip always counts the experts' tokens, so expert_tokens_num_flag must be set
        says: [expert_tokens_num_flag currently support, expert_tokens_num_flag of ... has incorrect value]
        fails: {expert_tokens_num_flag: false}
      range-stated:
        when: not skipped  # torch_npu hands an empty range on as it is
        require: len(active_expert_range) > 0
        message: this chip needs an active_expert_range, even for all experts
        suggest: {active_expert_range: "(0, expert_num)"}
        says: [The list length of active_expert_range should be, active_expert_range of ... has incorrect size 0]
        fails: {active_expert_range: []}
      own-smoothing:
        when: quant_mode == 1 and not skipped
        require: scale.shape[0] == active_experts
        message: "this chip needs a row of scale for each of the {active_experts} active experts"
        hint: repeat the row for each expert
        says: [The dim0 of input scale should be]
        fails: {quant_mode: 1, scale: "f32[1,32]"}
      pads-unquantised:
        since: 9.1
        when: drop_pad_mode == 1
        require: quant_mode == -1
        message: "this chip can't drop and pad with quant_mode {quant_mode}"
        hint: set quant_mode to -1, and quantise the result with DynamicQuant
        says: [(unquantized) in DropPad mode, quant_mode of ... has incorrect value ... DropPad mode]
        fails: {drop_pad_mode: 1, expert_capacity: 3, quant_mode: 1}

  later-modes:
    doc: The modes that CANN 8.5 lacks. ascend950 lacks them in 9.0 too.
    until: 9.0
    when: not has_later_modes
    rules:
      dropless:
        require: drop_pad_mode == 0
        message: "this release can't drop and pad (drop_pad_mode 1) on this chip"
        hint: use MoeInitRoutingV2, which can
        says: [drop_pad_mode currently support]
        fails: {cann: 8.5, with: {drop_pad_mode: 1, expert_capacity: 3}}
      counts-asked-for:
        after: [always-counts]
        require: expert_tokens_num_flag and expert_tokens_num_type != 0
        message: >-
          the call asks for {'running totals' if expert_tokens_num_flag else 'no counts'} of the experts' tokens,
          but this release always gives counts or pairs
        hint: set expert_tokens_num_flag, with expert_tokens_num_type 1 or 2
        says: [expert_tokens_num_type currently, expert_tokens_num_flag currently support]
        fails: {cann: 8.5, with: {expert_tokens_num_type: 0}}
      not-static:
        require: quant_mode != 0
        message: this release has no static quantisation (quant_mode 0) on this chip
        hint: set quant_mode to -1, and quantise the result with AscendQuantV2
        says: [quant_mode currently support]
        fails: {cann: 8.5, with: {quant_mode: 0, scale: "f32[1]", offset: "f32[1]"}}
      every-row:
        socs: [ascend910b, ascend910_93]
        until: 8.5
        after: [active-num-at-least-minus-one]
        require: active_num in (-1, slots)
        message: "active_num is {active_num}, but this release takes only -1 or all {slots} rows"
        suggest: {active_num: -1}
        says: [active_num currently should equal to]
        fails: {active_num: 10}
      range-given:
        socs: [ascend910b, ascend910_93]
        until: 8.5
        require: len(active_expert_range) > 0
        message: this release needs an active_expert_range, even for all experts
        suggest: {active_expert_range: "(0, expert_num)"}
        says: [The dim number of expert_range should be, The active_expert_range size should be]
        fails: {active_expert_range: []}
      smoothing-per-expert:
        socs: [ascend910b, ascend910_93]
        until: 8.5
        when: quant_mode == 1
        require: scale.shape[0] == active_experts
        message: "this release needs a row of scale for each of the {active_experts} active experts"
        hint: repeat the row for each expert
        says: [The first dim of scale should be, the scale shape should be]
        fails: {quant_mode: 1, scale: "f32[1,32]"}

  torch-has-x-dtype:
    until: 8.5
    when: level == 'torch'
    require: not present(x_dtype)
    message: "this release's {api} has no x_dtype"
    hint: leave it out
    fails: {api: npu_moe_init_routing_v2, with: {x_dtype: float16}}

apis:
  aclnnMoeInitRoutingV3:
    signature: >-
      (Tensor x, Tensor expertIdx, Tensor? scaleOptional, Tensor? offsetOptional, int activeNum, int expertCapacity,
      int expertNum, int dropPadMode, int expertTokensNumType, bool expertTokensNumFlag, int quantMode,
      int[]? activeExpertRangeOptional, int rowIdxType, Tensor! expandedXOut, Tensor! expandedRowIdxOut,
      Tensor! expertTokensCountOrCumsumOut, Tensor! expandedScaleOut)
  npu_moe_init_routing_v2:
    signature: >-
      (Tensor x, Tensor expert_idx, *, Tensor? scale=None, Tensor? offset=None, int active_num=-1,
      int expert_capacity=-1, int expert_num=-1, int drop_pad_mode=0, int expert_tokens_num_type=0,
      bool expert_tokens_num_flag=False, int quant_mode=-1, int[2] active_expert_range=[], int row_idx_type=0,
      int? x_dtype=None) -> (Tensor, Tensor, Tensor, Tensor)
    runs:
      - {socs: [ascend310p], since: 9.0, is: MoeInitRoutingV2}
      - until: 8.5  # a shortcut for one model's sizes
        when: >-
          x.shape[1:] == [2048] and expert_num == 128 and active_expert_range == [0, 128]
          and quant_mode == -1 and expert_tokens_num_type == 1
        is: MoeInitRoutingV2
    unchecked:
      - when: quant_mode != -1 and present(x_dtype) and x_dtype != x.dtype
        message: it reads x as x_dtype only with quant_mode -1, and what x_dtype does otherwise is not modelled
    outputs:  # it allocates all four, whatever the call asks for
      expert_tokens_count_or_cumsum:
        dtype: int64
        shape:
          - {when: as_pairs, is: [expert_num, 2]}
          - is: [active_experts]
      expanded_scale:
        dtype: float32
        shape:
          - {when: drop_pad_mode == 1, is: [expert_num * expert_capacity]}
          - is: [rows]

reference: {function: "opcheck.reference.moe.routing:init_routing_v3", widen: false}

examples:
  counted:
    call:
      x: "f16[6,32]"
      expert_idx: "i32[6,2]"
      expert_num: 4
      expert_tokens_num_type: 1
      expert_tokens_num_flag: true
      active_expert_range: [0, 4]
    gives: {expanded_x: "f16[12,32]", expanded_row_idx: "i32[12]", expert_tokens_count_or_cumsum: "i64[4]"}
  expert-parallel:
    doc: This rank holds experts 2 and 3, and smooths and quantises their tokens.
    like: counted
    api: npu_moe_init_routing_v2
    call: {scale: "f32[2,32]", quant_mode: 1, active_expert_range: [2, 4]}
    gives: {expanded_x: "i8[12,32]", expert_tokens_count_or_cumsum: "i64[2]", expanded_scale: "f32[12]"}
  quantised-tokens:
    like: counted
    call: {x: "i8[6,32]", scale: "f32[6]", expert_tokens_num_type: 2, row_idx_type: 1}
    gives: {expanded_x: "i8[12,32]", expert_tokens_count_or_cumsum: "i64[4,2]", expanded_scale: "f32[12]"}
  static:
    like: counted
    call: {scale: "f32[1]", offset: "f32[1]", quant_mode: 0}
    gives: {expanded_x: "i8[12,32]", expanded_scale: null}
  drop-and-pad:
    like: counted
    call: {drop_pad_mode: 1, expert_capacity: 3}
    gives: {expanded_x: "f16[4,3,32]", expanded_row_idx: "i32[12]"}
  mxfp8:
    doc: Each 32 features share a scale that is a power of two.
    like: counted
    soc: ascend950
    call: {x: "bf16[6,64]", quant_mode: 3}
    gives: {expanded_x: "float8_e4m3fn[12,64]", expanded_scale: "float8_e8m0[12,2]"}
  mxfp8-tokens:
    like: counted
    soc: ascend950
    call: {x: "float8_e4m3fn[6,64]", scale: "float8_e8m0[6,1,2]"}
    gives: {expanded_x: "float8_e4m3fn[12,64]", expanded_scale: "float8_e8m0[12,1,2]"}
  mxfp4:
    like: mxfp8
    soc: ascend950
    api: npu_moe_init_routing_v2
    call: {quant_mode: 9}
    gives: {expanded_x: "u8[12,32]", expanded_scale: "u8[12,1,2]"}
