opcheck: 1
name: Mul
summary: x1 * x2, with broadcasting.
include: [_arithmetic.yaml]

apis:
  aclnnMul:
    aliases: [aclnnInplaceMul, aclnnMuls, aclnnInplaceMuls]
    order: [self, other]
    returns: [y]
    rename: {self: x1, selfRef: x1, input: x1, other: x2, out: y}

reference: opcheck.reference.elementwise:mul
