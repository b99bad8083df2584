opcheck: 2
name: MoeDistributeDispatchV2
summary: Sends each token to the ranks of its MoE experts, quantised if asked; the all-to-all of expert-parallel decode.
doc: >-
  A rank gets its tokens ordered by expert, then by the rank that sent them, then as they stood there. Its outputs have
  room for the most that can come, and the rest is not written. MoeDistributeCombineV2 brings the experts' results back.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 (3311e26e5) and master (577814407), mc2/moe_distribute_dispatch_v2
include: [_distribute.yaml]

let:
  dispatching: true
  prequantised: T not in (float16, bfloat16)
  a2_token_bytes: 4 * H + 32 if prequantised else 2 * H
  counts:
    - {until: 8.5, socs: [ascend910_93], is: ep_world_size * local_experts * tp}
    - {socs: [ascend910b], is: ep_world_size * local_experts + (hierarchy_counts if present(expert_scales) else 0)}
    - {socs: [ascend950], is: ep_world_size * local_experts}
    - is: >-
        ep_world_size * local_experts * tp
        + (0 if tp == 2 or not present(expert_scales) else hierarchy_counts if level == 'torch'
        else 2 * all_tokens * K * ep_world_size // 8)
  # aclnn's caller allocates the outputs, and tiling takes any that is large enough.
  aclnn: level == 'aclnn'
  rows: max(capacity * tp, expandXOut.shape[0]) if aclnn and present(expandXOut) else capacity * tp
  scale_rows: >-
    max(capacity * tp if quant_mode or prequantised else 0, dynamicScalesOut.numel)
    if aclnn and present(dynamicScalesOut) and soc != 'ascend950' else capacity * tp
  assist_size: >-
    max(Bs * K if a2 else 128 * capacity, assistInfoForCombineOut.numel)
    if aclnn and present(assistInfoForCombineOut) else 128 * capacity
  counts_size: >-
    max(ep_world_size * local_experts * tp + (hierarchy_counts if hierarchy else 0), epRecvCountsOut.numel)
    if aclnn and present(epRecvCountsOut) else counts
  weight_rows: >-
    max(capacity if hierarchy else 0, expandScalesOut.numel) if aclnn and present(expandScalesOut)
    else capacity if present(expert_scales) or level == 'torch' else 0
  lengths: (rows, scale_rows, assist_size, local_experts, counts_size, tp_world_size, weight_rows)  # for the reference

  # What the fullmesh_v2 kernel keeps in a core's memory, in bytes.
  ids_bytes: align(4 * Bs * K, 256)
  masking: present(x_active_mask) or special_experts > 0
  packet_bytes: align(align(H, 32) + 4 if quant_mode else 2 * H, 32) + 32
  sending_cores: [{since: 9.2, is: 40}, {is: "48 - min(max((shared_expert_rank_num + moe_expert_num) // 32, 1), 24)"}]
  routing_cores: sending_cores - (max(sending_cores * shared_experts // (K + shared_experts), 1) if shared_experts else 0)
  core_bytes: >-
    32 + 2 * align(2 * H, 32) + 1024 * ceil_div(packet_bytes, 480) + ids_bytes * (2 if masking else 1)
    + (align(16 + 8 * ep_world_size, 32) if present(elastic_info) else 0) + (packet_bytes if quant_mode else 0)
    + (2 * max(align(4 * H, 32), 64 * Bs) if quant_mode or masking else 0)
    + (align(4 * Bs, 32) + 64 * Bs if expert_mask or special_experts > 0 else 0)
    + align(ids_bytes // 32, 32) * ceil_div(moe_expert_num, routing_cores) + align(4 * moe_expert_num, 32)

dtypes:
  - {T: [bfloat16, float16], TScale: float32}
  - {T: int32, TScale: float32, socs: [ascend910b], since: 9.2}
  - {T: [float8_e4m3fn, float8_e5m2, hifloat8], TScale: float32, socs: [ascend950]}
  - {T: [float8_e4m3fn, float8_e5m2], TScale: float8_e8m0, socs: [ascend950]}
  - {T: [float4_e2m1, float4_e1m2], TScale: float8_e8m0, socs: [ascend950], since: 9.1}
drift: {dtypes: "The def file lists every chip's dtypes for all chips, and tiling refuses the others'."}

inputs:
  x:
    doc: This rank's tokens. Any dtype but float16 and bfloat16 is quantised already, and travels with `scales`.
    dtype: T
    shape: [Bs, H]
    says: [The shape dim of xShape must be, x dims is invalid, x dataType is invalid, The x and expert_ids should be 2D]
  expert_ids: {}
  scales:
    doc: Each expert's smoothing factors, those of the shared experts first; or the scales of quantised tokens.
    dtype: TScale
    optional: true
    shape:
      - {when: T == int32, is: [Bs]}
      - {when: prequantised, is: [Bs, _]}
      - {socs: [ascend950], when: quant_mode == 1, any: [[1 | H], [shared_experts + moe_expert_num, H]]}
      - is: [shared_experts + moe_expert_num, H]
    typical: {range: [0.5, 1.5]}
    says: [scales's dim0 not equal to, scales's dim1 not equal to, scales dims must be 2, scales dataType is invalid]
  x_active_mask: {}
  expert_scales:
    doc: The router's weights. Only hierarchy sends them along.
    dtype: float32
    optional: true
    shape:
      - {socs: [ascend910_93], since: 9.2, is: [Bs, K]}
      - {when: hierarchy, is: [Bs, K]}
    typical: {range: [0, 1]}
    says: [expertScaleShape]
  elastic_info: {}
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
  quant_mode:
    type: int
    default: 0
    choices:
      - 0
      - {is: 1, socs: [ascend950]}
      - 2
      - {is: 3, socs: [ascend950]}
      - {is: 4, socs: [ascend950]}
      - {is: 5, socs: [ascend950], since: 9.2}
    words: {none: 0, static: 1, dynamic: 2, group: 3, mx: 4}
    says: [quantMode is invalid, cannot support static quant]
  global_bs: {}
  expert_token_nums_type:
    type: int
    default: 1
    choices: [0, 1]
    words: {cumsum: 0, count: 1}
    says: [expertTokenNumsType, The expert_token_nums_type should be]
  comm_alg: {}
  zero_expert_num: {}
  copy_expert_num: {}
  const_expert_num: {}
  y_dtype: {type: dtype, default: null, since: 9.0, doc: The dtype of expand_x. Only ascend950 has a choice.}
  hccl_buffsize: {}
  hccl_intra_pcie_enable: {}
  hccl_intra_roce_enable: {}

outputs:
  expand_x:
    dtype:
      - {socs: [ascend950], when: present(y_dtype), is: y_dtype}
      - is: int8 if quant_mode else T
    shape: [rows, H]
    standard: [{when: quant_mode != 0, is: quant}]
  dynamic_scales:
    doc: Each row's scale. Without quantisation it is not written.
    dtype: float8_e8m0 if quant_mode >= 4 else TScale
    shape:
      - {when: quant_mode == 3, is: [scale_rows, "ceil_div(H, 128)"]}
      - {when: quant_mode >= 4, is: [scale_rows, "2 * ceil_div(H, 64)"]}
      - {socs: [ascend950], when: prequantised and present(scales), is: [scale_rows, "scales.shape[1]"]}
      - is: [scale_rows]
  assist_info_for_combine:
    doc: Where each token came from, in a form that depends on the chip and on comm_alg.
    dtype: int32
    shape: [assist_size]
  expert_token_nums:
    doc: The group_list for the experts' GroupedMatmul.
    dtype: int64
    shape: [local_experts]
    invented:
      - {when: expert_token_nums_type == 0, is: "running_totals(even_split(min(Bs * K, rows), local_experts))"}
      - is: even_split(min(Bs * K, rows), local_experts)
  ep_recv_count: {dtype: int32, shape: [counts_size], doc: "Running totals of the rows, by expert and then by sender."}
  tp_recv_count: {dtype: int32, shape: [tp_world_size], doc: The rows that each rank of the tp group brought.}
  expand_scales: {dtype: float32, shape: [weight_rows], doc: "With hierarchy, each row's entry of expert_scales."}

kernel:
  unwritten:
    dynamic_scales: quant_mode == 0
    expand_scales: comm_alg != 'hierarchy'

rules:
  batch-limit: {fails: {x: "bf16[513,1024]", expert_ids: "i32[513,2]"}}
  hidden-range: {fails: {x: "bf16[2,10272]"}}
  hidden-aligned: {fails: {example: a2-hierarchy, with: {x: "bf16[1,48]"}}}

  quantisation:
    doc: With quant_mode 2, each token is smoothed for its expert and quantised to int8 before it is sent.
    socs: [ascend910b, ascend910_93]
    rules:
      scales-need-quantisation:
        when: present(scales) and not prequantised
        require: quant_mode != 0
        message: scales is given, but quant_mode is 0
        suggest: {quant_mode: 2}
        says: [quant mode and scales not match, scales should be null when quantMode is unQuant]
        fails: {scales: "f32[4,1024]"}
      result-dtype:
        since: 9.0
        when: level == 'torch' and present(y_dtype)
        require: y_dtype == (int8 if quant_mode else T)
        message: "y_dtype is {y_dtype}, but with quant_mode {quant_mode} this chip gives {int8 if quant_mode else T}"
        hint: leave y_dtype out
        says: [expandX dataType is invalid]
        fails: {api: npu_moe_distribute_dispatch_v2, with: {y_dtype: float16}}

  packed-tokens:
    doc: Tokens that were quantised and packed into int32 travel as they are, with one scale each.
    socs: [ascend910b]
    since: 9.2
    when: prequantised
    example: packed
    rules:
      packed-with-scales:
        require: present(scales) and quant_mode == 0
        message: an int32 x needs scales, and a quant_mode of 0
        says: [when x dtype is INT32]
        fails: {scales: null}
      packed-fullmesh:
        require: not hierarchy
        message: hierarchy can't send an int32 x
        suggest: {comm_alg: "'fullmesh'"}
        says: [fullmesh when x dtype is INT32]
        fails: {ep_world_size: 16, moe_expert_num: 16, comm_alg: hierarchy, expert_scales: "f32[2,2]"}
      packed-width:
        require: H <= 5120
        message: "an int32 token has {H} elements, and the limit is 5120"
        fails: {x: "i32[2,5152]"}

  hierarchy-needs-weights:
    socs: [ascend910b, ascend910_93]
    when: hierarchy
    require: present(expert_scales)
    message: hierarchy sums on the way back, so it needs the router's weights in expert_scales
    says: [expertScales is null]
    fails: {example: hierarchy, with: {expert_scales: null}}

  a3-algorithm:
    socs: [ascend910_93]
    require: comm_alg in ('', 'fullmesh_v1', 'fullmesh_v2') or hierarchy
    message: "comm_alg is '{comm_alg}', but this chip has only fullmesh_v1, fullmesh_v2 and, from CANN 9.0, hierarchy"
    suggest: {comm_alg: "'fullmesh_v1'"}
    says: [Attr commAlg is invalid]
    fails: {comm_alg: fullmesh}

  a2-local-experts:
    socs: [ascend910b]
    until: 8.5
    when: not hierarchy
    after: experts-split
    require: routed_per_rank <= 24
    message: "each rank has {routed_per_rank} experts, and without hierarchy the limit is 24"
    says: [in case of unlayered]
    fails: {ep_world_size: 8, moe_expert_num: 200}

  fullmesh-v2:
    doc: The faster kernel of Atlas A3, for small batches.
    socs: [ascend910_93]
    when: fullmesh_v2
    example: deepseek-v3
    rules:
      fullmesh-v2-top-k:
        after: top-k
        require: K <= 12
        message: "each token has {K} experts, and with fullmesh_v2 the limit is 12"
        suggest: {comm_alg: "'fullmesh_v1'"}
        says: ["fullmesh_v2, topK should be between"]
        fails: {expert_ids: "i32[2,13]"}
      fullmesh-v2-no-tp:
        until: 9.1
        require: tp_world_size != 2
        message: fullmesh_v2 has no tensor parallelism
        suggest: {comm_alg: "'fullmesh_v1'"}
        says: [tp_world_size cannot be 2]
        fails: {example: tensor-parallel, with: {comm_alg: fullmesh_v2}}
      fullmesh-v2-plain:
        until: 8.5
        after: [global-batch-enough, global-batch-multiple]
        require: not (present(elastic_info) or expert_mask) and special_experts == 0 and most_tokens == Bs
        message: >-
          this release's fullmesh_v2 takes no {'elastic_info' if present(elastic_info) else 'x_active_mask with two axes'
          if expert_mask else 'zero, copy or constant experts' if special_experts else 'ranks with unequal batches'}
        suggest: {comm_alg: "'fullmesh_v1'"}
        says: [when comm_alg = fullmesh_v2]
        fails: {zero_expert_num: 1}
      fullmesh-v2-memory:
        since: 9.0
        after: [experts, tokens, shared-experts, fullmesh-v2-top-k]
        require: core_bytes <= 196352
        message: "fullmesh_v2 would need {core_bytes} bytes of a core's 196352 for {Bs} tokens of {H} and {moe_expert_num} experts"
        suggest: {comm_alg: "'fullmesh_v1'"}
        says: [Current scenario is exceeds the size limit]
        fails:
          cann: 9.1
          with: {x: "bf16[256,8192]", expert_ids: "i32[256,12]", moe_expert_num: 1024, zero_expert_num: 1, quant_mode: 0, scales: null}

apis:
  aclnnMoeDistributeDispatchV2:
    signature: >-
      (Tensor x, Tensor expertIds, Tensor? scalesOptional, Tensor? xActiveMaskOptional, Tensor? expertScalesOptional,
      str groupEp, int epWorldSize, int epRankId, int moeExpertNum, str groupTp, int tpWorldSize, int tpRankId,
      int expertShardType, int sharedExpertNum, int sharedExpertRankNum, int quantMode, int globalBs,
      int expertTokenNumsType, str commAlg, Tensor! expandXOut, Tensor! dynamicScalesOut, Tensor! assistInfoForCombineOut,
      Tensor! expertTokenNumsOut, Tensor! epRecvCountsOut, Tensor! tpRecvCountsOut, Tensor! expandScalesOut)
    returns: &all [expand_x, dynamic_scales, assist_info_for_combine, expert_token_nums, ep_recv_count, tp_recv_count, expand_scales]
  aclnnMoeDistributeDispatchV3:
    signature: >-
      (Tensor x, Tensor expertIds, Tensor? scalesOptional, Tensor? xActiveMaskOptional, Tensor? expertScalesOptional,
      Tensor? elasticInfoOptional, str groupEp, int epWorldSize, int epRankId, int moeExpertNum, str groupTp,
      int tpWorldSize, int tpRankId, int expertShardType, int sharedExpertNum, int sharedExpertRankNum, int quantMode,
      int globalBs, int expertTokenNumsType, str commAlg, int zeroExpertNum, int copyExpertNum, int constExpertNum,
      Tensor! expandXOut, Tensor! dynamicScalesOut, Tensor! assistInfoForCombineOut, Tensor! expertTokenNumsOut,
      Tensor! epRecvCountsOut, Tensor! tpRecvCountsOut, Tensor! expandScalesOut)
    returns: *all
  aclnnMoeDistributeDispatchV4:
    signature: >-
      (Tensor x, Tensor expertIds, Tensor? scalesOptional, Tensor? xActiveMaskOptional, Tensor? expertScalesOptional,
      Tensor? elasticInfoOptional, Tensor? performanceInfoOptional, str groupEp, int epWorldSize, int epRankId,
      int moeExpertNum, str groupTp, int tpWorldSize, int tpRankId, int expertShardType, int sharedExpertNum,
      int sharedExpertRankNum, int quantMode, int globalBs, int expertTokenNumsType, str commAlg, int zeroExpertNum,
      int copyExpertNum, int constExpertNum, Tensor! expandXOut, Tensor! dynamicScalesOut, Tensor! assistInfoForCombineOut,
      Tensor! expertTokenNumsOut, Tensor! epRecvCountsOut, Tensor! tpRecvCountsOut, Tensor! expandScalesOut)
    returns: *all
  npu_moe_distribute_dispatch_v2:
    signature: >-
      (Tensor x, Tensor expert_ids, str group_ep, int ep_world_size, int ep_rank_id, int moe_expert_num, *,
      Tensor? scales=None, Tensor? x_active_mask=None, Tensor? expert_scales=None, Tensor? elastic_info=None,
      Tensor? performance_info=None, str group_tp="", int tp_world_size=0, int tp_rank_id=0, int expert_shard_type=0,
      int shared_expert_num=1, int shared_expert_rank_num=0, int quant_mode=0, int global_bs=0,
      int expert_token_nums_type=1, str comm_alg="", int zero_expert_num=0, int copy_expert_num=0, int const_expert_num=0,
      int? y_dtype=None, int? x_dtype=None, int? scales_dtype=None)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor, Tensor, Tensor)

reference: {function: "opcheck.reference.moe.distribute:dispatch", widen: false}

examples:
  basic:
    call: {x: "bf16[2,1024]", expert_ids: "i32[2,2]", group_ep: ep, ep_world_size: 2, ep_rank_id: 0, moe_expert_num: 4}
    gives: {expand_x: "bf16[8,1024]", assist_info_for_combine: "i32[1024]", expert_token_nums: "i64[2]", ep_recv_count: "i32[4]"}
  deepseek-v3:
    doc: W8A8 decode, as cann-recipes-infer calls it.
    soc: ascend910_93
    like: basic
    call: {x: "bf16[2,7168]", expert_ids: "i32[2,8]", scales: "f32[256,7168]", moe_expert_num: 256, quant_mode: 2, comm_alg: fullmesh_v2}
    gives: {expand_x: "i8[32,7168]", dynamic_scales: "f32[32]", expert_token_nums: "i64[128]"}
  masked:
    doc: Padded tokens stay at home, as in vLLM Ascend.
    api: npu_moe_distribute_dispatch_v2
    like: basic
    call: {x_active_mask: "bool[2]", expert_token_nums_type: 0}
    gives: {expand_x: "bf16[8,1024]", expand_scales: "f32[8]"}
  shared-ranks:
    doc: Ranks 0 and 1 hold the shared expert.
    soc: ascend910_93
    like: basic
    call: {ep_world_size: 4, ep_rank_id: 3, shared_expert_rank_num: 2}
    gives: {expand_x: "bf16[16,1024]", expert_token_nums: "i64[2]", ep_recv_count: "i32[8]"}
  tensor-parallel:
    soc: ascend910_93
    cann: 9.1
    like: basic
    call: {moe_expert_num: 2, group_tp: tp, tp_world_size: 2}
    gives: {expand_x: "bf16[8,1024]", assist_info_for_combine: "i32[512]", ep_recv_count: "i32[4]", tp_recv_count: "i32[2]"}
  hierarchy:
    soc: ascend910_93
    like: basic
    call: &layered
      {x: "bf16[1,32]", expert_ids: "i32[1,2]", expert_scales: "f32[1,2]", ep_world_size: 16, moe_expert_num: 16, comm_alg: hierarchy, hccl_buffsize: 405}
    gives: {expand_x: "bf16[16,32]", ep_recv_count: "i32[144]", expand_scales: "f32[16]"}
  a2-hierarchy:
    soc: ascend910b
    like: basic
    call: *layered
    gives: {expand_x: "bf16[16,32]", ep_recv_count: "i32[144]", expand_scales: "f32[16]"}
  packed:
    soc: ascend910b
    like: basic
    call: {x: "i32[2,256]", scales: "f32[2]"}
    gives: {expand_x: "i32[8,256]", dynamic_scales: "f32[8]"}
