include: [_plain.yaml]

rules:
  at-most-eight-axes:
    require: most_axes <= 8
    message: "a tensor has {most_axes} axes, and the limit is 8"
    hint: reshape first, dropping axes of size 1 and merging neighbours that stay together
    says: [cannot be larger than 8 dimensions]
    fails: {x: "f16[1,1,1,1,1,1,2,3,4]"}

let:
  most_axes: x.rank
