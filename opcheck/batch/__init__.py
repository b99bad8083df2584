"""Judging every call that some files hold, and summing up the verdicts."""
