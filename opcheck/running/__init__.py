"""Starting a user's program with the stand-in device, and gathering what its processes met."""
