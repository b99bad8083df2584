opcheck: 1
name: RealDiv
summary: x1 / x2, with broadcasting.
include: [_arithmetic.yaml]

let:
  mixes: false
  whole: common in (int8, uint8, int16, int32, int64)

inputs:
  x2: {typical: {range: [1, 4]}}

outputs:
  y:
    dtype:
      - {when: "common == bool or (whole and api != '')", is: float32}
      - {when: not whole, is: common}

unchecked:
  - when: whole and api == ''
    message: with integers, the caller's output tensor decides between an integer and a float32 quotient

apis:
  aclnnDiv:
    aliases: [aclnnInplaceDiv, aclnnDivs, aclnnInplaceDivs]
    order: [self, other]
    returns: [y]
    rename: {self: x1, selfRef: x1, input: x1, other: x2, out: y}

reference: opcheck.reference.elementwise:real_div
