past:
  - names: ['block-size: block_size <= 1024']
    step: 16
    because: A block holds a multiple of 16 tokens.
