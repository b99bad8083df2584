opcheck: 2
name: FlashAttentionScoreGrad
summary: The gradients of FlashAttentionScore, from its output and its softmax's statistics.
doc: |
  With P = exp(scores - softmax_max) / softmax_sum and dS = P ∘ (dropout(dy·Vᵀ) - Σ dy ∘ attention_in):
  dq = scale_value · dS·K, dk = scale_value · dSᵀ·Q and dv = dropout(P)ᵀ·dy.
  dsink = -Σ exp(sink - softmax_max) / softmax_sum · Σ dy ∘ attention_in, over all rows of a head.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 (3311e26e5) and master (577814407), attention/flash_attention_score_grad

include:
  - training/_heads.yaml
  - training/_masks.yaml
  - training/_pse_and_dropout.yaml
  - training/_scales.yaml
  - training/_torch_v3.yaml
  - training/_examples.yaml

caveats:
  forward: FlashAttentionScore refuses this, though its gradient does not check it.

drift:
  seed: It is absent unless given, so that a rule can ask for it. The operator then takes 0.
  offset: The same.

let:
  # Each sequence's rows and keys, negative where the totals fall to 0.
  steps: "[pair for pair in zip(diff(actual_seq_qlen.values), diff(actual_seq_kvlen.values))]"
  # On A2 and A3, tiling drops the last sequences if they are empty, and each release has its own idea of that.
  batch:
    - {socs: [ascend950], is: actual_seq_qlen.numel if packed else B}
    - {until: 8.5, is: "max([i + 1 for i, pair in enumerate(steps) if pair != (0, 0)] or [1]) if packed else B"}
    - {until: 9.0, is: "max([i + 1 for i, rows, keys in sequences if rows or keys] or [1]) if packed else B"}
    - is: >-
        max([i + 1 for i, pair in enumerate(zip(actual_seq_qlen.values, actual_seq_kvlen.values)) if any(pair)] or [1])
        if packed else B
  with_rows:
    - {socs: [ascend910b, ascend910_93], until: 8.5, is: "[i for i, pair in enumerate(steps) if pair[0] != 0] or [0]"}
    - is: "[i for i, rows, keys in sequences if rows != 0] or [0]"
  counted_scores: [{socs: [ascend910b, ascend910_93], until: 9.0, is: scores_with_falls}, {is: scores}]
  counted_keys: [{socs: [ascend910b, ascend910_93], since: 9.1, is: sum(key_lengths)}, {is: Tkv}]
  has_band: mode_exists and sparse_mode in [0, 4, 7, 8] and (masked or not on_950)
  band_may_be_causal: true
  scaled: present(d_scale_q) or present(d_scale_k) or present(d_scale_v) or present(d_scale_dy)
  has_more_scales: present(d_scale_o) or present(ds_scale) or present(p_scale)

