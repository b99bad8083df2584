# Operators that only move elements, and so take almost any dtype.
include: [_plain.yaml]

dtypes:
  - {T: [float16, float32, float64, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool, complex64, complex128]}
  - {T: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [float8_e4m3fn, float8_e5m2, hifloat8], socs: [ascend950]}
  - {T: [float8_e8m0, float4_e2m1, float4_e1m2, complex32], socs: [ascend950], when: x.dtype in rare_dtypes}

let:
  # Which of the last row's dtypes this operator takes.
  rare_dtypes: []

inputs:
  x: {dtype: T, shape: [...sizes], says: [self not implemented for]}
