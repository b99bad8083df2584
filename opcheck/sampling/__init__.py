"""Many distinct calls that probe a contract, found by mutating its examples."""
