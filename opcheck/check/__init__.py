"""From a `Spec` and a `Call` to a `Report`: pure functions, with no I/O."""
