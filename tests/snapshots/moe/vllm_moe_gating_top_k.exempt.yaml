past:
  - names: ['padded-groups-limit: group_count * align(group_size, 32) <= 2048']
    step: 32
    because: The left side is a multiple of 32.
