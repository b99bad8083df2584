# y = x1 @ x2 + bias, for the matmuls that do not quantise. The including spec defines `vectors`: whether an input may
# have one axis.
include: [_transposes.yaml]
upstream: ops-nn matmul/, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932

sizes: {M: rows, N: columns}

let:
  vector1: vectors and x1.rank == 1
  vector2: vectors and x2.rank == 1
  batch: broadcast(x1.shape[:-2], x2.shape[:-2])
  product: batch + (() if vector1 else (M,)) + (() if vector2 else (N,))

inputs:
  x1:
    shape:
      - {when: vector1, is: [K]}
      - {when: flip1, is: [..., K, M]}
      - is: [..., M, K]
    formats: [ND, NZ]
    typical: [{when: flip1 and x1.rank > 1, along: -2}]
    says: [Matmul not support, Unsupported data types for Cube, Unsupported data type]
  x2:
    shape:
      - {when: vector2, is: [K]}
      - {when: flip2, is: [..., N, K]}
      - is: [..., K, N]
    formats: [ND, NZ]
    typical: {spread: 0.1}
    says:
      - The k-axis of the two inputs are different
      - The k-axis of a
      - unequal input kDim values
      - penultimate dim shoule be same
  bias:
    optional: true
    typical: {spread: 1}
    says: ["illegal value: bias", dimensions bias_n, The dimension of n]
  offset_w: {dtype: [int8, int4], optional: true, doc: Reserved.}

attrs:
  out_dtype:
    type: dtype
    default: null
    doc: The result's dtype, such as float32 from 16-bit inputs. The kernel reads it off the output tensor.

drift:
  out_dtype: stands for the dtype of the output tensor, which the caller chooses

outputs:
  y: {dtype: out_dtype if present(out_dtype) else TY, shape: product}

rules:
  batches-broadcast:
    require: broadcastable(x1.shape[:-2], x2.shape[:-2])
    message: "the batch axes {x1.shape[:-2]} of x1 and {x2.shape[:-2]} of x2 do not broadcast"
    hint: on each batch axis the sizes must be equal, or one of them 1
    says: [Failed to broadcast batch dim, first dim shoule be same, Is M broadcast to N situation]
    fails: {example: batched, with: {x1: "f16[2,4,32]", x2: "f16[3,32,16]"}}

  bias-of-vector:
    when: (vector1 or vector2) and present(bias)
    require: bias.rank <= 2 and bias.numel == (1 if vector2 else N)
    message: "with an input of one axis, bias needs one element for each of the {1 if vector2 else N} columns, but is {bias.shape}"
    hint: give both inputs two axes
    fails: {example: vector, with: {bias: "f16[16]"}}

reference: opcheck.reference.matmul.products:matmul
