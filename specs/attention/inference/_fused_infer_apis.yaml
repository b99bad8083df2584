# FusedInferAttentionScore's names, orders and defaults in aclnn, torch_npu and MindSpore.

apis:
  aclnnFusedInferAttentionScore:
    order:
      [query, key, value, pse_shift, atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table,
       query_padding_size, kv_padding_size, num_heads, scale, pre_tokens, next_tokens, input_layout,
       num_key_value_heads, sparse_mode, inner_precise, block_size, antiquant_mode, softmax_lse_flag]
    rename: {deqScale1: dequant_scale1, deqScale2: dequant_scale2, scaleValue: scale}
  aclnnFusedInferAttentionScoreV2:
    order:
      [query, key, value, pse_shift, atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table,
       query_padding_size, kv_padding_size, key_antiquant_scale, key_antiquant_offset, value_antiquant_scale,
       value_antiquant_offset, key_shared_prefix, value_shared_prefix, actual_shared_prefix_len, num_heads, scale,
       pre_tokens, next_tokens, input_layout, num_key_value_heads, sparse_mode, inner_precise, block_size,
       antiquant_mode, softmax_lse_flag, key_antiquant_mode, value_antiquant_mode]
  aclnnFusedInferAttentionScoreV3:
    order:
      [query, key, value, pse_shift, atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table,
       query_padding_size, kv_padding_size, key_antiquant_scale, key_antiquant_offset, value_antiquant_scale,
       value_antiquant_offset, key_shared_prefix, value_shared_prefix, actual_shared_prefix_len, query_rope, key_rope,
       key_rope_antiquant_scale, num_heads, scale, pre_tokens, next_tokens, input_layout, num_key_value_heads,
       sparse_mode, inner_precise, block_size, antiquant_mode, softmax_lse_flag, key_antiquant_mode,
       value_antiquant_mode]
  aclnnFusedInferAttentionScoreV4:
    order:
      [query, key, value, pse_shift, atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table,
       query_padding_size, kv_padding_size, key_antiquant_scale, key_antiquant_offset, value_antiquant_scale,
       value_antiquant_offset, key_shared_prefix, value_shared_prefix, actual_shared_prefix_len, query_rope, key_rope,
       key_rope_antiquant_scale, dequant_scale_query, learnable_sink, num_heads, scale, pre_tokens, next_tokens,
       input_layout, num_key_value_heads, sparse_mode, inner_precise, block_size, antiquant_mode, softmax_lse_flag,
       key_antiquant_mode, value_antiquant_mode, query_quant_mode]
  aclnnFusedInferAttentionScoreV5:
    order:
      [query, key, value, pse_shift, atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table,
       query_padding_size, kv_padding_size, key_antiquant_scale, key_antiquant_offset, value_antiquant_scale,
       value_antiquant_offset, key_shared_prefix, value_shared_prefix, actual_shared_prefix_len, query_rope, key_rope,
       key_rope_antiquant_scale, dequant_scale_query, learnable_sink, q_start_idx, kv_start_idx, num_heads, scale,
       pre_tokens, next_tokens, input_layout, num_key_value_heads, sparse_mode, inner_precise, block_size,
       antiquant_mode, softmax_lse_flag, key_antiquant_mode, value_antiquant_mode, query_quant_mode, pse_type]

  npu_fused_infer_attention_score:
    order:
      [query, key, value, pse_shift, atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset,
       key_antiquant_scale, key_antiquant_offset, value_antiquant_scale, value_antiquant_offset, block_table,
       query_padding_size, kv_padding_size, key_shared_prefix, value_shared_prefix, actual_shared_prefix_len,
       query_rope, key_rope, key_rope_antiquant_scale, num_heads, scale, pre_tokens, next_tokens, input_layout,
       num_key_value_heads, sparse_mode, inner_precise, block_size, antiquant_mode, key_antiquant_mode,
       value_antiquant_mode, softmax_lse_flag]
    defaults: {num_heads: 1, inner_precise: 0}
  npu_fused_infer_attention_score_v2:
    order:
      [query, key, value, query_rope, key_rope, pse_shift, atten_mask, actual_seq_qlen, actual_seq_kvlen, block_table,
       dequant_scale_query, dequant_scale_key, dequant_offset_key, dequant_scale_value, dequant_offset_value,
       dequant_scale_key_rope, quant_scale_out, quant_offset_out, quant_scale_p, learnable_sink, num_query_heads,
       num_key_value_heads, softmax_scale, pre_tokens, next_tokens, input_layout, sparse_mode, block_size,
       query_quant_mode, key_quant_mode, value_quant_mode, inner_precise, return_softmax_lse, query_dtype, key_dtype,
       value_dtype, query_rope_dtype, key_rope_dtype, key_shared_prefix_dtype, value_shared_prefix_dtype,
       dequant_scale_query_dtype, dequant_scale_key_dtype, dequant_scale_value_dtype, dequant_scale_key_rope_dtype,
       out_dtype]
    defaults: {num_heads: 1, inner_precise: 0}
    rename:
      actual_seq_qlen: actual_seq_lengths
      actual_seq_kvlen: actual_seq_lengths_kv
      quant_scale_p: quant_scale1
      quant_scale_out: quant_scale2
      quant_offset_out: quant_offset2
      dequant_scale_key: key_antiquant_scale
      dequant_offset_key: key_antiquant_offset
      dequant_scale_value: value_antiquant_scale
      dequant_offset_value: value_antiquant_offset
      dequant_scale_key_rope: key_rope_antiquant_scale
      num_query_heads: num_heads
      softmax_scale: scale
      return_softmax_lse: softmax_lse_flag
      key_quant_mode: key_antiquant_mode
      value_quant_mode: value_antiquant_mode
    params: # they name dtypes that PyTorch lacks, which only ascend950 takes
      query_dtype: {type: int}
      key_dtype: {type: int}
      value_dtype: {type: int}
      query_rope_dtype: {type: int}
      key_rope_dtype: {type: int}
      key_shared_prefix_dtype: {type: int}
      value_shared_prefix_dtype: {type: int}
      dequant_scale_query_dtype: {type: int}
      dequant_scale_key_dtype: {type: int}
      dequant_scale_value_dtype: {type: int}
      dequant_scale_key_rope_dtype: {type: int}

  mindspore:
    order:
      [query, key, value, pse_shift, attn_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1,
       quant_scale1, dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table,
       query_padding_size, kv_padding_size, num_heads, scale_value, pre_tokens, next_tokens, input_layout,
       num_key_value_heads, sparse_mode, inner_precise, block_size, antiquant_mode, softmax_lse_flag]
    rename: {attn_mask: atten_mask, scale_value: scale, layout: input_layout}
