# What training adds to the scores, and drops from the weights.

let:
  biased: present(pse_shift) and pse_shift.rank > 0
  sloped: pse_type in [2, 3]
  # ALiBi's last 1024 rows stand for all.
  compressed_pse: biased and not sloped and pse_shift.rank == 4 and pse_shift.shape[2] == 1024 and (packed or S > 1024)
  causal: >-
    masked and (sparse_mode == 2 or (sparse_mode == 3 and (packed or S == Skv))
    or ((sparse_mode == 0 or (sparse_mode == 4 and band_may_be_causal)) and pre_tockens >= most_rows and next_tockens == 0))
  band_may_be_causal: packed
  # What tiling counts, to size a mask or a flat pse.
  counted_scores: scores
  counted_keys: sum(key_lengths)
  dropped: present(drop_mask) and drop_mask.rank > 0

inputs:
  pse_shift:
    doc: >-
      A bias for position: for every score, or for every key. In TND it is flat, a sequence after another. With
      pse_type 2 or 3, it holds each head's ALiBi slope.
    optional: true
    dtype: [{when: biased, is: float32 if sloped else TQ}]
    shape:
      - {when: biased and sloped, any: [[N], [batch, N]]}
      - {when: biased and packed, any: [[counted_scores], [N * counted_keys], [1 | batch, N, 1024, most_keys]]}
      - {when: biased and S > 1024, is: [1 | B, N, S | 1 | 1024, Skv]}
      - {when: biased, is: [1 | B, N, S | 1, Skv]}
    typical: {spread: 1}
    says: [unsupported pse shape, pse dim should be 4, pse batchsize should be, The shape of pse, invalid pse, of pse is not, The shape of real_shift must be]
  drop_mask:
    doc: A bit for each weight, the lowest bit first; 1 keeps it. torch_npu draws it by itself, and so does ascend950.
    optional: true
    dtype: [{when: dropped, is: uint8}]
    typical: {make: "opcheck.reference.attention.typical:drop_mask"}
    says: [invalid dropMask dtype]
  q_start_idx: {doc: "With pse_type 2 or 3, the position of the first query token.", optional: true, values: true, dtype: int64}
  kv_start_idx: {doc: The same for the first key., optional: true, values: true, dtype: int64}

attrs:
  keep_prob: {type: float, default: 1.0, doc: The share of the weights that dropout keeps.}
  pse_type:
    doc: 0 adds pse after scale_value, and 1 before it; 2 adds -slope · distance, and 3 -slope · √distance.
    type: int
    default: 1
    choices: [0, 1, 2, 3]
    says: [pseType value is out of range]
  seed: {type: int, default: 0, doc: "With offset, what the mask is drawn from where there is no drop_mask."}
  offset: {type: int, default: 0}

rules:
  pse:
    doc: A bias for position, such as ALiBi's.
    when: biased or pse_type != 1
    after: [packed-layout]
    rules:
      pse-type-needs-pse:
        when: sloped or not on_950
        require: biased
        message: "pse_type is {pse_type}, but must be 1 without pse_shift"
        suggest: {pse_type: 1}
        says: [but pseType is not default, pseShape cannot be null]
        fails: {pse_type: 2}
      slopes-need-square-scores:
        socs: [ascend910b, ascend910_93]
        when: biased and sloped and not packed
        require: S == Skv
        message: "pse_type {pse_type} needs as many query tokens as keys, not {S} and {Skv}"
        hint: pass the bias itself, with pse_type 0
        says: [INNER Pse alibi is supported only when]
        fails: {pse_shift: "f32[4]", pse_type: 2}
      slopes-in-split-sequences:
        when: biased and sloped and masked and packed and sparse_mode in [7, 8]
        for: i, rows, keys in sequences
        require: >-
          sparse_mode == 8 and keys - rows == (0 if i > 0 else
          (q_start_idx.values[0] if present(q_start_idx) and q_start_idx.numel else 0)
          - (kv_start_idx.values[0] if present(kv_start_idx) and kv_start_idx.numel else 0))
        message: >-
          {'sparse_mode 7 takes no slopes' if sparse_mode == 7 else
          'with slopes, sparse_mode 8 needs the queries and keys of each sequence to end at one position'};
          sequence {i} has {rows} query tokens and {keys} keys
        says: [INNER Pse, inner pse and sparse mode is 8, cannot be RIGHT_DOWN_CAUSAL_BAND]
        fails: {example: packed, with: {pse_shift: "f32[4]", pse_type: 2, sparse_mode: 8}}
      compressed-pse-is-causal:
        when: compressed_pse
        require: causal and query_lengths == key_lengths
        message: >-
          pse_shift has 1024 rows that stand for all, which needs a causal mask and as many query tokens as keys{
          '; outside TND, sparse_mode 4 never counts as causal' if sparse_mode == 4 and not band_may_be_causal else ''}
        hint: pass a row for each query token
        says: [Pse alibi only support, when pse alibi is used, the scenario is pse alibi]
        fails: {example: packed, with: {pse_shift: "bf16[1,4,1024,11]"}}

  dropout:
    doc: Dropout of the softmax's weights.
    when: dropped or keep_prob != 1
    example: dropout
    rules:
      keep-prob-range:
        require: 0 < keep_prob <= 1
        message: "keep_prob is {keep_prob}, but must be above 0 and at most 1"
        hint: pass 1 - the dropout probability
        says: [keepProb value must be in range, keepProb is illegal, The keep_prob value must be in range]
        fails: {keep_prob: 0}
      dropout-needs-mask:
        socs: [ascend910b, ascend910_93]
        when: 0 < keep_prob < 1 and not by_torch
        require: dropped
        severity: warning
        message: "keep_prob is {keep_prob}, but there is no drop_mask to say which weights are dropped"
        hint: pass the mask, or a keep_prob of 1
        fails: {drop_mask: null}
      drop-mask-needs-dropout:
        socs: [ascend950]
        when: dropped
        require: keep_prob != 1
        message: this chip refuses a drop_mask where keep_prob is 1
        hint: leave the mask out, or pass the keep_prob that it was drawn with
        says: [must be nullptr when keepProb is 1, keepProb must be less than 1]
        fails: {keep_prob: 1}
      drop-mask-size:
        when: dropped
        after: [packed-layout]
        require: drop_mask.numel >= ceil_div(counted_scores, 8)
        message: >-
          drop_mask has {drop_mask.numel} bytes, but {counted_scores} weights need {ceil_div(counted_scores, 8)}{
          '' if counted_scores == scores else ', as this release counts the fall of the totals to 0 as a sequence'}
        says: [dropMask shapeSize is invalid, dropMask shapeSize should not be less, shape size of drop_mask must not be less]
        fails: {drop_mask: "u8[191]"}
