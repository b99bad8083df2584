"""Precision standards, and where the errors lie."""
