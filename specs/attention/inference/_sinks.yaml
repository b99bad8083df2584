# Attention sinks, as gpt-oss has them.

inputs:
  learnable_sink:
    doc: One more logit for each head's softmax, with a value of zero. It is not multiplied by scale.
    optional: true
    dtype: [{socs: [ascend950], is: TQ}, {when: split_fuse, is: TQ}, {is: bfloat16}]
    shape: [N]
    typical: {range: [2, 8]}
    says: [sinkN shape, Input dtype of Q and learnable sink must be consistent, sink dtype must be bf16, sink shape(]

rules:
  sinks:
    doc: Attention sinks. They are bfloat16, but on the split-fuse path and on ascend950 have the query's dtype.
    when: present(learnable_sink)
    example: sink
    rules:
      sink-needs-packed-layout:
        when: legacy
        require: route == 'packed'
        severity: warning
        message: >-
          {'with a quantised key' if not is_float(TKV) else 'in NSD' if reads == 'NSD'
          else 'with pse, left padding, a shared prefix or an int8 output' if D in [64, 128] else 'at this head size'},
          the call goes to a kernel that ignores learnable_sink
        fails: {example: joint-prefill, with: {learnable_sink: "bf16[4]"}}
      packed-sink-head-size:
        until: 8.5
        when: legacy and route == 'packed'
        after: [packed-head-sizes, packed-usual-head-size]
        require: D in [64, 128]
        message: "the head size is {D}, but learnable_sink needs 64 or 128"
        says: [supported learnable_sink]
        fails: {example: packed-wide, with: {learnable_sink: "bf16[2]"}}
      sink-needs-precision:
        since: 9.0
        when: split_fuse
        require: inner_precise not in [1, 2, 3]
        message: "inner_precise is {inner_precise}, but in TND learnable_sink needs 0"
        suggest: {inner_precise: 0}
        says: ["When learnable sink is enabled, innerPrecise shall not be"]
        fails: {example: split-fuse, with: {query: "f16[12,2,80]", num_heads: 2, inner_precise: 1, learnable_sink: "f16[2]"}}
      mla-has-no-sink:
        until: 8.5
        when: general
        require: route != 'mla'
        message: learnable_sink is not supported in MLA decoding
        fails: {example: mla, with: {learnable_sink: "bf16[4]"}}
      sink-head-size:
        when: general
        after: [mla-has-no-sink]
        require: Dv in [64, 128]
        caveat: docs
        message: "value has a head size of {Dv}, but learnable_sink needs 64 or 128"
        fails: {example: prefill, with: {learnable_sink: "bf16[4]"}}
      sink-excludes:
        when: general
        require: not (biased or left_padded or prefixed or int8_output)
        caveat: docs
        message: >-
          learnable_sink should not be combined with
          {'pse_shift' if biased else 'left padding' if left_padded else 'a shared prefix' if prefixed else 'quant_scale2'}
        fails: {example: float-nz, with: {learnable_sink: "bf16[4]", quant_scale2: "f32[1]"}}
