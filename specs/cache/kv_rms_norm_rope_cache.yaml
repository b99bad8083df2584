opcheck: 2
name: KvRmsNormRopeCache
summary: MLA's KV cache write, which applies RMS norm to the latent and RoPE to the rest of kv, and stores both, perhaps quantised.
doc: >-
  Without v, the first features of kv are the latent, for ckv_cache, and the last are the key's rotary part, for k_cache.
  With v (V2), all of kv is a key, which is normalised and has its first features turned, and v goes to ckv_cache.
  RoPE is InterleaveRope's.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), posembedding/kv_rms_norm_rope_cache
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {B: sequences, N: heads, S: positions, D: features in kv, G: normalised features, R: rotated features, blocks: blocks, block_size: slots in a block}

let:
  separate: present(v)
  paged: cache_mode != 'Norm'
  tiled: cache_mode in ('PA_NZ', 'PA_BLK_NZ')
  by_blocks: cache_mode in ('PA_BLK_BNSD', 'PA_BLK_NZ')
  Dk: G if separate else R
  Dv: v.shape[-1] if separate else G
  quantised: present(k_rope_scale) or present(c_kv_scale)
  adds_offsets: separate or soc == 'ascend950'
  gives_kv: is_output_kv and (paged or soc == 'ascend950' or (separate and quantised))
  places: B * ceil_div(S, block_size) if by_blocks else B * S

dtypes:
  - {T: float16, TK: [float16, int8], TCkv: [float16, int8]}
  - {T: bfloat16, TK: [bfloat16, int8], TCkv: [bfloat16, int8]}
  - {T: float16, TK: [float16, hifloat8], TCkv: [float16, hifloat8], socs: [ascend950], since: 9.0}
  - {T: bfloat16, TK: [bfloat16, hifloat8], TCkv: [bfloat16, hifloat8], socs: [ascend950], since: 9.0}
  - {T: float16, TK: [float16, float8_e4m3fn], TCkv: [float16, float8_e4m3fn], socs: [ascend950], since: 9.0}
  - {T: bfloat16, TK: [bfloat16, float8_e4m3fn], TCkv: [bfloat16, float8_e4m3fn], socs: [ascend950], since: 9.0}
  - {T: float16, TK: [float16, float8_e5m2], TCkv: [float16, float8_e5m2], socs: [ascend950], since: 9.0}
  - {T: bfloat16, TK: [bfloat16, float8_e5m2], TCkv: [bfloat16, float8_e5m2], socs: [ascend950], since: 9.0}

inputs:
  kv: {dtype: T, shape: [B, N, S, D], says: [kv dimSize, 4D tensor expected for input kv, kv shape is invalid]}
  gamma:
    dtype: T
    shape: [G]
    typical: {range: [0.5, 1.5]}
    says: [gamma shape is invalid, 1D tensor expected for input gamma]
  cos:
    dtype: T
    shape: [B, N, 1 | S, R]
    typical: {range: [-1, 1]}
    says: [cos or sin shape is invalid, 4D tensor expected for input cos]
  sin: {dtype: T, shape: [...cos.shape], typical: {range: [-1, 1]}, says: [cos or sin shape is invalid]}
  index:
    doc: Each token's slot, or with Norm its position; with PA_BLK, the first slot of each block of each sequence. -1 skips it.
    dtype: int64
    contents:
      - {when: paged, range: [0, blocks * block_size - 1], unused: -1, distinct: true}
      - {range: [0, length - 1], unused: -1}
    typical:
      - {when: by_blocks, make: "opcheck.reference.cache.typical:first_slots"}
      - {when: not paged, make: "opcheck.reference.cache.typical:positions_in_rows"}
  k_cache:
    dtype: TK
    shape:
      - {when: paged, is: [blocks, block_size, N, Dk]}
      - is: [at_least(B), N, length, Dk]
    says: [k_cache shape invalid]
  ckv_cache:
    dtype: TCkv
    shape:
      - {when: paged, is: [blocks, block_size, N, Dv]}
      - is: [at_least(B), N, length, Dv]
    says: [ckv_cache shape invalid]
  k_rope_scale:
    doc: It multiplies the keys for an 8-bit k_cache.
    dtype: float32
    optional: true
    shape: &by_key_feature
      - {socs: [ascend950], any: [[Dk], [1, Dk], [1], [1, 1], []]}
      - any: [[Dk], [N, Dk]]
    typical: {range: [8, 32]}
    says: [quant scale shape check failed, k_rope_scale shape invalid]
  c_kv_scale:
    dtype: float32
    optional: true
    shape: &by_value_feature
      - {socs: [ascend950], any: [[Dv], [1, Dv], [1], [1, 1], []]}
      - any: [[Dv], [N, Dv]]
    typical: {range: [8, 32]}
    says: [quant scale shape check failed, c_kv_scale shape invalid]
  k_rope_offset: {dtype: float32, optional: true, shape: *by_key_feature, typical: {range: [-8, 8]}, says: [k_rope_offset shape invalid]}
  c_kv_offset: {dtype: float32, optional: true, shape: *by_value_feature, typical: {range: [-8, 8]}, says: [c_kv_offset shape invalid]}
  v:
    doc: The values, apart from the keys. ascend950 would ignore them.
    dtype: T
    optional: true
    socs: [ascend910b, ascend910_93]
    since: 9.0
    shape: [B, N, S, _]
    says: [v shape is invalid]

