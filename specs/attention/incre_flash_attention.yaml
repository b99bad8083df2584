opcheck: 2
name: IncreFlashAttention
summary: Attention for inference, one token at a time, with paged and int8 KV caches.
doc: |
  attention_out = softmax(scale_value · q·Kᵀ + pse, over the keys that the token sees) · V, for each sequence and head.

  FusedInferAttentionScore's legacy path runs this operator's tiling in decoding, so the two share their rules.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and master of August 2026, attention/incre_flash_attention

include: [inference/_single_route.yaml]
narrow: true
rename: {actual_seq_lengths_kv: actual_seq_lengths}

let:
  score_size: max(abs(scale_value) * D ** 0.5, 0.01)
  route: "'decode'"
  reads: input_layout
  card_batch: 256

dtypes:
  - {TQ: float16, TKV: [float16, int8]}
  - {TQ: bfloat16, TKV: [bfloat16, int8]}

inputs:
  query: {}
  key: {}
  value: {doc: Laid out like key.}
  pse_shift: {}
  atten_mask:
    doc: True hides. It may be longer than needed.
    typical: {make: "opcheck.reference.attention.typical:decode_mask"}
  actual_seq_lengths: {doc: "Each sequence's keys, or one length for all."}
  dequant_scale1: {doc: Reserved for an int8 query.}
  quant_scale1: {doc: Reserved for an int8 query.}
  dequant_scale2: {doc: Reserved for an int8 query.}
  quant_scale2: {}
  quant_offset2: {}
  antiquant_scale: {}
  antiquant_offset: {}
  block_table: {}
  kv_padding_size: {doc: "The unused slots to the right of every sequence's keys, which are right-aligned against them."}

attrs:
  num_heads: {}
  scale_value: {}
  input_layout:
    doc: The order of the axes. H is N·D.
    choices: [BSH, BSND, BNSD]
    says: [Invalid input layout, Only support input_layout]
  num_key_value_heads: {}
  block_size: {}
  inner_precise: {doc: 0 is more precise and 1 is faster.}

outputs:
  attention_out: {shape: query.shape}

