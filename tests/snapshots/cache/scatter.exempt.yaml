past:
  - names: ['indices-fit-buffer: indices.numel * bytes(indices.dtype) + 224 <= 196352']
    step: 4
    because: An index takes 4 or 8 bytes.
