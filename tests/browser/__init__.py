"""These tests are a package, so that they can share one browser and close it before other tests begin."""
