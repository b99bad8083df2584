"""Sparse attention: an indexer picks the keys for each query, and attention reads only those."""
