# What the operators that take a routing map have in common.
upstream: ops-transformer 7ca2195, moe/
socs: [ascend910b, ascend910_93, ascend950]
sizes: {T: tokens, H: hidden features, E: experts, M: permuted rows}

let:
  K: M // max(T, 1)  # a token's slots, in plain mode

drift:
  socs: The def files at c29bc10 lack ascend950, which those at 7ca2195 have.
  dtypes: Those at c29bc10 also lack float32 probs with bfloat16 tokens.

dtypes:
  - {X: bfloat16, P: [bfloat16, float32]}
  - {X: float16, P: float16}
  - {X: float32, P: float32}

inputs:
  routing_map:
    doc: Which experts each token goes to.
    dtype: [bool, int8]
    optional: true
    shape:
      - {when: present(probs), is: [T, E]}
    contents:
      - {when: present(probs), range: [0, 1]}
    typical:
      - {when: present(probs), range: [0, 1], per_row: "min(K, E)"}
      - {range: [0, 1]}
  probs: {dtype: P, shape: [T, E], optional: true, typical: {range: [0, 1]}}

attrs:
  drop_and_pad: {type: bool, default: false, doc: "Each expert has the same number of rows, instead of each token."}
