# Quantised calls on ascend950. The scales mean what they do on the other chips, but their rules differ.

let:
  # The shapes of a scale for the whole tensor, or for each channel.
  channel_shapes:
    - until: 9.0
      is: >-
        [[1], [1, Nkv * D], [1, Nkv, D], [1, Nkv, 1, D],
        *([[1, 1, Nkv, D]] if longest_query == 1 else [[Nkv * D], [Nkv, D], [Nkv, 1, D]])]
    - is: "[[1], [Nkv * D], [1, Nkv * D], [Nkv, D], [1, Nkv, D], [Nkv, 1, D], [1, Nkv, 1, D], [1, 1, Nkv, D]]"
  scales_in_use: "[['key', key_antiquant_scale, key_antiquant_mode], ['value', value_antiquant_scale, value_antiquant_mode]]"
  modes_of_dtype: >-
    [0, 1, 2, 3, 4, 5] if TKV == int8 else [0, 1, 3] if TKV == int4 else [0] if TKV == hifloat8
    else [6] if TKV == float4_e2m1 else [0, 1] if is_ascend950s_first else [0, 1, 4]
  # What quant_scale2 may round the output to. PyTorch has no hifloat8, so there it takes out_dtype to ask for it.
  rounded_out_dtypes: >-
    [TKV] if TKV != TQ else [int8] if prefixed
    else [int8, float8_e4m3fn] if takes_given_output and level == 'torch' else [int8, float8_e4m3fn, hifloat8]

