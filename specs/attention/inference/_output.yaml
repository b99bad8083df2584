# The output and its precision. The including spec gives `route` and the dtype table, with TQ and TKV.
include: [_caveats.yaml, _paths.yaml]

let:
  on_route: >-
    'in MLA decoding' if route == 'mla'
    else 'in a packed layout' if route == 'packed'
    else 'with an int8 NZ cache' if route == 'nz'
    else 'in decoding' if route == 'decode'
    else 'in prefill'

attrs:
  inner_precise:
    doc: Bit 0 trades precision for speed; in prefill, bit 1 makes a wholly masked row give 0.
    type: int
    default: 1
  softmax_lse_flag: {type: bool, default: false, doc: Whether to give softmax_lse.}

outputs:
  attention_out:
    dtype:
      - {when: present(quant_scale2), is: int8}
      - {when: TQ != int8, is: TQ}
      - {when: present(query_rope), is: bfloat16}
      - is: float16
    shape:
      - {when: not known(query.rank), is: query.shape}
      - {when: not known(value.rank), is: value.shape}
      - {when: input_layout == 'BSH', is: ["query.shape[0]", S, N * (Dv if known(Dv) else D)]}
      - {when: input_layout == reads, is: ["...query.shape[:-1]", Dv]}
      - {when: input_layout == 'BNSD_BSND', is: ["query.shape[0]", S, N, Dv]}
      - {when: "input_layout in ['BSH_BNSD', 'BSND_BNSD']", is: ["query.shape[0]", N, S, Dv]}
      - {when: "input_layout in ['BSH_NBSD', 'BSND_NBSD', 'BNSD_NBSD']", is: [N, "query.shape[0]", S, Dv]}
      - {when: input_layout == 'NTD_TND', is: [T, N, Dv]}
      - {when: input_layout == 'TND_NTD', is: [N, T, Dv]}
    standard:
      - {when: present(quant_scale2), is: quant}
    rounded_to: TQ # the softmax weights are

rules:
  precision:
    doc: The values of inner_precise.
    rules:
      inner-precise-range:
        require: >-
          0 <= inner_precise <= 3 or (inner_precise == 4 and by_checkers)
          or (inner_precise > 4 and legacy and route in ['prefill', 'packed'])
        message: "inner_precise is {inner_precise}, but must be 0 to 3"
        suggest: {inner_precise: 1}
        says: [not support APPROXIMATE_COMPUTATION]
        fails: {inner_precise: -1}

unchecked:
  - when: inner_precise > 4 and legacy and route in ['prefill', 'packed']
    message: with inner_precise above 4, tiling logs an error and goes on with its low two bits
  - when: >-
      inner_precise == 2 and legacy and paged and quantised_cache and TKV == int8 and has_query_lengths
      and present(antiquant_offset) and antiquant_offset.dtype == float32
    message: inner_precise 2 with a paged cache, float32 joint scales and actual_seq_lengths takes a private path
    waives: all
