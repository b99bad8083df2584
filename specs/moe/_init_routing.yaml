# What MoeInitRoutingV2 and V3 have in common.
probes: {K: [1, 2, 3, 4, 6, 8, 10, 16]}
sizes: {N: tokens, H: hidden features, K: experts for a token}

inputs:
  x:
    dtype: T
    shape: [N, H]
    says: [The dim number of x should be, The dim of x should be, The x should be]
  expert_idx:
    doc: Each token's experts.
    says:
      - The dim number of expertIdx should be
      - The dim number of expert_idx should be
      - The first dim of x and expertIdx should be equal
      - The first dim of x and expert_idx should be same
      - Input rows should be same
      - The expert_idx should be

attrs:
  active_num: {type: int, doc: "Without drop_pad_mode, keep only this many rows; 0 keeps all."}
  expert_capacity: {type: int, doc: "With drop_pad_mode, the rows that each expert has."}
  expert_num: {type: int}
  drop_pad_mode:
    type: int
    default: 0
    choices: [0, 1]
    doc: With 1, an expert's tokens beyond its capacity are dropped, and its spare rows are zero.
    says:
      - The dropPadMode should be
      - The drop_pad_mode should be
      - drop_pad_mode of ... has incorrect value
      - dropPadMode of ... has incorrect value

outputs:
  expanded_x:
    doc: A copy of each token for each of its experts, ordered by expert and then by token.
    shape:
      - {when: drop_pad_mode == 1, is: [expert_num, expert_capacity, H]}
      - is: [rows, H]
  expanded_row_idx: {dtype: int32, shape: [slots], invented: range(slots)}

rules:
  drop-and-pad:
    doc: Every expert gets the same number of rows.
    when: drop_pad_mode == 1
    example: drop-and-pad
    rules:
      capacity-positive:
        require: expert_capacity > 0
        message: "drop_pad_mode 1 needs an expert_capacity of at least 1, not {expert_capacity}"
        says:
          - The expertCapacity and expertNum should be greater
          - expertCapacity and expertNum should be greater than
          - expert_Capacity should be greater than
          - expert_Capacity of ... has incorrect value ... greater than
        fails: {expert_capacity: 0}
      capacity-within-tokens:
        require: expert_capacity <= N
        message: "expert_capacity is {expert_capacity}, but there are only {N} tokens"
        says:
          - The first dim of x cannot be less than expertCapacity
          - The expert_capacity should be between
          - expert_capacity of ... has incorrect value ... between
        fails: {expert_capacity: 7}
