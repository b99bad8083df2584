# The split-fuse path: a float call in TND, with a head size of up to 256, as serving frameworks make it.

let:
  fits_split_fuse: >-
    input_layout == 'TND' and not roped and suits_split_fuse and Dv == D <= 256
    and (not paged or (page % 16 == 0 and page <= 512))
  suits_split_fuse:
    - until: 8.5
      is: >-
        sparse_mode in [0, 3] and not present(learnable_sink) and key.rank == 3
        and (inner_precise == 0 if grouped else inner_precise == 1 and TQ == float16 and not masked and not paged)
    - {until: 9.0, is: has_split_fuse_mode and key.rank == 3}
    - is: has_split_fuse_mode and not int8_output and (key.rank == 3 or (key.rank == 5 and D not in [64, 128]))
  has_split_fuse_mode: >-
    sparse_mode in [0, 3, 4] and not (present(learnable_sink) and learnable_sink.dtype == bfloat16 and D == 64)
    and (inner_precise == 0 if grouped else not (TQ == bfloat16 and inner_precise == 1 or sparse_mode == 0 and masked))
  packs_pse: [{until: 8.5, is: false}, {is: split_fuse}]
  # Whether query and key may have tokens past their last totals.
  takes_spare_tokens: [{until: 9.1, is: false}, {is: split_fuse}]

rules:
  split-fuse-path:
    doc: >-
      A float call in TND, without rope, with one head size of up to 256, and unpaged or in blocks of up to 512. Grouped
      heads come here only with inner_precise 0, which is torch_npu's default but not the operator's.
    when: packed and split_fuse
    example: split-fuse
    rules:
      split-fuse-head-size-aligned:
        require: D % 16 == 0
        caveat: docs
        message: "the head size is {D}, but in TND it should be a multiple of 16"
        hint: pad the head size of query, key and value with zeros, and keep scale as it is
        fails: {query: "f16[12,4,72]", key: "f16[20,2,72]", value: "f16[20,2,72]"}
      split-fuse-kv-heads-stated:
        since: 9.0
        after: [packed-kv-heads-stated]
        require: num_key_value_heads != 0
        severity: warning
        message: with num_key_value_heads 0, tiling divides by zero, which can kill the process on an x86 host
        suggest: {num_key_value_heads: Nkv}
        fails: {query: "f16[12,2,80]", num_heads: 2, num_key_value_heads: 0}
      split-fuse-fast-mode:
        doc: Tiling accepts this, but no kernel is declared for it, so the launch fails.
        since: 9.0
        when: inner_precise == 1
        after: [sink-needs-precision]
        require: not (masked or paged or biased)
        message: >-
          in TND, float16 heads that are not grouped take inner_precise 1 only without
          {'a mask' if masked else 'a paged cache' if paged else 'pse_shift'}
        suggest: {inner_precise: 0}
        fails: {query: "f16[12,2,80]", num_heads: 2, inner_precise: 1}
      split-fuse-pse:
        since: 9.0
        when: biased
        example: packed-alibi
        rules:
          packed-pse-is-unmasked:
            doc: Tiling lets the two through, and the kernel then applies pse_shift alone.
            require: sparse_mode == 0
            message: "in TND, pse_shift takes the place of the mask, so sparse_mode {sparse_mode} would hide nothing"
            hint: set sparse_mode to 0, leave out atten_mask, and give pse_shift a large negative value where a key is hidden
            fails: {sparse_mode: 3, atten_mask: "i8[2048,2048]"}
          packed-pse-for-each-sequence:
            require: pse_shift.shape[0] == batch
            severity: warning
            message: "tiling takes one pse_shift for {batch} sequences, but the kernel steps along its first axis for each"
            hint: repeat pse_shift for each sequence
            fails: {pse_shift: "f16[1,4,7,11]"}
          packed-pse-has-no-sink:
            doc: Tiling accepts this, but no kernel is declared for it, so the launch fails.
            require: not present(learnable_sink)
            message: in TND, pse_shift can't be combined with learnable_sink
            fails: {learnable_sink: "f16[4]"}
