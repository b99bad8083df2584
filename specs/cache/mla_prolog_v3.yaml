opcheck: 2
name: MlaPrologV3
summary: The MLA prolog, which does everything before attention, from hidden states to the absorbed query and the KV cache.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/mla_prolog_v3 and attention/mla_prolog
releases: [8.5, 9.0, 9.1, 9.2]
include: [_mla_prolog.yaml]
socs: [ascend910b, ascend910_93, ascend950]

let:
  weights: "('float', 'partial', 'full', 'mx', 'full', 'full')[weight_quant_mode]"
  cache_scaling: "('', 'tensor', 'channel', 'tile')[kv_cache_quant_mode]"
  narrow: (bfloat16, int8, int8, float8_e4m3fn, float8_e4m3fn, hifloat8)[weight_quant_mode]
  cache_modes: ((0,), (0, 2, 3), (0, 1, 3), (0, 1, 3), (0, 1, 3), (0, 1, 3))[weight_quant_mode]
  ragged: by_blocks and token_x.rank == 2
  sequences: actual_seq_len.numel if ragged else batch[0] if len(batch) == 2 else 1
  head_counts: [{since: 9.2, is: "range(1, 129)"}, {is: "(1, 2, 4, 8, 16, 32, 64, 128)"}]
  wider_models: [{since: 9.1, is: "True"}, {is: "False"}]
  rotates: [{since: 9.2, is: "not surely(rope_sin.numel == 0)"}, {is: "True"}]
  counts_axes: [{socs: [ascend950], is: "True"}, {since: 9.1, is: level == 'kernel'}, {is: "False"}]
  takes_do_rope: false

dtypes:
  - {T: bfloat16, TUq: [bfloat16, int8], TKv: bfloat16, TKr: bfloat16}
  - {T: bfloat16, TUq: int8, TKv: int8, TKr: [bfloat16, int8]}
  - {T: int8, TUq: int8, TKv: [bfloat16, int8], TKr: bfloat16}
  - {T: int8, TUq: int8, TKv: int8, TKr: int8, socs: [ascend910b, ascend910_93]}
  - {T: float8_e4m3fn, TUq: float8_e4m3fn, TKv: [bfloat16, float8_e4m3fn], TKr: bfloat16, socs: [ascend950]}
  - {T: hifloat8, TUq: hifloat8, TKv: [bfloat16, hifloat8], TKr: bfloat16, socs: [ascend950], since: 9.1}

