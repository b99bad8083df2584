# ascend950. From 9.1 all its calls go to the general path's checkers, which treat this chip apart as below.
# In 9.0 it has nearly the same rules.

let:
  on_ascend950: [{socs: [ascend950], is: true}, {is: false}]
  unquantised: TKV == TQ and bits(TQ) != 8
  is_ascend950s_first: [{until: 9.0, is: true}, {is: false}]
  own_value_size: Dv != D and not (D == 192 and Dv == 128)

rules:
  ascend950-takes-v5:
    socs: [ascend950]
    since: 9.0
    require: level != 'aclnn' or api == 'aclnnFusedInferAttentionScoreV5'
    message: "{api} is no longer supported on this chip"
    hint: call aclnnFusedInferAttentionScoreV5
    says: [no longer supported on Ascend950]
    fails: {api: aclnnFusedInferAttentionScoreV4, with: {}}

  ascend950:
    doc: >-
      On ascend950, one query token is no special case, so sparse_mode counts; TND takes any head size;
      and value may have a head size of its own.
    socs: [ascend950]
    since: 9.0
    when: general
    rules:
      ascend950-layout:
        require: reads != 'NSD'
        message: this chip does not take the layout NSD
        hint: give query, key and value a first axis of 1, and pass BNSD
        fails: {query: "f16[4,8,32]", key: "f16[2,24,32]", value: "f16[2,24,32]", input_layout: NSD}
      ascend950-transposed-head-size:
        when: input_layout == 'BNSD_BSND' and unquantised
        require: D % (32 if int8_output and Dv == D else 16) == 0
        message: "the head size is {D}, but BNSD_BSND needs a multiple of {'32 with an int8 output' if int8_output else 16}"
        suggest: {input_layout: reads}
        says: [D of query must be a multiple of]
        fails: {query: "f16[2,4,8,24]", key: "f16[2,2,24,24]", value: "f16[2,2,24,24]", input_layout: BNSD_BSND}
      ascend950-own-value-size:
        when: own_value_size
        after: [kv-heads-are-the-keys, rope-head-size]
        example: ascend950-narrow-value
        rules:
          ascend950-head-sizes:
            require: D <= 128 and Dv <= 128
            message: "query has a head size of {D} and value of {Dv}, but sizes that differ are at most 128, or 192 with 128"
            hint: pad {'value' if Dv < D else 'query and key'} with zeros to a head size of {max(D, Dv)}
            says: [when D of query and key is not equal to D of value]
            fails: {value: "f16[2,2,24,144]"}
          ascend950-own-value-size-excludes:
            after: [ascend950-head-sizes]
            require: >-
              input_layout in ['BSH', 'BSND', 'BNSD', 'TND'] and sparse_mode not in [1, 4]
              and not (paged or left_padded or int8_output or (softmax_lse_flag and not is_ascend950s_first))
            message: >-
              head sizes of {D} and {Dv} can't be combined with
              {'a paged cache' if paged else 'left padding' if left_padded else 'an int8 output' if int8_output
              else 'sparse_mode 1 or 4' if sparse_mode in [1, 4]
              else 'softmax_lse' if softmax_lse_flag and not is_ascend950s_first else input_layout}
            hint: pad {'value' if Dv < D else 'query and key'} with zeros to a head size of {max(D, Dv)}
            fails: {softmax_lse_flag: true}
      ascend950-mask-rank:
        when: whole_mask
        require: atten_mask.rank != 2
        message: "with sparse_mode {sparse_mode}, this chip takes an atten_mask of rank 3 or 4, not 2"
        hint: reshape it to [1, query tokens, keys], or for one query token to [sequences, 1, keys]
        says: [Please use 3D or 4D mask]
        fails: {atten_mask: "bool[8,24]"}
      ascend950-mask-not-empty:
        when: present(atten_mask) and not empty_key and query.numel > 0
        after: [sparse-mode-needs-mask]
        require: masked
        message: "atten_mask is {atten_mask.shape}, which is empty"
        hint: leave it out
        fails: {atten_mask: "bool[1,8,0]"}
      ascend950-has-no-tree:
        require: sparse_mode != 9
        message: this chip does not take sparse_mode 9, a tree mask
        hint: pass the tree as a whole mask, with sparse_mode 0
        says: [currently does not support sparse9]
        fails: {example: tree, with: {}}
      ascend950-int8-output-layout:
        when: input_layout == 'TND_NTD'
        require: not int8_output
        message: an int8 output (quant_scale2) is not supported in TND_NTD
        suggest: {input_layout: reads}
        says: [must be empty in Decode MLA scenario]
        fails: {example: mla-packed, with: {quant_scale2: "f32[1]"}}
      ascend950-rounded-output:
        when: int8_output and unquantised and present(out_dtype) and bits(out_dtype) == 8
        require: out_dtype in rounded_out_dtypes
        message: "out_dtype is {out_dtype}, but in this call quant_scale2 rounds to one of {rounded_out_dtypes}"
        suggest: {out_dtype: int8}
        says: [is not currently supported, only support int8]
        fails: {quant_scale2: "f32[1]", out_dtype: float8_e5m2}
      ascend950-mla-odd-heads:
        since: 9.2
        when: route == 'mla' and N not in [1, 2, 4, 8, 16, 32, 64, 128]
        after: [mla-heads]
        require: not int8_output and not (sparse_mode == 0 and masked)
        message: >-
          MLA decoding with {N} heads, which is no power of two, takes no
          {'quant_scale2' if int8_output else 'atten_mask with sparse_mode 0'}
        hint: pad query and query_rope with heads of zeros
        says: [is not a power of 2]
        fails: {example: mla, with: {query: "bf16[2,1,6,512]", query_rope: "bf16[2,1,6,64]", num_heads: 6, quant_scale2: "f32[1]"}}
      ascend950-float-takes-no-scales:
        since: 9.1
        when: unquantised
        require: not (has_antiquant_inputs or has_matmul_scales or present(dequant_scale_query))
        message: "query and key are {TQ}, so this chip takes no scale or offset but quant_scale2 and quant_offset2"
        hint: leave the others out
        says: [In no quant scenario]
        fails: {antiquant_scale: "f16[2]"}
      ascend950-prefix-is-not-listed:
        since: 9.1
        when: prefixed
        after: [prefix-route, prefix-excludes]
        require: not listed
        message: this chip can't combine a shared prefix with lists of keys and values
        says: [prefix must be empty when tensorlist is enabled]
        fails: {example: lists, with: {query: "f16[2,4,1,32]", key_shared_prefix: "f16[1,2,6,32]", value_shared_prefix: "f16[1,2,6,32]"}}
      ascend950-sink:
        when: present(learnable_sink)
        example: sink
        rules:
          ascend950-sink-precision:
            since: 9.1
            require: inner_precise == 0
            message: "inner_precise is {inner_precise}, but on this chip learnable_sink needs 0"
            suggest: {inner_precise: 0}
            fails: {inner_precise: 1}
          ascend950-sink-head-size:
            require: D in [64, 128, 192] and Dv in [64, 128]
            message: "the head sizes are {D} and {Dv}, but learnable_sink needs 64, 128 or 192, with a value of 64 or 128"
            fails: {example: prefill, with: {learnable_sink: "f16[4]", inner_precise: 0}}
          ascend950-sink-excludes:
            require: not (biased or left_padded or prefixed or int8_output)
            message: >-
              learnable_sink can't be combined with
              {'pse_shift' if biased else 'left padding' if left_padded else 'a shared prefix' if prefixed else 'quant_scale2'}
            says: [must be empty when learnable sink is enabled]
            fails: {quant_scale2: "f32[1]", inner_precise: 0}
      ascend950-first-limits:
        doc: Limits that 9.1 lifted.
        until: 9.0
        rules:
          ascend950-first-precision:
            require: inner_precise != 4
            message: inner_precise is 4, but must be 0 to 3
            suggest: {inner_precise: 1}
            fails: {inner_precise: 4}
          ascend950-has-no-joint-mode:
            after: [ascend950-split-scales]
            require: antiquant_mode == 0
            message: "antiquant_mode is {antiquant_mode}, but must be 0"
            suggest: {antiquant_mode: 0}
            says: [antiquant_mode is not supported]
            fails: {antiquant_mode: 1}
          ascend950-lists-are-not-padded:
            when: listed
            require: not left_padded
            message: lists of keys and values can't be combined with left padding
            says: ["When tensorlist is used, left padding is not supported"]
            fails: {example: lists, with: {query_padding_size: "i64[1]", actual_seq_lengths: [6, 5]}}
          ascend950-some-sequence-has-keys:
            doc: Tiling divides by the longest sequence's blocks.
            when: paged and has_key_lengths and TKV == TQ and not empty_key and query.numel > 0
            require: any(length != 0 for length in key_lengths)
            message: in this release, tiling divides by zero if no sequence of a paged cache has a key
            hint: skip the call, whose output would be zeros, or use CANN 9.1
            fails: {example: paged-decode, with: {actual_seq_lengths_kv: [0, 0]}}
          ascend950-first-mla:
            when: route == 'mla'
            example: mla
            rules:
              ascend950-mla-few-query-tokens:
                after: [totals, packed-needs-lengths]
                require: longest_query <= 16
                message: "a sequence has {longest_query} query tokens, but MLA decoding takes 16"
                hint: split the query between calls
                says: [when enable ifa mla]
                fails: {query: "bf16[2,17,4,512]", query_rope: "bf16[2,17,4,64]"}
              ascend950-mla-has-no-query-lengths:
                require: packed or not has_query_lengths
                message: "in {input_layout}, MLA decoding takes no actual_seq_lengths"
                hint: leave it out, or use TND
                says: [Actual_seq_lengths cannot be configured in MLA]
                fails: {actual_seq_lengths: [1, 1]}
              ascend950-mla-lse-layout:
                doc: In this layout, tiling takes the heads for the tokens.
                when: softmax_lse_flag and input_layout == 'BNSD_NBSD'
                require: S == N
                message: in this release, BNSD_NBSD gives no softmax_lse
                suggest: {input_layout: reads}
                says: [does not match BNS1]
                fails: {query: "bf16[2,4,1,512]", query_rope: "bf16[2,4,1,64]", input_layout: BNSD_NBSD, softmax_lse_flag: true}

examples:
  ascend950-narrow-value:
    soc: ascend950
    like: prefill
    call: {value: "f16[2,2,24,16]"}
    gives: {attention_out: "f16[2,4,8,16]"}

unchecked:
  - socs: [ascend950]
    until: 8.5
    message: before CANN 9.0 this chip has other rules, which are not recorded
    waives:
      [choice, dtype, shape, contents, layouts, heads, head-sizes, lists, lengths, packed-layouts, left-padding, masks,
       pse, paged-cache, shared-prefix, rope, mla-decoding, query-scales, sinks, quantised-cache, int4-cache, nz-cache,
       int8-query, int8-output, precision, general-path, nz-cache-needs-table, key-rope-scale-is-reserved, ascend950,
       ascend950-quantised-cache, ascend950-int8-mla]
