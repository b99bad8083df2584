opcheck: 2
name: MoeReRouting
summary: Reorders the tokens that an all-to-all brought, from by sender to by MoE expert; for expert-parallel prefill.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_re_routing
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_caveats.yaml]
sizes: {A: tokens, H: hidden features, N: ranks, E: local experts}

let:
  float8: T in (float8_e4m3fn, float8_e5m2)

dtypes:
  - {T: [float16, bfloat16, int8], TCount: [int32, int64], TScale: float32}
  - {T: [float8_e4m3fn, float8_e5m2], TCount: [int32, int64], TScale: float8_e8m0, socs: [ascend950], until: 8.5}
  - {T: [float8_e4m3fn, float8_e5m2], TCount: [int32, int64], TScale: [float32, float8_e8m0], socs: [ascend950], since: 9.0}
  - {T: hifloat8, TCount: [int32, int64], TScale: float32, socs: [ascend950], since: 9.1}
  - {T: [float4_e2m1, float4_e1m2], TCount: [int32, int64], TScale: [float32, float8_e8m0], socs: [ascend950], since: 9.1}
  - {T: [float8_e4m3fn, float8_e5m2], TCount: [int32, int64], TScale: uint8, socs: [ascend950], when: level == 'torch'}
drift: {dtypes: torch_npu also takes float8_e8m0 scales as uint8.}

inputs:
  tokens:
    doc: Ordered by the rank that sent them, and then by expert.
    dtype: T
    shape: [A, H]
    says: [Failed to find tilingkey, "Shape must be (A, H)", tokens dim should larger than]
  expert_token_num_per_rank:
    doc: How many tokens each rank sent to each of this rank's experts. They add up to the tokens.
    dtype: TCount
    shape: [N, E]
    contents: {range: [0, A], total: A}
    says: [expert_token_num_per_rank_dim, expert_token_num_per_rank dim should larger than]
  per_token_scales:
    doc: They move with their tokens. Only ascend950 moves more than one for a token.
    dtype: TScale
    optional: true
    shape:
      - {socs: [ascend950], since: 9.1, when: float8, any: [[A], [A, _], [A, _, 2]]}
      - {socs: [ascend950], any: [[A], [A, _]]}
      - any: [[A], [A, 1]]
    typical: [{when: TScale == uint8, range: [117, 124]}, {range: [0.001, 0.1]}]  # as bytes, the same powers of two
    says: [scale tokenSum, 3D scale shape, per_token_scales shape only supports]

attrs:
  expert_token_num_type:
    type: int
    default: 1
    choices: [1]
    words: {cumsum: 0, count: 1}
    says: [expertTokenNumType should == 1]
  idx_type:
    type: int
    default: 0
    choices: [0, {is: 1, socs: [ascend950]}]
    words: {gather: 0, scatter: 1}
    says: [idxType should]

outputs:
  permute_tokens: {dtype: T, shape: [A, H], doc: "Ordered by expert, and then by the rank that sent them."}
  permute_per_token_scales:
    doc: Without per_token_scales it is not written.
    dtype: TScale if present(per_token_scales) else float32
    shape:
      - {when: present(per_token_scales), is: per_token_scales.shape}
      - is: [A]
  permute_token_idx:
    doc: Each new row's old row; with idx_type 1, each old row's new one.
    dtype: int32
    shape: [A]
    invented: range(A)
  expert_token_num: {dtype: TCount, shape: [E], invented: "even_split(A, E)"}

rules:
  some-ranks:
    require: N > 0
    message: expert_token_num_per_rank has no row, but needs one for each rank
    says: [rankNums ... should be greater than 0]
    fails: {expert_token_num_per_rank: "i64[0,3]"}

  membase:
    doc: The limits of Atlas A2 and A3.
    socs: [ascend910b, ascend910_93]
    rules:
      hidden-limit:
        require: H <= 16384
        message: "a token has {H} elements, and the limit is 16384"
        says: [tokenSize should <= 16384]
        fails: {tokens: "bf16[10,16385]"}
      documented-sizes:
        caveat: docs
        after: hidden-limit
        require: 0 < H < 16384
        message: "a token has {H} elements, but should have 1 to 16383"
        fails: {tokens: "bf16[10,16384]"}
      some-experts:
        require: E > 0 or A == 0
        message: "expert_token_num_per_rank has no column, so no expert takes the {A} tokens"
        fails: {expert_token_num_per_rank: "i64[2,0]"}

  ascend950:
    doc: The limits of ascend950, which also moves 8- and 4-bit floats with their scales.
    socs: [ascend950]
    rules:
      not-empty:
        require: H > 0 and E > 0
        message: "a token has {H} elements and there are {E} experts, but neither may be 0"
        says: [tokenSize ... should be greater than 0, expertNum ... should be greater than 0]
        fails: {tokens: "bf16[10,0]"}
      scales-needed:
        when: float8 or bits(T) == 4
        require: present(per_token_scales)
        message: "tokens of {T} need per_token_scales"
        says: [scale should be float8_e8m0, scale dtype should be FLOAT8_E8M0]
        fails: {example: mx, with: {per_token_scales: null}}

apis:
  aclnnMoeReRouting:
    signature: >-
      (Tensor tokens, Tensor expertTokenNumPerRank, Tensor? perTokenScalesOptional, int expertTokenNumType, int idxType,
      Tensor! permuteTokensOut, Tensor! permutePerTokenScalesOut, Tensor! permuteTokenIdxOut, Tensor! expertTokenNumOut)
  npu_moe_re_routing:
    signature: >-
      (Tensor tokens, Tensor expert_token_num_per_rank, *, Tensor? per_token_scales=None, int expert_token_num_type=1,
      int idx_type=0, int? tokens_dtype=None) -> (Tensor, Tensor, Tensor, Tensor)
    choices: {tokens_dtype: [290, 296, 297]}

reference: {function: "opcheck.reference.moe.regrouping:re_routing", widen: false}

examples:
  basic:
    call: {tokens: "bf16[10,32]", expert_token_num_per_rank: "i64[2,3]"}
    gives: {permute_tokens: "bf16[10,32]", permute_token_idx: "i32[10]", expert_token_num: "i64[3]"}
  deepseek-v3:
    doc: W8A8 prefill on 16 ranks.
    api: npu_moe_re_routing
    call: {tokens: "i8[64,7168]", expert_token_num_per_rank: "i64[16,16]", per_token_scales: "f32[64]"}
    gives: {permute_tokens: "i8[64,7168]", permute_per_token_scales: "f32[64]", expert_token_num: "i64[16]"}
  mx:
    soc: ascend950
    call: {tokens: "float8_e4m3fn[10,128]", expert_token_num_per_rank: "i32[2,3]", per_token_scales: "float8_e8m0[10,2,2]", idx_type: 1}
    gives: {permute_per_token_scales: "float8_e8m0[10,2,2]", expert_token_num: "i32[3]"}
