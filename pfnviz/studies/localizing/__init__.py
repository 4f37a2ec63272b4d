"""Localizing, and the other remedies for a network's bias (sections 6.4 to 7)."""
