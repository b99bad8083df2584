opcheck: 2
name: FusedInferAttentionScore
summary: Attention for inference (MHA, GQA and MLA), on whole prompts and token by token, with paged and quantised KV caches.
doc: |
  attention_out = softmax(scale · Q·Kᵀ + pse, over the keys that each row sees) · V, for each sequence and head.

  Upstream has three bodies of code, and the call and the release decide which is its path:
    split-fuse  a float call in TND with a head size of up to 256; grouped heads need inner_precise 0
    general     the other float calls; in 8.5, only those with the usual head sizes
    legacy      every quantised call, NSD, and what is left
  Each has a block of rules under its name. The other blocks are features, whose rules say where the paths differ.
  On ascend950 every call takes the general path, with the blocks named after that chip.

  Within a path, the first route that fits applies:
    mla      rope inputs, and a head size of 512
    nz       an int8 cache of rank 5, and at most 16 query tokens a sequence
    packed   a layout whose sequences lie end to end: TND, NTD
    decode   one query token; with a float key, in BSH, BSND or BNSD and with one head size
    prefill  the rest, and NSD at any length
  The legacy path's messages say PFA for prefill and packed, and IFA for the others.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and master of August 2026, attention/fused_infer_attention_score
socs: [ascend910b, ascend910_93, ascend950]
releases: [8.5, 9.0, 9.1, 9.2]

include:
  - inference/_paths.yaml
  - inference/_heads.yaml
  - inference/_lengths.yaml
  - inference/_masks.yaml
  - inference/_paged_cache.yaml
  - inference/_shared_prefix.yaml
  - inference/_mla.yaml
  - inference/_sinks.yaml
  - inference/_int8_query_and_output.yaml
  - inference/_quantised_cache.yaml
  - inference/_output.yaml
  - inference/_fused_infer_apis.yaml
  - inference/_fused_infer_examples.yaml
  - inference/_packed_nz.yaml
  - inference/_ascend950.yaml
  - inference/_ascend950_quantised.yaml
  - inference/_ascend950_quantised_query.yaml

let:
  score_size: max(abs(scale) * D ** 0.5, 0.01)
  route: >-
    'mla' if roped and D == 512 and input_layout in mla_layouts
    else ('packed' if packed else 'prefill') if on_ascend950
    else ('nz' if packs_nz and longest_query <= 16 else 'packed') if packed
    else 'prefill' if reads == 'NSD'
    else 'nz' if key.rank == 5 and not is_float(TKV) and S <= 16 and input_layout == reads
    else 'decode' if S == 1 and (not is_float(TKV) or (input_layout == reads and not roped and Dv == D))
    else 'prefill'
  quantises: int8_output or bits(query.dtype) == 8
  usual_out_dtype: >-
    int8 if int8_output
    else TQ if bits(query.dtype) != 8
    else float16 if not present(query_rope)
    else bfloat16 if query.dtype == int8
    else query_rope.dtype

dtypes:
  - {TQ: float16, TKV: [float16, int8, int4]}
  - {TQ: bfloat16, TKV: [bfloat16, int8, int4]}
  - {TQ: int8, TKV: int8}
  - {socs: [ascend950], TQ: [float16, bfloat16], TKV: [float8_e4m3fn, hifloat8, float4_e2m1]}
  - {socs: [ascend950], TQ: float8_e4m3fn, TKV: float8_e4m3fn}
  - {socs: [ascend950], TQ: hifloat8, TKV: hifloat8}

drift:
  dtypes: The def file fills in its optional inputs loosely; their dtypes here are those that tiling accepts.
  out_dtype: The def file writes none as 0.

inputs:
  query: {}
  key: {}
  value: {}
  pse_shift: {}
  atten_mask: {}
  actual_seq_lengths: {}
  actual_seq_lengths_kv: {}
  dequant_scale1: {}
  quant_scale1: {}
  dequant_scale2: {}
  quant_scale2: {}
  quant_offset2: {}
  antiquant_scale: {}
  antiquant_offset: {}
  block_table: {}
  query_padding_size: {}
  kv_padding_size: {}
  key_antiquant_scale: {}
  key_antiquant_offset: {}
  value_antiquant_scale: {}
  value_antiquant_offset: {}
  key_shared_prefix: {}
  value_shared_prefix: {}
  actual_shared_prefix_len: {}
  query_rope: {}
  key_rope: {}
  key_rope_antiquant_scale: {optional: true, doc: Reserved.}
  dequant_scale_query: {}
  learnable_sink: {}
  q_start_idx: {dtype: int64, optional: true, values: true, doc: For ascend950 only.}
  kv_start_idx: {dtype: int64, optional: true, values: true, doc: For ascend950 only.}

