opcheck: 2
name: MoeTokenUnpermuteGrad
summary: The gradients of Megatron's MoE unpermute, for the experts' rows and for probs.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_token_unpermute_grad
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
drift:
  socs: On ascend950, aclnnMoeTokenUnpermuteGrad runs MoeFinalizeRoutingV2Grad.
sizes: {N: tokens, H: hidden features, K: experts for a token, M: permuted rows}

let:
  slots: sorted_indices.numel
  # InferShape gives a row for each index. The functions' callers give one for each row of permuted_tokens.
  rows: >-
    slots if level == 'kernel' else M if present(permuted_tokens)
    else permuted_tokens_size_0 if present(permuted_tokens_size_0) else slots
  kept: [{until: 9.0, is: "min(M, rows)"}, {is: slots}]  # the kernel drops an index of this or more
  needs_rows: [{until: 9.0, is: true}, {is: soc == 'ascend950'}]

dtypes:
  - {T: [bfloat16, float16, float32], TProbs: [bfloat16, float16, float32]}

inputs:
  permuted_tokens:
    doc: The forward call's rows. Their values count only with probs.
    dtype: T
    optional: true
    shape: [M, H]
    says: [The dim number of permuted_tokens must be 2, permuted_tokens should be 2D]
  unpermuted_tokens_grad:
    dtype: T
    shape: [N, H]
    says: [The dim number of input must be 2, grad_unpermuted_tokens should be 2D]
  sorted_indices:
    doc: For each of a token's choices, its row. A row past the end was cut off.
    dtype: int32
    shape:
      - {when: present(probs), is: [N * K]}
      - is: [N]
    contents: {range: [0, 2147483647]}
    typical: {range: [0, slots - 1], distinct: true}
    says: [sorted_indices should be 1D]
  probs:
    doc: Without it, each token has one expert, of weight 1.
    dtype: TProbs
    optional: true
    shape: [N, K]
    typical: {range: [0, 1]}
    says: [The dims of input probs should be 2 dimensional]

attrs:
  padded_mode: {type: bool, default: false}
  restore_shape: {type: list_int, default: [1, 1], doc: It has no effect.}

outputs:
  permuted_tokens_grad: {dtype: T, shape: [rows, H], doc: A row that no index names is not written.}
  probs_grad: {dtype: TProbs, shape: [N, K], when: present(probs)}

rules:
  not-padded:
    doc: On Atlas A2 and A3 tiling reads the flag and drops it, so the result is wrong with no message.
    require: not padded_mode
    message: padded_mode is not implemented on any chip
    hint: use MoeTokenUnpermuteWithRoutingMapGrad, which can drop and pad
    fails: {padded_mode: true}
  rows-needed:
    when: present(probs) or needs_rows
    require: present(permuted_tokens)
    message: >-
      permuted_tokens is missing, {'and the gradient of probs is made from it' if present(probs)
      else 'which only Atlas A2 and A3 allow, from CANN 9.1'}
    hint: pass the rows that the forward call took
    fails: {permuted_tokens: null}
  not-empty:
    require: min(N, H, slots, kept) > 0
    message: "there are {N} tokens of {H} hidden features, {slots} indices and {rows} rows, and none may be 0"
    hint: skip the call when there are no tokens
    says: [input shape has 0]
    fails: {permuted_tokens: "f16[12,0]", unpermuted_tokens_grad: "f16[6,0]"}
  choice-limit:
    socs: [ascend910b, ascend910_93]
    require: K <= 512
    message: "{K} experts for a token are over the limit of 512"
    says: [topK only support no greater than 512]
    fails: {permuted_tokens: "f16[3078,32]", sorted_indices: "i32[3078]", probs: "f16[6,513]"}
  no-rows-cut-off:
    doc: >-
      From 9.1 the kernel takes the number of rows from sorted_indices. After a permute with num_out_tokens, Atlas A2
      and A3 then read and write past the last row, and ascend950 refuses the call.
    since: 9.1
    require: (M if present(probs) else rows) >= slots
    message: "there are {M if present(probs) else rows} permuted rows, but this release reads and writes one for each of the {slots} indices"
    hint: keep every row, by permuting without num_out_tokens
    says: [expanded_x dim0 must be equal to]
    fails: {permuted_tokens: "f16[8,32]"}
  no-spare-rows:
    socs: [ascend950]
    require: (M if present(probs) else rows) <= slots
    message: "there are {M if present(probs) else rows} permuted rows for {slots} indices, and this chip takes no more rows than indices"
    fails: {permuted_tokens: "f16[13,32]"}

  torch:
    doc: torch_npu sizes the result by what it is told of the rows, and nothing compares that with the other inputs.
    when: level == 'torch'
    example: qwen3-30b-a3b
    rules:
      row-count:
        require: permuted_tokens_size_0 == M
        message: "permuted_tokens_size_0 is {permuted_tokens_size_0}, but permuted_tokens has {M} rows"
        hint: pass the number of rows that were unpermuted
        fails: {permuted_tokens_size_0: 16}
      row-dtype:
        require: permuted_tokens_dtype == T
        message: "permuted_tokens_dtype is {permuted_tokens_dtype}, but the gradient is {T}"
        hint: cast the gradient to the dtype of the rows
        fails: {permuted_tokens_dtype: float32}

