"""Tensor files in and out."""
