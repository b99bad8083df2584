"""Attention, as small steps that the operators compose.

layouts       any layout to [B, N, S, D] and back
sequences     which tokens of a tensor belong to each sequence
paging        one sequence's tokens from a paged cache
quantisation  integers to real numbers and back
operands      one sequence's query, key and value, in inference
masks         which keys each row sees
core          softmax(Q·Kᵀ)·V and its gradients for one sequence, a tile at a time
"""
