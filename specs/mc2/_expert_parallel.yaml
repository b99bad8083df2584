# What the two halves of an expert-parallel layer have in common. Each binds E_ep, H and M_tp; defines E, bias_width
# and bias_fixed (whether there is a right shape for bias); and has a first example with a weight of [2,2,2].
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 (3311e26e5) and master (577814407), mc2/
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910_93]
ranks: {ep: ep_world_size, tp: tp_world_size}
sizes: {E_ep: local experts, H: hidden features, M_tp: inner features}

let:
  empty_x: any(surely(size == 0) for size in x.shape)
  empty_weight: present(weight) and any(surely(size == 0) for size in weight.shape)
  empty: empty_x or empty_weight
  no_experts: surely(x.shape[0] == 0) or (empty_weight and surely(weight.shape[0] == 0))
  weight_inner: weight.shape[2 if transpose_weight else 1]
  weight_outer: weight.shape[1 if transpose_weight else 2]

dtypes:
  - {T: float16, TBias: float16}
  - {T: bfloat16, TBias: float32}
drift: {dtypes: "The def file also lists a bfloat16 bias, which InferDataType and aclnn refuse."}

inputs:
  x: {dtype: T, says: [Dim of input x and weight, support dtype is fp16 bf16, The last dim of x]}
  weight: {dtype: T, says: [x and weight dtype not same, multi epSize should equal, first dim of x must equal], typical: {spread: 0.1}}
  bias:
    dtype: TBias
    optional: true
    shape:
      - {when: not bias_fixed, any: [[_, _], [_, 1, _]]}
      - any: [[E_ep, bias_width], [E_ep, 1, bias_width]]
    typical: {spread: 1}
    says: [bias support dtype is fp16 fp32, bias must be fp16, bias must be fp32, Dim of input bias, first dim of bias, last dim of bias]

attrs:
  group_ep: {type: string, group_of: ep, doc: The name of the expert-parallel group.}
  group_tp: {type: string, group_of: tp, doc: The name of the tensor-parallel group.}
  ep_world_size: {type: int, choices: [2, 4, 8, 16, 32], says: [rank size error]}
  tp_world_size: {type: int, choices: [2, 4, 8, 16, 32]}
  transpose_weight: {type: bool, default: false, doc: Whether weight has its last two sizes swapped.}

rules:
  ep-name-length:
    require: 1 <= utf8_len(group_ep) <= 127
    message: "group_ep has {utf8_len(group_ep)} bytes, and a group's name needs 1 to 127"
    hint: pass the name that HcclGetCommName gives for the group
    says: [groupEp is nullptr or empty, groupEp name exceeds]
    fails: {group_ep: ""}
  tp-name-length:
    require: 1 <= utf8_len(group_tp) <= 127
    message: "group_tp has {utf8_len(group_tp)} bytes, and a group's name needs 1 to 127"
    hint: pass the name that HcclGetCommName gives for the group
    says: [groupTp is nullptr or empty, groupTp name exceeds]
    fails: {group_tp: ""}
  groups-differ:
    require: group_ep != group_tp
    message: "group_ep and group_tp are both '{group_ep}'"
    hint: make one communicator for expert parallelism and another for tensor parallelism
    says: [can't be consistent]
    fails: {group_tp: ep}

  not-empty:
    require: not empty
    message: "no size may be 0, but {'x' if empty_x else 'weight'} is {x.shape if empty_x else weight.shape}"
    hint: give every expert at least one token, and every matrix a row and a column
    says: [second dim of x should not <, = 0 is unsupported]
    fails: {weight: "f16[2,2,0]"}

  limits:
    doc: Limits on the experts and the matrices. Nothing has to be aligned.
    after: not-empty
    rules:
      expert-limit:
        require: E <= 512
        message: "{ep_world_size} ranks with {E_ep} experts each make {E}, and the limit is 512"
        says: [Value E should in]
      local-expert-limit:
        after: expert-limit
        require: E_ep <= 32
        message: "each rank has {E_ep} experts, and the limit is 32"
        says: [Expected E/ep in range]
      hidden-limit:
        require: H <= 65535
        message: "the whole hidden size is {H}, and the limit is 65535"
        says: [Value H should in]
      inner-limit:
        require: M_tp <= 65535
        message: "each rank's share of the inner size is {M_tp}, and the limit is 65535"
        says: [Value M / Tp should in, Value M / tp should in]

  unknown-sizes:
    doc: InferShape never works out a -1 from another argument, so two tied sizes are both known or both -1.
    after: not-empty
    rules:
      known-rank:
        require: known(x.rank) and known(weight.rank) and (not present(bias) or known(bias.rank))
        message: InferShape reads an unknown rank as one axis, and refuses it
        hint: write each unknown size as -1
        fails: {x: "f16[-2]"}
      experts-known-alike:
        after: known-rank
        require: known(x.shape[0]) == known(weight.shape[0])
        message: "x's first size is {x.shape[0]} and weight's is {weight.shape[0]}: both must be known, or both -1"
        hint: give both first sizes, or write both as -1
        says: ["when w[0] or x[0] = -1"]
        fails: {weight: "f16[-1,2,2]"}
      inner-known-alike:
        after: known-rank
        require: known(x.shape[2]) == known(weight_inner)
        message: "x's last size is {x.shape[2]} and weight's is {weight_inner}: both must be known, or both -1"
        hint: give the size that x and weight share in both, or write it as -1 in both
        says: ["w[1] or x[2] = -1"]
        fails: {weight: "f16[2,-1,2]"}
      bias-experts-known-alike:
        after: [known-rank, experts-known-alike]
        require: known(bias.shape[0]) == known(weight.shape[0])
        message: "bias's first size is {bias.shape[0]} and weight's is {weight.shape[0]}: both must be known, or both -1"
        hint: give both first sizes, or write both as -1
        fails: {bias: "f16[-1,2]"}
      bias-width-known-alike:
        after: known-rank
        require: known(bias.shape[-1]) == known(weight_outer)
        message: "bias's last size is {bias.shape[-1]} and weight's is {weight_outer}: both must be known, or both -1"
        hint: give the width that bias and weight share in both, or write it as -1 in both
        fails: {bias: "f16[2,-1]"}
      bias-middle-known:
        after: known-rank
        when: bias.rank == 3
        require: known(bias.shape[1])
        message: bias's middle size must be 1, and can't be left unknown
        hint: write it as 1, or leave that axis out
        says: [second dim of bias must be 1]
        fails: {bias: "f16[2,-1,2]"}