rules:
  layouts:
    rules:
      one-query-token:
        require: S == 1
        message: "query has {S} tokens in each sequence, but this operator decodes one"
        hint: for a prompt, call PromptFlashAttention or FusedInferAttentionScore
        says: [S of Query, the 2nd dimOfQ should be 1]
        fails: {query: "f16[2,4,8,32]"}
  head-sizes:
    doc: The head size D, which query, key and value share.
    rules:
      unequal-head-sizes:
        doc: The output has the shape of query.
        when: Dv != D
        rules:
          value-head-size: {require: Dv == D}
  masks: {doc: A mask for each sequence. An empty mask counts as none., example: decode}
  paged-cache:
    doc: With block_table, key and value are [blocks, block_size, Nkv·D] or [blocks, Nkv, block_size, D].
    rules:
      nz-tile: null
      float-nz-cache-route: null
      cache-is-not-nz:
        require: key.rank != 5
        message: a cache of rank 5 (NZ) is only for FusedInferAttentionScore
        hint: use a cache of rank 3 or 4
        fails: {key: "f16[8,2,2,16,16]", value: "f16[8,2,2,16,16]"}
      heads-first-cache-layout:
        message: "a cache of rank 4 needs a query in BNSD, not {input_layout}"
  quantised-cache:
    doc: An int8 key and value under a float query, read as (stored + offset) · scale.
    example: joint-decode
    rules:
      quantised-cache-needs-scales:
        hint: pass antiquant_scale, with the key's scales and then the value's on its first axis
        fails: {antiquant_scale: null}
      float-cache-takes-no-scales:
        message: "antiquant_scale is for an int8 key, not one of {TKV}"
        fails: {key: "f16[2,2,24,32]", value: "f16[2,2,24,32]"}
      joint-scale-ignored: null
      pairs:
        rules:
          offset-needs-scale: {fails: {example: decode, with: {antiquant_offset: "f16[2]"}}}
  int8-query:
    doc: The scales of an int8 query, which this operator does not take.
    example: decode
    rules:
      matmul-scales-ignored: null
  inference-card:
    rules:
      card-takes-float16:
        fails: {query: "bf16[2,4,1,32]", key: "bf16[2,2,24,32]", value: "bf16[2,2,24,32]"}
      card-limits:
        rules:
          card-length-limit: {fails: {key: "f16[2,2,65552,32]", value: "f16[2,2,65552,32]"}}
          card-batch-limit: {fails: {query: "f16[257,4,1,32]", key: "f16[257,2,24,32]", value: "f16[257,2,24,32]"}}
          card-head-size-aligned:
            require: D % (32 if key.dtype == int8 else 16) == 0
            message: "the head size is {D}, but this chip needs a multiple of {32 if key.dtype == int8 else 16}"
            hint: pad the head size of query, key and value with zeros, and keep scale_value as it is
            says: ["in 310P, headDim"]
            fails: {query: "f16[2,4,1,72]", key: "f16[2,2,24,72]", value: "f16[2,2,24,72]"}
          card-group-limits:
            when: Nkv != N
            require: D <= 128 and N <= 32 * Nkv
            message: >-
              with grouped heads, this chip allows a head size of 128 and 32 query heads to a group, not {D} and {N // Nkv}
            hint: repeat the heads of key and value
            says: [it requires that gqa * qlen <=]
            fails: {query: "f16[2,4,1,256]", key: "f16[2,2,24,256]", value: "f16[2,2,24,256]"}
          card-groups-heads-first:
            when: not paged
            require: input_layout == 'BNSD' or Nkv == N
            message: "with grouped heads and no block_table, this chip needs the layout BNSD, not {input_layout}"
            hint: transpose query, key and value to BNSD
            says: [it requires that the input layout to be BNSD]
            fails: {query: "f16[2,1,128]", key: "f16[2,24,64]", value: "f16[2,24,64]", input_layout: BSH}
  torch-dropped-it:
    fails: {api: npu_incre_flash_attention, soc: ascend950, with: {}}

apis:
  aclnnIncreFlashAttention:
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      int numHeads, float scaleValue, str inputLayout, int numKeyValueHeads, Tensor! attentionOut)
    unchecked:
      - {when: present(pseShift), message: "it drops pseShift; V3 is the first that hands it on"}
  aclnnIncreFlashAttentionV2:
    like: aclnnIncreFlashAttention
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      Tensor? dequantScale1, Tensor? quantScale1, Tensor? dequantScale2, Tensor? quantScale2, Tensor? quantOffset2,
      int numHeads, float scaleValue, str inputLayout, int numKeyValueHeads, Tensor! attentionOut)
  aclnnIncreFlashAttentionV3:
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      Tensor? dequantScale1, Tensor? quantScale1, Tensor? dequantScale2, Tensor? quantScale2, Tensor? quantOffset2,
      Tensor? antiquantScale, Tensor? antiquantOffset, Tensor? blocktable, int numHeads, float scaleValue,
      str inputLayout, int numKeyValueHeads, int blockSize, int innerPrecise, Tensor! attentionOut)
  aclnnIncreFlashAttentionV4:
    signature: >-
      (Tensor query, Tensor[] key, Tensor[] value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      Tensor? dequantScale1, Tensor? quantScale1, Tensor? dequantScale2, Tensor? quantScale2, Tensor? quantOffset2,
      Tensor? antiquantScale, Tensor? antiquantOffset, Tensor? blocktable, Tensor? kvPaddingSize, int numHeads,
      float scaleValue, str inputLayout, int numKeyValueHeads, int blockSize, int innerPrecise, Tensor! attentionOut)
  npu_incre_flash_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? padding_mask=None, Tensor? atten_mask=None,
      Tensor? pse_shift=None, SymInt[]? actual_seq_lengths=None, Tensor? antiquant_scale=None,
      Tensor? antiquant_offset=None, Tensor? block_table=None, Tensor? dequant_scale1=None, Tensor? quant_scale1=None,
      Tensor? dequant_scale2=None, Tensor? quant_scale2=None, Tensor? quant_offset2=None, Tensor? kv_padding_size=None,
      int num_heads=1, float scale_value=1.0, str input_layout="BSH", int num_key_value_heads=0, int block_size=0,
      int inner_precise=1) -> Tensor
    ignores: [padding_mask]

reference:
  function: opcheck.reference.attention.single_route:incre_flash_attention
  widen: false

examples:
  decode:
    doc: The next token of two sequences, with four query heads that share two key/value heads.
    call:
      query: f16[2,4,1,32]
      key: f16[2,2,24,32]
      value: f16[2,2,24,32]
      num_heads: 4
      num_key_value_heads: 2
      input_layout: BNSD
      scale_value: 0.177
    gives: {attention_out: "f16[2,4,1,32]"}
  mask-and-pse:
    like: decode
    call: {atten_mask: "bool[2,1,1,24]", pse_shift: "f16[1,4,1,24]"}
  lengths:
    like: decode
    call: {actual_seq_lengths: [24, 9]}
  left-padded:
    like: decode
    call: {actual_seq_lengths: [20, 9], kv_padding_size: "i64[1]"}
  lists:
    like: decode
    call:
      key: ["f16[1,2,10,32]", "f16[1,2,24,32]"]
      value: ["f16[1,2,10,32]", "f16[1,2,24,32]"]
  paged-decode:
    like: decode
    call:
      query: f16[2,1,128]
      key: f16[8,16,64]
      value: f16[8,16,64]
      block_table: i32[2,3]
      actual_seq_lengths: [40, 7]
      input_layout: BSH
      block_size: 16
    gives: {attention_out: "f16[2,1,128]"}
  joint-decode:
    like: decode
    call: {key: "i8[2,2,24,32]", value: "i8[2,2,24,32]", antiquant_scale: "f16[2,2,1,32]"}
  int8-output:
    like: decode
    call: {quant_scale2: "f32[4,32]", quant_offset2: "f32[4,32]"}
    gives: {attention_out: "i8[2,4,1,32]"}
