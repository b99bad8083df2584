opcheck: 2
name: TransQuantParamV2
summary: Packs float32 scales and offsets into the 64-bit words that quantised matmuls take.
upstream: ops-nn quant/trans_quant_param_v2, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]

let:
  count: max(scale.numel, offset.numel) if present(offset) else scale.numel
  # InferShape and torch_npu each size the result by a rule of their own.
  like_offset: >-
    present(offset) and (scale.rank == 1 and scale.shape[0] <= offset.shape[0] if level != 'kernel'
    else offset.rank > scale.rank or (soc == 'ascend950' and scale.rank == offset.rank == 1 and scale.numel == 1))
  sized: offset.shape if like_offset else scale.shape
  result: sized if prod(sized) == count else scale.shape if like_offset else offset.shape

inputs:
  scale:
    dtype: float32
    shape:
      - {socs: [ascend950], any: [[_], [_, _]]}
      - any: [[_], [1, _]]
    typical: {range: [0.0005, 0.05]}
    says: [shape of scale only support]
  offset:
    doc: Rounded, and kept within -256 to 255.
    optional: true
    dtype: float32
    shape: {any: [[_], [1, _]]}
    typical: {range: [-300, 300]}
    says: [shape of offset only support]

attrs:
  round_mode:
    doc: How a scale is cut to 19 bits. 0 drops the rest, and 1 rounds to the nearest.
    type: int
    default: 0
    choices: [0, 1]
    says: [round mode only support 0 or 1, roundMode only support 0 and 1, round_mode must be 0 or 1]

outputs:
  y:
    dtype:
      - {when: level == 'torch', is: int64}
      - {when: level == 'aclnn', is: [uint64, int64]}
      - is: uint64
    shape: result
    standard: exact

rules:
  scale-not-empty:
    require: scale.numel > 0
    message: "scale is empty ({scale.shape})"
    says: [Dim value of scale should be greater than 0]
    fails: {scale: "f32[0]"}
  offsets:
    when: present(offset)
    after: scale-not-empty
    rules:
      offset-for-each-scale:
        doc: Upstream checks this only for two vectors. Otherwise the kernel reads past the end of the shorter.
        require: offset.numel > 0 and (offset.numel == scale.numel or 1 in (offset.numel, scale.numel))
        message: "offset has {offset.numel} values, but scale has {scale.numel}"
        hint: pass one offset for each scale, or a single one
        says: [scale and offset should be same when both greater than 1]
        fails: {offset: "f32[8]"}
      offset-for-each-row:
        socs: [ascend950]
        after: offset-for-each-scale
        when: offset.rank == 1 and offset.numel != 1
        require: scale.shape[0] in (1, offset.numel)
        message: "an offset of one axis is held to scale's {scale.shape[0]} rows, but has {offset.numel} values"
        hint: give offset a leading axis of 1
        fails: {scale: "f32[2,8]", offset: "f32[16]"}
      room-for-results:
        after: offset-for-each-scale
        when: level != 'aclnn'
        require: prod(sized) == count
        message: "the result is sized like {'offset' if like_offset else 'scale'}, {sized}, but the kernel writes {count} values"
        hint: expand scale and offset to the same shape
        fails: {scale: "f32[1,1]", offset: "f32[16]"}

kernel:
  waives: [room-for-results]

apis:
  aclnnTransQuantParamV2:
    signature: (Tensor scale, Tensor? offset, Tensor! out)
  aclnnTransQuantParamV3:
    signature: (Tensor scale, Tensor? offset, int roundMode, Tensor! out)
  npu_trans_quant_param:
    signature: (Tensor scale, Tensor? offset=None, int? round_mode=0) -> Tensor

reference: {function: opcheck.reference.quantisation.packing:trans_quant_param, widen: false}

examples:
  basic:
    call: {scale: "f32[16]"}
    gives: {y: "u64[16]"}
  offsets:
    call: {scale: "f32[1,16]", offset: "f32[1,16]", round_mode: 1}
    gives: {y: "u64[1,16]"}
  deepseek-v3:
    api: npu_trans_quant_param
    call: {scale: "f32[7168]"}
    gives: {y: "i64[7168]"}
