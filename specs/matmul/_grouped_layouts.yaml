# GroupedMatmul's rules about its lists, its groups and how its tensors are stored.
let:
  needs_group_type: false
  groups_on_device: false  # whether the function takes group_list as a tensor
  # Where leaving it out is itself the fault, the other rules go by the type that was likely meant.
  cut_axis: >-
    group_type if present(group_type)
    else 0 if needs_group_type and (weight.rank == 3 or split_item >= 2 or len(x) != len(weight)) else -1
  most_tensors: [{socs: [ascend950], is: 1024 if plain_floats else 128}, {is: 128}]
  takes_pairs:  # whether group_list may name its groups
    - {until: 9.0, is: "a8w8 and soc in ('ascend910b', 'ascend910_93')"}
    - {socs: [ascend950], is: not plain_floats}
    - {is: soc != 'ascend310p'}

rules:
  stacked-weight:
    doc: One weight of shape [E, K, N] holds every group's.
    when: stacked
    rules:
      stacked-cuts-rows:
        require: cut_axis == 0
        message: "group_type is {cut_axis}, but a weight of shape [E, K, N] needs 0"
        suggest: {group_type: 0}
        says: [groupType can not be, but only support 2 when weight separated, Requires manual passing group_type]
        fails: {group_type: -1}
      stacked-one-result:
        require: split_item >= 2
        message: "split_item is {split_item}, but a weight of shape [E, K, N] needs 2 or 3"
        suggest: {split_item: 3}
        says: [splitItem should be 2/3]
        fails: {split_item: 0}
      stacked-one-x:
        require: len(x) == 1
        message: "x has {len(x)} tensors, but a weight of shape [E, K, N] takes one"
        hint: concatenate them along the rows
        says: [current case with x]
        fails: {x: ["f16[12,32]", "f16[12,32]"]}

  weight-list:
    doc: Each group has its own weight, in a list.
    when: not stacked and not cuts_k
    example: pairs
    rules:
      list-lengths:
        when: paired
        require: len(x) == len(weight)
        message: "x has {len(x)} tensors, but weight has {len(weight)}"
        hint: give one weight for each x
        says: [When x and weight are separated]
        fails: {x: ["f16[2,3,8]"]}
      list-limit:
        require: len(weight) <= most_tensors
        message: "weight has {len(weight)} tensors, but a list may have at most {most_tensors}"
        hint: stack the weights as [E, K, N], which allows 1024
        says: [Length of tensorList should not exceed]
        fails:
          example: weight-list
          with:
            group_list: i64[129]
            weight: [&w "f32[8,6]",
              *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w,
              *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w,
              *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w,
              *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w,
              *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w, *w]
      list-results:
        when: cut_axis == -1 or len(x) > 1
        require: (split_item < 2) == (cut_axis == -1)
        message: "split_item is {split_item} and group_type is {cut_axis}; separate results go with -1, and a single one with 0"
        says: [groupType can not be, splitItem should be 0/1]
        fails: {split_item: 3}
      list-ranks:
        when: paired
        for: t in x
        require: t.rank <= (6 if cut_axis == -1 else 2)
        message: "x holds a tensor of {t.rank} axes; the limit is 6 with group_type -1, and 2 otherwise"
        hint: fold the leading axes into the rows
        says: [but only support 2-6]
        fails: {x: ["f16[1,1,1,1,2,3,8]", "f16[5,4]"]}
      list-same-columns:
        when: one_result and cut_axis == 0
        require: all(n == Ns[0] for n in Ns)
        message: "the weights have {Ns} columns, so their results can't form one tensor"
        hint: give all weights one width, or ask for separate results
        says: [n dim value of weight and y is not matched]
        fails: {example: weight-list, with: {weight: ["f32[8,6]", "f32[8,4]"]}}
      list-no-groups:
        when: cut_axis == -1 and api == 'aclnnGroupedMatmulV2'
        require: not present(group_list)
        message: "group_type -1 cuts nothing into groups, so {api} takes no group_list"
        says: [should be nullptr when groupType is]
        fails: {example: second-aclnn, with: {group_list: [6, 11]}}
      list-unused-groups:
        caveat: docs
        when: cut_axis == -1 and api not in ('aclnnGroupedMatmul', 'aclnnGroupedMatmulV2', 'npu_grouped_matmul')
        require: not present(group_list)
        message: group_list is given, but group_type -1 cuts nothing into groups
        fails: {group_list: [6, 11]}
      list-group-rows:
        when: paired and api in ('aclnnGroupedMatmul', 'aclnnGroupedMatmulV2')
        after: [list-no-groups, list-lengths, group-sizes, groups-fit, groups-cover]
        for: count, t in zip(counts, x)
        require: count == t.shape[0]
        message: "group_list gives a group {count} rows, but its x is {t.shape}"
        hint: leave group_list out, since the list x already says how the rows are cut
        says: [dim 0 value %ld should be equal to groupListOptional]
        fails: {example: second-aclnn, with: {x: ["f16[6,8]", "f16[5,4]"], weight: ["f16[8,6]", "f16[4,6]"], bias: null, group_list: [5, 11], split_item: 2, group_type: 0}}
      list-cut-results:
        when: not paired and not one_result
        require: not groups_on_device and api not in ('aclnnGroupedMatmulV3', 'aclnnGroupedMatmulV5')
        message: "{api} can't cut a single x into separate results"
        hint: set split_item to 2 or 3, and cut the result afterwards
        says: [separated y cases do not support]
        fails: {example: aclnn, with: {split_item: 0}}

  companions:
    for: name, tensors in (('bias', bias), ('scale', scale), ('antiquant_scale', antiquant_scale), ('antiquant_offset', antiquant_offset))
    require: not present(tensors) or len(tensors) == 1 and tensors.shape == [0] or len(tensors) == len(weight)
    message: "{name} has {len(tensors)} tensors, but weight has {len(weight)}"
    hint: give one for each weight
    says: [must be equal with weight size]
    fails: {bias: ["f16[3,16]", "f16[3,16]"]}

  cut-k:
    doc: group_type 2 cuts K, as the gradient of a stacked weight needs.
    when: cuts_k
    example: weight-gradients
    rules:
      cut-k-transposes:
        require: (transpose_x or level != 'kernel') and not transpose_weight
        message: group_type 2 needs x stored as [K, M] with transpose_x, and weight as [K, N]
        hint: pass the activations as they are, [tokens, hidden], and set transpose_x alone
        says: [tensor in x should be transposed, x and weight can not be transposed at the same time]
        fails: {x: ["f16[32,12]"], transpose_x: false}
      cut-k-plain:
        require: (mx or T == TWeight and is_float(T)) and not has_bias and len(x) == 1 and split_item >= 2
        message: group_type 2 takes a single x, no bias, no quantisation but MX scales, and a split_item of 2 or 3
        hint: pass only x, weight and group_list, with split_item 3
        says: [bias must be empty, do not support splited axis is, only support case with unseparated x]
        fails: {bias: ["f16[2,16]"]}

  x-not-transposed:
    when: not cuts_k
    require: not transpose_x
    message: "x may be transposed only with group_type 2, not {cut_axis}"
    says: [x can not be transposed]
    fails: {transpose_x: true}

  groups:
    doc: group_list says how many rows, or how much of K, each group takes.
    when: cut_axis != -1
    rules:
      groups-given:
        when: not paired
        require: present(group_list)
        message: "group_type {cut_axis} needs a group_list"
        hint: give an int64 group_list with one entry for each group
        says: [is required in this case]
        fails: {group_list: null}
      group-limit:
        require: 1 <= group_list.shape[0] <= 1024
        message: "there are {group_list.shape[0]} groups, but 1 to 1024 are allowed"
        hint: split the experts over several calls
        says: [should be less than or equal to, size of groupList can not be]
        fails: {weight: ["f16[1025,32,16]"], group_list: "i64[1025]"}
      group-sizes:
        for: i, count in enumerate(counts)
        require: count >= 0
        message: "group_list gives group {i} a size of {count}, read as group_list_type {group_list_type}"
        suggest: {group_list_type: 1}
        says: [should be non-negative and incremental]
        fails: {group_list_type: 0}
      groups-fit:
        after: [group-sizes]
        require: sum(counts) <= dealt
        message: "the groups add up to {sum(counts)}, read as group_list_type {group_list_type}, but x has only {dealt}"
        suggest: {group_list_type: 0}
        doc: Nothing checks a tensor's values before the kernel, which then reads past the end of x.
        says: [the last value of group list]
        fails: {group_list: [5, 5, 12]}
      groups-cover:
        when: api in ('aclnnGroupedMatmul', 'aclnnGroupedMatmulV2') or not one_result
        after: [group-sizes, groups-fit]
        require: sum(counts) == dealt
        message: "the groups add up to {sum(counts)}, but must cover all {dealt} of x"
        hint: end group_list at x's size
        fails: {example: weight-list, with: {group_list: [5, 9], split_item: 0}}

  sparse-groups:
    when: group_list_type == 2
    require: cut_axis == 0 and takes_pairs
    message: >-
      {'group_list_type 2 needs group_type 0' if cut_axis != 0 else 'this chip has no group_list_type 2 for these dtypes'
      if soc not in ('ascend910b', 'ascend910_93') else 'group_list_type 2 needs int8 for both x and weight'}
    hint: give a size for every group, with group_list_type 1
    says: [support groupListType is, When groupListType is 2 only support, sparse groupListType requires groupType]
    fails: {cann: 9.0, with: {group_list: "i64[3,2]", group_list_type: 2}}

  depth-not-empty:
    since: 9.0
    when: not cuts_k and any(t.shape[-1] == 0 for t in x)
    require: all(0 in t.shape[:-1] for t in x) or all(t.shape[-2 if flipped else -1] == 0 for t in weight)
    message: K is 0, which passes only if there are no rows or no columns either
    hint: skip the call, and take the result as zeros
    says: [does not support input K being 0]
    fails: {x: ["f16[12,0]"], weight: ["f16[3,0,16]"]}

  x-inner-axis:
    when: not mx
    for: t in x
    require: (M if cuts_k else t.shape[-1]) <= 65535
    message: "x is {t.shape}, but its innermost axis may be at most 65535"
    hint: split the matmul
    says: [should less or equal to]
    fails: {x: ["f16[12,65536]"], weight: ["f16[3,65536,16]"]}

  weight-inner-axis:
    doc: Behind an API, the weight may be a transposed view, whose innermost axis is K.
    when: (level == 'kernel' or cuts_k) and not mx
    after: [x-inner-axis]
    for: t in weight
    require: t.shape[-1] <= 65535
    message: "weight is {t.shape}, but its innermost axis may be at most 65535"
    hint: store the weight as [N, K] with transpose_weight, or split it
    says: [should less or equal to]
    fails: {weight: ["f16[3,32,65536]"]}

  long-weight-needs-view:
    severity: warning
    when: level != 'kernel' and not cuts_k and not mx
    after: [x-inner-axis]
    for: t in weight
    require: packed_along_k or t.shape[-1] <= 65535
    message: "weight is {t.shape}; a last axis above 65535 passes only in a transposed view"
    hint: store the weight as [N, K], and pass it with its last two axes swapped
    says: [should less or equal to]
    fails: {example: aclnn, with: {weight: ["f32[8,65536]", "f32[8,65536]"]}}

  first-apis:
    doc: The first two aclnn APIs take group_list as an array on the host.
    when: api in ('aclnnGroupedMatmul', 'aclnnGroupedMatmulV2')
    example: first-aclnn
    rules:
      first-api-modes:
        when: api == 'aclnnGroupedMatmul'
        socs: [ascend910b, ascend910_93, ascend950]
        require: not stacked and (T != float32 or on_950)
        message: "{api} takes {'no' if on_950 else 'neither float32 nor a'} weight of shape [E, K, N]"
        hint: call aclnnGroupedMatmulV5, or in torch_npu pass group_list as a tensor
        says: [does not support x or weight dtype float32, Only accept separated weight]
        fails: {x: ["f32[6,8]", "f32[5,4]"], weight: ["f32[8,6]", "f32[4,2]"], bias: null}
      first-api-group-limit:
        after: [list-limit, group-limit, first-api-modes]
        require: group_list.shape[0] <= 128
        message: "there are {group_list.shape[0]} groups, but {api} takes at most 128"
        hint: call aclnnGroupedMatmulV5, which takes 1024
        says: [When groupList type is int array]
        fails:
          example: second-aclnn
          with: {x: ["f16[12,8]"], weight: ["f16[129,8,6]"], bias: null, group_list: "i64[129]", split_item: 3, group_type: 0}

  int4-whole-bytes:
    when: TWeight == int4 and level == 'kernel'
    for: t in weight
    require: t.shape[-1] % 2 == 0
    message: "weight is {t.shape}, but int4 needs an even last axis"
    hint: pad the weight, and its scales with it
    says: [inner axis size should be even]
    fails: {example: w4a16, with: {weight: ["i4[3,32,15]"], antiquant_scale: ["f16[3,15]"], antiquant_offset: ["f16[3,15]"]}}

  nz-aligned:
    when: weight.format == 'NZ' and (plain_floats or not on_950)
    socs: [ascend910b, ascend910_93, ascend950]
    for: t in weight
    require: >-
      t.shape[-2] % 16 == 0 and t.shape[-1] % nz_block == 0
      or level != 'kernel' and (packed_along_k or t.shape[-2] % nz_block == 0 and t.shape[-1] % 16 == 0)
    message: "an NZ weight of {TWeight} needs its last two axes in multiples of 16 and {nz_block}, but is {t.shape}"
    hint: pad the weight, or keep it in ND
    says: [should be divisible by the following shape, the inner axis size of nz weight is expected]
    fails: {weight: ["f16[3,32,24]@NZ"]}

  nz-dtypes:
    when: weight.format == 'NZ' and x.numel > 0 and (plain_floats or not on_950)
    socs: [ascend910b, ascend910_93, ascend950]
    after: [nz-function-modes, result-dtype, float-result, float-out]
    require: not weight_only and Y not in (int8, float32)
    message: "no kernel gives {Y} from an x of {T} and an NZ weight of {TWeight}"
    hint: keep this weight in ND
    says: ["when weight format is FRACTAL_NZ, data type check failed"]
    fails: {example: torch, with: {scale: ["u64[3,32]"], output_dtype: torch.int8}}

  inference-card:
    socs: [ascend310p]
    require: stacked and N % 16 == 0
    message: "{soc} takes only a weight of shape [E, K, N], with N a multiple of 16"
    hint: stack the weights, and pad their columns
    says: [not separated case with groupType is, output n axis should align with, it only supports split m]
    fails: {soc: ascend310p, with: {weight: ["f16[3,32,24]"]}}

  expected-rows:
    when: len(tuning_config) > 0 and x.numel > 0
    require: 0 <= tuning_config[0] <= max(t.shape[0] for t in x)
    message: "tuning_config expects {tuning_config[0]} rows in a group, but x has {x.shape[0]}"
    hint: give a number from 0 to x's rows
    says: [Invalid tuningConfig]
    fails: {tuning_config: [13]}
