opcheck: 1
name: FlashAttentionScore
summary: Attention for training, with the softmax's statistics kept for the backward pass.
doc: |
  attention_out = dropout(softmax(scale_value · (Q·Kᵀ + pse), over the keys that each row sees)) · V, for each
  sequence and head.

  torch_npu's npu_fusion_attention runs it, and so does PyTorch's scaled_dot_product_attention.
upstream: ops-transformer c29bc10 (CANN 8.5.0.alpha001), attention/flash_attention_score

include: [training/_heads.yaml, training/_masks.yaml, training/_pse_and_dropout.yaml, training/_examples.yaml]
rename: {pse_shift: real_shift}

inputs:
  query: {}
  key: {}
  value: {}
  real_shift: {}
  drop_mask: {}
  padding_mask: {}
  atten_mask: {}
  prefix: {}
  actual_seq_qlen: {}
  actual_seq_kvlen: {}
  q_start_idx: {}
  kv_start_idx: {}
  d_scale_q: {}
  d_scale_k: {}
  d_scale_v: {}
  query_rope: {}
  key_rope: {}
  sink: {}

attrs:
  scale_value: {}
  keep_prob: {}
  pre_tockens: {}
  next_tockens: {}
  head_num: {}
  input_layout: {}
  inner_precise: {}
  sparse_mode: {}
  pse_type: {}
  seed: {}
  offset: {}
  out_dtype: {}
  softmax_out_layout:
    doc: >-
      In TND, the statistics have the shape [T, N, 8], but hold [N, rows, 8] for one sequence after another.
      same_as_input makes them what their shape says.
    type: string
    default: ""
    choices: ["", same_as_input]

outputs:
  softmax_max:
    doc: The largest score in each row, eight times over.
    dtype: float32
    shape: &statistics
      - {when: packed, is: [T, N, 8]}
      - is: [B, N, S, 8]
  softmax_sum:
    doc: The sum of exp(score - softmax_max) in each row, before dropout.
    dtype: float32
    shape: *statistics
  softmax_out: {doc: Always empty., dtype: TQ, shape: [0, 0, 0, 0]}
  attention_out:
    dtype: TQ
    shape:
      - {when: surely(key.shape == value.shape), is: query.shape}
      - {when: query.rank == 4 or packed, is: ["...query.shape[:-1]", "value.shape[-1]"]}
      - is: ["...query.shape[:-1]", N * Dv]

rules:
  torch-statistics-layout:
    when: by_torch
    require: packed or softmax_out_layout == ''
    message: "torch_npu takes softmax_layout TND only with the input_layout TND, not {input_layout}"
    hint: leave softmax_layout out
    says: [softmax_layout=TND only supported when]
    fails: {example: megatron, with: {softmax_layout: TND}}
  rope:
    rules:
      rope-limits: {caveat: docs}