attrs:
  num_heads: {}
  scale: {type: float, default: 1.0, doc: "Multiplies Q·Kᵀ. Models pass 1/√D, which is not the default."}
  pre_tokens: {}
  next_tokens: {}
  input_layout: {aliases: [layout]}
  num_key_value_heads: {}
  sparse_mode: {}
  inner_precise: {}
  block_size: {}
  antiquant_mode: {}
  softmax_lse_flag: {}
  key_antiquant_mode: {}
  value_antiquant_mode: {}
  query_quant_mode: {}
  pse_type: {type: int, default: 0, doc: Reserved.}
  out_dtype:
    doc: The dtype of attention_out, with quant_scale2 or a query of 8 bits. Its numbers are PyTorch's, and 0 is none.
    type: dtype
    default: null
    words: {"0": -1, "1": int8, "5": float16, "15": bfloat16, "23": float8_e5m2, "24": float8_e4m3fn, "290": hifloat8}

outputs:
  attention_out:
    dtype:
      - {when: takes_given_output and query_scheme != '' and not int8_output, is: given_out_dtypes}
      - {when: takes_given_output and on_ascend950 and int8_output, is: rounded_out_dtypes}
      - {when: present(out_dtype) and quantises, is: out_dtype}
      - is: usual_out_dtype
  softmax_lse:
    doc: The natural logarithm of the sum of exp(score) in each row; +∞ for a row that sees no key.
    when: softmax_lse_flag
    dtype: float32
    shape:
      - {when: not known(query.rank), is: query.shape}
      - {when: not known(value.rank), is: value.shape}
      - {when: packed, is: [T, N, 1]}
      - {when: reads == 'NSD', is: [1, N, S, 1]}
      - is: ["query.shape[0]", N, S, 1]

