"""`notes`: turns the inbox into entries."""