inputs:
  query: {}
  key: {}
  value: {}
  dy:
    doc: The gradient of attention_out.
    dtype: TQ
    shape: &like_the_output
      - {when: input_layout == 'BSH', is: [B, S, N * Dv]}
      - {when: input_layout == 'SBH', is: [S, B, N * Dv]}
      - {when: input_layout == 'BSND', is: [B, S, N, Dv]}
      - {when: input_layout == 'BNSD', is: [B, N, S, Dv]}
      - {when: packed, is: [T, N, Dv]}
    says: [different shape queryShape and dyShape]
  pse_shift: {}
  drop_mask: {}
  padding_mask: {}
  atten_mask: {}
  softmax_max:
    doc: From the forward call.
    optional: true
    dtype: float32
    shape: &statistics
      - {when: not packed, is: [B, N, S, 8]}
      - {when: softmax_in_layout == 'same_as_input' and level == 'kernel' and not on_950, any: [[T, N, 8], [N, T, 8]]} # aclnn transposes them
      - is: [T, N, 8]
    typical:
      from: FlashAttentionScore.softmax_max
      with: &forward
        real_shift: pse_shift
        softmax_out_layout: softmax_in_layout
        keep_prob: 1 if by_torch and not on_950 else keep_prob # under its own name, it would draw no mask
    says: [The shape of softmaxMax is invalid, softmaxMaxType should be DT_FLOAT]
  softmax_sum:
    doc: From the forward call.
    optional: true
    dtype: float32
    shape: *statistics
    typical: {from: FlashAttentionScore.softmax_sum, with: *forward}
    says: [The shape of softmaxSum is invalid]
  softmax_in: {doc: Not read., optional: true, dtype: TQ}
  attention_in:
    doc: The forward call's attention_out.
    optional: true
    dtype: TQ
    shape: *like_the_output
    typical: {from: FlashAttentionScore.attention_out, with: *forward}
    says: [of attentionIn, invalid attentionIn dtype]
  prefix: {}
  actual_seq_qlen: {}
  actual_seq_kvlen: {}
  q_start_idx: {}
  kv_start_idx: {}
  d_scale_q: {}
  d_scale_k: {}
  d_scale_v: {}
  d_scale_dy: {doc: "For 8-bit inputs, which no release takes.", optional: true, dtype: float32}
  d_scale_o: {doc: The same., optional: true, dtype: float32}
  query_rope: {}
  key_rope: {}
  sink: {}
  ds_scale: {doc: The same., optional: true, since: 9.0, dtype: float32}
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
  seed: {default: null}
  offset: {default: null}
  out_dtype: {}
  softmax_in_layout:
    doc: The forward call's softmax_out_layout.
    type: string
    default: ""
    choices: ["", same_as_input]
    says: [is not same_as_input or Empty string]

outputs:
  dq: {dtype: TQ, shape: query.shape}
  dk: {dtype: TQ, shape: key.shape}
  dv: {dtype: TQ, shape: value.shape}
  dpse: {doc: "Reserved: the chip does not compute it, and the reference gives zeros.", when: biased, dtype: TQ, shape: pse_shift.shape}
  dq_rope: {when: present(query_rope), dtype: TQ, shape: query_rope.shape}
  dk_rope: {when: present(key_rope), dtype: TQ, shape: key_rope.shape}
  dsink: {when: present(sink), dtype: float32, shape: sink.shape}

