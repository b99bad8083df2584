opcheck: 2
name: MoeInitRoutingV2
summary: Copies each token to its experts, sorted by expert, and counts each expert's tokens.
doc: >-
  torch_npu's npu_moe_init_routing_v2 runs this operator on ascend310p from CANN 9.0, and in 8.5 to count the unquantised
  tokens of 128 experts with 2048 hidden features. Otherwise it runs MoeInitRoutingV3.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_init_routing_v2
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950, ascend310p]
include: [_init_routing.yaml]

let:
  slots: expert_idx.numel
  rows: min(active_num, slots) if active_num > 0 else max(slots + active_num, 0) if active_num < 0 else slots
  torch_tally: [{until: 8.5, is: 2}, {is: 1}]  # what torch_npu asks for, whatever it is asked
  by_expert: drop_pad_mode == 1 or expert_tokens_count_or_cumsum_flag > 0

dtypes:
  - {T: [float16, float32], TIndex: int32}
  - {T: bfloat16, TIndex: int32, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [float16, bfloat16, float32], TIndex: int64, socs: [ascend950]}

inputs:
  x: {}
  expert_idx:
    dtype: TIndex
    shape:
      - {socs: [ascend950], when: level == 'aclnn', any: [[N, K], [N]]}
      - is: [N, K]
    contents:
      - {when: by_expert, range: [0, expert_num - 1]}
    typical: {range: [0, (expert_num or 8) - 1]}

attrs:
  active_num: {default: 0}
  expert_capacity: {default: 0}
  expert_num: {default: 0}
  drop_pad_mode: {}
  expert_tokens_count_or_cumsum_flag:
    type: int
    default: 0
    choices: [0, 1, 2]
    words: {none: 0, cumsum: 1, count: 2}
    says: [The expertTokensCountOrCumsumFlag should be, expertTokensCountOrCumsumFlag of ... has incorrect value]
  expert_tokens_before_capacity_flag: {type: bool, default: false}

outputs:
  expanded_x: {dtype: T, standard: exact}
  expanded_row_idx: {doc: "For each entry of expert_idx, its row in expanded_x, or -1 if it was over its expert's capacity."}
  expert_tokens_count_or_cumsum:
    dtype: int32
    shape: [expert_num]
    when: drop_pad_mode == 0 and expert_tokens_count_or_cumsum_flag > 0
    invented:
      - {when: expert_tokens_count_or_cumsum_flag == 1, is: "running_totals(even_split(slots, expert_num))"}
      - is: even_split(slots, expert_num)
  expert_tokens_before_capacity:
    dtype: int32
    shape: [expert_num]
    when: drop_pad_mode == 1 and expert_tokens_before_capacity_flag
    invented: even_split(slots, expert_num)

rules:
  active-num-not-negative:
    doc: On ascend950 only InferShape checks this, which aclnn does not run. There a negative number counts from the end.
    when: soc != 'ascend950' or level == 'kernel'
    require: active_num >= 0
    message: "active_num is {active_num}; to keep every row, pass 0"
    suggest: {active_num: 0}
    says: [activeNum cannot be less than, activeNum of ... has incorrect value]
    fails: {active_num: -1}

  capacity-not-negative:
    after: [capacity-positive]
    require: expert_capacity >= 0
    message: "expert_capacity is {expert_capacity}, but can't be negative"
    says: [The expertCapacity cannot be less than, Attribute expertCapacity of ... has incorrect value]
    fails: {expert_capacity: -1}

  expert-num-not-negative:
    require: expert_num >= 0
    message: "expert_num is {expert_num}, but can't be negative"
    says: [The expertNum cannot be less than, Attribute expertNum of ... has incorrect value]
    fails: {expert_num: -1}

  expert-num-needed:
    when: by_expert
    require: expert_num > 0
    message: "counting or padding each expert's tokens needs expert_num, which is {expert_num}"
    hint: pass the number of experts
    says: [The expertNum should be greater than, expertNum should be greater than 0 when expertTokensCountOrCumsumFlag]
    fails: {expert_tokens_count_or_cumsum_flag: 1}

  ascend310p:
    doc: The limits of the inference card.
    socs: [ascend310p]
    rules:
      dropless-only:
        require: drop_pad_mode == 0
        message: this chip can't drop and pad
        says: [The dropPadMode only support, dropPadMode of ... has incorrect value ... on 310p]
        fails: {example: drop-and-pad, with: {drop_pad_mode: 1}, soc: ascend310p}
      hidden-aligned:
        require: H % 32 == 0
        message: "{H} hidden features are not a multiple of 32"
        says: [The Last dim of x should be divisible by]
        fails: {x: "f16[6,24]"}

  # These `fails` leave the tokens unknown, so that `sample` can't take them to a chip where the function runs V3.
  torch:
    doc: What npu_moe_init_routing_v2 takes for MoeInitRoutingV3, and this operator can't do.
    when: level == 'torch'
    rules:
      unquantised:
        doc: The result is allocated as int8, which aclnn refuses.
        since: 9.0
        require: quant_mode == -1
        message: "quant_mode is {quant_mode}, but this chip can't quantise"
        hint: set quant_mode to -1, and quantise the result with DynamicQuant
        fails:
          api: npu_moe_init_routing_v2
          soc: ascend310p
          with: {x: "f16[-1,32]", active_num: 0, expert_num: 4, quant_mode: 1}
      all-experts:
        since: 9.0
        require: len(active_expert_range) == 0 or active_expert_range == [0, expert_num]
        message: "active_expert_range is {active_expert_range}, but this chip routes to all {expert_num} experts"
        hint: leave it out
        says: [The first dim of expertTokensCountOrCumsum should be]
        fails:
          api: npu_moe_init_routing_v2
          soc: ascend310p
          with: {x: "f16[-1,32]", active_num: 0, expert_num: 4, active_expert_range: [0, 2]}
      torch-has-x-dtype:
        until: 8.5
        require: not present(x_dtype)
        message: "this release's {api} has no x_dtype"
        hint: leave it out
        fails:
          api: npu_moe_init_routing_v2
          soc: ascend910b
          with:
            {x: "f16[-1,2048]", active_num: 0, expert_num: 128, active_expert_range: [0, 128], expert_tokens_num_type: 1, x_dtype: float16}
      gather-indices:
        doc: The operator never gets the value, so the result is wrong with no message.
        require: row_idx_type == 0
        message: "row_idx_type is {row_idx_type}, but this call would give gather indices (0) instead"
        hint: set row_idx_type to 0, and invert the indices
        fails:
          api: npu_moe_init_routing_v2
          soc: ascend310p
          with: {x: "f16[-1,32]", active_num: 0, expert_num: 4, row_idx_type: 1}

