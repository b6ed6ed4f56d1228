"""Reads memory as a person would: what a line names, and whether it means that it is so."""
