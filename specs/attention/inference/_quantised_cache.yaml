# An int8 or int4 key and value under a float query ("antiquant"), read as (stored + offset) · scale.
# The scales are split, in key_antiquant_* and value_antiquant_*, or joint, in antiquant_*. Split ones win.

let:
  quantised_cache: TQ != int8 and not is_float(TKV)
  split_scales: present(key_antiquant_scale) or present(value_antiquant_scale)
  split_offsets: present(key_antiquant_offset) or present(value_antiquant_offset)
  joint_scales: present(antiquant_scale) and not split_scales
  has_antiquant_inputs: split_scales or split_offsets or present(antiquant_scale) or present(antiquant_offset)
  equal_modes: key_antiquant_mode == value_antiquant_mode
  channel_and_token: key_antiquant_mode == 0 and value_antiquant_mode == 1
  long_paged_prefill: paged and route == 'prefill' and split_scales and TKV == int8 and TQ == float16 and S > 16
  # The route whose shapes the scales must have, or '' where no shape would be right.
  scaled_route: >-
    '' if not quantised_cache or not legacy
    else route if route == 'decode' and (joint_scales or equal_modes or channel_and_token)
    else route if route == 'nz' and equal_modes
    else 'long prefill' if long_paged_prefill and key_antiquant_mode == 0
    else route if route == 'prefill' and TKV == int8
    and (not paged if joint_scales else equal_modes and S <= 16 and not listed)
    else ''
  # Generated floats of 8 or 4 bits are about 1 already, where integers fill their range.
  unit_scales: key.dtype == float4_e2m1 or query.dtype == float8_e4m3fn
  scaled_tokens: max(key_slots, prefix_length + longest_key)

inputs:
  antiquant_scale:
    doc: The key's scales and then the value's, on the first axis.
    optional: true
    dtype:
      - {when: joint_scales and scaled_route == 'decode' and antiquant_mode == 0, is: query.dtype}
      - {when: joint_scales and scaled_route == 'decode' and antiquant_mode == 1, is: float32}
      - {when: joint_scales and scaled_route == 'prefill' and antiquant_mode == 0 and TQ == float16, is: float16}
    shape:
      - when: joint_scales and scaled_route == 'decode' and antiquant_mode == 0
        any: [[2], [2, Nkv * D], [2, Nkv, D], [2, Nkv, 1, D], [2, 1, Nkv, D]]
      - when: joint_scales and scaled_route == 'decode' and antiquant_mode == 1
        is: [2, batch, at_least(scaled_tokens)]
      - {when: not joint_scales or scaled_route != 'prefill' or antiquant_mode != 0, is: [...]}
      - {when: reads == 'BSH', any: [[2], [2, Nkv * D]]}
      - {when: reads == 'BSND', any: [[2], [2, Nkv, D]]}
      - any: [[2], [2, Nkv, 1, D]]
    typical: {range: [0.005, 0.02]}
    says: [The shape of antiquant parameter]
  antiquant_offset:
    optional: true
    dtype: [{when: present(antiquant_scale), is: antiquant_scale.dtype}]
    shape: [{when: present(antiquant_scale), is: [...antiquant_scale.shape]}]
    typical: {range: [-4, 4]}
  key_antiquant_scale:
    doc: Its shape follows key_antiquant_mode, and differs between decoding, prefill and an NZ cache.
    optional: true
    dtype:
      - {when: quantised_mla, is: float32}
      - {when: "scaled_route == 'decode' and key_antiquant_mode in [0, 2]", is: query.dtype}
      - {when: "scaled_route == 'decode' and key_antiquant_mode in [3, 4, 5]", is: float32}
      - {when: scaled_route == 'long prefill', is: float16}
      - {when: scaled_route != '' and key_antiquant_mode == 0, is: bfloat16}
      - {when: scaled_route != '' and key_antiquant_mode == 1, is: float32}
    shape:
      - {when: quantised_mla, is: [1]}

      - when: scaled_route == 'decode' and key_antiquant_mode == 0
        any: [[1], [1, Nkv * D], [1, Nkv, D], [1, Nkv, 1, D], [1, 1, Nkv, D]]
      - when: scaled_route == 'decode' and key_antiquant_mode == 1
        any: [[batch, at_least(scaled_tokens)], [1, batch, at_least(scaled_tokens)]]
      - {when: scaled_route == 'decode' and key_antiquant_mode == 2, is: [Nkv]}
      - {when: scaled_route == 'decode' and key_antiquant_mode == 3, is: [batch, Nkv, at_least(scaled_tokens)]}
      - {when: scaled_route == 'decode' and key_antiquant_mode == 4 and paged, is: [blocks, page]}
      - {when: scaled_route == 'decode' and key_antiquant_mode == 5 and paged, is: [blocks, Nkv, page]}

      - {when: scaled_route == 'prefill' and key_antiquant_mode == 0, any: [[Nkv * D], [Nkv, D], [Nkv, 1, D]]}
      - {when: scaled_route == 'prefill' and key_antiquant_mode == 1, is: [batch, key_slots]}
      - {when: scaled_route == 'long prefill' and reads == 'BSH', is: [1, Nkv * D]}
      - {when: scaled_route == 'long prefill' and reads == 'BSND', is: [1, Nkv, D]}

      - {when: scaled_route == 'nz' and key_antiquant_mode == 0 and reads == 'BSH', is: [Nkv * D]}
      - {when: scaled_route == 'nz' and key_antiquant_mode == 0 and (packed or reads == 'BSND'), is: [Nkv, D]}
      - {when: scaled_route == 'nz' and key_antiquant_mode == 0, is: [Nkv, 1, D]}
      - {when: scaled_route == 'nz' and key_antiquant_mode == 1, is: [batch, at_least(key_slots)]}
    typical: [{when: unit_scales, range: [0.5, 1]}, {range: [0.005, 0.02]}]
    says: [The shape of antiquant parameter, should be float32, in perChannel mode, in perToken mode]
  key_antiquant_offset:
    optional: true
    dtype: [{when: present(key_antiquant_scale), is: key_antiquant_scale.dtype}]
    shape: [{when: present(key_antiquant_scale), is: [...key_antiquant_scale.shape]}]
    typical: {range: [-4, 4]}
  value_antiquant_scale:
    doc: Like key_antiquant_scale, unless the key is scaled by channel and the value by token.
    optional: true
    dtype:
      - {when: scaled_route == 'decode' and channel_and_token, is: float32}
      - {when: scaled_route != '' or quantised_mla, is: key_antiquant_scale.dtype}
    shape:
      - when: scaled_route == 'decode' and channel_and_token
        any: [[batch, at_least(scaled_tokens)], [1, batch, at_least(scaled_tokens)]]
      - {when: scaled_route != '' or quantised_mla, is: [...key_antiquant_scale.shape]}
    typical: [{when: unit_scales, range: [0.5, 1]}, {range: [0.005, 0.02]}]
  value_antiquant_offset:
    optional: true
    dtype: [{when: present(value_antiquant_scale), is: value_antiquant_scale.dtype}]
    shape: [{when: present(value_antiquant_scale), is: [...value_antiquant_scale.shape]}]
    typical: {range: [-4, 4]}

