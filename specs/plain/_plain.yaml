# Only the newest chip's registration of these operators is open. The other chips' dtypes are those of REG_OP and of
# the aclnn layer, which falls back on the chip's CPU where its AI core has no kernel.
upstream: ops-math c41933244 and ops-nn e5c3fa932

drift:
  socs: The open OpDef lists only the newest chip; the operator runs on all.
  dtypes: The OpDef has the newest chip's AI-core kernels; REG_OP and aclnn add the rest.
