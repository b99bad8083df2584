# What RmsNorm and GemmaRmsNorm share. The including spec's dtype table has T and TGamma.
include: [_rms_norm.yaml, _epsilon.yaml]

inputs:
  x: {dtype: T, shape: [...leading, H], typical: {spread: [0.001, 8], along: "range(-gamma.rank, 0)"}}
  gamma:
    dtype: TGamma
    says:
      - The shape of input gamma must be the same as the shape consisting of the last
      - The shape dim of input gamma must be less than or equal to that of input x
      - x dim num should not be smaller than gamma dim num
      - gamma shape is not equal dy last few dim
      - gamma's dim num should not greater than input x
      - Input gamma cannot be an empty tensor
      - Input gamma shape can not be 0

outputs:
  y: {dtype: T, shape: x.shape}
  rstd: {dtype: float32, shape: [...rows, ...ones], doc: "1 / sqrt(mean square + epsilon)."}

rules:
  rank-limit: {fails: {x: "f16[1,1,1,1,1,1,2,3,32]"}}
  not-empty:
    require: x.numel > 0
    message: "x is empty ({x.shape})"
    hint: skip the call when there is nothing to normalise
    says: [Input x cannot be an empty tensor, Input x shape can not be 0]
    fails: {x: "f16[0,3,32]"}
