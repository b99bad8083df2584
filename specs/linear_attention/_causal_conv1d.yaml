# CausalConv1d, as CANN and vLLM Ascend both have it. Each says whether a call `decodes`, and if its x is `ragged`.
sizes: {T: tokens, rows: sequences, S: positions, D: channels, W: taps, lines: cache lines, state_len: tokens in a cache line}

let:
  # Tiling takes an optional tensor of one of these shapes for an absent one.
  blank: ((), (0,))
  has_starts: present(query_start_loc) and not surely(query_start_loc.shape in blank)
  has_indices: present(cache_indices) and not surely(cache_indices.shape in blank)
  has_modes: present(initial_state_mode) and not surely(initial_state_mode.shape in blank)
  speculates: present(num_accepted_tokens) and not surely(num_accepted_tokens.shape in blank)
  has_bias: present(bias) and not surely(bias.shape in blank)
  B: query_start_loc.numel - 1 if ragged else x.shape[0]
  tokens: prod(x.shape[:-1])
  most_drafts: state_len - W + 2

dtypes:
  - {TX: [float16, bfloat16]}

inputs:
  x:
    doc: Packed tokens, or sequences of one length. The channels come last.
    dtype: TX
    shape: {any: [[T, D], [rows, S, D]]}
    says: [x must be 2D, x dim num must be 2, x dtype only supports, x dtype must be FLOAT16 or BFLOAT16]
  weight:
    doc: The taps, oldest token first. This is PyTorch's weight transposed.
    dtype: TX
    shape: [W, D]
    says: [weight must be 2D, weight dim num must be 2, "weight.shape[1] must equal dim", weight dim ... must match x dim, weight dtype must]
  conv_states:
    doc: The cache of each sequence's latest tokens, written in place.
    dtype: TX
    shape: [lines, state_len, D]
    says: [convStates must be 3D, convStatesRef dim, "convStates.shape[2] must equal dim", convStates dtype must, conv_states dtype must]
  bias:
    dtype: [{when: has_bias, is: TX}]
    shape: [{when: has_bias, is: [D]}]
    optional: true
    says: [bias must be 1D, bias.size must equal dim, bias dtype must equal x dtype, biasOptional dtype must match]
  query_start_loc:
    doc: Where each sequence starts in x, and then where the last one ends.
    dtype: int32
    shape: [{when: has_starts, is: [_]}]
    optional: true
    contents: [{when: ragged, range: [0, tokens], ascending: true}]
    typical: [{when: has_starts, make: opcheck.reference.linear_attention.typical:start_positions}]
    says: [queryStartLoc must be 1D, queryStartLoc dtype must be, queryStartLocOptional dtype must be]
  cache_indices:
    doc: Each sequence's line of conv_states; without it, its own number.
    dtype: int32
    shape: [{when: has_indices, is: [B]}]
    optional: true
    says: [cacheIndices must be, cacheIndices first dim must equal batch, cacheIndices dtype must be, cacheIndicesOptional dtype must be]
  initial_state_mode:
    doc: In a prefill, whether each sequence goes on from its cache line (1) or from zeros (0, and the default).
    dtype: int32
    shape: [{when: has_modes, is: [B]}]
    optional: true
    typical: {range: [0, 1]}
    says: [initialStateMode must be 1D, initialStateMode.size must equal batch, initialStateMode dtype must be]
  num_accepted_tokens:
    doc: In speculative decoding (MTP), how many of the last step's tokens each sequence kept.
    dtype: int32
    shape: [{when: speculates, is: [B]}]
    optional: true
    contents: [{when: speculates, range: [0, most_drafts]}]
    typical: {range: [1, most_drafts]}
    says: [numAcceptedTokens must be 1D, numAcceptedTokens.size must equal batch, numAcceptedTokens dtype must be]

outputs:
  y: {dtype: TX, shape: x.shape, doc: The chip writes nothing for a sequence that it skips.}

