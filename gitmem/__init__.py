"""Keeps coding agents' memory in git, and stops the commit that would make it false."""
