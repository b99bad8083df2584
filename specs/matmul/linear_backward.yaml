opcheck: 2
name: LinearBackward
summary: The gradients of npu_linear with respect to its input and its weight.
doc: No CANN operator has this name. torch_npu calls aclnnMm twice, which casts mixed dtypes and takes empty matrices.
upstream: op-plugin LinearKernelNpuOpApi.cpp
releases: [8.5, 9.0, 9.1, 9.2]
sizes: {M: rows, K: input features, N: output features}

let:
  floats: [{socs: [ascend310p], is: "(float16, float32)"}, {is: "(float16, bfloat16, float32)"}]

inputs:
  grad: {dtype: floats, shape: [M, N]}
  input: {dtype: floats, shape: [M, K]}
  weight: {dtype: floats, shape: [N, K], typical: {spread: 0.1}}

outputs:
  input_grad: {dtype: grad.dtype, shape: [M, K]}
  weight_grad: {dtype: grad.dtype, shape: [N, K]}

rules:
  mixed-dtypes:
    severity: warning
    require: grad.dtype == input.dtype == weight.dtype
    message: "grad is {grad.dtype}, input {input.dtype} and weight {weight.dtype}, so they are cast on every call"
    hint: give all three the same dtype
    fails: {weight: "f32[16,32]"}

apis:
  npu_linear_backward:
    signature: (Tensor grad, Tensor input, Tensor weight) -> (Tensor, Tensor)

reference: opcheck.reference.matmul.linear_backward:linear_backward

examples:
  basic:
    call: {grad: "f16[4,16]", input: "f16[4,32]", weight: "f16[16,32]"}
    gives: {input_grad: "f16[4,32]", weight_grad: "f16[16,32]"}
  qwen3-moe:
    doc: Qwen3-30B-A3B's router.
    api: npu_linear_backward
    call: {grad: "bf16[32,128]", input: "bf16[32,2048]", weight: "bf16[128,2048]"}
    gives: {input_grad: "bf16[32,2048]", weight_grad: "bf16[128,2048]"}
