opcheck: 2
name: FlashAttentionScore
summary: Attention for training, with the softmax's statistics kept for the backward pass.
doc: |
  attention_out = dropout(softmax(scale_value · (Q·Kᵀ + pse), over the keys that each row sees)) · V, for each
  sequence and head.

  torch_npu's npu_fusion_attention runs it, and so does PyTorch's scaled_dot_product_attention.

  Where torch_npu or ascend950 draws the dropout mask, the reference draws one of its own from seed and offset. The
  gradient's reference draws the same one; the chip's has other bits.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 (3311e26e5) and master (577814407), attention/flash_attention_score

include:
  - training/_heads.yaml
  - training/_masks.yaml
  - training/_pse_and_dropout.yaml
  - training/_scales.yaml
  - training/_hifloat8.yaml
  - training/_torch_v3.yaml
  - training/_examples.yaml
rename: {pse_shift: real_shift}

let:
  draws_mask: keep_prob != 1 and not present(drop_mask)
  # On A2 and A3, sequences of one length that fill TND count as a batch in BSH, without the empty ones.
  with_scores: len(with_rows)
  as_bsh: >-
    packed and not (on_950 or roped or biased) and has_lengths and sparse_mode not in [7, 8] and softmax_out_layout == ''
    and D == Dv == 128 and all((rows == 0) == (keys == 0) for i, rows, keys in sequences)
    and (T, Tkv) == (with_scores * most_rows, with_scores * most_keys)
  batch: B if not packed else with_scores if as_bsh else actual_seq_qlen.numel
  copies: 1 if quantised else 8
  # aclnn pads a head to a multiple of this.
  head_step: 16 if D <= 192 or D == 448 else 128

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
  p_scale: {}

attrs:
  scale_value: {}
  keep_prob: {}
  pre_tockens: {}
  next_tockens: {}
  head_num: {}
  input_layout: {aliases: [layout]}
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
      - is: [B, N, S, copies]
  softmax_sum:
    doc: The sum of exp(score - softmax_max) in each row, before dropout.
    dtype: float32
    shape: *statistics
  softmax_out: {doc: Always empty., dtype: &result bfloat16 if quantised else TQ, shape: [0, 0, 0, 0]}
  attention_out:
    dtype: *result
    shape:
      - {when: surely(key.shape == value.shape), is: query.shape}
      - {when: query.rank == 4 or packed, is: ["...query.shape[:-1]", "value.shape[-1]"]}
      - is: ["...query.shape[:-1]", N * Dv]

