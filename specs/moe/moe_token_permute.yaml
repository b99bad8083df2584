opcheck: 2
name: MoeTokenPermute
summary: Megatron's permute, which copies each token to its experts, sorted by expert.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_token_permute
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
drift: {socs: "On ascend950, aclnnMoeTokenPermute runs MoeInitRoutingV2."}
probes: {K: [1, 2, 3, 4, 6, 8, 10, 16]}
sizes: {N: tokens, H: hidden features, K: experts for a token}

let:
  slots: indices.numel
  rows: min(num_out_tokens, slots) if num_out_tokens > 0 else max(slots + num_out_tokens, 0) if num_out_tokens < 0 else slots

dtypes:
  - {T: [float16, bfloat16, float32]}
  - {T: int8, socs: [ascend910b, ascend910_93]}
  - {T: int8, socs: [ascend950], since: 9.2}

inputs:
  tokens:
    dtype: T
    shape: [N, H, ...more]
    says: [The dim number of Output permute_tokens should be greater than]
  indices:
    doc: Each token's experts. The chip sorts them as float32, so it can't tell large ones apart.
    dtype: [int32, int64]
    shape: {any: [[N, K], [N]]}
    typical: {range: [0, 7]}
    says: [The dim number of indices should be, The dim of indices should, should be same with indices' dim]

attrs:
  num_out_tokens: {type: int, default: 0, doc: "Keep only this many rows. 0 keeps all, and a negative number counts from the end."}
  padded_mode: {type: bool, default: false}

outputs:
  permute_tokens: {dtype: T, shape: [rows, H, ...more], aliases: [permuted_tokens], standard: exact}
  sorted_indices:
    doc: For each entry of indices, its row, even if that was cut off.
    dtype: int32
    shape: [slots]
    invented: range(slots)

rules:
  not-padded:
    require: not padded_mode
    message: padded_mode is not implemented on any chip
    hint: use MoeTokenPermuteWithRoutingMap, which can drop and pad
    says: [Currently only support padded_mode is false]
    fails: {padded_mode: true}

  two-axes:
    doc: On ascend950 the call runs as MoeInitRoutingV2, or for int8 as V3.
    when: level == 'torch' or api == 'aclnnMoeTokenPermuteV2' or soc == 'ascend950'
    require: tokens.rank == 2
    message: "{'this chip' if soc == 'ascend950' else api} takes tokens of two axes, not {tokens.shape}"
    hint: flatten each token, and reshape the result
    says: [The dims of input tokens should be 2 dimensional, The dim number of x should be]
    fails: {example: torch, with: {tokens: "f16[6,4,8]"}}

  keeps-a-row:
    doc: npu_moe_token_permute works out the size of the result itself.
    when: level == 'torch' and num_out_tokens < 0
    require: slots + num_out_tokens > 0
    message: "num_out_tokens is {num_out_tokens}, which leaves none of the {slots} rows"
    suggest: {num_out_tokens: 0}
    fails: {example: torch, with: {num_out_tokens: -12}}

  atlas:
    doc: The limits of Atlas A2 and A3.
    socs: [ascend910b, ascend910_93]
    rules:
      choice-limit:
        require: K <= 512
        message: "{K} experts for a token are over the limit of 512"
        says: [should not large than max topK]
        fails: {indices: "i32[6,513]"}
      sort-limit:
        require: slots < 16777215
        message: "indices has {slots} entries, but the chip sorts at most 16777214"
        hint: permute the tokens in several calls
        says: [The elements num of indices]
        fails: {tokens: "f16[2097152,32]", indices: "i32[2097152,8]"}

apis:
  aclnnMoeTokenPermute:
    signature: >-
      (Tensor tokens, Tensor indices, int numOutTokens, bool paddedMode, Tensor! permuteTokensOut,
      Tensor! sortedIndicesOut)
  aclnnMoeTokenPermuteV2:
    since: 9.2
    signature: >-
      (Tensor tokens, Tensor indices, int numOutTokens, bool paddedMode, int quantMode, Tensor! permuteTokensOut,
      Tensor! sortedIndicesOut, Tensor! expandedScaleOut)
    ignores: [quantMode]  # as Atlas A2 and A3 do
    outputs:
      expanded_scale: {dtype: float32}
    unchecked:
      - {socs: [ascend950], when: present(quantMode) and quantMode != -1, message: "it quantises as MoeInitRoutingV3 does, which is not modelled here"}
  npu_moe_token_permute:
    signature: (Tensor tokens, Tensor indices, int? num_out_tokens=None, bool padded_mode=False) -> (Tensor, Tensor)
    gradient:
      function: npu_moe_token_permute_grad_v2
      with:
        grad_permuted_tokens: permute_tokens.grad
        tokens_size_0: tokens.shape[0]
        tokens_dtype: tokens.dtype
        num_topK: 1 if indices.rank == 1 else indices.shape[-1]
      gives: [tokens]

reference: {function: "opcheck.reference.moe.routing:token_permute", widen: false}

examples:
  top-2:
    call: {tokens: "f16[6,32]", indices: "i32[6,2]"}
    gives: {permute_tokens: "f16[12,32]", sorted_indices: "i32[12]"}
  torch: {like: top-2, api: npu_moe_token_permute}
  cut-short:
    call: {tokens: "bf16[6,32]", indices: "i64[6]", num_out_tokens: 4}
    gives: {permute_tokens: "bf16[4,32]", sorted_indices: "i32[6]"}
