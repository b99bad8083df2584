opcheck: 2
name: ScatterPaKvCache
summary: Writes new keys and values into the slots of a paged KV cache (reshape and cache).
doc: >-
  Slot s is place s % block_size of block s // block_size. With cache_mode PA_NZ, which is torch_npu's default but not the
  operator's, a block holds tiles 32 bytes wide. That shows in the caches' shapes; their storage format stays ND.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/scatter_pa_kv_cache
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {tokens: tokens, B: sequences, S: positions, N: heads, Dk: features in a key, Dv: features in a value, blocks: blocks, block_size: slots in a block}

let:
  # Before 9.1, ascend950 reads neither mode.
  tiled: [{socs: [ascend950], until: 9.0, is: "False"}, {is: cache_mode == 'PA_NZ'}]
  mode: [{socs: [ascend950], until: 9.0, is: "'None'"}, {is: "'None' if tiled else scatter_mode"}]
  compression:
    - socs: [ascend950]
      is: >-
        mode if mode in ('Alibi', 'Rope', 'Omni') else '' if tiled or mode != 'None' or not surely(key.rank == 4)
        else 'Rope' if present(compress_seq_offset) else 'Alibi'
    - is: mode if mode in ('Alibi', 'Rope', 'Omni') else ''
  compressed: compression != ''
  padded: compressed and soc == 'ascend950'
  key_only: soc != 'ascend950' and (surely(value_cache.rank == 0) or (surely(value.rank == 0) and not surely(value_cache.rank != 0)))
  key_tile: 256 // bits(T)
  value_tile: 256 // bits(TValue)
  slots: blocks * block_size
  five_axes: [{until: 8.5, is: "False"}, {is: "True"}]
  # From 9.1, aclnn returns before its checks when there is nothing to write.
  idle: [{since: 9.1, is: surely(key.numel == 0 and (key_only or value.numel == 0))}, {is: "False"}]

dtypes:
  - {T: [float16, bfloat16, int8], TValue: [float16, bfloat16], TIndex: [int32, int64]}
  - {T: int8, TValue: int8, TIndex: [int32, int64]}
  - T: &plain [float16, bfloat16, float32, int8, uint8, int16, uint16, int32, uint32, hifloat8, float8_e4m3fn, float8_e5m2]
    TValue: *plain
    TIndex: [int32, int64]
    socs: [ascend950]
  - T: &all [float16, bfloat16, float32, int8, uint8, int16, uint16, int32, uint32, hifloat8, float8_e4m3fn, float8_e5m2, float4_e2m1, float4_e1m2]
    TValue: *all
    TIndex: [int32, int64]
    socs: [ascend950]
    since: 9.1