rules:
  narrow-value-is-padded-too-far:
    doc: >-
      With long keys and no grouped heads, aclnn leaves a query and key of 72 or 88 as they are, but still pads some
      narrower values to the next multiple of 16, which tiling then refuses.
    socs: [ascend910b, ascend910_93]
    when: >-
      input_layout in ['BSH', 'SBH', 'BSND'] and N == Nkv and Skv >= (1025 if TQ == float32 else 512)
      and N * (B if input_layout == 'SBH' else 1) <= 65535 // align(D, 16)
    after: [value-head-size]
    require: not (D == 88 and Dv not in [72, 88] or D == 72 and Dv != 72 and align(Dv, 16) == 80)
    message: "with a head size of {D} and {Skv} keys, aclnn pads value's {Dv} to {align(D, 16)}, which is wider than key"
    hint: pad value with zeros to a head size of {D}, or use the layout BNSD
    says: [key or value shape is invalid, D dim of input key must be greater than or equal]
    fails: {query: "f16[1,8,4,88]", key: "f16[1,512,4,88]", value: "f16[1,512,4,64]", input_layout: BSND}
  rope-limits:
    rules:
      rope-is-not-padded:
        socs: [ascend910b, ascend910_93]
        when: packed and not short_and_narrow
        after: [packed-layout, value-head-size]
        require: D % head_step == 0 and Dv % head_step == 0 and (D == Dv or D not in [64, 80])
        message: "aclnn would pad head sizes of {D} and {Dv}, which it can't do with query_rope and key_rope"
        hint: join the rope's channels to those of query and key
        says: [when shape is not aligned with 128, must be aligned with 128]
        fails: {value: "bf16[20,2,72]"}
  pse:
    rules:
      flat-pse:
        socs: [ascend910b, ascend910_93]
        until: 9.0
        when: biased and packed and not sloped
        require: real_shift.rank != 1
        message: "real_shift is {real_shift.shape}, and this release takes no flat bias in TND"
        hint: use CANN 9.1 or later; for ALiBi, pass the slopes with pse_type 2
        says: [Invalid Pse DimNum]
        fails: {example: packed, with: {real_shift: "bf16[488]"}}
      packed-slopes-need-square-scores:
        socs: [ascend950]
        when: biased and sloped and packed and not (masked and sparse_mode in [7, 8])
        for: i, rows, keys in sequences
        require: rows == keys
        message: "pse_type {pse_type} needs as many query tokens as keys, but sequence {i} has {rows} and {keys}"
        hint: pass the bias itself, with pse_type 0
        says: [the scenario is inner pse alibi]
        fails: {example: packed, with: {real_shift: "f32[4]", pse_type: 2}}
  sink-excludes-float32:
    socs: [ascend950]
    since: 9.1
    until: 9.1
    require: not present(sink) or TQ != float32
    message: in this release, this chip takes sink only with float16 or bfloat16
    hint: cast query, key and value, or use CANN 9.2
    says: [when sink is supported]
    fails: {query: "f32[2,4,8,32]", key: "f32[2,2,24,32]", value: "f32[2,2,24,32]", sink: "f32[4]"}

  torch-functions:
    doc: What torch_npu's functions check themselves.
    when: by_torch
    example: megatron
    rules:
      torch-statistics-word:
        when: not by_out_overload
        require: softmax_layout != 'same_as_input'
        message: "{api} refuses the operator's word same_as_input; its own is TND"
        hint: pass softmax_layout=TND
        says: [only supported softmax_layout=TND]
        fails: {softmax_layout: same_as_input}
      torch-statistics-layout:
        after: [torch-statistics-word]
        require: packed or softmax_out_layout == ''
        message: "torch_npu takes softmax_layout TND only with the input_layout TND, not {input_layout}"
        hint: leave softmax_layout out
        says: [softmax_layout=TND only supported when]
        fails: {softmax_layout: TND}
      torch-layout-in-capitals:
        doc: These functions look for TND before they put the layout in capitals.
        when: >-
          packed and not by_out_overload
          and (sparse_mode in [7, 8] or softmax_layout == 'TND' and api != 'npu_fusion_attention_v2')
        require: as_written(input_layout) == 'TND'
        message: >-
          with {'sparse_mode 7 or 8' if sparse_mode in [7, 8] else 'the softmax_layout TND'}, {api} takes
          input_layout only as TND, not {as_written(input_layout)}
        suggest: {input_layout: "'TND'"}
        fails: {api: npu_fusion_attention, example: packed, with: {input_layout: tnd, softmax_layout: TND}}
      torch-draws-the-mask:
        until: 8.5
        when: not by_v3
        require: not present(drop_mask) and seed == 0 and offset == 0
        message: "the torch_npu of this release, 7.3.0, has no dropout_mask, seed or offset in {api}"
        hint: leave them out, or use torch_npu 26.0.0 with CANN 9.0
        fails: {seed: 7}
      torch-v2-token-limit:
        when: api == 'npu_fusion_attention_v2' and packed and has_lengths
        require: max(max(actual_seq_qlen.values), max(actual_seq_kvlen.values)) <= 1000000
        message: npu_fusion_attention_v2 takes running totals of at most 1000000
        hint: split the batch
        says: [The sequence length should not greater than 1M]
        fails:
          api: npu_fusion_attention_v2
          example: packed
          with: {key: "bf16[1000001,2,32]", value: "bf16[1000001,2,32]", actual_seq_kvlen: [9, 1000001]}
  v4-is-for-ascend950:
    since: 9.0
    socs: [ascend910b, ascend910_93]
    require: api != 'aclnnFlashAttentionScoreV4'
    caveat: docs
    message: aclnnFlashAttentionScoreV4 is for ascend950
    hint: on this chip, call aclnnFlashAttentionScoreV3, or aclnnFlashAttentionVarLenScoreV5 for TND
    fails: {api: aclnnFlashAttentionScoreV4, with: {}}
  torch-v3:
    rules:
      v3-is-not-for-ascend950: {fails: {api: npu_fusion_attention_v3, soc: ascend950, with: {}}}
      out-overload-is-packed: {fails: {api: npu_fusion_attention_v3.out, with: {}}}
      out-overload-takes-no-sink: {fails: {api: npu_fusion_attention_v3.out, example: packed, with: {sink: "f32[4]"}}}

unchecked:
  - socs: [ascend910b, ascend910_93]
    when: surely(TQ == float32 and D > 512 and not packed and Skv <= 128 and N * align(S, 16) * align(Skv, 16) <= 32768)
    message: with few scores and float32 heads wider than 512, tiling often finds no room for its matrix products

