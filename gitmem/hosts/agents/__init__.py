"""Coding agents as hosts: a file for each, and what they share."""
