past:
  - names: ['fullmesh-v2-memory: core_bytes <= 196352']
    step: 32
    because: Each term is a multiple of 32 bytes.
equivalent:
  - names: ['let masking: special_experts > 0']
    because: It only adds to core_bytes, and without a mask for each expert no call fills a core.
