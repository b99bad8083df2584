# What MlaPrologV2 and V3 share. Each says, in `weights` and `cache_scaling`, how a call is quantised.
doc: >-
  The query's latent is RmsNorm(token_x @ weight_dq). Times weight_uq_qr, it gives each head D features, which weight_uk takes
  into the keys' latent space, and Dr features for RoPE. token_x @ weight_dkv_kr gives the keys' latent, which is normalised for
  kv_cache, and their rotary part, for kr_cache. RoPE is InterleaveRope's.
sizes:
  He: hidden features
  Hcq: features in the query's latent
  Hckv: features in the keys' latent
  N: heads
  D: features in a head
  Dr: rotated features
  blocks: blocks
  block_size: slots in a block

let:
  tokens: prod(batch)
  paged: cache_mode not in ('BSND', 'TND')
  by_blocks: cache_mode in ('PA_BLK_BSND', 'PA_BLK_NZ')
  tiled: cache_mode in ('PA_NZ', 'PA_BLK_NZ')
  # A packed slot holds the 8-bit latent, the rotary part in bfloat16, and a float32 scale for each 128 features.
  packed: cache_scaling == 'tile'
  slot_width: Hckv + 2 * Dr + Hckv // 32 if packed else Hckv
  scales_tokens: weights not in ('float', 'partial')
  scales_query: cache_scaling == 'tensor'

inputs:
  token_x: {dtype: T, shape: [...batch, He], typical: [{when: T == bfloat16, spread: [0.002, 1]}], says: [tokenX]}
  weight_dq:
    dtype: T
    formats: [ND, NZ]
    shape: [He, Hcq]
    typical: &hidden_weights [{when: T == bfloat16, spread: 0.02}]
    says: [weightDq]
  weight_uq_qr:
    dtype: TUq
    formats: [ND, NZ]
    shape: [Hcq, N * (D + Dr)]
    says: [weightUqQr]
  weight_uk: {dtype: bfloat16, shape: [N, D, Hckv], says: [weightUk, weight_uk dim num should be 3]}
  weight_dkv_kr:
    dtype: T
    formats: [ND, NZ]
    shape: [He, Hckv + Dr]
    typical: *hidden_weights
    says: [weightDkvKr]
  rmsnorm_gamma_cq: {dtype: bfloat16, shape: [Hcq], typical: {range: [0.5, 1.5]}, says: [rmsnormGammaCq]}
  rmsnorm_gamma_ckv: {dtype: bfloat16, shape: [Hckv], typical: {range: [0.5, 1.5]}, says: [rmsnormGammaCkv]}
  rope_sin: {dtype: bfloat16, shape: [...batch, Dr], typical: {range: [-1, 1]}, says: [ropeSin, rope_sin dim num should be]}
  rope_cos: {dtype: bfloat16, shape: [...rope_sin.shape], typical: {range: [-1, 1]}, says: [ropeCos]}
  cache_index:
    doc: Each token's slot, or -1 to skip it.
    dtype: int64
    shape: [...batch]
    contents: {range: [0, blocks * block_size - 1], unused: -1, distinct: true}
    says: [cacheIndex]
  kv_cache: {dtype: TKv, shape: [blocks, block_size, 1, slot_width], says: [kvCache, Nkv, dtileSize]}
  kr_cache: {dtype: TKr, shape: [blocks, block_size, 1, Dr], says: [krCache]}
  dequant_scale_x:
    dtype: float32
    optional: true
    shape: [tokens, 1]
    typical: [{when: T == int8, range: [0.005, 0.02]}, {range: [0.5, 2]}]
    says: [dequantScaleX]
  dequant_scale_w_dq:
    dtype: float32
    optional: true
    shape: [1, Hcq]
    typical: &weight_scales [{when: TUq == int8, range: [0.0002, 0.0004]}, {range: [0.015, 0.07]}]
    says: [dequantScaleWDq]
  dequant_scale_w_uq_qr: {dtype: float32, optional: true, shape: [1, N * (D + Dr)], typical: *weight_scales, says: [dequantScaleWUqQr]}
  dequant_scale_w_dkv_kr: {dtype: float32, optional: true, shape: [1, Hckv + Dr], typical: *weight_scales, says: [dequantScaleWDkvKr]}
  quant_scale_ckv:
    doc: It multiplies the keys' latent for an 8-bit kv_cache. Beside an 8-bit token_x, only its first value is read.
    dtype: float32
    optional: true
    shape: [1, Hckv]
    typical: {range: [16, 32]}
    says: [quantScaleCkv]
  quant_scale_ckr: {dtype: float32, optional: true, shape: [1, Dr], typical: {range: [16, 32]}, says: [quantScaleCkr]}
  smooth_scales_cq:
    doc: It multiplies the query's latent before that is quantised.
    dtype: float32
    optional: true
    shape: [1, Hcq]
    typical: {range: [0.5, 1.5]}
    says: [smoothScalesCq]

