"""Writing to KV caches and reading from them, and the operators that fuse MLA's projections with the write."""
