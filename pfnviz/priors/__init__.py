"""Samplers of data sets and of their sizes, for pre-training."""
