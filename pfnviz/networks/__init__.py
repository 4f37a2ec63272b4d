"""Torch modules and their checkpoints."""
