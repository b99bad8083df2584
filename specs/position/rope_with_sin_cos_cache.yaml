opcheck: 2
name: RopeWithSinCosCache
summary: RoPE of query and key from a table of cos and sin by position, with sections for multimodal RoPE (M-RoPE).
doc: The APIs work out the head counts and the strides from query and key.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), posembedding/rope_with_sin_cos_cache
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
sizes: {tokens: tokens, P: positions in the table, R: rotated features}

let:
  multimodal: len(mropeSection) > 0 and mropeSection[0] > 0
  section_lists:
    - {until: 8.5, is: "[[16, 24, 24]]"}
    - {until: 9.1, is: "[[16, 24, 24], [24, 20, 20], [8, 12, 12], [16, 16, 16, 16]]"}
    - is: "[[16, 24, 24], [24, 20, 20], [8, 12, 12], [11, 11, 10], [16, 16, 16, 16]]"
  alignment: 64 // bytes(T)
  # Before 9.0, all heads of a token are on chip at once.
  heads_at_once: [{until: 8.5, is: "max(numQHeads, numKHeads)"}, {is: 1}]
  bytes_on_chip: 4 * (heads_at_once * ((5 if isNeoxStyle else 6) * R + 2 * headSize) + 10 * R)
  buffer_bytes: 253952 if soc == 'ascend950' else 196352

dtypes:
  - {T: [float16, bfloat16, float32]}

inputs:
  positions:
    doc: Each token's row of the table; with sections, a row of those for each.
    dtype: int64
    shape:
      - {when: multimodal, is: [len(mropeSection), tokens]}
      - any: [[tokens], [1, tokens]]
    contents: {range: [0, P - 1]}
    says: [positions not implemented for]
  queryIn: {dtype: T, shape: [tokens, query_width], says: [Expected queryIn to be a vector of size 2, queryIn not implemented for]}
  keyIn: {dtype: T, shape: [tokens, key_width], says: [Expected keyIn to be a vector of size 2, Expected keyIn.shape, Tensor keyIn expected dtype]}
  cosSinCache:
    doc: For each position, R / 2 cosines and then as many sines. Features of a head past R stay as they are.
    dtype: T
    shape: [P, R]
    typical: {range: [-1, 1]}
    says: [Expected cosSinCache to be a vector of size 2, Tensor cosSinCache expected dtype]

attrs:
  numQHeads: {type: int}
  numKHeads: {type: int}
  headSize: {type: int}
  mropeSection: {type: list_int, default: [0, 0, 0], doc: How many angles each row of positions chooses. A first of 0 means plain RoPE.}
  qStride: {type: int, default: 0, doc: The elements from one token of queryIn to the next.}
  kStride: {type: int, default: 0}
  isNeoxStyle:
    doc: Whether a feature pairs with the one half the rotary part away, or with its neighbour.
    type: bool
    default: true
  cacheMode:
    doc: Whether the sections lie one after another (0), or take turns (1).
    type: int
    default: 0
    choices: [0, {is: 1, since: 9.0}]
    says: [cacheMode only support 0 or 1, cache_mode only support default or interleave, requires aclnnRopeWithSinCosCacheV2]

outputs:
  queryOut: {dtype: T, shape: queryIn.shape}
  keyOut: {dtype: T, shape: keyIn.shape}

