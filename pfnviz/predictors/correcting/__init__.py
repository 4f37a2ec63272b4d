"""The steps of `predictors.corrected`. Each works on one data set, so its `Context` has B = 1."""
