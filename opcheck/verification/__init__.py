"""Running a kernel on many cases, and finding the smallest on which it fails."""