rules:
  # These rules of the parts do not hold on ascend950, whose own block has what takes their place.
  head-size-aligned: &not-950 {socs: [ascend910b, ascend910_93]}
  unequal-head-sizes: *not-950
  packed-head-sizes: *not-950
  packed-usual-head-size: *not-950
  packed-mask-needs-mode: *not-950
  float-nz-cache-route: *not-950
  paged-kv-heads-stated: *not-950
  flat-mask-route: *not-950
  flat-decode-mask: *not-950
  mla-mask: *not-950
  mla-heads-of-betas: *not-950
  tree-mask: *not-950
  int8-output-route: *not-950
  int8-output-in-prefill: *not-950
  int8-output-unchecked: *not-950
  sink-head-size: *not-950
  sink-excludes: *not-950
  quantised-cache: *not-950
  int4-cache: *not-950
  quantised-head-limits: *not-950
  empty-key: *not-950
  mla-has-no-query-lengths: *not-950
  mla-token-limit: *not-950
  first-checks: *not-950
  mask-not-empty: *not-950
  pse-type-is-zero: {since: 9.1}
  inner-precise-unchecked: {since: 9.1}
  padding-unchecked: {after: [padding-route, ascend950-lists-are-not-padded]}
  rope-head-size: {when: route != 'mla' and query_scheme != 'mx'}
  nz-tile: {when: key.rank == 5 and (TKV == TQ or not on_ascend950)}

  v5-is-for-ascend950:
    since: 9.0
    socs: [ascend910b, ascend910_93]
    require: api != 'aclnnFusedInferAttentionScoreV5'
    severity: warning
    message: aclnnFusedInferAttentionScoreV5 is for ascend950
    hint: on this chip, call aclnnFusedInferAttentionScoreV4
    fails: {api: aclnnFusedInferAttentionScoreV5, with: {}}
  nz-cache-needs-table:
    require: not lacks_table
    message: key and value have rank 5, as a paged NZ cache has, but there is no block_table
    hint: pass block_table, with block_size and actual_seq_lengths_kv
    fails: {example: nz, with: {block_table: null}}
  heads:
    rules:
      packed-kv-heads-stated:
        when: counts_kv_heads and num_key_value_heads == 0
        after: [heads-share-equally]
        require: Nkv == N
        caveat: docs
        message: "key has {Nkv} heads and query {N}, so num_key_value_heads should be {Nkv}, not 0"
        suggest: {num_key_value_heads: Nkv}
        fails: {example: split-fuse, with: {num_key_value_heads: 0}}
  out-dtype:
    doc: A dtype for attention_out, as npu_fused_infer_attention_score_v2 takes one.
    when: present(out_dtype)
    rules:
      out-dtype-needs-quantisation:
        when: level == 'torch' and not quantises
        require: out_dtype == TQ
        message: "out_dtype is {out_dtype}, but an output that is not quantised has the query's dtype, {TQ}"
        hint: leave out_dtype out, and cast the result
        fails: {api: npu_fused_infer_attention_score_v2, with: {out_dtype: bfloat16}}
      out-dtype-on-this-chip:
        socs: [ascend910b, ascend910_93]
        when: level == 'torch' and quantises
        require: out_dtype in [float16, bfloat16, int8]
        message: "out_dtype is {out_dtype}, but this chip gives only float16, bfloat16 or int8"
        hint: leave out_dtype out
        fails: {api: npu_fused_infer_attention_score_v2, example: int8-output, with: {out_dtype: float8_e4m3fn}}
  torch-parameters:
    doc: The parameters that torch_npu gained with its release for CANN 9.0.
    until: 8.5
    when: level == 'torch'
    rules:
      out-dtype-is-newer:
        require: not present(out_dtype)
        message: "{api} has no out_dtype in torch_npu 7.3.0, which goes with CANN 8.5"
        hint: leave it out
        fails: {api: npu_fused_infer_attention_score_v2, with: {out_dtype: float16}}
      quant-scale-p-is-newer:
        when: api == 'npu_fused_infer_attention_score_v2'
        require: not present(quant_scale1)
        message: "{api} has no quant_scale_p in torch_npu 7.3.0, which goes with CANN 8.5"
        hint: leave it out
        fails: {api: npu_fused_infer_attention_score_v2, with: {quant_scale1: "f32[1]"}}
  stray-scales:
    when: ignores_scales and unquantised
    after: [ascend950-float-takes-no-scales, ascend950-has-no-joint-mode]
    require: >-
      not (has_antiquant_inputs or present(dequant_scale_query))
      and antiquant_mode == key_antiquant_mode == value_antiquant_mode == query_quant_mode == 0
    caveat: lapsed
    message: "query and key are {TQ}, so the call has no use for antiquant or query scales, offsets and modes"
    hint: leave them out
    fails: {antiquant_scale: "f16[2]"}
  key-rope-scale-is-reserved:
    when: present(key_rope_antiquant_scale)
    require: not on_ascend950 if int8_mla or query_scheme != '' else ignores_scales or (legacy and route in ['prefill', 'packed'])
    message: key_rope_antiquant_scale is reserved, and this call must leave it out
    fails: {example: joint-decode, with: {key_rope_antiquant_scale: "f16[64]"}}

apis:
  npu_fused_infer_attention_score_v2:
    words: {out_dtype: {"0": uint8}} # to the operator, 0 is none

unchecked:
  - when: present(q_start_idx) or present(kv_start_idx) or pse_type != 0
    message: no aclnn entry for these chips passes q_start_idx, kv_start_idx or pse_type
  - when: >-
      present(out_dtype) and (quantises or level != 'torch') and out_dtype != usual_out_dtype and query_scheme == ''
      and not (on_ascend950 and int8_output and bits(out_dtype) == 8)
    message: the rules for an out_dtype other than the usual one are not recorded
  - socs: [ascend910b, ascend910_93]
    when: quantised_cache and route == 'prefill' and D in [160, 384, 416, 448, 512] and S > 16
    message: >-
      at this head size, tiling's tiles for prefill sometimes leave no buffer for an int8 cache, and it fails with
      "cannot find valid sKvAntiquantFactor"; another inner_precise or head size may pass
  - when: present(key_rope_antiquant_scale)
    message: key_rope_antiquant_scale is reserved, and what it does is not recorded

reference:
  function: opcheck.reference.attention.fused_infer:fused_infer_attention_score
  widen: false # it widens one sequence at a time, so that a large cache is never copied whole
