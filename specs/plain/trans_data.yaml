opcheck: 2
name: TransData
summary: Changes how a tensor is stored, as from ND to the NZ tiles that matmuls take; its shape and values stay.
doc: >-
  This is npu_format_cast. Where torch.npu.config.allow_internal_format is false, torch_npu may warn and leave the
  tensor in ND.
upstream: torch_npu FormatCastKernelNpu.cpp of 2026-08, and ops-math conversion/npu_format_cast at v9.1.0 and c41933244
releases: [8.5, 9.0, 9.1, 9.2]

drift:
  socs: The open OpDef lists only the newest chip; the operator runs on all.
  dtypes: The OpDef has only the newest chip's kernels.
  attrs: The source's format is read off the tensor, and customize_dtype is npu_format_cast's.
  npu_format_cast: &native It is declared in torch_npu's npu_native_functions.yaml.
  npu_format_cast.Tensor: *native
  npu_format_cast_.acl_format: *native

let:
  to_plain: dst_format in ('ND', 'NCHW', 'NHWC', 'NCDHW', 'NDHWC')
  to_nz: dst_format in ('NZ', 'FRACTAL_NZ_C0_16', 'FRACTAL_NZ_C0_32', 'FRACTAL_NZ_C0_2', 'FRACTAL_NZ_C0_4')
  tiles: to_nz and src.format == 'ND'
  untiles: to_plain and src.format != 'ND'
  stays_plain: tiles and soc != 'ascend950' and src.rank < 2
  moves: (tiles and not stays_plain) or untiles
  # The dtype of the matmul's other operand sets the width of a tile.
  partner: customize_dtype if present(customize_dtype) else float16 if bits(src.dtype) in (32, 64, 128) else src.dtype
  mixed: partner != src.dtype
  result_format: >-
    'ND' if to_plain or stays_plain else dst_format if not (tiles and soc == 'ascend950')
    else 'NZ' if not mixed else 'FRACTAL_NZ_C0_16' if bits(partner) == 16 else 'FRACTAL_NZ_C0_32'
  usual_dtypes: (float16, bfloat16, float32, int8, uint8, int32, uint32)

inputs:
  src:
    shape: [...]
    formats: [ND, NZ, FRACTAL_NZ_C0_2, FRACTAL_NZ_C0_4, FRACTAL_NZ_C0_16, FRACTAL_NZ_C0_32]

attrs:
  dst_format:
    type: string
    choices: [ND, NZ, NCHW, NHWC, NCDHW, NDHWC, NC1HWC0, NDC1HWC0, FRACTAL_Z, FRACTAL_Z_3D, FRACTAL_NZ_C0_16, FRACTAL_NZ_C0_32, FRACTAL_NZ_C0_2, FRACTAL_NZ_C0_4]
    words:
      FRACTAL_NZ: NZ
      "0": NCHW
      "1": NHWC
      "2": ND
      "3": NC1HWC0
      "4": FRACTAL_Z
      "27": NDHWC
      "29": NZ
      "30": NCDHW
      "32": NDC1HWC0
      "33": FRACTAL_Z_3D
      "50": FRACTAL_NZ_C0_16
      "51": FRACTAL_NZ_C0_32
      "52": FRACTAL_NZ_C0_2
      "53": FRACTAL_NZ_C0_4
    says: [unknown format type]
  customize_dtype: {type: dtype, default: null, doc: "The dtype of the matmul's other operand, which sets the width of a tile."}

outputs:
  dst: {dtype: src.dtype, shape: src.shape, format: result_format, standard: exact}

