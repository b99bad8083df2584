opcheck: 2
name: MoeTokenPermuteWithRoutingMapGrad
summary: The gradients of MoeTokenPermuteWithRoutingMap for its MoE tokens and its probs.
doc: >-
  Calls are written as aclnn takes them. The graph operator computes one of the two gradients, and aclnn adds the other:
  that of probs, or with padded_mode that of the tokens.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_token_permute_with_routing_map_grad
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
sizes: {H: hidden features, M: permuted rows}

let:
  weighted: present(permuted_probs_output_grad_optional)
  K: M // max(tokens_num, 1)  # a token's slots, in plain mode
  skips_unused: [{until: 9.0, is: false}, {is: true}]

dtypes:
  - {X: bfloat16, P: bfloat16}
  - {X: bfloat16, P: float32, since: 9.0}
  - {X: float16, P: float16}
  - {X: float32, P: float32}

inputs:
  permuted_token_output_grad:
    dtype: X
    shape: [M, H]
    says: [The dimensions of permutedTokenOutputGrad should be two]
  permuted_probs_output_grad_optional:
    dtype: P
    optional: true
    shape: [M]
    says: [The dimensions of probsOptional should be one]
  sorted_indices:
    doc: Each slot's row, or from 9.1 also -1; with padded_mode, each row's token.
    dtype: int32
    shape: [M]
    contents:
      - {when: padded_mode, range: [0, tokens_num - 1]}
      - {when: skips_unused, range: [0, M - 1], unused: -1}
      - {range: [0, M - 1]}
    typical:
      - {when: padded_mode, make: "opcheck.reference.moe.routing_map:typical_row_tokens"}
      - {range: [0, M - 1], distinct: true}
  routing_map_optional:
    doc: Which experts each token went to. It is read only for the gradient of probs, without padded_mode.
    dtype: [bool, int8]
    optional: true
    shape:
      - {when: weighted and not padded_mode, is: [tokens_num, num_experts]}
      - is: [_, _]
    typical:
      - {when: weighted and not padded_mode, range: [0, 1], per_row: "min(K, num_experts)"}
      - {range: [0, 1]}
    says: [The dimensions of routingMap should be two]

attrs:
  num_experts: {type: int}
  tokens_num: {type: int}
  padded_mode: {type: bool, default: false, doc: The forward call's drop_and_pad.}

outputs:
  tokens_grad_out: {dtype: X, shape: [tokens_num, H]}
  probs_grad_out_optional: {dtype: P, shape: [tokens_num, num_experts], when: weighted}

kernel:
  differs: aclnn hands it stand-ins for the gradient that it does not compute

rules:
  some-experts:
    require: num_experts >= 1
    message: "num_experts is {num_experts}, but must be at least 1"
    says: [numExperts should be large]
    fails: {num_experts: 0}
  some-tokens:
    require: tokens_num >= 1
    message: "tokens_num is {tokens_num}, but must be at least 1"
    says: [tokensNum should be large]
    fails: {tokens_num: 0}
  probs-need-map:
    when: weighted
    require: present(routing_map_optional)
    message: the gradient of probs needs the routing map
    says: [when routingMapOptional is nullptr]
    fails: {routing_map_optional: null}
  not-empty:
    severity: warning
    require: M > 0 and (H > 0 or not weighted)
    message: "with {M} rows of {H} hidden features aclnn returns at once, and does not even zero the gradients"
    hint: skip the call, and take zeros
    fails: {permuted_token_output_grad: "f16[12,0]"}

  plain-mode:
    doc: Without padded_mode, each token has K slots.
    when: not padded_mode and H > 0
    after: some-tokens
    rules:
      tokens-divide-rows:
        require: M == K * tokens_num
        message: "{tokens_num} tokens can't share {M} rows equally; no layer checks this, and there is no sound result"
        hint: pass the number of tokens that were permuted
        fails: {tokens_num: 5, routing_map_optional: "bool[5,4]"}
      slot-limit:
        require: K <= 512
        message: "{M} rows give each of {tokens_num} tokens {K} experts, and the limit is 512"
        says: [should not be larger than max topk, should not large than max topk]
        fails: {example: unweighted, with: {permuted_token_output_grad: "f32[3078,8]", sorted_indices: "i32[3078]"}}

  experts-divide-rows:
    when: padded_mode and weighted
    after: some-experts
    require: M % num_experts == 0
    message: "{num_experts} experts can't share {M} rows equally; no layer checks this, and there is no sound result"
    fails: {example: padded, with: {num_experts: 5}}
  capacity-fits-tokens:
    when: padded_mode and weighted
    after: [some-experts, some-tokens]
    require: M // num_experts <= tokens_num
    message: "{M} rows give each of {num_experts} experts {M // num_experts} tokens, but there are only {tokens_num}"
    fails: {example: padded, with: {tokens_num: 2}}

apis:
  aclnnMoeTokenPermuteWithRoutingMapGrad:
    signature: >-
      (Tensor permutedTokenOutputGrad, Tensor? permutedProbsOutputGradOptional, Tensor sortedIndices,
      Tensor? routingMapOptional, int numExperts, int tokensNum, bool dropAndPad, Tensor! tokensGradOut,
      Tensor!? probsGradOutOptional)
    with: {padded_mode: dropAndPad}
  npu_moe_token_permute_with_routing_map_grad:
    signature: >-
      (Tensor permuted_token_out_grad, Tensor? probs_grad, Tensor sorted_indices, Tensor routing_map, SymInt experts_num,
      SymInt tokens_num, bool drop_and_pad) -> (Tensor, Tensor)
    with:
      permuted_token_output_grad: permuted_token_out_grad
      permuted_probs_output_grad_optional: probs_grad
      routing_map_optional: routing_map
      num_experts: experts_num
      padded_mode: drop_and_pad

reference: opcheck.reference.moe.routing_map:permute_grad

examples:
  basic:
    call:
      permuted_token_output_grad: f16[12,8]
      permuted_probs_output_grad_optional: f16[12]
      sorted_indices: i32[12]
      routing_map_optional: bool[6,4]
      num_experts: 4
      tokens_num: 6
    gives: {tokens_grad_out: "f16[6,8]", probs_grad_out_optional: "f16[6,4]"}
  padded:
    like: basic
    call: {padded_mode: true}
    gives: {tokens_grad_out: "f16[6,8]", probs_grad_out_optional: "f16[6,4]"}
  unweighted:
    call: {permuted_token_output_grad: "f32[12,8]", sorted_indices: "i32[12]", num_experts: 4, tokens_num: 6}
    gives: {tokens_grad_out: "f32[6,8]", probs_grad_out_optional: null}
  qwen3-30b-a3b:
    doc: As autograd calls it.
    api: npu_moe_token_permute_with_routing_map_grad
    call:
      permuted_token_output_grad: bf16[128,2048]
      permuted_probs_output_grad_optional: f32[128]
      sorted_indices: i32[128]
      routing_map_optional: bool[16,128]
      num_experts: 128
      tokens_num: 16
      padded_mode: false
    gives: {tokens_grad_out: "bf16[16,2048]", probs_grad_out_optional: "f32[16,128]"}
