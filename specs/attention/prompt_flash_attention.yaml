opcheck: 2
name: PromptFlashAttention
summary: Attention for inference on whole prompts.
doc: |
  attention_out = softmax(scale_value · Q·Kᵀ + pse, over the keys that each row sees) · V, for each sequence and head.

  FusedInferAttentionScore's legacy path runs this operator's tiling in prefill and in packed layouts, so the two share their rules.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and master of August 2026, attention/prompt_flash_attention

include: [inference/_single_route.yaml]
narrow: true
rename: {dequant_scale1: deq_scale1, dequant_scale2: deq_scale2}

let:
  score_size: max(abs(scale_value) * D ** 0.5, 0.01)
  route: "'packed' if packed else 'prefill'"
  reads: "'BNSD' if input_layout == 'BNSD_BSND' else input_layout"
  empty_key: known(key.numel) and key.numel == 0
  quantised_cache: false
  card_batch: 128

dtypes:
  - {TQ: float16, TKV: float16}
  - {TQ: bfloat16, TKV: bfloat16}
  - {TQ: int8, TKV: int8}

inputs:
  query: {}
  key: {list: false, doc: "Laid out like query, with tokens and heads of its own."}
  value: {list: false}
  pse_shift: {}
  atten_mask:
    dtype:
      - {when: whole_mask and TQ == float16 and inner_precise == 1 and not packed and not biased, is: [bool, int8, uint8, float16]}
      - {when: masked, is: [bool, int8, uint8]}
    typical: {make: "opcheck.reference.attention.typical:prefill_mask"}
    says: [invalid maskType dtype, attenMask dataType, must be larger than sK]
  actual_seq_lengths: {doc: "Each sequence's query tokens, or one length for all; in TND, running totals."}
  actual_seq_lengths_kv: {doc: The same for its keys.}
  deq_scale1: {}
  quant_scale1: {}
  deq_scale2: {}
  quant_scale2: {}
  quant_offset2: {}

attrs:
  num_heads: {}
  scale_value: {}
  pre_tokens: {default: 214748647, doc: "How far the band reaches before the diagonal, in sparse modes 0 and 4."}
  next_tokens: {default: 0}
  input_layout:
    choices: [BSH, BSND, BNSD, BNSD_BSND, NSD, TND, SH]
    says: [Invalid input layout, PFA inputLayout only supports, NTD_TND layout is only supported in FIA]
  num_key_value_heads: {}
  sparse_mode: {}
  inner_precise: {}

