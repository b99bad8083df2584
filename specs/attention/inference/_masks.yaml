# What is added to the scores, and what is hidden: pse, masks and sparse modes.

let:
  masked: present(atten_mask) and (route in ['packed', 'mla'] or not known(atten_mask.numel) or atten_mask.numel > 0)
  biased: present(pse_shift) and (route != 'prefill' or not known(pse_shift.numel) or pse_shift.numel > 0)
  compressed: masked and (sparse_mode in [3, 4] or (sparse_mode == 2 and route != 'decode'))
  banded: route in ['prefill', 'packed'] and (sparse_mode == 4 or (sparse_mode == 0 and masked and not left_padded))
  key_columns: prefix_length + key_slots
  keys_in_use: prefix_length + (key_slots if paged else longest_key)

inputs:
  pse_shift:
    doc: Added to the scaled scores. It may be larger than needed.
    optional: true
    dtype: [{when: biased, is: float16 if TQ == int8 else TQ}]
    shape:
      - {when: biased and route == 'prefill', is: [1 | batch, N, at_least(S), at_least(key_columns)]}
      - {when: route == 'decode', is: [1 | batch, N, 1, at_least(key_columns)]}
    says: [but pse shift type is not, pse shift shape must be, The shape of pse shift is]
  atten_mask:
    doc: >-
      True hides. Sparse modes 0 and 1 take a whole mask, which may be larger than needed. Modes 2 to 4 take the
      compressed mask, triu(ones(2048, 2048), 1), whatever the lengths.
    optional: true
    dtype: [{when: masked, is: [bool, int8, uint8]}]
    shape:
      - when: masked and route == 'prefill' and sparse_mode in [0, 1]
        any:
          - [at_least(S), at_least(key_columns)]
          - [1 | batch, at_least(S), at_least(key_columns)]
          - [1 | batch, 1, at_least(S), at_least(key_columns)]
      - when: masked and route == 'decode' and not compressed
        any:
          - [batch, at_least(keys_in_use)]
          - [1 | batch, 1, at_least(keys_in_use)]
          - [1 | batch, 1, 1, at_least(keys_in_use)]
    contents: {range: [0, 1]}
    typical: {make: "opcheck.reference.attention.typical:atten_mask"}
    says:
      - Only support BOOL, INT8 and UINT8
      - must be larger than sK
      - of atten_mask must be equal to batchSize
      - (with shared prefix)

attrs:
  sparse_mode:
    doc: >-
      0, an optional whole mask within a band; 1, a whole mask; 2, causal from the top left; 3, causal from the bottom
      right; 4, a band from the bottom right.
    type: int
    default: 0
  pre_tokens:
    doc: >-
      How far the band reaches before the diagonal, in sparse modes 0 and 4. In decoding in BSH from a float cache of
      rank 3, only this many last keys are seen.
    type: int
    default: 2147483647
  next_tokens: {type: int, default: 2147483647, doc: How far the band reaches after the diagonal.}

rules:
  masks:
    doc: Masks and sparse modes. In prefill and decoding, an empty mask counts as none.
    when: present(atten_mask) or sparse_mode != 0
    example: causal
    rules:
      sparse-mode-range:
        when: route in ['prefill', 'packed']
        require: 0 <= sparse_mode <= 4 or sparse_mode == 9
        message: "sparse_mode is {sparse_mode}, but must be 0 to 4"
        says: [is out of range]
        fails: {sparse_mode: 5}
      tree-mask:
        when: route in ['prefill', 'packed']
        require: sparse_mode != 9
        caveat: later
        message: sparse_mode 9, a tree mask, is a recent addition
        says: [is out of range]
        fails: {sparse_mode: 9}
      sparse-mode-needs-mask:
        when: route in ['prefill', 'packed', 'mla'] and 1 <= sparse_mode <= 4
        after: [mla-sparse-mode]
        require: masked
        message: "sparse_mode {sparse_mode} needs atten_mask"
        hint: >-
          pass {'a mask of query tokens by keys' if sparse_mode == 1
          else 'triu(ones(2048, 2048), 1) as bool or int8, whatever the lengths'}
        says: [attenMask should not be null when sparse_mode is]
        fails: {atten_mask: null}
      compressed-mask:
        when: compressed
        after: [mla-sparse-mode, nz-mask]
        require: >-
          atten_mask.shape == [2048, 2048]
          or (route not in ['decode', 'nz'] and atten_mask.shape in [[1, 2048, 2048], [1, 1, 2048, 2048]])
        message: "sparse_mode {sparse_mode} takes the compressed mask, [2048, 2048], but atten_mask is {atten_mask.shape}"
        hint: pass triu(ones(2048, 2048), 1), whatever the lengths; a mask of your own goes with sparse_mode 0
        says: ["attenMask shape must be (2048, 2048)"]
        fails: {atten_mask: "bool[8,24]"}
      decode-mask-for-each-sequence:
        when: route == 'decode' and masked and not compressed
        require: atten_mask.shape[0] == batch
        caveat: later
        message: "in decoding, one mask can't serve {batch} sequences"
        hint: repeat the mask for each sequence
        says: [of atten_mask must be equal to batchSize]
        fails: {example: decode, with: {atten_mask: "bool[1,1,1,24]"}}
      band:
        when: banded
        after: [packed-mask-needs-mode]
        example: window
        rules:
          band-not-empty:
            require: pre_tokens + next_tokens >= 0
            message: "pre_tokens {pre_tokens} and next_tokens {next_tokens} make a band that ends before it starts"
            suggest: {next_tokens: 0, pre_tokens: -next_tokens}
            says: [nexttoken line should be higher than pretoken line]
            fails: {pre_tokens: 4, next_tokens: -5}
          band-touches-every-sequence:
            caveat: later
            after: [band-not-empty, lengths, totals]
            for: i, rows, keys in sequences
            require: >-
              -next_tokens < rows and -pre_tokens < keys if sparse_mode == 0
              else -next_tokens <= keys and -pre_tokens <= rows if packed
              else -next_tokens < keys and -pre_tokens < rows
            message: >-
              the band of pre_tokens {pre_tokens} and next_tokens {next_tokens} misses sequence {i}, of {rows} query
              tokens and {keys} keys
            says: [absolute value should be smaller than]
            fails: {pre_tokens: 30, next_tokens: -24}

  pse:
    doc: A bias for position, such as ALiBi's.
    when: biased
    rules:
      pse-route:
        when: route not in ['prefill', 'decode']
        require: not present(pse_shift)
        message: "pse_shift is not supported {on_route}"
        says: [not support PSE]
        fails: {example: packed, with: {pse_shift: "bf16[1,4,12,20]"}}
      pse-head-size-aligned:
        when: route == 'decode'
        require: D % 16 == 0
        caveat: docs
        message: "the head size is {D}, but decoding with pse_shift needs a multiple of 16"
        hint: pad the head size of query, key and value with zeros
        fails: {query: "f16[2,4,1,24]", key: "f16[2,2,24,24]", value: "f16[2,2,24,24]", pse_shift: "f16[1,4,1,24]"}

unchecked:
  - when: 20 <= sparse_mode <= 22
    message: sparse modes 20 to 22 take private paths that skip most checks
    waives: all
  - when: sparse_mode == 9 and route in ['prefill', 'packed']
    message: the rules for a tree mask are not recorded
  - when: sparse_mode != 0 and route == 'decode'
    message: the documentation says that decoding ignores sparse_mode, but the code reads it in part
