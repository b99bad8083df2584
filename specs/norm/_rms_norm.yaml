# What the RMS norms share: a tensor's last axes are normalised, as many as gamma has.
sizes: {rows: the leading axes, normalised: the normalised axes}

let:
  ones: "[1 for size in normalised]"

rules:
  rank-limit:
    require: len(rows) + len(normalised) <= 8
    message: "the input has {len(rows) + len(normalised)} axes, and the limit is 8"
    hint: merge leading axes with a reshape
    says: [dim num should not greater than 8, cannot be larger than 8 dimensions]

  gamma-has-an-axis:
    require: gamma.rank >= 1
    message: gamma is a scalar, but its axes are what says which to normalise
    hint: pass one weight for each element of a row, all ones if the norm has none
    says: [dim num should not be smaller than 1]

  short-rows:
    socs: [ascend310p]
    caveat: docs
    require: gamma.shape[-1] * bytes(T) >= 32
    message: "a row of {gamma.shape[-1]} {T} elements is under this chip's least, 32 bytes"

caveats:
  docs: Only upstream's documentation asks for this; its code does not check it.