rules:
  layouts:
    rules:
      transposed-output-needs-tokens: null
      empty-key:
        doc: With float dtypes, an empty key and value give zeros.
        fails: {example: int8, with: {key: "i8[2,2,0,32]", value: "i8[2,2,0,32]"}}
  heads:
    rules:
      quantised-head-limits: null
      float-head-limits: {when: true}
      heads-share-equally:
        when: Nkv > 0
        require: N % Nkv == 0
        message: "{N} query heads can't share {Nkv} key/value heads equally"
  head-sizes:
    doc: The head size D of query and key, and Dv of value. Outside TND, aclnn pads both to what the kernel needs.
    rules:
      head-size-aligned:
        doc: aclnn and torch_npu pad the head size; a graph does not.
        when: level == 'kernel' and not packed
        severity: warning
      unequal-head-sizes:
        doc: aclnn pads a narrower value.
        rules:
          value-head-size:
            require: Dv < D and not int8_output
            says: [queryD keyD valueD must be equal, the output type can't be int8]
            fails: {value: "f16[2,2,24,64]"}
          narrow-value-needs-padding:
            after: [value-head-size]
            require: level != 'kernel'
            severity: warning
            message: "value has a head size of {Dv} and query of {D}, which aclnn pads to one size, but a graph does not"
            hint: pad value with zeros to a head size of {D}
            fails: {value: "f16[2,2,24,16]"}
          torch-takes-no-narrow-value:
            doc: Outside TND it makes the output as wide as query, and aclnn holds that to the width of value.
            after: [value-head-size]
            require: api != 'npu_prompt_flash_attention'
            message: "value has a head size of {Dv} and query of {D}, which torch_npu takes only in TND"
            hint: pad value with zeros to a head size of {D}
            fails: {api: npu_prompt_flash_attention, with: {value: "f16[2,2,24,16]"}}
  packed-layouts:
    doc: TND lays the sequences end to end, and the lengths say where each ends.
    rules:
      packed-needs-lengths: {hint: "give running totals, such as [3, 8] for lengths of 3 and 5"}
      totals:
        rules:
          key-totals-ascend: {hint: pass the cumulative sum of the lengths}
  masks:
    rules:
      sparse-mode-range: {require: 0 <= sparse_mode <= 4, message: "sparse_mode is {sparse_mode}, but must be 0 to 4"}
      tree-mask: null
  int8-query:
    rules:
      int8-query-route:
        message: an int8 query is not supported in TND
        fails: {example: packed, with: {query: "i8[12,4,64]", key: "i8[20,2,64]", value: "i8[20,2,64]"}}
      matmul-scales-need-int8-query: {fails: {example: int8-output, with: {deq_scale1: "f32[1]"}}}
  int8-output:
    rules:
      channel-scale-head-size:
        doc: aclnn does not pad the head size for it.
        when: quant_scale2.numel != 1
        after: [output-scale-size, int8-output-route]
        require: D % 32 == 0
        message: "the head size is {D}, but a quant_scale2 for each channel needs a multiple of 32"
        hint: pad the head size with zeros, or pass one scale for all channels
        fails: {query: "f16[2,4,8,48]", key: "f16[2,2,24,48]", value: "f16[2,2,24,48]", quant_scale2: "f32[4,48]", quant_offset2: null}
  inference-card:
    rules:
      card-takes-float16:
        fails: {query: "bf16[2,4,8,32]", key: "bf16[2,2,24,32]", value: "bf16[2,2,24,32]"}
      card-limits:
        rules:
          card-length-limit: {fails: {key: "f16[2,2,65552,32]", value: "f16[2,2,65552,32]"}}
          card-batch-limit: {fails: {query: "f16[257,4,8,32]", key: "f16[257,2,24,32]", value: "f16[257,2,24,32]"}}
          card-takes-no-pse:
            require: not biased
            message: this chip takes no pse_shift
            says: [not support 310P when pse is not null]
            fails: {pse_shift: "f16[1,4,8,24]"}
          card-mask-is-bool:
            when: masked
            require: atten_mask.dtype == bool
            message: "atten_mask is {atten_mask.dtype}, but this chip takes only bool"
            suggest: {atten_mask: bool}
            says: [maskType should be bool when socVersion is 310p]
            fails: {query: "f16[2,4,32,32]", key: "f16[2,2,32,32]", value: "f16[2,2,32,32]", atten_mask: "u8[32,32]"}
          card-mask-is-square:
            when: masked
            require: S == Skv and S % 16 == 0
            message: "with a mask, this chip needs as many query tokens as keys, in a multiple of 16, not {S} and {Skv}"
            hint: pad query, key and value to one such length, and hide the padding with atten_mask
            says: [attention mask must be NULL]
            fails: {atten_mask: "bool[8,24]"}
  torch-dropped-it:
    fails: {api: npu_prompt_flash_attention, soc: ascend950, with: {}}

apis:
  aclnnPromptFlashAttention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      int numHeads, float scaleValue, int preTokens, int nextTokens, str inputLayout, int numKeyValueHeads,
      Tensor! attentionOut)
    unchecked:
      - {when: present(pseShift), message: "it drops pseShift; V3 is the first that hands it on"}
  aclnnPromptFlashAttentionV2:
    like: aclnnPromptFlashAttention
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      int[]? actualSeqLengthsKv, Tensor? deqScale1, Tensor? quantScale1, Tensor? deqScale2, Tensor? quantScale2,
      Tensor? quantOffset2, int numHeads, float scaleValue, int preTokens, int nextTokens, str inputLayout,
      int numKeyValueHeads, int sparseMode, Tensor! attentionOut)
  aclnnPromptFlashAttentionV3:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? pseShift, Tensor? attenMask, int[]? actualSeqLengths,
      int[]? actualSeqLengthsKv, Tensor? deqScale1, Tensor? quantScale1, Tensor? deqScale2, Tensor? quantScale2,
      Tensor? quantOffset2, int numHeads, float scaleValue, int preTokens, int nextTokens, str inputLayout,
      int numKeyValueHeads, int sparseMode, int innerPrecise, Tensor! attentionOut)
  npu_prompt_flash_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? padding_mask=None, Tensor? atten_mask=None,
      Tensor? pse_shift=None, int[]? actual_seq_lengths=None, Tensor? deq_scale1=None, Tensor? quant_scale1=None,
      Tensor? deq_scale2=None, Tensor? quant_scale2=None, Tensor? quant_offset2=None, int num_heads=1,
      float scale_value=1.0, int pre_tokens=2147483647, int next_tokens=0, str input_layout="BSH",
      int num_key_value_heads=0, int[]? actual_seq_lengths_kv=None, int sparse_mode=0) -> Tensor
    with: # modes 10 to 14 are 0 to 4 in high precision
      sparse_mode: sparse_mode - 10 if 10 <= sparse_mode <= 14 else sparse_mode
      inner_precise: 0 if 10 <= sparse_mode <= 14 else 1
    ignores: [padding_mask]

