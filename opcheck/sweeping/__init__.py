"""Judging calls that have names in them, for every combination of some values."""
