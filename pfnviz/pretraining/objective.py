"""Objective (4): the log loss of held-out labels, on data sets drawn from the prior."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pfnviz.priors.base import Prior
from pfnviz.priors.sizes import draw_size


@dataclass(frozen=True)
class Batch:
    x: Tensor  # [B, n, d]
    y: Tensor  # [B, n]
    query: Tensor  # [B, m, d]
    target: Tensor  # [B, m]: P(Y=1 | query) under the drawn p


def draw_batch(rng: np.random.Generator, prior: Prior, *, features: int, largest: int, rows: int) -> Batch:
    """Data sets of one random size, about `rows` rows in all, each from its own draw of `prior`."""
    n = draw_size(rng, largest)
    m = int(np.clip(n // 2, 24, 128))
    x, p1 = prior.batch(rng, max(1, round(rows / (n + m))), n + m, features)
    y = rng.random((len(x), n)) < p1[:, :n]
    return Batch(*(torch.tensor(part, dtype=torch.float32) for part in (x[:, :n], y, x[:, n:], p1[:, n:])))


def log_loss(network: nn.Module, batch: Batch) -> Tensor:
    """Minus (4), per query. The label is replaced by its probability: the same mean, less noise."""
    return functional.binary_cross_entropy_with_logits(network(batch.x, batch.y, batch.query), batch.target)
