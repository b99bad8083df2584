opcheck: 2
name: MlaPrologV2
summary: The MLA prolog before V3, from hidden states to the absorbed query and the KV cache, with quantisation chosen by dtypes.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/mla_prolog_v2 and attention/mla_prolog
releases: [8.5, 9.0, 9.1, 9.2]
include: [_mla_prolog.yaml]
socs: [ascend910b, ascend910_93]
drift:
  socs: It is registered for ascend950, but aclnn and torch_npu refuse that chip.
  dtypes: Tiling refuses an int8 kr_cache beside an int8 token_x.

let:
  weights: "'full' if T == int8 else 'partial' if TUq == int8 else 'float'"
  cache_scaling: "'' if TKv != int8 else 'tensor' if T == int8 else 'channel'"
  sequences: batch[0] if len(batch) == 2 else 1
  head_counts: (1, 2, 4, 8, 16, 32, 64, 128)
  wider_models: "False"

dtypes:
  - {T: bfloat16, TUq: [bfloat16, int8], TKv: bfloat16, TKr: bfloat16}
  - {T: bfloat16, TUq: int8, TKv: int8, TKr: int8}
  - {T: int8, TUq: int8, TKv: [bfloat16, int8], TKr: bfloat16}

attrs:
  rmsnorm_epsilon_cq: {}
  rmsnorm_epsilon_ckv: {}
  cache_mode:
    doc: PA_NZ stores a block as tiles 32 bytes wide, under the same shape. The def file's default, BNSD, does not run.
    type: string
    choices: [PA_BSND, PA_NZ]
    says: [cacheMode]

rules:
  scales: {after: []}

apis:
  aclnnMlaPrologV2WeightNz:
    signature: >-
      (Tensor tokenX, Tensor weightDq, Tensor weightUqQr, Tensor weightUk, Tensor weightDkvKr, Tensor rmsnormGammaCq,
      Tensor rmsnormGammaCkv, Tensor ropeSin, Tensor ropeCos, Tensor cacheIndex, Tensor! kvCacheRef, Tensor! krCacheRef,
      Tensor? dequantScaleXOptional, Tensor? dequantScaleWDqOptional, Tensor? dequantScaleWUqQrOptional,
      Tensor? dequantScaleWDkvKrOptional, Tensor? quantScaleCkvOptional, Tensor? quantScaleCkrOptional,
      Tensor? smoothScalesCqOptional, float rmsnormEpsilonCq, float rmsnormEpsilonCkv, str? cacheModeOptional, Tensor! queryOut,
      Tensor! queryRopeOut, Tensor!? dequantScaleQNopeOutOptional)
  npu_mla_prolog_v2:
    signature: >-
      (Tensor token_x, Tensor weight_dq, Tensor weight_uq_qr, Tensor weight_uk, Tensor weight_dkv_kr, Tensor rmsnorm_gamma_cq,
      Tensor rmsnorm_gamma_ckv, Tensor rope_sin, Tensor rope_cos, Tensor cache_index, Tensor kv_cache, Tensor kr_cache, *,
      Tensor? dequant_scale_x=None, Tensor? dequant_scale_w_dq=None, Tensor? dequant_scale_w_uq_qr=None,
      Tensor? dequant_scale_w_dkv_kr=None, Tensor? quant_scale_ckv=None, Tensor? quant_scale_ckr=None, Tensor? smooth_scales_cq=None,
      float rmsnorm_epsilon_cq=1e-05, float rmsnorm_epsilon_ckv=1e-05, str cache_mode="PA_BSND")
      -> (Tensor, Tensor, Tensor, Tensor, Tensor)
    overwrites: [kv_cache, kr_cache]
    outputs:
      dequant_scale_q_nope: {dtype: float32, shape: [1]}

examples:
  smallest: {}
  int8-caches:
    like: smallest
    call:
      weight_uq_qr: "i8[1536,384]@NZ"
      kv_cache: "i8[2,16,1,512]"
      kr_cache: "i8[2,16,1,64]"
      dequant_scale_w_uq_qr: "f32[1,384]"
      quant_scale_ckv: "f32[1,512]"
      quant_scale_ckr: "f32[1,64]"
      smooth_scales_cq: "f32[1,1536]"
  deepseek-v3:
    doc: W8A8 with an int8 cache, on one of 64 ranks.
    api: npu_mla_prolog_v2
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
      quant_scale_ckv: "f32[1,512]"
      cache_mode: PA_NZ
    gives: {query: "i8[2,2,512]", dequant_scale_q_nope: "f32[2,2,1]"}
