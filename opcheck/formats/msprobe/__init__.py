"""msprobe's dump.json: the calls of a framework's APIs, which ran, though perhaps not on this chip."""

from opcheck.formats.msprobe.dump import is_dump, read_dump

__all__ = ["is_dump", "read_dump"]
