equivalent:
  - names: ['fits-the-buffer: buffer_bytes <= buffer_room']
    because: The need is 224 more than a multiple of 512, and no chip has such a buffer.
past:
  - names: ['fits-the-buffer: buffer_bytes <= buffer_room']
    step: 480
    because: The need moves in steps of 512 bytes.
