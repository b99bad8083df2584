"""The maths of each operator, and the machinery that runs it."""
