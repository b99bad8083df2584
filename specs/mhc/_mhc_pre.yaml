# What MhcPre and its gradient have in common. Each supplies the `fails` of these rules.
upstream: ops-transformer 9.1.0 (3311e26e5), and for 9.2 the files of 3f7b59db and 17f7a86c, mhc/
releases: [8.5, 9.0, 9.1, 9.2]
socs: [{is: ascend910b, since: 9.2}, {is: ascend910_93, since: 9.2}, {is: ascend950, since: 9.1}]
sizes: {tokens: the token axes, n: streams, D: features in a stream, F: mixing weights}

let:
  square_rows: n * n + 2 * n
  factorial_rows: factorial(min(n, 20)) + 2 * n

dtypes:
  - {T: [bfloat16, float16]}

inputs:
  x:
    dtype: T
    shape:
      - {when: present(x) and surely(x.rank < 3), any: [[_, n, D], [_, _, n, D]]}
      - is: [...tokens, n, D]
    doc: One or two token axes, then n residual streams of width D.
    typical: {spread: [0.001, 8], along: [-2, -1]}
    says: [BFLOAT16 or FLOAT16, x tensor shape must be]
  phi: {dtype: float32, shape: [F, n * D], says: [second dim must be nD], typical: {spread: "max(n * D, 1) ** -0.5"}}
  gamma: {dtype: float32, shape: [n, D], optional: true, says: [gamma shape must be, gammaOptional], typical: {spread: 1}}

attrs:
  hc_eps: {type: float, default: 1.0e-6}
  op_impl_mode:
    type: int
    since: 9.2
    default: 0
    choices: [0, 1]
    doc: 1 lets the matrix unit round its operands to HF32.
    says: [must be 0 (MHC_PRE_USE_FP32) or 1, must be 0 (FP32) or 1 (HF32)]

rules:
  token-axes:
    require: 1 <= len(tokens) <= 2
    message: "x has {len(tokens) + 2} axes, and must be [T, n, D] or [B, S, n, D]"
    hint: reshape the tokens to one or two axes
    says: [3 or 4, tensor dim num must be]
  not-empty:
    require: all(size > 0 for size in tokens) and D > 0
    message: "x is empty: {x.shape}"
    hint: "{'skip the call when there are no tokens' if D > 0 else 'give the streams a width'}"
    says: [tensor must not be empty, tensor is empty]
  streams-on-950:
    socs: [ascend950]
    after: token-axes
    require: n in (4, 6, 8)
    message: "x has {n} streams, and this chip takes 4, 6 or 8"
    says: ["in x shape must be 4, 6 or 8"]
  width-limit-on-950:
    socs: [ascend950]
    require: D <= 16384
    message: "the streams are {D} wide, and the limit is 16384"
    says: ["[16, 16384]", "D in x shape must be in [1, 16384]"]
  four-streams:
    socs: [ascend910b, ascend910_93]
    after: token-axes
    require: n == 4
    message: "x has {n} streams, and this chip takes only 4"
    says: [n in x shape must be 4, N must be 4]
  width-aligned:
    socs: [ascend910b, ascend910_93]
    require: D % 128 == 0
    message: "the streams are {D} wide, which is not a multiple of 128"
    says: [must be aligned to 128 elements, divisible by 128]
  hf32-undocumented:
    socs: [ascend910b, ascend910_93]
    severity: warning
    require: op_impl_mode == 0
    message: the docs forbid op_impl_mode=1 on this chip, though the code lets it pass
    fails: {op_impl_mode: 1}
