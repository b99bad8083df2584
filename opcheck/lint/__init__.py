"""Findings about specs, and about how they differ from the C++ that they describe."""
