"""How upkeep reads memory: its outline, its statements, their age and their subject."""
