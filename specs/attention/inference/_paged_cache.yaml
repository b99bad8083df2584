# A cache in blocks, which block_table deals out to the sequences. The cache's shapes are with key and value.

sizes:
  table_rows: rows
  table_width: blocks a sequence

let:
  paged: present(block_table)
  paged_slots: align(max(key_lengths), page) if route == 'prefill' else page * table_width
  blocks_in_use: "[ceil_div(length, page) for length in key_lengths]"
  blocks_needed: sum(blocks_in_use) * (batch if len(blocks_in_use) == 1 else 1)

inputs:
  block_table:
    doc: For each sequence, the cache's blocks that hold its keys, in order. Entries past its length are not read.
    optional: true
    dtype: int32
    shape: [table_rows, table_width]
    contents:
      range: [0, blocks - 1]
      in_use: "[blocks_in_use[row % len(blocks_in_use)] if row < batch else 0 for row in range(table_rows)]"
    says: [block table shape should be]

attrs:
  block_size: {type: int, default: 0, doc: The tokens in each block of a paged cache.}

rules:
  paged-cache:
    doc: >-
      With block_table, key and value are [blocks, block_size, Nkv·D], [blocks, Nkv, block_size, D], or as NZ
      [blocks, Nkv, D/c, block_size, c] with c = 16, or 32 for int8.
    when: paged
    example: paged-decode
    rules:
      paged-needs-lengths:
        when: not packed
        require: has_key_lengths
        message: a paged cache needs actual_seq_lengths_kv
        hint: give each sequence's number of keys
        says: [it must exist in pageAttention scene]
        fails: {actual_seq_lengths_kv: null}
      cache-axis-order:
        when: key.rank == 4 and page != block_size
        require: "[Nkv, page] != [block_size, stated_kv_heads]"
        message: key and value are [blocks, block_size, Nkv, D], but a cache of rank 4 has its heads before its tokens
        hint: view both as [{blocks}, {block_size}, {page * D}], which moves nothing
        fails: {key: "f16[8,16,2,32]", value: "f16[8,16,2,32]"}
      block-size-is-the-caches:
        after: [cache-axis-order]
        require: block_size == page
        message: "block_size is {block_size}, but the blocks of key and value hold {page} tokens"
        suggest: {block_size: page}
        says: [blocksize can not be 0]
        fails: {block_size: 0}
      block-size-range:
        when: block_size == page
        after: [nz-block-size]
        require: page % 16 == 0 and 16 <= page <= 1024
        message: "block_size is {block_size}, but must be a multiple of 16 from 16 to 1024"
        hint: allocate the cache in blocks of 128 tokens, which every route takes
        fails: {key: "f16[8,24,64]", value: "f16[8,24,64]", block_size: 24}
      block-size-by-route:
        after: [cache-axis-order, block-size-is-the-caches, block-size-range]
        rules:
          quantised-block-size:
            when: route == 'decode' and not is_float(TKV)
            require: block_size <= 512 and (TKV != int8 or block_size % 32 == 0)
            message: >-
              block_size is {block_size}, but a cache of {TKV} needs
              {'a multiple of 32, and ' if TKV == int8 else ''}at most 512
            hint: allocate the cache in blocks of 128 tokens, which every route takes
            fails: {key: "i8[8,16,64]", value: "i8[8,16,64]", antiquant_scale: "f16[2]"}
          prefill-block-size:
            when: route in ['prefill', 'packed']
            require: block_size % 128 == 0
            caveat: later
            message: "block_size is {block_size}, but must be a multiple of 128 {on_route}"
            hint: allocate the cache in blocks of 128 tokens
            fails: {query: "f16[2,8,128]"}
          decode-block-size:
            when: route == 'decode' and is_float(TKV)
            require: block_size <= 512
            caveat: later
            message: "block_size is {block_size}, but must be at most 512 in decoding"
            hint: allocate the cache in blocks of 128 tokens
            fails: {key: "f16[8,1024,64]", value: "f16[8,1024,64]", block_size: 1024}
          mla-block-size:
            when: route == 'mla' and sparse_mode != 4
            require: block_size == 128 or (block_size == 16 and key.rank != 5)
            caveat: later
            message: "block_size is {block_size}, but MLA decoding takes {128 if key.rank == 5 else '16 or 128'}"
            hint: allocate the cache in blocks of 128 tokens
            fails: {example: mla, with: {key: "bf16[4,32,512]", value: "bf16[4,32,512]", key_rope: "bf16[4,32,64]", block_size: 32}}
      table-not-empty:
        require: table_rows > 0 and table_width > 0
        message: "block_table is {block_table.shape}, which is empty"
        hint: give it a row for each sequence, or leave it out if the cache is not paged
        says: [blockTable shapeSize is zero]
        fails: {block_table: "i32[2,0]"}
      table-rows:
        when: route == 'prefill' or packed
        after: [table-not-empty, packed-needs-lengths, packed-length-counts]
        require: table_rows == batch
        message: "block_table has {table_rows} rows, but there are {batch} sequences"
        hint: give block_table exactly one row for each sequence
        says: [block table shape should be]
        fails: {example: paged-prefill, with: {block_table: "i32[3,2]"}}
      decode-table-rows:
        when: route != 'prefill' and not packed
        after: [table-not-empty]
        require: table_rows == batch
        caveat: docs
        message: "block_table has {table_rows} rows, but there are {batch} sequences"
        hint: give block_table exactly one row for each sequence
        fails: {block_table: "i32[3,3]"}
      blocks-hold-the-keys:
        when: has_key_lengths
        after: [cache-axis-order, block-size-is-the-caches, block-size-range, table-not-empty]
        rules:
          table-reaches-every-key:
            for: i, length in enumerate(key_lengths)
            require: length <= block_size * table_width
            message: >-
              sequence {i} has {length} keys, but a row of block_table reaches {block_size * table_width}:
              {table_width} blocks of {block_size}
            hint: >-
              widen block_table to {max(blocks_in_use)} columns{', or give plain lengths: a paged cache takes no
              running totals' if packed else ''}
            says: [Invalid actual seq length for PA]
            fails: {actual_seq_lengths_kv: [49, 7]}
          enough-blocks:
            when: route in ['prefill', 'packed']
            after: [table-reaches-every-key]
            require: blocks >= blocks_needed
            caveat: later
            message: "the sequences fill {blocks_needed} blocks, but the cache has {blocks}, so they would share some"
            says: [should not less than valid block num]
            fails: {example: paged-prefill, with: {key: "f16[2,128,64]", value: "f16[2,128,64]"}}
          enough-blocks-in-decoding:
            when: route not in ['prefill', 'packed']
            after: [table-reaches-every-key]
            require: blocks >= blocks_needed
            caveat: docs
            message: "the sequences fill {blocks_needed} blocks, but the cache has {blocks}, so they would share some"
            fails: {key: "f16[3,16,64]", value: "f16[3,16,64]"}
      cache-row-limit:
        when: key.rank == 3
        require: Nkv * D <= 65535
        message: "a token takes {Nkv * D} channels of the cache, but a cache of rank 3 allows 65535"
        hint: use a cache of [blocks, Nkv, block_size, D], with the layout BNSD
        says: [exceeds the maximum limit]
        fails: {query: "f16[2,1,65536]", key: "f16[8,16,65536]", value: "f16[8,16,65536]", num_heads: 128, num_key_value_heads: 128}
      heads-first-cache-layout:
        when: key.rank == 4
        after: [cache-axis-order]
        require: reads not in ['BSH', 'BSND']
        caveat: later
        message: "a cache of rank 4 needs a query in BNSD or a packed layout, not {input_layout}"
        hint: transpose the query to BNSD, or use a cache of [blocks, block_size, Nkv·D]
        says: ["kvcache is BNBD, query layout must be"]
        fails: {key: "f16[8,2,16,32]", value: "f16[8,2,16,32]"}
      nz-tile:
        when: key.rank == 5
        require: tile == (32 if TKV == int8 else 16)
        message: "the last axis of an NZ cache of {TKV} is {32 if TKV == int8 else 16}, not {tile}"
        fails: {example: nz, with: {key: "i8[2,1,8,128,16]", value: "i8[2,1,8,128,16]"}}
      float-nz-cache-route:
        when: key.rank == 5 and is_float(TKV)
        require: route == 'packed' or (route == 'mla' and reads != 'BNSD')
        caveat: later
        message: "an NZ cache of {TKV} needs a packed layout, or MLA decoding in a layout other than BNSD"
        hint: use a cache of rank 3 or 4
        fails: {key: "f16[8,2,2,16,16]", value: "f16[8,2,2,16,16]"}

unchecked:
  - when: paged and num_key_value_heads == 0 and route == 'packed' and key.rank == 3
    message: with a cache of rank 3 in a packed layout, this release reads num_key_value_heads 0 as no heads and refuses; set it
