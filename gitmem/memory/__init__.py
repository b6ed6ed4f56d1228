"""Finding and parsing memory; entries, tasks, stores, config. The only writer of memory."""
