"""The only code that runs git: snapshots, changes, history."""
