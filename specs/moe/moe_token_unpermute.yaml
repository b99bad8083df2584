opcheck: 2
name: MoeTokenUnpermute
summary: Megatron's unpermute, which sums each token's expert outputs, weighted by its probs.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_token_unpermute
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950, ascend310p]
drift:
  socs: On ascend950, aclnnMoeTokenUnpermute runs MoeFinalizeRoutingV2.
probes: {K: [1, 2, 3, 4, 6, 8, 10, 16]}
sizes: {N: tokens, H: hidden features, K: experts for a token, M: permuted rows}

dtypes:
  - {T: [float16, float32], TProbs: [float16, float32]}
  - {T: [float16, float32], TProbs: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: bfloat16, TProbs: [float16, bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}

inputs:
  permuted_tokens: {dtype: T, shape: [M, H]}
  sorted_indices:
    doc: For each of a token's choices, its row. A row past the end was dropped, and counts as zero.
    dtype: int32
    shape:
      - {when: present(probs), is: [N * K]}
      - is: [N]
    contents: {range: [0, 2147483647]}
    typical: {range: [0, sorted_indices.numel - 1], distinct: true}
  probs:
    doc: Without it, each token has one expert, of weight 1.
    dtype: TProbs
    shape: [N, K]
    optional: true
    typical: {range: [0, 1]}

attrs:
  padded_mode: {type: bool, default: false}
  restore_shape: {type: list_int, default: [], doc: It has no effect.}

outputs:
  unpermuted_tokens: {dtype: T, shape: [N, H]}

rules:
  not-padded:
    doc: Tiling never reads the flag, so the result is wrong with no message.
    require: not padded_mode
    message: padded_mode is not implemented on any chip
    hint: use MoeTokenUnpermuteWithRoutingMap, which can drop and pad
    fails: {padded_mode: true}

  at-least-one-choice:
    when: level == 'torch' or soc == 'ascend950'
    require: K > 0
    message: "probs is {probs.shape}, but a token needs at least one expert"
    says: [The topk should be greater than zero]
    fails: {api: npu_moe_token_unpermute, with: {sorted_indices: "i32[0]", probs: "f16[6,0]"}}

  documented-choices:
    socs: [ascend910b, ascend910_93, ascend310p]
    require: K <= 512
    message: "{K} experts for a token are over the limit of 512"
    says: [topK can not larger than 512]
    fails: {sorted_indices: "i32[3078]", probs: "f16[6,513]"}

  not-empty:
    doc: On ascend950 the call runs as MoeFinalizeRoutingV2.
    socs: [ascend950]
    after: [at-least-one-choice]
    require: N > 0 and H > 0
    message: "there are {N} tokens of {H} hidden features, but the result may not be empty on this chip"
    hint: skip the call when there are no tokens
    fails: {permuted_tokens: "f16[12,0]"}

  ascend310p:
    doc: The limits of the inference card.
    socs: [ascend310p]
    rules:
      hidden-aligned:
        require: H % 128 == 0
        message: "{H} hidden features are not a multiple of 128"
        says: [Hiddensize should be an integer multiple of]
        fails: {permuted_tokens: "f16[12,32]"}
      hidden-limit:
        require: H <= 10240
        message: "{H} hidden features are over the limit of 10240"
        says: [Hiddensize should not be greater than]
        fails: {permuted_tokens: "f16[12,10368]"}

apis:
  aclnnMoeTokenUnpermute:
    signature: >-
      (Tensor permutedTokens, Tensor sortedIndices, Tensor? probsOptional, bool paddedMode, int[]? restoreShapeOptional,
      Tensor! out)
  npu_moe_token_unpermute:
    signature: >-
      (Tensor permuted_tokens, Tensor sorted_indices, Tensor? probs=None, bool padded_mode=False,
      int[]? restore_shape=None) -> Tensor
    gradient: &gradient
      function: npu_moe_token_unpermute_grad_v2
      with:
        grad_unpermuted_tokens: unpermuted_tokens.grad
        permuted_tokens_size_0: permuted_tokens.shape[0]
        permuted_tokens_dtype: permuted_tokens.dtype
      gives: [permuted_tokens, probs]
  _npu_moe_token_unpermute:  # what that one calls, on any release of CANN
    signature: >-
      (Tensor permuted_tokens, Tensor sorted_indices, Tensor? probs=None, bool padded_mode=False,
      int[]? restore_shape=None) -> (Tensor unpermuted_tokens, Tensor permuted_tokens_for_backward)
    returns: [unpermuted_tokens, permuted_tokens]  # the second is None where autograd does not need it
    gradient: *gradient

reference: opcheck.reference.moe.routing:token_unpermute

examples:
  top-2:
    call: {permuted_tokens: "f16[12,128]", sorted_indices: "i32[12]", probs: "f16[6,2]"}
    gives: {unpermuted_tokens: "f16[6,128]"}
  cut-short:
    call: {permuted_tokens: "bf16[4,32]", sorted_indices: "i32[6]"}
    gives: {unpermuted_tokens: "bf16[6,32]"}
