"""Rendering, for people and for programs."""
