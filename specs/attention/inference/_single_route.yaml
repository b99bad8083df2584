# What PromptFlashAttention and IncreFlashAttention share: FusedInferAttentionScore's parts, for each to narrow.

include:
  - _heads.yaml
  - _lengths.yaml
  - _masks.yaml
  - _paged_cache.yaml
  - _shared_prefix.yaml
  - _mla.yaml
  - _int8_query_and_output.yaml
  - _quantised_cache.yaml
  - _output.yaml

socs: [ascend910b, ascend910_93, ascend950, ascend310p]

caveats:
  later: "" # what later releases are known to lift, they lift for FusedInferAttentionScore; here it stays an error

drift:
  dtypes: The def file fills in its optional inputs loosely; their dtypes here are those that tiling accepts.
  socs: Releases after this one add ascend950.

inputs:
  key: {unpack: false}
  value: {unpack: false}

attrs:
  scale_value: {type: float, default: 1.0, doc: "Multiplies Q·Kᵀ. Models pass 1/√D, which is not the default."}

rules:
  head-sizes:
    rules:
      head-size-limit: {hint: check input_layout and num_heads}
      unequal-head-sizes:
        rules: {narrow-value-needs-packed-layout: null}
  lengths:
    rules:
      key-lengths:
        rules:
          key-length-range: {hint: "give each sequence's own length, not a running total"}

unchecked:
  - socs: [ascend950, ascend310p]
    message: this chip has rules of its own, which are not recorded
    waives: all
