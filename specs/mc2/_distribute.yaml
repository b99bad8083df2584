# What MoeDistributeDispatchV2 and MoeDistributeCombineV2 have in common. Each binds H, and has the examples `basic`
# (2 ranks, 4 experts, ids of [2,2]), `shared-ranks`, `tensor-parallel`, `hierarchy` (16 ranks) and `a2-hierarchy`.
include: [_caveats.yaml]
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
ranks: {ep: ep_world_size, tp: tp}
sizes: {Bs: tokens, K: experts for a token, H: hidden features}

unchecked:
  - {socs: [ascend950], message: "this chip's limits are not recorded", waives: all}

let:
  dispatching: false
  a2: soc == 'ascend910b'
  tp: [{since: 9.2, is: 1}, {is: "max(tp_world_size, 1)"}]
  special_experts: zero_expert_num + copy_expert_num + const_expert_num
  all_experts: moe_expert_num + special_experts
  shared_experts: shared_expert_num if shared_expert_rank_num > 0 else 0
  on_shared_rank: ep_rank_id < shared_expert_rank_num and not present(elastic_info)
  routed_per_rank: moe_expert_num // (ep_world_size - shared_expert_rank_num)
  local_experts: 1 if on_shared_rank else routed_per_rank
  all_tokens: global_bs or Bs * ep_world_size
  most_tokens: all_tokens // ep_world_size
  # The most tokens that can come to one rank, which upstream calls A.
  capacity: >-
    most_tokens * ceil_div(ep_world_size, shared_expert_rank_num // shared_expert_num) if on_shared_rank
    else all_tokens * min(routed_per_rank, K)
  placement: >-  # for the reference
    (ep_world_size, tp, moe_expert_num, shared_experts, shared_expert_rank_num, all_experts, not (a2 and hierarchy))
  hierarchy_counts: 2 * all_tokens * K * (ep_world_size // 8)
  expert_mask: present(x_active_mask) and x_active_mask.rank == 2

  one_server: [{until: 8.5, is: false}, {is: ep_world_size <= 8}]
  hierarchy:
    - socs: [ascend910b]
      is: >-
        not one_server and (comm_alg == 'hierarchy' or comm_alg in ('', '0')
        and hccl_intra_pcie_enable == '1' and hccl_intra_roce_enable == '0')
    - {until: 8.5, is: false}
    - is: comm_alg == 'hierarchy'
  fullmesh_v2: dispatching and not a2 and comm_alg == 'fullmesh_v2'
  how: "' with hierarchy' if hierarchy else ' with fullmesh_v2' if fullmesh_v2 else ''"

  fewest_ranks: 1 if a2 else 2
  most_ranks:
    - {socs: [ascend910b], until: 8.5, is: 64 if hierarchy else 256}
    - {socs: [ascend910b], is: 64 if hierarchy else 384}
    - is: 256 if hierarchy else 768
  most_experts: [{socs: [ascend910b], until: 9.0, is: 512}, {is: 512 if hierarchy else 1024}]
  largest_batch:
    - {socs: [ascend910b], until: 8.5, is: 256}
    - {socs: [ascend910b], is: 512 if hierarchy else 256}
    - is: 256 if hierarchy or fullmesh_v2 else 512
  narrowest: 1 if a2 or hierarchy else 1024
  widest:
    - {socs: [ascend910b], until: 9.0, is: 10240 if hierarchy else 7168}
    - {socs: [ascend910b], is: 10240}
    - is: 7168 if hierarchy else 8192
  reads_tp_rank: [{since: 9.2, is: not dispatching}, {is: true}]
  most_tp: [{socs: [ascend910_93], until: 9.1, is: 1 if hierarchy else 2}, {is: 1}]

  # The bytes of HCCL's buffer that a token takes on the way out, on the way back, and the whole exchange.
  sent_bytes: ceil_div(align(2 * H, 32) + 44, 480 if fullmesh_v2 else 512) * 512
  returned_bytes: align(2 * H, 512)
  a2_token_bytes: 2 * H
  a2_hierarchy_bytes:
    - {until: 8.5, is: "moe_expert_num * most_tokens * (2 * H + 16 * align(K, 8)) + 104 * 2 ** 20"}
    - is: (moe_expert_num + ep_world_size // 4) * align(most_tokens * (2 * H + 16 * align(K, 8)), 512) + 8 * 2 ** 20
  buffer_bytes:
    - {socs: [ascend910b], is: a2_hierarchy_bytes if hierarchy else 2 * capacity * a2_token_bytes + 4 * 2 ** 20}
    - is: >-
        moe_expert_num * most_tokens * (2 * H + 3 * (K + 7) // 8 * 32 + 64) + 404 * 2 ** 20 if hierarchy
        else 2 * max(
        all_tokens * routed_per_rank * sent_bytes + most_tokens * (K + shared_experts) * returned_bytes,
        capacity * (sent_bytes + returned_bytes) if tp == 2 else 0)
  buffer_mb: ceil_div(buffer_bytes, 2 ** 20)

inputs:
  expert_ids:
    doc: Each token's top-k experts. The routed ones come first, then the zero, copy and constant experts.
    dtype: int32
    shape: [Bs, K]
    contents: [{when: not present(x_active_mask), range: [0, all_experts - 1]}]
    typical: {make: "opcheck.reference.moe.distribute:distinct_experts"}
    says: [xShape's dim0 not equal to expertIdShape's dim0, The shape dim of expertId, The dtype of expertIds must be]
  x_active_mask:
    doc: The tokens that take part, which must come first; or, with two axes, each token's experts that do.
    dtype: bool
    optional: true
    shape: {any: [[Bs], [Bs, K]]}
    typical: {make: "opcheck.reference.moe.distribute:active_mask"}
    says: [xActiveMask's dim0 not equal, xActiveMask's dim1 not equal, The input of xActiveMask dim, The shape dim of xActiveMask]
  elastic_info:
    doc: Whether the group has lost ranks, the sizes that are left, and two tables between old and new rank numbers.
    dtype: int32
    optional: true
    shape: [4 + 2 * ep_world_size]
    typical: {range: [0, 0]}
    says: [elasticInfo's dim0 not equal to]
  performance_info:
    doc: The operator adds to it the microseconds for which it waited for each rank.
    dtype: int64
    optional: true
    shape: [ep_world_size]
    typical: {range: [0, 0]}
    says: [performanceInfo's dim0 not equal to, The Size of performanceInfo should be equal]

attrs:
  group_ep: {type: string, group_of: ep, doc: The name of the expert-parallel group.}
  ep_world_size: {type: int}
  ep_rank_id: {type: int, doc: "The rank whose shapes the call has. `exec` and `gen` run all ranks, with those shapes."}
  moe_expert_num: {type: int, doc: The routed experts of all ranks together.}
  group_tp: {type: string, group_of: tp, default: ""}
  tp_world_size: {type: int, default: 0, doc: "0 and 1 both mean no tensor parallelism."}
  tp_rank_id: {type: int, default: 0}
  expert_shard_type: {type: int, default: 0, doc: 0 puts the shared experts' ranks first.}
  shared_expert_num: {type: int, default: 1, doc: "While shared_expert_rank_num is 0, 1 means none."}
  shared_expert_rank_num: {type: int, default: 0, doc: The ranks that hold a shared expert and no routed one.}
  global_bs: {type: int, default: 0, doc: "ep_world_size times the most tokens that any rank has; 0 if all have as many."}
  comm_alg:
    type: string
    default: ""
    doc: "fullmesh or hierarchy on ascend910b; fullmesh_v1, fullmesh_v2 or hierarchy on ascend910_93."
  zero_expert_num: {type: int, default: 0, doc: Experts that give zeros.}
  copy_expert_num: {type: int, default: 0, doc: Experts that give the token back.}
  const_expert_num: {type: int, default: 0, doc: Experts that mix the token with a constant vector.}
  hccl_buffsize:
    type: int
    default: null
    environment: HCCL_BUFFSIZE
    doc: The group's buffer in MB, which is 200 unless the variable or the group's own hccl_buffer_size sets it.
  hccl_intra_pcie_enable:
    type: string
    default: ""
    environment: HCCL_INTRA_PCIE_ENABLE
    doc: On ascend910b, 1 here and 0 in hccl_intra_roce_enable make an empty comm_alg mean hierarchy.
  hccl_intra_roce_enable:
    type: string
    default: ""
    environment: HCCL_INTRA_ROCE_ENABLE

rules:
  expert-parallel-group:
    doc: The ranks among which the experts are shared out.
    rules:
      ep-name-length:
        require: 1 <= utf8_len(group_ep) <= 127
        message: "group_ep has {utf8_len(group_ep)} bytes, and a group's name needs 1 to 127"
        hint: pass the name that get_hccl_comm_name gives for the group
        says: [groupEp is invalid, groupEp name too long]
        fails: {group_ep: ""}
      ep-size:
        require: fewest_ranks <= ep_world_size <= most_ranks
        message: "ep_world_size is {ep_world_size}, but must be {fewest_ranks} to {most_ranks}{how}"
        says: [epWorldSize is invalid]
        fails: {ep_world_size: 1024, moe_expert_num: 1024}
      whole-servers:
        socs: [ascend910b]
        after: ep-size
        require: one_server or ep_world_size % 8 == 0
        message: "{ep_world_size} ranks are not a whole number of servers of 8"
        says: [epWorldSize is invalid]
        fails: {ep_world_size: 12, moe_expert_num: 12}
      ep-rank:
        after: ep-size
        require: 0 <= ep_rank_id < ep_world_size
        message: "ep_rank_id is {ep_rank_id}, but the group's ranks are 0 to {ep_world_size - 1}"
        hint: pass the rank within the expert-parallel group, not the global one
        says: [epRankId is invalid, epRankId shoule be in, ep_rank_id should be in]
        fails: {ep_rank_id: 2}

  experts:
    doc: The routed experts, and those that need no computing.
    rules:
      expert-limit:
        require: 1 <= moe_expert_num <= most_experts
        message: "moe_expert_num is {moe_expert_num}, but must be 1 to {most_experts}{how}"
        says: [moeExpertNum is invalid]
        fails: {moe_expert_num: 2048}
      experts-split:
        after: [ep-size, expert-limit, shared-ranks-fewer, no-shared-ranks]
        require: moe_expert_num % (ep_world_size - shared_expert_rank_num) == 0
        message: "{moe_expert_num} experts do not split evenly among {ep_world_size - shared_expert_rank_num} ranks"
        suggest: {moe_expert_num: "align(moe_expert_num, ep_world_size - shared_expert_rank_num)"}
        says: [should be divisible by (epWorldSize - sharedExpertRankNum), moeExpertNum is invalid]
        fails: {moe_expert_num: 5}
      expert-slots:
        socs: [ascend910_93]
        after: experts-split
        require: routed_per_rank * ep_world_size <= 2048
        message: "{routed_per_rank} experts a rank times {ep_world_size} ranks make {routed_per_rank * ep_world_size}, and the limit is 2048"
        hint: give fewer ranks to the shared experts
        says: [localMoeExpertNum * epWorldSize]
        fails: {example: shared-ranks, with: {shared_expert_rank_num: 3, moe_expert_num: 513}}
      special-not-negative:
        require: min(zero_expert_num, copy_expert_num, const_expert_num) >= 0
        message: "there are {zero_expert_num} zero, {copy_expert_num} copy and {const_expert_num} constant experts, and none can be negative"
        says: [ExpertNum less than 0]
        fails: {zero_expert_num: -1}
      ids-fit-int32:
        require: all_experts < 2 ** 31
        message: "the {all_experts} experts of all kinds can't be numbered in int32"
        says: [exceed INT32_MAX, exceeds MAX_INT32, should not exceed MAX_INT32]
        fails: {zero_expert_num: 2147483647}
      top-k:
        after: [expert-limit, special-not-negative]
        require: 1 <= K <= min(16, all_experts)
        message: "each token has {K} experts, but must have 1 to {min(16, all_experts)}"
        says: [expertIdShape's dim1(k) should be in, expertIds's dim1(K) should be in, k is invalid]
        fails: {expert_ids: "i32[2,5]"}

  tokens:
    doc: How many tokens a rank may send, and how wide. Prefill with more goes through an all-to-all and MoeReRouting.
    rules:
      batch-limit:
        require: 1 <= Bs <= largest_batch
        message: "a rank has {Bs} tokens, but must have 1 to {largest_batch}{how}"
        hint: send a larger batch in several steps, or with an all-to-all as prefill does; pad an empty one and mask it with x_active_mask
        says: [xDim0(BS) is invalid, expertIds(BS), Invalid expertIds dims0(BS), batchsize is invalid, "fullmesh_v2, bs should be between"]
      hidden-range:
        require: narrowest <= H <= widest
        message: "the hidden size is {H}, but must be {narrowest} to {widest}{how}"
        says: [dims1(H) should be in, dim1(H) should be in, hiddensize is invalid]
      hidden-aligned:
        when: a2 or hierarchy
        require: H % 32 == 0
        message: "the hidden size {H} is not a multiple of 32"
        says: [dims1(H) should be ... Aligned, hiddensize is invalid]
      global-batch-enough:
        after: ep-size
        require: global_bs == 0 or global_bs >= Bs * ep_world_size
        message: "global_bs is {global_bs}, less than {ep_world_size} ranks times this rank's {Bs} tokens"
        suggest: {global_bs: Bs * ep_world_size}
        says: [globalBS is invalid, should be 0 or maxBs * epWorldSize]
        fails: {global_bs: 2}

  shared-experts:
    doc: Shared experts on ranks of their own. Each has as many ranks, and gets every token.
    after: [ep-size, no-shared-ranks]
    example: shared-ranks
    rules:
      shared-ranks-fewer:
        require: 0 <= shared_expert_rank_num < ep_world_size
        message: "shared_expert_rank_num is {shared_expert_rank_num}, but must be 0 to {ep_world_size - 1}, to leave a rank for the routed experts"
        says: [sharedExpertRankNum is invalid, sharedExpertRankNum shoule be in, shared_expert_rank_num should be in]
        fails: {shared_expert_rank_num: 4}
      shared-need-ranks:
        when: shared_expert_rank_num == 0 and (dispatching or not a2)
        require: shared_expert_num in (0, 1)
        message: "shared_expert_num is {shared_expert_num}, but no rank is set aside for shared experts"
        suggest: {shared_expert_num: 0}
        says: [Shared expert setting invalid, should be 0 when sharedExpertRankNum is 0, have obvious value situations]
        fails: {shared_expert_num: 2, shared_expert_rank_num: 0}
      shared-limit:
        socs: [ascend910_93]
        when: shared_expert_rank_num > 0
        require: 1 <= shared_expert_num <= 4
        message: "{shared_expert_rank_num} ranks are set aside for shared experts, so there must be 1 to 4 of those, not {shared_expert_num}"
        says: [sharedExpertNum is invalid, should be 0 when sharedExpertNum is 0]
        fails: {shared_expert_num: 0}
      shared-ranks-split:
        socs: [ascend910_93]
        when: shared_expert_rank_num > 0
        after: shared-limit
        require: shared_expert_rank_num % shared_expert_num == 0
        message: "{shared_expert_rank_num} ranks do not split evenly among {shared_expert_num} shared experts"
        says: [should be divisible by sharedExpertNum, Shared expert setting invalid]
        fails: {shared_expert_num: 3}
      shared-first:
        socs: [ascend910_93]
        require: expert_shard_type == 0
        message: "expert_shard_type is {expert_shard_type}, but only 0 is built"
        says: [expertShardType]
        fails: {expert_shard_type: 1}

  tp-size:
    doc: Before 9.2, ascend910b takes a 2 and ignores it.
    require: 0 <= tp_world_size <= most_tp
    message: "tp_world_size is {tp_world_size}, but must be 0 to {most_tp}{how}"
    says: [tpWorldSize is invalid, tpWorldSize >= 2 is not supported]
    fails: {tp_world_size: 4}
  tp-rank:
    socs: [ascend910_93]
    when: reads_tp_rank
    after: tp-size
    require: 0 <= tp_rank_id < tp
    message: "tp_rank_id is {tp_rank_id}, but must be below {tp}"
    says: [tpRankId is invalid, should be 0 in NoTp mode]
    fails: {with: {tp_rank_id: 1}, cann: 9.1}

  tensor-parallel:
    doc: Two ranks share each expert. Dispatch gathers their tokens, and combine sums their results.
    socs: [ascend910_93]
    until: 9.1
    when: tp_world_size == 2
    after: tp-size
    example: tensor-parallel
    rules:
      tp-name-length:
        require: 1 <= utf8_len(group_tp) <= 127
        message: "group_tp has {utf8_len(group_tp)} bytes, and a group's name needs 1 to 127"
        hint: pass the name that get_hccl_comm_name gives for the group
        says: [groupTp name too long, groupTpPtr]
        fails: {group_tp: ""}
      groups-differ:
        caveat: docs
        require: group_ep != group_tp
        message: "group_ep and group_tp are both '{group_ep}'"
        hint: make one communicator for expert parallelism and another for tensor parallelism
        fails: {group_tp: ep}
      tp-one-expert:
        after: experts-split
        require: routed_per_rank == 1
        message: "with tensor parallelism a rank holds one expert, not {routed_per_rank}"
        says: [Cannot support multi-moeExpert, should be 1 when tpWorldSize > 1]
        fails: {moe_expert_num: 4}
      tp-not-elastic:
        require: not present(elastic_info)
        message: elastic_info can't be used with tensor parallelism
        says: [Cannot support elasticInfo when tpWorldSize, not supported when tpWorldSize > 1]
        fails: {elastic_info: "i32[8]"}

  ascend910_93:
    doc: The limits of Atlas A3.
    socs: [ascend910_93]
    after: [ep-size, global-batch-enough]
    rules:
      global-batch-multiple:
        require: global_bs % ep_world_size == 0
        message: "global_bs is {global_bs}, which is not {ep_world_size} ranks times a number of tokens"
        suggest: {global_bs: "align(global_bs, ep_world_size)"}
        says: [globalBS is invalid, should be 0 or maxBs * epWorldSize]
        fails: {global_bs: 5}
      mask-needs-even-batches:
        when: present(x_active_mask)
        after: global-batch-multiple
        require: most_tokens == Bs
        message: "x_active_mask needs as many tokens on every rank, but global_bs allows {most_tokens} and this rank has {Bs}"
        hint: pad every rank to the same number of tokens and set global_bs to 0, or leave the mask out
        says: [Different bs on different rank cannot work when isActiveMask, epWorldSize when isActiveMask]
        fails: {x_active_mask: "bool[2]", global_bs: 8}
      performance-info-later:
        until: 8.5
        require: not present(performance_info)
        message: this release takes no performance_info on this chip
        says: [performanceInfo should be nullptr]
        fails: {performance_info: "i64[2]"}

  hierarchy:
    doc: With comm_alg "hierarchy" on Atlas A3, tokens cross between super-nodes once, and are passed on inside.
    socs: [ascend910_93]
    since: 9.0
    when: hierarchy
    example: hierarchy
    rules:
      whole-nodes:
        after: ep-size
        require: ep_world_size % 16 == 0
        message: "hierarchy needs whole nodes of 16 ranks, but there are {ep_world_size}"
        says: [epWorldSize should be ... Aligned]
        fails: {ep_world_size: 8}
      hierarchy-routed-only:
        require: shared_expert_rank_num == 0 and special_experts == 0
        message: "hierarchy takes only routed experts, but there are {shared_expert_rank_num} shared ranks and {special_experts} zero, copy or constant experts"
        says: [sharedExpertNum is invalid in hierarchy mode, should be 0 in hierarchy mode, Cannot support zeroComputeExpert when comm_alg is]
        fails: {zero_expert_num: 1}
      hierarchy-plain-inputs:
        require: not (present(elastic_info) or present(performance_info) or expert_mask)
        message: "hierarchy takes no {'elastic_info' if present(elastic_info) else 'performance_info' if present(performance_info) else 'x_active_mask with two axes'}"
        says: [when comm_alg is hierarchy, not supported when comm_alg = hierarchy]
        fails: {x_active_mask: "bool[1,2]"}
      hierarchy-even-batches:
        after: [global-batch-enough, global-batch-multiple]
        require: most_tokens == Bs
        message: "hierarchy needs as many tokens on every rank, but global_bs allows {most_tokens} and this rank has {Bs}"
        suggest: {global_bs: 0}
        says: [Layered cannot support variableBs]
        fails: {global_bs: 32}

  ascend910b:
    doc: The limits of Atlas A2.
    socs: [ascend910b]
    rules:
      a2-algorithm:
        when: not one_server
        require: comm_alg in ('', '0', 'fullmesh', 'hierarchy')
        message: "comm_alg is '{comm_alg}', but this chip has only fullmesh and hierarchy"
        suggest: {comm_alg: "'fullmesh'"}
        says: [commAlg is not support]
        fails: {example: a2-hierarchy, with: {comm_alg: fullmesh_v2}}
      no-shared-ranks:
        doc: The kernel ignores the number, but the outputs are sized by it.
        require: shared_expert_rank_num == 0
        message: "shared_expert_rank_num is {shared_expert_rank_num}, but this chip keeps no ranks for shared experts"
        fails: {shared_expert_rank_num: 1}
      no-constant-experts:
        require: const_expert_num == 0
        message: "const_expert_num is {const_expert_num}, but this chip has no constant experts"
        says: [constExpertNum is invalid]
        fails: {const_expert_num: 1}
      not-elastic:
        require: not present(elastic_info)
        message: this chip takes no elastic_info
        says: [current does not support elasticInfo]
        fails: {elastic_info: "i32[8]"}
      a2-hierarchy-plain:
        caveat: docs
        when: hierarchy
        require: not present(x_active_mask) and special_experts == 0
        message: "on this chip hierarchy {'ignores x_active_mask, and routes padded tokens too' if present(x_active_mask) else 'takes no zero or copy experts'}"
        fails: {example: a2-hierarchy, with: {x_active_mask: "bool[1]"}}

  hccl-buffer:
    doc: >-
      Tokens travel through HCCL's buffer, which must hold the most that can arrive. ascend910_93 refuses a smaller one;
      ascend910b at most logs a warning, and overruns it when enough tokens come.
    socs: [ascend910b, ascend910_93]
    after: [expert-parallel-group, experts, tokens, shared-experts, tp-size]
    rules:
      buffer-size:
        when: present(hccl_buffsize)
        require: hccl_buffsize >= buffer_mb
        message: "HCCL_BUFFSIZE is {hccl_buffsize} MB, but up to {most_tokens} tokens a rank need at least {buffer_mb}"
        hint: raise HCCL_BUFFSIZE to that on every rank, or send fewer tokens at once
        suggest: {hccl_buffsize: buffer_mb}
        says: [HCCL_BUFFSIZE_EP is too SMALL, HCCL_BUFFSIZE is too SMALL]
        fails: {hccl_buffsize: 0}
      default-buffer-size:
        severity: warning
        when: not present(hccl_buffsize)
        require: buffer_mb <= 200
        message: "up to {most_tokens} tokens a rank need an HCCL_BUFFSIZE of at least {buffer_mb} MB, and it is 200 unless set"
        suggest: {hccl_buffsize: buffer_mb}
        fails: {example: hierarchy, with: {hccl_buffsize: null}}
