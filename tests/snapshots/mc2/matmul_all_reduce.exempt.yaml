past:
  - names: ['group-size: 32 <= antiquant_group_size']
    step: 64
    because: The same rule asks for a multiple of 32, and 0 means no groups.