apis:
  aclnnMoeTokenUnpermuteGrad:
    signature: >-
      (Tensor? permuteTokensOptional, Tensor unpermutedTokensGrad, Tensor sortedIndices, Tensor? probsOptional,
      bool paddedMode, int[]? restoreShapeOptional, Tensor! permutedTokensGradOut, Tensor! probsGradOut)
    with: {permuted_tokens: permuteTokensOptional}
    outputs:
      probs_grad: {dtype: T}
  npu_moe_token_unpermute_grad:
    signature: >-
      (Tensor permuted_tokens, Tensor grad_unpermuted_tokens, Tensor sorted_indices, Tensor? probs=None,
      bool padded_mode=False, int[]? restore_shape=None) -> (Tensor, Tensor)
    with: {unpermuted_tokens_grad: grad_unpermuted_tokens}
    outputs:
      probs_grad: {dtype: T, shape: []}
  npu_moe_token_unpermute_grad_v2:
    like: npu_moe_token_unpermute_grad
    signature: >-
      (Tensor grad_unpermuted_tokens, Tensor sorted_indices, int permuted_tokens_size_0, ScalarType permuted_tokens_dtype,
      Tensor? probs=None, bool padded_mode=False, int[]? restore_shape=None, Tensor? permuted_tokens=None)
      -> (Tensor, Tensor)
    ignores: [permuted_tokens_size_0, permuted_tokens_dtype]

reference: opcheck.reference.moe.routing:token_unpermute_grad

examples:
  top-2:
    call: {permuted_tokens: "f16[12,32]", unpermuted_tokens_grad: "f16[6,32]", sorted_indices: "i32[12]", probs: "f16[6,2]"}
    gives: {permuted_tokens_grad: "f16[12,32]", probs_grad: "f16[6,2]"}
  unweighted:
    soc: ascend910b
    call: {unpermuted_tokens_grad: "f32[6,32]", sorted_indices: "i32[6]"}
    gives: {permuted_tokens_grad: "f32[6,32]", probs_grad: null}
  cut-short:
    api: npu_moe_token_unpermute_grad
    cann: 9.0
    like: top-2
    call: {permuted_tokens: "f16[7,32]"}
    gives: {permuted_tokens_grad: "f16[7,32]", probs_grad: "f16[6,2]"}
  qwen3-30b-a3b:
    doc: As autograd calls it.
    api: npu_moe_token_unpermute_grad_v2
    call:
      {permuted_tokens: "bf16[128,2048]", unpermuted_tokens_grad: "bf16[16,2048]", sorted_indices: "i32[128]",
       probs: "f32[16,8]", permuted_tokens_size_0: 128, permuted_tokens_dtype: bfloat16}
    gives: {permuted_tokens_grad: "bf16[128,2048]", probs_grad: "f32[16,8]"}
