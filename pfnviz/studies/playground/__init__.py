"""Studies of points that the user has painted: predictors side by side, and the network from inside."""
