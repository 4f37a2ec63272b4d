#!/bin/sh
# Usage: install-torch.sh PYTHON
# Installs the pinned torch for that interpreter. Torch's default build for Linux brings several
# gigabytes of CUDA libraries, so without an NVIDIA GPU this asks for the CPU build.
set -eu
python=$1
pin=$(grep '^torch==' "$(dirname "$0")/../requirements.txt")

if [ "$(uname -s)" != Linux ] || nvidia-smi >/dev/null 2>&1; then
    exec "$python" -m pip install "$pin"
fi
# First wherever pip already looks, then in PyTorch's own index.
"$python" -m pip install "$pin+cpu" 2>/dev/null ||
    "$python" -m pip install "$pin+cpu" --extra-index-url https://download.pytorch.org/whl/cpu
