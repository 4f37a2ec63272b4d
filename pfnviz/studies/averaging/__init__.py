"""The two ways to average a predictor's error over x: at fresh points, over all x, or at shared ones."""
