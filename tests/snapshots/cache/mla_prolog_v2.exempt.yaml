past:
  - names: ['block-size: 16 <= block_size', 'block-size: block_size <= 1024']
    step: 16
    because: The same rule asks for a multiple of 16.
