"""Objective (4) and the loop that maximizes it."""
