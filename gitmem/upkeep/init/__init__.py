"""`init`: starts memory from what the repository proves."""
