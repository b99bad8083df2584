# What the quantisers share: a result of x's shape, whose int4 values the APIs can pack into int32.
let:
  row_length: prod(x.shape[-1:])
  packed: dst_type == int32 or (dst_type == int4 and api in ('npu_dynamic_quant', 'npu_quantize'))

outputs:
  y:
    doc: With an API's dst_type of int32, or torch.quint4x2, each int32 holds eight int4 values.
    dtype: int32 if packed else dst_type
    shape:
      - {when: level != 'kernel' and packed, is: ["...x.shape[:-1]", row_length // 8]}
      - is: x.shape
    standard: quant
    holds: [{when: packed, is: int4}]

rules:
  int4-in-pairs:
    when: dst_type == int4 and not packed
    require: row_length % 2 == 0
    message: "int4 values are stored in pairs, but a row has {row_length}"
    hint: pad the last axis of x to an even length
    says: [the tail axis of x must be an even number, must be divisible by 2]
  int4-in-eights:
    when: packed
    require: row_length % 8 == 0
    message: "int4 values are packed eight to an int32, but a row has {row_length}"
    hint: pad the last axis of x to a multiple of 8
    says: [last dim must be divded by 8, must be 1/8 of]
