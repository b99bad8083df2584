opcheck: 1
name: Add
summary: x1 + x2, with broadcasting.
include: [_alpha.yaml]

apis:
  aclnnAdd:
    aliases: [aclnnInplaceAdd, aclnnAdds, aclnnInplaceAdds, aclnnAddV3, aclnnInplaceAddV3]
    order: [self, other, alpha]
    returns: [y]
    rename: {self: x1, selfRef: x1, input: x1, other: x2, out: y}

reference: opcheck.reference.elementwise:add

examples:
  mixed:
    call: {x1: "f32[3,4]", x2: "bf16[3,4]"}
    soc: ascend910b
    gives: {y: "f32[3,4]"}
  promoted:
    api: aclnnAdd
    call: {self: "i32[3,4]", other: "f16[4]", alpha: 0.5}
    gives: {y: "f16[3,4]"}
