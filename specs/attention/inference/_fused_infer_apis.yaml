# FusedInferAttentionScore's names, orders and defaults in aclnn, torch_npu and MindSpore.

let:
  by_out_overload: false

apis:
  aclnnFusedInferAttentionScore:
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      int[]? actualSeqLengthsKv, Tensor? deqScale1, Tensor? quantScale1, Tensor? deqScale2, Tensor? quantScale2,
      Tensor? quantOffset2, Tensor? antiquantScale, Tensor? antiquantOffset, Tensor? blockTable,
      Tensor? queryPaddingSize, Tensor? kvPaddingSize, int numHeads, float scaleValue, int preTokens, int nextTokens,
      str inputLayout, int numKeyValueHeads, int sparseMode, int innerPrecise, int blockSize, int antiquantMode,
      bool softmaxLseFlag, Tensor! attentionOut, Tensor!? softmaxLse)
    with: {dequant_scale1: deqScale1, dequant_scale2: deqScale2, scale: scaleValue}
  aclnnFusedInferAttentionScoreV2:
    like: aclnnFusedInferAttentionScore
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShiftOptional, Tensor? attenMaskOptional,
      int[]? actualSeqLengthsOptional, int[]? actualSeqLengthsKvOptional, Tensor? deqScale1Optional,
      Tensor? quantScale1Optional, Tensor? deqScale2Optional, Tensor? quantScale2Optional, Tensor? quantOffset2Optional,
      Tensor? antiquantScaleOptional, Tensor? antiquantOffsetOptional, Tensor? blockTableOptional,
      Tensor? queryPaddingSizeOptional, Tensor? kvPaddingSizeOptional, Tensor? keyAntiquantScaleOptional,
      Tensor? keyAntiquantOffsetOptional, Tensor? valueAntiquantScaleOptional, Tensor? valueAntiquantOffsetOptional,
      Tensor? keySharedPrefixOptional, Tensor? valueSharedPrefixOptional, int[]? actualSharedPrefixLenOptional,
      int numHeads, float scaleValue, int preTokens, int nextTokens, str inputLayout, int numKeyValueHeads,
      int sparseMode, int innerPrecise, int blockSize, int antiquantMode, bool softmaxLseFlag, int keyAntiquantMode,
      int valueAntiquantMode, Tensor! attentionOut, Tensor!? softmaxLse)
    with: {dequant_scale1: deqScale1Optional, dequant_scale2: deqScale2Optional}
  aclnnFusedInferAttentionScoreV3:
    like: aclnnFusedInferAttentionScoreV2
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShiftOptional, Tensor? attenMaskOptional,
      int[]? actualSeqLengthsOptional, int[]? actualSeqLengthsKvOptional, Tensor? deqScale1Optional,
      Tensor? quantScale1Optional, Tensor? deqScale2Optional, Tensor? quantScale2Optional, Tensor? quantOffset2Optional,
      Tensor? antiquantScaleOptional, Tensor? antiquantOffsetOptional, Tensor? blockTableOptional,
      Tensor? queryPaddingSizeOptional, Tensor? kvPaddingSizeOptional, Tensor? keyAntiquantScaleOptional,
      Tensor? keyAntiquantOffsetOptional, Tensor? valueAntiquantScaleOptional, Tensor? valueAntiquantOffsetOptional,
      Tensor? keySharedPrefixOptional, Tensor? valueSharedPrefixOptional, int[]? actualSharedPrefixLenOptional,
      Tensor? queryRopeOptional, Tensor? keyRopeOptional, Tensor? keyRopeAntiquantScaleOptional, int numHeads,
      float scaleValue, int preTokens, int nextTokens, str inputLayout, int numKeyValueHeads, int sparseMode,
      int innerPrecise, int blockSize, int antiquantMode, bool softmaxLseFlag, int keyAntiquantMode,
      int valueAntiquantMode, Tensor! attentionOut, Tensor!? softmaxLse)
  aclnnFusedInferAttentionScoreV4:
    like: aclnnFusedInferAttentionScoreV2
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShiftOptional, Tensor? attenMaskOptional,
      int[]? actualSeqLengthsOptional, int[]? actualSeqLengthsKvOptional, Tensor? deqScale1Optional,
      Tensor? quantScale1Optional, Tensor? deqScale2Optional, Tensor? quantScale2Optional, Tensor? quantOffset2Optional,
      Tensor? antiquantScaleOptional, Tensor? antiquantOffsetOptional, Tensor? blockTableOptional,
      Tensor? queryPaddingSizeOptional, Tensor? kvPaddingSizeOptional, Tensor? keyAntiquantScaleOptional,
      Tensor? keyAntiquantOffsetOptional, Tensor? valueAntiquantScaleOptional, Tensor? valueAntiquantOffsetOptional,
      Tensor? keySharedPrefixOptional, Tensor? valueSharedPrefixOptional, int[]? actualSharedPrefixLenOptional,
      Tensor? queryRopeOptional, Tensor? keyRopeOptional, Tensor? keyRopeAntiquantScaleOptional,
      Tensor? dequantScaleQueryOptional, Tensor? learnableSinkOptional, int numHeads, float scaleValue, int preTokens,
      int nextTokens, str inputLayout, int numKeyValueHeads, int sparseMode, int innerPrecise, int blockSize,
      int antiquantMode, bool softmaxLseFlag, int keyAntiquantMode, int valueAntiquantMode, int queryQuantMode,
      Tensor! attentionOut, Tensor!? softmaxLse)
  aclnnFusedInferAttentionScoreV5:
    since: 9.0
    like: aclnnFusedInferAttentionScoreV2
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShiftOptional, Tensor? attenMaskOptional,
      int[]? actualSeqLengthsOptional, int[]? actualSeqLengthsKvOptional, Tensor? deqScale1Optional,
      Tensor? quantScale1Optional, Tensor? deqScale2Optional, Tensor? quantScale2Optional, Tensor? quantOffset2Optional,
      Tensor? antiquantScaleOptional, Tensor? antiquantOffsetOptional, Tensor? blockTableOptional,
      Tensor? queryPaddingSizeOptional, Tensor? kvPaddingSizeOptional, Tensor? keyAntiquantScaleOptional,
      Tensor? keyAntiquantOffsetOptional, Tensor? valueAntiquantScaleOptional, Tensor? valueAntiquantOffsetOptional,
      Tensor? keySharedPrefixOptional, Tensor? valueSharedPrefixOptional, int[]? actualSharedPrefixLenOptional,
      Tensor? queryRopeOptional, Tensor? keyRopeOptional, Tensor? keyRopeAntiquantScaleOptional,
      Tensor? dequantScaleQueryOptional, Tensor? learnableSinkOptional, int[]? qStartIdxOptional,
      int[]? kvStartIdxOptional, int numHeads, float scaleValue, int preTokens, int nextTokens, str inputLayout,
      int numKeyValueHeads, int sparseMode, int innerPrecise, int blockSize, int antiquantMode, bool softmaxLseFlag,
      int keyAntiquantMode, int valueAntiquantMode, int queryQuantMode, int pseType, Tensor! attentionOut,
      Tensor!? softmaxLse)

  npu_fused_infer_attention_score:
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? pse_shift=None, Tensor? atten_mask=None,
      SymInt[]? actual_seq_lengths=None, SymInt[]? actual_seq_lengths_kv=None, Tensor? dequant_scale1=None,
      Tensor? quant_scale1=None, Tensor? dequant_scale2=None, Tensor? quant_scale2=None, Tensor? quant_offset2=None,
      Tensor? antiquant_scale=None, Tensor? antiquant_offset=None, Tensor? key_antiquant_scale=None,
      Tensor? key_antiquant_offset=None, Tensor? value_antiquant_scale=None, Tensor? value_antiquant_offset=None,
      Tensor? block_table=None, Tensor? query_padding_size=None, Tensor? kv_padding_size=None,
      Tensor? key_shared_prefix=None, Tensor? value_shared_prefix=None, SymInt[]? actual_shared_prefix_len=None,
      Tensor? query_rope=None, Tensor? key_rope=None, Tensor? key_rope_antiquant_scale=None, int num_heads=1,
      float scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout="BSH",
      int num_key_value_heads=0, int sparse_mode=0, int inner_precise=0, int block_size=0, int antiquant_mode=0,
      int key_antiquant_mode=0, int value_antiquant_mode=0, bool softmax_lse_flag=False) -> (Tensor, Tensor)
    outputs:
      softmax_lse: {dtype: float32, shape: [0]}
  npu_fused_infer_attention_score.out:
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? pse_shift=None, Tensor? atten_mask=None,
      SymInt[]? actual_seq_lengths=None, SymInt[]? actual_seq_lengths_kv=None, Tensor? dequant_scale1=None,
      Tensor? quant_scale1=None, Tensor? dequant_scale2=None, Tensor? quant_scale2=None, Tensor? quant_offset2=None,
      Tensor? antiquant_scale=None, Tensor? antiquant_offset=None, Tensor? key_antiquant_scale=None,
      Tensor? key_antiquant_offset=None, Tensor? value_antiquant_scale=None, Tensor? value_antiquant_offset=None,
      Tensor? block_table=None, Tensor? query_padding_size=None, Tensor? kv_padding_size=None,
      Tensor? key_shared_prefix=None, Tensor? value_shared_prefix=None, SymInt[]? actual_shared_prefix_len=None,
      Tensor? query_rope=None, Tensor? key_rope=None, Tensor? key_rope_antiquant_scale=None, int num_heads=1,
      float scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout="BSH",
      int num_key_value_heads=0, int sparse_mode=0, int inner_precise=0, int block_size=0, int antiquant_mode=0,
      int key_antiquant_mode=0, int value_antiquant_mode=0, bool softmax_lse_flag=False, Tensor? workspace=None,
      Tensor(a!) attention_out, Tensor(b!) softmax_lse) -> (Tensor(a!), Tensor(b!))
    ignores: [workspace]
    traits: [by_out_overload]
    outputs: &untouched
      softmax_lse: {doc: "Without softmax_lse_flag, any tensor, which comes back as it is."}
  npu_fused_infer_attention_score_v2:
    like: npu_fused_infer_attention_score
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? query_rope=None, Tensor? key_rope=None,
      Tensor? pse_shift=None, Tensor? atten_mask=None, SymInt[]? actual_seq_qlen=None, SymInt[]? actual_seq_kvlen=None,
      Tensor? block_table=None, Tensor? dequant_scale_query=None, Tensor? dequant_scale_key=None,
      Tensor? dequant_offset_key=None, Tensor? dequant_scale_value=None, Tensor? dequant_offset_value=None,
      Tensor? dequant_scale_key_rope=None, Tensor? quant_scale_out=None, Tensor? quant_offset_out=None,
      Tensor? quant_scale_p=None, Tensor? learnable_sink=None, int num_query_heads=1, int num_key_value_heads=0,
      float softmax_scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout="BSH",
      int sparse_mode=0, int block_size=0, int query_quant_mode=0, int key_quant_mode=0, int value_quant_mode=0,
      int inner_precise=0, bool return_softmax_lse=False, int? query_dtype=None, int? key_dtype=None,
      int? value_dtype=None, int? query_rope_dtype=None, int? key_rope_dtype=None, int? key_shared_prefix_dtype=None,
      int? value_shared_prefix_dtype=None, int? dequant_scale_query_dtype=None, int? dequant_scale_key_dtype=None,
      int? dequant_scale_value_dtype=None, int? dequant_scale_key_rope_dtype=None, int? out_dtype=None)
      -> (Tensor, Tensor)
    with:
      actual_seq_lengths: actual_seq_qlen
      actual_seq_lengths_kv: actual_seq_kvlen
      key_antiquant_scale: dequant_scale_key
      key_antiquant_offset: dequant_offset_key
      value_antiquant_scale: dequant_scale_value
      value_antiquant_offset: dequant_offset_value
      key_rope_antiquant_scale: dequant_scale_key_rope
      quant_scale1: quant_scale_p
      quant_scale2: quant_scale_out
      quant_offset2: quant_offset_out
      num_heads: num_query_heads
      scale: softmax_scale
      key_antiquant_mode: key_quant_mode
      value_antiquant_mode: value_quant_mode
      softmax_lse_flag: return_softmax_lse
    ignores: [key_shared_prefix_dtype, value_shared_prefix_dtype] # it takes no shared prefix
    unchecked:
      - when: present(quant_scale_p)
        socs: [ascend910b, ascend910_93]
        since: 9.0
        message: it drops quant_scale_p on every chip but ascend950; leave that out
  npu_fused_infer_attention_score_v2.out:
    like: npu_fused_infer_attention_score_v2
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? query_rope=None, Tensor? key_rope=None,
      Tensor? pse_shift=None, Tensor? atten_mask=None, SymInt[]? actual_seq_qlen=None, SymInt[]? actual_seq_kvlen=None,
      Tensor? block_table=None, Tensor? dequant_scale_query=None, Tensor? dequant_scale_key=None,
      Tensor? dequant_offset_key=None, Tensor? dequant_scale_value=None, Tensor? dequant_offset_value=None,
      Tensor? dequant_scale_key_rope=None, Tensor? quant_scale_out=None, Tensor? quant_offset_out=None,
      Tensor? quant_scale_p=None, Tensor? learnable_sink=None, int num_query_heads=1, int num_key_value_heads=0,
      float softmax_scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout="BSH",
      int sparse_mode=0, int block_size=0, int query_quant_mode=0, int key_quant_mode=0, int value_quant_mode=0,
      int inner_precise=0, bool return_softmax_lse=False, int? query_dtype=None, int? key_dtype=None,
      int? value_dtype=None, int? query_rope_dtype=None, int? key_rope_dtype=None, int? key_shared_prefix_dtype=None,
      int? value_shared_prefix_dtype=None, int? dequant_scale_query_dtype=None, int? dequant_scale_key_dtype=None,
      int? dequant_scale_value_dtype=None, int? dequant_scale_key_rope_dtype=None, int? out_dtype=None,
      Tensor? workspace=None, Tensor(a!) attention_out, Tensor(b!) softmax_lse) -> (Tensor(a!), Tensor(b!))
    ignores: [key_shared_prefix_dtype, value_shared_prefix_dtype, workspace]
    traits: [by_out_overload]
    outputs: *untouched
  _npu_fused_infer_attention_score_get_max_workspace:
    like: npu_fused_infer_attention_score
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? pse_shift=None, Tensor? atten_mask=None,
      SymInt[]? actual_seq_lengths=None, SymInt[]? actual_seq_lengths_kv=None, Tensor? dequant_scale1=None,
      Tensor? quant_scale1=None, Tensor? dequant_scale2=None, Tensor? quant_scale2=None, Tensor? quant_offset2=None,
      Tensor? antiquant_scale=None, Tensor? antiquant_offset=None, Tensor? key_antiquant_scale=None,
      Tensor? key_antiquant_offset=None, Tensor? value_antiquant_scale=None, Tensor? value_antiquant_offset=None,
      Tensor? block_table=None, Tensor? query_padding_size=None, Tensor? kv_padding_size=None,
      Tensor? key_shared_prefix=None, Tensor? value_shared_prefix=None, SymInt[]? actual_shared_prefix_len=None,
      Tensor? query_rope=None, Tensor? key_rope=None, Tensor? key_rope_antiquant_scale=None, int num_heads=1,
      float scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout="BSH",
      int num_key_value_heads=0, int sparse_mode=0, int inner_precise=0, int block_size=0, int antiquant_mode=0,
      int key_antiquant_mode=0, int value_antiquant_mode=0, bool softmax_lse_flag=False) -> Tensor
    returns: [workspace]
    outputs: &workspace
      softmax_lse: null
      workspace: {dtype: query.dtype, shape: [-1], doc: "Scratch memory for the out overload in a captured graph. Tiling chooses its size."}
  _npu_fused_infer_attention_score_v2_get_max_workspace:
    like: npu_fused_infer_attention_score_v2
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? query_rope=None, Tensor? key_rope=None,
      Tensor? pse_shift=None, Tensor? atten_mask=None, SymInt[]? actual_seq_qlen=None, SymInt[]? actual_seq_kvlen=None,
      Tensor? block_table=None, Tensor? dequant_scale_query=None, Tensor? dequant_scale_key=None,
      Tensor? dequant_offset_key=None, Tensor? dequant_scale_value=None, Tensor? dequant_offset_value=None,
      Tensor? dequant_scale_key_rope=None, Tensor? quant_scale_out=None, Tensor? quant_offset_out=None,
      Tensor? quant_scale_p=None, Tensor? learnable_sink=None, int num_query_heads=1, int num_key_value_heads=0,
      float softmax_scale=1.0, int pre_tokens=2147483647, int next_tokens=2147483647, str input_layout="BSH",
      int sparse_mode=0, int block_size=0, int query_quant_mode=0, int key_quant_mode=0, int value_quant_mode=0,
      int inner_precise=0, bool return_softmax_lse=False, int? query_dtype=None, int? key_dtype=None,
      int? value_dtype=None, int? query_rope_dtype=None, int? key_rope_dtype=None, int? key_shared_prefix_dtype=None,
      int? value_shared_prefix_dtype=None, int? dequant_scale_query_dtype=None, int? dequant_scale_key_dtype=None,
      int? dequant_scale_value_dtype=None, int? dequant_scale_key_rope_dtype=None, int? out_dtype=None) -> Tensor
    returns: [workspace]
    outputs: *workspace

  mindspore:
    signature: >-
      (query, key, value, pse_shift, attn_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1, quant_scale1,
      dequant_scale2, quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, block_table, query_padding_size,
      kv_padding_size, num_heads, scale_value, pre_tokens, next_tokens, input_layout, num_key_value_heads, sparse_mode,
      inner_precise, block_size, antiquant_mode, softmax_lse_flag, ...)
    with: {atten_mask: attn_mask, scale: scale_value}