rules:
  not-empty:
    require: not surely(x.numel == 0)
    message: "x is empty ({x.shape})"
    hint: skip the call when there are no tokens
    says: [invalid x shape for, "mode, shape must be", 3D x seqLen must be > 0]
    fails: {x: "bf16[0,64]"}
  channels-aligned:
    require: D % 16 == 0
    message: "{D} channels are not a multiple of 16"
    hint: pad the channels of x, weight, bias and the cache
    says: [-byte aligned, dim must satisfy dim]
    fails: {x: "bf16[12,72]", weight: "bf16[4,72]", conv_states: "bf16[4,3,72]"}
  two-to-four-taps:
    require: 2 <= W <= 4
    message: "weight has {W} taps, but the kernel takes 2, 3 or 4"
    hint: pass weight as [taps, channels]
    says: ["Only support width in [2,4]", "kernel width K must be in [2, 4]", "only supports [2, 3, 4]"]
    fails: {weight: "bf16[1,64]"}

  sequences:
    doc: In packed tokens, query_start_loc tells the sequences apart.
    rules:
      packed-needs-starts:
        when: x.rank == 2 and needs_starts
        require: has_starts
        message: x holds packed tokens, which need query_start_loc
        hint: pass query_start_loc, or x as [sequences, positions, channels]
        says: [queryStartLoc is required in 2D varlen mode, requires queryStartLocOptional, required in varlen mode]
        fails: {query_start_loc: null, cache_indices: null, initial_state_mode: null}
      some-sequence:
        when: ragged
        require: B != 0
        message: query_start_loc has one entry, so there is no sequence
        hint: pass each sequence's start, and then the last one's end
        says: [dim/batch must be positive]
        fails: {query_start_loc: "i32[1]", cache_indices: null, initial_state_mode: null}
      a-start-for-each-row:
        when: has_starts and not ragged
        require: query_start_loc.numel == B + 1
        message: "query_start_loc has {query_start_loc.numel} entries, but {B} sequences need {B + 1}"
        hint: leave out query_start_loc, as the sequences have one length
        says: [queryStartLoc.size must equal batch + 1, must equal batch+1]
        fails: {x: "bf16[3,4,64]", cache_indices: null, initial_state_mode: null}

  cache:
    doc: A cache line holds the tokens that the next call's first outputs need.
    rules:
      line-holds-history:
        after: [two-to-four-taps]
        require: state_len >= W - 1
        message: "a cache line holds {state_len} tokens, but {W} taps need {W - 1}"
        hint: pass the cache as [lines, tokens, channels]
        says: [must be >= width-1, must be >= K-1, state_len >= kernelWidth-1]
        fails: {conv_states: "bf16[4,2,64]"}
      enough-lines:
        after: [packed-needs-starts]
        require: lines >= least_lines
        message: "the cache has {lines} lines, but this call needs {least_lines}"
        hint: give the cache a line for each sequence
        says: [num_cache_lines ... must be > 0, num_cache_lines ... >= batch, numCacheLines ... must be >= batch]
        fails: {conv_states: "bf16[1,3,64]", cache_indices: null}
      modes-only-in-prefill:
        when: decodes
        require: not has_modes
        message: initial_state_mode is given, but a decode step always goes on from the cache
        says: [initialStateMode is only supported in, only supported in prefill mode]
        fails: {example: decode, with: {initial_state_mode: "i32[2]"}}

  speculative-decoding:
    doc: With num_accepted_tokens, a cache line keeps every draft token, and the next step starts after those accepted.
    when: speculates and decodes
    example: speculative
    rules:
      four-taps:
        after: [two-to-four-taps]
        require: W == 4
        message: "weight has {W} taps, but num_accepted_tokens needs 4"
        hint: put taps of zeros before the others
        says: [only supported for width=4, only supported when K=4, only supports kernelWidth=4]
        fails: {weight: "bf16[3,64]"}
      line-holds-drafts:
        when: x.rank == 3 and not ragged
        after: [line-holds-history, four-taps]
        require: S <= most_drafts
        message: "a cache line holds {state_len} tokens, but {S} new tokens and {W} taps need {W + S - 2}"
        hint: lengthen the cache lines by the number of draft tokens
        says: [spec decode requires stateLen]
        fails: {x: "bf16[2,4,64]"}
      line-holds-packed-drafts:
        severity: warning
        when: ragged
        after: [line-holds-history, four-taps, some-sequence]
        require: tokens <= B * most_drafts
        message: "{B} sequences have {tokens} tokens, but a cache line can keep only {most_drafts} of each for the next step"
        hint: lengthen the cache lines by the number of draft tokens
        fails: {x: "bf16[7,64]"}
