"""Errors, decoding, globs, stamps and caches: what every other folder may use."""
