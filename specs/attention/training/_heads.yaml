# Query, key and value in training: layouts, heads, and the sequences of TND.

socs: [ascend910b, ascend910_93, ascend950]
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]

drift:
  dtypes: >-
    The def file fills in its optional inputs loosely, and lists 8-bit floats that tiling refuses; the dtypes here are
    those that aclnn and tiling accept.

sizes:
  B: sequences
  S: query tokens
  T: query tokens
  Skv: key tokens
  Tkv: key tokens
  Nkv: key/value heads
  D: channels a head
  Dv: channels a head
  Dr: rope channels a head

let:
  N: head_num
  score_size: max(abs(scale_value) * D ** 0.5, 0.01) # the spread of the scores of a standard normal query and key, for `gen`
  packed: input_layout == 'TND'
  on_950: [{socs: [ascend950], is: true}, {is: false}]
  by_varlen: "'VarLen' in api or 'Unpadding' in api"
  by_torch: "'npu_' in api"
  has_lengths: all(present(each) and each.numel > 0 and each.rank > 0 for each in [actual_seq_qlen, actual_seq_kvlen])
  # Zeros may fill up a list of running totals; they are empty sequences.
  query_lengths: "[max(step, 0) for step in diff(actual_seq_qlen.values)] if packed else [S]"
  key_lengths: "[max(step, 0) for step in diff(actual_seq_kvlen.values)] if packed else [Skv]"
  batch: actual_seq_qlen.numel if packed else B
  as_bsh: false # whether tiling judges this TND call as one in BSH
  most_rows: max(query_lengths) if packed else S
  most_keys: max(key_lengths) if packed else Skv
  # Each sequence's number, rows and keys; outside TND one stands for all.
  sequences: "[(i, pair[0], pair[1]) for i, pair in enumerate(zip(query_lengths, key_lengths))]"
  scores: N * (sum(rows * keys for i, rows, keys in sequences) if packed else B * S * Skv)
  # What torch_npu and some gradients count: a fall to 0 is then one more sequence, of all tokens by all keys.
  scores_with_falls: >-
    N * sum(rows * keys for rows, keys in zip(diff(actual_seq_qlen.values), diff(actual_seq_kvlen.values)))
    if packed else scores
  short_and_narrow: D < 96 and most_keys <= 1024 and sum(query_lengths) < 160 * 1024 # in TND, aclnn pads none of these
  roped: present(query_rope) or present(key_rope)

dtypes:
  - {TQ: [float16, bfloat16, float32]}

