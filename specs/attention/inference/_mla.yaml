# Multi-head latent attention, as DeepSeek's models have it: 64 more channels for the dot product, passed apart.

let:
  roped: present(query_rope) or present(key_rope)
  mla_layouts: "['BSH', 'BSND', 'BNSD', 'TND', 'BSH_NBSD', 'BSND_NBSD', 'BNSD_NBSD', 'TND_NTD']"
  int8_mla: TQ == int8 and route == 'mla'
  quantised_mla: bits(TQ) == 8 and route == 'mla' # ascend950 takes float8 too
  any_mla_heads: [{until: 9.1, is: false}, {is: bits(TQ) != 8}]
  int8_mla_tokens: [{socs: [ascend950], is: 16}, {until: 9.0, is: 16}, {is: 32}]

inputs:
  query_rope:
    doc: Laid out like query, with a head size of 64. The operator rotates nothing.
    optional: true
    dtype: bfloat16 if bits(TQ) == 8 else TQ
    shape:
      - {when: reads == 'BSH', is: ["...query.shape[:-1]", N * 64]}
      - is: ["...query.shape[:-1]", 64]
    typical: {spread: [0.5 / score_size, 4 / score_size]}
    says: [the rope's head dim should be 64]
  key_rope:
    doc: Laid out and paged like key, with a head size of 64.
    optional: true
    dtype:
      - {when: bits(TQ) == 8, is: bfloat16}
      - {when: is_float(TKV), is: key.dtype}
    shape:
      - {when: paged and key.rank == 5, is: ["...key.shape[:2]", 4, "key.shape[3]", 16]}
      - {when: key.rank == 3 if paged else reads == 'BSH', is: ["...key.shape[:-1]", Nkv * 64]}
      - is: ["...key.shape[:-1]", 64]
    typical: {spread: 1}
    says: [the rope's head dim should be 64]
  dequant_scale_query:
    doc: For a query of 8 bits. In MLA decoding, a scale for each token and head.
    optional: true
    dtype: [{when: quantised_mla, is: float32}]
    shape:
      - {when: quantised_mla and reads == 'BSH', is: [B, S, N]}
      - {when: quantised_mla, is: ["...query.shape[:-1]"]}
    typical: [{when: query.dtype == float8_e4m3fn, range: [0.5, 1]}, {range: [0.01, 0.03]}]

attrs:
  query_quant_mode: {type: int, default: 0, doc: "3, a scale for each token and head, with an int8 query in MLA decoding."}

rules:
  rope:
    doc: query_rope and key_rope, with a head size of 512 in decoding, or of 128.
    when: roped
    example: mla
    rules:
      rope-pair:
        require: present(query_rope) and present(key_rope)
        message: query_rope and key_rope come together
        hint: pass both, or neither
        says: [they should be both null or exist]
        fails: {key_rope: null}
      rope-head-size:
        when: route != 'mla'
        after: [layout-is-for-mla, head-size-limit, value-head-size]
        require: D == Dv == 128
        message: >-
          with rope inputs, query and value have a head size of 128{' or 512' if input_layout in mla_layouts else ''}
          in {input_layout}, not {D} and {Dv}
        hint: the head size of query and key does not count the rope's 64 channels
        says: ["Only layout TND, NTD_TND support query/key D = 128", the D axis of query and key must be 128 or 512]
        fails: {query: "bf16[2,1,4,256]", key: "bf16[4,16,256]", value: "bf16[4,16,256]"}
      rope-needs-packed-layout:
        when: D == 128
        after: [layout-is-for-mla, quantised-cache-route, int8-query-route]
        require: general
        message: "rope inputs with a head size of 128 are not supported {'in NSD' if reads == 'NSD' else 'with a quantised key'}"
        says: ["Only layout TND, NTD_TND support query/key D = 128"]
        fails: {example: joint-prefill, with: {query: "f16[2,4,8,128]", key: "i8[2,2,24,128]", value: "i8[2,2,24,128]", query_rope: "f16[2,4,8,64]", key_rope: "f16[2,2,24,64]"}}

  mla-decoding:
    doc: Rope inputs and a head size of 512.
    when: roped and route == 'mla'
    example: mla
    rules:
      mla-one-kv-head:
        after: [kv-heads-are-the-keys]
        require: stated_kv_heads == 1
        message: "MLA decoding has one key/value head, not {stated_kv_heads}"
        hint: pass the latent cache, which all heads share, and set num_key_value_heads to 1
        fails: {key: "bf16[4,16,1024]", value: "bf16[4,16,1024]", key_rope: "bf16[4,16,128]", num_key_value_heads: 2}
      mla-kv-head-stated:
        since: 9.0
        when: by_checkers
        after: [kv-heads-are-the-keys, mla-one-kv-head]
        require: num_key_value_heads != 0
        message: MLA decoding needs num_key_value_heads to be 1, even with one query head
        suggest: {num_key_value_heads: 1}
        says: [the N axis of key must be 1]
        fails: {query: "bf16[2,1,1,512]", query_rope: "bf16[2,1,1,64]", num_heads: 1, num_key_value_heads: 0}
      mla-sparse-mode:
        require: sparse_mode in [0, 3, 4, 9]
        message: "sparse_mode is {sparse_mode}, but MLA decoding takes {'0, 3, 4 or 9' if has_trees else '0, 3 or 4'}"
        suggest: {sparse_mode: 3}
        says: [= 3 or 4, only support 0/3/4, Only support sparse 0/3/4/9]
        fails: {sparse_mode: 2}
      mla-limits:
        after: [mla-sparse-mode, tree-mask, float-mla-is-not-quantised]
        rules:
          mla-heads:
            require: N <= 128 if any_mla_heads else N in [1, 2, 4, 8, 16, 32, 64, 128]
            message: "MLA decoding takes {'' if any_mla_heads else 'a power of two '}up to 128 as its query heads, not {N}"
            hint: pad query and query_rope with heads of zeros, or split the heads between calls
            says: [group num should be in, in the Decode MLA scenario, "layout only supports 1, 2, 4"]
            fails: {query: "bf16[2,1,130,512]", query_rope: "bf16[2,1,130,64]", num_heads: 130}
          mla-heads-of-betas:
            since: 9.2
            after: [mla-heads]
            require: N in [1, 2, 4, 8, 16, 32, 64, 128]
            severity: warning
            message: "{N} heads in MLA decoding need a build of 9.2 from after August 2026; its betas take only a power of two"
            hint: pad query and query_rope with heads of zeros
            fails: {query: "bf16[2,1,6,512]", query_rope: "bf16[2,1,6,64]", num_heads: 6}
          mla-mask:
            when: masked and sparse_mode != 9
            after: [compressed-mask]
            require: sparse_mode != 0 or atten_mask.rank != 2 if general else sparse_mode != 0 and atten_mask.rank == 2
            message: >-
              MLA decoding takes {'a mask of rank 3 or 4 with sparse_mode 0' if general
              else 'no mask with sparse_mode 0' if sparse_mode == 0 else 'only a mask of rank 2'}
            says: [two dim mask is not supported]
            fails: {atten_mask: "bool[2048,2048]"}
      float-mla-is-not-quantised:
        when: TQ != int8 and not ignores_scales
        require: >-
          is_float(TKV) and not split_scales and not present(antiquant_scale)
          and antiquant_mode == key_antiquant_mode == value_antiquant_mode == 0
        message: "MLA decoding with a query of {TQ} takes no quantised cache, and no antiquant scale or mode"
        hint: keep the cache in {TQ}, or quantise the query to int8 too
        says: [antiquant is not supported in MLA]
        fails: {key: "i8[4,16,512]", value: "i8[4,16,512]"}
      int8-mla:
        when: bits(TQ) == 8
        example: mla-int8
        rules:
          int8-mla-cache:
            when: TQ == int8
            require: paged and key.rank == 5
            message: MLA with an int8 query needs a paged NZ cache, [blocks, 1, 16, block_size, 32]
            hint: page key, value and key_rope as NZ, and pass block_table and block_size
            says: [when the dtype of query is int8]
            fails: {key: "i8[2,128,512]", value: "i8[2,128,512]", key_rope: "bf16[2,128,64]"}
          int8-mla-layout:
            when: TQ == int8
            require: reads != 'BNSD'
            message: "MLA with an int8 query does not take the layout {input_layout}"
            hint: transpose the query to BSND
            says: [when the dtype of query is int8]
            fails: {query: "i8[2,4,1,512]", query_rope: "bf16[2,4,1,64]", dequant_scale_query: "f32[2,4,1]", input_layout: BNSD}
          int8-mla-scales:
            require: present(dequant_scale_query) and present(key_antiquant_scale) and present(value_antiquant_scale)
            message: MLA with a query of {TQ} needs dequant_scale_query, key_antiquant_scale and value_antiquant_scale
            says: [when the dtype of query is int8]
            fails: {dequant_scale_query: null}
          int8-mla-modes:
            require: query_quant_mode == 3 and key_antiquant_mode == 0 and value_antiquant_mode == 0
            message: >-
              query_quant_mode, key_antiquant_mode and value_antiquant_mode are {query_quant_mode},
              {key_antiquant_mode} and {value_antiquant_mode}, but MLA with a query of {TQ} needs 3, 0 and 0
            suggest: {query_quant_mode: 3, key_antiquant_mode: 0, value_antiquant_mode: 0}
            says: [when the dtype of query is int8]
            fails: {query_quant_mode: 0}
          int8-mla-has-no-window:
            require: sparse_mode != 4
            message: MLA with a query of {TQ} does not take sparse_mode 4
            fails: {sparse_mode: 4, atten_mask: "bool[2048,2048]"}
          mla-mode-fits-query:
            when: TQ == int8 and not packed
            after: [mla-sparse-mode, tree-mask, int8-mla-has-no-window]
            require: sparse_mode == 0 if S == 1 else sparse_mode in [3, 9]
            message: >-
              MLA with an int8 query takes sparse_mode 0 for one query token and a mask for more, but has {sparse_mode}
              for {S}
            fails: {sparse_mode: 3, atten_mask: "bool[2048,2048]"}
          mla-few-query-tokens:
            after: [totals, packed-needs-lengths]
            require: longest_query <= int8_mla_tokens
            message: "a sequence has {longest_query} query tokens, but MLA with a query of {TQ} takes {int8_mla_tokens}"
            hint: for longer queries, use a float query
            says: [should not be bigger than]
            fails: {query: "i8[2,33,4,512]", query_rope: "bf16[2,33,4,64]", dequant_scale_query: "f32[2,33,4]", sparse_mode: 3, atten_mask: "bool[2048,2048]"}
          mla-token-limit:
            when: packed
            require: T <= 1048576
            message: "{T} query tokens are more than the 1048576 of MLA with an int8 query"
            hint: split the batch
            says: [query T should <= 1M]
            fails: {query: "i8[1048577,4,512]", query_rope: "bf16[1048577,4,64]", dequant_scale_query: "f32[1048577,4]", actual_seq_lengths: [1, 1048577], input_layout: TND}
          mla-has-no-query-lengths:
            severity: warning
            when: not packed
            require: not has_query_lengths
            message: "in {input_layout}, MLA with an int8 query ignores actual_seq_lengths"
            fails: {actual_seq_lengths: [1, 1]}
          mla-has-no-lse:
            until: 8.5
            require: not softmax_lse_flag
            message: MLA with an int8 query gives no softmax_lse
            says: [output is not supported in MLA]
            fails: {softmax_lse_flag: true}
          int8-mla-takes-no-other-scales:
            require: not (has_matmul_scales or present(antiquant_scale) or split_offsets)
            message: >-
              MLA with a query of {TQ} takes no quantisation input but dequant_scale_query, key_antiquant_scale and
              value_antiquant_scale
            hint: leave out the other scales, and every offset
            says: [when the dtype of query is int8]
            fails: {quant_scale1: "f32[1]"}

  query-scales:
    example: joint-prefill
    doc: dequant_scale_query and query_quant_mode are for MLA with an int8 query alone.
    when: (present(dequant_scale_query) or query_quant_mode != 0) and not int8_mla and not ignores_scales
    rules:
      query-scale-is-for-int8-mla:
        require: not present(dequant_scale_query)
        message: dequant_scale_query is only for MLA decoding with an int8 query
        says: [not support dequantScaleQuery exist]
        fails: {dequant_scale_query: "f32[2,4,8]"}
      query-quant-mode-is-for-int8-mla:
        doc: Decoding on the legacy path ignores it.
        when: general or route != 'decode'
        require: query_quant_mode == 0
        message: "query_quant_mode is {query_quant_mode}, but must be 0 except in MLA decoding with an int8 query"
        suggest: {query_quant_mode: 0}
        fails: {query_quant_mode: 3}
