# Query, key and value: their layouts, heads and head sizes, and lists of keys and values.

sizes:
  B: sequences
  S: query tokens
  T: query tokens
  Skv: key tokens
  Tkv: key tokens
  member_lengths: key tokens
  N: heads
  Nkv: key/value heads
  D: channels a head
  Dv: channels a head
  blocks: blocks
  page: tokens a block
  tile: channels a tile

let:
  N: num_heads
  score_size: D ** 0.5 # the spread of the scores of a standard normal query and key, for `gen`
  head_axis: query.shape[0 if reads in ['NSD', 'NTD'] else 2 if reads == 'BSND' else 1]
  # With num_key_value_heads 0, the other paths count the heads of a plain packed key themselves.
  counts_kv_heads: packed and not paged and not roped and not general
  stated_kv_heads: num_key_value_heads or (Nkv if counts_kv_heads else head_axis if reads != 'BSH' and known(head_axis) else N)
  reads: >-
    'BSH' if input_layout in ['BSH', 'BSH_NBSD', 'BSH_BNSD']
    else 'BSND' if input_layout in ['BSND', 'BSND_NBSD', 'BSND_BNSD']
    else 'BNSD' if input_layout in ['BNSD', 'BNSD_BSND', 'BNSD_NBSD']
    else 'TND' if input_layout in ['TND', 'TND_NTD']
    else 'NTD' if input_layout in ['NTD', 'NTD_TND']
    else 'NSD'
  packed: reads in ['TND', 'NTD']
  lacks_table: surely(key.rank == 5 and value.rank == 5 and not paged)
  listed: len(key) > 1 or len(value) > 1
  batch: len(actual_seq_lengths.values) if packed else 1 if reads == 'NSD' else B
  # The most keys that a sequence could have, a shared prefix apart.
  key_slots: paged_slots if paged else max(member_lengths) if listed else max(key_lengths) if packed else Skv
  aligns_for_int8: TKV == int8 or (int8_output and (not by_checkers or input_layout == 'BNSD_BSND'))
  takes_empty_query: [{socs: [ascend950], since: 9.0, is: true}, {is: false}]
  empty_key: all(known(member.numel) and member.numel == 0 for member in key)

inputs:
  query:
    dtype: TQ
    shape:
      - {when: reads == 'BSH', is: [B, S, N * D]}
      - {when: reads == 'BSND', is: [B, S, N, D]}
      - {when: reads == 'BNSD', is: [B, N, S, D]}
      - {when: reads == 'NSD', is: [N, S, D]}
      - {when: reads == 'TND', is: [T, N, D]}
      - {when: reads == 'NTD', is: [N, T, D]}
    typical:
      - {when: TQ == int8, range: [-32, 32]}
      - spread: [0.5 / score_size, 4 / score_size] # from nearly flat attention to a few keys that take all
    says: [must be 3!, must be 4!, in query shape must be equal to numHeads]
  key:
    doc: One tensor for the batch, a tensor for each sequence, or with block_table a paged cache.
    list: true
    each: [member_lengths]
    unpack: true
    dtype: TKV
    shape:
      - when: paged
        any:
          - [blocks, page, Nkv * D]
          - [blocks, Nkv, page, D]
          - [blocks, Nkv, D / tile, page, tile]
      - {when: lacks_table, is: [...]}
      - {when: len(key) > 1 and reads == 'BSH', is: [1, member_lengths, Nkv * D]}
      - {when: len(key) > 1 and reads == 'BSND', is: [1, member_lengths, Nkv, D]}
      - {when: len(key) > 1 and reads == 'BNSD', is: [1, Nkv, member_lengths, D]}
      - {when: len(key) > 1 and reads == 'TND', is: [member_lengths, Nkv, D]}
      - {when: len(key) > 1, is: [Nkv, member_lengths, D]}
      - {when: reads == 'BSH', is: [B, Skv, Nkv * D]}
      - {when: reads == 'BSND', is: [B, Skv, Nkv, D]}
      - {when: reads == 'BNSD', is: [B, Nkv, Skv, D]}
      - {when: reads == 'NSD', is: [Nkv, Skv, D]}
      - {when: reads == 'TND', is: [Tkv, Nkv, D]}
      - {when: reads == 'NTD', is: [Nkv, Tkv, D]}
    typical: {spread: 1}
    says:
      - queryD keyD valueD must be equal
      - query batch must be equal to key/value batch
      - should be 1 under tensorlist mode
      - the dim of key
  value:
    doc: Laid out like key, with a head size Dv of its own.
    list: true
    each: [member_lengths]
    unpack: true
    dtype: TKV
    shape:
      - {when: paged and key.rank == 3, is: [blocks, page, Nkv * Dv]}
      - {when: paged and key.rank == 4, is: [blocks, Nkv, page, Dv]}
      - {when: paged and key.rank == 5, is: [blocks, Nkv, Dv / tile, page, tile]}
      - {when: paged or lacks_table, is: [...]}
      - {when: len(value) > 1 and reads == 'BSH', is: [1, member_lengths, Nkv * Dv]}
      - {when: len(value) > 1 and reads == 'BSND', is: [1, member_lengths, Nkv, Dv]}
      - {when: len(value) > 1 and reads == 'BNSD', is: [1, Nkv, member_lengths, Dv]}
      - {when: len(value) > 1 and reads == 'TND', is: [member_lengths, Nkv, Dv]}
      - {when: len(value) > 1, is: [Nkv, member_lengths, Dv]}
      - {when: reads == 'BSH', is: [B, Skv, Nkv * Dv]}
      - {when: reads == 'BSND', is: [B, Skv, Nkv, Dv]}
      - {when: reads == 'BNSD', is: [B, Nkv, Skv, Dv]}
      - {when: reads == 'NSD', is: [Nkv, Skv, Dv]}
      - {when: reads == 'TND', is: [Tkv, Nkv, Dv]}
      - {when: reads == 'NTD', is: [Nkv, Tkv, Dv]}
    typical: {spread: 1}
    says: [k v shape shoud be same, S from Key and Value]

