# A cache in blocks, which block_table deals out to the sequences. The cache's shapes are with key and value.

probes: {table_width: [1, 2, 3, 5, 9, 17, 33, 65, 129]}
sizes:
  table_rows: rows
  table_width: blocks a sequence

let:
  paged: present(block_table)
  paged_slots: >-
    align(max(key_lengths), page) if (by_checkers and TKV == TQ) or (legacy and route == 'prefill')
    else page * table_width
  takes_any_blocks: split_fuse or (general and (usual_head_sizes or TKV != TQ))
  takes_spare_rows: >-
    not by_checkers and reads != 'TND' if general else split_fuse or (not packed and route != 'prefill')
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
            when: not takes_any_blocks and (longest_query > 1 if general else route in ['prefill', 'packed'])
            require: block_size % 128 == 0
            message: "block_size is {block_size}, but must be a multiple of 128 {on_route}, with a key of {TKV} and a head size of {D}"
            hint: allocate the cache in blocks of 128 tokens
            says: [a multiple of 128]
            fails: {query: "f16[2,8,128]"}
          decode-block-size:
            when: is_float(TKV) and not takes_any_blocks and (longest_query == 1 if general else route == 'decode')
            require: block_size <= 512
            message: "block_size is {block_size}, but must be at most 512 in decoding, with a head size of {D}"
            hint: allocate the cache in blocks of 128 tokens
            fails: {key: "f16[8,1024,64]", value: "f16[8,1024,64]", block_size: 1024}
          mla-block-size:
            when: quantised_mla
            after: [int8-mla-cache]
            require: block_size == 128
            message: "block_size is {block_size}, but MLA with an int8 query takes 128"
            hint: allocate the cache in blocks of 128 tokens
            says: [MLA only support]
            fails: {example: mla-int8, with: {key: "i8[2,1,16,32,32]", value: "i8[2,1,16,32,32]", key_rope: "bf16[2,1,4,32,16]", block_size: 32}}
      table-not-empty:
        require: table_rows > 0 and table_width > 0
        message: "block_table is {block_table.shape}, which is empty"
        hint: give it a row for each sequence, or leave it out if the cache is not paged
        says: [blockTable shapeSize is zero]
        fails: {block_table: "i32[2,0]"}
      table-rows:
        after: [table-not-empty, packed-needs-lengths, packed-length-counts]
        require: table_rows >= batch if takes_spare_rows else table_rows == batch
        message: "block_table has {table_rows} rows, but there are {batch} sequences"
        hint: give block_table exactly one row for each sequence
        says: [block table shape should be, first dimension(]
        fails: {block_table: "i32[1,3]"}
      table-reaches-every-key:
        when: has_key_lengths
        after: [cache-axis-order, block-size-is-the-caches, block-size-range, table-not-empty]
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
      cache-row-limit:
        when: key.rank == 3
        require: Nkv * D <= 65535
        message: "a token takes {Nkv * D} channels of the cache, but a cache of rank 3 allows 65535"
        hint: use a cache of [blocks, Nkv, block_size, D], with the layout BNSD
        says: [exceeds the maximum limit]
        fails: {query: "f16[2,1,65536]", key: "f16[8,16,65536]", value: "f16[8,16,65536]", num_heads: 128, num_key_value_heads: 128}
      heads-first-cache-layout:
        when: key.rank == 4 and legacy
        after: [cache-axis-order]
        require: reads not in ['BSH', 'BSND']
        message: "with a key of {TKV} and a head size of {D}, this call needs BNSD for a cache of rank 4, not {input_layout}"
        hint: transpose the query to BNSD, or use a cache of [blocks, block_size, Nkv·D]
        says: ["kvcache is BNBD, query layout must be"]
        fails: {cann: 8.5, with: {key: "f16[8,2,16,32]", value: "f16[8,2,16,32]"}}
      nz-tile:
        when: key.rank == 5
        require: tile == (32 if bits(TKV) == 8 else 16)
        message: "the last axis of an NZ cache of {TKV} is {32 if bits(TKV) == 8 else 16}, not {tile}"
        fails: {example: nz, with: {key: "i8[2,1,8,128,16]", value: "i8[2,1,8,128,16]"}}
      float-nz-cache-route:
        when: key.rank == 5 and is_float(TKV)
        require: usual_head_sizes if general else route == 'packed'
        message: "the head size is {D}, but in this call an NZ cache of {TKV} needs 64 or 128"
        hint: use a cache of rank 3 or 4
        says: [should be 64 | 128]
        fails: {key: "f16[8,2,2,16,16]", value: "f16[8,2,2,16,16]"}

unchecked:
  - when: paged and num_key_value_heads == 0 and route == 'packed' and key.rank == 3 and legacy
    message: with a cache of rank 3 in a packed layout, tiling reads num_key_value_heads 0 as no heads and refuses; set it