apis:
  aclnnFlashAttentionScore:
    order:
      [query, key, value, real_shift, drop_mask, padding_mask, atten_mask, prefix, scale_value, keep_prob, pre_tokens,
       next_tokens, head_num, input_layout, inner_precise, sparse_mode]
    returns: &outputs [softmax_max, softmax_sum, softmax_out, attention_out]
    rename:
      pre_tokens: pre_tockens
      next_tokens: next_tockens
      actualSeqQLen: actual_seq_qlen
      actualSeqKvLen: actual_seq_kvlen
      softmaxMaxOut: softmax_max
      softmaxSumOut: softmax_sum
      softmaxOutOut: softmax_out
      attentionOutOut: attention_out
  aclnnFlashAttentionScoreV2:
    order:
      [query, key, value, real_shift, drop_mask, padding_mask, atten_mask, prefix, q_start_idx, kv_start_idx,
       scale_value, keep_prob, pre_tokens, next_tokens, head_num, input_layout, inner_precise, sparse_mode, pse_type]
    returns: *outputs
  aclnnFlashAttentionVarLenScore:
    order:
      [query, key, value, real_shift, drop_mask, padding_mask, atten_mask, prefix, actual_seq_qlen, actual_seq_kvlen,
       scale_value, keep_prob, pre_tokens, next_tokens, head_num, input_layout, inner_precise, sparse_mode]
    returns: *outputs
  aclnnFlashAttentionVarLenScoreV2:
    order:
      [query, key, value, real_shift, drop_mask, padding_mask, atten_mask, prefix, actual_seq_qlen, actual_seq_kvlen,
       q_start_idx, kv_start_idx, scale_value, keep_prob, pre_tokens, next_tokens, head_num, input_layout,
       inner_precise, sparse_mode, pse_type]
    returns: *outputs
  aclnnFlashAttentionVarLenScoreV3:
    order:
      [query, query_rope, key, key_rope, value, real_shift, drop_mask, padding_mask, atten_mask, prefix,
       actual_seq_qlen, actual_seq_kvlen, q_start_idx, kv_start_idx, scale_value, keep_prob, pre_tokens, next_tokens,
       head_num, input_layout, inner_precise, sparse_mode, pse_type]
    returns: *outputs
  aclnnFlashAttentionVarLenScoreV4:
    order:
      [query, key, value, real_shift, drop_mask, padding_mask, atten_mask, prefix, actual_seq_qlen, actual_seq_kvlen,
       scale_value, keep_prob, pre_tokens, next_tokens, head_num, input_layout, inner_precise, sparse_mode,
       softmax_out_layout]
    returns: *outputs
  # These came after this release, so their orders are not recorded.
  aclnnFlashAttentionScoreV3: {aliases: [aclnnFlashAttentionScoreV4]}
  aclnnFlashAttentionVarLenScoreV5: {}

  npu_fusion_attention:
    aliases: [npu_fusion_attention_v3]
    order:
      [query, key, value, head_num, input_layout, pse, padding_mask, atten_mask, scale, keep_prob, pre_tockens,
       next_tockens, inner_precise, prefix, actual_seq_qlen, actual_seq_kvlen, sparse_mode, gen_mask_parallel, sync,
       softmax_layout, sink, dropout_mask, seed, offset]
    returns: [attention_out, softmax_max, softmax_sum]
    rename: &torch_names {pse: real_shift, scale: scale_value, dropout_mask: drop_mask, input_layout: layout}
    params: &torch_params
      layout: {type: string, words: {bsh: BSH, sbh: SBH, bsnd: BSND, bnsd: BNSD, tnd: TND}, doc: In any letter case.}
      softmax_layout: {type: string, default: "", doc: TND is same_as_input.}
      gen_mask_parallel: {type: bool}
      sync: {type: bool}
    sets: &torch_sets
      input_layout: layout
      softmax_out_layout: "'same_as_input' if softmax_layout == 'TND' else softmax_layout"
  npu_fusion_attention_v2:
    order:
      [query, key, value, head_num, input_layout, pse, padding_mask, atten_mask, query_rope, key_rope, scale, keep_prob,
       pre_tokens, next_tokens, inner_precise, prefix, actual_seq_qlen, actual_seq_kvlen, sparse_mode,
       gen_mask_parallel, sync, pse_type, q_start_idx, kv_start_idx, softmax_layout, sink, dropout_mask, seed, offset]
    returns: [attention_out, softmax_max, softmax_sum]
    rename: *torch_names
    params: *torch_params
    sets: *torch_sets

  mindspore:
    order:
      [query, key, value, head_num, real_shift, drop_mask, padding_mask, attn_mask, prefix, actual_seq_qlen,
       actual_seq_kvlen, keep_prob, scalar_value, pre_tokens, next_tokens, inner_precise, input_layout, sparse_mode]
    returns: [attention_out]
    rename: {attn_mask: atten_mask, scalar_value: scale_value}
    defaults: {input_layout: BSH}

reference:
  function: opcheck.reference.attention.training:flash_attention_score
  widen: false # it widens one sequence at a time

examples:
  plain:
    gives: {attention_out: "f16[2,4,8,32]", softmax_max: "f32[2,4,8,8]"}
  megatron:
    doc: Tokens first, a causal mask of the sequence's own size, and a narrower value.
    api: npu_fusion_attention
    call:
      query: bf16[16,2,192]
      key: bf16[16,2,96]
      value: bf16[16,2,64]
      atten_mask: bool[16,16]
      head_num: 4
      input_layout: SBH
      scale: 0.144
      next_tockens: 0
    gives: {attention_out: "bf16[16,2,128]", softmax_sum: "f32[2,4,16,8]"}
  packed:
    doc: Sequences of 5 and 7 tokens, with 9 and 11 keys, end to end.
    like: causal
    call:
      query: bf16[12,4,32]
      key: bf16[20,2,32]
      value: bf16[20,2,32]
      actual_seq_qlen: [5, 12]
      actual_seq_kvlen: [9, 20]
      input_layout: TND
    gives: {attention_out: "bf16[12,4,32]", softmax_max: "f32[12,4,8]"}
  rope:
    like: packed
    call: {query_rope: "bf16[12,4,16]", key_rope: "bf16[20,2,16]"}
