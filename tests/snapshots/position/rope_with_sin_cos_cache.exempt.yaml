past:
  - names: ['head-size: headSize > 0']
    step: 16
    because: The same rule asks for whole blocks of 64 bytes.
  - names: ['heads-fit-buffer: bytes_on_chip <= buffer_bytes']
    step: 64
    because: Heads and their rotary parts come in multiples of 16 features, at 4 bytes each.