rules:
  needs-forward-results:
    require: present(softmax_max) and present(softmax_sum) and present(attention_in)
    message: the gradient needs softmax_max, softmax_sum and attention_in
    hint: pass what the forward call gave
    says: [softmax_max or softmax_sum is nullptr, query or attentionIn is nullptr]
    fails: {softmax_sum: null}
  totals:
    rules:
      sequence-limit: {caveat: forward}
      some-sequence-has-scores:
        after: [packed-length-counts, totals-end]
        require: scores != 0
        message: no sequence has both query tokens and keys
        hint: skip the call, as every gradient is 0
        fails: {actual_seq_qlen: [12, 12], actual_seq_kvlen: [0, 20]}
      zeros-exclude-inputs-for-each-sequence:
        doc: One tiling counts a fall to 0 as a sequence and the next does not, so no number of rows suits both.
        socs: [ascend910b, ascend910_93]
        until: 8.5
        when: scores_with_falls != scores
        require: >-
          not (masked and (sparse_mode == 6 or (atten_mask.rank == 4 and atten_mask.shape[:2] != [1, 1]))
          or biased and (pse_shift.rank == 2 or (pse_shift.rank == 4 and pse_shift.shape[0] != 1)))
        message: in this release, totals that end in 0 exclude a mask, pse or prefix for each sequence
        hint: leave the zeros out
        says: [dim value error, should be same with b n1]
        fails: {actual_seq_qlen: [5, 12, 0], actual_seq_kvlen: [9, 20, 0], pse_shift: "f32[3,4]", pse_type: 2}
      totals-fall-together:
        socs: [ascend910b, ascend910_93]
        after: [packed-length-counts, totals-ascend]
        for: i, pair in enumerate(steps)
        require: min(pair) >= 0 or (actual_seq_qlen.values[i], actual_seq_kvlen.values[i]) == (0, 0)
        message: "only one list of totals falls to 0 at [{i}], which the gradient reads as a negative length"
        hint: end both lists with the same zeros, or repeat the last total
        says: [divisor maskUsedCoreNum]
        fails: {actual_seq_kvlen: [20, 0]}
  masks:
    rules:
      packed-mask:
        require: >-
          atten_mask.shape[-2:] == [most_rows, most_keys] and atten_mask.shape[:-2] in [[], [1, 1], [batch, 1], [batch, N]]
      rows-see-keys: {caveat: forward}
      prefixes:
        when: (masked or on_950) and mode_exists and sparse_mode in [5, 6]
        rules:
          prefix-limit-on-950:
            socs: [ascend950]
            when: sparse_mode == 6
            require: batch <= 2048
            message: "on this chip, sparse_mode 6 takes at most 2048 sequences, not {batch}"
            hint: split the batch
            says: [cannot be greater than 2048]
            fails: {example: packed, with: {actual_seq_qlen: "i64[2049]", actual_seq_kvlen: "i64[2049]", sparse_mode: 6}}
          prefix-range: {caveat: forward}
          prefix-mask-for-each-sequence: {caveat: forward}
      band:
        rules:
          band-touches-the-scores: {after: [band-not-empty, band-within-reach]}
          band-within-reach:
            doc: On A2 and A3, the band is checked even where there is no mask for it to apply to.
            after: [band-not-empty, packed-layout]
            for: i, pair in enumerate(steps[:batch] if packed else [(S, Skv)])
            require: >-
              (i != band_sequence if sparse_mode in [7, 8] else on_950 and min(pair) <= 0)
              or (-next_tockens <= pair[sparse_mode != 0] and -pre_tockens <= pair[sparse_mode == 0])
            message: >-
              the band of pre_tockens {pre_tockens} and next_tockens {next_tockens} lies outside sequence {i}, of
              {pair[0]} query tokens and {pair[1]} keys{'; this release reads a fall to 0 so' if min(pair) < 0 else ''}
            says: [is not support!, "nextToken=", pre_token and next_token is invalid, preTokens cannot be less than]
            fails: {pre_tockens: 30, next_tockens: -25}
      packed-band-has-scores:
        doc: Tiling shares out the scores in the band, and fails if there are none. It reads the band in mode 6 too.
        when: masked and packed and sparse_mode in [0, 4, 6, 7, 8]
        after: [packed-layout, band, packed-band-width]
        require: >-
          any(rows * keys != 0 and (
          -pre_tockens < rows if sparse_mode == 6 and not on_950
          else -next_tockens < rows and -pre_tockens < keys and (sparse_mode == 0 or pre_tockens + next_tockens >= 0)
          if sparse_mode in [0, 6]
          else -next_tockens < keys and -pre_tockens < rows or (sparse_mode != 4 and i != band_sequence))
          for i, rows, keys in sequences)
        message: "the band of pre_tockens {pre_tockens} and next_tockens {next_tockens} misses every sequence"
        says: [divisor blockFactor is 0]
        fails: {example: packed, with: {sparse_mode: 6, pre_tockens: -7, atten_mask: "bool[3072,2048]", prefix: [4, 4]}}
      split-band-needs-mask:
        doc: Tiling finds the sequence that has the band only if there is a mask, and may crash without one.
        socs: [ascend950]
        when: packed and sparse_mode in [7, 8]
        require: masked
        message: "on this chip, sparse_mode {sparse_mode} needs atten_mask"
        hint: pass triu(ones(2048, 2048), 1) as bool, or set sparse_mode to 0
        fails: {example: packed, with: {sparse_mode: 8, atten_mask: null}}
      sparse-mode-needs-mask: {after: [split-band-needs-mask]}
      packed-band-width:
        when: masked and packed and sparse_mode in [0, 4, 7, 8]
        after: [band-not-empty, band-within-reach]
        require: pre_tockens + next_tockens > 0
        message: "in TND, pre_tockens {pre_tockens} and next_tockens {next_tockens} must make a band of two keys or more"
        says: [pre_token and next_token is invalid in the unpad scene]
        fails: {example: packed, with: {sparse_mode: 4, pre_tockens: 0, next_tockens: 0}}
  pse:
    rules:
      pse-type-needs-pse: {socs: [ascend910b, ascend910_93]}
      slopes-need-square-scores: {caveat: forward}
      slopes-in-split-sequences: {when: "biased and sloped and packed and sparse_mode in [7, 8]"}
      pse-row-for-each-sequence:
        when: biased and not sloped and not packed and pse_shift.shape[2] != S
        require: pse_shift.shape[2] != 1 or pse_shift.shape[0] == B
        message: "pse_shift is {pse_shift.shape}, but the gradient needs a bias of one row for each of {B} sequences"
        hint: expand it to [{B}, {N}, 1, {Skv}]
        says: [not casual, The shape of pseShiftOptional must be]
        fails: {pse_shift: "f16[1,4,1,24]"}
  dropout:
    rules:
      dropout-needs-mask:
        after: [long-dropout-needs-mask]
        severity: error
        says: &no_mask [dropMask can not be nullptr, missing dropMask parameter]
      drop-mask-size: {when: dropped and keep_prob != 1}
      long-dropout-needs-mask:
        doc: The same, in TND and past 1024 tokens.
        socs: [ascend910b, ascend910_93]
        when: 0 < keep_prob < 1 and not by_torch and (packed or max(S, Skv) > 1024)
        require: dropped
        message: "keep_prob is {keep_prob}, so the gradient needs the forward call's drop_mask"
        hint: pass that mask, a uint8 tensor with a bit for each weight; or a keep_prob of 1 if nothing was dropped
        says: *no_mask
        fails: {example: packed, with: {keep_prob: 0.9}}
  rope-limits:
    rules:
      rope-is-not-padded:
        when: packed
        after: [packed-layout, value-head-size]
        require: >-
          D == Dv if on_950
          else (D == Dv or (D, Dv) == (192, 128)) and (D % 8 == 0 or short_and_narrow)
        message: "aclnn would pad head sizes of {D} and {Dv}, which it can't do with query_rope and key_rope"
        hint: join the rope's channels to those of query and key
        says: [when shape is not aligned with 128, when shape not aligned with 128]
        fails: {soc: ascend910b, with: {value: "bf16[20,2,64]", dy: "bf16[12,4,64]", attention_in: "bf16[12,4,64]"}}
  sink-excludes-float32:
    after: [sink-on-950]
    require: not present(sink) or TQ != float32
    message: the gradient takes sink only with float16 or bfloat16
    hint: cast query, key and value before the forward call
    says: [with sinkInOptional is not supported, When optional parameter sinkInOptional exists]
    fails:
      query: f32[2,4,8,32]
      key: f32[2,2,24,32]
      value: f32[2,2,24,32]
      dy: f32[2,4,8,32]
      attention_in: f32[2,4,8,32]
      sink: f32[4]
  statistics-layout-on-950:
    socs: [ascend950]
    until: 9.0
    after: [statistics-layout-needs-packed-layout]
    require: softmax_in_layout == ''
    message: in this release, this chip has no gradient for statistics that are laid out like the input
    hint: leave the layout out of both calls, or use CANN 9.1 or later
    says: [no valid template is found]
    fails: {example: packed, with: {softmax_in_layout: same_as_input}}
  statistics-layout-needs-packed-layout:
    socs: [ascend950]
    require: packed or softmax_in_layout == ''
    message: "on this chip, the statistics' layout can be set only in TND, not in {input_layout}"
    hint: leave it out
    says: [must be empty string]
    fails: {softmax_in_layout: same_as_input}

  torch-layout-in-capitals:
    doc: torch_npu's functions look for TND before they put the layout in capitals.
    when: by_torch and packed and not by_out_overload and sparse_mode in [7, 8]
    require: as_written(input_layout) == 'TND'
    message: "with sparse_mode {sparse_mode}, {api} takes input_layout only as TND, not {as_written(input_layout)}"
    suggest: {input_layout: "'TND'"}
    fails:
      api: npu_fusion_attention_grad
      example: packed
      with: {input_layout: tnd, sparse_mode: 8, atten_mask: "bool[2048,2048]"}

  torch-functions:
    doc: What torch_npu's functions ask on A2 and A3, where they draw the forward call's dropout mask again.
    socs: [ascend910b, ascend910_93]
    when: by_torch
    example: megatron
    rules:
      torch-statistics-word:
        when: packed and not (present(sink) or by_out_overload or api == 'npu_fusion_attention_grad_v2')
        require: softmax_layout != 'same_as_input'
        message: "{api} refuses the operator's word same_as_input; its own is TND"
        hint: pass softmax_layout=TND
        says: [The param softmax_layout is not supported]
        fails: {api: npu_fusion_attention_grad, example: packed, with: {softmax_layout: same_as_input}}
      torch-mask-size:
        doc: The mask gets a bit for each of numels, rounded up to 128.
        when: keep_prob != 1 and not by_v3
        after: [keep-prob-range, packed-layout]
        require: align(numels, 128) >= counted_scores
        message: "numels is {numels}, too few for the dropout mask of {counted_scores} weights"
        hint: pass the last result of the forward call, {scores_with_falls}
        says: [dropMask shapeSize is invalid, dropMask has zero elements]
        fails: {keep_prob: 0.9}
      torch-v3-needs-seed:
        since: 9.0
        when: keep_prob != 1 and by_v3
        after: [keep-prob-range]
        require: not surely(not present(seed) or not present(offset)) # their values don't matter
        message: "keep_prob is {keep_prob}, so {api} needs seed and offset to draw the mask again"
        hint: pass the last two results of the forward call
        says: [Tensor must contain exactly one element]
        fails: {api: npu_fusion_attention_grad_v3, example: plain, with: {keep_prob: 0.9}}
  v4-is-for-ascend950:
    since: 9.0
    socs: [ascend910b, ascend910_93]
    require: api != 'aclnnFlashAttentionScoreGradV4'
    caveat: docs
    message: aclnnFlashAttentionScoreGradV4 is for ascend950
    hint: on this chip, call aclnnFlashAttentionScoreGradV3, or aclnnFlashAttentionUnpaddingScoreGradV5 for TND
    fails: {api: aclnnFlashAttentionScoreGradV4, with: {}}
  torch-v3:
    rules:
      v3-is-not-for-ascend950: {fails: {api: npu_fusion_attention_grad_v3, soc: ascend950, with: {}}}
      out-overload-is-packed: {fails: {api: npu_fusion_attention_grad_v3.out, with: {}}}
      out-overload-takes-no-sink: {fails: {api: npu_fusion_attention_grad_v3.out, example: packed, with: {sink: "f32[4]"}}}

