past:
  - names: ['head-size: 0 < D', 'head-size: D <= 512']
    step: 8
    because: A head has a multiple of 8 features.
