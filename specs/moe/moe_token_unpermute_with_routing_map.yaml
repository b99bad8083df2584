opcheck: 2
name: MoeTokenUnpermuteWithRoutingMap
summary: Sums the experts' rows back into tokens, weighted by probs if given.
include: [_unpermute_with_routing_map.yaml]
sizes: {probs_rows: tokens}

let:
  T: probs_rows if present(probs) else restore_shape[0]

inputs:
  permuted_tokens: {dtype: X, shape: [M, H], says: [dimension of permuteTokens should be two]}
  sorted_indices:
    doc: Each slot's row, or -1; with drop_and_pad, each row's token.
    dtype: int32
    shape: [M]
    contents:
      - {when: drop_and_pad, range: [0, T - 1]}
      - {range: [0, M - 1], unused: -1}
    typical:
      - {when: not drop_and_pad, range: [0, M - 1], distinct: true}
  routing_map:
    shape: [{when: present(probs), is: [probs_rows, E]}]
  probs: {shape: [probs_rows, E], says: [probs's shape is not 2D]}

outputs:
  unpermuted_tokens: {dtype: X, shape: [T, H]}
  out_index: {dtype: int32, shape: [M], doc: The chip writes it only with drop_and_pad.}
  permute_token_id: {dtype: int32, shape: [M], doc: The chip writes it only with drop_and_pad.}
  permute_probs: {dtype: P, shape: [M], when: present(probs)}

rules:
  token-count-given:
    require: present(probs) or len(restore_shape) > 0
    message: neither probs nor restore_shape says how many tokens there are
    hint: pass restore_shape=[tokens, hidden size]
    says: [should not be nullptr at the same time]
    fails: {probs: null}
  restore-shape-pair:
    when: len(restore_shape) > 0 or level == 'torch'  # torch_npu always sizes the result by it
    after: token-count-given
    require: len(restore_shape) == 2 and (present(probs) or restore_shape[0] >= 0)
    message: "restore_shape is {restore_shape}, and must be two sizes: tokens and hidden size"
    hint: pass restore_shape=[tokens, hidden size]
    says: [Cannot get num_tokens]
    fails: {probs: null, restore_shape: [6]}
  restore-shape-agrees:
    doc: aclnn ignores the numbers that it has from elsewhere, but torch_npu sizes the output by them.
    when: len(restore_shape) == 2
    after: restore-shape-pair
    require: restore_shape[0] == T and restore_shape[1] == H
    message: "restore_shape is {restore_shape}, but the result has {T} tokens of size {H}"
    suggest: {restore_shape: "[T, H]"}
    fails: {restore_shape: [6, 9]}
  slot-limit:
    when: not drop_and_pad
    require: K <= 512
    message: "{M} rows give each of {T} tokens {K} experts, and the limit is 512"
    says: [topK can not larger than 512]
    fails: {permuted_tokens: "f16[513,8]", sorted_indices: "int32[513]", probs: null, restore_shape: [1, 8]}
  slots-fit-experts:
    severity: warning
    when: not drop_and_pad and present(probs)
    require: K <= E
    message: "each token has {K} slots for only {E} experts; upstream plans to refuse this"
    says: [may cause unexpected behavior]
    fails: {permuted_tokens: "f16[30,8]", sorted_indices: "int32[30]"}
  capacity-fits-tokens:
    severity: warning
    when: drop_and_pad and present(probs)
    require: C <= T
    message: "each expert has {C} rows for only {T} tokens; upstream plans to refuse this"
    fails: {permuted_tokens: "f16[28,8]", sorted_indices: "int32[28]", drop_and_pad: true}
  tokens-divide-rows:
    after: restore-shape-pair
    fails: {permuted_tokens: "f16[13,8]", sorted_indices: "int32[13]"}
  experts-divide-rows:
    fails: {permuted_tokens: "f16[13,8]", sorted_indices: "int32[13]", drop_and_pad: true}

apis:
  aclnnMoeTokenUnpermuteWithRoutingMap:
    signature: >-
      (Tensor permutedTokens, Tensor sortedIndices, Tensor? routingMapOptional, Tensor? probsOptional, bool paddedMode,
      int[]? restoreShapeOptional, Tensor! unpermutedTokens, Tensor! outIndex, Tensor! permuteTokenId,
      Tensor!? permuteProbs)
    with: {drop_and_pad: paddedMode}
  npu_moe_token_unpermute_with_routing_map:
    signature: >-
      (Tensor permuted_tokens, Tensor sorted_indices, int[] restore_shape, *, Tensor? probs=None,
      Tensor? routing_map=None, bool drop_and_pad=False) -> Tensor
    returns: [unpermuted_tokens]
    gradient: &gradient
      function: npu_moe_token_unpermute_with_routing_map_grad
      with:
        unpermuted_tokens_grad: unpermuted_tokens.grad
        out_index: [{when: drop_and_pad, is: out_index}, {is: sorted_indices}]
        permuted_token_id: [{when: drop_and_pad, is: permute_token_id}, {is: sorted_indices}]
      gives: [permuted_tokens, probs]
  _npu_moe_token_unpermute_with_routing_map:  # what that one calls; autograd keeps the other results
    signature: >-
      (Tensor permuted_tokens, Tensor sorted_indices, int[] restore_shape, *, Tensor? probs=None,
      Tensor? routing_map=None, bool drop_and_pad=False) -> (Tensor, Tensor, Tensor, Tensor)
    gradient: *gradient

kernel: # with drop_and_pad it computes permute_probs alone; Mul, Sort and IndexAdd do the rest
  unwritten: {unpermuted_tokens: drop_and_pad, out_index: true, permute_token_id: true}

reference: opcheck.reference.moe.routing_map:unpermute

examples:
  basic:
    call: {permuted_tokens: "f16[12,8]", sorted_indices: "int32[12]", routing_map: "bool[6,4]", probs: "f16[6,4]"}
    gives: {unpermuted_tokens: "f16[6,8]", permute_probs: "f16[12]"}
  padded:
    like: basic
    call: {permuted_tokens: "bf16[12,8]", probs: "f32[6,4]", drop_and_pad: true}
    gives: {unpermuted_tokens: "bf16[6,8]", out_index: "int32[12]", permute_probs: "f32[12]"}
  unweighted:
    call: {permuted_tokens: "f32[12,8]", sorted_indices: "int32[12]", restore_shape: [6, 8]}
    gives: {unpermuted_tokens: "f32[6,8]", permute_probs: null}
