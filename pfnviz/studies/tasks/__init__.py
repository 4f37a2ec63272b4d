"""The tasks that several studies run."""