apis:
  aclnnFlashAttentionScoreGrad:
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, int[]? prefixOptional, float scaleValue, float keepProb,
      int preTokens, int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode, Tensor! dqOut,
      Tensor! dkOut, Tensor! dvOut, Tensor!? dpseOut)
    with: {key: keyIn, pre_tockens: preTokens, next_tockens: nextTokens}
  aclnnFlashAttentionScoreGradV2:
    like: aclnnFlashAttentionScoreGrad
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, int[]? prefixOptional, int[]? qStartIdxOptional,
      int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, int pseType, Tensor! dqOut, Tensor! dkOut, Tensor! dvOut,
      Tensor!? dpseOut)
  aclnnFlashAttentionScoreGradV3:
    like: aclnnFlashAttentionScoreGrad
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, Tensor? sinkInOptional, int[]? prefixOptional,
      int[]? qStartIdxOptional, int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens,
      int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode, int pseType, Tensor! dqOut,
      Tensor! dkOut, Tensor! dvOut, Tensor!? dpseOut, Tensor!? dsinkOut)
    with: {sink: sinkInOptional}
  aclnnFlashAttentionScoreGradV4:
    since: 9.0
    like: aclnnFlashAttentionScoreGradV3
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, Tensor? sinkInOptional, Tensor? queryRopeOptional,
      Tensor? keyRopeOptional, Tensor? dScaleQOptional, Tensor? dScaleKOptional, Tensor? dScaleVOptional,
      Tensor? dScaleDyOptional, Tensor? dScaleOOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional, int[]? kvStartIdxOptional, float scaleValue,
      float keepProb, int preTokens, int nextTokens, int headNum, str inputLayout, str softmaxInLayout,
      int innerPrecise, int sparseMode, int pseType, int seed, int offset, int outDtype, Tensor! dqOut, Tensor! dkOut,
      Tensor! dvOut, Tensor!? dqRopeOut, Tensor!? dkRopeOut, Tensor!? dpseOut, Tensor!? dsinkOut)
  aclnnFlashAttentionUnpaddingScoreGrad:
    like: aclnnFlashAttentionScoreGrad
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, Tensor! dqOut, Tensor! dkOut, Tensor! dvOut, Tensor!? dpseOut)
  aclnnFlashAttentionUnpaddingScoreGradV2:
    like: aclnnFlashAttentionScoreGrad
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional, int[]? kvStartIdxOptional, float scaleValue,
      float keepProb, int preTokens, int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode,
      int pseType, Tensor! dqOut, Tensor! dkOut, Tensor! dvOut, Tensor!? dpseOut)
  aclnnFlashAttentionUnpaddingScoreGradV3:
    like: aclnnFlashAttentionScoreGrad
    signature: >-
      (Tensor query, Tensor? queryRope, Tensor keyIn, Tensor? keyInRope, Tensor value, Tensor dy,
      Tensor? pseShiftOptional, Tensor? dropMaskOptional, Tensor? paddingMaskOptional, Tensor? attenMaskOptional,
      Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional, Tensor? softmaxInOptional, Tensor? attentionInOptional,
      int[]? prefixOptional, int[]? actualSeqQLenOptional, int[]? actualSeqKvLenOptional, int[]? qStartIdxOptional,
      int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, int pseType, Tensor! dqOut, Tensor!? dqRopeOut, Tensor! dkOut,
      Tensor!? dkRopeOut, Tensor! dvOut, Tensor!? dpseOut)
    with: {key_rope: keyInRope}
  aclnnFlashAttentionUnpaddingScoreGradV4:
    like: aclnnFlashAttentionScoreGrad
    signature: >-
      (Tensor query, Tensor keyIn, Tensor value, Tensor dy, Tensor? pseShiftOptional, Tensor? dropMaskOptional,
      Tensor? paddingMaskOptional, Tensor? attenMaskOptional, Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional,
      Tensor? softmaxInOptional, Tensor? attentionInOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional,
      int[]? actualSeqKvLenOptional, float scaleValue, float keepProb, int preTokens, int nextTokens, int headNum,
      str inputLayout, int innerPrecise, int sparseMode, Tensor! dqOut, Tensor! dkOut, Tensor! dvOut, Tensor!? dpseOut,
      str softmaxInLayout)
  aclnnFlashAttentionUnpaddingScoreGradV5:
    like: aclnnFlashAttentionUnpaddingScoreGradV3
    signature: >-
      (Tensor query, Tensor? queryRope, Tensor keyIn, Tensor? keyInRope, Tensor value, Tensor dy,
      Tensor? pseShiftOptional, Tensor? dropMaskOptional, Tensor? paddingMaskOptional, Tensor? attenMaskOptional,
      Tensor? softmaxMaxOptional, Tensor? softmaxSumOptional, Tensor? softmaxInOptional, Tensor? attentionInOptional,
      Tensor? sinkInOptional, int[]? prefixOptional, int[]? actualSeqQLenOptional, int[]? actualSeqKvLenOptional,
      int[]? qStartIdxOptional, int[]? kvStartIdxOptional, float scaleValue, float keepProb, int preTokens,
      int nextTokens, int headNum, str inputLayout, int innerPrecise, int sparseMode, int pseType, str softmaxInLayout,
      Tensor! dqOut, Tensor!? dqRopeOut, Tensor! dkOut, Tensor!? dkRopeOut, Tensor! dvOut, Tensor!? dpseOut,
      Tensor!? dsinkOut)
    with: {sink: sinkInOptional}

  npu_fusion_attention_grad:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor dy, int head_num, str input_layout, *, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, Tensor? softmax_max=None, Tensor? softmax_sum=None,
      Tensor? softmax_in=None, Tensor? attention_in=None, float scale_value=1., float keep_prob=1.,
      int pre_tockens=2147483647, int next_tockens=2147483647, int inner_precise=0, int seed=0, int offset=0,
      int numels=0, int[]? prefix=None, int[]? actual_seq_qlen=None, int[]? actual_seq_kvlen=None, int sparse_mode=0,
      bool gen_mask_parallel=True, bool sync=False, str softmax_layout="", Tensor? sink=None)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor)
    with:
      pse_shift: pse
      softmax_in_layout: "'same_as_input' if softmax_layout == 'TND' else softmax_layout"
    words: {input_layout: {bsh: BSH, sbh: SBH, bsnd: BSND, bnsd: BNSD, tnd: TND}} # in any letter case
    ignores: [gen_mask_parallel, sync, numels]
    outputs:
      dsink: {dtype: float32, shape: [0]}
    returns: [dq, dk, dv, dpse, dsink]
  npu_fusion_attention_grad_v2:
    like: npu_fusion_attention_grad
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor dy, int head_num, str input_layout, *, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, Tensor? softmax_max=None, Tensor? softmax_sum=None,
      Tensor? softmax_in=None, Tensor? attention_in=None, Tensor? query_rope=None, Tensor? key_rope=None,
      float scale_value=1., float keep_prob=1., int pre_tokens=2147483647, int next_tokens=2147483647,
      int inner_precise=0, int seed=0, int offset=0, int numels=0, int[]? prefix=None, int[]? actual_seq_qlen=None,
      int[]? actual_seq_kvlen=None, int sparse_mode=0, bool gen_mask_parallel=True, bool sync=False, int pse_type=1,
      int[]? q_start_idx=None, int[]? kv_start_idx=None, str softmax_layout="", Tensor? sink=None)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor, Tensor, Tensor)
    with:
      pre_tockens: pre_tokens
      next_tockens: next_tokens
      # Before ascend950, it reads softmax_layout only with a sink.
      softmax_in_layout: >-
        '' if not present(sink) and soc != 'ascend950'
        else 'same_as_input' if softmax_layout == 'TND'
        else softmax_layout
    returns: [dq, dk, dv, dpse, dq_rope, dk_rope, dsink]
  npu_fusion_attention_grad_v3:
    since: 9.0
    like: npu_fusion_attention_grad
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor dy, int head_num, str input_layout, *, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, Tensor? softmax_max=None, Tensor? softmax_sum=None,
      Tensor? softmax_in=None, Tensor? attention_in=None, float scale_value=1., float keep_prob=1.,
      int pre_tockens=2147483647, int next_tockens=2147483647, int inner_precise=0, Tensor? seed=None,
      Tensor? offset=None, SymInt[]? prefix=None, Tensor? actual_seq_qlen=None, Tensor? actual_seq_kvlen=None,
      int sparse_mode=0, bool gen_mask_parallel=True, bool sync=False, str softmax_layout="", Tensor? sink=None)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor)
    traits: [by_v3]
    on_cpu: [actual_seq_qlen, actual_seq_kvlen, seed, offset]
  npu_fusion_attention_grad_v3.out:
    since: 9.1
    like: npu_fusion_attention_grad_v3
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor dy, int head_num, str input_layout, *, Tensor? pse=None,
      Tensor? padding_mask=None, Tensor? atten_mask=None, Tensor? softmax_max=None, Tensor? softmax_sum=None,
      Tensor? softmax_in=None, Tensor? attention_in=None, float scale_value=1., float keep_prob=1.,
      int pre_tockens=2147483647, int next_tockens=2147483647, int inner_precise=0, Tensor? seed=None,
      Tensor? offset=None, int[]? prefix=None, Tensor? actual_seq_qlen=None, Tensor? actual_seq_kvlen=None,
      int sparse_mode=0, bool gen_mask_parallel=True, bool sync=False, str softmax_layout="", Tensor? sink=None,
      Tensor? workspace=None, Tensor(a!) dq, Tensor(b!) dk, Tensor(c!) dv, Tensor(d!) dpse, Tensor(e!) dsink)
      -> (Tensor(a!), Tensor(b!), Tensor(c!), Tensor(d!), Tensor(e!))
    with: {softmax_in_layout: softmax_layout} # this overload does not translate TND
    ignores: [gen_mask_parallel, sync, workspace]
    traits: [by_v3, by_out_overload]
    outputs:
      dpse: &untouched {doc: "Any tensor, which comes back as it is."}
      dsink: *untouched

