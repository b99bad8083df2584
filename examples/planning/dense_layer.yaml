# One rank's share of a dense decoder layer, as it decodes one token for each of 4 requests.
# TP ranks split the heads and the inner size. With more ranks than key/value heads, each rank holds a copy of one.
# TP and block_size come from --over. The other names come from the model's config.

- id: norm
  op: npu_add_rms_norm
  inputs:
    x1: dtype[4, hidden_size]
    x2: dtype[4, hidden_size]
    gamma: dtype[hidden_size]

- id: qkv
  op: torch.mm
  inputs:
    self: dtype[4, hidden_size]
    mat2: dtype[hidden_size, (num_attention_heads/TP + 2*max(num_key_value_heads/TP, 1)) * head_dim]

- id: rope
  op: npu_apply_rotary_pos_emb
  inputs:
    query: dtype[4, 1, num_attention_heads/TP, head_dim]
    key: dtype[4, 1, max(num_key_value_heads/TP, 1), head_dim]
    cos: dtype[4, 1, 1, head_dim]
    sin: dtype[4, 1, 1, head_dim]

- id: attention
  op: npu_fused_infer_attention_score
  inputs:
    query: dtype[4, num_attention_heads/TP, head_dim]
    key: dtype[4096, block_size, max(num_key_value_heads/TP, 1) * head_dim]
    value: dtype[4096, block_size, max(num_key_value_heads/TP, 1) * head_dim]
    block_table: int32[4, ceil_div(4096, block_size)]
    actual_seq_lengths: [1, 2, 3, 4]
    actual_seq_lengths_kv: [4096, 2000, 300, 17]
  attrs:
    input_layout: TND
    num_heads: num_attention_heads/TP
    num_key_value_heads: max(num_key_value_heads/TP, 1)
    block_size: block_size
    scale: head_dim ** -0.5

- id: attention-out
  op: torch.mm
  inputs:
    self: dtype[4, num_attention_heads/TP * head_dim]
    mat2: dtype[num_attention_heads/TP * head_dim, hidden_size]

- id: gate-up
  op: torch.mm
  inputs:
    self: dtype[4, hidden_size]
    mat2: dtype[hidden_size, 2 * (intermediate_size/TP)]

- id: swiglu
  op: npu_swiglu
  inputs:
    self: dtype[4, 2 * (intermediate_size/TP)]

- id: down
  op: torch.mm
  inputs:
    self: dtype[4, intermediate_size/TP]
    mat2: dtype[intermediate_size/TP, hidden_size]