apis:
  aclnnFlashAttentionScore:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, int[]? prefixOptional, float scaleValue, float keepProb,
      int preTokens, int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode,
      Tensor! softmaxMaxOut, Tensor! softmaxSumOut, Tensor!? softmaxOutOut, Tensor! attentionOutOut)
    with: {pre_tockens: preTokens, next_tockens: nextTokens}
  aclnnFlashAttentionScoreV2:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, int[]? prefixOptional, int[]? qStartIdxOptional,
      int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, int pseType, Tensor! softmaxMaxOut, Tensor! softmaxSumOut,
      Tensor!? softmaxOutOut, Tensor! attentionOutOut)
  aclnnFlashAttentionScoreV3:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? sinkOptional, int[]? prefixOptional,
      int[]? qStartIdxOptional, int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens,
      int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode, int pseType,
      Tensor! softmaxMaxOut, Tensor! softmaxSumOut, Tensor!? softmaxOutOut, Tensor! attentionOutOut)
  aclnnFlashAttentionScoreV4:
    since: 9.0
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? queryRopeOptional, Tensor? keyRopeOptional,
      Tensor? dScaleQOptional, Tensor? dScaleKOptional, Tensor? dScaleVOptional, Tensor? sinkOptional,
      int[]? prefixOptional, int[]? actualSeqQLenOptional, int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional,
      int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, int outDtype, int pseType, str softmaxOutLayout, int seed,
      int offset, Tensor! softmaxMaxOut, Tensor! softmaxSumOut, Tensor!? softmaxOutOut, Tensor! attentionOutOut)
  aclnnFlashAttentionVarLenScore:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, Tensor! softmaxMaxOut, Tensor! softmaxSumOut,
      Tensor!? softmaxOutOut, Tensor! attentionOutOut)
  aclnnFlashAttentionVarLenScoreV2:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional, int[]? kvStartIdxOptional, float scaleValue,
      float keepProb, int preTokens, int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode,
      int pseType, Tensor! softmaxMaxOut, Tensor! softmaxSumOut, Tensor!? softmaxOutOut, Tensor! attentionOutOut)
  aclnnFlashAttentionVarLenScoreV3:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor? queryRope, Tensor key, Tensor? keyRope, Tensor value, Tensor? realShiftOptional,
      Tensor? dropMaskOptional, Tensor? paddingMaskOptional, Tensor? attenMaskOptional, int[]? prefixOptional,
      int[]? actualSeqQLenOptional, int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional, int[]? kvStartIdxOptional,
      float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum, str inputLayout, int innerPrecise,
      int sparseMode, int pseType, Tensor! softmaxMaxOut, Tensor! softmaxSumOut, Tensor!? softmaxOutOut,
      Tensor! attentionOutOut)
  aclnnFlashAttentionVarLenScoreV4:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor? realShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, str softmaxOutLayout, Tensor! softmaxMaxOut,
      Tensor! softmaxSumOut, Tensor!? softmaxOutOut, Tensor! attentionOutOut)
  aclnnFlashAttentionVarLenScoreV5:
    like: aclnnFlashAttentionScore
    signature: >-
      (Tensor query, Tensor? queryRope, Tensor key, Tensor? keyRope, Tensor value, Tensor? realShiftOptional,
      Tensor? dropMaskOptional, Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? sinkOptional,
      int[]? prefixOptional, int[]? actualSeqQLenOptional, int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional,
      int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, int pseType, str softmaxOutLayout, Tensor! softmaxMaxOut,
      Tensor! softmaxSumOut, Tensor!? softmaxOutOut, Tensor! attentionOutOut)

  npu_fusion_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, int head_num, str input_layout, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, float scale=1., float keep_prob=1.,
      int pre_tockens=2147483647, int next_tockens=2147483647, int inner_precise=0, int[]? prefix=None,
      int[]? actual_seq_qlen=None, int[]? actual_seq_kvlen=None, int sparse_mode=0, bool gen_mask_parallel=True,
      bool sync=False, str softmax_layout="", Tensor? sink=None, Tensor? dropout_mask=None, int seed=0, int offset=0)
      -> (Tensor, Tensor, Tensor, Tensor, int, int, int)
    with:
      real_shift: pse
      scale_value: scale
      drop_mask: dropout_mask
      softmax_out_layout: "'same_as_input' if softmax_layout == 'TND' else softmax_layout"
    words: {input_layout: {bsh: BSH, sbh: SBH, bsnd: BSND, bnsd: BNSD, tnd: TND}} # in any letter case
    ignores: [gen_mask_parallel, sync]
    outputs:
      softmax_out: {when: true, dtype: TQ, shape: [0]}
    returns:
      - attention_out
      - softmax_max
      - softmax_sum
      - softmax_out
      - -1 if draws_mask else seed # the generator's, which no call shows
      - -1 if draws_mask else offset
      - scores_with_falls
    gradient:
      function: npu_fusion_attention_grad
      with: &gradient_takes
        dy: attention_out.grad
        softmax_in: softmax_out
        attention_in: attention_out
        scale_value: scale
        numels: scores_with_falls
      gives: [query, key, value, pse, sink]
    draws: {when: draws_mask, state: {seed: 4, offset: 5}}
  npu_fusion_attention_v2:
    like: npu_fusion_attention
    signature: >-
      (Tensor query, Tensor key, Tensor value, int head_num, str input_layout, *, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, Tensor? query_rope=None, Tensor? key_rope=None,
      float scale=1., float keep_prob=1., int pre_tokens=2147483647, int next_tokens=2147483647, int inner_precise=0,
      int[]? prefix=None, int[]? actual_seq_qlen=None, int[]? actual_seq_kvlen=None, int sparse_mode=0,
      bool gen_mask_parallel=True, bool sync=False, int pse_type=1, int[]? q_start_idx=None, int[]? kv_start_idx=None,
      str softmax_layout="", Tensor? sink=None, Tensor? dropout_mask=None, int seed=0, int offset=0)
      -> (Tensor, Tensor, Tensor, Tensor, int, int, int)
    with:
      pre_tockens: pre_tokens
      next_tockens: next_tokens
      # Before ascend950, it checks softmax_layout, but hands it on only with a sink.
      softmax_out_layout: >-
        softmax_layout if softmax_layout != 'TND'
        else 'same_as_input' if present(sink) or soc == 'ascend950' or not packed
        else ''
    gradient:
      function: npu_fusion_attention_grad_v2
      with: *gradient_takes
      gives: [query, key, value, pse, query_rope, key_rope, sink]
  npu_fusion_attention_v3:
    since: 9.0
    like: npu_fusion_attention
    signature: >-
      (Tensor query, Tensor key, Tensor value, int head_num, str input_layout, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, float scale=1., float keep_prob=1.,
      int pre_tockens=2147483647, int next_tockens=2147483647, int inner_precise=0, SymInt[]? prefix=None,
      Tensor? actual_seq_qlen=None, Tensor? actual_seq_kvlen=None, int sparse_mode=0, bool gen_mask_parallel=True,
      bool sync=False, str softmax_layout="", Tensor? sink=None) -> (Tensor, Tensor, Tensor, Tensor, Tensor, Tensor)
    with: {drop_mask: null}
    traits: [by_v3]
    outputs:
      seed: {dtype: int64, shape: [1]}
      offset: {dtype: int64, shape: [1]}
    returns: [attention_out, softmax_max, softmax_sum, softmax_out, seed, offset]
    gradient:
      function: npu_fusion_attention_grad_v3
      with: {dy: attention_out.grad, softmax_in: softmax_out, attention_in: attention_out, scale_value: scale}
      gives: [query, key, value, pse, sink]
    on_cpu: [actual_seq_qlen, actual_seq_kvlen]
  npu_fusion_attention_v3.out:
    since: 9.1
    like: npu_fusion_attention_v3
    signature: >-
      (Tensor query, Tensor key, Tensor value, int head_num, str input_layout, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, float scale=1., float keep_prob=1.,
      int pre_tockens=2147483647, int next_tockens=2147483647, int inner_precise=0, int[]? prefix=None,
      Tensor? actual_seq_qlen=None, Tensor? actual_seq_kvlen=None, int sparse_mode=0, bool gen_mask_parallel=True,
      bool sync=False, str softmax_layout="", Tensor? sink=None, Tensor? workspace=None, *, Tensor(a!) attention_score,
      Tensor(b!) softmax_max, Tensor(c!) softmax_sum, Tensor(d!) softmax_out, Tensor(e!) seed, Tensor(f!) offset)
      -> (Tensor(a!), Tensor(b!), Tensor(c!), Tensor(d!), Tensor(e!), Tensor(f!))
    with: {softmax_out_layout: softmax_layout}
    ignores: [gen_mask_parallel, sync, workspace]
    traits: [by_v3, by_out_overload]
    unchecked:
      - when: softmax_layout == 'TND'
        message: this overload does not turn the softmax_layout TND into the operator's word, same_as_input
    outputs:
      softmax_out: {when: true, doc: "Any tensor, which comes back as it is."}
    on_cpu: [actual_seq_qlen, actual_seq_kvlen, seed, offset]

  mindspore:
    signature: >-
      (query, key, value, head_num, real_shift, drop_mask, padding_mask, attn_mask, prefix, actual_seq_qlen,
      actual_seq_kvlen, keep_prob, scalar_value, pre_tokens, next_tokens, inner_precise, input_layout='BSH',
      sparse_mode, ...)
    with: {atten_mask: attn_mask, scale_value: scalar_value, pre_tockens: pre_tokens, next_tockens: next_tokens}
    returns: [attention_out]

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
    call:
      query: bf16[12,4,128]
      key: bf16[20,2,128]
      value: bf16[20,2,128]
      query_rope: bf16[12,4,64]
      key_rope: bf16[20,2,64]
  sink:
    like: causal
    call: {sink: "f32[4]"}
