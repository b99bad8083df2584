opcheck: 2
name: MhcPre
summary: Projects a token's residual streams to mixing weights, and blends the streams into the next layer's input.
doc: >
  The first half of a manifold-constrained hyper-connection. phi's F rows pick the form: n*n + 2*n is the usual one,
  n! + 2*n the factorial one, and 2*n, with two factors in alpha, has no residual weights.
  On ascend950, op_impl_mode 1 rounds x · gamma and phi to HF32 for their product.
include: [_mhc_pre.yaml]

let:
  residual: not surely(A == 2 or F == 2 * n)
  in_hf32: soc == 'ascend950' and op_impl_mode == 1

inputs:
  x: {}
  phi: {}
  alpha: {dtype: float32, shape: [A], doc: "The factors of the pre, post and residual weights."}
  bias: {dtype: float32, shape: [F], says: [Bias dim 0 should be equal with]}
  gamma: {}

attrs:
  out_flag: {type: int, default: 0, doc: 1 also gives the tensors that the gradient takes.}
  norm_eps: {type: float, default: 1.0e-6}
  hc_eps: {}
  op_impl_mode: {}

outputs:
  hin: {dtype: T, shape: ["...x.shape[:-2]", D]}
  h_post: {dtype: float32, shape: ["...x.shape[:-2]", n]}
  h_res:
    when: residual
    dtype: float32
    shape:
      - {when: surely(F == 32 and n == 4), is: ["...x.shape[:-2]", factorial(n)]}
      - is: ["...x.shape[:-2]", n, n]
  inv_rms: {dtype: float32, shape: "x.shape[:-2]", when: out_flag != 0}
  h_mix: {dtype: float32, shape: ["...x.shape[:-2]", F], when: out_flag != 0}
  h_pre: {dtype: float32, shape: ["...x.shape[:-2]", n], when: out_flag != 0}

rules:
  token-axes:
    fails: {x: "bf16[1,1,3,4,128]"}
  not-empty:
    fails: {x: "bf16[0,4,128]"}
  streams-on-950:
    fails: {x: "bf16[3,5,128]", phi: "f32[35,640]", bias: "f32[35]"}
  width-limit-on-950:
    fails: {x: "bf16[3,4,16512]", phi: "f32[24,66048]"}
  four-streams:
    fails: {x: "bf16[3,6,128]", phi: "f32[48,768]", bias: "f32[48]"}
  width-aligned:
    fails: {x: "bf16[3,4,64]", phi: "f32[24,256]"}
  width-aligned-on-950:
    socs: [ascend950]
    require: D % 16 == 0
    message: "the streams are {D} wide, which is not a multiple of 16"
    says: [must be aligned to 16 elements]
    fails: {x: "bf16[3,4,24]", phi: "f32[24,96]"}
  width-undocumented:
    socs: [ascend910b, ascend910_93]
    severity: warning
    require: D <= 100000
    message: "the streams are {D} wide; the docs stop at 100000, though the code lets it pass"
    fails: {x: "bf16[3,4,100096]", phi: "f32[24,400384]"}

  alpha-length:
    require: A in (2, 3)
    message: "alpha has length {A}, and must have 3 factors, or 2 for no residual weights"
    says: ["shape must be [2] or [3]"]
    fails: {alpha: "f32[4]"}
  needs-residual:
    until: 9.1
    require: A != 2
    message: alpha has 2 factors, but this release has no form without residual weights
    hint: pass 3 factors and the square form, or use CANN 9.2
    fails: {phi: "f32[8,512]", alpha: "f32[2]", bias: "f32[8]"}
  forms:
    doc: The rows of phi, which must suit alpha and the chip.
    after: [alpha-length, needs-residual, token-axes, streams-on-950, four-streams]
    rules:
      rows-without-residual:
        when: A == 2
        require: F == 2 * n
        message: "alpha has 2 factors, so phi needs 2*n = {2 * n} rows, but it has {F}"
        says: ["alpha shape [2] requires phi shape [2n, nD]"]
        fails: {alpha: "f32[2]"}
      rows-with-residual:
        when: A == 3
        require: F == square_rows or F == factorial_rows
        message: "alpha has 3 factors, so phi needs n*n + 2*n = {square_rows} rows, but it has {F}"
        says: [Phi tensor first dim must be]
        fails: {phi: "f32[25,512]", bias: "f32[25]"}
      square-only:
        socs: [ascend950]
        when: A == 3
        require: F != factorial_rows
        message: "phi's {F} rows are the factorial form, which this chip lacks; it takes {square_rows}"
        fails: {phi: "f32[32,512]", bias: "f32[32]"}
      square-only-in-torch:
        socs: [ascend910b, ascend910_93]
        when: level == 'torch' and A == 3
        require: F != factorial_rows
        message: "phi's {F} rows are the factorial form, but {api} makes h_res for the square one, of {square_rows}"
        hint: use the square form
        fails: {example: torch, with: {phi: "f32[32,512]", bias: "f32[32]"}}

  out-flag:
    since: 9.2
    socs: [ascend950]
    require: out_flag in (0, 1)
    message: "out_flag is {out_flag}, and must be 0 or 1"
    says: [out_flag must be 0 or 1]
    fails: {out_flag: 2}
  out-flag-in-torch:
    after: out-flag
    when: level == 'torch'
    require: out_flag in (0, 1)
    message: "out_flag is {out_flag}, and {api} takes only 0 or 1"
    says: [Input out_flag must be 0 or 1]
    fails: {example: torch, with: {out_flag: 2}}
  out-flag-read-as-one:
    when: level != 'torch'
    after: out-flag
    severity: warning
    require: out_flag in (0, 1)
    message: "tiling reads out_flag={out_flag} as 1, and torch_npu refuses it"
    fails: {soc: ascend910b, with: {out_flag: 2}}
  saved-tensors-together:
    when: level == 'aclnn'
    require: present(invRmsOptional) == present(hMixOptional) == present(hPreOptional)
    message: "{api} takes invRmsOptional, hMixOptional and hPreOptional only all together"
    hint: pass all three for training, or none
    says: ["invRmsOptional, hMixOptional, hPreOptional"]
    fails: {api: aclnnMhcPre, with: {invRmsOptional: "f32[3]"}}

