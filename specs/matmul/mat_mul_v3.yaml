opcheck: 2
name: MatMulV3
summary: The product of two matrices, plus a bias; under PyTorch's and aclnn's names, a matmul of any rank.
releases: [8.5, 9.0, 9.1, 9.2]
include: [_v3.yaml, _v3_functions.yaml]

let:
  stated1: transpose_x1
  stated2: transpose_x2
  vectors: false
  result: product

drift:
  torch.mm.dtype: &renamed op-plugin's list says output_dtype, but callers meet PyTorch's schema, which says out_dtype
  torch.mm.dtype_out: *renamed
  torch.addmm.dtype: *renamed
  torch.addmm.dtype_out: *renamed

inputs:
  x1: {}
  x2: {}
  bias:
    shape:
      - {when: not adds, any: [[N], [1, N]]}
  offset_w: {}

attrs:
  transpose_x1: {type: bool, default: false}
  transpose_x2: {type: bool, default: false}
  offset_x: {type: int, default: 0, doc: Reserved.}
  opImplMode: {type: int, default: 1, doc: "64 computes float32 as HF32, and 4 accumulates it in groups."}
  alpha: {}
  beta: {}
  out_dtype: {}
  cubeMathType: {}

outputs:
  y:
    rounded_to: [{when: "T == float32 and (opImplMode == 64 or cubeMathType in (1, 2, 3))", is: float16}] # HF32 is as fine

rules:
  matrices:
    when: not vectors
    require: x1.rank == 2 and x2.rank == 2
    message: "x1 has {x1.rank} axes and x2 has {x2.rank}, but both must be matrices"
    hint: fold the leading axes into the rows, or use BatchMatMulV3 or torch.matmul
    says: [invalid input dim num, first input dim num]
    fails: {x1: "f16[2,4,32]"}
  batches-broadcast: {after: [matrices]}
  bias-of-vector:
    fails: {example: linear-vector, with: {bias: "f16[1,1,16]"}}
  nz-functions:
    rules:
      nz-given: {fails: {x2: "f16[32,16]"}}
      nz-function-dtypes: {fails: {x1: "f32[4,32]", x2: "f32[32,16]@NZ"}}
  addmm-nz-dtypes:
    doc: Unlike mm, PyTorch's addmm does not fall back for float32, but calls aclnnAddmmWeightNz all the same.
    when: from_torch and adds and present(bias) and x1.rank == 2 and x1.format != 'NZ' and x2.format == 'NZ'
    socs: [ascend910b, ascend910_93]
    require: api == 'npu_linear' or float32 not in (T, TX2)
    message: "with a bias and an NZ weight, {api} takes only float16 and bfloat16, but x1 is {T} and x2 is {TX2}"
    hint: use a 16-bit dtype, or keep the weight in ND
    fails: {example: linear-vector, with: {input: "f32[4,32]", weight: "f32[16,32]@NZ", bias: "f32[16]"}}
  first-nz-function:
    doc: aclnnMatmulWeightNz has gained float32 and the inference card over time.
    when: api == 'aclnnMatmulWeightNz'
    example: matmul-nz
    rules:
      nz-matmul-float32:
        until: 8.5
        after: [nz-float32]
        require: float32 not in (T, TX2)
        message: "x1 is {T} and x2 is {TX2}, but {api} takes no float32"
        hint: use a 16-bit dtype, or keep the weight in ND and call aclnnMatmul
        fails: {x1: "f32[4,32]", x2: "f32[32,16]@NZ"}
      nz-matmul-chips:
        until: 9.0
        require: soc != 'ascend310p'
        message: "{soc} does not have {api}"
        hint: call aclnnMatmul
        fails: {soc: ascend310p, with: {cubeMathType: 1}}

unchecked:
  - when: level == 'kernel' and surely(x1.rank == 3)
    socs: [ascend950]
    message: an x1 of rank 3 is a slice with strides, which is not modelled
    waives: [matrices]