unchecked:
  - when: input_layout == 'SH'
    message: the rules of the old layout SH are not recorded
    waives: all

reference:
  function: opcheck.reference.attention.single_route:prompt_flash_attention
  widen: false

examples:
  prefill:
    doc: Two prompts, with four query heads that share two key/value heads.
    call:
      query: f16[2,4,8,32]
      key: f16[2,2,24,32]
      value: f16[2,2,24,32]
      num_heads: 4
      num_key_value_heads: 2
      input_layout: BNSD
      scale_value: 0.177
    gives: {attention_out: "f16[2,4,8,32]"}
  causal:
    like: prefill
    call: {atten_mask: "bool[2048,2048]", sparse_mode: 3}
  window:
    like: causal
    call: {sparse_mode: 4, pre_tokens: 4}
  mask-and-pse:
    like: prefill
    call: {atten_mask: "bool[2,1,8,24]", pse_shift: "f16[1,4,8,24]", next_tokens: 24, input_layout: BNSD_BSND}
    gives: {attention_out: "f16[2,8,4,32]"}
  lengths:
    like: prefill
    call: {actual_seq_lengths: [8, 5], actual_seq_lengths_kv: [24, 9]}
  torch:
    doc: A head size that aclnn pads, and a causal mask in high precision.
    api: npu_prompt_flash_attention
    like: causal
    call: {query: "f16[2,8,80]", key: "f16[2,24,40]", value: "f16[2,24,40]", input_layout: BSH, sparse_mode: 13}
    gives: {attention_out: "f16[2,8,80]"}
  packed:
    like: causal
    call:
      query: bf16[12,4,64]
      key: bf16[20,2,64]
      value: bf16[20,2,64]
      actual_seq_lengths: [5, 12]
      actual_seq_lengths_kv: [9, 20]
      input_layout: TND
    gives: {attention_out: "bf16[12,4,64]"}
  int8:
    like: prefill
    call:
      query: i8[2,4,8,32]
      key: i8[2,2,24,32]
      value: i8[2,2,24,32]
      deq_scale1: uint64[1]
      quant_scale1: f32[1]
      deq_scale2: uint64[1]
    gives: {attention_out: "f16[2,4,8,32]"}
  int8-output:
    like: prefill
    call: {quant_scale2: "f32[4,32]", quant_offset2: "f32[4,32]"}
    gives: {attention_out: "i8[2,4,8,32]"}
