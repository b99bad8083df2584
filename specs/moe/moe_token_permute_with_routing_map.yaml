opcheck: 2
name: MoeTokenPermuteWithRoutingMap
summary: Copies each token once for each of its experts, grouped by expert.
doc: Calls are written as aclnn takes them. It transposes routing_map and probs, so the graph operator sees [E, T].
include: [_routing_map.yaml]

let:
  owners: max(E if drop_and_pad else T, 1)
  M: num_out_tokens // owners * owners
  transposed: >-
    surely(routing_map.rank == tokens.rank == 2 and routing_map.shape[0] != tokens.shape[0] == routing_map.shape[1])

inputs:
  tokens: {dtype: X, shape: [T, H], says: [should be same with routingmap's tokennum]}
  routing_map:
    optional: false
    shape:
      - {when: present(tokens) and present(routing_map) and transposed, is: [E, T]}
      - is: [T, E]
    contents: [{range: [0, 1]}]
    typical: [{range: [0, 1], per_row: "min(K, E)"}]
    says: [dimensions of routingMap should be two]
  probs:
    shape:
      - {when: present(tokens) and present(routing_map) and transposed, any: [[E, T], [T, E]]}
      - is: [T, E]
    says: [should be same with routingMap's dim]

attrs:
  num_out_tokens: {type: int, doc: "Rounded down to a multiple of T, or of E with drop_and_pad."}
  drop_and_pad: {}

outputs:
  permute_tokens: {dtype: X, shape: [M, H], standard: exact}
  permute_probs: {dtype: P, shape: [M], when: present(probs)}
  sorted_indices: {dtype: int32, shape: [M], doc: "Each slot's row, or -1; with drop_and_pad, each row's token."}

rules:
  map-has-a-row-for-each-token:
    require: not transposed
    message: "routing_map is {routing_map.shape}, but needs a row for each of the {T} tokens"
    hint: pass routing_map and probs as [tokens, experts]; aclnn transposes them itself
    fails: {routing_map: "bool[4,6]"}
  out-tokens-not-negative:
    require: num_out_tokens >= 0
    message: "num_out_tokens is {num_out_tokens}, and can't be negative"
    fails: {num_out_tokens: -1}
  out-tokens-fit-map:
    require: num_out_tokens <= T * E
    message: "num_out_tokens is {num_out_tokens}, but {T} tokens and {E} experts make only {T * E} pairs"
    suggest: {num_out_tokens: T * E}
    says: [numOutTokens should not be greater than]
    fails: {num_out_tokens: 25}
  map-size-limit:
    require: T < 16777215 and E < 16777215
    message: "routing_map has {T} tokens and {E} experts, and each must be under 16777215"
    says: [tokenNum should be less than]
    fails: {routing_map: "bool[6,16777215]"}
  no-rows:
    severity: warning
    after: map-size-limit
    require: M > 0 or T * E == 0
    message: "num_out_tokens={num_out_tokens} rounds down to no rows; what the chip does then is not settled"
    fails: {num_out_tokens: 5}
  plain-mode:
    doc: Without drop_and_pad, each token has K slots.
    when: not drop_and_pad
    after: [out-tokens-fit-map, map-size-limit]
    rules:
      slot-limit:
        require: K <= 512
        message: "{num_out_tokens} rows give each of {T} tokens {K} experts, and the limit is 512"
        suggest: {num_out_tokens: 512 * T}
        says: [should not be larger than max topK, should not large than max topK]
        fails: {routing_map: "bool[6,513]", num_out_tokens: 3078}
      row-limit:
        require: M < 16777215
        message: "there would be {M} permuted rows, and there must be fewer than 16777215"
        says: [elements num of indices]
        fails: {tokens: "f16[8388608,8]", routing_map: "bool[8388608,4]", num_out_tokens: 16777216}

apis:
  aclnnMoeTokenPermuteWithRoutingMap:
    signature: >-
      (Tensor tokens, Tensor routingMap, Tensor? probsOptional, int numOutTokens, bool dropAndPad,
      Tensor! permuteTokensOut, Tensor!? permuteProbsOutOptional, Tensor! sortedIndicesOut)
  npu_moe_token_permute_with_routing_map:
    signature: >-
      (Tensor tokens, Tensor routing_map, *, Tensor? probs=None, int? num_out_tokens=None, bool drop_and_pad=False)
      -> (Tensor, Tensor, Tensor)
    with: {num_out_tokens: "tokens.shape[0]"}  # for None
    gradient:
      function: npu_moe_token_permute_with_routing_map_grad
      with:
        permuted_token_out_grad: permute_tokens.grad
        probs_grad: permute_probs.grad
        experts_num: routing_map.shape[1]
        tokens_num: tokens.shape[0]
      gives: [tokens, probs]

kernel:
  differs: aclnn transposes routing_map and probs for it

reference: {function: "opcheck.reference.moe.routing_map:permute", widen: false}

examples:
  basic:
    call: {tokens: "f16[6,8]", routing_map: "bool[6,4]", num_out_tokens: 12}
    gives: {permute_tokens: "f16[12,8]", permute_probs: null, sorted_indices: "int32[12]"}
  padded:
    call: {tokens: "bf16[6,8]", routing_map: "int8[6,4]", probs: "f32[6,4]", num_out_tokens: 18, drop_and_pad: true}
    gives: {permute_tokens: "bf16[16,8]", permute_probs: "f32[16]"}