rules:
  not-empty:
    require: queryIn.numel > 0 and keyIn.numel > 0 and cosSinCache.numel > 0
    message: "query is {queryIn.shape}, key is {keyIn.shape} and the table is {cosSinCache.shape}, but none may be empty"
    hint: skip the call when there is nothing to rotate
    says: [not support to process empty tensor]
    fails: {cosSinCache: "bf16[0,128]"}
  torch-rotary-mode:
    when: level == 'torch'
    require: not present(rotary_mode) or rotary_mode in ('half', 'interleave')
    message: "rotary_mode is {rotary_mode}, but must be half or interleave"
    hint: write interleave where the function's manual has interleaved
    says: [rotary_mode only support half or interleave]
    fails: {example: qwen3-vl, with: {rotary_mode: interleaved}}

  heads:
    doc: The heads' sizes. Tiling logs some of these faults and others not, but goes on after any.
    after: not-empty
    rules:
      head-size:
        require: headSize > 0 and headSize % alignment == 0
        message: "a head of {headSize} features is not a multiple of {alignment}, which make 64 bytes"
        hint: use RotaryPositionEmbedding (npu_rotary_mul) for other sizes
        says: [headSize must be 64-byte aligned]
        fails: {queryIn: "bf16[4,160]", keyIn: "bf16[4,80]", cosSinCache: "bf16[16,64]", headSize: 80}
      rotary-size:
        require: R % alignment == 0
        message: "the table's {R} features are not a multiple of {alignment}, which make 64 bytes"
        hint: use RotaryPositionEmbedding (npu_rotary_mul) for other sizes
        says: [rotaryDim must be 64-byte aligned]
        fails: {cosSinCache: "bf16[16,48]"}
      table-within-head:
        after: head-size
        require: R <= headSize
        message: "the table is {R} wide, but a head has only {headSize} features"
        hint: a row of the table holds each cosine and each sine once
        says: [headSize can't be smaller than rotaryDim]
        fails: {cosSinCache: "bf16[16,256]"}
      whole-heads:
        after: head-size
        require: queryIn.shape[1] == numQHeads * headSize and keyIn.shape[1] == numKHeads * headSize
        message: "query and key have {query_width} and {key_width} features, which are not {numQHeads} and {numKHeads} heads of {headSize}"
        suggest: {numQHeads: query_width // headSize, numKHeads: key_width // headSize}
        fails: {numQHeads: 1}
      heads-fit-buffer:
        after: [head-size, rotary-size, table-within-head, whole-heads]
        require: bytes_on_chip <= buffer_bytes
        message: "heads of {headSize} features, {heads_at_once} at a time, need {bytes_on_chip} bytes of the on-chip buffer, which has {buffer_bytes}"
        hint: split the heads over several calls, or use RotaryPositionEmbedding (npu_rotary_mul)
        fails: {queryIn: "bf16[4,65536]", keyIn: "bf16[4,32768]", headSize: 32768, qStride: 65536, kStride: 32768}
      rows-apart:
        after: whole-heads
        when: tokens > 1
        require: qStride >= query_width and kStride >= key_width
        message: "qStride is {qStride} and kStride is {kStride}, so rows of {query_width} and {key_width} features would overlap"
        hint: "for contiguous tensors, set them to {query_width} and {key_width}"
        fails: {qStride: 0}

  sections:
    doc: Multimodal RoPE, where time, height and width each choose some of the angles.
    example: qwen2-vl
    rules:
      section-count:
        require: len(mropeSection) in (3, 4) and min(mropeSection) >= 0
        message: "mropeSection is {mropeSection}, but must be 3 or 4 sizes, none negative"
        suggest: {mropeSection: "[0, 0, 0]"}
        says: [Expected mropeSectionSize is 3 or 4, The value of mropeSection must be non-negative]
        fails: {positions: "i64[2,4]", mropeSection: [32, 32]}
      sections-fill-table:
        when: multimodal
        after: [section-count, not-empty]
        require: 2 * sum(mropeSection) == R
        message: "the sections come to {sum(mropeSection)} angles, but the table has {R // 2}"
        hint: the sections count pairs of features
        says: [should be equal to rotaryDim/2]
        fails: {cosSinCache: "bf16[16,64]"}
      known-sections:
        when: multimodal
        after: [section-count, sections-fill-table]
        require: mropeSection in section_lists
        message: "mropeSection is {mropeSection}, but must be one of {section_lists}"
        hint: pick the angles yourself, and use ApplyRotaryPosEmb or RotaryPositionEmbedding
        says: [mropeSection must be in the supported list, mropeSection in the supported list]
        fails: {mropeSection: [32, 16, 16]}
      three-take-turns:
        since: 9.0
        when: cacheMode == 1
        after: section-count
        require: len(mropeSection) == 3
        message: only three sections can take turns
        suggest: {cacheMode: 0}
        says: [cacheMode is only support to be 0]
        fails: {positions: "i64[4,4]", mropeSection: [16, 16, 16, 16], cacheMode: 1}

apis:
  aclnnRopeWithSinCosCache:
    signature: >-
      (Tensor positions, Tensor queryIn, Tensor keyIn, Tensor cosSinCache, int[] mropeSection, int headSize, bool isNeoxStyle,
      Tensor! queryOut, Tensor! keyOut)
    with:
      numQHeads: prod(queryIn.shape[1:]) // max(headSize, 1)
      numKHeads: prod(keyIn.shape[1:]) // max(headSize, 1)
      qStride: prod(queryIn.shape[1:])
      kStride: prod(keyIn.shape[1:])
  aclnnRopeWithSinCosCacheV2:
    since: 9.0
    like: aclnnRopeWithSinCosCache
    signature: >-
      (Tensor positions, Tensor queryIn, Tensor keyIn, Tensor cosSinCache, int[] mropeSection, int headSize, bool isNeoxStyle,
      int cacheMode, Tensor! queryOut, Tensor! keyOut)
  npu_mrope:
    signature: >-
      (Tensor positions, Tensor query, Tensor key, Tensor cos_sin_cache, int head_size, *, int[]? mrope_section=None,
      str? rotary_mode='half', str? cache_mode='default') -> (Tensor, Tensor)
    with:
      queryIn: query
      keyIn: key
      isNeoxStyle: not present(rotary_mode) or rotary_mode == 'half'
      numQHeads: prod(query.shape[1:]) // max(head_size, 1)
      numKHeads: prod(key.shape[1:]) // max(head_size, 1)
      qStride: prod(query.shape[1:])
      kStride: prod(key.shape[1:])
    words: {cache_mode: {default: 0, interleave: 1}}

reference: {function: opcheck.reference.position:rope_with_sin_cos_cache, widen: false}

examples:
  plain:
    call:
      positions: "i64[4]"
      queryIn: "bf16[4,256]"
      keyIn: "bf16[4,128]"
      cosSinCache: "bf16[16,128]"
      numQHeads: 2
      numKHeads: 1
      headSize: 128
      qStride: 256
      kStride: 128
    gives: {queryOut: "bf16[4,256]", keyOut: "bf16[4,128]"}
  partial:
    doc: Neighbours among the first 64 features of each head turn.
    like: plain
    call: {cosSinCache: "bf16[16,64]", isNeoxStyle: false}
  qwen2-vl:
    like: plain
    call: {positions: "i64[3,4]", queryIn: "bf16[4,3584]", keyIn: "bf16[4,512]", numQHeads: 28, numKHeads: 4, mropeSection: [16, 24, 24], qStride: 3584, kStride: 512}
  qwen3-vl:
    api: npu_mrope
    call:
      positions: "i64[3,4]"
      query: "bf16[4,4096]"
      key: "bf16[4,1024]"
      cos_sin_cache: "bf16[16,128]"
      head_size: 128
      mrope_section: [24, 20, 20]
      cache_mode: interleave
