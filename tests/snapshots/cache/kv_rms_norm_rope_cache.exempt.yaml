equivalent:
  - names: ['angle-for-each-token when: S > 1']
    because: With one token in a sequence, cos can only have one position.
