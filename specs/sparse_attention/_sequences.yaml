# How the indexers and sparse attention lay out a batch: padded, packed, or with the keys in a paged KV cache.
include: [_caveats.yaml]
sizes:
  B: sequences
  S: query positions
  Sk: key positions
  Tq: query tokens
  Tk: key tokens
  N: query heads
  Nk: key heads
  blocks: cache blocks
  block_size: tokens in a block
  table_width: blocks for each sequence

let:
  packed: layout_query == 'TND'
  paged: layout_key == 'PA_BSND'
  packed_keys: layout_key == 'TND'
  key_room: table_width * block_size if paged else Tk if packed_keys else Sk
  query_steps: diff(actual_seq_lengths_query.values) if packed else actual_seq_lengths_query.values
  key_steps: diff(actual_seq_lengths_key.values) if packed_keys else actual_seq_lengths_key.values
  # Whether the operator or the function that calls it refuses an empty tensor.
  needs_queries: level == 'torch'
  needs_keys: level == 'torch'

inputs:
  query:
    dtype: T
    shape:
      - {when: packed, is: [Tq, N, D]}
      - is: [B, S, N, D]
    says: [The shape dim of query must be, the dim num of query's shape should be, queryDims, the query dimension must be]
  actual_seq_lengths_query:
    doc: Each sequence's number of queries; in TND, their running totals.
    dtype: int32
    shape: [{when: actual_seq_lengths_query.rank == 1, is: [B]}]
    optional: true
    values: true
    typical: {make: opcheck.reference.sparse_attention.typical:query_lengths}
    says:
      - dtype of actual_seq_lengths_query must be
      - actual_seq_lengths_query data type only support
      - dtype of actualSeqLengthsQ must be
      - shape size of actualSeqLengthsQ should be equal to batch size
      - query, actual_seq_lengths_query dim 0
  actual_seq_lengths_key:
    doc: Each sequence's number of keys; in TND, their running totals. A paged cache takes plain numbers.
    dtype: int32
    shape: [{when: actual_seq_lengths_key.rank == 1, is: [B]}]
    optional: true
    values: true
    typical: {make: opcheck.reference.sparse_attention.typical:key_lengths}
    says:
      - dtype of actual_seq_lengths_key must be
      - actual_seq_lengths_key data type only support
      - dtype of actualSeqLengths must be
      - shape size of actualSeqLengths should be equal to batch size
      - actual_seq_lengths_query, actual_seq_lengths_key ... must be same
  block_table:
    doc: The cache blocks of each sequence, in order.
    dtype: int32
    shape: [B, table_width]
    optional: true
    contents:
      - when: paged
        range: [0, blocks - 1]
        in_use: "[ceil_div(n, block_size) for n in actual_seq_lengths_key.values]"
    typical: {distinct: true}
    says:
      - dtype of block_table must be
      - shape dim of block_table must be
      - the dim num of block_table's shape should be
      - The first dim of block_table should be equal to batch size
      - block_table dim 0 ... must be same

attrs:
  layout_query:
    type: string
    default: BSND
    choices: [BSND, TND]
    says: [layout_query only support, layout_query should be TND or BSND, The layout of query only support BSND and TND]
  layout_key:
    type: string
    default: BSND
    choices: [BSND, TND, PA_BSND]
    doc: PA_BSND is a paged KV cache.
    says: [layout_key only support, BSND or PA_BSND or TND]
  sparse_mode:
    type: int
    default: 3
    choices: [0, 3]
    doc: With 0, a query sees every key. With 3, the mask is causal, and the last query sees the last key.
    says: [sparse_mode only supported 0 or 3, sparse_count must be 0 or 3, Sparse_mode must be 0 or 3, sparseMode must]
  pre_tokens: {type: int, default: 9223372036854775807}
  next_tokens: {type: int, default: 9223372036854775807}

rules:
  layouts-agree:
    require: paged or layout_key == layout_query
    message: "layout_key is {layout_key} and layout_query is {layout_query}, but only a paged cache may differ from the query"
    suggest: {layout_key: "'PA_BSND' if present(block_table) else layout_query"}
    says:
      - layout_query and layout_key must be same
      - layout_query and layout_key should be equal
      - layoutKV and layoutQ must be same
    fails: {layout_key: TND}

  one-key-head:
    require: Nk == 1
    message: "key has {Nk} heads, but all query heads share one"
    hint: pass the keys with one head
    says: [head num must be 1, "is numhead, only support 1", numhead must be 1, head num of key must be 1, kv_head_num should be 1]

  no-window:
    require: pre_tokens == 2 ** 63 - 1 and next_tokens == 2 ** 63 - 1
    message: "pre_tokens is {pre_tokens} and next_tokens is {next_tokens}, but the operator has no sliding window"
    hint: leave out pre_tokens and next_tokens
    says: [Tokens must be INT64_MAX, tokens must be INT64_MAX, only supported INT64_MAX, Tokens should be INT64_MAX, "9223372036854775807"]
    fails: {pre_tokens: 128}

  empty-tensors:
    doc: There is at least one query and one key.
    rules:
      queries-not-empty:
        when: needs_queries
        require: not surely(query.numel == 0)
        message: "query is empty ({query.shape})"
        hint: skip the call when there are no queries
        says: [Tensor query is empty, T_size of query should be greater than 0, q_head_num should be greater than 0, query dim ... should be greater than 0]
      keys-not-empty:
        when: needs_keys or paged
        require: not surely(key.numel == 0)
        message: "key is empty ({key.shape})"
        hint: skip the call when there are no keys
        says: [Tensor key is empty, block_count ... cannot be 0, The first dim of key should be greater than 0, key dim ... should be greater than 0]
      documented-not-empty:
        caveat: docs
        after: [queries-not-empty, keys-not-empty]
        require: not surely(query.numel == 0 or key.numel == 0)
        message: "query is {query.shape} and key is {key.shape}, but neither should be empty"
        hint: skip the call when there are no queries or no keys

  lengths:
    doc: >-
      The lengths say which tokens belong to each sequence. They lie on the device, where tiling can't see them,
      and the kernel follows wrong ones into other memory. Their values are judged when the call gives them.
    example: packed
    rules:
      packed-queries-need-lengths:
        when: packed
        require: present(actual_seq_lengths_query)
        message: layout_query is TND, which needs actual_seq_lengths_query to tell the sequences apart
        hint: pass the running totals of the query lengths, as int32
        says: [actual_seq_lengths_query must not be null, actualSeqLengthsQ must be provided, actual_seq_lengths_query must be provided]
        fails: {actual_seq_lengths_query: null}
      keys-need-lengths:
        when: paged or packed_keys
        after: [layouts-agree]
        require: present(actual_seq_lengths_key)
        message: "layout_key is {layout_key}, which needs actual_seq_lengths_key"
        hint: pass each sequence's number of keys as int32; in TND, their running totals
        says:
          - actual_seq_lengths_key must not be null
          - actualSeqLengths should not be null
          - actualSeqLengthsKv must not be null
          - the actualSeqLengths of key and value shoule not be empty
        fails: {actual_seq_lengths_key: null}
      some-sequence:
        when: packed
        require: not surely(actual_seq_lengths_query.numel == 0)
        message: actual_seq_lengths_query is empty, so there is no sequence
        hint: skip the call when there are no sequences
        says: [shape size of ... should be greater than 0, shape size is ... it should be greater than 0]
        fails: {actual_seq_lengths_query: "i32[0]", actual_seq_lengths_key: "i32[0]"}
      a-query-length-each:
        doc: Tiling counts the elements, whatever their shape.
        when: actual_seq_lengths_query.rank != 1
        require: actual_seq_lengths_query.numel == B
        message: "actual_seq_lengths_query has {actual_seq_lengths_query.numel} lengths for {B} sequences"
        hint: pass a flat tensor with one length for each sequence
        fails: {actual_seq_lengths_query: "i32[2,2]"}
      a-key-length-each:
        when: actual_seq_lengths_key.rank != 1
        require: actual_seq_lengths_key.numel == (actual_seq_lengths_query.numel if packed else B)
        message: "actual_seq_lengths_key has {actual_seq_lengths_key.numel} lengths, which is not one for each sequence"
        hint: pass a flat tensor with one length for each sequence
        fails: {actual_seq_lengths_key: "i32[2,2]"}
      query-lengths-not-negative:
        require: not surely(any(n < 0 for n in query_steps))
        message: "actual_seq_lengths_query gives a sequence {min(query_steps)} queries"
        hint: pass no negative length; in TND, pass running totals
        fails: {actual_seq_lengths_query: [3, 2]}
      key-lengths-not-negative:
        require: not surely(any(n < 0 for n in key_steps))
        message: "actual_seq_lengths_key gives a sequence {min(key_steps)} keys"
        hint: pass no negative length; in TND, pass running totals
        fails: {actual_seq_lengths_key: [30, 10]}
      query-lengths-fit:
        require: not surely(any(n > (Tq if packed else S) for n in actual_seq_lengths_query.values))
        message: "actual_seq_lengths_query reaches {max(actual_seq_lengths_query.values)}, but query has room for {Tq if packed else S} tokens"
        hint: keep the lengths within query
        fails: {actual_seq_lengths_query: [2, 6]}
      key-lengths-fit:
        after: [table-not-empty]
        require: not surely(any(n > key_room for n in actual_seq_lengths_key.values))
        message: >-
          actual_seq_lengths_key reaches {max(actual_seq_lengths_key.values)}, but
          {'a row of block_table' if paged else 'key'} has room for {key_room} tokens
        hint: keep the lengths within the keys; a paged cache takes each sequence's own length, not running totals
        fails: {actual_seq_lengths_key: [10, 41]}

  paged-cache:
    doc: With PA_BSND, the keys lie in the blocks of a KV cache, and block_table lists each sequence's.
    example: paged
    rules:
      paged-needs-table:
        when: paged
        require: present(block_table)
        message: layout_key is PA_BSND, which needs a block_table
        hint: pass block_table, with a row of block numbers for each sequence
        says: [block_table must not be null, blockTable must be provided, block_table must be provided]
        fails: {block_table: null}
      table-needs-paged:
        when: not paged
        after: [layouts-agree]
        require: not present(block_table)
        message: "block_table is given, but layout_key is {layout_key}, which is not paged"
        suggest: {layout_key: "'PA_BSND'"}
        says: [block_table must be null, block_table should be null]
        fails: {example: padded, with: {block_table: "i32[2,2]"}}
      table-not-empty:
        when: paged
        require: table_width != 0
        message: block_table has no columns, so no sequence has a block
        hint: give block_table a column for each block of the longest sequence
        says: [second dim should be greater than 0]
        fails: {block_table: "i32[2,0]"}
      block-size:
        when: paged
        after: [keys-not-empty]
        require: block_size % 16 == 0 and block_size <= 1024
        message: "a block of the cache holds {block_size} tokens, but must hold a multiple of 16, up to 1024"
        hint: allocate the cache with blocks of such a size, such as 128
        says: [block_size ... must be a multiple of 16, block_size ... should be 16-aligned, block_size ... should be in range]
