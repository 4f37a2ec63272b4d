"""The figures of docs/performance.md: `python -m benchmarks [speed] [feel] [classroom]`, on an idle machine."""

import os
import subprocess
import sys

if __name__ == "__main__":
    print(f"{os.cpu_count()} cores")
    for name in sys.argv[1:] or ("speed", "feel", "classroom"):
        print(f"\n== {name} ==", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
