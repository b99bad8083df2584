# Multi-head latent attention, as DeepSeek's models have it: 64 more channels for the dot product, passed apart.

let:
  roped: present(query_rope) or present(key_rope)
  mla_layouts: "['BSH', 'BSND', 'BNSD', 'TND', 'BSH_NBSD', 'BSND_NBSD', 'BNSD_NBSD', 'TND_NTD']"
  int8_mla: TQ == int8 and route == 'mla'

inputs:
  query_rope:
    doc: Laid out like query, with a head size of 64. The operator rotates nothing.
    optional: true
    dtype: bfloat16 if TQ == int8 else TQ
    shape:
      - {when: reads == 'BSH', is: ["...query.shape[:-1]", N * 64]}
      - is: ["...query.shape[:-1]", 64]
    says: [the rope's head dim should be 64]
  key_rope:
    doc: Laid out and paged like key, with a head size of 64.
    optional: true
    dtype:
      - {when: TQ == int8, is: bfloat16}
      - {when: is_float(TKV), is: key.dtype}
    shape:
      - {when: paged and key.rank == 5, is: ["...key.shape[:2]", 4, "key.shape[3]", 16]}
      - {when: key.rank == 3 if paged else reads == 'BSH', is: ["...key.shape[:-1]", Nkv * 64]}
      - is: ["...key.shape[:-1]", 64]
    says: [the rope's head dim should be 64]
  dequant_scale_query:
    doc: For an int8 query in MLA decoding, a scale for each token and head.
    optional: true
    dtype: [{when: int8_mla, is: float32}]
    shape:
      - {when: int8_mla and reads == 'BSH', is: [B, S, N]}
      - {when: int8_mla, is: ["...query.shape[:-1]"]}
    typical: {range: [0.01, 0.03]}

attrs:
  query_quant_mode: {type: int, default: 0, doc: "3, a scale for each token and head, with an int8 query in MLA decoding."}

rules:
  rope:
    doc: query_rope and key_rope, with a head size of 512 in decoding, or of 128 in a packed layout.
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
        says: ["Only layout TND, NTD_TND support query/key D = 128"]
        fails: {query: "bf16[2,1,4,256]", key: "bf16[4,16,256]", value: "bf16[4,16,256]"}
      rope-needs-packed-layout:
        when: D == 128
        after: [layout-is-for-mla]
        require: packed
        caveat: later
        message: "rope inputs with a head size of 128 need TND or NTD_TND, not {input_layout}"
        hint: pack the sequences as TND
        says: ["Only layout TND, NTD_TND support query/key D = 128"]
        fails: {query: "bf16[2,1,4,128]", key: "bf16[4,16,128]", value: "bf16[4,16,128]"}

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
      mla-sparse-mode:
        require: sparse_mode in [0, 3, 4]
        message: "sparse_mode is {sparse_mode}, but MLA decoding takes 0, 3 or 4"
        suggest: {sparse_mode: 3}
        says: [= 3 or 4]
        fails: {sparse_mode: 2}
      mla-limits:
        caveat: later
        after: [mla-sparse-mode]
        rules:
          mla-heads:
            require: N in [1, 2, 4, 8, 16, 32, 64, 128]
            message: "MLA decoding takes a power of two up to 128 as its query heads, not {N}"
            hint: pad query and query_rope with heads of zeros, or split the heads between calls
            says: [group num should be in]
            fails: {query: "bf16[2,1,6,512]", query_rope: "bf16[2,1,6,64]", num_heads: 6}
          mla-mask:
            when: masked
            after: [compressed-mask]
            require: sparse_mode != 0 and atten_mask.rank == 2
            message: "MLA decoding takes {'no mask with sparse_mode 0' if sparse_mode == 0 else 'only a mask of rank 2'}"
            fails: {atten_mask: "bool[2048,2048]"}
          mla-mode-fits-query:
            when: not packed and sparse_mode != 4
            require: sparse_mode == (0 if S == 1 else 3)
            message: >-
              MLA decoding takes sparse_mode 0 for one query token and 3 for more, but has {sparse_mode} for {S}
            fails: {sparse_mode: 3, atten_mask: "bool[2048,2048]"}
          mla-packed-has-no-window:
            when: packed
            require: sparse_mode != 4
            message: "MLA decoding in {input_layout} takes sparse_mode 0 or 3, not 4"
            fails: {example: mla-packed, with: {sparse_mode: 4}}
          mla-has-no-lse:
            require: not softmax_lse_flag
            message: MLA decoding gives no softmax_lse
            says: [output is not supported in MLA]
            fails: {softmax_lse_flag: true}
          mla-token-limit:
            when: packed
            require: T <= 524288
            message: "{T} query tokens are more than the 524288 of MLA decoding"
            hint: split the batch
            fails: {example: mla-packed, with: {query: "bf16[524289,4,512]", query_rope: "bf16[524289,4,64]", actual_seq_lengths: [1, 524289]}}
          mla-without-window:
            when: sparse_mode != 4
            rules:
              mla-is-paged:
                after: [int8-mla-cache]
                require: paged
                message: MLA decoding needs a paged cache
                hint: page the cache, and pass block_table and block_size
                says: [only supports page attention, "MLA enabled, PA must be enabled"]
                fails: {example: mla-window, with: {sparse_mode: 0, atten_mask: null}}
              mla-few-query-tokens:
                after: [totals, packed-needs-lengths]
                require: (max(query_lengths) if packed else S) <= 16
                message: "a sequence has {max(query_lengths) if packed else S} query tokens, but MLA decoding takes 16"
                hint: for longer queries, use TND with a head size of 128
                fails: {example: mla-packed, with: {query: "bf16[18,4,512]", query_rope: "bf16[18,4,64]", actual_seq_lengths: [1, 18]}}
              mla-has-no-query-lengths:
                when: not packed
                require: not has_query_lengths
                message: "MLA decoding in {input_layout} takes no actual_seq_lengths"
                fails: {actual_seq_lengths: [1, 1]}
          mla-window:
            when: sparse_mode == 4 and not packed
            after: [int8-mla-has-no-window]
            example: mla-window
            rules:
              mla-window-heads:
                require: input_layout == 'BSND' and N == 128
                message: "MLA with sparse_mode 4 needs BSND and 128 heads, not {input_layout} and {N}"
                hint: pass a query of [B, S, 128, 512]
                says: [When sliding attention is enabled]
                fails: {query: "bf16[1,1,64,512]", query_rope: "bf16[1,1,64,64]", num_heads: 64}
              mla-window-width:
                require: 1 <= pre_tokens <= 2048 and next_tokens == 0
                message: >-
                  MLA with sparse_mode 4 needs pre_tokens from 1 to 2048 and next_tokens 0, not {pre_tokens} and
                  {next_tokens}
                suggest: {next_tokens: 0, pre_tokens: 2048}
                says: [When sliding attention is enabled]
                fails: {pre_tokens: 2049}
              mla-window-has-keys:
                after: [lengths]
                for: i, rows, keys in sequences
                require: rows <= keys
                message: "sequence {i} has {rows} query tokens but only {keys} keys, with sparse_mode 4"
                hint: count the new tokens among the keys too
                fails: {actual_seq_lengths_kv: [0]}
              mla-window-key-limit:
                require: key_slots <= 131088
                message: "there is room for {key_slots} keys a sequence, but MLA with sparse_mode 4 takes 131088"
                fails: {key: "bf16[1,131089,1,512]", value: "bf16[1,131089,1,512]", key_rope: "bf16[1,131089,1,64]"}
              mla-window-cache:
                when: paged
                after: [block-size-is-the-caches, block-size-range]
                require: key.rank != 5 and block_size in [64, 128]
                message: MLA with sparse_mode 4 needs a block_size of 64 or 128, and a cache that is not NZ
                hint: allocate the cache in blocks of 128 tokens
                fails: {key: "bf16[4,16,512]", value: "bf16[4,16,512]", key_rope: "bf16[4,16,64]", block_table: "i32[1,2]", block_size: 16, actual_seq_lengths_kv: [20]}
      float-mla-is-not-quantised:
        when: TQ != int8
        require: >-
          is_float(TKV) and not split_scales and not present(antiquant_scale)
          and antiquant_mode == key_antiquant_mode == value_antiquant_mode == 0
        message: "MLA decoding with a query of {TQ} takes no quantised cache, and no antiquant scale or mode"
        hint: keep the cache in {TQ}, or quantise the query to int8 too
        says: [antiquant is not supported in MLA]
        fails: {key_antiquant_mode: 1}
      int8-mla:
        when: TQ == int8
        example: mla-int8
        rules:
          int8-mla-cache:
            require: paged and key.rank == 5
            message: MLA with an int8 query needs a paged NZ cache, [blocks, 1, 16, block_size, 32]
            hint: page key, value and key_rope as NZ, and pass block_table and block_size
            says: [when the dtype of query is int8]
            fails: {key: "i8[2,128,512]", value: "i8[2,128,512]", key_rope: "bf16[2,128,64]"}
          int8-mla-layout:
            require: reads != 'BNSD'
            message: "MLA with an int8 query does not take the layout {input_layout}"
            hint: transpose the query to BSND
            says: [when the dtype of query is int8]
            fails: {query: "i8[2,4,1,512]", query_rope: "bf16[2,4,1,64]", dequant_scale_query: "f32[2,4,1]", input_layout: BNSD}
          int8-mla-scales:
            require: present(dequant_scale_query) and present(key_antiquant_scale) and present(value_antiquant_scale)
            message: MLA with an int8 query needs dequant_scale_query, key_antiquant_scale and value_antiquant_scale
            says: [when the dtype of query is int8]
            fails: {dequant_scale_query: null}
          int8-mla-modes:
            require: query_quant_mode == 3 and key_antiquant_mode == 0 and value_antiquant_mode == 0
            message: >-
              query_quant_mode, key_antiquant_mode and value_antiquant_mode are {query_quant_mode},
              {key_antiquant_mode} and {value_antiquant_mode}, but MLA with an int8 query needs 3, 0 and 0
            suggest: {query_quant_mode: 3, key_antiquant_mode: 0, value_antiquant_mode: 0}
            says: [when the dtype of query is int8]
            fails: {query_quant_mode: 0}
          int8-mla-has-no-window:
            require: sparse_mode != 4
            message: MLA with an int8 query does not take sparse_mode 4
            fails: {sparse_mode: 4, atten_mask: "bool[2048,2048]"}
          int8-mla-takes-no-other-scales:
            require: not (has_matmul_scales or present(antiquant_scale) or split_offsets)
            message: >-
              MLA with an int8 query takes no quantisation input but dequant_scale_query, key_antiquant_scale and
              value_antiquant_scale
            hint: leave out the other scales, and every offset
            says: [when the dtype of query is int8]
            fails: {quant_scale1: "f32[1]"}

  query-scales:
    doc: dequant_scale_query and query_quant_mode are for MLA with an int8 query alone.
    when: (present(dequant_scale_query) or query_quant_mode != 0) and not int8_mla
    rules:
      query-scale-is-for-int8-mla:
        require: not present(dequant_scale_query)
        message: dequant_scale_query is only for MLA decoding with an int8 query
        says: [not support dequantScaleQuery exist]
        fails: {dequant_scale_query: "f32[2,4,8]"}
      query-quant-mode-is-for-int8-mla:
        doc: Plain decoding ignores it.
        when: route != 'decode'
        require: query_quant_mode == 0
        message: "query_quant_mode is {query_quant_mode}, but must be 0 except in MLA decoding with an int8 query"
        suggest: {query_quant_mode: 0}
        fails: {query_quant_mode: 3}

unchecked:
  - when: roped and paged and route == 'packed'
    message: the code accepts rope inputs with a paged cache at this head size, but the documentation does not
  - when: int8_mla and packed
    message: the code accepts an int8 query in packed MLA decoding, but the documentation does not
