opcheck: 2
name: VllmKvQuantSparseFlashAttention
summary: vLLM Ascend's sparse MLA attention (DSA) over an int8 or float8 KV cache.
doc: Unlike CANN's KvQuantSparseFlashAttention, it can return the softmax's statistics, for context parallelism.
upstream: vllm-ascend of 2026-08, csrc/attention/kv_quant_sparse_flash_attention
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_quant_attention.yaml]

let: {needs_queries: true, needs_keys: true}

dtypes:
  - {T: [float16, bfloat16], TCache: int8}
  - {T: [float16, bfloat16], TCache: [float8_e4m3fn, hifloat8], socs: [ascend950]}

attrs:
  return_softmax_lse: {type: bool, default: false}

outputs:
  attention_out: {}
  softmax_max:
    doc: Each head's largest score. Empty without return_softmax_lse.
    dtype: float32
    shape: statistics_shape if return_softmax_lse else (0,)
    rounded_to: T # the dequantised keys are
  softmax_sum:
    doc: Each head's sum of exp(score - softmax_max). Empty without return_softmax_lse.
    dtype: float32
    shape: statistics_shape if return_softmax_lse else (0,)
    rounded_to: T # the dequantised keys are

rules:
  value-not-empty:
    after: [keys-not-empty]
    require: not surely(value.numel == 0)
    message: "value is empty ({value.shape})"
    hint: pass key as value
    says: [Tensor value is empty]
    fails: {value: "i8[2,24,1,0]"}
  documented-not-empty: null

apis:
  torch.ops._C_ascend.npu_kv_quant_sparse_flash_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparse_indices, float scale_value, *, int key_quant_mode=1,
      int value_quant_mode=1, Tensor? key_dequant_scale=None, Tensor? value_dequant_scale=None, Tensor? block_table=None,
      Tensor? actual_seq_lengths_query=None, Tensor? actual_seq_lengths_kv=None, int sparse_block_size=1,
      str layout_query='BSND', str layout_kv='BSND', int sparse_mode=3, int pre_tokens=9223372036854775807,
      int next_tokens=9223372036854775807, int attention_mode=2, int quant_scale_repo_mode=1, int tile_size=128,
      int rope_head_dim=64, bool return_softmax_lse=False)
      -> (Tensor attention_out, Tensor softmax_max, Tensor softmax_sum)
