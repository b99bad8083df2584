"""TTK's case tables, in its kernel, aclnn and framework modes."""

from opcheck.formats.ttk.table import is_header, read_cases

__all__ = ["is_header", "read_cases"]