rules:
  ascend950-quantised-cache:
    doc: A key and value of 8 or 4 bits under a query of 16, on ascend950. Mode 6, for float4_e2m1, has a scale for each 32 channels.
    socs: [ascend950]
    since: 9.0
    when: TKV != TQ
    example: split-decode
    rules:
      ascend950-split-scales:
        require: >-
          present(key_antiquant_scale) and present(value_antiquant_scale)
          and not present(antiquant_scale) and not present(antiquant_offset) and antiquant_mode == 0
        message: "on this chip, a key of {TKV} takes key_antiquant_scale and value_antiquant_scale, and no joint scales"
        hint: pass the two, and leave out antiquant_scale, antiquant_offset and antiquant_mode
        says: [keyAntiquantScale and valueAntiquantScale must exist, only supports key/value split mode]
        fails: {example: joint-decode, with: {}}
      ascend950-offsets:
        when: split_offsets
        require: present(key_antiquant_offset) and present(value_antiquant_offset) and not is_float(TKV)
        message: key_antiquant_offset and value_antiquant_offset come together, and only with an int8 or int4 key
        fails: {key_antiquant_offset: "f16[1,2,64]"}
      ascend950-modes:
        require: (equal_modes and key_antiquant_mode in modes_of_dtype) or (channel_and_token and not is_float(TKV))
        message: >-
          key_antiquant_mode is {key_antiquant_mode} and value_antiquant_mode is {value_antiquant_mode}, but with a key
          of {TKV} both are one of {modes_of_dtype}{'' if is_float(TKV) else ', or they are 0 and 1'}
        suggest: {key_antiquant_mode: value_antiquant_mode, value_antiquant_mode: key_antiquant_mode}
        fails: {value_antiquant_mode: 2}
      ascend950-scales:
        after: [ascend950-split-scales, ascend950-modes, kv-heads-are-the-keys]
        rules:
          ascend950-scale-dtype:
            for: half, scales, mode in scales_in_use
            require: scales.dtype == (TQ if mode in [0, 2] else float8_e8m0 if mode == 6 else float32)
            message: >-
              {half}_antiquant_scale is {scales.dtype}, but in mode {mode} must be
              {TQ if mode in [0, 2] else float8_e8m0 if mode == 6 else float32}
            fails: {key_antiquant_scale: "f32[1,2,64]"}
          ascend950-scale-shape:
            for: half, scales, mode in scales_in_use
            require: >-
              scales.shape in channel_shapes and (TKV == int8 or channel_and_token or scales.numel != 1) if mode == 0
              else scales.shape == [Nkv] if mode == 2
              else paged and scales.shape == ([blocks, page] if mode == 4 else [blocks, Nkv, page]) if mode in [4, 5]
              else scales.rank == 5 and scales.shape
              == [1, batch, Nkv, key_slots if is_ascend950s_first else max(scales.shape[3], scaled_tokens), D // 32] if mode == 6
              else scales.shape[:-1] in ([[batch], [1, batch]] if mode == 1 else [[batch, Nkv]])
              and scales.shape[-1] >= scaled_tokens
            message: >-
              {half}_antiquant_scale is {scales.shape}, but in mode {mode} it has a scale for each
              {['channel, [Nkv, D]', 'token, [B, keys]', 'head, [Nkv]', 'head and token, [B, Nkv, keys]',
              'token of a paged cache, [blocks, block_size]',
              'head and token of a paged cache, [blocks, Nkv, block_size]',
              '32 channels of each head and token, [1, B, Nkv, keys, D / 32]'][mode]}
            hint: reshape the scales, or set the mode that their shape stands for
            fails: {key_antiquant_scale: "f16[3,64]"}
          ascend950-scales-match:
            when: equal_modes
            after: [ascend950-scale-shape]
            require: key_antiquant_scale.shape == value_antiquant_scale.shape
            message: "key_antiquant_scale is {key_antiquant_scale.shape}, but value_antiquant_scale is {value_antiquant_scale.shape}"
            hint: give the two one shape
            fails: {key_antiquant_scale: "f16[2,64]"}
          ascend950-mixed-modes:
            when: channel_and_token and TKV == int8
            require: TQ == float16 and not int8_output
            message: an int8 key scaled by channel with a value scaled by token needs a query and an output of float16
            fails: {value_antiquant_scale: "f32[2,24]", value_antiquant_mode: 1, quant_scale2: "f32[1]"}
      ascend950-quantised-layout:
        require: >-
          input_layout in ['BSH', 'BSND', 'BNSD'] or (input_layout == 'BNSD_BSND' and S != 1)
          or (input_layout == 'TND' and TKV != int8)
        message: "a key of {TKV} is not supported in {input_layout}{' with one query token' if input_layout == 'BNSD_BSND' else ''}"
        suggest: {input_layout: reads}
        fails: {input_layout: BNSD_BSND}
      ascend950-quantised-excludes:
        require: Dv == D and not roped and not present(learnable_sink) and not (prefixed and is_float(TKV))
        message: >-
          a key of {TKV} can't be combined with {'a value of another head size' if Dv != D else 'rope inputs' if roped
          else 'learnable_sink' if present(learnable_sink) else 'a shared prefix'}
        hint: keep key and value in {TQ} for this call
        fails: {learnable_sink: "f16[4]", inner_precise: 0}
      ascend950-float4-head-size:
        when: TKV == float4_e2m1
        require: D % 32 == 0
        message: "the head size is {D}, but a key of float4_e2m1 has a scale for each 32 channels"
        hint: pad query, key and value with zeros to a head size of {align(D, 32)}
        fails: {example: ascend950-float4-cache, with: {query: "f16[2,4,1,72]", key: "float4_e2m1[2,2,24,72]", value: "float4_e2m1[2,2,24,72]"}}
      ascend950-quantised-output:
        when: int8_output
        require: bits(TKV) == 8 and given_out_dtype == TKV and (not is_float(TKV) or key_antiquant_mode == 0)
        message: "with quant_scale2, the output must have the key's dtype, {TKV}; a float key also needs scales by channel"
        fails: {example: int4, with: {quant_scale2: "f32[1]"}}
      ascend950-quantised-decoding:
        when: longest_query == 1
        require: sparse_mode == 0
        message: "sparse_mode is {sparse_mode}, but with one query token a key of {TKV} needs 0"
        suggest: {sparse_mode: 0}
        says: ["When S of query equal to 1, sparseMode only supports 0"]
        fails: {sparse_mode: 3, atten_mask: "bool[2048,2048]"}
      ascend950-quantised-prefill:
        when: longest_query != 1 and not is_float(TKV)
        after: [ascend950-quantised-layout]
        require: >-
          TKV == int8 and TQ == bfloat16 and S <= 16 and equal_modes and key_antiquant_mode in [0, 1]
          and not (int8_output or listed or paged or left_padded)
        message: >-
          several query tokens against an integer key need int8 in modes 0 or 1, a bfloat16 query and output, at most 16
          tokens, and no list, paged cache or left padding
        hint: use a float8_e4m3fn cache, which has none of these limits
        fails: {query: "f16[2,4,8,64]"}
      ascend950-quantised-paging:
        when: paged
        after: [cache-axis-order, block-size-is-the-caches, block-size-range]
        example: ascend950-float8-cache
        rules:
          ascend950-quantised-block-size:
            require: block_size <= 512 and block_size % (256 // bits(TKV)) == 0
            message: "block_size is {block_size}, but a cache of {TKV} needs a multiple of {256 // bits(TKV)}, up to 512"
            hint: allocate the cache in blocks of 128 tokens
            fails: {key: "float8_e4m3fn[8,16,64]", value: "float8_e4m3fn[8,16,64]", block_size: 16}
          ascend950-quantised-cache-shape:
            require: reads in ['BNSD', 'TND'] if key.rank == 4 else key.rank != 5 or tile == 16
            message: >-
              {'a quantised cache of rank 4 needs BNSD or TND' if key.rank == 4
              else 'on this chip, the last axis of an NZ cache under a float query is 16'}
            hint: use a cache of [blocks, block_size, Nkv·D]
            fails: {key: "float8_e4m3fn[8,2,32,32]", value: "float8_e4m3fn[8,2,32,32]"}
      ascend950-first-cache-limits:
        doc: Limits that 9.1 lifted.
        until: 9.0
        after: [kv-heads-are-the-keys, heads-share-equally, cache-axis-order]
        rules:
          ascend950-first-group-limit:
            require: N <= 64 * stated_kv_heads
            message: "{N} query heads share {stated_kv_heads} key/value heads, but with a key of {TKV} at most 64 share one"
            hint: split the query's heads between calls
            says: [cannot be greater than 64]
            fails: {query: "f16[2,130,1,64]", num_heads: 130}
          ascend950-first-kv-head-limit:
            require: stated_kv_heads <= 256
            message: "there are {stated_kv_heads} key/value heads, but a key of {TKV} allows 256"
            hint: split the heads between calls
            says: [cannot be greater than 256]
            fails: {query: "f16[2,257,1,64]", key: "i8[2,257,24,64]", value: "i8[2,257,24,64]", key_antiquant_scale: "f16[1]", value_antiquant_scale: "f16[1]", num_heads: 257, num_key_value_heads: 0}
          ascend950-first-4-bit-head-size:
            when: bits(TKV) == 4
            after: [ascend950-float4-head-size]
            require: D % 64 == 0
            message: "the head size is {D}, but a key of {TKV} needs a multiple of 64"
            hint: pad query, key and value with zeros to a head size of {align(D, 64)}
            says: [headDims must be a multiple of]
            fails: {query: "f16[2,4,1,32]", key: "int4[2,2,24,32]", value: "int4[2,2,24,32]", key_antiquant_scale: "f16[1,2,32]", value_antiquant_scale: "f16[1,2,32]"}
          ascend950-first-enough-blocks:
            when: paged and has_key_lengths
            after: [block-size-is-the-caches, block-size-range, table-reaches-every-key]
            require: blocks_needed <= blocks
            message: "the sequences need {blocks_needed} blocks, but the cache has {blocks}, and with a key of {TKV} they may share none"
            hint: give the cache at least {blocks_needed} blocks
            fails: {example: ascend950-float8-cache, with: {key: "float8_e4m3fn[1,32,64]", value: "float8_e4m3fn[1,32,64]"}}

  ascend950-int8-mla:
    doc: What MLA with a query of 8 bits needs on ascend950, beyond the rules of the other chips.
    socs: [ascend950]
    since: 9.0
    when: quantised_mla
    example: mla-int8
    rules:
      ascend950-int8-mla-mask:
        after: [mla-mode-fits-query, mla-sparse-mode, int8-mla-has-no-window, ascend950-has-no-tree]
        require: sparse_mode == 3 or not masked
        message: "MLA with a query of {TQ} takes a mask only with sparse_mode 3, not {sparse_mode}"
        fails: {atten_mask: "bool[2,1,256]"}
      ascend950-int8-mla-excludes:
        require: >-
          not (int8_output or present(learnable_sink) or present(antiquant_offset)) and (packed or not has_query_lengths)
        message: >-
          MLA with a query of {TQ} takes no
          {'quant_scale2' if int8_output else 'learnable_sink' if present(learnable_sink)
          else 'antiquant_offset' if present(antiquant_offset) else 'actual_seq_lengths outside a packed layout'}
        says: [must be empty in IFA MLA and non-TND/NTD scenarios]
        fails: {actual_seq_lengths: [1, 1]}
      ascend950-first-mla-decodes-unmasked:
        until: 9.0
        when: longest_query == 1
        after: [ascend950-first-query-scheme, ascend950-int8-mla-mask, mla-sparse-mode, int8-mla-has-no-window, ascend950-has-no-tree]
        require: sparse_mode == 0
        message: "in this release, MLA with one query token of {TQ} needs sparse_mode 0, not {sparse_mode}"
        hint: set sparse_mode to 0, and leave out atten_mask
        says: [Only support sparse 0 without mask when ifa mla fullquant]
        fails: {example: ascend950-float8-mla, with: {sparse_mode: 3, atten_mask: "bool[2048,2048]"}}

examples:
  ascend950-float8-cache:
    soc: ascend950
    like: paged-decode
    call:
      key: float8_e4m3fn[8,32,64]
      value: float8_e4m3fn[8,32,64]
      key_antiquant_scale: f16[2,32]
      value_antiquant_scale: f16[2,32]
      block_size: 32
    gives: {attention_out: "f16[2,1,128]"}
  ascend950-float4-cache:
    soc: ascend950
    like: split-decode
    call:
      key: float4_e2m1[2,2,24,64]
      value: float4_e2m1[2,2,24,64]
      key_antiquant_scale: float8_e8m0[1,2,2,24,2]
      value_antiquant_scale: float8_e8m0[1,2,2,24,2]
      key_antiquant_mode: 6
      value_antiquant_mode: 6
    gives: {attention_out: "f16[2,4,1,64]"}
