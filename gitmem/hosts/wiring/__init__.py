"""Puts gitmem into other tools' files, and takes it out again."""
