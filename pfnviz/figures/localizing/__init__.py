"""The figures of the studies in `studies/localizing/`."""
