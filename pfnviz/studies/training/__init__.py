"""Pre-training a network to approximate the posterior predictive (section 4)."""
