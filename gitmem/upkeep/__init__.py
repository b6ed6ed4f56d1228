"""Keeping memory true and small: init, update, verify, notes, dream."""
