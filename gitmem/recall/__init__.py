"""What an agent should know now: load, remind, search, sessions."""
