# Keys and values that come before every sequence's own, such as a system prompt's.

sizes:
  Sp: prefix tokens

let:
  prefixed: present(key_shared_prefix) or present(value_shared_prefix)
  has_prefix_length: present(actual_shared_prefix_len) and actual_shared_prefix_len.numel > 0
  prefix_length: 0 if not prefixed else min(actual_shared_prefix_len.values[0], Sp) if has_prefix_length else Sp

inputs:
  key_shared_prefix:
    doc: Laid out like key, with a batch of 1. Masks, pse and per-token scales count it among the keys.
    optional: true
    unpack: true
    dtype: TKV
    shape:
      - {when: reads == 'BSH', is: [1, Sp, Nkv * D]}
      - {when: reads == 'BSND', is: [1, Sp, Nkv, D]}
      - {when: reads == 'BNSD', is: [1, Nkv, Sp, D]}
    typical: {spread: 1}
    says: [prefix batch num, type of key_shared_prefix not equal]
  value_shared_prefix:
    optional: true
    unpack: true
    dtype: TKV
    shape:
      - {when: reads == 'BSH', is: [1, Sp, Nkv * Dv]}
      - {when: reads == 'BSND', is: [1, Sp, Nkv, Dv]}
      - {when: reads == 'BNSD', is: [1, Nkv, Sp, Dv]}
    typical: {spread: 1}
  actual_shared_prefix_len:
    doc: How many tokens of the prefix are in use; all, if it is absent.
    optional: true
    values: true
    dtype: int64

rules:
  shared-prefix:
    doc: Keys and values that come before every sequence's own.
    when: prefixed
    example: prefix
    rules:
      prefix-route:
        require: takes_extras and reads != 'NSD'
        message: "a shared prefix is not supported {'in NSD' if reads == 'NSD' else without_extras}"
        hint: put the prefix in blocks of a paged cache, which the sequences can share
        says: [system prefix do not support rope, prefix must be empty]
        fails: {example: packed, with: {key_shared_prefix: "bf16[6,2,64]", value_shared_prefix: "bf16[6,2,64]"}}
      prefix-pair:
        after: [prefix-route]
        require: present(key_shared_prefix) and present(value_shared_prefix)
        message: key_shared_prefix and value_shared_prefix come together
        hint: pass both, or neither
        says: [key_shared_prefix and value_shared_prefix are required]
        fails: {value_shared_prefix: null}
      prefix-length:
        when: has_prefix_length
        require: actual_shared_prefix_len.numel == 1 and 0 <= actual_shared_prefix_len.values[0] <= Sp
        message: "actual_shared_prefix_len is {actual_shared_prefix_len.values}, but must be one value from 0 to {Sp}"
        suggest: {actual_shared_prefix_len: "[Sp]"}
        says: [should not be larger than S]
        fails: {actual_shared_prefix_len: [7]}
      prefix-is-not-paged:
        after: [prefix-route]
        require: not paged
        message: a shared prefix can't be combined with a paged cache
        hint: put the prefix in blocks of the cache, and name them in every row of block_table
        says: [when system prefix is used, shared prefix with page attention is not supported]
        fails: {example: paged-decode, with: {key_shared_prefix: "f16[1,6,64]", value_shared_prefix: "f16[1,6,64]"}}
      prefix-in-prefill:
        after: [prefix-route]
        when: route == 'prefill'
        rules:
          prefix-not-empty:
            when: legacy
            require: Sp > 0
            message: the shared prefix has no tokens, which prefill refuses
            hint: leave out key_shared_prefix and value_shared_prefix
            says: [key_shared_prefix and value_shared_prefix not support empty tensor]
            fails: {cann: 8.5, with: {key_shared_prefix: "f16[1,2,0,32]", value_shared_prefix: "f16[1,2,0,32]"}}
          prefix-excludes:
            require: not left_padded and TQ != int8 and (not listed or (general and S == 1))
            message: >-
              prefill can't combine a shared prefix with
              {'lists of keys and values' if listed else 'left padding' if left_padded else 'an int8 query'}
            hint: put the prefix at the start of each sequence's own keys and values
            says: [when system prefix is used]
            fails: {kv_padding_size: "i64[1]", actual_seq_lengths_kv: [20, 9]}
      prefix-is-not-padded:
        when: route == 'decode' and has_key_lengths and not listed and not paged
        require: not present(kv_padding_size)
        message: decoding can't combine a shared prefix with kv_padding_size
        fails: {query: "f16[2,4,1,32]", kv_padding_size: "i64[1]", actual_seq_lengths_kv: [20, 9]}
