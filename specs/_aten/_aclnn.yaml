# The dtypes and the most axes that aclnn functions take. docs/aten.md describes the form.
# Each list is what the function's own checks let through, in ops-math, ops-nn and ops-cv of 2026-08 (CANN 9.2),
# and at the tag v8.5.0, for all chips but ascend950.

sets:
  floats: {is: f32 f16 bf16, ascend310p: f32 f16}
  integers: i8 u8 i16 i32 i64
  indices: i32 i64
  complexes: c64 c128
  unsigned: u16 u32 u64
  float8s: f8e4m3fn f8e5m2 float8_e8m0 hif8
  tried: f32 f16 bf16 f64 i8 u8 i16 i32 i64 bool c64 c128 c32 u16 u32 u64 f8e4m3fn f8e5m2 float8_e8m0 hif8  # of any other dtype, the table says nothing

functions:
  aclnnAbs:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool c64, out: floats f64 integers bool}
    ascend950: {self: floats f64 integers bool c64 c32}
    ascend310p: {self: floats f64 integers bool}
    axes: 8
    source: ops-math/math/abs/op_api/aclnn_abs.cpp
  aclnnAcos:
    signature: (Tensor input, Tensor! out)
    takes: {input: floats f64 integers bool, out: floats f64}
    ascend310p: {out: floats bf16 f64}
    axes: 8
    source: ops-math/math/acos/op_api/aclnn_acos.cpp
  aclnnAcosh:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/acosh/op_api/aclnn_acosh.cpp
  aclnnAdaptiveAvgPool2d:
    signature: (Tensor self, int[] outputSize, Tensor! out)
    takes: {self: floats}
    source: ops-nn/pooling/adaptive_avg_pool2d/op_api/aclnn_adaptive_avg_pool2d.cpp
  aclnnAdaptiveAvgPool2dBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! out)
    takes: {gradOutput self: floats}
    source: ops-nn/pooling/adaptive_avg_pool2d_grad/op_api/aclnn_adaptive_avg_pool2d_backward.cpp
  aclnnAdaptiveAvgPool3d:
    signature: (Tensor self, int[] outputSize, Tensor! out)
    takes: {self out: floats}
    skips_empty: true
    source: ops-nn/pooling/adaptive_avg_pool3d/op_api/aclnn_adaptive_avg_pool3d.cpp
  aclnnAdaptiveAvgPool3dBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! out)
    takes: {gradOutput self out: floats f64}
    skips_empty: true
    source: ops-nn/pooling/adaptive_avg_pool3d_grad/op_api/aclnn_adaptive_avg_pool3d_backward.cpp
  aclnnAdaptiveMaxPool2d:
    signature: (Tensor self, int[] outputSize, Tensor! outputOut, Tensor! indicesOut)
    takes: {self outputOut: floats f64, indicesOut: i64}
    source: ops-nn/pooling/adaptive_max_pool2d/op_api/aclnn_adaptive_max_pool2d.cpp
  aclnnAdaptiveMaxPool2dBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor indices, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats, indices: indices}
    ascend310p: {gradOutput: ""}
    source: ops-nn/pooling/adaptive_max_pool3d_grad/op_api/aclnn_adaptive_max_pool2d_backward.cpp
  aclnnAdaptiveMaxPool3d:
    signature: (Tensor self, int[] outputSize, Tensor! outputOut, Tensor! indicesOut)
    takes: {self outputOut: floats, indicesOut: i32}
    ascend950: {indicesOut: indices}
    ascend310p: {self: ""}
    source: ops-nn/pooling/adaptive_max_pool3d/op_api/aclnn_adaptive_max_pool3d.cpp
  aclnnAdaptiveMaxPool3dBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor indices, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats, indices: i32}
    ascend950: {indices: indices}
    ascend310p: {gradOutput: ""}
    source: ops-nn/pooling/adaptive_max_pool3d_grad/op_api/aclnn_adaptive_max_pool3d_backward.cpp
  aclnnAdd:
    signature: (Tensor self, Tensor other, Scalar alpha, Tensor! out)
    takes: {self other: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/add/op_api/aclnn_add.cpp
  aclnnAddRelu:
    signature: (Tensor self, Tensor other, Scalar alpha, Tensor! out)
    takes: {self other: floats integers}
    axes: 8
    source: ops-nn/activation/relu/op_api/aclnn_add_relu.cpp
  aclnnAddV3:
    signature: (Scalar self, Tensor other, Scalar alpha, Tensor! out)
    takes: {other: floats i8 i32}
    ascend310p: {other: floats bf16 i8 i32}
    axes: 8
    source: ops-math/math/add/op_api/aclnn_add_v3.cpp
  aclnnAddbmm:
    signature: (Tensor self, Tensor batch1, Tensor batch2, Scalar beta, Scalar alpha, Tensor! out, int cubeMathType)
    takes: {self batch1 batch2 out: floats}
    axes: {self: 2}
    source: ops-nn/matmul/batch_mat_mul_v3/op_host/op_api/aclnn_addbmm.cpp
  aclnnAddcdiv:
    signature: (Tensor self, Tensor tensor1, Tensor tensor2, Scalar value, Tensor! out)
    takes: {self tensor1 tensor2: floats f64 i64}
    axes: 8
    source: ops-math/math/addcdiv/op_api/aclnn_addcdiv.cpp
  aclnnAddcmul:
    signature: (Tensor self, Tensor tensor1, Tensor tensor2, Scalar value, Tensor! out)
    takes: {self tensor1 tensor2: floats f64 i8 u8 indices}
    axes: 8
    source: ops-math/math/addcmul/op_api/aclnn_addcmul.cpp
  aclnnAddmm:
    signature: (Tensor self, Tensor mat1, Tensor mat2, Scalar beta, Scalar alpha, Tensor! out, int cubeMathType)
    takes: {self mat1 mat2 out: floats}
    source: ops-nn/matmul/mat_mul_v3/op_host/op_api/aclnn_addmm.cpp
  aclnnAddmv:
    signature: (Tensor self, Tensor mat, Tensor vec, Scalar alpha, Scalar beta, Tensor! out, int cubeMathType)
    takes: {self mat vec out: floats f64 integers bool}
    ascend310p: {self mat vec out: floats bf16 f64 integers bool}
    source: ops-nn/matmul/addmv/op_host/op_api/aclnn_addmv.cpp
  aclnnAddr:
    signature: (Tensor self, Tensor vec1, Tensor vec2, Scalar betaOptional, Scalar alphaOptional, Tensor! out)
    takes: {self vec1 vec2 out: floats f64 integers bool}
    axes: {self: 2}
    source: ops-math/math/addr/op_api/aclnn_addr.cpp
  aclnnAdds:
    signature: (Tensor self, Scalar other, Scalar alpha, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/add/op_api/aclnn_add.cpp
  aclnnAffineGrid:
    signature: (Tensor theta, int[] size, bool alignCorners, Tensor! out)
    takes: {theta out: floats}
    source: ops-math/math/affine_grid/op_api/aclnn_affine_grid.cpp
  aclnnAll:
    signature: (Tensor self, int[] dim, bool keepdim, Tensor! out)
    takes: {self: floats f64 integers bool, out: u8 bool}
    axes: 8
    source: ops-math/math/reduce_all/op_api/aclnn_all.cpp
  aclnnAmax:
    signature: (Tensor self, int[] dim, bool keepDim, Tensor! out)
    takes: {self out: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_max/op_api/aclnn_amax.cpp
  aclnnAmin:
    signature: (Tensor self, int[] dim, bool keepDim, Tensor! out)
    takes: {self out: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_min/op_api/aclnn_amin.cpp
  aclnnAminmax:
    signature: (Tensor self, int[] dim, bool keepDim, Tensor! minOut, Tensor! maxOut)
    takes: {self minOut maxOut: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_min/op_api/aclnn_aminmax.cpp
  aclnnAminmaxAll:
    signature: (Tensor self, Tensor! minOut, Tensor! maxOut)
    takes: {self minOut maxOut: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_min/op_api/aclnn_aminmax_all.cpp
  aclnnAminmaxDim:
    signature: (Tensor self, int dim, bool keepDim, Tensor! minOut, Tensor! maxOut)
    takes: {self minOut maxOut: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_min/op_api/aclnn_aminmax_dim.cpp
  aclnnAmpUpdateScale:
    signature: (Tensor current_scale, Tensor growth_tracker, Tensor found_inf)
    takes: {current_scale: floats}
    doubt: &registered its kernel's registration lacks it, but the function's own source is not public
    source: ops-math/math/amp_update_scale/op_host/amp_update_scale_def.cpp
  aclnnAngleV2:
    signature: (Tensor x)
    takes: {x: floats integers bool c64}
    doubt: *registered
    source: ops-math/math/angle_v2/op_host/angle_v2_def.cpp
  aclnnAny:
    signature: (Tensor self, int[] dim, bool keepdim, Tensor! out)
    takes: {self: floats f64 integers bool, out: u8 bool}
    axes: 8
    source: ops-math/math/reduce_any/op_api/aclnn_any.cpp
  aclnnApplyAdamWV2:
    signature: (Tensor varRef, Tensor! mRef, Tensor! vRef, Tensor! maxGradNormOptionalRef, Tensor grad, Tensor step, float lr, float beta1, float beta2, float weightDecay, float eps, bool amsgrad, bool maximize)
    takes: {varRef mRef vRef maxGradNormOptionalRef grad: floats, step: f32 i64}
    source: ops-nn/optim/apply_adam_w_v2/op_host/op_api/aclnn_apply_adam_w_v2.cpp
  aclnnArange:
    signature: (Scalar start, Scalar end, Scalar step, Tensor! out)
    takes: {out: floats f64 indices}
    source: ops-math/math/range/op_api/aclnn_arange.cpp
  aclnnArgMax:
    signature: (Tensor self, int dim, bool keepdim, Tensor! out)
    takes: {self: floats f64 integers}
    ascend950: {self: floats f64 integers u16}
    axes: 8
    source: ops-math/math/arg_max_v2/op_api/aclnn_argmax.cpp
  aclnnArgMin:
    signature: (Tensor self, int dim, bool keepdim, Tensor! out)
    takes: {self: floats f64 integers, out: indices}
    axes: 8
    source: ops-math/math/arg_min/op_api/aclnn_argmin.cpp
  aclnnAsin:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool, out: floats f64}
    axes: 8
    source: ops-math/math/asin/op_api/aclnn_asin.cpp
  aclnnAsinh:
    signature: (Tensor input, Tensor! out)
    takes: {input: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/asinh/op_api/aclnn_asinh.cpp
  aclnnAtan:
    signature: (Tensor input, Tensor! out)
    takes: {input: floats f64 integers bool, out: floats f64}
    ascend310p: {out: floats bf16 f64}
    axes: 8
    source: ops-math/math/atan/op_api/aclnn_atan.cpp
  aclnnAtan2:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool}
    axes: 8
    source: ops-math/math/atan2/op_api/aclnn_atan2.cpp
  aclnnAtanh:
    signature: (Tensor input, Tensor! out)
    takes: {input: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/atanh/op_api/aclnn_atanh.cpp
  aclnnAvgPool2d:
    signature: (Tensor self, int[] kernelSize, int[] strides, int[] paddings, bool ceilMode, bool countIncludePad, int divisorOverride, int cubeMathType, Tensor! out)
    takes: {self out: floats}
    ascend950: {self out: floats hif8}
    source: ops-nn/pooling/avg_pool3_d/op_api/aclnn_avgpool2d.cpp
  aclnnAvgPool2dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] kernelSize, int[] stride, int[] padding, bool ceilMode, bool countIncludePad, int divisorOverride, int cubeMathType, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats}
    source: ops-nn/pooling/avg_pool3_d_grad/op_api/aclnn_avgpool2d_backward.cpp
  aclnnAvgPool3d:
    signature: (Tensor self, int[] kernelSize, int[] stride, int[] padding, bool ceilMode, bool countIncludePad, int divisorOverride, Tensor! out)
    takes: {self out: floats}
    source: ops-nn/pooling/avg_pool3_d/op_api/aclnn_avgpool3d.cpp
  aclnnAvgPool3dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] kernelSize, int[] stride, int[] padding, bool ceilMode, bool countIncludePad, int divisorOverride, Tensor! output)
    takes: {gradOutput self output: floats}
    ascend310p: {gradOutput: ""}
    source: ops-nn/pooling/avg_pool3_d_grad/op_api/aclnn_avgpool3d_backward.cpp
  aclnnBaddbmm:
    signature: (Tensor self, Tensor batch1, Tensor batch2, Scalar beta, Scalar alpha, Tensor! out, int cubeMathType)
    takes: {self batch1 batch2 out: floats}
    source: ops-nn/matmul/batch_mat_mul_v3/op_host/op_api/aclnn_baddbmm.cpp
  aclnnBatchMatMul:
    signature: (Tensor self, Tensor mat2, Tensor! out, int cubeMathType)
    takes: {self mat2 out: floats}
    source: ops-nn/matmul/batch_mat_mul_v3/op_host/op_api/aclnn_batch_matmul.cpp
  aclnnBatchNorm:
    signature: (Tensor input, Tensor weight, Tensor bias, Tensor! runningMean, Tensor! runningVar, bool training, float momentum, float eps, Tensor! output, Tensor! saveMean, Tensor! saveInvstd)
    takes: {input weight bias runningMean runningVar output: floats}
    axes: {input: 8}
    skips_empty: true
    source: ops-nn/norm/batch_norm_v3/op_host/op_api/aclnn_batch_norm.cpp
  aclnnBatchNormBackward:
    signature: (Tensor gradOut, Tensor input, Tensor weight, Tensor runningMean, Tensor runningVar, Tensor saveMean, Tensor saveInvstd, bool training, float eps, bool[] outputMask, Tensor! gradInput, Tensor! gradWeight, Tensor! gradBias)
    takes: {gradOut input weight runningMean runningVar saveMean saveInvstd gradInput gradWeight gradBias: floats}
    axes: {input gradOut: 8}
    skips_empty: true
    source: ops-nn/norm/batch_norm_grad_v3/op_host/op_api/aclnn_batch_norm_backward.cpp
  aclnnBatchNormElemt:
    signature: (Tensor input, Tensor weight, Tensor bias, Tensor! mean, Tensor! invstd, float eps, Tensor! output)
    takes: {input weight bias mean invstd output: floats}
    axes: {input: 8}
    source: ops-nn/norm/batch_norm_elemt/op_host/op_api/aclnn_batch_norm_elemt.cpp
  aclnnBatchNormElemtBackward:
    signature: (Tensor gradOut, Tensor input, Tensor mean, Tensor invstd, Tensor weight, Tensor sumDy, Tensor sumDyXmu, Tensor! counter, Tensor! gradInput)
    takes: {gradOut input mean invstd weight sumDy sumDyXmu gradInput: floats, counter: f32 f16 i32}
    axes: {input gradOut: 8}
    source: ops-nn/norm/sync_batch_norm_backward_elemt/op_api/aclnn_batch_norm_elemt_backward.cpp
  aclnnBatchNormGatherStatsWithCounts:
    signature: (Tensor input, Tensor mean, Tensor invstd, Tensor! runningMean, Tensor! runningVar, float momentum, float eps, Tensor counts, Tensor! meanAll, Tensor! invstdAll)
    takes: {input mean invstd runningMean runningVar counts meanAll invstdAll: floats}
    axes: {input: 8}
    source: ops-nn/norm/sync_batch_norm_gather_stats_with_counts/op_host/op_api/aclnn_batch_norm_gather_stats_with_counts.cpp
  aclnnBatchNormReduceBackward:
    signature: (Tensor gradOut, Tensor input, Tensor mean, Tensor invstd, Tensor weight, bool inputG, bool weightG, bool biasG, Tensor! sumDy, Tensor! sumDyXmu, Tensor! gradWeight, Tensor! gradBias)
    takes: {gradOut input mean invstd: floats}
    axes: {gradOut input: 8}
    source: ops-nn/norm/sync_batch_norm_backward_reduce/op_api/aclnn_batch_norm_backward_reduce.cpp
  aclnnBatchNormStats:
    signature: (Tensor input, float eps, Tensor! meanOut, Tensor! invstdOut)
    takes: {input: f32 f16, meanOut invstdOut: f32}
    ascend950: {input: floats}
    axes: 8
    source: ops-math/math/reduce_std_with_mean/op_api/aclnn_batch_norm_stats.cpp
  aclnnBinaryCrossEntropy:
    signature: (Tensor self, Tensor target, Tensor weight, int reduction, Tensor! out)
    takes: {self target weight out: floats}
    source: ops-nn/loss/binary_cross_entropy/op_api/aclnn_binary_cross_entropy.cpp
  aclnnBinaryCrossEntropyBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor target, Tensor weightOptional, int reduction, Tensor! out)
    takes: {gradOutput self target weightOptional out: floats}
    axes: 8
    source: ops-nn/loss/binary_cross_entropy_grad/op_api/aclnn_binary_cross_entropy_backward.cpp
  aclnnBinaryCrossEntropyWithLogits:
    signature: (Tensor self, Tensor target, Tensor weightOptional, Tensor posWeightOptional, int reduction, Tensor! out)
    takes: {self target out: floats}
    axes: 8
    source: ops-nn/loss/sigmoid_cross_entropy_with_logits_v2/op_api/aclnn_binary_cross_entropy_with_logits.cpp
  aclnnBincount:
    signature: (Tensor self, Tensor weights, int minlength, Tensor! out)
    takes: {self: integers, weights: f32 f16 f64 integers bool, out: f32 f64 indices}
    source: ops-math/math/bincount/op_api/aclnn_bincount.cpp
  aclnnBitwiseAndScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: integers bool}
    ascend950: {self: integers bool u16}
    axes: 8
    source: ops-math/math/bitwise_and/op_api/aclnn_bitwise_and_scalar.cpp
  aclnnBitwiseAndTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: integers bool u16}
    axes: 8
    source: ops-math/math/bitwise_and/op_api/aclnn_bitwise_and_tensor.cpp
  aclnnBitwiseNot:
    signature: (Tensor self, Tensor! out)
    takes: {self out: integers bool}
    ascend950: {self out: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_not/op_api/aclnn_bitwise_not.cpp
  aclnnBitwiseOrScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: integers bool}
    ascend950: {self: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_or/op_api/aclnn_bitwise_or_scalar.cpp
  aclnnBitwiseOrTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_or/op_api/aclnn_bitwise_or_tensor.cpp
  aclnnBitwiseXorScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: integers bool}
    ascend950: {self: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_xor/op_api/aclnn_bitwise_xor_scalar.cpp
  aclnnBitwiseXorTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: integers bool}
    ascend950: {self other: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_xor/op_api/aclnn_bitwise_xor_tensor.cpp
  aclnnBucketize:
    signature: (Tensor self, Tensor boundaries, bool outInt32, bool right, Tensor! out)
    ascend950: {self boundaries: floats integers, out: indices}
    source: ops-nn/index/bucketize_v2/op_api/aclnn_bucketize.cpp
  aclnnCast:
    signature: (Tensor self, ScalarType dtype, Tensor! out)
    takes: {self out: floats f64 integers bool complexes unsigned}
    ascend950: {self out: tried}
    axes: 8
    source: ops-math/math/cast/op_api/aclnn_cast.cpp
  aclnnCat:
    signature: (Tensor[] tensors, int dim, Tensor! out)
    takes: {tensors out: floats f64 integers bool c64}
    ascend950: {tensors out: floats f64 integers bool c64 unsigned float8s}
    axes: 8
    source: ops-math/conversion/concat_d/op_api/aclnn_cat.cpp
  aclnnCdist:
    signature: (Tensor x1, Tensor x2, float p, int compute_mode, Tensor! out)
    takes: {x1 x2 out: floats}
    ascend310p: {x1: ""}
    axes: 8
    source: ops-math/math/cdist/op_api/aclnn_cdist.cpp
  aclnnCdistBackward:
    signature: (Tensor grad, Tensor x1, Tensor x2, Tensor cdist, float p, Tensor! out)
    takes: {grad x1 x2 cdist out: floats}
    ascend310p: {grad x1 x2 cdist out: floats bf16}
    axes: {grad: 7}
    source: ops-math/math/cdist_grad/op_api/aclnn_cdist_backward.cpp
  aclnnCeil:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64}
    axes: 8
    source: ops-math/math/ceil/op_api/aclnn_ceil.cpp
  aclnnCelu:
    signature: (Tensor self, Scalar alpha, Tensor! out)
    takes: {self: floats, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/celu_v2/op_api/aclnn_celu.cpp
  aclnnChannelShuffle:
    signature: (Tensor self, int groups, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend310p: {self out: floats bf16 f64 integers bool complexes}
    axes: 7
    source: ops-math/conversion/transpose/op_api/aclnn_channel_shuffle.cpp
  aclnnClamp:
    signature: (Tensor self, Scalar clipValueMin, Scalar clipValueMax, Tensor! out)
    takes: {self out: floats f64 integers}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnClampMax:
    signature: (Tensor self, Scalar clipValueMax, Tensor! out)
    takes: {self out: floats f64 integers}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnClampMaxTensor:
    signature: (Tensor self, Tensor max, Tensor! out)
    takes: {self out: floats f64 integers, max: floats f64 integers bool float8s}
    ascend310p: {max: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnClampMin:
    signature: (Tensor self, Scalar clipValueMin, Tensor! out)
    takes: {self out: floats f64 integers}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnClampMinTensor:
    signature: (Tensor self, Tensor clipValueMin, Tensor! out)
    takes: {self out: floats f64 integers, clipValueMin: floats f64 integers bool float8s}
    ascend310p: {clipValueMin: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnClampTensor:
    signature: (Tensor self, Tensor clipValueMin, Tensor clipValueMax, Tensor! out)
    takes: {self out: floats f64 integers, clipValueMin clipValueMax: floats f64 integers bool float8s}
    ascend310p: {clipValueMin clipValueMax: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnComplex:
    signature: (Tensor real, Tensor imag, Tensor! out)
    takes: {real imag: f32 f16 f64, out: c64}
    axes: 8
    skips_empty: true
    source: ops-math/math/complex/op_api/aclnn_complex.cpp
  aclnnConstantPadNd:
    signature: (Tensor self, int[] pad, Scalar value, Tensor! out)
    takes: {self out: floats f64 integers bool complexes unsigned}
    ascend950: {self out: tried}
    axes: 8
    source: ops-math/conversion/pad_v3/op_api/aclnn_constant_pad_nd.cpp
  aclnnConvDepthwise2d:
    signature: (Tensor self, Tensor weight, int[] kernelSize, Tensor bias, int[] stride, int[] padding, int[] dilation, Tensor! out, int cubeMathType)
    takes: {self weight bias out: floats}
    ascend950: {self weight out: floats hif8}
    source: ops-nn/conv/convolution_forward/op_host/op_api/aclnn_convolution.cpp
  aclnnConvTbc:
    signature: (Tensor self, Tensor weight, Tensor bias, int pad, Tensor! output, int cubeMathType)
    ascend950: {bias output: floats hif8}
    source: ops-nn/conv/convolution_forward/op_host/op_api/aclnn_convolution.cpp
  aclnnConvTbcBackward:
    signature: (Tensor self, Tensor input, Tensor weight, Tensor bias, int pad, int cubeMathType, Tensor! gradInput, Tensor! gradWeight, Tensor! gradBias)
    source: ops-nn/conv/convolution_backward/op_api/aclnn_convolution_backward.cpp
  aclnnConvolution:
    signature: (Tensor input, Tensor weight, Tensor bias, int[] stride, int[] padding, int[] dilation, bool transposed, int[] outputPadding, int groups, Tensor! output, int cubeMathType)
    takes: {input weight bias output: floats}
    ascend950: {input weight: floats hif8, output: floats f8e4m3fn hif8}
    ascend310p: {bias: floats bf16}
    source: ops-nn/conv/convolution_forward/op_host/op_api/aclnn_convolution.cpp
  aclnnConvolutionBackward:
    signature: (Tensor gradOutput, Tensor input, Tensor weight, int[] biasSizes, int[] stride, int[] padding, int[] dilation, bool transposed, int[] outputPadding, int groups, bool[] outputMask, int cubeMathType, Tensor! gradInput, Tensor! gradWeight, Tensor! gradBias)
    takes: {gradOutput input weight gradInput gradWeight gradBias: floats}
    ascend950: {gradBias: floats hif8}
    source: ops-nn/conv/convolution_backward/op_api/aclnn_convolution_backward.cpp
  aclnnCos:
    signature: (Tensor input, Tensor! out)
    takes: {input: floats f64 integers bool complexes, out: floats f64 complexes}
    axes: 8
    source: ops-math/math/cos/op_api/aclnn_cos.cpp
  aclnnCosh:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/cosh/op_api/aclnn_cosh.cpp
  aclnnCtcLoss:
    signature: (Tensor logProbs, Tensor targets, int[] inputLengths, int[] targetLengths, int blank, bool zeroInfinity, Tensor! negLogLikelihoodOut, Tensor! logAlphaOut)
    takes: {logProbs: floats f64, targets: f32 f16 indices bool}
    ascend310p: {logProbs: f32 f64}
    source: ops-nn/loss/ctc_loss_v2/op_api/aclnn_ctc_loss.cpp
  aclnnCtcLossBackward:
    signature: (Tensor gradOut, Tensor logProbs, Tensor targets, int[] inputLengths, int[] targetLengths, Tensor negLogLikelihood, Tensor logAlpha, int blank, bool zeroInfinity, Tensor! out)
    takes: {gradOut logProbs negLogLikelihood logAlpha out: floats f64, targets: f32 f16 indices bool}
    ascend310p: {gradOut logProbs negLogLikelihood logAlpha out: f32 f64}
    skips_empty: true
    source: ops-nn/loss/ctc_loss_v2_grad/op_api/aclnn_ctc_loss_backward.cpp
  aclnnCummax:
    signature: (Tensor self, int dim, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self valuesOut: floats f64 integers bool, indicesOut: indices}
    axes: 8
    source: ops-math/math/cummax/op_api/aclnn_cummax.cpp
  aclnnCummin:
    signature: (Tensor self, int dim, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self valuesOut: floats f64 integers bool, indicesOut: indices}
    ascend310p: {self valuesOut: floats bf16 f64 integers bool}
    axes: 8
    source: ops-math/math/cummin/op_api/aclnn_cummin.cpp
  aclnnCumprod:
    signature: (Tensor input, Scalar dim, ScalarType dtype, Tensor! out)
    takes: {input out: floats f64 integers unsigned}
    ascend310p: {input out: floats bf16 f64 integers unsigned}
    source: ops-math/math/cumprod/op_api/aclnn_cumprod.cpp
  aclnnCumsum:
    signature: (Tensor self, int dim, ScalarType dtype, Tensor! out)
    takes: {out: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/cumsum/op_api/aclnn_cumsum.cpp
  aclnnDiv:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool complexes}
    ascend950: {out: floats f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnDivMod:
    signature: (Tensor self, Tensor other, int mode, Tensor! out)
    takes: {self other: floats f64 integers bool complexes}
    ascend950: {out: floats f64 integers bool complexes c32 float8s}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnDivMods:
    signature: (Tensor self, Scalar other, int mode, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnDivs:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    ascend950: {out: floats f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnDot:
    signature: (Tensor self, Tensor tensor, Tensor! out)
    takes: {self tensor out: floats i8 u8 i32}
    source: ops-math/math/dot/op_api/aclnn_dot.cpp
  aclnnDropoutDoMask:
    signature: (Tensor self, Tensor mask, float prob, Tensor! out)
    takes: {self: floats, mask: u8, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    skips_empty: true
    source: ops-math/random/drop_out_do_mask/op_api/aclnn_dropout_do_mask.cpp
  aclnnElu:
    signature: (Tensor self, Scalar alpha, Scalar scale, Scalar inputScale, Tensor! out)
    takes: {self: floats f64, out: floats f64 complexes c32 float8s}
    ascend310p: {self: floats bf16 f64, out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/elu/op_api/aclnn_elu.cpp
  aclnnEluBackward:
    signature: (Tensor gradOutput, Scalar alpha, Scalar scale, Scalar inputScale, bool isResult, Tensor selfOrResult, Tensor! gradInput)
    takes: {gradOutput selfOrResult: floats, gradInput: floats f64 complexes c32 float8s}
    ascend310p: {gradInput: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/elu_grad_v2/op_api/aclnn_elu_backward.cpp
  aclnnEmbedding:
    signature: (Tensor weight, Tensor indices, Tensor! out)
    takes: {weight out: floats f64 integers bool complexes, indices: indices}
    axes: 8
    source: ops-nn/index/embedding/op_api/aclnn_embedding.cpp
  aclnnEmbeddingBag:
    signature: (Tensor weight, Tensor indices, Tensor offsets, bool scaleGradByFreq, int mode, bool sparse, Tensor perSampleWeights, bool includeLastOffset, int paddingIdx, Tensor! output, Tensor! offset2bag, Tensor! bagSize, Tensor! maxIndices)
    takes: {weight perSampleWeights output: floats, indices offsets: integers, offset2bag bagSize maxIndices: indices}
    axes: {weight: 2, indices offsets perSampleWeights: 1}
    source: ops-nn/index/embedding_bag/op_api/aclnn_embedding_bag.cpp
  aclnnEmbeddingDenseBackward:
    signature: (Tensor grad, Tensor indices, int numWeights, int paddingIdx, bool scaleGradByFreq, Tensor! out)
    takes: {grad out: floats, indices: f32 f16 f64 integers bool}
    axes: 8
    source: ops-nn/index/embedding_dense_grad_v2/op_api/aclnn_embedding_dense_backward.cpp
  aclnnEmbeddingRenorm:
    signature: (Tensor selfRef, Tensor indices, float maxNorm, float normType)
    takes: {selfRef: floats, indices: indices}
    axes: {indices: 8}
    source: ops-nn/norm/renorm/op_api/aclnn_embedding_renorm.cpp
  aclnnEqScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self: floats f64 integers bool complexes u64, out: floats f64 integers bool complexes unsigned}
    ascend310p: {self out: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/math/equal/op_api/aclnn_eq_scalar.cpp
  aclnnEqTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {other: floats f64 integers bool complexes c32 float8s, out: floats f64 integers bool complexes}
    ascend950: {self other: floats f64 integers bool complexes u64, out: floats f64 integers bool complexes unsigned}
    ascend310p: {other: tried, out: floats f64 integers bool complexes u32 u64}
    axes: 8
    source: ops-math/math/equal/op_api/aclnn_eq_tensor.cpp
  aclnnEqual:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool unsigned float8s, out: bool}
    axes: 8
    source: ops-math/math/tensor_equal/op_api/aclnn_equal.cpp
  aclnnErf:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 i64 bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/erf/op_api/aclnn_erf.cpp
  aclnnErfc:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 i64 bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/erfc/op_api/aclnn_erfc.cpp
  aclnnErfinv:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats integers bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/erfinv/op_api/aclnn_erfinv.cpp
  aclnnExp:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 i64 bool complexes, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/exp/op_api/aclnn_exp.cpp
  aclnnExp2:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_exp2.cpp
  aclnnExpm1:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats i64 bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/expm1/op_api/aclnn_expm1.cpp
  aclnnEye:
    signature: (int n, int m, Tensor! out)
    takes: {out: floats integers bool}
    source: ops-math/math/eye/op_api/aclnn_eye.cpp
  aclnnFakeQuantPerChannelAffineCachemask:
    signature: (Tensor self, Tensor scale, Tensor zeroPoint, int axis, int quantMin, int quantMax, Tensor! out, Tensor! mask)
    takes: {self scale: f32 f16, zeroPoint: f32 f16 i32, out: floats f64 integers bool unsigned float8s, mask: bool}
    ascend310p: {out: floats bf16 f64 integers bool unsigned float8s}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {zeroPoint: f32 f16}}
    source: ops-nn/quant/fake_quant_affine_cachemask/op_api/aclnn_fake_quant_per_channel_affine_cachemask.cpp
  aclnnFakeQuantPerTensorAffineCachemask:
    signature: (Tensor self, Tensor scale, Tensor zeroPoint, float fakeQuantEnbled, int quantMin, int quantMax, Tensor! out, Tensor! mask)
    takes: {self scale: f32 f16, zeroPoint: i32, out: floats f64 integers bool unsigned float8s, mask: bool}
    ascend310p: {out: floats bf16 f64 integers bool unsigned float8s}
    source: ops-nn/quant/fake_quant_affine_cachemask/op_api/aclnn_fake_quant_per_tensor_affine_cachemask.cpp
  aclnnFastLayerNorm:
    signature: (Tensor input, int[] normalizedShape, Tensor weightOptional, Tensor biasOptional, float eps, Tensor! out, Tensor! meanOutOptional, Tensor! rstdOutOptional)
    takes: {input weightOptional biasOptional out meanOutOptional rstdOutOptional: floats}
    ascend310p: {input weightOptional biasOptional out meanOutOptional rstdOutOptional: floats bf16}
    axes: 8
    source: ops-nn/norm/layer_norm_v4/op_host/op_api/aclnn_fast_layer_norm.cpp
  aclnnFlip:
    signature: (Tensor self, int[] dims, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self out: floats f64 integers bool complexes unsigned}
    axes: 8
    source: ops-nn/index/reverse_v2/op_api/aclnn_flip.cpp
  aclnnFloor:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64 integers unsigned}
    axes: 8
    source: ops-math/math/floor/op_api/aclnn_floor.cpp
  aclnnFloorDivide:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool}
    axes: 8
    source: ops-math/math/floor_div/op_api/aclnn_floor_divide.cpp
  aclnnFloorDivides:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats f64 integers bool}
    axes: 8
    source: ops-math/math/floor_div/op_api/aclnn_floor_divide.cpp
  aclnnFmodScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self out: floats f64 i8 u8 indices}
    axes: 8
    source: ops-math/math/mod/op_api/aclnn_fmod_scalar.cpp
  aclnnFmodTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out promoted: floats f64 i8 u8 indices}
    axes: 8
    source: ops-math/math/mod/op_api/aclnn_fmod_tensor.cpp
  aclnnForeachAddList:
    signature: (Tensor[] x1, Tensor[] x2, Tensor alpha)
    takes: {x1: floats i8 u8 i16 i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_add_list/op_host/foreach_add_list_def.cpp
  aclnnForeachAddScalar:
    signature: (Tensor[] x, Tensor scalar)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_add_scalar/op_host/foreach_add_scalar_def.cpp
  aclnnForeachAddScalarList:
    signature: (Tensor[] x)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_add_scalar_list/op_host/foreach_add_scalar_list_def.cpp
  aclnnForeachAddcdivScalar:
    signature: (Tensor[] x1, Tensor[] x2, Tensor[] x3, Tensor scalar)
    takes: {x1: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_addcdiv_scalar/op_host/foreach_addcdiv_scalar_def.cpp
  aclnnForeachAddcdivScalarList:
    signature: (Tensor[] x1, Tensor[] x2, Tensor[] x3, Tensor scalars)
    takes: {x1: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_addcdiv_scalar_list/op_host/foreach_addcdiv_scalar_list_def.cpp
  aclnnForeachAddcmulScalar:
    signature: (Tensor[] x1, Tensor[] x2, Tensor[] x3, Tensor scalar)
    takes: {x1: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_addcmul_scalar/op_host/foreach_addcmul_scalar_def.cpp
  aclnnForeachAddcmulScalarList:
    signature: (Tensor[] x1, Tensor[] x2, Tensor[] x3, Tensor scalars)
    takes: {x1: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_addcmul_scalar_list/op_host/foreach_addcmul_scalar_list_def.cpp
  aclnnForeachCos:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_cos/op_host/foreach_cos_def.cpp
  aclnnForeachDivList:
    signature: (Tensor[] x1, Tensor[] x2)
    takes: {x1: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_div_list/op_host/foreach_div_list_def.cpp
  aclnnForeachDivScalar:
    signature: (Tensor[] x, Tensor scalar)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_div_scalar/op_host/foreach_div_scalar_def.cpp
  aclnnForeachDivScalarList:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_div_scalar_list/op_host/foreach_div_scalar_list_def.cpp
  aclnnForeachExp:
    signature: (Tensor[] x)
    takes: {x: floats i8 u8 i16}
    doubt: *registered
    source: ops-nn/foreach/foreach_exp/op_host/foreach_exp_def.cpp
  aclnnForeachExpm1:
    signature: (Tensor[] x)
    takes: {x: floats i8 u8 i16}
    doubt: *registered
    source: ops-nn/foreach/foreach_expm1/op_host/foreach_expm1_def.cpp
  aclnnForeachLerpList:
    signature: (Tensor[] x1, Tensor[] x2, Tensor[] weight)
    takes: {x1: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_lerp_list/op_host/foreach_lerp_list_def.cpp
  aclnnForeachLerpScalar:
    signature: (Tensor[] x1, Tensor[] x2, Tensor weight)
    takes: {x1: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_lerp_scalar/op_host/foreach_lerp_scalar_def.cpp
  aclnnForeachLog:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_log/op_host/foreach_log_def.cpp
  aclnnForeachLog10:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_log10/op_host/foreach_log10_def.cpp
  aclnnForeachLog1p:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_log1p/op_host/foreach_log1p_def.cpp
  aclnnForeachLog2:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_log2/op_host/foreach_log2_def.cpp
  aclnnForeachMulList:
    signature: (Tensor[] x1, Tensor[] x2)
    takes: {x1: floats i8 u8 i16 i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_mul_list/op_host/foreach_mul_list_def.cpp
  aclnnForeachMulScalar:
    signature: (Tensor[] x, Tensor scalar)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_mul_scalar/op_host/foreach_mul_scalar_def.cpp
  aclnnForeachMulScalarList:
    signature: (Tensor[] x)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_mul_scalar_list/op_host/foreach_mul_scalar_list_def.cpp
  aclnnForeachNeg:
    signature: (Tensor[] x)
    takes: {x: floats i8 u8 i16 i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_neg/op_host/foreach_neg_def.cpp
  aclnnForeachNonFiniteCheckAndUnscale:
    signature: (Tensor[] scaled_grads, Tensor found_inf, Tensor inv_scale)
    takes: {scaled_grads: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_non_finite_check_and_unscale/op_host/foreach_non_finite_check_and_unscale_def.cpp
  aclnnForeachPowList:
    signature: (Tensor[] x1, Tensor[] x2)
    takes: {x1: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_pow_list/op_host/foreach_pow_list_def.cpp
  aclnnForeachPowScalar:
    signature: (Tensor[] x, Tensor scalar)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_pow_scalar/op_host/foreach_pow_scalar_def.cpp
  aclnnForeachPowScalarList:
    signature: (Tensor[] x)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_pow_scalar_list/op_host/foreach_pow_scalar_list_def.cpp
  aclnnForeachReciprocal:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_reciprocal/op_host/foreach_reciprocal_def.cpp
  aclnnForeachRoundOffNumber:
    signature: (Tensor[] x, Tensor roundMode)
    takes: {x: floats i16}
    doubt: *registered
    source: ops-nn/foreach/foreach_round_off_number/op_host/foreach_round_off_number_def.cpp
  aclnnForeachSigmoid:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_sigmoid/op_host/foreach_sigmoid_def.cpp
  aclnnForeachSqrt:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_sqrt/op_host/foreach_sqrt_def.cpp
  aclnnForeachSubList:
    signature: (Tensor[] x1, Tensor[] x2, Tensor alpha)
    takes: {x1: floats i8 u8 i16 i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_sub_list/op_host/foreach_sub_list_def.cpp
  aclnnForeachSubScalar:
    signature: (Tensor[] x, Tensor scalar)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_sub_scalar/op_host/foreach_sub_scalar_def.cpp
  aclnnForeachSubScalarList:
    signature: (Tensor[] x)
    takes: {x: floats i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_sub_scalar_list/op_host/foreach_sub_scalar_list_def.cpp
  aclnnForeachTanh:
    signature: (Tensor[] x)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/foreach/foreach_tanh/op_host/foreach_tanh_def.cpp
  aclnnForeachZeroInplace:
    signature: (Tensor[] x)
    takes: {x: floats i16 i32}
    doubt: *registered
    source: ops-nn/foreach/foreach_zero_inplace/op_host/foreach_zero_inplace_def.cpp
  aclnnFrac:
    signature: (Tensor input, Tensor! out)
    takes: {input out: floats integers}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_frac.cpp
  aclnnFusedSgd:
    signature: (Tensor[] paramsRef, Tensor[] gradsRef, Tensor[] momentumBufferListOptionalRef, Tensor gradScaleOptional, float weightDecay, float momentum, float lr, float dampening, bool nesterov, bool maximize, bool isFirstStep)
    takes: {paramsRef: floats}
    source: ops-nn/optim/fused_sgd/op_api/aclnn_fused_sgd.cpp
  aclnnGather:
    signature: (Tensor self, int dim, Tensor index, Tensor! out)
    takes: {self out: floats f64 integers bool unsigned, index: indices}
    ascend950: {self out: floats f64 integers bool unsigned f8e4m3fn f8e5m2 float8_e8m0}
    axes: 8
    source: ops-nn/index/gather_elements_v2/op_host/op_api/aclnn_gather.cpp
  aclnnGcd:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: integers bool, out: integers unsigned, promoted: i16 indices}
    ascend950: {promoted: integers}
    axes: 8
    source: ops-math/math/gcd/op_api/aclnn_gcd.cpp
  aclnnGeScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats f64 integers bool float8s, out: floats f64 integers bool complexes unsigned}
    ascend950: {self: floats f64 integers bool unsigned}
    ascend310p: {out: floats bf16 f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/greater_equal/op_api/aclnn_ge_scalar.cpp
  aclnnGeTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool unsigned float8s, out: floats f64 integers bool complexes unsigned}
    ascend310p: {self other: floats bf16 f64 integers bool unsigned float8s, out: floats bf16 f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/greater_equal/op_api/aclnn_ge_tensor.cpp
  aclnnGelu:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats}
    axes: 8
    source: ops-nn/activation/gelu/op_api/aclnn_gelu.cpp
  aclnnGeluBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! gradInput)
    takes: {gradOutput self: floats integers bool float8s, promoted: floats float8s}
    ascend310p: {gradOutput self: floats bf16 integers bool float8s}
    axes: 8
    source: ops-nn/activation/gelu_grad/op_api/aclnn_gelu_backward.cpp
  aclnnGeluBackwardV2:
    signature: (Tensor gradOutput, Tensor self, str approximate, Tensor! gradInput)
    takes: {gradOutput self: floats integers bool float8s, gradInput: floats, promoted: floats float8s}
    ascend310p: {gradOutput self: floats bf16 integers bool float8s}
    source: ops-nn/activation/gelu_grad_v2/op_api/aclnn_gelu_backward_v2.cpp
  aclnnGeluV2:
    signature: (Tensor x, int approximate, Tensor! y)
    takes: {x y: floats}
    source: ops-nn/activation/gelu_v2/op_api/aclnn_gelu_v2.cpp
  aclnnGlu:
    signature: (Tensor self, int dim, Tensor! out)
    takes: {self out: floats f64}
    axes: 8
    source: ops-nn/activation/glu/op_host/op_api/aclnn_glu.cpp
  aclnnGluBackward:
    signature: (Tensor gradOut, Tensor self, int dim, Tensor! out)
    takes: {gradOut self out: floats f64}
    axes: 8
    source: ops-nn/activation/glu_grad/op_api/aclnn_glu_backward.cpp
  aclnnGridSampler2D:
    signature: (Tensor input, Tensor grid, int interpolationMode, int paddingMode, bool alignCorners, Tensor! out)
    takes: {input grid out: floats f64}
    gaps:
      - {socs: [ascend910b, ascend910_93], until: 8.5, lacks: {input grid: bf16}}
    source: ops-cv/image/grid_sample/op_api/aclnn_grid_sampler2d.cpp
  aclnnGridSampler2DBackward:
    signature: (Tensor gradOutput, Tensor input, Tensor grid, int interpolationMode, int paddingMode, bool alignCorners, bool[] outputMask, Tensor! inputGrad, Tensor! gridGrad)
    takes: {gradOutput input grid inputGrad gridGrad: floats f64}
    source: ops-cv/image/grid_sampler2_d_grad/op_host/op_api/aclnn_grid_sampler2d_backward.cpp
  aclnnGridSampler3D:
    signature: (Tensor input, Tensor grid, int interpolationMode, int paddingMode, bool alignCorners, Tensor! out)
    takes: {input grid out: floats f64}
    source: ops-cv/image/grid_sample/op_api/aclnn_grid_sampler3d.cpp
  aclnnGridSampler3DBackward:
    signature: (Tensor gradOutput, Tensor input, Tensor grid, int interpolationMode, int paddingMode, bool alignCorners, bool[] outputMask, Tensor! inputGrad, Tensor! gridGrad)
    takes: {gradOutput input grid inputGrad gridGrad: floats f64}
    ascend310p: {gradOutput input grid inputGrad gridGrad: floats bf16 f64}
    source: ops-cv/image/grid_sampler3_d_grad/op_host/op_api/aclnn_grid_sampler3d_backward.cpp
  aclnnGroupNorm:
    signature: (Tensor self, Tensor gamma, Tensor beta, int N, int C, int HxW, int group, float eps, Tensor! out, Tensor! meanOut, Tensor! rstdOut)
    takes: {self gamma beta out meanOut rstdOut: floats}
    axes: {self: 8}
    source: ops-nn/norm/group_norm/op_host/op_api/aclnn_group_norm.cpp
  aclnnGroupNormBackward:
    signature: (Tensor gradOut, Tensor input, Tensor mean, Tensor rstd, Tensor gamma, int N, int C, int HxW, int group, bool[] outputMask, Tensor! gradInput, Tensor! gradGammaOut, Tensor! gradBetaOut)
    takes: {gradOut input mean rstd gamma gradInput gradGammaOut gradBetaOut: floats}
    axes: 8
    source: ops-nn/norm/group_norm_grad/op_host/op_api/aclnn_group_norm_backward.cpp
  aclnnGtScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats f64 integers bool, out: floats f64 integers bool complexes unsigned}
    ascend950: {self: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/math/greater/op_api/aclnn_gt_scalar.cpp
  aclnnGtTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool unsigned float8s, out: floats f64 integers bool complexes unsigned}
    ascend310p: {self other: floats bf16 f64 integers bool unsigned float8s}
    axes: 8
    source: ops-math/math/greater/op_api/aclnn_gt_tensor.cpp
  aclnnHardshrink:
    signature: (Tensor self, Scalar lambd, Tensor! out)
    takes: {self out: floats}
    axes: 8
    source: ops-nn/activation/hard_shrink/op_api/aclnn_hardshrink.cpp
  aclnnHardshrinkBackward:
    signature: (Tensor gradOutput, Tensor self, Scalar lambd, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats}
    ascend310p: {gradOutput self gradInput: floats bf16}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {gradOutput self: bf16}}
    axes: 8
    source: ops-nn/activation/hard_shrink_grad/op_api/aclnn_hardshrink_backward.cpp
  aclnnHardsigmoid:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats i32}
    axes: 8
    source: ops-nn/activation/hard_sigmoid/op_api/aclnn_hardsigmoid.cpp
  aclnnHardsigmoidBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! out)
    takes: {gradOutput self: floats, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/hard_sigmoid_grad/op_api/aclnn_hardsigmoid_backward.cpp
  aclnnHardswish:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats}
    source: ops-nn/activation/hard_swish/op_host/op_api/aclnn_hardswish.cpp
  aclnnHardswishBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! out)
    takes: {gradOutput self out: floats}
    axes: 8
    source: ops-nn/activation/hard_swish_grad/op_host/op_api/aclnn_hardswish_backward.cpp
  aclnnHardswishBackwardV2:
    signature: (Tensor gradOutput, Tensor self, Tensor! out)
    takes: {gradOutput self out: floats}
    axes: 8
    source: ops-nn/activation/hard_swish_grad_v2/op_host/op_api/aclnn_hardswish_backward_v2.cpp
  aclnnHardtanh:
    signature: (Tensor self, Scalar clipValueMin, Scalar clipValueMax, Tensor! out)
    takes: {self out: floats f64 integers}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_hardtanh.cpp
  aclnnHardtanhBackward:
    signature: (Tensor gradOutput, Tensor self, Scalar min, Scalar max, Tensor! out)
    takes: {gradOutput self out: floats}
    axes: 8
    source: ops-nn/activation/hardtanh_grad/op_api/aclnn_hardtanh_backward.cpp
  aclnnHistc:
    signature: (Tensor self, int bins, Scalar min, Scalar max, Tensor! out)
    takes: {self out: f32 f16 integers}
    axes: 8
    source: ops-math/math/histogram_v2/op_api/aclnn_histc.cpp
  aclnnIm2col:
    signature: (Tensor self, int[] kernelSize, int[] dilation, int[] padding, int[] stride, Tensor! out)
    takes: {self: floats}
    ascend950: {self: floats f64 integers bool c64 c32 unsigned}
    ascend310p: {self: floats bf16}
    source: ops-math/conversion/im2col/op_api/aclnn_im2col.cpp
  aclnnIm2colBackward:
    signature: (Tensor gradOutput, int[] inputSize, int[] kernelSize, int[] dilation, int[] padding, int[] stride, Tensor! out)
    takes: {gradOutput out: floats}
    source: ops-cv/image/col2im/op_api/aclnn_im2col_backward.cpp
  aclnnIndex:
    signature: (Tensor self, Tensor[] indices, Tensor! out)
    takes: {self out: floats f64 integers bool, indices: indices bool}
    ascend950: {self out: floats f64 integers bool c64}
    ascend310p: {self out: floats bf16 f64 integers bool}
    axes: 8
    source: ops-nn/index/index/op_api/aclnn_index.cpp
  aclnnIndexAdd:
    signature: (Tensor self, int dim, Tensor index, Tensor source, Scalar alpha, Tensor! out)
    takes: {self source out: floats f64 integers bool, index: indices}
    axes: {self source: 8}
    source: ops-nn/index/inplace_scatter_add/op_host/op_api/aclnn_index_add.cpp
  aclnnIndexCopy:
    signature: (Tensor selfRef, int dim, Tensor index, Tensor source, Tensor! outRef)
    takes: {selfRef source outRef: floats f64 integers bool complexes, index: indices}
    ascend950: {selfRef source outRef: floats f64 integers bool complexes u32 u64}
    axes: {selfRef source: 8, index: 1}
    source: ops-nn/index/scatter_update/op_api/aclnn_index_copy.cpp
  aclnnIndexFill:
    signature: (Tensor self, int dim, Tensor index, Scalar value, Tensor! out)
    takes: {self out: floats indices bool, index: indices}
    ascend950: {self out: floats f64 integers bool}
    ascend310p: {self: ""}
    axes: 8
    source: ops-nn/index/index_fill_d/op_api/aclnn_index_fill.cpp
  aclnnIndexFillTensor:
    signature: (Tensor self, int dim, int[] index, Scalar value, Tensor! out)
    takes: {self out: floats indices bool}
    ascend950: {self out: floats f64 integers bool}
    axes: 8
    source: ops-nn/index/index_fill_d/op_api/aclnn_index_fill_tensor.cpp
  aclnnIndexPutImpl:
    signature: (Tensor selfRef, Tensor[] indices, Tensor values, bool accumulate, bool unsafe)
    takes: {selfRef values: floats f64 integers bool, indices: indices bool}
    ascend310p: {selfRef values: floats bf16 f64 integers bool}
    axes: {selfRef: 8}
    source: ops-nn/index/index_put_v2/op_api/aclnn_index_put_impl.cpp
  aclnnIndexSelect:
    signature: (Tensor self, int dim, Tensor index, Tensor! out)
    takes: {self out: floats f64 integers bool complexes unsigned, index: indices}
    axes: {self: 8}
    source: ops-nn/index/gather_v2/op_api/aclnn_index_select.cpp
  aclnnInplaceAcos:
    signature: (Tensor inputRef)
    takes: {inputRef: floats f64}
    axes: 8
    source: ops-math/math/acos/op_api/aclnn_acos.cpp
  aclnnInplaceAcosh:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/acosh/op_api/aclnn_acosh.cpp
  aclnnInplaceAdd:
    signature: (Tensor selfRef, Tensor other, Scalar alpha)
    takes: {selfRef other: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/add/op_api/aclnn_add.cpp
  aclnnInplaceAddRelu:
    signature: (Tensor selfRef, Tensor other, Scalar alpha)
    takes: {selfRef other: floats integers}
    axes: 8
    source: ops-nn/activation/relu/op_api/aclnn_add_relu.cpp
  aclnnInplaceAddcdiv:
    signature: (Tensor selfRef, Tensor tensor1, Tensor tensor2, Scalar value)
    takes: {selfRef tensor1 tensor2: floats f64 i64}
    axes: 8
    source: ops-math/math/addcdiv/op_api/aclnn_addcdiv.cpp
  aclnnInplaceAddcmul:
    signature: (Tensor selfRef, Tensor tensor1, Tensor tensor2, Scalar value)
    takes: {selfRef tensor1 tensor2: floats f64 i8 u8 indices}
    axes: 8
    source: ops-math/math/addcmul/op_api/aclnn_addcmul.cpp
  aclnnInplaceAddmm:
    signature: (Tensor selfRef, Tensor mat1, Tensor mat2, Scalar beta, Scalar alpha, int cubeMathType)
    takes: {selfRef mat1 mat2: floats}
    source: ops-nn/matmul/mat_mul_v3/op_host/op_api/aclnn_addmm.cpp
  aclnnInplaceAddr:
    signature: (Tensor selfRef, Tensor vec1, Tensor vec2, Scalar betaOptional, Scalar alphaOptional)
    takes: {selfRef vec1 vec2: floats f64 integers bool}
    axes: {selfRef: 2}
    source: ops-math/math/addr/op_api/aclnn_addr.cpp
  aclnnInplaceAdds:
    signature: (Tensor selfRef, Scalar other, Scalar alpha)
    takes: {selfRef: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/add/op_api/aclnn_add.cpp
  aclnnInplaceAsin:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-math/math/asin/op_api/aclnn_asin.cpp
  aclnnInplaceAsinh:
    signature: (Tensor inputRef)
    takes: {inputRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/asinh/op_api/aclnn_asinh.cpp
  aclnnInplaceAtan:
    signature: (Tensor inputRef)
    takes: {inputRef: floats f64}
    axes: 8
    source: ops-math/math/atan/op_api/aclnn_atan.cpp
  aclnnInplaceAtan2:
    signature: (Tensor selfRef, Tensor! other)
    takes: {selfRef other: floats f64 integers bool}
    axes: 8
    source: ops-math/math/atan2/op_api/aclnn_atan2.cpp
  aclnnInplaceAtanh:
    signature: (Tensor inputRef)
    takes: {inputRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/atanh/op_api/aclnn_atanh.cpp
  aclnnInplaceBernoulli:
    signature: (Tensor selfRef, Scalar prob, int seed, int offset)
    takes: {selfRef: floats f64 integers bool}
    ascend950: {selfRef: floats f64 integers bool unsigned}
    ascend310p: {selfRef: ""}
    axes: 8
    source: ops-math/random/dsa_gen_bit_mask/op_host/op_api/aclnn_bernoulli.cpp
  aclnnInplaceBernoulliTensor:
    signature: (Tensor selfRef, Tensor prob, int seed, int offset)
    takes: {selfRef: floats f64 integers bool, prob: floats f64}
    ascend950: {selfRef: floats f64 integers bool unsigned}
    ascend310p: {selfRef: ""}
    axes: 8
    source: ops-math/random/dsa_gen_bit_mask/op_host/op_api/aclnn_bernoulli.cpp
  aclnnInplaceBitwiseAndScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: integers bool}
    ascend950: {selfRef: integers bool u16}
    axes: 8
    source: ops-math/math/bitwise_and/op_api/aclnn_bitwise_and_scalar.cpp
  aclnnInplaceBitwiseAndTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: integers bool u16}
    axes: 8
    source: ops-math/math/bitwise_and/op_api/aclnn_bitwise_and_tensor.cpp
  aclnnInplaceBitwiseXorScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: integers bool}
    ascend950: {selfRef: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_xor/op_api/aclnn_bitwise_xor_scalar.cpp
  aclnnInplaceBitwiseXorTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: integers bool}
    ascend950: {selfRef other: integers bool unsigned}
    axes: 8
    source: ops-math/math/bitwise_xor/op_api/aclnn_bitwise_xor_tensor.cpp
  aclnnInplaceCelu:
    signature: (Tensor selfRef, Scalar alpha)
    takes: {selfRef: floats}
    axes: 8
    source: ops-nn/activation/celu_v2/op_api/aclnn_celu.cpp
  aclnnInplaceClampMax:
    signature: (Tensor selfRef, Scalar clipValueMax)
    takes: {selfRef: floats f64 integers}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnInplaceClampMaxTensor:
    signature: (Tensor selfRef, Tensor max)
    takes: {selfRef: floats f64 integers, max: floats f64 integers bool float8s}
    ascend310p: {max: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnInplaceClampMinTensor:
    signature: (Tensor selfRef, Tensor clipValueMin)
    takes: {selfRef: floats f64 integers, clipValueMin: floats f64 integers bool float8s}
    ascend310p: {clipValueMin: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_clamp.cpp
  aclnnInplaceCopy:
    signature: (Tensor selfRef, Tensor src)
    axes: 8
    source: ops-math/conversion/view_copy/op_api/aclnn_copy.cpp
  aclnnInplaceCos:
    signature: (Tensor inputRef)
    takes: {inputRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/cos/op_api/aclnn_cos.cpp
  aclnnInplaceCosh:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/cosh/op_api/aclnn_cosh.cpp
  aclnnInplaceDiv:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool complexes}
    ascend950: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnInplaceDivMod:
    signature: (Tensor selfRef, Tensor other, int mode)
    takes: {selfRef other: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnInplaceDivMods:
    signature: (Tensor selfRef, Scalar other, int mode)
    takes: {selfRef: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnInplaceDivs:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool complexes}
    ascend950: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/div/op_api/aclnn_div.cpp
  aclnnInplaceElu:
    signature: (Tensor selfRef, Scalar alpha, Scalar scale, Scalar inputScale)
    takes: {selfRef: floats f64}
    ascend310p: {selfRef: floats bf16 f64}
    axes: 8
    source: ops-nn/activation/elu/op_api/aclnn_elu.cpp
  aclnnInplaceEqScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool complexes}
    ascend950: {selfRef: floats f64 integers bool complexes u64}
    ascend310p: {selfRef: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/math/equal/op_api/aclnn_eq_scalar.cpp
  aclnnInplaceEqTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef: floats f64 integers bool complexes, other: floats f64 integers bool complexes c32 float8s}
    ascend950: {selfRef other: floats f64 integers bool complexes u64}
    ascend310p: {selfRef: floats f64 integers bool complexes u32 u64, other: tried}
    axes: 8
    source: ops-math/math/equal/op_api/aclnn_eq_tensor.cpp
  aclnnInplaceErf:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-math/math/erf/op_api/aclnn_erf.cpp
  aclnnInplaceErfc:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-math/math/erfc/op_api/aclnn_erfc.cpp
  aclnnInplaceErfinv:
    signature: (Tensor selfRef)
    takes: {selfRef: floats}
    axes: 8
    source: ops-nn/activation/erfinv/op_api/aclnn_erfinv.cpp
  aclnnInplaceExp:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/exp/op_api/aclnn_exp.cpp
  aclnnInplaceExp2:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_exp2.cpp
  aclnnInplaceExpm1:
    signature: (Tensor selfRef)
    takes: {selfRef: floats}
    axes: 8
    source: ops-math/math/expm1/op_api/aclnn_expm1.cpp
  aclnnInplaceFillDiagonal:
    signature: (Tensor selfRef, Scalar fillValue, bool wrap)
    takes: {selfRef: floats f64 integers bool}
    axes: 8
    source: ops-math/conversion/fill_diagonal_v2/op_host/op_api/aclnn_fill_diagonal.cpp
  aclnnInplaceFillScalar:
    signature: (Tensor selfRef, Scalar value)
    takes: {selfRef: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/conversion/fill/op_api/aclnn_fill_scalar.cpp
  aclnnInplaceFillTensor:
    signature: (Tensor selfRef, Tensor value)
    takes: {selfRef: floats f64 integers bool complexes}
    axes: {selfRef: 8}
    source: ops-math/conversion/fill/op_api/aclnn_fill_tensor.cpp
  aclnnInplaceFloor:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 integers unsigned}
    axes: 8
    source: ops-math/math/floor/op_api/aclnn_floor.cpp
  aclnnInplaceFloorDivide:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool}
    axes: 8
    source: ops-math/math/floor_div/op_api/aclnn_floor_divide.cpp
  aclnnInplaceFloorDivides:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool}
    axes: 8
    source: ops-math/math/floor_div/op_api/aclnn_floor_divide.cpp
  aclnnInplaceFmodScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 i8 u8 indices}
    axes: 8
    source: ops-math/math/mod/op_api/aclnn_fmod_scalar.cpp
  aclnnInplaceFmodTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other promoted: floats f64 i8 u8 indices}
    axes: 8
    source: ops-math/math/mod/op_api/aclnn_fmod_tensor.cpp
  aclnnInplaceFrac:
    signature: (Tensor inputRef)
    takes: {inputRef: floats integers}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_frac.cpp
  aclnnInplaceGeScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool}
    ascend950: {selfRef: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/math/greater_equal/op_api/aclnn_ge_scalar.cpp
  aclnnInplaceGeTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef: floats f64 integers bool unsigned, other: floats f64 integers bool unsigned float8s}
    ascend310p: {selfRef: floats bf16 f64 integers bool unsigned, other: floats bf16 f64 integers bool unsigned float8s}
    axes: 8
    source: ops-math/math/greater_equal/op_api/aclnn_ge_tensor.cpp
  aclnnInplaceGtScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool}
    ascend950: {selfRef: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/math/greater/op_api/aclnn_gt_scalar.cpp
  aclnnInplaceGtTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef: floats f64 integers bool unsigned, other: floats f64 integers bool unsigned float8s}
    ascend310p: {other: floats bf16 f64 integers bool unsigned float8s}
    axes: 8
    source: ops-math/math/greater/op_api/aclnn_gt_tensor.cpp
  aclnnInplaceHardsigmoid:
    signature: (Tensor self)
    takes: {self: floats i32}
    axes: 8
    source: ops-nn/activation/hard_sigmoid/op_api/aclnn_hardsigmoid.cpp
  aclnnInplaceHardswish:
    signature: (Tensor self)
    takes: {self: floats}
    source: ops-nn/activation/hard_swish/op_host/op_api/aclnn_hardswish.cpp
  aclnnInplaceHardtanh:
    signature: (Tensor selfRef, Scalar clipValueMin, Scalar clipValueMax)
    takes: {selfRef: floats f64 integers}
    axes: 8
    source: ops-math/conversion/clip_by_value_v2/op_api/aclnn_hardtanh.cpp
  aclnnInplaceIndexCopy:
    signature: (Tensor selfRef, int dim, Tensor index, Tensor source)
    takes: {selfRef source: floats f64 integers bool complexes, index: indices}
    ascend950: {selfRef source: floats f64 integers bool complexes u32 u64}
    axes: {selfRef source: 8, index: 1}
    source: ops-nn/index/scatter_update/op_api/aclnn_index_copy.cpp
  aclnnInplaceIndexFill:
    signature: (Tensor selfRef, int dim, Tensor index, Scalar value)
    takes: {selfRef: floats indices bool, index: indices}
    ascend950: {selfRef: floats f64 integers bool}
    ascend310p: {selfRef: ""}
    axes: {selfRef: 8}
    source: ops-nn/index/index_fill_d/op_api/aclnn_index_fill.cpp
  aclnnInplaceIndexFillTensor:
    signature: (Tensor selfRef, int dim, int[] index, Scalar value)
    takes: {selfRef: floats indices bool}
    ascend950: {selfRef: floats f64 integers bool}
    axes: 8
    source: ops-nn/index/index_fill_d/op_api/aclnn_index_fill_tensor.cpp
  aclnnInplaceLeScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool u16}
    ascend950: {selfRef: floats f64 integers bool u16 u64}
    ascend310p: {selfRef: floats bf16 f64 integers bool u16 u64}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {selfRef: bf16 u64}}
    axes: 8
    source: ops-math/math/less_equal/op_api/aclnn_le_scalar.cpp
  aclnnInplaceLeTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool u16}
    ascend950: {selfRef other: floats f64 integers bool u16 u64}
    axes: 8
    skips_empty: true
    source: ops-math/math/less_equal/op_api/aclnn_le_tensor.cpp
  aclnnInplaceLeakyRelu:
    signature: (Tensor selfRef, Scalar negativeSlope)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-nn/activation/leaky_relu/op_api/aclnn_leaky_relu.cpp
  aclnnInplaceLerp:
    signature: (Tensor selfRef, Tensor end, Tensor weight)
    takes: {selfRef end weight: floats}
    source: ops-math/math/lerp/op_api/aclnn_lerp_tensor.cpp
  aclnnInplaceLerps:
    signature: (Tensor selfRef, Tensor end, Scalar weight)
    takes: {selfRef end: floats}
    source: ops-math/math/lerp/op_api/aclnn_lerp_scalar.cpp
  aclnnInplaceLog:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/log/op_api/aclnn_log.cpp
  aclnnInplaceLog10:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/log/op_api/aclnn_log10.cpp
  aclnnInplaceLog1p:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-math/math/log1p/op_api/aclnn_log1p.cpp
  aclnnInplaceLog2:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/log/op_api/aclnn_log2.cpp
  aclnnInplaceLogicalAnd:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool complexes}
    ascend310p: {selfRef other: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/math/logical_and/op_api/aclnn_logical_and.cpp
  aclnnInplaceLogicalNot:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 integers bool}
    ascend310p: {selfRef: floats bf16 f64 integers bool}
    source: ops-math/math/logical_not/op_api/aclnn_logical_not.cpp
  aclnnInplaceLogicalOr:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/logical_or/op_api/aclnn_logical_or.cpp
  aclnnInplaceLtScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool}
    ascend950: {selfRef: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/math/less/op_api/aclnn_lt_scalar.cpp
  aclnnInplaceLtTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/math/less/op_api/aclnn_lt_tensor.cpp
  aclnnInplaceMaskedFillScalar:
    signature: (Tensor selfRef, Tensor mask, Scalar value)
    takes: {selfRef: floats i8 indices bool, mask: bool}
    axes: 8
    source: ops-math/conversion/masked_fill/op_api/aclnn_masked_fill_scalar.cpp
  aclnnInplaceMaskedFillTensor:
    signature: (Tensor selfRef, Tensor mask, Tensor value)
    takes: {selfRef value: floats i8 indices bool, mask: bool}
    ascend310p: {value: floats bf16 i8 indices bool}
    axes: {selfRef mask: 8}
    source: ops-math/conversion/masked_fill/op_api/aclnn_masked_fill_tensor.cpp
  aclnnInplaceMaskedScatter:
    signature: (Tensor selfRef, Tensor mask, Tensor source)
    takes: {selfRef source: floats f64 integers bool, mask: u8 bool}
    axes: 8
    source: ops-nn/index/masked_scatter/op_api/aclnn_masked_scatter.cpp
  aclnnInplaceMish:
    signature: (Tensor selfRef)
    takes: {selfRef: floats}
    axes: 8
    source: ops-nn/activation/mish/op_api/aclnn_mish.cpp
  aclnnInplaceMul:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool complexes}
    source: ops-math/math/mul/op_api/aclnn_mul.cpp
  aclnnInplaceMuls:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool complexes}
    source: ops-math/math/mul/op_api/aclnn_mul.cpp
  aclnnInplaceNanToNum:
    signature: (Tensor selfRef, float nan, float posinf, float neginf)
    takes: {selfRef: floats integers bool}
    ascend310p: {selfRef: ""}
    axes: 8
    source: ops-math/math/nan_to_num/op_api/aclnn_nan_to_num.cpp
  aclnnInplaceNeScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 integers bool complexes}
    ascend950: {selfRef: floats f64 integers bool complexes u64}
    axes: 8
    source: ops-math/math/not_equal/op_api/aclnn_ne_scalar.cpp
  aclnnInplaceNeTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef other: floats f64 integers bool complexes}
    ascend950: {selfRef other: floats f64 integers bool complexes u64}
    axes: 8
    skips_empty: true
    source: ops-math/math/not_equal/op_api/aclnn_ne_tensor.cpp
  aclnnInplaceNormal:
    signature: (Tensor selfRef, float mean, float std, int seed, int offset)
    takes: {selfRef: floats f64 integers bool}
    axes: 8
    source: ops-math/random/dsa_random_normal/op_host/op_api/aclnn_normal.cpp
  aclnnInplaceNormalTensor:
    signature: (Tensor selfRef, float mean, float std, Tensor seedTensor, Tensor offsetTensor, int offset)
    takes: {selfRef: floats f64 integers bool, seedTensor offsetTensor: i64}
    source: ops-math/random/dsa_random_normal/op_host/op_api/aclnn_normal.cpp
  aclnnInplaceOne:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 integers bool}
    axes: 8
    source: ops-math/math/ones_like/op_api/aclnn_ones.cpp
  aclnnInplacePowTensorScalar:
    signature: (Tensor self, Scalar exponent)
    takes: {self: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_pow.cpp
  aclnnInplacePowTensorTensor:
    signature: (Tensor self, Tensor exponent)
    takes: {self: floats f64 integers complexes, exponent: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_pow_tensor_tensor.cpp
  aclnnInplacePut:
    signature: (Tensor selfRef, Tensor index, Tensor source, bool accumulate)
    takes: {selfRef source: floats f64 integers bool complexes, index: indices}
    axes: {selfRef index: 8}
    source: ops-nn/index/scatter_nd_update/op_api/aclnn_put.cpp
  aclnnInplaceRReluWithNoise:
    signature: (Tensor self, Tensor noise, Scalar lower, Scalar upper, bool training, int seed, int offset)
    takes: {self noise: floats}
    source: ops-nn/activation/leaky_relu/op_api/aclnn_rrelu_with_noise.cpp
  aclnnInplaceRandom:
    signature: (Tensor selfRef, int from, int to, int seed, int offset)
    takes: {selfRef: floats f64 integers bool complexes}
    ascend950: {selfRef: floats f64 integers bool}
    ascend310p: {selfRef: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/random/dsa_random_uniform/op_host/op_api/aclnn_random.cpp
  aclnnInplaceRandomTensor:
    signature: (Tensor selfRef, int from, int to, Tensor seedTensor, Tensor offsetTensor, int offset)
    takes: {selfRef: floats f64 integers bool complexes, offsetTensor: floats f64 integers bool unsigned}
    ascend950: {selfRef: floats f64 integers bool, seedTensor offsetTensor: i64}
    ascend310p: {selfRef: floats bf16 f64 integers bool complexes, seedTensor offsetTensor: i64}
    axes: {selfRef: 8}
    source: ops-math/random/dsa_random_uniform/op_host/op_api/aclnn_random.cpp
  aclnnInplaceRandomWithoutFromTo:
    signature: (Tensor selfRef, int seed, int offset)
    takes: {selfRef: floats f64 integers bool complexes}
    ascend950: {selfRef: floats f64 integers bool}
    ascend310p: {selfRef: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/random/dsa_random_uniform/op_host/op_api/aclnn_random.cpp
  aclnnInplaceRandomWithoutFromToTensor:
    signature: (Tensor selfRef, Tensor seedTensor, Tensor offsetTensor, int offset)
    takes: {selfRef: floats f64 integers bool complexes, seedTensor offsetTensor: i64}
    ascend950: {selfRef: floats f64 integers bool}
    ascend310p: {selfRef: floats bf16 f64 integers bool complexes}
    source: ops-math/random/dsa_random_uniform/op_host/op_api/aclnn_random.cpp
  aclnnInplaceReciprocal:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/reciprocal/op_api/aclnn_reciprocal.cpp
  aclnnInplaceRelu:
    signature: (Tensor selfRef)
    takes: {selfRef: floats i8 u8 indices}
    axes: 8
    source: ops-nn/activation/relu/op_api/aclnn_relu.cpp
  aclnnInplaceRemainderTensorScalar:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats f64 indices}
    axes: 8
    source: ops-math/math/floor_mod/op_api/aclnn_remainder.cpp
  aclnnInplaceRemainderTensorTensor:
    signature: (Tensor selfRef, Tensor other)
    takes: {selfRef: floats f64 integers float8s, other: floats f64 integers bool float8s, promoted: floats f64 indices float8s}
    ascend310p: {selfRef: floats bf16 f64 integers float8s, other: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/math/floor_mod/op_api/aclnn_remainder.cpp
  aclnnInplaceRenorm:
    signature: (Tensor selfRef, Scalar p, int dim, Scalar maxNorm)
    takes: {selfRef: floats}
    ascend310p: {selfRef: floats bf16}
    axes: 8
    source: ops-nn/norm/renorm/op_api/aclnn_renorm.cpp
  aclnnInplaceRoundDecimals:
    signature: (Tensor selfRef, int decimals)
    takes: {selfRef: floats f64 indices}
    ascend310p: {selfRef: floats bf16 f64 indices}
    axes: 8
    source: ops-math/math/round/op_api/aclnn_round.cpp
  aclnnInplaceRsqrt:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/rsqrt/op_api/aclnn_rsqrt.cpp
  aclnnInplaceScatter:
    signature: (Tensor selfRef, int dim, Tensor index, Tensor src, int reduce)
    takes: {selfRef src: floats f64 integers bool complexes, index: indices}
    axes: 8
    source: ops-nn/index/scatter_elements_v2/op_api/aclnn_scatter.cpp
  aclnnInplaceScatterValue:
    signature: (Tensor selfRef, int dim, Tensor index, Scalar value, int reduce)
    takes: {selfRef: floats f64 integers bool complexes, index: indices}
    source: ops-nn/index/scatter_elements_v2/op_api/aclnn_scatter.cpp
  aclnnInplaceSigmoid:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-nn/activation/sigmoid/op_api/aclnn_sigmoid.cpp
  aclnnInplaceSin:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/sin/op_api/aclnn_sin.cpp
  aclnnInplaceSinc:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64}
    axes: 8
    source: ops-math/math/sinc/op_api/aclnn_sinc.cpp
  aclnnInplaceSinh:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/sinh/op_api/aclnn_sinh.cpp
  aclnnInplaceSqrt:
    signature: (Tensor self)
    takes: {self: floats f64 complexes}
    axes: 8
    source: ops-math/math/sqrt/op_api/aclnn_sqrt.cpp
  aclnnInplaceSub:
    signature: (Tensor selfRef, Tensor other, Scalar alpha)
    takes: {selfRef other: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_sub.cpp
  aclnnInplaceSubs:
    signature: (Tensor selfRef, Scalar other, Scalar alpha)
    takes: {selfRef: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_sub.cpp
  aclnnInplaceTan:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 complexes}
    axes: 8
    source: ops-math/math/tan/op_api/aclnn_tan.cpp
  aclnnInplaceTanh:
    signature: (Tensor selfRef)
    takes: {selfRef: floats}
    axes: 8
    source: ops-math/math/tanh/op_api/aclnn_tanh.cpp
  aclnnInplaceThreshold:
    signature: (Tensor selfRef, Scalar threshold, Scalar value)
    takes: {selfRef: floats integers}
    axes: 8
    source: ops-nn/activation/threshold/op_host/op_api/aclnn_threshold.cpp
  aclnnInplaceTril:
    signature: (Tensor selfRef, int diagonal)
    takes: {selfRef: floats f64 integers bool unsigned}
    ascend950: {selfRef: floats f64 integers bool c64 c32 unsigned}
    axes: 8
    source: ops-math/conversion/tril/op_api/aclnn_tril.cpp
  aclnnInplaceTriu:
    signature: (Tensor selfRef, int diagonal)
    takes: {selfRef: floats f64 integers bool unsigned}
    ascend950: {selfRef: floats f64 integers bool c64 c32 unsigned}
    axes: 8
    source: ops-math/conversion/triu/op_api/aclnn_triu.cpp
  aclnnInplaceUniform:
    signature: (Tensor selfRef, float from, float to, int seed, int offset)
    takes: {selfRef: floats f64 integers}
    axes: 8
    source: ops-math/random/dsa_random_uniform/op_host/op_api/aclnn_uniform.cpp
  aclnnInplaceUniformTensor:
    signature: (Tensor selfRef, float from, float to, Tensor seedTensor, Tensor offsetTensor, int offset)
    takes: {selfRef: floats f64 integers}
    ascend950: {seedTensor offsetTensor: i64 u64}
    ascend310p: {seedTensor offsetTensor: i64 u64}
    axes: {selfRef: 8}
    source: ops-math/random/dsa_random_uniform/op_host/op_api/aclnn_uniform.cpp
  aclnnInplaceXLogYScalarOther:
    signature: (Tensor selfRef, Scalar other)
    takes: {selfRef: floats}
    axes: 8
    source: ops-math/math/xlogy/op_api/aclnn_x_log_y_scalar_other.cpp
  aclnnInplaceZero:
    signature: (Tensor selfRef)
    takes: {selfRef: floats f64 integers bool complexes u16}
    ascend950: {selfRef: floats f64 integers bool complexes u16 f8e4m3fn f8e5m2 hif8}
    ascend310p: {selfRef: floats bf16 f64 integers bool complexes u16}
    source: ops-math/math/zero_op/op_api/aclnn_zero.cpp
  aclnnInverse:
    signature: (Tensor self, Tensor! out)
    takes: {self: f32 f16 f64 complexes, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/index/matrix_inverse/op_host/op_api/aclnn_inverse.cpp
  aclnnIsClose:
    signature: (Tensor self, Tensor other, float rtol, float atol, bool equalNan, Tensor! out)
    takes: {self other: floats f64 integers bool}
    axes: 8
    source: ops-math/math/is_close/op_api/aclnn_isclose.cpp
  aclnnIsFinite:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool, out: bool}
    axes: 8
    source: ops-math/math/is_finite/op_api/aclnn_is_finite.cpp
  aclnnIsInScalarTensor:
    signature: (Scalar element, Tensor testElements, bool assumeUnique, bool invert, Tensor! out)
    takes: {testElements: floats f64 integers, out: bool}
    axes: 8
    source: ops-math/math/equal/op_api/aclnn_isin.cpp
  aclnnIsInTensorScalar:
    signature: (Tensor element, Scalar testElement, bool assumeUnique, bool invert, Tensor! out)
    takes: {element: floats f64 integers, out: bool}
    axes: 8
    source: ops-math/math/equal/op_api/aclnn_isin_tensor_scalar.cpp
  aclnnIsNegInf:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats integers bool, out: bool}
    axes: 8
    source: ops-math/math/is_neg_inf/op_api/aclnn_isneginf.cpp
  aclnnIsPosInf:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats integers bool, out: bool}
    axes: 8
    source: ops-math/math/is_pos_inf/op_api/aclnn_isposinf.cpp
  aclnnKlDiv:
    signature: (Tensor self, Tensor target, int reduction, bool logTarget, Tensor! out)
    takes: {self target out: floats}
    axes: 8
    source: ops-math/math/kl_div_v2/op_api/aclnn_kl_div.cpp
  aclnnKthvalue:
    signature: (Tensor self, int k, int dim, bool keepdim, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self valuesOut: floats integers, indicesOut: i64}
    ascend950: {self valuesOut: floats integers unsigned}
    axes: 8
    skips_empty: true
    source: ops-nn/index/gather_v2/op_api/aclnn_kthvalue.cpp
  aclnnL1Loss:
    signature: (Tensor self, Tensor target, int reduction, Tensor! out)
    takes: {self target: floats integers bool float8s, promoted: floats i64 float8s}
    ascend310p: {self target: floats bf16 integers bool float8s}
    axes: 8
    source: ops-nn/loss/lp_loss/op_api/aclnn_l1_loss.cpp
  aclnnLayerNorm:
    signature: (Tensor input, int[] normalizedShape, Tensor weightOptional, Tensor biasOptional, float eps, Tensor! out, Tensor! meanOutOptional, Tensor! rstdOutOptional)
    takes: {input weightOptional biasOptional out meanOutOptional rstdOutOptional: floats}
    axes: 8
    source: ops-nn/norm/layer_norm_v4/op_host/op_api/aclnn_layer_norm.cpp
  aclnnLayerNormBackward:
    signature: (Tensor gradOut, Tensor input, int[] normalizedShape, Tensor mean, Tensor rstd, Tensor weightOptional, Tensor biasOptional, bool[] outputMask, Tensor! gradInputOut, Tensor! gradWeightOut, Tensor! gradBiasOut)
    takes: {gradOut input mean rstd weightOptional biasOptional gradInputOut gradWeightOut gradBiasOut: floats}
    ascend310p: {gradOut input mean rstd weightOptional biasOptional gradInputOut gradWeightOut gradBiasOut: floats bf16}
    axes: 8
    source: ops-nn/norm/layer_norm_grad_v3/op_host/op_api/aclnn_layer_norm_backward.cpp
  aclnnLeScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self out: floats f64 integers bool u16}
    ascend950: {self: floats f64 integers bool u16 u64, out: floats f64 integers bool complexes unsigned}
    ascend310p: {self out: floats bf16 f64 integers bool u16 u64}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {self: bf16 u64}}
    axes: 8
    source: ops-math/math/less_equal/op_api/aclnn_le_scalar.cpp
  aclnnLeTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool u16}
    ascend950: {self other: floats f64 integers bool u16 u64, out: floats f64 integers bool complexes unsigned}
    axes: 8
    skips_empty: true
    source: ops-math/math/less_equal/op_api/aclnn_le_tensor.cpp
  aclnnLeakyRelu:
    signature: (Tensor self, Scalar negativeSlope, Tensor! out)
    takes: {self: floats f64, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/leaky_relu/op_api/aclnn_leaky_relu.cpp
  aclnnLeakyReluBackward:
    signature: (Tensor gradOutput, Tensor self, Scalar negativeSlope, bool selfIsResult, Tensor! out)
    takes: {gradOutput self: floats f64, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/leaky_relu_grad/op_api/aclnn_leaky_relu_backward.cpp
  aclnnLeftShift:
    signature: (Tensor self, Tensor shiftBits, Tensor! out)
    takes: {self shiftBits out: integers unsigned}
    axes: 8
    source: ops-math/math/left_shift/op_api/aclnn_left_shift.cpp
  aclnnLeftShifts:
    signature: (Tensor self, Scalar shiftBits, Tensor! out)
    takes: {self: integers, out: integers unsigned}
    axes: 8
    skips_empty: true
    source: ops-math/math/left_shift/op_api/aclnn_left_shift.cpp
  aclnnLerp:
    signature: (Tensor self, Tensor end, Tensor weight, Tensor! out)
    takes: {self end weight out: floats}
    source: ops-math/math/lerp/op_api/aclnn_lerp_tensor.cpp
  aclnnLerps:
    signature: (Tensor self, Tensor end, Scalar weight, Tensor! out)
    takes: {self end: floats, out: floats f64}
    source: ops-math/math/lerp/op_api/aclnn_lerp_scalar.cpp
  aclnnLinalgCholesky:
    signature: (Tensor self, bool upper, Tensor! out)
    takes: {self out: floats}
    ascend310p: {self: ""}
    gaps:
      - {socs: [ascend910b, ascend910_93], until: 8.5, lacks: {self: f16}}
    axes: 8
    source: ops-math/math/cholesky/op_api/aclnn_linalg_cholesky.cpp
  aclnnLinalgCross:
    signature: (Tensor self, Tensor other, int dim, Tensor! out)
    takes: {self other out: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/cross/op_api/aclnn_linalg_cross.cpp
  aclnnLinalgQr:
    signature: (Tensor self, int mode, Tensor! Q, Tensor! R)
    takes: {self Q R: f32 f16 f64 complexes}
    axes: 8
    source: ops-math/math/qr/op_api/aclnn_linalg_qr.cpp
  aclnnLinalgVectorNorm:
    signature: (Tensor self, Scalar ord, int[] dims, bool keepDims, ScalarType dtype, Tensor! out)
    takes: {self out: floats f64 integers bool unsigned float8s}
    ascend950: {self out: floats}
    ascend310p: {self out: floats bf16 f64 integers bool unsigned float8s}
    gaps:
      - lacks: {self: f64 integers bool unsigned float8s}
        doubt: its list of dtypes lacks it, though the function goes on
    axes: 8
    skips_empty: true
    source: ops-nn/norm/lp_norm_v2/op_api/aclnn_linalg_vector_norm.cpp
  aclnnLinspace:
    signature: (Scalar start, Scalar end, int steps, Tensor! out)
    takes: {out: floats f64 integers}
    ascend310p: {out: floats f64 i8 u8 i32}
    gaps:
      - {socs: [ascend910b, ascend910_93], until: 8.5, lacks: {out: i64}}
    source: ops-math/math/lin_space/op_api/aclnn_linspace.cpp
  aclnnLog:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    axes: 8
    source: ops-math/math/log/op_api/aclnn_log.cpp
  aclnnLog10:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {self: floats bf16 f64 integers bool complexes, out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/log/op_api/aclnn_log10.cpp
  aclnnLog1p:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool, out: floats f64}
    axes: 8
    source: ops-math/math/log1p/op_api/aclnn_log1p.cpp
  aclnnLog2:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    axes: 8
    source: ops-math/math/log/op_api/aclnn_log2.cpp
  aclnnLogAddExp:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool unsigned, out: floats}
    axes: 8
    source: ops-math/math/log_add_exp/op_api/aclnn_logaddexp.cpp
  aclnnLogAddExp2:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool unsigned, out: floats}
    axes: 8
    source: ops-math/math/log_add_exp/op_api/aclnn_logaddexp2.cpp
  aclnnLogSigmoid:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats}
    source: ops-nn/activation/log_sigmoid/op_api/aclnn_logsigmoid.cpp
  aclnnLogSigmoidBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor buffer, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats}
    source: ops-nn/activation/logsigmoid_grad/op_api/aclnn_logsigmoid_backward.cpp
  aclnnLogSigmoidForward:
    signature: (Tensor self, Tensor! out, Tensor! buffer)
    takes: {self out: floats}
    source: ops-nn/activation/log_sigmoid/op_api/aclnn_logsigmoid.cpp
  aclnnLogSoftmax:
    signature: (Tensor self, int dim, Tensor! out)
    takes: {self out: floats f64}
    axes: 8
    source: ops-nn/activation/log_softmax_v2/op_api/aclnn_log_softmax.cpp
  aclnnLogSoftmaxBackward:
    signature: (Tensor gradOutput, Tensor output, int dim, Tensor! out)
    takes: {gradOutput output: floats}
    axes: 8
    skips_empty: true
    source: ops-nn/activation/log_softmax_grad/op_api/aclnn_logsoftmax_backward.cpp
  aclnnLogSpace:
    signature: (Scalar start, Scalar end, int steps, float base, Tensor result)
    takes: {result: floats}
    ascend310p: {result: floats bf16}
    source: ops-math/math/logspace/op_api/aclnn_logspace.cpp
  aclnnLogSumExp:
    signature: (Tensor self, int[] dim, bool keepDim, Tensor! out)
    takes: {self: floats integers bool, out: floats}
    axes: 8
    source: ops-math/math/reduce_log_sum_exp/op_api/aclnn_logsumexp.cpp
  aclnnLogicalAnd:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool complexes}
    ascend310p: {self other: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/math/logical_and/op_api/aclnn_logical_and.cpp
  aclnnLogicalNot:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64 integers bool}
    ascend310p: {self out: floats bf16 f64 integers bool}
    source: ops-math/math/logical_not/op_api/aclnn_logical_not.cpp
  aclnnLogicalOr:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool complexes}
    ascend950: {out: floats f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/logical_or/op_api/aclnn_logical_or.cpp
  aclnnLogicalXor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/not_equal/op_api/aclnn_logical_xor.cpp
  aclnnLogit:
    signature: (Tensor input)
    takes: {input: floats}
    doubt: *registered
    source: ops-nn/loss/logit/op_host/logit_def.cpp
  aclnnLogitGrad:
    signature: (Tensor x, Tensor dy)
    takes: {x: floats}
    doubt: *registered
    source: ops-nn/loss/logit_grad/op_host/logit_grad_def.cpp
  aclnnLtScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats f64 integers bool, out: floats f64 integers bool unsigned}
    ascend950: {self: floats f64 integers bool unsigned, out: floats f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/less/op_api/aclnn_lt_scalar.cpp
  aclnnLtTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool unsigned}
    ascend950: {out: floats f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/less/op_api/aclnn_lt_tensor.cpp
  aclnnMaskedScale:
    signature: (Tensor self, Tensor mask, float scale, Tensor! out)
    takes: {self: ""}
    ascend950: {self out: floats, mask: f32 f16 i8 u8}
    source: ops-math/math/masked_scale/op_api/aclnn_masked_scale.cpp
  aclnnMaskedSelect:
    signature: (Tensor self, Tensor mask, Tensor! out)
    takes: {self out: floats f64 integers bool, mask: u8 bool}
    ascend950: {self out: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/conversion/masked_select_v3/op_api/aclnn_masked_select.cpp
  aclnnMatmul:
    signature: (Tensor self, Tensor mat2, Tensor! out, int cubeMathType)
    takes: {self mat2 out: floats}
    axes: 6
    source: ops-nn/matmul/mat_mul_v3/op_host/op_api/aclnn_matmul.cpp
  aclnnMax:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_max/op_api/aclnn_max.cpp
  aclnnMaxDim:
    signature: (Tensor self, int dim, bool keepdim, Tensor! out, Tensor! indices)
    takes: {self out: floats i64 bool}
    ascend950: {self out: floats indices bool}
    axes: 8
    source: ops-math/math/arg_max_with_value/op_api/aclnn_max_dim.cpp
  aclnnMaxPool2dWithIndices:
    signature: (Tensor self, int[] kernelSize, int[] stride, int[] padding, int[] dilation, bool ceilMode, Tensor! out, Tensor! indices)
    takes: {self out: floats, indices: indices}
    ascend310p: {self: ""}
    source: ops-nn/pooling/max_pool3d_with_argmax_v2/op_api/aclnn_max_pool2d_with_indices.cpp
  aclnnMaxPool2dWithIndicesBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor indices, int[] kernelSize, int[] stride, int[] padding, int[] dilation, bool ceilMode, Tensor! gradInput)
    takes: {gradOutput self gradInput: f32, indices: i8 i32}
    ascend950: {gradOutput self gradInput: floats, indices: indices}
    ascend310p: {gradOutput: ""}
    source: ops-nn/pooling/max_pool3d_grad_with_argmax/op_api/aclnn_max_pool2d_with_indices_backward.cpp
  aclnnMaxPool2dWithMask:
    signature: (Tensor self, int[] kernelSize, int[] stride, int[] padding, int[] dilation, bool ceilMode, Tensor! out, Tensor! indices)
    takes: {self out: floats, indices: i8}
    ascend950: {self out indices: tried}
    ascend310p: {self out: f32}
    source: ops-nn/pooling/max_pool3d_with_argmax_v2/op_api/aclnn_max_pool2d_with_indices.cpp
  aclnnMaxPool2dWithMaskBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor indices, int[] kernelSize, int[] stride, int[] padding, int[] dilation, bool ceilMode, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats, indices: i8}
    ascend950: {gradOutput self indices gradInput: tried}
    ascend310p: {gradOutput: ""}
    source: ops-nn/pooling/max_pool3d_grad_with_argmax/op_api/aclnn_max_pool2d_with_indices_backward.cpp
  aclnnMaxPool3dWithArgmax:
    signature: (Tensor self, int[] kernelSize, int[] stride, int[] padding, int[] dilation, bool ceilMode, Tensor! out, Tensor! indices)
    takes: {self out: floats, indices: i32}
    ascend950: {indices: indices}
    ascend310p: {self: ""}
    source: ops-nn/pooling/max_pool3d_with_argmax_v2/op_api/aclnn_max_pool3d_with_argmax.cpp
  aclnnMaxPool3dWithArgmaxBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor indices, int[] kernelSize, int[] stride, int[] padding, int[] dilation, bool ceilMode, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats, indices: i32}
    ascend950: {indices: indices}
    ascend310p: {gradOutput: ""}
    source: ops-nn/pooling/max_pool3d_grad_with_argmax/op_api/aclnn_max_pool3d_with_argmax_backward.cpp
  aclnnMaxUnpool2d:
    signature: (Tensor self, Tensor indices, int[] outputSize, Tensor! outRef)
    takes: {self outRef: f32 f16 f64 integers, indices: indices}
    source: ops-nn/index/scatter_elements/op_api/aclnn_max_unpool2d.cpp
  aclnnMaxUnpool3d:
    signature: (Tensor self, Tensor indices, int[] outputSize, int[] stride, int[] padding, Tensor! outRef)
    takes: {self outRef: f32 f16 f64 integers, indices: indices}
    source: ops-nn/index/scatter_elements/op_api/aclnn_max_unpool3d.cpp
  aclnnMaximum:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool}
    axes: 8
    source: ops-math/math/maximum/op_api/aclnn_maximum.cpp
  aclnnMean:
    signature: (Tensor self, int[] dim, bool keepDim, ScalarType dtype, Tensor! out)
    takes: {self out: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/reduce_mean/op_api/aclnn_mean.cpp
  aclnnMedian:
    signature: (Tensor self, Tensor! valuesOut)
    takes: {self valuesOut: f32 f16 integers}
    axes: 8
    source: ops-nn/index/gather_v2/op_api/aclnn_median.cpp
  aclnnMedianDim:
    signature: (Tensor self, int dim, bool keepDim, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self valuesOut: f32 f16 integers, indicesOut: i64}
    axes: 8
    skips_empty: true
    source: ops-nn/index/gather_v2/op_api/aclnn_median.cpp
  aclnnMin:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64 integers bool}
    axes: 8
    source: ops-math/math/reduce_min/op_api/aclnn_min.cpp
  aclnnMinDim:
    signature: (Tensor self, int dim, bool keepdim, Tensor! out, Tensor! indices)
    takes: {self out: floats i64 bool}
    ascend950: {self out: floats indices bool}
    axes: 8
    source: ops-math/math/arg_min_with_value/op_api/aclnn_min_dim.cpp
  aclnnMinimum:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool}
    axes: 8
    source: ops-math/math/minimum/op_api/aclnn_minimum.cpp
  aclnnMish:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats}
    axes: 8
    source: ops-nn/activation/mish/op_api/aclnn_mish.cpp
  aclnnMishBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats}
    axes: 8
    source: ops-nn/activation/mish_grad/op_api/aclnn_mish_backward.cpp
  aclnnMm:
    signature: (Tensor self, Tensor mat2, Tensor! out, int cubeMathType)
    takes: {self mat2 out: floats}
    source: ops-nn/matmul/mat_mul_v3/op_host/op_api/aclnn_mm.cpp
  aclnnMseLoss:
    signature: (Tensor self, Tensor target, int reduction, Tensor! out)
    takes: {self target out: floats}
    axes: 8
    source: ops-nn/loss/mse_loss/op_api/aclnn_mse_loss.cpp
  aclnnMseLossBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor target, int reduction, Tensor! out)
    takes: {gradOutput self target out: floats}
    axes: 8
    source: ops-nn/loss/mse_loss_grad_v2/op_host/op_api/aclnn_mse_loss_backward.cpp
  aclnnMul:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/mul/op_api/aclnn_mul.cpp
  aclnnMuls:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    source: ops-math/math/mul/op_api/aclnn_mul.cpp
  aclnnMultilabelMarginLoss:
    signature: (Tensor self, Tensor target, int reduction, Tensor! out, Tensor! isTarget)
    takes: {self out isTarget: floats, target: indices}
    source: ops-nn/loss/multilabel_margin_loss/op_api/aclnn_multilabel_margin_loss.cpp
  aclnnMultinomial:
    signature: (Tensor self, int numsamples, bool replacement, int seed, int offset, Tensor! out)
    takes: {self: floats f64, out: i64}
    source: ops-math/random/stateless_sample_multinomial/op_api/aclnn_multinomial.cpp
  aclnnMultinomialTensor:
    signature: (Tensor self, int numsamples, bool replacement, Tensor seedTensor, Tensor offsetTensor, int offset, Tensor! out)
    takes: {self: floats f64, seedTensor offsetTensor out: i64}
    source: ops-math/random/stateless_sample_multinomial/op_api/aclnn_multinomial.cpp
  aclnnMv:
    signature: (Tensor self, Tensor vec, Tensor! out, int cubeMathType)
    takes: {self vec out: floats}
    source: ops-nn/matmul/mv/op_host/op_api/aclnn_mv.cpp
  aclnnNLLLoss:
    signature: (Tensor self, Tensor target, Tensor weight, int reduction, int ignoreIndex, Tensor! out, Tensor! totalWeightOut)
    takes: {self weight: floats, target: u8 indices, out totalWeightOut: floats f64 complexes c32 float8s}
    ascend310p: {out totalWeightOut: floats bf16 f64 complexes c32 float8s}
    source: ops-nn/loss/nll_loss/op_api/aclnn_nll_loss.cpp
  aclnnNLLLoss2d:
    signature: (Tensor self, Tensor target, Tensor weight, int reduction, int ignoreIndex, Tensor! out, Tensor! totalWeightOut)
    takes: {self weight: floats, target: u8 indices, out totalWeightOut: floats f64 complexes c32 float8s}
    ascend310p: {out totalWeightOut: floats bf16 f64 complexes c32 float8s}
    source: ops-nn/loss/nll_loss/op_api/aclnn_nll_loss2d.cpp
  aclnnNLLLoss2dBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor target, Tensor weight, int reduction, int ignoreIndex, Tensor! totalWeight, Tensor! out)
    takes: {gradOutput self weight totalWeight out: floats, target: u8 indices}
    source: ops-nn/loss/nll_loss_grad/op_api/aclnn_nll_loss2d_backward.cpp
  aclnnNLLLossBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor target, Tensor weight, int reduction, int ignoreIndex, Tensor totalWeight, Tensor! out)
    takes: {gradOutput self weight totalWeight: floats, target: u8 indices, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    source: ops-nn/loss/nll_loss_grad/op_api/aclnn_nll_loss_backward.cpp
  aclnnNanMedian:
    signature: (Tensor self, Tensor! out)
    takes: {self out: f32 f16 integers}
    axes: 8
    source: ops-nn/index/gather_v2/op_api/aclnn_median.cpp
  aclnnNanMedianDim:
    signature: (Tensor self, int dim, bool keepDim, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self valuesOut: f32 f16 integers, indicesOut: i64}
    axes: 8
    skips_empty: true
    source: ops-nn/index/gather_v2/op_api/aclnn_median.cpp
  aclnnNanToNum:
    signature: (Tensor self, float nan, float posinf, float neginf, Tensor! out)
    takes: {self out: floats integers bool}
    ascend310p: {self: ""}
    axes: 8
    source: ops-math/math/nan_to_num/op_api/aclnn_nan_to_num.cpp
  aclnnNeScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self: floats f64 integers bool complexes u64, out: floats f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/not_equal/op_api/aclnn_ne_scalar.cpp
  aclnnNeTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other out: floats f64 integers bool complexes}
    ascend950: {self other: floats f64 integers bool complexes u64, out: floats f64 integers bool complexes unsigned}
    axes: 8
    skips_empty: true
    source: ops-math/math/not_equal/op_api/aclnn_ne_tensor.cpp
  aclnnNeg:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 i8 indices complexes}
    axes: 8
    source: ops-math/math/neg/op_api/aclnn_neg.cpp
  aclnnNonzero:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool, out: i64}
    ascend950: {self: floats f64 integers bool unsigned}
    ascend310p: {self: floats bf16 f64 integers bool unsigned}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {self: bf16 unsigned}}
    axes: 8
    source: ops-nn/index/non_zero/op_api/aclnn_nonzero.cpp
  aclnnNorm:
    signature: (Tensor self, Scalar pScalar, int[] dim, bool keepdim, Tensor! out)
    ascend950: {self out: floats}
    gaps:
      - lacks: {self: f64 integers bool unsigned float8s}
        doubt: its list of dtypes lacks it, though the function goes on
    axes: 8
    source: ops-nn/norm/lp_norm_v2/op_api/aclnn_norm.cpp
  aclnnNormalFloatFloat:
    signature: (float mean, float std, int seed, int offset, Tensor! out)
    takes: {out: floats f64}
    ascend310p: {out: floats bf16 f64}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {out: bf16}}
    axes: 8
    source: ops-math/random/stateless_random_normal_v2/op_api/aclnn_normal_out.cpp
  aclnnNormalFloatTensor:
    signature: (float mean, Tensor std, int seed, int offset, Tensor! out)
    takes: {std out: floats f64}
    ascend310p: {std out: floats bf16 f64}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {std: bf16}}
    axes: 8
    skips_empty: true
    source: ops-math/random/stateless_random_normal_v2/op_api/aclnn_normal_out.cpp
  aclnnNormalTensorFloat:
    signature: (Tensor mean, float std, int seed, int offset, Tensor! out)
    takes: {mean out: floats f64}
    ascend310p: {mean out: floats bf16 f64}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {mean: bf16}}
    axes: 8
    source: ops-math/random/stateless_random_normal_v2/op_api/aclnn_normal_out.cpp
  aclnnNormalTensorTensor:
    signature: (Tensor mean, Tensor std, int seed, int offset, Tensor! out)
    takes: {mean std out: floats f64}
    ascend310p: {mean std out: floats bf16 f64}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {mean std: bf16}}
    axes: 8
    source: ops-math/random/stateless_random_normal_v2/op_api/aclnn_normal_out.cpp
  aclnnOneHot:
    signature: (Tensor self, int numClasses, Tensor onValue, Tensor offValue, int axis, Tensor! out)
    takes: {self: indices, onValue offValue out: f32 f16 indices}
    ascend950: {self: u8 indices, onValue offValue out: f32 f16 i8 u8 indices}
    axes: 8
    source: ops-math/math/one_hot/op_api/aclnn_one_hot.cpp
  aclnnPdist:
    signature: (Tensor self, float p, Tensor! out)
    takes: {self out: f32 f16}
    source: ops-math/math/pdist/op_api/aclnn_pdist.cpp
  aclnnPolar:
    signature: (Tensor input, Tensor angle, Tensor! out)
    takes: {input angle: f32, out: c64}
    axes: 8
    source: ops-math/math/polar/op_api/aclnn_polar.cpp
  aclnnPowScalarTensor:
    signature: (Scalar self, Tensor exponent, Tensor! out)
    takes: {exponent: floats f64 integers bool complexes}
    ascend950: {out: floats f64 integers complexes c32 unsigned}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_pow.cpp
  aclnnPowTensorScalar:
    signature: (Tensor self, Scalar exponent, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_pow.cpp
  aclnnPowTensorTensor:
    signature: (Tensor self, Tensor exponent, Tensor! out)
    takes: {self exponent: floats f64 integers bool complexes, promoted: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/pow/op_api/aclnn_pow_tensor_tensor.cpp
  aclnnPrelu:
    signature: (Tensor self, Tensor weight, Tensor! out)
    takes: {self weight out: floats}
    axes: 8
    source: ops-nn/activation/p_relu/op_api/aclnn_prelu.cpp
  aclnnPreluBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor weight, Tensor! gradInput, Tensor! gradWeight)
    takes: {gradOutput self weight gradInput gradWeight: floats}
    axes: 8
    source: ops-nn/activation/p_relu_grad_update/op_api/aclnn_prelu_backward.cpp
  aclnnProd:
    signature: (Tensor self, ScalarType dtype, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/reduce_prod/op_api/aclnn_prod.cpp
  aclnnProdDim:
    signature: (Tensor self, int dim, bool keepDim, ScalarType dtype, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/reduce_prod/op_api/aclnn_prod.cpp
  aclnnQuantize:
    signature: (Tensor x, Tensor scales, Tensor zeroPoints, ScalarType dtype, int axis, Tensor! out)
    takes: {x scales: floats, zeroPoints: bf16 i8 u8 i32, out: i8 u8 i32}
    ascend950: {zeroPoints: f32 bf16 i8 u8 i32, out: i8 u8 i32 f8e4m3fn f8e5m2 hif8}
    ascend310p: {zeroPoints: i8 u8 i32}
    axes: {x: 8}
    source: ops-nn/quant/quantize/op_api/aclnn_quantize.cpp
  aclnnRReluWithNoise:
    signature: (Tensor self, Tensor noise, Scalar lower, Scalar upper, bool training, int seed, int offset, Tensor! out)
    takes: {self noise out: floats}
    source: ops-nn/activation/leaky_relu/op_api/aclnn_rrelu_with_noise.cpp
  aclnnRandperm:
    signature: (int n, int seed, int offset, Tensor! out)
    takes: {out: floats f64 integers}
    source: ops-math/random/stateless_randperm/op_api/aclnn_randperm.cpp
  aclnnRange:
    signature: (Scalar start, Scalar end, Scalar step, Tensor! out)
    takes: {out: floats f64 indices}
    source: ops-math/math/range/op_api/aclnn_range.cpp
  aclnnReciprocal:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    axes: 8
    source: ops-math/math/reciprocal/op_api/aclnn_reciprocal.cpp
  aclnnReduceNansum:
    signature: (Tensor self, int[] dim, bool keepDim, ScalarType dtype, Tensor! out)
    takes: {self out: floats integers bool}
    ascend950: {self out: floats}
    ascend310p: {self: ""}
    axes: 8
    source: ops-math/math/reduce_nansum/op_api/aclnn_reduce_nansum.cpp
  aclnnReduceSum:
    signature: (Tensor self, int[] dims, bool keepDims, ScalarType dtype, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/reduce_sum/op_api/aclnn_reduce_sum.cpp
  aclnnReflectionPad1d:
    signature: (Tensor self, int[] padding, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self out: tried}
    ascend310p: {self out: floats f64 integers bool}
    axes: 3
    source: ops-math/conversion/mirror_pad/op_api/aclnn_reflection_pad1d.cpp
  aclnnReflectionPad1dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] padding, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats f64 complexes}
    ascend310p: {gradOutput self gradInput: floats bf16 f64 complexes}
    axes: {self: 3}
    source: ops-math/conversion/pad_v4_grad/op_host/op_api/aclnn_reflection_pad1d_backward.cpp
  aclnnReflectionPad2d:
    signature: (Tensor self, int[] padding, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self out: tried}
    ascend310p: {self out: floats f64 integers bool}
    axes: 4
    source: ops-math/conversion/mirror_pad/op_api/aclnn_reflection_pad2d.cpp
  aclnnReflectionPad2dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] padding, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats f64 complexes}
    ascend310p: {gradOutput self gradInput: floats bf16 f64 complexes}
    axes: {self: 4}
    source: ops-math/conversion/pad_v3_grad_replicate/op_host/op_api/aclnn_pad2d_backward.cpp
  aclnnReflectionPad3d:
    signature: (Tensor self, int[] padding, Tensor! out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self out: tried}
    ascend310p: {self out: floats f64 integers bool}
    axes: 5
    source: ops-math/conversion/mirror_pad/op_api/aclnn_reflection_pad3d.cpp
  aclnnReflectionPad3dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] padding, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats f64 complexes}
    ascend310p: {gradOutput self gradInput: floats bf16 f64 complexes}
    axes: {self: 5}
    source: ops-math/conversion/pad_v3_grad_replication/op_api/aclnn_pad3d_backward.cpp
  aclnnRelu:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats i8 u8 indices}
    axes: 8
    source: ops-nn/activation/relu/op_api/aclnn_relu.cpp
  aclnnRemainderScalarTensor:
    signature: (Scalar self, Tensor other, Tensor! out)
    takes: {other: floats f64 integers bool unsigned float8s, out: floats f64 indices}
    ascend310p: {other: floats bf16 f64 integers bool unsigned float8s}
    axes: 8
    source: ops-math/math/floor_mod/op_api/aclnn_remainder.cpp
  aclnnRemainderTensorScalar:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats f64 integers bool, promoted: floats f64 indices}
    axes: 8
    source: ops-math/math/floor_mod/op_api/aclnn_remainder.cpp
  aclnnRemainderTensorTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats f64 integers bool float8s, promoted: floats f64 indices float8s}
    ascend310p: {self other: floats bf16 f64 integers bool float8s}
    axes: 8
    source: ops-math/math/floor_mod/op_api/aclnn_remainder.cpp
  aclnnRenorm:
    signature: (Tensor self, Scalar p, int dim, Scalar maxNorm, Tensor! out)
    takes: {self out: floats}
    ascend310p: {self out: floats bf16}
    axes: 8
    source: ops-nn/norm/renorm/op_api/aclnn_renorm.cpp
  aclnnRepeat:
    signature: (Tensor self, int[] repeats, Tensor! out)
    takes: {self out: floats f64 integers bool complexes unsigned}
    ascend950: {self out: floats f64 integers bool complexes unsigned f8e4m3fn f8e5m2 hif8}
    ascend310p: {self out: floats bf16 f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/tile/op_api/aclnn_repeat.cpp
  aclnnRepeatInterleave:
    signature: (Tensor self, Tensor repeats, int outputSize, Tensor! out)
    takes: {self out: floats integers bool, repeats: indices}
    ascend950: {self out: floats integers bool unsigned}
    ascend310p: {self out: floats bf16 integers bool unsigned}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {self: bf16 unsigned}}
    axes: {self: 8, repeats: 1}
    source: ops-nn/index/repeat_interleave/op_api/aclnn_repeat_interleave.cpp
  aclnnRepeatInterleaveInt:
    signature: (Tensor self, int repeats, int outputSize, Tensor! out)
    takes: {self out: floats integers bool}
    ascend950: {self out: floats integers bool unsigned}
    ascend310p: {self out: floats bf16 integers bool unsigned}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {self: bf16 unsigned}}
    axes: 8
    source: ops-nn/index/repeat_interleave/op_api/aclnn_repeat_interleave.cpp
  aclnnRepeatInterleaveIntWithDim:
    signature: (Tensor self, int repeats, int dim, int outputSize, Tensor! out)
    takes: {self out: floats integers bool}
    ascend950: {self out: floats integers bool unsigned}
    ascend310p: {self out: floats bf16 integers bool unsigned}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {self: bf16 unsigned}}
    axes: 8
    source: ops-nn/index/repeat_interleave/op_api/aclnn_repeat_interleave.cpp
  aclnnRepeatInterleaveTensor:
    signature: (Tensor repeats, int outputSize, Tensor! out)
    takes: {repeats out: indices}
    source: ops-nn/index/repeat_interleave/op_api/aclnn_repeat_interleave.cpp
  aclnnRepeatInterleaveWithDim:
    signature: (Tensor self, Tensor repeats, int dim, int outputSize, Tensor! out)
    takes: {self out: floats integers bool, repeats: indices}
    ascend950: {self out: floats integers bool unsigned}
    ascend310p: {self out: floats bf16 integers bool unsigned}
    gaps:
      - {socs: [ascend310p], since: 9.2, lacks: {self: bf16 unsigned}}
    axes: {self: 8, repeats: 1}
    source: ops-nn/index/repeat_interleave/op_api/aclnn_repeat_interleave.cpp
  aclnnReplicationPad1d:
    signature: (Tensor self, int[] padding, Tensor! out)
    takes: {self out: floats f64 integers complexes}
    ascend950: {self out: tried}
    ascend310p: {self out: floats bf16 f64 integers complexes}
    axes: 3
    source: ops-math/conversion/pad_v3/op_api/aclnn_replication_pad1d.cpp
  aclnnReplicationPad1dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] padding, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats f64 complexes}
    ascend310p: {gradOutput self gradInput: floats bf16 f64 complexes}
    axes: {self: 3}
    source: ops-math/conversion/pad_v3_grad_replicate/op_host/op_api/aclnn_replication_pad1d_backward.cpp
  aclnnReplicationPad2d:
    signature: (Tensor self, int[] padding, Tensor! out)
    takes: {self out: floats f64 integers complexes}
    ascend950: {self out: tried}
    ascend310p: {self out: floats bf16 f64 integers complexes}
    axes: 4
    source: ops-math/conversion/pad_v3/op_api/aclnn_replication_pad2d.cpp
  aclnnReplicationPad2dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] padding, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats f64 complexes}
    ascend310p: {gradOutput self gradInput: floats bf16 f64 complexes}
    axes: {self: 4}
    source: ops-math/conversion/pad_v3_grad_replicate/op_host/op_api/aclnn_pad2d_backward.cpp
  aclnnReplicationPad3d:
    signature: (Tensor self, int[] padding, Tensor! out)
    takes: {self out: floats f64 integers complexes}
    ascend950: {self out: tried}
    ascend310p: {self out: floats bf16 f64 integers complexes}
    axes: 5
    source: ops-math/conversion/pad_v3/op_api/aclnn_replication_pad3d.cpp
  aclnnReplicationPad3dBackward:
    signature: (Tensor gradOutput, Tensor self, int[] padding, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats f64 complexes}
    ascend310p: {gradOutput self gradInput: floats bf16 f64 complexes}
    axes: {self: 5}
    source: ops-math/conversion/pad_v3_grad_replication/op_api/aclnn_pad3d_backward.cpp
  aclnnRightShift:
    signature: (Tensor input, Tensor shiftBits, Tensor! out)
    takes: {input shiftBits out: integers unsigned}
    axes: 8
    source: ops-math/math/right_shift/op_api/aclnn_right_shift.cpp
  aclnnRoll:
    signature: (Tensor x, int[] shifts, int[] dims, Tensor! out)
    takes: {x out: floats integers bool u32}
    ascend950: {x out: floats integers bool c64 u32}
    ascend310p: {x out: floats i8 u8 indices bool u32}
    gaps:
      - {socs: [ascend910b, ascend910_93], until: 8.5, lacks: {x: i16}}
    axes: 8
    source: ops-math/conversion/roll/op_api/aclnn_roll.cpp
  aclnnRound:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64 indices}
    ascend310p: {self out: floats bf16 f64 indices}
    axes: 8
    source: ops-math/math/round/op_api/aclnn_round.cpp
  aclnnRoundDecimals:
    signature: (Tensor self, int decimals, Tensor! out)
    takes: {self out: floats f64 indices}
    ascend310p: {self out: floats bf16 f64 indices}
    axes: 8
    source: ops-math/math/round/op_api/aclnn_round.cpp
  aclnnRsqrt:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/rsqrt/op_api/aclnn_rsqrt.cpp
  aclnnRsub:
    signature: (Tensor self, Tensor other, Scalar alpha, Tensor! out)
    takes: {self other: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_rsub.cpp
  aclnnRsubs:
    signature: (Tensor self, Scalar other, Scalar alpha, Tensor! out)
    takes: {self: floats f64 integers complexes}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_rsub.cpp
  aclnnSWhere:
    signature: (Tensor condition, Tensor self, Tensor other, Tensor! out)
    takes: {condition: u8 bool, self other out: floats f64 integers bool complexes unsigned}
    ascend310p: {self other out: floats bf16 f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/math/select/op_api/aclnn_s_where.cpp
  aclnnScaledMaskedSoftmax:
    signature: (Tensor x, Tensor mask, float scale, bool fixedTriuMask, Tensor! y)
    takes: {x y: floats, mask: bool}
    ascend310p: {x y: floats bf16}
    source: ops-nn/vfusion/scaled_masked_softmax_v2/op_host/op_api/aclnn_scaled_masked_softmax.cpp
  aclnnScatter:
    signature: (Tensor self, int dim, Tensor index, Tensor src, int reduce, Tensor! out)
    takes: {self src out: floats f64 integers bool complexes, index: indices}
    axes: 8
    source: ops-nn/index/scatter_elements_v2/op_api/aclnn_scatter.cpp
  aclnnScatterAdd:
    signature: (Tensor self, int dim, Tensor index, Tensor src, Tensor! out)
    takes: {self src out: floats f64 integers bool complexes, index: indices}
    axes: 8
    source: ops-nn/index/scatter_elements_v2/op_api/aclnn_scatter.cpp
  aclnnScatterReduce:
    signature: (Tensor self, int dim, Tensor index, Tensor src, int reduce, bool includeSelf, Tensor! out)
    takes: {self: f32}
    source: ops-nn/index/scatter_elements_v2/op_api/aclnn_scatter.cpp
  aclnnScatterValue:
    signature: (Tensor self, int dim, Tensor index, Scalar value, int reduce, Tensor! out)
    takes: {self out: floats f64 integers bool complexes, index: indices}
    source: ops-nn/index/scatter_elements_v2/op_api/aclnn_scatter.cpp
  aclnnSearchSorted:
    signature: (Tensor sortedSequence, Tensor self, bool outInt32, bool right, Tensor sorter, Tensor! out)
    takes: {sortedSequence self: f32 f16 f64 integers, sorter: i64, out: indices}
    axes: 8
    source: ops-math/math/search_sorted/op_api/aclnn_searchsorted.cpp
  aclnnSearchSorteds:
    signature: (Tensor sortedSequence, Scalar self, bool outInt32, bool right, Tensor sorter, Tensor! out)
    takes: {sortedSequence: f32 f16 f64 integers, sorter: i64, out: indices}
    skips_empty: true
    source: ops-math/math/search_sorted/op_api/aclnn_searchsorted.cpp
  aclnnSigmoid:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-nn/activation/sigmoid/op_api/aclnn_sigmoid.cpp
  aclnnSigmoidBackward:
    signature: (Tensor gradOutput, Tensor output, Tensor! gradInput)
    takes: {gradOutput output gradInput: floats f64 complexes}
    ascend310p: {output gradInput: floats bf16 f64 complexes}
    axes: 8
    source: ops-nn/activation/sigmoid_grad/op_api/aclnn_sigmoid_backward.cpp
  aclnnSign:
    signature: (Tensor self, Tensor! result)
    takes: {self: floats f64 indices bool complexes}
    ascend310p: {self: tried}
    source: ops-math/math/sign/op_api/aclnn_sign.cpp
  aclnnSignbit:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats f64 integers bool unsigned}
    axes: 8
    source: ops-math/math/signbit/op_api/aclnn_signbit.cpp
  aclnnSilu:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats}
    source: ops-nn/activation/swish/op_api/aclnn_silu.cpp
  aclnnSiluBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats}
    axes: 8
    source: ops-nn/activation/silu_grad/op_api/aclnn_silu_backward.cpp
  aclnnSimThreadExponential:
    signature: (Tensor self)
    takes: {self: floats}
    doubt: *registered
    source: ops-math/random/sim_thread_exponential/op_host/sim_thread_exponential_def.cpp
  aclnnSin:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    ascend310p: {out: floats bf16 f64 complexes}
    axes: 8
    source: ops-math/math/sin/op_api/aclnn_sin.cpp
  aclnnSinc:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool, out: floats f64}
    ascend310p: {out: floats bf16 f64}
    axes: 8
    source: ops-math/math/sinc/op_api/aclnn_sinc.cpp
  aclnnSinh:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes}
    axes: 8
    source: ops-math/math/sinh/op_api/aclnn_sinh.cpp
  aclnnSlogdet:
    signature: (Tensor self, Tensor! signOut, Tensor! logOut)
    takes: {self signOut logOut: f32 f64 complexes}
    source: ops-math/math/slogdet/op_host/op_api/aclnn_slogdet.cpp
  aclnnSmoothL1Loss:
    signature: (Tensor self, Tensor target, int reduction, float beta, Tensor! result)
    takes: {self target: floats, result: floats f64 complexes c32 float8s}
    ascend310p: {result: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/loss/smooth_l1_loss_v2/op_api/aclnn_smooth_l1_loss.cpp
  aclnnSmoothL1LossBackward:
    signature: (Tensor gradOut, Tensor self, Tensor target, int reduction, float beta, Tensor! gradInput)
    takes: {gradOut self target gradInput: floats}
    axes: 8
    source: ops-nn/loss/smooth_l1_loss_grad_v2/op_api/aclnn_smooth_l1_loss_backward.cpp
  aclnnSoftMarginLoss:
    signature: (Tensor self, Tensor target, int reduction, Tensor! out)
    takes: {self target out: floats}
    axes: 8
    source: ops-nn/loss/soft_margin_loss/op_api/aclnn_soft_margin_loss.cpp
  aclnnSoftMarginLossBackward:
    signature: (Tensor gradOutput, Tensor self, Tensor target, int reduction, Tensor! out)
    takes: {gradOutput self target out: floats}
    axes: 8
    source: ops-nn/loss/soft_margin_loss_grad/op_api/aclnn_soft_margin_loss_backward.cpp
  aclnnSoftmax:
    signature: (Tensor self, int dim, Tensor! out)
    takes: {self out: floats f64}
    axes: 8
    skips_empty: true
    source: ops-nn/activation/softmax_v2/op_api/aclnn_softmax.cpp
  aclnnSoftmaxBackward:
    signature: (Tensor gradOutput, Tensor output, int dim, Tensor! out)
    takes: {gradOutput output: floats}
    axes: 8
    skips_empty: true
    source: ops-nn/activation/softmax_grad/op_api/aclnn_softmax_backward.cpp
  aclnnSoftplus:
    signature: (Tensor self, Scalar beta, Scalar threshold, Tensor! out)
    takes: {self: floats, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-nn/activation/softplus_v2/op_api/aclnn_softplus.cpp
  aclnnSoftplusBackward:
    signature: (Tensor gradOutput, Tensor self, Scalar beta, Scalar threshold, Tensor! gradInput)
    takes: {gradOutput gradInput: floats f64, self: floats f64 integers bool}
    axes: 8
    source: ops-nn/activation/softplus_v2_grad/op_api/aclnn_softplus_backward.cpp
  aclnnSoftshrink:
    signature: (Tensor self, Scalar lambd, Tensor! out)
    takes: {self out: floats}
    axes: 8
    source: ops-nn/activation/softshrink/op_api/aclnn_softshrink.cpp
  aclnnSoftshrinkBackward:
    signature: (Tensor gradOutput, Tensor self, Scalar lambd, Tensor! gradInput)
    takes: {gradOutput self gradInput: floats}
    axes: 8
    source: ops-nn/activation/soft_shrink_grad/op_api/aclnn_softshrink_backward.cpp
  aclnnSort:
    signature: (Tensor self, bool stable, int dim, bool descending, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self: floats integers bool, valuesOut: floats f64 integers bool, indicesOut: i64}
    ascend950: {self valuesOut: floats integers bool unsigned}
    ascend310p: {self: floats bf16 integers bool, valuesOut: floats bf16 f64 integers bool}
    source: ops-math/math/sort/op_api/aclnn_sort.cpp
  aclnnSplitWithSize:
    signature: (Tensor self, int[] splitSize, int dim, Tensor![] out)
    takes: {self out: floats f64 integers bool complexes}
    ascend950: {self out: floats f64 integers bool complexes unsigned}
    ascend310p: {self out: floats bf16 f64 integers bool complexes}
    axes: 8
    source: ops-math/conversion/split_v/op_api/aclnn_split_with_size.cpp
  aclnnSqrt:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes c32 float8s}
    ascend310p: {self: floats bf16 f64 integers bool complexes, out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/sqrt/op_api/aclnn_sqrt.cpp
  aclnnStack:
    signature: (Tensor[] tensors, int dim, Tensor! out)
    takes: {tensors out: floats f64 integers bool complexes unsigned}
    axes: 8
    source: ops-math/conversion/pack/op_api/aclnn_stack.cpp
  aclnnStd:
    signature: (Tensor self, int[] dim, int correction, bool keepdim, Tensor! out)
    takes: {self out: floats}
    axes: 8
    source: ops-math/math/reduce_std_v2/op_api/aclnn_std.cpp
  aclnnStdMeanCorrection:
    signature: (Tensor self, int[] dim, int correction, bool keepdim, Tensor! stdOut, Tensor! meanOut)
    takes: {self stdOut meanOut: floats}
    axes: 8
    source: ops-math/math/reduce_std_with_mean/op_api/aclnn_std_mean_correction.cpp
  aclnnSub:
    signature: (Tensor self, Tensor other, Scalar alpha, Tensor! out)
    takes: {self other: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_sub.cpp
  aclnnSubs:
    signature: (Tensor self, Scalar other, Scalar alpha, Tensor! out)
    takes: {self: floats f64 integers bool complexes}
    axes: 8
    source: ops-math/math/sub/op_api/aclnn_sub.cpp
  aclnnSvd:
    signature: (Tensor input, bool fullMatrices, bool computeUV, Tensor! sigma, Tensor! u, Tensor! v)
    takes: {input sigma u v: f32 f64 complexes}
    source: ops-math/math/svd/op_host/op_api/aclnn_svd.cpp
  aclnnTake:
    signature: (Tensor self, Tensor index, Tensor! out)
    takes: {self out: floats f64 integers bool complexes unsigned, index: indices}
    axes: 8
    source: ops-nn/index/gather_v2/op_api/aclnn_take.cpp
  aclnnTan:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/tan/op_api/aclnn_tan.cpp
  aclnnTanh:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats integers bool, out: floats}
    axes: 8
    source: ops-math/math/tanh/op_api/aclnn_tanh.cpp
  aclnnTanhBackward:
    signature: (Tensor gradOutput, Tensor output, Tensor! gradInput)
    takes: {gradOutput output gradInput: floats f64}
    axes: 8
    source: ops-math/math/tanh_grad/op_api/aclnn_tanh_backward.cpp
  aclnnThnnFusedLstmCell:
    signature: (Tensor inputGates, Tensor hiddenGates, Tensor cx, Tensor inputBiasOptional, Tensor hiddenBiasOptional, Tensor! hyOut, Tensor! cyOut, Tensor! storageOut)
    source: ops-nn/rnn/thnn_fused_lstm_cell/op_api/aclnn_thnn_fused_lstm_cell.cpp
  aclnnThnnFusedLstmCellBackward:
    signature: (Tensor gradHyOptional, Tensor gradCOptional, Tensor cx, Tensor cy, Tensor storage, bool hasBias, Tensor! gradGatesOut, Tensor! gradCxOut, Tensor! gradBiasOut)
    takes: {gradHyOptional gradCOptional cx cy storage gradGatesOut gradCxOut gradBiasOut: f32 f16}
    source: ops-nn/rnn/thnn_fused_lstm_cell_grad/op_api/aclnn_thnn_fused_lstm_cell_backward.cpp
  aclnnThreshold:
    signature: (Tensor self, Scalar threshold, Scalar value, Tensor! out)
    takes: {self: floats integers}
    axes: 8
    source: ops-nn/activation/threshold/op_host/op_api/aclnn_threshold.cpp
  aclnnThresholdBackward:
    signature: (Tensor gradOutput, Tensor self, Scalar threshold, Tensor! out)
    takes: {gradOutput self out: floats i8 u8 i32}
    axes: 8
    source: ops-nn/activation/threshold_grad_v2_d/op_api/aclnn_threshold_backward.cpp
  aclnnTopk:
    signature: (Tensor self, int k, int dim, bool largest, bool sorted, Tensor! valuesOut, Tensor! indicesOut)
    takes: {self valuesOut: floats f64 integers, indicesOut: i64}
    ascend950: {self valuesOut: floats f64 integers unsigned}
    axes: 8
    skips_empty: true
    source: ops-nn/index/gather_elements/op_api/aclnn_topk.cpp
  aclnnTrace:
    signature: (Tensor self, Tensor! out)
    takes: {self: floats f64 integers bool complexes, out: floats f64 i64 complexes}
    source: ops-math/math/trace/op_api/aclnn_trace.cpp
  aclnnTransformBiasRescaleQkv:
    signature: (Tensor qkv, Tensor qkv_bias)
    takes: {qkv: floats}
    doubt: *registered
    source: ops-math/math/transform_bias_rescale_qkv/op_host/transform_bias_rescale_qkv_def.cpp
  aclnnTriangularSolve:
    signature: (Tensor self, Tensor A, bool upper, bool transpose, bool unitriangular, Tensor! xOut, Tensor! mOut)
    takes: {self A xOut mOut: f32 f64 complexes}
    axes: 8
    source: ops-math/math/triangular_solve/op_host/op_api/aclnn_triangular_solve.cpp
  aclnnTril:
    signature: (Tensor self, int diagonal, Tensor! out)
    takes: {self out: floats f64 integers bool unsigned}
    ascend950: {self out: floats f64 integers bool c64 c32 unsigned}
    axes: 8
    source: ops-math/conversion/tril/op_api/aclnn_tril.cpp
  aclnnTriu:
    signature: (Tensor self, int diagonal, Tensor! out)
    takes: {self out: floats f64 integers bool unsigned}
    ascend950: {self out: floats f64 integers bool c64 c32 unsigned}
    axes: 8
    source: ops-math/conversion/triu/op_api/aclnn_triu.cpp
  aclnnTrunc:
    signature: (Tensor self, Tensor! out)
    takes: {self out: floats}
    ascend950: {self out: floats i8 u8 i32}
    axes: 8
    source: ops-math/math/trunc/op_api/aclnn_trunc.cpp
  aclnnUnfoldGrad:
    signature: (Tensor gradOut, int[] inputSizes, int dim, int size, int step, Tensor gradIn)
    takes: {gradOut gradIn: floats}
    ascend310p: {gradOut gradIn: floats bf16}
    axes: 8
    source: ops-math/conversion/unfold_grad/op_api/aclnn_unfold_grad.cpp
  aclnnUnique:
    signature: (Tensor self, bool sorted, bool returnInverse, Tensor! valueOut, Tensor! inverseOut)
    takes: {self: floats f64 integers bool unsigned, inverseOut: i64}
    axes: 8
    source: ops-nn/index/unique_consecutive/op_api/aclnn_unique.cpp
  aclnnUnique2:
    signature: (Tensor self, bool sorted, bool returnInverse, bool returnCounts, Tensor! valueOut, Tensor! inverseOut, Tensor! countsOut)
    takes: {self: floats f64 integers bool unsigned, inverseOut countsOut: i64}
    axes: 8
    source: ops-nn/index/unique_consecutive/op_api/aclnn_unique2.cpp
  aclnnUniqueConsecutive:
    signature: (Tensor self, bool returnInverse, bool returnCounts, int dim, Tensor! valueOut, Tensor! inverseOut, Tensor! countsOut)
    takes: {self valueOut: floats f64 integers bool complexes unsigned, inverseOut countsOut: i64}
    axes: 8
    source: ops-nn/index/unique_consecutive/op_api/aclnn_unique_consecutive.cpp
  aclnnUniqueDim:
    signature: (Tensor self, bool sorted, bool returnInverse, int dim, Tensor! valueOut, Tensor! inverseOut, Tensor! countsOut)
    takes: {self valueOut: floats f64 integers bool unsigned, inverseOut countsOut: i64}
    axes: 8
    source: ops-nn/index/unique_with_counts_ext2/op_host/op_api/aclnn_unique_dim.cpp
  aclnnUpsampleBicubic2d:
    signature: (Tensor self, int[] outputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats}
    source: ops-cv/image/upsample_bicubic2d/op_host/op_api/aclnn_upsample_bicubic_2d.cpp
  aclnnUpsampleBicubic2dAA:
    signature: (Tensor x, int[] outputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {x out: floats}
    ascend310p: {x out: floats bf16}
    source: ops-cv/image/upsample_bicubic2d_aa/op_host/op_api/aclnn_upsample_bicubic2d_aa.cpp
  aclnnUpsampleBicubic2dAAGrad:
    signature: (Tensor gradOutput, int[] outputSize, int[] inputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {gradOutput out: floats}
    ascend310p: {gradOutput out: floats bf16}
    source: ops-cv/image/upsample_bicubic2d_aa_grad/op_host/op_api/aclnn_upsample_bicubic2d_aa_grad.cpp
  aclnnUpsampleBicubic2dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, bool alignCorners, float scalesH, float scalesW, Tensor! gradInput)
    takes: {gradOut gradInput: floats}
    skips_empty: true
    source: ops-cv/image/upsample_bicubic2d_grad/op_host/op_api/aclnn_upsample_bicubic_2d_backward.cpp
  aclnnUpsampleBilinear2d:
    signature: (Tensor self, int[] outputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats}
    ascend310p: {self out: floats bf16}
    source: ops-cv/image/upsample_bilinear2d/op_host/op_api/aclnn_upsample_bilinear_2d.cpp
  aclnnUpsampleBilinear2dAA:
    signature: (Tensor input, int[] outputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {input out: floats}
    ascend310p: {input out: floats bf16}
    source: ops-cv/image/upsample_bilinear2d_aa/op_host/op_api/aclnn_upsample_bilinear2d_aa.cpp
  aclnnUpsampleBilinear2dAABackward:
    signature: (Tensor gradOutput, int[] outputSize, int[] inputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {gradOutput out: floats}
    ascend310p: {gradOutput out: floats bf16}
    source: ops-cv/image/upsample_bilinear2d_aa_backward/op_host/op_api/aclnn_upsample_bilinear2d_aa_backward.cpp
  aclnnUpsampleBilinear2dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {gradOut: floats}
    source: ops-cv/image/resize_bilinear_v2_grad/op_api/aclnn_upsample_bilinear_2d_backward.cpp
  aclnnUpsampleBilinear2dBackwardV2:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, bool alignCorners, float scalesH, float scalesW, Tensor! out)
    takes: {gradOut: floats}
    source: ops-cv/image/upsample_bilinear2d_grad/op_host/op_api/aclnn_upsample_bilinear_2d_backward_v2.cpp
  aclnnUpsampleLinear1d:
    signature: (Tensor self, int[] outputSize, bool alignCorners, float scale, Tensor! out)
    takes: {self out: floats}
    ascend310p: {self out: floats bf16}
    source: ops-cv/image/upsample_linear1d/op_host/op_api/aclnn_upsample_linear_1d.cpp
  aclnnUpsampleLinear1dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, bool alignCorners, float scales, Tensor! out)
    takes: {gradOut out: floats}
    skips_empty: true
    source: ops-cv/image/upsample_bilinear2d_grad/op_host/op_api/aclnn_upsample_linear_1d_backward.cpp
  aclnnUpsampleNearest1d:
    signature: (Tensor self, int[] outputSize, Tensor! out)
    takes: {self out: floats f64 u8}
    source: ops-cv/image/resize_nearest_neighbor_v2/op_api/aclnn_upsample_nearest_1d.cpp
  aclnnUpsampleNearest1dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, float scales, Tensor! out)
    takes: {gradOut out: floats f64}
    ascend310p: {gradOut out: floats bf16 f64}
    source: ops-cv/image/upsample_nearest2d_grad/op_host/op_api/aclnn_upsample_nearest_1d_backward.cpp
  aclnnUpsampleNearest1dV2:
    signature: (Tensor self, int[] outputSize, float scaleL, Tensor! out)
    takes: {self out: floats f64 u8}
    source: ops-cv/image/upsample_nearest3d/op_host/op_api/aclnn_upsample_nearest_1d_v2.cpp
  aclnnUpsampleNearest2d:
    signature: (Tensor self, int[] outputSize, Tensor! out)
    takes: {self out: floats f64 u8}
    source: ops-cv/image/resize_nearest_neighbor_v2/op_api/aclnn_upsample_nearest_2d.cpp
  aclnnUpsampleNearest2dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, float scalesH, float scalesW, Tensor! gradInput)
    takes: {gradOut gradInput: floats}
    source: ops-cv/image/upsample_nearest2d_grad/op_host/op_api/aclnn_upsample_nearest_2d_backward.cpp
  aclnnUpsampleNearest2dV2:
    signature: (Tensor self, int[] outputSize, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats f64 u8}
    skips_empty: true
    source: ops-cv/image/upsample_nearest3d/op_host/op_api/aclnn_upsample_nearest_2d_v2.cpp
  aclnnUpsampleNearest3d:
    signature: (Tensor self, int[] outputSize, float scalesD, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats f64}
    ascend950: {self out: floats f64 u8}
    ascend310p: {self out: floats}
    source: ops-cv/image/upsample_nearest3d/op_host/op_api/aclnn_upsample_nearest_3d.cpp
  aclnnUpsampleNearest3dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, float scalesD, float scalesH, float scalesW, Tensor! gradInput)
    takes: {gradOut gradInput: floats f64}
    ascend310p: {gradOut gradInput: floats bf16 f64}
    source: ops-cv/image/upsample_nearest3d_grad/op_host/op_api/aclnn_upsample_nearest_3d_backward.cpp
  aclnnUpsampleNearestExact1d:
    signature: (Tensor self, int[] outputSize, float scales, Tensor! out)
    takes: {self out: floats u8}
    ascend950: {self out: floats}
    ascend310p: {self out: floats bf16 u8}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {self: u8}}
    source: ops-cv/image/upsample_nearest/op_host/op_api/aclnn_upsample_nearest_exact1d.cpp
  aclnnUpsampleNearestExact1dBackward:
    signature: (Tensor gradOutput, int[] outputSize, int[] inputSize, float scales, Tensor! out)
    takes: {gradOutput out: floats}
    ascend310p: {gradOutput out: floats bf16}
    source: ops-cv/image/upsample_nearest_exact2d_grad/op_host/op_api/aclnn_upsample_nearest_exact1d_backward.cpp
  aclnnUpsampleNearestExact2d:
    signature: (Tensor self, int[] outputSize, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats u8}
    ascend950: {self out: floats}
    ascend310p: {self out: floats bf16 u8}
    gaps:
      - {socs: [ascend910b, ascend910_93, ascend310p], until: 8.5, lacks: {self: u8}}
    skips_empty: true
    source: ops-cv/image/upsample_nearest/op_host/op_api/aclnn_upsample_nearest_exact2d.cpp
  aclnnUpsampleNearestExact2dBackward:
    signature: (Tensor gradOutput, int[] outputSize, int[] inputSize, float scalesH, float scalesW, Tensor! out)
    takes: {gradOutput out: floats}
    ascend310p: {gradOutput out: floats bf16}
    skips_empty: true
    source: ops-cv/image/upsample_nearest_exact2d_grad/op_host/op_api/aclnn_upsample_nearest_exact2d_backward.cpp
  aclnnUpsampleNearestExact3d:
    signature: (Tensor self, int[] outputSize, float scalesD, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats}
    source: ops-cv/image/upsample_nearest_exact3d/op_host/op_api/aclnn_upsample_nearest_exact3d.cpp
  aclnnUpsampleNearestExact3dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, float scalesD, float scalesH, float scalesW, Tensor! gradInput)
    takes: {gradOut gradInput: floats}
    ascend310p: {gradOut gradInput: floats bf16}
    source: ops-cv/image/upsample_nearest_exact3d_grad/op_host/op_api/aclnn_upsample_nearest_exact3d_backward.cpp
  aclnnUpsampleTrilinear3d:
    signature: (Tensor self, int[] outputSize, bool alignCorners, float scalesD, float scalesH, float scalesW, Tensor! out)
    takes: {self out: floats f64}
    ascend950: {self out: floats}
    ascend310p: {self out: floats}
    source: ops-cv/image/resize_upsample_trilinear/op_host/op_api/aclnn_upsample_trilinear_3d.cpp
  aclnnUpsampleTrilinear3dBackward:
    signature: (Tensor gradOut, int[] outputSize, int[] inputSize, bool alignCorners, float scalesD, float scalesH, float scalesW, Tensor! gradInput)
    takes: {gradOut gradInput: floats f64}
    ascend310p: {gradOut gradInput: floats bf16 f64}
    source: ops-cv/image/upsample_trilinear3d_backward/op_host/op_api/aclnn_upsample_trilinear_3d_backward.cpp
  aclnnVarCorrection:
    signature: (Tensor self, int[] dim, int correction, bool keepdim, Tensor! out)
    takes: {self out: floats}
    axes: 8
    source: ops-math/math/reduce_var/op_api/aclnn_var.cpp
  aclnnVarMean:
    signature: (Tensor self, int[] dim, int correction, bool keepdim, Tensor! varOut, Tensor! meanOut)
    takes: {self varOut meanOut: f32 f16}
    ascend950: {self varOut meanOut: floats}
    axes: 8
    source: ops-math/math/reduce_var/op_api/aclnn_var_mean.cpp
  aclnnXLogYScalarOther:
    signature: (Tensor self, Scalar other, Tensor! out)
    takes: {self: floats integers bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/xlogy/op_api/aclnn_x_log_y_scalar_other.cpp
  aclnnXLogYScalarSelf:
    signature: (Scalar self, Tensor other, Tensor! out)
    takes: {other: floats integers bool, out: floats f64 complexes c32 float8s}
    ascend310p: {out: floats bf16 f64 complexes c32 float8s}
    axes: 8
    source: ops-math/math/xlogy/op_api/aclnn_x_log_y_scalar_self.cpp
  aclnnXLogYTensor:
    signature: (Tensor self, Tensor other, Tensor! out)
    takes: {self other: floats integers bool}
    axes: 8
    source: ops-math/math/xlogy/op_api/aclnn_x_log_y_tensor.cpp