attrs:
  antiquant_mode:
    doc: What has a joint scale of its own. 0, the tensor or each channel; 1, each token.
    type: int
    default: 0
  key_antiquant_mode:
    doc: >-
      What has a split scale of its own. 0, the tensor or each channel; 1, each token; 2, each head; 3, each token and
      head; 4 and 5 are 1 and 3 with the scales paged like the cache.
    type: int
    default: 0
  value_antiquant_mode: {type: int, default: 0, doc: The same for value.}

rules:
  quantised-cache:
    doc: An int8 or int4 key and value under a float query, read as (stored + offset) · scale.
    when: quantised_cache or (has_antiquant_inputs or antiquant_mode != 0) and not ignores_scales
    after: [float-mla-is-not-quantised, int8-mla]
    example: split-decode
    rules:
      quantised-cache-route:
        when: quantised_cache
        require: route != 'packed'
        message: "a key and value of {TKV} are not supported in this call in {input_layout}"
        hint: use BSH, BSND or BNSD; from CANN 9.0, TND takes an int8 NZ cache, with at most 16 query tokens a sequence
        says: [not support KV Antiquant]
        fails: {example: packed, with: {key: "i8[20,2,64]", value: "i8[20,2,64]"}}
      quantised-cache-needs-scales:
        when: quantised_cache
        after: [quantised-cache-route, int4-route, nz-scales]
        require: split_scales or present(antiquant_scale)
        message: "a key and value of {TKV} need scales"
        hint: pass key_antiquant_scale and value_antiquant_scale
        says: [the input antiquant scale is NULL, dequant scale should not be null]
        fails: {key_antiquant_scale: null, value_antiquant_scale: null}
      float-cache-takes-no-scales:
        when: is_float(TKV)
        require: not split_scales and (not present(antiquant_scale) or (legacy and route in ['prefill', 'packed']))
        message: "antiquant scales are for an int8 or int4 key, not one of {TKV}"
        hint: leave out the scales and their offsets
        says: [KV antiquant is unenabled]
        fails: {cann: 8.5, with: {key: "f16[2,2,24,64]", value: "f16[2,2,24,64]"}}
      joint-scale-ignored:
        when: is_float(TKV)
        after: [float-cache-takes-no-scales]
        require: not present(antiquant_scale)
        caveat: docs
        message: "antiquant_scale is for an int8 key, and is ignored with {TKV}"
        fails: {example: prefill, cann: 8.5, with: {antiquant_scale: "f16[2]"}}
      pairs:
        after: [quantised-cache-route, quantised-cache-needs-scales, float-cache-takes-no-scales, nz-scales]
        rules:
          split-scales-pair:
            require: present(key_antiquant_scale) == present(value_antiquant_scale)
            message: key_antiquant_scale and value_antiquant_scale come together
            fails: {value_antiquant_scale: null}
          split-offsets-pair:
            after: [split-scales-pair, offset-needs-scale]
            require: present(key_antiquant_offset) == present(value_antiquant_offset)
            message: key_antiquant_offset and value_antiquant_offset come together
            hint: pass both, or neither
            fails: {key_antiquant_offset: "f16[1,2,64]"}
          offset-needs-scale:
            require: (split_scales or not split_offsets) and (present(antiquant_scale) or not present(antiquant_offset))
            message: an antiquant offset needs the scale of the same name
            hint: pass the scale too, or leave out the offset
            says: ["dequant scale is null, but"]
            fails: {antiquant_offset: "f16[2]"}

      scales-in-decoding:
        when: route == 'decode' and quantised_cache
        rules:
          split-modes:
            when: split_scales
            require: (equal_modes and 0 <= key_antiquant_mode <= 5) or channel_and_token
            message: >-
              key_antiquant_mode is {key_antiquant_mode} and value_antiquant_mode is {value_antiquant_mode}, but they
              must be one mode from 0 to 5, or 0 and 1
            suggest: {key_antiquant_mode: value_antiquant_mode, value_antiquant_mode: key_antiquant_mode}
            says: [quant mode should be the same]
            fails: {value_antiquant_mode: 2}
          paged-scales-need-paged-cache:
            when: split_scales and equal_modes and key_antiquant_mode in [4, 5]
            require: paged
            message: "antiquant mode {key_antiquant_mode} is for a paged cache"
            hint: without block_table, use mode {1 if key_antiquant_mode == 4 else 3}
            says: [must be used in page attention scene]
            fails: {key_antiquant_scale: "f32[2,24]", value_antiquant_scale: "f32[2,24]", key_antiquant_mode: 4, value_antiquant_mode: 4}
          mixed-modes-need-float16:
            when: split_scales and channel_and_token and TKV == int8
            require: TQ == float16
            caveat: docs
            message: "an int8 key scaled by channel with a value scaled by token needs a float16 query, not {TQ}"
            hint: cast the query and the key's scales to float16
            fails: {query: "bf16[2,4,1,64]", key_antiquant_scale: "bf16[1,2,64]", value_antiquant_scale: "f32[2,24]", value_antiquant_mode: 1}
          joint-mode:
            when: joint_scales
            require: 0 <= antiquant_mode <= 2
            message: "antiquant_mode is {antiquant_mode}, but must be 0 or 1"
            says: [antiquantMode value]
            fails: {example: joint-decode, with: {antiquant_mode: 3}}
          joint-mode-by-head:
            when: joint_scales
            require: antiquant_mode != 2
            caveat: docs
            message: antiquant_mode is 2, but should be 0 or 1
            hint: for a scale for each head, use split scales in mode 2
            fails: {example: joint-decode, with: {antiquant_mode: 2}}

      prefill-joint-mode:
        when: route in ['prefill', 'packed']
        after: [quantised-cache-route]
        require: antiquant_mode == 0
        message: "antiquant_mode is {antiquant_mode}, but must be 0 {on_route}"
        suggest: {antiquant_mode: 0}
        says: [antiquant_mode is not supported]
        fails: {example: joint-prefill, with: {antiquant_mode: 1}}
      prefill-joint-needs-float16:
        when: route == 'prefill' and quantised_cache and joint_scales
        after: [int4-route]
        require: TQ == float16
        message: "in prefill, antiquant_scale needs a float16 query, not {TQ}"
        hint: with a bfloat16 query of at most 16 tokens, pass key_antiquant_scale and value_antiquant_scale
        says: [when data type of query is bf16]
        fails: {example: joint-prefill, with: {query: "bf16[2,4,8,32]", antiquant_scale: "bf16[2]"}}
      split-scales-in-prefill:
        when: route == 'prefill' and quantised_cache and split_scales and not long_paged_prefill
        after: [int4-route, nz-route]
        example: split-prefill
        rules:
          split-prefill-few-tokens:
            require: S <= 16
            message: "query has {S} tokens, but split scales allow 16"
            hint: for longer queries pass antiquant_scale, with a float16 query
            says: [is larger than 16]
            fails: {query: "bf16[2,4,17,32]"}
          split-prefill-modes:
            require: equal_modes and key_antiquant_mode in [0, 1]
            message: >-
              key_antiquant_mode is {key_antiquant_mode} and value_antiquant_mode is {value_antiquant_mode}, but in
              prefill both are 0 or both are 1
            fails: {value_antiquant_mode: 1}
          split-prefill-excludes:
            require: not listed and not left_padded
            message: "prefill can't combine split scales with {'lists of keys and values' if listed else 'left padding'}"
            hint: pass antiquant_scale instead, with a float16 query
            fails: {kv_padding_size: "i64[1]", actual_seq_lengths_kv: [20, 9]}
          split-prefill-is-bfloat16:
            after: [split-prefill-few-tokens]
            require: TQ == bfloat16 and not int8_output
            caveat: docs
            message: in prefill, split scales need a query and an output of bfloat16
            hint: pass a bfloat16 query, and no quant_scale2
            fails: {query: "f16[2,4,8,32]"}
      paged-prefill-scales:
        when: route == 'prefill' and paged and quantised_cache and TKV == int8
        example: split-long-prefill
        rules:
          nz-route:
            require: key.rank != 5
            message: >-
              an int8 NZ cache takes at most 16 query tokens, in BSH, BSND, BNSD or TND; this call has {S}, in {input_layout}
            hint: use a cache of rank 3 or 4
            says: [must be all 3/4]
            fails: {example: nz, with: {query: "bf16[2,17,1280]"}}
          paged-prefill-takes-split-scales:
            after: [nz-route, prefill-joint-needs-float16]
            require: not joint_scales
            message: prefill from a paged int8 cache takes key_antiquant_scale and value_antiquant_scale, not antiquant_scale
            fails: {key_antiquant_scale: null, value_antiquant_scale: null, antiquant_scale: "f16[2]"}
          long-paged-prefill:
            when: long_paged_prefill
            after: [nz-route]
            require: >-
              input_layout in ['BSH', 'BSND'] and sparse_mode == 3 and inner_precise == 1 and not biased
              and key_antiquant_mode == value_antiquant_mode == 0
            message: >-
              more than 16 query tokens against a paged int8 cache need BSH or BSND, sparse_mode 3, inner_precise 1,
              scales by channel, and no pse_shift
            suggest: {inner_precise: 1}
            says: [PA perchannel antiquant]
            fails: {inner_precise: 0}

  int4-cache:
    doc: A key and value of int4, or of int32 with eight to an element.
    when: TKV == int4
    example: int4
    rules:
      int4-route:
        after: [quantised-cache-route, float-mla-is-not-quantised]
        require: route == 'decode'
        message: "an int4 key and value are not supported {on_route}, only in decoding one token"
        hint: use an int8 cache
        says: [is INT4 or INT32]
        fails: {query: "f16[2,4,8,64]"}
      int4-in-decoding:
        when: route == 'decode'
        rules:
          int4-head-size:
            require: D % 64 == 0
            message: "the head size is {D}, but int4 needs a multiple of 64"
            says: [is INT4 or INT32]
            fails: {query: "f16[2,4,1,32]", key: "int4[2,2,24,32]", value: "int4[2,2,24,32]", key_antiquant_scale: "f16[1,2,32]", value_antiquant_scale: "f16[1,2,32]"}
          int4-excludes:
            require: not int8_output and not present(kv_padding_size)
            message: "an int4 key and value can't be combined with {'quant_scale2' if int8_output else 'kv_padding_size'}"
            hint: leave it out, or use an int8 cache
            says: [is INT4 or INT32]
            fails: {quant_scale2: "f32[1]"}
          int4-paged-layout:
            when: paged
            require: reads != 'BNSD'
            message: "a paged int4 cache needs BSH or BSND, not {input_layout}"
            hint: transpose the query to BSND
            fails: {key: "int4[4,32,128]", value: "int4[4,32,128]", block_table: "i32[2,1]", block_size: 32, actual_seq_lengths_kv: [24]}
          int4-is-not-paged:
            after: [int4-paged-layout]
            require: not paged
            caveat: docs
            message: an int4 cache should not be paged
            hint: use an int8 cache
            fails: {query: "f16[2,1,256]", input_layout: BSH, key: "int4[4,32,128]", value: "int4[4,32,128]", block_table: "i32[2,1]", block_size: 32, actual_seq_lengths_kv: [24]}
          int4-scale-granularity:
            require: >-
              key_antiquant_mode != 2 and (key_antiquant_mode != 0 or key_antiquant_scale.numel != 1) if split_scales
              else antiquant_mode != 0 or antiquant_scale.numel != 2
            caveat: docs
            message: int4 takes scales by channel or by token, not one for the tensor or for each head
            hint: repeat the scale for each channel
            fails: {key_antiquant_scale: "f16[1]", value_antiquant_scale: "f16[1]"}

  nz-cache:
    doc: Up to 16 query tokens against a paged int8 cache of rank 5. The rules of decoding hold too.
    when: key.rank == 5 and route == 'nz'
    after: [int8-query-route, int4-route]
    example: nz
    rules:
      nz-query:
        require: TQ == bfloat16 and D == 128
        message: "an int8 NZ cache needs a bfloat16 query with a head size of 128, not {TQ} with {D}"
        hint: cast the query, or use a cache of rank 3 or 4
        says: [IFA GQA with KV NZ]
        fails: {query: "f16[2,1,1280]"}
      nz-block-size:
        when: block_size == page
        require: page in [128, 512]
        message: "block_size is {block_size}, but an int8 NZ cache needs 128 or 512"
        hint: allocate the cache in blocks of 128 tokens
        says: [IFA GQA with KV NZ]
        fails: {key: "i8[2,1,4,256,32]", value: "i8[2,1,4,256,32]", block_size: 256}
      nz-precision:
        after: [inner-precise-range]
        require: inner_precise == 1
        message: "inner_precise is {inner_precise}, but an int8 NZ cache needs 1"
        suggest: {inner_precise: 1}
        doc: torch_npu's default is 0, so pass it there.
        says: [IFA GQA with KV NZ]
        fails: {inner_precise: 0}
      nz-scales:
        require: split_scales and not split_offsets and not present(antiquant_scale) and not present(antiquant_offset)
        message: an int8 NZ cache takes key_antiquant_scale and value_antiquant_scale, with no offsets or joint scales
        hint: quantise the cache symmetrically, or pass it with rank 3 or 4
        says: [IFA GQA with KV NZ]
        fails: {key_antiquant_offset: "bf16[128]", value_antiquant_offset: "bf16[128]"}
      nz-modes:
        require: equal_modes and key_antiquant_mode in [0, 1]
        message: >-
          key_antiquant_mode is {key_antiquant_mode} and value_antiquant_mode is {value_antiquant_mode}, but with an
          int8 NZ cache both are 0 or both are 1
        says: [IFA GQA with KV NZ]
        fails: {value_antiquant_mode: 1}
      nz-mask:
        after: [tree-mask]
        require: sparse_mode == 3 and masked and (packed or S != 1) or sparse_mode == 0 and not masked and longest_query == 1
        message: >-
          with an int8 NZ cache, {'one query token takes sparse_mode 0 and no mask' if longest_query == 1
          else 'several query tokens take sparse_mode 3 and the compressed mask'}
        hint: >-
          {'set sparse_mode to 0, and leave out atten_mask' if longest_query == 1
          else 'set sparse_mode to 3, and pass atten_mask'}
        says: [IFA GQA with KV NZ]
        fails: {query: "bf16[2,2,1280]"}
      nz-has-no-lse:
        until: 8.5
        require: not softmax_lse_flag
        message: there is no softmax_lse with an int8 NZ cache
        says: [SoftmaxLse output is not supported]
        fails: {softmax_lse_flag: true}
      nz-has-no-query-lengths:
        when: not packed
        require: not has_query_lengths
        caveat: docs
        message: an int8 NZ cache takes no actual_seq_lengths
        fails: {actual_seq_lengths: [1, 1]}

unchecked:
  - when: paged and quantised_cache and TKV == int8 and route == 'prefill' and legacy
    message: tiling takes some prefill from a paged int8 cache, but upstream's documents disagree on whether it works
  - when: prefixed and split_scales and quantised_cache and route == 'prefill' and legacy
    message: the sources don't settle split scales with a shared prefix in prefill
  - when: TKV == int4 and not split_scales and route == 'prefill' and legacy
    message: the sources don't settle an int4 key without split scales in prefill
    waives: [int4-route]
  - when: (split_scales or present(antiquant_scale)) and TQ == int8 and route == 'prefill' and legacy
    message: the sources don't settle antiquant scales with an int8 query in prefill
