opcheck: 2
name: GatherPaKvCache
summary: Copies each sequence's keys and values out of a paged KV cache, end to end, as chunked MLA prefill needs (paged cache load).
doc: The caller allocates key and value, which alone tell the host how many tokens there are. Rows past the last sequence stay as they were.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/gather_pa_kv_cache
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {tokens: tokens, B: sequences, N: heads, Dk: features in a key, Dv: features in a value, blocks: blocks, block_size: slots in a block, width: blocks of a sequence}

let:
  tiled: cache_mode == 'PA_NZ'
  key_tile: 32 // bytes(T)
  value_tile: 32 // bytes(TValue)
  offset_unit: 1 if tiled and soc != 'ascend950' else block_size
  # From 9.1, aclnn returns before its checks when there is nothing to copy.
  idle: [{since: 9.1, is: surely(key.numel == 0 and value.numel == 0)}, {is: "False"}]

dtypes:
  - {T: float16, TValue: float16, TIndex: int32}
  - {T: bfloat16, TValue: bfloat16, TIndex: int32}
  - {T: int8, TValue: int8, TIndex: int32}
  - {T: float16, TValue: float16, TIndex: int64, socs: [ascend950]}
  - {T: bfloat16, TValue: bfloat16, TIndex: int64, socs: [ascend950]}
  - {T: int8, TValue: int8, TIndex: int64, socs: [ascend950]}
  - {T: float32, TValue: float32, TIndex: [int32, int64], socs: [ascend950]}
  - {T: uint8, TValue: uint8, TIndex: [int32, int64], socs: [ascend950]}
  - {T: int16, TValue: int16, TIndex: [int32, int64], socs: [ascend950]}
  - {T: uint16, TValue: uint16, TIndex: [int32, int64], socs: [ascend950]}
  - {T: int32, TValue: int32, TIndex: [int32, int64], socs: [ascend950]}
  - {T: uint32, TValue: uint32, TIndex: [int32, int64], socs: [ascend950]}
  - {T: hifloat8, TValue: hifloat8, TIndex: [int32, int64], socs: [ascend950]}
  - {T: float8_e4m3fn, TValue: float8_e4m3fn, TIndex: [int32, int64], socs: [ascend950]}
  - {T: float8_e5m2, TValue: float8_e5m2, TIndex: [int32, int64], socs: [ascend950]}
  - {T: float8_e4m3fn, TValue: [float16, bfloat16], TIndex: [int32, int64], socs: [ascend950], since: 9.1}

