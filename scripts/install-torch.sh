#!/bin/sh
# Usage: install-torch.sh PYTHON
# Installs the pinned torch for that interpreter. Torch's default build for Linux brings several
# gigabytes of CUDA libraries, so without an NVIDIA GPU this asks for the CPU build.
set -eu
python=$1
pin=$(grep '^torch==' "$(dirname "$0")/../requirements.txt")

# pip would say only that it finds no such version.
if [ "$(uname -s)" = Darwin ]; then
    processor=$("$python" -c 'import platform; print(platform.machine())')
    macos=$(sw_vers -productVersion)
    if [ "$processor" != arm64 ] || [ "${macos%%.*}" -lt 14 ]; then
        echo "$pin needs macOS 14 or later and a Python for Apple silicon (arm64)." >&2
        echo "This is macOS $macos, with a Python for $processor. See \"Versions and systems\" in docs/deployment.md." >&2
        exit 1
    fi
fi

if [ "$(uname -s)" != Linux ] || nvidia-smi >/dev/null 2>&1; then
    exec "$python" -m pip install "$pin"
fi
# First wherever pip already looks, then in PyTorch's own index.
"$python" -m pip install "$pin+cpu" 2>/dev/null ||
    "$python" -m pip install "$pin+cpu" --extra-index-url https://download.pytorch.org/whl/cpu