inputs:
  query:
    dtype: TQ
    shape:
      - {when: input_layout == 'BSH', is: [B, S, N * D]}
      - {when: input_layout == 'SBH', is: [S, B, N * D]}
      - {when: input_layout == 'BSND', is: [B, S, N, D]}
      - {when: input_layout == 'BNSD', is: [B, N, S, D]}
      - {when: packed, is: [T, N, D]}
    typical: {spread: [0.5 / score_size, 4 / score_size]}
    says: [but got query dim, but got n1, should be a multiple of headNum, not support input_layout, The data type of query,
           should be 3 or 4 dimensional]
  key:
    doc: Neighbouring query heads share each of its heads.
    dtype: TQ
    shape:
      - {when: input_layout == 'BSH', is: [B, Skv, Nkv * D]}
      - {when: input_layout == 'SBH', is: [Skv, B, Nkv * D]}
      - {when: input_layout == 'BSND', is: [B, Skv, Nkv, D]}
      - {when: input_layout == 'BNSD', is: [B, Nkv, Skv, D]}
      - {when: packed, is: [Tkv, Nkv, D]}
    typical: {spread: 1}
    says: [qD and kD should be same, query or key shape is invalid]
  value:
    doc: Laid out like key, with a head size Dv of its own.
    dtype: TQ
    shape:
      - {when: input_layout == 'BSH', is: [B, Skv, Nkv * Dv]}
      - {when: input_layout == 'SBH', is: [Skv, B, Nkv * Dv]}
      - {when: input_layout == 'BSND', is: [B, Skv, Nkv, Dv]}
      - {when: input_layout == 'BNSD', is: [B, Nkv, Skv, Dv]}
      - {when: packed, is: [Tkv, Nkv, Dv]}
    typical: {spread: 1}
    says: [different shape keyShape and valueShape]
  actual_seq_qlen:
    doc: In TND, the running totals of the sequences' query tokens.
    optional: true
    values: true
    dtype: &totals [{when: by_torch, is: [int64, int32]}, {is: int64}] # npu_fusion_attention_v3 casts its tensors
  actual_seq_kvlen: {doc: The same for their keys., optional: true, values: true, dtype: *totals}
  d_scale_q: {doc: "For hifloat8, a factor for every 128 tokens of a head.", optional: true, dtype: float32}
  d_scale_k: {doc: The same for every 256 keys., optional: true, dtype: float32}
  d_scale_v: {doc: The same for every 512 values., optional: true, dtype: float32}
  query_rope:
    doc: More channels for the dot product, passed apart. The operator rotates nothing.
    optional: true
    dtype: TQ
    shape:
      - {when: packed, is: [T, N, Dr]}
      - {when: input_layout == 'BSH', socs: [ascend950], is: [B, S, N * Dr]}
      - {when: input_layout == 'SBH', socs: [ascend950], is: [S, B, N * Dr]}
      - {when: input_layout == 'BSND', socs: [ascend950], is: [B, S, N, Dr]}
      - {when: input_layout == 'BNSD', socs: [ascend950], is: [B, N, S, Dr]}
    typical: {spread: [0.5 / score_size, 4 / score_size]}
  key_rope:
    optional: true
    dtype: TQ
    shape:
      - {when: packed, is: [Tkv, Nkv, Dr]}
      - {when: input_layout == 'BSH', socs: [ascend950], is: [B, Skv, Nkv * Dr]}
      - {when: input_layout == 'SBH', socs: [ascend950], is: [Skv, B, Nkv * Dr]}
      - {when: input_layout == 'BSND', socs: [ascend950], is: [B, Skv, Nkv, Dr]}
      - {when: input_layout == 'BNSD', socs: [ascend950], is: [B, Nkv, Skv, Dr]}
    typical: {spread: 1}
  sink:
    doc: One more logit for each head's softmax, whose value is zero. It counts in softmax_max and softmax_sum.
    optional: true
    dtype: float32
    shape: [N]
    typical: {range: [2, 8]}
    says: [invalid sink dtype, invalid sink shape, Input sink shapeSize is invalid, shape of input sink must be, shape of sinkIn must be]