inputs:
  token_x: {}
  weight_dq: {}
  weight_uq_qr: {}
  weight_uk: {}
  weight_dkv_kr: {}
  rmsnorm_gamma_cq: {}
  rmsnorm_gamma_ckv: {}
  rope_sin:
    doc: From CANN 9.2, rope_sin and rope_cos of shape [0] leave the rotary parts unturned. A call with no tokens then needs that shape too.
    shape:
      - {when: not rotates, is: [0]}
      - is: [...batch, Dr]
  rope_cos: {}
  kv_cache:
    shape:
      - {when: paged, is: [blocks, block_size, 1, slot_width]}
      - is: [...batch, 1, slot_width]
  kr_cache:
    shape:
      - {when: packed, is: [...]}
      - {when: paged, is: [blocks, block_size, 1, Dr]}
      - is: [...batch, 1, Dr]
  cache_index:
    doc: Each token's slot, or -1 to skip it. With PA_BLK, the blocks of each sequence.
    optional: true
    shape:
      - {when: ragged, is: [_]}
      - {when: by_blocks and token_x.rank == 3, is: ["batch[0]", "ceil_div(batch[1], max(block_size, 1))"]}
      - {when: paged, is: [...batch]}
    contents:
      - {when: by_blocks, range: [0, blocks - 1], unused: -1, distinct: true}
      - {when: paged, range: [0, blocks * block_size - 1], unused: -1, distinct: true}
  dequant_scale_x:
    dtype: &scale_dtype float8_e8m0 if weights == 'mx' else float32
    shape: [{when: weights == 'mx', is: [tokens, He // 32]}, {is: [tokens, 1]}]
  dequant_scale_w_dq:
    dtype: *scale_dtype
    shape: [{when: weights == 'mx', is: [Hcq, He // 32]}, {is: [1, Hcq]}]
  dequant_scale_w_uq_qr:
    dtype: *scale_dtype
    shape: [{when: weights == 'mx', is: [N * (D + Dr), Hcq // 32]}, {is: [1, N * (D + Dr)]}]
  dequant_scale_w_dkv_kr:
    dtype: *scale_dtype
    shape: [{when: weights == 'mx', is: [Hckv + Dr, He // 32]}, {is: [1, Hckv + Dr]}]
  quant_scale_ckv:
    shape: [{when: cache_scaling == 'tensor', is: [1]}, {when: cache_scaling == 'channel', is: [1, Hckv]}]
  quant_scale_ckr: {}
  smooth_scales_cq: {}
  actual_seq_len:
    doc: With PA_BLK and a token_x of two axes, the running totals of the sequences' tokens.
    dtype: int32
    optional: true
    shape: [_]
    contents: {range: [0, tokens], ascending: true, total: tokens}
    typical: {make: "opcheck.reference.cache.typical:totals_in_blocks"}
    says: [actualSeqLen]
  k_nope_clip_alpha:
    doc: Each tile of an int8 latent is clipped to this share of its greatest magnitude.
    dtype: float32
    optional: true
    shape: [1]
    typical: {range: [0.8, 1]}
    says: [kNopeClipAlpha]

attrs:
  rmsnorm_epsilon_cq: {}
  rmsnorm_epsilon_ckv: {}
  cache_mode:
    doc: BSND and TND are unpaged, with a slot for each token. The NZ modes store a block as tiles 32 bytes wide, under the same shape.
    type: string
    default: PA_BSND
    choices: [PA_BSND, PA_NZ, PA_BLK_BSND, PA_BLK_NZ, BSND, TND]
    says: [cacheMode]
  query_norm_flag: {type: bool, default: false, doc: "Whether to give the query's latent too, which a sparse-attention indexer needs."}
  weight_quant_mode:
    doc: "0: none. 1: weight_uq_qr is int8. 2: token_x and the three NZ weights are int8. 3: they are MXFP8. 4: float8. 5: hifloat8."
    type: int
    default: 0
    choices:
      - 0
      - {is: 1, socs: [ascend910b, ascend910_93]}
      - {is: 2, socs: [ascend910b, ascend910_93]}
      - {is: 1, socs: [ascend950], since: 9.1}
      - {is: 2, socs: [ascend950], since: 9.1}
      - {is: 3, socs: [ascend950]}
      - {is: 4, socs: [ascend950], since: 9.1}
      - {is: 5, socs: [ascend950], since: 9.1}
    says: [WeightQuantMode, not support on this soc version]
  kv_cache_quant_mode: {type: int, default: 0, choices: [0, 1, 2, 3], doc: "0: none. 1: by tensor. 2: by channel. 3: by tile.", says: [KvQuantMode]}
  query_quant_mode: {type: int, default: 0, choices: [0, 1], doc: "1: a scale for each head of each token.", says: [QueryQuantMode]}
  ckvkr_repo_mode: {type: int, default: 0, choices: [0, 1], doc: "1: the rotary part is stored in kv_cache.", says: [CkvkrRepoMode]}
  quant_scale_repo_mode: {type: int, default: 0, choices: [0, 1], doc: "1: the tiles' scales are stored in kv_cache.", says: [QuantScaleRepoMode]}
  tile_size: {type: int, default: 128, choices: [128], says: [TileSize]}
  qc_qr_scale: {type: float, default: 1.0, doc: It multiplies the query's latent.}
  kc_scale: {type: float, default: 1.0, doc: It multiplies the keys' latent.}

outputs:
  query: {}
  query_rope: {}
  kv_cache: {}
  kr_cache: {}
  dequant_scale_q_nope: {}
  query_norm:
    dtype: TUq
    shape: [...batch, Hcq]
    when: query_norm_flag
    standard: [{when: weights != 'float', is: quant}]
    rounded_to: &latent_rounding [{when: "weights in ('partial', 'mx')", is: bfloat16}]
  dequant_scale_q_norm:
    dtype: *scale_dtype
    shape: [tokens, Hcq // 32 if weights == 'mx' else 1]
    when: query_norm_flag and weights != 'float'
    rounded_to: *latent_rounding

rules:
  modes:
    doc: The attributes name the quantisation, and the dtypes have to agree with them.
    rules:
      modes-go-together:
        require: kv_cache_quant_mode in cache_modes
        message: "with weight_quant_mode {weight_quant_mode}, kv_cache_quant_mode must be one of {cache_modes}, not {kv_cache_quant_mode}"
        says: [kvQuantMode must be within, When weightQuantMode]
        fails: {kv_cache_quant_mode: 1}
      weights-fit-mode:
        require: weight_uq_qr.dtype == narrow and token_x.dtype == (narrow if weight_quant_mode > 1 else bfloat16)
        message: >-
          token_x is {T} and weight_uq_qr is {TUq}, but weight_quant_mode {weight_quant_mode} means
          {narrow if weight_quant_mode > 1 else bfloat16} and {narrow}
        says: [this parameter requires dtype]
        fails: {weight_quant_mode: 2}
      caches-fit-mode:
        after: [modes-go-together, weights-fit-mode]
        require: >-
          kv_cache.dtype == (narrow if kv_cache_quant_mode else bfloat16)
          and (packed or kr_cache.dtype == (int8 if kv_cache_quant_mode == 2 else bfloat16))
        message: >-
          kv_cache is {TKv} and kr_cache is {TKr}, but kv_cache_quant_mode {kv_cache_quant_mode} means
          {narrow if kv_cache_quant_mode else bfloat16} and {int8 if kv_cache_quant_mode == 2 else bfloat16}
        says: [this parameter requires dtype]
        fails: {example: packed, with: {kv_cache: "bf16[2,16,1,656]"}}
      query-follows-cache:
        after: modes-go-together
        require: query_quant_mode == (1 if kv_cache_quant_mode == 1 else 0)
        message: "query_quant_mode is {query_quant_mode}, but the query is quantised when kv_cache_quant_mode is 1, and only then"
        suggest: {query_quant_mode: 1 - query_quant_mode}
        says: [queryQuantMode]
        fails: {query_quant_mode: 1}
      packing-follows-cache:
        after: modes-go-together
        require: ckvkr_repo_mode == quant_scale_repo_mode == (1 if kv_cache_quant_mode == 3 else 0)
        message: "with kv_cache_quant_mode {kv_cache_quant_mode}, ckvkr_repo_mode and quant_scale_repo_mode must both be {1 if packed else 0}"
        hint: "set both to {1 if packed else 0}"
        says: [ckvkrRepoMode, quantScaleRepoMode]
        fails: {ckvkr_repo_mode: 1}
      clipping:
        after: [modes-go-together, weights-fit-mode, caches-fit-mode]
        require: present(k_nope_clip_alpha) == (packed and narrow == int8)
        message: "k_nope_clip_alpha must be {'left out' if present(k_nope_clip_alpha) else 'given'}; it is for an int8 cache quantised by tile"
        says: [required under current configuration]
        fails: {example: packed, with: {k_nope_clip_alpha: null}}

  packed-cache:
    doc: A cache quantised by tile holds the latent, the rotary part and the scales together, 656 bytes to a token.
    when: packed
    example: packed
    after: modes-go-together
    rules:
      no-rotary-cache:
        require: kr_cache.numel == 0 and (kr_cache.rank in (1, 3, 4) or not counts_axes)
        message: "kr_cache is {kr_cache.shape}, but must be empty, as [0] is, since kv_cache holds the rotary part"
        suggest: {kr_cache: "[0]"}
        says: [krCache should be empty tensor]
        fails: {kr_cache: "bf16[2,16,1,64]"}
      packed-layout:
        require: cache_mode in ('PA_BSND', 'BSND', 'TND')
        message: "a cache quantised by tile can't have cache_mode {cache_mode}"
        suggest: {cache_mode: "'PA_BSND'"}
        says: [cacheMode cannot be]
        fails: {cache_mode: PA_NZ}

  layouts:
    doc: What each cache_mode needs to place the tokens.
    rules:
      unpaged-axes:
        when: not paged
        after: token-axes
        require: token_x.rank == len(cache_mode) - 1
        message: "cache_mode {cache_mode} needs a token_x of {len(cache_mode) - 1} axes, not {token_x.shape}"
        suggest: {cache_mode: "'TND' if token_x.rank == 2 else 'BSND'"}
        says: [tokenX dim must be]
        fails: {example: unpaged, with: {cache_mode: BSND}}
      index-when-paged:
        require: present(cache_index) == paged
        message: "with cache_mode {cache_mode}, cache_index must be {'given' if paged else 'left out'}"
        says: [cacheIndex should not be null, required under current configuration]
        fails: {cache_index: null}
      lengths-when-ragged:
        require: present(actual_seq_len) == ragged
        message: "actual_seq_len must be {'given' if ragged else 'left out'}; it is for the PA_BLK modes with a token_x of two axes"
        says: [actualSeqLen should not be null, required under current configuration]
        fails: {cache_mode: PA_BLK_BSND}
      blocks-for-all-tokens:
        doc: The host can't see the lengths, so it checks nothing, and the kernel reads past the end.
        when: ragged
        after: [block-size, lengths-when-ragged]
        require: cache_index.numel * block_size >= tokens and (actual_seq_len.numel > 0 or tokens == 0)
        message: "{actual_seq_len.numel} sequences with {cache_index.numel} blocks of {block_size} slots can't hold {tokens} tokens"
        hint: list every sequence in actual_seq_len, and each of its blocks in cache_index
        fails: {example: by-blocks, with: {cache_index: "i64[1]"}}

  hidden-size-of-older-releases:
    socs: [ascend950]
    until: 9.0
    after: hidden-size
    require: He == 7168
    message: "the hidden size is {He}, but this release takes only 7168 on this chip"
    hint: pad token_x and the rows of weight_dq and weight_dkv_kr with zeros
    says: [He allows only]
    fails: {}
  layouts-of-older-releases:
    socs: [ascend950]
    until: 9.0
    require: cache_mode in ('PA_BSND', 'PA_NZ')
    message: "this release takes only cache_mode PA_BSND and PA_NZ on this chip, not {cache_mode}"
    hint: use a paged cache, with a slot for each token
    says: [Only support cacheMode]
    fails: {example: unpaged, with: {}}
  angles-by-token:
    since: 9.2
    when: level == 'torch'
    after: token-axes
    require: rope_sin.rank == token_x.rank
    message: "rope_sin is {rope_sin.shape}, but {api} needs as many axes as token_x has, {token_x.rank}"
    hint: to leave the rotary parts unturned, pass a rope_cos of ones and a rope_sin of zeros; skip a call with no tokens
    says: [rope_sin dim num should be]
    fails: {example: deepseek-v3, with: {rope_sin: "bf16[0]", rope_cos: "bf16[0]"}}
  rope-as-asked:
    since: 9.2
    when: takes_do_rope and present(doRope)
    require: doRope == rotates
    message: "doRope is {doRope}, so ropeSin and ropeCos must be {'given' if doRope else 'empty'}"
    hint: pass the tables with doRope, and empty tensors without it
    fails: {api: aclnnMlaPrologV4WeightNz, with: {doRope: false}}

unchecked:
  - {socs: [ascend950], until: 8.5, message: "this release's limits on this chip are not recorded"}

apis:
  aclnnMlaPrologV3WeightNz:
    signature: >-
      (Tensor tokenX, Tensor weightDq, Tensor weightUqQr, Tensor weightUk, Tensor weightDkvKr, Tensor rmsnormGammaCq,
      Tensor rmsnormGammaCkv, Tensor ropeSin, Tensor ropeCos, Tensor! kvCacheRef, Tensor! krCacheRef, Tensor? cacheIndexOptional,
      Tensor? dequantScaleXOptional, Tensor? dequantScaleWDqOptional, Tensor? dequantScaleWUqQrOptional,
      Tensor? dequantScaleWDkvKrOptional, Tensor? quantScaleCkvOptional, Tensor? quantScaleCkrOptional,
      Tensor? smoothScalesCqOptional, Tensor? actualSeqLenOptional, Tensor? kNopeClipAlphaOptional, float rmsnormEpsilonCq,
      float rmsnormEpsilonCkv, str? cacheModeOptional, int weightQuantMode, int kvCacheQuantMode, int queryQuantMode,
      int ckvkrRepoMode, int quantScaleRepoMode, int tileSize, float qcQrScale, float kcScale, Tensor! queryOut,
      Tensor! queryRopeOut, Tensor!? dequantScaleQNopeOutOptional, Tensor!? queryNormOutOptional,
      Tensor!? dequantScaleQNormOutOptional)
    with: {query_norm_flag: present(queryNormOutOptional)}
  aclnnMlaPrologV4WeightNz:
    since: 9.2
    like: aclnnMlaPrologV3WeightNz
    signature: >-
      (Tensor tokenX, Tensor weightDq, Tensor weightUqQr, Tensor weightUk, Tensor weightDkvKr, Tensor rmsnormGammaCq,
      Tensor rmsnormGammaCkv, Tensor ropeSin, Tensor ropeCos, Tensor! kvCacheRef, Tensor! krCacheRef, Tensor? cacheIndexOptional,
      Tensor? dequantScaleXOptional, Tensor? dequantScaleWDqOptional, Tensor? dequantScaleWUqQrOptional,
      Tensor? dequantScaleWDkvKrOptional, Tensor? quantScaleCkvOptional, Tensor? quantScaleCkrOptional,
      Tensor? smoothScalesCqOptional, Tensor? actualSeqLenOptional, Tensor? kNopeClipAlphaOptional, float rmsnormEpsilonCq,
      float rmsnormEpsilonCkv, str? cacheModeOptional, int weightQuantMode, int kvCacheQuantMode, int queryQuantMode,
      int ckvkrRepoMode, int quantScaleRepoMode, int tileSize, float qcQrScale, float kcScale, bool doRope, Tensor! queryOut,
      Tensor! queryRopeOut, Tensor!? dequantScaleQNopeOutOptional, Tensor!? queryNormOutOptional,
      Tensor!? dequantScaleQNormOutOptional)
    traits: [takes_do_rope]
    ignores: [doRope]
  npu_mla_prolog_v3:
    signature: >-
      (Tensor token_x, Tensor weight_dq, Tensor weight_uq_qr, Tensor weight_uk, Tensor weight_dkv_kr, Tensor rmsnorm_gamma_cq,
      Tensor rmsnorm_gamma_ckv, Tensor rope_sin, Tensor rope_cos, Tensor(a!) kv_cache, Tensor(b!) kr_cache, *,
      Tensor? cache_index=None, Tensor? dequant_scale_x=None, Tensor? dequant_scale_w_dq=None, Tensor? dequant_scale_w_uq_qr=None,
      Tensor? dequant_scale_w_dkv_kr=None, Tensor? quant_scale_ckv=None, Tensor? quant_scale_ckr=None,
      Tensor? smooth_scales_cq=None, Tensor? actual_seq_len=None, Tensor? k_nope_clip_alpha=None, float rmsnorm_epsilon_cq=1e-05,
      float rmsnorm_epsilon_ckv=1e-05, str cache_mode="PA_BSND", bool query_norm_flag=False, int weight_quant_mode=0,
      int kv_cache_quant_mode=0, int query_quant_mode=0, int ckvkr_repo_mode=0, int quant_scale_repo_mode=0, int tile_size=128,
      float qc_qr_scale=1.0, float kc_scale=1.0, int? token_x_dtype=None, int? weight_dq_dtype=None, int? weight_uq_qr_dtype=None,
      int? weight_dkv_kr_dtype=None, int? kv_cache_dtype=None) -> (Tensor, Tensor, Tensor, Tensor, Tensor)
    returns: [query, query_rope, dequant_scale_q_nope, query_norm, dequant_scale_q_norm]
    outputs:
      dequant_scale_q_nope: {dtype: float32, shape: [0]}
      query_norm: {dtype: TUq, shape: [0]}
      dequant_scale_q_norm: {dtype: *scale_dtype, shape: [0]}
  npu_mla_prolog_v3_functional:
    like: npu_mla_prolog_v3
    signature: >-
      (Tensor token_x, Tensor weight_dq, Tensor weight_uq_qr, Tensor weight_uk, Tensor weight_dkv_kr, Tensor rmsnorm_gamma_cq,
      Tensor rmsnorm_gamma_ckv, Tensor rope_sin, Tensor rope_cos, Tensor kv_cache, Tensor kr_cache, *, Tensor? cache_index=None,
      Tensor? dequant_scale_x=None, Tensor? dequant_scale_w_dq=None, Tensor? dequant_scale_w_uq_qr=None,
      Tensor? dequant_scale_w_dkv_kr=None, Tensor? quant_scale_ckv=None, Tensor? quant_scale_ckr=None,
      Tensor? smooth_scales_cq=None, Tensor? actual_seq_len=None, Tensor? k_nope_clip_alpha=None, float rmsnorm_epsilon_cq=1e-05,
      float rmsnorm_epsilon_ckv=1e-05, str cache_mode="PA_BSND", bool query_norm_flag=False, int weight_quant_mode=0,
      int kv_cache_quant_mode=0, int query_quant_mode=0, int ckvkr_repo_mode=0, int quant_scale_repo_mode=0, int tile_size=128,
      float qc_qr_scale=1.0, float kc_scale=1.0, int? token_x_dtype=None, int? weight_dq_dtype=None, int? weight_uq_qr_dtype=None,
      int? weight_dkv_kr_dtype=None, int? kv_cache_dtype=None) -> (Tensor, Tensor, Tensor, Tensor, Tensor, Tensor, Tensor)
    returns: [query, query_rope, dequant_scale_q_nope, query_norm, dequant_scale_q_norm, kv_cache, kr_cache]

examples:
  smallest: {}
  unpaged:
    like: smallest
    call: {cache_index: null, kv_cache: "bf16[2,1,512]", kr_cache: "bf16[2,1,64]", cache_mode: TND, query_norm_flag: true}
    gives: {query_norm: "bf16[2,1536]", dequant_scale_q_norm: null}
  by-blocks:
    like: smallest
    call:
      token_x: "bf16[20,1024]"
      rope_sin: "bf16[20,64]"
      rope_cos: "bf16[20,64]"
      cache_index: "i64[2]"
      actual_seq_len: "i32[2]"
      cache_mode: PA_BLK_NZ
  packed:
    doc: The int8 cache of sparse attention.
    like: smallest
    call:
      weight_uq_qr: "i8[1536,384]@NZ"
      kv_cache: "i8[2,16,1,656]"
      kr_cache: "bf16[0]"
      dequant_scale_w_uq_qr: "f32[1,384]"
      k_nope_clip_alpha: "f32[1]"
      query_norm_flag: true
      weight_quant_mode: 1
      kv_cache_quant_mode: 3
      ckvkr_repo_mode: 1
      quant_scale_repo_mode: 1
    gives: {query: "bf16[2,2,512]", query_norm: "i8[2,1536]", dequant_scale_q_norm: "f32[2,1]"}
  mxfp8:
    soc: ascend950
    like: smallest
    call:
      token_x: "float8_e4m3fn[2,1024]"
      weight_dq: "float8_e4m3fn[1024,1536]@NZ"
      weight_uq_qr: "float8_e4m3fn[1536,384]@NZ"
      weight_dkv_kr: "float8_e4m3fn[1024,576]@NZ"
      dequant_scale_x: "float8_e8m0[2,32]"
      dequant_scale_w_dq: "float8_e8m0[1536,32]"
      dequant_scale_w_uq_qr: "float8_e8m0[384,48]"
      dequant_scale_w_dkv_kr: "float8_e8m0[576,32]"
      query_norm_flag: true
      weight_quant_mode: 3
    gives: {query_norm: "float8_e4m3fn[2,1536]", dequant_scale_q_norm: "float8_e8m0[2,48]"}
  deepseek-v3-in-bfloat16:
    like: smallest
    call: {token_x: "bf16[2,7168]", weight_dq: "bf16[7168,1536]@NZ", weight_dkv_kr: "bf16[7168,576]@NZ"}
  deepseek-v3:
    doc: W8A8 with an int8 cache, on one of 64 ranks.
    api: npu_mla_prolog_v3
    like: smallest
    call:
      token_x: "i8[2,7168]"
      weight_dq: "i8[7168,1536]@NZ"
      weight_uq_qr: "i8[1536,384]@NZ"
      weight_dkv_kr: "i8[7168,576]@NZ"
      kv_cache: "i8[2,16,1,512]"
      dequant_scale_x: "f32[2,1]"
      dequant_scale_w_dq: "f32[1,1536]"
      dequant_scale_w_uq_qr: "f32[1,384]"
      dequant_scale_w_dkv_kr: "f32[1,576]"
      quant_scale_ckv: "f32[1]"
      cache_mode: PA_NZ
      weight_quant_mode: 2
      kv_cache_quant_mode: 1
      query_quant_mode: 1
    gives: {query: "i8[2,2,512]", dequant_scale_q_nope: "f32[2,2,1]"}
