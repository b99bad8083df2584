opcheck: 2
name: MoeTokenPermuteGrad
summary: The gradient of Megatron's MoE permute, which sums the gradients of each token's copies.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_token_permute_grad
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
drift: {socs: "On ascend950, aclnnMoeTokenPermuteGrad runs MoeInitRoutingV2Grad."}
include: [_caveats.yaml]
sizes: {M: permuted rows, H: hidden features, slots: choices of an expert}

let:
  N: slots // num_topk

dtypes:
  - {T: [bfloat16, float16, float32]}

inputs:
  permuted_output_grad:
    dtype: T
    shape: [M, H]
    says: [The dims of input grad_permuted_tokens should be]
  sorted_indices:
    doc: For each of a token's choices, its row. A row past the end was cut off, and counts as zero.
    dtype: int32
    shape: [slots]
    contents: {range: [0, 2147483647]}
    typical: {range: [0, slots - 1], distinct: true}
    says: [The dims of input sorted_indices should be]

attrs:
  num_topk: {type: int, doc: The experts for a token.}
  padded_mode: {type: bool, default: false}

outputs:
  input_grad: {dtype: T, shape: [N, H]}

kernel:
  waives: [graph-keeps-all-rows]

rules:
  not-padded:
    doc: On Atlas A2 and A3 tiling never reads the flag, so the result is wrong with no message.
    require: not padded_mode
    message: padded_mode is not implemented on any chip
    hint: use MoeTokenPermuteWithRoutingMapGrad, which can drop and pad
    fails: {padded_mode: true}
  some-choices:
    require: num_topk >= 1
    message: "num_topk is {num_topk}, but a token needs at least one expert"
    fails: {num_topk: 0}
  whole-tokens:
    after: some-choices
    require: slots % num_topk == 0
    message: "sorted_indices has {slots} entries, which is not {num_topk} for each token"
    fails: {num_topk: 5}

  atlas:
    doc: The limits of Atlas A2 and A3.
    socs: [ascend910b, ascend910_93]
    after: [some-choices, whole-tokens]
    rules:
      documented-choices:
        caveat: docs
        require: num_topk <= 512
        message: "{num_topk} experts for a token are over the limit of 512"
        fails: {permuted_output_grad: "f16[513,32]", sorted_indices: "i32[513]", num_topk: 513}
      graph-keeps-all-rows:
        doc: InferShape counts the tokens by the rows, and the kernel by the indices.
        when: level == 'kernel'
        require: M // num_topk == N
        message: "in a graph, {M} rows make a result of {M // num_topk} tokens, but the kernel writes {N}"
        hint: call aclnnMoeTokenPermuteGrad, whose caller sizes the result
        fails: {permuted_output_grad: "f16[8,32]"}

  not-empty:
    doc: On ascend950 the call runs as MoeInitRoutingV2Grad.
    socs: [ascend950]
    require: min(M, H, slots) > 0
    message: "there are {M} rows of {H} hidden features and {slots} indices, but none may be 0 on this chip"
    hint: skip the call when there are no tokens
    says: [expect be positive, Dim 0 size should be the same under dropless mode]
    fails: {permuted_output_grad: "f16[12,0]"}

  torch:
    doc: torch_npu sizes the result by what it is told of the tokens, and nothing compares that with the other inputs.
    when: level == 'torch'
    after: [some-choices, whole-tokens]
    example: qwen3-30b-a3b
    rules:
      token-count:
        require: tokens_size_0 == N
        message: "tokens_size_0 is {tokens_size_0}, but {slots} indices at {num_topk} a token make {N} tokens"
        hint: pass the number of tokens that were permuted
        fails: {tokens_size_0: 15}
      token-dtype:
        require: tokens_dtype == T
        message: "tokens_dtype is {tokens_dtype}, but the gradient is {T}"
        hint: cast the gradient to the dtype of the tokens
        fails: {tokens_dtype: float32}
      tokens-agree:
        require: tokens.rank == 2 and tokens.shape[0] == N and tokens.dtype == T
        message: "tokens is {tokens.dtype} of shape {tokens.shape}, but the gradient is {T} for {N} tokens"
        hint: pass the tokens that were permuted
        says: [The dims of input tokens should be 2 dimensional]
        fails: {example: saved-tokens, with: {tokens: "f16[5,32]"}}
      indices-axes:
        require: indices.rank in (1, 2)
        message: "indices is {indices.shape}, but must have one or two axes"
        hint: pass the indices by which the tokens were permuted
        says: [The dims of input indices should be 2 or 1]
        fails: {example: saved-tokens, with: {indices: "i32[6,2,1]"}}

apis:
  aclnnMoeTokenPermuteGrad:
    signature: (Tensor permutedOutputGrad, Tensor sortedIndices, int numTopk, bool paddedMode, Tensor! out)
  npu_moe_token_permute_grad:
    signature: (Tensor tokens, Tensor grad_permuted_tokens, Tensor indices, Tensor sorted_indices, bool padded_mode=False) -> Tensor
    with: {permuted_output_grad: grad_permuted_tokens, num_topk: "indices.shape[1] if indices.rank > 1 else 1"}
    ignores: [tokens]
  npu_moe_token_permute_grad_v2:
    signature: >-
      (Tensor grad_permuted_tokens, Tensor sorted_indices, int tokens_size_0, ScalarType tokens_dtype, int num_topK,
      bool padded_mode=False) -> Tensor
    with: {permuted_output_grad: grad_permuted_tokens}
    ignores: [tokens_size_0, tokens_dtype]

reference: opcheck.reference.moe.routing:token_permute_grad

examples:
  top-2:
    call: {permuted_output_grad: "f16[12,32]", sorted_indices: "i32[12]", num_topk: 2}
    gives: {input_grad: "f16[6,32]"}
  cut-short:
    api: aclnnMoeTokenPermuteGrad
    like: top-2
    call: {permuted_output_grad: "f32[7,32]"}
    gives: {input_grad: "f32[6,32]"}
  saved-tokens:
    api: npu_moe_token_permute_grad
    call: {tokens: "f16[6,32]", permuted_output_grad: "f16[12,32]", indices: "i32[6,2]", sorted_indices: "i32[12]"}
    gives: {input_grad: "f16[6,32]"}
  qwen3-30b-a3b:
    doc: As autograd calls it.
    api: npu_moe_token_permute_grad_v2
    call: {permuted_output_grad: "bf16[128,2048]", sorted_indices: "i32[128]", tokens_size_0: 16, tokens_dtype: bfloat16, num_topk: 8}
    gives: {input_grad: "bf16[16,2048]"}