reference:
  function: opcheck.reference.attention.training:flash_attention_score_grad
  widen: false # it widens one sequence at a time

examples:
  plain:
    call:
      query: f16[2,4,8,32]
      key: f16[2,2,24,32]
      value: f16[2,2,24,32]
      dy: f16[2,4,8,32]
      softmax_max: f32[2,4,8,8]
      softmax_sum: f32[2,4,8,8]
      attention_in: f16[2,4,8,32]
      head_num: 4
      input_layout: BNSD
      scale_value: 0.177
    gives: {dq: "f16[2,4,8,32]", dk: "f16[2,2,24,32]", dpse: null}
  megatron:
    doc: Tokens first, a causal mask of the sequence's own size, and a narrower value.
    api: npu_fusion_attention_grad
    call:
      query: bf16[16,2,192]
      key: bf16[16,2,96]
      value: bf16[16,2,64]
      dy: bf16[16,2,128]
      atten_mask: bool[16,16]
      softmax_max: f32[2,4,16,8]
      softmax_sum: f32[2,4,16,8]
      attention_in: bf16[16,2,128]
      head_num: 4
      input_layout: SBH
      scale_value: 0.144
      next_tockens: 0
    gives: {dv: "bf16[16,2,64]"}
  packed:
    doc: Sequences of 5 and 7 tokens, with 9 and 11 keys, end to end.
    like: causal
    call:
      query: bf16[12,4,32]
      key: bf16[20,2,32]
      value: bf16[20,2,32]
      dy: bf16[12,4,32]
      softmax_max: f32[12,4,8]
      softmax_sum: f32[12,4,8]
      attention_in: bf16[12,4,32]
      actual_seq_qlen: [5, 12]
      actual_seq_kvlen: [9, 20]
      input_layout: TND
  rope:
    like: packed
    call:
      query: bf16[12,4,128]
      key: bf16[20,2,128]
      value: bf16[20,2,128]
      dy: bf16[12,4,128]
      attention_in: bf16[12,4,128]
      query_rope: bf16[12,4,64]
      key_rope: bf16[20,2,64]
    gives: {dq_rope: "bf16[12,4,64]", dk_rope: "bf16[20,2,64]"}
  sink:
    like: causal
    call: {sink: "f32[4]"}
    gives: {dsink: "f32[4]"}
