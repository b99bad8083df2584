past:
  - names: ['head-size: D <= 512']
    step: 8
    because: A head has a multiple of 8 features.