apis:
  aclnnMoeInitRoutingV2:
    signature: >-
      (Tensor x, Tensor expertIdx, int activeNumOptional, int expertCapacityOptional, int expertNumOptional,
      int dropPadModeOptional, int expertTokensCountOrCumsumFlagOptional, bool expertTokensBeforeCapacityFlagOptional,
      Tensor! expandedXOut, Tensor! expandedRowIdxOut, Tensor!? expertTokensCountOrCumsumOutOptional,
      Tensor!? expertTokensBeforeCapacityOutOptional)
  npu_moe_init_routing_v2:
    signature: >-
      (Tensor x, Tensor expert_idx, *, Tensor? scale=None, Tensor? offset=None, int active_num=-1,
      int expert_capacity=-1, int expert_num=-1, int drop_pad_mode=0, int expert_tokens_num_type=0,
      bool expert_tokens_num_flag=False, int quant_mode=-1, int[2] active_expert_range=[], int row_idx_type=0,
      int? x_dtype=None) -> (Tensor, Tensor, Tensor, Tensor)
    runs:
      - {socs: [ascend310p], since: 9.0, is: MoeInitRoutingV2}
      - until: 8.5
        when: >-
          x.shape[1:] == [2048] and expert_num == 128 and active_expert_range == [0, 128]
          and quant_mode == -1 and expert_tokens_num_type == 1
        is: MoeInitRoutingV2
      - is: MoeInitRoutingV3
    with:
      # The operator gets 0 for drop_pad_mode and expert_capacity. But on ascend310p with mode 1, expanded_x is
      # allocated for padding and the call fails, so there both are judged as given.
      expert_capacity: expert_capacity if drop_pad_mode == 1 else 0
      expert_tokens_count_or_cumsum_flag: torch_tally
    ignores: [scale, offset, expert_tokens_num_type, expert_tokens_num_flag, quant_mode, active_expert_range, row_idx_type]
    words:  # those of MoeInitRoutingV3
      expert_tokens_num_type: {cumsum: 0, count: 1, key_value: 2}
      quant_mode: {unquantised: -1, static: 0, dynamic: 1}
      row_idx_type: {gather: 0, scatter: 1}
    unchecked:
      - {when: present(x_dtype) and x_dtype != x.dtype, message: ascend310p does not read x as x_dtype}
      - {since: 9.0, when: "x.shape[:1] == [0]", message: "with no tokens, it returns without running the operator"}
      - {until: 8.5, when: drop_pad_mode != 0, message: "at these sizes it ignores drop_pad_mode"}
    outputs:
      expert_tokens_before_capacity: {dtype: int32, shape: [expert_num]}

reference: {function: "opcheck.reference.moe.routing:init_routing_v2", widen: false}

examples:
  dropless:
    call: {x: "f16[6,32]", expert_idx: "i32[6,2]"}
    gives: {expanded_x: "f16[12,32]", expanded_row_idx: "i32[12]", expert_tokens_count_or_cumsum: null}
  counted:
    like: dropless
    call: {active_num: 10, expert_num: 4, expert_tokens_count_or_cumsum_flag: 1}
    gives: {expanded_x: "f16[10,32]", expanded_row_idx: "i32[12]", expert_tokens_count_or_cumsum: "i32[4]"}
  drop-and-pad:
    like: dropless
    call: {expert_num: 4, expert_capacity: 3, drop_pad_mode: 1, expert_tokens_before_capacity_flag: true}
    gives: {expanded_x: "f16[4,3,32]", expanded_row_idx: "i32[12]", expert_tokens_before_capacity: "i32[4]"}
