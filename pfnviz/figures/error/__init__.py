"""The figures of the studies in `studies/error/`."""