attrs:
  epsilon: {type: float, default: 1.0e-05}
  cache_mode:
    doc: >-
      Norm is unpaged, and is what upstream makes of any unknown name. PA and PA_BNSD are the same. The NZ modes store a block as
      tiles 32 bytes wide, under the same shape.
    type: string
    default: Norm
    choices: [Norm, PA, PA_BNSD, PA_NZ, PA_BLK_BNSD, PA_BLK_NZ]
  is_output_kv: {type: bool, default: false, doc: Whether k_rope and c_kv are written. They are allocated either way.}

outputs:
  k_cache: {dtype: TK, shape: k_cache.shape, standard: [{when: bits(TK) == 8, is: quant}]}
  ckv_cache: {dtype: TCkv, shape: ckv_cache.shape, standard: [{when: bits(TCkv) == 8, is: quant}]}
  k_rope: {dtype: T, shape: [B, N, S, Dk]}
  c_kv: {dtype: T, shape: [B, N, S, Dv]}

rules:
  not-empty:
    require: kv.numel > 0 and gamma.numel > 0 and cos.numel > 0 and k_cache.numel > 0
    message: "kv is {kv.shape}, gamma is {gamma.shape}, cos is {cos.shape} and k_cache is {k_cache.shape}, but none may be empty"
    hint: skip the call when there is nothing to write
    says: [axis of input kv should be positive, can not be an empty tensor]
    fails: {k_cache: "bf16[0,16,1,64]", ckv_cache: "bf16[0,16,1,512]"}
  index-for-each-place:
    after: not-empty
    require: index.numel == places
    message: "index has {index.numel} entries, but cache_mode {cache_mode} needs {places}, one for each {'block of each sequence' if by_blocks else 'token'}"
    suggest: {index: "[places]"}
    says: [Index's shape size must equal with, index shape is invalid]
    fails: {index: "i64[3]"}

  latent:
    doc: MLA's latent and rotary part, side by side in kv.
    when: not separate
    rules:
      one-head:
        require: N == 1
        message: "kv has {N} heads, but the latent is shared by all, so it has one"
        hint: view kv as [B, 1, S, D]
        says: [The N axis of input kv should be 1]
        fails: {kv: "bf16[4,2,1,576]", cos: "bf16[4,2,1,64]", sin: "bf16[4,2,1,64]", k_cache: "bf16[3,16,2,64]", ckv_cache: "bf16[3,16,2,512]"}
      parts-make-kv:
        after: [latent-of-512, rotary-part-of-64]
        require: kv.shape[-1] == gamma.shape[0] + cos.shape[-1]
        message: "kv has {D} features, but gamma's {G} and cos's {R} make {G + R}"
        suggest: {kv: "[B, N, S, G + R]"}
        says: [The D-dimension of input kv must be equal to, rms_norm last dim only support 576]
        fails: {kv: "bf16[4,1,1,512]"}

  separate-values:
    doc: V2, where kv holds only keys, and v the values.
    when: separate
    socs: [ascend910b, ascend910_93]
    since: 9.0
    example: separate
    rules:
      separate-heads:
        require: N in (1, 2, 4, 8)
        message: "kv has {N} heads, but the kernel takes 1, 2, 4 or 8"
        hint: split the heads over several calls
        says: [when the optional input v is present]
        fails: {kv: "f16[2,3,3,192]", cos: "f16[2,3,3,64]", sin: "f16[2,3,3,64]", v: "f16[2,3,3,128]", k_cache: "f16[3,16,3,192]", ckv_cache: "f16[3,16,3,128]"}
      separate-widths:
        require: kv.shape[-1] == 192 and gamma.shape[0] == 192 and v.shape[-1] == 128
        message: "kv, gamma and v have {D}, {G} and {Dv} features, but the kernel takes only 192, 192 and 128"
        hint: use RmsNorm, InterleaveRope and ScatterPaKvCache for other sizes
        says: [The D-dimension of input v must be equal to, Tensor v last dim only support 128, The 0th axis of input gamma must be equal to]
        fails: {v: "f16[2,2,3,64]", ckv_cache: "f16[3,16,2,64]"}
      scale-for-each-head:
        caveat: docs
        when: N > 1
        require: not (present(k_rope_scale) and k_rope_scale.rank == 1) and not (present(c_kv_scale) and c_kv_scale.rank == 1)
        message: "each of the {N} heads needs a row of scales"
        hint: repeat the scales to [N, D]
        fails: {k_cache: "i8[3,32,2,192]", ckv_cache: "f16[3,32,2,128]", k_rope_scale: "f32[192]"}

  quantisation:
    doc: An 8-bit cache holds round(x · scale + offset). Atlas A2 and A3 don't check that a cache and its scale go together.
    example: int8-latent
    rules:
      key-scale:
        require: present(k_rope_scale) == (bits(k_cache.dtype) == 8)
        message: "k_cache is {TK}, so k_rope_scale must be {'given' if bits(TK) == 8 else 'left out'}"
        fails: {k_cache: "i8[3,32,1,64]"}
      latent-scale:
        require: present(c_kv_scale) == (bits(ckv_cache.dtype) == 8)
        message: "ckv_cache is {TCkv}, so c_kv_scale must be {'given' if bits(TCkv) == 8 else 'left out'}"
        fails: {c_kv_scale: null}
      offsets-are-applied:
        severity: warning
        require: >-
          (not present(k_rope_offset) or (adds_offsets and present(k_rope_scale)))
          and (not present(c_kv_offset) or (adds_offsets and present(c_kv_scale)))
        message: an offset is ignored without its scale, and on Atlas A2 and A3 without v
        hint: quantise symmetrically, and leave the offsets out
        fails: {soc: ascend910b, with: {c_kv_offset: "f32[512]"}}

  atlas:
    doc: The limits of Atlas A2 and A3, whose kernels are built for DeepSeek's sizes.
    socs: [ascend910b, ascend910_93]
    rules:
      rotary-part-of-64:
        require: cos.shape[-1] == 64
        message: "cos and sin are {R} wide, but the kernel takes only 64"
        hint: use RmsNorm, RotaryPositionEmbedding and ScatterPaKvCache for other sizes
        says: [The D-dimension of input cos must be equal to, rope last dim only support 64]
        fails: {kv: "bf16[4,1,1,544]", cos: "bf16[4,1,1,32]", sin: "bf16[4,1,1,32]", k_cache: "bf16[3,16,1,32]"}
      latent-of-512:
        when: not separate
        require: gamma.shape[0] == 512
        message: "the latent has {G} features, but the kernel takes only 512"
        hint: use RmsNorm, InterleaveRope and ScatterPaKvCache for other sizes
        says: [The 0th axis of input gamma must be equal to, rms_norm last dim only support 512]
        fails: {kv: "bf16[4,1,1,320]", gamma: "bf16[256]", ckv_cache: "bf16[3,16,1,256]"}
      quantised-is-paged:
        when: quantised and not separate
        require: cache_mode != 'Norm'
        message: an unpaged cache can't be quantised on this chip
        hint: use a paged cache, with cache_mode PA
        says: [Norm do not support quant]
        fails: {example: unpaged, with: {ckv_cache: "i8[2,1,8,512]", c_kv_scale: "f32[512]"}}
      scales-of-one-rank:
        require: k_rope_scale.rank == c_kv_scale.rank
        message: "k_rope_scale is {k_rope_scale.shape} and c_kv_scale is {c_kv_scale.shape}, but they need as many axes"
        suggest: {k_rope_scale: "c_kv_scale.shape[:-1] + [Dk]"}
        says: [quant scale shape check failed]
        fails: {example: int8-latent, with: {k_cache: "i8[3,32,1,64]", k_rope_scale: "f32[1,64]"}}
      angle-for-each-token:
        doc: Tiling lets a sequence's tokens share a row of cos in any mode, but most kernels then read past its end.
        when: S > 1 and (tiled or by_blocks or (paged and (quantised or is_output_kv)) or B > 192)
        require: cos.shape[2] == S
        message: "cos and sin have one position, but this call's kernel reads one for each of the {S} tokens of a sequence"
        hint: "expand cos and sin to [{B}, {N}, {S}, {R}]"
        fails: {example: unpaged, with: {cos: "f16[2,1,1,64]", sin: "f16[2,1,1,64]", k_cache: "f16[3,16,1,64]", ckv_cache: "f16[3,16,1,512]", cache_mode: PA_NZ}}
      unpaged-gives-no-kv:
        severity: warning
        require: gives_kv or not is_output_kv
        message: with cache_mode Norm, k_rope and c_kv are not written, whatever is_output_kv says
        hint: read them from the caches
        fails: {example: unpaged, with: {is_output_kv: true}}
      documented-block-size:
        caveat: docs
        when: paged
        require: block_size % (32 // min(bytes(TK), bytes(TCkv))) == 0
        message: "a block of {block_size} slots is not a multiple of {32 // min(bytes(TK), bytes(TCkv))}"
        fails: {k_cache: "bf16[3,8,1,64]", ckv_cache: "bf16[3,8,1,512]"}

  ascend950:
    doc: The limits of ascend950.
    socs: [ascend950]
    rules:
      even-rotary-part:
        require: R % 2 == 0
        message: "{R} features can't be turned in pairs"
        hint: pad the rotary part
        says: [The D axis of input cos should be even]
        fails: {kv: "bf16[4,1,1,519]", cos: "bf16[4,1,1,7]", sin: "bf16[4,1,1,7]", k_cache: "bf16[3,16,1,7]"}
      block-size:
        when: paged
        require: block_size % (32 // min(bytes(TK), bytes(TCkv))) == 0
        message: "a block of {block_size} slots is not a multiple of {32 // min(bytes(TK), bytes(TCkv))}"
        says: [The N-dimension of input k_cache must be exactly divisible by, The N-dimension of input ckv_cache must be exactly divisible by]
        fails: {k_cache: "bf16[3,8,1,64]", ckv_cache: "bf16[3,8,1,512]"}
      whole-tiles:
        doc: Before 9.2, tiling makes this check before it has read the mode, so it never fails.
        when: tiled
        for: width, tile in ((R, 32 // bytes(TK)), (G, 32 // bytes(TCkv)))
        require: width % tile == 0
        message: "{width} features are not a multiple of {tile}, which make a tile of 32 bytes"
        suggest: {cache_mode: "'PA_BLK_BNSD' if by_blocks else 'PA'"}
        says: [The D-dimension of input sin must be exactly divisible by, The 0th axis of input gamma must be exactly divisible by]
        fails: {kv: "bf16[4,1,1,520]", cos: "bf16[4,1,1,8]", sin: "bf16[4,1,1,8]", k_cache: "bf16[3,16,1,8]", cache_mode: PA_NZ}

apis:
  aclnnKvRmsNormRopeCache:
    signature: >-
      (Tensor kv, Tensor gamma, Tensor cos, Tensor sin, Tensor index, Tensor! kCacheRef, Tensor! ckvCacheRef,
      Tensor? kRopeScaleOptional, Tensor? cKvScaleOptional, Tensor? kRopeOffsetOptional, Tensor? cKvOffsetOptional, float epsilon,
      str? cacheModeOptional, bool isOutputKv, Tensor! kRopeOut, Tensor! cKvOut)
  aclnnKvRmsNormRopeCacheV2:
    since: 9.0
    signature: >-
      (Tensor kv, Tensor gamma, Tensor cos, Tensor sin, Tensor index, Tensor! kCacheRef, Tensor! ckvCacheRef,
      Tensor? kRopeScaleOptional, Tensor? cKvScaleOptional, Tensor? kRopeOffsetOptional, Tensor? cKvOffsetOptional, Tensor? vOptional,
      float epsilon, str? cacheModeOptional, bool isOutputKv, Tensor! kRopeOut, Tensor! cKvOut)
  npu_kv_rmsnorm_rope_cache:
    signature: >-
      (Tensor kv, Tensor gamma, Tensor cos, Tensor sin, Tensor index, Tensor k_cache, Tensor ckv_cache, *, Tensor? k_rope_scale=None,
      Tensor? c_kv_scale=None, Tensor? k_rope_offset=None, Tensor? c_kv_offset=None, Tensor? v=None, float epsilon=1e-5,
      str cache_mode='Norm', bool is_output_kv=False) -> (Tensor, Tensor, Tensor, Tensor)
    overwrites: [k_cache, ckv_cache]
  npu_kv_rmsnorm_rope_cache_v2:
    signature: >-
      (Tensor kv, Tensor gamma, Tensor cos, Tensor sin, Tensor index, Tensor(a!) k_cache, Tensor(b!) ckv_cache, *,
      Tensor? k_rope_scale=None, Tensor? c_kv_scale=None, Tensor? k_rope_offset=None, Tensor? c_kv_offset=None, Tensor? v=None,
      float epsilon=1e-5, str cache_mode='Norm', bool is_output_kv=False, int? k_cache_dtype=None, int? ckv_cache_dtype=None)
      -> (Tensor, Tensor)
    returns: [k_rope, c_kv]
  npu_kv_rmsnorm_rope_cache_v2_functional:
    signature: >-
      (Tensor kv, Tensor gamma, Tensor cos, Tensor sin, Tensor index, Tensor k_cache, Tensor ckv_cache, *, Tensor? k_rope_scale=None,
      Tensor? c_kv_scale=None, Tensor? k_rope_offset=None, Tensor? c_kv_offset=None, Tensor? v=None, float epsilon=1e-5,
      str cache_mode='Norm', bool is_output_kv=False, int? k_cache_dtype=None, int? ckv_cache_dtype=None)
      -> (Tensor, Tensor, Tensor, Tensor)
    returns: [k_rope, c_kv, k_cache, ckv_cache]

reference: {function: opcheck.reference.cache.latent:kv_rms_norm_rope_cache, widen: false}

examples:
  deepseek-v3:
    doc: A decode step of 4 sequences.
    call:
      kv: "bf16[4,1,1,576]"
      gamma: "bf16[512]"
      cos: "bf16[4,1,1,64]"
      sin: "bf16[4,1,1,64]"
      index: "i64[4]"
      k_cache: "bf16[3,16,1,64]"
      ckv_cache: "bf16[3,16,1,512]"
      cache_mode: PA
    gives: {k_cache: "bf16[3,16,1,64]", ckv_cache: "bf16[3,16,1,512]", k_rope: "bf16[4,1,1,64]", c_kv: "bf16[4,1,1,512]"}
  int8-latent:
    api: npu_kv_rmsnorm_rope_cache_v2
    like: deepseek-v3
    call: {k_cache: "bf16[3,32,1,64]", ckv_cache: "i8[3,32,1,512]", c_kv_scale: "f32[512]", cache_mode: PA_NZ, is_output_kv: true}
  unpaged:
    call:
      kv: "f16[2,1,3,576]"
      gamma: "f16[512]"
      cos: "f16[2,1,3,64]"
      sin: "f16[2,1,3,64]"
      index: "i64[2,3]"
      k_cache: "f16[2,1,8,64]"
      ckv_cache: "f16[2,1,8,512]"
  by-blocks:
    like: unpaged
    call: {index: "i64[2]", k_cache: "f16[3,16,1,64]", ckv_cache: "f16[3,16,1,512]", cache_mode: PA_BLK_NZ}
  separate:
    soc: ascend910b
    call:
      kv: "f16[2,2,3,192]"
      gamma: "f16[192]"
      cos: "f16[2,2,3,64]"
      sin: "f16[2,2,3,64]"
      index: "i64[6]"
      k_cache: "f16[3,16,2,192]"
      ckv_cache: "f16[3,16,2,128]"
      v: "f16[2,2,3,128]"
      cache_mode: PA_BNSD
      is_output_kv: true
    gives: {k_rope: "f16[2,2,3,192]", c_kv: "f16[2,2,3,128]"}