inputs:
  key_cache:
    dtype: T
    formats: [ND, NZ]
    shape:
      - {when: tiled, is: [blocks, key_tiles, block_size, key_tile]}
      - is: [blocks, block_size, N, Dk]
    says: [The dim num of keyCache must be 4, VCache's dim num should be 4, key_cache dimension must be 4, must align and equal to 32B]
  value_cache:
    dtype: TValue
    formats: [ND, NZ]
    shape:
      - {when: tiled, is: [value_blocks, value_tiles, block_size, value_tile]}
      - {socs: [ascend950], is: [value_blocks, block_size, N, Dv]}
      - is: [value_blocks, block_size, Nv, Dv]
    says: [The dim num of valueCache must be 4, VCache should be same, value_cache dimension must be 4, is not equal to key_cache.shape]
  block_tables:
    doc: The blocks of each sequence, in order. Those that it does not reach may hold anything.
    dtype: TIndex
    shape: [B, width]
    typical: {range: [0, "min(blocks, value_blocks) - 1"], distinct: true}
    says: [The dim num of blockTables must be 2, blockTables's dim num should be 2, block_tables dimension must be 2]
  seq_lens:
    doc: The tokens to copy from each sequence; or their running totals, from 0.
    dtype: TIndex
    shape: [lengths]
    contents:
      - {when: is_seq_lens_cumsum, range: [0, tokens], ascending: true, total: tokens}
      - {range: [0, tokens], total: tokens}
    typical: {make: "opcheck.reference.cache.typical:lengths_to_gather"}
    says: [The dim num of seqLens must be 1, seqLens's dim num should be 1, The data type of blockTables ... and seqLens]
  key:
    dtype: T
    shape:
      - {when: tiled, is: [tokens, key_tiles * key_tile]}
      - is: [tokens, N, Dk]
    says: [V's dim num should be, The dim num of keyRef must be, of K must be same as, The data type of keyCache ... and keyRef, key dimension must be]
  value:
    dtype: TValue
    shape:
      - {when: tiled, is: [tokens, value_tiles * value_tile]}
      - {socs: [ascend950], is: [tokens, N, Dv]}
      - is: [tokens, Nv, Dv]
    says: [V's dim num should be, The dim num of valueRef must be, V's dim_0 must be same, The data type of valueCache ... and valueRef, value dimension must be]
  seq_offset:
    doc: The token at which each sequence's copy starts, rounded down to a block. With PA_NZ, Atlas A2 and A3 count it in blocks.
    dtype: TIndex
    optional: true
    shape:
      - {socs: [ascend950], is: [B]}
      - is: [at_least(B)]
    typical: {make: "opcheck.reference.cache.typical:offsets_to_gather"}
    says: [The data type of blockTables ... and seqOffsetOptional, seq_offset dimension must be 1, is not equal to block_tables.shape]

attrs:
  cache_mode:
    doc: With PA_NZ, a block holds tiles 32 bytes wide. torch_npu chooses it for a key_cache whose storage format is NZ.
    type: string
    default: Norm
    choices: [Norm, PA_NZ]
    says: [cache_mode only support]
  is_seq_lens_cumsum: {type: bool, default: true, doc: torch_npu's default is false.}

outputs:
  key: {dtype: T, shape: key.shape, standard: exact}
  value: {dtype: TValue, shape: value.shape, standard: exact}

rules:
  length-for-each-sequence:
    when: not idle
    require: lengths == B + (1 if is_seq_lens_cumsum else 0)
    message: >-
      seq_lens has {lengths} entries, but the {B} rows of block_tables need
      {B + 1 if is_seq_lens_cumsum else B} {'running totals, from 0' if is_seq_lens_cumsum else 'lengths'}
    suggest: {is_seq_lens_cumsum: not is_seq_lens_cumsum}
    says: [must equal blockTables's dim_0, must equal block_tables.shape]
    fails: {seq_lens: "i32[2]"}
  not-empty:
    doc: With one of them empty, aclnn copies nothing, and says nothing.
    when: not idle
    require: key.numel > 0 and value.numel > 0 and key_cache.numel > 0 and value_cache.numel > 0 and block_tables.numel > 0
    message: "key is {key.shape}, value is {value.shape}, their caches are {key_cache.shape} and {value_cache.shape}, and block_tables is {block_tables.shape}, but none may be empty"
    hint: skip the call when there is nothing to copy
    says: [blockSize is invalid, numTokens is invalid, numblkTabCol is invalid, tokenSizeK is invalid, tokenSizeV is invalid, must be positive]
    fails: {block_tables: "i32[2,0]"}
  same-blocks:
    until: 9.0
    require: blocks == value_blocks
    message: "key_cache has {blocks} blocks, but value_cache has {value_blocks}"
    says: [VCache should be same]
    fails: {value_cache: "bf16[7,16,2,32]"}
  tiles-in-nz:
    socs: [ascend950]
    until: 9.0
    when: tiled
    require: key_cache.format == 'NZ' and value_cache.format == 'NZ'
    message: "with cache_mode PA_NZ, this release needs caches whose storage format is NZ, not {key_cache.format} and {value_cache.format}"
    hint: allocate them in that format
    says: [format should be FRACTAL_NZ when cache_mode is PA_NZ]
    fails: {example: tiled, with: {}}
  one-format:
    doc: The def file has no kernel for a mixed pair.
    socs: [ascend950]
    when: not idle
    after: tiles-in-nz
    require: (key_cache.format == 'NZ') == (value_cache.format == 'NZ')
    message: "key_cache is in the format {key_cache.format} and value_cache in {value_cache.format}, but both or neither must be NZ"
    hint: allocate both caches in one format
    fails: {example: tiled, with: {value_cache: "bf16[6,2,16,16]@NZ"}}
  token-size:
    caveat: docs
    require: max(prod(key.shape[1:]) * bytes(T), prod(value.shape[1:]) * bytes(TValue)) <= 148 * 1024
    message: "a token of key, {key.shape[1:]}, or of value, {value.shape[1:]}, takes over 148 KiB"
    hint: split the heads over several calls
    fails: {key_cache: "bf16[6,16,2,65536]", key: "bf16[40,2,65536]"}

unchecked:
  - socs: [ascend910b, ascend910_93]
    when: key_cache.format == 'NZ' or value_cache.format == 'NZ'
    message: only ND caches are registered for this chip, though torch_npu passes NZ ones on

apis:
  aclnnGatherPaKvCache:
    signature: >-
      (Tensor keyCache, Tensor valueCache, Tensor blockTables, Tensor seqLens, Tensor! keyRef, Tensor! valueRef,
      Tensor? seqOffsetOptional, str cacheMode, bool isSeqLensCumsum)
  npu_gather_pa_kv_cache:
    signature: >-
      (Tensor key_cache, Tensor value_cache, Tensor block_tables, Tensor seq_lens, Tensor(a!) key, Tensor(b!) value, *,
      Tensor? seq_offset=None, bool is_seq_lens_cumsum=False) -> ()
    with: {cache_mode: "'PA_NZ' if key_cache.format == 'NZ' else 'Norm'"}
    returns: []
  npu_gather_pa_kv_cache_functional:
    like: npu_gather_pa_kv_cache
    signature: >-
      (Tensor key_cache, Tensor value_cache, Tensor block_tables, Tensor seq_lens, Tensor key, Tensor value, *,
      Tensor? seq_offset=None, bool is_seq_lens_cumsum=False) -> (Tensor, Tensor)
    returns: [key, value]

reference: {function: opcheck.reference.cache.paged:gather_pa_kv_cache, widen: false}

examples:
  totals:
    call: {key_cache: "bf16[6,16,2,32]", value_cache: "bf16[6,16,2,32]", block_tables: "i32[2,3]", seq_lens: "i32[3]", key: "bf16[40,2,32]", value: "bf16[40,2,32]"}
    gives: {key: "bf16[40,2,32]", value: "bf16[40,2,32]"}
  tiled:
    like: totals
    call: {key_cache: "bf16[6,4,16,16]", value_cache: "bf16[6,2,16,16]", key: "bf16[40,64]", value: "bf16[40,32]", seq_offset: "i32[2]", cache_mode: PA_NZ}
  deepseek-v3:
    doc: A chunk of MLA's context. The latent stands for the keys, and their rotary part for the values.
    api: npu_gather_pa_kv_cache
    call:
      key_cache: "bf16[4,128,1,512]"
      value_cache: "bf16[4,128,1,64]"
      block_tables: "i32[2,2]"
      seq_lens: "i32[2]"
      key: "bf16[200,1,512]"
      value: "bf16[200,1,64]"
      seq_offset: "i32[2]"
