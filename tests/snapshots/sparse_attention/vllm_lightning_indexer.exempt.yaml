equivalent:
  - names: ['large-count-in-steps: sparse_count <= 2048']
    because: 2048 is a multiple of 1024.
past:
  - names: ['block-size: block_size <= 1024']
    step: 16
    because: A block holds a multiple of 16 tokens.
