"""Git as a host: plain hooks, and the pre-commit framework."""
