"""Where a name stands in source files, and in what role."""
