# What the RMS norms of a sum share.
include: [_rms_norm.yaml]

inputs:
  x1: {dtype: T, shape: [...leading, H], typical: {spread: [0.001, 8], along: "range(-len(normalised), 0)"}}
  x2:
    doc: The residual. It is not broadcast.
    dtype: T
    shape: [...leading, H]
    typical: {spread: [0.001, 8], along: "range(-len(normalised), 0)"}
    says:
      - The shapes of x2 and x1 should be the same
      - The shape dims of x1 and x2 should be the same
      - Input x2/x1 shape
  gamma:
    dtype: T
    says:
      - The shape of gamma should be equal to the last
      - The shape dim of x1 should be greater than or equal to the shape dim of gamma
      - gamma shape is not equal x1 last few dim
      - The gamma tensor's shape dim ... is not equal to x1
      - The gamma tensor's dim ... should not greater than x1
      - dim num should not be smaller than gamma dim num
      - "The dtypes of x1, x2 and gamma should be the same"

rules:
  rank-limit: {fails: {x1: "f16[1,1,1,1,1,1,1,4,32]", x2: "f16[1,1,1,1,1,1,1,4,32]"}}
