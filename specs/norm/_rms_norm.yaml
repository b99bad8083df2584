# What the RMS norms share: a tensor's last axes are normalised, as many as gamma has.
include: [_caveats.yaml]
sizes: {leading: the leading axes, H: columns}

let:
  all_sizes: leading + (H,)
  first: max(len(all_sizes) - gamma.rank, 0)
  rows: all_sizes[:first]
  normalised: all_sizes[first:]
  ones: "[1 for size in normalised]"

inputs:
  gamma:
    doc: The weights. A norm with none needs a tensor of ones.
    shape:
      # A stray leading axis of size 1 is likelier than a wish to normalise several axes.
      - when: surely(gamma.rank > 1) and not surely(gamma.shape[0] == 1 and normalised[0] != 1)
        is: [...normalised]
      - is: [H]
    typical: {spread: 1}

rules:
  rank-limit:
    require: len(all_sizes) <= 8
    message: "the input has {len(all_sizes)} axes, and the limit is 8"
    hint: merge leading axes with a reshape
    says: [dim num should not greater than 8, cannot be larger than 8 dimensions]

  short-rows:
    socs: [ascend310p]
    caveat: docs
    require: H * bytes(T) >= 32
    message: "a row of {H} {T} elements is under this chip's least, 32 bytes"