inputs:
  key:
    dtype: T
    shape:
      - {when: padded, is: [B, S, N, Dk]}
      - is: [tokens, N, Dk]
    says: [key should be is 3 dim, The dim num of key must be 3 or 4, The dtype of key must be within, input key dtype must be]
  key_cache:
    dtype: T
    shape:
      - {when: tiled and five_axes and key_cache.rank == 5, is: [blocks, N, Dk // key_tile, block_size, key_tile]}
      - {when: tiled, is: [blocks, N * Dk // key_tile, block_size, key_tile]}
      - {when: compressed, is: [blocks, block_size, 1, Dk]}
      - {when: mode == 'NHSD', is: [blocks, N, block_size, Dk]}
      - is: [blocks, block_size, N, Dk]
    says:
      - key_cache should be is 4 dim
      - of keyCache should be same as
      - dim2 of keyCache should be 1
      - key_cache dtype must be same
      - The data type of key and keyCacheRef must be equal
      - the last dim of key cache must be 32 Byte
      - of key cache must be
  slot_mapping:
    doc: The slot of each token, or -1 to skip it. With compression, the first slot of each head of each sequence.
    dtype: TIndex
    shape:
      - {when: padded, is: [B, N]}
      - {when: compressed, is: [at_least(B * N)]}
      - {socs: [ascend950], is: [tokens]}
      - is: [at_least(tokens)]
    contents:
      - {when: compressed, range: [0, slots - 1]}
      - {when: mode == 'NHSD', range: [0, slots - 1], distinct: true, in_use: tokens}
      - {range: [0, slots - 1], unused: -1, distinct: true, in_use: tokens}
    typical: [{when: compressed, make: "opcheck.reference.cache.typical:slots_of_heads"}]
    says: [slot_mapping should be is 1 dim, slot_mapping dtype must be int32 or int64, the dim 0 of key and slot_mapping must be equal]
  value:
    doc: On Atlas A2 and A3, a value and a value_cache of no axes leave only the keys to write.
    dtype: TValue
    shape:
      - {when: key_only, any: [[], [_, _, _]]}
      - {when: padded, is: [B, S, N, Dv]}
      - is: [tokens, N, Dv]
    says: [value should be is 3 dim, of key should be same as Value, of key and value must be equal, input value dtype must be]
  value_cache:
    dtype: TValue
    shape:
      - {when: key_only, is: []}
      - {when: tiled and five_axes and key_cache.rank == 5, is: [blocks, N, Dv // value_tile, block_size, value_tile]}
      - {when: tiled, is: [blocks, N * Dv // value_tile, block_size, value_tile]}
      - {when: compressed, is: [blocks, block_size, 1, Dv]}
      - {when: mode == 'NHSD', is: [blocks, N, block_size, Dv]}
      - is: [blocks, block_size, N, Dv]
    says:
      - value_cache should be is 4 dim
      - of valueCache should be same as
      - of keyCache should be same as ValueCache
      - value_cache dtype must be same
      - The data type of value and valueCacheRef must be equal
      - the last dim of value cache must be 32 Byte
  compress_lens:
    doc: For each head of each sequence, the last tokens that Alibi keeps, or the run that Rope averages and Omni drops.
    dtype: TIndex
    optional: true
    shape:
      - {when: padded and compression == 'Alibi', any: [[B, N], [B * N]]}
      - {when: padded, is: [B, N]}
      - {when: compressed, is: [at_least(B * N)]}
    typical: [{when: compressed, make: "opcheck.reference.cache.typical:compressed_runs"}]
  compress_seq_offset:
    doc: Where that run starts; -1 keeps the head whole.
    dtype: TIndex
    optional: true
    shape:
      - {when: "padded and compression != 'Alibi'", is: [B * N]}
      - {when: "compression in ('Rope', 'Omni')", is: [at_least(B * N)]}
    typical: [{when: compressed, make: "opcheck.reference.cache.typical:starts_of_runs"}]
  seq_lens:
    dtype: TIndex
    optional: true
    shape: [{when: compressed, is: [B]}]
    contents:
      - {when: padded, range: [0, S]}
      - {when: compressed, range: [0, tokens], total: tokens}
    typical: [{when: compressed, make: "opcheck.reference.cache.typical:lengths_to_compress"}]

attrs:
  cache_mode:
    type: string
    default: Norm
    choices: [Norm, PA_NZ]
    words: {"": Norm}
    says: [cacheMode only support, The cache_mode must be one of, invalid cache mode]
  scatter_mode:
    doc: >-
      Alibi, Rope and Omni compress each head. Nct reads key and value by strides and offsets. NHSD puts a block's heads first, and
      is not for graph mode. PA_NZ ignores all these.
    type: string
    default: "None"
    choices: ["None", Alibi, Rope, Omni, Nct, {is: NHSD, since: 9.1, socs: [ascend910b, ascend910_93]}]
    words: {"": "None"}
    says: [scatterMode only support, The scatter_mode must be one of, invalid scatter mode]
  strides: {type: list_int, default: [1, 1], doc: "With Nct, the elements from one token to the next, in key and in value."}
  offsets: {type: list_int, default: [0, 0], doc: "With Nct, the elements before the first token."}

outputs:
  key_cache: {dtype: T, shape: key_cache.shape, standard: &copied [{when: compression != 'Rope', is: exact}]}
  value_cache: {dtype: TValue, shape: value_cache.shape, standard: *copied}

rules:
  one-dtype:
    since: 9.1
    when: not tiled
    require: key.dtype == value.dtype
    message: "key is {T} and value is {TValue}; they may differ only with cache_mode PA_NZ"
    hint: give keys, values and both caches one dtype
    says: [The data type of key and value must be equal when cacheMode is not PA_NZ, key and value must be same dtype]
    fails: {value: "f16[4,2,32]", value_cache: "f16[3,16,2,32]"}
  one-dtype-of-older-releases:
    until: 9.0
    require: key.dtype == value.dtype or (soc != 'ascend950' and (tiled or key_only or (five_axes and not compressed)))
    message: "key is {T} and value is {TValue}, which this release can't mix in this mode"
    hint: give keys, values and both caches one dtype
    says: [value_cache dtype must be the same]
    fails: {soc: ascend950, with: {value: "f16[4,2,32]", value_cache: "f16[3,16,2,32]"}}
  not-empty:
    when: not idle
    require: key.numel > 0 and key_cache.numel > 0 and (key_only or value.numel > 0)
    message: "key is {key.shape}, value is {value.shape} and key_cache is {key_cache.shape}, but none may be empty"
    hint: skip the call when there is nothing to write
    says: [numTokens is invalid, numHead is invalid, HeadSize is invalid, blockSize is invalid]
    fails: {value: "bf16[4,2,0]", value_cache: "bf16[3,16,2,0]"}
  whole-tiles:
    when: (tiled or mode == 'NHSD') and not idle
    for: width, tile in ((Dk, key_tile), (Dv, value_tile))
    require: width % tile == 0
    message: "a head of {width} features is not a multiple of {tile}, which make 32 bytes"
    hint: pad the heads, or use the plain layout with cache_mode Norm
    says: [kHeadSize and vHeadSize should be align]
    fails: {example: heads-first, with: {key: "bf16[4,2,24]", key_cache: "bf16[3,2,16,24]"}}
  whole-bytes:
    socs: [ascend950]
    since: 9.1
    when: bits(T) == 4 and not tiled and not idle
    require: not compressed and Dk % 2 == 0 and Dv % 2 == 0
    message: "{T} needs heads of even size, not {Dk} and {Dv}, and no compression"
    hint: pad the heads, and leave scatter_mode out
    says: [head_size must be an even number when input dtype is fp4]
    fails: {key: "float4_e2m1[4,2,7]", key_cache: "float4_e2m1[3,16,2,7]", value: "float4_e2m1[4,2,8]", value_cache: "float4_e2m1[3,16,2,8]"}

  atlas:
    doc: The limits of Atlas A2 and A3.
    socs: [ascend910b, ascend910_93]
    when: not idle
    rules:
      cache-holds-tokens:
        after: not-empty
        require: tokens <= slots
        message: "{tokens} tokens don't fit {blocks} blocks of {block_size} slots"
        hint: allocate more blocks, or leave out the padding tokens
        says: [blockSize should larger than numTokens]
        fails: {key_cache: "bf16[1,3,2,32]", value_cache: "bf16[1,3,2,32]"}
      slot-for-each-token:
        caveat: docs
        when: not compressed
        require: slot_mapping.numel == tokens
        message: "slot_mapping has {slot_mapping.numel} slots for {tokens} tokens; the rest are not read"
        suggest: {slot_mapping: "[tokens]"}
        fails: {slot_mapping: "i32[6]"}
      keys-alone:
        since: 9.0
        when: key_only
        require: not tiled and mode in ('None', 'Nct')
        message: keys can be written without values only to a plain cache, with no compression
        hint: pass value and value_cache too
        says: [Siso only support templateType]
        fails: {example: tiled, with: {value: "bf16[]", value_cache: "bf16[]"}}
      tiled-block-size:
        when: tiled
        require: block_size <= 65535
        message: "a block of {block_size} slots is over the limit of 65535"
        says: [blockSize should less than UINT16_MAX]
        fails: {example: tiled, with: {key_cache: "bf16[1,4,65536,16]", value_cache: "bf16[1,4,65536,16]"}}
      token-fits-buffer:
        doc: This also keeps the heads under upstream's limit of 4095.
        since: 9.1
        when: mode == 'NHSD'
        require: N * (Dk + Dv) * bytes(T) <= 195328
        message: "one token's keys and values take {N * (Dk + Dv) * bytes(T)} bytes, over the 195328 that NHSD has on chip"
        hint: split the heads over several calls
        says: [one token key size plus one token value must less than, num head must less than or equal 4095]
        fails: {example: heads-first, with: {key: "bf16[4,2,65536]", key_cache: "bf16[3,2,16,65536]"}}
      head-block-size:
        since: 9.1
        when: mode == 'NHSD'
        require: block_size * max(Dk, Dv) < 2 ** 32
        message: "a head's part of a block has {block_size * max(Dk, Dv)} elements, too many for 32-bit offsets"
        hint: use smaller blocks
        says: [HeadSize must less than UINT32_MAX]
        fails: {example: heads-first, with: {key_cache: "bf16[1,2,134217728,32]", value_cache: "bf16[1,2,134217728,32]"}}

  compression:
    doc: Alibi, Rope and Omni write each head of each sequence to its own run of slots, with some tokens dropped or averaged.
    when: compressed and not idle
    example: compressed
    rules:
      compression-inputs:
        require: present(compress_lens) and present(seq_lens) and (compression == 'Alibi' or present(compress_seq_offset))
        message: "{compression} needs compress_lens and seq_lens{'' if compression == 'Alibi' else ', and compress_seq_offset'}"
        hint: pass them, or leave scatter_mode out and give key three axes
        says: [compress_lens and seq_lens must not be None]
        fails: {compress_lens: null}
      sequences-to-compress:
        doc: From 9.0, tiling lets this through, and launches the kernel on no cores.
        socs: [ascend910b, ascend910_93]
        require: seq_lens.numel > 0
        message: "seq_lens is empty, so {compression} has no sequence to write"
        hint: give the length of each sequence
        says: [numBatchs is invalid]
        fails: {seq_lens: "i32[0]"}
      alibi-needs-offsets:
        doc: The manual has it left out, but tiling finds seq_lens by counting the inputs that were given.
        socs: [ascend910b, ascend910_93]
        when: compression == 'Alibi'
        require: present(compress_seq_offset)
        message: without a compress_seq_offset, tiling crashes, though Alibi does not read it
        hint: pass compress_lens for it too
        fails: {compress_seq_offset: null, scatter_mode: Alibi}
      compression-of-floats:
        socs: [ascend910b, ascend910_93]
        when: compression != 'Alibi'
        require: T != int8
        message: "{compression} takes float16 or bfloat16, not {T}"
        hint: compress before quantising
        says: [input key and value dtype must be float16 or bfloat16]
        fails: {key: "i8[12,2,32]", value: "i8[12,2,32]", key_cache: "i8[3,16,1,32]", value_cache: "i8[3,16,1,32]"}
      compression-indices:
        doc: Tiling takes int64 too, but the kernels read int32.
        socs: [ascend910b, ascend910_93]
        require: slot_mapping.dtype == int32
        message: "{compression} would read the int64 slots and lengths as int32"
        hint: cast slot_mapping and the lengths to int32
        fails: {slot_mapping: "i64[4]", compress_lens: "i64[4]", compress_seq_offset: "i64[4]", seq_lens: "i64[2]"}
      compression-head-size:
        doc: Tiling does not check this. The kernels copy values as they do keys, 32 bytes at a time.
        socs: [ascend910b, ascend910_93]
        require: Dk == Dv and Dk % key_tile == 0
        message: "{compression} needs keys and values of one size that is a multiple of {key_tile}, not {Dk} and {Dv}"
        hint: pad the heads
        fails: {value: "bf16[12,2,16]", value_cache: "bf16[3,16,1,16]"}

  modes-of-older-releases:
    socs: [ascend950]
    until: 9.0
    require: scatter_mode in ('None', compression)
    message: "this release ignores scatter_mode {scatter_mode} on this chip"
    hint: leave it out; a key of four axes is compressed by Rope if there is a compress_seq_offset, and else by Alibi
    fails: {scatter_mode: Nct}

  strided:
    doc: With Nct, token t starts at element t × stride + offset of key's storage, and likewise of value's.
    when: mode == 'Nct' and not idle
    example: strided
    rules:
      two-strides:
        require: len(strides) >= 2 and len(offsets) >= 2
        message: "strides is {strides} and offsets is {offsets}, but each needs a number for key and one for value"
        suggest: {strides: "[N * Dk, N * Dv]", offsets: "[0, 0]"}
        says: [size should be at least 2]
        fails: {strides: [64]}
      strides-go-forward:
        caveat: docs
        after: two-strides
        require: min(strides) > 0 and min(offsets) >= 0
        message: "strides is {strides} and offsets is {offsets}, but strides must be positive, and offsets not negative"
        suggest: {strides: "[N * Dk, N * Dv]", offsets: "[0, 0]"}
        fails: {strides: [0, 64]}
      strides-stay-inside:
        socs: [ascend950]
        since: 9.1
        after: two-strides
        for: at, width in enumerate((Dk, Dv))
        require: tokens * strides[at] + offsets[at] <= (tokens - 1) * N * width
        message: "{tokens} strides of {strides[at]} from {offsets[at]} go past the last token's start, {(tokens - 1) * N * width}"
        hint: leave scatter_mode out; aclnn follows a view's own strides
        says: [calculation offset exceeds the]
        fails: {soc: ascend950, with: {}}

apis:
  aclnnScatterPaKvCache:
    signature: >-
      (Tensor key, Tensor! keyCacheRef, Tensor slotMapping, Tensor value, Tensor! valueCacheRef, Tensor? compressLensOptional,
      Tensor? compressSeqOffsetOptional, Tensor? seqLensOptional, str? cacheModeOptional, str? scatterModeOptional,
      int[]? stridesOptional, int[]? offsetsOptional)
  npu_scatter_pa_kv_cache:
    signature: >-
      (Tensor key, Tensor value, Tensor(a!) key_cache, Tensor(b!) value_cache, Tensor slot_mapping, *, Tensor? compress_lens=None,
      Tensor? compress_seq_offsets=None, Tensor? seq_lens=None, str? cache_mode='PA_NZ') -> ()
    with: {compress_seq_offset: compress_seq_offsets}
    words: {cache_mode: {None: Norm}}  # it reaches the operator as a null pointer, and not as this function's default
    returns: []
  npu_scatter_pa_kv_cache_functional:
    like: npu_scatter_pa_kv_cache
    signature: >-
      (Tensor key, Tensor value, Tensor key_cache, Tensor value_cache, Tensor slot_mapping, *, Tensor? compress_lens=None,
      Tensor? compress_seq_offsets=None, Tensor? seq_lens=None, str? cache_mode='PA_NZ') -> (Tensor, Tensor)
    returns: [key_cache, value_cache]

reference: {function: opcheck.reference.cache.paged:scatter_pa_kv_cache, widen: false}

examples:
  plain:
    call: {key: "bf16[4,2,32]", key_cache: "bf16[3,16,2,32]", slot_mapping: "i32[4]", value: "bf16[4,2,32]", value_cache: "bf16[3,16,2,32]"}
    gives: {key_cache: "bf16[3,16,2,32]", value_cache: "bf16[3,16,2,32]"}
  tiled:
    api: npu_scatter_pa_kv_cache
    like: plain
    call: {key_cache: "bf16[3,4,16,16]", value_cache: "bf16[3,4,16,16]", cache_mode: PA_NZ}
  qwen3-32b:
    doc: A decode step of 8 tokens, with an int8 cache in five axes.
    call: {key: "i8[8,8,128]", key_cache: "i8[2,8,4,128,32]", slot_mapping: "i64[8]", value: "i8[8,8,128]", value_cache: "i8[2,8,4,128,32]", cache_mode: PA_NZ}
  heads-first:
    soc: ascend910b
    like: plain
    call: {key_cache: "bf16[3,2,16,32]", value_cache: "bf16[3,2,16,32]", scatter_mode: NHSD}
  keys-alone:
    soc: ascend910b
    like: plain
    call: {value: "bf16[]", value_cache: "bf16[]"}
  strided:
    soc: ascend910b
    like: plain
    call: {scatter_mode: Nct, strides: [64, 64], offsets: [0, 0]}
  compressed:
    soc: ascend910b
    call:
      key: "bf16[12,2,32]"
      key_cache: "bf16[3,16,1,32]"
      slot_mapping: "i32[4]"
      value: "bf16[12,2,32]"
      value_cache: "bf16[3,16,1,32]"
      compress_lens: "i32[4]"
      compress_seq_offset: "i32[4]"
      seq_lens: "i32[2]"
      scatter_mode: Rope
  compressed-padded:
    soc: ascend950
    like: compressed
    call: {key: "bf16[2,6,2,32]", value: "bf16[2,6,2,32]", slot_mapping: "i32[2,2]", compress_lens: "i32[2,2]", scatter_mode: Omni}