attrs:
  scale_value: {type: float, default: 1.0, doc: "Multiplies Q·Kᵀ. Models pass 1/√D, which is not the default."}
  head_num: {type: int, doc: The query's heads.}
  input_layout:
    doc: The order of the axes. H is N·D, and T is all sequences end to end.
    type: string
    choices: [BSH, SBH, BSND, BNSD, TND]
    says: [The inputLayout should be, The input_layout should be, Get unsupported layout]
  inner_precise: {type: int, default: 0, doc: 2 makes a wholly masked row give 0. Other values change nothing.}
  out_dtype: {type: int, default: 0, doc: "Meant for 8-bit inputs, on ascend950."}

rules:
  shapes-fit-some-layout:
    doc: What can be said where the layout is not recorded, as in a profile.
    when: not surely(packed or not packed)
    require: query.rank == key.rank in [3, 4] and key.shape[:-1] == value.shape[:-1]
    message: "no layout has a query of {query.shape}, a key of {key.shape} and a value of {value.shape}"
    hint: give all three rank 3 or 4, and key and value the same tokens and heads
    fails: {input_layout: "?", value: "f16[2,2,23,32]"}

  heads:
    doc: The numbers of heads, and their sizes.
    rules:
      heads-positive:
        require: head_num >= 1
        message: "head_num is {head_num}, but must be at least 1"
        says: [head_num must > 0, Head num is zero, Invalid HeadNum]
        fails: {head_num: 0}
      heads-share-equally:
        when: Nkv > 0 and (input_layout in ['BSH', 'SBH'] or N in query.shape[1:-1]) # else head_num is at fault
        require: N % Nkv == 0
        message: "{N} query heads can't share {Nkv} key/value heads equally"
        hint: give key and value a number of heads that divides {N}
        says: [should be a multiple of n2Size, gSize is zero]
        fails: {key: "f16[2,3,24,32]", value: "f16[2,3,24,32]"}
      head-size-limit:
        require: D <= 768
        message: "the head size is {D}, which is more than 768"
        hint: check input_layout and head_num
        says: [Head dim must <=, dSize is not in range]
        fails: {query: "f16[2,4,8,784]", key: "f16[2,2,24,784]"}
      value-head-size:
        require: Dv <= D
        message: "value has a head size of {Dv}, which is more than the {D} of query and key"
        hint: pad query and key with zeros to a head size of {Dv}, and keep scale_value as it is
        says: [only support kD >= vD, key or value shape is invalid, headDim of value should be smaller]
        fails: {query: "f16[2,4,8,16]", key: "f16[2,2,24,16]"}
      documented-limits:
        caveat: docs
        rules:
          usual-head-size:
            after: [head-size-limit]
            require: D <= 512
            message: "the head size is {D}, which is more than 512"
            fails: {query: "f16[2,4,8,640]", key: "f16[2,2,24,640]"}
          head-limit:
            require: N <= 256
            message: "{N} query heads are more than 256"
            hint: split the heads between calls
            fails: {query: "f16[2,258,8,32]", head_num: 258}
          length-limit:
            require: max(T, Tkv) <= 2 ** 20 if packed else max(S, Skv) <= 2 ** 20
            message: "{max(T, Tkv) if packed else max(S, Skv)} tokens are more than 1048576"
            fails: {key: "f16[2,2,1048577,32]", value: "f16[2,2,1048577,32]"}

  lengths-need-packed-layout:
    require: packed or not (has_lengths or by_varlen)
    message: "sequences of different lengths need the layout TND, not {input_layout}"
    hint: lay the sequences end to end; or leave out the lengths, and hide the padding with atten_mask
    says: [is not TND, expected TND, The value of input_layout must be TND]
    fails: {actual_seq_qlen: [8, 16], actual_seq_kvlen: [24, 48]}

  packed-layout:
    doc: TND lays the sequences end to end, and running totals say where each ends.
    when: packed
    example: packed
    rules:
      packed-needs-lengths:
        require: has_lengths
        message: TND needs actual_seq_qlen and actual_seq_kvlen to tell the sequences apart
        hint: give running totals, such as [3, 8] for lengths of 3 and 5
        says: [invalid alignedS1, actualSeqQlenTensor or actualSeqKvlenTensor is nullptr, must be the same and cannot be empty]
        fails: {actual_seq_qlen: null}
      totals:
        when: has_lengths
        rules:
          packed-length-counts:
            require: actual_seq_qlen.numel == actual_seq_kvlen.numel
            message: "actual_seq_qlen has {actual_seq_qlen.numel} values, but actual_seq_kvlen has {actual_seq_kvlen.numel}"
            hint: give each list one value for each sequence
            says: [q is not equal kv, q must be equal to kv, shapeSize is not equal, must be the same and cannot be empty]
            fails: {actual_seq_kvlen: [9, 15, 20]}
          sequence-limit:
            socs: [ascend910b, ascend910_93]
            require: actual_seq_qlen.numel <= 20000
            message: "{actual_seq_qlen.numel} sequences are more than the 20000 that tiling has room for"
            hint: split the batch
            says: [actualSeqKvLen size must <=]
            fails: {actual_seq_qlen: "i64[20001]", actual_seq_kvlen: "i64[20001]"}
          totals-ascend:
            for: name, totals in [('actual_seq_qlen', actual_seq_qlen.values), ('actual_seq_kvlen', actual_seq_kvlen.values)]
            require: >-
              sum(max(step, 0) for step in diff(totals)) == max(totals)
              and all(step >= 0 or total == 0 for step, total in zip(diff(totals), totals))
            message: "{name} holds running totals, but {totals} falls"
            hint: pass the cumulative sum of the lengths
            fails: {actual_seq_qlen: [7, 5]}
          totals-end:
            after: [totals-ascend]
            rules:
              query-totals-end:
                doc: Totals that stop short, but add up to the tokens, are plain lengths.
                require: sum(query_lengths) == T or 0 < sum(query_lengths) < T != sum(actual_seq_qlen.values)
                message: "query has {T} tokens, but the running totals in actual_seq_qlen end at {sum(query_lengths)}"
                hint: pass the cumulative sum of the lengths, which ends at {T}
                says: &too_few_tokens
                  - need larger than respectively sum of seqLen
                  - must be greater than or equal to the sum of actual_seq_qlen
                  - T axis of query and keyIn cannot be less than
                fails: {actual_seq_qlen: [5, 7]}
              key-totals-end:
                require: sum(key_lengths) == Tkv or 0 < sum(key_lengths) < Tkv != sum(actual_seq_kvlen.values)
                message: "key has {Tkv} tokens, but the running totals in actual_seq_kvlen end at {sum(key_lengths)}"
                hint: pass the cumulative sum of the lengths, which ends at {Tkv}
                says: *too_few_tokens
                fails: {actual_seq_kvlen: [9, 21]}
              short-totals-end-in-zero:
                socs: [ascend910b, ascend910_93]
                since: 9.0
                when: sum(query_lengths) < T and sum(key_lengths) < Tkv
                after: [query-totals-end, key-totals-end]
                require: actual_seq_qlen.values[-1] == 0 and actual_seq_kvlen.values[-1] == 0
                message: >-
                  the sequences take {sum(query_lengths)} of {T} query tokens and {sum(key_lengths)} of {Tkv} keys, and
                  totals that stop short of both must end in 0
                hint: cut the padding off, give it a last sequence of its own, or add a 0 to the end of both lists
                says: [should be 0 in EOD scenario, actualSeqKvLenOptional end must be 0]
                fails: {actual_seq_qlen: [5, 11], actual_seq_kvlen: [9, 19]}
              tokens-left-over:
                after: [query-totals-end, key-totals-end, short-totals-end-in-zero]
                require: sum(query_lengths) == T and sum(key_lengths) == Tkv
                severity: warning
                message: >-
                  the sequences take {sum(query_lengths)} of {T} query tokens and {sum(key_lengths)} of {Tkv} keys;
                  the results for the rest are not defined
                hint: cut the padding off, or give it a last sequence of its own
                fails: {actual_seq_qlen: [5, 11]}

  rope:
    doc: query_rope and key_rope, as multi-head latent attention has them.
    when: roped
    example: rope
    rules:
      rope-pair:
        require: present(query_rope) and present(key_rope)
        message: query_rope and key_rope come together
        hint: pass both, or neither
        says: [must be either both defined or both undefined, must be present or absent at the same time]
        fails: {key_rope: null}
      rope-needs-packed-layout:
        socs: [ascend910b, ascend910_93]
        require: packed
        message: "query_rope and key_rope need the layout TND, not {input_layout}"
        hint: join the rope's channels to those of query and key
        says: [only support query_rope and key_rope as input for layout TND, only supported when input_layout is TND, for non-TND layout]
        fails: {example: plain, with: {query_rope: "f16[2,4,8,16]", key_rope: "f16[2,2,24,16]"}}
      rope-sizes-on-950:
        socs: [ascend950]
        require: D == 128 and Dr == 64
        message: "with rope inputs, this chip takes heads of 128 and 64 more channels, not {D} and {Dr}"
        hint: join the rope's channels to those of query and key
        says: [the DSizeRope should be 64, must be equal to 64]
        fails: {query_rope: "bf16[12,4,32]", key_rope: "bf16[20,2,32]"}
      rope-limits:
        doc: What aclnn asks. On ascend950, only its functions for TND alone do.
        when: by_varlen or not on_950
        after: [rope-needs-packed-layout, rope-sizes-on-950]
        rules:
          rope-head-size:
            require: Dr <= D
            message: "the rope has {Dr} channels a head, which is more than the {D} of query"
            says: [is larger than the head-dim of query, must not be greater than the value of D dim of input query, rope head-dim > query head-dim]
            fails: {query_rope: "bf16[12,4,192]", key_rope: "bf16[20,2,192]"}
          rope-excludes:
            require: TQ == bfloat16 and masked and sparse_mode != 6 and not biased and not dropped and keep_prob == 1
            message: query_rope and key_rope need bfloat16 and atten_mask, and exclude pse, dropout and sparse_mode 6
            hint: join the rope's channels to those of query and key
            says: [only support query_rope and key_rope when, when sparseMode is 6, when queryRope and keyRope are provided, query_rope and key_rope with]
            fails: {atten_mask: null, sparse_mode: 0}

  sink-on-950:
    socs: [ascend950]
    until: 9.0
    require: not present(sink)
    message: in this release, this chip takes sink but never reads it
    hint: use CANN 9.1 or later
    fails: {sink: "f32[4]"}

unchecked:
  - socs: [ascend950]
    until: 8.5
    message: this release predates the chip, and holds only a draft of its rules
    waives: all
  - when: surely(query.numel == 0 or key.numel == 0)
    message: an empty query or key takes a path that skips most checks
    waives: [shape, shapes-fit-some-layout, head-size-limit, value-head-size, packed-layout, rope, masks, pse, dropout]
