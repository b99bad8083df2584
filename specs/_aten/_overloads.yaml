# Where each aten overload of PyTorch 2.13 goes on the chip. docs/aten.md describes the form.
# From torch_npu 2.13.0, and op_plugin_functions.yaml and ops/opapi of op-plugin (2026-08).
# An overload that is not here is one that PyTorch makes of others.

# torch_npu registers these.
kernels:
  __ilshift__.Scalar (Tensor self, Scalar other): aclnnLeftShifts(self)
  __ilshift__.Tensor (Tensor self, Tensor other): aclnnLeftShift(self, shiftBits=other)
  __ior__.Scalar (Tensor self, Scalar other): aclnnBitwiseOrScalar(self, out=result)
  __ior__.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnBitwiseOrScalar(self, other, out=result)
    - aclnnBitwiseOrTensor(self, other, out=result)
  __irshift__.Scalar (Tensor self, Scalar other): aclnnRightShift(input=self)
  __irshift__.Tensor (Tensor self, Tensor other): aclnnRightShift(input=self, shiftBits=other)
  __lshift__.Scalar (Tensor self, Scalar other): aclnnLeftShifts(self)
  __lshift__.Tensor (Tensor self, Tensor other): aclnnLeftShift(self, shiftBits=other)
  __rshift__.Scalar (Tensor self, Scalar other): aclnnRightShift(input=self)
  __rshift__.Tensor (Tensor self, Tensor other): aclnnRightShift(input=self, shiftBits=other)
  _adaptive_avg_pool2d (Tensor self, int[] output_size): aclnnAdaptiveAvgPool2d(self)
  _adaptive_avg_pool2d_backward (Tensor grad_output, Tensor self):
    aclnnAdaptiveAvgPool2dBackward(self, gradOutput=grad_output)
  _adaptive_avg_pool3d (Tensor self, int[] output_size): aclnnAdaptiveAvgPool3d(self)
  _adaptive_avg_pool3d_backward (Tensor grad_output, Tensor self):
    aclnnAdaptiveAvgPool3dBackward(self, gradOutput=grad_output)
  _add_relu.Tensor _add_relu.out (Tensor self, Tensor other, *, Scalar alpha, Tensor! out): aclnnAddRelu(self, other)
  _add_relu_.Tensor (Tensor self, Tensor other, *, Scalar alpha): aclnnInplaceAddRelu(other, selfRef=self)
  _addmm_activation.out (Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, bool use_gelu, Tensor! out):
    - calls: aclnnAddmm(self, mat1, mat2, beta, alpha)
      in_nz: mat2
  _aminmax (Tensor self): aclnnAminmaxAll(self)
  _aminmax.dim (Tensor self, int dim, bool keepdim): aclnnAminmaxDim(self)
  _amp_foreach_non_finite_check_and_unscale_ (Tensor[] self, Tensor found_inf, Tensor inv_scale):
    - when: found_inf.dtype != float32 or inv_scale.dtype != float32
      refuses: a found_inf or an inv_scale that is not float32
      hint: cast them to float32
    - socs: [ascend310p]
      calls: aclnnMul(self)
    - aclnnForeachNonFiniteCheckAndUnscale(scaled_grads=self)
  _amp_update_scale_ (Tensor self, Tensor growth_tracker, Tensor found_inf, float scale_growth_factor, float scale_backoff_factor, int growth_interval):
    aclnnAmpUpdateScale(current_scale=self)
  _cdist_backward (Tensor grad, Tensor x1, Tensor x2, float p, Tensor cdist):
    - socs: [ascend910b, ascend910_93, ascend310p]
      when: p <= 2
      unchecked: this chip runs it as a graph operator, whose checks are not recorded
    - aclnnCdistBackward(grad, x1, x2, cdist)
  _cdist_forward (Tensor x1, Tensor x2, float p, int? compute_mode): aclnnCdist(x1, x2)
  _chunk_cat _chunk_cat.out (Tensor[] tensors, int dim, int num_chunks, *, Tensor! out):
    aclnnCat(tensors=tensors[0].dtype)
  _conv_depthwise2d _conv_depthwise2d.out (Tensor self, Tensor weight, int[] kernel_size, Tensor? bias, int[] stride, int[] padding, int[] dilation, *, Tensor! out):
    - socs: [ascend310p]
      calls: aclnnConvDepthwise2d(self, weight, bias)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvDepthwise2d(self, weight, bias)
  _convolution (Tensor input, Tensor weight, Tensor? bias, int[] stride, int[] padding, int[] dilation, bool transposed, int[] output_padding, int groups, bool benchmark, bool deterministic, bool cudnn_enabled, bool allow_tf32):
    - socs: [ascend310p]
      calls: aclnnConvolution(input, weight, bias)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(input, weight, bias)
  _copy_from_and_resize (Tensor self, Tensor dst): aclnnInplaceCopy(src=self)
  _ctc_loss (Tensor log_probs, Tensor targets, int[] input_lengths, int[] target_lengths, int blank, bool zero_infinity):
    aclnnCtcLoss(targets, logProbs=log_probs)
  _ctc_loss_backward (Tensor grad, Tensor log_probs, Tensor targets, int[] input_lengths, int[] target_lengths, Tensor neg_log_likelihood, Tensor log_alpha, int blank, bool zero_infinity):
    aclnnCtcLossBackward(targets, gradOut=grad, logProbs=log_probs, negLogLikelihood=neg_log_likelihood, logAlpha=log_alpha)
  _cummax_helper (Tensor self, Tensor values, Tensor indices, int dim): aclnnCummax(self)
  _cummin_helper (Tensor self, Tensor values, Tensor indices, int dim): aclnnCummin(self)
  _embedding_bag (Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq, int mode, bool sparse, Tensor? per_sample_weights, bool include_last_offset, int padding_idx):
    aclnnEmbeddingBag(weight, indices, offsets, perSampleWeights=per_sample_weights)
  _embedding_bag_forward_only (Tensor weight, Tensor indices, Tensor offsets, bool scale_grad_by_freq, int mode, bool sparse, Tensor? per_sample_weights, bool include_last_offset, int padding_idx):
    aclnnEmbeddingBag(weight, indices, offsets, perSampleWeights=per_sample_weights)
  _embedding_bag_per_sample_weights_backward (Tensor grad, Tensor weight, Tensor indices, Tensor offsets, Tensor offset2bag, int mode, int padding_idx):
    - cpu: inside torch_npu's kernel
      hint: each call copies its tensors to the host and back; keep it out of hot paths
  _foreach_abs _foreach_abs_ (Tensor[] self): aclnnAbs(self)
  _foreach_acos _foreach_acos_ (Tensor[] self): aclnnAcos(input=self)
  _foreach_add.List _foreach_add_.List (Tensor[] self, Tensor[] other, *, Scalar alpha):
    - socs: [ascend310p]
      calls: aclnnAdd(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAdd(self)
    - aclnnForeachAddList(x1=self)
  _foreach_add.Scalar _foreach_add_.Scalar (Tensor[] self, Scalar scalar):
    - socs: [ascend310p]
      calls: aclnnAdd(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAdd(self)
    - aclnnForeachAddScalar(x=self)
  _foreach_add.ScalarList _foreach_add_.ScalarList (Tensor[] self, float[] scalars):
    - socs: [ascend310p]
      calls: aclnnAdd(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAdd(self)
    - aclnnForeachAddScalarList(x=self)
  _foreach_addcdiv.Scalar _foreach_addcdiv_.Scalar (Tensor[] self, Tensor[] tensor1, Tensor[] tensor2, Scalar value):
    - socs: [ascend310p]
      calls: aclnnAddcdiv(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAddcdiv(self)
    - aclnnForeachAddcdivScalar(x1=self)
  _foreach_addcdiv.ScalarList _foreach_addcdiv_.ScalarList (Tensor[] self, Tensor[] tensor1, Tensor[] tensor2, float[] scalars):
    aclnnAddcdiv(self)
  _foreach_addcdiv.Tensor _foreach_addcdiv_.Tensor (Tensor[] self, Tensor[] tensor1, Tensor[] tensor2, Tensor scalars):
    - socs: [ascend310p]
      calls: aclnnAddcdiv(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAddcdiv(self)
    - aclnnForeachAddcdivScalarList(x1=self)
  _foreach_addcmul.Scalar _foreach_addcmul_.Scalar (Tensor[] self, Tensor[] tensor1, Tensor[] tensor2, Scalar value):
    - socs: [ascend310p]
      calls: aclnnAddcmul(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAddcmul(self)
    - aclnnForeachAddcmulScalar(x1=self)
  _foreach_addcmul.ScalarList _foreach_addcmul_.ScalarList (Tensor[] self, Tensor[] tensor1, Tensor[] tensor2, float[] scalars):
    aclnnAddcmul(self)
  _foreach_addcmul.Tensor _foreach_addcmul_.Tensor (Tensor[] self, Tensor[] tensor1, Tensor[] tensor2, Tensor scalars):
    - socs: [ascend310p]
      calls: aclnnAddcmul(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnAddcmul(self)
    - aclnnForeachAddcmulScalarList(x1=self)
  _foreach_asin _foreach_asin_ (Tensor[] self): aclnnAsin(self)
  _foreach_atan _foreach_atan_ (Tensor[] self): aclnnAtan(input=self)
  _foreach_ceil _foreach_ceil_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnCeil(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnCeil(self)
    - aclnnForeachRoundOffNumber(x=self)
  _foreach_clamp_max.List _foreach_clamp_max_.List (Tensor[] self, Tensor[] other): aclnnMinimum(self)
  _foreach_clamp_max.Scalar _foreach_clamp_max_.Scalar (Tensor[] self, Scalar scalar): aclnnMinimum(self)
  _foreach_clamp_max.ScalarList _foreach_clamp_max_.ScalarList (Tensor[] self, float[] scalars): aclnnMinimum(self)
  _foreach_clamp_min.List _foreach_clamp_min_.List (Tensor[] self, Tensor[] other): aclnnMaximum(self)
  _foreach_clamp_min.Scalar _foreach_clamp_min_.Scalar (Tensor[] self, Scalar scalar): aclnnMaximum(self)
  _foreach_clamp_min.ScalarList _foreach_clamp_min_.ScalarList (Tensor[] self, float[] scalars): aclnnMaximum(self)
  _foreach_copy_ (Tensor[] self, Tensor[] src, bool non_blocking): aclnnInplaceCopy(selfRef=self)
  _foreach_cos _foreach_cos_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnCos(input=self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnCos(input=self)
    - aclnnForeachCos(x=self)
  _foreach_cosh _foreach_cosh_ (Tensor[] self): aclnnCosh(self)
  _foreach_div.List _foreach_div_.List (Tensor[] self, Tensor[] other):
    - socs: [ascend310p]
      calls: aclnnDiv(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnDiv(self)
    - aclnnForeachDivList(x1=self)
  _foreach_div.Scalar _foreach_div_.Scalar (Tensor[] self, Scalar scalar):
    - socs: [ascend310p]
      calls: aclnnDiv(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnDiv(self)
    - aclnnForeachDivScalar(x=self)
  _foreach_div.ScalarList _foreach_div_.ScalarList (Tensor[] self, float[] scalars):
    - socs: [ascend310p]
      calls: aclnnDiv(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnDiv(self)
    - aclnnForeachDivScalarList(x=self)
  _foreach_erf _foreach_erf_ (Tensor[] self): aclnnErf(self)
  _foreach_erfc _foreach_erfc_ (Tensor[] self): aclnnErfc(self)
  _foreach_exp _foreach_exp_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnExp(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnExp(self)
    - aclnnForeachExp(x=self)
  _foreach_expm1 _foreach_expm1_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnExpm1(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnExpm1(self)
    - aclnnForeachExpm1(x=self)
  _foreach_floor _foreach_floor_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnFloor(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnFloor(self)
    - aclnnForeachRoundOffNumber(x=self)
  _foreach_frac _foreach_frac_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnFrac(input=self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnFrac(input=self)
    - aclnnForeachRoundOffNumber(x=self)
  _foreach_lerp.List _foreach_lerp_.List (Tensor[] self, Tensor[] tensors1, Tensor[] weights):
    - socs: [ascend310p]
      calls: aclnnLerp(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnLerp(self)
    - aclnnForeachLerpList(x1=self)
  _foreach_lerp.Scalar _foreach_lerp_.Scalar (Tensor[] self, Tensor[] tensors1, Scalar weight):
    - socs: [ascend310p]
      calls: aclnnLerp(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnLerp(self)
    - aclnnForeachLerpScalar(x1=self)
  _foreach_log _foreach_log_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnLog(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnLog(self)
    - aclnnForeachLog(x=self)
  _foreach_log10 _foreach_log10_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnLog10(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnLog10(self)
    - aclnnForeachLog10(x=self)
  _foreach_log1p _foreach_log1p_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnLog1p(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnLog1p(self)
    - aclnnForeachLog1p(x=self)
  _foreach_log2 _foreach_log2_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnLog2(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnLog2(self)
    - aclnnForeachLog2(x=self)
  _foreach_maximum.List _foreach_maximum_.List (Tensor[] self, Tensor[] other): aclnnMaximum(self)
  _foreach_maximum.Scalar _foreach_maximum_.Scalar (Tensor[] self, Scalar scalar): aclnnMaximum(self)
  _foreach_maximum.ScalarList _foreach_maximum_.ScalarList (Tensor[] self, float[] scalars): aclnnMaximum(self)
  _foreach_minimum.List _foreach_minimum_.List (Tensor[] self, Tensor[] other): aclnnMinimum(self)
  _foreach_minimum.Scalar _foreach_minimum_.Scalar (Tensor[] self, Scalar scalar): aclnnMinimum(self)
  _foreach_minimum.ScalarList _foreach_minimum_.ScalarList (Tensor[] self, float[] scalars): aclnnMinimum(self)
  _foreach_mul.List _foreach_mul_.List (Tensor[] self, Tensor[] other):
    - socs: [ascend310p]
      calls: aclnnMul(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnMul(self)
    - aclnnForeachMulList(x1=self)
  _foreach_mul.Scalar _foreach_mul_.Scalar (Tensor[] self, Scalar scalar):
    - socs: [ascend310p]
      calls: aclnnMul(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnMul(self)
    - aclnnForeachMulScalar(x=self)
  _foreach_mul.ScalarList _foreach_mul_.ScalarList (Tensor[] self, float[] scalars):
    - socs: [ascend310p]
      calls: aclnnMul(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnMul(self)
    - aclnnForeachMulScalarList(x=self)
  _foreach_neg _foreach_neg_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnNeg(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnNeg(self)
    - aclnnForeachNeg(x=self)
  _foreach_norm.Scalar (Tensor[] self, Scalar ord, ScalarType? dtype): aclnnLinalgVectorNorm(self)
  _foreach_pow.List _foreach_pow_.List (Tensor[] self, Tensor[] exponent):
    - socs: [ascend310p]
      calls: aclnnPowTensorTensor(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnPowTensorTensor(self)
    - aclnnForeachPowList(x1=self)
  _foreach_pow.Scalar _foreach_pow_.Scalar (Tensor[] self, Scalar exponent):
    - socs: [ascend310p]
      calls: aclnnPowTensorTensor(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnPowTensorTensor(self)
    - aclnnForeachPowScalar(x=self)
  _foreach_pow.ScalarAndTensor (Scalar self, Tensor[] exponent): aclnnPowTensorTensor(exponent)
  _foreach_pow.ScalarList _foreach_pow_.ScalarList (Tensor[] self, float[] exponent):
    - socs: [ascend310p]
      calls: aclnnPowTensorTensor(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnPowTensorTensor(self)
    - aclnnForeachPowScalarList(x=self)
  _foreach_reciprocal _foreach_reciprocal_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnReciprocal(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnReciprocal(self)
    - aclnnForeachReciprocal(x=self)
  _foreach_round _foreach_round_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnRound(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnRound(self)
    - aclnnForeachRoundOffNumber(x=self)
  _foreach_sigmoid _foreach_sigmoid_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnSigmoid(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnSigmoid(self)
    - aclnnForeachSigmoid(x=self)
  _foreach_sign _foreach_sign_ (Tensor[] self): aclnnSign(self)
  _foreach_sin _foreach_sin_ (Tensor[] self): aclnnSin(self)
  _foreach_sinh _foreach_sinh_ (Tensor[] self): aclnnSinh(self)
  _foreach_sqrt _foreach_sqrt_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnSqrt(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnSqrt(self)
    - aclnnForeachSqrt(x=self)
  _foreach_sub.List _foreach_sub_.List (Tensor[] self, Tensor[] other, *, Scalar alpha):
    - socs: [ascend310p]
      calls: aclnnSub(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnSub(self)
    - aclnnForeachSubList(x1=self)
  _foreach_sub.Scalar _foreach_sub_.Scalar (Tensor[] self, Scalar scalar):
    - socs: [ascend310p]
      calls: aclnnSub(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnSub(self)
    - aclnnForeachSubScalar(x=self)
  _foreach_sub.ScalarList _foreach_sub_.ScalarList (Tensor[] self, float[] scalars):
    - socs: [ascend310p]
      calls: aclnnSub(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnSub(self)
    - aclnnForeachSubScalarList(x=self)
  _foreach_tan _foreach_tan_ (Tensor[] self): aclnnTan(self)
  _foreach_tanh _foreach_tanh_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnTanh(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnTanh(self)
    - aclnnForeachTanh(x=self)
  _foreach_trunc _foreach_trunc_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnTrunc(self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnTrunc(self)
    - aclnnForeachRoundOffNumber(x=self)
  _foreach_zero_ (Tensor[] self):
    - socs: [ascend310p]
      calls: aclnnInplaceZero(selfRef=self)
    - when: not all(is_float(each.dtype) for each in self)
      calls: aclnnInplaceZero(selfRef=self)
    - aclnnForeachZeroInplace(x=self)
  _fused_adamw_ (Tensor[] self, Tensor[] grads, Tensor[] exp_avgs, Tensor[] exp_avg_sqs, Tensor[] max_exp_avg_sqs, Tensor[] state_steps, *, float lr, float beta1, float beta2, float weight_decay, float eps, bool amsgrad, bool maximize, Tensor? grad_scale, Tensor? found_inf):
    aclnnApplyAdamWV2(varRef=self, mRef=exp_avgs, vRef=exp_avg_sqs, grad=grads)
  _fused_sdp_choice (Tensor query, Tensor key, Tensor value, Tensor? attn_mask, float dropout_p, bool is_causal, *, float? scale, bool enable_gqa):
    null
  _fused_sgd_ (Tensor[] self, Tensor[] grads, Tensor[] momentum_buffer_list, *, float weight_decay, float momentum, float lr, float dampening, bool nesterov, bool maximize, bool is_first_step, Tensor? grad_scale, Tensor? found_inf):
    aclnnFusedSgd(paramsRef=self, gradsRef=grads)
  _fused_sgd_.tensor_lr (Tensor[] self, Tensor[] grads, Tensor[] momentum_buffer_list, *, float weight_decay, float momentum, Tensor lr, float dampening, bool nesterov, bool maximize, bool is_first_step, Tensor? grad_scale, Tensor? found_inf):
    aclnnFusedSgd(paramsRef=self, gradsRef=grads)
  _index_put_impl_ (Tensor self, Tensor[] indices, Tensor values, bool accumulate, bool unsafe):
    - when: 0 in self.shape or (present(values) and 0 in values.shape)
    - aclnnIndexPutImpl(selfRef=self)
  _lazy_clone (Tensor self): aclnnInplaceCopy(src=self)
  _linalg_svd (Tensor A, bool full_matrices, bool compute_uv, *, str? driver):
    - when: A.dtype != float32
      refuses: any dtype but float32
      hint: cast A to float32
    - aclnnSvd(input=A)
  _linalg_svd.U (Tensor A, bool full_matrices, bool compute_uv, *, str? driver, Tensor! U, Tensor! S, Tensor! Vh):
    aclnnSvd(input=A)
  _local_scalar_dense (Tensor self): null
  _log_softmax _log_softmax.out (Tensor self, int dim, bool half_to_float, *, Tensor! out): aclnnLogSoftmax(self)
  _log_softmax_backward_data _log_softmax_backward_data.out (Tensor grad_output, Tensor output, int dim, ScalarType input_dtype, *, Tensor! out):
    aclnnLogSoftmaxBackward(output, gradOutput=grad_output)
  _masked_scale (Tensor self, Tensor mask, float scale): aclnnMaskedScale(self, mask)
  _masked_softmax (Tensor self, Tensor mask, int? dim, int? mask_type):
    - when: self.rank != 4 or (present(dim) and dim not in (-1, 3)) or not present(mask_type) or mask_type != 2
      cpu: unless self has 4 axes, dim is the last and mask_type is 2
      hint: use masked_fill and softmax
    - aclnnScaledMaskedSoftmax(mask, x=self)
  _native_batch_norm_legit (Tensor input, Tensor? weight, Tensor? bias, Tensor running_mean, Tensor running_var, bool training, float momentum, float eps):
    aclnnBatchNorm(input, weight, bias, runningMean=running_mean, runningVar=running_var)
  _native_multi_head_attention (Tensor query, Tensor key, Tensor value, int embed_dim, int num_head, Tensor qkv_weight, Tensor qkv_bias, Tensor proj_weight, Tensor proj_bias, Tensor? mask, bool need_weights, bool average_attn_weights, int? mask_type):
    - cpu: inside torch_npu's kernel
      hint: each call copies its tensors to the host and back; keep it out of hot paths
  _nnpack_spatial_convolution (Tensor input, Tensor weight, Tensor? bias, int[] padding, int[] stride):
    - socs: [ascend310p]
      calls: aclnnConvolution(input, weight, bias)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(input, weight, bias)
  _pdist_forward (Tensor self, float p): aclnnPdist(self)
  _pin_memory (Tensor self): null
  _prelu_kernel (Tensor self, Tensor weight): aclnnPrelu(self, weight)
  _prelu_kernel_backward (Tensor grad_output, Tensor self, Tensor weight):
    aclnnPreluBackward(self, weight, gradOutput=grad_output)
  _reshape_alias (Tensor self, int[] size, int[] stride): null
  _scaled_grouped_mm (Tensor self, Tensor mat2, Tensor scale_a, Tensor scale_b, Tensor? offs, Tensor? bias, Tensor? scale_result, ScalarType? out_dtype, bool use_fast_accum):
    - socs: [ascend910b, ascend910_93, ascend310p]
      refuses: any call on this chip
      hint: it needs ascend950; dequantise, and multiply in bfloat16 or float16
    - unchecked: its scales and dtypes are not recorded
  _scaled_grouped_mm_v2 (Tensor self, Tensor mat2, Tensor[] scale_a, int[] recipe_a, int[] swizzle_a, Tensor[] scale_b, int[] recipe_b, int[] swizzle_b, Tensor? offs, Tensor? bias, ScalarType? out_dtype, int[] contraction_dim, bool use_fast_accum):
    - socs: [ascend910b, ascend910_93, ascend310p]
      refuses: any call on this chip
      hint: it needs ascend950; dequantise, and multiply in bfloat16 or float16
    - unchecked: its scales and dtypes are not recorded
  _scaled_mm (Tensor self, Tensor mat2, Tensor scale_a, Tensor scale_b, Tensor? bias, Tensor? scale_result, ScalarType? out_dtype, bool use_fast_accum):
    - socs: [ascend910b, ascend910_93, ascend310p]
      refuses: any call on this chip
      hint: it needs ascend950; dequantise, and multiply in bfloat16 or float16
    - unchecked: its scales and dtypes are not recorded
  _scaled_mm_v2 (Tensor self, Tensor mat2, Tensor[] scale_a, int[] recipe_a, int[] swizzle_a, Tensor[] scale_b, int[] recipe_b, int[] swizzle_b, Tensor? bias, ScalarType? out_dtype, int[] contraction_dim, bool use_fast_accum):
    - socs: [ascend910b, ascend910_93, ascend310p]
      refuses: any call on this chip
      hint: it needs ascend950; dequantise, and multiply in bfloat16 or float16
    - unchecked: its scales and dtypes are not recorded
  _slow_conv2d_backward.output_mask (Tensor grad_output, Tensor self, Tensor weight, int[] kernel_size, int[] stride, int[] padding, bool[] output_mask):
    - socs: [ascend310p]
      calls: aclnnConvolutionBackward(weight, input=self, gradOutput=grad_output)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolutionBackward(weight, input=self, gradOutput=grad_output)
  _slow_conv2d_forward _slow_conv2d_forward.output (Tensor self, Tensor weight, int[] kernel_size, Tensor? bias, int[] stride, int[] padding, *, Tensor! output):
    - socs: [ascend310p]
      calls: aclnnConvolution(weight, bias, input=self)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(weight, bias, input=self)
  _softmax _softmax.out (Tensor self, int dim, bool half_to_float, *, Tensor! out): aclnnSoftmax(self, dim)
  _softmax_backward_data _softmax_backward_data.out (Tensor grad_output, Tensor output, int dim, ScalarType input_dtype, *, Tensor! grad_input):
    aclnnSoftmaxBackward(output, gradOutput=grad_output)
  _thnn_fused_lstm_cell (Tensor input_gates, Tensor hidden_gates, Tensor cx, Tensor? input_bias, Tensor? hidden_bias):
    - when: input_gates.dtype not in (float32, float16)
      refuses: this dtype
      hint: cast to float32 or float16
    - aclnnThnnFusedLstmCell(cx, inputGates=input_gates, hiddenGates=hidden_gates, inputBiasOptional=input_bias, hiddenBiasOptional=hidden_bias)
  _thnn_fused_lstm_cell_backward_impl (Tensor? grad_hy, Tensor? grad_cy, Tensor cx, Tensor cy, Tensor workspace, bool has_bias):
    aclnnThnnFusedLstmCellBackward(cx, cy, gradHyOptional=grad_hy, gradCOptional=grad_cy, storage=workspace)
  _to_copy (Tensor self, *, ScalarType? dtype, bool non_blocking, str? memory_format):
    - when: present(memory_format) and memory_format in ('channels_last', 'channels_last_3d')
      refuses: channels_last
      hint: leave memory_format out
    - when: 0 in self.shape
    - socs: [ascend910b, ascend910_93, ascend310p]
      when: present(dtype) and self.dtype != dtype and (self.dtype in (float8_e4m3fn, float8_e5m2, float8_e8m0, hifloat8) or dtype in (float8_e4m3fn, float8_e5m2, float8_e8m0, hifloat8))
      refuses: a cast to or from an 8-bit float on this chip
      hint: cast on the CPU, and move the result
    - aclnnInplaceCopy(src=self, selfRef=result)
  _transform_bias_rescale_qkv (Tensor qkv, Tensor qkv_bias, int num_heads):
    - socs: [ascend310p]
      cpu: on this chip
      hint: each call copies its tensors to the host and back; keep it out of hot paths
    - aclnnTransformBiasRescaleQkv(qkv)
  _unique (Tensor self, bool sorted, bool return_inverse): aclnnUnique(self)
  _unique2 (Tensor self, bool sorted, bool return_inverse, bool return_counts): aclnnUnique2(self)
  _upsample_bicubic2d_aa _upsample_bicubic2d_aa.out (Tensor self, int[] output_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! out):
    - socs: [ascend310p]
      cpu: on this chip
      hint: leave antialias off
    - aclnnUpsampleBicubic2dAA(x=self)
  _upsample_bicubic2d_aa_backward _upsample_bicubic2d_aa_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! grad_input):
    - socs: [ascend310p]
      cpu: on this chip
      hint: leave antialias off
    - aclnnUpsampleBicubic2dAAGrad(gradOutput=grad_output)
  _upsample_bilinear2d_aa _upsample_bilinear2d_aa.out (Tensor self, int[] output_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! out):
    - socs: [ascend310p]
      cpu: on this chip
      hint: leave antialias off
    - aclnnUpsampleBilinear2dAA(input=self)
  _upsample_bilinear2d_aa_backward _upsample_bilinear2d_aa_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! grad_input):
    - socs: [ascend310p]
      cpu: on this chip
      hint: leave antialias off
    - aclnnUpsampleBilinear2dAABackward(gradOutput=grad_output)
  _upsample_nearest_exact1d _upsample_nearest_exact1d.out (Tensor self, int[] output_size, float? scales, *, Tensor! out):
    aclnnUpsampleNearestExact1d(self)
  _upsample_nearest_exact1d_backward _upsample_nearest_exact1d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, float? scales, *, Tensor! grad_input):
    aclnnUpsampleNearestExact1dBackward(gradOutput=grad_output)
  _upsample_nearest_exact2d _upsample_nearest_exact2d.out (Tensor self, int[] output_size, float? scales_h, float? scales_w, *, Tensor! out):
    aclnnUpsampleNearestExact2d(self)
  _upsample_nearest_exact2d_backward _upsample_nearest_exact2d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleNearestExact2dBackward(gradOutput=grad_output)
  _upsample_nearest_exact3d _upsample_nearest_exact3d.out (Tensor self, int[] output_size, float? scales_d, float? scales_h, float? scales_w, *, Tensor! out):
    aclnnUpsampleNearestExact3d(self)
  _upsample_nearest_exact3d_backward _upsample_nearest_exact3d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, float? scales_d, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleNearestExact3dBackward(gradOut=grad_output)
  _weight_norm (Tensor v, Tensor g, int dim): aclnnLinalgVectorNorm(self=v); aclnnDiv(self=g); aclnnMul(self=v)
  abs abs.out (Tensor self, *, Tensor! out): aclnnAbs(self, out=result)
  abs_ (Tensor self): aclnnAbs(self)
  acos acos.out (Tensor self, *, Tensor! out): aclnnAcos(input=self, out=result)
  acos_ (Tensor self): aclnnInplaceAcos(inputRef=self)
  acosh acosh.out (Tensor self, *, Tensor! out): aclnnAcosh(self, out=result)
  acosh_ (Tensor self): aclnnInplaceAcosh(selfRef=self)
  adaptive_avg_pool2d (Tensor self, int[] output_size):
    - when: output_size == [1, 1] or output_size == [1]
      calls: aclnnMean(self, out=self.dtype)
    - aclnnAdaptiveAvgPool2d(self)
  adaptive_avg_pool2d.out (Tensor self, int[] output_size, *, Tensor! out): aclnnAdaptiveAvgPool2d(self)
  adaptive_avg_pool3d.out (Tensor self, int[] output_size, *, Tensor! out): aclnnAdaptiveAvgPool3d(self)
  adaptive_avg_pool3d_backward.grad_input (Tensor grad_output, Tensor self, *, Tensor! grad_input):
    aclnnAdaptiveAvgPool3dBackward(self, gradOutput=grad_output)
  adaptive_max_pool2d adaptive_max_pool2d.out (Tensor self, int[] output_size, *, Tensor! out, Tensor! indices):
    aclnnAdaptiveMaxPool2d(self)
  adaptive_max_pool2d_backward adaptive_max_pool2d_backward.grad_input (Tensor grad_output, Tensor self, Tensor indices, *, Tensor! grad_input):
    aclnnAdaptiveMaxPool2dBackward(self, gradOutput=grad_output)
  adaptive_max_pool3d adaptive_max_pool3d.out (Tensor self, int[] output_size, *, Tensor! out, Tensor! indices):
    - when: self.dtype == float64
      cpu: for float64
      hint: cast self to float32
    - aclnnAdaptiveMaxPool3d(self)
  adaptive_max_pool3d_backward adaptive_max_pool3d_backward.grad_input (Tensor grad_output, Tensor self, Tensor indices, *, Tensor! grad_input):
    - when: self.dtype == float64
      cpu: for float64
      hint: cast self to float32
    - aclnnAdaptiveMaxPool3dBackward(self, gradOutput=grad_output)
  add.Scalar (Tensor self, Scalar other, Scalar alpha=1): aclnnAdds(self, other, alpha)
  add.Tensor add.out (Tensor self, Tensor other, *, Scalar alpha=1, Tensor! out):
    - when: not present(other)
      calls: aclnnAdds(self, other, alpha, out=result)
    - aclnnAdd(self, other, alpha, out=result)
  add_.Scalar (Tensor self, Scalar other, Scalar alpha=1): aclnnInplaceAdds(other, alpha, selfRef=self)
  add_.Tensor (Tensor self, Tensor other, *, Scalar alpha=1):
    - when: not present(other)
      calls: aclnnInplaceAdds(other, alpha, selfRef=self)
    - aclnnInplaceAdd(other, alpha, selfRef=self)
  addbmm addbmm.out addbmm_ (Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1, Tensor! out):
    aclnnAddbmm(self, batch1, batch2, beta, alpha)
  addcdiv addcdiv.out (Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value, Tensor! out):
    aclnnAddcdiv(self, tensor1, tensor2)
  addcdiv_ (Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value):
    aclnnInplaceAddcdiv(tensor1, tensor2, selfRef=self)
  addcmul addcmul.out (Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value, Tensor! out):
    aclnnAddcmul(self, tensor1, tensor2)
  addcmul_ (Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value):
    aclnnInplaceAddcmul(tensor1, tensor2, selfRef=self)
  addmm addmm.out (Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, Tensor! out):
    - calls: aclnnAddmm(self, mat1, mat2, beta, alpha)
      in_nz: mat2
  addmm.dtype addmm.dtype_out (Tensor self, Tensor mat1, Tensor mat2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1, Tensor! out):
    - calls: aclnnAddmm(self, mat1, mat2, beta, alpha)
      in_nz: mat2
  addmm_ (Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1):
    aclnnInplaceAddmm(mat1, mat2, beta, alpha, selfRef=self)
  addmv addmv.out addmv_ (Tensor self, Tensor mat, Tensor vec, *, Scalar beta, Scalar alpha, Tensor! out):
    aclnnAddmv(self, mat, vec)
  addr addr.out (Tensor self, Tensor vec1, Tensor vec2, *, Scalar beta, Scalar alpha, Tensor! out):
    aclnnAddr(self, vec1, vec2)
  addr_ (Tensor self, Tensor vec1, Tensor vec2, *, Scalar beta, Scalar alpha):
    aclnnInplaceAddr(vec1, vec2, selfRef=self)
  affine_grid_generator (Tensor theta, int[] size, bool align_corners): aclnnAffineGrid(theta)
  affine_grid_generator_backward (Tensor grad, int[] size, bool align_corners): aclnnBatchMatMul(self=grad.dtype)
  all all.all_out (Tensor self, *, Tensor! out): aclnnAll(self)
  all.dim all.out (Tensor self, int dim, bool keepdim, *, Tensor! out): aclnnAll(self)
  amax amax.out (Tensor self, int[] dim, bool keepdim, *, Tensor! out): aclnnAmax(self)
  amin amin.out (Tensor self, int[] dim, bool keepdim, *, Tensor! out): aclnnAmin(self)
  aminmax aminmax.out (Tensor self, *, int? dim, bool keepdim, Tensor! min, Tensor! max): aclnnAminmax(self)
  angle angle.out (Tensor self, *, Tensor! out): aclnnAngleV2(x=self)
  any any.all_out (Tensor self, *, Tensor! out): aclnnAny(self)
  any.dim any.out (Tensor self, int dim, bool keepdim, *, Tensor! out): aclnnAny(self)
  arange (Scalar end, *, ScalarType? dtype): aclnnArange(out=result)
  arange.out (Scalar end, *, Tensor! out): aclnnArange(out=result)
  arange.start (Scalar start, Scalar end, *, ScalarType? dtype): aclnnArange(out=result)
  arange.start_out (Scalar start, Scalar end, Scalar step, *, Tensor! out): aclnnArange(out=result)
  arange.start_step (Scalar start, Scalar end, Scalar step, *, ScalarType? dtype): aclnnArange(out=result)
  argmax.out (Tensor self, int? dim, bool keepdim, *, Tensor! out):
    - when: not present(dim)
      calls: aclnnArgMax(self=self.dtype)
    - aclnnArgMax(self)
  argmin argmin.out (Tensor self, int? dim, bool keepdim, *, Tensor! out):
    - when: not present(dim)
      calls: aclnnArgMin(self=self.dtype)
    - aclnnArgMin(self)
  argsort (Tensor self, int dim, bool descending): aclnnSort(self)
  argsort.stable (Tensor self, *, bool stable, int dim, bool descending):
    - when: self.dtype == float64
      refuses: float64
      hint: cast self to float32
    - aclnnSort(self)
  as_strided as_strided_ (Tensor self, int[] size, int[] stride, int? storage_offset): null
  asin asin.out (Tensor self, *, Tensor! out): aclnnAsin(self, out=result)
  asin_ (Tensor self): aclnnInplaceAsin(selfRef=self)
  asinh asinh.out (Tensor self, *, Tensor! out): aclnnAsinh(input=self, out=result)
  asinh_ (Tensor self): aclnnInplaceAsinh(inputRef=self)
  atan atan.out (Tensor self, *, Tensor! out): aclnnAtan(input=self, out=result)
  atan2 atan2.out (Tensor self, Tensor other, *, Tensor! out): aclnnAtan2(self, other)
  atan2_ (Tensor self, Tensor other): aclnnInplaceAtan2(other, selfRef=self)
  atan_ (Tensor self): aclnnInplaceAtan(inputRef=self)
  atanh atanh.out (Tensor self, *, Tensor! out): aclnnAtanh(input=self, out=result)
  atanh_ (Tensor self): aclnnInplaceAtanh(inputRef=self)
  avg_pool2d avg_pool2d.out (Tensor self, int[] kernel_size, int[] stride, int[] padding, bool ceil_mode, bool count_include_pad, int? divisor_override, *, Tensor! out):
    aclnnAvgPool2d(self)
  avg_pool2d_backward avg_pool2d_backward.grad_input (Tensor grad_output, Tensor self, int[] kernel_size, int[] stride, int[] padding, bool ceil_mode, bool count_include_pad, int? divisor_override, *, Tensor! grad_input):
    aclnnAvgPool2dBackward(self, gradOutput=grad_output)
  avg_pool3d avg_pool3d.out (Tensor self, int[] kernel_size, int[] stride, int[] padding, bool ceil_mode, bool count_include_pad, int? divisor_override, *, Tensor! out):
    - socs: [ascend310p]
      unchecked: this chip runs it as a graph operator, whose checks are not recorded
    - aclnnAvgPool3d(self)
  avg_pool3d_backward avg_pool3d_backward.grad_input (Tensor grad_output, Tensor self, int[] kernel_size, int[] stride, int[] padding, bool ceil_mode, bool count_include_pad, int? divisor_override, *, Tensor! grad_input):
    - socs: [ascend310p]
      unchecked: this chip runs it as a graph operator, whose checks are not recorded
    - aclnnAvgPool3dBackward(self, gradOutput=grad_output)
  baddbmm baddbmm.out baddbmm_ (Tensor self, Tensor batch1, Tensor batch2, *, Scalar beta=1, Scalar alpha=1, Tensor! out):
    aclnnBaddbmm(self, batch1, batch2, beta, alpha)
  baddbmm.dtype baddbmm.dtype_out (Tensor self, Tensor batch1, Tensor batch2, ScalarType out_dtype, *, Scalar beta=1, Scalar alpha=1, Tensor! out):
    aclnnBaddbmm(self, batch1, batch2, beta, alpha)
  bartlett_window (int window_length, *, ScalarType? dtype): aclnnArange(out=result)
  bartlett_window.periodic (int window_length, bool periodic, *, ScalarType? dtype): aclnnArange(out=result)
  batch_norm_backward_elemt (Tensor grad_out, Tensor input, Tensor mean, Tensor invstd, Tensor? weight, Tensor sum_dy, Tensor sum_dy_xmu, Tensor count):
    aclnnBatchNormElemtBackward(input, mean, invstd, weight, gradOut=grad_out, sumDy=sum_dy, sumDyXmu=sum_dy_xmu)
  batch_norm_backward_reduce (Tensor grad_out, Tensor input, Tensor mean, Tensor invstd, Tensor? weight, bool input_g, bool weight_g, bool bias_g):
    aclnnBatchNormReduceBackward(input, mean, invstd, weight, gradOut=grad_out)
  batch_norm_elemt batch_norm_elemt.out (Tensor input, Tensor? weight, Tensor? bias, Tensor mean, Tensor invstd, float eps, *, Tensor! out):
    aclnnBatchNormElemt(input, weight, bias)
  batch_norm_gather_stats_with_counts (Tensor input, Tensor mean, Tensor invstd, Tensor? running_mean, Tensor? running_var, float momentum, float eps, Tensor counts):
    aclnnBatchNormGatherStatsWithCounts(input, mean, invstd, counts)
  batch_norm_stats (Tensor input, float eps): aclnnBatchNormStats(input)
  bernoulli bernoulli.out (Tensor self, *, Tensor! out): aclnnInplaceBernoulliTensor(prob=self, selfRef=result)
  bernoulli.p bernoulli_.float (Tensor self, float p): aclnnInplaceBernoulli(selfRef=self)
  bernoulli_.Tensor (Tensor self, Tensor p): aclnnInplaceBernoulliTensor(selfRef=self, prob=p)
  binary_cross_entropy binary_cross_entropy.out (Tensor self, Tensor target, Tensor? weight, int reduction, *, Tensor! out):
    aclnnBinaryCrossEntropy(self, target, weight)
  binary_cross_entropy_backward binary_cross_entropy_backward.grad_input (Tensor grad_output, Tensor self, Tensor target, Tensor? weight, int reduction, *, Tensor! grad_input):
    aclnnBinaryCrossEntropyBackward(self, target, gradOutput=grad_output, weightOptional=weight)
  binary_cross_entropy_with_logits (Tensor self, Tensor target, Tensor? weight, Tensor? pos_weight, int reduction):
    aclnnBinaryCrossEntropyWithLogits(self, target, weightOptional=weight, posWeightOptional=pos_weight)
  bincount (Tensor self, Tensor? weights, int minlength): aclnnBincount(self, weights, out=result)
  bitwise_and.Scalar bitwise_and.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnBitwiseAndScalar(self)
  bitwise_and.Tensor bitwise_and.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnBitwiseAndScalar(self, other, out=result)
    - aclnnBitwiseAndTensor(self, other, out=result)
  bitwise_and_.Scalar (Tensor self, Scalar other): aclnnInplaceBitwiseAndScalar(selfRef=self)
  bitwise_and_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceBitwiseAndScalar(other, selfRef=self)
    - aclnnInplaceBitwiseAndTensor(other, selfRef=self)
  bitwise_left_shift.Tensor_out (Tensor self, Tensor other, *, Tensor! out): aclnnLeftShift(self, shiftBits=other)
  bitwise_not bitwise_not.out bitwise_not_ (Tensor self, *, Tensor! out): aclnnBitwiseNot(self)
  bitwise_or.Scalar bitwise_or.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnBitwiseOrScalar(self)
  bitwise_or.Tensor bitwise_or.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnBitwiseOrScalar(self, other, out=result)
    - aclnnBitwiseOrTensor(self, other, out=result)
  bitwise_right_shift.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    aclnnRightShift(input=self, shiftBits=other)
  bitwise_xor.Scalar bitwise_xor.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnBitwiseXorScalar(self)
  bitwise_xor.Tensor bitwise_xor.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnBitwiseXorScalar(self, other, out=result)
    - aclnnBitwiseXorTensor(self, other, out=result)
  bitwise_xor_.Scalar (Tensor self, Scalar other): aclnnInplaceBitwiseXorScalar(selfRef=self)
  bitwise_xor_.Tensor (Tensor self, Tensor other): aclnnInplaceBitwiseXorTensor(other, selfRef=self)
  blackman_window (int window_length, *, ScalarType? dtype): aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  blackman_window.periodic (int window_length, bool periodic, *, ScalarType? dtype):
    aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  bmm bmm.out (Tensor self, Tensor mat2, *, Tensor! out):
    - calls: aclnnBatchMatMul(self, mat2)
      in_nz: mat2
  bmm.dtype bmm.dtype_out (Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor! out):
    - calls: aclnnBatchMatMul(self, mat2)
      in_nz: mat2
  bucketize.Scalar (Scalar self, Tensor boundaries, *, bool out_int32, bool right):
    aclnnSearchSorteds(sortedSequence=boundaries)
  bucketize.Tensor bucketize.Tensor_out (Tensor self, Tensor boundaries, *, bool out_int32, bool right, Tensor! out):
    - socs: [ascend950]
      when: float64 not in (self.dtype, boundaries.dtype)
      calls: aclnnBucketize(self, boundaries)
    - aclnnSearchSorted(self, sortedSequence=boundaries)
  cat cat.out (Tensor[] tensors, int dim=0, *, Tensor! out):
    - when: all(each.shape == [0] for each in tensors)
    - when: any(each.shape == [0] for each in tensors)
      calls: aclnnCat(out=result, tensors=result)
    - aclnnCat(tensors, dim)
  cdist (Tensor x1, Tensor x2, float p, int? compute_mode): aclnnCdist(x1, x2)
  ceil ceil.out (Tensor self, *, Tensor! out):
    - when: self.dtype in (int8, uint8, int16, int32, int64, uint16, uint32, uint64)
      calls: aclnnInplaceCopy(src=self)
    - aclnnCeil(self, out=result)
  ceil_ (Tensor self):
    - when: self.dtype in (int8, uint8, int16, int32, int64, uint16, uint32, uint64)
    - aclnnCeil(self)
  celu (Tensor self, Scalar alpha): aclnnCelu(self, out=result)
  celu_ (Tensor self, Scalar alpha): aclnnInplaceCelu(selfRef=self)
  channel_shuffle (Tensor self, int groups): aclnnChannelShuffle(self)
  clamp clamp.out clamp_ (Tensor self, Scalar? min, Scalar? max, *, Tensor! out): aclnnClamp(self)
  clamp.Tensor clamp.Tensor_out clamp_.Tensor (Tensor self, Tensor? min, Tensor? max, *, Tensor! out):
    aclnnClampTensor(self, clipValueMin=min, clipValueMax=max)
  clamp_max clamp_max.out (Tensor self, Scalar max, *, Tensor! out): aclnnClampMax(self)
  clamp_max.Tensor clamp_max.Tensor_out (Tensor self, Tensor max, *, Tensor! out): aclnnClampMaxTensor(self, max)
  clamp_max_ (Tensor self, Scalar max): aclnnInplaceClampMax(selfRef=self)
  clamp_max_.Tensor (Tensor self, Tensor max): aclnnInplaceClampMaxTensor(max, selfRef=self)
  clamp_min clamp_min.out clamp_min_ (Tensor self, Scalar min, *, Tensor! out): aclnnClampMin(self)
  clamp_min.Tensor clamp_min.Tensor_out (Tensor self, Tensor min, *, Tensor! out):
    aclnnClampMinTensor(self, clipValueMin=min)
  clamp_min_.Tensor (Tensor self, Tensor min): aclnnInplaceClampMinTensor(selfRef=self, clipValueMin=min)
  clone (Tensor self, *, str? memory_format):
    - when: 0 in self.shape
    - aclnnInplaceCopy(src=self)
  col2im col2im.out (Tensor self, int[] output_size, int[] kernel_size, int[] dilation, int[] padding, int[] stride, *, Tensor! out):
    aclnnIm2colBackward(gradOutput=self)
  complex complex.out (Tensor real, Tensor imag, *, Tensor! out): aclnnComplex(real, imag)
  constant_pad_nd (Tensor self, int[] pad, Scalar value): aclnnConstantPadNd(self)
  contiguous (Tensor self, *, str? memory_format):
    - when: present(memory_format) and memory_format in ('channels_last', 'channels_last_3d')
      refuses: channels_last
      hint: leave memory_format out
    - when: 0 in self.shape
    - aclnnInplaceCopy(src=self)
  conv_tbc (Tensor self, Tensor weight, Tensor bias, int pad): aclnnConvTbc(self, weight, bias, output=result)
  conv_tbc_backward (Tensor self, Tensor input, Tensor weight, Tensor bias, int pad):
    aclnnConvTbcBackward(self, input, weight, bias)
  convolution (Tensor input, Tensor weight, Tensor? bias, int[] stride, int[] padding, int[] dilation, bool transposed, int[] output_padding, int groups):
    - socs: [ascend310p]
      calls: aclnnConvolution(input, weight, bias)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(input, weight, bias)
  convolution_backward (Tensor grad_output, Tensor input, Tensor weight, int[]? bias_sizes, int[] stride, int[] padding, int[] dilation, bool transposed, int[] output_padding, int groups, bool[] output_mask):
    - socs: [ascend310p]
      calls: aclnnConvolutionBackward(input, weight, gradOutput=grad_output)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolutionBackward(input, weight, gradOutput=grad_output)
  convolution_backward_overrideable (Tensor grad_output, Tensor input, Tensor weight, int[] stride, int[] padding, int[] dilation, bool transposed, int[] output_padding, int groups, bool[] output_mask):
    - socs: [ascend310p]
      calls: aclnnConvolutionBackward(input, weight, gradOutput=grad_output)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolutionBackward(input, weight, gradOutput=grad_output)
  convolution_overrideable (Tensor input, Tensor weight, Tensor? bias, int[] stride, int[] padding, int[] dilation, bool transposed, int[] output_padding, int groups):
    - socs: [ascend310p]
      calls: aclnnConvolution(input, weight, bias)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(input, weight, bias)
  copy_ (Tensor self, Tensor src, bool non_blocking):
    - when: 0 in self.shape
    - socs: [ascend910b, ascend910_93, ascend310p]
      when: present(src) and self.dtype != src.dtype and (self.dtype in (float8_e4m3fn, float8_e5m2, float8_e8m0, hifloat8) or src.dtype in (float8_e4m3fn, float8_e5m2, float8_e8m0, hifloat8))
      refuses: a cast to or from an 8-bit float on this chip
      hint: cast on the CPU, and move the result
    - aclnnInplaceCopy(src, selfRef=self)
  cos cos.out (Tensor self, *, Tensor! out): aclnnCos(input=self, out=result)
  cos_ (Tensor self): aclnnInplaceCos(inputRef=self)
  cosh cosh.out (Tensor self, *, Tensor! out): aclnnCosh(self, out=result)
  cosh_ (Tensor self): aclnnInplaceCosh(selfRef=self)
  count_nonzero (Tensor self, int? dim): aclnnNeScalar(self)
  count_nonzero.dim_IntList (Tensor self, int[] dim): aclnnNeScalar(self)
  cumprod.out (Tensor self, int dim, *, ScalarType? dtype, Tensor! out): aclnnCumprod(input=self)
  cumsum cumsum.out (Tensor self, int dim, *, ScalarType? dtype, Tensor! out): aclnnCumsum(self, out=result)
  div.Scalar (Tensor self, Scalar other): aclnnDivs(self, other, out=result)
  div.Scalar_mode (Tensor self, Scalar other, *, str? rounding_mode): aclnnDivMods(self)
  div.Tensor div.out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnDivs(self, other, out=result)
    - aclnnDiv(self, other, out=result)
  div.Tensor_mode div.out_mode (Tensor self, Tensor other, *, str? rounding_mode, Tensor! out):
    - when: not present(other)
      calls: aclnnDivMods(self, other, out=result)
    - aclnnDivMod(self, other, out=result)
  div_.Scalar (Tensor self, Scalar other): aclnnInplaceDivs(other, selfRef=self)
  div_.Scalar_mode (Tensor self, Scalar other, *, str? rounding_mode): aclnnInplaceDivMods(selfRef=self)
  div_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceDivs(other, selfRef=self)
    - aclnnInplaceDiv(other, selfRef=self)
  div_.Tensor_mode (Tensor self, Tensor other, *, str? rounding_mode):
    - when: not present(other)
      calls: aclnnInplaceDivMods(other, selfRef=self)
    - aclnnInplaceDivMod(other, selfRef=self)
  dot dot.out (Tensor self, Tensor tensor, *, Tensor! out): aclnnDot(self, tensor)
  elu elu.out (Tensor self, Scalar alpha, Scalar scale, Scalar input_scale, *, Tensor! out): aclnnElu(self, out=result)
  elu_ (Tensor self, Scalar alpha, Scalar scale, Scalar input_scale): aclnnInplaceElu(selfRef=self)
  elu_backward elu_backward.grad_input (Tensor grad_output, Scalar alpha, Scalar scale, Scalar input_scale, bool is_result, Tensor self_or_result, *, Tensor! grad_input):
    aclnnEluBackward(gradOutput=grad_output, selfOrResult=self_or_result, gradInput=result)
  embedding (Tensor weight, Tensor indices, int padding_idx, bool scale_grad_by_freq, bool sparse):
    aclnnEmbedding(weight, indices)
  embedding_dense_backward (Tensor grad_output, Tensor indices, int num_weights, int padding_idx, bool scale_grad_by_freq):
    aclnnEmbeddingDenseBackward(indices, grad=grad_output)
  embedding_renorm_ (Tensor self, Tensor indices, float max_norm, float norm_type):
    aclnnEmbeddingRenorm(indices, selfRef=self)
  empty.memory_format (int[] size, *, ScalarType? dtype, str? memory_format):
    - when: present(memory_format) and memory_format in ('channels_last', 'channels_last_3d')
      refuses: channels_last
      hint: leave memory_format out
    - socs: [ascend910b, ascend910_93, ascend310p]
      when: jit_compile and present(result) and result in (complex32, complex64, complex128)
      refuses: a complex dtype while JIT is on
      hint: call torch_npu.npu.set_compile_mode(jit_compile=False)
  empty_like (Tensor self, *, ScalarType? dtype, str? memory_format): null
  empty_strided (int[] size, int[] stride, *, ScalarType? dtype):
    - socs: [ascend910b, ascend910_93, ascend310p]
      when: jit_compile and present(result) and result in (complex32, complex64, complex128)
      refuses: a complex dtype while JIT is on
      hint: call torch_npu.npu.set_compile_mode(jit_compile=False)
  eq.Scalar eq.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnEqScalar(self, out=result)
  eq.Tensor eq.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnEqScalar(self)
    - aclnnEqTensor(self, other)
  eq_.Scalar (Tensor self, Scalar other): aclnnInplaceEqScalar(selfRef=self)
  eq_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceEqScalar(selfRef=self)
    - aclnnInplaceEqTensor(other, selfRef=self)
  equal (Tensor self, Tensor other): aclnnEqual(self, other)
  erf erf.out (Tensor self, *, Tensor! out): aclnnErf(self, out=result)
  erf_ (Tensor self): aclnnInplaceErf(selfRef=self)
  erfc erfc.out (Tensor self, *, Tensor! out): aclnnErfc(self, out=result)
  erfc_ (Tensor self): aclnnInplaceErfc(selfRef=self)
  erfinv erfinv.out (Tensor self, *, Tensor! out): aclnnErfinv(self, out=result)
  erfinv_ (Tensor self): aclnnInplaceErfinv(selfRef=self)
  exp exp.out (Tensor self, *, Tensor! out): aclnnExp(self, out=result)
  exp2 exp2.out (Tensor self, *, Tensor! out): aclnnExp2(self, out=result)
  exp2_ (Tensor self): aclnnInplaceExp2(selfRef=self)
  exp_ (Tensor self): aclnnInplaceExp(selfRef=self)
  expm1 expm1.out (Tensor self, *, Tensor! out): aclnnExpm1(self, out=result)
  expm1_ (Tensor self): aclnnInplaceExpm1(selfRef=self)
  exponential_ (Tensor self, float lambd):
    - when: not is_float(self.dtype)
      refuses: this dtype
      hint: cast self to float32
    - socs: [ascend950]
      when: self.dtype != float64
      calls: aclnnSimThreadExponential(self)
    - aclnnInplaceUniform(selfRef=self)
  eye (int n, *, ScalarType? dtype): aclnnEye(out=result)
  eye.m (int n, int m, *, ScalarType? dtype): aclnnEye(out=result)
  eye.m_out (int n, int m, *, Tensor! out): aclnnEye(out=result)
  eye.out (int n, *, Tensor! out): aclnnEye(out=result)
  fft_fftshift (Tensor self, int[]? dim):
    - when: self.dtype == complex64
      calls: aclnnRoll(x=(int64, self.rank))
    - aclnnRoll(x=self)
  fft_ifftshift (Tensor self, int[]? dim):
    - when: self.dtype == complex64
      calls: aclnnRoll(x=(int64, self.rank))
    - aclnnRoll(x=self)
  fill_.Scalar (Tensor self, Scalar value): aclnnInplaceFillScalar(selfRef=self)
  fill_.Tensor (Tensor self, Tensor value):
    - when: not present(value)
      calls: aclnnInplaceFillScalar(selfRef=self)
    - aclnnInplaceFillTensor(value, selfRef=self)
  fill_diagonal_ (Tensor self, Scalar fill_value, bool wrap): aclnnInplaceFillDiagonal(selfRef=self)
  flatten_dense_tensors (Tensor[] tensors): aclnnCat(tensors=tensors[0].dtype)
  flip (Tensor self, int[] dims): aclnnFlip(self)
  floor floor.out (Tensor self, *, Tensor! out): aclnnFloor(self)
  floor_ (Tensor self): aclnnInplaceFloor(selfRef=self)
  floor_divide floor_divide.out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnFloorDivides(self, other, out=result)
    - aclnnFloorDivide(self, other, out=result)
  floor_divide.Scalar (Tensor self, Scalar other): aclnnFloorDivides(self)
  floor_divide_.Scalar (Tensor self, Scalar other): aclnnInplaceFloorDivides(selfRef=self)
  floor_divide_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceFloorDivides(other, selfRef=self)
    - aclnnInplaceFloorDivide(other, selfRef=self)
  fmod.Scalar fmod.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnFmodScalar(self)
  fmod.Tensor fmod.Tensor_out (Tensor self, Tensor other, *, Tensor! out): aclnnFmodTensor(self, other, out=result)
  fmod_.Scalar (Tensor self, Scalar other): aclnnInplaceFmodScalar(selfRef=self)
  fmod_.Tensor (Tensor self, Tensor other): aclnnInplaceFmodTensor(other, selfRef=self)
  frac frac.out (Tensor self, *, Tensor! out): aclnnFrac(input=self)
  frac_ (Tensor self): aclnnInplaceFrac(inputRef=self)
  full (int[] size, Scalar fill_value, *, ScalarType? dtype): aclnnInplaceFillScalar(selfRef=(result, len(size)))
  full.out (int[] size, Scalar fill_value, *, Tensor! out): aclnnInplaceFillScalar(selfRef=(result, len(size)))
  gather gather.out (Tensor self, int dim, Tensor index, *, bool sparse_grad, Tensor! out): aclnnGather(self, index)
  gcd.out (Tensor self, Tensor other, *, Tensor! out): aclnnGcd(self, other, out=result)
  ge.Scalar ge.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnGeScalar(self, out=result)
  ge.Tensor ge.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnGeScalar(self)
    - aclnnGeTensor(self, other)
  ge_.Scalar (Tensor self, Scalar other): aclnnInplaceGeScalar(selfRef=self)
  ge_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceGeScalar(selfRef=self)
    - aclnnInplaceGeTensor(other, selfRef=self)
  gelu.out (Tensor self, *, str approximate, Tensor! out):
    - socs: [ascend950]
      calls: aclnnGeluV2(x=self)
    - aclnnGelu(self)
  gelu_backward (Tensor grad_output, Tensor self, *, str approximate):
    - socs: [ascend950]
      calls: aclnnGeluBackwardV2(self, gradOutput=grad_output)
    - aclnnGeluBackward(self, gradOutput=grad_output)
  glu glu.out (Tensor self, int dim, *, Tensor! out): aclnnGlu(self)
  glu_backward glu_backward.grad_input (Tensor grad_output, Tensor self, int dim, *, Tensor! grad_input):
    aclnnGluBackward(self, gradOut=grad_output)
  grid_sampler_2d (Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners):
    aclnnGridSampler2D(input, grid)
  grid_sampler_2d_backward (Tensor grad_output, Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners, bool[] output_mask):
    aclnnGridSampler2DBackward(input, grid, gradOutput=grad_output)
  grid_sampler_3d (Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners):
    aclnnGridSampler3D(input, grid)
  grid_sampler_3d_backward (Tensor grad_output, Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners, bool[] output_mask):
    aclnnGridSampler3DBackward(input, grid, gradOutput=grad_output)
  gt.Scalar gt.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnGtScalar(self, out=result)
  gt.Tensor gt.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnGtScalar(self)
    - aclnnGtTensor(self, other)
  gt_.Scalar (Tensor self, Scalar other): aclnnInplaceGtScalar(selfRef=self)
  gt_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceGtScalar(selfRef=self)
    - aclnnInplaceGtTensor(other, selfRef=self)
  hamming_window (int window_length, *, ScalarType? dtype): aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  hamming_window.periodic (int window_length, bool periodic, *, ScalarType? dtype):
    aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  hamming_window.periodic_alpha (int window_length, bool periodic, float alpha, *, ScalarType? dtype):
    aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  hamming_window.periodic_alpha_beta (int window_length, bool periodic, float alpha, float beta, *, ScalarType? dtype):
    aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  hann_window (int window_length, *, ScalarType? dtype): aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  hann_window.periodic (int window_length, bool periodic, *, ScalarType? dtype):
    aclnnArange(out=result); aclnnInplaceCos(inputRef=result)
  hardshrink hardshrink.out (Tensor self, Scalar lambd, *, Tensor! out): aclnnHardshrink(self)
  hardshrink_backward hardshrink_backward.grad_input (Tensor grad_out, Tensor self, Scalar lambd, *, Tensor! grad_input):
    aclnnHardshrinkBackward(self, gradOutput=grad_out)
  hardsigmoid hardsigmoid.out (Tensor self, *, Tensor! out): aclnnHardsigmoid(self)
  hardsigmoid_ (Tensor self): aclnnInplaceHardsigmoid(self)
  hardsigmoid_backward (Tensor grad_output, Tensor self):
    aclnnHardsigmoidBackward(self, gradOutput=grad_output, out=result)
  hardswish hardswish.out (Tensor self, *, Tensor! out): aclnnHardswish(self)
  hardswish_ (Tensor self): aclnnInplaceHardswish(self)
  hardswish_backward (Tensor grad_output, Tensor self): aclnnHardswishBackwardV2(self, gradOutput=grad_output)
  hardtanh hardtanh.out (Tensor self, Scalar min_val, Scalar max_val, *, Tensor! out): aclnnHardtanh(self)
  hardtanh_ (Tensor self, Scalar min_val, Scalar max_val): aclnnInplaceHardtanh(selfRef=self)
  hardtanh_backward hardtanh_backward.grad_input (Tensor grad_output, Tensor self, Scalar min_val, Scalar max_val, *, Tensor! grad_input):
    aclnnHardtanhBackward(self, gradOutput=grad_output)
  histc histc.out (Tensor self, int bins, Scalar min, Scalar max, *, Tensor! out): aclnnHistc(self)
  im2col im2col.out (Tensor self, int[] kernel_size, int[] dilation, int[] padding, int[] stride, *, Tensor! out):
    - socs: [ascend310p]
      unchecked: this chip runs it as a graph operator, whose checks are not recorded
    - aclnnIm2col(self)
  index.Tensor (Tensor self, Tensor[] indices): aclnnIndex(self)
  index_add index_add.out (Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha, Tensor! out):
    aclnnIndexAdd(self, index, source)
  index_copy index_copy.out (Tensor self, int dim, Tensor index, Tensor source, *, Tensor! out):
    aclnnIndexCopy(index, source, selfRef=self)
  index_copy_ (Tensor self, int dim, Tensor index, Tensor source): aclnnInplaceIndexCopy(index, source, selfRef=self)
  index_fill.int_Scalar (Tensor self, int dim, Tensor index, Scalar value):
    - socs: [ascend910b, ascend910_93]
      calls: aclnnIndexFill(self, index)
    - aclnnIndexFillTensor(self)
  index_fill.int_Tensor (Tensor self, int dim, Tensor index, Tensor value):
    - socs: [ascend910b, ascend910_93]
      calls: aclnnIndexFill(self, index)
    - aclnnIndexFillTensor(self)
  index_fill_.int_Scalar (Tensor self, int dim, Tensor index, Scalar value):
    - socs: [ascend310p]
      calls: aclnnInplaceIndexFillTensor(selfRef=self)
    - aclnnInplaceIndexFill(index, selfRef=self)
  index_fill_.int_Tensor (Tensor self, int dim, Tensor index, Tensor value):
    - socs: [ascend310p]
      calls: aclnnInplaceIndexFillTensor(selfRef=self)
    - aclnnInplaceIndexFill(index, selfRef=self)
  index_put index_put_ (Tensor self, Tensor[] indices, Tensor values, bool accumulate):
    - when: 0 in self.shape or (present(values) and 0 in values.shape)
    - aclnnIndexPutImpl(selfRef=self)
  index_select index_select.out (Tensor self, int dim, Tensor index, *, Tensor! out): aclnnIndexSelect(self, index, dim)
  inverse inverse.out (Tensor self, *, Tensor! out): aclnnInverse(self, out=result)
  is_pinned (Tensor self): null
  is_set_to (Tensor self, Tensor tensor): null
  isclose (Tensor self, Tensor other, float rtol, float atol, bool equal_nan): aclnnIsClose(self, other)
  isfinite (Tensor self): aclnnIsFinite(self)
  isin.Scalar_Tensor_out (Scalar element, Tensor test_elements, *, bool assume_unique, bool invert, Tensor! out):
    aclnnIsInScalarTensor(testElements=test_elements)
  isin.Tensor_Scalar isin.Tensor_Scalar_out (Tensor elements, Scalar test_element, *, bool assume_unique, bool invert, Tensor! out):
    aclnnIsInTensorScalar(element=elements)
  isin.Tensor_Tensor isin.Tensor_Tensor_out (Tensor elements, Tensor test_elements, *, bool assume_unique, bool invert, Tensor! out):
    - calls: aclnnEqTensor(self=elements.dtype, other=test_elements.dtype)
      doubt: a long test_elements is sorted instead
  isnan (Tensor self): aclnnNeTensor(self)
  isneginf.out (Tensor self, *, Tensor! out): aclnnIsNegInf(self)
  isposinf.out (Tensor self, *, Tensor! out): aclnnIsPosInf(self)
  kl_div (Tensor self, Tensor target, int reduction, *, bool log_target): aclnnKlDiv(self, target)
  kthvalue kthvalue.values (Tensor self, int k, int dim, bool keepdim, *, Tensor! values, Tensor! indices):
    aclnnKthvalue(self)
  l1_loss (Tensor self, Tensor target, int reduction): aclnnL1Loss(self, target)
  le.Scalar le.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnLeScalar(self, out=result)
  le.Tensor le.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnLeScalar(self)
    - aclnnLeTensor(self, other)
  le_.Scalar (Tensor self, Scalar other): aclnnInplaceLeScalar(selfRef=self)
  le_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceLeScalar(selfRef=self)
    - aclnnInplaceLeTensor(other, selfRef=self)
  leaky_relu leaky_relu.out (Tensor self, Scalar negative_slope, *, Tensor! out): aclnnLeakyRelu(self, out=result)
  leaky_relu_ (Tensor self, Scalar negative_slope): aclnnInplaceLeakyRelu(selfRef=self)
  leaky_relu_backward leaky_relu_backward.grad_input (Tensor grad_output, Tensor self, Scalar negative_slope, bool self_is_result, *, Tensor! grad_input):
    aclnnLeakyReluBackward(self, gradOutput=grad_output, out=result)
  lerp.Scalar lerp.Scalar_out (Tensor self, Tensor end, Scalar weight, *, Tensor! out):
    aclnnLerps(self, end, out=result)
  lerp.Tensor lerp.Tensor_out (Tensor self, Tensor end, Tensor weight, *, Tensor! out):
    - when: not present(weight)
      calls: aclnnLerps(self, end)
    - aclnnLerp(self, end, weight)
  lerp_.Scalar (Tensor self, Tensor end, Scalar weight): aclnnInplaceLerps(end, selfRef=self)
  lerp_.Tensor (Tensor self, Tensor end, Tensor weight):
    - when: not present(weight)
      calls: aclnnInplaceLerps(end, selfRef=self)
    - aclnnInplaceLerp(end, weight, selfRef=self)
  linalg_cholesky linalg_cholesky.out (Tensor self, *, bool upper, Tensor! out): aclnnLinalgCholesky(self)
  linalg_cross linalg_cross.out (Tensor self, Tensor other, *, int dim, Tensor! out): aclnnLinalgCross(self, other)
  linalg_qr linalg_qr.out (Tensor A, str mode, *, Tensor! Q, Tensor! R): aclnnLinalgQr(self=A)
  linalg_solve_triangular linalg_solve_triangular.out (Tensor self, Tensor B, *, bool upper, bool left, bool unitriangular, Tensor! out):
    aclnnTriangularSolve(self=(self.dtype, B.rank), A=self)
  linalg_vector_norm linalg_vector_norm.out (Tensor self, Scalar ord, int[]? dim, bool keepdim, *, ScalarType? dtype, Tensor! out):
    aclnnLinalgVectorNorm(self)
  linspace (Scalar start, Scalar end, int steps, *, ScalarType? dtype): aclnnLinspace(out=result)
  linspace.out (Scalar start, Scalar end, int steps, *, Tensor! out): aclnnLinspace(out=result)
  log log.out (Tensor self, *, Tensor! out): aclnnLog(self, out=result)
  log10 log10.out (Tensor self, *, Tensor! out): aclnnLog10(self, out=result)
  log10_ (Tensor self): aclnnInplaceLog10(selfRef=self)
  log1p log1p.out (Tensor self, *, Tensor! out): aclnnLog1p(self, out=result)
  log1p_ (Tensor self): aclnnInplaceLog1p(selfRef=self)
  log2 log2.out (Tensor self, *, Tensor! out): aclnnLog2(self, out=result)
  log2_ (Tensor self): aclnnInplaceLog2(selfRef=self)
  log_ (Tensor self): aclnnInplaceLog(selfRef=self)
  log_sigmoid log_sigmoid.out (Tensor self, *, Tensor! out): aclnnLogSigmoidForward(self)
  log_sigmoid_backward log_sigmoid_backward.grad_input (Tensor grad_output, Tensor self, Tensor buffer, *, Tensor! grad_input):
    aclnnLogSigmoidBackward(self, buffer, gradOutput=grad_output)
  log_sigmoid_forward log_sigmoid_forward.output (Tensor self, *, Tensor! output, Tensor! buffer):
    aclnnLogSigmoidForward(self)
  logaddexp logaddexp.out (Tensor self, Tensor other, *, Tensor! out): aclnnLogAddExp(self, other, out=result)
  logaddexp2 logaddexp2.out (Tensor self, Tensor other, *, Tensor! out): aclnnLogAddExp2(self, other, out=result)
  logical_and logical_and.out (Tensor self, Tensor other, *, Tensor! out): aclnnLogicalAnd(self, other)
  logical_and_ (Tensor self, Tensor other): aclnnInplaceLogicalAnd(other, selfRef=self)
  logical_not logical_not.out (Tensor self, *, Tensor! out): aclnnLogicalNot(self)
  logical_not_ (Tensor self): aclnnInplaceLogicalNot(selfRef=self)
  logical_or logical_or.out (Tensor self, Tensor other, *, Tensor! out): aclnnLogicalOr(self, other, out=result)
  logical_or_ (Tensor self, Tensor other): aclnnInplaceLogicalOr(other, selfRef=self)
  logical_xor logical_xor.out (Tensor self, Tensor other, *, Tensor! out): aclnnLogicalXor(self, other)
  logit logit.out logit_ (Tensor self, float? eps, *, Tensor! out):
    - socs: [ascend310p]
      cpu: on this chip
      hint: write it as log(x / (1 - x))
    - aclnnLogit(input=self)
  logit_backward logit_backward.grad_input (Tensor grad_output, Tensor self, float? eps, *, Tensor! grad_input):
    - socs: [ascend310p]
      cpu: on this chip
      hint: write logit as log(x / (1 - x))
    - aclnnLogitGrad(x=self, dy=grad_output)
  logspace.out (Scalar start, Scalar end, int steps, float base, *, Tensor! out): aclnnLogSpace(result)
  logsumexp logsumexp.out (Tensor self, int[] dim, bool keepdim, *, Tensor! out): aclnnLogSumExp(self, out=result)
  lstm_cell (Tensor input, Tensor[] hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih, Tensor? b_hh):
    - when: input.dtype not in (float32, float16)
      refuses: this dtype
      hint: cast to float32 or float16
    - aclnnMatmul(self=input.dtype); aclnnThnnFusedLstmCell(inputGates=input.dtype)
  lt.Scalar lt.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnLtScalar(self, out=result)
  lt.Tensor lt.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnLtScalar(self)
    - aclnnLtTensor(self, other)
  lt_.Scalar (Tensor self, Scalar other): aclnnInplaceLtScalar(selfRef=self)
  lt_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceLtScalar(selfRef=self)
    - aclnnInplaceLtTensor(other, selfRef=self)
  masked_fill_.Scalar (Tensor self, Tensor mask, Scalar value): aclnnInplaceMaskedFillScalar(mask, selfRef=self)
  masked_fill_.Tensor (Tensor self, Tensor mask, Tensor value): aclnnInplaceMaskedFillTensor(mask, value, selfRef=self)
  masked_scatter_ (Tensor self, Tensor mask, Tensor source): aclnnInplaceMaskedScatter(mask, source, selfRef=self)
  masked_select masked_select.out (Tensor self, Tensor mask, *, Tensor! out): aclnnMaskedSelect(self, mask)
  matmul matmul.out (Tensor self, Tensor other, *, Tensor! out):
    - calls: aclnnMatmul(self, mat2=other)
      in_nz: other
  matmul_backward (Tensor grad, Tensor self, Tensor other, bool[] mask): aclnnMatmul(self=grad.dtype, mat2=other.dtype)
  max (Tensor self): aclnnMax(self)
  max.dim max.dim_max (Tensor self, int dim, bool keepdim, *, Tensor! max, Tensor! max_values): aclnnMaxDim(self)
  max.out (Tensor self, Tensor other, *, Tensor! out): aclnnMaximum(self, other)
  max_pool2d_with_indices max_pool2d_with_indices.out (Tensor self, int[] kernel_size, int[] stride, int[] padding, int[] dilation, bool ceil_mode, *, Tensor! out, Tensor! indices):
    - socs: [ascend950]
      calls: aclnnMaxPool2dWithIndices(self)
    - aclnnMaxPool2dWithMask(self)
  max_pool2d_with_indices_backward max_pool2d_with_indices_backward.grad_input (Tensor grad_output, Tensor self, int[] kernel_size, int[] stride, int[] padding, int[] dilation, bool ceil_mode, Tensor indices, *, Tensor! grad_input):
    - socs: [ascend950]
      calls: aclnnMaxPool2dWithIndicesBackward(self, gradOutput=grad_output)
    - aclnnMaxPool2dWithMaskBackward(self, gradOutput=grad_output)
  max_pool3d_with_indices max_pool3d_with_indices.out (Tensor self, int[] kernel_size, int[] stride, int[] padding, int[] dilation, bool ceil_mode, *, Tensor! out, Tensor! indices):
    - socs: [ascend310p]
      unchecked: this chip runs it as a graph operator, whose checks are not recorded
    - aclnnMaxPool3dWithArgmax(self)
  max_pool3d_with_indices_backward max_pool3d_with_indices_backward.grad_input (Tensor grad_output, Tensor self, int[] kernel_size, int[] stride, int[] padding, int[] dilation, bool ceil_mode, Tensor indices, *, Tensor! grad_input):
    - socs: [ascend310p]
      unchecked: this chip runs it as a graph operator, whose checks are not recorded
    - aclnnMaxPool3dWithArgmaxBackward(self, gradOutput=grad_output)
  max_unpool2d max_unpool2d.out (Tensor self, Tensor indices, int[] output_size, *, Tensor! out):
    aclnnMaxUnpool2d(self, indices)
  max_unpool3d max_unpool3d.out (Tensor self, Tensor indices, int[] output_size, int[] stride, int[] padding, *, Tensor! out):
    aclnnMaxUnpool3d(self, indices)
  maximum maximum.out (Tensor self, Tensor other, *, Tensor! out): aclnnMaximum(self, other)
  mean (Tensor self, *, ScalarType? dtype): aclnnMean(self, out=result)
  mean.dim (Tensor self, int[]? dim, bool keepdim, *, ScalarType? dtype): aclnnMean(self, out=result)
  mean.out (Tensor self, int[]? dim, bool keepdim, *, ScalarType? dtype, Tensor! out): aclnnMean(self)
  median (Tensor self): aclnnMedian(self)
  median.dim median.dim_values (Tensor self, int dim, bool keepdim, *, Tensor! values, Tensor! indices):
    aclnnMedianDim(self)
  min (Tensor self): aclnnMin(self)
  min.dim min.dim_min (Tensor self, int dim, bool keepdim, *, Tensor! min, Tensor! min_indices): aclnnMinDim(self)
  min.out (Tensor self, Tensor other, *, Tensor! out): aclnnMinimum(self, other)
  minimum minimum.out (Tensor self, Tensor other, *, Tensor! out): aclnnMinimum(self, other)
  mish mish.out (Tensor self, *, Tensor! out): aclnnMish(self)
  mish_ (Tensor self): aclnnInplaceMish(selfRef=self)
  mish_backward (Tensor grad_output, Tensor self): aclnnMishBackward(self, gradOutput=grad_output)
  mm mm.out (Tensor self, Tensor mat2, *, Tensor! out):
    - calls: aclnnMm(self, mat2)
      in_nz: mat2
  mm.dtype mm.dtype_out (Tensor self, Tensor mat2, ScalarType out_dtype, *, Tensor! out):
    - calls: aclnnMm(self, mat2)
      in_nz: mat2
  mse_loss mse_loss.out (Tensor self, Tensor target, int reduction, *, Tensor! out): aclnnMseLoss(self, target)
  mse_loss_backward mse_loss_backward.grad_input (Tensor grad_output, Tensor self, Tensor target, int reduction, *, Tensor! grad_input):
    aclnnMseLossBackward(self, target, gradOutput=grad_output)
  mul.Scalar (Tensor self, Scalar other): aclnnMuls(self, other)
  mul.Tensor mul.out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnMuls(self, other, out=result)
    - aclnnMul(self, other, out=result)
  mul_.Scalar (Tensor self, Scalar other): aclnnInplaceMuls(other, selfRef=self)
  mul_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceMuls(other, selfRef=self)
    - aclnnInplaceMul(other, selfRef=self)
  multilabel_margin_loss multilabel_margin_loss.out (Tensor self, Tensor target, int reduction, *, Tensor! out):
    aclnnMultilabelMarginLoss(self, target)
  multilabel_margin_loss_forward multilabel_margin_loss_forward.output (Tensor self, Tensor target, int reduction, *, Tensor! output, Tensor! is_target):
    aclnnMultilabelMarginLoss(self, target)
  multinomial multinomial.out (Tensor self, int num_samples, bool replacement, *, Tensor! out): aclnnMultinomial(self)
  mv mv.out (Tensor self, Tensor vec, *, Tensor! out): aclnnMv(self, vec)
  nan_to_num nan_to_num.out (Tensor self, float? nan, float? posinf, float? neginf, *, Tensor! out): aclnnNanToNum(self)
  nan_to_num_ (Tensor self, float? nan, float? posinf, float? neginf): aclnnInplaceNanToNum(selfRef=self)
  nanmean.out (Tensor self, int[]? dim, bool keepdim, *, ScalarType? dtype, Tensor! out): aclnnReduceNansum(self)
  nanmedian (Tensor self): aclnnNanMedian(self)
  nanmedian.dim (Tensor self, int dim, bool keepdim): aclnnNanMedianDim(self)
  nansum nansum.out (Tensor self, int[]? dim, bool keepdim, *, ScalarType? dtype, Tensor! out): aclnnReduceNansum(self)
  native_batch_norm native_batch_norm.out (Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, Tensor? running_var, bool training, float momentum, float eps, *, Tensor! out, Tensor! save_mean, Tensor! save_invstd):
    aclnnBatchNorm(input, weight, bias, runningMean=running_mean, runningVar=running_var)
  native_batch_norm_backward (Tensor grad_out, Tensor input, Tensor? weight, Tensor? running_mean, Tensor? running_var, Tensor? save_mean, Tensor? save_invstd, bool train, float eps, bool[] output_mask):
    aclnnBatchNormBackward(input, weight, gradOut=grad_out, runningMean=running_mean, runningVar=running_var, saveMean=save_mean, saveInvstd=save_invstd)
  native_dropout (Tensor input, float p, bool? train):
    - when: p in (0, 1) or (present(train) and not train)
      calls: aclnnInplaceCopy(src=input)
    - aclnnDropoutDoMask(self=input)
  native_dropout_backward (Tensor grad_output, Tensor mask, float scale):
    - when: scale in (0, 1)
      calls: aclnnInplaceCopy(src=grad_output)
    - aclnnDropoutDoMask(self=grad_output)
  native_group_norm (Tensor input, Tensor? weight, Tensor? bias, int N, int C, int HxW, int group, float eps):
    aclnnGroupNorm(self=input, gamma=weight, beta=bias)
  native_group_norm_backward (Tensor grad_out, Tensor input, Tensor mean, Tensor rstd, Tensor? weight, int N, int C, int HxW, int group, bool[] output_mask):
    aclnnGroupNormBackward(input, gradOut=grad_out, gamma=weight)
  native_layer_norm (Tensor input, int[] normalized_shape, Tensor? weight, Tensor? bias, float eps):
    aclnnLayerNorm(input, eps, normalizedShape=normalized_shape, weightOptional=weight, biasOptional=bias)
  native_layer_norm_backward (Tensor grad_out, Tensor input, int[] normalized_shape, Tensor mean, Tensor rstd, Tensor? weight, Tensor? bias, bool[] output_mask):
    aclnnLayerNormBackward(input, mean, rstd, gradOut=grad_out, weightOptional=weight, biasOptional=bias)
  ne.Scalar ne.Scalar_out (Tensor self, Scalar other, *, Tensor! out): aclnnNeScalar(self, out=result)
  ne.Tensor ne.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(other)
      calls: aclnnNeScalar(self)
    - aclnnNeTensor(self, other)
  ne_.Scalar (Tensor self, Scalar other): aclnnInplaceNeScalar(selfRef=self)
  ne_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceNeScalar(selfRef=self)
    - aclnnInplaceNeTensor(other, selfRef=self)
  neg neg.out neg_ (Tensor self, *, Tensor! out): aclnnNeg(self)
  new_empty_strided (Tensor self, int[] size, int[] stride, *, ScalarType? dtype): null
  nll_loss2d_backward nll_loss2d_backward.grad_input (Tensor grad_output, Tensor self, Tensor target, Tensor? weight, int reduction, int ignore_index, Tensor total_weight, *, Tensor! grad_input):
    aclnnNLLLoss2dBackward(self, target, weight, gradOutput=grad_output)
  nll_loss2d_forward nll_loss2d_forward.output (Tensor self, Tensor target, Tensor? weight, int reduction, int ignore_index, *, Tensor! output, Tensor! total_weight):
    aclnnNLLLoss2d(self, target, weight, out=result)
  nll_loss_backward nll_loss_backward.grad_input (Tensor grad_output, Tensor self, Tensor target, Tensor? weight, int reduction, int ignore_index, Tensor total_weight, *, Tensor! grad_input):
    aclnnNLLLossBackward(self, target, weight, gradOutput=grad_output, totalWeight=total_weight, out=result)
  nll_loss_forward nll_loss_forward.output (Tensor self, Tensor target, Tensor? weight, int reduction, int ignore_index, *, Tensor! output, Tensor! total_weight):
    aclnnNLLLoss(self, target, weight, out=result)
  nonzero nonzero.out (Tensor self, *, Tensor! out): aclnnNonzero(self)
  norm.Scalar (Tensor self, Scalar p): aclnnNorm(self)
  norm.ScalarOpt_dim norm.out (Tensor self, Scalar? p, int[] dim, bool keepdim, *, Tensor! out): aclnnNorm(self)
  norm.ScalarOpt_dim_dtype norm.dtype_out (Tensor self, Scalar? p, int[] dim, bool keepdim, *, ScalarType dtype, Tensor! out):
    aclnnNorm(self)
  norm.ScalarOpt_dtype (Tensor self, Scalar? p, *, ScalarType dtype): aclnnNorm(self)
  normal.Tensor_Tensor normal.Tensor_Tensor_out (Tensor mean, Tensor std, *, Tensor! out):
    aclnnNormalTensorTensor(mean, std)
  normal.Tensor_float normal.Tensor_float_out (Tensor mean, float std, *, Tensor! out): aclnnNormalTensorFloat(mean)
  normal.float_Tensor normal.float_Tensor_out (float mean, Tensor std, *, Tensor! out): aclnnNormalFloatTensor(std)
  normal.float_float (float mean, float std, int[] size, *, ScalarType? dtype): aclnnNormalFloatFloat(out=result)
  normal.float_float_out (float mean, float std, int[] size, *, Tensor! out): aclnnNormalFloatFloat(out=result)
  normal_ (Tensor self, float mean, float std): aclnnInplaceNormal(selfRef=self)
  one_hot (Tensor self, int num_classes): aclnnOneHot(self)
  ones (int[] size, *, ScalarType? dtype): aclnnInplaceOne(selfRef=(result, len(size)))
  ones.out (int[] size, *, Tensor! out): aclnnInplaceOne(selfRef=(result, len(size)))
  ones_like (Tensor self, *, ScalarType? dtype, str? memory_format):
    - when: present(result)
      calls: aclnnInplaceOne(selfRef=(result, self.rank))
    - aclnnInplaceOne(selfRef=self)
  pdist (Tensor self, float p): aclnnPdist(self)
  polar polar.out (Tensor abs, Tensor angle, *, Tensor! out): aclnnPolar(angle, input=abs)
  pow.Scalar pow.Scalar_out (Scalar self, Tensor exponent, *, Tensor! out): aclnnPowScalarTensor(exponent, out=result)
  pow.Tensor_Scalar pow.Tensor_Scalar_out (Tensor self, Scalar exponent, *, Tensor! out): aclnnPowTensorScalar(self)
  pow.Tensor_Tensor pow.Tensor_Tensor_out (Tensor self, Tensor exponent, *, Tensor! out):
    - when: not present(exponent)
      calls: aclnnPowTensorScalar(self, exponent, out=result)
    - aclnnPowTensorTensor(self, exponent, out=result)
  pow_.Scalar (Tensor self, Scalar exponent): aclnnInplacePowTensorScalar(self)
  pow_.Tensor (Tensor self, Tensor exponent):
    - when: not present(exponent)
      calls: aclnnInplacePowTensorScalar(exponent, self)
    - aclnnInplacePowTensorTensor(exponent, self)
  prod (Tensor self, *, ScalarType? dtype): aclnnProd(self)
  prod.dim_int prod.int_out (Tensor self, int dim, bool keepdim, *, ScalarType? dtype, Tensor! out): aclnnProdDim(self)
  put_ (Tensor self, Tensor index, Tensor source, bool accumulate): aclnnInplacePut(index, source, selfRef=self)
  random_ (Tensor self):
    - socs: [ascend950]
      when: self.dtype != float64
      calls: aclnnInplaceRandomWithoutFromTo(selfRef=self)
    - when: not is_float(self.dtype) and self.dtype not in (int8, uint8, int16, int32, int64, bool)
      refuses: this dtype
      hint: draw int64 values, and cast them
    - aclnnInplaceRandom(selfRef=self)
  random_.from (Tensor self, int from, int? to):
    - when: not is_float(self.dtype) and self.dtype not in (int8, uint8, int16, int32, int64, bool)
      refuses: this dtype
      hint: draw int64 values, and cast them
    - aclnnInplaceRandom(selfRef=self)
  random_.to (Tensor self, int to): aclnnInplaceRandom(selfRef=self)
  randperm randperm.generator (int n, *, ScalarType? dtype): aclnnRandperm(out=result)
  randperm.generator_out randperm.out (int n, *, Tensor! out): aclnnRandperm(out=result)
  range (Scalar start, Scalar end, *, ScalarType? dtype): aclnnRange(out=result)
  range.out (Scalar start, Scalar end, Scalar step, *, Tensor! out): aclnnRange(out=result)
  range.step (Scalar start, Scalar end, Scalar step, *, ScalarType? dtype): aclnnRange(out=result)
  reciprocal reciprocal.out (Tensor self, *, Tensor! out): aclnnReciprocal(self, out=result)
  reciprocal_ (Tensor self): aclnnInplaceReciprocal(selfRef=self)
  record_stream (Tensor self, str s): null
  reflection_pad1d reflection_pad1d.out (Tensor self, int[] padding, *, Tensor! out): aclnnReflectionPad1d(self)
  reflection_pad1d_backward reflection_pad1d_backward.grad_input (Tensor grad_output, Tensor self, int[] padding, *, Tensor! grad_input):
    aclnnReflectionPad1dBackward(self, gradOutput=grad_output)
  reflection_pad2d reflection_pad2d.out (Tensor self, int[] padding, *, Tensor! out): aclnnReflectionPad2d(self)
  reflection_pad2d_backward reflection_pad2d_backward.grad_input (Tensor grad_output, Tensor self, int[] padding, *, Tensor! grad_input):
    aclnnReflectionPad2dBackward(self, gradOutput=grad_output)
  reflection_pad3d reflection_pad3d.out (Tensor self, int[] padding, *, Tensor! out): aclnnReflectionPad3d(self)
  reflection_pad3d_backward reflection_pad3d_backward.grad_input (Tensor grad_output, Tensor self, int[] padding, *, Tensor! grad_input):
    aclnnReflectionPad3dBackward(self, gradOutput=grad_output)
  relu (Tensor self): aclnnRelu(self)
  relu_ (Tensor self): aclnnInplaceRelu(selfRef=self)
  remainder.Scalar remainder.Scalar_out (Tensor self, Scalar other, *, Tensor! out):
    aclnnRemainderTensorScalar(self, promoted=result)
  remainder.Scalar_Tensor (Scalar self, Tensor other): aclnnRemainderScalarTensor(other, out=result)
  remainder.Tensor remainder.Tensor_out (Tensor self, Tensor other, *, Tensor! out):
    - when: not present(self)
      calls: aclnnRemainderScalarTensor(other)
    - when: not present(other)
      calls: aclnnRemainderTensorScalar(self, promoted=result)
    - aclnnRemainderTensorTensor(self, other, out=result)
  remainder_.Scalar (Tensor self, Scalar other): aclnnInplaceRemainderTensorScalar(selfRef=self)
  remainder_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnInplaceRemainderTensorScalar(selfRef=self)
    - aclnnInplaceRemainderTensorTensor(other, selfRef=self)
  renorm renorm.out (Tensor self, Scalar p, int dim, Scalar maxnorm, *, Tensor! out): aclnnRenorm(self)
  renorm_ (Tensor self, Scalar p, int dim, Scalar maxnorm): aclnnInplaceRenorm(selfRef=self)
  repeat (Tensor self, int[] repeats): aclnnRepeat(self)
  repeat_interleave.Tensor (Tensor repeats, *, int? output_size):
    aclnnRepeatInterleaveTensor(repeats, outputSize=output_size)
  repeat_interleave.self_Tensor (Tensor self, Tensor repeats, int? dim, *, int? output_size):
    - when: present(dim)
      calls: aclnnRepeatInterleaveWithDim(self, repeats, dim)
    - aclnnRepeatInterleave(self, repeats)
  repeat_interleave.self_int (Tensor self, int repeats, int? dim, *, int? output_size):
    - when: present(dim)
      calls: aclnnRepeatInterleaveIntWithDim(self, repeats, dim)
    - aclnnRepeatInterleaveInt(self, repeats)
  replication_pad1d replication_pad1d.out (Tensor self, int[] padding, *, Tensor! out): aclnnReplicationPad1d(self)
  replication_pad1d_backward replication_pad1d_backward.grad_input (Tensor grad_output, Tensor self, int[] padding, *, Tensor! grad_input):
    aclnnReplicationPad1dBackward(self, gradOutput=grad_output)
  replication_pad2d replication_pad2d.out (Tensor self, int[] padding, *, Tensor! out): aclnnReplicationPad2d(self)
  replication_pad2d_backward replication_pad2d_backward.grad_input (Tensor grad_output, Tensor self, int[] padding, *, Tensor! grad_input):
    aclnnReplicationPad2dBackward(self, gradOutput=grad_output)
  replication_pad3d replication_pad3d.out (Tensor self, int[] padding, *, Tensor! out): aclnnReplicationPad3d(self)
  replication_pad3d_backward replication_pad3d_backward.grad_input (Tensor grad_output, Tensor self, int[] padding, *, Tensor! grad_input):
    aclnnReplicationPad3dBackward(self, gradOutput=grad_output)
  resize_ (Tensor self, int[] size, *, str? memory_format): null
  resize_as_ (Tensor self, Tensor the_template, *, str? memory_format): null
  roll (Tensor self, int[] shifts, int[] dims): aclnnRoll(x=self)
  round round.out (Tensor self, *, Tensor! out):
    - when: self.dtype in (int8, uint8, int16, int32, int64, uint16, uint32, uint64)
      calls: aclnnInplaceCopy(src=self)
    - aclnnRound(self, out=result)
  round.decimals round.decimals_out (Tensor self, *, int decimals, Tensor! out):
    - when: not is_float(self.dtype) and self.dtype not in (int32, int64)
      refuses: this dtype
      hint: cast self to float32, int32 or int64
    - aclnnRoundDecimals(self)
  round_ (Tensor self):
    - when: self.dtype in (int8, uint8, int16, int32, int64, uint16, uint32, uint64)
    - aclnnRound(self)
  round_.decimals (Tensor self, *, int decimals):
    - when: not is_float(self.dtype) and self.dtype not in (int32, int64)
      refuses: this dtype
      hint: cast self to float32, int32 or int64
    - aclnnInplaceRoundDecimals(selfRef=self)
  rrelu_with_noise rrelu_with_noise.out (Tensor self, Tensor noise, Scalar lower, Scalar upper, bool training, *, Tensor! out):
    aclnnRReluWithNoise(self, noise)
  rrelu_with_noise_ (Tensor self, Tensor noise, Scalar lower, Scalar upper, bool training):
    aclnnInplaceRReluWithNoise(self, noise)
  rsqrt rsqrt.out (Tensor self, *, Tensor! out): aclnnRsqrt(self, out=result)
  rsqrt_ (Tensor self): aclnnInplaceRsqrt(selfRef=self)
  rsub.Scalar (Tensor self, Scalar other, Scalar alpha): aclnnRsubs(self)
  rsub.Tensor (Tensor self, Tensor other, *, Scalar alpha):
    - when: not present(other)
      calls: aclnnRsubs(self, other, out=result)
    - aclnnRsub(self, other, out=result)
  scaled_dot_product_attention (Tensor query, Tensor key, Tensor value, Tensor? attn_mask, float dropout_p, bool is_causal, *, float? scale, bool enable_gqa):
    - when: present(attn_mask) and attn_mask.dtype not in (bool, query.dtype)
      refuses: a mask that is neither bool nor of the dtype of query
      hint: cast attn_mask to bool, or to the dtype of query
    - aclnnMatmul(self=query, mat2=key.dtype); aclnnSoftmax(self=query.dtype)
  scatter.src_out (Tensor self, int dim, Tensor index, Tensor src, *, Tensor! out): aclnnScatter(self, index, src)
  scatter.value_out (Tensor self, int dim, Tensor index, Scalar value, *, Tensor! out): aclnnScatterValue(self, index)
  scatter_.src (Tensor self, int dim, Tensor index, Tensor src): aclnnInplaceScatter(index, src, selfRef=self)
  scatter_.value (Tensor self, int dim, Tensor index, Scalar value): aclnnInplaceScatterValue(index, selfRef=self)
  scatter_add scatter_add_ (Tensor self, int dim, Tensor index, Tensor src): aclnnScatterAdd(self, index, src)
  scatter_reduce.two scatter_reduce_.two (Tensor self, int dim, Tensor index, Tensor src, str reduce, *, bool include_self=True):
    - socs: [ascend910b, ascend910_93, ascend310p]
      since: 9.2
      when: include_self and reduce in ('sum', 'add') and self.dtype == float32
      calls: aclnnScatterReduce(self, index, src)
    - cpu: unless it is a float32 sum with include_self, with CANN 9.2, and not on ascend950
      hint: for a sum, call scatter_add
  scatter_reduce.two_out (Tensor self, int dim, Tensor index, Tensor src, str reduce, *, bool include_self=True, Tensor! out):
    - socs: [ascend910b, ascend910_93, ascend310p]
      since: 9.2
      when: include_self and reduce in ('sum', 'add') and self.dtype == float32
      calls: aclnnScatterReduce(self, index, src)
    - unchecked: aclnnScatterReduce takes only a float32 sum with include_self, and this overload has no way to the CPU
  searchsorted.Scalar (Tensor sorted_sequence, Scalar self, *, bool out_int32, bool right, str? side, Tensor? sorter):
    aclnnSearchSorteds(sorter, sortedSequence=sorted_sequence)
  searchsorted.Tensor searchsorted.Tensor_out (Tensor sorted_sequence, Tensor self, *, bool out_int32, bool right, str? side, Tensor? sorter, Tensor! out):
    aclnnSearchSorted(self, sorter, sortedSequence=sorted_sequence)
  set_ (Tensor self): null
  set_.source_Storage (Tensor self, str source): null
  set_.source_Storage_storage_offset (Tensor self, str source, int storage_offset, int[] size, int[] stride): null
  set_.source_Tensor (Tensor self, Tensor source): null
  sgn sgn.out (Tensor self, *, Tensor! out): aclnnSign(self)
  sigmoid sigmoid.out (Tensor self, *, Tensor! out): aclnnSigmoid(self, out=result)
  sigmoid_ (Tensor self): aclnnInplaceSigmoid(selfRef=self)
  sigmoid_backward sigmoid_backward.grad_input (Tensor grad_output, Tensor output, *, Tensor! grad_input):
    aclnnSigmoidBackward(output, gradOutput=grad_output, gradInput=result)
  sign sign.out sign_ (Tensor self, *, Tensor! out): aclnnSign(self)
  signbit.out (Tensor self, *, Tensor! out): aclnnSignbit(self)
  silu silu.out silu_ (Tensor self, *, Tensor! out): aclnnSilu(self)
  silu_backward silu_backward.grad_input (Tensor grad_output, Tensor self, *, Tensor! grad_input):
    aclnnSiluBackward(self, gradOutput=grad_output)
  sin sin.out (Tensor self, *, Tensor! out): aclnnSin(self, out=result)
  sin_ (Tensor self): aclnnInplaceSin(selfRef=self)
  sinc sinc.out (Tensor self, *, Tensor! out): aclnnSinc(self, out=result)
  sinc_ (Tensor self): aclnnInplaceSinc(selfRef=self)
  sinh sinh.out (Tensor self, *, Tensor! out): aclnnSinh(self, out=result)
  sinh_ (Tensor self): aclnnInplaceSinh(selfRef=self)
  slogdet (Tensor self): aclnnSlogdet(self)
  slow_conv_dilated2d (Tensor self, Tensor weight, int[] kernel_size, Tensor? bias, int[] stride, int[] padding, int[] dilation):
    - socs: [ascend310p]
      calls: aclnnConvolution(weight, bias, input=self)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(weight, bias, input=self)
  slow_conv_transpose2d slow_conv_transpose2d.out (Tensor self, Tensor weight, int[] kernel_size, Tensor? bias, int[] stride, int[] padding, int[] output_padding, int[] dilation, *, Tensor! out):
    - socs: [ascend310p]
      calls: aclnnConvolution(weight, bias, input=self)
      doubt: this assumes allow_internal_format=False; by default, this chip runs another kernel
    - aclnnConvolution(weight, bias, input=self)
  smooth_l1_loss smooth_l1_loss.out (Tensor self, Tensor target, int reduction, float beta, *, Tensor! out):
    aclnnSmoothL1Loss(self, target, result)
  smooth_l1_loss_backward smooth_l1_loss_backward.grad_input (Tensor grad_output, Tensor self, Tensor target, int reduction, float beta, *, Tensor! grad_input):
    aclnnSmoothL1LossBackward(self, target, gradOut=grad_output)
  soft_margin_loss soft_margin_loss.out (Tensor self, Tensor target, int reduction, *, Tensor! out):
    aclnnSoftMarginLoss(self, target)
  soft_margin_loss_backward soft_margin_loss_backward.grad_input (Tensor grad_output, Tensor self, Tensor target, int reduction, *, Tensor! grad_input):
    aclnnSoftMarginLossBackward(self, target, gradOutput=grad_output)
  softmax.int (Tensor self, int dim, ScalarType? dtype):
    - when: present(dtype) and dtype != self.dtype
      calls: aclnnCast(self, out=dtype); aclnnSoftmax(self=dtype)
    - aclnnSoftmax(self, dim)
  softplus softplus.out (Tensor self, Scalar beta, Scalar threshold, *, Tensor! out): aclnnSoftplus(self, out=result)
  softplus_backward.grad_input (Tensor grad_output, Tensor self, Scalar beta, Scalar threshold, *, Tensor! grad_input):
    aclnnSoftplusBackward(self, gradOutput=grad_output)
  softshrink softshrink.out (Tensor self, Scalar lambd, *, Tensor! out): aclnnSoftshrink(self)
  softshrink_backward softshrink_backward.grad_input (Tensor grad_output, Tensor self, Scalar lambd, *, Tensor! grad_input):
    aclnnSoftshrinkBackward(self, gradOutput=grad_output)
  sort sort.values (Tensor self, int dim, bool descending, *, Tensor! values, Tensor! indices):
    aclnnSort(self, valuesOut=result)
  sort.stable sort.values_stable (Tensor self, *, bool? stable, int dim, bool descending, Tensor! values, Tensor! indices):
    - when: self.dtype == float64
      refuses: float64
      hint: cast self to float32
    - aclnnSort(self, valuesOut=result)
  split_with_sizes_copy.out (Tensor self, int[] split_sizes, int dim, *, Tensor![] out): aclnnInplaceCopy(src=self)
  sqrt sqrt.out (Tensor self, *, Tensor! out): aclnnSqrt(self, out=result)
  sqrt_ (Tensor self): aclnnInplaceSqrt(self)
  squeeze (Tensor self): null
  squeeze.dim (Tensor self, int dim): null
  stack stack.out (Tensor[] tensors, int dim, *, Tensor! out): aclnnStack(tensors)
  std.correction std.correction_out (Tensor self, int[]? dim, *, Scalar? correction, bool keepdim, Tensor! out):
    - when: present(correction) and correction % 1 != 0
      cpu: for a correction that is no whole number
      hint: pass a whole correction, and rescale the result
    - aclnnStd(self)
  std_mean.correction (Tensor self, int[]? dim, *, Scalar? correction, bool keepdim):
    - when: present(correction) and correction % 1 != 0
      cpu: for a correction that is no whole number
      hint: pass a whole correction, and rescale the result
    - aclnnStdMeanCorrection(self)
  sub.Scalar (Tensor self, Scalar other, Scalar alpha=1): aclnnSubs(self, other, alpha)
  sub.Tensor sub.out (Tensor self, Tensor other, *, Scalar alpha=1, Tensor! out):
    - when: not present(other)
      calls: aclnnSubs(self, other, alpha, out=result)
    - aclnnSub(self, other, alpha, out=result)
  sub_.Scalar (Tensor self, Scalar other, Scalar alpha=1): aclnnInplaceSubs(other, alpha, selfRef=self)
  sub_.Tensor (Tensor self, Tensor other, *, Scalar alpha=1):
    - when: not present(other)
      calls: aclnnInplaceSubs(other, alpha, selfRef=self)
    - aclnnInplaceSub(other, alpha, selfRef=self)
  sum (Tensor self, *, ScalarType? dtype):
    - when: 0 in self.shape
      calls: aclnnInplaceZero(selfRef=result)
    - aclnnReduceSum(self, dims=[], dtype=result)
  sum.IntList_out sum.dim_IntList (Tensor self, int[]? dim=[], bool keepdim=False, *, ScalarType? dtype, Tensor! out):
    - when: 0 in self.shape
      calls: aclnnInplaceZero(selfRef=result)
    - aclnnReduceSum(self, dims=dim, keepDims=keepdim, dtype=result)
  take take.out (Tensor self, Tensor index, *, Tensor! out): aclnnTake(self, index)
  tan tan.out (Tensor self, *, Tensor! out): aclnnTan(self, out=result)
  tan_ (Tensor self): aclnnInplaceTan(selfRef=self)
  tanh tanh.out (Tensor self, *, Tensor! out): aclnnTanh(self, out=result)
  tanh_ (Tensor self): aclnnInplaceTanh(selfRef=self)
  tanh_backward tanh_backward.grad_input (Tensor grad_output, Tensor output, *, Tensor! grad_input):
    aclnnTanhBackward(output, gradOutput=grad_output)
  threshold threshold.out (Tensor self, Scalar threshold, Scalar value, *, Tensor! out): aclnnThreshold(self)
  threshold_ (Tensor self, Scalar threshold, Scalar value): aclnnInplaceThreshold(selfRef=self)
  threshold_backward (Tensor grad_output, Tensor self, Scalar threshold):
    aclnnThresholdBackward(self, gradOutput=grad_output)
  topk topk.values (Tensor self, int k, int dim, bool largest, bool sorted, *, Tensor! values, Tensor! indices):
    aclnnTopk(self)
  trace (Tensor self): aclnnTrace(self, out=result)
  triangular_solve.X (Tensor self, Tensor A, bool upper, bool transpose, bool unitriangular, *, Tensor! X, Tensor! M):
    aclnnTriangularSolve(self, A)
  tril tril.out (Tensor self, int diagonal, *, Tensor! out): aclnnTril(self)
  tril_ (Tensor self, int diagonal): aclnnInplaceTril(selfRef=self)
  tril_indices (int row, int col, int offset, *, ScalarType? dtype): null
  triu triu.out (Tensor self, int diagonal, *, Tensor! out): aclnnTriu(self)
  triu_ (Tensor self, int diagonal): aclnnInplaceTriu(selfRef=self)
  triu_indices (int row, int col, int offset, *, ScalarType? dtype): null
  trunc trunc.out (Tensor self, *, Tensor! out):
    - when: self.dtype in (int8, uint8, int16, int32, int64, uint16, uint32, uint64)
      calls: aclnnInplaceCopy(src=self)
    - aclnnTrunc(self, out=result)
  trunc_ (Tensor self):
    - when: self.dtype in (int8, uint8, int16, int32, int64, uint16, uint32, uint64)
    - aclnnTrunc(self)
  unfold (Tensor self, int dimension, int size, int step): null
  unfold_backward (Tensor grad_in, int[] input_sizes, int dim, int size, int step):
    - socs: [ascend310p]
      cpu: on this chip
      hint: each call copies its tensors to the host and back; keep it out of hot paths
    - aclnnUnfoldGrad(gradOut=grad_in)
  uniform_ (Tensor self, float from, float to): aclnnInplaceUniform(selfRef=self)
  unique_consecutive (Tensor self, bool return_inverse, bool return_counts, int? dim): aclnnUniqueConsecutive(self)
  unique_dim (Tensor self, int dim, bool sorted, bool return_inverse, bool return_counts): aclnnUniqueDim(self)
  unsqueeze (Tensor self, int dim): null
  upsample_bicubic2d upsample_bicubic2d.out (Tensor self, int[] output_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! out):
    aclnnUpsampleBicubic2d(self)
  upsample_bicubic2d_backward upsample_bicubic2d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleBicubic2dBackward(gradOut=grad_output)
  upsample_bilinear2d upsample_bilinear2d.out (Tensor self, int[] output_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! out):
    - when: self.dtype == float64
      refuses: float64
      hint: cast self to float32
    - aclnnUpsampleBilinear2d(self)
  upsample_bilinear2d_backward upsample_bilinear2d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, bool align_corners, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleBilinear2dBackwardV2(gradOut=grad_output)
  upsample_linear1d upsample_linear1d.out (Tensor self, int[] output_size, bool align_corners, float? scales, *, Tensor! out):
    aclnnUpsampleLinear1d(self)
  upsample_linear1d_backward (Tensor grad_output, int[] output_size, int[] input_size, bool align_corners, float? scales):
    aclnnUpsampleLinear1dBackward(gradOut=grad_output)
  upsample_nearest1d upsample_nearest1d.out (Tensor self, int[] output_size, float? scales, *, Tensor! out):
    aclnnUpsampleNearest1dV2(self)
  upsample_nearest1d_backward upsample_nearest1d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, float? scales, *, Tensor! grad_input):
    aclnnUpsampleNearest1dBackward(gradOut=grad_output)
  upsample_nearest2d upsample_nearest2d.out (Tensor self, int[] output_size, float? scales_h, float? scales_w, *, Tensor! out):
    aclnnUpsampleNearest2dV2(self)
  upsample_nearest2d_backward upsample_nearest2d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleNearest2dBackward(gradOut=grad_output)
  upsample_nearest3d upsample_nearest3d.out (Tensor self, int[] output_size, float? scales_d, float? scales_h, float? scales_w, *, Tensor! out):
    aclnnUpsampleNearest3d(self)
  upsample_nearest3d_backward upsample_nearest3d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, float? scales_d, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleNearest3dBackward(gradOut=grad_output)
  upsample_trilinear3d upsample_trilinear3d.out (Tensor self, int[] output_size, bool align_corners, float? scales_d, float? scales_h, float? scales_w, *, Tensor! out):
    aclnnUpsampleTrilinear3d(self)
  upsample_trilinear3d_backward upsample_trilinear3d_backward.grad_input (Tensor grad_output, int[] output_size, int[] input_size, bool align_corners, float? scales_d, float? scales_h, float? scales_w, *, Tensor! grad_input):
    aclnnUpsampleTrilinear3dBackward(gradOut=grad_output)
  var.correction var.correction_out (Tensor self, int[]? dim, *, Scalar? correction, bool keepdim, Tensor! out):
    - when: present(correction) and correction % 1 != 0
      cpu: for a correction that is no whole number
      hint: pass a whole correction, and rescale the result
    - aclnnVarCorrection(self)
  var_mean.correction (Tensor self, int[]? dim, *, Scalar? correction, bool keepdim):
    - when: present(correction) and correction % 1 != 0
      cpu: for a correction that is no whole number
      hint: pass a whole correction, and rescale the result
    - aclnnVarMean(self)
  vdot vdot.out (Tensor self, Tensor other, *, Tensor! out): aclnnDot(self, tensor=other)
  view (Tensor self, int[] size): null
  view_as_complex (Tensor self): null
  view_as_real (Tensor self): null
  where (Tensor condition): aclnnNonzero(self=condition)
  where.self where.self_out (Tensor condition, Tensor self, Tensor other, *, Tensor! out):
    aclnnSWhere(condition, self, other, out=result)
  xlogy.OutScalar_Other xlogy.Scalar_Other (Tensor self, Scalar other, *, Tensor! out):
    aclnnXLogYScalarOther(self, out=result)
  xlogy.OutScalar_Self xlogy.Scalar_Self (Scalar self, Tensor other, *, Tensor! out):
    aclnnXLogYScalarSelf(other, out=result)
  xlogy.OutTensor xlogy.Tensor xlogy_.Tensor (Tensor self, Tensor other, *, Tensor! out): aclnnXLogYTensor(self, other)
  xlogy_.Scalar_Other (Tensor self, Scalar other): aclnnInplaceXLogYScalarOther(selfRef=self)
  zero_ (Tensor self): aclnnInplaceZero(selfRef=self)
  zeros (int[] size, *, ScalarType? dtype): aclnnInplaceZero(selfRef=(result, len(size)))
  zeros.out (int[] size, *, Tensor! out): aclnnInplaceZero(selfRef=(result, len(size)))

# PyTorch sends these to an overload above.
delegates:
  _addmm_activation (Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, bool use_gelu):
    - calls: aclnnAddmm(self, mat1, mat2, beta, alpha)
      in_nz: mat2
  argmax (Tensor self, int? dim, bool keepdim):
    - when: not present(dim)
      calls: aclnnArgMax(self=self.dtype)
    - aclnnArgMax(self)
  bitwise_left_shift.Tensor bitwise_left_shift_.Tensor (Tensor self, Tensor other):
    aclnnLeftShift(self, shiftBits=other)
  bitwise_or_.Tensor (Tensor self, Tensor other):
    - when: not present(other)
      calls: aclnnBitwiseOrScalar(self, other, out=result)
    - aclnnBitwiseOrTensor(self, other, out=result)
  bitwise_right_shift.Tensor bitwise_right_shift_.Tensor (Tensor self, Tensor other):
    aclnnRightShift(input=self, shiftBits=other)
  cumprod cumprod_ (Tensor self, int dim, *, ScalarType? dtype): aclnnCumprod(input=self)
  cumsum_ (Tensor self, int dim, *, ScalarType? dtype): aclnnCumsum(self, out=result)
  gcd gcd_ (Tensor self, Tensor other): aclnnGcd(self, other, out=result)
  gelu gelu_ (Tensor self, *, str approximate):
    - socs: [ascend950]
      calls: aclnnGeluV2(x=self)
    - aclnnGelu(self)
  index_add_ (Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha): aclnnIndexAdd(self, index, source)
  isin.Scalar_Tensor (Scalar element, Tensor test_elements, *, bool assume_unique, bool invert):
    aclnnIsInScalarTensor(testElements=test_elements)
  isneginf (Tensor self): aclnnIsNegInf(self)
  isposinf (Tensor self): aclnnIsPosInf(self)
  scatter.src (Tensor self, int dim, Tensor index, Tensor src): aclnnScatter(self, index, src)
  scatter.value (Tensor self, int dim, Tensor index, Scalar value): aclnnScatterValue(self, index)
  sgn_ (Tensor self): aclnnSign(self)
  signbit (Tensor self): aclnnSignbit(self)
  softplus_backward (Tensor grad_output, Tensor self, Scalar beta, Scalar threshold):
    aclnnSoftplusBackward(self, gradOutput=grad_output)
  triangular_solve (Tensor self, Tensor A, bool upper, bool transpose, bool unitriangular):
    aclnnTriangularSolve(self, A)

# torch_npu registers these too, but they go by ways that are not recorded.
unmodelled: [
  _fft_c2c, _fft_c2c.out, _fft_c2r, _fft_c2r.out, _fft_r2c, _fft_r2c.out, _pack_padded_sequence, _pad_packed_sequence,
  _thnn_fused_gru_cell, _to_sparse, _to_sparse.sparse_dim, gru.input, lstm.data, lstm.input, quantize_per_channel,
  quantize_per_tensor, slow_conv3d_forward, slow_conv3d_forward.output, stft
]

# Only the CPU has a kernel.
fallbacks: [
  _add_relu.Scalar, _add_relu_.Scalar, _assert_async, _assert_async.msg, _batch_norm_with_update,
  _batch_norm_with_update.out, _cholesky_solve_helper, _compute_linear_combination, _compute_linear_combination.out,
  _convert_indices_from_coo_to_csr, _convert_indices_from_coo_to_csr.out, _convert_indices_from_csr_to_coo,
  _convert_indices_from_csr_to_coo.out, _convert_weight_to_int4pack_for_cpu, _ctc_loss.Tensor,
  _ctc_loss_backward.Tensor, _dirichlet_grad, _dyn_quant_matmul_4bit, _dyn_quant_pack_4bit_weight,
  _efficientzerotensor, _embedding_bag_backward, _embedding_bag_dense_backward, _empty_affine_quantized,
  _empty_per_channel_affine_quantized, _fake_quantize_learnable_per_channel_affine,
  _fake_quantize_learnable_per_channel_affine_backward, _fake_quantize_learnable_per_tensor_affine,
  _fake_quantize_learnable_per_tensor_affine_backward, _fake_quantize_per_tensor_affine_cachemask_tensor_qparams,
  _foobar, _functional_assert_async.msg, _fused_adagrad_, _fused_adagrad_.tensor_lr, _fused_adam_,
  _fused_adam_.tensor_lr, _fused_adamw_.tensor_lr, _fused_moving_avg_obs_fq_helper, _histogramdd_bin_edges,
  _histogramdd_from_bin_cts, _histogramdd_from_bin_tensors, _int_mm, _int_mm.out, _jagged_to_padded_dense_forward,
  _linalg_det, _linalg_det.result, _linalg_eigh, _linalg_eigh.eigenvalues, _linalg_eigvals, _linalg_slogdet,
  _linalg_slogdet.sign, _linalg_solve_ex, _linalg_solve_ex.result, _logcumsumexp, _logcumsumexp.out, _make_dep_token,
  _make_per_channel_quantized_tensor, _make_per_tensor_quantized_tensor, _masked_softmax_backward,
  _native_batch_norm_legit.no_stats, _native_batch_norm_legit.no_stats_out, _native_batch_norm_legit.out,
  _nested_compute_contiguous_strides_offsets, _nested_from_padded, _nested_tensor_from_mask,
  _nested_tensor_from_mask_left_aligned, _nested_view_from_buffer, _padded_dense_to_jagged_forward, _pdist_backward,
  _sample_dirichlet, _scaled_dot_product_flash_attention_for_cpu,
  _scaled_dot_product_flash_attention_for_cpu_backward, _scaled_mm.out, _scaled_mm_v2.out, _segment_reduce_backward,
  _slow_conv2d_backward.grad_input, _spdiags, _standard_gamma, _standard_gamma_grad, _test_functorch_fallback,
  _test_optional_filled_intlist, _test_optional_floatlist, _test_optional_intlist, _to_sparse_bsc, _to_sparse_bsr,
  _to_sparse_csc, _to_sparse_csr, _transformer_encoder_layer_fwd, _upsample_lanczos2d_aa, _upsample_lanczos2d_aa.out,
  _upsample_lanczos2d_aa_backward, _upsample_lanczos2d_aa_backward.grad_input, _validate_compressed_sparse_indices,
  _weight_int4pack_mm_for_cpu, _weight_int8pack_mm, _weight_norm_interface, _weight_norm_interface_backward,
  batch_norm_backward, batch_norm_update_stats, binomial, cauchy_, cholesky, cholesky.out, cholesky_inverse,
  cholesky_inverse.out, conj_physical.out, copysign.Tensor, copysign.out, copysign_.Tensor, dequantize.self, digamma,
  digamma.out, digamma_, fake_quantize_per_channel_affine_cachemask, fake_quantize_per_tensor_affine_cachemask, fmax,
  fmax.out, fmin, fmin.out, fractional_max_pool2d, fractional_max_pool2d.output, fractional_max_pool2d_backward,
  fractional_max_pool2d_backward.grad_input, fractional_max_pool3d, fractional_max_pool3d.output,
  fractional_max_pool3d_backward, fractional_max_pool3d_backward.grad_input, frexp.Tensor_out, from_file,
  gelu_backward.grad_input, geometric_, geqrf, geqrf.a, glu_backward_jvp, glu_jvp, hardsigmoid_backward.grad_input,
  hash_tensor, hash_tensor.out, heaviside, heaviside.out, heaviside_, histogram.bin_ct, histogram.bin_ct_out,
  histogram.bins_tensor, histogram.bins_tensor_out, huber_loss, huber_loss.out, huber_loss_backward.out, hypot,
  hypot.out, hypot_, i0, i0.out, i0_, igamma, igamma.out, igamma_, igammac, igammac.out, igammac_, index.Tensor_out,
  index_reduce, index_reduce.out, index_reduce_, lcm, lcm.out, lcm_, lgamma, lgamma.out, lgamma_, linalg_cholesky_ex,
  linalg_cholesky_ex.L, linalg_eig, linalg_eig.out, linalg_eigvals.out, linalg_householder_product,
  linalg_householder_product.out, linalg_inv_ex, linalg_inv_ex.inverse, linalg_ldl_factor_ex,
  linalg_ldl_factor_ex.out, linalg_ldl_solve, linalg_ldl_solve.out, linalg_lstsq.out, linalg_lu, linalg_lu.out,
  linalg_lu_factor_ex, linalg_lu_factor_ex.out, linalg_lu_solve, linalg_lu_solve.out, linalg_matrix_exp, log_normal_,
  lu_unpack, lu_unpack.out, max.unary_out, min.unary_out, mkldnn_rnn_layer, mkldnn_rnn_layer_backward, mode,
  multi_margin_loss, multi_margin_loss.out, multi_margin_loss_backward, multi_margin_loss_backward.grad_input,
  multilabel_margin_loss_backward, multilabel_margin_loss_backward.grad_input, mvlgamma.out, nanmedian.dim_values,
  narrow_copy.out, nextafter, nextafter.out, nextafter_, nonzero_static, nonzero_static.out, ormqr, ormqr.out,
  poisson, polygamma, polygamma.out, quantize_per_tensor.tensor_qparams, quantize_per_tensor.tensors,
  quantize_per_tensor_dynamic, quantized_gru.data, quantized_gru.data_legacy, quantized_gru.input,
  quantized_gru.input_legacy, quantized_lstm.data, quantized_lstm.data_legacy, quantized_lstm.input,
  quantized_lstm.input_legacy, scatter.reduce, scatter.reduce_out, scatter.value_reduce, scatter.value_reduce_out,
  scatter_.reduce, scatter_.value_reduce, scatter_add.out, searchsorted.Scalar_out, segment_reduce,
  slow_conv_dilated3d, slow_conv_transpose3d, slow_conv_transpose3d.out, special_airy_ai, special_airy_ai.out,
  special_bessel_j0, special_bessel_j0.out, special_bessel_j1, special_bessel_j1.out, special_bessel_y0,
  special_bessel_y0.out, special_bessel_y1, special_bessel_y1.out, special_chebyshev_polynomial_t,
  special_chebyshev_polynomial_t.out, special_chebyshev_polynomial_u, special_chebyshev_polynomial_u.out,
  special_chebyshev_polynomial_v, special_chebyshev_polynomial_v.out, special_chebyshev_polynomial_w,
  special_chebyshev_polynomial_w.out, special_entr, special_entr.out, special_erfcx, special_erfcx.out,
  special_hermite_polynomial_h, special_hermite_polynomial_h.out, special_hermite_polynomial_he,
  special_hermite_polynomial_he.out, special_i0e, special_i0e.out, special_i1, special_i1.out, special_i1e,
  special_i1e.out, special_laguerre_polynomial_l, special_laguerre_polynomial_l.out, special_legendre_polynomial_p,
  special_legendre_polynomial_p.out, special_log_ndtr, special_log_ndtr.out, special_modified_bessel_i0,
  special_modified_bessel_i0.out, special_modified_bessel_i1, special_modified_bessel_i1.out,
  special_modified_bessel_k0, special_modified_bessel_k0.out, special_modified_bessel_k1,
  special_modified_bessel_k1.out, special_ndtri, special_ndtri.out, special_scaled_modified_bessel_k0,
  special_scaled_modified_bessel_k0.out, special_scaled_modified_bessel_k1, special_scaled_modified_bessel_k1.out,
  special_shifted_chebyshev_polynomial_t, special_shifted_chebyshev_polynomial_t.out,
  special_shifted_chebyshev_polynomial_u, special_shifted_chebyshev_polynomial_u.out,
  special_shifted_chebyshev_polynomial_v, special_shifted_chebyshev_polynomial_v.out,
  special_shifted_chebyshev_polynomial_w, special_shifted_chebyshev_polynomial_w.out, special_spherical_bessel_j0,
  special_spherical_bessel_j0.out, special_xlog1py, special_xlog1py.out, special_zeta, special_zeta.out, sspaddmm.out,
  threshold_backward.grad_input, to_mkldnn, unique_dim_consecutive, upsample_linear1d_backward.grad_input
]

# Neither the NPU nor the CPU has a kernel for dense tensors.
no_kernel: [
  _coalesce, _coalesced_, _convert_weight_to_int4pack, _copy_from, _cslt_compress, _cslt_sparse_mm,
  _cslt_sparse_mm_search, _cudnn_attention_backward, _cudnn_attention_forward, _cudnn_ctc_loss,
  _cudnn_ctc_loss.Tensor, _cudnn_init_dropout_state, _cudnn_rnn, _cudnn_rnn_backward, _cudnn_rnn_flatten_weight,
  _dimI, _dimV, _efficient_attention_backward, _efficient_attention_forward, _fill_mem_eff_dropout_mask_,
  _flash_attention_backward, _flash_attention_forward, _flash_attention_forward.quantized,
  _flash_attention_forward_no_dropout_inplace, _fused_dropout, _fused_rms_norm_backward, _indices, _lstm_mps,
  _mixed_dtypes_linear, _mkldnn_reshape, _mkldnn_transpose, _mkldnn_transpose_, _mps_convolution,
  _mps_convolution_transpose, _nested_from_padded_and_nested_example, _nested_from_padded_tensor,
  _nested_get_jagged_dummy, _nested_get_lengths, _nested_get_max_seqlen, _nested_get_min_seqlen, _nested_get_offsets,
  _nested_get_ragged_idx, _nested_get_values, _nested_select_backward, _nested_sum_backward, _nested_tensor_size,
  _nested_tensor_softmax_with_shape, _nested_tensor_storage_offsets, _nested_tensor_strides, _nested_view_from_jagged,
  _nnz, _philox_key_fold_in, _philox_key_split, _philox_normal_, _philox_uniform_, _resize_output_,
  _scaled_dot_product_attention_math_for_mps, _scaled_dot_product_cudnn_attention,
  _scaled_dot_product_cudnn_attention_backward, _scaled_dot_product_efficient_attention,
  _scaled_dot_product_efficient_attention_backward, _scaled_dot_product_flash_attention,
  _scaled_dot_product_flash_attention.quantized, _scaled_dot_product_flash_attention_backward, _sparse_broadcast_to,
  _sparse_coo_tensor_with_dims, _sparse_coo_tensor_with_dims_and_tensors, _sparse_csr_prod.dim_dtype,
  _sparse_csr_sum.dim_dtype, _sparse_log_softmax, _sparse_log_softmax_backward_data, _sparse_mask_projection,
  _sparse_mm_reduce_impl, _sparse_mm_reduce_impl_backward, _sparse_semi_structured_addmm,
  _sparse_semi_structured_apply, _sparse_semi_structured_apply_dense, _sparse_semi_structured_linear,
  _sparse_semi_structured_mm, _sparse_semi_structured_tile, _sparse_softmax, _sparse_softmax_backward_data,
  _sparse_sparse_matmul, _sparse_sum_backward, _spsolve, _thnn_fused_gru_cell_backward, _to_dense,
  _to_sparse_semi_structured, _triton_multi_head_attention, _triton_scaled_dot_attention, _use_cudnn_ctc_loss,
  _use_cudnn_ctc_loss.Tensor, _use_miopen_ctc_loss, _use_miopen_ctc_loss.Tensor, _values, _weight_int4pack_mm,
  _weight_int4pack_mm_with_scales_and_zeros, batch_norm_gather_stats, conv_depthwise3d, copy_sparse_to_sparse_,
  cudnn_affine_grid_generator, cudnn_affine_grid_generator_backward, cudnn_batch_norm, cudnn_batch_norm.out,
  cudnn_batch_norm_backward, cudnn_convolution, cudnn_convolution.out, cudnn_convolution_add_relu,
  cudnn_convolution_relu, cudnn_convolution_transpose, cudnn_grid_sampler, cudnn_grid_sampler_backward, hspmm,
  hspmm.out, linear_backward, lstm_mps_backward, max_pool2d_backward, miopen_batch_norm, miopen_batch_norm_backward,
  miopen_convolution, miopen_convolution_add_relu, miopen_convolution_relu, miopen_convolution_transpose,
  miopen_ctc_loss, miopen_ctc_loss.Tensor, miopen_depthwise_convolution, miopen_rnn, miopen_rnn_backward,
  mkldnn_adaptive_avg_pool2d, mkldnn_adaptive_avg_pool2d.out, mkldnn_adaptive_avg_pool2d_backward, mkldnn_linear,
  mkldnn_linear_backward, mkldnn_linear_backward_input, mkldnn_linear_backward_weights, mkldnn_max_pool2d,
  mkldnn_max_pool2d_backward, mkldnn_max_pool3d, mkldnn_max_pool3d_backward, mkldnn_reorder_conv2d_weight,
  mkldnn_reorder_conv3d_weight, mps_convolution_backward, mps_convolution_transpose_backward, native_norm,
  native_norm.ScalarOpt_dim_dtype, resize_as_sparse_, sparse_mask, sparse_resize_, sparse_resize_and_clear_,
  sparse_sampled_addmm, sparse_sampled_addmm.out, to_padded_tensor
]