apis:
  aclnnMhcPre:
    signature: >-
      (Tensor x, Tensor phi, Tensor alpha, Tensor bias, Tensor? gammaOptional, float normEps, float hcEps, Tensor! hIn,
      Tensor! hPost, Tensor!? hRes, Tensor!? invRmsOptional, Tensor!? hMixOptional, Tensor!? hPreOptional)
    with:
      out_flag: 1 if present(invRmsOptional) or present(hMixOptional) or present(hPreOptional) else 0
  aclnnMhcPreV2:
    since: 9.2
    like: aclnnMhcPre
    signature: >-
      (Tensor x, Tensor phi, Tensor alpha, Tensor bias, Tensor? gammaOptional, float normEps, float hcEps,
      int opImplMode, Tensor! hIn, Tensor! hPost, Tensor!? hRes, Tensor!? invRmsOptional, Tensor!? hMixOptional,
      Tensor!? hPreOptional)
  npu_mhc_pre:
    signature: >-
      (Tensor x, Tensor phi, Tensor alpha, Tensor bias, *, Tensor? gamma=None, float norm_eps=1e-6, float hc_eps=1e-6,
      int out_flag=0, int inner_precise=0) -> (Tensor, Tensor, Tensor, Tensor, Tensor, Tensor)
    with: {op_impl_mode: inner_precise}
    outputs:  # without out_flag, the last three results are None
      h_res: {dtype: float32, shape: [1]}
    gradient:
      function: npu_mhc_pre_backward
      with: {grad_h_in: hin.grad, grad_h_post: h_post.grad, grad_h_res: h_res.grad}
      gives: [x, phi, alpha, bias, gamma]

reference: opcheck.reference.mhc:mhc_pre

examples:
  basic:
    call: {x: "bf16[3,4,128]", phi: "f32[24,512]", alpha: "f32[3]", bias: "f32[24]"}
    gives: {hin: "bf16[3,128]", h_post: "f32[3,4]", h_res: "f32[3,4,4]", inv_rms: null}
  training:
    like: basic
    call: {x: "f16[2,3,4,128]", gamma: "f32[4,128]", out_flag: 1}
    gives: {hin: "f16[2,3,128]", inv_rms: "f32[2,3]", h_mix: "f32[2,3,24]", h_pre: "f32[2,3,4]"}
  factorial:
    like: basic
    soc: ascend910b
    call: {phi: "f32[32,512]", bias: "f32[32]"}
    gives: {h_res: "f32[3,24]"}
  no-residual:
    like: basic
    call: {phi: "f32[8,512]", alpha: "f32[2]", bias: "f32[8]"}
    gives: {h_post: "f32[3,4]", h_res: null}
  torch:
    api: npu_mhc_pre
    like: basic
