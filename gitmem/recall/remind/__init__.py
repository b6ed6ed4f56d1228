"""`remind`: what changed around a session, told by one part after another."""
