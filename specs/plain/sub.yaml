opcheck: 1
name: Sub
summary: x1 - x2, with broadcasting.
include: [_alpha.yaml]

let:
  mixes: false

apis:
  aclnnSub:
    aliases: [aclnnInplaceSub, aclnnSubs, aclnnInplaceSubs]
    order: [self, other, alpha]
    returns: [y]
    rename: {self: x1, selfRef: x1, input: x1, other: x2, out: y}

reference: opcheck.reference.elementwise:sub