rules:
  stays-plain:
    socs: [ascend910b, ascend910_93, ascend310p]
    severity: warning
    when: tiles
    require: src.rank >= 2
    message: "src is {src.shape}, and a tensor with fewer than two axes stays in ND"
    hint: leave the cast out, or give src two axes
    says: [Cannot create tensor with NZ format while dim < 2]
    fails: {src: "f16[32]"}
  no-customize-dtype:
    socs: [ascend310p]
    when: moves
    require: not present(customize_dtype)
    message: this chip takes no customize_dtype
    hint: leave customize_dtype out
    says: [customize_dtype is not supported by the current soc version]
    fails: {customize_dtype: float16}
  customize-dtype-is-newer:
    socs: [ascend910b, ascend910_93]
    until: 9.0
    when: moves
    require: not present(customize_dtype)
    message: on this chip, this release takes no customize_dtype
    hint: leave customize_dtype out, or use CANN 9.1 or later
    says: [customize_dtype is not supported by the current soc version]
    fails: {customize_dtype: float16}
  no-narrow-floats:
    socs: [ascend910b, ascend910_93]
    since: 9.1
    when: moves
    require: src.dtype not in (float8_e4m3fn, hifloat8, float4_e2m1, float4_e1m2)
    message: "this chip can't change the format of a {src.dtype} tensor"
    hint: view it as int8
    fails: {src: "float8_e4m3fn[32,64]"}

  to-tiles:
    doc: ascend950 has only aclnnNpuFormatCast, with no older kernel to fall back on.
    socs: [ascend950]
    when: tiles
    rules:
      tiled-dtype:
        require: src.dtype in (float16, bfloat16, float32, int8, uint8, int32, float8_e4m3fn, hifloat8, float4_e2m1, float4_e1m2)
        message: "a {src.dtype} tensor can't be stored in NZ"
        says: [The dtype of srcTensor must be one of]
        fails: {src: "i64[32,64]"}
      tiled-rank:
        after: tiled-dtype
        require: 2 <= src.rank <= (3 if mixed else 6)
        message: "src has {src.rank} axes, but a {src.dtype} weight for {partner} operands needs from 2 to {3 if mixed else 6}"
        hint: reshape it
        says: [dim of srcTensor must be between 2 and 6, The srcTensor must be 2 or 3]
        fails: {src: "f32[1,1,32,64]"}
      tiled-not-empty:
        require: src.numel > 0
        message: "src is empty ({src.shape})"
        hint: leave an empty tensor in ND
        says: [srcTensor must not be empty tensor]
        fails: {src: "f16[0,64]"}
      several-rows:
        after: tiled-rank
        when: not mixed and src.dtype in (float16, bfloat16, float32)
        require: src.shape[-2:-1] != (1,)
        message: "a {src.dtype} matrix of one row can't be stored in NZ"
        hint: leave it in ND
        says: [The axis k of srcTensor cannot be equal to 1]
        fails: {src: "f16[1,64]"}
      int32-partner:
        when: src.dtype == int32
        require: partner in (float16, bfloat16, int8)
        message: "customize_dtype is {partner}, but an int32 weight goes with float16, bfloat16 or int8"
        says: [The value of additionalDtype must be float16/bfloat16/int8]
        fails: {src: "i32[32,64]", customize_dtype: int32}
      float32-partner:
        when: src.dtype == float32
        require: partner in (float16, bfloat16, float32, float8_e4m3fn, hifloat8, uint8)
        message: "customize_dtype is {partner}, but a float32 weight goes with a float, or with uint8"
        says: ["additionalDtype must be float16, bfloat16"]
        fails: {src: "f32[32,64]", customize_dtype: int8}
  from-tiles:
    socs: [ascend950]
    when: untiles and src.format == 'NZ'
    require: src.dtype in (float16, bfloat16, float32, int8, uint8, int32, float8_e4m3fn, float4_e2m1)
    message: "a {src.dtype} tensor can't be cast back from NZ"
    hint: keep the ND tensor that it was made from
    says: [Do not support converting]
    fails: {src: "hifloat8[32,64]@NZ", dst_format: ND}

unchecked:
  - when: not to_plain and not to_nz
    message: the formats of convolutions are not modelled
  - when: to_nz and dst_format != src.format and (src.format != 'ND' or (dst_format != 'NZ' and soc != 'ascend950'))
    message: this change between kinds of tiles is not modelled
  - when: untiles and (src.format != 'NZ' or (soc == 'ascend950' and dst_format != 'ND'))
    message: this way back from tiles is not modelled
  - when: soc != 'ascend950' and moves and (src.dtype not in usual_dtypes or (soc == 'ascend310p' and src.dtype == bfloat16))
    message: "whether this chip's closed kernel takes {src.dtype} is not known"
  - when: soc == 'ascend950' and tiles and mixed and (bits(src.dtype) < 32 or partner in (hifloat8, uint8))
    message: "the tiles of a {src.dtype} weight for {partner} operands are not modelled"
  - {socs: [ascend950], until: 9.0, message: "this release's limits on this chip are not recorded", waives: [to-tiles, from-tiles]}
  - when: level == 'aclnn'
    message: the storage shape of dstTensor, and this function's own limits on Atlas chips, are not modelled
    waives: [no-narrow-floats]

kernel:
  differs: it sees the shape of the tiles, and not the tensor's own

apis:
  aclnnNpuFormatCast:
    signature: (Tensor srcTensor, Tensor! dstTensor)
    with: {src: srcTensor, dst_format: dstTensor.format}
  npu_format_cast:
    signature: (Tensor self, int acl_format, *, int? customize_dtype=None, int? input_dtype=None) -> Tensor
    with: {src: self, dst_format: acl_format}
  npu_format_cast.Tensor:
    signature: (Tensor self, Tensor dst, *, int? customize_dtype=None, int? input_dtype=None) -> Tensor
    with: {src: self, dst_format: dst.format}
  npu_format_cast_.acl_format:
    like: npu_format_cast
    signature: (Tensor(a!) self, int acl_format, *, int? customize_dtype=None, int? input_dtype=None) -> Tensor(a!)

reference: {function: opcheck.reference.plain.movement:trans_data, widen: false}

examples:
  basic:
    call: {src: "f16[32,64]", dst_format: NZ}
    gives: {dst: "f16[32,64]@NZ"}
  back:
    call: {src: "i8[2,32,64]@NZ", dst_format: ND}
    gives: {dst: "i8[2,32,64]"}
  four-bit-weight:
    soc: ascend950
    call: {src: "f32[2,32,64]", dst_format: NZ, customize_dtype: bfloat16}
    gives: {dst: "f32[2,32,64]@FRACTAL_NZ_C0_16"}
  deepseek-v3:
    doc: The key projection that MLA absorbs, on one of eight ranks.
    api: npu_format_cast
    call: {self: "i8[16,128,512]", acl_format: 29}
    gives: {dst: "i8[16,128,512]@NZ"}