attrs:
  num_heads: {type: int, doc: The query's heads.}
  num_key_value_heads:
    doc: The heads of key and value, each shared by neighbouring query heads; 0 means num_heads.
    type: int
    default: 0
  input_layout:
    doc: The order of the axes. H is N·D, T is all sequences end to end, and X_Y reads X and writes Y.
    type: string
    default: BSH
    choices:
      [BSH, BSND, BNSD, NSD, TND, BNSD_BSND, NTD_TND, BSH_NBSD, BSND_NBSD, BNSD_NBSD, TND_NTD, NTD, BSH_BNSD, BSND_BNSD]
    says: [Invalid input layout, SH layout is not supported]

rules:
  layouts:
    doc: Which layouts go with which calls, and how large a call may be.
    rules:
      newer-layout:
        when: input_layout in ['NTD', 'NTD_TND', 'BSH_BNSD', 'BSND_BNSD']
        after: [head-size-limit, quantised-cache-route, int8-query-route]
        require: general and usual_head_sizes
        message: >-
          {input_layout} needs a float key, and a head size of 64, 128, or 192 with a value of 128; here they are {TKV}
          and {D}
        suggest: {input_layout: reads}
        says: [headDim = 64/128 are supported, must be 64 or 128 in the GQA scenario, Invalid input layout]
        fails: {query: "f16[2,8,128]", key: "f16[2,24,64]", value: "f16[2,24,64]", input_layout: BSH_BNSD}
      layout-is-for-mla:
        when: input_layout in ['BSH_NBSD', 'BSND_NBSD', 'BNSD_NBSD', 'TND_NTD']
        require: route == 'mla'
        message: "{input_layout} is only for MLA decoding, with query_rope, key_rope and a head size of 512"
        suggest: {input_layout: reads}
        says: [when D != 512 only support layout]
        fails: {input_layout: BNSD_NBSD}
      transposed-output-needs-tokens:
        when: input_layout == 'BNSD_BSND' and legacy
        require: S != 1
        message: "with a key of {TKV} and a head size of {D}, this call in BNSD_BSND needs more than one query token"
        hint: pass BNSD and reshape the output, which for one token moves nothing
        says: [BNSD_BSND layout is not supported when S is 1]
        fails: {example: joint-decode, with: {input_layout: BNSD_BSND}}
      batch-limit:
        require: batch <= 65536
        message: "{batch} sequences are more than 65536"
        hint: split the batch
        fails: {query: "f16[65537,4,8,32]", key: "f16[65537,2,24,32]", value: "f16[65537,2,24,32]"}
      length-limit:
        when: not packed
        require: S <= 20971520 and key_slots <= 20971520
        caveat: docs
        message: "a sequence has room for {max(S, key_slots)} tokens, which is more than 20971520"
        fails: {query: "f16[2,4,20971521,32]"}
      empty-key:
        doc: With float dtypes, prefill and decoding take an empty key and value, and give zeros.
        when: not is_float(TKV) and route in ['prefill', 'mla', 'nz']
        require: not empty_key
        message: "key is empty, which a key of {TKV} may not be {on_route}"
        hint: pass at least one token, and give the true length in actual_seq_lengths_kv
        says: ["when input or output is empty tensor, input datatype should not be int8"]
        fails: {example: joint-prefill, with: {key: "i8[2,2,0,32]", value: "i8[2,2,0,32]"}}

  heads:
    doc: The numbers of query heads and of key/value heads.
    rules:
      heads-positive:
        require: num_heads >= 1
        message: "num_heads is {num_heads}, but must be at least 1"
        suggest: {num_heads: head_axis}
        says: [numHeads can not be 0]
        fails: {num_heads: 0}
      kv-heads-not-negative:
        require: num_key_value_heads >= 0
        message: "num_key_value_heads is {num_key_value_heads}; it is a count, or 0 for as many as num_heads"
        fails: {num_key_value_heads: -1}
      kv-heads-are-the-keys:
        after: [cache-axis-order]
        require: Nkv == stated_kv_heads
        message: >-
          key has {Nkv} heads of {D} channels, but num_key_value_heads is
          {num_key_value_heads or '0, which means as many as the query has'}
        suggest: {num_key_value_heads: Nkv}
        says: [do not match numKeyValueHeads]
        fails: {num_key_value_heads: 0}
      heads-share-equally:
        after: [kv-heads-are-the-keys, cache-axis-order]
        when: num_key_value_heads != 0 or (counts_kv_heads and Nkv != 0)
        require: N % stated_kv_heads == 0
        message: "{N} query heads can't share {stated_kv_heads} key/value heads equally"
        hint: give key and value a number of heads that divides {N}
        says: [must be divisible by numKeyValueHeads]
        fails: {key: "f16[2,3,24,32]", value: "f16[2,3,24,32]", num_key_value_heads: 3}
      quantised-head-limits:
        when: not is_float(TKV)
        after: [kv-heads-are-the-keys]
        example: joint-decode
        rules:
          quantised-group-limit:
            when: route != 'mla'
            require: N <= 64 * stated_kv_heads
            message: "{N // stated_kv_heads} query heads share each key/value head, but a key of {TKV} allows 64"
            hint: split the query heads between calls
            says: [cannot be greater than 64]
            fails: {query: "f16[2,130,1,32]", num_heads: 130}
          quantised-head-limit:
            when: route in ['prefill', 'packed']
            require: N <= 256
            message: "there are {N} query heads, but a key of {TKV} allows 256 {on_route}"
            hint: split the heads between calls
            says: [cannot be greater than 256]
            fails: {query: "f16[2,264,8,32]", key: "i8[2,8,24,32]", value: "i8[2,8,24,32]", num_heads: 264, num_key_value_heads: 8}
          quantised-kv-head-limit:
            when: route in ['decode', 'nz']
            require: stated_kv_heads <= 256
            message: "there are {stated_kv_heads} key/value heads, but a key of {TKV} allows 256 {on_route}"
            hint: split the heads between calls
            says: [cannot be greater than 256]
            fails: {query: "f16[2,257,1,32]", key: "i8[2,257,24,32]", value: "i8[2,257,24,32]", num_heads: 257, num_key_value_heads: 0}
      float-head-limits:
        when: is_float(TKV) and legacy
        after: [kv-heads-are-the-keys]
        rules:
          group-limit:
            require: N <= 64 * stated_kv_heads
            message: "{N // stated_kv_heads} query heads share each key/value head, which is more than 64"
            hint: split the query heads between calls
            says: [cannot be greater than 64, cannot be larger than 64]
            fails: {cann: 8.5, with: {query: "f16[2,130,8,32]", num_heads: 130}}
          head-limit:
            when: route in ['prefill', 'packed']
            require: N <= 256
            message: "{N} query heads are more than 256"
            hint: split the heads between calls
            says: [cannot be greater than 256]
            fails: {cann: 8.5, with: {query: "f16[2,264,8,32]", key: "f16[2,8,24,32]", value: "f16[2,8,24,32]", num_heads: 264, num_key_value_heads: 8}}
          kv-head-limit:
            when: route == 'decode'
            require: stated_kv_heads <= 256
            message: "{stated_kv_heads} key/value heads are more than 256"
            hint: split the heads between calls
            says: [cannot be greater than 256]
            fails: {query: "f16[2,257,1,256]", key: "f16[2,257,24,256]", value: "f16[2,257,24,256]", num_heads: 257, num_key_value_heads: 0}

  head-sizes:
    doc: The head size D of query and key, and Dv of value. Packed layouts and MLA add rules of their own.
    rules:
      head-size-limit:
        require: D <= 512
        message: "the head size is {D}, which is more than 512"
        hint: check input_layout and num_heads; in MLA, the rope's 64 channels go in query_rope and key_rope
        says: [D should be less than or equal to 512]
        fails: {query: "f16[2,4,8,528]", key: "f16[2,2,24,528]", value: "f16[2,2,24,528]"}
      head-size-aligned:
        doc: Decoding takes any head size.
        when: route in ['prefill', 'packed'] and not split_fuse
        after: [head-size-limit, packed-head-sizes, packed-usual-head-size, newer-layout]
        require: D % (32 if aligns_for_int8 else 16) == 0
        message: >-
          the head size is {D}, but {on_route} it must be a multiple of
          {'32 where int8 is involved' if aligns_for_int8 else 16}
        hint: pad the head size of query, key and value with zeros, and keep scale as it is
        says: [D should be 16 elements aligned, D should be 32 elements aligned, should be align to 16, should be align to 32]
        fails: {query: "f16[2,4,8,72]", key: "f16[2,2,24,72]", value: "f16[2,2,24,72]"}
      unequal-head-sizes:
        when: Dv != D and route != 'packed'
        after: [kv-heads-are-the-keys]
        rules:
          value-head-size:
            require: D == 192 and Dv == 128
            message: "value has a head size of {Dv}, but query and key have {D}"
            hint: pad {'value' if Dv < D else 'query and key'} with zeros to a head size of {max(D, Dv)}
            says: [queryD keyD valueD must be equal, value headDim = 128]
            fails: {value: "f16[2,2,24,16]"}
          narrow-value-needs-packed-layout:
            when: legacy
            after: [value-head-size]
            require: Dv == D
            message: "a head size of 192 with a value of 128 is not supported {'in NSD' if reads == 'NSD' else 'with a quantised key'}"
            hint: pad value with zeros to 192
            says: [queryD keyD valueD must be equal]
            fails: {example: joint-prefill, with: {query: "f16[2,4,8,192]", key: "i8[2,2,24,192]", value: "i8[2,2,24,128]"}}

  lists:
    doc: Key and value as lists, with a tensor of batch 1 and of its own length for each sequence.
    when: listed
    example: lists
    rules:
      list-route:
        require: takes_extras or overlooks_lists
        message: "key and value can't be lists {without_extras}"
        hint: pass one tensor for key and one for value
        says: ["when layout is TND, tensorlist is not supported", does not support incontinuous kv tensor list, tensorlist is not supported]
        fails: {example: packed, with: {key: ["bf16[9,2,64]", "bf16[11,2,64]"], value: ["bf16[9,2,64]", "bf16[11,2,64]"]}}
      list-is-not-paged:
        after: [list-route]
        require: not paged
        message: key and value are lists, but block_table indexes a single cache
        hint: pass one cache for key and one for value
        fails: {example: paged-decode, with: {key: ["f16[8,16,64]", "f16[8,16,64]"], value: ["f16[8,16,64]", "f16[8,16,64]"]}}
      list-has-every-sequence:
        after: [list-route, list-is-not-paged]
        require: len(key) == len(value) == batch
        message: "query has {batch} sequences, but key lists {len(key)} and value {len(value)}"
        hint: list one tensor for each sequence, in key and in value
        says: ["Batch of Query, Key and Value do NOT equal"]
        fails: {query: "f16[3,4,8,32]"}
      list-members-all-empty-or-none:
        when: legacy and route == 'prefill' and not paged
        require: min(member_lengths) > 0 or max(member_lengths) == 0
        message: "key's members have {member_lengths} tokens, but in prefill all are empty or none is"
        hint: give the empty sequence a token, and a length of 0 in actual_seq_lengths_kv
        says: [Got empty tensor in key and value which is not continuous]
        fails: {cann: 8.5, with: {key: ["f16[1,2,0,32]", "f16[1,2,24,32]"], value: ["f16[1,2,0,32]", "f16[1,2,24,32]"]}}
      list-length-limit:
        after: [list-batch-limit]
        require: batch <= 256
        caveat: docs
        message: "{batch} sequences are more than the 256 that a list may hold"
        hint: split the batch, or use a paged cache
        fails: {query: "f16[257,4,8,32]"}

unchecked:
  - when: known(query.numel) and query.numel == 0 and not takes_empty_query
    message: the query is empty, which the documentation allows and decoding refuses
  - when: (route == 'packed' and not general or route == 'decode' and not is_float(TKV)) and empty_key
    message: an empty key is known to work only in prefill and decoding, with float dtypes
  - when: reads == 'NSD' and (listed or paged)
    message: the sources don't settle NSD with a list or a paged cache
