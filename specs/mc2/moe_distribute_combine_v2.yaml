opcheck: 2
name: MoeDistributeCombineV2
summary: Brings the MoE experts' results back to their tokens' ranks and sums them; the all-to-all that undoes dispatch.
doc: >-
  x = Σ expert_scales · (the expert's row of expand_x) + the shared experts' rows + shared_expert_x. It takes the
  attributes and the expert_ids of the MoeDistributeDispatchV2 call before it, and that call's outputs. From CANN 9.0,
  tiling logs an error for most wrong shapes and goes on; they are errors here.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 (3311e26e5) and master (577814407), mc2/moe_distribute_combine_v2
include: [_distribute.yaml]
sizes: {rows: rows}

let:
  checks_rows: [{socs: [ascend910b], is: false}, {until: 9.1, is: tp_world_size > 0}, {is: true}]

dtypes:
  - {T: [bfloat16, float16]}
drift: {dtypes: "The def file also lists an int32 expand_x, which tiling refuses."}

inputs:
  expand_x:
    doc: The experts' results, in the order of dispatch's expand_x.
    dtype: T
    shape: [rows, H]
    says: [The shape dim of expandX must be, The dtype of expandX must be, expandX dataType is invalid, dtype of expand_x should be]
  expert_ids: {}
  assist_info_for_combine:
    dtype: int32
    shape: [at_least(Bs * K if a2 else 128 * capacity)]
    typical: {make: "opcheck.reference.moe.distribute:dispatched_origins"}
    says: [assistInfoForCombine's dim0 <, The shape dim of assistInfoForCombine, The dtype of assistInfoForCombine]
  ep_send_counts:
    doc: Dispatch's ep_recv_count.
    dtype: int32
    shape: [at_least(ep_world_size * local_experts * tp + (hierarchy_counts if hierarchy else 0))]
    typical: {make: "opcheck.reference.moe.distribute:dispatched_totals"}
    says: [epSendCount's dim0 not greater than or equal to, The shape dim of epSendCounts, The dtype of epSendCounts]
  expert_scales:
    doc: The router's weights.
    dtype: float32
    shape: [Bs, K]
    typical: {range: [0, 1]}
    says: [expertScales's dim0 not equal, expertScales's dim1 not equal, The shape dim of expertScales, The dtype of expertScales]
  tp_send_counts:
    doc: Dispatch's tp_recv_count. Without tensor parallelism it is not read.
    dtype: int32
    optional: true
    shape: [{when: tp == 2, is: [2]}]
    typical: {make: "opcheck.reference.moe.distribute:dispatched_rows"}
    says: [tpSendCount's dim0 not equal to]
  x_active_mask: {}
  activation_scale: {dtype: float32, optional: true, doc: Reserved.}
  weight_scale: {dtype: float32, optional: true, doc: Reserved.}
  group_list: {dtype: int64, optional: true, doc: Reserved.}
  expand_scales:
    doc: Dispatch's expand_scales. Only hierarchy reads it, in place of expert_scales.
    dtype: float32
    optional: true
    shape: [{when: hierarchy, is: [at_least(capacity)]}]
    typical: {make: "opcheck.reference.moe.distribute:dispatched_weights"}
    says: [expandScales's dim0 must, The shape dim of expandScales]
  shared_expert_x:
    doc: The result of a shared expert that ran on this rank.
    dtype: T
    optional: true
    shape: {any: [[Bs, H], [_, _, H]]}
    says: [sharedExpertX's dim, The shape dim of sharedExpertX, The dtype of sharedExpertX]
  elastic_info: {}
  ori_x:
    doc: The tokens as they were dispatched, for the copy and constant experts.
    dtype: T
    optional: true
    shape: [Bs, H]
    says: [ori_x's dim, The shape dim of ori_x, The dtype of ori_x]
  const_expert_alpha_1:
    doc: A constant expert gives a · ori_x + b · v, where (a, b) = softmax(alpha_1 · ori_x, alpha_2 · ori_x).
    dtype: T
    optional: true
    shape: [const_expert_num, H]
  const_expert_alpha_2: {dtype: T, optional: true, shape: [const_expert_num, H]}
  const_expert_v: {dtype: T, optional: true, shape: [const_expert_num, H]}
  performance_info: {}

attrs:
  group_ep: {}
  ep_world_size: {}
  ep_rank_id: {}
  moe_expert_num: {}
  group_tp: {}
  tp_world_size: {}
  tp_rank_id: {}
  expert_shard_type: {}
  shared_expert_num: {}
  shared_expert_rank_num: {}
  global_bs: {}
  out_dtype: {type: int, default: 0, doc: Reserved.}
  comm_quant_mode:
    type: int
    default: 0
    choices: [0, 2, {is: 3, socs: [ascend950], since: 9.1}, {is: 4, socs: [ascend950], since: 9.1}]
    words: {none: 0, int8: 2}
    doc: With 2, the results travel as int8, with a scale for every 8 elements.
    says: [commQuantMode]
  group_list_type: {type: int, default: 0, doc: Reserved.}
  comm_alg: {}
  zero_expert_num: {}
  copy_expert_num: {}
  const_expert_num: {}
  hccl_buffsize: {}
  hccl_intra_pcie_enable: {}
  hccl_intra_roce_enable: {}

outputs:
  x: {dtype: T, shape: [Bs, H], doc: The row of a token that x_active_mask leaves out is not written.}

rules:
  batch-limit: {fails: {expert_ids: "i32[513,2]", expert_scales: "f32[513,2]"}}
  top-k: {fails: {expert_ids: "i32[2,5]", expert_scales: "f32[2,5]"}}
  hidden-range: {fails: {expand_x: "bf16[8,10272]"}}
  hidden-aligned: {fails: {example: a2-hierarchy, with: {expand_x: "bf16[16,48]"}}}

  from-dispatch:
    doc: What dispatch gave must come back whole.
    after: [expert-parallel-group, experts, tokens, shared-experts, tp-size]
    rules:
      all-rows:
        socs: [ascend910_93]
        when: checks_rows
        require: rows >= capacity * tp
        message: "expand_x has {rows} rows, but dispatch gives {capacity * tp}"
        hint: keep the rows that no token fills
        says: [expandX's dim0 not greater than or equal to]
        fails: {expand_x: "bf16[7,1024]"}
      rows-for-worst-case:
        severity: warning
        when: not checks_rows
        require: rows >= capacity
        message: "expand_x has {rows} rows, but up to {capacity} tokens can come; nothing checks this, and the kernel reads a row for each"
        hint: keep the rows that no token fills
        fails: {soc: ascend910b, with: {expand_x: "bf16[7,1024]"}}
      tp-counts-needed:
        socs: [ascend910_93]
        until: 9.1
        when: tp_world_size == 2
        require: present(tp_send_counts)
        message: tensor parallelism needs dispatch's tp_recv_count in tp_send_counts
        says: [tpSendCounts is null]
        fails: {example: tensor-parallel, with: {tp_send_counts: null}}
      hierarchy-needs-weights:
        socs: [ascend910b, ascend910_93]
        when: hierarchy
        require: present(expand_scales)
        message: hierarchy needs dispatch's expand_scales
        says: [expandScales is null]
        fails: {example: hierarchy, with: {expand_scales: null}}

  reserved-inputs:
    socs: [ascend910_93]
    require: not (present(activation_scale) or present(weight_scale) or present(group_list))
    message: "{'activation_scale' if present(activation_scale) else 'weight_scale' if present(weight_scale) else 'group_list'} is reserved, and must be left out"
    says: [should be None, only support input None]
    fails: {group_list: "i64[2]"}

  local-shared-expert:
    doc: shared_expert_x is added to the sum.
    when: present(shared_expert_x)
    example: qwen3-30b-a3b
    rules:
      shared-x-tokens:
        when: shared_expert_x.rank == 3
        require: shared_expert_x.shape[0] * shared_expert_x.shape[1] == Bs
        message: "shared_expert_x has {shared_expert_x.shape[0]} x {shared_expert_x.shape[1]} tokens, but there are {Bs}"
        says: [sharedExpertX's dim0 * sharedExpertX's dim1 not equal to bs]
        fails: {shared_expert_x: "bf16[2,3,2048]"}
      shared-x-or-ranks:
        socs: [ascend910_93]
        require: shared_expert_rank_num == 0
        message: "shared_expert_x is given, but {shared_expert_rank_num} ranks compute the shared experts"
        says: [sharedExpertX only support input None]
        fails: {example: shared-ranks, with: {shared_expert_x: "bf16[2,1024]"}}
      shared-x-not-read:
        doc: Nothing refuses it, so the result is wrong with no message.
        socs: [ascend910b, ascend910_93]
        when: a2 or hierarchy
        require: not present(shared_expert_x)
        message: "the kernel {'of this chip' if a2 else 'for hierarchy'} never adds shared_expert_x"
        hint: leave it out, and add it to the result
        fails: {example: hierarchy, with: {shared_expert_x: "bf16[1,32]"}}

  special-experts:
    doc: Copy and constant experts are computed here, from ori_x.
    example: special-experts
    after: [special-not-negative, no-constant-experts]
    rules:
      tokens-needed:
        when: copy_expert_num > 0 or const_expert_num > 0
        require: present(ori_x)
        message: copy and constant experts need the original tokens in ori_x
        says: [should exist when copyExpertNum, oriX must be exist]
        fails: {ori_x: null}
      constants-needed:
        socs: [ascend910_93]
        when: const_expert_num > 0
        require: present(const_expert_alpha_1) and present(const_expert_alpha_2) and present(const_expert_v)
        message: constant experts need const_expert_alpha_1, const_expert_alpha_2 and const_expert_v
        hint: pass all three, or set const_expert_num to 0
        says: [exist when constExpertNum > 0]
        fails: {const_expert_v: null}
      no-constants:
        socs: [ascend910b]
        require: not (present(const_expert_alpha_1) or present(const_expert_alpha_2) or present(const_expert_v))
        message: this chip has no constant experts, and takes none of their inputs
        says: [current version does not support const_expert_alpha_1]
        fails: {example: basic, with: {const_expert_v: "bf16[0,1024]"}}

  int8-on-the-wire:
    doc: comm_quant_mode 2 halves the bytes that travel.
    when: comm_quant_mode == 2
    rules:
      int8-needs-hierarchy:
        socs: [ascend910b]
        require: hierarchy
        message: this chip sends int8 only with hierarchy, on more than one server
        suggest: {comm_quant_mode: 0}
        says: [commQuantMode is invalid]
        fails: {comm_quant_mode: 2}
      int8-no-tp:
        socs: [ascend910_93]
        until: 9.1
        require: tp_world_size != 2
        message: comm_quant_mode 2 can't be used with tensor parallelism
        suggest: {comm_quant_mode: 0}
        says: [0 when tpWorldSize > 1]
        fails: {example: tensor-parallel, with: {comm_quant_mode: 2}}

apis:
  aclnnMoeDistributeCombineV2:
    signature: >-
      (Tensor expandX, Tensor expertIds, Tensor assistInfoForCombine, Tensor epSendCounts, Tensor expertScales,
      Tensor? tpSendCountsOptional, Tensor? xActiveMaskOptional, Tensor? activationScaleOptional,
      Tensor? weightScaleOptional, Tensor? groupListOptional, Tensor? expandScalesOptional, Tensor? sharedExpertXOptional,
      str groupEp, int epWorldSize, int epRankId, int moeExpertNum, str groupTp, int tpWorldSize, int tpRankId,
      int expertShardType, int sharedExpertNum, int sharedExpertRankNum, int globalBs, int outDtype, int commQuantMode,
      int groupListType, str commAlg, Tensor! xOut)
  aclnnMoeDistributeCombineV3:
    signature: >-
      (Tensor expandX, Tensor expertIds, Tensor assistInfoForCombine, Tensor epSendCounts, Tensor expertScales,
      Tensor? tpSendCountsOptional, Tensor? xActiveMaskOptional, Tensor? activationScaleOptional,
      Tensor? weightScaleOptional, Tensor? groupListOptional, Tensor? expandScalesOptional, Tensor? sharedExpertXOptional,
      Tensor? elasticInfoOptional, Tensor? oriXOptional, Tensor? constExpertAlpha1Optional,
      Tensor? constExpertAlpha2Optional, Tensor? constExpertVOptional, str groupEp, int epWorldSize, int epRankId,
      int moeExpertNum, str groupTp, int tpWorldSize, int tpRankId, int expertShardType, int sharedExpertNum,
      int sharedExpertRankNum, int globalBs, int outDtype, int commQuantMode, int groupListType, str commAlg,
      int zeroExpertNum, int copyExpertNum, int constExpertNum, Tensor! xOut)
  aclnnMoeDistributeCombineV4:
    signature: >-
      (Tensor expandX, Tensor expertIds, Tensor assistInfoForCombine, Tensor epSendCounts, Tensor expertScales,
      Tensor? tpSendCountsOptional, Tensor? xActiveMaskOptional, Tensor? activationScaleOptional,
      Tensor? weightScaleOptional, Tensor? groupListOptional, Tensor? expandScalesOptional, Tensor? sharedExpertXOptional,
      Tensor? elasticInfoOptional, Tensor? oriXOptional, Tensor? constExpertAlpha1Optional,
      Tensor? constExpertAlpha2Optional, Tensor? constExpertVOptional, Tensor? performanceInfoOptional, str groupEp,
      int epWorldSize, int epRankId, int moeExpertNum, str groupTp, int tpWorldSize, int tpRankId, int expertShardType,
      int sharedExpertNum, int sharedExpertRankNum, int globalBs, int outDtype, int commQuantMode, int groupListType,
      str commAlg, int zeroExpertNum, int copyExpertNum, int constExpertNum, Tensor! xOut)
  npu_moe_distribute_combine_v2:
    signature: >-
      (Tensor expand_x, Tensor expert_ids, Tensor assist_info_for_combine, Tensor ep_send_counts, Tensor expert_scales,
      str group_ep, int ep_world_size, int ep_rank_id, int moe_expert_num, *, Tensor? tp_send_counts=None,
      Tensor? x_active_mask=None, Tensor? expand_scales=None, Tensor? shared_expert_x=None, Tensor? elastic_info=None,
      Tensor? ori_x=None, Tensor? const_expert_alpha_1=None, Tensor? const_expert_alpha_2=None,
      Tensor? const_expert_v=None, Tensor? performance_info=None, str group_tp="", int tp_world_size=0, int tp_rank_id=0,
      int expert_shard_type=0, int shared_expert_num=1, int shared_expert_rank_num=0, int global_bs=0,
      int comm_quant_mode=0, str comm_alg="", int zero_expert_num=0, int copy_expert_num=0, int const_expert_num=0)
      -> Tensor

reference: {function: "opcheck.reference.moe.distribute:combine", widen: false}

examples:
  basic:
    call:
      expand_x: bf16[8,1024]
      expert_ids: i32[2,2]
      assist_info_for_combine: i32[1024]
      ep_send_counts: i32[4]
      expert_scales: f32[2,2]
      group_ep: ep
      ep_world_size: 2
      ep_rank_id: 0
      moe_expert_num: 4
    gives: {x: "bf16[2,1024]"}
  qwen3-30b-a3b:
    doc: Decode with padded tokens, as vLLM Ascend calls it.
    api: npu_moe_distribute_combine_v2
    like: basic
    call:
      expand_x: bf16[128,2048]
      expert_ids: i32[4,8]
      assist_info_for_combine: i32[16384]
      ep_send_counts: i32[128]
      expert_scales: f32[4,8]
      x_active_mask: bool[4]
      expand_scales: f32[128]
      ep_world_size: 4
      moe_expert_num: 128
    gives: {x: "bf16[4,2048]"}
  shared-ranks:
    doc: Ranks 0 and 1 hold the shared expert, and the results travel as int8.
    soc: ascend910_93
    like: basic
    call:
      {expand_x: "bf16[16,1024]", assist_info_for_combine: "i32[2048]", ep_send_counts: "i32[8]", ep_world_size: 4,
       ep_rank_id: 3, shared_expert_rank_num: 2, comm_quant_mode: 2}
    gives: {x: "bf16[2,1024]"}
  special-experts:
    soc: ascend910_93
    like: basic
    call:
      {ori_x: "bf16[2,1024]", const_expert_alpha_1: "bf16[1,1024]", const_expert_alpha_2: "bf16[1,1024]",
       const_expert_v: "bf16[1,1024]", shared_expert_x: "bf16[2,1024]", zero_expert_num: 1, copy_expert_num: 1, const_expert_num: 1}
    gives: {x: "bf16[2,1024]"}
  tensor-parallel:
    soc: ascend910_93
    cann: 9.1
    like: basic
    call: {tp_send_counts: "i32[2]", moe_expert_num: 2, group_tp: tp, tp_world_size: 2}
    gives: {x: "bf16[2,1024]"}
  hierarchy:
    soc: ascend910_93
    like: basic
    call: &layered
      {expand_x: "bf16[16,32]", expert_ids: "i32[1,2]", assist_info_for_combine: "i32[2048]", ep_send_counts: "i32[144]",
       expert_scales: "f32[1,2]", expand_scales: "f32[16]", ep_world_size: 16, moe_expert_num: 16, comm_alg: hierarchy,
       hccl_buffsize: 405}
    gives: {x: "bf16[1,32]"}
  a2-hierarchy:
    soc: ascend910b
    like: basic
    call: *layered
    gives: {x: "bf16[1,32]"}
