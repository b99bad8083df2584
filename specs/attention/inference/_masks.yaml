# What is added to the scores, and what is hidden: pse, masks and sparse modes.

let:
  masked: present(atten_mask) and (route in ['packed', 'mla'] or not known(atten_mask.numel) or atten_mask.numel > 0)
  biased: >-
    present(pse_shift) and (not legacy or route != 'prefill' or not known(pse_shift.numel) or pse_shift.numel > 0)
  compressed: masked and sparse_mode in [2, 3, 4] and (route != 'decode' or (legacy and sparse_mode != 2))
  whole_mask: masked and not compressed and (sparse_mode in [0, 1] or route == 'decode')
  has_trees: [{socs: [ascend950], is: false}, {until: 9.0, is: false}, {is: true}]
  tree: masked and sparse_mode == 9 and roped and has_trees
  banded: >-
    (sparse_mode == 4 or (sparse_mode == 0 and masked and not left_padded))
    and (route in ['prefill', 'packed'] or (route == 'mla' and general))
  key_columns: prefix_length + key_slots
  keys_in_use: prefix_length + (key_slots if paged else longest_key)
  mask_columns: keys_in_use if by_new_checkers else key_columns if by_checkers else max(key_slots, prefix_length + longest_key)

inputs:
  pse_shift:
    doc: Added to the scaled scores, as ALiBi is. It may be larger than needed; in TND, each sequence reads from its corner.
    optional: true
    dtype: [{when: biased, is: float16 if TQ == int8 else TQ}]
    shape:
      - {when: packs_pse, is: [1 | batch, N, at_least(longest_query), at_least(longest_key)]}
      - {when: not takes_extras, is: [...]}
      - {when: biased and (general or route == 'prefill'), is: [1 | batch, N, at_least(S), at_least(key_columns)]}
      - {when: route == 'decode', is: [1 | batch, N, 1, at_least(key_columns)]}
    typical: {spread: 1}
    says: [but pse shift type is not, pse shift shape must be, The shape of pse shift is]
  atten_mask:
    doc: >-
      True hides. Sparse modes 0 and 1 take a whole mask, which may be larger than needed. Modes 2 to 4 take the
      compressed mask, triu(ones(2048, 2048), 1), whatever the lengths. Mode 9 takes a square for each sequence, of its
      query tokens by its last keys; in a packed layout the squares are flattened and laid end to end.
    optional: true
    dtype: [{when: masked or general, is: [bool, int8, uint8]}]
    shape:
      - {when: tree and packed, is: ["sum(rows * rows for rows in query_lengths)"]}
      - {when: tree, is: [batch, S, S]}
      - when: whole_mask and general
        any:
          - [at_least(longest_query), at_least(mask_columns)]
          - [1 | batch, at_least(longest_query), at_least(mask_columns)]
          - [1 | batch, 1, at_least(longest_query), at_least(mask_columns)]
      - when: whole_mask and route == 'prefill'
        any:
          - [at_least(S), at_least(key_columns)]
          - [1 | batch, at_least(S), at_least(key_columns)]
          - [1 | batch, 1, at_least(S), at_least(key_columns)]
      - when: whole_mask and route == 'decode'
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
      right; 4, a band from the bottom right; 9, a tree of speculated tokens.
    type: int
    default: 0
  pre_tokens:
    doc: >-
      How far the band reaches before the diagonal, in sparse modes 0 and 4. Decoding ignores it, but on the legacy
      path, in BSH from a float cache of rank 3, only this many last keys are seen.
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
        message: "sparse_mode is {sparse_mode}, but must be 0 to 4, or 9 for a tree mask"
        says: [is out of range, sparseMode only supports 0/1/2/3/4]
        fails: {sparse_mode: 5}
      tree-mask:
        when: sparse_mode == 9 and (route != 'decode' or (legacy and has_trees))
        require: has_trees and roped
        message: "sparse_mode 9, a tree mask, {'needs query_rope and key_rope' if has_trees else 'came with CANN 9.1'}"
        hint: pass the tree as a whole mask, with sparse_mode 0
        says: [sparse_mode(9) is not supported, not support Tree Sparse(9), Tree Sparse9 is only supported]
        fails: {sparse_mode: 9}
      tree-has-keys:
        since: 9.1
        when: tree
        after: [lengths, totals, packed-needs-lengths, paged-needs-lengths]
        for: i, rows, keys in sequences
        require: rows <= keys or keys == 0
        message: "sequence {i} has {rows} query tokens but only {keys} keys, with a tree mask"
        hint: count the new tokens among the keys too
        says: [should less than or equal to kvSize]
        fails: {example: tree, with: {actual_seq_lengths_kv: [20, 1]}}
      sparse-mode-needs-mask:
        when: route in ['prefill', 'packed', 'mla'] and sparse_mode in [1, 2, 3, 4, 9]
        after: [mla-sparse-mode, tree-mask, sparse-mode-range]
        require: masked
        message: "sparse_mode {sparse_mode} needs atten_mask"
        hint: >-
          pass {'a mask of query tokens by keys' if sparse_mode == 1 else 'the tree' if sparse_mode == 9
          else 'triu(ones(2048, 2048), 1) as bool or int8, whatever the lengths'}
        says: [attenMask should not be null when sparse_mode is, "When attnMask is not provided, sparseMode must be 0", atten_mask cannot be empty]
        fails: {atten_mask: null}
      compressed-mask:
        when: compressed
        after: [mla-sparse-mode, nz-mask]
        require: >-
          atten_mask.shape == [2048, 2048]
          or (route not in ['decode', 'nz'] and atten_mask.shape in [[1, 2048, 2048], [1, 1, 2048, 2048]])
        message: "sparse_mode {sparse_mode} takes the compressed mask, [2048, 2048], but atten_mask is {atten_mask.shape}"
        hint: pass triu(ones(2048, 2048), 1), whatever the lengths; a mask of your own goes with sparse_mode 0
        says: ["attenMask shape must be (2048, 2048)", shall be 2048]
        fails: {atten_mask: "bool[8,24]"}
      band:
        when: banded
        after: [packed-mask-needs-mode]
        example: window
        rules:
          band-not-empty:
            require: pre_tokens + next_tokens >= 0
            message: "pre_tokens {pre_tokens} and next_tokens {next_tokens} make a band that ends before it starts"
            suggest: {next_tokens: 0, pre_tokens: -next_tokens}
            says: [nexttoken line should be higher than pretoken line, should be higher than preToken line, cannot neither be negative number]
            fails: {pre_tokens: 4, next_tokens: -5}

  pse:
    doc: A bias for position, such as ALiBi's.
    when: biased
    rules:
      pse-route:
        when: not takes_extras and not packs_pse
        require: not present(pse_shift)
        message: "pse_shift is not supported {'in this packed call' if route == 'packed' else without_extras}"
        says: [not support PSE, pseShift must be empty]
        suggest: {inner_precise: 0}
        fails: {example: packed, with: {pse_shift: "bf16[1,4,12,20]"}}

unchecked:
  - when: 20 <= sparse_mode <= 22 and legacy
    message: sparse modes 20 to 22 take private paths that skip most checks
    waives: all
  - when: sparse_mode != 0 and route == 'decode' and legacy
    message: the documentation says that decoding ignores sparse_mode, but the code reads it in part
