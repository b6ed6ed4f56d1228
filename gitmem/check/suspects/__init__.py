"""Doubts that no witness can prove. They never block."""
