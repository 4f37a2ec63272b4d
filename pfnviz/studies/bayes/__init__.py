"""The posterior predictive, and what it learns (sections 2 and 3)."""
