"""Seeds, the result store, executors and background jobs. Knows no statistics."""
