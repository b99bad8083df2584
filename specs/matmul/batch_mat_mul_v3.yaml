opcheck: 2
name: BatchMatMulV3
summary: A product of matrices for each index of the batch axes, which broadcast.
releases: [8.5, 9.0, 9.1, 9.2]
include: [_v3.yaml, _v3_functions.yaml]

let:
  stated1: adj_x1
  stated2: adj_x2
  vectors: false
  sums_batches: false
  result: (M, N) if sums_batches else product

drift:
  torch.bmm.dtype: &renamed op-plugin's list says output_dtype, but callers meet PyTorch's schema, which says out_dtype
  torch.bmm.dtype_out: *renamed
  torch.baddbmm.dtype: *renamed
  torch.baddbmm.dtype_out: *renamed

inputs:
  x1: {}
  x2: {}
  bias:
    shape:
      - {when: not adds, any: [[N], [_, ..., 1, N]]}
    says: ["illegal value: bias", dimensions bias_n, Dim number of bias must not be, M of Bias must be]
  offset_w: {}

attrs:
  adj_x1: {type: bool, default: false, doc: Whether x1's last two axes are swapped.}
  adj_x2: {type: bool, default: false, doc: Whether x2's last two axes are swapped.}
  offset_x: {type: int, default: 0, doc: Reserved.}
  enable_hf32: {type: bool, default: false, doc: "Computes float32 as HF32, with fewer digits."}
  alpha: {}
  beta: {}
  out_dtype: {}
  cubeMathType: {}

outputs:
  y:
    shape: result
    rounded_to: [{when: "T == float32 and (enable_hf32 or cubeMathType in (1, 2, 3))", is: float16}] # HF32 is as fine

rules:
  matrices:
    when: level != 'kernel'
    require: x1.rank == 3 and x2.rank == 3
    message: "x1 has {x1.rank} axes and x2 has {x2.rank}, but {api} takes 3"
    hint: use torch.matmul or aclnnMatmul, which take any rank
    fails: {example: batched, with: {x2: "f16[32,16]"}}
  bias-of-vector: null
  kernel-result:
    when: (level == 'kernel' or needs_nz) and present(out_dtype)
  nz-result:
    until: 9.0
    when: needs_nz and present(out_dtype)
    after: [kernel-result]
    require: out_dtype == T
    message: "{api} gives only {T} from {T} inputs, not {out_dtype}"
    suggest: {out_dtype: T}
    fails: {example: weight-nz, with: {out_dtype: float32}}
  rank-limit:
    fails: {example: basic, with: {x1: "f16[1,1,1,1,2,4,32]"}}
  nz-weight:
    rules:
      nz-same-dtype:
        fails: {example: scaled, with: {x2: "bf16[2,32,16]@NZ"}}
  nz-functions:
    rules:
      nz-given: {fails: {x2: "f16[2,32,16]"}}
      nz-function-dtypes: {fails: {x1: "f32[2,4,32]", x2: "f32[2,32,16]@NZ"}}

  bias-batches:
    when: not adds and bias.rank > 2
    socs: [ascend910b, ascend910_93, ascend310p]
    require: prod(bias.shape[:-2]) == prod(batch) and all(a == b for a, b in zip(reversed(bias.shape[:-2]), reversed(batch)))
    message: "bias has the batch axes {bias.shape[:-2]}, but the result has {batch}"
    hint: give one bias of shape [N], or one for every batch
    says: [Batch of Bias must be equal to C]
    fails: {example: bias-per-batch, with: {bias: "f32[1,1,16]"}}

unchecked:
  - when: not adds and surely(bias.rank > 1)
    socs: [ascend950]
    message: this chip's rules for a bias with batch axes are not recorded
    waives: [shape]

apis:
  aclnnBatchMatMul:
    signature: (Tensor self, Tensor mat2, Tensor! out, int cubeMathType)
    with: {x1: self, x2: mat2, out_dtype: out.dtype}
  aclnnBatchMatMulWeightNz: {like: aclnnBatchMatMul, traits: [needs_nz, narrow_nz]}
  aclnnBaddbmm:
    signature: (Tensor self, Tensor batch1, Tensor batch2, Scalar beta, Scalar alpha, Tensor! out, int cubeMathType)
    with: {bias: self, x1: batch1, x2: batch2, out_dtype: out.dtype}
    traits: [adds]
  aclnnInplaceBaddbmm:
    signature: (Tensor! selfRef, Tensor batch1, Tensor batch2, Scalar beta, Scalar alpha, int cubeMathType)
    with: {bias: selfRef, x1: batch1, x2: batch2, out_dtype: selfRef.dtype}
    traits: [adds, in_place]
  aclnnAddbmm: {like: aclnnBaddbmm, traits: [adds, sums_batches]}
  aclnnInplaceAddbmm: {like: aclnnInplaceBaddbmm, traits: [adds, sums_batches, in_place]}
  torch.bmm:
    signature: (Tensor self, Tensor mat2) -> Tensor
    with: {x1: self, x2: mat2}
  torch.bmm.out:
    like: torch.bmm
    signature: (Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  torch.bmm.dtype:
    like: torch.bmm
    since: 9.1
    signature: (Tensor self, Tensor mat2, ScalarType out_dtype) -> Tensor
  torch.bmm.dtype_out:
    like: torch.bmm
    since: 9.1
    signature: (Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor(a!) out) -> Tensor(a!)
  torch.baddbmm:
    signature: (Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    with: {bias: self, x1: batch1, x2: batch2}
    traits: [adds, like_bias]
  torch.baddbmm.out:
    like: torch.baddbmm
    signature: >-
      (Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  torch.baddbmm.dtype:
    like: torch.baddbmm
    since: 9.2
    signature: >-
      (Tensor self, Tensor batch1, Tensor batch2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1) -> Tensor
  torch.baddbmm.dtype_out:
    like: torch.baddbmm
    since: 9.2
    signature: >-
      (Tensor self, Tensor batch1, Tensor batch2, ScalarType out_dtype,
      *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  torch.baddbmm_:
    like: torch.baddbmm
    signature: (Tensor(a!) self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
    traits: [adds, in_place]
  torch.addbmm:
    signature: (Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    with: {bias: self, x1: batch1, x2: batch2}
    traits: [adds, sums_batches, like_bias]
  torch.addbmm.out:
    like: torch.addbmm
    signature: >-
      (Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  torch.addbmm_:
    like: torch.addbmm
    signature: (Tensor(a!) self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
    traits: [adds, sums_batches, in_place]

examples:
  basic:
    call: {x1: "f16[2,4,32]", x2: "f16[2,32,16]"}
    gives: {y: "f16[2,4,16]"}
  broadcast:
    call: {x1: "bf16[3,1,4,32]", x2: "bf16[2,16,32]", bias: "f32[16]", adj_x2: true}
    gives: {y: "bf16[3,2,4,16]"}
  bias-per-batch:
    call: {x1: "f32[2,32,4]", x2: "f32[32,16]", bias: "f32[2,1,16]", adj_x1: true}
    gives: {y: "f32[2,4,16]"}
  nz: {}
  batched:
    api: aclnnBatchMatMul
    call: {x1: "f16[1,4,32]", x2: "f16[2,32,16]"}
    gives: {y: "f16[2,4,16]"}
  scaled:
    doc: addbmm sums the products of all batches.
    api: aclnnAddbmm
    call: {bias: "f16[4,1]", x1: "f16[2,4,32]", x2: "f16[2,32,16]", beta: 0.5, alpha: 2}
    gives: {y: "f16[4,16]"}
  weight-nz:
    api: aclnnBatchMatMulWeightNz
    call: {x1: "f16[2,4,32]", x2: "f16[2,32,16]@NZ"}
    gives: {y: "f16[2,4,16]"}
