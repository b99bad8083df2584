opcheck: 2
name: MoeGatingTopKSoftmax
summary: Softmax over the router's logits, and each token's k best experts.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), moe/moe_gating_top_k_softmax
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950, {is: ascend310p, since: 9.1}]
include: [_caveats.yaml]
sizes: {E: experts}

let:
  skipped: level == 'torch' and (k == 0 or x.numel == 0)  # torch_npu returns empty outputs

dtypes:
  - {T: float16}
  - {T: [bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}

inputs:
  x: {dtype: T, shape: [...tokens, E], typical: {spread: [0.5, 4], shift: 100, distinct: true}}
  finished:
    doc: A finished token gets the expert E, which does not exist.
    dtype: bool
    shape: [...tokens]
    optional: true
    says: [get finish type error, get finish dim num, finish and x shape not equal, Input rows shoud be same]

attrs:
  k: {type: int}

outputs:
  y: {dtype: T, shape: [...tokens, k]}
  expert_idx: {dtype: int32, shape: [...tokens, k], invented: range(E)}
  row_idx:
    doc: j * tokens + i, for the j-th choice of token i.
    dtype: int32
    shape: [...tokens, k]
    invented: "[j * prod(tokens) + i for i in range(prod(tokens)) for j in range(k)]"

rules:
  two-or-three-axes:
    require: x.rank in (2, 3)
    message: "x is {x.shape}, but must have 2 or 3 axes"
    hint: "reshape it to [tokens,experts]"
    says:
      - get x shape dim
      - x dimensions not equal
      - The x should be 2D or 3D
      - Parameter x of ... has incorrect shape dim
    fails: {x: "f16[16]"}

  not-empty:
    when: not skipped
    require: x.numel > 0
    message: "x is empty ({x.shape})"
    hint: skip the call when there are no tokens
    says: [x shape contain zero, x shape should not contain zero]
    fails: {x: "f16[0,16]"}

  sizes-fit-int32:
    require: all(size <= 2147483647 for size in x.shape)
    message: "x is {x.shape}, but no size may be over 2147483647"
    says: [x shape larger than]
    fails: {x: "f16[2147483648,16]"}

  k-within-experts:
    after: [not-empty]
    require: (k > 0 or skipped) and k <= E
    message: "k is {k}, but must be from 1 to the {E} experts"
    says: [k value error, "is wrong, please check. col", The k should be in]
    fails: {k: 17}

  k-limit:
    after: [k-within-experts]
    require: k <= 1024
    message: "k is {k}, which is over the limit of 1024"
    says: [k value error, "is too large, please check"]
    fails: {x: "f16[4,2048]", k: 1025}

  expert-limit:
    socs: [ascend950]
    when: not skipped
    require: E <= 2048
    message: "{E} experts are over the limit of 2048"
    says: [expert_count of ... has incorrect value ... no more than]
    fails: {x: "f16[4,4096]"}

  ascend310p:
    doc: The limits of the inference card.
    socs: [ascend310p]
    since: 9.1
    when: not skipped
    rules:
      experts-aligned:
        require: E % 16 == 0
        message: "{E} experts are not a multiple of 16"
        hint: pad the logits with -inf
        fails: {x: "f16[4,24]"}
      few-experts:
        until: 9.1
        require: E <= 256
        message: "{E} experts are over the limit of 256"
        fails: {x: "f16[4,272]"}
      documented-experts:
        since: 9.2
        caveat: docs
        require: E <= 256
        message: "{E} experts are over 256"
        fails: {x: "f16[4,272]"}
      none-finished:
        doc: The kernel never reads it, so the result is wrong with no message.
        require: not present(finished)
        message: this chip takes no finished
        fails: {finished: "bool[4]"}
      documented-axes:
        caveat: docs
        after: [two-or-three-axes]
        require: x.rank == 2
        message: "x is {x.shape}, not [tokens,experts]"
        fails: {x: "f16[2,4,16]"}

apis:
  aclnnMoeGatingTopKSoftmax:
    signature: (Tensor x, Tensor? finishedOptional, int k, Tensor! yOut, Tensor! expertIdxOut, Tensor! rowIdxOut)
  npu_moe_gating_top_k_softmax:
    signature: (Tensor x, Tensor? finished=None, int k=1) -> (Tensor, Tensor, Tensor)

reference: opcheck.reference.moe.gating:gating_top_k_softmax

examples:
  basic:
    call: {x: "f16[4,16]", k: 2}
    gives: {y: "f16[4,2]", expert_idx: "i32[4,2]", row_idx: "i32[4,2]"}
  finished:
    call: {x: "f32[2,3,8]", finished: "bool[2,3]", k: 3}
    gives: {y: "f32[2,3,3]", expert_idx: "i32[2,3,3]", row_idx: "i32[2,3,3]"}
