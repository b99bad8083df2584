opcheck: 2
name: AddRmsNormBias
summary: vLLM Ascend's residual norm, which is AddRmsNorm plus an optional bias.
upstream: vllm-ascend of 2026-08, csrc/moe/add_rms_norm_bias
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93]
include: [_add_rms_norm.yaml, _epsilon.yaml]

dtypes:
  - {T: [float16, bfloat16, float32]}

inputs:
  x1: {}
  x2: {}
  gamma: {}
  beta:
    doc: Added after the weights. Nothing checks its shape, and the kernel reads past the end of one that is too short.
    optional: true
    dtype: T
    shape: {any: [[...normalised], [prod(normalised)], [1, prod(normalised)]]}
    typical: {spread: 1}

outputs:
  y: {dtype: T, shape: x1.shape}
  rstd: {dtype: float32, shape: [...rows, ...ones], doc: "1 / sqrt(mean square + epsilon).", rounded_to: T}
  x: {dtype: T, shape: x1.shape, doc: x1 + x2.}

rules:
  short-rows: null
  not-empty:
    require: x1.numel > 0
    message: "x1 is empty ({x1.shape})"
    hint: skip the call when there is nothing to normalise
    says: [Input x1 shape can not be 0]
    fails: {x1: "f16[0,32]", x2: "f16[0,32]"}

apis:
  aclnnAddRmsNormBias:
    signature: (Tensor x1, Tensor x2, Tensor gamma, Tensor? betaOptional, float epsilon, Tensor! yOut, Tensor! rstdOut, Tensor! xOut)
  torch.ops._C_ascend.npu_add_rms_norm_bias:
    signature: (Tensor x1, Tensor x2, Tensor gamma, Tensor? beta=None, float epsilon=1e-6) -> (Tensor y, Tensor rstd, Tensor x)

reference: opcheck.reference.norm.last_axes:add_rms_norm

examples:
  basic:
    call: {x1: "f16[4,32]", x2: "f16[4,32]", gamma: "f16[32]", beta: "f16[32]"}
    gives: {y: "f16[4,32]", rstd: "f32[4,1]", x: "f16[4,32]"}
  two-axes:
    call: {x1: "f32[3,4,16]", x2: "f32[3,4,16]", gamma: "f32[4,16]", beta: "f32[4,16]", epsilon: 1e-5}
    gives: {y: "f32[3,4,16]", rstd: "f32[3,1,1]"}
  qwen3-32b:
    api: torch.ops._C_ascend.npu_add_rms_norm_bias
    call: {x1: "bf16[8,5120]", x2: "bf16[8,5120]", gamma: "bf16[5120]"}
    gives: {y: "bf16[8,5120]", rstd: "f32[8,1]", x: "bf16[8,5120]"}
