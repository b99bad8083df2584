"""Programs take a group's options from here."""

from opcheck.standin.collectives import ProcessGroupHCCL

__all__ = ["ProcessGroupHCCL"]
