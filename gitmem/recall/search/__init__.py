"""Ranked passages from all of memory."""