apis:
  aclnnMm:
    signature: (Tensor self, Tensor mat2, Tensor! out, int cubeMathType)
    with: {x1: self, x2: mat2, out_dtype: out.dtype}
  aclnnMatmul: {like: aclnnMm, traits: [vectors]}
  aclnnMatmulWeightNz: {like: aclnnMm, traits: [needs_nz]}
  aclnnAddmm:
    signature: (Tensor self, Tensor mat1, Tensor mat2, Scalar beta, Scalar alpha, Tensor! out, int cubeMathType)
    with: {bias: self, x1: mat1, x2: mat2, out_dtype: out.dtype}
    traits: [adds]
  aclnnAddmmWeightNz: {like: aclnnAddmm, traits: [adds, needs_nz, narrow_nz]}
  aclnnInplaceAddmm:
    signature: (Tensor! selfRef, Tensor mat1, Tensor mat2, Scalar beta, Scalar alpha, int cubeMathType)
    with: {bias: selfRef, x1: mat1, x2: mat2, out_dtype: selfRef.dtype}
    traits: [adds, in_place]
  torch.matmul:
    signature: (Tensor self, Tensor other) -> Tensor
    with: {x1: self, x2: other}
    traits: [vectors]
  torch.matmul.out:
    like: torch.matmul
    signature: (Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  torch.mm:
    signature: (Tensor self, Tensor mat2) -> Tensor
    with: {x1: self, x2: mat2}
  torch.mm.out:
    like: torch.mm
    signature: (Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  torch.mm.dtype:
    like: torch.mm
    since: 9.1
    signature: (Tensor self, Tensor mat2, ScalarType out_dtype) -> Tensor
  torch.mm.dtype_out:
    like: torch.mm
    since: 9.1
    signature: (Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor(a!) out) -> Tensor(a!)
  torch.addmm:
    signature: (Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    with: {bias: self, x1: mat1, x2: mat2}
    traits: [adds, like_bias]
  torch.addmm.out:
    like: torch.addmm
    signature: (Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
    with: {out_dtype: out.dtype}  # the other overloads check the dtype of out; this one casts to it
  torch.addmm.dtype:
    like: torch.addmm
    since: 9.1
    signature: (Tensor self, Tensor mat1, Tensor mat2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  torch.addmm.dtype_out:
    like: torch.addmm
    since: 9.1
    signature: >-
      (Tensor self, Tensor mat1, Tensor mat2, ScalarType out_dtype,
      *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  torch.addmm_:
    like: torch.addmm
    signature: (Tensor(a!) self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
    traits: [adds, in_place]
  torch.linear:
    signature: (Tensor input, Tensor weight, Tensor? bias=None) -> Tensor
    with: {x1: input, x2: weight, transpose_x2: true}
    traits: [adds, vectors]
  torch.linear.out:
    like: torch.linear
    signature: (Tensor input, Tensor weight, Tensor? bias=None, *, Tensor(a!) out) -> Tensor(a!)
  npu_linear:  # it calls aclnnMm or aclnnAddmm, and so takes only matrices
    like: torch.linear
    traits: [adds]
    gradient:
      function: npu_linear_backward
      with: {grad: y.grad}
      gives: [input, weight]
      added: [bias]

examples:
  basic: {}
  linear-layer:
    doc: A layer keeps its weight as [N, K]. With bfloat16, the kernel takes a float32 bias.
    call: {x1: "bf16[4,32]", x2: "bf16[16,32]", bias: "f32[16]", transpose_x2: true}
    gives: {y: "bf16[4,16]"}
  weight-gradient:
    call: {x1: "f32[6,4]", x2: "f32[6,16]", transpose_x1: true}
    gives: {y: "f32[4,16]"}
  nz: {}
  batched:
    api: aclnnMatmul
    call: {x1: "f16[3,1,4,32]", x2: "f16[2,32,16]"}
    gives: {y: "f16[3,2,4,16]"}
  vector:
    api: matmul
    call: {input: "f16[2,4,32]", other: "f16[32]"}
    gives: {y: "f16[2,4]"}
  linear-vector:
    api: linear
    call: {input: "f16[32]", weight: "f16[16,32]", bias: "f16[16]"}
    gives: {y: "f16[16]"}
  scaled:
    api: aclnnAddmm
    call: {bias: "f16[4,1]", x1: "f16[4,32]", x2: "f16[32,16]", beta: 0.5, alpha: 2}
    gives: {y: "f16[4,16]"}
  matmul-nz:
    api: aclnnMatmulWeightNz
    call: {x1: "f16[4,32]", x2: "f16[32,16]@NZ"}
    gives: {y: "f16[4,16]"}
  weight-nz:
    api: aclnnAddmmWeightNz
    call: {bias: "f16[16]", x1: "f16[4,32]", x2: "f16[32,16]@NZ"}
    gives: {y: "f16[4,16]"}
