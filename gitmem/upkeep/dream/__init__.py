"""`dream`: keeps a store small, and loses nothing."""
