"""Where the static site and the homework look for a dashboard."""

SERVER = "http://127.0.0.1:8501"  # where `pfnviz serve` listens, unless it is told otherwise
