# A query, key and value of 8 bits on ascend950. MLA's own rules are with those of int8 on the other chips.

let:
  quant_modes: "[query_quant_mode, key_antiquant_mode, value_antiquant_mode]"
  # How the three are scaled, or '' where this part does not apply.
  query_scheme:
    - {socs: [ascend950], since: 9.0, until: 9.0, is: "'mla' if bits(query.dtype) == 8 and route == 'mla' else ''"}
    - socs: [ascend950]
      since: 9.1
      is: >-
        '' if bits(query.dtype) != 8
        else 'mla' if route == 'mla'
        else 'tensor' if query.dtype == int8
        else 'mx' if quant_modes == [6, 6, 8]
        else 'head' if quant_modes == [3, 3, 2] and has_head_scales
        else 'none'
    - is: "''"
  has_head_scales: [{until: 9.1, is: false}, {is: true}]
  mx_block_sizes: [{until: 9.1, is: "[512, 1024]"}, {is: "[64, 128, 256, 512, 1024]"}]
  takes_given_output: (level == 'aclnn' or by_out_overload) and not present(out_dtype)
  gives_only_bfloat16: query.dtype == int8 or roped
  given_out_dtypes: "[bfloat16] if gives_only_bfloat16 else [float16, bfloat16]"
  given_out_dtype: >-
    asked_out_dtype if not takes_given_output
    else attentionOut.dtype if level == 'aclnn' and present(attentionOut)
    else attention_out.dtype if level == 'torch' and present(attention_out)
    else asked_out_dtype
  asked_out_dtype: out_dtype if present(out_dtype) else usual_out_dtype

  # Each scale of a float8 query with the shapes that it may have. The last axis of an MX scale pairs two groups of 32.
  float8_scales: >-
    [['dequant_scale_query', dequant_scale_query, [[N, T]] if query_scheme == 'head'
    else [[T, N, D // 64, 2], [Nkv, T, N // Nkv, D // 64, 2]]],
    ['key_antiquant_scale', key_antiquant_scale, [[blocks, Nkv, page] if query_scheme == 'head' else mx_key_scales]],
    ['value_antiquant_scale', value_antiquant_scale, [[Nkv] if query_scheme == 'head' else mx_value_scales]]]
  mx_key_scales: >-
    [key.shape[0], Nkv, D // 64, 2] if not paged
    else [blocks, Nkv, page, D // 64, 2] if key.rank == 4
    else [blocks, Nkv, page // 16, D // 64, 16, 2]
  mx_value_scales: >-
    [sum(ceil_div(length, 64) for length in key_lengths), Nkv, D, 2] if not paged
    else [blocks, Nkv, page // 64, D, 2] if key.rank == 4
    else [blocks, Nkv, D // 16, page // 64, 16, 2]

rules:
  ascend950-quantised-query:
    doc: >-
      A query of 8 bits. Outside MLA, int8 has one scale for each tensor; float8_e4m3fn has MX scales, with the query's,
      key's and value's modes 6, 6 and 8, or from 9.2 scales by head, with 3, 3 and 2.
    socs: [ascend950]
    since: 9.0
    when: query_scheme != ''
    example: ascend950-mx
    rules:
      ascend950-float8-scheme:
        since: 9.1
        when: query_scheme not in ['mla', 'tensor']
        require: TQ == float8_e4m3fn and query_scheme != 'none'
        message: >-
          outside MLA, a query of {TQ} {'is not supported' if TQ != float8_e4m3fn
          else 'needs query, key and value modes of 6, 6 and 8, or of 3, 3 and 2' if has_head_scales
          else 'needs query, key and value modes of 6, 6 and 8'}; the modes are {quant_modes}
        hint: quantise query, key and value to float8_e4m3fn with MX scales, in TND
        fails: {value_antiquant_mode: 6}
      ascend950-int8-query-gives-bfloat16:
        since: 9.1
        doc: Under aclnn, the tensor that is handed in decides the output's dtype.
        when: query_scheme == 'tensor'
        require: not int8_output and (takes_given_output or asked_out_dtype == bfloat16)
        message: on this chip, an int8 query gives only bfloat16, and this call asks for another dtype
        hint: set out_dtype to bfloat16, and leave out quant_scale2
        fails: {example: int8, with: {}}
      ascend950-quantised-query-output:
        when: query_scheme != 'tensor' and present(out_dtype) and not int8_output
        require: out_dtype == bfloat16 or (out_dtype == float16 and not roped)
        message: "out_dtype is {out_dtype}, but a query of {TQ} gives {'bfloat16 with rope inputs' if roped else 'float16 or bfloat16'}"
        suggest: {out_dtype: bfloat16}
        fails: {out_dtype: int8}
      ascend950-quantised-query-destination:
        when: takes_given_output and not int8_output
        rules:
          ascend950-aclnn-destination:
            when: present(attentionOut)
            require: attentionOut.dtype in given_out_dtypes
            message: "attentionOut is {attentionOut.dtype}, but with this query of {TQ} must be one of {given_out_dtypes}"
            hint: allocate it as bfloat16
            fails: {api: aclnnFusedInferAttentionScoreV5, with: {attentionOut: "i8[12,4,64]"}}
          ascend950-torch-destination:
            when: present(attention_out)
            require: attention_out.dtype in given_out_dtypes
            message: "attention_out is {attention_out.dtype}, but with this query of {TQ} must be one of {given_out_dtypes}"
            hint: allocate it as bfloat16
            fails: {api: npu_fused_infer_attention_score_v2.out, with: {attention_out: "i8[12,4,64]", softmax_lse: "f32[1]"}}
      ascend950-quantised-query-heads:
        since: 9.1
        when: query_scheme != 'mla'
        after: [kv-heads-are-the-keys, heads-share-equally, cache-axis-order]
        rules:
          ascend950-quantised-query-head-limit:
            require: N <= 256
            message: "num_heads is {N}, but a query of {TQ} has at most 256"
            hint: split the heads between calls
            fails: {example: ascend950-int8, with: {query: "i8[2,257,8,32]", key: "i8[2,257,24,32]", value: "i8[2,257,24,32]", num_heads: 257, num_key_value_heads: 257}}
          ascend950-quantised-query-group-limit:
            require: N <= 64 * stated_kv_heads
            message: "{N} query heads share {stated_kv_heads} key/value heads, but with a query of {TQ} at most 64 share one"
            hint: split the query's heads between calls
            fails: {example: ascend950-int8, with: {query: "i8[2,65,8,32]", key: "i8[2,1,24,32]", value: "i8[2,1,24,32]", num_heads: 65, num_key_value_heads: 1}}
      ascend950-quantised-query-has-no-sink:
        since: 9.1
        when: query_scheme != 'mla'
        require: not present(learnable_sink)
        message: "a query of {TQ} can't be combined with learnable_sink"
        hint: keep query, key and value in float16 or bfloat16 for this call
        fails: {learnable_sink: "bf16[4]", inner_precise: 0}
      ascend950-quantised-query-cache:
        when: query_scheme == 'mla' and paged and key.rank == 4
        after: [cache-axis-order, int8-mla-cache]
        require: reads not in ['BSH', 'BSND']
        message: "with a query of {TQ}, a cache of rank 4 does not go with {input_layout}"
        hint: use a cache of [blocks, block_size, Nkv·D]
        fails: {example: ascend950-float8-mla, with: {key: "float8_e4m3fn[2,1,128,512]", value: "float8_e4m3fn[2,1,128,512]", key_rope: "bf16[2,1,128,64]"}}

      ascend950-int8-query:
        since: 9.1
        when: query_scheme == 'tensor'
        example: ascend950-int8
        rules:
          ascend950-int8-query-layout:
            after: [int8-query-route, layout-is-for-mla, ascend950-layout]
            require: plain_layout and S != 1
            message: "outside MLA, an int8 query needs several tokens in BSH, BSND, BNSD or BNSD_BSND; this call has {S} in {input_layout}"
            hint: pass the query as float16 or bfloat16
            fails: {query: "i8[2,4,1,32]"}
          ascend950-int8-query-scales:
            require: quant_modes == [0, 0, 0] and not has_antiquant_inputs and not present(dequant_scale_query)
            message: outside MLA, an int8 query takes no antiquant or query scale, offset or mode
            hint: leave them out; its scales are dequant_scale1, quant_scale1 and dequant_scale2
            fails: {query_quant_mode: 3}
          ascend950-int8-query-scale-shape:
            after: [int8-query-needs-scales]
            require: dequant_scale1.shape == quant_scale1.shape == dequant_scale2.shape == [1]
            message: >-
              dequant_scale1, quant_scale1 and dequant_scale2 are {dequant_scale1.shape}, {quant_scale1.shape} and
              {dequant_scale2.shape}, but each must be [1]
            hint: pass each of the three as one value, of shape [1]
            fails: {quant_scale1: "f32[1,1]"}
          ascend950-int8-query-excludes:
            require: Dv == D and not roped
            message: >-
              outside MLA, an int8 query can't be combined with
              {'rope inputs' if roped else 'a value of another head size'}
            hint: keep query, key and value in float16 or bfloat16 for this call
            fails: {value: "i8[2,2,24,16]"}

      ascend950-float8-query:
        since: 9.1
        when: query_scheme in ['mx', 'head']
        after: [ascend950-float8-scheme]
        rules:
          ascend950-float8-layout:
            require: input_layout == ('TND' if query_scheme == 'mx' else 'NTD_TND')
            message: "modes of {quant_modes} need the layout {'TND' if query_scheme == 'mx' else 'NTD_TND'}, not {input_layout}"
            hint: lay the sequences end to end, in that layout
            fails: {example: ascend950-float8-by-head, with: {input_layout: NTD}}
          ascend950-float8-head-size:
            require: Dv == D and D in ([64, 128] if query_scheme == 'mx' else [128])
            message: "the head sizes are {D} and {Dv}, but modes of {quant_modes} need both {'64 or both ' if query_scheme == 'mx' else ''}128"
            fails: {value: "float8_e4m3fn[20,2,32]"}
          ascend950-float8-cache-shape:
            require: not paged or key.rank in [4, 5] if query_scheme == 'mx' else paged and key.rank == 4
            message: >-
              {'with MX scales, a paged cache has rank 4 or 5' if query_scheme == 'mx'
              else 'scales by head need a paged cache of rank 4'}
            hint: use a cache of [blocks, Nkv, block_size, D], with block_table
            fails: {example: ascend950-float8-by-head, with: {key: "float8_e4m3fn[2,128,256]", value: "float8_e4m3fn[2,128,256]"}}
          ascend950-float8-block-size:
            when: paged
            after: [cache-axis-order, block-size-is-the-caches, block-size-range]
            require: block_size in (mx_block_sizes if query_scheme == 'mx' else [128])
            message: "block_size is {block_size}, but modes of {quant_modes} need one of {mx_block_sizes if query_scheme == 'mx' else [128]}"
            hint: allocate the cache in blocks of {512 if query_scheme == 'mx' else 128} tokens
            fails: {example: ascend950-float8-by-head, with: {key: "float8_e4m3fn[2,2,256,128]", value: "float8_e4m3fn[2,2,256,128]", block_size: 256}}
          ascend950-float8-mask:
            after: [ascend950-has-no-tree]
            require: sparse_mode == 3 or (sparse_mode == 0 and not masked)
            message: "a query of {TQ} takes sparse_mode 0 with no mask, or 3; this call has {sparse_mode}{' with a mask' if masked else ''}"
            suggest: {sparse_mode: 3}
            fails: {sparse_mode: 2}
          ascend950-float8-precision:
            after: [inner-precise-range]
            require: inner_precise in [0, 1]
            message: "inner_precise is {inner_precise}, but a query of {TQ} needs 0 or 1"
            suggest: {inner_precise: 1}
            fails: {inner_precise: 2}
          ascend950-float8-excludes:
            require: not (biased or left_padded or prefixed or listed or (roped and query_scheme == 'head'))
            message: >-
              modes of {quant_modes} can't be combined with {'pse_shift' if biased else 'left padding' if left_padded
              else 'a shared prefix' if prefixed else 'lists of keys and values' if listed else 'rope inputs'}
            hint: keep query, key and value in float16 or bfloat16 for this call
            fails: {example: ascend950-float8-by-head, with: {query_rope: "bf16[4,12,64]", key_rope: "bf16[2,2,128,64]"}}
          ascend950-float8-needs-scales:
            require: present(dequant_scale_query) and present(key_antiquant_scale) and present(value_antiquant_scale)
            message: "a query of {TQ} needs dequant_scale_query, key_antiquant_scale and value_antiquant_scale"
            hint: pass all three
            fails: {dequant_scale_query: null}
          ascend950-float8-takes-no-other-scales:
            require: >-
              not (split_offsets or present(antiquant_scale) or present(antiquant_offset) or present(dequant_scale1)
              or present(dequant_scale2) or int8_output or present(quant_offset2))
            message: "a query of {TQ} takes no offset, and no scale but its own, the key's, the value's and quant_scale1"
            hint: leave the others out
            fails: {dequant_scale1: "f32[1]"}
          ascend950-float8-weight-scale:
            when: present(quant_scale1)
            require: quant_scale1.shape == [1]
            message: "quant_scale1 is {quant_scale1.shape}, but must be [1]"
            fails: {quant_scale1: "f32[2]"}
          ascend950-float8-scales:
            after:
              [ascend950-float8-needs-scales, ascend950-float8-layout, ascend950-float8-head-size,
               ascend950-float8-cache-shape, ascend950-float8-block-size, ascend950-float8-excludes,
               kv-heads-are-the-keys, heads-share-equally, heads-positive, packed-needs-lengths, totals]
            rules:
              ascend950-float8-scale-dtype:
                for: name, scales, shapes in float8_scales
                require: scales.dtype == (float8_e8m0 if query_scheme == 'mx' else float32)
                message: "{name} is {scales.dtype}, but modes of {quant_modes} need {float8_e8m0 if query_scheme == 'mx' else float32}"
                fails: {key_antiquant_scale: "f32[20,2,1,2]"}
              ascend950-float8-scale-shape:
                for: name, scales, shapes in float8_scales
                require: scales.shape in shapes
                message: "{name} is {scales.shape}, but with modes of {quant_modes} must be {shapes[0]}"
                hint: give it that shape
                fails: {value_antiquant_scale: "float8_e8m0[1,2,64,2]"}

  ascend950-first-quantised-query:
    doc: In CANN 9.0, the only query of 8 bits is float8_e4m3fn, in MLA decoding.
    socs: [ascend950]
    since: 9.0
    until: 9.0
    when: bits(TQ) == 8
    example: ascend950-float8-mla
    rules:
      ascend950-first-query-scheme:
        require: TQ == float8_e4m3fn and route == 'mla'
        message: "this release takes a query of 8 bits only as float8_e4m3fn in MLA decoding, not as {TQ} {on_route}"
        hint: keep query, key and value in float16 or bfloat16, or use CANN 9.1
        says: [Per-tensor quant scenario is not supported, Per-block quant scenario is not supported]
        fails: {example: ascend950-int8, with: {}}
      ascend950-first-mla-heads:
        after: [ascend950-first-query-scheme, mla-heads]
        require: N in [32, 64, 128]
        message: "in this release, MLA with a query of {TQ} takes 32, 64 or 128 heads, not {N}"
        hint: pad query, query_rope and dequant_scale_query with more heads, or use CANN 9.1
        says: [when enable ifa mla fullquant]
        fails: {example: ascend950-float8-mla, with: {}}
      ascend950-first-mla-layout:
        after: [ascend950-first-query-scheme]
        require: input_layout == reads
        message: "in this release, MLA with a query of {TQ} takes BSH, BSND, BNSD or TND, not {input_layout}"
        suggest: {input_layout: reads}
        says: [must be BSH/BSND/BNSD/TND]
        fails: {input_layout: BSND_NBSD}

examples:
  ascend950-int8:
    soc: ascend950
    like: int8
    call: {out_dtype: bfloat16}
    gives: {attention_out: "bf16[2,4,8,32]"}
  ascend950-float8-mla:
    soc: ascend950
    like: mla-int8
    call:
      query: float8_e4m3fn[2,1,4,512]
      key: float8_e4m3fn[2,128,512]
      value: float8_e4m3fn[2,128,512]
      key_rope: bf16[2,128,64]
    gives: {attention_out: "bf16[2,1,4,512]"}
  ascend950-mx:
    doc: Query and key have a scale for each 32 channels, and value for each 32 tokens of a sequence.
    soc: ascend950
    like: packed
    call:
      query: float8_e4m3fn[12,4,64]
      key: float8_e4m3fn[20,2,64]
      value: float8_e4m3fn[20,2,64]
      dequant_scale_query: float8_e8m0[12,4,1,2]
      key_antiquant_scale: float8_e8m0[20,2,1,2]
      value_antiquant_scale: float8_e8m0[2,2,64,2]
      query_quant_mode: 6
      key_antiquant_mode: 6
      value_antiquant_mode: 8
    gives: {attention_out: "f16[12,4,64]"}
  ascend950-float8-by-head:
    doc: Query and key have a scale for each token and head, and value for each head.
    soc: ascend950
    like: packed
    call:
      query: float8_e4m3fn[4,12,128]
      key: float8_e4m3fn[2,2,128,128]
      value: float8_e4m3fn[2,2,128,128]
      block_table: i32[2,1]
      actual_seq_lengths_kv: [9, 11]
      dequant_scale_query: f32[4,12]
      key_antiquant_scale: f32[2,2,128]
      value_antiquant_scale: f32[2]
      input_layout: NTD_TND
      block_size: 128
      query_quant_mode: 3
      key_antiquant_mode: 3
      value_antiquant_mode: 2
    gives: {attention_out: "f16[12,4,128]"}
