# A small valid call for each feature of attention in training.

examples:
  plain:
    doc: Two sequences, with four query heads that share two key/value heads.
    call:
      query: f16[2,4,8,32]
      key: f16[2,2,24,32]
      value: f16[2,2,24,32]
      head_num: 4
      input_layout: BNSD
      scale_value: 0.177
  causal:
    like: plain
    call: {atten_mask: "bool[2048,2048]", sparse_mode: 3}
  window:
    doc: Each token sees itself and the four before it.
    like: causal
    call: {sparse_mode: 4, pre_tockens: 4, next_tockens: 0}
  mask-and-pse:
    like: plain
    call: {atten_mask: "bool[2,1,8,24]", pse_shift: "f16[1,4,8,24]"}
  prefix:
    like: plain
    call: {atten_mask: "bool[3072,2048]", sparse_mode: 6, prefix: [20, 17]}
  dropout:
    like: plain
    call: {drop_mask: "u8[192]", keep_prob: 0.9}
  alibi:
    like: plain
    call: {key: "f16[2,2,8,32]", value: "f16[2,2,8,32]", pse_shift: "f32[4]", pse_type: 2}
