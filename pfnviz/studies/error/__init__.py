"""A predictor's error, and when its two parts vanish (section 5), with the protocol of Figure 1."""