attrs:
  rmsnorm_epsilon_cq: {type: float, default: 1.0e-05}
  rmsnorm_epsilon_ckv: {type: float, default: 1.0e-05}

outputs:
  query:
    dtype: T if scales_query else bfloat16
    shape: [...batch, N, Hckv]
    standard: [{when: scales_query, is: quant}]
    rounded_to: bfloat16
  query_rope:
    doc: Beside an 8-bit query, it is multiplied by quant_scale_ckv / dequant_scale_q_nope, so that both parts of a score have one scale.
    dtype: bfloat16
    shape: [...batch, N, Dr]
  kv_cache: {dtype: TKv, shape: kv_cache.shape, standard: [{when: bits(TKv) == 8, is: quant}], rounded_to: &key_rounding [{when: not scales_tokens, is: bfloat16}]}
  kr_cache: {dtype: TKr, shape: kr_cache.shape, standard: [{when: bits(TKr) == 8, is: quant}], rounded_to: *key_rounding}
  dequant_scale_q_nope: {dtype: float32, shape: [tokens, N, 1], when: scales_query, rounded_to: bfloat16}

rules:
  weights-in-nz:
    require: weight_dq.format == 'NZ' and weight_uq_qr.format == 'NZ' and weight_dkv_kr.format == 'NZ'
    message: "weight_dq, weight_uq_qr and weight_dkv_kr are {weight_dq.format}, {weight_uq_qr.format} and {weight_dkv_kr.format}, but all must be NZ"
    hint: convert them once, with npu_format_cast(weight, 29), and write them as TENSOR@NZ
    says: [FRACTAL_NZ]
    fails: {weight_dq: "bf16[1024,1536]"}

  model-sizes:
    doc: The kernels are built for a few models' sizes.
    rules:
      token-axes:
        require: token_x.rank in (2, 3)
        message: "token_x is {token_x.shape}, but must be [tokens, He] or [B, S, He]"
        hint: flatten the tokens
        says: [token_x dim num should be 2 or 3, tokenXShape is not 2 or 3]
        fails: {token_x: "bf16[1,1,2,1024]", rope_sin: "bf16[1,1,2,64]", rope_cos: "bf16[1,1,2,64]", cache_index: "i64[1,1,2]"}
      batch-limit:
        require: sequences <= 65536
        message: "{sequences} sequences are over the limit of 65536"
        hint: flatten token_x to [tokens, He], with a slot for each token
        says: [B size should not be greater than, B should not be greater than]
        fails: {token_x: "bf16[65537,1,1024]", rope_sin: "bf16[65537,1,64]", rope_cos: "bf16[65537,1,64]", cache_index: "i64[65537,1]"}
      hidden-size:
        require: He in (1024, 2048, 3072, 4096, 5120, 6144, 7168, 7680, 8192)
        message: "the hidden size is {He}, but must be 7680, or a multiple of 1024 up to 8192"
        hint: pad token_x and the rows of weight_dq and weight_dkv_kr with zeros
        says: [He allows only, Parameter He of]
        fails: {token_x: "bf16[2,512]", weight_dq: "bf16[512,1536]@NZ", weight_dkv_kr: "bf16[512,576]@NZ"}
      head-count:
        require: N in head_counts
        message: "there are {N} heads, but the kernel takes {'1 to 128' if len(head_counts) > 8 else '1, 2, 4, 8, 16, 32, 64 or 128'}"
        hint: pad weight_uq_qr and weight_uk with heads of zeros, or share the heads over more ranks
        says: [N allows only, Parameter N of, N size should be in]
        fails: {weight_uq_qr: "bf16[1536,24768]@NZ", weight_uk: "bf16[129,128,512]"}
      query-latent:
        require: Hcq == 1536 or (wider_models and Hcq == 2048)
        message: "the query's latent (q_lora_rank) has {Hcq} features, but the kernel takes {'1536 or 2048' if wider_models else 'only 1536'}"
        hint: &unfused use separate matmuls and KvRmsNormRopeCache for other sizes
        says: [Hcq allows only, Parameter Hcq of]
        fails: {weight_dq: "bf16[1024,768]@NZ", weight_uq_qr: "bf16[768,384]@NZ", rmsnorm_gamma_cq: "bf16[768]"}
      head-size:
        require: D == 128 or (wider_models and D == 192)
        message: "a head has {D} features besides its rotary part, but the kernel takes {'128 or 192' if wider_models else 'only 128'}"
        hint: *unfused
        says: [D allows only, Parameter D of]
        fails: {weight_uq_qr: "bf16[1536,256]@NZ", weight_uk: "bf16[2,64,512]"}
      key-latent:
        require: Hckv == 512
        message: "the keys' latent (kv_lora_rank) has {Hckv} features, but the kernel takes only 512"
        hint: use separate matmuls, RmsNorm, InterleaveRope and ScatterPaKvCache for other sizes
        says: [Hckv allows only, Parameter Hckv of]
        fails: {weight_uk: "bf16[2,128,256]", weight_dkv_kr: "bf16[1024,320]@NZ", rmsnorm_gamma_ckv: "bf16[256]", kv_cache: "bf16[2,16,1,256]"}
      rotary-part:
        require: Dr == 64
        message: "the rotary part has {Dr} features, but the kernel takes only 64"
        hint: use separate matmuls, RmsNorm, RotaryPositionEmbedding and ScatterPaKvCache for other sizes
        says: [Dr allows only, Parameter Dr of]
        fails: {weight_uq_qr: "bf16[1536,320]@NZ", weight_dkv_kr: "bf16[1024,544]@NZ", rope_sin: "bf16[2,32]", rope_cos: "bf16[2,32]", kr_cache: "bf16[2,16,1,32]"}
      block-size:
        when: paged
        require: 16 <= block_size <= 1024 and block_size % 16 == 0
        message: "a block has {block_size} slots, but must have a multiple of 16, up to 1024"
        says: [BlockSize must be within]
        fails: {kv_cache: "bf16[2,24,1,512]", kr_cache: "bf16[2,24,1,64]"}

  scales:
    doc: Each way of quantising takes its own scales, and no others.
    after: [weights-fit-mode, caches-fit-mode, modes-go-together]
    rules:
      token-scales:
        require: present(dequant_scale_x) == present(dequant_scale_w_dq) == present(dequant_scale_w_dkv_kr) == scales_tokens
        message: "token_x is {token_x.dtype}, so dequant_scale_x, dequant_scale_w_dq and dequant_scale_w_dkv_kr must all be {'given' if scales_tokens else 'left out'}"
        says: &presence [required under current configuration]
        fails: {dequant_scale_x: "f32[2,1]"}
      query-weight-scale:
        require: present(dequant_scale_w_uq_qr) == (weights != 'float')
        message: "weight_uq_qr is {weight_uq_qr.dtype}, so dequant_scale_w_uq_qr must be {'left out' if weights == 'float' else 'given'}"
        says: *presence
        fails: {dequant_scale_w_uq_qr: "f32[1,384]"}
      smoothing:
        when: weights in ('float', 'mx')
        require: not present(smooth_scales_cq)
        message: smooth_scales_cq is only for a latent that is quantised token by token
        says: *presence
        fails: {smooth_scales_cq: "f32[1,1536]"}
      latent-cache-scale:
        require: present(quant_scale_ckv) == (cache_scaling in ('tensor', 'channel'))
        message: "quant_scale_ckv must be {'left out' if present(quant_scale_ckv) else 'given'}; it is for a kv_cache quantised by tensor or by channel"
        says: *presence
        fails: {quant_scale_ckv: "f32[1,512]"}
      rotary-cache-scale:
        require: present(quant_scale_ckr) == (cache_scaling == 'channel')
        message: "quant_scale_ckr must be {'left out' if present(quant_scale_ckr) else 'given'}; it is for caches quantised by channel"
        says: *presence
        fails: {quant_scale_ckr: "f32[1,64]"}

unchecked:
  - when: level == 'aclnn' and surely(4 in (weight_dq.rank, weight_uq_qr.rank, weight_dkv_kr.rank))
    message: weights given in the four axes of their tiles are not modelled; give their two logical axes
    waives: [shape]

reference: {function: opcheck.reference.cache.mla_prolog:mla_prolog, widen: false}

examples:
  smallest:
    call:
      token_x: "bf16[2,1024]"
      weight_dq: "bf16[1024,1536]@NZ"
      weight_uq_qr: "bf16[1536,384]@NZ"
      weight_uk: "bf16[2,128,512]"
      weight_dkv_kr: "bf16[1024,576]@NZ"
      rmsnorm_gamma_cq: "bf16[1536]"
      rmsnorm_gamma_ckv: "bf16[512]"
      rope_sin: "bf16[2,64]"
      rope_cos: "bf16[2,64]"
      cache_index: "i64[2]"
      kv_cache: "bf16[2,16,1,512]"
      kr_cache: "bf16[2,16,1,64]"
      cache_mode: PA_BSND
    gives: {query: "bf16[2,2,512]", query_rope: "bf16[2,2,64]", kv_cache: "bf16[2,16,1,512]", dequant_scale_q_nope: null}
