"""Controls for the things that specs name. Each function takes a `Form`, and returns specs that are safe to build."""
