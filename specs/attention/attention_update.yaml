opcheck: 2
name: AttentionUpdate
summary: Merges attention over parts of a KV cache by their log-sum-exp (LSE), for chunked prefill and context parallelism.
doc: >-
  Each part's output is weighted by the softmax of the parts' lse. A part whose lse is infinite, of either sign,
  saw no key and has no weight.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/attention_update
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {R: rows, D: features in a head}
drift:
  update_type: The def file requires it, but also gives this value.
  sp: The def file requires it, but no caller passes it; aclnn counts the parts.

let:
  most_parts: [{socs: [ascend910b, ascend910_93], since: 9.1, is: 128}, {is: 16}]

dtypes:
  - {T: [float32, float16, bfloat16]}

inputs:
  lse:
    doc: For each part, the log-sum-exp of its scores, with a row for each head of each token.
    list: true
    dtype: float32
    shape: [R]
    typical: {range: [2, 8]}
    says: [Dim num of lse should be, The shape of every tensor of lse must be same, All tensors in the lse must have the same dtype]
  go:
    doc: For each part, its attention output.
    list: true
    dtype: T
    shape: [R, D]
    says:
      - Dim num of localOut should be
      - The shape of every tensor of localOut must be same
      - must equal to size of localOut[0]
      - All tensors in input go must have the same dtype

attrs:
  update_type: {type: int, default: 0, choices: [0, 1], doc: "With 1, the merged lse is returned too.", says: [updateType should be 0 or 1]}
  sp: {type: int, default: null, doc: "The number of parts, which aclnn fills in."}

outputs:
  output: {dtype: T, shape: [R, D]}
  lse_m:
    doc: The log-sum-exp over all parts. The chip writes it only with update_type 1.
    dtype: float32
    shape: [R]
    when: update_type == 1 or level == 'kernel'

rules:
  head-size:
    require: D % 8 == 0 and 0 < D <= 512
    message: "a head has {D} features, but must have a multiple of 8, from 8 to 512"
    hint: pad each head with zeros, or split it over several calls
    says: ["Size of localOut[1] must be a multiple of 8", The H dim of input go should be in the range]
    fails: {go: ["f32[6,12]", "f32[6,12]"]}

  parts:
    doc: Each part has one tensor in lse and one in go.
    rules:
      an-lse-for-each-part:
        require: len(lse) == len(go)
        message: "lse has {len(lse)} tensors, but go has {len(go)}"
        hint: pass one of each for every part
        says: ["Size of lse: ... must equal to size of localOut:"]
        fails: {lse: ["f32[6]"]}
      part-limit:
        require: len(lse) <= most_parts
        message: "{len(lse)} parts are over the limit of {most_parts}"
        hint: merge them in groups with update_type 1, and then merge the groups
        says: [Size of lse must greater than zero and less than, "in the range of [1, 16]"]
        fails:
          soc: ascend950
          with:
            lse: [&l "f32[1]", *l, *l, *l, *l, *l, *l, *l, *l, *l, *l, *l, *l, *l, *l, *l, *l]
            go: [&o "f32[1,8]", *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o]
      sp-counts-parts:
        when: present(sp)
        after: [an-lse-for-each-part]
        require: sp == len(lse)
        message: "sp is {sp}, but there are {len(lse)} parts"
        suggest: {sp: len(lse)}
        says: [should be twice the attr sp]
        fails: {sp: 3}

  no-lse-out:
    when: update_type == 0
    require: not present(lseOut)
    message: lseOut is given, but update_type 0 takes none
    hint: pass a null lseOut, or set update_type to 1
    says: [lseOut should be null]
    fails: {example: aclnn, with: {lseOut: "f32[6]"}}

kernel:
  unwritten: {lse_m: update_type == 0}

apis:
  aclnnAttentionUpdate:
    signature: (Tensor[] lse, Tensor[] localOut, int updateType, Tensor! out, Tensor! lseOut)
    with: {go: localOut}
  npu_attention_update:
    signature: (Tensor[] lse, Tensor[] local_out, int update_type) -> (Tensor, Tensor)
    with: {go: local_out}

reference: {function: opcheck.reference.attention.update:attention_update, widen: false}

examples:
  two-parts:
    call: {lse: ["f32[6]", "f32[6]"], go: ["f32[6,16]", "f32[6,16]"], update_type: 1}
    gives: {output: "f32[6,16]", lse_m: "f32[6]"}
  aclnn:
    like: two-parts
    api: aclnnAttentionUpdate
    call: {update_type: 0}
    gives: {output: "f32[6,16]", lse_m: null}
  deepseek-v3:
    doc: Two tokens of DeepSeek-V3's 128 heads, from three chunks of context.
    call: {lse: ["f32[256]", "f32[256]", "f32[256]"], go: ["bf16[256,128]", "bf16[256,128]", "bf16[256,128]"]}
    gives: {output: "bf16[256,128]"}
