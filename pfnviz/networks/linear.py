"""A linear layer that predicts faster on a CPU. Importing this loads torch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_HAS_AVX_512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
_TOKENS = range(768, 3585)  # with fewer a convolution costs more than it saves, and with more it saves nothing
_IMAGES = 16  # torch gives a 1 × 1 convolution to oneDNN only if it has this many
_STEP = 128  # tokens are padded to a multiple of this, as oneDNN compiles and keeps code for each size that it meets


class Linear(nn.Linear):
    """`nn.Linear`, which for predictions in float32 on a CPU is written as a convolution with a 1 × 1 kernel.

    The two are equal up to rounding. Torch gives matrix products to MKL, which leaves AVX-512 unused on AMD's
    processors, and convolutions to oneDNN, which uses it. Training keeps the matrix product.
    """

    def forward(self, tokens: Tensor) -> Tensor:
        """From [..., in_features] to [..., out_features]."""
        count = tokens.shape[:-1].numel()
        is_prediction = not torch.is_grad_enabled() and tokens.is_cpu and tokens.dtype == torch.float32
        if not (_HAS_AVX_512 and is_prediction and count in _TOKENS):
            return super().forward(tokens)
        pixels = tokens.reshape(count, self.in_features)
        if count % _STEP:
            pixels = torch.cat([pixels, pixels.new_zeros(-count % _STEP, self.in_features)])
        images = pixels.reshape(_IMAGES, -1, 1, self.in_features).permute(0, 3, 1, 2)  # a view, with the channels last
        output = functional.conv2d(images, self.weight[:, :, None, None], self.bias)
        return output.permute(0, 2, 3, 1).flatten(0, 2)[:count].reshape(*tokens.shape[:-1], self.out_features)
