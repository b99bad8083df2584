opcheck: 2
name: GemmaRmsNorm
summary: RmsNorm with the weight 1 + gamma, as in Gemma, Qwen3-Next and Qwen3.5.
upstream: ops-nn norm/gemma_rms_norm and norm/rms_norm, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.2}]
include: [_rms_norm_of_x.yaml]

dtypes:
  - {T: float16, TGamma: float16}
  - {T: bfloat16, TGamma: bfloat16}
  - {T: float32, TGamma: float32}
  - {T: [float16, bfloat16], TGamma: float32, socs: [ascend950]}

inputs:
  x: {}
  gamma: {doc: The weights less 1. A norm with none needs a tensor of zeros.}

rules:
  short-rows: null

apis:
  aclnnGemmaRmsNorm:
    signature: (Tensor x, Tensor gamma, float epsilon, Tensor! yOut, Tensor! rstdOut)
  npu_gemma_rms_norm:
    signature: (Tensor self, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor)
    with: {x: self}
  torch.ops._C_ascend.npu_gemma_rms_norm:  # only a wrapper of CANN's operator
    signature: (Tensor x, Tensor gamma, float epsilon=1e-6) -> (Tensor y, Tensor rstd)

reference: {function: opcheck.reference.norm.last_axes:gemma_rms_norm, widen: false}

examples:
  basic:
    call: {x: "f16[2,3,32]", gamma: "f16[32]"}
    gives: {y: "f16[2,3,32]", rstd: "f32[2,3,1]"}
  two-axes:
    call: {x: "f32[3,4,16]", gamma: "f32[4,16]", epsilon: 1e-5}
    gives: {y: "f32[3,4,16]", rstd: "f32[3,1,1]"}
  qwen3-next:
    api: torch.ops._C_ascend.npu_gemma_rms_norm
    call: {x: "bf16[32,2048]", gamma: "bf16[2048]"}
    gives: {y: "bf16[32,2048]", rstd: "f32[32,1]"}
