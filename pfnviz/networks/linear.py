"""Matrix products as convolutions, which predict faster on AMD's newer processors. Importing this loads torch.

Torch gives matrix products to MKL, which leaves AVX-512 unused on those, and convolutions to oneDNN, which uses it.
A convolution with a 1 × 1 kernel is a matrix product, so the results are equal up to rounding. Training, float64 and
all other processors keep torch's usual way.
"""

from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

_TOKENS = range(768, 3585)  # with fewer a convolution costs more than it saves, and with more it saves nothing
_IMAGES = 16  # torch gives a 1 × 1 convolution to oneDNN only if it has this many
_STEP = 128


@cache
def _is_amd_with_avx_512() -> bool:
    description = Path("/proc/cpuinfo")  # only Linux has it
    is_amd = description.is_file() and "AuthenticAMD" in description.read_text()
    return is_amd and torch.backends.cpu.get_cpu_capability() == "AVX512"


def prefers_convolutions(tensor: Tensor) -> bool:
    return not torch.is_grad_enabled() and tensor.is_cpu and tensor.dtype == torch.float32 and _is_amd_with_avx_512()


def padded(matrix: Tensor, step: int = _STEP) -> Tensor:
    """`matrix` with rows of zeros up to a multiple of `step`, as oneDNN keeps compiled code for each size."""
    missing = -len(matrix) % step
    return torch.cat([matrix, matrix.new_zeros(missing, matrix.shape[1])]) if missing else matrix.contiguous()


def product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """rows @ weight.T + bias as [t, out], for `padded` rows [t, in] and `weight` [out, in]."""
    images = rows.view(_IMAGES, -1, 1, rows.shape[1]).permute(0, 3, 1, 2)  # a view, with the channels last
    return functional.conv2d(images, weight[:, :, None, None], bias).permute(0, 2, 3, 1).flatten(0, 2)


class Linear(nn.Linear):
    """`nn.Linear`, by a convolution where that is faster."""

    def forward(self, tokens: Tensor) -> Tensor:
        count = tokens.shape[:-1].numel()
        if not (prefers_convolutions(tokens) and count in _TOKENS):
            return super().forward(tokens)
        output = product(padded(tokens.reshape(count, self.in_features)), self.weight, self.bias)
        return output[:count].reshape(*tokens.shape[:-1], self.out_features)
